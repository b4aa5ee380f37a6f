//! The links between a region's cards, and what their ports say.

use rustc_hash::FxHashMap;

use super::FunctionContext;
use super::draft::Link;
use super::folds::{Part, Plan};
use super::line::{printable, shorten};
use super::scene::WireKind;
use crate::analysis::Cfg;
use crate::ir::{Code, Condition, Edge, Value};

/// The most characters of conditions, and again of values, that a port shows.
const PORT_COLUMNS: usize = 18;

/// One link for each set of edges that join the same cards and pass the same values.
pub fn links(context: FunctionContext, cfg: &Cfg, plan: &Plan) -> Vec<Link> {
    let ir = context.ir();
    let is_folded = |card: usize| matches!(plan.parts[card], Part::Folded(_));
    let mut bundles: Vec<(usize, usize, Vec<Edge>)> = Vec::new();
    let mut known = FxHashMap::default();
    for node in cfg.graph().nodes() {
        for &edge in ir.edges_from(cfg.block(node)) {
            let target = cfg.node(ir.target(edge)).and_then(|target| plan.cards[target]);
            let (Some(from), Some(to)) = (plan.cards[node], target) else { continue };
            if from == to && is_folded(from) {
                continue;
            }
            let values: Vec<Value> = ir.edge_arguments(edge).filter(|_| !is_folded(from)).collect();
            let index = *known.entry((from, to, values)).or_insert_with(|| {
                bundles.push((from, to, Vec::new()));
                bundles.len() - 1
            });
            bundles[index].2.push(edge);
        }
    }
    let link = |(from, to, edges): (usize, usize, Vec<Edge>)| Link {
        from,
        to,
        label: if is_folded(from) { String::new() } else { port(context.code(), &edges) },
        likely: edges.iter().any(|&edge| is_likely(context, edge)),
        kind: if edges.iter().any(|edge| context.notes().changed.contains(edge)) {
            WireKind::Changed
        } else if edges.iter().all(|&edge| ir.condition(edge) == Condition::Unwind) {
            WireKind::Unwind
        } else {
            WireKind::Forward
        },
        ends: Some((ir.op_span(ir.edge_terminator(edges[0])), ir.block_span(ir.target(edges[0])))),
        exit: None,
    };
    let mut links = bundles.into_iter().map(link).collect();
    add_declared(context, cfg, plan, &mut links);
    links
}

/// Links each structured header to its merge block and continue target. Where it also branches
/// there, the branch's port says so instead.
fn add_declared(context: FunctionContext, cfg: &Cfg, plan: &Plan, links: &mut Vec<Link>) {
    let (ir, merges) = (context.ir(), &context.notes().merges);
    if merges.is_empty() {
        return;
    }
    let branches: FxHashMap<_, usize> = links.iter().map(|it| (it.from, it.to)).zip(0..).collect();
    let card = |block| plan.cards[cfg.node(block)?];
    for merge in merges {
        let from = ir.block_of(merge.op).and_then(card);
        let Some(from) = from.filter(|&from| matches!(plan.parts[from], Part::Block(_))) else {
            continue;
        };
        for (word, target) in [("continue", merge.continues), ("merge", Some(merge.merge))] {
            let Some((block, to)) = target.zip(target.and_then(card)).filter(|it| it.1 != from)
            else {
                continue;
            };
            match branches.get(&(from, to)).map(|&index| &mut links[index].label) {
                Some(label) if label.is_empty() => *label = word.to_owned(),
                Some(label) => *label = format!("{label}, {word}"),
                None => links.push(Link {
                    label: word.to_owned(),
                    kind: WireKind::Declared,
                    ends: Some((ir.op_span(merge.op), ir.block_span(block))),
                    ..Link::new(from, to)
                }),
            }
        }
    }
}

/// Branch weights favour it, or it is how a call that may throw goes on when it does not.
fn is_likely(context: FunctionContext, edge: Edge) -> bool {
    let ir = context.ir();
    let is_dead_end = |op| ir.op_name(op) == "unreachable";
    let goes_on = ir.condition(edge) == Condition::Return
        && !ir.terminator(ir.target(edge)).is_some_and(is_dead_end);
    goes_on || context.notes().likely.contains(&edge)
}

/// When parallel edges are taken, and the values that they pass: `T`, `1, 2 +5`, `F (%x)`.
fn port(code: &Code, edges: &[Edge]) -> String {
    let words = edges.iter().filter_map(|&edge| condition_word(code, code.ir.condition(edge)));
    port_label(code, words, code.ir.edge_arguments(edges[0]))
}

pub fn port_label<'a>(
    code: &'a Code,
    conditions: impl Iterator<Item = &'a str>,
    values: impl Iterator<Item = Value>,
) -> String {
    let conditions = listed(conditions);
    let values = listed(values.map(|value| code.value_name(value)));
    match (conditions.is_empty(), values.is_empty()) {
        (_, true) => conditions,
        (true, false) => format!("({values})"),
        (false, false) => format!("{conditions} ({values})"),
    }
}

pub fn condition_word(code: &Code, condition: Condition) -> Option<&str> {
    match condition {
        Condition::Always | Condition::Return => None,
        Condition::True => Some("T"),
        Condition::False => Some("F"),
        Condition::Case(constant) => Some(constant.of(&code.text)),
        Condition::Default => Some("default"),
        Condition::Unwind => Some("unwind"),
    }
}

/// As many words as fit a port, and the number of the others.
fn listed<'a>(mut words: impl Iterator<Item = &'a str>) -> String {
    let mut list = shorten(words.next().unwrap_or_default(), PORT_COLUMNS).into_owned();
    while let Some(word) = words.next() {
        if list.len() + word.len() + 2 > PORT_COLUMNS {
            list += &format!(" +{}", words.count() + 1);
            break;
        }
        list += ", ";
        list += word;
    }
    printable(&list).into_owned()
}
