//! The arguments in a block's label.

use super::brackets::{List, list_at, split};
use super::dialect;
use super::passing::{Passed, branches_to, repass};
use crate::formats::editing::{Editor, Replacement};
use crate::ir::{Block, Name};

fn declared<'a>(editor: &Editor<'a>, block: Block) -> Option<List<'a>> {
    let Name::Written(name) = editor.ir.block_name(block) else { return None };
    Some(list_at(editor.text, name.end, '('))
}

fn parenthesised(parts: &[&str]) -> String {
    if parts.is_empty() { String::new() } else { format!("({})", parts.join(", ")) }
}

pub fn add(editor: &Editor, block: Block, name: &str) -> Option<Vec<Replacement>> {
    let (span, list) = declared(editor, block)?;
    let argument = format!("{name}: i32");
    let mut replacements =
        vec![(span, parenthesised(&[split(list, ','), vec![&argument]].concat()))];
    for (branch, number) in branches_to(editor, block).into_iter().zip(0..) {
        let value = format!("{name}_{number}");
        let constant = match dialect(editor.ir, branch) {
            "llvm" => format!("llvm.mlir.constant({number} : i32)"),
            "spirv" => format!("spirv.Constant {number}"),
            _ => format!("arith.constant {number}"),
        };
        replacements.push(editor.insert_before(branch, &format!("{value} = {constant} : i32")));
        replacements.extend(repass(editor, branch, block, |passed| {
            passed.push((value.clone(), "i32".into()));
            Some(())
        })?);
    }
    Some(replacements)
}

pub fn erase(editor: &Editor, block: Block, index: usize) -> Option<Vec<Replacement>> {
    let (span, list) = declared(editor, block)?;
    let mut arguments = split(list, ',');
    if index >= arguments.len() {
        return None;
    }
    arguments.remove(index);
    let mut replacements = vec![(span, parenthesised(&arguments))];
    let less = |passed: &mut Passed| (index < passed.len()).then(|| _ = passed.remove(index));
    for branch in branches_to(editor, block) {
        replacements.extend(repass(editor, branch, block, less)?);
    }
    Some(replacements)
}

/// The arguments of a block `name` that takes what `target` does, and how it passes them on.
pub fn forwarding(editor: &Editor, target: Block, name: &str) -> (String, String) {
    let arguments = declared(editor, target).map(|(_, list)| split(list, ','));
    let types = arguments.iter().flatten().filter_map(|each| each.split_once(':'));
    let types: Vec<&str> =
        types.filter_map(|(_, ty)| ty.split(" loc(").next()).map(str::trim).collect();
    if types.is_empty() {
        return Default::default();
    }
    let names: Vec<String> = (0..types.len()).map(|index| format!("%{name}_{index}")).collect();
    let typed: Vec<String> =
        names.iter().zip(&types).map(|(name, ty)| format!("{name}: {ty}")).collect();
    (format!("({})", typed.join(", ")), format!("({} : {})", names.join(", "), types.join(", ")))
}
