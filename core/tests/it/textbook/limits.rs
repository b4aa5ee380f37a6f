//! A large function is stepped with a reply of bounded size, or is refused.

use cutaway_core::textbook::Algorithm::{self, *};
use cutaway_core::view::textbook::Setup;

use super::{open, step};

/// `expected` is the limit that is passed, if any is.
#[track_caller]
fn check(algorithm: Algorithm, body: &str, expected: Option<&str>) {
    let mut session = open(&format!("define void @f(i32 %a, i1 %c) {{; {body}; ret void; }}"));
    let last = step(&mut session, Setup::new(algorithm), u32::MAX);
    let refusal =
        |limit| format!("This function is too large to step through: the limit is {limit}.");
    assert_eq!(last.shown.as_ref().err(), expected.map(refusal).as_ref(), "{algorithm:?}");
    let middle = step(&mut session, Setup::new(algorithm), last.last / 2);
    for shown in [last.shown, middle.shown].into_iter().flatten() {
        assert!(shown.sentence.plain().len() < 500, "{}", shown.sentence);
        assert!(shown.labels.iter().all(|label| label.text.len() < 200));
        assert!(format!("{shown:?}").len() < 2 << 20, "{algorithm:?}");
    }
}

/// Copies of a pattern, with `N` for the number of each and `M` for the next.
fn repeated(count: usize, pattern: &str) -> String {
    let copy =
        |it: usize| pattern.replace('N', &it.to_string()).replace('M', &(it + 1).to_string());
    Vec::from_iter((0..count).map(copy)).join("; ")
}

#[test]
fn many_variables_that_are_live_together_are_shown_briefly() {
    let slots = repeated(300, "%xN = alloca i32; store i32 %a, ptr %xN");
    let arms = "bN:; %vN = load i32, ptr %xN; %wN = add i32 %vN, 1; store i32 %wN, ptr %xN
        br i1 %c, label %b0, label %bM";
    let body = format!("{slots}; br label %b0; {}; b20:", repeated(20, arms));
    let reads = repeated(300, "load i32, ptr %xN");
    for (algorithm, ..) in Algorithm::ALL {
        check(algorithm, &format!("{body}; {reads}"), None);
    }
}

#[test]
fn the_size_of_a_function_is_bounded() {
    let chain = |blocks| repeated(blocks, "br label %bN; bN:");
    check(Dominators, &chain(1999), None);
    check(Dominators, &chain(2000), Some("2000 blocks"));
    check(Dominators, &repeated(20_000, "fence acquire"), Some("20000 operations"));
}

#[test]
fn the_size_of_the_sets_is_bounded() {
    let sums = repeated(4001, "add i32 %a, N");
    check(Liveness, &sums, Some("4000 variables"));
    check(ReachingDefinitions, &sums, Some("4000 definitions"));
    check(AvailableExpressions, &sums, Some("4000 expressions"));
    check(Colouring, &sums, Some("1000 live ranges"));
    check(Constants, &sums, None);
}

#[test]
fn the_work_that_grows_faster_than_the_function_is_bounded() {
    // Each block can go back to the one before it, so a definition goes back one block in a round.
    let rungs = repeated(
        300,
        "br i1 %c, label %bM, label %bN; bM:; add i32 %a, 1; br i1 %c, label %bN, label %nN; nN:",
    );
    check(ReachingDefinitions, &format!("br label %b0; b0:; {rungs}"), Some("20000 steps"));

    let heads = repeated(700, "br label %hN; hN:");
    let latches = Vec::from_iter(
        (0..700).rev().map(|it| format!("br i1 %c, label %h{it}, label %l{it}; l{it}:")),
    );
    check(Ssa, &format!("{heads}; {}", latches.join("; ")), Some("200000 members of frontiers"));

    let exits = repeated(1500, "bN:; br i1 %c, label %end, label %bM");
    let phi = format!("phi i32 {}", repeated(1500, "[N, %bN]").replace(';', ","));
    let body = format!("br label %b0; {exits}; b1500:; unreachable; end:; {phi}");
    check(Constants, &body, Some("2000000 reads of operands"));
}
