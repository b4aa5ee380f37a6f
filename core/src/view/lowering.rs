//! Pipelines that take MLIR's upstream dialects part of the way to LLVM IR, or all of it.

/// The choice that runs no pass.
const NONE: &str = "As written";
/// What flags of the user's own are called.
const OTHER: &str = "Your flags";

/// Each stage, with the flags that it adds to those of the stages before it.
const STAGES: [(&str, &str); 5] = [
    (
        "To buffers",
        "'--one-shot-bufferize=bufferize-function-boundaries \
         function-boundary-type-conversion=identity-layout-map'",
    ),
    ("To loops", "--convert-linalg-to-loops --convert-vector-to-scf"),
    ("To blocks", "--expand-strided-metadata --lower-affine --convert-scf-to-cf"),
    ("To the llvm dialect", "--convert-to-llvm --reconcile-unrealized-casts --canonicalize --cse"),
    ("To LLVM IR", "--mlir-to-llvmir"),
];

/// What can be chosen, where these are the flags.
pub fn choices(flags: &str) -> impl Iterator<Item = &'static str> + use<> {
    let other = (chosen(flags) == OTHER).then_some(OTHER);
    [NONE].into_iter().chain(STAGES.map(|stage| stage.0)).chain(other)
}

/// The choice that gives these flags.
pub fn chosen(flags: &str) -> &'static str {
    let mut labels = [NONE].into_iter().chain(STAGES.map(|stage| stage.0));
    labels.find(|label| flags_of(label) == flags.trim()).unwrap_or(OTHER)
}

/// `mlir-opt`'s flags for a choice.
pub fn flags_of(label: &str) -> String {
    let stages = STAGES.iter().position(|stage| stage.0 == label).map_or(0, |last| last + 1);
    STAGES.map(|stage| stage.1)[..stages].join(" ")
}
