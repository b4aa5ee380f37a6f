//! The titles of loops' frames, judged by what the compiler's remarks say that it did, and by the
//! names that its passes give to blocks. The product reads neither.

use std::collections::BTreeSet;
use std::process::Command;

use cutaway_core::session::graph::Draw;
use cutaway_core::session::{Choose, Open, Request, Session};
use cutaway_core::view::graph::{FrameKind, Options};

use crate::support::finish;

const INPUTS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/copies");
const AVX2: &str = "-O3 -march=x86-64-v3";

/// A loop on screen.
#[derive(Debug, PartialEq)]
struct Frame {
    function: String,
    header: String,
    title: String,
}

struct Compiled {
    frames: Vec<Frame>,
    /// As the compiler prints them, one on each line.
    remarks: String,
}

fn compile(command: &mut Command, file: &str) -> Compiled {
    let ran = finish(command.arg(file).current_dir(INPUTS), b"");
    assert_eq!(ran.status, 0, "{}", ran.stderr);
    let mut session = Session::default();
    let open = Open { text: ran.stdout, source: Some(file.to_owned()), ..Open::default() };
    open.answer(&mut session).unwrap();
    let mut frames = Vec::new();
    for index in 0..session.module().unwrap().symbols().len() {
        Choose::Index(index).answer(&mut session).unwrap();
        let scene = Draw(Options::default()).answer(&mut session);
        frames.extend(scene.frames.iter().filter(|it| it.kind == FrameKind::Loop).map(|it| {
            Frame {
                function: scene.name.clone(),
                header: it.fold.strip_prefix("loop ").unwrap().to_owned(),
                title: it.title.clone(),
            }
        }));
    }
    Compiled { frames, remarks: ran.stderr }
}

fn clang(file: &str, flags: &str) -> Compiled {
    let mut clang = Command::new("clang");
    clang.args(["-S", "-emit-llvm", "-o-", "-gline-tables-only", "-fno-discard-value-names"]);
    compile(clang.arg("-Rpass=loop-").args(flags.split(' ')), file)
}

fn rustc(flags: &str) -> Compiled {
    let mut rustc = Command::new("rustc");
    rustc.args(["--edition=2024", "--crate-type=lib", "--emit=llvm-ir=-", "-Cremark=all"]);
    compile(rustc.arg("-Cdebuginfo=line-tables-only").args(flags.split(' ')), "loops.rs")
}

impl Compiled {
    fn titles(&self, function: &str) -> BTreeSet<&str> {
        let own = self.frames.iter().filter(|frame| frame.function.contains(function));
        own.map(|frame| &*frame.title).collect()
    }

    /// LLVM names the blocks of each kind of copy after it.
    fn assert_roles_follow_names(&self) {
        for Frame { header, title, .. } in &self.frames {
            let is_vectorisers =
                title.contains("vector body") || title.contains("interleaved body");
            assert_eq!(is_vectorisers, header.starts_with("vector.body"), "{header}: {title}");
            let is_epilogue = header.starts_with("vec.epilog.vector.body");
            assert_eq!(title.contains("vector remainder"), is_epilogue, "{header}: {title}");
            let is_remainder = header.split('.').any(|part| matches!(part, "prol" | "epil"));
            assert_eq!(title.contains("remainder of unrolling"), is_remainder, "{header}: {title}");
        }
    }

    /// The line and the number of each remark that has these words before its number.
    fn said(&self, words: &str) -> BTreeSet<(String, String)> {
        let read = |remark: &str| {
            let number = remark.split_once(words)?.1.split([',', ')']).next()?;
            let number = number.trim_end_matches(" with run-time trip count [-Rpass=loop-unroll]");
            let line = remark.trim_start_matches("note: ").split(':').nth(1)?;
            Some((line.to_owned(), number.replace(" x ", " × ")))
        };
        self.remarks.lines().filter_map(read).collect()
    }

    /// The same of the titles.
    fn shown(&self, words: &str) -> BTreeSet<(String, String)> {
        let read = |Frame { title, .. }: &Frame| {
            let number = title.split_once(words)?.1.trim_end_matches(" wide");
            let line = title.strip_prefix("loop at line ")?.split([' ', ',', ':']).next()?;
            Some((line.to_owned(), number.to_owned()))
        };
        self.frames.iter().filter_map(read).collect()
    }

    fn assert_widths_are_the_remarks(&self) {
        let said = self.said("vectorization width: ");
        assert!(!said.is_empty());
        assert_eq!(self.shown("vector body, "), said);
    }
}

fn numbers(found: BTreeSet<(String, String)>) -> BTreeSet<String> {
    found.into_iter().map(|(_, number)| number).collect()
}

#[test]
fn c_loops_have_the_roles_lines_and_widths_that_clang_gave_them() {
    for flags in [
        "--target=x86_64-linux -O2",
        "--target=x86_64-linux -O3 -march=x86-64-v3",
        "--target=x86_64-linux -O3 -march=x86-64-v4 -mprefer-vector-width=512",
        "--target=aarch64-linux -O3",
        "--target=aarch64-linux -O3 -march=armv9-a",
        "--target=riscv64-linux -O3 -march=rv64gcv",
    ] {
        let compiled = clang("loops.c", flags);
        compiled.assert_roles_follow_names();
        compiled.assert_widths_are_the_remarks();
        assert!(
            compiled.shown("unrolled ×").is_subset(&compiled.said("by a factor of ")),
            "{flags}"
        );
    }
}

#[test]
fn each_kind_of_copy_has_its_title() {
    let compiled = clang("loops.c", &format!("--target=x86_64-linux {AVX2}"));
    let check = |function, place: &str, copies: &[&str]| {
        let expected = Vec::from_iter(copies.iter().map(|it| format!("loop at line {place}{it}")));
        assert_eq!(compiled.titles(function), expected.iter().map(|it| &**it).collect());
    };
    let vector = ["vector body, 8 wide", "vector remainder, 4 wide"];
    let scalar = ["scalar remainder, unrolled ×8", "remainder of unrolling"];
    check("shift", "4 · ", &[vector, scalar].concat());
    check("mix", "15 · ", &["unrolled ×8", "remainder of unrolling"]);
    check("choose", "23 · ", &["version 1 of 2", "version 2 of 2"]);
    check("twice", "39, inlined at line ", &["44", "45"]);
    check("forbidden", "67", &[""]);
    check("overlapping", "90 · ", &["vector body, 8 wide", "scalar fallback"]);
    check("by_macro", "99", &[""]);
    check("thrice", "104 · ", &["copy 1 of 3", "copy 2 of 3", "copy 3 of 3"]);
    assert!(compiled.titles("spans").contains("loop at line 85:44"));
    assert!(compiled.remarks.contains("loops.c:32:3: remark: distributed loop"));
    let split = compiled.titles("split");
    assert!(split.contains("loop at line 32 · part 2 of 2 · vector body, 8 wide"), "{split:?}");
    assert!(split.iter().any(|title| title.contains("part 1 of 2")), "{split:?}");
}

#[test]
fn roles_need_neither_names_nor_debug_information() {
    let roles = |flags: &str| {
        let compiled = clang("loops.c", &format!("--target=x86_64-linux {AVX2} {flags}"));
        let role = |it: &Frame| it.title.split(" · ").skip(1).last().unwrap_or_default().to_owned();
        let roles = compiled.frames.iter().map(role);
        let needs_places = |role: &String| {
            role.ends_with(" of 2") || role.ends_with(" of 3") || role.ends_with("fallback")
        };
        Vec::from_iter(roles.filter(|role| !role.is_empty() && !needs_places(role)))
    };
    assert_eq!(roles("-g0 -fdiscard-value-names -Rno-pass"), roles("-g"));
}

#[test]
fn a_loop_of_the_cpp_library_is_at_the_line_that_calls_it() {
    let compiled = clang("loops.cpp", "-O3");
    compiled.assert_roles_follow_names();
    let widths = numbers(compiled.said("vectorization width: "));
    assert_eq!(numbers(compiled.shown("vector body, ")), widths);
    assert!(compiled.titles("total").iter().all(|title| title.starts_with("loop at line 8 · ")));
    assert!(compiled.titles("halve").iter().all(|title| title.starts_with("loop at line 12 · ")));
    let places = compiled.titles("both").into_iter().filter_map(|title| title.split(" · ").next());
    let calls = ["loop at line 17, inlined at line 22", "loop at line 17, inlined at line 23"];
    assert_eq!(BTreeSet::from_iter(places), calls.into());
}

#[test]
fn rusts_loops_are_at_the_users_lines() {
    let places = |compiled: &Compiled, function| {
        let places = compiled.titles(function).into_iter().filter_map(|it| it.split(" · ").next());
        Vec::from_iter(BTreeSet::from_iter(places)).join("; ")
    };
    let compiled = rustc("-Copt-level=3");
    compiled.assert_roles_follow_names();
    let widths = numbers(compiled.said("vectorization width: "));
    assert_eq!(numbers(compiled.shown("vector body, ")), widths);
    for (function, line) in [("shift", 5), ("total", 12), ("mix", 18), ("copy", 26)] {
        assert_eq!(places(&compiled, function), format!("loop at line {line}"));
    }
    let calls = "loop at line 33, inlined at line 41; loop at line 33, inlined at line 42";
    assert_eq!(places(&compiled, "twice"), calls);
    assert_eq!(places(&rustc("-Copt-level=0"), "mix"), "loop at line 18");
}
