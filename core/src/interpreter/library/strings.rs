//! `<string.h>`.

use super::{Done, Fault, Function, Invocation, NOTHING, Reply, Use, after, number};
use crate::interpreter::memory::Cell;
use crate::program::{Space, Word};

pub fn find(name: &str) -> Option<Function> {
    Some(match name {
        "memcpy" | "llvm.memcpy" => |call| copy(call, false),
        "memmove" | "llvm.memmove" => |call| copy(call, true),
        "memset" | "llvm.memset" => fill,
        "memcmp" | "bcmp" => |call| compare(call, call.unsigned(2)?, false),
        "strcmp" => |call| compare(call, u64::MAX, true),
        "strncmp" => |call| compare(call, call.unsigned(2)?, true),
        "strlen" => |call| number(call.text(0)?.len()),
        "strnlen" => |call| number(call.text_at(call.word(0)?, call.unsigned(1)?)?.len()),
        "strcpy" => |call| append(call, 0, u64::MAX).and(found(call, Some(0))),
        "stpcpy" => |call| append(call, 0, u64::MAX).and_then(|end| found(call, Some(end))),
        "strncpy" => copy_padded,
        "strcat" => |call| concatenate(call, u64::MAX),
        "strncat" => |call| concatenate(call, call.unsigned(2)?),
        "strdup" => |call| duplicate(call, u64::MAX),
        "strndup" => |call| duplicate(call, call.unsigned(1)?),
        "memchr" => find_byte,
        "strchr" => |call| search(call, |text, wanted| text.iter().position(|&it| it == wanted)),
        "strrchr" => |call| search(call, |text, wanted| text.iter().rposition(|&it| it == wanted)),
        "strstr" => find_text,
        "strspn" => |call| number(span(call, call.word(0)?, true)?),
        "strcspn" => |call| number(span(call, call.word(0)?, false)?),
        "strtok" => next_token,
        _ => return None,
    })
}

/// An address in the first argument, or null.
fn found(call: &Invocation, offset: Option<usize>) -> Done<Reply> {
    let start = call.word(0)?;
    offset.map_or(NOTHING, |offset| Ok(Reply::Return(after(start, offset as u64))))
}

fn copy(call: &mut Invocation, may_overlap: bool) -> Done<Reply> {
    let (to, from, length) = (call.word(0)?, call.word(1)?, call.unsigned(2)?);
    call.machine.copy_memory(to, from, length)?;
    if !may_overlap && (1..length).contains(&to.bits.abs_diff(from.bits)) {
        return Err(
            Fault::Other("it copies between bytes that overlap, which only `memmove` may").into()
        );
    }
    Ok(Reply::Return(to))
}

fn fill(call: &mut Invocation) -> Done<Reply> {
    let (to, value, length) = (call.word(0)?, call.word(1)?, call.unsigned(2)?);
    let cell = Cell { byte: value.bits as u8, mark: value.mark.spread(), written: 0 };
    call.machine.write_cells(to, length, |_| cell)?;
    Ok(Reply::Return(to))
}

fn compare(call: &mut Invocation, most: u64, ends_at_zero: bool) -> Done<Reply> {
    let (left, right) = (call.word(0)?, call.word(1)?);
    if !ends_at_zero {
        // The padding of a struct may be compared.
        let [left, right] = [left, right].map(|side| call.machine.read_cells(side, most));
        let mut differences =
            left?.into_iter().zip(right?).map(|(a, b)| i64::from(a.byte) - i64::from(b.byte));
        return number(differences.find(|&difference| difference != 0).unwrap_or(0));
    }
    for index in 0..most {
        let (a, b) = (call.byte(left, index)?, call.byte(right, index)?);
        if a != b || a == 0 {
            return number(i64::from(a) - i64::from(b));
        }
    }
    number(0)
}

/// Writes the second string at an offset of the first, and says where it ends.
fn append(call: &mut Invocation, offset: usize, most: u64) -> Done<usize> {
    let text = call.text_at(call.word(1)?, most)?;
    call.put_text(after(call.word(0)?, offset as u64), &text)?;
    Ok(offset + text.len())
}

fn concatenate(call: &mut Invocation, most: u64) -> Done<Reply> {
    let end = call.text(0)?.len();
    append(call, end, most)?;
    found(call, Some(0))
}

fn copy_padded(call: &mut Invocation) -> Done<Reply> {
    let length = call.unsigned(2)?;
    let text = call.text_at(call.word(1)?, length)?;
    call.put(call.word(0)?, &text, length)?;
    found(call, Some(0))
}

fn duplicate(call: &mut Invocation, most: u64) -> Done<Reply> {
    let text = call.text_at(call.word(0)?, most)?;
    let copy = call.machine.allocate(Space::Heap, text.len() as u64 + 1, 1, None)?;
    call.put_text(copy, &text)?;
    Ok(Reply::Return(copy))
}

fn find_byte(call: &mut Invocation) -> Done<Reply> {
    let (start, wanted) = (call.word(0)?, call.unsigned(1)? as u8);
    for index in 0..call.unsigned(2)? {
        if call.byte(start, index)? == wanted {
            return Ok(Reply::Return(after(start, index)));
        }
    }
    NOTHING
}

/// The 0 at the end can be found too.
fn search(call: &mut Invocation, position: fn(&[u8], u8) -> Option<usize>) -> Done<Reply> {
    let mut text = call.text(0)?;
    text.push(0);
    found(call, position(&text, call.unsigned(1)? as u8))
}

fn find_text(call: &mut Invocation) -> Done<Reply> {
    let offset = memchr::memmem::find(&call.text(0)?, &call.text(1)?);
    found(call, offset)
}

/// How many bytes at an address are all in the second argument, or all not in it.
fn span(call: &mut Invocation, start: Word, are_members: bool) -> Done<u64> {
    let (set, mut length) = (call.text(1)?, 0);
    while let byte @ 1.. = call.byte(start, length)?
        && set.contains(&byte) == are_members
    {
        length += 1;
    }
    Ok(length)
}

fn next_token(call: &mut Invocation) -> Done<Reply> {
    let given = call.word(0)?;
    let rest = if Use::Argument.of(given)? == 0 { call.library().token } else { given };
    let start = after(rest, span(call, rest, true)?);
    let end = after(start, span(call, start, false)?);
    let is_last = call.byte(end, 0)? == 0;
    if !is_last {
        call.put_text(end, b"")?;
    }
    call.library().token = after(end, (!is_last).into());
    if start == end { NOTHING } else { Ok(Reply::Return(start)) }
}
