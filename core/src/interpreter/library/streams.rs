//! `<stdio.h>`, for the standard output and the standard error.

use super::printf::{self, Arguments};
use super::{Done, Function, Invocation, NOTHING, Outcome, Reply, number};
use crate::interpreter::ending::Limit;

const OUTPUT: usize = 0;

/// What the `FILE *` variable of this name holds, if it is a standard one. It points to nothing.
pub fn standard_stream(name: &str) -> Option<u64> {
    match name {
        "@stdout" | "@__stdoutp" => Some(1),
        "@stderr" | "@__stderrp" => Some(2),
        _ => None,
    }
}

pub fn find(name: &str) -> Option<Function> {
    Some(match name {
        "printf" => |call| print(call, OUTPUT, 0, Arguments::from_index(1)),
        "fprintf" => |call| print(call, stream(call, 0)?, 1, Arguments::from_index(2)),
        "vprintf" => {
            |call| Arguments::from_list(call, 1).and_then(|rest| print(call, OUTPUT, 0, rest))
        }
        "vfprintf" => |call| {
            Arguments::from_list(call, 2).and_then(|rest| print(call, stream(call, 0)?, 1, rest))
        },
        "sprintf" => |call| print_into(call, u64::MAX, 1, Arguments::from_index(2)),
        "snprintf" => |call| print_into(call, call.unsigned(1)?, 2, Arguments::from_index(3)),
        "vsprintf" => |call| {
            Arguments::from_list(call, 2).and_then(|rest| print_into(call, u64::MAX, 1, rest))
        },
        "vsnprintf" => |call| {
            Arguments::from_list(call, 3)
                .and_then(|rest| print_into(call, call.unsigned(1)?, 2, rest))
        },
        "puts" => {
            |call| call.text(0).and_then(|text| send(call, OUTPUT, &[&text[..], b"\n"].concat()))
        }
        "fputs" => |call| call.text(0).and_then(|text| send(call, stream(call, 1)?, &text)),
        "putchar" => |call| send_character(call, OUTPUT),
        "putc" | "fputc" => |call| send_character(call, stream(call, 1)?),
        "fwrite" => send_elements,
        "fflush" | "setbuf" | "setvbuf" => |_| NOTHING,
        _ => return None,
    })
}

fn stream(call: &Invocation, index: usize) -> Done<usize> {
    match call.unsigned(index)? {
        handle @ (1 | 2) => Ok(handle as usize - 1),
        _ => Err(Outcome::Unsupported("writing to a file".into()).into()),
    }
}

fn send(call: &mut Invocation, stream: usize, bytes: &[u8]) -> Done<Reply> {
    let most = call.machine.world.limits.output;
    let output = &mut call.library().output[stream];
    let room = most.saturating_sub(output.len());
    output.extend(bytes.iter().take(room));
    if bytes.len() > room { Err(Limit::Output.into()) } else { number(bytes.len()) }
}

fn send_character(call: &mut Invocation, stream: usize) -> Done<Reply> {
    let character = call.unsigned(0)? as u8;
    send(call, stream, &[character]).and(number(character))
}

fn send_elements(call: &mut Invocation) -> Done<Reply> {
    let (size, count) = (call.unsigned(1)?, call.unsigned(2)?);
    let cells = call.machine.read_cells(call.word(0)?, size.saturating_mul(count))?;
    let bytes = Vec::from_iter(cells.iter().map(|cell| cell.byte));
    send(call, stream(call, 3)?, &bytes).and(number(count))
}

fn print(call: &mut Invocation, stream: usize, format: usize, rest: Arguments) -> Done<Reply> {
    let text = printf::format(call, format, rest)?;
    send(call, stream, &text)
}

fn print_into(call: &mut Invocation, room: u64, format: usize, rest: Arguments) -> Done<Reply> {
    let text = printf::format(call, format, rest)?;
    if let Some(most) = room.checked_sub(1) {
        call.put_text(call.word(0)?, &text[..most.min(text.len() as u64) as usize])?;
    }
    number(text.len())
}
