//! What the common passes do, in a sentence each.

/// Each line has names, as [`key`] simplifies them, then a colon and the sentence.
const GLOSSARY: &str = include_str!("glossary.txt");

/// What tables call a pass, by the name that its dump gives.
pub(super) fn key(pass: &str) -> String {
    // MLIR and LLVM's machine passes give a title, and then their flag in brackets.
    let flag = pass.rsplit_once(" (").map_or(pass, |(_, flag)| flag.trim_end_matches(')'));
    flag.trim_end_matches("Pass").to_ascii_lowercase()
}

/// A sentence about a pass, by the name that its dump gives.
pub fn describe(pass: &str) -> Option<&'static str> {
    let name = key(pass);
    let mut entries = GLOSSARY.lines().filter_map(|line| line.split_once(": "));
    entries.find(|(names, _)| names.split(' ').any(|it| it == name)).map(|(_, sentence)| sentence)
}
