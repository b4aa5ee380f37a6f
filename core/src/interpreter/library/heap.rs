//! Allocating and freeing, in C, C++ and Rust.

use super::{Done, Fault, Function, Invocation, NOTHING, Reply, Use};
use crate::interpreter::ending::BadAddress;
use crate::program::{Constant, ObjectId, Space, Type, Word};

pub fn find(name: &str) -> Option<Function> {
    // Rust's names are mangled, and end in these.
    let name = name.rfind("__rust_").map_or(name, |start| &name[start..]);
    Some(match name {
        "malloc"
        | "_Znwm"
        | "_Znam"
        | "_Znwj"
        | "_Znaj"
        | "_ZnwmRKSt9nothrow_t"
        | "_ZnamRKSt9nothrow_t" => |call| allocate(call, call.unsigned(0)?, 1, false),
        "calloc" => {
            |call| allocate(call, call.unsigned(0)?.saturating_mul(call.unsigned(1)?), 1, true)
        }
        "aligned_alloc" => |call| allocate(call, call.unsigned(1)?, call.unsigned(0)?, false),
        "__rust_alloc" | "_ZnwmSt11align_val_t" | "_ZnamSt11align_val_t" => {
            |call| allocate(call, call.unsigned(0)?, call.unsigned(1)?, false)
        }
        "__rust_alloc_zeroed" => |call| allocate(call, call.unsigned(0)?, call.unsigned(1)?, true),
        "realloc" => |call| reallocate(call, call.unsigned(1)?, 1),
        "__rust_realloc" => |call| reallocate(call, call.unsigned(3)?, call.unsigned(2)?),
        "free" | "__rust_dealloc" => free_first,
        _ if name.starts_with("_ZdlPv") || name.starts_with("_ZdaPv") => free_first,
        _ if name.starts_with("__rust_no_alloc_shim") => |_| NOTHING,
        _ => return None,
    })
}

pub fn allocate(call: &mut Invocation, bytes: u64, align: u64, is_zeroed: bool) -> Done<Reply> {
    let pointer = call.machine.allocate(Space::Heap, bytes, align.min(1 << 30) as u32, None)?;
    if let Some(id) = pointer.mark.object().filter(|_| is_zeroed) {
        call.machine.world.memory[id].initialise(&Type::void(), &Constant::ZERO);
    }
    Ok(Reply::Return(pointer))
}

fn reallocate(call: &mut Invocation, bytes: u64, align: u64) -> Done<Reply> {
    let old = call.word(0)?;
    let kept = freeable(call, old)?.map_or(0, |id| call.machine.world.memory[id].bytes.min(bytes));
    let new = call.machine.allocate(Space::Heap, bytes, align.min(1 << 30) as u32, None)?;
    call.machine.copy_memory(new, old, kept)?;
    free(call, old)?;
    Ok(Reply::Return(new))
}

fn free_first(call: &mut Invocation) -> Done<Reply> {
    free(call, call.word(0)?).and(NOTHING)
}

pub fn free(call: &mut Invocation, pointer: Word) -> Done {
    if let Some(id) = freeable(call, pointer)? {
        let site = call.machine.site();
        call.machine.world.memory.release(id, site);
    }
    Ok(())
}

/// The object that a pointer may free. There is none for null.
fn freeable(call: &Invocation, pointer: Word) -> Done<Option<ObjectId>> {
    if Use::Address.of(pointer)? == 0 {
        return Ok(None);
    }
    let memory = &call.machine.world.memory;
    let problem = match memory.resolve(pointer).map_err(Fault::Free)? {
        (id, _) if memory[id].space != Space::Heap => BadAddress::WrongKind(id),
        (id, _) if memory[id].ended.is_some() => BadAddress::Ended(id),
        (id, 0) => return Ok(Some(id)),
        (id, offset) => BadAddress::OutOfBounds(id, offset),
    };
    Err(Fault::Free(problem).into())
}
