mod kernels;
mod memory;

use super::*;
use crate::session::Open;
use crate::session::what_if::WhatIf;
use crate::view::graph::overlay::Shade;
use crate::view::panel::{Piece, Section};
use crate::view::selection::Target;

/// Steps 1 to 4 are in `main`, 5 enters the loop, and each iteration has 8.
const SUM: &str = r#"
@format = constant [4 x i8] c"%d\0A\00"
declare i32 @printf(ptr, ...)
define i32 @sum(ptr %p, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %s = phi i32 [ 0, %entry ], [ %t, %loop ]
  %at = getelementptr i32, ptr %p, i32 %i
  %v = load i32, ptr %at
  %t = add i32 %s, %v
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %t
}
define i32 @main() {
  %a = alloca [2 x i32]
  store i64 21474836484, ptr %a
  store i32 7, ptr %a
  %r = call i32 @sum(ptr %a, i32 2)
  call i32 (ptr, ...) @printf(ptr @format, i32 %r)
  ret i32 0
}
define i32 @alias(ptr %p, ptr %q) {
  store i32 1, ptr %p
  store i32 2, ptr %q
  %x = load i32, ptr %p
  %unused = add i32 %x, 1
  ret i32 %x
}
define i32 @overflow(i8 %b) {
  %big = add nsw i8 %b, 1
  %c = icmp sgt i8 %big, 0
  br i1 %c, label %done, label %done
done:
  ret i32 0
}
define i32 @factorial(i32 %k) {
  %small = icmp slt i32 %k, 2
  br i1 %small, label %one, label %deeper
deeper:
  %less = sub i32 %k, 1
  %inner = call i32 @factorial(i32 %less)
  %product = mul i32 %k, %inner
  ret i32 %product
one:
  ret i32 1
}
"#;

struct Viewer {
    session: Session,
    run: Run,
    attention: Attention,
}

impl Viewer {
    fn new(text: &str, shown: &str, arguments: &[&str]) -> Self {
        let input = RunInput {
            arguments: arguments.iter().map(|&it| it.into()).collect(),
            ..RunInput::default()
        };
        let mut viewer = Self {
            session: Session::default(),
            run: Run { input, ..Run::default() },
            attention: Attention::default(),
        };
        viewer.open(text, shown, None);
        viewer
    }

    fn open(&mut self, text: &str, shown: &str, edits: Option<String>) {
        let open =
            Open { text: text.into(), function: Some(shown.into()), edits, ..Open::default() };
        open.answer(&mut self.session).unwrap();
    }

    /// The operation on screen whose text has these words.
    fn span(&self, words: &str) -> Span {
        let FunctionContext { module, state } = self.session.shown().unwrap();
        state
            .ops()
            .map(|op| state.span(Target::Op(op)))
            .find(|it| it.of(module.text()).contains(words))
            .unwrap()
    }

    fn ask(&mut self, step: Step, selected: Option<&str>) -> Interpreted {
        let (run, selected) = (Run { step, ..self.run.clone() }, selected.map(|it| self.span(it)));
        Interpret {
            run,
            attention: Attention { selected, ..self.attention.clone() },
            conceals_outcome: false,
        }
        .answer(&mut self.session)
        .unwrap()
    }

    fn at(&mut self, step: Step) -> StepView {
        self.ask(step, None).step.unwrap()
    }

    fn tag(&mut self, step: Step, row: &str) -> String {
        let span = self.span(row);
        let mut marks = self.at(step).marks.into_iter();
        marks
            .find(|it| it.span == span && it.shade == Shade::Tagged)
            .map(|it| it.tag)
            .unwrap_or_default()
    }

    /// Where moves from one end of the run stop, up to the other end.
    fn stops(&mut self, direction: Direction, stride: Stride, selected: Option<&str>) -> Vec<Step> {
        let selected = selected.map(|it| self.span(it));
        let start = if direction == Direction::Forward { 0 } else { Step::MAX };
        let next = |&step: &Step| {
            let (run, moves) = (Run { step, ..self.run.clone() }, vec![(direction, stride)]);
            Seek { run, moves, selected }.answer(&mut self.session).filter(|&next| next != step)
        };
        std::iter::successors(Some(start), next).skip(1).collect()
    }

    fn comparison_without(text: &str, function: &str, row: &str) -> String {
        let mut viewer = Self::new(text, function, &[]);
        let edits =
            WhatIf([viewer.span(row)].into_iter().collect()).answer(&mut viewer.session).edits;
        viewer.open(
            text,
            function,
            edits.into_iter().find(|it| it.label == "Erase").unwrap().history,
        );
        viewer.ask(0, None).comparison.unwrap().to_string()
    }
}

fn said(view: &StepView) -> String {
    Section::new("", view.selected.clone()).to_string()
}

fn sum_from_main() -> Viewer {
    let mut viewer = Viewer::new(SUM, "sum", &[]);
    viewer.run.input.function = Some("main".into());
    viewer
}

#[test]
fn rows_show_their_values_and_edges_their_uses() {
    let mut viewer = Viewer::new(SUM, "sum", &["[5, 6, 7]", "3"]);
    assert_eq!(viewer.tag(1, "%i = phi"), "");
    assert_eq!(viewer.tag(2, "%i = phi"), "= 0 from entry");
    assert_eq!(viewer.tag(11, "%s = phi"), "= 5 from loop");
    assert_eq!(viewer.tag(12, "%at ="), "= &%p+4");
    let uses =
        |view: StepView| Vec::from_iter(view.traversals.iter().map(|it| (it.count, it.is_latest)));
    assert_eq!(uses(viewer.at(17)), [(1, false), (2, true)]);
    assert_eq!(viewer.at(5).now.to_string(), "Ran `%v = load i32, ptr %at`, which gave `5`.");
    let end = viewer.at(Step::MAX);
    assert_eq!((end.step, end.ending.to_string().trim()), (26, "[Ends] It returned `18`."));
}

#[test]
fn moves_stop_only_in_the_function_on_screen() {
    let mut viewer = sum_from_main();
    let operations = viewer.stops(Direction::Forward, Stride::Operation, None);
    assert_eq!(operations, Vec::from_iter((5..=22).chain([24])));
    assert_eq!(viewer.stops(Direction::Forward, Stride::Block, None), [5, 13, 21, 22, 24]);
    assert_eq!(viewer.stops(Direction::Back, Stride::Iteration, None), [21, 13, 0]);
    assert_eq!(viewer.stops(Direction::Forward, Stride::Selection, Some("%v =")), [9, 17, 24]);
    assert_eq!(viewer.tag(22, "%t = add"), "= 12", "a call keeps its values at its last step");
    assert_eq!(viewer.tag(23, "%t = add"), "");
}

#[test]
fn each_call_of_a_recursion_has_its_own_values() {
    let mut viewer = Viewer::new(SUM, "factorial", &["2"]);
    assert_eq!(viewer.tag(4, "%small ="), "= false", "the call is a step of the caller");
    assert_eq!(viewer.tag(7, "%small ="), "= true", "the return is a step of the callee");
    assert_eq!(viewer.tag(8, "%product ="), "= 2");
}

#[test]
fn a_function_that_the_first_cannot_reach_is_run_by_itself() {
    let mut viewer = Viewer::new(SUM, "overflow", &["[1]", "1"]);
    viewer.run.input.function = Some("sum".into());
    let RunForm { function, arguments, notes, .. } = viewer.ask(0, None).form;
    assert_eq!((function.as_str(), arguments), ("overflow", vec![("%b".into(), "8".into())]));
    assert_eq!(notes[0].to_string(), "No call leads here from `sum`, so the run starts here.");
}

#[test]
fn a_bad_argument_is_named_and_stays_in_the_form() {
    let answer = Viewer::new(SUM, "sum", &["", "three"]).ask(0, None);
    assert!(answer.step.unwrap_err().contains("argument 2, column 1"));
    assert_eq!(answer.form.arguments[1].1, "three");
}

#[test]
fn undefined_behaviour_points_at_where_the_poison_came_from() {
    let mut viewer = Viewer::new(SUM, "overflow", &["127"]);
    assert_eq!(viewer.tag(0, "br i1"), "undefined behaviour");
    assert_eq!(viewer.tag(2, "%c ="), "= poison");
    let (end, origin) = (viewer.at(Step::MAX), viewer.span("%big ="));
    assert!(end.now.to_string().starts_with("Stopped at `br i1"));
    assert_eq!((end.arrows[0].from, end.arrows[0].to), (viewer.span("br i1"), origin));
    assert!(end.ending.0.contains(&Piece::Anchor(origin, "%big = add nsw i8 %b, 1".into())));
}

#[test]
fn undefined_behaviour_is_doubted_if_an_argument_was_filled_in() {
    let notes = |arguments| Viewer::new(SUM, "sum", arguments).ask(0, None).form.notes;
    assert!(notes(&["[1]"])[0].to_string().starts_with("Arguments that were filled in"));
    assert_eq!(notes(&["[1]", "8"]), []);
}

#[test]
fn a_load_shows_the_store_that_did_feed_it_beside_the_one_that_may() {
    for (q, store, step, may) in
        [("[0]", "store i32 1, ptr %p", 1, "did not"), ("@1", "store i32 2, ptr %q", 2, "did.")]
    {
        let mut viewer = Viewer::new(SUM, "alias", &["[0]", q]);
        let view = viewer.ask(4, Some("%x =")).step.unwrap();
        assert_eq!(view.arrows[0].to, viewer.span(store));
        assert!(
            said(&view).contains(&format!("[Did] It read what `{store}` wrote at step {step}."))
        );
        assert!(said(&view).contains(&format!("[May] `store i32 2, ptr %q`, which {may}")));
    }
    let view = sum_from_main().ask(17, Some("%v =")).step.unwrap();
    assert!(said(&view).contains("`store i64 21474836484, ptr %a` wrote at step 2"));
    assert!(format!("{:?}", view.selected).contains("Elsewhere { line: 21"));
}

#[test]
fn an_edit_is_compared_with_the_original() {
    let without = Viewer::comparison_without;
    assert!(without(SUM, "alias", "%unused").starts_with("[Same result]"));
    assert_eq!(
        without(SUM, "alias", "store i32 1"),
        "[Result changed] The original returns `1`. With the edits it returns `3`."
    );
    assert_eq!(
        without(SUM, "alias", "store i32 2"),
        "[Result changed] At the end `%q[0]` was `2`, and is now `3`."
    );
    assert_eq!(
        without(SUM, "main", "store i32 7"),
        "[Result changed] Line 1 of the output was `12`, and is now `9`."
    );
}

#[test]
fn predictions_are_answered_from_a_step() {
    let Viewer { mut session, run, .. } = Viewer::new(SUM, "sum", &["[5, 6]", "2"]);
    let mut predict = |step, prediction| {
        Some(Predict(Run { step, ..run.clone() }, prediction).answer(&mut session)?.0)
    };
    assert_eq!(predict(8, Prediction::Value("%t".into())).as_deref(), Some("11"));
    assert_eq!(predict(15, Prediction::Value("%t".into())), None);
    assert_eq!(predict(8, Prediction::NextBlock).as_deref(), Some("loop"));
    assert_eq!(predict(9, Prediction::NextBlock).as_deref(), Some("exit"));
}
