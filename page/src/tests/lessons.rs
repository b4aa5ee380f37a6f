//! Lessons.

use cutaway_core::workspace::File;

use super::{Browser, TWO, with_source};
use crate::event::{LessonEvent, ShareEvent};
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
