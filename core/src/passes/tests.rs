use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::diff::Line;
use super::*;

/// A load is hoisted, a pass only renumbers, and then the load's user goes.
pub const LOG: &str = "\
*** IR Dump At Start ***
define i32 @f(ptr %p, i1 %c) {
entry:
  br label %loop
loop:
  %0 = add i32 1, 2
  %1 = load i32, ptr %p
  %2 = mul i32 %1, 1
  br i1 %c, label %loop, label %exit
exit:
  ret i32 %2
}
*** IR Dump After LICMPass on loop %loop in function f ***
define i32 @f(ptr %p, i1 %c) {
entry:
  %0 = load i32, ptr %p
  br label %loop
loop:
  %1 = add i32 1, 2
  %2 = mul i32 %0, 1
  br i1 %c, label %loop, label %exit
exit:
  ret i32 %2
}
*** IR Dump After SROAPass on g ***
define void @g() {
  ret void
}
*** IR Dump After RenumberPass on f ***
define i32 @f(ptr %p, i1 %c) {
entry:
  %10 = load i32, ptr %p
  br label %loop
loop:
  %11 = add i32 1, 2
  %12 = mul i32 %10, 1
  br i1 %c, label %loop, label %exit
exit:
  ret i32 %12
}
*** IR Dump After InstCombinePass on f ***
define i32 @f(ptr %p, i1 %c) {
entry:
  %0 = load i32, ptr %p
  br label %loop
loop:
  br i1 %c, label %loop, label %exit
exit:
  ret i32 %0
}
";

fn steps(timeline: &Timeline) -> Vec<String> {
    let line = |TimelineStep { pass, tally, .. }: &TimelineStep| {
        format!("{pass} +{} -{} ~{}", tally.added, tally.removed, tally.changed)
    };
    timeline.steps.iter().map(line).collect()
}

/// What differs between two bodies of `@f`.
fn check(old: &str, new: &str, expected: &[&str]) {
    let [old, new] = [old, new].map(|it| format!("define void @f(ptr %p, i32 %x) {{\n{it}\n}}\n"));
    let [a, b] = [&old, &new].map(|text| Version::of_text(text, "f").unwrap());
    let links = Comparison::new(&a, &b).links;
    let changes = links.iter().filter(|link| link.fate != Fate::Kept && !link.is_block);
    let text = |link: &Link| link.new.map_or_else(|| link.old.unwrap().of(&old), |it| it.of(&new));
    assert_eq!(Vec::from_iter(changes.map(|it| format!("{:?} {}", it.fate, text(it)))), expected);
}

#[test]
fn only_changes_to_the_function_are_steps() {
    let expected = [" +0 -0 ~0", "LICMPass +0 -0 ~1", "InstCombinePass +0 -2 ~1"];
    assert_eq!(steps(&Timeline::record(LOG, "f")), expected);
}

#[test]
fn a_dump_before_a_pass_shows_the_work_of_the_one_before() {
    let log = LOG.replace("At Start", "Before First on f").replace("After", "Before");
    let expected = [" +0 -0 ~0", "First +0 -0 ~1", "RenumberPass +0 -2 ~1"];
    assert_eq!(steps(&Timeline::record(&log, "f")), expected);
}

#[test]
fn snapshots_come_back_in_any_order() {
    let mut replay = Replay::new(Timeline::record(LOG, "f"));
    for step in [2, 0, 1] {
        assert!(LOG.contains(replay.snapshot(step).unwrap().trim()));
    }
    assert_eq!(replay.snapshot(3), None);
}

#[test]
fn a_log_leaves_each_function_as_it_last_was() {
    let state = final_state(LOG);
    assert_eq!(state.matches("define").count(), 2);
    assert!(state.contains("ret i32 %0") && state.contains("@g"));
}

fn delta_between(old: &str, new: &str) -> String {
    let mut encoder = delta::Encoder::default();
    encoder.encode(old);
    encoder.encode(new)
}

#[test]
fn an_excerpt_has_what_the_function_mentions() {
    let module = "%T = type { i32 }\n%U = type { i8 }\n@v = global %T zeroinitializer\n\
        define internal void @g() #1 !dbg !2 {\n  ret void\n}\n\
        define void @f() {\n  store i32 0, ptr @v, !tbaa !0\n  call void @g()\n  ret void\n}\n\
        attributes #0 = { cold }\nattributes #1 = { nounwind }\n!0 = !{!1}\n!1 = !{}\n!2 = !{}\n";
    let expected = "%T = type { i32 }\n@v = global %T zeroinitializer\ndeclare void @g() #1\n\n\
        define void @f() {\n  store i32 0, ptr @v, !tbaa !0\n  call void @g()\n  ret void\n}\n\n\
        attributes #1 = { nounwind }\n!0 = !{!1}\n!1 = !{}\n";
    assert_eq!(excerpt::llvm(module, "f").unwrap(), expected);
}

#[test]
fn of_two_equal_loads_the_unused_one_is_removed() {
    check(
        "%1 = load i32, ptr %p\n%2 = load i32, ptr %p\nstore i32 %2, ptr %p\nret void",
        "%1 = load i32, ptr %p\nstore i32 %1, ptr %p\nret void",
        &["Removed %1 = load i32, ptr %p"],
    );
}

#[test]
fn another_operand_or_flag_is_a_change() {
    check(
        "%a = add i32 %x, 1\n%b = mul i32 %a, %a\nstore i32 %b, ptr %p, align 1\nret void",
        "%a = add nsw i32 %x, 1\n%b = mul i32 %a, %x\nstore i32 %b, ptr %p, align 4\nret void",
        &[
            "Changed %a = add nsw i32 %x, 1",
            "Changed %b = mul i32 %a, %x",
            "Changed store i32 %b, ptr %p, align 4",
        ],
    );
}

#[test]
fn numbered_blocks_are_known_by_their_place_in_the_flow() {
    check(
        "%1 = add i32 %x, 1\nbr label %2\n2:\nbr label %3\n3:\nbr label %4\n4:\nret void",
        "br label %1\n1:\nbr label %2\n2:\nbr label %3\n3:\nret void",
        &["Removed %1 = add i32 %x, 1"],
    );
}

#[test]
fn a_shift_of_every_number_costs_one_command_and_shows_no_line() {
    let text = |first: u32| {
        let line = |n| format!("  %{} = add i32 %{}, {n}\n", first + n + 1, first + n);
        String::from_iter((0..100).map(line))
    };
    assert_eq!(delta_between(&text(7), &text(5)), "~% 7 5 101\n=0 100\n");
    assert_eq!(diff::lines(&text(7), &text(5)), [Line::Skipped(100)]);
}

#[test]
fn a_damaged_delta_gives_nothing() {
    for script in ["=0 2", "=4294967295 1", "~% 1 1 4000000000", "~? 1 2 3", "x", "\n"] {
        assert_eq!(delta::apply("a\n", script), None, "{script}");
    }
}

#[test]
fn passes_are_described_by_any_of_their_names() {
    assert!(glossary::describe("LICMPass").is_some());
    assert_eq!(
        glossary::describe("LICMPass"),
        glossary::describe("L (loop-invariant-code-motion)")
    );
    assert_eq!(glossary::describe("MyPass"), None);
}

const TEXT: &str = "(( |%|!|\\^bb|:|a|é|0|1|2|\\+|=){0,6}\n){0,12}";

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(8), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_delta_gives_the_new_text_exactly(old in TEXT, more in TEXT, cut in 0..12usize) {
        let new = String::from_iter(old.split_inclusive('\n').skip(cut)).replace('1', "2") + &more;
        prop_assert_eq!(delta::apply(&old, &delta_between(&old, &new)), Some(new));
    }

    #[test]
    fn a_diff_accounts_for_every_line(old in TEXT, new in TEXT) {
        let counts = diff::lines(&old, &new).iter().fold((0, 0), |(a, b), line| match line {
            Line::Same(_) => (a + 1, b + 1),
            Line::Removed(_) => (a + 1, b),
            Line::Added(_) => (a, b + 1),
            Line::Skipped(count) | Line::Cut(count) => (a + count, b + count),
        });
        prop_assert_eq!(counts, (old.lines().count(), new.lines().count()));
    }
}
