//! The figures that have a budget. e2e/bench/figures.ts writes the same lines.

use std::fs::OpenOptions;
use std::io::Write;
use std::{env, fmt};

use anyhow::Result;

/// The variable that names a file in which `cargo xtask bench all` collects the lines.
pub const COLLECTION: &str = "CUTAWAY_FIGURES";

#[derive(Clone, Copy)]
pub enum Budget {
    AtLeast(f64),
    AtMost(f64),
}

/// Prints a figure beside its budget.
pub fn report(what: impl fmt::Display, figure: f64, unit: &str, budget: Budget) -> Result<()> {
    let (is_met, bound, limit) = match budget {
        Budget::AtLeast(limit) => (figure >= limit, "at least", limit),
        Budget::AtMost(limit) => (figure <= limit, "at most", limit),
    };
    let verdict = if is_met { "met" } else { "MISSED" };
    let decimals =
        if figure < 100.0 && figure.fract() != 0.0 { 1 + usize::from(figure < 10.0) } else { 0 };
    let line =
        format!("| {what} | {figure:.decimals$}{unit} | {bound} {limit}{unit} | {verdict} |");
    println!("{line}");
    if let Some(path) = env::var_os(COLLECTION) {
        writeln!(OpenOptions::new().append(true).open(path)?, "{line}")?;
    }
    Ok(())
}
