//! What a branch passes to a block, in custom syntax and in the generic form.

use super::brackets::{list_at, split};
use super::is_generic;
use crate::formats::editing::{Editor, Replacement};
use crate::ir::meaning::Traits;
use crate::ir::{Block, Op};

/// The values on one edge, each with its type.
pub type Passed = Vec<(String, String)>;

fn pairs(values: &str, types: &str) -> Option<Passed> {
    let (values, types) = (split(values, ','), split(types, ','));
    let pair = |(value, ty): (&&str, &&str)| (value.to_string(), ty.to_string());
    (values.len() == types.len()).then(|| values.iter().zip(&types).map(pair).collect())
}

/// The values and the types, each with commas between them.
fn spelled(passed: Passed) -> (String, String) {
    let (values, types): (Vec<_>, Vec<_>) = passed.into_iter().unzip();
    (values.join(", "), types.join(", "))
}

/// The operations that lead to a block.
pub fn branches_to(editor: &Editor, block: Block) -> Vec<Op> {
    let mut branches: Vec<Op> =
        editor.ir.edges_into(block).map(|edge| editor.ir.edge_terminator(edge)).collect();
    branches.dedup();
    branches
}

/// Changes what each of `branch`'s edges to `block` passes.
pub fn repass(
    editor: &Editor,
    branch: Op,
    block: Block,
    change: impl Fn(&mut Passed) -> Option<()>,
) -> Option<Vec<Replacement>> {
    if editor.ir.op_name(branch) == "llvm.invoke" {
        return None;
    }
    if is_generic(editor, branch) {
        return repass_operands(editor, branch, block, change);
    }
    let mentions = editor.mentions(editor.ir.op_span(branch), &editor.reference(block));
    let lists = mentions.iter().map(|label| list_at(editor.text, label.end, '('));
    let changed = lists.map(|(span, list)| {
        let (values, types) = list.split_once(':').unwrap_or_default();
        let mut passed = pairs(values, types)?;
        change(&mut passed)?;
        let (values, types) = spelled(passed);
        Some((span, if values.is_empty() { values } else { format!("({values} : {types})") }))
    });
    changed.collect()
}

/// The generic form has one list of operands and one of types. Attributes say how many of them
/// each edge takes, so this can be done only for a branch that is known.
fn repass_operands(
    editor: &Editor,
    branch: Op,
    block: Block,
    change: impl Fn(&mut Passed) -> Option<()>,
) -> Option<Vec<Replacement>> {
    if editor.code.meaning.traits[branch].contains(Traits::FOREIGN) {
        return None;
    }
    let (ir, span) = (editor.ir, editor.ir.op_span(branch));
    let operands =
        list_at(editor.text, editor.end_of(span, &format!("{}\"", ir.op_name(branch)))?, '(');
    let types = list_at(editor.text, editor.end_of(span, " : (")? - 1, '(');
    let mut rest = pairs(operands.1, types.1)?.into_iter();
    let mut all: Passed = rest.by_ref().take(ir.operand_uses(branch).len()).collect();
    let mut sizes = vec![all.len()];
    for &edge in ir.edges(branch) {
        let mut passed = rest.by_ref().take(ir.edge_arguments(edge).len()).collect();
        if ir.target(edge) == block {
            change(&mut passed)?;
        }
        sizes.push(passed.len());
        all.extend(passed);
    }
    let (values, their_types) = spelled(all);
    let lists = [(operands.0, format!("({values})")), (types.0, format!("({their_types})"))];
    Some(lists.into_iter().chain(segments(editor, branch, &sizes)?).collect())
}

/// Rewrites the attributes that hold `sizes`: of a branch's own operands, and of each edge's.
fn segments(editor: &Editor, branch: Op, sizes: &[usize]) -> Option<Vec<Replacement>> {
    let (own, edges) = sizes.split_first()?;
    let (first, others) = edges.split_first()?;
    let three = [*own, *first, others.iter().sum()];
    let attributes: [(&str, &[usize]); 4] = [
        ("operandSegmentSizes", &three),
        ("operand_segment_sizes", &three),
        ("case_operand_segments", others),
        ("indbr_operand_segments", edges),
    ];
    let mut replacements = Vec::new();
    for (name, sizes) in attributes.into_iter().filter(|each| !each.1.is_empty()) {
        if editor.end_of(editor.ir.op_span(branch), name).is_some() {
            let at = editor.end_of(editor.ir.op_span(branch), &format!("{name} = array"))?;
            let sizes: Vec<String> = sizes.iter().map(usize::to_string).collect();
            replacements
                .push((list_at(editor.text, at, '<').0, format!("<i32: {}>", sizes.join(", "))));
        }
    }
    Some(replacements)
}
