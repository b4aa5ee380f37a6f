//! Which variable of the source holds a value of the IR when a loop starts.

use cutaway_core::formats::llvm::scev::Scev;
use cutaway_core::ir::Value;
use cutaway_core::ir::meaning::Shape;

use super::copies::Home;
use crate::names::Names;
use crate::syntax::{Node, NodeKind};

/// C computes with numbers of fewer bits as if they had this many.
pub const INT_BITS: u32 = 32;

/// The variable or the expression that stands for a value there.
pub fn name_at_start(names: Names, home: Home, value: Value) -> Option<String> {
    names.value(value).filter(|name| is_current(names, home, value, name))
}

/// Whether a formula may widen a narrow value otherwise than the source widens its name. It has
/// lost its conversions, so only an unsigned value that the loop's condition does not cast is safe.
pub fn may_change_sign(names: Names, home: Home, formula: &Scev) -> bool {
    let value = match formula {
        Scev::Operation(_, all) => return all.iter().any(|it| may_change_sign(names, home, it)),
        Scev::Value(name) => names.function.value(name),
        _ => None,
    };
    let shapes = &names.function.code().meaning.shapes;
    let Some(value) = value.filter(|&it| matches!(shapes[it], Shape::Integer(..INT_BITS))) else {
        return false;
    };
    let condition = home.statement().and_then(|it| it.loop_parts()?.condition);
    !names.value(value).is_some_and(|name| is_unsigned(names, home, &name))
        || condition.into_iter().flat_map(Node::descendants).any(|it| it.kind() == NodeKind::Cast)
}

/// Whether a variable or an expression of the loop's function has an unsigned type.
fn is_unsigned(names: Names, home: Home, name: &str) -> bool {
    let function = names.syntax.function_at(home.extent().start());
    let mut nodes = function.into_iter().flat_map(Node::descendants);
    let named =
        nodes.find(|it| if it.is_declaration() { it.name() == name } else { it.text() == name });
    named.is_some_and(|it| {
        it.plain_ty().contains("unsigned") || ["u8", "u16"].contains(&it.plain_ty())
    })
}

/// Whether a variable still holds this value when the loop starts. That is sure if it only ever gets
/// one, or if the value is one that the loops around keep for it.
fn is_current(names: Names, home: Home, value: Value, name: &str) -> bool {
    let (syntax, extent) = (names.syntax, home.extent());
    let initialiser =
        home.statement().filter(|it| it.kind() == NodeKind::For).and_then(|it| it.child(0));
    let is_in_loop = |node: Node| {
        extent.contains(node.start()) && !initialiser.is_some_and(|it| it.contains(node))
    };
    let nodes = syntax.function_at(extent.start()).into_iter().flat_map(Node::descendants);
    let name = name.strip_suffix(".len()").unwrap_or(name);
    // A Rust declaration has a pattern for its name.
    let declares = |node: Node| {
        node.name().split(|it: char| !it.is_alphanumeric() && it != '_').any(|word| word == name)
    };
    let settings = nodes.filter(|&node| match node.kind() {
        NodeKind::Parameter => declares(node),
        NodeKind::Variable => declares(node) && node.child(0).is_some(),
        _ => node.target().is_some_and(|it| it.one_line() == name) && !is_in_loop(node),
    });
    let settings = Vec::from_iter(settings);
    let definition = names.function.ir().defining_op(value);
    let read_at = definition.and_then(|op| names.function.frame(op)).map(|it| it.point);
    match definition {
        Some(phi) if names.function.code().phi(phi).is_some() => {
            // A counter of a loop around it, which is next changed after this loop or by that one's head.
            let is_later = |node: &Node| {
                node.start() >= extent.end()
                    || node.user().is_some_and(|it| it.kind() == NodeKind::For)
                    || node.is_declaration()
            };
            settings.iter().all(is_later)
        }
        // An object in memory, which nothing may assign between that read and the loop.
        Some(op)
            if names.function.body().effect(op).touches_memory()
                && names.variable(value).is_none() =>
        {
            settings.iter().all(|it| {
                read_at.is_some_and(|at| syntax.sources.line(it.start()) < syntax.sources.line(at))
                    || it.start() >= extent.end()
            })
        }
        _ => {
            settings
                .iter()
                .filter(|it| it.start() < extent.end() || it.loops().next().is_some())
                .count()
                <= 1
        }
    }
}
