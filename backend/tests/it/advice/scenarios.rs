//! The files of `tests/loops`, through `cutaway loops`.
//!
//! Each loop's line ends in a comment: its verdict, and then after each `|` one of `distance N`,
//! `trips WORDS`, `fix START OF ITS TITLE`, or words that its answer has. It lists every fix.
//!
//! The judges are the compilers' own printed remarks, and the programs as they run.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::{Listed, loops};
use crate::support::finish;

const FLAGS: [&str; 2] = ["-O3", "-march=x86-64-v3"];
const CLANGS: [&str; 6] =
    ["aliasing.c", "order.c", "nests.c", "fates.c", "classes.cpp", "reasons.cpp"];

fn scenario(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/loops").join(name)
}

/// How the loops differ from their comments.
fn faults(source: &str, listed: &[Listed]) -> Vec<String> {
    let mut faults = Vec::new();
    for (text, line) in source.lines().zip(1..) {
        let found = listed.iter().find(|it| it.line == line);
        let comment = text.split_once(" // ").map(|it| it.1);
        let (Some(found), Some(comment)) = (found, comment) else {
            faults.extend(
                (found.is_some() || comment.is_some()).then(|| format!("{text}\n{found:?}")),
            );
            continue;
        };
        let (mut claims, mut fixes) = (comment.split(" | "), found.fixes.iter());
        let holds = claims.next() == Some(&found.verdict)
            && claims.all(|claim| match claim.split_once(' ') {
                Some(("distance", n)) => {
                    found.carried.iter().any(|it| it.distance.to_string() == n)
                }
                Some(("trips", words)) => found.trip_count.as_deref() == Some(words),
                Some(("fix", title)) => fixes.next().is_some_and(|it| it.title.starts_with(title)),
                _ => found
                    .reasons
                    .iter()
                    .chain([&found.headline, &found.summary])
                    .any(|it| it.contains(claim)),
            });
        if !holds || fixes.next().is_some() {
            faults.push(format!("{text}\n{found:#?}"));
        }
    }
    faults
}

/// Each line at which clang judges a loop of this file, and whether it vectorises any copy.
fn clangs_verdicts(file: &Path, flags: &[&str]) -> BTreeMap<u32, bool> {
    let mut clang = Command::new("clang");
    clang.args(["-Rpass=loop-vectorize", "-Rpass-missed=loop-vectorize", "-S", "-o", "-"]);
    let ran = finish(clang.args(flags).arg(file), b"");
    assert!(ran.stdout.contains(".file"), "{}", ran.stderr);
    let mut verdicts = BTreeMap::new();
    for remark in ran.stderr.lines().filter(|line| line.contains("-Rpass")) {
        if let Some(place) = remark.strip_prefix(&format!("{}:", file.display())) {
            let line = place.split(':').next().unwrap().parse().unwrap();
            *verdicts.entry(line).or_default() |= remark.contains(": vectorized loop");
        }
    }
    verdicts
}

fn output_of(file: &Path, flags: &[&str]) -> String {
    let program = file.with_extension("out");
    let built = Command::new("clang++")
        .arg(if file.ends_with("classes.cpp") { "-xc++" } else { "-xc" })
        .args(flags)
        .arg(file)
        .arg("-o")
        .arg(&program)
        .status();
    assert!(built.unwrap().success());
    finish(&mut Command::new(program), b"").stdout
}

/// Checks a scenario's comments, and has clang and the machine judge each fix.
fn check(name: &str, source: &str) {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join(name);
    fs::write(&file, source).unwrap();
    let listed = loops(&file, &[], &FLAGS);
    assert_eq!(fs::read_to_string(&file).unwrap(), source);
    let faults = faults(source, &listed);
    assert!(faults.is_empty(), "{}", faults.join("\n\n"));

    let before = source.contains("int main(").then(|| output_of(&file, &FLAGS));
    for (found, fix) in listed.iter().flat_map(|it| it.fixes.iter().map(move |fix| (it, fix))) {
        let flags = Vec::from_iter(FLAGS.into_iter().chain(fix.flags.iter().map(String::as_str)));
        fs::write(&file, &fix.source).unwrap();
        assert_eq!(fix.source.contains('\r'), source.contains('\r'));
        assert!(!source.contains('\r') || !fix.source.replace("\r\n", "").contains('\n'));
        // The loop's comment goes with it. A library's loop is judged in the library.
        let comment =
            source.lines().nth(found.line as usize - 1).unwrap().split_once(" // ").unwrap().1;
        let lines = fix.source.lines().zip(1..).filter(|it| it.0.ends_with(comment));
        let verdicts = clangs_verdicts(&file, &flags);
        let is_vectorized = lines.into_iter().any(|(_, line)| verdicts.get(&line) == Some(&true));
        assert!(is_vectorized || comment.contains("library"), "{fix:#?}");
        assert!(before.as_ref().is_none_or(|it| *it == output_of(&file, &flags)), "{fix:#?}");
    }
}

fn check_as_written(name: &str) {
    check(name, &fs::read_to_string(scenario(name)).unwrap());
}

#[test]
fn promises_about_pointers() {
    check_as_written("aliasing.c");
}

#[test]
fn dependences_between_iterations() {
    check_as_written("order.c");
}

#[test]
fn loops_that_are_split_or_swapped() {
    check_as_written("nests.c");
}

#[test]
fn loops_that_are_gone_or_copied() {
    check_as_written("fates.c");
}

#[test]
fn members_containers_and_templates() {
    check_as_written("classes.cpp");
}

#[test]
fn loops_that_invite_a_wrong_reason() {
    check_as_written("reasons.cpp");
}

#[test]
fn a_file_from_windows_gets_the_same_fixes_in_its_own_style() {
    let source = fs::read_to_string(scenario("aliasing.c")).unwrap();
    check(
        "aliasing.c",
        &format!("\u{feff}{}", source.trim_end().replace("  ", "\t").replace('\n', "\r\n")),
    );
}

#[test]
fn verdicts_are_clangs_at_every_level() {
    for flags in [&["-O1"][..], &["-O2"], &["-Os"], &["-O3", "-ffast-math", "-mavx512f"]] {
        for file in CLANGS.map(scenario) {
            let (listed, verdicts) =
                (loops(&file, &["--no-fixes"], flags), clangs_verdicts(&file, flags));
            assert!(verdicts.len() > 3);
            for (line, vectorized) in verdicts {
                let ours = listed.iter().find(|it| it.line == line).map(|it| it.vectorized);
                assert_eq!(ours, Some(vectorized), "{file:?}:{line} with {flags:?}");
            }
        }
    }
}

#[test]
fn rusts_loops_are_told_apart() {
    let (file, source) =
        (scenario("slices.rs"), fs::read_to_string(scenario("slices.rs")).unwrap());
    let listed = loops(&file, &[], &["-O"]);
    let faults = faults(&source, &listed);
    assert!(faults.is_empty(), "{}", faults.join("\n\n"));

    // The assembly has packed arithmetic on the line after each loop that is called vectorised.
    let mut rustc = Command::new("rustc");
    rustc.args([
        "--crate-type=lib",
        "-O",
        "-Clink-dead-code",
        "-Cdebuginfo=1",
        "--emit=asm",
        "-o-",
    ]);
    let assembly = finish(rustc.arg(&file), b"").stdout;
    let own = assembly.lines().find(|it| {
        it.contains(".file\t") && it.contains("\"slices.rs\"")
            || it.contains("/slices.rs\"") && it.contains(".file\t")
    });
    let own = own.unwrap().split_whitespace().nth(1).unwrap();
    let (mut packed, mut line) = (Vec::new(), None);
    for words in assembly.lines().map(|it| Vec::from_iter(it.split_whitespace())) {
        match words[..] {
            [".loc", file, number, ..] => line = number.parse::<u32>().ok().filter(|_| file == own),
            ["paddd" | "psubd" | "addps", ..] => packed.extend(line),
            _ => {}
        }
    }
    for found in listed
        .iter()
        .filter(|it| source.lines().nth(it.line as usize - 1).unwrap().contains(" for "))
    {
        assert_eq!(packed.contains(&(found.line + 1)), found.vectorized, "{found:#?}");
    }
}

#[test]
fn rust_below_full_optimisation_is_offered_the_flag_for_the_loops_that_it_vectorises() {
    let file = scenario("slices.rs");
    let optimised = loops(&file, &["--no-fixes"], &["-Copt-level=3"]);
    for flags in [&[][..], &["-Copt-level=1"], &["-Copt-level=s"]] {
        let mut scalar = loops(&file, &[], flags);
        scalar.retain(|it| it.verdict == "scalar");
        assert!(scalar.iter().filter(|it| !it.fixes.is_empty()).count() >= 3, "{flags:?}");
        for found in scalar {
            assert_eq!(found.summary, "The vectoriser is off", "{flags:?}: {found:#?}");
            let is_enough = optimised.iter().any(|it| it.line == found.line && it.vectorized);
            let is_offered =
                found.fixes.iter().any(|it| it.title == "Compile with `-Copt-level=3`");
            assert_eq!(is_offered, is_enough, "{flags:?}: {found:#?}");
        }
    }
}

#[test]
fn a_librarys_loop_is_offered_the_level_that_vectorises_it() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("library.cpp");
    let source = "#include <algorithm>\n#include <numeric>\n#include <span>
        void unrolled(int *a) { std::for_each(a, a + 64, [](int &x) { x += 3; }); }
        int sum(std::span<int> s) { return std::accumulate(s.begin(), s.end(), 0); }";
    fs::write(&file, source).unwrap();
    for level in ["-O1", "-Os"] {
        let listed = loops(&file, &[], &["-std=c++20", level]);
        let counts = Vec::from_iter(listed.iter().map(|it| it.trip_count.as_deref()));
        assert_eq!(counts, [Some("64"), Some("known when it starts")]);
        for found in listed.iter().filter(|it| !it.vectorized) {
            assert!(found.fixes.iter().any(|it| it.flags == ["-O2"]), "{level}: {found:#?}");
        }
    }
}

#[test]
fn a_call_of_a_library_has_no_count_in_names_that_would_mislead() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("sums.rs");
    let source = "pub fn two(a: &[u32], b: &[u32]) -> u32 { a.iter().chain(b).sum() }
        pub fn swapped(a: &[u64], b: &[u64]) -> u64 { let (a, b) = (b, a); a.iter().sum::<u64>() + b[0] }";
    fs::write(&file, source).unwrap();
    let listed = loops(&file, &["--no-fixes"], &["-O"]);
    let counts = Vec::from_iter(listed.iter().map(|it| it.trip_count.as_deref()));
    assert_eq!(counts, [None, Some("known when it starts")]);
}

#[test]
fn a_closure_in_a_librarys_function_is_listed_only_if_that_is_called() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("sum.rs");
    let source = "pub fn sum(a: &[u32]) -> u32 { a.iter().map(|x| x * 2).sum() }";
    fs::write(&file, source).unwrap();
    let listed = loops(&file, &["--no-fixes"], &["-Copt-level=1"]);
    assert_eq!(
        Vec::from_iter(listed.iter().map(|it| it.trip_count.as_deref())),
        [Some("`a.len()`")]
    );

    let file = folder.path().join("twice.cpp");
    let header = "template <class F> [[gnu::noinline]] void each(int *first, int count, F f) {
        for (int i = 0; i < count; i++) f(first[i]);
    }";
    fs::write(folder.path().join("each.h"), header).unwrap();
    let source = "#include \"each.h\"
        void twice(int *a, int n) { each(a, n, [](int &x) { x *= 2; }); }";
    fs::write(&file, source).unwrap();
    let [found] = &loops(&file, &["--no-fixes"], &["-O2"])[..] else { panic!() };
    assert!(found.reasons.iter().any(|it| it.contains("into which this code was inlined")));
    assert_eq!(found.trip_count.as_deref(), Some("known when it starts"));
}
