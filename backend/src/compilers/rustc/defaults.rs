//! The flags that make a file on its own compile, with its functions in the output.
//!
//! They change as little of the code as they can. `-Clink-dead-code` keeps every function, but also
//! keeps the library's from being internal, which changes what is inlined. So it is the last resort.

use cutaway_core::text::Severity;

use super::Flags;
use super::outline::Outline;
use crate::compilers::diagnostics;

/// Lets a stable rustc take `-Z` flags.
pub const ENVIRONMENT: (&str, &str) = ("RUSTC_BOOTSTRAP", "1");

const KEEP_PUBLIC_FUNCTIONS: [&str; 2] = [
    // An optimised library leaves its small functions to the crates that call them.
    "-Zcross-crate-inline-threshold=never",
    // Of two functions that optimise to the same code, one would become an alias.
    "-Zmerge-functions=disabled",
];
/// [`ENVIRONMENT`] would bring the nightly compiler's symbols with it.
const STABLE_SYMBOLS: [&str; 2] = ["-Zunstable-options", "-Csymbol-mangling-version=legacy"];
const KEEP_ALL_FUNCTIONS: &str = "-Clink-dead-code";

/// The newest first.
const EDITIONS: [&str; 2] = ["--edition=2024", "--edition=2021"];

/// Makes rustc print its IR and stop before LLVM's passes.
const TRIAL: [&str; 6] = [
    "--error-format=short",
    "-Ccodegen-units=1",
    "-Cno-prepopulate-passes",
    "--emit=llvm-ir",
    "-o",
    "-",
];

/// What came of a run with the flags of [`TRIAL`].
pub struct Trial {
    errors: usize,
    has_function: bool,
}

impl Trial {
    pub fn read(ir: &[u8], log: &str) -> Self {
        Self {
            errors: diagnostics::read(log).filter(|it| it.severity == Severity::Error).count(),
            has_function: ir.split(|&byte| byte == b'\n').any(|line| line.starts_with(b"define ")),
        }
    }
}

/// The flags that go before the user's. `try_with` runs rustc on the source with the given flags.
pub fn choose(
    source: &str,
    flags: &[String],
    try_with: impl Fn(Vec<String>) -> Option<Trial>,
) -> Vec<String> {
    // rustc refuses most long options if they are given twice.
    let is_given = |name: &str| flags.iter().any(|flag| flag.starts_with(name));
    let outline = Outline::of(source);
    let mut chosen = Vec::new();
    if !is_given("--crate-type") && !outline.has_attribute("crate_type") {
        chosen.push(if outline.is_program() { "--crate-type=bin" } else { "--crate-type=lib" });
    }
    if !is_given("--crate-name") && !outline.has_attribute("crate_name") {
        chosen.push("--crate-name=example");
    }
    chosen.extend(KEEP_PUBLIC_FUNCTIONS.into_iter().chain(STABLE_SYMBOLS));

    let passed = Flags::read(flags).passed;
    let try_edition = |edition: Option<&str>| {
        let all = chosen.iter().copied().chain(edition).chain(passed.iter().map(String::as_str));
        try_with(all.chain(TRIAL).map(str::to_owned).collect())
    };
    let [newest, older] = EDITIONS;
    let mut edition = (!is_given("--edition")).then_some(newest);
    let mut trial = try_edition(edition);
    if let Some(Trial { errors: errors @ 1.., .. }) = trial
        && edition.is_some()
        && let Some(better) = try_edition(Some(older)).filter(|other| other.errors < errors)
    {
        (edition, trial) = (Some(older), Some(better));
    }
    chosen.extend(edition);

    // A program exports nothing, so its `pub` keeps nothing.
    let loses_public_functions = outline.is_program() && outline.has_public_function;
    if loses_public_functions || trial.is_some_and(|it| it.errors == 0 && !it.has_function) {
        chosen.push(KEEP_ALL_FUNCTIONS);
    }
    if !is_given("--error-format") {
        chosen.push("--error-format=short");
    }
    chosen.into_iter().map(str::to_owned).collect()
}
