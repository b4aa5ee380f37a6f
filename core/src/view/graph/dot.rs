//! A scene in Graphviz's language: the same boxes, frames and edges, for `dot` to place.

use std::fmt::{self, Write};

use super::line::printable;
use super::scene::{Node, NodeKind, Scene, WireKind};

impl Scene {
    /// The scene as a DOT file.
    pub fn to_dot(&self) -> String {
        fmt::from_fn(|out| self.write_dot(out)).to_string()
    }

    fn write_dot(&self, out: &mut impl Write) -> fmt::Result {
        writeln!(out, "digraph \"{}\" {{", escaped(&self.name))?;
        writeln!(out, "  graph [fontname=monospace fontsize=11 labeljust=r style=rounded]")?;
        writeln!(out, "  node [shape=box style=rounded fontname=monospace fontsize=12]")?;
        writeln!(out, "  edge [fontname=monospace fontsize=11]")?;
        for (index, node) in self.nodes.iter().enumerate() {
            write_node(out, index, node)?;
        }
        self.write_clusters(out)?;
        for wire in &self.wires {
            let style = match wire.kind {
                WireKind::Forward => "",
                WireKind::Back => " color=\"#2457d6\"",
                WireKind::Changed => " penwidth=3",
                WireKind::Unwind => " style=dashed",
                WireKind::Declared => " style=dotted",
            };
            let label = escaped(&wire.label);
            writeln!(out, "  n{} -> n{} [taillabel=\"{label}\"{style}]", wire.from, wire.to)?;
        }
        self.write_nesting(out)?;
        writeln!(out, "}}")
    }

    /// DOT cannot put a graph inside a node, so a dotted line leads to each nested region.
    fn write_nesting(&self, out: &mut impl Write) -> fmt::Result {
        let mut entered = vec![false; self.nodes.len()];
        self.wires.iter().for_each(|wire| entered[wire.to] = true);
        for (index, node) in self.nodes.iter().enumerate() {
            if let Some(parent) = node.parent.filter(|_| !entered[index]) {
                writeln!(out, "  n{} -> n{index} [style=dotted arrowhead=none]", parent.node)?;
            }
        }
        Ok(())
    }

    /// The frames and the nodes that are directly in each frame, and last those that are in none.
    /// A sweep from the top keeps the frames that are open.
    fn members(&self) -> Vec<(Vec<usize>, Vec<usize>)> {
        let outside = self.frames.len();
        let frames = self.frames.iter().enumerate().map(|(index, it)| (it.rect, false, index));
        let nodes = self.nodes.iter().enumerate().map(|(index, it)| (it.rect, true, index));
        let mut things: Vec<_> = frames.chain(nodes).collect();
        things.sort_by_key(|thing| thing.0.y);
        let mut members = vec![(Vec::new(), Vec::new()); outside + 1];
        let mut open: Vec<usize> = Vec::new();
        for (rect, is_node, index) in things {
            open.retain(|&frame| self.frames[frame].rect.bottom() > rect.y);
            let around = open.iter().rfind(|&&frame| self.frames[frame].rect.encloses(rect));
            let (frames, nodes) = &mut members[around.copied().unwrap_or(outside)];
            if is_node {
                nodes.push(index);
            } else {
                frames.push(index);
                open.push(index);
            }
        }
        members
    }

    fn write_clusters(&self, out: &mut impl Write) -> fmt::Result {
        let (members, outside) = (self.members(), self.frames.len());
        let mut work: Vec<_> = members[outside].0.iter().rev().copied().map(Some).collect();
        while let Some(next) = work.pop() {
            let Some(index) = next else {
                writeln!(out, "  }}")?;
                continue;
            };
            let title = escaped(&self.frames[index].title);
            write!(out, "  subgraph cluster_{index} {{ label=\"{title}\";")?;
            members[index].1.iter().try_for_each(|node| write!(out, " n{node};"))?;
            writeln!(out)?;
            work.push(None);
            work.extend(members[index].0.iter().rev().copied().map(Some));
        }
        Ok(())
    }
}

fn write_node(out: &mut impl Write, index: usize, node: &Node) -> fmt::Result {
    write!(out, "  n{index} [label=\"")?;
    let header = format!("{} {}", node.title, node.note);
    let header = Some(header.trim()).filter(|header| !header.is_empty());
    for text in header.into_iter().chain(node.rows.iter().map(|row| row.line.text())) {
        write!(out, "{}\\l", escaped(text))?;
    }
    writeln!(
        out,
        "\"{}]",
        if node.kind == NodeKind::Faint { " style=\"rounded,dashed\"" } else { "" }
    )
}

/// Graphviz reads escapes and HTML entities even inside quotes.
fn escaped(text: &str) -> String {
    printable(text).replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;")
}
