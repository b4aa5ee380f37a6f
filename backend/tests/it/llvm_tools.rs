//! Memory dependences and loop writers, against the real LLVM.

#[path = "../../../core/tests/it/llvm/random.rs"]
pub mod random;

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use serde_json::Value;

use crate::support::{build_with_llvm, finish, run};

const INPUTS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/llvm");
const SCENARIOS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../core/tests/memory");

fn tool(program: impl AsRef<Path>, args: &[&str], stdin: &str) -> String {
    let ran =
        finish(Command::new(program.as_ref()).args(args).current_dir(INPUTS), stdin.as_bytes());
    assert_eq!(ran.status, 0, "{}", ran.stderr);
    ran.stdout
}

static ORACLE: LazyLock<PathBuf> =
    LazyLock::new(|| build_with_llvm("llvm/oracle.cpp", &["-Wall", "-Werror"]));

/// The findings of each query.
type Answers = BTreeMap<String, BTreeSet<String>>;

fn answers(lines: impl Iterator<Item = String>) -> Answers {
    let mut answers = Answers::new();
    for line in lines {
        let words: Vec<_> = line.split(' ').collect();
        answers.entry(words[..2].join(" ")).or_default().insert(words[2..].join(" "));
    }
    answers
}

fn ours(ir: &str) -> Answers {
    let ran = run(&["facts", "-"], ir);
    assert_eq!((ran.status, ran.stderr.as_str()), (0, ""));
    let facts: Value = serde_json::from_str(&ran.stdout).unwrap();
    let list = |value: &Value, key| value[key].as_array().unwrap().clone();
    let place = |at: &Value| match &at["op"] {
        Value::Null => at["block"].to_string(),
        op => format!("{}.{op}", at["block"]),
    };
    let mut lines = Vec::new();
    for region in list(&facts, "regions") {
        for query in list(&region, "deps") {
            let line = |on: &Value| {
                format!("{} {} {} {}", region["name"], place(&query), on["kind"], place(on))
            };
            lines.extend(list(&query, "on").iter().map(|on| line(on).replace('"', "")));
        }
    }
    answers(lines.into_iter())
}

/// Checks that every query has LLVM's answer, and says how many there were.
fn compare(ir: &str) -> usize {
    let (ours, theirs) = (ours(ir), answers(tool(&*ORACLE, &["-"], ir).lines().map(str::to_owned)));
    assert!(ours.keys().eq(theirs.keys()), "the queries differ");
    let differences: Vec<_> =
        ours.iter().zip(theirs.values()).filter(|(ours, theirs)| ours.1 != *theirs).collect();
    assert!(differences.is_empty(), "ours, then LLVM's: {differences:#?}");
    ours.len()
}

#[test]
fn scenarios() {
    let files = fs::read_dir(SCENARIOS).unwrap().map(|entry| entry.unwrap().path());
    let queries: usize = files.map(|path| compare(&fs::read_to_string(path).unwrap())).sum();
    assert!(queries > 100);
}

#[test]
fn random_functions() {
    assert!(compare(&random::module(0..1000)) > 10_000);
}

#[test]
fn what_clang_emits() {
    for flags in [
        "-O0",
        "-O1 -g",
        "-O2 -fno-discard-value-names",
        "-O3 -g",
        "-O2 -Xclang -disable-llvm-passes",
    ] {
        for file in ["inventory.cpp", "loops.c"] {
            let args: Vec<_> =
                flags.split(' ').chain(["-S", "-emit-llvm", "-o", "-", file]).collect();
            assert!(compare(&tool("clang", &args, "")) > 20);
        }
    }
}

#[test]
fn loop_writers_agree_with_the_remarks_of_licm() {
    let emit = [
        "-O1",
        "-Xclang",
        "-disable-llvm-passes",
        "-gline-tables-only",
        "-S",
        "-emit-llvm",
        "-o",
        "-",
        "loops.c",
    ];
    let ir = tool(
        "opt",
        &["-S", "-passes=sroa,simplifycfg,loop(loop-rotate)"],
        &tool("clang", &emit, ""),
    );
    let remarks =
        tool("opt", &["-disable-output", "-passes=loop-mssa(licm)", "-pass-remarks-output=-"], &ir);
    let mut expected = BTreeSet::new();
    for remark in remarks.split("--- ") {
        let function = remark
            .lines()
            .find_map(|line| line.strip_prefix("Function:"))
            .unwrap_or_default()
            .trim();
        if remark.contains("LoadWithLoopInvariantAddressInvalidated") {
            expected.insert((function, "Stays"));
        } else if remark.contains("Hoisted") && remark.contains(" load\n") {
            expected.insert((function, "Invariant"));
        }
    }

    let (mut found, mut function) = (BTreeSet::new(), "");
    for (line, number) in ir.lines().zip(1..) {
        if line.starts_with("define") {
            function = line.split(['@', '(']).nth(1).unwrap();
        } else if line.contains(" = load ") {
            let story = run(&["explain", &format!("-:{number}")], &ir).stdout;
            let verdicts = ["Stays", "Invariant"]
                .into_iter()
                .filter(|word| story.contains(&format!("[{word}]")));
            found.extend(verdicts.map(|verdict| (function, verdict)));
        }
    }
    assert_eq!(found, expected);
    assert_eq!(found.len(), 13);
}
