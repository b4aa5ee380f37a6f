//! Splitting blocks and edges, and erasing blocks.

use super::operations::removal;
use super::{Change, Edit};
use crate::analysis::Cfg;
use crate::formats::editing::{Editor, Replacement, point};
use crate::ir::{Block, Edge, Op};
use crate::text::Span;

/// Starts a new block at `first`.
pub fn split(editor: &Editor, first: Op) -> Option<Edit> {
    let (ir, syntax) = (editor.ir, editor.syntax);
    let block = ir.block_of(first)?;
    let fits = syntax.has_room_before(editor, first) && syntax.may_split_before(editor, first);
    if !fits || editor.code.phi(first).is_some() {
        return None;
    }

    let (name, at) = (editor.fresh("split"), ir.op_span(first).start);
    let branch = syntax.branch(editor, first, &syntax.reference(&name));
    let lines = format!("{branch}\n{}", label(editor, &name, editor.indent(at)));
    let mut replacements = vec![editor.insert_before(first, &lines)];
    for successor in ir.successors(block) {
        replacements.extend(redirect_phis(editor, successor, block, &name));
    }
    Some(Edit::new(editor, "Split the block before it".into(), Change::Other, replacements))
}

pub fn split_critical_edge(editor: &Editor, edge: Edge) -> Option<Edit> {
    let (ir, syntax) = (editor.ir, editor.syntax);
    let (branch, source, target) = (ir.edge_terminator(edge), ir.source(edge)?, ir.target(edge));
    let is_critical = ir.edges(branch).len() > 1 && ir.edges_into(target).nth(1).is_some();
    if !is_critical || !syntax.may_split_edge(editor, edge) {
        return None;
    }

    let (span, name, old) = (ir.op_span(branch), editor.fresh("edge"), editor.reference(target));
    let position = editor.parallel_edges(edge).position(|each| each == edge)?;
    let mention = *editor.mentions(span, &old).get(position)?;

    let indent = editor.indent(span.start);
    let (takes, passes) = syntax.forwarding(editor, target, &name);
    let label = label(editor, &format!("{name}{takes}"), indent);
    let onward = syntax.branch(editor, branch, &format!("{old}{passes}"));
    let block = format!("\n{label}\n{indent}{onward}");
    let mut replacements = vec![(mention, syntax.reference(&name)), (point(span.end), block)];
    replacements.extend(redirect_phis(editor, target, source, &name));
    let title = format!("Split the critical edge to {old}");
    Some(Edit::new(editor, title, Change::Other, replacements))
}

pub fn erase_unreachable(editor: &Editor, block: Block) -> Option<Edit> {
    let ir = editor.ir;
    let cfg = Cfg::new(ir, ir.region_of(block)?);
    if cfg.dominators().is_reachable(cfg.node(block)?) {
        return None;
    }
    let (label, name) = (ir.block_span(block), editor.reference(block));
    let whole = ir.terminator(block).map_or(label, |last| label.to(ir.op_span(last)));
    let mut replacements = vec![editor.remove(whole)];
    replacements.extend(editor.remove_annotations(&name));
    replacements.extend(ir.ops(block).flat_map(|op| removal(editor, op)));
    let results = ir.ops(block).flat_map(|op| ir.results(op));
    let values: Vec<_> = ir.arguments(block).iter().chain(results).copied().collect();
    replacements.extend(editor.syntax.forget(editor, &values));
    for phi in ir.successors(block).flat_map(|successor| editor.phis(successor)) {
        replacements.extend(without_entries(editor, ir.op_span(phi), &name));
    }
    Some(Edit::new(editor, "Erase the unreachable block".into(), Change::Other, replacements))
}

/// The line that starts a block whose operations are indented so.
fn label(editor: &Editor, name: &str, indent: &str) -> String {
    editor.syntax.label(name, indent.get(2..).unwrap_or_default())
}

/// Makes the phis of `block` name `new` wherever they name `old`.
fn redirect_phis(editor: &Editor, block: Block, old: Block, new: &str) -> Vec<Replacement> {
    let old = editor.reference(old);
    let mentions = editor.phis(block).flat_map(|phi| editor.mentions(editor.ir.op_span(phi), &old));
    mentions.map(|&at| (at, editor.syntax.reference(new))).collect()
}

/// The phi at `span`, less its values for the block of this name.
fn without_entries(editor: &Editor, span: Span, name: &str) -> Option<Replacement> {
    let mut phi = span.of(editor.text).to_owned();
    for mention in editor.mentions(span, name).iter().rev() {
        let at = (mention.start - span.start) as usize;
        let entry = editor.syntax.phi_entry(&phi, at..at + name.len())?;
        phi.replace_range(entry, "");
    }
    Some((span, phi))
}
