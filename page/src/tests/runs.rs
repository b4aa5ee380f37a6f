//! A program runs when the user asks, and at no other time.

use cutaway_core::protocol::route;
use cutaway_core::workspace::View;

use super::{Browser, TWO, with_source};
use crate::event::Setting;
use crate::{Effect, Event};

fn is_run(effect: &Effect) -> bool {
    matches!(effect, Effect::Send(_, request) if request.path == route::RUN)
}

/// How many runs the page asks for, once it has had all else that it wants.
fn count_runs(browser: &mut Browser) -> usize {
    browser.settle_except(is_run);
    let count = browser.pending.len();
    browser.settle();
    count
}

fn printed(browser: &Browser) -> Option<String> {
    Some(browser.state.run_result()?.ok()?.execution.clone()?.stdout.text)
}

#[test]
fn each_request_is_one_run_and_an_edit_is_none() {
    let mut browser = with_source(TWO);
    assert!(!browser.state.offers(View::Run));
    browser.send(Setting::Stdin("typed".into()));
    for _ in 0..2 {
        browser.send(Event::Run);
        assert_eq!((count_runs(&mut browser), browser.state.view()), (1, View::Run));
        assert_eq!(
            (printed(&browser), browser.state.is_run_outdated()),
            (Some("typed".into()), false)
        );
    }
    browser.type_text("other 1\n");
    browser.send(Event::Recompile);
    assert_eq!((count_runs(&mut browser), browser.state.is_run_outdated()), (0, true));
}

#[test]
fn a_link_and_a_draft_have_the_input_and_run_nothing() {
    let mut browser = with_source(TWO);
    browser.send(Setting::Arguments("a b".into()));
    browser.send(Event::Run);
    browser.settle();
    let stranger = Browser::open(&browser.link());
    browser.reload();
    for Browser { state, .. } in [stranger, browser] {
        assert_eq!((state.view(), state.settings().arguments()), (View::Run, "a b"));
        assert!(state.run_result().is_none());
    }
}

#[test]
fn a_cancelled_run_is_not_tried_again() {
    let mut browser = with_source(TWO);
    browser.send(Event::Run);
    browser.send(Event::Cancel);
    browser.settle();
    browser.send(Event::Retry);
    assert_eq!((count_runs(&mut browser), printed(&browser)), (0, None));
}
