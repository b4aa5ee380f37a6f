//! Flags to add. Each applies to the whole file.

use cutaway_core::advice::Sentence;
use cutaway_core::sentence;
use cutaway_core::workspace::Language;

use crate::edit;
use crate::evidence::Evidence;
use crate::trial::Candidate;

fn adding(flags: &[&str], promise: impl Into<Sentence>) -> Candidate {
    Candidate {
        title: sentence!["Compile with ", Sentence::code(flags.join(" "))],
        promise: promise.into(),
        patch: edit::flags(flags),
    }
}

/// Turns the vectoriser on, or lets the code grow.
pub fn optimise(evidence: &Evidence) -> Vec<Vec<Candidate>> {
    let promise = "The flag needs no promise, but the code may be larger.";
    let is_off = evidence.compiler.flags().iter().any(|flag| flag == "-fno-vectorize");
    let wanted = match (evidence.language(), evidence.optimisation_level()) {
        _ if is_off => "-fvectorize",
        (_, "3") => return Vec::new(),
        (Language::Rust, _) => "-Copt-level=3",
        (_, "2" | "fast") => return Vec::new(),
        _ => "-O2",
    };
    vec![vec![adding(&[wanted], promise)]]
}

/// Names processors with more vector instructions than the module is compiled for.
pub fn widen(evidence: &Evidence) -> Vec<Vec<Candidate>> {
    /// Each architecture's next steps: the feature that shows it is taken, its name, and what it needs.
    const STEPS: [(&str, &str, &str, &str); 4] = [
        ("x86_64", "+avx2", "x86-64-v3", "AVX2 and FMA"),
        ("x86_64", "+avx512f", "x86-64-v4", "AVX-512"),
        ("aarch64", "+sve", "armv8.2-a+sve", "SVE"),
        ("riscv64", "+zve64d", "rv64gcv", "the vector extension"),
    ];
    let (is_rust, module) = (evidence.language() == Language::Rust, &evidence.machine);
    let mut steps = Vec::from_iter(
        STEPS.into_iter().filter(|it| module.contains(&format!("triple = \"{}-", it.0))),
    );
    let is_taken = |it: &(&str, &str, &str, &str)| {
        module.contains(it.1) || module.contains(&format!("\"{}\"", it.2))
    };
    steps.drain(..steps.iter().rposition(is_taken).map_or(0, |last| last + 1));
    // rustc names a processor without its features, so a user's own choice is left alone.
    let has_choice = evidence
        .compiler
        .flags()
        .iter()
        .any(|it| it.contains("target-cpu") && !it.contains("x86-64"));
    steps.retain(|it| !is_rust || (it.0 == "x86_64" && !has_choice));
    let tier = |(_, _, name, needs)| {
        let flag = if is_rust { format!("-Ctarget-cpu={name}") } else { format!("-march={name}") };
        let rounding = if is_rust {
            ""
        } else {
            " A multiplication and an addition may be fused, and so round differently."
        };
        vec![adding(
            &[&flag],
            format!("You promise that the program runs only on processors with {needs}.{rounding}"),
        )]
    };
    steps.into_iter().map(tier).collect()
}

pub fn no_math_errno() -> Candidate {
    let promise = sentence![
        "You promise that nothing reads ",
        Sentence::code("errno"),
        " after this file calls a mathematical function.",
    ];
    adding(&["-fno-math-errno"], promise)
}

pub fn associative_math() -> Candidate {
    let promise = "Every sum and product of floats in the file may round differently, and a zero \
        may change its sign.";
    adding(&["-fassociative-math", "-fno-signed-zeros", "-fno-trapping-math"], promise)
}

pub fn finite_math() -> Candidate {
    let promise = "You promise that no float in the file is ever a NaN or infinite, and that the \
        sign of a zero does not matter.";
    adding(&["-ffinite-math-only", "-fno-signed-zeros"], promise)
}
