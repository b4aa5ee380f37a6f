use crate::lesson::{FindChoices, Lesson, SetUp};
use crate::session::interpreter::Interpret;
use crate::session::{Open, Request, Session};
use crate::settings;
use crate::view::panel::{Section, Tone};
use crate::workspace::{Focus, OpenLesson, Workspace};

const COUNT: &str = "define i32 @f(i32 %n, i32 %by) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  %part = sdiv i32 %next, %by
  ret i32 %part
}
";
const RUN: &str = "set: interpreter.arguments 6\n| 2\nset: interpreter.step 4";
const LIVENESS: &str = "set: algorithm liveness";

/// A lesson of one step, whose directives start at line 19.
fn lesson(directives: &str, question: &str) -> String {
    let question = match question {
        "" => String::new(),
        _ => format!("### Question\n```cutaway\n{question}\n```\n"),
    };
    format!("# T\n## A\n```llvm f.ll\n{COUNT}```\n\n```cutaway\n{directives}\n```\n{question}")
}

/// The step as the page opens it.
fn opened(text: &str, solved: bool) -> Workspace {
    let input = Lesson::read(text).unwrap().steps.remove(0).scene.input;
    let lesson = Some(OpenLesson { text: text.into(), ..OpenLesson::default() });
    let workspace = Workspace { lesson, ..Workspace::new(input) };
    let focus = SetUp { workspace: workspace.to_json(), solved }.answer(&mut Session::default());
    Workspace { focus: focus.unwrap(), ..workspace }
}

fn judged(workspace: &Workspace) -> (Tone, String) {
    let mut lesson = Lesson::read(&workspace.lesson.as_ref().unwrap().text).unwrap();
    let verdict = lesson.steps.remove(0).question.unwrap().judge(workspace);
    (verdict.tone, Section::new("", verdict.reasons).to_string().trim().to_owned())
}

fn with(mut workspace: Workspace, key: &str, value: &str) -> Workspace {
    workspace.focus.settings.insert(key.into(), value.into());
    workspace
}

fn errors(text: &str) -> Vec<String> {
    match Lesson::read(text) {
        Ok(lesson) => lesson.audit(&[]).iter().map(ToString::to_string).collect(),
        Err(error) => vec![error.to_string()],
    }
}

#[test]
fn each_measure_takes_the_right_answer_and_no_other() {
    for (directives, measure, right, wrong) in [
        (RUN, "run value %next", "2", "1"),
        (RUN, "run value i", "1", "0"),
        (RUN, "run block", "%loop", "done"),
        (RUN, "run result", "3", "6"),
        (RUN, "run count op add", "6", "5"),
        ("set: interpreter.arguments 1\n| 0", "run result", "undefined behaviour", "0"),
        (LIVENESS, "next", "done", "loop"),
        (LIVENESS, "next in done", "by next", "next"),
        (LIVENESS, "final out entry", "{%n, %by}", "n, by, i"),
        (LIVENESS, "final out done", "∅", "part"),
        ("set: algorithm dominators", "final dom done", "loop, entry, done", "entry, loop"),
        ("set: algorithm ssa", "final frontier loop", "loop", "done"),
        ("set: algorithm constants", "final value %i", "bottom", "0"),
        ("set: algorithm colouring", "final neighbours %i", "n, by", "n, by, next"),
    ] {
        let text = lesson(directives, &format!("predict: {measure}"));
        assert_eq!(errors(&text), [""; 0], "{measure}");
        let tone = |it| judged(&with(opened(&text, false), settings::LESSON_PREDICTION, it)).0;
        assert_eq!(
            [right, wrong, " "].map(tone),
            [Tone::Good, Tone::Bad, Tone::Unsure],
            "{measure}"
        );
    }
}

#[test]
fn an_element_is_read_when_the_run_ends() {
    let text = |claim| {
        lesson(&format!("set: interpreter.arguments [7, 8]\nclaim: run element {claim}"), "")
            .replace(COUNT, "define void @f(ptr %p) {\n  store i32 5, ptr %p\n  ret void\n}\n")
    };
    for claim in ["%p[0] is 5", "p[1] is 8"] {
        assert_eq!(errors(&text(claim)), [""; 0]);
    }
    for claim in ["p[2] is 0", "q[0] is 5", "p[18446744073709551615] is 0"] {
        assert!(errors(&text(claim))[0].ends_with("There is no such value."), "{claim}");
    }
}

#[test]
fn a_prediction_is_about_the_step_as_it_was_asked() {
    let asked = opened(&lesson(RUN, "predict: run value %next"), false);
    let moved = with(asked, settings::INTERPRETER_STEP, "12");
    let mut answered = with(moved, settings::LESSON_PREDICTION, "2");
    assert_eq!(judged(&answered), (Tone::Good, "It is `2`.".into()));
    answered.input.files[0].text = COUNT.replace("%i, 1", "%i, 2");
    assert!(judged(&answered).1.contains("about the step's own code"));
}

#[test]
fn show_me_gives_the_answer_at_the_step_that_shows_it() {
    for (directives, measure, answer, key, step) in [
        (RUN, "run value %next", "2", settings::INTERPRETER_STEP, "7"),
        (LIVENESS, "next in done", "%by, %next", settings::ALGORITHM_STEP, "1"),
    ] {
        let Focus { settings, .. } =
            opened(&lesson(directives, &format!("predict: {measure}")), true).focus;
        assert_eq!([&settings[settings::LESSON_PREDICTION], &settings[key]], [answer, step]);
        assert!(!settings.contains_key(settings::LESSON_CONCEALED));
    }
}

#[test]
fn the_outcome_of_a_run_is_concealed_before_its_last_step() {
    let text = lesson("set: interpreter.arguments 1\n| 0", "answer: op | undefined");
    let Workspace { input, focus, .. } = opened(&text, false);
    assert_eq!(focus.settings[settings::LESSON_CONCEALED], settings::OUTCOME);
    let mut session = Session::default();
    Open::of(&input, None, &focus).unwrap().answer(&mut session).unwrap();
    let mut tells = |step, conceals_outcome| {
        let mut run = settings::interpreted_run(&focus.settings);
        run.step = step;
        let request = Interpret { run, conceals_outcome, ..Interpret::default() };
        format!("{:?}", request.answer(&mut session)).to_lowercase().contains("undefined")
    };
    assert_eq!([tells(2, false), tells(2, true), tells(99, true)], [true, false, true]);
}

#[test]
fn the_choices_are_all_that_an_answer_might_have() {
    for (directives, measure, is_set, names) in [
        (RUN, "run block", false, "entry loop done"),
        (LIVENESS, "final in entry", true, "%n %by %i %next %more %part ∅"),
    ] {
        let workspace = opened(&lesson(directives, &format!("predict: {measure}")), false);
        let choices = FindChoices(workspace.to_json()).answer(&mut Session::default()).unwrap();
        assert_eq!((choices.is_set, &*choices.names.join(" ")), (is_set, names));
    }
}

#[test]
fn what_cannot_be_predicted_or_is_untrue_fails_the_check() {
    for (directives, question, error) in [
        (
            "claim: run result is 7\nset: interpreter.arguments 6\n| 2",
            "",
            "line 19: this is untrue. It is `3`.",
        ),
        ("claim: run result 7", "", "line 19: this is written `MEASURE is VALUE`"),
        ("claim: final spilled is ∅", "", "line 19: this needs an algorithm"),
        ("claim: loop verdict 3 is scalar", "", "line 19: the compiler's report"),
        ("| 2", "", "line 19: a line that starts with `|`"),
        (LIVENESS, "predict: final in nowhere", "line 23: `final in nowhere` has no value here"),
        (LIVENESS, "predict: final spilled", "line 23: `final spilled` has no value here"),
        (LIVENESS, "predict: now in loop", "line 23: the step shows this already"),
        (LIVENESS, "predict: run ways job", "line 23: this query has to find blocks or operations"),
        (
            LIVENESS,
            "predict: run",
            "line 23: after its first word, this measure takes `value NAME`",
        ),
        (LIVENESS, "predict: next\nanswer: op", "line 21: a question has one `answer`"),
    ] {
        let errors = errors(&lesson(directives, question));
        assert!(errors.len() == 1 && errors[0].starts_with(error), "{errors:?} for {error}");
    }
}
