//! A listing in the form of `perf script` that has every instruction of a real program once, so that
//! no test depends on a clock. `llvm-symbolizer` says which loop each is in.

use std::collections::BTreeMap;
use std::fmt::Write;

use super::{Built, Frame, UTIL};

/// The loop that an instruction is in, and the period of its sample.
fn loop_and_period(stack: &[Frame]) -> (Option<&'static str>, u64) {
    let (_, file, line) = stack.last().unwrap();
    match (file.ends_with("a/util.c"), line) {
        (true, 3 | 4) => (Some("a/util.c:3"), 100),
        (true, 5 | 6) => (Some("a/util.c:5"), 900),
        (false, 3 | 4) => (Some("b/util.c:3"), 400),
        (false, 5 | 6) => (Some("b/util.c:5"), 10),
        _ => (None, 1),
    }
}

/// Writes `perf.txt`, with inline stacks or without, and returns each loop's share of it.
fn write_script(built: &Built, has_stacks: bool) -> BTreeMap<&'static str, f64> {
    let (mut script, mut shares, mut total) = (String::new(), BTreeMap::new(), 0.0);
    // An instruction that has no line cannot be placed.
    for (offset, stack) in built.instructions().iter().filter(|it| it.1[0].2 > 0) {
        let (name, period) = loop_and_period(stack);
        name.into_iter().for_each(|name| *shares.entry(name).or_default() += period as f64);
        total += period as f64;
        writeln!(script, "prog 7 1.000000: {period} cycles:").unwrap();
        let (inlined, last) =
            if has_stacks { stack.split_at(stack.len() - 1) } else { (&[][..], &stack[..]) };
        for (function, file, line) in inlined {
            writeln!(script, "\t1000 {function}+{offset:#x}\n  {file}:{line} (inlined)").unwrap();
        }
        let (_, file, line) = &last[0];
        writeln!(script, "\t1000 work+{offset:#x} (/prog)\n  {file}:{line}\n").unwrap();
    }
    built.write("perf.txt", &script);
    shares.into_iter().map(|(name, weight): (_, f64)| (name, weight / total)).collect()
}

#[track_caller]
fn assert_near(ours: &BTreeMap<String, f64>, theirs: &BTreeMap<&str, f64>, tolerance: f64) {
    assert!(!ours.is_empty());
    for (name, share) in ours {
        assert!((share - theirs[&**name]).abs() <= tolerance, "{ours:?}\n{theirs:?}");
    }
}

#[test]
fn samples_with_inline_stacks_reach_their_loops_in_files_of_one_name() {
    let built = Built::new("-O2", "");
    let expected = write_script(&built, true);
    let (heat, said) = built.heat("--profile perf.txt compile_commands.json");
    assert_eq!((heat.len(), &*said), (4, ""));
    assert_near(&heat, &expected, 1e-9);
    assert_near(&built.heat("--profile perf.txt b/util.c -- -O2").0, &expected, 1e-9);

    let text = built.loops("--profile perf.txt compile_commands.json").stdout;
    let loops = text.lines().filter_map(|line| Some(line.split_once(": in work")?.0));
    assert_eq!(Vec::from_iter(loops), ["a/util.c:5", "b/util.c:3", "a/util.c:3", "b/util.c:5"]);
}

#[test]
fn samples_without_stacks_reach_the_loop_that_their_code_was_inlined_in() {
    let built = Built::new("-O2", "");
    built.write("b/util.c", &UTIL.replace("NAME", "b").replace("work", "other"));
    built.shell("clang -g -O2 main.c a/util.c b/util.c -o prog");
    let expected = write_script(&built, false);
    let (heat, said) = built.heat("--profile perf.txt a/util.c -- -O2");
    assert!(said.contains("no inline stacks"), "{said}");
    assert_near(&heat, &expected, 0.05);
}

#[test]
fn a_profile_of_another_source_says_so() {
    let built = Built::new("-O2", "");
    write_script(&built, true);
    built.write("mix.h", &format!("{}{}", "\n".repeat(9), super::MIX));
    assert!(
        built.heat("--profile perf.txt a/util.c -- -O2").1.contains("does not fit this source")
    );
    assert!(built.heat("--profile perf.txt main.c").1.contains("has nothing on this code"));
    let refused = built.loops("--profile main.c main.c");
    assert!(
        refused.status == 1 && refused.stderr.contains("it is not a `.profdata`"),
        "{refused:?}"
    );
}
