//! Two reports that are written here. `e2e/compare.spec.ts` has the real compilers.

use super::*;
use crate::advice::{Answer, Site, SourceLoop, Verdict};
use crate::passes::Remark;
use crate::workspace::{Position, Question, Subject};

const WIDE: Verdict = Verdict::wide(8, false);

fn answer(question: Question, line: u32) -> Answer {
    let position = Position { file: "a.c".into(), line, column: 3 };
    let site = Site { function: "f".into(), opcode: "br".into(), stack: Vec::new() };
    let (headline, summary, reasons, has_candidates) = Default::default();
    let (subject, function) = (Subject::At { question, position }, "f".into());
    Answer { subject, function, headline, summary, reasons, sites: vec![site], has_candidates }
}

fn loops(verdicts: &[(u32, Verdict)]) -> Report {
    let source_loop = |(line, verdict): &(u32, Verdict)| SourceLoop {
        answer: answer(Question::Loop, *line),
        last_line: *line,
        depth: 0,
        verdict: verdict.clone(),
        trip_count: None,
        carried: Vec::new(),
        hosts: vec!["f".into()],
        remarks: Vec::new(),
    };
    Report { loops: verdicts.iter().map(source_loop).collect(), ..Report::default() }
}

fn remarks(said: &[(u32, &str, &str)]) -> Report {
    let remark = |&(line, pass, message): &(u32, &str, &str)| Remark {
        kind: "Passed".into(),
        pass: pass.into(),
        function: "f".into(),
        message: message.into(),
        file: "./a.c".into(),
        line,
        ..Remark::default()
    };
    Report { remarks: said.iter().map(remark).collect(), ..Report::default() }
}

/// Each text has a letter for each of its lines.
fn outcomes(reports: [&Report; 2], texts: Option<[&str; 2]>) -> Outcomes {
    let lines = |text: &str| text.chars().flat_map(|letter| [letter, '\n']).collect();
    let sources = [SourcePair { name: "a.c".into(), texts: texts.map(|texts| texts.map(lines)) }];
    compare(
        reports.map(|report| ReportedSide { report, function: "f" }),
        &sources,
        Some("a.c"),
        Coverage::LoopsAndOperations,
    )
}

#[track_caller]
fn check(a: &Report, b: &Report, texts: Option<[&str; 2]>, expected: &str) {
    assert_eq!(outcomes([a, b], texts).headline.plain(), expected);
}

#[test]
fn each_pair_of_verdicts_has_its_sentence() {
    let narrow = Verdict::wide(4, false);
    let checked = Verdict::Vectorized { width: 8, scalable: false, checked: true, in_order: false };
    let ordered = Verdict::Vectorized { width: 8, scalable: false, checked: false, in_order: true };
    for (a, b, expected) in [
        (
            Verdict::Scalar,
            ordered.clone(),
            "B vectorises the loop at line 2; A does not. But B still adds its terms one by one.",
        ),
        (
            ordered,
            WIDE,
            "Both vectorise the loop at line 2. But A still adds its terms one by one.",
        ),
        (Verdict::Scalar, WIDE, "B vectorises the loop at line 2; A does not."),
        (Verdict::Unrolled, Verdict::Outer, "A unrolls the loop at line 2 completely; B does not."),
        (narrow, WIDE, "B vectorises the loop at line 2 8 wide; A makes it 4 wide."),
        (checked, WIDE, "B vectorises the loop at line 2 with no check for overlap; A needs one."),
        (
            WIDE,
            Verdict::Call("memset".into()),
            "B replaces the loop at line 2 with memset; A vectorises it.",
        ),
        (WIDE, WIDE, "This function's loops, calls and bounds checks come out the same."),
    ] {
        check(&loops(&[(2, a)]), &loops(&[(2, b)]), None, expected);
    }
}

#[test]
fn a_loop_is_found_in_a_source_that_is_edited() {
    let a = loops(&[(2, WIDE), (4, Verdict::Scalar)]);
    let expected = "B vectorises the loop at line 4; A does not.";
    check(&a, &loops(&[(4, WIDE), (6, WIDE)]), Some(["abcde", "xyabcde"]), expected);
    check(&a, &loops(&[(2, WIDE), (6, WIDE)]), Some(["abcde", "abcxyDe"]), expected);
    check(&a, &loops(&[(1, WIDE), (3, WIDE)]), Some(["abcde", "VWXYZ"]), expected);
    let split = loops(&[(2, WIDE), (4, Verdict::Scalar), (6, WIDE)]);
    let only = "Only B has the loop at line 6 of B, and vectorises it.";
    check(&a, &split, Some(["abcde", "abcdex"]), only);
}

#[test]
fn checks_and_calls_are_matched_by_their_lines() {
    let checks = |lines: &[u32]| Report {
        operations: lines.iter().map(|&line| answer(Question::BoundsCheck, line)).collect(),
        ..Report::default()
    };
    let moved = Some(["abc", "xabc"]);
    check(&checks(&[1, 3]), &checks(&[2]), moved, "A keeps a bounds check at line 3; B does not.");
    let inlined = remarks(&[(3, "inline", "'g' inlined into 'f' with (cost=5)")]);
    check(&Report::default(), &inlined, moved, "B inlines g at line 2; A does not.");
    let same = "This function's loops, calls and bounds checks come out the same.";
    check(&Report::default(), &inlined, Some(["abc", "abx"]), same);
}

#[test]
fn remarks_that_differ_come_first() {
    let a = remarks(&[(1, "gvn", "clobbered by store on line 2"), (3, "licm", "hoisted")]);
    let b = remarks(&[(2, "gvn", "clobbered by store on line 3"), (3, "licm", "sunk")]);
    let Outcomes { sections, .. } = outcomes([&a, &b], Some(["abc", "xabc"]));
    let expected = "Remarks of A and B
  Only B [licm did] sunk · `line 2`
  Only A [licm did] hoisted · `line 3`
  Both [gvn did] clobbered by store on line 2 · `line 1`\n";
    assert_eq!(sections[0].to_string(), expected);
}
