//! `<ctype.h>` in the C locale: its functions, and the tables that glibc's macros index.

use super::{Done, Function, Invocation, Reply, after, number};
use crate::program::{Scalar, Space, Word};

type Test = fn(&u8) -> bool;

/// In the order of their bits in glibc's table.
const CLASSES: [(&str, Test); 12] = [
    ("isupper", u8::is_ascii_uppercase),
    ("islower", u8::is_ascii_lowercase),
    ("isalpha", u8::is_ascii_alphabetic),
    ("isdigit", u8::is_ascii_digit),
    ("isxdigit", u8::is_ascii_hexdigit),
    ("isspace", |byte| matches!(byte, b' ' | b'\t'..=b'\r')),
    ("isprint", |byte| matches!(byte, b' '..=b'~')),
    ("isgraph", u8::is_ascii_graphic),
    ("isblank", |byte| matches!(byte, b' ' | b'\t')),
    ("iscntrl", u8::is_ascii_control),
    ("ispunct", u8::is_ascii_punctuation),
    ("isalnum", u8::is_ascii_alphanumeric),
];

pub fn find(name: &str) -> Option<Function> {
    Some(match name {
        "toupper" => |call| number(upper(call.signed(0)?)),
        "tolower" => |call| number(lower(call.signed(0)?)),
        "__ctype_b_loc" => |call| table(call, "classes", 16, classes),
        "__ctype_toupper_loc" => |call| table(call, "upper", 32, upper),
        "__ctype_tolower_loc" => |call| table(call, "lower", 32, lower),
        _ if CLASSES.iter().any(|class| class.0 == name) => classify,
        _ => return None,
    })
}

fn upper(character: i64) -> i64 {
    u8::try_from(character).map_or(character, |byte| byte.to_ascii_uppercase().into())
}

fn lower(character: i64) -> i64 {
    u8::try_from(character).map_or(character, |byte| byte.to_ascii_lowercase().into())
}

/// The table's entries are big-endian.
fn classes(character: i64) -> i64 {
    let byte = u8::try_from(character).unwrap_or(u8::MAX);
    let bits = CLASSES.iter().zip(0..).map(|(class, bit)| u16::from(class.1(&byte)) << bit);
    bits.sum::<u16>().swap_bytes().into()
}

fn classify(call: &mut Invocation) -> Done<Reply> {
    let bit = CLASSES.iter().position(|class| class.0 == call.symbol).unwrap_or(0);
    number(classes(call.signed(0)?) & i64::from((1_u16 << bit).swap_bytes()))
}

/// The address of a pointer to the entry for 0, of a table for -128 to 255.
fn table(
    call: &mut Invocation,
    name: &'static str,
    bits: u32,
    entry: fn(i64) -> i64,
) -> Done<Reply> {
    let make = |call: &mut Invocation| {
        let (scalar, pointer) = (Scalar::Integer(bits), call.pointer_type());
        let table =
            call.machine.allocate(Space::Global, 384 * scalar.bytes(), 1, Some(scalar.into()))?;
        for (character, index) in (-128..256).zip(0..) {
            let place = after(table, index * scalar.bytes());
            call.machine.store_word(place, scalar, Word::plain(entry(character) as u64))?;
        }
        let holder =
            call.machine.allocate(Space::Global, pointer.bytes(), 1, Some(pointer.into()))?;
        call.machine.store_word(holder, pointer, after(table, 128 * scalar.bytes())).and(Ok(holder))
    };
    call.own_object(name, make).map(Reply::Return)
}
