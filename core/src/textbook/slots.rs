//! The stack slots that are plain variables: those that `mem2reg` would promote.

use crate::ir::meaning::{Effect, ObjectKind, Origin, Role, Size};
use crate::ir::{Code, Op, Value};

/// Whether `value` is a slot of the frame that is only ever read and written whole, by its own
/// address. Then nothing but those loads and stores can see or change it.
pub(super) fn is_promotable(code: &Code, value: Value) -> bool {
    let Code { ir, meaning, .. } = code;
    let Origin::Object(object) = meaning.origins[value] else { return false };
    if object.kind != ObjectKind::Stack {
        return false;
    }
    // An `alloca` has to be accessed as its own type, which is without the padding of its object.
    let declared = meaning.promises.get(&value).filter(|_| meaning.mirrors_llvm);
    let (mut size, mut shape) = declared.map(|it| (Size::Exact(it.readable), it.holds)).unzip();
    let mut is_accessed = false;
    for op in ir.uses(value).map(|place| ir.user(place)) {
        let (access, content) = match &meaning.effects[op] {
            Effect::Load(access) => (access, ir.result(op)),
            Effect::Store(access) => (access, access.stored),
            _ if marks_lifetime(code, op) => continue,
            _ => return false,
        };
        let Some(content) = content.filter(|&content| content != value) else { return false };
        let is_whole =
            access.is_whole() && *size.get_or_insert(access.location.size) == access.location.size;
        // Only LLVM's pointers have no type, so only there can one slot be accessed as two.
        let is_one_type = *shape.get_or_insert(meaning.shapes[content]) == meaning.shapes[content]
            || !meaning.mirrors_llvm;
        if access.location.pointer != value || access.volatile || !is_whole || !is_one_type {
            return false;
        }
        is_accessed = true;
    }
    is_accessed
}

/// The address that an operation reads.
pub(super) fn loaded(code: &Code, op: Op) -> Option<Value> {
    match &code.meaning.effects[op] {
        Effect::Load(access) => Some(access.location.pointer),
        _ => None,
    }
}

/// The address that an operation writes, and the value. A variable of SPIR-V that has an
/// initialiser is written where it is declared.
pub(super) fn stored(code: &Code, op: Op) -> Option<(Value, Value)> {
    match &code.meaning.effects[op] {
        Effect::Store(access) => Some((access.location.pointer, access.stored?)),
        _ if code.ir.op_name(op) == "OpVariable" => {
            code.ir.result(op).zip(code.ir.operands(op).next())
        }
        _ => None,
    }
}

fn marks_lifetime(code: &Code, op: Op) -> bool {
    let role = code.meaning.effects[op].call().map(|call| call.role);
    matches!(role, Some(Role::LifetimeStart(_) | Role::LifetimeEnd(_)))
}
