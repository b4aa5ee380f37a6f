//! The lines that GNU's and LLVM's `objdump -d` print.
//!
//! ```text
//! 0000000000000000 <pick>:
//!    3:  77 41     ja     46 <pick+0x46>
//! ```
//!
//! For AMDGPU, the address and the encoding come after the instruction, in a comment.

use rustc_hash::FxHashSet;

use super::body::Item;
use super::branches::Transfer;
use super::statement::{Statement, StatementKind, Statements};
use super::target::{Architecture, Target};
use crate::text::Span;

fn is_hex(word: &str) -> bool {
    !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_hexdigit())
}

/// The symbol of a line `0000000000000000 <name>:`.
fn symbol_in(line: &str) -> Option<&str> {
    let (address, name) = line.strip_suffix(">:")?.split_once(" <")?;
    (address.len() >= 8 && is_hex(address)).then_some(name)
}

/// Whether a trimmed line starts a symbol's instructions.
pub fn is_heading(line: &str) -> bool {
    symbol_in(line).is_some()
}

/// What follows the address of a trimmed line.
fn after_address(line: &str) -> Option<&str> {
    let digits = line.bytes().take_while(u8::is_ascii_hexdigit).count();
    let rest = line[digits..].strip_prefix(':').filter(|_| digits > 0)?;
    rest.starts_with([' ', '\t']).then(|| rest.trim_start())
}

/// The end of a trimmed line, from its instruction on. It is empty if the line has only bytes.
/// Only in a text that `is_disassembly` may the encoding be left out.
pub fn instruction_in(line: &str, is_disassembly: bool) -> Option<&str> {
    let whole = after_address(line)?;
    let (mut rest, mut width) = (whole, None);
    loop {
        let word = rest.split([' ', '\t']).next().unwrap_or_default();
        // The mnemonic `fadd` is a number too, but an encoding is followed by another word.
        let is_mnemonic = || {
            let next = rest[word.len()..].trim_start().split([' ', '\t']).next();
            word == "fadd"
                && next.is_some_and(|next| {
                    next.contains([',', '%', '('])
                        || next.ends_with("WORD")
                        || next.ends_with("word")
                })
        };
        let fits = matches!(word.len(), 2 | 4 | 8) && width.is_none_or(|width| width == word.len());
        if !fits || !is_hex(word) || is_mnemonic() {
            return (is_disassembly || width.is_some()).then_some(rest);
        }
        width = Some(word.len());
        rest = rest[word.len()..].trim_start();
    }
}

/// The address of the instruction in `statement`.
pub fn address(text: &str, statement: &Statement) -> Option<u64> {
    let before = &text[..statement.span.start as usize];
    let margin = before.rsplit('\n').next()?.trim();
    let holder =
        if margin.is_empty() { statement.comment.of(text).strip_prefix("// ")? } else { margin };
    u64::from_str_radix(holder.split(':').next()?, 16).ok()
}

/// The address that a jump goes to, from `46 <pick+0x46>` or `0x46 <pick+0x46>`. There is none if
/// the linker has yet to fill it in.
pub fn destination(text: &str, jump: &Item, target: Target) -> Option<u64> {
    let (own, written) = (jump.disassembled().address?, jump.branch.destination?.of(text));
    if jump.disassembled().relocation.is_some_and(|symbol| !symbol.of(text).starts_with(".L")) {
        return None;
    }
    if target.architecture == Architecture::Amdgpu {
        // A count of words from the next instruction, in 16 bits.
        let words = written.parse::<i32>().ok()? as i16;
        return own.checked_add_signed(4 + 4 * i64::from(words));
    }
    let digits = written.split(' ').next()?;
    let address = u64::from_str_radix(digits.strip_prefix("0x").unwrap_or(digits), 16).ok()?;
    // An offset of zero stands in for it. x86 counts that from the end of a long jump.
    let is_unlinked = match target.architecture {
        Architecture::X86 => {
            jump.disassembled().next_address.is_none_or(|next| next == address)
                && address.wrapping_sub(own) == 5 + u64::from(jump.branch.is_conditional)
        }
        _ => address == own,
    };
    (!is_unlinked).then_some(address)
}

/// Takes out the instructions that only pad: those that do nothing, where nothing leads to them
/// or where they align the next block.
pub fn remove_padding(text: &str, items: &mut Vec<Item>, target: Target) {
    for index in 1..items.len() {
        items[index - 1].disassembled_mut().next_address = items[index].disassembled().address;
    }
    let jumps = items.iter().filter(|item| item.branch.transfer == Transfer::Jump);
    let destinations: FxHashSet<u64> =
        jumps.filter_map(|jump| destination(text, jump, target)).collect();
    let is_destination =
        |item: &Item| item.disassembled().address.is_some_and(|it| destinations.contains(&it));
    let is_padding = |item: &Item| {
        let (mnemonic, operands) = (item.parts.mnemonic.of(text), item.parts.arguments.of(text));
        let is_idle = mnemonic.starts_with("nop")
            || matches!(mnemonic, "int3" | "s_nop" | "s_code_end")
            || mnemonic == "xchg" && matches!(operands, "%ax,%ax" | "ax,ax");
        is_idle && !is_destination(item)
    };
    // On AMDGPU, it may be there to let a result arrive.
    let waits = |item: &Item| item.parts.mnemonic.of(text) == "s_nop";
    let runs: Vec<&[Item]> = items.chunk_by(|a, b| is_padding(a) == is_padding(b)).collect();
    let mut is_kept = Vec::new();
    for (index, run) in runs.iter().enumerate() {
        let is_reached = || runs[index - 1].last().is_some_and(|last| last.branch.falls_through());
        let aligns =
            || runs.get(index + 1).is_none_or(|next| is_destination(&next[0]) && !waits(&run[0]));
        let is_code = index == 0 || !is_padding(&run[0]) || is_reached() && !aligns();
        is_kept.extend(run.iter().map(|_| is_code));
    }
    let mut is_kept = is_kept.into_iter();
    items.retain(|_| is_kept.next() == Some(true));
}

/// The symbol of `1030 <abort@plt>`, unless an offset follows it.
pub fn destination_symbol(text: &str, operand: Span) -> Option<Span> {
    let (before, name) = operand.of(text).strip_suffix('>')?.split_once('<')?;
    if name.contains("+0x") || name.contains("-0x") {
        return None;
    }
    let start = operand.start as usize + before.len() + 1;
    let version = name.find('@').filter(|_| !name.starts_with('?'));
    Some(Span::new(start, start + version.unwrap_or(name.len())))
}

pub fn next_statement(statements: &mut Statements) -> Option<Statement> {
    loop {
        let start = statements.at;
        statements.bytes.get(start)?;
        let end = statements.line_end(start);
        statements.at = end + 1;
        let line = str::from_utf8(&statements.bytes[start..end]).ok()?.trim_end();
        if let Some(statement) = read_line(statements, line.trim_start(), start + line.len()) {
            return Some(statement);
        }
    }
}

/// Reads a trimmed line, which ends at the offset `end`.
fn read_line(statements: &Statements, line: &str, end: usize) -> Option<Statement> {
    let (whole, nothing) = (Span::new(end - line.len(), end), Span::new(end, end));
    let make = |kind, span, head| Some(Statement { kind, span, head, comment: nothing });
    if let Some(name) = symbol_in(line) {
        return make(StatementKind::Label, whole, Span::new(end - 2 - name.len(), end - 2));
    }
    let is_relocation = |rest: &&str| {
        ["R_", "IMAGE_REL_", "ARM64_RELOC_", "X86_64_RELOC_"].iter().any(|it| rest.starts_with(it))
    };
    if let Some(relocation) = after_address(line).filter(is_relocation) {
        let symbol = relocation.split_once([' ', '\t']).map_or("", |it| it.1.trim_start());
        let name = symbol.rsplit_once("0x").and_then(|it| it.0.strip_suffix(['+', '-']));
        let start = end - symbol.len();
        let head = Span::new(start, start + name.unwrap_or(symbol).len());
        return make(StatementKind::Relocation, whole, head);
    }
    let is_gpu = statements.target.architecture == Architecture::Amdgpu;
    let code = if is_gpu && line.contains("// ") { Some(line) } else { instruction_in(line, true) };
    let Some(code) = code else {
        let start = Span::new(end - line.len(), end - line.len());
        let heading =
            Statement { kind: StatementKind::Comment, span: start, head: start, comment: whole };
        return (!line.is_empty()).then_some(heading);
    };
    if code.is_empty() {
        return None;
    }
    let start = end - code.len();
    let comment = ["# ", "//", "; "].iter().filter_map(|mark| code.find(mark)).min();
    let code_end = start + comment.unwrap_or(code.len());
    let head = Span::new(start, start + code.find([' ', '\t']).unwrap_or(code.len()));
    let (span, comment) = (statements.trimmed(start, code_end), Span::new(code_end, end));
    Some(Statement { kind: StatementKind::Instruction, span, head, comment })
}
