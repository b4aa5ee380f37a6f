//! Where a remark leads.
//!
//! A remark gives only a place in the source, which several operations may share. It is taken to be
//! about the one that touches memory, or else the one that ends its block, and of several
//! such about one in a loop.

use std::cell::OnceCell;

use rustc_hash::FxHashMap;

use super::Remarks;
use crate::analysis::Cfg;
use crate::ir::{Op, SourcePosition};
use crate::passes::Remark;
use crate::prose;
use crate::view::function::is_source;
use crate::view::names::Demangler;
use crate::view::panel::{Piece, Prose, code};
use crate::view::remark::{place_of, said};
use crate::view::selection::Target;

/// Through how many calls a function that is gone is followed.
const MAX_CALLS: usize = 32;

/// A file, as the compiler names it in remarks and debug information alike, and a line of it.
type FileLine<'a> = (&'a str, u32);

pub(super) fn line_of(remark: &Remark) -> FileLine<'_> {
    (&remark.file, remark.line)
}

pub(super) fn line_at(position: &SourcePosition) -> FileLine<'_> {
    (&position.file, position.line)
}

pub(super) struct Places<'a> {
    remarks: Remarks<'a>,
    demangler: Demangler<'a>,
    /// The operation that a remark at each line and column would be about.
    ops: OnceCell<FxHashMap<(FileLine<'a>, u32), Op>>,
    /// The module's functions, by their symbols.
    functions: OnceCell<FxHashMap<&'a str, usize>>,
    /// The first remark that says of each function, by its short name, that it was inlined.
    inlinings: OnceCell<FxHashMap<&'a str, &'a Remark>>,
}

impl<'a> Places<'a> {
    pub fn new(remarks: Remarks<'a>) -> Self {
        let (ops, functions, inlinings) = Default::default();
        Self { remarks, demangler: Demangler::of(remarks.names), ops, functions, inlinings }
    }

    pub fn op(&self, remark: &Remark) -> Option<Op> {
        let ops = self.ops.get_or_init(|| {
            let (state, code) = (self.remarks.context.state, self.remarks.context.code());
            let cfg = Cfg::new(&code.ir, state.function.body);
            let rank = |op| {
                let node = code.ir.block_of(op).and_then(|block| cfg.node(block));
                let is_in_loop = node.is_some_and(|node| cfg.loops().innermost(node).is_some());
                (
                    code.meaning.effects[op].touches_memory(),
                    code.ir.next_op(op).is_none(),
                    is_in_loop,
                )
            };
            let mut ops = FxHashMap::default();
            for op in state.ops() {
                let Some(at) = state.notes.positions.get(&op).and_then(|all| all.first()) else {
                    continue;
                };
                let best = ops.entry((line_at(at), at.column)).or_insert(op);
                if rank(op) > rank(*best) {
                    *best = op;
                }
            }
            ops
        });
        ops.get(&(line_of(remark), remark.column)).copied()
    }

    pub fn function_name(&self, remark: &Remark) -> String {
        self.demangler.short_name(&remark.function)
    }

    pub fn is_in_editor(&self, remark: &Remark) -> bool {
        is_source(self.remarks.context.state.source.as_deref(), &remark.file)
    }

    /// A remark, its place and, if it is of another function than the one on screen, that function.
    pub fn entry(&self, remark: &Remark) -> Prose {
        let function = match self.function(remark) {
            _ if self.remarks.is_of_function(remark) => Prose::default(),
            Some(function) => prose![" in ", function],
            None => prose![" in ", code(self.function_name(remark)), self.whereabouts(remark)],
        };
        prose![said(remark), " ", self.place(remark), function]
    }

    /// Its operation, or else its place in the source.
    fn place(&self, remark: &Remark) -> Piece {
        let state = self.remarks.context.state;
        let is_here = self.remarks.is_of_function(remark);
        match (place_of(remark, state.source.as_deref()), self.op(remark).filter(|_| is_here)) {
            (Piece::Source(_, words), Some(op)) => Piece::Anchor(state.span(Target::Op(op)), words),
            (place, _) => place,
        }
    }

    fn function(&self, remark: &Remark) -> Option<Piece> {
        let symbols = self.remarks.context.module.symbols().iter();
        let functions =
            self.functions.get_or_init(|| symbols.map(|it| &*it.name).zip(0..).collect());
        Some(Piece::Function(*functions.get(&*remark.function)?, self.function_name(remark)))
    }

    /// Where the code of a library's function went, if it has no body of its own any more.
    fn whereabouts(&self, remark: &Remark) -> Prose {
        let inlinings = self.inlinings.get_or_init(|| {
            self.remarks.all().rev().filter_map(|it| Some((it.inlined_callee()?, it))).collect()
        });
        let call = |remark: &&Remark| inlinings.get(&*self.function_name(remark)).copied();
        let mut calls = std::iter::successors(Some(remark), call).take(MAX_CALLS);
        let found = calls.find(|it| self.is_in_editor(it) || self.function(it).is_some());
        match found.filter(|&call| call != remark) {
            Some(call) if self.is_in_editor(call) => prose![", inlined at ", self.place(call)],
            Some(call) => prose![", inlined into ", Prose(Vec::from_iter(self.function(call)))],
            None => Prose::default(),
        }
    }
}
