//! One function becomes the shared IR.
//!
//! Each instruction of a block is an operation, except for its label and for debug instructions,
//! which end up in the [notes](notes). Types, constants and global variables stay outside.

mod action;
mod effects;
pub mod notes;
mod objects;
mod origins;
mod sharing;
mod spaces;
mod summary;

use std::ops::Range;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use spirv::Op as Opcode;

use self::action::MemoryTarget;
use self::sharing::Sharing;
use self::summary::Summaries;
use super::function::Function;
use super::ids::Id;
use super::instruction::Instruction;
use super::layout::{Layouts, Place};
use super::program::{At, Program};
use super::{SpirvModule, debug};
use crate::ir::meaning::{Machine, Traits};
use crate::ir::{self, Block, Code, Condition, Name, Op, Value};
use crate::text::{Diagnostic, Span};

/// What all functions of a module share.
#[derive(Debug)]
pub struct Context {
    machine: Rc<Machine>,
    layouts: Layouts,
    sharing: Sharing,
    summaries: Summaries,
}

impl Context {
    pub fn new(program: &Program) -> Self {
        let (machine, layouts) = (
            Rc::new(spaces::machine(program)),
            Layouts::new(program, |length| program.integer(length)?.try_into().ok()),
        );
        Self { machine, layouts, sharing: Sharing::new(program), summaries: Summaries::default() }
    }
}

struct Lowering<'a> {
    module: &'a SpirvModule,
    program: &'a Program,
    context: &'a Context,
    code: Code,
    values: FxHashMap<Id, Value>,
    blocks: FxHashMap<Id, Block>,
    /// The values that stand for memory without an id.
    implied: FxHashMap<MemoryTarget, Value>,
    /// The values that stand for elements of descriptor arrays, by array and index.
    descriptors: FxHashMap<(Value, Id), Value>,
    /// What each pointer points to.
    places: FxHashMap<Id, Place>,
}

/// Lowers a function that has a body.
pub fn function(module: &SpirvModule, context: &Context, source: Function<'_>) -> ir::Function {
    let mut code = Code { text: module.text.clone(), ..Code::default() };
    code.meaning.machine = context.machine.clone();
    let op = code.ir.new_op("OpFunction", module.span_of(source.range()));
    let body = code.ir.add_region(op);
    let ranges: Vec<Range<At>> = source.blocks().collect();
    if let Some(first) = ranges.first() {
        code.ir.set_region_span(body, module.span_of(first.start..source.range().end));
    }
    let (values, blocks, implied, descriptors, places) = Default::default();
    let program = &module.program;
    let mut lowering =
        Lowering { module, program, context, code, values, blocks, implied, descriptors, places };

    let blocks: Vec<Block> = ranges.iter().map(|range| lowering.block(range.start)).collect();
    blocks.iter().for_each(|&block| lowering.code.ir.place_block(block, body, None));
    for (id, &entry) in source.parameters().zip(blocks.iter().take(1).cycle()) {
        let parameter = lowering.value(id);
        lowering.code.ir.add_argument(entry, parameter);
    }
    ranges.into_iter().zip(blocks).for_each(|(range, block)| lowering.fill(block, range));
    ir::Function { code: Rc::new(lowering.code), op, body }
}

impl Lowering<'_> {
    fn block(&mut self, label: At) -> Block {
        let name = self.module.result_span(label);
        let name = Name::Written(Span { start: name.start + 1, ..name });
        let block = self.code.ir.new_block(name, self.module.spans[label]);
        if let Some(id) = self.program.instructions()[label].result() {
            self.blocks.entry(id).or_insert(block);
        }
        block
    }

    fn fill(&mut self, block: Block, range: Range<At>) {
        let mut is_ended = false;
        for at in range.clone().skip(1) {
            let instruction = &self.program.instructions()[at];
            if debug::is_annotation(instruction) {
                continue;
            }
            if is_ended {
                return self.warn(at, "this comes after its block's end, and is left out".into());
            }
            let op = self.operation(at, instruction);
            self.code.ir.place_op(op, block, None);
            is_ended = instruction.is_terminator();
        }
        if !is_ended {
            self.warn(range.start, "this block does not end in a branch or a return".into());
        }
    }

    fn operation(&mut self, at: At, instruction: &Instruction) -> Op {
        let op = self.code.ir.new_op(instruction.name(), self.module.spans[at]);
        self.code.meaning.traits[op].set(Traits::TERMINATOR, instruction.is_terminator());
        self.code.meaning.traits[op].set(Traits::FOREIGN, instruction.entry().is_none());
        for id in instruction.in_ids() {
            match self.program.definition(id) {
                // Labels, types and instruction sets are not values.
                Some(definition) if definition.result_type().is_none() => continue,
                None if !self.values.contains_key(&id) => self.undefined(at, id),
                _ => {}
            }
            let value = self.value(id);
            self.code.ir.add_operand(op, value);
        }
        self.edges(op, at, instruction);
        if let Some(id) = instruction.result().filter(|&id| self.program.defined_at(id) == Some(at))
        {
            let value = self.value(id);
            self.code.ir.add_result(op, value);
            if let Some(origin) = self.computed_origin(id, instruction) {
                self.code.meaning.origins[value] = origin;
            }
        }
        self.code.meaning.effects[op] = self.effect(op, instruction);
        op
    }

    fn edges(&mut self, op: Op, at: At, instruction: &Instruction) {
        let conditions = match instruction.opcode() {
            Some(Opcode::Branch) => vec![Condition::Always],
            Some(Opcode::BranchConditional) => vec![Condition::True, Condition::False],
            Some(Opcode::Switch) => {
                let cases = self.module.words_of(at).skip(3).step_by(2).map(Condition::Case);
                std::iter::once(Condition::Default).chain(cases).collect()
            }
            _ => return,
        };
        let labels = instruction.in_ids().skip(usize::from(!instruction.is(Opcode::Branch)));
        for (label, condition) in labels.zip(conditions) {
            match self.blocks.get(&label) {
                Some(&target) => _ = self.code.ir.add_edge(op, target, condition),
                None if self.program.defined_at(label).is_none() => {}
                None => {
                    let label = self.module.written(label);
                    self.warn(at, format!("{label} is not a block of this function"));
                }
            }
        }
    }

    fn warn(&mut self, at: At, message: String) {
        self.code.diagnostics.push(Diagnostic::warning(self.module.spans[at], message));
    }

    /// Records an id that nothing defines. Only this mention gives its name.
    fn undefined(&mut self, user: At, id: Id) {
        let (value, name) = (self.value(id), self.module.written_at(user, id));
        self.warn(user, format!("nothing defines {name}"));
        self.code.ir.set_value_name(value, Name::Implied(name.into()));
    }

    /// The value of an id, which is made at its first mention.
    fn value(&mut self, id: Id) -> Value {
        if let Some(&value) = self.values.get(&id) {
            return value;
        }
        let value = self.code.ir.new_value(Name::None);
        self.values.insert(id, value);
        if let Some(at) = self.program.defined_at(id) {
            self.code.ir.set_value_name(value, Name::Written(self.module.result_span(at)));
            self.code.meaning.shapes[value] = self.shape(id);
            self.code.meaning.origins[value] =
                self.leaf_origin(id, value, &self.program.instructions()[at]);
        }
        value
    }
}
