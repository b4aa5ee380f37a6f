//! The control flow that a structured operation implies: as a picture, and in words.
//!
//! Its regions' blocks become the cards of one small graph, between a card for its start and one
//! for its end. Either of those is left out where it would show nothing.

use super::draft::{Card, Draft, Link};
use super::scene::{Action, NodeKind, Scene};
use super::{FunctionContext, wires};
use crate::analysis::Dominance;
use crate::ir::meaning::{Destination, Flow, Jump, Traits};
use crate::ir::{Block, Code, Condition, Op, Region, Value};
use crate::prose;
use crate::view::panel::{Item, Piece, Prose, Section, code};

/// The flow of `owner`, if it is known and each of its regions is at most one block.
pub fn flow_of<'a>(context: FunctionContext<'a>, owner: Op) -> Option<&'a Flow> {
    let ir = context.ir();
    let flow = context.code().meaning.flows.get(&owner)?;
    let is_simple = ir.regions(owner).iter().all(|&region| ir.blocks(region).nth(1).is_none());
    let is_known = flow.jumps.iter().all(|jump| jump.to != Destination::Owner);
    let chooses = flow.jumps.iter().any(|jump| jump.condition != Condition::Always);
    (is_simple && is_known && chooses).then_some(flow)
}

/// Draws the flow, with the card that `card` makes for each region.
pub fn draw(
    context: FunctionContext,
    owner: Op,
    flow: &Flow,
    card: impl Fn(usize, Region) -> Card,
) -> Scene {
    let ir = context.ir();
    let has_start = flow.jumps.iter().filter(|jump| jump.from == owner).count() > 1;
    let has_end = has_start || !ir.results(owner).is_empty() || ir.regions(owner).len() > 1;
    let marker = |title: &str| Card::new(NodeKind::Faint, title, "", Action::None);

    let mut draft = Draft::default();
    draft.cards.extend(has_start.then(|| marker("start")));
    let first = draft.cards.len();
    let regions = ir.regions(owner).iter().enumerate();
    let regions: Vec<_> = regions.filter(|&(_, &region)| ir.entry(region).is_some()).collect();
    draft.cards.extend(regions.iter().map(|&(index, &region)| card(index, region)));
    let end = has_end.then_some(draft.cards.len());
    let results =
        wires::port_label(context.code(), std::iter::empty(), ir.results(owner).iter().copied());
    draft.cards.extend(end.map(|_| marker(format!("end {results}").trim_end())));

    let card_of = |region| Some(first + regions.iter().position(|each| *each.1 == region)?);
    let link = |jump: &Jump| {
        let from = if jump.from == owner {
            has_start.then_some(0)?
        } else {
            card_of(ir.region_of(ir.block_of(jump.from)?)?)?
        };
        let (to, target) = match jump.to {
            Destination::Region(region) => (card_of(region)?, ir.entry(region)),
            Destination::After | Destination::Owner => (end?, None),
        };
        let way_to = |block| (ir.op_span(jump.from), ir.block_span(block));
        let (ends, exit) =
            (target.map(way_to), ir.block_of(owner).filter(|_| target.is_none()).map(way_to));
        Some(Link {
            label: label(context.code(), owner, flow, jump),
            ends,
            exit,
            ..Link::new(from, to)
        })
    };
    draft.links = flow.jumps.iter().filter_map(link).collect();
    draft.finish()
}

/// The values that a jump passes and that have a name. A loop's counter has none to show.
fn named(code: &Code, jump: &Jump) -> impl Iterator<Item = (Value, Value)> {
    jump.passes.iter().copied().filter(|pass| !code.value_name(pass.1).is_empty())
}

/// A counted loop tests nothing that is written, so its ports say what they are for.
fn label(code: &Code, owner: Op, flow: &Flow, jump: &Jump) -> String {
    let is_counted = flow.repeats && code.ir.regions(owner).len() == 1;
    let word = match (jump.from == owner, jump.to) {
        _ if !is_counted => wires::condition_word(code, jump.condition),
        (true, Destination::After) => Some("skip"),
        (true, _) => None,
        (false, Destination::After) => Some("done"),
        (false, _) => Some("next"),
    };
    wires::port_label(code, word.into_iter(), named(code, jump).map(|pass| pass.1))
}

/// What the inspector says of an operation's place in nested code, and of how it stands to `other`.
pub fn sections(context: FunctionContext, op: Op, other: Option<Op>) -> Vec<Section> {
    if !context.code().meaning.structured {
        return Vec::new();
    }
    vec![
        Section::new("Implicit flow", jumps(context, op)),
        Section::new("Dominance", other.map(|other| dominance(context, op, other))),
        Section::new("Inferred", inferred(context.traits(op))),
    ]
}

fn anchor(context: FunctionContext, op: Op) -> Piece {
    Piece::Anchor(context.ir().op_span(op), context.line(op, false).text().to_owned())
}

/// Where control goes from `op`: into its own regions, or out of the one that it ends.
fn jumps(context: FunctionContext, op: Op) -> Vec<Item> {
    let Code { ir, meaning, .. } = context.code();
    let block =
        |block: Block| Piece::Anchor(ir.block_span(block), context.block_name(block).to_owned());
    let mut items = Vec::new();
    for owner in ir.ancestors(op).take(2) {
        let jumps = meaning.flows.get(&owner).into_iter().flat_map(|flow| &flow.jumps);
        for jump in jumps.filter(|jump| jump.from == op) {
            let may = if jump.condition == Condition::Always { "Goes " } else { "May go " };
            let mut sentence = match jump.to {
                Destination::Region(region) => {
                    prose![
                        may,
                        "into ",
                        ir.entry(region).map(block).map(Prose::from).unwrap_or_default()
                    ]
                }
                Destination::Owner => prose![may, "back to ", anchor(context, owner)],
                Destination::After => prose![may, "on after ", code(ir.op_name(owner))],
            };
            for (receiver, value) in named(context.code(), jump) {
                let name = |value| code(context.code().value_name(value));
                sentence.0.extend([", ".into(), name(value), " becomes ".into(), name(receiver)]);
            }
            items.push(Item::Line(prose![sentence, "."]));
        }
    }
    if meaning.traits[op].contains(Traits::FOREIGN)
        && !items.is_empty()
        && !ir.regions(op).is_empty()
    {
        let doubt = "Cutaway does not know this operation, so its regions may run any number of times, in any order.";
        items = vec![Item::Line(doubt.into())];
    }
    items
}

fn dominance(context: FunctionContext, a: Op, b: Op) -> Item {
    let mut dominance = Dominance::new(context.code());
    let pair = [(a, b), (b, a)].into_iter().find(|&(high, low)| dominance.op_dominates(high, low));
    Item::Line(match pair {
        Some((high, low)) => prose![
            anchor(context, high),
            " dominates ",
            anchor(context, low),
            ", which may therefore use its results."
        ],
        None => "Neither dominates the other, so neither may use the other's results.".into(),
    })
}

fn inferred(traits: Traits) -> Option<Item> {
    let words = "Cutaway does not know this operation's syntax. Its operands, successors, regions and \
        block arguments were told apart by their looks. The generic form is read exactly: \
        --mlir-print-op-generic prints it.";
    traits.contains(Traits::INFERRED).then(|| Item::Aside(words.into()))
}
