//! What the blocks and variables of a procedure are called, and how sets of them are written.

use rustc_hash::FxHashMap;

use super::BlockLabel;
use super::prediction::as_typed;
use crate::graph::Node;
use crate::ir::Value;
use crate::prose;
use crate::text::Span;
use crate::textbook::ssa::Version;
use crate::textbook::{Procedure, Variable, VariableKind};
use crate::view::graph::FunctionContext;
use crate::view::graph::overlay::{Mark, Shade};
use crate::view::panel::{self, Piece, Prose};

/// The longest name, in characters.
const NAME_COLUMNS: usize = 48;
/// A set on the graph ends with a count after so many characters.
const LABEL_COLUMNS: usize = 40;
/// How many members a sentence names, and how many a table does, before it folds the rest.
const IN_SENTENCE: usize = 4;
const IN_TABLE: usize = 16;
/// The most members of a set that are sent at all.
const MOST_MEMBERS: usize = 200;

/// A name, and the place that it stands for.
#[derive(Clone, Debug)]
pub(super) struct Named {
    pub name: String,
    pub span: Span,
}

impl Named {
    pub fn new(name: &str, span: Span) -> Self {
        let mut short =
            String::from_iter(name.chars().filter(|it| !it.is_control()).take(NAME_COLUMNS));
        short.extend(name.chars().nth(NAME_COLUMNS).map(|_| '…'));
        Self { name: short, span }
    }

    pub fn piece(&self) -> Piece {
        Piece::Anchor(self.span, self.name.clone())
    }
}

pub(super) struct Names {
    pub blocks: Vec<Named>,
    pub variables: Vec<Named>,
    /// Whether each node is the first piece of a written block, and whether it is the last.
    ends: Vec<[bool; 2]>,
    /// The node that has each label or operation.
    nodes: FxHashMap<Span, Node>,
}

impl Names {
    pub fn new(function: FunctionContext, procedure: &Procedure) -> Self {
        let code = &procedure.code;
        let block = |block| {
            let name = Some(code.block_name(block)).filter(|name| !name.is_empty());
            Named::new(name.unwrap_or("entry"), code.ir.block_span(block))
        };
        let variable = |&value: &Value| {
            let written = code.value_name(value);
            let bare = written.trim_start_matches('%');
            let name = match procedure.kind {
                VariableKind::Values => written,
                VariableKind::Slots if bare.parse::<u32>().is_err() => bare,
                VariableKind::Slots => {
                    function.state.notes.addresses.get(&value).map_or(written, String::as_str)
                }
            };
            Named::new(name, procedure.defined_at(value))
        };
        let blocks = told_apart(procedure.blocks.iter().map(|it| block(it.block)));
        let last: FxHashMap<Span, Node> = blocks.iter().map(|it| it.span).zip(0..).collect();
        let mut nodes =
            FxHashMap::from_iter(procedure.statements().map(|(node, it)| (it.span, node)));
        nodes.extend(blocks.iter().enumerate().rev().map(|(node, it)| (it.span, node)));
        let ends = |(node, it): (Node, &Named)| [nodes[&it.span] == node, last[&it.span] == node];
        let ends = blocks.iter().enumerate().map(ends).collect();
        Self {
            blocks,
            variables: told_apart(procedure.variables.iter().map(variable)),
            ends,
            nodes,
        }
    }

    pub fn block(&self, node: Node) -> Piece {
        self.blocks[node].piece()
    }

    pub fn variable(&self, variable: Variable) -> Piece {
        self.variables[variable].piece()
    }

    /// Such as `i₂`.
    pub fn version(&self, Version { variable, number }: Version) -> String {
        if number == 0 {
            return "undef".to_owned();
        }
        let subscript = |digit: char| char::from_u32('₀' as u32 + digit.to_digit(10)?);
        self.variables[variable]
            .name
            .chars()
            .chain(number.to_string().chars().filter_map(subscript))
            .collect()
    }

    /// The node that has the label or the operation with this span.
    pub fn node_at(&self, span: Option<Span>) -> Option<Node> {
        self.nodes.get(&span?).copied()
    }

    /// Words above or below a node, unless that end of it is in the middle of a written block.
    pub fn label(
        &self,
        node: Node,
        is_below: bool,
        text: String,
        is_new: bool,
    ) -> Option<BlockLabel> {
        let block = self.blocks[node].span;
        self.ends[node][usize::from(is_below)].then_some(BlockLabel {
            block,
            is_below,
            text,
            is_new,
        })
    }

    /// The mark of the block that a step is about.
    pub fn current(&self, node: Node) -> Mark {
        Mark::new(self.blocks[node].span, Shade::Lit)
    }
}

/// Of several with one name, the later ones get a number.
pub(super) fn told_apart(all: impl Iterator<Item = Named>) -> Vec<Named> {
    let mut counts = FxHashMap::<String, usize>::default();
    let numbered = |mut each: Named| {
        let count = counts.entry(each.name.clone()).and_modify(|it| *it += 1).or_insert(1);
        if *count > 1 {
            each.name = format!("{}#{count}", each.name);
        }
        each
    };
    all.map(numbered).collect()
}

/// The place of the one that a learner means.
pub(super) fn find(all: &[Named], name: &str) -> Option<usize> {
    let typed = as_typed(name);
    let exact = all.iter().position(|each| each.name == name);
    exact.or_else(|| all.iter().position(|each| as_typed(&each.name) == typed))
}

/// `a, b and c`, for a sentence.
pub(super) fn listed(all: &[Named], members: impl IntoIterator<Item = usize>) -> Prose {
    sentence_list(members.into_iter().map(|member| all[member].piece()))
}

pub(super) fn sentence_list(pieces: impl Iterator<Item = Piece>) -> Prose {
    panel::list(bounded(pieces), IN_SENTENCE)
}

/// `a, b, c` or `∅`, for a table.
pub(super) fn set(all: &[Named], members: impl IntoIterator<Item = usize>) -> Prose {
    table_list(members.into_iter().map(|member| all[member].piece()))
}

pub(super) fn table_list(pieces: impl Iterator<Item = Piece>) -> Prose {
    let list = panel::commas(bounded(pieces), IN_TABLE);
    if list.0.is_empty() { prose!["∅"] } else { list }
}

fn bounded(mut pieces: impl Iterator<Item = Piece>) -> impl Iterator<Item = Piece> {
    let mut shown = Vec::from_iter(pieces.by_ref().take(MOST_MEMBERS));
    let rest = pieces.count();
    shown.extend((rest > 0).then(|| format!("{rest} others").into()));
    shown.into_iter()
}

/// `{a, b, +3}`, for the graph.
pub(super) fn brief(all: &[Named], members: impl IntoIterator<Item = usize>) -> String {
    let (mut members, mut text) = (members.into_iter(), String::new());
    while let Some(member) = members.next() {
        let (name, is_first) = (&all[member].name, text.is_empty());
        text.push_str(if is_first { "" } else { ", " });
        if !is_first && text.chars().count() + name.chars().count() > LABEL_COLUMNS {
            return format!("{{{text}+{}}}", 1 + members.count());
        }
        text.push_str(name);
    }
    if text.is_empty() { "∅".to_owned() } else { format!("{{{text}}}") }
}

/// A tag on a row, with no colour.
pub(super) fn tag(span: Span, tag: impl Into<String>) -> Mark {
    Mark { span, shade: Shade::Tagged, tag: tag.into() }
}

/// The form of a verb that goes with a subject of so many things.
pub(super) fn verb(subjects: usize, one: &'static str, several: &'static str) -> &'static str {
    if subjects == 1 { one } else { several }
}

/// Such as `2 stores are dead`, or `No store is dead`.
pub(super) fn tally(number: usize, noun: &str, predicate: &str) -> String {
    match number {
        0 => format!("No {noun} is {predicate}"),
        _ => format!("{} {} {predicate}", panel::count(number, noun), verb(number, "is", "are")),
    }
}
