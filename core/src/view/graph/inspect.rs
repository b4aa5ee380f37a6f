//! What the inspector says of a selected operation, block or edge, apart from memory.

use super::overlay::{defined_at, inputs};
use super::{FunctionContext, implicit, inline_stack, loop_copies};
use crate::analysis::Cfg;
use crate::graph::Node;
use crate::ir::{Block, Condition, Edge, Op, Value};
use crate::prose;
use crate::text::Span;
use crate::view::panel::{Item, Piece, Prose, Section, code, count, folded, line, list};

/// The longest list that is written out.
const LISTED: usize = 24;
/// The most of an operation's text that is shown. Only one with regions comes near it.
const MAX_TEXT: usize = 20_000;

/// The sections for a selection. The first one, "Selected", says what it is.
///
/// A terminator together with one of its successors selects the edges between them.
pub fn sections(context: FunctionContext, first: Span, second: Option<Span>) -> Vec<Section> {
    let (ir, inspector) = (context.ir(), Inspector { context });
    let sections = match context.op_at(first) {
        Some(op) => {
            let chosen = |edge: &Edge| Some(ir.block_span(ir.target(*edge))) == second;
            let edges: Vec<_> = ir.edges(op).iter().copied().filter(chosen).collect();
            let nested =
                || implicit::sections(context, op, second.and_then(|it| context.op_at(it)));
            if edges.is_empty() {
                Some([inspector.op(op), nested()].concat())
            } else {
                inspector.edges(&edges)
            }
        }
        None => context.block_at(first).and_then(|block| inspector.block(block)),
    };
    sections.into_iter().flatten().filter(|section| !section.items.is_empty()).collect()
}

struct Inspector<'a> {
    context: FunctionContext<'a>,
}

impl Inspector<'_> {
    fn op(&self, op: Op) -> Vec<Section> {
        let (ir, notes) = (self.context.ir(), self.context.notes());
        let text = self.context.code().op_text(op);
        let mut selected = vec![match text {
            "" => line(prose![code(ir.op_name(op)), " is implied, not written."]),
            _ if text.contains('\n') => {
                Item::Listing(super::line::shorten(text, MAX_TEXT).into_owned())
            }
            _ => line(code(text)),
        }];
        let own = notes.positions.get(&op).into_iter().flatten().find(|at| at.line > 0);
        let origin = own.map(|at| prose![", from ", inline_stack::place(at)]).unwrap_or_default();
        let place = |block| Item::Aside(prose!["In ", self.block_anchor(block), origin, "."]);
        selected.extend(ir.block_of(op).map(place));
        selected.push(Item::Term(self.context.line(op, true).text().to_owned()));

        let mut taken = inputs(ir, op);
        taken.retain(|&value| defined_at(ir, value).is_some());
        taken.dedup();
        let mut values =
            Vec::from_iter(listing("Takes ", taken.iter().map(|&each| self.value_anchor(each))));
        values.extend(ir.results(op).iter().flat_map(|&result| self.uses(result)));
        vec![
            Section::new("Selected", selected),
            Section::new("Inline stack", inline_stack::items(self.context, op)),
            Section::new("Values", values),
        ]
    }

    /// What a value is in the source, and the operations that take it.
    fn uses(&self, value: Value) -> Vec<Item> {
        let (ir, notes) = (self.context.ir(), self.context.notes());
        let mut users: Vec<_> = ir.uses(value).map(|place| ir.user(place)).collect();
        users.sort_by_key(|&user| ir.op_span(user));
        users.dedup();
        let meaning = match (notes.variables.get(&value), notes.addresses.get(&value)) {
            (Some(name), _) => prose![" holds ", code(name), ", and"],
            (None, Some(name)) => prose![" is the address of ", code(name), ", and"],
            (None, None) => Prose::default(),
        };
        let used = match users.len() {
            0 => " is not used.".to_owned(),
            number => format!(" has {}:", count(number, "user")),
        };
        let user = |&user: &Op| {
            line(Piece::Anchor(ir.op_span(user), self.context.line(user, false).text().to_owned()))
        };
        let mut items =
            vec![line(prose![code(self.context.code().value_name(value)), meaning, used])];
        items.extend(folded(users.iter().map(|each| [user(each)]), LISTED));
        items
    }

    fn block(&self, block: Block) -> Option<Vec<Section>> {
        let ir = self.context.ir();
        let (cfg, node) = self.context.flow_around(block)?;
        let size = format!(", with {}.", count(ir.ops(block).count(), "operation"));
        let mut selected = vec![line(prose!["Block ", code(self.context.block_name(block)), size])];
        if !cfg.dominators().is_reachable(node) {
            selected.push(line("No path from the entry leads here, so it never runs."));
        }
        let anchors = |nodes: &[Node]| {
            let mut nodes = nodes.to_vec();
            nodes.sort_unstable();
            nodes.dedup();
            nodes.into_iter().map(|node| self.block_anchor(cfg.block(node)))
        };
        let comes = listing("Comes from ", anchors(cfg.graph().predecessors(node)));
        let goes = listing("Goes to ", anchors(cfg.graph().successors(node)));
        let arguments = ir.arguments(block).iter().take(LISTED).flat_map(|&each| self.uses(each));
        Some(vec![
            Section::new("Selected", selected),
            Section::new("Control flow", comes.into_iter().chain(goes)),
            Section::new("Dominance", self.dominance(&cfg, node)),
            Section::new("Loop", self.innermost_loop(&cfg, node).unwrap_or_default()),
            Section::new("Arguments", arguments),
        ])
    }

    fn dominance(&self, cfg: &Cfg, node: Node) -> Vec<Item> {
        let anchor = |node| self.block_anchor(cfg.block(node));
        let mut items = Vec::new();
        if let Some(parent) = cfg.dominators().parent(node) {
            items.push(line(prose!["Its immediate dominator is ", anchor(parent), "."]));
            items.push(Item::Aside("That is the last block that every path here passes.".into()));
        }
        if let Some(parent) = cfg.post_dominators().parent(node) {
            items.push(line(prose!["Its immediate post-dominator is ", anchor(parent), "."]));
            items.push(Item::Aside(
                "That is the first block that every path from here to an exit passes.".into(),
            ));
        }
        let ir = self.context.ir();
        if let (0, Some(owner)) = (node, ir.parent_op(cfg.block(node)))
            && let Some(outer) = ir.block_of(owner)
        {
            let owner = Piece::Anchor(ir.op_span(owner), ir.op_name(owner).to_owned());
            let outer = self.block_anchor(outer);
            items.push(line(prose!["It is dominated by ", outer, ", as far as ", owner, "."]));
        }
        if cfg.dominators().is_reachable(node) {
            items.push(match cfg.dominators().dominated(node).len() - 1 {
                0 => line("It dominates no other block."),
                others => line(format!("It dominates {}.", count(others, "other block"))),
            });
        }
        items
    }

    fn innermost_loop(&self, cfg: &Cfg, node: Node) -> Option<Vec<Item>> {
        let (graph, loops) = (cfg.graph(), cfg.loops());
        let id = loops.innermost(node)?;
        let (header, body) = (loops.header(id), loops.nodes(id));
        let anchor = |node| self.block_anchor(cfg.block(node));
        let what =
            format!("a loop of {}, at depth {}", count(body.len(), "block"), loops.depth(id));
        let mut items = vec![if node == header {
            line(format!("It is the header of {what}."))
        } else {
            line(prose!["It is in ", what, ", whose header is ", anchor(header), "."])
        }];
        let origin = loop_copies(self.context, cfg)[id].explanation(self.context).join(" ");
        items.extend((!origin.is_empty()).then(|| line(origin)));
        let sorted = |mut nodes: Vec<Node>| {
            nodes.sort_unstable();
            nodes.dedup();
            nodes.into_iter().map(anchor)
        };
        let latches = graph.predecessors(header).iter().filter(|&&from| loops.contains(id, from));
        let exits =
            body.iter().flat_map(|&at| graph.successors(at)).filter(|&&to| !loops.contains(id, to));
        items.extend(listing("The loop repeats from ", sorted(latches.copied().collect())));
        items.extend(listing("It exits to ", sorted(exits.copied().collect())));
        Some(items)
    }

    /// Parallel edges, which are drawn as one.
    fn edges(&self, edges: &[Edge]) -> Option<Vec<Section>> {
        let ir = self.context.ir();
        let (source, target) = (ir.source(edges[0])?, ir.target(edges[0]));
        let (cfg, from) = self.context.flow_around(source)?;
        let mut selected = vec![line(prose![
            "The edge from ",
            self.block_anchor(source),
            " to ",
            self.block_anchor(target),
            "."
        ])];
        selected.extend(self.conditions(edges));
        if edges.iter().any(|edge| self.context.notes().likely.contains(edge)) {
            selected.push(line("Branch weights make it the likely way."));
        }
        let passed =
            edges.iter().flat_map(|&edge| ir.edge_arguments(edge).zip(ir.arguments(target)));
        let passed = passed.map(|(value, &argument)| {
            line(prose![self.value_anchor(value), " becomes ", self.value_anchor(argument), "."])
        });
        Some(vec![
            Section::new("Selected", selected),
            Section::new("Control flow", roles(&cfg, from, cfg.node(target)?)),
            Section::new("Values", passed),
        ])
    }

    fn conditions(&self, edges: &[Edge]) -> Vec<Item> {
        let (ir, text) = (self.context.ir(), &self.context.code().text);
        let tested = ir.operands(ir.edge_terminator(edges[0])).next();
        let condition =
            || tested.map_or_else(|| "the condition".into(), |value| self.value_anchor(value));
        let mut cases = Vec::new();
        let mut items = Vec::new();
        for &edge in edges {
            match ir.condition(edge) {
                Condition::Always => {}
                Condition::True => {
                    items.push(line(prose!["Taken when ", condition(), " is true."]))
                }
                Condition::False => {
                    items.push(line(prose!["Taken when ", condition(), " is false."]))
                }
                Condition::Case(constant) => cases.push(code(constant.of(text))),
                Condition::Default => {
                    items.push(line(prose!["Taken when ", condition(), " matches no case."]))
                }
                Condition::Return => items.push(line("Taken when the call returns.")),
                Condition::Unwind => items.push(line("Taken when an exception unwinds.")),
            }
        }
        let lead = prose![
            "Taken when ",
            condition(),
            if cases.len() == 1 { " is " } else { " is one of " }
        ];
        items.extend(listing(lead, cases.into_iter()));
        items
    }

    fn block_anchor(&self, block: Block) -> Piece {
        Piece::Anchor(
            self.context.ir().block_span(block),
            self.context.block_name(block).to_owned(),
        )
    }

    fn value_anchor(&self, value: Value) -> Piece {
        let name = self.context.code().value_name(value).to_owned();
        match defined_at(self.context.ir(), value) {
            Some(span) => Piece::Anchor(span, name),
            None => Piece::Code(name),
        }
    }
}

/// What an edge is to the loops around it, and whether it is critical.
fn roles(cfg: &Cfg, from: Node, to: Node) -> impl Iterator<Item = Item> {
    let (graph, loops) = (cfg.graph(), cfg.loops());
    let roles = [
        (
            cfg.dominators().dominates(to, from),
            "It is a back edge: it starts a loop's next iteration.",
        ),
        (loops.innermost(from).is_some_and(|id| !loops.contains(id, to)), "It leaves a loop."),
        (loops.headed_by(to).is_some_and(|id| !loops.contains(id, from)), "It enters a loop."),
        (
            graph.successors(from).len() > 1 && graph.predecessors(to).len() > 1,
            "It is critical: its source has other ways out and its target other ways in, so code \
             can be put on it only by splitting it.",
        ),
    ];
    roles.into_iter().filter(|role| role.0).map(|role| line(role.1))
}

/// A sentence that ends in a list; none if the list is empty.
fn listing(lead: impl Into<Prose>, pieces: impl Iterator<Item = Piece>) -> Option<Item> {
    let list = list(pieces, LISTED);
    (!list.0.is_empty()).then(|| line(prose![lead.into(), list, "."]))
}
