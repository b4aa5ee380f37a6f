mod audit;
mod predictions;
mod progress;
mod write;

use super::evaluator::Evaluator;
use super::*;
use crate::text::Span;
use crate::view::panel::{Piece, Section, Tone};
use crate::workspace::{Language, Workspace};

const LOOP: &str = "define i32 @f(ptr %p, ptr %q, i1 %c) {
entry:
  store i32 1, ptr %p
  br i1 %c, label %head, label %done
head:
  %x = load i32, ptr %p
  br i1 %c, label %body, label %done
body:
  store i32 %x, ptr %q
  br label %head
done:
  ret i32 0
}
";

/// What a query finds in a text, as the sentence of a condition that there is nothing.
#[track_caller]
fn finds(language: Language, text: &str, query: &str, expected: &str) {
    let mut evaluator = Evaluator::new(&Input::new(language, text, ""), None, &Focus::default());
    let condition = Condition::read(1, &format!("no {query}")).unwrap();
    let said = condition.objection(&mut evaluator, None).unwrap().unwrap_or_default();
    let names = said.0.iter().filter_map(|piece| match piece {
        Piece::Code(name) => Some(name.as_str()),
        _ => None,
    });
    assert_eq!(names.collect::<Vec<_>>().join("; "), expected, "{query}");
}

#[test]
fn words_for_control_flow() {
    for (query, expected) in [
        ("block | in-loop", "head; body"),
        ("block | not in-loop", "entry; done"),
        ("block b* | latches", "body"),
        ("op load | header", "head"),
        ("block done | idom", "entry"),
        ("block body | ipdom", "head"),
        ("block head | dominated", "body"),
        ("block head | frontier", "head; done"),
        ("block head | predecessors | last", "body"),
        ("block | irreducible", ""),
    ] {
        finds(Language::Llvm, LOOP, query, expected);
    }
    let two_ways = LOOP.replace("label %head, label %done", "label %head, label %body");
    finds(Language::Llvm, &two_ways, "block | irreducible", "head; body");
    finds(Language::Llvm, &two_ways, "op | invalid", "store i32 %x, ptr %q");
}

#[test]
fn words_for_values_and_memory() {
    for (query, expected) in [
        ("op load | def", "store i32 1, ptr %p"),
        ("op load | clobber", "store i32 %x, ptr %q"),
        ("op load | loop-writers | inputs | op", "%x = load i32, ptr %p"),
        ("op store | first | dependents", "%x = load i32, ptr %p"),
        ("op load | users | its-block", "body"),
        ("op ret | def", ""),
    ] {
        finds(Language::Llvm, LOOP, query, expected);
    }
}

#[test]
fn a_structured_loop_is_a_loop() {
    let text = "func.func @f(%m: memref<4xf32>) {\n  affine.for %i = 0 to 4 {\n    \
        %x = affine.load %m[%i] : memref<4xf32>\n  }\n  return\n}\n";
    finds(Language::Mlir, text, "op affine.load | depth 1 | parent", "affine.for %i = 0 to 4");
}

#[test]
fn words_for_the_driver() {
    let line = "clang -c k.hip --offload-arch=gfx90a";
    finds(Language::Command, line, "action compiler | device", "5 compiler");
    finds(
        Language::Command,
        line,
        "action | makes hip-fatbin | its-job | users",
        "clang, up to action 13",
    );
    finds(Language::Command, "clang a.c", "job clang | its-actions | last", "4 assembler");
}

fn lesson(question: &str) -> String {
    format!("# T\n\nAbout *it*.\n\n## One\n\n```llvm f.ll\n{LOOP}```\n\n### Question\n\n{question}")
}

const CLICK: &str = "```cutaway\nanswer: op load | clobber | in-loop\n```\n";
const CHANGE: &str = "```cutaway\ngoal: no op load | clobber # Nothing clobbers\n```\n\n\
    ### Solution\n\n```cutaway\nreplace: \"ptr %q,\" \"ptr noalias %q,\"\n```\n";

/// The verdict on a text, in which `selected` is.
#[track_caller]
fn judged(question: &str, text: &str, selected: &str) -> (Tone, String) {
    let mut workspace = Workspace::new(Input::new(Language::Llvm, text, ""));
    let start = text.find(selected).filter(|_| !selected.is_empty());
    workspace.focus.selection.extend(start.map(|at| Span::new(at, at + selected.len())));
    let lesson = Lesson::read(&lesson(question)).unwrap();
    let verdict = lesson.steps[0].question.as_ref().unwrap().judge(&workspace);
    (verdict.tone, Section::new("", verdict.reasons).to_string().trim().to_owned())
}

#[test]
fn a_click_is_judged_with_its_reason() {
    let load = "a clobber for `%x = load i32, ptr %p`.";
    assert_eq!(
        judged(CLICK, LOOP, "store i32 %x, ptr %q"),
        (Tone::Good, format!("`store i32 %x, ptr %q` is {load}"))
    );
    assert_eq!(
        judged(CLICK, LOOP, "store i32 1, ptr %p"),
        (Tone::Bad, format!("`store i32 1, ptr %p` is not {load}"))
    );
    assert_eq!(judged(CLICK, LOOP, "").0, Tone::Unsure);
}

#[test]
fn the_answer_follows_the_code_on_screen() {
    let other = LOOP.replace("store i32 %x, ptr %q", "call void @g()") + "declare void @g()\n";
    assert_eq!(judged(CLICK, &other, "call void @g()").0, Tone::Good);
    let none = LOOP.replace("ptr %q,", "ptr noalias %q,");
    assert_eq!(judged(CLICK, &none, "store i32 %x, ptr %q").0, Tone::Unsure);
}

#[test]
fn any_way_to_a_goal_counts() {
    let unmet = "[Not met] Nothing clobbers. There is one: `store i32 %x, ptr %q`.";
    assert_eq!(judged(CHANGE, LOOP, ""), (Tone::Bad, unmet.into()));
    assert_eq!(judged(CHANGE, &LOOP.replace("ptr %p,", "ptr noalias %p,"), "").0, Tone::Good);
    assert_eq!(judged(CHANGE, "", "").0, Tone::Unsure, "no function meets no goal");
}

#[test]
fn code_that_no_compiler_has_seen_is_not_said_to_be_broken() {
    let lesson = Lesson::read(&lesson(CHANGE)).unwrap();
    let said = |compilation| {
        let input = Input::new(Language::C, "int a;", "");
        let workspace = Workspace { compilation, ..Workspace::new(input) };
        let verdict = lesson.steps[0].question.as_ref().unwrap().judge(&workspace);
        assert_eq!(verdict.tone, Tone::Unsure);
        Section::new("", verdict.reasons).to_string()
    };
    let refused = r#"{"compiler": {"id": "", "name": "", "version": ""}, "succeeded": false}"#;
    assert!(said(serde_json::from_str(refused).unwrap()).contains("does not compile"));
    assert!(said(None).contains("no compiler has run on this code"));
}

#[test]
fn a_step_goes_on_from_the_one_before() {
    let text = "# T\n## A\n```c a.c\nint a;\n```\n```cutaway\nflags: -O1\nview: ir\nat: start\n```\n\
        ## B\n```cutaway\nreplace: a 'b;\\nint c'\n```\n## C\n```c c.c\n```\n";
    let lesson = Lesson::read(text).unwrap();
    let [b, c] = [1, 2].map(|step| &lesson.steps[step].scene);
    assert_eq!((&*b.input.files[0].text, &*b.input.flags), ("int b;\nint c;\n", "-O1"));
    assert_eq!((&*b.focus.view, &b.at), ("ir", &None));
    assert_eq!((&*c.input.flags, &*c.focus.view), ("", ""));
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let clean = lesson(CHANGE);
    let ends = ["\r\n", "\r", " \t\n"].map(|end| clean.replace('\n', end));
    let others =
        [format!("\u{feff}{clean}"), clean.trim_end().into(), clean.replace(' ', "\u{a0}")];
    for saved in ends.iter().chain(&others) {
        assert_eq!(Lesson::read(saved), Ok(Lesson::read(&clean).unwrap()), "{saved:?}");
    }
}

#[test]
fn markup_stays_text() {
    let text = "# T\n## A\n<script>a</script>\n\n[b](javascript:c) [d](https://e/) <!-- f --><i>\n\n```c a.c\n```";
    let step = Lesson::read(text).unwrap().steps.remove(0);
    let [Item::Line(script), Item::Line(links)] = &step.text[..] else { panic!("{step:?}") };
    assert_eq!((script.plain().trim(), &*links.plain()), ("<script>a</script>", "b d <i>"));
    let marked = links.0.iter().filter(|piece| !matches!(piece, Piece::Text(_)));
    assert_eq!(marked.collect::<Vec<_>>(), [&Piece::Link("https://e/".into(), "d".into())]);
}

#[test]
fn an_error_is_named_with_its_line() {
    let step = |rest: &str| format!("# T\n## A\n```c a.c\n```\n{rest}");
    let directive = |line: &str| step(&format!("```cutaway\nflags: -O1\n{line}\n```"));
    for (text, expected) in [
        ("text".into(), "line 1: a lesson starts with its title"),
        ("# T\n".into(), "line 1: a lesson needs a step"),
        ("# T\n\n## A\n".into(), "line 3: the first step needs a file"),
        (
            "# T\n## A\n```cobol a.cob\n```".into(),
            "line 3: there is no language `cobol` here; the valid",
        ),
        (step("### Hint\n"), "line 5: this step has no `### Question`"),
        (step("### Question\n"), "line 5: a question has one `answer`"),
        (
            step("### Question\n```cutaway\ngoal: no op\n```"),
            "line 5: a goal needs a `### Solution`",
        ),
        (directive("colour: red"), "line 7: there is no directive `colour`"),
        (directive("answer: op"), "line 7: `answer` has no use"),
        (directive("replace: x y"), "line 7: no file has `x`"),
        (directive("select: idom"), "line 7: a query starts with"),
        (directive("select: job | idom"), "line 7: `idom` is none of the words that fit here"),
        (directive("select: op | line x"), "line 7: this is written `line N`"),
        (directive("select: op | not idom"), "line 7: `idom` is not a filter"),
        (directive("select: op |"), "line 7: a `|` or a `not` has no word"),
        (directive("select: op | removed-by"), "line 7: a query about passes needs an `at`"),
        (directive("claim: many op"), "line 7: this starts with `some`"),
        (step(&"## B\n".repeat(64)), "line 68: a lesson may have up to 64 steps"),
        (step(&"x".repeat(MAX_BYTES)), "line 1: a lesson may have up to 256 KB"),
    ] {
        let said = Lesson::read(&text).unwrap_err().to_string();
        assert!(said.starts_with(expected), "{said}");
    }
}

#[test]
fn a_lesson_cut_anywhere_is_read_or_refused() {
    let text = lesson(CHANGE).replace("About", "> 1. Über");
    let cuts = (0..text.len()).filter(|&end| text.is_char_boundary(end));
    let read = cuts.filter_map(|end| Lesson::read(&text[..end]).ok()).map(|it| it.audit(&[]));
    assert!(read.count() > LOOP.len());
}

#[test]
fn only_a_lesson_of_the_site_has_outputs() {
    assert_eq!(outputs_path("course/a-1").as_deref(), Some("course/recorded/a-1.json"));
    for name in ["course/../x", "api/v1", "//host/x", "course/", "a"] {
        assert_eq!(outputs_path(name), None);
    }
}
