//! The optimiser's remarks, each put on its source line and its operation.
//!
//! A remark gives only a place in the source, which several operations may share. It is taken to be
//! about the one that touches memory, or else the one that ends its block.

use rustc_hash::FxHashMap;

use crate::ir::Op;
use crate::passes::Remark;
use crate::prose;
use crate::text::Span;
use crate::view::function::{FunctionState, base_name, is_source};
use crate::view::graph::FunctionContext;
use crate::view::graph::overlay::{Mark, Shade};
use crate::view::memory;
use crate::view::panel::{Item, Piece, Section, Tone, code};
use crate::view::selection::Target;

/// How many are listed at once.
const LISTED: usize = 12;

fn verdict(remark: &Remark) -> (Tone, String) {
    let (tone, word) = match &*remark.kind {
        "Passed" => (Tone::Good, "did"),
        "Missed" => (Tone::Bad, "missed"),
        _ => (Tone::Plain, "noted"),
    };
    (tone, format!("{} {word}", remark.pass))
}

fn is_missed(remark: &Remark) -> bool {
    remark.kind == "Missed"
}

fn line_of(remark: &Remark) -> (&str, u32) {
    (base_name(&remark.file), remark.line)
}

/// The operation that a remark at each place would be about.
struct Places<'a>(FxHashMap<(&'a str, u32, u32), Op>);

impl<'a> Places<'a> {
    fn of(function: &'a FunctionState) -> Self {
        let code = &function.function.code;
        let rank = |op| (code.meaning.effects[op].touches_memory(), code.ir.next_op(op).is_none());
        let mut places = FxHashMap::default();
        for op in function.ops() {
            let Some(at) = function.notes.positions.get(&op).and_then(|all| all.first()) else {
                continue;
            };
            let best = places.entry((base_name(&at.file), at.line, at.column)).or_insert(op);
            if rank(op) > rank(*best) {
                *best = op;
            }
        }
        Self(places)
    }

    fn op(&self, remark: &Remark) -> Option<Op> {
        self.0.get(&(base_name(&remark.file), remark.line, remark.column)).copied()
    }
}

/// Flags each operation at which something was missed.
pub(super) fn marks(remarks: &[Remark], function: &FunctionState) -> Vec<Mark> {
    let places = Places::of(function);
    let ops = remarks.iter().filter(|it| is_missed(it)).filter_map(|it| places.op(it));
    let spans = ops.map(|op| function.span(Target::Op(op)));
    spans.map(|span| Mark { span, shade: Shade::Remarked, tag: "!".into() }).collect()
}

/// With nothing selected, all remarks; otherwise those of the selection's source line, and first
/// those at its very column.
pub(super) fn section(
    remarks: &[Remark],
    context: FunctionContext,
    selected: Option<Span>,
) -> Option<Section> {
    let function = context.state;
    let (mut chosen, mut own) = (Vec::from_iter(remarks), None);
    if let Some(span) = selected {
        let op = function.target(span)?.op()?;
        let at = function.notes.positions.get(&op)?.first()?;
        chosen.retain(|remark| line_of(remark) == (base_name(&at.file), at.line));
        own = Some((op, at.column));
    }
    let own_op = |remark: &Remark| own.filter(|it| it.1 == remark.column).map(|it| it.0);
    let is_in_editor = |remark: &Remark| is_source(function.source.as_deref(), &remark.file);
    chosen.sort_by_key(|it| (own_op(it).is_none(), !is_in_editor(it), !is_missed(it)));

    let (places, mut items) = (Places::of(function), Vec::new());
    for remark in chosen.iter().take(LISTED) {
        let (tone, badge) = verdict(remark);
        let said = prose![Piece::Badge(tone, badge), " ", remark.message.as_str()];
        let place = format!("{}:{}:{}", base_name(&remark.file), remark.line, remark.column);
        items.push(match places.op(remark) {
            _ if own_op(remark).is_some() => Item::Line(said),
            Some(op) => {
                Item::Aside(prose![said, " ", Piece::Anchor(function.span(Target::Op(op)), place)])
            }
            None => Item::Aside(prose![said, " ", code(place)]),
        });
        if let Some(op) = own_op(remark).filter(|_| is_missed(remark)) {
            items.extend(memory::blockers(context, op, &remark.pass).into_iter().map(Item::Aside));
        }
    }
    if let Some(more @ 1..) = chosen.len().checked_sub(LISTED) {
        items.push(Item::Aside(format!("And {more} more.").into()));
    }
    (!items.is_empty()).then(|| Section::new("The optimiser said", items))
}
