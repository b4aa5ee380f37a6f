//! `cutaway disassemble` and `cutaway assemble`.

use std::io::Write;
use std::path::PathBuf;
use std::rc::Rc;

use anyhow::{Context, bail};
use cutaway_core::formats::spirv::assemble::assemble;
use cutaway_core::formats::spirv::disassemble::{Naming, disassemble};
use cutaway_core::formats::spirv::input::{Input, parse};
use cutaway_core::formats::{self, Mangled};
use cutaway_core::text::{Diagnostic, Lines};

use super::source::Source;

/// Prints a SPIR-V module as text, as `spirv-dis` does
#[derive(clap::Args)]
pub struct Disassemble {
    /// Writes ids as numbers, in place of friendly names
    #[arg(long)]
    raw_id: bool,
    /// A binary, its words as hex or as a C array, or assembly; `-` is standard input
    file: Source,
}

impl Disassemble {
    pub fn run(self, out: &mut dyn Write) -> anyhow::Result<()> {
        let file = &self.file;
        let binary = match read(file, file.read()?)? {
            Content::Spirv(Input::Words(binary)) => binary,
            Content::Spirv(Input::Text(text)) => {
                let parsed = parse(&text);
                refuse_faults(file, &text, &parsed.diagnostics)?;
                parsed.binary
            }
            Content::OtherText(_) => {
                bail!("{file} is not SPIR-V: it does not start with the word 0x07230203")
            }
        };
        let naming = if self.raw_id { Naming::Raw } else { Naming::Friendly };
        out.write_all(disassemble(&binary, naming).text.as_bytes())?;
        binary.fault.map_or(Ok(()), |fault| bail!("{file}: {fault}"))
    }
}

/// Turns SPIR-V text into a binary, as `spirv-as --preserve-numeric-ids` does
#[derive(clap::Args)]
pub struct Assemble {
    /// Assembly, or a module's words as hex or as a C array; `-` is standard input
    file: Source,
    /// The file to write; `-` is standard output
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
}

impl Assemble {
    pub fn run(self, out: &mut dyn Write) -> anyhow::Result<()> {
        let bytes = binary(&self.file, self.file.read()?)?;
        if self.output.as_os_str() == "-" {
            return Ok(out.write_all(&bytes)?);
        }
        let written = std::fs::write(&self.output, bytes);
        written.with_context(|| format!("cannot write {}", self.output.display()))
    }
}

/// The module in a file's bytes, however it is written there, as a binary.
pub fn binary(file: &Source, bytes: Vec<u8>) -> anyhow::Result<Vec<u8>> {
    let assembled = |text: &str| {
        let assembly = assemble(text);
        refuse_faults(file, text, &assembly.diagnostics).map(|()| assembly.words)
    };
    let words = match read(file, bytes)? {
        Content::Spirv(Input::Words(binary)) => match &binary.fault {
            Some(fault) => bail!("{file}: {fault}"),
            None => binary.to_words(),
        },
        Content::Spirv(Input::Text(text)) => assembled(&text)?,
        Content::OtherText(text) => assembled(&text)?,
    };
    Ok(words.into_iter().flat_map(u32::to_le_bytes).collect())
}

enum Content {
    Spirv(Input<'static>),
    /// A text in which no line starts with a known opcode.
    OtherText(Rc<String>),
}

fn read(file: &Source, bytes: Vec<u8>) -> anyhow::Result<Content> {
    if let Some(input) = Input::in_binary(&bytes) {
        return Ok(Content::Spirv(input));
    }
    let text = Rc::new(formats::decode(bytes).with_context(|| file.to_string())?);
    match Input::in_text(&text) {
        Some(Input::Words(binary)) => Ok(Content::Spirv(Input::Words(binary))),
        Some(Input::Text(text)) => Ok(Content::Spirv(Input::Text(text.into_owned().into()))),
        None => {
            if let Some(mangled) = Mangled::diagnose(&text) {
                refuse_faults(file, &text, &[mangled.cause])?;
            }
            Ok(Content::OtherText(text))
        }
    }
}

fn refuse_faults(file: &Source, text: &str, faults: &[Diagnostic]) -> anyhow::Result<()> {
    if faults.is_empty() {
        return Ok(());
    }
    let lines = Lines::new(text);
    for fault in faults {
        let (line, column) = lines.position(fault.span.start);
        eprintln!("{file}:{line}:{column}: {}: {}", fault.severity, fault.message);
    }
    bail!("{file} cannot be assembled")
}
