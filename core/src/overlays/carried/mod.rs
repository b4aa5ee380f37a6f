//! The dependences that loops carry from one iteration to a later one, from the compiler's report.
//!
//! The report names two accesses of the source. A copy of their loop that has each just once gets
//! an arrow between them. An unrolled or vectorised copy has several of each, and there only two
//! whose addresses are seen to meet are linked.

mod address;

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use self::address::Addresses;
use super::{Context, Layer, Overlay, Source};
use crate::advice::{Carried, Site, SourceLoop};
use crate::analysis::Cfg;
use crate::formats::Format;
use crate::graph::LoopId;
use crate::ir::meaning::Effect;
use crate::ir::{Op, SourcePosition};
use crate::prose;
use crate::view::graph::{Arrow, FunctionContext, LoopCopy, Picture, loop_copies};
use crate::view::panel::{Item, Piece, Prose, Tone, line};

/// The most copies of one access that are looked at in one loop.
const MAX_COPIES: usize = 64;

pub(super) const OVERLAY: Overlay = Overlay {
    setting: "graph.carried",
    label: "Carried dependences",
    hint: "What an iteration of a loop needs from an earlier one",
    starts_on: true,
    in_menu: true,
    pictures: &[Picture::ControlFlow],
    always_in: &[],
    applies_to: |module| module.format() == Format::Llvm,
    source: Source::Cutaway(layer),
};

/// Two operations that a dependence links. `later` may be a phi that took the place of a load.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Link {
    earlier: Op,
    later: Op,
}

/// A dependence's accesses in one loop of the IR.
#[derive(Default)]
struct Ends {
    earlier: Vec<Op>,
    later: Vec<Op>,
}

fn layer(context: &Context) -> Layer {
    let (function, mut layer) = (context.function, Layer::default());
    let symbol = &function.module.symbols()[function.state.index].name;
    let loops = context.report.iter().flat_map(|report| &report.loops);
    let loops =
        Vec::from_iter(loops.filter(|it| !it.carried.is_empty() && it.hosts.contains(symbol)));
    if loops.is_empty() {
        return layer;
    }
    let cfg = Cfg::new(function.ir(), function.body());
    let finder = Finder::new(function, &cfg, symbol);
    let selected = context.selected.and_then(|span| function.op_at(span));
    for source_loop in loops {
        for carried in &source_loop.carried {
            for (id, ends) in finder.ends(source_loop, carried) {
                let links = finder.links(id, &ends, carried);
                let own = links
                    .iter()
                    .filter(|it| [Some(it.earlier), Some(it.later)].contains(&selected));
                let own = Vec::from_iter(own.copied());
                // One arrow stands for all of a loop's, until one of their ends is selected.
                let drawn = if own.is_empty() { &links[..links.len().min(1)] } else { &own[..] };
                layer.arrows.extend(drawn.iter().map(|&link| arrow(function, link, carried)));
                let is_end = |op: &Op| ends.earlier.contains(op) || ends.later.contains(op);
                if let Some(op) = selected.filter(|op| !own.is_empty() || is_end(op)) {
                    layer.items.extend(explain(function, op, &own, carried));
                }
            }
        }
    }
    layer
}

/// Like any dependence, it points at what is depended on.
fn arrow(function: FunctionContext, Link { earlier, later }: Link, carried: &Carried) -> Arrow {
    let [from, to] = [later, earlier].map(|op| function.ir().op_span(op));
    let label = format!("distance {}", carried.distance);
    Arrow { reported: true, ..Arrow::new(from, to, Tone::Plain, label) }
}

fn explain(
    function: FunctionContext,
    selected: Op,
    links: &[Link],
    carried: &Carried,
) -> Vec<Item> {
    let badge = Piece::Badge(Tone::Plain, format!("Distance {}", carried.distance));
    let effect =
        if carried.is_obstacle { " This keeps the loop from being vectorised." } else { "" };
    let anchor =
        |op| Piece::Anchor(function.ir().op_span(op), function.line(op, false).text().into());
    let other_end = |&Link { earlier, later }: &Link| match function.code().phi(later) {
        Some(_) if later == selected => {
            prose![
                "This phi has taken the place of the load. It carries the value of ",
                anchor(earlier),
                "."
            ]
        }
        Some(_) => prose!["The load is gone, and ", anchor(later), " carries the value."],
        None if later == selected => prose!["The earlier access is ", anchor(earlier), "."],
        None => prose!["The later access is ", anchor(later), "."],
    };
    let mut items = vec![line(prose![badge, " ", Prose::from(&carried.description), effect])];
    items.extend(links.iter().map(other_end).map(Item::Aside));
    if links.is_empty() {
        items.push(Item::Aside("Its other end is not found in this copy of the loop.".into()));
    }
    items
}

struct Finder<'a> {
    function: FunctionContext<'a>,
    cfg: &'a Cfg,
    symbol: &'a str,
    copies: Vec<LoopCopy>,
    /// The operations that touch memory, by their own line and column.
    accesses: FxHashMap<(u32, u32), Vec<(Op, &'a [SourcePosition])>>,
}

impl<'a> Finder<'a> {
    fn new(function: FunctionContext<'a>, cfg: &'a Cfg, symbol: &'a str) -> Self {
        let mut accesses = FxHashMap::<_, Vec<_>>::default();
        let effects = &function.code().meaning.effects;
        for op in function.state.ops().filter(|&op| effects[op].touches_memory()) {
            let stack = function.state.notes.positions.get(&op).map_or(&[][..], Vec::as_slice);
            if let Some(own) = stack.first() {
                accesses.entry((own.line, own.column)).or_default().push((op, stack));
            }
        }
        Self { function, cfg, symbol, copies: loop_copies(function, cfg), accesses }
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
    fn ends(&self, source_loop: &SourceLoop, carried: &Carried) -> Vec<(LoopId, Ends)> {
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

    fn links(&self, id: LoopId, Ends { earlier, later }: &Ends, carried: &Carried) -> Vec<Link> {
        let addresses = Addresses::new(self.function.code(), self.cfg, id);
        match (&earlier[..], &later[..]) {
            (&[earlier], &[later]) if addresses.meet(earlier, later) != Some(false) => {
                vec![Link { earlier, later }]
            }
            (stores, [])
                if carried.distance == 1 && carried.later.iter().all(|it| it.opcode != "store") =>
            {
                stores.iter().filter_map(|&store| self.forwarded(id, store)).collect()
            }
            _ => {
                let earlier = earlier.iter().take(MAX_COPIES);
                let pairs = earlier.flat_map(|&earlier| {
                    later.iter().take(MAX_COPIES).map(move |&later| Link { earlier, later })
                });
                pairs
                    .filter(|link| addresses.meet(link.earlier, link.later) == Some(true))
                    .collect()
            }
        }
    }

    /// LLVM replaces a load of what the iteration before has stored with a phi of that value.
    fn forwarded(&self, id: LoopId, store: Op) -> Option<Link> {
        let (code, ir) = (self.function.code(), self.function.ir());
        let Effect::Store(_) = code.meaning.effects[store] else { return None };
        let stored = ir.operands(store).next()?;
        let starts_with_load = |&(_, value): &(_, _)| {
            ir.defining_op(value).is_some_and(|op| {
                matches!(code.meaning.effects[op], Effect::Load(_)) || code.phi(op).is_some()
            })
        };
        let carries = |&op: &Op| {
            code.phi(op).is_some_and(|incoming| {
                incoming.iter().any(|&(_, value)| value == stored)
                    && incoming.iter().filter(|&&(_, value)| value != stored).all(starts_with_load)
            })
        };
        let mut phis = ir.ops(self.cfg.block(self.cfg.loops().header(id))).filter(carries);
        let (Some(phi), None) = (phis.next(), phis.next()) else { return None };
        Some(Link { earlier: store, later: phi })
    }
}
