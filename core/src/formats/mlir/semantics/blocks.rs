//! The blocks of a region, their arguments, and the branches of `cf`.

use rustc_hash::FxHashMap;

use super::types::Datum;
use super::{Lowering, Operation, UNREADABLE, llvm};
use crate::formats::mlir::dialects;
use crate::formats::mlir::lexer::Cursor;
use crate::graph::Graph;
use crate::ir::{Block, Condition, Region, Value};
use crate::program::action::Stop;
use crate::program::builder::{Label, Lowered, Unsupported};
use crate::program::{JumpId, Operand};
use crate::text::Span;

/// Where control may go, and the values that it takes there.
pub struct Way {
    pub label: Label,
    pub values: Vec<Datum>,
}

/// Lowers a terminator that gives control back to the owner of its region.
pub type Exit<'e, 'a> = &'e mut dyn FnMut(&mut Lowering<'a>, &Operation<'a>) -> Lowered<()>;

impl<'a> Lowering<'a> {
    pub(super) fn label(&mut self, block: Block) -> Label {
        let new = || self.builder.label(Some(self.code.ir.block_span(block)));
        *self.labels.entry(block).or_insert_with(new)
    }

    pub(super) fn entry(&self, region: Region) -> Lowered<Block> {
        self.code.ir.entry(region).ok_or(Unsupported("an empty region".into()))
    }

    pub(super) fn way_into(&mut self, region: Region, values: Vec<Datum>) -> Lowered<Way> {
        Ok(Way { label: self.label(self.entry(region)?), values })
    }

    /// Makes a way's inboxes if it is the first to its label, and checks its values against them.
    fn prepare(&mut self, way: &Way) -> Lowered<Label> {
        let Some(inboxes) = self.inboxes.get(&way.label) else {
            let inbox =
                |value: &Datum| Ok(value.with(self.builder.fresh(value.operand.ty.clone())?));
            let inboxes = way.values.iter().map(inbox).collect::<Lowered<_>>()?;
            self.inboxes.insert(way.label, inboxes);
            return Ok(way.label);
        };
        let fits = inboxes.len() == way.values.len()
            && inboxes.iter().zip(&way.values).all(|(a, b)| a.has_type_of(b));
        if fits { Ok(way.label) } else { Err(Unsupported::ILL_TYPED) }
    }

    fn pass(&mut self, jump: JumpId, way: &Way) -> Lowered<()> {
        let mut pairs = self.inboxes[&way.label].iter().zip(&way.values);
        pairs.try_for_each(|(inbox, value)| self.builder.pass(jump, &inbox.operand, &value.operand))
    }

    pub(super) fn jump(&mut self, way: Way) -> Lowered<()> {
        let label = self.prepare(&way)?;
        let jump = self.builder.jump(label);
        self.pass(jump, &way)
    }

    /// The first way is for true.
    pub(super) fn branch(&mut self, condition: &Operand, yes: &Way, no: &Way) -> Lowered<()> {
        let labels = [self.prepare(yes)?, self.prepare(no)?];
        let [first, second] = self.builder.branch(condition, labels)?;
        self.pass(first, yes).and(self.pass(second, no))
    }

    pub(super) fn switch(
        &mut self,
        selector: &Operand,
        mut ways: Vec<(Condition, Way)>,
    ) -> Lowered<()> {
        let bits = selector.ty.lane().ok_or(Unsupported::ILL_TYPED)?.bits().min(64);
        ways.sort_by_key(|(condition, _)| *condition != Condition::Default);
        let (default, mut cases) = (self.prepare(&ways.first().ok_or(UNREADABLE)?.1)?, Vec::new());
        for (condition, way) in &ways[1..] {
            let Condition::Case(span) = *condition else { return Err(UNREADABLE) };
            let number = Cursor::new(self.aliases.text, span).integer().ok_or(UNREADABLE)?;
            cases.push((number.cast_unsigned() & u64::MAX >> (64 - bits), self.prepare(way)?));
        }
        let jumps = self.builder.switch(selector, default, &cases)?;
        jumps.into_iter().zip(&ways).try_for_each(|(jump, (_, way))| self.pass(jump, way))
    }

    /// Goes on at a label, and gives what was passed to it. The first of those are `named`, and are
    /// shown at `span`.
    pub(super) fn arrive(
        &mut self,
        label: Label,
        span: Span,
        named: &[Value],
    ) -> Lowered<Vec<Datum>> {
        self.builder.start_block(label);
        let inboxes = self.inboxes.get(&label).filter(|inboxes| inboxes.len() >= named.len());
        let mut arrived = Vec::new();
        for (index, inbox) in inboxes.ok_or(Unsupported::ILL_TYPED)?.iter().enumerate() {
            let shown = named
                .get(index)
                .map(|&value| self.builder.phi(span, self.code.value_name(value), &inbox.shown()));
            arrived.push(inbox.with(match shown.transpose()? {
                Some(whole) if inbox.memref.is_none() => whole,
                _ => self.builder.copy(&inbox.operand)?,
            }));
        }
        self.values.extend(named.iter().copied().zip(arrived.iter().cloned()));
        Ok(arrived)
    }

    /// The same, at a block of the text.
    pub(super) fn start(&mut self, block: Block) -> Lowered<Vec<Datum>> {
        let (ir, label) = (&self.code.ir, self.label(block));
        self.arrive(label, ir.block_span(block), ir.arguments(block))
    }

    /// Lowers a region that has a way into it.
    pub(super) fn region(&mut self, region: Region, exit: Exit<'_, 'a>) -> Lowered<()> {
        self.start(self.entry(region)?)?;
        self.blocks(region, exit);
        Ok(())
    }

    /// Lowers a region whose entry has been started.
    pub(super) fn blocks(&mut self, region: Region, exit: Exit<'_, 'a>) {
        let ir = &self.code.ir;
        let blocks = Vec::from_iter(ir.blocks(region));
        let places: FxHashMap<_, _> = blocks.iter().copied().zip(0..).collect();
        let successors =
            |&block: &Block| ir.successors(block).filter_map(|it| places.get(&it).copied());
        self.depth += 1;
        // In this order every value is defined before it is used.
        for place in Graph::from_successors(blocks.iter().map(successors)).reverse_postorder() {
            let started = if place == 0 { Ok(Vec::new()) } else { self.start(blocks[place]) };
            if let Err(unsupported) = started.and_then(|_| self.operations(blocks[place], exit)) {
                self.builder.unsupported(unsupported);
            }
        }
        self.depth -= 1;
    }

    fn operations(&mut self, block: Block, exit: Exit<'_, 'a>) -> Lowered<()> {
        let code = self.code;
        for op in code.ir.ops(block) {
            self.builder.operation(code.ir.op_span(op));
            let operation = self.read(op)?;
            match dialects::verb(operation.name) {
                _ if !code.is_terminator(op) => self.operation(&operation)?,
                "return" | "yield" | "atomic_yield" | "condition" | "reduce" | "in_parallel" => {
                    return exit(self, &operation);
                }
                _ => return self.terminator(&operation),
            }
        }
        Ok(())
    }

    fn terminator(&mut self, operation: &Operation<'a>) -> Lowered<()> {
        let (ir, mut ways) = (&self.code.ir, Vec::new());
        for &edge in ir.edges(operation.op) {
            let values =
                ir.edge_arguments(edge).map(|value| self.value(value)).collect::<Lowered<_>>()?;
            ways.push((ir.condition(edge), Way { label: self.label(ir.target(edge)), values }));
        }
        match (llvm::equivalent(operation.name), &ways[..]) {
            ("llvm.unreachable", _) => {
                self.builder.stop(Stop::Undefined("it promises that no run reaches it"));
                Ok(())
            }
            ("cf.br", [_]) => self.jump(ways.remove(0).1),
            ("cf.cond_br", [(_, yes), (_, no)]) => {
                self.branch(&operation.input(0)?.operand, yes, no)
            }
            ("cf.switch", _) => self.switch(&operation.input(0)?.operand, ways),
            _ => Err(operation.unknown()),
        }
    }
}
