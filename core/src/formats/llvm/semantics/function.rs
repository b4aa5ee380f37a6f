//! A function's blocks, its phis, and its terminators.

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;

use super::Lowering;
use crate::formats::Module;
use crate::formats::llvm::lexer::{Key, Lexer, LlvmToken};
use crate::graph::Graph;
use crate::ir::{Block, Code, Condition, Op};
use crate::program::action::{Action, IntegerOp, Stop};
use crate::program::builder::{Label, Lowered, Unsupported};
use crate::program::{JumpId, Operand, Parameter, RoutineId, Site, Type};
use crate::text::Span;

/// The function that is being lowered.
pub struct Body<'l, 'a> {
    pub module: &'l mut Lowering<'a>,
    pub code: &'l Code,
    name: &'a str,
    /// Its text, up to its first block.
    header: Span,
    /// Whether its target multiplies and adds with one rounding.
    pub fuses: bool,
    values: FxHashMap<Key<'static>, Operand>,
    labels: FxHashMap<Block, Label>,
    /// The jumps into each block, with their sources.
    arrivals: SecondaryMap<Block, Vec<(Block, JumpId)>>,
    phis: Vec<Phi>,
}

struct Phi {
    block: Block,
    site: Site,
    inbox: Operand,
    /// The offset at which the value for each predecessor is written.
    incoming: FxHashMap<Block, usize>,
}

impl<'a> Lowering<'a> {
    /// Lowers the function at `index` among the module's symbols, and describes its parameters.
    pub(super) fn function(&mut self, routine: RoutineId, index: usize) -> Vec<Parameter> {
        let Some(function) = self.module.function(index) else { return Vec::new() };
        let (code, symbol) = (&*function.code, &self.module.outline.symbols[index]);
        let blocks = Vec::from_iter(code.ir.blocks(function.body));
        let Some(&entry) = blocks.first() else { return Vec::new() };
        let header = Span { end: code.ir.block_span(entry).start, ..symbol.span };
        self.builder.start_function(routine, header);
        let places: FxHashMap<_, _> = blocks.iter().copied().zip(0..).collect();
        let successors =
            |&block: &Block| code.ir.successors(block).filter_map(|it| places.get(&it).copied());
        // In this order every value is defined before it is used, except by a phi.
        let order = Graph::from_successors(blocks.iter().map(successors)).reverse_postorder();
        let fuses = !self.triple.contains("86") || self.features(header).contains("+fma");
        let (values, labels, arrivals, phis) = Default::default();
        let mut body = Body {
            module: self,
            code,
            name: &symbol.name,
            header,
            fuses,
            values,
            labels,
            arrivals,
            phis,
        };
        match body.parameters(entry) {
            Ok(()) => {
                let label = body.label(entry);
                body.module.builder.enter(label);
                order.into_iter().for_each(|place| body.block(blocks[place]));
                body.pass_to_phis();
            }
            Err(unsupported) => body.module.builder.unsupported(unsupported),
        }
        self.builder.end_function(header.of(&code.text).contains("...)"));
        let describe =
            |&value| Parameter { name: code.value_name(value).to_owned(), ..Parameter::default() };
        code.ir.arguments(entry).iter().map(describe).collect()
    }

    /// The text of the attribute groups of a function, among which are its target's features.
    pub(super) fn features(&self, header: Span) -> String {
        let text = self.parser.text;
        let mut lexer = Lexer::new(&text[..header.end as usize], header.start as usize);
        let mut features = String::new();
        while lexer.kind != LlvmToken::End && !lexer.at(b'{') {
            let number = lexer.numbered().filter(|_| lexer.kind == LlvmToken::Hash);
            let group =
                number.and_then(|number| self.parser.definitions.attribute_groups.get(&number));
            features.extend(group.and_then(|&offset| text[offset as usize..].lines().next()));
            lexer.skip();
        }
        features
    }
}

impl<'a> Body<'_, 'a> {
    pub fn lexer(&mut self) -> &mut Lexer<'a> {
        &mut self.module.parser.lexer
    }

    fn parameters(&mut self, entry: Block) -> Lowered<()> {
        let header = self.module.at(self.header.start as usize, |it| Ok(it.parser.header()?))?;
        for (parameter, &value) in header.parameters.iter().zip(self.code.ir.arguments(entry)) {
            let (name, ty) = (self.code.value_name(value), self.module.lower_type(parameter.ty)?);
            let operand = self.module.builder.parameter(ty)?;
            self.module.builder.show(self.code.ir.block_span(entry), name, &operand);
            self.values.insert(key(name), operand);
        }
        Ok(())
    }

    fn label(&mut self, block: Block) -> Label {
        let new = || self.module.builder.label(Some(self.code.ir.block_span(block)));
        *self.labels.entry(block).or_insert_with(new)
    }

    fn block(&mut self, block: Block) {
        let label = self.label(block);
        self.module.builder.start_block(label);
        for op in self.code.ir.ops(block) {
            let span = self.code.ir.op_span(op);
            self.module.builder.operation(span);
            self.module.site = self.module.builder.site();
            *self.lexer() =
                Lexer::new(&self.module.parser.text[..span.end as usize], span.start as usize);
            if let Err(unsupported) = self.operation(op, block) {
                return self.module.builder.unsupported(unsupported);
            }
        }
    }

    fn operation(&mut self, op: Op, block: Block) -> Lowered<()> {
        if self.lexer().kind == LlvmToken::Local {
            self.lexer().advance();
            self.lexer().expect(b'=')?;
        }
        let opcode = self.code.ir.op_name(op);
        if self.lexer().take().text() != opcode {
            self.lexer().expect_word(opcode)?;
        }
        let name = self.code.ir.result(op).map(|result| self.code.value_name(result));
        let result = match opcode {
            "phi" => self.phi(op, block, name.unwrap_or_default())?,
            "invoke" => {
                let [normal, unwind] =
                    self.targets(op).try_into().map_err(|_| Unsupported::ILL_TYPED)?;
                let unwind = self.edge(block, unwind);
                let result = self.call(Some(unwind))?;
                let result = self.define(name, result)?;
                self.jump(block, normal);
                result
            }
            _ if self.code.is_terminator(op) => return self.terminator(opcode, op, block),
            _ => {
                let result = self.instruction(opcode)?;
                self.define(name, result)?
            }
        };
        self.values.extend(name.map(|name| (key(name), result)));
        Ok(())
    }

    fn define(&mut self, name: Option<&str>, result: Operand) -> Lowered {
        match name {
            Some(name) => self.module.builder.define(name, result),
            None => Ok(result),
        }
    }

    /// Reads a value of a known type.
    pub fn value(&mut self, ty: Type) -> Lowered {
        if self.lexer().kind != LlvmToken::Local {
            let constant = self.module.constant(&ty)?;
            return self.module.builder.constant(ty, &constant);
        }
        let name = self.lexer().take();
        match self.values.get(&name.key().into_owned()) {
            Some(value) if value.ty.words() == ty.words() => Ok(Operand { at: value.at, ty }),
            Some(_) => Err(Unsupported::ILL_TYPED),
            None => Err(Unsupported(
                format!("a use of `{}` that its definition does not dominate", name.text()).into(),
            )),
        }
    }

    /// Reads a type and a value.
    pub fn operand(&mut self) -> Lowered {
        let ty = self.module.ty()?;
        self.value(ty)
    }

    /// The same, after a comma.
    pub fn next_operand(&mut self) -> Lowered {
        self.lexer().expect(b',')?;
        self.operand()
    }

    fn phi(&mut self, op: Op, block: Block, name: &str) -> Lowered {
        self.module.flags();
        let (ty, mut incoming) = (self.module.ty()?, FxHashMap::default());
        for &(from, _) in self.code.phi(op).unwrap_or_default() {
            incoming.insert(from, self.lexer().peek().start);
            self.lexer().skip();
            self.lexer().eat(b',');
        }
        let inbox = self.module.builder.fresh(ty)?;
        let result = self.module.builder.phi(self.code.ir.op_span(op), name, &inbox);
        self.phis.push(Phi { block, site: self.module.site, inbox, incoming });
        result
    }

    /// A value that cannot be had is from a block that no run gets through.
    fn pass_to_phis(&mut self) {
        for Phi { block, site, inbox, incoming } in std::mem::take(&mut self.phis) {
            self.module.site = site;
            for (from, jump) in self.arrivals[block].clone() {
                let Some(&offset) = incoming.get(&from) else { continue };
                *self.lexer() = Lexer::new(self.module.parser.text, offset);
                _ = self
                    .value(inbox.ty.clone())
                    .and_then(|value| self.module.builder.pass(jump, &inbox, &value));
            }
        }
    }

    fn targets(&self, op: Op) -> Vec<Block> {
        self.code.ir.edges(op).iter().map(|&edge| self.code.ir.target(edge)).collect()
    }

    fn edge(&mut self, from: Block, to: Block) -> JumpId {
        let label = self.label(to);
        let jump = self.module.builder.edge(label);
        self.arrivals[to].push((from, jump));
        jump
    }

    fn jump(&mut self, from: Block, to: Block) {
        let label = self.label(to);
        let jump = self.module.builder.jump(label);
        self.arrivals[to].push((from, jump));
    }

    fn terminator(&mut self, opcode: &str, op: Op, block: Block) -> Lowered<()> {
        let targets = self.targets(op);
        let labels = Vec::from_iter(targets.iter().map(|&target| self.label(target)));
        let jumps = match (opcode, &labels[..]) {
            ("br", &[only]) => vec![self.module.builder.jump(only)],
            ("br", &[yes, no]) => {
                let condition = self.operand()?;
                self.module.builder.branch(&condition, [yes, no])?.into()
            }
            ("switch", &[default, ref cases @ ..]) => self.switch(op, default, cases)?,
            ("indirectbr", _) => self.indirect_branch(&targets, &labels)?,
            _ => return self.exit(opcode),
        };
        targets.into_iter().zip(jumps).for_each(|(to, jump)| self.arrivals[to].push((block, jump)));
        Ok(())
    }

    /// Each case is compared in turn if the selector is wider than a word.
    fn switch(&mut self, op: Op, default: Label, targets: &[Label]) -> Lowered<Vec<JumpId>> {
        let (selector, mut cases) = (self.operand()?, Vec::new());
        for &edge in self.code.ir.edges(op) {
            if let Condition::Case(span) = self.code.ir.condition(edge) {
                cases.push(self.module.at(span.start as usize, |it| it.constant(&selector.ty))?);
            }
        }
        let builder = &mut self.module.builder;
        if selector.ty.words() == 1 {
            let numbers = cases.iter().map(|case| case.word().unwrap_or_default().bits);
            return builder.switch(
                &selector,
                default,
                &Vec::from_iter(numbers.zip(targets.iter().copied())),
            );
        }
        let mut place = builder.number(crate::program::Scalar::Integer(32), 0)?;
        for (case, number) in cases.iter().zip(1..) {
            let (case, number) = (
                builder.constant(selector.ty.clone(), case)?,
                builder.number(place.ty.clone(), number)?,
            );
            let is_equal = builder.plain(IntegerOp::EQUAL, &selector, &case)?;
            place = builder.select(&is_equal, &number, &place)?;
        }
        builder.switch(&place, default, &Vec::from_iter((1..).zip(targets.iter().copied())))
    }

    fn indirect_branch(&mut self, targets: &[Block], labels: &[Label]) -> Lowered<Vec<JumpId>> {
        let (address, mut cases) = (self.operand()?, Vec::new());
        for (&target, &label) in targets.iter().zip(labels) {
            let block = Key::new(self.code.block_name(target)).into_owned();
            let number = self.module.block_address(self.name.to_owned(), block);
            cases.push((number.word().unwrap_or_default().bits, label));
        }
        let builder = &mut self.module.builder;
        let astray = builder.label(None);
        let jumps = builder.switch(&address, astray, &cases)?;
        builder.start_block(astray);
        builder.stop(Stop::Undefined("it jumps to an address that it does not list"));
        Ok(jumps[1..].to_vec())
    }

    /// A terminator that leaves the function.
    fn exit(&mut self, opcode: &str) -> Lowered<()> {
        match opcode {
            "ret"
                if self.lexer().word() == "void"
                    && self.lexer().peek().kind != LlvmToken::Mark(b'(') =>
            {
                self.module.builder.ret(None)
            }
            "ret" => {
                let value = self.operand()?;
                if self
                    .header
                    .of(&self.code.text)
                    .split('@')
                    .next()
                    .is_some_and(|it| it.contains("noundef"))
                {
                    self.module.builder.require_defined(&value);
                }
                self.module.builder.ret(Some(value));
            }
            "resume" => {
                let exception = self.operand()?.part(0).ok_or(Unsupported::ILL_TYPED)?.single()?;
                self.module.builder.emit(Action::Resume(exception));
            }
            "unreachable" => {
                self.module.builder.stop(Stop::Undefined("it is promised never to be reached"))
            }
            _ => return Err(Unsupported::named(opcode)),
        }
        Ok(())
    }
}

/// The key of a name that has its sigil.
fn key(name: &str) -> Key<'static> {
    Key::new(name.get(1..).unwrap_or_default()).into_owned()
}
