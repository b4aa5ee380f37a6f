//! Finds the functions that were inlined away, from the debug locations that their code has kept.

use rustc_hash::FxHashMap;

use super::lexer::line_end;
use super::metadata::{Node, NodeId};
use super::outline::{Definitions, Outline};
use super::parser::MAX_NESTING;
use super::subprogram;
use crate::formats::Inlined;

pub(super) fn find(text: &str, outline: &Outline) -> Vec<Inlined> {
    let mut finders = Vec::from_iter(outline.modules.iter().map(|it| Finder::new(text, it)));
    for (index, (symbol, &home)) in outline.symbols.iter().zip(&outline.homes).enumerate() {
        let attached = subprogram::attached(text, symbol.span, &outline.modules[home]);
        finders[home].defined.extend(attached.map(|subprogram| (subprogram, index)));
    }
    let mut inlined = Vec::from_iter(finders.into_iter().flat_map(Finder::finish));
    inlined.sort_by_cached_key(|it| (it.file.clone(), *it.lines.start(), it.name.clone()));
    inlined
}

struct Finder<'a> {
    text: &'a str,
    definitions: &'a Definitions,
    /// The subprograms that have a body, each with its place among the symbols.
    defined: FxHashMap<NodeId, usize>,
    /// For each scope and each call site, the subprogram that it is in the end a part of.
    outermost: FxHashMap<NodeId, NodeId>,
    found: FxHashMap<NodeId, Inlined>,
}

impl<'a> Finder<'a> {
    fn new(text: &'a str, definitions: &'a Definitions) -> Self {
        let (defined, outermost, found) = Default::default();
        Self { text, definitions, defined, outermost, found }
    }

    fn finish(mut self) -> impl Iterator<Item = Inlined> {
        for &at in self.definitions.metadata.values() {
            let line = &self.text[at as usize..line_end(self.text.as_bytes(), at as usize)];
            if line.contains("inlinedAt:") {
                self.note(&self.node(NodeId(at)));
            }
        }
        self.found.into_values()
    }

    fn node(&self, id: NodeId) -> Node<'a> {
        Node::read(self.text, self.definitions, id)
    }

    fn note(&mut self, location: &Node) -> Option<()> {
        let callee = self.subprogram(location.field("scope").node()?);
        let host = self.subprogram(location.field("inlinedAt").node()?);
        let &host = self.defined.get(&host).filter(|_| !self.defined.contains_key(&callee))?;
        if !self.found.contains_key(&callee) {
            self.found.insert(callee, self.describe(callee)?);
        }
        let inlined = self.found.get_mut(&callee)?;
        let line = location.field("line").integer().unwrap_or(0);
        inlined.lines = *inlined.lines.start()..=line.max(*inlined.lines.end());
        inlined.hosts.insert(host);
        Some(())
    }

    /// Follows a location out through its call sites, and a scope out through its blocks.
    fn subprogram(&mut self, first: NodeId) -> NodeId {
        if let Some(&known) = self.outermost.get(&first) {
            return known;
        }
        let mut id = first;
        for _ in 0..MAX_NESTING {
            let node = self.node(id);
            // Only a subprogram belongs to a compile unit. Its own scope is a class or a file.
            let outer = node.field("inlinedAt").node().or(node.field("scope").node());
            let Some(outer) = outer.filter(|_| node.field("unit").node().is_none()) else { break };
            id = outer;
        }
        self.outermost.insert(first, id);
        id
    }

    fn describe(&self, subprogram: NodeId) -> Option<Inlined> {
        let node = self.node(subprogram);
        let line = node.field("line").integer()?;
        Some(Inlined {
            name: node.field("name").string()?,
            symbol: node.field("linkageName").string(),
            file: self.node(node.field("file").node()?).field("filename").string()?,
            lines: line..=line,
            hosts: Default::default(),
        })
    }
}
