//! How MLIR is edited, in custom syntax and in the generic form.

mod arguments;
mod brackets;
mod noalias;
mod passing;
mod renaming;

use crate::formats::editing::{EditSyntax, Editor, Replacement};
use crate::ir::{Block, Condition, Edge, Ir, Op, Value};
use crate::text::Span;

/// Operations whose place is fixed.
const PINNED: [&str; 3] = ["scf.reduce", "scf.forall.in_parallel", "llvm.landingpad"];
/// Operations that dictate what their regions hold.
const CLOSED: [&str; 4] =
    ["vector.mask", "scf.forall.in_parallel", "spirv.mlir.loop", "spirv.mlir.selection"];
/// Operations whose regions may have more than one block.
const BRANCHING: [&str; 5] =
    ["func.func", "llvm.func", "gpu.func", "spirv.func", "scf.execute_region"];

pub(super) struct MlirSyntax;

impl EditSyntax for MlirSyntax {
    fn reference(&self, label: &str) -> String {
        format!("^{label}")
    }

    fn label(&self, name: &str, indent: &str) -> String {
        format!("{indent}^{name}:")
    }

    fn branch(&self, editor: &Editor, op: Op, target: &str) -> String {
        match dialect(editor.ir, op) {
            "spirv" => format!("spirv.Branch {target}"),
            dialect => format!("{dialect}.br {target}"),
        }
    }

    fn is_pinned(&self, editor: &Editor, op: Op) -> bool {
        PINNED.contains(&editor.ir.op_name(op)) || is_in_closed_region(editor.ir, op)
    }

    fn has_room_before(&self, editor: &Editor, op: Op) -> bool {
        !is_in_closed_region(editor.ir, op)
    }

    fn may_split_before(&self, editor: &Editor, first: Op) -> bool {
        may_add_block_beside(editor.ir, first)
    }

    fn may_split_edge(&self, editor: &Editor, edge: Edge) -> bool {
        let (ir, branch) = (editor.ir, editor.ir.edge_terminator(edge));
        may_add_block_beside(ir, branch)
            && ir.condition(edge) != Condition::Unwind
            && ir.op_name(branch) != "llvm.indirectbr"
    }

    fn prepare_move(&self, editor: &Editor, op: Op, anchor: Op) -> Option<Vec<Replacement>> {
        Some(renaming::rename_for_move(editor, op, anchor))
    }

    fn forget(&self, editor: &Editor, values: &[Value]) -> Vec<Replacement> {
        renaming::rename_for_erasure(editor, values)
    }

    fn add_argument(&self, editor: &Editor, block: Block, name: &str) -> Option<Vec<Replacement>> {
        arguments::add(editor, block, name)
    }

    fn erase_argument(
        &self,
        editor: &Editor,
        block: Block,
        index: usize,
    ) -> Option<Vec<Replacement>> {
        arguments::erase(editor, block, index)
    }

    fn forwarding(&self, editor: &Editor, target: Block, name: &str) -> (String, String) {
        arguments::forwarding(editor, target, name)
    }

    fn mark_distinct(&self, editor: &Editor, argument: Value, name: Span) -> Option<Replacement> {
        if is_generic(editor, editor.function.op) {
            noalias::in_list(editor, argument)
        } else {
            noalias::beside_name(editor, name)
        }
    }
}

/// Whether an operation is written in the generic form.
fn is_generic(editor: &Editor, op: Op) -> bool {
    let (text, name) = (editor.code.op_text(op), editor.ir.op_name(op));
    text.find(name).is_some_and(|at| text[..at].ends_with('"'))
}

/// The dialect that the code around `op` is written in, as far as branches go.
fn dialect(ir: &Ir, op: Op) -> &'static str {
    let owner = ir.ancestors(op).nth(1).map_or("", |owner| ir.op_name(owner));
    ["llvm", "spirv"].into_iter().find(|dialect| owner.starts_with(dialect)).unwrap_or("cf")
}

fn is_in_closed_region(ir: &Ir, op: Op) -> bool {
    let region = ir.block_of(op).and_then(|block| ir.region_of(block));
    region.is_some_and(|it| ir.is_implied(it) || CLOSED.contains(&ir.op_name(ir.owner(it))))
}

fn may_add_block_beside(ir: &Ir, op: Op) -> bool {
    let owner = ir.block_of(op).and_then(|block| ir.parent_op(block));
    owner.is_some_and(|owner| BRANCHING.contains(&ir.op_name(owner)))
}
