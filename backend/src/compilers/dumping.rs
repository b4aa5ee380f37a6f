//! How to make LLVM print its IR between passes, and how to read any such log as it comes.

use std::io::{self, BufRead, BufReader, Read};

use cutaway_core::passes::Gaps;
use cutaway_core::passes::log::Header;

/// How many of a compiler's complaints are kept.
const MAX_COMPLAINTS: usize = 20;

/// The passes of LLVM that can invalidate their unit, as logs name them and as flags do.
const INVALIDATING: [(&str, &str); 8] = [
    ("CoroSplitPass", "coro-split"),
    ("InlinerPass", "inline"),
    ("LoopDeletionPass", "loop-deletion"),
    ("LoopFlattenPass", "loop-flatten"),
    ("LoopFullUnrollPass", "loop-unroll-full"),
    ("LoopSimplifyCFGPass", "loop-simplifycfg"),
    ("LoopUnrollAndJamPass", "loop-unroll-and-jam"),
    ("SimpleLoopUnswitchPass", "simple-loop-unswitch"),
];

/// How much a log has to show.
#[derive(Clone, Copy)]
pub enum Scope<'a> {
    /// Which runs changed anything. Each dump is as small as it comes.
    Headers,
    /// One function before and after each change, in its whole module: the analyses need its
    /// attributes and metadata. The gaps are those that an earlier log had.
    Function(&'a str, &'a Gaps),
}

/// The options that make LLVM dump what its passes change, as `opt` takes them.
///
/// `-print-changed` is several times as fast as `-print-after-all`, but after a pass that
/// invalidates its unit it prints only the pass's name. What that pass did shows in the dump before
/// the next change, so `-print-after` is needed only where two such passes follow each other, or
/// where one makes the last change.
pub fn llvm_flags(scope: Scope) -> Vec<String> {
    let mut flags = vec!["-print-changed".to_owned(), "-print-pass-numbers".to_owned()];
    let Scope::Function(function, gaps) = scope else { return flags };
    flags.extend(["-print-before-changed", "-print-module-scope"].map(String::from));
    if can_be_listed(function) {
        let others = gaps.symbols.iter().map(String::as_str).filter(|name| can_be_listed(name));
        let functions = Vec::from_iter([function].into_iter().chain(others));
        flags.push(format!("-filter-print-funcs={}", functions.join(",")));
    }
    let unseen = INVALIDATING.iter().filter(|(pass, _)| gaps.passes.contains(*pass));
    let unseen = Vec::from_iter(unseen.map(|(_, flag)| *flag));
    if !unseen.is_empty() {
        flags.push(format!("-print-after={}", unseen.join(",")));
    }
    flags
}

/// LLVM splits the list at commas, and rustc at spaces. A function that has a number has no name.
pub(super) fn can_be_listed(function: &str) -> bool {
    !function.contains(|it: char| it == ',' || it == '\0' || it.is_whitespace())
        && !function.bytes().all(|it| it.is_ascii_digit())
}

/// Hands over the text of each entry of a log once it is whole, and returns the errors among its
/// lines.
pub fn read(
    log: impl Read,
    mut take: impl FnMut(String) -> io::Result<()>,
) -> io::Result<Vec<String>> {
    let (mut log, mut complaints) = (BufReader::with_capacity(1 << 16, log), Vec::new());
    let (mut entry, mut bytes) = (Vec::new(), Vec::new());
    while log.read_until(b'\n', &mut bytes)? > 0 {
        // Most lines are instructions or metadata.
        if !bytes.starts_with(b"  ") && !bytes.starts_with(b"!") {
            let line = String::from_utf8_lossy(&bytes);
            if Header::read(&line).is_some() {
                take(text_of(std::mem::take(&mut entry)))?;
            } else if complaints.len() < MAX_COMPLAINTS && is_complaint(&line) {
                complaints.push(line.trim_end().to_owned());
            }
        }
        entry.append(&mut bytes);
    }
    take(text_of(entry))?;
    Ok(complaints)
}

fn text_of(bytes: Vec<u8>) -> String {
    String::from_utf8(bytes)
        .unwrap_or_else(|it| String::from_utf8_lossy(it.as_bytes()).into_owned())
}

/// Lines of IR are indented, or start with a sigil.
fn is_complaint(line: &str) -> bool {
    !line.starts_with([' ', '@', '!'])
        && (line.starts_with("error") || line.starts_with("opt: ") || line.contains(": error"))
}
