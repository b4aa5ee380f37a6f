//! Asks about one operation, and builds and runs an input without Cutaway.

use std::path::PathBuf;
use std::process::Command;

use cutaway_core::advice::{Answer, Report, Trials};
use cutaway_core::workspace::{Input, Language, ModuleId, Question, Want};
use tempfile::TempDir;

use super::ask;
use crate::support::finish;
use crate::support::server::Server;

/// The answers to a question on the line that has some text.
pub fn answers<'a>(
    report: &'a Report,
    input: &Input,
    asked: Question,
    text: &str,
) -> Vec<&'a Answer> {
    let line = input.files[0].text.lines().position(|it| it.contains(text)).unwrap() as u32 + 1;
    let is_there = |it: &&Answer| {
        it.subject.question() == Some(asked) && it.subject.position().unwrap().line == line
    };
    report.operations.iter().filter(is_there).collect()
}

/// The only one.
pub fn answer<'a>(report: &'a Report, input: &Input, asked: Question, text: &str) -> &'a Answer {
    let [only] = answers(report, input, asked, text)[..] else {
        panic!("not one answer at {text}: {:#?}", report.operations);
    };
    only
}

/// All that an answer says.
pub fn words(answer: &Answer) -> String {
    let sentences = [&answer.headline].into_iter().chain(&answer.reasons);
    Vec::from_iter(sentences.map(ToString::to_string)).join(" ")
}

/// The title of each fix, and the input after it.
pub fn fixes(server: &Server, input: &Input, answer: &Answer) -> Vec<(String, Input)> {
    let subject = Some(answer.subject.clone());
    let trials: Trials = ask(server, input, Want::Fixes { module: ModuleId::default(), subject });
    assert_eq!(trials.tried.len(), usize::from(answer.has_candidates));
    let all = trials.tried.iter().flat_map(|tried| &tried.fixes);
    all.map(|fix| (fix.title.to_string(), fix.patch.apply(input).unwrap())).collect()
}

fn compiler(input: &Input) -> Command {
    let (program, language) = match input.language {
        Language::Rust => ("rustc", "--edition=2021"),
        Language::Cpp => ("clang++", "-xc++"),
        _ => ("clang", "-xc"),
    };
    let mut command = Command::new(program);
    command.arg(language).args(input.flags.split_whitespace());
    command
}

/// What the compiler writes to its two streams, given more flags.
pub fn compile(input: &Input, flags: &[&str]) -> (String, String) {
    let folder = tempfile::tempdir().unwrap();
    let mut command = compiler(input);
    command.current_dir(folder.path()).args(flags).arg("-");
    let ran = finish(&mut command, input.files[0].text.as_bytes());
    assert_eq!(ran.status, 0, "{}\n{}", input.files[0].text, ran.stderr);
    (ran.stdout, ran.stderr)
}

/// The module, without debug information.
pub fn ir(input: &Input) -> String {
    match input.language {
        Language::Rust => compile(input, &["--crate-type=lib", "--emit=llvm-ir", "-o", "-"]).0,
        _ => compile(input, &["-S", "-emit-llvm", "-o", "-"]).0,
    }
}

/// The lines of the function that has this symbol.
pub fn body<'a>(module: &'a str, symbol: &str) -> Vec<&'a str> {
    let is_header =
        |line: &str| line.starts_with("define") && line.contains(&format!("@{symbol}("));
    let lines = module.lines().skip_while(|line| !is_header(line)).skip(1);
    let lines = Vec::from_iter(lines.take_while(|&line| line != "}"));
    assert!(!lines.is_empty(), "no {symbol} in {module}");
    lines
}

pub struct Executable(PathBuf, #[expect(dead_code, reason = "it holds the file")] TempDir);

impl Executable {
    /// Builds an input, with more source after it.
    pub fn build(input: &Input, main: &str) -> Self {
        let (mut whole, folder) = (input.clone(), tempfile::tempdir().unwrap());
        whole.files[0].text += main;
        let path = folder.path().join("program");
        compile(&whole, &["-o", path.to_str().unwrap()]);
        Self(path, folder)
    }

    /// What it prints.
    pub fn run(&self) -> String {
        let ran = finish(&mut Command::new(&self.0), b"");
        assert!(ran.status == 0 && !ran.stdout.is_empty(), "{}", ran.stderr);
        ran.stdout
    }
}
