//! A function's body: its names, its blocks, and going on after a fault.

use std::rc::Rc;

use rustc_hash::{FxBuildHasher, FxHashMap};
use smol_str::SmolStr;

use super::attributes::Flags;
use super::globals::{Header, Parameter};
use super::keywords::{self, Form};
use super::lexer::{Key, Lexer, LlvmToken, Parse};
use super::operand::Constant;
use super::outline::body_start;
use super::parser::Parser;
use super::types::Type;
use crate::ir::meaning::{Effect, Machine, Object, ObjectKind, Origin, Promises, Traits};
use crate::ir::{Block, Code, Condition, Definition, Function, Ir, Meaning, Name, Region, Value};
use crate::text::{Diagnostic, Span};

/// About how much text one instruction takes, for making room ahead of it.
const BYTES_PER_INSTRUCTION: usize = 56;

/// What an instruction computes and does. Its operands and edges are gathered in the [`Reader`].
pub(super) struct Instruction {
    pub ty: Type,
    pub origin: Origin,
    pub effect: Effect,
    pub promises: Promises,
}

impl Instruction {
    /// One that touches no memory.
    pub fn pure(ty: Type, origin: Origin) -> Self {
        Self { ty, origin, effect: Effect::None, promises: Promises::default() }
    }

    /// One whose result, if it has one, is not followed.
    pub fn doing(ty: Type, effect: Effect) -> Self {
        Self { effect, ..Self::pure(ty, Origin::Opaque) }
    }
}

pub(super) struct Reader<'a> {
    pub parser: Parser<'a>,
    pub ir: Ir,
    pub meaning: Meaning,
    /// The attributes of the function that is being read.
    pub flags: Flags,
    pub constants: FxHashMap<Constant<'a>, Value>,
    /// Those of the instruction that is being read.
    pub operands: Vec<Value>,
    pub edges: Vec<(Block, Condition)>,
    body: Region,
    locals: FxHashMap<Key<'a>, Value>,
    blocks: FxHashMap<Key<'a>, Block>,
    /// The block that has not had its terminator yet.
    open_block: Option<Block>,
    /// The name of the next value or block that is given none.
    next_number: u32,
}

/// Reads the function that is written at `span`, where `parser` stands.
pub(super) fn read(text: &Rc<String>, span: Span, parser: Parser<'_>) -> Function {
    let ops = span.range().len() / BYTES_PER_INSTRUCTION;
    let (mut ir, mut meaning) = (Ir::with_capacity(ops), Meaning::default());
    meaning.effects.resize(ops);
    meaning.origins.resize(ops);
    meaning.shapes.resize(ops);
    let op = ir.new_op("define", span);
    let body = ir.add_region(op);
    let mut reader = Reader {
        parser,
        ir,
        meaning,
        flags: Flags::empty(),
        constants: FxHashMap::with_capacity_and_hasher(ops / 6, FxBuildHasher),
        operands: Vec::new(),
        edges: Vec::new(),
        body,
        locals: FxHashMap::with_capacity_and_hasher(ops / 2, FxBuildHasher),
        blocks: FxHashMap::with_capacity_and_hasher(ops / 4, FxBuildHasher),
        open_block: None,
        next_number: 0,
    };
    reader.function();
    let Reader { parser, ir, mut meaning, flags, .. } = reader;
    let machine = parser.tables.types.target.machine.clone();
    meaning.machine =
        Rc::new(Machine { null_is_valid: flags.contains(Flags::NULL_IS_VALID), ..machine });
    meaning.mirrors_llvm = true;
    meaning.tags = parser.tables.tags.table.clone();
    let mut diagnostics = parser.diagnostics;
    diagnostics.sort_by_key(|diagnostic| diagnostic.span);
    diagnostics.dedup();
    Function { code: Rc::new(Code { text: text.clone(), ir, meaning, diagnostics }), op, body }
}

impl<'a> Reader<'a> {
    fn function(&mut self) {
        let mut name = self.parser.lexer;
        let header = self.parser.header().map_err(|error| self.parser.diagnostics.push(*error));
        let parameters = header.map(|header| self.parameters(&header)).unwrap_or_default();
        while !matches!(name.take().kind, LlvmToken::Global | LlvmToken::End) {}
        if let Ok(open) = body_start(name) {
            self.parser.lexer = name.jump(open + 1);
        }
        let entry = self.start_block();
        parameters.into_iter().for_each(|parameter| self.ir.add_argument(entry, parameter));
        loop {
            match self.parser.lexer.kind {
                LlvmToken::End => break,
                LlvmToken::Mark(b'}') if self.parser.lexer.peek().kind == LlvmToken::End => break,
                LlvmToken::Label => _ = self.start_block(),
                _ if self.at_annotation() => self.skip_annotation(),
                _ => self.statement(),
            }
        }
        self.close_block();
        self.report_undefined();
    }

    fn parameters(&mut self, header: &Header) -> Vec<Value> {
        self.flags = header.attributes.flags | header.result.flags & Flags::KERNEL;
        header.parameters.iter().map(|parameter| self.parameter(parameter)).collect()
    }

    fn parameter(&mut self, parameter: &Parameter) -> Value {
        let Parameter { ty, attributes, name } = parameter;
        let value = self.define(*name);
        let object = Object {
            kind: ObjectKind::Argument,
            distinct: attributes.has(Flags::NO_ALIAS | Flags::BY_VALUE),
            constant: attributes.has(Flags::NO_ALIAS) && !attributes.footprint.any().writes(),
            size: attributes.pointee_bytes,
            align: attributes.align,
        };
        let is_pointer = matches!(ty, Type::Pointer(_));
        let mut promises = attributes.promises;
        promises.from_host = is_pointer && self.flags.contains(Flags::KERNEL);
        if promises.readable == 0 {
            promises.readable = attributes.pointee_bytes.unwrap_or(0);
        }
        let origin = if is_pointer { Origin::Object(object) } else { Origin::Opaque };
        self.describe(value, *ty, origin, promises);
        value
    }

    pub fn describe(&mut self, value: Value, ty: Type, origin: Origin, promises: Promises) {
        self.meaning.shapes[value] = ty.shape();
        self.meaning.origins[value] = origin;
        if promises != Promises::default() {
            self.meaning.promises.insert(value, promises);
        }
    }

    pub fn in_entry_block(&self) -> bool {
        self.open_block == self.ir.entry(self.body)
    }

    /// The value that `%name` stands for, which may be defined further down.
    pub fn local(&mut self, name: Lexer<'a>) -> Value {
        let new = || self.ir.new_value(Name::Written(name.span()));
        *self.locals.entry(name.key()).or_insert_with(new)
    }

    /// The block that `%name` stands for, which may start further down.
    pub fn block(&mut self) -> Parse<Block> {
        if self.parser.lexer.kind != LlvmToken::Local {
            return Err(self.parser.lexer.expected("the name of a block"));
        }
        let name = self.parser.lexer.take();
        let new =
            || self.ir.new_block(Name::Written(Span::new(name.start + 1, name.end)), name.span());
        Ok(*self.blocks.entry(name.key()).or_insert_with(new))
    }

    /// The key of a definition's name. Values and blocks without one are numbered as they come.
    fn defined_key(&mut self, name: Option<&'a str>) -> Key<'a> {
        let key = name.map_or(Key::Number(self.next_number), Key::new);
        if let Key::Number(number) = key {
            self.next_number = number.saturating_add(1);
        }
        key
    }

    fn define(&mut self, written: Option<Span>) -> Value {
        let name = written
            .map_or_else(|| Name::Implied(format!("%{}", self.next_number).into()), Name::Written);
        let key = self.defined_key(written.map(|span| &span.of(self.parser.text)[1..]));
        let value = *self.locals.entry(key).or_insert_with(|| self.ir.new_value(Name::None));
        if self.ir.definition(value) == Definition::Outside {
            self.ir.set_value_name(value, name);
            return value;
        }
        let message = format!("`{}` is defined twice", name.of(self.parser.text));
        self.error(written.unwrap_or(self.parser.lexer.span()), message);
        self.ir.new_value(name)
    }

    fn error(&mut self, span: Span, message: impl Into<String>) {
        self.parser.diagnostics.push(Diagnostic::error(span, message));
    }

    /// Starts a block, taking its label if it has one.
    fn start_block(&mut self) -> Block {
        self.close_block();
        let here = self.parser.lexer.start;
        let label = (self.parser.lexer.kind == LlvmToken::Label).then(|| self.parser.lexer.take());
        let (name, span) = match label {
            Some(label) => (Name::Written(Span::new(label.start, label.end - 1)), label.span()),
            None => (Name::Implied(self.next_number.to_string().into()), Span::new(here, here)),
        };
        let key = self.defined_key(label.map(|label| label.name()));
        let mut block =
            *self.blocks.entry(key).or_insert_with(|| self.ir.new_block(Name::None, span));
        if self.ir.region_of(block).is_some() {
            self.error(span, format!("the block `{}` is defined twice", name.of(self.parser.text)));
            block = self.ir.new_block(Name::None, span);
        }
        self.ir.set_block_label(block, name, span);
        self.ir.place_block(block, self.body, None);
        self.open_block = Some(block);
        block
    }

    fn close_block(&mut self) {
        let Some(block) = self.open_block.take() else { return };
        // An instruction that is not understood may well be a terminator.
        let last = self.ir.terminator(block);
        if last.is_none_or(|op| self.meaning.effects[op] != Effect::Unknown) {
            let span = last.map_or(self.ir.block_span(block), |op| self.ir.op_span(op));
            self.error(span, "this block does not end in a terminator, such as `br` or `ret`");
        }
    }

    /// Whether a debug record or a use-list directive starts here. Neither is an operation.
    fn at_annotation(&self) -> bool {
        let token = &self.parser.lexer;
        token.kind == LlvmToken::Hash && token.name().starts_with("dbg_")
            || token.at_word("uselistorder")
    }

    /// A record ends with its parentheses, and a directive with its list of numbers.
    fn skip_annotation(&mut self) {
        let lexer = &mut self.parser.lexer;
        if lexer.take().kind == LlvmToken::Hash {
            return lexer.skip_parentheses();
        }
        while !lexer.starts_line() && lexer.nesting() >= 0 {
            let is_last = lexer.eat(b',');
            lexer.skip();
            if is_last {
                break;
            }
        }
    }

    fn statement(&mut self) {
        let block = self.open_block.unwrap_or_else(|| self.start_block());
        let start = self.parser.lexer.start;
        let result =
            (self.parser.lexer.kind == LlvmToken::Local).then(|| self.parser.lexer.take().span());
        let has_equals = result.is_none() || self.parser.lexer.eat(b'=');
        let first = self.parser.lexer;
        let opcode = keywords::opcode(first.word()).filter(|_| has_equals);
        let read = match opcode {
            Some((name, form)) => self.instruction(name, form),
            None if !has_equals => Err(first.expected("`=`")),
            None if first.kind != LlvmToken::Word && result.is_none() => {
                Err(first.unexpected("an instruction"))
            }
            None if first.kind != LlvmToken::Word => Err(first.expected("an instruction")),
            None => {
                self.parser.flag(
                    first,
                    "is not an instruction that Cutaway knows, so it may read and write anything",
                );
                Ok(Some(self.salvage(first, start)))
            }
        };
        let instruction = read.unwrap_or_else(|error| {
            self.parser.diagnostics.push(*error);
            Some(self.salvage(first, start))
        });
        if let Some(instruction) = instruction {
            let name =
                opcode.map_or_else(|| first.word().into(), |known| SmolStr::new_static(known.0));
            if !self.edges.is_empty() || opcode.is_some_and(|(_, form)| Form::ends_block(form)) {
                self.open_block = None;
            }
            self.append(block, name, start, result, instruction);
        }
        self.operands.clear();
        self.edges.clear();
    }

    fn append(
        &mut self,
        block: Block,
        name: SmolStr,
        start: usize,
        result: Option<Span>,
        instruction: Instruction,
    ) {
        let op = self.ir.new_op(name, self.parser.lexer.span_from(start));
        self.ir.place_op(op, block, None);
        self.ir.add_operands(op, &self.operands);
        self.edges
            .iter()
            .for_each(|&(target, condition)| _ = self.ir.add_edge(op, target, condition));
        if result.is_some() || instruction.ty != Type::Void {
            let value = self.define(result);
            self.ir.add_result(op, value);
            self.describe(value, instruction.ty, instruction.origin, instruction.promises);
        }
        if instruction.effect == Effect::Unknown {
            self.meaning.traits[op] = Traits::FOREIGN;
        } else if self.open_block.is_none() {
            self.meaning.traits[op] = Traits::TERMINATOR;
        }
        self.meaning.effects[op] = instruction.effect;
    }

    /// Makes what can be made of a statement that is not understood: goes over it again from its
    /// `opcode`, taking each name for an operand or, after `label`, for a successor.
    fn salvage(&mut self, opcode: Lexer<'a>, start: usize) -> Instruction {
        self.operands.clear();
        self.edges.clear();
        self.parser.lexer = opcode;
        let mut depth = 0;
        loop {
            let token = self.parser.lexer;
            let goes_on = token.start == start
                || match token.kind {
                    LlvmToken::End => false,
                    LlvmToken::Mark(b'}') if token.peek().kind == LlvmToken::End => false,
                    _ if token.starts_line() => {
                        token.word() == "to" || depth > 0 && continues_list(token)
                    }
                    _ => true,
                };
            if !goes_on {
                return Instruction::doing(Type::Void, Effect::Unknown);
            }
            depth += self.parser.lexer.take().nesting();
            if token.word() == "label" {
                let target = self.block().ok();
                self.edges.extend(target.map(|target| (target, Condition::Always)));
            } else if token.kind == LlvmToken::Local {
                self.operands.extend(self.locals.get(&token.key()));
            }
        }
    }

    fn report_undefined(&mut self) {
        let text = self.parser.text;
        let values =
            self.locals.values().filter(|&&value| self.ir.definition(value) == Definition::Outside);
        for &value in values {
            if let Name::Written(span) = *self.ir.value_name(value) {
                let message = format!("`{}` is not defined in this function", span.of(text));
                self.parser.diagnostics.push(Diagnostic::error(span, message));
            }
        }
        let mut blocks: Vec<Block> = self.blocks.values().copied().collect();
        blocks.retain(|&block| self.ir.region_of(block).is_none());
        blocks.sort();
        for block in blocks {
            let span = self.ir.block_span(block);
            self.error(span, format!("there is no block `{}` in this function", span.of(text)));
            self.ir.place_block(block, self.body, None);
        }
    }
}

/// Whether a line that starts with `token`, inside brackets, is more of a list such as a switch's.
fn continues_list(token: Lexer<'_>) -> bool {
    token.nesting() != 0 || Type::named(token.word()).is_some()
}
