//! What directives do, and the section that each statement goes into.

use super::statement::Statement;
use super::words::{comma_separated, unquoted};

/// What a directive is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Directive {
    /// Chooses the section.
    Section,
    /// Emits the values of expressions.
    Values,
    /// Emits text.
    Strings,
    /// Emits an instruction by its encoding.
    Encoding,
    /// Reserves a symbol's storage, in a section of its own choice.
    Storage,
    /// Pads to a boundary.
    Alignment,
    /// Gives a symbol a value.
    Set,
    /// Says who sees a symbol.
    Binding,
    /// Changes how the assembler reads or encodes what follows.
    Mode,
    /// Adds to the tables of debuggers, unwinders and linkers.
    Annotation,
    /// Any other. It is taken to emit bytes.
    Other,
}

impl Directive {
    pub fn named(name: &str) -> Self {
        match name {
            ".loc"
            | ".file"
            | ".type"
            | ".size"
            | ".ident"
            | ".addrsig"
            | ".addrsig_sym"
            | ".def"
            | ".scl"
            | ".endef"
            | ".loh"
            | ".data_region"
            | ".end_data_region"
            | ".no_dead_strip"
            | ".build_version"
            | ".macosx_version_min"
            | ".ios_version_min"
            | ".cg_profile"
            | ".amdgpu_metadata"
            | ".amdgpu_pal_metadata"
            | ".loc_label"
            | ".variant_pcs"
            | ".variant_cc"
            | ".linker_option"
            | ".stabs"
            | ".stabn"
            | ".eabi_attribute"
            | ".fnstart"
            | ".fnend"
            | ".cantunwind"
            | ".save"
            | ".setfp"
            | ".pad" => Self::Annotation,
            ".byte" | ".short" | ".value" | ".hword" | ".half" | ".word" | ".long" | ".int"
            | ".quad" | ".xword" | ".dword" | ".2byte" | ".4byte" | ".8byte" | ".uleb128"
            | ".sleb128" | ".branchtargets" | ".zero" | ".space" | ".skip" | ".fill" => {
                Self::Values
            }
            ".ascii" | ".asciz" | ".string" | ".base64" | ".incbin" => Self::Strings,
            ".section" | ".text" | ".data" | ".bss" | ".rodata" | ".const_data" | ".cstring"
            | ".pushsection" | ".popsection" | ".previous" | ".seh_handlerdata" => Self::Section,
            ".p2align" | ".p2alignl" | ".p2alignw" | ".align" | ".balign" => Self::Alignment,
            ".globl"
            | ".global"
            | ".weak"
            | ".local"
            | ".hidden"
            | ".protected"
            | ".internal"
            | ".weak_definition"
            | ".weak_def_can_be_hidden"
            | ".weak_reference"
            | ".extern"
            | ".private_extern"
            | ".linkonce" => Self::Binding,
            ".inst" | ".insn" => Self::Encoding,
            ".comm" | ".lcomm" | ".zerofill" | ".tbss" | ".amdgpu_lds" => Self::Storage,
            ".set" | ".equ" | ".equiv" => Self::Set,
            ".intel_syntax"
            | ".att_syntax"
            | ".code16"
            | ".code32"
            | ".code64"
            | ".arch"
            | ".cpu"
            | ".arch_extension"
            | ".attribute"
            | ".option"
            | ".amdgcn_target"
            | ".syntax"
            | ".fpu"
            | ".amdhsa_code_object_version"
            | ".subsections_via_symbols"
            | ".version"
            | ".target"
            | ".address_size"
            | ".abiversion" => Self::Mode,
            _ if [".cfi_", ".seh_", ".cv_"].iter().any(|it| name.starts_with(it)) => {
                Self::Annotation
            }
            _ => Self::Other,
        }
    }
}

/// The word that ends a directive whose body is not assembly.
pub fn foreign_body_end(directive: &str) -> Option<&'static str> {
    match directive {
        ".amdgpu_metadata" => Some(".end_amdgpu_metadata"),
        ".amdgpu_pal_metadata" => Some(".end_amdgpu_pal_metadata"),
        _ => None,
    }
}

/// What a section holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum SectionKind {
    #[default]
    Code,
    Data,
    /// The tables that lead from calls to landing pads.
    Exceptions,
    /// Debug information, and the notes that a compiler leaves for other tools.
    Debug,
}

impl SectionKind {
    fn of(name: &str, flags: &str) -> Self {
        let starts = |starts: &[&str]| starts.iter().any(|start| name.starts_with(start));
        if starts(&[".debug", ".zdebug", "__DWARF", ".gnu.lto_", ".gnu.debuglto_", ".llvm.lto"])
            || starts(&[".note.GNU-stack", ".AMDGPU.", ".comment", ".llvm_addrsig", ".stab"])
        {
            Self::Debug
        } else if starts(&[".gcc_except_table", ".xdata"]) || flags == "__gcc_except_tab" {
            Self::Exceptions
        } else if name == "__TEXT" {
            let is_code = ["__text", "__StaticInit"].iter().any(|it| flags.starts_with(it));
            if is_code { Self::Code } else { Self::Data }
        } else if starts(&[".text"]) || flags.starts_with('"') && flags.contains('x') {
            Self::Code
        } else {
            Self::Data
        }
    }
}

/// Follows the directives that choose sections.
#[derive(Default)]
pub struct Sections {
    pub current: SectionKind,
    previous: SectionKind,
    stack: Vec<SectionKind>,
    /// The section continues a function's unwind information for Windows.
    pub is_unwind_data: bool,
}

impl Sections {
    /// Takes in a [`Directive::Section`].
    pub fn switch(&mut self, text: &str, statement: &Statement) {
        let name = statement.head.of(text);
        self.is_unwind_data = name == ".seh_handlerdata";
        if name == ".pushsection" {
            self.stack.push(self.current);
        }
        let next = match name {
            ".previous" => self.previous,
            ".popsection" => self.stack.pop().unwrap_or_default(),
            ".seh_handlerdata" => SectionKind::Exceptions,
            ".section" | ".pushsection" => {
                let mut arguments = comma_separated(text, statement.arguments());
                let name = unquoted(text, arguments.next().unwrap_or_default()).of(text);
                let flags = arguments.next().unwrap_or_default().of(text);
                let is_pure = arguments.any(|it| it.of(text).starts_with("pure_instructions"));
                if is_pure { SectionKind::Code } else { SectionKind::of(name, flags) }
            }
            _ => SectionKind::of(name, ""),
        };
        self.previous = std::mem::replace(&mut self.current, next);
    }
}
