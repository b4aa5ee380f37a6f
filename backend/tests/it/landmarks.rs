//! The outline of a compiled interpreter. Its inlined calls are judged by the DWARF that clang
//! writes, and the names of its cases by the values that the source gives them.

use std::collections::BTreeSet;
use std::process::Command;

use cutaway_core::session::graph::Draw;
use cutaway_core::session::{Open, Request, Session};
use cutaway_core::view::case_labels::CaseLabels;
use cutaway_core::view::graph::{EntryKind, Options, Outline, fold_of};
use cutaway_core::workspace::File;

use crate::support::finish;

const INPUTS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/landmarks");
const SOURCE: &str = include_str!("../landmarks/machine.c");
const LEVELS: [&str; 3] = ["-O1", "-O2", "-O3"];

fn run(command: &mut Command) -> String {
    let ran = finish(command.current_dir(INPUTS), b"");
    assert_eq!(ran.status, 0, "{}", ran.stderr);
    ran.stdout
}

fn clang(level: &str) -> Command {
    let mut clang = Command::new("clang");
    clang.args([level, "-g", "machine.c"]);
    clang
}

/// The IR, and its outline.
fn outline(level: &str) -> (String, Outline) {
    let text = run(clang(level).args(["-S", "-emit-llvm", "-o-"]));
    let case_labels = CaseLabels::of(&[File::new("machine.c", SOURCE)]);
    let (mut session, source) = (Session::default(), Some("machine.c".to_owned()));
    let function = Some("run".to_owned());
    Open { text: text.clone(), source, function, case_labels, ..Open::default() }
        .answer(&mut session)
        .unwrap();
    let options = Options { outline: true, overview: true, ..Options::default() };
    (text, Draw(options).answer(&mut session).outline)
}

/// Each inlined call as `callee:line`, after those around it.
fn inlined_in_dwarf(level: &str) -> BTreeSet<Vec<String>> {
    let folder = tempfile::tempdir().unwrap();
    let object = folder.path().join("machine.o");
    run(clang(level).arg("-c").arg("-o").arg(&object));
    let dump = run(Command::new("llvm-dwarfdump").arg("--debug-info").arg(&object));
    let (mut stacks, mut open) = (BTreeSet::new(), Vec::<(usize, String)>::new());
    for entry in dump.split("\n\n") {
        let Some(depth) = entry.find("DW_TAG_") else { continue };
        open.retain(|outer| outer.0 < depth);
        if entry.contains("DW_TAG_inlined_subroutine") {
            let value = |name: &str| entry.lines().find(|line| line.contains(name)).unwrap();
            let callee = value("DW_AT_abstract_origin").split('"').nth(1).unwrap();
            let line = value("DW_AT_call_line").split(['(', ')']).nth(1).unwrap();
            open.push((depth, format!("{callee}:{line}")));
            stacks.insert(open.iter().map(|call| call.1.clone()).collect());
        }
    }
    stacks
}

#[test]
fn the_inlined_calls_are_those_of_the_debug_information() {
    for level in LEVELS {
        let (_, outline) = outline(level);
        let is_call = |&index: &usize| outline.entries[index].kind == EntryKind::Inlined;
        let name = |index: usize| {
            let entry = &outline.entries[index];
            format!("{}:{}", entry.title.strip_suffix(", inlined").unwrap(), entry.line.unwrap())
        };
        let stack = |index| {
            let mut stack = Vec::from_iter(outline.outward(Some(index)).filter(is_call).map(name));
            stack.reverse();
            stack
        };
        let ours = BTreeSet::from_iter((0..outline.entries.len()).filter(is_call).map(stack));
        assert_eq!(ours, inlined_in_dwarf(level), "{level}");
    }
}

#[test]
fn a_case_has_the_names_of_the_values_that_lead_to_it() {
    let value_of = |name: &str| {
        let (_, after) = SOURCE.split_once(&format!(" {name} = ")).unwrap();
        after.split([',', ' ']).next().unwrap()
    };
    for level in LEVELS {
        let (text, outline) = outline(level);
        let mut named = 0;
        for entry in outline.entries.iter().filter(|entry| entry.kind == EntryKind::Case) {
            let block = fold_of(&entry.toggle).strip_prefix("case ").unwrap();
            let Some(names) = entry.title.strip_prefix("case ") else { continue };
            for name in names.split('/') {
                let is_name = name.starts_with(char::is_alphabetic);
                let value = if is_name { value_of(name) } else { name };
                assert!(
                    text.contains(&format!("i32 {value}, label %{block}\n")),
                    "{level}: {name}"
                );
                named += usize::from(is_name);
            }
        }
        assert!(named >= 12, "{level}: only {named} cases have their names");
    }
}
