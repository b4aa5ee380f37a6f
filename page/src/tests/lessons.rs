//! Lessons.

use cutaway_core::workspace::File;

use super::{Browser, TWO, with_source};
use crate::event::{AuthoringEvent, LessonEvent, ShareEvent};
use crate::state::{Check, Opening, Response};
use crate::{Effect, Event};

const LESSON: &str = "# T\n## One\n```c a.c\none 1\n```\n### Question\nWhich?\n\
    ```cutaway\nanswer: op store\n```\n## Two\n```c a.c\ntwo 1\n```\n";

fn open_lesson(browser: &mut Browser) {
    browser.send(Opening::Files(vec![File::new("t.md", LESSON)].into()));
}

fn is_compile(effect: &Effect) -> bool {
    matches!(effect, Effect::Send(_, request) if request.body.is_some())
}

/// Answers all, with a server that has gone.
fn settle_offline(browser: &mut Browser) {
    browser.settle_except(is_compile);
    while let Some(Effect::Send(ticket, _)) = browser.pending.pop() {
        browser.send(Event::Responded(ticket, Response::default()));
        browser.settle_except(is_compile);
    }
}

#[test]
fn a_lesson_gets_no_local_files_from_the_source_that_it_replaces() {
    let mut browser = with_source(TWO);
    browser.send(Event::AllowLocalFiles);
    browser.settle();
    open_lesson(&mut browser);
    let with_secret =
        |it: &Effect| is_compile(it) && matches!(it, Effect::Send(_, it) if it.with_secret);
    browser.settle_except(with_secret);
    assert_eq!((browser.function(), browser.pending.len()), (Some("one"), 0));
}

#[test]
fn a_step_keeps_its_edit_until_it_is_restarted() {
    let mut browser = with_source(TWO);
    open_lesson(&mut browser);
    browser.settle();
    browser.type_text("mine 1\n");
    let events = [LessonEvent::Turn(1), LessonEvent::Turn(0), LessonEvent::Restart];
    for (event, function) in events.into_iter().zip(["two", "mine", "one"]) {
        browser.send(event);
        browser.settle();
        browser.reload();
        assert_eq!(browser.function(), Some(function));
    }
}

#[test]
fn checking_and_saving_say_that_the_server_has_failed() {
    let mut browser = with_source(TWO);
    open_lesson(&mut browser);
    browser.settle();
    browser.send(ShareEvent::SavePage);
    settle_offline(&mut browser);
    let notice = browser.state.notice.clone().unwrap();
    assert_eq!(notice.text, "The page was not saved: the server does not answer.");

    browser.type_text("mine 1\n");
    browser.send(LessonEvent::Check);
    settle_offline(&mut browser);
    let Check::Done(verdict) = &browser.state.check else { panic!() };
    assert!(format!("{verdict:?}").contains("Nothing was checked: the server does not answer."));
}

#[test]
fn a_prediction_conceals_the_outcome_until_it_is_right() {
    let text = "# T\n## One\n```llvm f.ll\ndefine i32 @f() {\n  ret i32 7\n}\n```\n\
        ```cutaway\nset: interpreter.on on\n```\n### Question\n```cutaway\npredict: run result\n```\n";
    let mut browser = with_source(TWO);
    browser.send(Opening::Files(vec![File::new("t.md", text)].into()));
    for (answer, is_right) in [("8", false), ("7", true)] {
        browser.settle();
        browser.send(LessonEvent::Predict(answer.into()));
        browser.reload();
        assert_eq!(browser.state.prediction(), answer);
        browser.send(LessonEvent::Check);
        browser.settle();
        assert_eq!(browser.state.answered_steps(), [is_right]);
        assert_eq!(browser.state.run_step().unwrap().ending.plain().contains('7'), is_right);
        assert!(browser.state.choices().is_some_and(|it| it.names.contains(&"poison".into())));
    }
}

#[test]
fn a_lesson_is_written_from_views_and_outlasts_a_reload() {
    let mut browser = with_source(TWO);
    browser.send(AuthoringEvent::AddStep);
    browser.settle();
    let first = browser.state.authoring.draft.text.clone();
    assert!(first.contains(TWO), "{first}");

    let claimed = format!("{first}\n```cutaway\nclaim: 9 op ret\n```\n");
    browser.send(AuthoringEvent::Typed(claimed.clone()));
    browser.reload();
    browser.send(AuthoringEvent::Open);
    browser.settle();
    let authoring = &browser.state.authoring;
    assert_eq!((&authoring.draft.text, authoring.errors.len()), (&claimed, 0));

    browser.send(AuthoringEvent::Check);
    browser.settle();
    let lines = Vec::from_iter(browser.state.authoring.errors.iter().map(|it| it.line as usize));
    assert_eq!(lines, [claimed.lines().count() - 1]);

    browser.send(AuthoringEvent::Typed(format!("{claimed}### Other\n")));
    browser.settle();
    let authoring = &browser.state.authoring;
    assert!(
        authoring.preview.is_some() && authoring.errors[0].message.starts_with("a step may have")
    );
}
