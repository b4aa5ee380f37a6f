//! The data-flow graph: a card for each operation and argument, linked to those that use it.

use rustc_hash::{FxHashMap, FxHashSet};

use super::draft::{Card, Draft, Link};
use super::line::Line;
use super::scene::{Action, NodeKind, Scene};
use super::{FunctionContext, Options};
use crate::ir::{Block, Definition, Ir, Op, Value};
use crate::text::Span;
use crate::view::panel::count;

/// The most cards that are drawn upstream of a selection, and again downstream of it.
const SLICE: usize = 40;
/// Cards stand side by side, so they are narrower than blocks.
const COLUMNS: usize = 36;
/// The most operations that are drawn when nothing is selected.
const WHOLE: usize = 2000;

/// Something that defines or takes values.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Item {
    Op(Op),
    Argument(Block, Value),
}

/// Draws what flows into and out of the selection; with none, the whole function.
pub fn draw(context: FunctionContext, options: &Options) -> Scene {
    let ir = context.ir();
    let centres = options.around.map(|span| centres(context, span)).unwrap_or_default();
    let mut items = if centres.is_empty() {
        let is_written = |&op: &Op| !ir.op_span(op).is_empty();
        let ops: Vec<_> =
            context.state.ops().filter(is_written).take(WHOLE).map(Item::Op).collect();
        let arguments = ops.iter().flat_map(|&op| sources(ir, op));
        let arguments: Vec<_> =
            arguments.filter(|item| matches!(item, Item::Argument(..))).collect();
        let linked = |&op: &Item| !sources(ir, op).is_empty() || !sinks(ir, op).is_empty();
        arguments.into_iter().chain(ops.into_iter().filter(linked)).collect()
    } else {
        [reach(&centres, |item| sources(ir, item)), reach(&centres, |item| sinks(ir, item))]
            .concat()
    };
    let mut seen = FxHashSet::default();
    items.retain(|&item| seen.insert(item));
    items.sort_by_key(|&item| span_of(ir, item));

    let cards: FxHashMap<Item, usize> = items.iter().copied().zip(0..).collect();
    let mut draft = Draft::default();
    for (to, &item) in items.iter().enumerate() {
        let inputs = sources(ir, item);
        let shown: Vec<usize> = inputs.iter().filter_map(|each| cards.get(each).copied()).collect();
        let unseen = sinks(ir, item).iter().filter(|each| !cards.contains_key(each)).count();
        let kind = if centres.contains(&item) { NodeKind::Centre } else { NodeKind::Plain };
        let mut card = card(context, item, kind, options.details);
        if let Some(words) = omitted(inputs.len() - shown.len(), unseen) {
            card.add_row(Line::plain(&words), Action::None);
        }
        draft.cards.push(card);
        draft.links.extend(shown.into_iter().map(|from| Link::new(from, to)));
    }
    let ops = items.iter().filter(|item| matches!(item, Item::Op(_))).count();
    let summary = format!("{ops} of {}", count(context.state.ops().count(), "operation"));
    Scene { summary, ..draft.finish() }
}

fn card(context: FunctionContext, item: Item, kind: NodeKind, details: bool) -> Card {
    let select = Action::Select(span_of(context.ir(), item));
    match item {
        Item::Op(op) => {
            let mut card = Card::new(kind, "", "", Action::None);
            let line = context.line(op, details);
            card.add_row(if details { line } else { line.narrowed(COLUMNS) }, select);
            card
        }
        Item::Argument(_, value) => {
            Card::new(kind, context.code().value_name(value), "argument", select)
        }
    }
}

fn omitted(inputs: usize, users: usize) -> Option<String> {
    let parts = [(inputs, "more input"), (users, "more user")];
    let parts: Vec<_> =
        parts.iter().filter(|each| each.0 > 0).map(|each| count(each.0, each.1)).collect();
    (!parts.is_empty()).then(|| format!("… {}", parts.join(", ")))
}

/// The selected operation, or the arguments of the selected block.
fn centres(context: FunctionContext, span: Span) -> Vec<Item> {
    let ir = context.ir();
    let Some(block) = context.block_at(span) else { return Vec::new() };
    match ir.ops(block).find(|&op| ir.op_span(op) == span) {
        Some(op) => vec![Item::Op(op)],
        None => ir.arguments(block).iter().map(|&value| Item::Argument(block, value)).collect(),
    }
}

fn span_of(ir: &Ir, item: Item) -> Span {
    match item {
        Item::Op(op) => ir.op_span(op),
        Item::Argument(block, _) => ir.block_span(block),
    }
}

/// The nearest items in one direction, breadth first.
fn reach(centres: &[Item], next: impl Fn(Item) -> Vec<Item>) -> Vec<Item> {
    let mut found = centres.to_vec();
    let mut done = 0;
    while let Some(&item) = found.get(done).filter(|_| found.len() < SLICE) {
        for each in next(item) {
            if found.len() < SLICE && !found.contains(&each) {
                found.push(each);
            }
        }
        done += 1;
    }
    found
}

/// What an item takes its values from. A block's argument takes them from the branches to it.
fn sources(ir: &Ir, item: Item) -> Vec<Item> {
    let values: Vec<Value> = match item {
        Item::Op(op) => ir.operands(op).collect(),
        Item::Argument(block, value) => {
            let position = ir.arguments(block).iter().position(|&each| each == value);
            ir.edges_into(block).filter_map(|edge| ir.edge_arguments(edge).nth(position?)).collect()
        }
    };
    distinct(values.into_iter().filter_map(|value| match ir.definition(value) {
        Definition::Result(op) => Some(Item::Op(op)),
        Definition::Argument(block) => Some(Item::Argument(block, value)),
        Definition::Outside => None,
    }))
}

/// What takes an item's values.
fn sinks(ir: &Ir, item: Item) -> Vec<Item> {
    let values = match &item {
        Item::Op(op) => ir.results(*op),
        Item::Argument(_, value) => std::slice::from_ref(value),
    };
    let mut found = Vec::new();
    for (value, place) in values.iter().flat_map(|&value| ir.uses(value).map(move |at| (value, at)))
    {
        let user = ir.user(place);
        if ir.edges(user).is_empty() || ir.operand_uses(user).contains(&place) {
            found.push(Item::Op(user));
            continue;
        }
        for &edge in ir.edges(user) {
            let pairs = ir.edge_arguments(edge).zip(ir.arguments(ir.target(edge)));
            let fed = pairs.filter(|&(passed, _)| passed == value);
            found.extend(fed.map(|(_, &argument)| Item::Argument(ir.target(edge), argument)));
        }
    }
    distinct(found.into_iter())
}

fn distinct(items: impl Iterator<Item = Item>) -> Vec<Item> {
    let mut seen = FxHashSet::default();
    items.filter(|&item| seen.insert(item)).collect()
}
