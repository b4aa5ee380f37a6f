//! Finds the ends of a carried dependence in each copy of its loop.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::address::Addresses;
use crate::advice::{Carried, Site, SourceLoop};
use crate::analysis::Cfg;
use crate::graph::LoopId;
use crate::ir::meaning::Effect;
use crate::ir::{Op, SourcePosition, Value};
use crate::view::graph::{FunctionContext, LoopCopy, loop_copies};

/// The most copies of one access that are looked at in one loop.
const MAX_COPIES: usize = 64;

/// Two operations that a dependence links. `later` may be a phi that took the place of a load.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Link {
    pub earlier: Op,
    pub later: Op,
}

/// A dependence's accesses in one loop of the IR.
#[derive(Default)]
pub(super) struct Ends {
    pub earlier: Vec<Op>,
    pub later: Vec<Op>,
}

/// An operation, with its place and the calls that it was inlined through.
type Located<'a> = (Op, &'a [SourcePosition]);

pub(super) struct Finder<'a> {
    function: FunctionContext<'a>,
    cfg: &'a Cfg,
    symbol: &'a str,
    copies: Vec<LoopCopy>,
    /// Each block's place in an order in which only an iteration goes backward.
    ranks: Vec<usize>,
    /// The phis and the operations that touch memory, by their own line and column.
    accesses: FxHashMap<(u32, u32), Vec<Located<'a>>>,
}

impl<'a> Finder<'a> {
    pub fn new(function: FunctionContext<'a>, cfg: &'a Cfg, symbol: &'a str) -> Self {
        let mut accesses = FxHashMap::<_, Vec<_>>::default();
        let effects = &function.code().meaning.effects;
        let may_be_end =
            |&op: &Op| effects[op].touches_memory() || function.code().phi(op).is_some();
        for op in function.state.ops().filter(may_be_end) {
            let stack = function.state.notes.positions.get(&op).map_or(&[][..], Vec::as_slice);
            if let Some(own) = stack.first() {
                accesses.entry((own.line, own.column)).or_default().push((op, stack));
            }
        }
        Self {
            function,
            cfg,
            symbol,
            copies: loop_copies(function, cfg),
            ranks: cfg.graph().ranks(),
            accesses,
        }
    }

    /// The operations at some sites, in order, each with its innermost loop.
    fn at(&self, sites: &[Site]) -> Vec<(LoopId, Op)> {
        let (ir, mut found) = (self.function.ir(), Vec::new());
        for site in sites.iter().filter(|site| site.function == self.symbol) {
            let near =
                site.stack.first().and_then(|own| self.accesses.get(&(own.line, own.column)));
            let ops =
                near.into_iter().flatten().filter(|(op, stack)| site.is(ir.op_name(*op), stack));
            found.extend(ops.filter_map(|&(op, _)| {
                Some((self.cfg.loops().innermost(self.cfg.node(ir.block_of(op)?)?)?, op))
            }));
        }
        found.sort_by_key(|&(id, op)| (id, ir.op_span(op)));
        found.dedup();
        found
    }

    /// The accesses in each copy of a loop. Where it was unrolled into another, there are none.
    pub fn ends(&self, source_loop: &SourceLoop, carried: &Carried) -> Vec<(LoopId, Ends)> {
        let mut ends = BTreeMap::<LoopId, Ends>::new();
        for (id, op) in self.at(&carried.earlier) {
            ends.entry(id).or_default().earlier.push(op);
        }
        for (id, op) in self.at(&carried.later) {
            ends.entry(id).or_default().later.push(op);
        }
        let Some(start) = source_loop.answer.subject.position() else { return Vec::new() };
        let lines = start.line..=source_loop.last_line;
        ends.retain(|&id, _| self.copies[id].start.iter().any(|at| lines.contains(&at.line)));
        ends.into_iter().collect()
    }

    pub fn links(
        &self,
        id: LoopId,
        Ends { earlier, later }: &Ends,
        carried: &Carried,
    ) -> Vec<Link> {
        let code = self.function.code();
        let (phis, accesses): (Vec<_>, Vec<_>) =
            later.iter().partition(|&&op| code.phi(op).is_some());
        let addresses = Addresses { code, cfg: self.cfg, ranks: &self.ranks, id };
        let mut links = match (&earlier[..], &accesses[..]) {
            (&[earlier], &[later]) if addresses.meet(earlier, later) != Some(false) => {
                vec![Link { earlier, later }]
            }
            _ => {
                let pairs = earlier.iter().take(MAX_COPIES).flat_map(|&earlier| {
                    accesses.iter().take(MAX_COPIES).map(move |&later| Link { earlier, later })
                });
                pairs.filter(|it| addresses.meet(it.earlier, it.later) == Some(true)).collect()
            }
        };
        let is_load_gone = later.is_empty() && carried.later.iter().all(|it| it.opcode != "store");
        let phis = if is_load_gone { self.phis_of_loads(id) } else { phis };
        links.extend(
            phis.into_iter().filter_map(|phi| self.forwarded(id, earlier, phi, carried.distance)),
        );
        links
    }

    /// The phis of a loop's header that start with something that was loaded before the loop.
    fn phis_of_loads(&self, id: LoopId) -> Vec<Op> {
        let (code, ir) = (self.function.code(), self.function.ir());
        let is_loaded =
            |op| matches!(code.meaning.effects[op], Effect::Load(_)) || code.phi(op).is_some();
        let starts_loaded = |&op: &Op| {
            let start = self.incoming(id, op, false).and_then(|value| ir.defining_op(value));
            start.is_some_and(is_loaded)
        };
        ir.ops(self.cfg.block(self.cfg.loops().header(id))).filter(starts_loaded).collect()
    }

    /// What a phi of a loop's header gets from inside the loop, or from outside it.
    fn incoming(&self, id: LoopId, phi: Op, from_inside: bool) -> Option<Value> {
        let (loops, node) = (self.cfg.loops(), |block| self.cfg.node(block));
        if self.function.ir().block_of(phi).and_then(node) != Some(loops.header(id)) {
            return None;
        }
        let is_inside = |block| node(block).is_some_and(|node| loops.contains(id, node));
        let mut incoming = self.function.code().phi(phi)?.iter();
        incoming.find(|&&(block, _)| is_inside(block) == from_inside).map(|&(_, value)| value)
    }

    /// LLVM replaces a load of what an earlier iteration has stored with a phi, which gets the value
    /// through one phi for each trip between. A trip does an iteration for each of the stores.
    fn forwarded(&self, id: LoopId, stores: &[Op], phi: Op, distance: u32) -> Option<Link> {
        let (code, distance) = (self.function.code(), distance as usize);
        if stores.is_empty() || distance > MAX_COPIES {
            return None;
        }
        let trips = distance.div_ceil(stores.len());
        let store = *stores.get(trips * stores.len() - distance)?;
        let mut value = code.ir.result(phi)?;
        for _ in 0..trips {
            value = self.incoming(id, code.ir.defining_op(value)?, true)?;
        }
        let stored = code.meaning.effects[store].access()?.stored;
        (stored == Some(value)).then_some(Link { earlier: store, later: phi })
    }
}
