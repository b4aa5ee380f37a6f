//! What a profile needs of the compiler: a unit's footprints, and the meaning of its counters.

use cutaway_core::formats::{self, Module};
use cutaway_core::heat::{Basis, Estimates, Footprint, Profile, Sample, SourceLine};
use cutaway_core::ir::SourcePosition;
use cutaway_core::view::heat::{self, LoopLines};

use crate::compiler::{Compiler, Run, ToolError};

/// These turn the warnings of counters that no longer fit into errors: the front end's, and LLVM's.
const STRICT: [&str; 2] = ["-Werror=profile-instr-out-of-date", "-Werror=backend-plugin"];

/// The lines that each function of a unit has code from, by the loops that they are in.
pub fn footprints(
    compiler: &dyn Compiler,
    loops: &[LoopLines],
) -> Result<Vec<Footprint>, ToolError> {
    let (module, report) = estimate(compiler, Vec::new())?;
    Ok(heat::footprints(&*module, &Estimates::read(&report), loops))
}

/// How many operations of each line of a unit ran, by the `.profdata` at a path.
///
/// A counter is known only by its place in the compiler's own walk of a function. So the unit is
/// compiled with the counters, and LLVM is asked how often each block then runs.
pub fn read_counters(
    compiler: &dyn Compiler,
    name: &str,
    path: &str,
) -> Result<Profile, ToolError> {
    let flags = |more: &[&str]| {
        let using = format!("-fprofile-use={path}");
        Vec::from_iter([using].into_iter().chain(more.iter().map(|&flag| flag.to_owned())))
    };
    let ((module, report), is_stale) = match estimate(compiler, flags(&STRICT)) {
        Err(ToolError::Failed { .. }) => (estimate(compiler, flags(&["-w"]))?, true),
        strictly => (strictly?, false),
    };
    let (estimates, mut samples) = (Estimates::read(&report), Vec::new());
    for (index, symbol) in module.symbols().iter().enumerate() {
        let Some(function) = module.function(index) else { continue };
        let Some(frequencies) = estimates.of(&symbol.name, &function) else { continue };
        for (&op, stack) in &module.notes(&function).positions {
            let count = function.code.ir.block_of(op).and_then(|it| frequencies.counts.get(&it));
            let line =
                |at: &SourcePosition| SourceLine { file: at.file.to_string(), line: at.line };
            let stack = stack.iter().map(line).collect();
            samples.push(Sample {
                stack,
                weight: count.copied().unwrap_or(0),
                ..Sample::default()
            });
        }
    }
    let caveat = "The profile does not fit this source: the control flow of some functions has \
        changed since. Their counters are left out.";
    Ok(Profile {
        caveat: is_stale.then(|| caveat.to_owned()),
        ..Profile::new(name, Basis::Counts, samples)
    })
}

/// The module with some more flags, and what `opt` says of its frequencies.
fn estimate(
    compiler: &dyn Compiler,
    flags: Vec<String>,
) -> Result<(Box<dyn Module>, String), ToolError> {
    let text = compiler.compile(&Run { flags, ..Run::default() })?.module;
    let report = compiler.opt(&text, &[Estimates::PASSES, "-disable-output"])?.stderr;
    let module =
        formats::open(text.into()).map_err(|it| ToolError::Failed { log: it.to_string() })?;
    Ok((module, report))
}
