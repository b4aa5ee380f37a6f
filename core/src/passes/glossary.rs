//! What the common passes do, in a sentence each.

/// Each line has names, as [`describe`] simplifies them, then a colon and the sentence.
const GLOSSARY: &str = include_str!("glossary.txt");

/// A sentence about a pass, by the name that its dump gives.
pub fn describe(pass: &str) -> Option<&'static str> {
    // MLIR and LLVM's machine passes give a title, and then their flag in brackets.
    let flag = pass.rsplit_once(" (").map_or(pass, |(_, flag)| flag.trim_end_matches(')'));
    let name = flag.trim_end_matches("Pass").to_ascii_lowercase();
    let mut entries = GLOSSARY.lines().filter_map(|line| line.split_once(": "));
    entries.find(|(names, _)| names.split(' ').any(|it| it == name)).map(|(_, sentence)| sentence)
}
