//! rustc. A file is a library crate of the latest edition, unless the flags say otherwise.

use cutaway_core::workspace::{Language, OutputKind};

use super::{Call, Family, Job, OUTPUT_OPTION, Stop};

/// Optional: it comes with the toolchain that builds Cutaway, but not with the compilers alone.
pub const FAMILY: Family =
    Family { program: "rustc", languages: &[Language::Rust], package: None, compile };

/// rustc refuses each of these if it is given twice.
const DEFAULTS: [(&str, &str); 4] = [
    ("--crate-type", "lib"),
    ("--crate-name", "example"),
    ("--edition", "2024"),
    ("--error-format", "short"),
];

fn compile(job: &mut Job) -> Result<(), Stop> {
    let assembly = job.option(OUTPUT_OPTION) == Some("assembly");
    let (name, label, kind) = match assembly {
        true => ("assembly", "assembly", OutputKind::Assembly),
        false => ("ir", "LLVM IR", OutputKind::Ir),
    };
    let call = emitting(job, assembly);
    let text = String::from_utf8_lossy(&job.run(&call)?).into_owned();
    job.output(name, label, kind, job.without_folder(&text).into(), &call)
}

/// The flags for a file on its own, apart from those that `flags` has already.
pub fn defaults(flags: &[String]) -> impl Iterator<Item = String> {
    let is_open = |(name, _): &(&str, &str)| !flags.iter().any(|flag| flag.starts_with(name));
    DEFAULTS.into_iter().filter(is_open).map(|(name, value)| format!("{name}={value}"))
}

/// The command that prints the crate's IR, or its assembly.
pub fn emitting(job: &Job, assembly: bool) -> Call {
    let has_debug_info = job.flags().iter().any(|flag| flag == "-g");
    job.compiler()
        .args(defaults(job.flags()))
        .args((!has_debug_info).then_some("-Cdebuginfo=line-tables-only"))
        .args(job.flags())
        .args(["-Ccodegen-units=1", if assembly { "--emit=asm" } else { "--emit=llvm-ir" }])
        .args(["-o", "-", job.source()])
}
