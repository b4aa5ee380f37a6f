//! Functions, their blocks and phis, and calls.

use rustc_hash::FxHashMap;
use spirv::{Decoration, FunctionParameterAttribute, Op as Opcode};

use super::{Lowering, Operation};
use crate::formats::spirv::debug;
use crate::formats::spirv::function::Function;
use crate::formats::spirv::ids::Id;
use crate::formats::spirv::instruction::Instruction;
use crate::formats::spirv::layout::Place;
use crate::formats::spirv::number::bits_of;
use crate::formats::spirv::program::At;
use crate::program::action::{Argument, Stop};
use crate::program::builder::{Label, Lowered, Unsupported};
use crate::program::{JumpId, Operand, RoutineId};

/// The control flow of the function at hand. Blocks are known by their ids.
#[derive(Default)]
struct Flow<'a> {
    labels: FxHashMap<Id, Label>,
    /// The block at hand.
    block: Id,
    /// The jumps from one block to another.
    jumps: FxHashMap<(Id, Id), Vec<JumpId>>,
    /// Each phi's block, its inbox, and its pairs of a value and a predecessor.
    phis: Vec<(Id, Operand, &'a [[Id; 2]])>,
}

impl Flow<'_> {
    fn label(&self, block: Id) -> Lowered<Label> {
        self.labels
            .get(&block)
            .copied()
            .ok_or(Unsupported("a branch to a block that is not defined".into()))
    }
}

impl<'a> Lowering<'a> {
    /// Lowers a function, after `prologue` has given it its parameters.
    pub(super) fn function(
        &mut self,
        routine: RoutineId,
        function: Function<'a>,
        prologue: impl FnOnce(&mut Self) -> Lowered<()>,
    ) {
        (self.values, self.places) = Default::default();
        self.builder.start_function(routine, self.module.span(function.range().start));
        if let Err(unsupported) = prologue(self).and_then(|()| self.copy_parameters(function)) {
            return self.builder.unsupported(unsupported);
        }
        let (mut flow, mut blocks) = (Flow::default(), Vec::new());
        for range in function.blocks() {
            let id = self.source.instructions()[range.start].result().unwrap_or_default();
            let label = self.builder.label(Some(self.module.span(range.start)));
            flow.labels.entry(id).or_insert(label);
            blocks.push((id, label, range));
        }
        let Some(&(_, entry, _)) = blocks.first() else { return };
        self.builder.enter(entry);
        // A block comes after those that dominate it, so every value is defined before it is used.
        for (id, label, range) in blocks {
            flow.block = id;
            self.builder.start_block(label);
            if let Err(unsupported) =
                range.skip(1).try_for_each(|at| self.instruction(at, &mut flow))
            {
                self.builder.unsupported(unsupported);
            }
        }
        self.pass_to_phis(&flow);
    }

    /// A callee is passed its arguments, and then the first function's variables.
    pub(super) fn take_from_caller(
        &mut self,
        callee: Function<'a>,
        first: Function<'a>,
    ) -> Lowered<()> {
        if callee.id() == first.id() {
            return Err(Unsupported("a call of the function that the run starts at".into()));
        }
        for id in callee.parameters() {
            self.parameter(id)?;
        }
        for &id in &self.passed {
            self.values.insert(id, self.builder.parameter(self.builder.pointer_type().into())?);
        }
        Ok(())
    }

    pub(super) fn parameter(&mut self, id: Id) -> Lowered<()> {
        let ty = self.read(self.source.definition(id).ok_or(Unsupported::ILL_TYPED)?)?.ty;
        let parameter = self.builder.parameter(ty)?;
        self.declare(id, parameter);
        Ok(())
    }

    /// Gives a parameter or a variable its value, which is shown where it is declared.
    pub(super) fn declare(&mut self, id: Id, value: Operand) {
        if let Some(at) = self.source.defined_at(id) {
            self.builder.show(self.module.span(at), &self.module.written(id), &value);
        }
        self.values.insert(id, value);
    }

    /// Gives the function its own copy of what each `ByVal` parameter points to.
    fn copy_parameters(&mut self, function: Function<'a>) -> Lowered<()> {
        let by_value =
            (Some(Decoration::FuncParamAttr), Some(FunctionParameterAttribute::ByVal as u32));
        for id in function.parameters() {
            if self.source.decorations(id).any(|it| (it.decoration, it.value) == by_value) {
                let (contents, copy) =
                    (self.load(id)?, self.allocate(Place::declared(self.source, id))?);
                self.values.insert(id, copy);
                self.store(id, &contents)?;
            }
        }
        Ok(())
    }

    fn instruction(&mut self, at: At, flow: &mut Flow<'a>) -> Lowered<()> {
        let (instruction, span) = (&self.source.instructions()[at], self.module.span(at));
        if debug::is_annotation(instruction) {
            return Ok(());
        }
        self.builder.operation(span);
        let operation = self.read(instruction)?;
        if instruction.is_terminator() {
            return self.terminator(&operation, flow);
        }
        let name = self.module.result_span(at).of(&self.module.text);
        let value = if operation.opcode == Opcode::Phi {
            let (inbox, pairs) = (self.builder.fresh(operation.ty)?, operation.words.as_chunks().0);
            // A constant that cannot be had has to stop the run here.
            for &[value, _] in pairs {
                if self.source.defined_at(value).is_some_and(|at| at < self.source.globals().len())
                {
                    self.value(value)?;
                }
            }
            flow.phis.push((flow.block, inbox.clone(), pairs));
            self.builder.phi(span, name, &inbox)?
        } else {
            match self.operation(&operation)? {
                Some(value) if value.ty != operation.ty => return Err(Unsupported::ILL_TYPED),
                Some(value) if value.ty.words() > 0 => self.builder.define(name, value)?,
                Some(empty) => empty,
                None => return Ok(()),
            }
        };
        self.values.extend(instruction.result().map(|id| (id, value)));
        Ok(())
    }

    /// A value that cannot be had is from a block that no run gets through.
    fn pass_to_phis(&mut self, flow: &Flow<'a>) {
        for (block, inbox, pairs) in &flow.phis {
            for [value, from] in *pairs {
                let Some(value) = self.values.get(value).filter(|it| it.ty == inbox.ty) else {
                    continue;
                };
                for &jump in flow.jumps.get(&(*from, *block)).into_iter().flatten() {
                    _ = self.builder.pass(jump, inbox, value);
                }
            }
        }
    }

    fn terminator(&mut self, operation: &Operation<'a>, flow: &mut Flow<'a>) -> Lowered<()> {
        let (targets, jumps) = match (operation.opcode, operation.words) {
            (Opcode::Branch, &[target]) => {
                (vec![target], vec![self.builder.jump(flow.label(target)?)])
            }
            (Opcode::BranchConditional, &[condition, yes, no, ..]) => {
                let (condition, labels) =
                    (self.value(condition)?, [flow.label(yes)?, flow.label(no)?]);
                (vec![yes, no], self.builder.branch(&condition, labels)?.into())
            }
            (Opcode::Switch, &[selector, default, ..]) => {
                let selector = self.value(selector)?;
                let cases = cases(
                    operation.instruction,
                    selector.ty.lane().ok_or(Unsupported::ILL_TYPED)?.bits(),
                );
                let labelled = cases.iter().map(|&(case, target)| Ok((case, flow.label(target)?)));
                let jumps = self.builder.switch(
                    &selector,
                    flow.label(default)?,
                    &labelled.collect::<Lowered<Vec<_>>>()?,
                )?;
                (std::iter::once(default).chain(cases.iter().map(|case| case.1)).collect(), jumps)
            }
            _ => return self.exit(operation),
        };
        for (target, jump) in targets.into_iter().zip(jumps) {
            flow.jumps.entry((flow.block, target)).or_default().push(jump);
        }
        Ok(())
    }

    fn exit(&mut self, operation: &Operation<'a>) -> Lowered<()> {
        match operation.opcode {
            Opcode::Return | Opcode::ReturnValue => {
                let result = self.operands(operation.words)?.pop();
                self.builder.ret(result);
            }
            Opcode::Unreachable => {
                self.builder.stop(Stop::Undefined("it promises that no run reaches it"))
            }
            _ => return Err(operation.unknown()),
        }
        Ok(())
    }

    pub(super) fn call(&mut self, operation: &Operation<'a>) -> Lowered {
        let id = operation.word(0)?;
        let (callee, name) = self
            .source
            .function(id)
            .zip(self.module.symbol_name(id))
            .ok_or(Unsupported::ILL_TYPED)?;
        let mut arguments = self.operands(&operation.words[1..])?;
        if callee.is_declaration() {
            return self.builder.call_named(&name, &arguments, operation.ty.clone());
        }
        let address = *self.addresses.entry(id).or_insert_with(|| {
            let (routine, address) = self.builder.private_routine(&name);
            self.pending.push((routine, callee));
            address
        });
        arguments.extend(self.passed.iter().filter_map(|id| self.values.get(id).cloned()));
        let callee = self.builder.constant(self.builder.pointer_type(), &address.into())?;
        self.builder.call(
            &callee,
            arguments.into_iter().map(Argument::from).collect(),
            operation.ty.clone(),
            None,
        )
    }
}

/// The number and the block of each case of an `OpSwitch`.
fn cases(switch: &Instruction, bits: u32) -> Vec<(u64, Id)> {
    let operands = Vec::from_iter(switch.in_operands().skip(2));
    let case = |[number, target]: &[crate::formats::spirv::instruction::Operand; 2]| {
        (bits_of(number.words) & u64::MAX >> 64_u32.saturating_sub(bits), target.word())
    };
    operands.as_chunks().0.iter().map(case).collect()
}
