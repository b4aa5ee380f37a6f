//! The arguments of blocks, which some formats write as phis, and those of the function.

use super::operations::removal;
use super::{Change, Edit};
use crate::analysis::{Body, Cfg};
use crate::formats::editing::Editor;
use crate::ir::meaning::{ObjectKind, Origin};
use crate::ir::{Block, Name, Op, Value};

/// How many of a block's arguments can be offered for erasing.
const OFFERED: usize = 8;

/// Adds an integer argument, to which each predecessor gives a constant.
pub fn add(editor: &Editor, block: Block) -> Option<Edit> {
    let replacements = editor.syntax.add_argument(editor, block, &editor.fresh("%added"))?;
    Some(Edit::new(editor, "Add an argument".into(), Change::Other, replacements))
}

/// An edit for each of the block's first arguments or phis.
pub fn erase_each(editor: &Editor, block: Block) -> Vec<Edit> {
    let (ir, syntax) = (editor.ir, editor.syntax);
    let phis =
        editor.phis(block).filter_map(|phi| Some((ir.result(phi)?, Some(removal(editor, phi)))));
    let arguments = ir.arguments(block).iter().enumerate();
    let arguments =
        arguments.map(|(index, &value)| (value, syntax.erase_argument(editor, block, index)));
    let edit = |(value, removal): (Value, Option<_>)| {
        let title = format!("Erase the argument {}", editor.code.value_name(value));
        let replacements = [removal?, syntax.forget(editor, &[value])].concat();
        Some(Edit::new(editor, title, Change::Other, replacements))
    };
    phis.chain(arguments).take(OFFERED).filter_map(edit).collect()
}

/// Marks the argument that an access's address is based on.
pub fn mark_root_as_distinct(editor: &Editor, op: Op) -> Option<Edit> {
    let pointer = editor.code.meaning.effects[op].access()?.location.pointer;
    let cfg = Cfg::new(editor.ir, editor.function.body);
    mark_as_distinct(editor, Body::new(editor.ir, &editor.code.meaning, &cfg).root(pointer))
}

/// Marks a pointer argument of the function as not aliasing.
pub fn mark_as_distinct(editor: &Editor, argument: Value) -> Option<Edit> {
    let Origin::Object(object) = editor.code.meaning.origins[argument] else { return None };
    let Name::Written(name) = *editor.ir.value_name(argument) else { return None };
    if object.kind != ObjectKind::Argument || object.distinct {
        return None;
    }
    let replacement = editor.syntax.mark_distinct(editor, argument, name)?;
    let title = format!("Mark {} as not aliasing", name.of(editor.text));
    Some(Edit::new(editor, title, Change::Other, vec![replacement]))
}
