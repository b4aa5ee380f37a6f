//! What the cases of switches are called, and on which lines they start.
//!
//! IR has only the values of a case. Its names are the labels above its first line in the source.
//! The optimiser merges cases and moves their code, so labels count only if they are below the
//! switch, agree with the values, and are claimed by no other case of a switch as large.

use rustc_hash::FxHashMap;

use crate::analysis::Cfg;
use crate::graph::Node;
use crate::ir::{Condition, SourcePosition};
use crate::view::case_labels::Case;
use crate::view::function::is_source;
use crate::view::graph::FunctionContext;

/// How many blocks are searched for the first line of a case.
const LEAD_IN: usize = 4;
/// Code that a case shares with others is its start only within so many lines of its label.
const LABEL_REACH: u32 = 3;

pub(super) struct CaseName {
    /// Its labels, or else its values. A computed jump's target may have neither.
    pub words: Vec<String>,
    /// The words are names, and not mere values.
    pub is_named: bool,
    pub line: Option<u32>,
}

/// One target of a switch.
#[derive(Clone, Copy)]
struct Target<'a> {
    context: FunctionContext<'a>,
    cfg: &'a Cfg,
    switch: Node,
    node: Node,
}

/// What the copies of one case have in common: their values, or for a computed jump their block.
type Identity<'a> = Vec<&'a str>;

/// The name of each case, by its first block. `switches` has the switch of each such block.
pub(super) fn find(
    context: FunctionContext,
    cfg: &Cfg,
    switches: &[Option<Node>],
) -> FxHashMap<Node, CaseName> {
    let target = |(node, &switch): (Node, &Option<Node>)| {
        Some(Target { context, cfg, switch: switch?, node })
    };
    let targets = switches.iter().enumerate().filter_map(target);
    let labelled = Vec::from_iter(targets.map(|target| (target, target.label())));
    // For each label, the most edges of a switch that claims it, and the one case of such switches.
    let mut owners = FxHashMap::<*const Case, (usize, Option<Identity>)>::default();
    for &(target, label) in &labelled {
        let Some(label) = label else { continue };
        let claim = (cfg.graph().successors(target.switch).len(), Some(target.identity()));
        let owner = owners.entry(label).or_insert_with(|| claim.clone());
        if claim.0 > owner.0 {
            *owner = claim;
        } else if claim.0 == owner.0 && claim.1 != owner.1 {
            owner.1 = None;
        }
    }
    let name = |(target, label): (Target, Option<&Case>)| {
        let is_own =
            |&label: &&Case| owners[&std::ptr::from_ref(label)].1 == Some(target.identity());
        let name = match label.filter(is_own) {
            Some(label) => {
                CaseName { words: label.names.clone(), is_named: true, line: Some(label.line) }
            }
            None => target.unlabelled(),
        };
        (target.node, name)
    };
    labelled.into_iter().map(name).collect()
}

impl<'a> Target<'a> {
    fn identity(self) -> Identity<'a> {
        let values = self.values();
        if values.is_empty() {
            vec![self.context.block_name(self.cfg.block(self.node))]
        } else {
            values
        }
    }

    fn unlabelled(self) -> CaseName {
        let (line, values) = (self.start().map(|(start, _)| start.line), self.values());
        let block =
            self.context.telling_name(self.cfg.block(self.node)).filter(|_| values.is_empty());
        let words = values.into_iter().chain(block).map(str::to_owned).collect();
        CaseName { words, is_named: block.is_some(), line }
    }

    /// The values for which the switch comes here. A computed jump has none.
    fn values(self) -> Vec<&'a str> {
        let ir = self.context.ir();
        let edges = ir.edges_into(self.cfg.block(self.node));
        let edges = edges.filter(|&edge| ir.source(edge) == Some(self.cfg.block(self.switch)));
        let value = |edge| match ir.condition(edge) {
            Condition::Case(constant) => Some(constant.of(&self.context.code().text)),
            Condition::Default => Some("default"),
            _ => None,
        };
        edges.filter_map(value).collect()
    }

    fn switch_position(self) -> Option<&'a SourcePosition> {
        let terminator = self.context.ir().terminator(self.cfg.block(self.switch))?;
        self.context.notes().positions.get(&terminator)?.first()
    }

    /// Where its code starts in the function that has the switch, and whether that code is shared.
    fn start(self) -> Option<(&'a SourcePosition, bool)> {
        let (context, cfg) = (self.context, self.cfg);
        let body =
            context.key_op(cfg.block(self.switch)).and_then(|op| context.inlined_call_of(op));
        let onward =
            std::iter::successors(Some(self.node), |&node| match cfg.graph().successors(node) {
                &[only] => Some(only),
                _ => None,
            });
        onward.take(LEAD_IN).find_map(|node| {
            let ops = context.ir().ops(cfg.block(node)).filter(|&op| context.is_placed(op));
            let mut positions = ops.filter_map(|op| context.position_in(op, body));
            let start = positions.find(|&position| Some(position) != self.switch_position())?;
            Some((start, !cfg.dominators().dominates(self.node, node)))
        })
    }

    fn label(self) -> Option<&'a Case> {
        let (start, is_shared) = self.start()?;
        let values = self.values();
        // The computed jumps of a function are merged into one, whose place says nothing.
        let switch = if values.is_empty() { None } else { Some(self.switch_position()?) };
        let first_line = switch.map_or(0, |switch| switch.line);
        let is_file = |name: &str| is_source(Some(name), &start.file);
        let label = self.context.state.case_labels.around(is_file, first_line, start.line)?;
        let is_near = start.line - label.line <= LABEL_REACH;
        let Some(switch) = switch else {
            let is_named_so = |block: &str| label.names.iter().any(|name| block.ends_with(name));
            let block = self.context.telling_name(self.cfg.block(self.node));
            return block.map_or(is_near, is_named_so).then_some(label);
        };
        let is_literal = |name: &str| name == "default" || name.parse::<i128>().is_ok();
        let agrees = label.names.len() == values.len()
            && label.names.iter().all(|name| !is_literal(name) || values.contains(&name.as_str()))
            && (!values.contains(&"default") || label.names.iter().any(|name| name == "default"));
        let is_below = switch.file == start.file && switch.line <= label.line;
        (agrees && is_below && (is_near || !is_shared)).then_some(label)
    }
}
