//! One entry of a compilation database, as a source and the flags that bear on its code.

use std::io;
use std::path::{Path, PathBuf};

use cutaway_core::driver::args::{self, CommandLine, Mode, Program};
use cutaway_core::driver::triple::Triple;
use cutaway_core::workspace::Language;
use serde::{Deserialize, Serialize};

use super::flags::{Flags, without_response_files};

/// The options of a build that say where to stop. They are matched whole.
const STEPS: [&str; 9] = ["--", "-c", "-S", "-E", "-pipe", "-v", "-H", "-emit-llvm", "-Werror"];

/// The starts of those that write files or rename them, use files that only the build's own compiler
/// reads, or say how its warnings look and whether they stop it.
const BOOKKEEPING: [&str; 29] = [
    "-M",
    "-Wp,-M",
    "--output",
    "-save-temps",
    "--save-temps",
    "--serialize-diagnostics",
    "-ftime-trace",
    "-fsave-optimization-record",
    "-foptimization-record-",
    "-fproc-stat-report",
    "-fstack-usage",
    "-ftest-coverage",
    "--coverage",
    "-gsplit-dwarf",
    "-fdebug-prefix-map=",
    "-ffile-prefix-map=",
    "-fmacro-prefix-map=",
    "-fdebug-compilation-dir",
    "-ffile-compilation-dir",
    "-include-pch",
    "-Winvalid-pch",
    "-fpch-",
    "-fmodule-mapper=",
    "-fdeps-",
    "-fdiagnostics-color",
    "-fcolor-diagnostics",
    "-Werror=",
    "-pedantic-errors",
    "-Wl,",
];

/// A source of C or C++, and how it is compiled from the project's root.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Unit {
    /// Its path from the root.
    pub name: String,
    pub language: Language,
    pub flags: Flags,
    /// The folder in which the build compiles it.
    pub directory: PathBuf,
}

impl Unit {
    /// Reads the `command` that a build runs in `directory`.
    pub(super) fn read(
        name: &str,
        command: &str,
        directory: &Path,
        root: &Path,
    ) -> io::Result<Self> {
        let (program, words) = CommandLine::find(command).map_err(|fault| {
            io::Error::other(format!("its command has a fault: {}", fault.message))
        })?;
        let words = Vec::from_iter(words.into_iter().map(|word| word.text));
        let words = without_precompiled_headers(without_response_files(&words, directory)?);
        let arguments = args::split(&words).into_iter().filter(|it| bears_on_code(&it[0]));
        let mut kept = Vec::from_iter(foreign_target(&program).map(|it| format!("--target={it}")));
        kept.extend(arguments.flatten().cloned());
        let language = match language_of(name, &kept) {
            Some(Language::C) if program.mode == Mode::Cxx && language_flag(&kept).is_none() => {
                kept.insert(0, "-xc++".into());
                Language::Cpp
            }
            language => language.unwrap_or(Language::C),
        };
        let flags = Flags::read(&kept, directory, root)?;
        Ok(Self { name: name.to_owned(), language, flags, directory: directory.to_owned() })
    }
}

/// Whether an argument that starts with this word is kept. Inputs are not.
fn bears_on_code(word: &str) -> bool {
    let is_output = word.starts_with("-o") && !word.starts_with("-objc");
    word.starts_with('-')
        && !is_output
        && !STEPS.contains(&word)
        && !BOOKKEEPING.iter().any(|start| word.starts_with(start))
}

/// CMake hands clang a precompiled header and its source through `-Xclang`. The source is enough.
fn without_precompiled_headers(words: Vec<String>) -> Vec<String> {
    let (mut kept, mut rest) = (Vec::new(), &words[..]);
    while let Some(first) = rest.first() {
        let taken = match &Vec::from_iter(rest.iter().take(4).map(String::as_str))[..] {
            ["-Xclang", "-include-pch", "-Xclang", _] => 4,
            ["-Xclang", "-include", "-Xclang", header] => {
                kept.extend(["-include", header].map(String::from));
                4
            }
            _ => {
                kept.push(first.clone());
                1
            }
        };
        rest = &rest[taken..];
    }
    kept
}

/// The target in a cross compiler's name.
fn foreign_target(program: &Program) -> Option<&str> {
    program.target.as_deref().filter(|named| {
        let triple = Triple::parse(named);
        !(triple.is_gnu_linux() && triple.machine() == std::env::consts::ARCH)
    })
}

/// The language that the flags name, or else that of the file's name.
pub fn language_of(name: &str, flags: &[String]) -> Option<Language> {
    match language_flag(flags) {
        Some("c") => Some(Language::C),
        Some("c++") => Some(Language::Cpp),
        _ => Language::of_file(name),
    }
}

fn language_flag(flags: &[String]) -> Option<&str> {
    args::split(flags).into_iter().rev().find_map(|argument| {
        let joined = argument[0].strip_prefix("-x")?;
        Some(argument.get(1).map_or(joined, String::as_str))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(command: &str, expected: &str) {
        let (directory, root) = (Path::new("/none/p/build"), Path::new("/none/p"));
        let unit = Unit::read("src/a.c", command, directory, root).unwrap();
        assert_eq!(unit.flags.words.join(" "), expected, "{command}");
    }

    #[test]
    fn only_the_flags_that_bear_on_the_code_are_kept() {
        check(
            "ccache cc -I../inc -I . -O2 -MD -MQ a.o -MF a.o.d -o a.o -c ../src/a.c",
            "-Iinc -I build -O2",
        );
        check("cd /x && FOO=1 gcc-13 -Werror -Wall -oa.o -c -- a.c", "-Wall");
        check("/opt/unheard-of -D N=\\\"x\\\" -c a.c b.o -save-temps=obj", "-D N=\"x\"");
        check(
            "clang -Xclang -include-pch -Xclang p.pch -Xclang -include -Xclang p.h a.c",
            "-include p.h",
        );
    }

    #[test]
    fn the_compilers_name_gives_the_language_and_the_target() {
        check("g++ -c a.c", "-xc++");
        check("g++ -x c -c a.c", "-x c");
        check("riscv64-linux-gnu-gcc -O2 -c a.c", "--target=riscv64-linux-gnu -O2");
    }
}
