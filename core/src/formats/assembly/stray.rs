//! What comes with pasted assembly: the lines of a log, and a web page's spaces.

use super::branches::{Branch, Transfer};
use super::instruction::Instruction;
use super::recognise;
use super::statement::Statement;
use super::target::Target;
use crate::formats::decoration::{blank, unusual_space};

/// Whether a statement that has the shape of an instruction is rather a command or a sentence.
/// Assemblers' own lines are indented, or else name a register or branch.
pub fn is_prose(text: &str, statement: &Statement, target: Target) -> bool {
    let before = text.as_bytes()[..statement.span.start as usize].last();
    if before.is_some_and(|&byte| byte != b'\n') {
        return !recognise::may_be_instruction(statement.span.of(text));
    }
    let instruction = Instruction::split(text, statement.span, target);
    let (mnemonic, operands) = (instruction.mnemonic.of(text), instruction.arguments.of(text));
    let branches = Branch::of(text, instruction, target).transfer != Transfer::Next;
    let is_bare = matches!(mnemonic, "nop" | "leave" | "syscall" | "cdq" | "cqo" | "cltq" | "cdqe");
    let is_placed = branches
        || is_bare
        || operands.contains(',')
        || recognise::names_register(mnemonic, operands);
    !(is_placed && recognise::may_be_instruction(statement.span.of(text)))
}

/// Writes spaces over no-break spaces and byte-order marks, except in strings.
pub fn blank_unusual_spaces(text: &mut String) {
    let (mut from, mut line_start, mut is_in_string) = (0, 0, false);
    while let Some(distance) = memchr::memchr2(0xc2, 0xef, &text.as_bytes()[from..]) {
        let (bytes, start) = (text.as_bytes(), from + distance);
        if let Some(line_break) = memchr::memrchr(b'\n', &bytes[from..start]) {
            (line_start, is_in_string) = (from + line_break, false);
        }
        is_in_string |= bytes[line_start.max(from)..start].contains(&b'"');
        if !is_in_string {
            let length = unusual_space(&bytes[start..]);
            blank(text, start, length);
        }
        from = start + 1;
    }
}
