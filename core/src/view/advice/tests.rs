use super::iterations::Iterations;
use super::signs::{self, SignKind};
use super::{fix, table};
use crate::advice::{Answer, Patch, Replacement, Report, SourceLoop, Verdict};
use crate::passes::Remark;
use crate::passes::diff::Line;
use crate::text::Span;
use crate::workspace::{File, Input, Language, Position, Question, Subject};

const VECTORIZED: Verdict = Verdict::wide(4, false);

fn place(line: u32, column: u32) -> Position {
    Position { file: "a.c".into(), line, column }
}

fn answer(question: Question, function: &str, position: Position) -> Answer {
    let (headline, summary, reasons, sites) = Default::default();
    let (subject, function) = (Subject::At { question, position }, function.to_owned());
    Answer { subject, function, headline, summary, reasons, sites, has_candidates: true }
}

/// Each loop is its function, the line and the column of its start, its last line and its verdict.
fn report(loops: &[(&str, u32, u32, u32, Verdict)]) -> Report {
    let source_loop = |(function, line, column, last_line, verdict): (&str, _, _, _, _)| {
        let answer = answer(Question::Loop, function, place(line, column));
        let (depth, trip_count, carried, hosts, remarks) = Default::default();
        SourceLoop { answer, last_line, depth, verdict, trip_count, carried, hosts, remarks }
    };
    Report { loops: loops.iter().cloned().map(source_loop).collect(), ..Report::default() }
}

fn start(source_loop: Option<&SourceLoop>) -> Option<(u32, u32)> {
    source_loop?.answer.subject.position().map(|start| (start.line, start.column))
}

#[test]
fn every_arrow_spans_the_distance() {
    for distance in [1, 2, 3, 4, 5, 16, 1000, u32::MAX] {
        let picture = Iterations::new(distance, true).unwrap();
        for &(from, to) in &picture.arrows {
            let [from, to] = [from, to].map(|place| picture.boxes[place].unwrap());
            assert_eq!(to - from, u64::from(distance));
        }
        let is_next = |pair: &[Option<u64>]| pair[0].zip(pair[1]).is_none_or(|(a, b)| a + 1 == b);
        assert!(picture.arrows.len() == 3 && picture.boxes.windows(2).all(is_next));
    }
    assert_eq!(Iterations::new(0, true), None);
}

#[test]
fn the_headline_counts_no_vectorised_loop_as_fixable() {
    let check = |verdicts: &[Verdict], expected: &str| {
        let loops = verdicts.iter().zip(1..).map(|(it, line)| ("f", line, 1, line, it.clone()));
        assert_eq!(table::headline(&report(&Vec::from_iter(loops)), |_| true), expected);
    };
    check(&[], "There are no loops here.");
    check(&[VECTORIZED], "The loop is vectorised.");
    check(&[Verdict::Scalar], "The loop is not vectorised. It can be.");
    check(&[Verdict::Scalar, Verdict::Scalar], "None of 2 loops is vectorised. 2 can be.");
    check(&[VECTORIZED, Verdict::Scalar], "1 of 2 loops is vectorised. 1 more can be.");
    check(&[VECTORIZED, VECTORIZED], "2 of 2 loops are vectorised.");
}

#[test]
fn a_place_belongs_to_the_innermost_loop() {
    let report = report(&[
        ("f", 2, 3, 6, Verdict::Outer),
        ("f", 3, 5, 4, Verdict::Scalar),
        ("g", 9, 3, 9, Verdict::Outer),
        ("g", 9, 30, 9, Verdict::Scalar),
    ]);
    let at = |line, column| start(table::loop_at(&report, &place(line, column)));
    assert_eq!([at(1, 1), at(2, 1), at(3, 1)], [None, Some((2, 3)), Some((3, 5))]);
    assert_eq!([at(4, 9), at(5, 1), at(7, 1)], [Some((3, 5)), Some((2, 3)), None]);
    assert_eq!([at(9, 1), at(9, 29), at(9, 30)], [Some((9, 3)), Some((9, 3)), Some((9, 30))]);
}

#[test]
fn a_loop_is_followed_by_its_line_or_else_by_its_place_in_its_function() {
    let of_lines = |lines: &[u32]| {
        report(&Vec::from_iter(lines.iter().map(|&line| ("f", line, 3, line, Verdict::Scalar))))
    };
    let old = of_lines(&[2, 4]);
    let subject = &old.loops[1].answer.subject;
    let follow = |line, new: &[u32]| start(table::successor(&old, subject, line, &of_lines(new)));
    assert_eq!(follow(Some(6), &[2, 4, 6]), Some((6, 3)));
    assert_eq!(follow(None, &[2, 7]), Some((7, 3)));
    assert_eq!(follow(None, &[2]), None);
}

#[test]
fn a_sign_is_red_only_for_a_fix_outside_vectorised_loops() {
    let mut report = report(&[
        ("f", 1, 1, 2, VECTORIZED),
        ("f", 3, 1, 3, Verdict::Scalar),
        ("f", 4, 1, 4, Verdict::Scalar),
    ]);
    report.operations = [2, 5].map(|line| answer(Question::Load, "f", place(line, 1))).into();
    let missed = |(file, line): (&str, u32)| Remark {
        kind: "Missed".into(),
        file: file.into(),
        line,
        ..Remark::default()
    };
    report.remarks = [("./a.c", 1), ("./a.c", 2), ("b.h", 6)].map(missed).into();
    let signs = signs::of_report(&report, |it| it.position().unwrap().line != 4, "a.c");
    use SignKind::{Fixable, Loop, Remarked, Vectorized};
    let expected = [(1, Vectorized), (2, Remarked), (3, Fixable), (4, Loop), (5, Fixable)];
    assert_eq!(Vec::from_iter(signs.iter().map(|sign| (sign.line, sign.kind))), expected);
}

#[test]
fn a_patch_is_shown_whole_and_keeps_the_line_ends() {
    let text = "void f(int *p) {\r\n\tfor (;;)\r\n\t\tp[1] = 2;\r\n}\r\n";
    let input = Input { files: vec![File::new("a.c", text)], ..Input::new(Language::C, "", "-O2") };
    let before = |word: &str, new: &str| {
        let at = text.find(word).unwrap();
        Replacement { file: "a.c".into(), span: Span::new(at, at), text: new.into() }
    };
    let replacements = vec![before("for", "#pragma x\n\t"), before("2;", "1")];
    let patch = Patch { replacements, flags: vec!["-fa".into(), "-fb".into()] };

    let patched = fix::patched(&input, &patch).unwrap();
    let expected = "void f(int *p) {\r\n\t#pragma x\r\n\tfor (;;)\r\n\t\tp[1] = 12;\r\n}\r\n";
    assert_eq!((&*patched.files[0].text, &*patched.flags), (expected, "-O2 -fa -fb"));
    let hunks = fix::hunks(&input, &patch).unwrap();
    assert_eq!(
        Vec::from_iter(hunks.iter().map(|hunk| (&*hunk.place, &*hunk.lines))),
        [
            ("line 2", &[Line::Added("#pragma x".into()), Line::Same("for (;;)".into())][..]),
            ("line 3", &[Line::Removed("p[1] = 2;".into()), Line::Added("p[1] = 12;".into())]),
            ("flags", &[Line::Added("-fa -fb".into())]),
        ]
    );
}
