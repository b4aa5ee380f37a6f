use serde_json::{Value, json};

use super::*;
use crate::session::what_if::WhatIf;
use crate::session::{Inspect, Inspection, Open};
use crate::view::selection::Selection;

/// `sum` has a remainder and a wider main loop, both of line 3. `first` has no loop.
const MODULE: &str = r#"
define void @first() {
  ret void
}
define void @sum(ptr %p, ptr %f, i1 %c) {
entry:
  br label %rest
rest:
  %one = load i32, ptr %p, !dbg !4
  br i1 %c, label %rest, label %wide, !dbg !3
wide:
  %four = load <4 x i32>, ptr %p
  br i1 %c, label %wide, label %done, !dbg !3
done:
  call void @llvm.assume(i1 %c)
  call void @log(), !dbg !5
  call void %f()
  call void @panic(), !dbg !6
  ret void
}
!0 = !DIFile(filename: "a.c", directory: "")
!1 = distinct !DISubprogram(name: "sum", file: !0, line: 2)
!3 = !DILocation(line: 3, column: 1, scope: !1)
!4 = !DILocation(line: 4, column: 1, scope: !1)
!5 = !DILocation(line: 5, column: 1, scope: !1)
!6 = !DILocation(line: 6, column: 1, scope: !1)
"#;

fn answer(question: &str, opcode: &str, line: u32) -> Value {
    let position = json!({ "file": "a.c", "line": line, "column": 1 });
    json!({
        "subject": { "at": { "question": question, "position": position } },
        "function": "sum", "headline": [], "summary": [{ "text": "why" }], "reasons": [],
        "sites": [{ "function": "sum", "opcode": opcode, "stack": [position] }],
        "has_candidates": false,
    })
}

fn open(edits: Option<String>) -> Session {
    let mut session = Session::default();
    let (text, source) = (MODULE.into(), Some("a.c".into()));
    Open { text, source, edits, ..Open::default() }.answer(&mut session).unwrap();
    let report = json!({
        "loops": [{
            "answer": answer("loop", "br", 3), "last_line": 4, "depth": 0, "verdict": "scalar",
            "carried": [], "hosts": ["gone", "sum"], "remarks": [],
        }],
        "operations": [
            answer("load", "load", 4), answer("call", "call", 5), answer("bounds-check", "call", 6),
        ],
    });
    SetReport(serde_json::from_value(report).unwrap()).answer(&mut session);
    session
}

fn locate(session: &mut Session, name: &str) -> Selection {
    let subject = Subject::named(name).unwrap();
    let place = Locate { subject, prefers_current: true }.answer(session);
    place.map(|place| place.selection).unwrap_or_default()
}

/// Inspects what is written around some words.
fn inspect(session: &mut Session, words: &str) -> Inspection {
    let span = session.function().unwrap().1.span_around(MODULE.find(words).unwrap() as u32);
    Inspect { selection: span.into_iter().collect(), ..Inspect::default() }.answer(session)
}

#[test]
fn a_subject_leads_to_its_operation_or_to_the_header_of_its_main_loop() {
    let mut session = open(None);
    for (name, start) in [("loop 3:1 a.c", "wide"), ("call 5:1 a.c", "call void @log")] {
        let selected = locate(&mut session, name).first.unwrap();
        assert!(selected.of(MODULE).starts_with(start), "{name}");
    }
    assert_eq!(locate(&mut session, "loop 9:1 a.c").first, None);
}

#[test]
fn a_selection_has_its_own_answer_or_the_verdict_of_its_loop() {
    let mut session = open(None);
    locate(&mut session, "loop 3:1 a.c");
    for (words, subject, is_in_loop) in [
        ("rest:", Some("loop 3:1 a.c"), false),
        ("br i1 %c, label %wide", Some("loop 3:1 a.c"), false),
        ("%one", Some("load 4:1 a.c"), true),
        ("%four", None, true),
        ("br label %rest", None, false),
    ] {
        let inspection = inspect(&mut session, words);
        assert_eq!(inspection.subject, subject.and_then(Subject::named), "{words}");
        let verdict = inspection.enclosing_loop.map(|it| it.plain());
        assert_eq!(verdict.as_deref(), is_in_loop.then_some("In the loop at line 3: scalar why"));
    }
}

#[test]
fn with_nothing_selected_the_function_is_summed_up() {
    let mut session = open(None);
    locate(&mut session, "loop 3:1 a.c");
    let sections = Inspect::default().answer(&mut session).sections;
    assert_eq!(
        String::from_iter(sections[1..4].iter().map(ToString::to_string)),
        "1 loop\n  line 3 [scalar] why\n\
         2 calls\n  `line 5`: why\n  `indirect`\n\
         1 bounds check\n  `line 6`: why\n"
    );
}

#[test]
fn a_parameter_that_an_edit_has_marked_can_be_carried_to_the_source() {
    let mut session = open(None);
    let selection = locate(&mut session, "load 4:1 a.c");
    let choices = WhatIf(selection).answer(&mut session);
    assert_eq!(choices.marked, []);
    let mark = choices.edits.into_iter().find(|it| it.label.starts_with("Mark %p")).unwrap();

    let mut session = open(mark.history);
    let selection = locate(&mut session, "load 4:1 a.c");
    assert_eq!(
        WhatIf(selection).answer(&mut session).marked,
        [Subject::named("noalias p sum").unwrap()]
    );
}
