//! `cutaway disassemble` and `cutaway assemble`.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, bail};
use cutaway_core::formats::OpenError;
use cutaway_core::formats::spirv::assemble::assemble;
use cutaway_core::formats::spirv::disassemble::{Naming, disassemble};
use cutaway_core::formats::spirv::input::{Input, parse};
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
        let (file, bytes) = (&self.file, self.file.read()?);
        let binary = match Input::recognise(&bytes) {
            Some(Input::Words(binary)) => binary,
            Some(Input::Text(text)) => {
                let parsed = parse(text);
                refuse_faults(file, text, &parsed.diagnostics)?;
                parsed.binary
            }
            None => bail!("{file} is not SPIR-V: it does not start with the word 0x07230203"),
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
        let (file, bytes) = (&self.file, self.file.read()?);
        let words = if let Some(Input::Words(binary)) = Input::recognise(&bytes) {
            binary.fault.as_ref().map_or(Ok(binary.to_words()), |fault| bail!("{file}: {fault}"))?
        } else {
            let text = str::from_utf8(&bytes).map_err(|bad| OpenError::NotText(bad.valid_up_to()));
            let text = text.with_context(|| file.to_string())?;
            let assembly = assemble(text);
            refuse_faults(file, text, &assembly.diagnostics)?;
            assembly.words
        };
        let bytes: Vec<u8> = words.into_iter().flat_map(u32::to_le_bytes).collect();
        if self.output.as_os_str() == "-" {
            return Ok(out.write_all(&bytes)?);
        }
        let written = std::fs::write(&self.output, bytes);
        written.with_context(|| format!("cannot write {}", self.output.display()))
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
