//! Assembly as LLVM prints it for any target, made readable: demangled, without the directives
//! and labels that only tools need, and with each line's place in the source.

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::names::demangle;

/// Directives that hold data or declare storage. All others are hidden.
const KEPT: &str = ".ascii .asciz .string .byte .short .hword .half .word .long .quad .xword .dword \
    .zero .comm .visible .entry .func .param .reg .local .shared .global .const .extern .pragma";

/// A readable listing.
#[derive(Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Assembly {
    /// The lines that are kept.
    pub text: String,
    /// For each of them, the line and column of the source that it comes from.
    pub origins: Vec<Option<(u32, u32)>>,
    /// The functions, in order.
    pub functions: Vec<Routine>,
}

/// A function in a listing.
#[derive(Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Routine {
    /// Its symbol.
    pub name: String,
    /// The line of the listing on which it starts, from 1.
    pub line: u32,
}

impl Assembly {
    /// Reads what was compiled from the file `source`.
    pub fn read(raw: &str, source: &str) -> Self {
        let lines = outside_tool_sections(raw);
        let used: FxHashSet<_> = (lines.iter().map(|line| code(line)))
            .filter(|code| is_kept(code) && !code.ends_with(':'))
            .flat_map(|code| code.split(|it| !is_in_symbol(it)))
            .collect();
        let files = raw.lines().filter_map(|line| file_number(line, source)).collect::<Vec<_>>();
        let (mut listing, mut origin) = (Self::default(), None);
        for line in lines {
            let code = code(line);
            listing.note(line);
            match (code.split_whitespace().next(), code.strip_suffix(':')) {
                (Some(".loc"), _) => origin = place(line, &files, source),
                (_, Some(label)) if is_local(label) && !used.contains(label) => {}
                (_, Some(label)) => {
                    origin = origin.filter(|_| is_local(label));
                    listing.push(code, None);
                }
                _ if is_kept(code) => listing.push(code, origin.filter(|_| !is_directive(code))),
                _ => {}
            }
        }
        listing
    }

    /// The lines, from 1, that come from any of these source lines.
    pub fn lines_from(&self, source_lines: &[u32]) -> Vec<u32> {
        let is_from = |at: &Option<(u32, u32)>| at.is_some_and(|at| source_lines.contains(&at.0));
        self.origins.iter().zip(1..).filter(|(at, _)| is_from(at)).map(|(_, line)| line).collect()
    }

    /// Takes in the comment with which a function begins.
    fn note(&mut self, line: &str) {
        if let Some((_, name)) = line.split_once("-- Begin function ") {
            if !self.text.is_empty() {
                self.push("", None);
            }
            let line = self.origins.len() as u32 + 1;
            self.functions.push(Routine { name: name.trim().into(), line });
        }
    }

    fn push(&mut self, code: &str, origin: Option<(u32, u32)>) {
        let mut rest = code.trim_start();
        if rest.len() < code.len() {
            self.text.push_str("  ");
            if let Some((mnemonic, operands)) = rest.split_once('\t') {
                self.text.push_str(&format!("{:7} ", mnemonic.trim_end()));
                rest = operands;
            }
        }
        for piece in rest.split_inclusive(|it| !is_in_symbol(it)) {
            let symbol = piece.trim_end_matches(|it| !is_in_symbol(it));
            self.text.extend([&demangle(symbol), &piece[symbol.len()..]]);
        }
        self.text.push('\n');
        self.origins.push(origin);
    }
}

/// The lines outside debug information, exception tables and the runtime's metadata. A function
/// may begin in any of these.
fn outside_tool_sections(raw: &str) -> Vec<&str> {
    const FOR_TOOLS: [&str; 6] = [".debug", ".gcc_except", ".note", ".AMDGPU", "DW.ref", ".eh_"];
    let mut hidden = false;
    let is_shown = |line: &&str| {
        match line.split_whitespace().next() {
            Some(".section") => hidden = FOR_TOOLS.iter().any(|it| line.contains(it)),
            Some(".amdgpu_metadata") => hidden = true,
            Some(".text" | ".data" | ".bss") => hidden = false,
            _ => {}
        }
        !hidden || line.contains("-- Begin function ")
    };
    raw.lines().filter(is_shown).collect()
}

/// A line without its comment. AArch64 writes `#1` for a number, and x86 `# 1` for a comment.
fn code(line: &str) -> &str {
    let after_strings = line.rfind('"').filter(|_| is_directive(line)).unwrap_or(0);
    let marks = ["# ", "//", " ; ", "\t; "].into_iter();
    let comment = marks.filter_map(|mark| line[after_strings..].find(mark)).min();
    let code = line[..comment.map_or(line.len(), |at| after_strings + at)].trim_end();
    if code.trim_start().starts_with(['#', ';']) { "" } else { code }
}

fn is_directive(code: &str) -> bool {
    code.trim_start().starts_with('.')
}

fn is_kept(code: &str) -> bool {
    let first = code.split_whitespace().next();
    first.is_some_and(|first| !is_directive(first) || KEPT.split(' ').any(|it| it == first))
}

fn is_local(label: &str) -> bool {
    label.starts_with(".L") || label.starts_with("$L") || label.starts_with("Ltmp")
}

fn is_in_symbol(character: char) -> bool {
    character.is_ascii_alphanumeric() || "_.$".contains(character)
}

/// The number that a line gives to the source, if it is such a `.file`.
fn file_number<'a>(line: &'a str, source: &str) -> Option<&'a str> {
    let (number, path) = line.trim_start().strip_prefix(".file")?.trim_start().split_once(' ')?;
    let is_source = ['"', '/'].iter().any(|before| path.contains(&format!("{before}{source}\"")));
    is_source.then_some(number)
}

/// From a `.loc`, its place in the source; for a header's code, the call that its comment gives.
fn place(directive: &str, files: &[&str], source: &str) -> Option<(u32, u32)> {
    let (file, own) = directive.trim_start()[4..].trim_start().split_once(' ')?;
    let text = if files.contains(&file) {
        own
    } else {
        (directive.split("@[ ").skip(1)).find_map(|call| {
            call.trim_start_matches("./").strip_prefix(source)?.strip_prefix(':')
        })?
    };
    let mut numbers = text.split([' ', ':', ',']).map(str::parse);
    Some((numbers.next()?.ok().filter(|&line| line > 0)?, numbers.next()?.ok()?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn noise_goes_and_lines_keep_their_origins() {
        let raw = "\t.globl\t_Z1fi # -- Begin function _Z1fi\n_Z1fi: # @_Z1fi\n.Lfunc_begin0:\n\
            \t.file\t0 \".\" \"a.cpp\" md5 0x1\n\t.cfi_startproc\n# %bb.0:\n\t.loc\t0 2 3 prologue_end\n\
            .LBB0_1:\n\tadd\tw0, w0, #1 // one\n\t.loc\t1 9 9 # v.h:9:9 @[ a.cpp:4:5 ]\n\
            \tjmp\t.LBB0_1\n.L.str:\n\t.asciz\t\"a # b\"\n\
            \t.section\t.debug_info\n\t.long\t.Lfunc_begin0\n";
        let listing = Assembly::read(raw, "a.cpp");
        let expected =
            "f(int):\n.LBB0_1:\n  add     w0, w0, #1\n  jmp     .LBB0_1\n  .asciz  \"a # b\"\n";
        assert_eq!(listing.text, expected);
        assert_eq!(listing.origins, [None, None, Some((2, 3)), Some((4, 5)), None]);
    }
}
