//! Which pass a change is given to, for each way in which a log can leave something out.

use super::log::{Event, Header};
use super::{Replay, Timeline, TimelineStep, final_state};

const LOOP: &str = "define i32 @f(ptr %0, i1 %1) {
  br label %3

3:                                                ; preds = %3, %2
  %4 = load i32, ptr %0
  br i1 %1, label %3, label %5

5:                                                ; preds = %3
  br label %6

6:                                                ; preds = %5
  %7 = add i32 1, 2
  ret i32 %7
}
";

/// The loop after its load has gone, which shifts every later number.
const LIGHTER_LOOP: &str = "
; Preheader:

  br label %3

; Loop:
3:                                                ; preds = %3, %2
  br i1 %1, label %3, label %4

; Exit blocks
4:                                                ; preds = %3
  br label %5
";

const SUM: &str = "define i32 @f(ptr %0, i1 %1) {\n  %3 = add i32 1, 2\n  ret i32 %3\n}\n";
const THREE: &str = "define i32 @f(ptr %0, i1 %1) {\n  ret i32 3\n}\n";

const DELETION: &str = "*** IR Dump After LCSSAPass on f omitted because no change ***
*** IR Pass LoopDeletionPass invalidated ***
*** IR Pass PassManager<Loop> invalidated ***
";

/// The steps after the first. Several names in one are its candidates.
fn check(log: &str, expected: &[&str]) {
    let name = |step: &TimelineStep| match &step.candidates {
        Some(candidates) => format!("? {}", candidates.join(" | ")),
        None => step.pass.clone(),
    };
    let timeline = Timeline::record(log, "f");
    assert_eq!(Vec::from_iter(timeline.steps[1..].iter().map(name)), expected);
}

#[test]
fn headers_are_read_in_each_dialect() {
    use Event::*;
    let read = |line| Header::read(line).map(|it| (it.event, it.pass, it.unit));
    let cases = [
        ("*** IR Dump After GVNPass on f ***\r\n", (After, "GVNPass", "f")),
        ("; *** IR Dump Before 1-SROAPass on [module] ***", (Before, "SROAPass", "[module]")),
        ("*** IR Dump After Act on it (act) on f ***", (After, "Act on it (act)", "f")),
        ("# *** IR Dump After Greedy (greedy) ***:", (After, "Greedy (greedy)", "")),
        ("*** IR Dump After GVNPass on f omitted because no change ***", (Skipped, "GVNPass", "f")),
        ("; *** IR Dump After A on f (invalidated) ***", (AfterInvalidating, "A", "f")),
        ("*** IR Pass A invalidated ***", (Invalidated, "A", "")),
        ("*** IR Deleted After A on (g) ***", (Deleted, "A", "(g)")),
        (" Running pass 7 A on a, b", (Running, "A", "a, b")),
        (
            "// -----// IR Dump After CSE (cse) ('func.func' operation: @f) //----- //",
            (After, "CSE (cse)", "'func.func' operation: @f"),
        ),
        ("; IR before pass ccp", (Before, "ccp", "")),
    ];
    for (line, expected) in cases {
        assert_eq!(read(line), Some(expected), "{line}");
    }
    assert_eq!(read("; IR is fun"), None);
}

#[test]
fn a_pass_that_invalidates_its_loop_has_the_dump_under_its_name() {
    let log = format!(
        "; *** IR Dump After LCSSAPass on f ***\n{LOOP}\
         ; *** IR Dump After LoopDeletionPass on loop %3 in function f (invalidated) ***\n{SUM}\
         ; *** IR Dump After GVNPass on f ***\n{THREE}"
    );
    check(&log, &["LoopDeletionPass", "GVNPass"]);
    let numbers = Vec::from_iter(Timeline::record(&log, "f").steps.iter().map(|step| step.dump));
    assert_eq!(numbers, [0, 1 + TimelineStep::BETWEEN, 1], "links hold the numbers of plain dumps");
}

#[test]
fn a_pass_that_dumps_nothing_is_known_if_the_next_shows_its_input() {
    let start = format!("*** IR Dump At Start ***\n{LOOP}{DELETION}");
    let after = format!("*** IR Dump After GVNPass on f ***\n{THREE}");
    let before = format!("*** IR Dump Before GVNPass on f ***\n{SUM}");
    check(&format!("{start}{before}{after}"), &["LoopDeletionPass", "GVNPass"]);
    check(&format!("{start}{after}"), &["? LoopDeletionPass | GVNPass"]);
    check(&format!("{start}; ModuleID = 'a'\n{SUM}"), &["LoopDeletionPass"]);
    assert!(Timeline::record(&start, "f").cut_short.contains("after LoopDeletionPass"));
}

#[test]
fn another_functions_loop_is_no_candidate() {
    let other = DELETION.replace("on f", "on g");
    let log = format!("*** IR Dump At Start ***\n{LOOP}{other}*** IR Dump After A on f ***\n{SUM}");
    check(&log, &["A"]);
}

#[test]
fn a_quiet_log_does_not_credit_the_next_pass_with_a_lost_loop() {
    let log = format!(
        "*** IR Dump After A on f ***\n{LOOP}*** IR Dump After GVNPass on f ***\n{SUM}\
         *** IR Dump After B on f ***\n{THREE}"
    );
    check(&log, &["? a loop pass that printed nothing | GVNPass", "B"]);
}

#[test]
fn a_call_that_was_retyped_is_not_the_work_of_a_function_pass() {
    let calling =
        |with| format!("define void @f(ptr %p) {{\n  call void @g({with})\n  ret void\n}}\n");
    let log = |pass| {
        let (old, new) = (calling("ptr %p"), calling("i32 1"));
        format!("; *** IR Dump After A on f ***\n{old}; *** IR Dump After {pass} ***\n{new}")
    };
    check(&log("SROAPass on f"), &["? a call-graph pass that ran on g | SROAPass"]);
    check(&log("ArgumentPromotionPass on (g)"), &["ArgumentPromotionPass"]);
}

#[test]
fn the_dump_of_a_loop_is_put_into_its_function() {
    let log = format!(
        "; *** IR Dump After LCSSAPass on f ***\n{LOOP}\
         ; *** IR Dump After LICMPass on loop %3 in function f ***\n{LIGHTER_LOOP}"
    );
    check(&log, &["LICMPass"]);
    let last = Replay::new(Timeline::record(&log, "f")).snapshot(1).unwrap();
    assert!(last.contains("%6 = add i32 1, 2\n  ret i32 %6") && !last.contains("load"), "{last}");
    assert_eq!(final_state(&log).trim(), last.trim());
}

#[test]
fn a_loop_that_does_not_fit_leaves_its_pass_a_candidate() {
    let rotated = LIGHTER_LOOP.replace("br i1 %1, label %3, label %4", "br label %3");
    let log = format!(
        "; *** IR Dump After LCSSAPass on f ***\n{LOOP}\
         ; *** IR Dump After Rotate on loop %3 in function f ***\n{rotated}\
         ; *** IR Dump After Idle on loop %3 in function f ***\n{rotated}"
    );
    assert!(Timeline::record(&log, "f").cut_short.contains("after Rotate"));
    check(&format!("{log}; *** IR Dump After GVNPass on f ***\n{SUM}"), &["? Rotate | GVNPass"]);
    let ended = format!("{log}; ModuleID = 'a'\n{SUM}");
    check(&ended, &["Rotate"]);
    assert!(final_state(&ended).ends_with(SUM));
}

#[test]
fn a_log_of_diffs_does_not_pass_its_input_off_as_the_outcome() {
    let diff = " \n-  %7 = add i32 1, 2\n";
    let log = format!(
        "*** IR Dump At Start ***\n{LOOP}\
         *** IR Dump After SROAPass on g ***\n{diff}\
         *** IR Dump After IPSCCPPass on [module] ***\n\n\
         *** IR for function [module] ***\n{diff}\
         *** IR Dump After GVNPass on f ***\n{diff}"
    );
    let reason = Timeline::record(&log, "f").cut_short;
    assert!(reason.contains("after IPSCCPPass") && reason.contains("diffs"), "{reason}");
    check(&format!("{log}; ModuleID = 'a'\n{SUM}"), &["? IPSCCPPass | GVNPass"]);
}

#[test]
fn a_change_between_nested_passes_belongs_to_the_one_that_runs_them() {
    let dump = |header: &str, unit: &str, count: usize| {
        let constants = (0..count).map(|n| format!("  %{n} = arith.constant {n} : i32\n"));
        let body = format!("func.func @f() {{\n{}  return\n}}\n", String::from_iter(constants));
        format!("// -----// IR Dump {header} ('{unit}' operation) //----- //\n{body}")
    };
    let log = [
        dump("Before Inliner", "builtin.module", 1),
        dump("Before Canonicalizer", "func.func", 1),
        dump("After Canonicalizer", "func.func", 1),
        dump("Before Canonicalizer", "func.func", 3),
        dump("After Canonicalizer", "func.func", 2),
        dump("After Inliner", "builtin.module", 2),
    ];
    check(&log.concat(), &["Inliner", "Canonicalizer"]);
}
