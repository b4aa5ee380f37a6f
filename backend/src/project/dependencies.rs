//! Asks the user's own build which files it reads.
//!
//! This compiler is not in the sandbox. It is given only the file on disk and the flags of the
//! command line, never anything from a request.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

/// Lists the headers, also the missing ones, and writes nothing. No GPU's SDK is needed for that.
const LISTING: [&str; 10] =
    ["-M", "-MG", "-MF", "-", "-o", "/dev/null", "-w", "-nogpuinc", "-nogpulib", "-"];

/// The files that a source in `folder` includes, as clang finds them from there.
pub fn of(
    source: &[u8],
    language: &str,
    clang: &Path,
    flags: &[String],
    folder: &Path,
) -> Vec<PathBuf> {
    let mut command = Command::new(clang);
    command.args(["-x", language]).args(flags).args(LISTING).current_dir(folder);
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
    let Ok(mut clang) = command.spawn() else { return Vec::new() };
    // Clang reads all of its input before it writes. If it ends early, the compile will say why.
    clang.stdin.take().map(|mut input| input.write_all(source));
    let rule = clang.wait_with_output().map(|output| output.stdout).unwrap_or_default();
    prerequisites(&String::from_utf8_lossy(&rule))
}

/// The words of a rule for `make`, apart from its targets.
pub fn prerequisites(rule: &str) -> Vec<PathBuf> {
    let rule =
        rule.replace("\\\n", " ").replace("\\ ", "\0").replace("\\#", "#").replace("$$", "$");
    let words = rule.split_ascii_whitespace().filter(|word| !word.ends_with(':'));
    words.map(|word| word.replace('\0', " ").trim_start_matches("./").into()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escapes_are_undone() {
        let found = prerequisites("-.o: ./a.h ../my\\ lib/b\\#.h \\\n  /usr/c$$.h\n");
        assert_eq!(found, ["a.h", "../my lib/b#.h", "/usr/c$.h"].map(PathBuf::from));
    }
}
