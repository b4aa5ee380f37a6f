//! The textbook algorithms, against LLVM's own passes and against runs of the interpreter.

mod dominance;
mod mem2reg;
mod other_formats;
mod registers;
mod runs;
mod sccp;
mod trace;

use std::path::Path;
use std::process::Command;
use std::sync::LazyLock;

use cutaway_core::formats::{self, Module};
use cutaway_core::graph::Node;
use cutaway_core::textbook::{Procedure, VariableKind};

use crate::llvm_tools::random::Dice;
use crate::support::{Ran, finish};

/// Files of `backend/tests` whose `main` the interpreter can run.
const PROGRAMS: [&str; 5] = [
    "textbook/flow.c",
    "textbook/constants.c",
    "programs/language.c",
    "programs/library.c",
    "programs/classes.cpp",
];

/// Files that are only compiled.
const LIBRARIES: [&str; 4] = [
    "assembly/flow.c",
    "landmarks/machine.c",
    "llvm/ledger.cpp",
    "../../static/examples/interpreter.c",
];

/// The IR of all those, programs first, as clang makes it without optimisation.
static UNOPTIMISED: LazyLock<Vec<String>> = LazyLock::new(|| corpus("-O0"));
static OPTIMISED: LazyLock<Vec<String>> = LazyLock::new(|| corpus("-O2"));

fn corpus(level: &str) -> Vec<String> {
    let compiled = |file: &&str| {
        let file = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests").join(file);
        let language = if file.extension().unwrap() == "c" { "-xc" } else { "-xc++" };
        compile(&std::fs::read_to_string(file).unwrap(), &[language, level])
    };
    let random = compile(&random_program(), &["-xc", level]);
    PROGRAMS.iter().chain(&LIBRARIES).map(compiled).chain([random]).collect()
}

/// IR in which every block and value has a name.
fn compile(source: &str, flags: &[&str]) -> String {
    let mut clang = Command::new("clang");
    clang.args(["-w", "-S", "-emit-llvm", "-fno-discard-value-names", "-o-"]).args(flags);
    clang.args(["-Xclang", "-disable-O0-optnone"]);
    clang.args(flags.contains(&"-xc++").then_some("-std=c++20"));
    opt("instnamer", &succeed(clang.arg("-"), source).stdout).stdout
}

fn opt(passes: &str, ir: &str) -> Ran {
    succeed(Command::new("opt").args(["-S", "-passes", passes]), ir)
}

#[track_caller]
fn succeed(command: &mut Command, stdin: &str) -> Ran {
    let ran = finish(command, stdin.as_bytes());
    assert_eq!(ran.status, 0, "{command:?}: {}", ran.stderr);
    ran
}

fn open(ir: &str) -> Box<dyn Module> {
    formats::open(ir.into()).unwrap()
}

/// Each function of a module, with its name.
fn procedures(module: &dyn Module, kind: VariableKind) -> Vec<(&str, Procedure)> {
    let read = |index| Procedure::new(&module.function(index).unwrap(), kind).unwrap();
    module.symbols().iter().zip(0..).map(|(it, index)| (&*it.name, read(index))).collect()
}

/// Such as `%for.cond`.
fn label(procedure: &Procedure, node: Node) -> String {
    format!("%{}", procedure.code.block_name(procedure.blocks[node].block))
}

/// The lines of each function that a module defines, without its header.
fn bodies(ir: &str) -> impl Iterator<Item = impl Iterator<Item = &str>> {
    ir.split("\ndefine ").skip(1).map(|rest| rest.lines().skip(1).take_while(|&line| line != "}"))
}

/// Functions that jump anywhere, each time at the toss of a coin. So every path of theirs can run.
fn random_program() -> String {
    const FUNCTIONS: usize = 10;
    const BLOCKS: usize = 5;
    let mut dice = Dice(20);
    let (mut program, mut calls) = ("int rand(void);\n".to_owned(), String::new());
    for function in 0..FUNCTIONS {
        program +=
            &format!("unsigned f{function}(unsigned a, unsigned b) {{ unsigned c = 1, d = 2;\n");
        for block in 0..BLOCKS {
            program += &format!("l{block}:");
            for _ in 0..dice.below(3) {
                let [target, other] = [(); 2].map(|()| dice.pick(&["a", "b", "c", "d"]));
                let value = dice.pick(&["a + b", "a + b", "c * d", "(a + b) ^ c", "1", other]);
                program += &format!(" {target} = {value};");
            }
            program += &format!(" if (rand() % 5 < 2) goto l{};\n", dice.below(BLOCKS + 1));
        }
        program += &format!("l{BLOCKS}: return {}; }}\n", dice.pick(&["a + b", "c", "d"]));
        calls += &format!("f{function}(i, 3); ");
    }
    format!("{program}int main(void) {{ for (int i = 0; i < 150; i++) {{ {calls} }} }}")
}
