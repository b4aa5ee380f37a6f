//! Opening the IR that a command is given, and telling what is wrong with it.

use anyhow::{Context, ensure};
use cutaway_core::formats::{self, Module};
use cutaway_core::text::{Diagnostic, Lines};
use cutaway_core::view::panel::count;

use super::source::Source;

/// How many diagnostics are printed, errors first.
const SHOWN: usize = 20;

pub struct Opened {
    pub module: Box<dyn Module>,
    name: String,
}

impl Opened {
    pub fn read(source: &Source) -> anyhow::Result<Self> {
        let name = source.to_string();
        let module = formats::open(source.read()?).with_context(|| name.clone())?;
        Ok(Self { module, name })
    }

    /// Prints diagnostics with their positions, and refuses the input if one is an error.
    pub fn report(&self, diagnostics: &[Diagnostic]) -> anyhow::Result<()> {
        if diagnostics.is_empty() {
            return Ok(());
        }
        let lines = Lines::new(self.module.text());
        let (errors, others): (Vec<_>, Vec<_>) =
            diagnostics.iter().partition(|each| each.is_error());
        for Diagnostic { severity, span, message, .. } in errors.iter().chain(&others).take(SHOWN) {
            let (line, column) = lines.position(span.start);
            eprintln!("{}:{line}:{column}: {severity}: {message}", self.name);
        }
        ensure!(errors.is_empty(), "{} has {}", self.name, count(errors.len(), "error"));
        Ok(())
    }
}
