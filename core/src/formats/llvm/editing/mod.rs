//! How LLVM IR is edited.

mod numbering;

use std::ops::Range;

use crate::formats::editing::{EditSyntax, Editor, Replacement, point};
use crate::ir::{Block, Edge, Op, Value};
use crate::text::Span;

/// These have to be the first of their block, after its phis.
const PADS: [&str; 4] = ["landingpad", "catchpad", "cleanuppad", "catchswitch"];

pub(super) struct LlvmSyntax;

impl EditSyntax for LlvmSyntax {
    fn label(&self, name: &str, _: &str) -> String {
        format!("\n{name}:")
    }

    fn branch(&self, _: &Editor, _: Op, target: &str) -> String {
        format!("br label {target}")
    }

    fn annotations(&self) -> &'static [&'static str] {
        &["#dbg_", "@llvm.dbg."]
    }

    fn is_pinned(&self, editor: &Editor, op: Op) -> bool {
        PADS.contains(&editor.ir.op_name(op))
    }

    fn has_room_before(&self, editor: &Editor, op: Op) -> bool {
        !self.is_pinned(editor, op)
    }

    /// A phi cannot tell parallel edges apart.
    fn may_split_edge(&self, editor: &Editor, edge: Edge) -> bool {
        let branch = editor.ir.op_name(editor.ir.edge_terminator(edge));
        matches!(branch, "br" | "switch") && editor.parallel_edges(edge).count() == 1
    }

    fn prepare_move(&self, editor: &Editor, op: Op, _: Op) -> Option<Vec<Replacement>> {
        numbering::name_moved_result(editor, op)
    }

    fn prepare_removal(&self, editor: &Editor, op: Op) -> Vec<Replacement> {
        Vec::from_iter(numbering::spell_next_number(editor, op))
    }

    fn add_argument(&self, editor: &Editor, block: Block, name: &str) -> Option<Vec<Replacement>> {
        let mut sources: Vec<Block> = editor.ir.predecessors(block).collect();
        if sources.is_empty() {
            return None;
        }
        sources.sort();
        // Parallel edges each need an entry, and the same value.
        let number = |source| sources.partition_point(|each| each < source);
        let entry = |source| format!("[ {}, {} ]", number(source), editor.reference(*source));
        let entries: Vec<String> = sources.iter().map(entry).collect();
        let phi = format!("{name} = phi i32 {}", entries.join(", "));
        Some(vec![editor.insert_first(block, &phi)?])
    }

    fn phi_entry(&self, phi: &str, block: Range<usize>) -> Option<Range<usize>> {
        let open = phi[..block.start].rfind('[')?;
        let close = block.start + phi[block.start..].find(']')? + 1;
        Some(match phi[..open].trim_end().strip_suffix(',') {
            Some(before) => before.len()..close,
            None => open..phi.len() - phi[close..].trim_start_matches([',', ' ']).len(),
        })
    }

    fn mark_distinct(&self, _: &Editor, _: Value, name: Span) -> Option<Replacement> {
        Some((point(name.start), "noalias ".to_owned()))
    }
}
