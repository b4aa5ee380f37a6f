//! Ending a program, and what the compilers of C++ and Rust call on their own.

use super::{Done, Function, Invocation, NOTHING, Outcome, Reply, heap, number};
use crate::interpreter::unwinding::Exception;
use crate::program::{Scalar, Word};

pub fn find(name: &str) -> Option<Function> {
    Some(match name {
        "exit" => exit,
        "_exit" | "_Exit" => |call| Err(Outcome::Exited(call.signed(0)? as i32).into()),
        "atexit" => |call| at_exit(call, Word::default()),
        "__cxa_atexit" => |call| at_exit(call, call.word(1)?),
        "abort" => |_| abort("it calls `abort`".into()),
        "_ZSt9terminatev" => |_| abort("it calls `std::terminate`".into()),
        "__cxa_pure_virtual" => |_| abort("it calls a pure virtual function".into()),
        "__assert_fail" | "__assertfail" => |call| fail_assertion(call, 0),
        "_ZSt21__glibcxx_assert_failPKciS0_S0_" => |call| fail_assertion(call, 3),
        "__cxa_guard_acquire" => |call| number(call.byte(call.word(0)?, 0)? == 0),
        "__cxa_guard_release" => |call| {
            call.machine.store_word(call.word(0)?, Scalar::Integer(8), Word::plain(1)).and(NOTHING)
        },
        "__cxa_guard_abort"
        | "_ZNSt8ios_base4InitC1Ev"
        | "_ZNSt8ios_base4InitD1Ev"
        | "_ZNSt9exceptionD2Ev" => |_| NOTHING,
        "__cxa_allocate_exception" => |call| heap::allocate(call, call.unsigned(0)?, 1, false),
        "__cxa_free_exception" => |call| heap::free(call, call.word(0)?).and(NOTHING),
        "__cxa_throw" => throw,
        "__cxa_rethrow" => rethrow,
        "__cxa_get_exception_ptr" => |call| caught(call).map(Reply::Return),
        "__cxa_begin_catch" => begin_catch,
        "__cxa_end_catch" => end_catch,
        _ if name.contains("panic_bounds_check") => |call| {
            let (index, length) = (call.unsigned(0)?, call.unsigned(1)?);
            abort(format!("it panics: the index is {index}, but the length is {length}"))
        },
        _ if is_panic(name) => {
            |call| abort(format!("it panics, in `{:#}`", rustc_demangle::demangle(call.symbol)))
        }
        _ => return None,
    })
}

/// Whether a symbol is one of the functions with which Rust's library starts a panic.
fn is_panic(symbol: &str) -> bool {
    let Ok(name) = rustc_demangle::try_demangle(symbol) else { return false };
    let name = format!("{name:#}");
    name.starts_with("core::panicking::")
        || name.starts_with("core::") && (name.ends_with("_failed") || name.ends_with("_fail"))
}

fn abort(how: String) -> Done<Reply> {
    Err(Outcome::Aborted(how).into())
}

fn fail_assertion(call: &mut Invocation, condition: usize) -> Done<Reply> {
    abort(format!("the assertion `{}` fails", String::from_utf8_lossy(&call.text(condition)?)))
}

fn exit(call: &mut Invocation) -> Done<Reply> {
    match call.library().exit_handlers.pop() {
        Some((handler, argument)) => Ok(Reply::CallBack(handler, [argument; 2])),
        None => Err(Outcome::Exited(call.signed(0)? as i32).into()),
    }
}

/// A handler of the library's own has nothing to do.
fn at_exit(call: &mut Invocation, argument: Word) -> Done<Reply> {
    let handler = call.machine.routine_at(call.word(0)?)?;
    if call.machine.program.routines[handler].body.is_some() {
        call.library().exit_handlers.push((handler, argument));
    }
    NOTHING
}

fn throw(call: &mut Invocation) -> Done<Reply> {
    let (object, ty) = (call.word(0)?, call.word(1)?);
    let destructor = call.machine.routine_at(call.word(2)?).ok();
    let destructor = destructor.filter(|&it| call.machine.program.routines[it].body.is_some());
    let exception =
        Exception { object, ty, destructor, caught: object, handlers: 0, is_rethrown: false };
    call.library().exceptions.push(exception);
    Ok(Reply::Throw(object))
}

fn rethrow(call: &mut Invocation) -> Done<Reply> {
    let object = call.library().handled.last().copied().unwrap_or_default();
    let Some(exception) = call.library().exception(object) else {
        return abort("it throws again, and has no exception".into());
    };
    exception.is_rethrown = true;
    Ok(Reply::Throw(object))
}

/// A thrown pointer, whose `type_info` has a name that starts so, is caught as itself.
fn caught(call: &mut Invocation) -> Done<Word> {
    let object = call.word(0)?;
    let Some(&mut Exception { caught, ty, .. }) = call.library().exception(object) else {
        return Ok(object);
    };
    let info = ty.mark.object().and_then(|id| call.machine.program.globals.get(id));
    match info.is_some_and(|info| info.name.starts_with("@_ZTIP")) {
        true => call.machine.load_word(caught, call.pointer_type()),
        false => Ok(caught),
    }
}

fn begin_catch(call: &mut Invocation) -> Done<Reply> {
    let object = call.word(0)?;
    call.library().handled.push(object);
    if let Some(exception) = call.library().exception(object) {
        (exception.handlers, exception.is_rethrown) = (exception.handlers + 1, false);
    }
    caught(call).map(Reply::Return)
}

fn end_catch(call: &mut Invocation) -> Done<Reply> {
    let library = call.library();
    let object = library.handled.last().copied().unwrap_or_default();
    let Some(exception) = library.exception(object) else { return NOTHING };
    let is_done = exception.handlers == 1 && !exception.is_rethrown;
    if let Some(destructor) = exception.destructor.take_if(|_| is_done) {
        return Ok(Reply::CallBack(destructor, [object; 2]));
    }
    exception.handlers = exception.handlers.saturating_sub(1);
    library.handled.pop();
    if is_done {
        library.exceptions.retain(|exception| exception.object != object);
        heap::free(call, object)?;
    }
    NOTHING
}
