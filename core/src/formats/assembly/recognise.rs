//! Whether a text is assembly, and for which target.
//!
//! Assembly has no magic word, and a line of it may stand in a log or in a program's string. So the
//! first lines are weighed: those that only an assembler takes must outnumber the others.

use super::directive::Directive;
use super::target::{Architecture, Syntax, Target};
use super::{disassembly, registers};

/// How many lines are looked at.
const MOST_LINES: usize = 4000;
/// So many instructions for one target settle it.
const ENOUGH: usize = 40;
/// How many lines of assembly it takes to outweigh one line of a program.
const PROGRAM_WEIGHT: usize = 25;

const TARGETS: [(Architecture, Syntax); 6] = [
    (Architecture::X86, Syntax::Att),
    (Architecture::X86, Syntax::Intel),
    (Architecture::AArch64, Syntax::Standard),
    (Architecture::RiscV, Syntax::Standard),
    (Architecture::Amdgpu, Syntax::Standard),
    (Architecture::Ptx, Syntax::Standard),
];
const ATT: usize = 0;
const INTEL: usize = 1;
const AARCH64: usize = 2;
const RISC_V: usize = 3;
const AMDGPU: usize = 4;
const PTX: usize = 5;

/// What the first lines of a text show.
#[derive(Default)]
pub struct Evidence {
    /// The instructions that can only be for each of [`TARGETS`].
    votes: [usize; 6],
    /// The target that a directive or a header names.
    declared: Option<usize>,
    /// The target whose comments or data directives the text has.
    hinted: Option<usize>,
    directives: usize,
    labels: usize,
    /// Lines that may be instructions, but of no particular target.
    unplaced: usize,
    /// Those of them that no target here has.
    unfamiliar: usize,
    prose: usize,
    program: usize,
    is_ir: bool,
    is_disassembly: bool,
    is_mach_o: bool,
    has_semicolon_comments: bool,
}

impl Evidence {
    pub fn gather(text: &str) -> Self {
        let mut evidence = Self::default();
        for line in text.lines().take(MOST_LINES) {
            evidence.weigh(line);
            if evidence.is_ir || evidence.votes.iter().any(|&votes| votes >= ENOUGH) {
                break;
            }
        }
        evidence
    }

    pub fn is_assembly(&self) -> bool {
        let votes: usize = self.votes.iter().sum();
        let sure = votes + self.directives;
        let has_shape = sure >= 2 || sure == 1 && self.labels + self.unplaced > 0;
        let against = self.prose + PROGRAM_WEIGHT * self.program;
        // A compiler's whole output is known by its directives, however long the log around it.
        let is_whole = self.directives >= 4 && self.labels > 0 && self.program == 0;
        let outweighs = sure + self.labels + self.unplaced.min(2 * sure) > against;
        !self.is_ir && (self.is_disassembly || has_shape && (is_whole || outweighs))
    }

    pub fn target(&self) -> Target {
        let voted = (0..TARGETS.len()).max_by_key(|&index| self.votes[index]);
        let voted = voted.filter(|&index| self.votes[index] * 4 > self.unfamiliar);
        let familiar = (self.unfamiliar == 0).then_some(ATT);
        let (architecture, syntax) = match self.declared.or(voted).or(self.hinted).or(familiar) {
            Some(index) => TARGETS[index],
            None => (Architecture::Other, Syntax::Standard),
        };
        let has_semicolon_comments = match architecture {
            Architecture::Amdgpu => true,
            Architecture::Ptx => false,
            Architecture::AArch64 => self.is_mach_o || self.has_semicolon_comments,
            _ => self.has_semicolon_comments,
        };
        let Self { is_disassembly, is_mach_o, .. } = *self;
        Target { architecture, syntax, is_disassembly, is_mach_o, has_semicolon_comments }
    }

    fn weigh(&mut self, line: &str) {
        const IR: [&str; 8] = [
            "define ",
            "declare ",
            "; ModuleID",
            "source_filename ",
            "target ",
            "func.func ",
            "module {",
            "#version ",
        ];
        let code = line.trim_matches(|it: char| it.is_whitespace() || it == '\u{feff}');
        if IR.iter().any(|start| code.starts_with(start)) {
            self.is_ir = true;
        } else if disassembly::is_heading(code) {
            self.is_disassembly |= self.program == 0;
        } else if let Some(instruction) = disassembly::instruction_in(code, self.is_disassembly) {
            self.is_disassembly |=
                self.program == 0 && self.votes.iter().sum::<usize>() > self.prose;
            self.instruction(instruction);
        } else if code.starts_with(';') {
            self.has_semicolon_comments = true;
        } else if code.starts_with("#include") {
            self.prose += 1;
        } else if !(code.is_empty() || code.starts_with(['#', '@', '`']) || code.starts_with("//"))
        {
            self.has_semicolon_comments |=
                [" ; @", " ; =", " ; -- "].iter().any(|it| code.contains(it));
            if code.contains(" // @") || code.contains(" // -- ") {
                self.hinted = Some(AARCH64);
            }
            self.statement(without_comment(code), line.starts_with([' ', '\t', '\u{a0}']));
        }
    }

    fn statement(&mut self, code: &str, is_indented: bool) {
        let (first, rest) = code.split_once(char::is_whitespace).unwrap_or((code, ""));
        let is_name =
            |word: &str| !word.starts_with(|it: char| it.is_ascii_digit() || "+->|".contains(it));
        if code.ends_with(':')
            && is_name(first)
            && (rest.is_empty() || !is_indented || code.contains('('))
        {
            self.labels += 1;
            self.is_mach_o |= first.starts_with("LBB") && self.has_semicolon_comments;
        } else if code.strip_suffix(':').is_some_and(|name| name.parse::<u32>().is_ok()) {
            // A numbered label, or the number of a blank line.
        } else if first.starts_with('.') {
            self.directive(first, rest.trim_start());
        } else if self.declared == Some(PTX) {
            self.votes[PTX] += usize::from(code.ends_with(';'));
        } else if first.strip_suffix(':').is_some_and(is_name) && rest.trim_start().starts_with('.')
        {
            self.labels += 1;
        } else if code.ends_with([';', '{']) && !code.contains('%') || code.contains("asm!") {
            self.program += 1;
        } else {
            self.instruction(code);
        }
    }

    fn directive(&mut self, name: &str, arguments: &str) {
        let is_ptx = matches!(name, ".visible" | ".entry" | ".func" | ".reg")
            || name == ".target" && arguments.starts_with("sm_");
        let declared = match name {
            _ if is_ptx => Some(PTX),
            ".intel_syntax" if self.votes[ATT] == 0 && self.labels == 0 => Some(INTEL),
            ".amdgcn_target" => Some(AMDGPU),
            ".attribute" if arguments.contains("\"rv") => Some(RISC_V),
            ".arch" if arguments.starts_with("armv8") || arguments.starts_with("armv9") => {
                Some(AARCH64)
            }
            _ => None,
        };
        self.declared = self.declared.or(declared);
        if matches!(name, ".xword" | ".hword") {
            self.hinted = Some(AARCH64);
        }
        self.is_mach_o |= name == ".build_version" || arguments.starts_with("__TEXT,");
        if self.is_mach_o && self.has_semicolon_comments {
            self.hinted = Some(AARCH64);
        }
        let is_known = is_ptx || Directive::named(name) != Directive::Other;
        self.directives += usize::from(is_known);
    }

    fn instruction(&mut self, code: &str) {
        let (mnemonic, operands) = code.split_once(char::is_whitespace).unwrap_or((code, ""));
        if !may_be_instruction(code) {
            self.prose += 1;
        } else if let Some(target) = vote(mnemonic, operands) {
            self.votes[target] += 1;
        } else {
            const COMMON: [&str; 12] = [
                "ret", "nop", "call", "jmp", "b", "bl", "j", "tail", "ud2", "leave", "endbr64",
                "int3",
            ];
            self.unplaced += 1;
            self.unfamiliar += usize::from(self.labels > 0 && !COMMON.contains(&mnemonic));
            match mnemonic {
                "b" | "bl" if self.unfamiliar == 0 => self.hinted = self.hinted.or(Some(AARCH64)),
                "bx" | "blr" if operands.trim().len() < 3 => self.hinted = None,
                _ => {}
            }
        }
    }
}

/// Whether some code has a mnemonic, and then operands and not the words of a sentence.
pub fn may_be_instruction(code: &str) -> bool {
    let (mnemonic, operands) = code.split_once(char::is_whitespace).unwrap_or((code, ""));
    let is_in_mnemonic = |it: u8| it.is_ascii_alphanumeric() || b"._;{}@%!:".contains(&it);
    let first_operand =
        operands.split([',', '[', '(', '<', '+', ':', ';']).next().unwrap_or_default();
    mnemonic.starts_with(|first: char| first.is_ascii_alphabetic() || "{@.".contains(first))
        && mnemonic.bytes().all(is_in_mnemonic)
        && !mnemonic.ends_with(':')
        && first_operand.split_whitespace().count() <= 4
        && !operands.starts_with("= ")
        && !operands.contains(" = ")
}

/// Whether an instruction names a register of one of the targets.
pub fn names_register(mnemonic: &str, operands: &str) -> bool {
    vote(mnemonic, operands).is_some() || registers::x86(operands.trim_start_matches('%')).is_some()
}

fn without_comment(code: &str) -> &str {
    let marks = [" # ", "\t# ", " ## ", " //", "\t//", " ; ", "\t; ", " @ "];
    let end = marks.iter().filter_map(|mark| code.find(mark)).min();
    code[..end.unwrap_or(code.len())].trim_end()
}

/// The only target that can have this instruction.
fn vote(mnemonic: &str, operands: &str) -> Option<usize> {
    if mnemonic.starts_with("s_") || mnemonic.starts_with("v_") {
        return Some(AMDGPU);
    }
    if operands.trim_end().ends_with(';') && mnemonic.contains('.') && operands.contains('%') {
        return Some(PTX);
    }
    if matches!(mnemonic, "retq" | "retl" | "callq" | "jmpq") {
        return Some(ATT);
    }
    let is_x86 = |name: &str| {
        let is_named = name.len() == 3 && !name.contains(|it: char| it.is_ascii_digit());
        is_named && registers::x86(name).is_some()
            || matches!(name, "rip" | "al")
            || ["xmm", "ymm", "zmm"].iter().any(|start| name.starts_with(start))
    };
    let is_float = |name: &str, starts: &[&str]| {
        starts
            .iter()
            .any(|start| name.strip_prefix(start).is_some_and(|it| it.parse::<u8>().is_ok()))
    };
    let mut words = operands.split(|it: char| !it.is_ascii_alphanumeric() && !"%$_".contains(it));
    words.find_map(|word| match word.strip_prefix('%') {
        Some(name) => is_x86(name).then_some(ATT),
        None if is_x86(word) || matches!(word, "ptr" | "PTR") && operands.contains('[') => {
            Some(INTEL)
        }
        None if !operands.contains(',') => None,
        None if word.starts_with(['x', 'w']) => registers::aarch64(word).map(|_| AARCH64),
        None if is_float(word, &["a", "t", "fa", "ft"]) || word == "ra" => Some(RISC_V),
        None if is_float(word, &["s", "d"]) && mnemonic.starts_with('f') => {
            (!mnemonic.contains('.')).then_some(AARCH64)
        }
        None => (is_float(word, &["v"]) && operands.contains('.')).then_some(AARCH64),
    })
}
