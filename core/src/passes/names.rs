//! What a pass is called in `opt -passes=`, and how much it matters to a reader of a timeline.

use super::glossary;

/// Each line has a class as [`glossary::key`] gives it, and then the names that `opt` has for it.
/// A name that is a part of its class, but for its hyphens, needs no line.
const OPT_NAMES: &str = include_str!("opt_names.txt");

/// The passes that reshape a function most, each with its label. The first matter most.
const LANDMARKS: &[(&str, &[&str])] = &[
    ("vectorising", &["loopvectorize", "affine-super-vectorize"]),
    (
        "inlining",
        &["inliner", "moduleinliner", "alwaysinliner", "inline", "inline-entry-points-exhaustive"],
    ),
    ("unrolling", &["loopunroll", "loopunrollandjam", "loop-unroll", "affine-loop-unroll"]),
    ("full unrolling", &["loopfullunroll"]),
    ("SLP vectorising", &["slpvectorizer"]),
    ("loop idiom", &["loopidiomrecognize"]),
    ("loop deletion", &["loopdeletion"]),
    ("unswitching", &["simpleloopunswitch", "loop-unswitch"]),
    ("distribution", &["loopdistribute"]),
    ("bufferising", &["one-shot-bufferize"]),
    ("selection", &["x86-isel", "aarch64-isel", "riscv-isel", "amdgpu-isel", "nvptx-isel"]),
    ("registers", &["greedy", "regallocfast"]),
    ("SSA", &["sroa", "promote", "mem2reg", "ssa-rewrite"]),
    ("rotation", &["looprotate"]),
    ("LICM", &["licm", "loop-invariant-code-motion", "affine-loop-invariant-code-motion"]),
    ("GVN", &["gvn", "newgvn"]),
    ("scheduling", &["machine-scheduler"]),
];

/// The passes that only bring IR into the form that others expect, or record what is known of it.
const HOUSEKEEPING: &[&str] = &[
    "alignmentfromassumptions",
    "amdgpuattributor",
    "annotation2metadata",
    "assignmenttracking",
    "forcefunctionattrs",
    "inferalignment",
    "inferfunctionattrs",
    "lcssa",
    "loopsimplify",
    "lowerexpectintrinsic",
    "postorderfunctionattrs",
    "reconcile-unrealized-casts",
    "reversepostorderfunctionattrs",
];

/// A pass that reshapes a function.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Landmark {
    /// What it does, in a word or two.
    pub label: &'static str,
    /// Lower for one that matters more.
    pub rank: usize,
}

/// The landmark that a pass is, by the name that its dump gives.
pub fn landmark(pass: &str) -> Option<Landmark> {
    let key = glossary::key(pass);
    let rank = LANDMARKS.iter().position(|(_, passes)| passes.contains(&&*key))?;
    Some(Landmark { label: LANDMARKS[rank].0, rank })
}

/// Whether a pass changes nothing that a program does.
pub fn is_housekeeping(pass: &str) -> bool {
    HOUSEKEEPING.contains(&&*glossary::key(pass))
}

/// Whether a pass first brings each loop into LLVM's simple form, and so may change a function in
/// which it then does nothing.
pub fn simplifies_loops_first(pass: &str) -> bool {
    matches!(&*glossary::key(pass), "loopvectorize" | "loopunroll")
}

/// Whether each of some words is in a pass's name, in its name for `opt`, in its label or in its
/// description. Case and hyphens do not count.
pub fn is_found_by(pass: &str, words: &str) -> bool {
    let key = glossary::key(pass);
    let mut rows = OPT_NAMES.lines().filter_map(|line| line.split_once(' '));
    let for_opt = rows.find(|&(class, _)| class == key).map(|(_, names)| names);
    let texts = [Some(pass), for_opt, landmark(pass).map(|it| it.label), glossary::describe(pass)];
    let bare = |text: &str| text.to_ascii_lowercase().replace(['-', '_'], "");
    let text = bare(&Vec::from_iter(texts.into_iter().flatten()).join(" "));
    bare(words).split_whitespace().all(|word| text.contains(word))
}
