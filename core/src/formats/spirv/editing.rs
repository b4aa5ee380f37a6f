//! How SPIR-V assembly is edited.

use std::iter::successors;
use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::formats::editing::{EditSyntax, Editor, Replacement, point};
use crate::graph::{Dominators, Graph, Node};
use crate::ir::{Block, Edge, Ir, Op, Value};
use crate::text::Span;

pub(super) struct SpirvSyntax;

impl EditSyntax for SpirvSyntax {
    fn scope(&self, editor: &Editor) -> Span {
        Span::new(0, editor.text.len())
    }

    fn label(&self, name: &str, indent: &str) -> String {
        format!("{indent}%{name} = OpLabel")
    }

    fn branch(&self, _: &Editor, _: Op, target: &str) -> String {
        format!("OpBranch {target}")
    }

    fn annotations(&self) -> &'static [&'static str] {
        &["OpName ", "OpDecorate", " DebugValue ", " DebugDeclare "]
    }

    fn is_pinned(&self, editor: &Editor, op: Op) -> bool {
        is_merge(editor.ir, op)
    }

    fn has_room_before(&self, editor: &Editor, op: Op) -> bool {
        let ir = editor.ir;
        let follows_merge = ir.previous_op(op).is_some_and(|previous| is_merge(ir, previous));
        ir.op_name(op) != "OpVariable" && !follows_merge
    }

    fn may_split_before(&self, editor: &Editor, first: Op) -> bool {
        let ir = editor.ir;
        let Some(block) = ir.block_of(first) else { return false };
        // The back edge of a loop has to lead to the block with the merge instruction.
        let heads_loop = ir.ops_named(block, "OpLoopMerge").next().is_some();
        let mut rest = successors(Some(first), |&op| ir.next_op(op));
        let is_above = |image| ir.block_of(image) == Some(block) && ir.precedes(image, first);
        !heads_loop && !rest.any(|op| sampled_images(ir, op).any(is_above))
    }

    /// A phi cannot tell parallel edges apart. A loop is left, and repeated, from the very block
    /// that ends its continue construct.
    fn may_split_edge(&self, editor: &Editor, edge: Edge) -> bool {
        let source = editor.ir.source(edge);
        editor.parallel_edges(edge).count() == 1
            && source.is_some_and(|source| !has_back_edge(editor, source))
    }

    fn prepare_move(&self, editor: &Editor, op: Op, anchor: Op) -> Option<Vec<Replacement>> {
        let ir = editor.ir;
        let leaves_image =
            ir.block_of(op) != ir.block_of(anchor) && sampled_images(ir, op).next().is_some();
        if leaves_image || matches!(ir.op_name(op), "OpVariable" | "OpSampledImage") {
            return None;
        }
        Some(Vec::new())
    }

    fn add_argument(&self, editor: &Editor, block: Block, name: &str) -> Option<Vec<Replacement>> {
        let mut sources: Vec<Block> = editor.ir.predecessors(block).collect();
        if sources.is_empty() {
            return None;
        }
        sources.sort();
        sources.dedup();
        let (constant, rest) =
            editor.text.lines().find_map(|line| line.split_once("= OpConstant "))?;
        let entry = |&source: &Block| format!(" {} {}", constant.trim(), editor.reference(source));
        let entries: String = sources.iter().map(entry).collect();
        let phi = format!("{name} = OpPhi {}{entries}", rest.split_whitespace().next()?);
        Some(vec![editor.insert_first(block, &phi)?])
    }

    fn phi_entry(&self, phi: &str, block: Range<usize>) -> Option<Range<usize>> {
        let value = phi[..block.start].rfind('%')?;
        Some(phi[..value].trim_end().len()..block.end)
    }

    fn mark_distinct(&self, editor: &Editor, _: Value, name: Span) -> Option<Replacement> {
        let (text, name) = (editor.text, name.of(editor.text));
        if text.contains(&format!("{name} Aliased")) {
            return None;
        }
        // Decorations come last before the types.
        let first_type = text[..text.find("= OpType")?].rfind('%')? as u32;
        let decoration = format!("OpDecorate {name} Restrict\n{}", editor.indent(first_type));
        Some((point(first_type), decoration))
    }
}

fn is_merge(ir: &Ir, op: Op) -> bool {
    matches!(ir.op_name(op), "OpSelectionMerge" | "OpLoopMerge")
}

/// The `OpSampledImage`s whose results `op` takes. They have to be in the same block.
fn sampled_images(ir: &Ir, op: Op) -> impl Iterator<Item = Op> {
    let makers = ir.operands(op).filter_map(move |value| ir.defining_op(value));
    makers.filter(move |&maker| ir.op_name(maker) == "OpSampledImage")
}

/// Whether a successor of the block dominates it.
fn has_back_edge(editor: &Editor, block: Block) -> bool {
    let ir = editor.ir;
    let nodes: FxHashMap<Block, Node> = ir.blocks(editor.function.body).zip(0..).collect();
    let Some(&node) = nodes.get(&block) else { return false };
    let successors = |block| ir.successors(block).filter_map(|to| nodes.get(&to).copied());
    let graph = Graph::from_successors(ir.blocks(editor.function.body).map(successors));
    let dominators = Dominators::new(&graph);
    graph.successors(node).iter().any(|&to| dominators.dominates(to, node))
}
