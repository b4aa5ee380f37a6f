//! Takes the place of this server's toolchain out of what users read. It means nothing to them, and
//! a command with it in would run nowhere else.

use std::path::Path;

use super::{installed, quoted};

/// What is written in its place.
const VARIABLE: &str = "$TOOLCHAIN";
/// Sets it for the reader's own clang, whose resources are in `lib/clang/VERSION`.
const DEFINITION: &str = "TOOLCHAIN=$(clang -print-resource-dir)/../../..";

/// The folder that a compiler is installed in, unless it is one that every system has.
pub struct Toolchain(Option<String>);

impl Toolchain {
    pub fn of(program: &Path) -> Self {
        let is_usual = |prefix: &&Path| ["/", "/usr", "/usr/local"].map(Path::new).contains(prefix);
        let prefix = installed::prefix(program);
        Self(prefix.as_deref().filter(|it| !is_usual(it)).map(|it| format!("{}/", it.display())))
    }

    /// The flag that keeps it out of clang's debug information, and out of `__FILE__`.
    pub fn mapping_flag(&self) -> Option<String> {
        self.0.as_ref().map(|prefix| format!("-ffile-prefix-map={prefix}={VARIABLE}/"))
    }

    /// A text with each path into it written from the variable, and without detours.
    pub fn hidden_in(&self, text: &str) -> String {
        let Some(prefix) = &self.0 else { return text.to_owned() };
        let mut pieces = text.split(prefix.as_str());
        let mut hidden = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            let end = piece.find([' ', '\n', ':', '"', '\'']).unwrap_or(piece.len());
            hidden.extend([VARIABLE, "/", &direct(&piece[..end]), &piece[end..]]);
        }
        hidden
    }

    /// A path that may start from the variable, as it is on this server.
    pub fn revealed_in(&self, path: &str) -> String {
        match (&self.0, path.strip_prefix(VARIABLE)) {
            (Some(prefix), Some(rest)) => format!("{prefix}{rest}"),
            _ => path.to_owned(),
        }
    }

    /// Like [`Self::hidden_in`] for LLVM IR, where a constant string that changes needs another length in its type.
    pub fn hidden_in_ir(&self, ir: &str) -> String {
        let hide = |line: &str| {
            let hidden = self.hidden_in(line);
            let resized = || {
                let (before, string) = hidden.split_once(" x i8] c\"")?;
                let (before, length) = before.rsplit_once('[')?;
                let length =
                    (length.parse::<usize>().ok()? + hidden.len()).checked_sub(line.len())?;
                Some(format!("{before}[{length} x i8] c\"{string}"))
            };
            resized().unwrap_or(hidden)
        };
        ir.split_inclusive('\n').map(hide).collect()
    }

    /// Whether a text has a path into it.
    pub fn is_in(&self, text: &str) -> bool {
        self.0.as_ref().is_some_and(|prefix| text.contains(prefix))
    }

    /// The commands that clang's driver printed, as a script for any machine with the same tools.
    pub fn script(&self, commands: &[Vec<String>]) -> String {
        let calls = || commands.iter().filter_map(|command| command.split_first());
        let lines = calls()
            .map(|(path, args)| self.command(path.rsplit('/').next().unwrap_or_default(), args));
        let lines = Vec::from_iter(lines).join("\n\n");
        match calls().find_map(|(_, args)| self.definition_for(args)) {
            Some(definition) => format!("{definition}\n{lines}"),
            None => lines,
        }
    }

    /// The line that sets the variable, if a command with these arguments needs it.
    pub fn definition_for(&self, args: &[String]) -> Option<&'static str> {
        let prefix = self.0.as_ref()?;
        args.iter().any(|arg| arg.contains(prefix)).then_some(DEFINITION)
    }

    /// One command for a shell, with each path into the toolchain written from the variable.
    pub fn command(&self, program: &str, args: &[String]) -> String {
        let word = |word: &String| {
            let hidden = self.hidden_in(word);
            if hidden == *word {
                return quoted([&**word].into_iter());
            }
            let quote = |part: &str| quoted([part].into_iter().filter(|it| !it.is_empty()));
            Vec::from_iter(hidden.split(VARIABLE).map(quote)).join("\"$TOOLCHAIN\"")
        };
        let program = quoted([program].into_iter());
        Vec::from_iter([program].into_iter().chain(args.iter().map(word))).join(" ")
    }
}

/// A relative path without its steps of `..`, as far as they stay inside.
fn direct(path: &str) -> String {
    let mut parts = Vec::new();
    for part in path.split('/') {
        match parts.last() {
            Some(&last) if part == ".." && last != ".." => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_start_from_the_variable() {
        let toolchain = Toolchain(Some("/opt/my llvm/".into()));
        assert_eq!(
            toolchain.hidden_in("/opt/my llvm/bin/../include/vector:3: note: /opt/a/../b"),
            "$TOOLCHAIN/include/vector:3: note: /opt/a/../b"
        );
        let command = ["/opt/my llvm/bin/clang-21", "-L/opt/my llvm/lib", "-Da b", ""];
        assert_eq!(
            toolchain.script(&[command.map(String::from).into()]),
            format!("{DEFINITION}\nclang-21 -L\"$TOOLCHAIN\"/lib '-Da b' ''")
        );
    }
}
