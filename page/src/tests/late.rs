//! Replies that come late, and in another order than their requests.

use cutaway_core::workspace::{File, Language, View};

use super::{Browser, TWO, with_source};
use crate::event::{Edit, Go};
use crate::state::{ChosenAs, Freshness, Opening, Response};
use crate::{Effect, Event, Shared};

fn is_compile(effect: &Effect) -> bool {
    matches!(effect, Effect::Send(_, request) if request.body.is_some())
}

fn is_timeline(effect: &Effect) -> bool {
    matches!(effect, Effect::Send(_, it) if it.body.as_ref().is_some_and(|it| it.contains("passes ")))
}

fn listing(browser: &Browser) -> &str {
    browser.state.screen.answers.listing.as_ref().unwrap()
}

#[test]
fn the_compile_of_an_older_text_is_dropped() {
    let mut browser = with_source(TWO);
    browser.type_text("older 1\n");
    let older = browser.pending.remove(browser.pending.iter().position(is_compile).unwrap());
    browser.type_text("newer 1\n");
    browser.settle();
    browser.pending.push(older);
    browser.settle();
    assert_eq!((browser.function(), browser.state.is_stale()), (Some("newer"), false));
}

#[test]
fn a_module_that_is_read_after_its_workspace_was_left_is_not_shown() {
    let mut browser = with_source(TWO);
    let file = |name: &str, text: &str| Opening::Files(vec![File::new(name, text)].into());
    browser.send(file("a.ll", "define void @left() {\n  ret void\n}\n"));
    browser.send(file("b.c", "does not compile"));
    browser.settle();
    assert_eq!((browser.function(), &browser.state.document.freshness), (None, &Freshness::Failed));
}

#[test]
fn the_page_is_busy_while_files_are_read_and_the_later_choice_wins() {
    let mut browser = with_source(TWO);
    let [slow, quick] = [ChosenAs::Anything, ChosenAs::Anything].map(Shared::from);
    browser.send(Opening::Reading(slow.clone()));
    assert!(browser.state.is_busy());
    browser.send(Opening::Reading(quick.clone()));
    browser.send(Event::FilesRead(quick, Ok(vec![File::new("b.c", "later 1\n")])));
    browser.send(Event::FilesRead(slow, Ok(vec![File::new("a.c", "earlier 1\n")])));
    browser.settle();
    assert_eq!(browser.function(), Some("later"));
}

#[test]
fn the_listing_is_that_of_the_step_also_in_a_link() {
    let mut browser = with_source(TWO);
    browser.send(Go::View(View::Ir));
    browser.settle();
    assert!(!listing(&browser).contains("alloca"));
    browser.send(Go::Bar(0));
    browser.settle();
    assert!(listing(&browser).contains("alloca"));
    assert!(listing(&Browser::open(&browser.link())).contains("alloca"));
    browser.reload();
    assert!(listing(&browser).contains("alloca"));
}

#[test]
fn a_click_during_a_request_is_not_undone_by_its_reply() {
    let mut browser = with_source(TWO);
    browser.send(Edit::Flags("-O1".into()));
    browser.settle_except(is_timeline);
    browser.answer(0);
    let selection = [browser.rows()[1]].into_iter().collect();
    browser.send(Go::Select(selection));
    browser.settle();
    assert!(browser.state.timeline().is_ok());
    assert_eq!(browser.state.screen.selection, selection);
}

#[test]
fn a_function_that_is_chosen_before_its_list_has_come_outlasts_a_click_elsewhere() {
    let mut browser = with_source(TWO);
    browser.send(Go::FindFunction(Some("sec".into())));
    browser.send(Go::FoundFunction(0));
    browser.send(Go::FindFunction(None));
    browser.send(Go::View(View::Ir));
    browser.settle();
    assert_eq!((browser.function(), &browser.state.function_search), (Some("second"), &None));
}

#[test]
fn cancelling_a_timeline_leaves_the_graph() {
    let mut browser = with_source(TWO);
    browser.type_text("third 1\n");
    browser.settle_except(is_timeline);
    browser.send(Event::Cancel);
    browser.settle();
    assert_eq!((browser.rows().len(), browser.state.timeline().is_ok()), (2, false));
    browser.send(Event::Retry);
    browser.settle();
    assert!(browser.state.timeline().is_ok());
}

#[test]
fn a_busy_server_is_asked_again_and_then_given_up_on() {
    let mut browser = with_source(TWO);
    browser.type_text("third 1\n");
    let mut delays = Vec::new();
    while let Some(place) = browser.pending.iter().position(is_compile) {
        let Effect::Send(ticket, request) = browser.pending.remove(place) else { unreachable!() };
        delays.push(request.delay);
        let busy = Response { status: 503, retry_after: Some(2), ..Response::default() };
        browser.send(Event::Responded(ticket, busy));
    }
    assert_eq!(delays, [250, 2000, 2000, 2000, 2000, 2000]);
    assert_eq!(
        browser.state.document.freshness,
        Freshness::Refused("the server answered 503".into())
    );
}

#[test]
fn a_line_of_a_source_that_no_longer_compiles_selects_its_own_code_or_nothing() {
    let mut browser = with_source(TWO);
    browser.type_text(&format!("broken\n{TWO}"));
    browser.settle();
    browser.click_line(3);
    assert_eq!((browser.function(), &*browser.state.source_marks()[0]), (Some("second"), &[3][..]));
    browser.reload();
    browser.click_line(2);
    assert_eq!(browser.function(), Some("first"));
    browser.click_line(1);
    assert_eq!(browser.state.screen.selection.first, None);
}

#[test]
fn each_language_has_its_flags_back() {
    let mut browser = with_source(TWO);
    let mut switch = |language, flags: Option<&str>| {
        browser.send(Edit::Language(language));
        flags.into_iter().for_each(|flags| browser.send(Edit::Flags(flags.into())));
        browser.reload();
        browser.state.document.input.flags.clone()
    };
    switch(Language::Cpp, Some("-O2"));
    assert_eq!(switch(Language::Rust, None), "");
    switch(Language::Rust, Some("-O"));
    assert_eq!(switch(Language::Cpp, None), "-O2");
    assert_eq!(switch(Language::Rust, None), "-O");
    assert_eq!(switch(Language::C, None), "-O2");
}

#[test]
fn on_the_users_own_machine_only_errors_wait_for_a_pause() {
    let mut browser = with_source(TWO);
    browser.state.site.is_local = true;
    let mut delays_after = |text| {
        browser.type_text(text);
        let mut delays = Vec::new();
        while let Some(place) =
            browser.pending.iter().position(|it| is_compile(it) && !is_timeline(it))
        {
            let Effect::Send(_, request) = &browser.pending[place] else { unreachable!() };
            delays.push(request.delay);
            assert!(browser.state.document.freshness.is_compiling());
            browser.answer(place);
            if !browser.state.document.freshness.is_compiling() {
                break;
            }
        }
        let freshness = browser.state.document.freshness.clone();
        browser.settle();
        (delays, freshness)
    };
    assert_eq!(delays_after("third 1\n"), (vec![20], Freshness::Fresh));
    assert_eq!(delays_after("third\n"), (vec![20, 250], Freshness::Failed));
}
