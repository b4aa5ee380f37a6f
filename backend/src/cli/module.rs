//! Opening the IR that a command is given, and telling what is wrong with it.

use anyhow::{Context, bail, ensure};
use cutaway_core::formats::{self, Module};
use cutaway_core::text::{Diagnostic, Lines};
use cutaway_core::view::names::Demangler;
use cutaway_core::view::panel::count;

use super::source::Source;

/// How many diagnostics are printed, errors first.
const SHOWN: usize = 20;
/// How many functions a message suggests.
const SUGGESTED: usize = 10;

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

/// The function with this symbol, or else the only one with this demangled name.
pub fn find_function(module: &dyn Module, name: Option<&str>) -> anyhow::Result<usize> {
    let (symbols, demangler) = (module.symbols(), Demangler::of(module.text()));
    if symbols.is_empty() {
        bail!("no function has a body");
    }
    let Some(name) = name else { return Ok(0) };
    let bare = name.strip_prefix('@').unwrap_or(name);
    if let Some(index) = symbols.iter().position(|each| each.name == name || each.name == bare) {
        return Ok(index);
    }
    let reads_so =
        |symbol: &str| demangler.label(symbol) == name || demangler.short_name(symbol) == name;
    let all = 0..symbols.len();
    let matching: Vec<_> = all.clone().filter(|&index| reads_so(&symbols[index].name)).collect();
    let listed = |indices: Vec<usize>| {
        let names = indices.iter().take(SUGGESTED).map(|&index| symbols[index].name.as_str());
        names.chain((indices.len() > SUGGESTED).then_some("…")).collect::<Vec<_>>().join(", ")
    };
    match matching[..] {
        [only] => Ok(only),
        [] => bail!("no function `{name}` has a body; these do: {}", listed(all.collect())),
        _ => bail!("several functions are called `{name}`: {}", listed(matching)),
    }
}
