//! Instructions become text, as `spirv-dis` prints it.
//!
//! Where `spirv-dis` gives up, this goes on in forms that `spirv-as` reads: `!7` for a word that
//! the grammar lacks, and `OpUnknown(opcode, length)` for an instruction.

use std::fmt::Write;

use serde::{Deserialize, Serialize};

use super::binary::{Binary, Header};
use super::grammar::{OperandKind, TableId};
use super::instruction::{Instruction, Operand, string_of};
use super::names::Names;
use super::number::write_decimal;
use crate::text::Span;

/// The column at which opcodes start.
const INDENT: &str = "               ";

/// How a listing writes ids.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Naming {
    /// `%float_1`, `%main`.
    #[default]
    Friendly,
    /// `%7`.
    Raw,
}

impl Naming {
    /// The setting under which a link keeps it.
    pub const SETTING: &str = "spirv.ids";

    /// Its name in links.
    pub fn id(self) -> &'static str {
        match self {
            Self::Friendly => "friendly",
            Self::Raw => "raw",
        }
    }

    /// The naming with this [`id`](Self::id).
    pub fn from_id(id: &str) -> Option<Self> {
        [Self::Friendly, Self::Raw].into_iter().find(|naming| naming.id() == id)
    }
}

/// A module as text.
#[derive(Debug, Default)]
pub struct Listing {
    /// The text. If the module has a fault, the last line is a comment that says so.
    pub text: String,
    /// Where each instruction is written.
    pub spans: Vec<Span>,
}

/// Disassembles a module.
pub fn disassemble(binary: &Binary, naming: Naming) -> Listing {
    let names = match naming {
        Naming::Friendly => Names::friendly(&binary.instructions),
        Naming::Raw => Names::raw(),
    };
    let Header { bound, schema, .. } = binary.header;
    let (version, generator) = (version_name(binary.header), generator_name(binary.header));
    let mut text = String::with_capacity(binary.instructions.len() * 48);
    _ = write!(text, "; SPIR-V\n; Version: {version}\n; Generator: {generator}\n");
    _ = write!(text, "; Bound: {bound}\n; Schema: {schema}\n");
    let mut result = String::new();
    let mut spans = Vec::with_capacity(binary.instructions.len());
    for instruction in &binary.instructions {
        result.clear();
        if let Some(id) = instruction.result() {
            result.push('%');
            names.write(id, &mut result);
            result.push_str(" = ");
        }
        text.push_str(INDENT.get(result.len()..).unwrap_or_default());
        let start = text.len();
        text.push_str(&result);
        write_instruction(instruction, &names, &mut text);
        spans.push(Span::new(start, text.len()));
        text.push('\n');
    }
    if let Some(fault) = &binary.fault {
        _ = writeln!(text, "; error {fault}");
    }
    Listing { text, spans }
}

fn write_instruction(instruction: &Instruction, names: &Names, out: &mut String) {
    out.push_str(instruction.name());
    if instruction.entry().is_none() {
        _ = write!(out, "({}, {})", instruction.opcode_number(), instruction.words().len());
        instruction.in_words().iter().for_each(|word| _ = write!(out, " {word}"));
        return;
    }
    // After a raw word, an assembler recognises only ids and strings, by their spelling.
    let mut raw = false;
    for operand in instruction.operands().filter(|operand| operand.kind != OperandKind::Result) {
        raw |= operand.kind == OperandKind::Raw;
        if raw && !operand.kind.is_id() && operand.kind != OperandKind::String {
            operand.words.iter().for_each(|word| _ = write!(out, " !{word}"));
        } else {
            out.push(' ');
            write_operand(operand, names, out);
        }
    }
}

/// Writes one operand.
fn write_operand(operand: Operand<'_>, names: &Names, out: &mut String) {
    let word = operand.word();
    let name = |table: TableId| table.entry(word).map_or("", |entry| entry.name);
    match operand.kind {
        OperandKind::ResultType | OperandKind::Result | OperandKind::Id => {
            out.push('%');
            names.write(word, out);
        }
        OperandKind::Number(number) => number.write(operand.words, out),
        OperandKind::String => {
            let escaped = string_of(operand.words).replace('\\', "\\\\").replace('"', "\\\"");
            out.extend(["\"", &escaped, "\""]);
        }
        OperandKind::Mask(table) if word != 0 => {
            table.bits(word).flatten().for_each(|bit| out.extend([bit.name, "|"]));
            out.pop();
        }
        OperandKind::Enum(table) | OperandKind::Mask(table) => out.push_str(name(table)),
        OperandKind::Opcode => out.push_str(name(TableId::OPCODES).get(2..).unwrap_or_default()),
        OperandKind::Raw => {
            out.push('!');
            write_decimal(word.into(), out);
        }
    }
}

/// `1.6`.
pub fn version_name(header: Header) -> String {
    format!("{}.{}", header.version >> 16 & 0xff, header.version >> 8 & 0xff)
}

/// The producer as Khronos has registered it, and its version.
pub fn generator_name(header: Header) -> String {
    let (number, version) = (header.generator >> 16, header.generator & 0xffff);
    let name = match number {
        0 => "Khronos",
        6 => "Khronos LLVM/SPIR-V Translator",
        7 => "Khronos SPIR-V Tools Assembler",
        8 => "Khronos Glslang Reference Front End",
        13 => "Google Shaderc over Glslang",
        14 => "Google spiregg",
        15 => "Google rspirv",
        17 => "Khronos SPIR-V Tools Linker",
        18 => "Wine VKD3D Shader Compiler",
        21 => "Google Clspv",
        22 => "LLVM MLIR SPIR-V Serializer",
        23 => "Google Tint Compiler",
        24 => "Google ANGLE Shader Compiler",
        27 => "Embark Studios Rust GPU Compiler Backend",
        28 => "gfx-rs community Naga",
        31 => "Google Skia SkSL",
        40 => "Khronos Slang Compiler",
        41 => "Zig Software Foundation Zig Compiler",
        43 => "LLVM LLVM SPIR-V Backend",
        _ => return format!("Unknown({number}); {version}"),
    };
    format!("{name}; {version}")
}
