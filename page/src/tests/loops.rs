//! The Loops view, and what is asked of the server for answers.

use cutaway_core::protocol::MAX_CHECKED_EXTRAS;
use cutaway_core::view::advice::signs::SignKind;
use cutaway_core::workspace::{Subject, View, Workspace};

use super::{Browser, TWO, browser, with_source};
use crate::event::{FixEvent, Go};
use crate::state::{Missing, Response};
use crate::{Effect, Event};

/// The Loops view of a source, with the loop on this line selected.
pub fn with_loop(source: &str, line: u32) -> Browser {
    let mut browser = with_source(source);
    browser.send(Go::View(View::Loops));
    browser.settle();
    browser.click_line(line);
    browser
}

/// The name of the extra that an effect asks for; `compile` for the compile itself.
fn asked(effect: &Effect) -> Option<String> {
    let Effect::Send(_, request) = effect else { return None };
    let body: serde_json::Value = serde_json::from_str(request.body.as_ref()?).unwrap();
    Some(body["options"]["extra"].as_str().unwrap_or("compile").to_owned())
}

fn asks_for(word: &str) -> impl Fn(&Effect) -> bool {
    move |effect| asked(effect).is_some_and(|name| name.starts_with(word))
}

fn pending(browser: &Browser) -> Vec<String> {
    browser.pending.iter().filter_map(asked).collect()
}

pub fn headline(browser: &Browser) -> String {
    browser.state.loops_headline().unwrap()
}

fn selected_line(browser: &Browser) -> Option<u32> {
    Some(browser.state.subject()?.position()?.line)
}

fn signs(browser: &Browser) -> Vec<(u32, SignKind)> {
    browser.state.signs().iter().map(|sign| (sign.line, sign.kind)).collect()
}

#[test]
fn the_table_waits_for_the_report_alone_and_the_compile_and_the_fixes_follow() {
    let mut browser = with_loop(TWO, 1);
    browser.type_text("third 1\n");
    assert_eq!(pending(&browser), ["advice ir"]);
    browser.settle_except(asks_for("compile"));
    assert_eq!(pending(&browser), ["compile"]);
    assert_eq!(headline(&browser), "The loop is not vectorised.");
    assert!(!browser.state.is_view_stale());
    browser.settle_except(|effect| asks_for("fixes")(effect) || asks_for("advice")(effect));
    assert_eq!(pending(&browser), ["fixes ir"]);
    browser.settle();
    assert_eq!(headline(&browser), "The loop is not vectorised. It can be.");
}

#[test]
fn a_report_that_came_early_stays_when_the_typing_goes_on() {
    let mut browser = with_loop(TWO, 1);
    browser.type_text("third 2\n");
    browser.settle_except(asks_for("compile"));
    browser.type_text("third 1\n");
    assert_eq!(headline(&browser), "The loop is vectorised.");
    assert!(browser.state.is_view_stale());
    browser.settle();
    assert_eq!(headline(&browser), "The loop is not vectorised. It can be.");
}

#[test]
fn another_view_does_not_wait_for_the_report() {
    let mut browser = with_loop(TWO, 1);
    browser.type_text("third 1\n");
    browser.send(Go::View(View::Graph));
    browser.settle_except(asks_for("advice"));
    assert_eq!((browser.function(), browser.state.is_view_stale()), (Some("third"), false));
}

#[test]
fn comparing_with_a_fix_keeps_the_signs_of_the_trials() {
    let mut browser = with_loop(TWO, 2);
    let results = browser.state.trial_results(&browser.state.subject().unwrap()).unwrap();
    browser.send(Event::Fix(FixEvent::Compare(results.fixes[0].clone())));
    browser.settle();
    assert_eq!(signs(&browser), [(1, SignKind::Vectorized), (2, SignKind::Fixable)]);
}

#[test]
fn the_last_table_stays_until_the_next_has_come() {
    let mut browser = with_loop(TWO, 2);
    browser.type_text(&format!("new 2\n{TWO}"));
    browser.settle_except(asks_for("advice"));
    assert_eq!(headline(&browser), "1 of 2 loops is vectorised. 1 more can be.");
    assert!(browser.state.is_view_stale());
    assert_eq!(browser.state.source_marks()[0], [3]);
    assert_eq!(signs(&browser), [(2, SignKind::Vectorized), (3, SignKind::Fixable)]);
    browser.settle();
    assert_eq!(headline(&browser), "2 of 3 loops are vectorised. 1 more can be.");
    assert_eq!((browser.state.is_view_stale(), selected_line(&browser)), (false, Some(3)));
}

#[test]
fn the_report_and_the_fixes_of_an_older_text_are_dropped() {
    for late in ["advice", "fixes"] {
        let mut browser = with_loop(TWO, 1);
        browser.type_text("older 1\n");
        browser.settle_except(asks_for(late));
        let older = browser.pending.remove(0);
        browser.type_text("newer 2\n");
        browser.settle();
        browser.pending.push(older);
        browser.settle();
        assert_eq!(headline(&browser), "The loop is vectorised.");
        assert_eq!(signs(&browser), [(1, SignKind::Vectorized)]);
    }
}

#[test]
fn a_loop_that_was_cut_short_is_tried_alone_once_it_is_selected() {
    let mut browser = with_loop("quick 1\nslow 1\n", 1);
    assert_eq!(
        (browser.state.fixes_of_loops(), browser.state.count_untried_loops()),
        (vec![2, 0], 1)
    );
    browser.send(Go::Caret { line: 2, column: 1 });
    assert_eq!(pending(&browser), ["fixes ir loop 2:1 a.c"]);
    browser.settle();
    browser.click_line(1);
    assert_eq!(
        (browser.state.fixes_of_loops(), browser.state.count_untried_loops()),
        (vec![2, 2], 0)
    );
}

#[test]
fn trials_can_be_cancelled_and_asked_for_again() {
    let mut browser = with_source(TWO);
    browser.send(Go::View(View::Loops));
    browser.settle_except(asks_for("fixes"));
    assert_eq!(browser.state.missing_trials_of_loops(), Some(Missing::Pending));
    browser.send(Event::Cancel);
    browser.settle();
    assert!(matches!(browser.state.missing_trials_of_loops(), Some(Missing::Failed(_))));
    assert_eq!(headline(&browser), "1 of 2 loops is vectorised.");
    browser.send(Event::Retry);
    browser.settle();
    assert_eq!(browser.state.fixes_of_loops(), [0, 2]);
}

#[test]
fn on_the_graph_only_the_selected_operation_is_tried() {
    let mut browser = with_source(TWO);
    browser.click_line(1);
    assert_eq!(signs(&browser), [(1, SignKind::Vectorized), (2, SignKind::Loop)]);
    browser.send(Go::Caret { line: 2, column: 1 });
    browser.settle_except(asks_for("fixes"));
    assert_eq!(pending(&browser), ["fixes ir load 2:1 a.c"]);
    browser.settle();
    let results = browser.state.trial_results(&browser.state.subject().unwrap()).unwrap();
    assert_eq!((results.fixes.len(), results.missing), (2, None));
    assert_eq!(signs(&browser)[1], (2, SignKind::Fixable));
}

#[test]
fn a_row_leads_to_its_function() {
    let mut browser = with_loop(TWO, 1);
    browser.send(Go::Subject(Subject::named("loop 2:1 a.c").unwrap()));
    browser.send(Go::View(View::Graph));
    browser.settle();
    assert_eq!((browser.function(), &*browser.state.source_marks()[0]), (Some("second"), &[2][..]));
}

#[test]
fn a_damaged_report_is_a_failure_with_a_message() {
    let mut browser = with_loop(TWO, 1);
    browser.type_text("third 1\n");
    browser.settle_except(asks_for("advice"));
    let Effect::Send(ticket, request) = browser.pending.remove(0) else { panic!() };
    let whole = super::server::respond(&request);
    browser.send(Event::Responded(
        ticket,
        Response { body: whole.body.replace("scalar", "x"), ..whole },
    ));
    browser.settle();
    let Err(Missing::Failed(reason)) = browser.state.latest_report() else { panic!() };
    assert!(reason.starts_with("the report is damaged: unknown variant `x`"), "{reason}");
}

#[test]
fn a_link_shows_its_verdicts_and_fixes_without_a_server_or_says_what_it_lacks() {
    let link = with_loop(TWO, 2).link();
    let stranger = Browser::open_without_server(&link);
    assert_eq!(headline(&stranger), "1 of 2 loops is vectorised. 1 more can be.");
    let results = stranger.state.trial_results(&stranger.state.subject().unwrap()).unwrap();
    assert!(stranger.state.objection_to(&results.fixes[0]).unwrap().contains("server"));

    let mut workspace = Workspace::from_fragment(link.split_once('#').unwrap().1).unwrap();
    workspace.compilation.as_mut().unwrap().take_extras();
    let bare = format!("{}#{}", browser::ADDRESS, workspace.to_fragment());
    let missing = Browser::open_without_server(&bare).state.latest_report().err();
    assert_eq!(missing, Some("this needs a server with toy".into()));
    assert_eq!(headline(&Browser::open(&bare)), headline(&stranger));
}

#[test]
fn a_link_has_the_latest_trials_and_no_more_than_a_server_checks() {
    let mut browser = with_loop(&String::from_iter((1..=12).map(|it| format!("f{it} 1\n"))), 1);
    browser.send(Go::View(View::Graph));
    (1..=12).for_each(|line| browser.click_line(line));
    let workspace = Workspace::from_fragment(browser.link().split_once('#').unwrap().1).unwrap();
    let extras = workspace.compilation.unwrap().take_extras();
    let has = |name| extras.iter().any(|output| output.name == name);
    assert!(has("fixes ir") && has("fixes ir load 11:1 a.c") && !has("fixes ir load 1:1 a.c"));
    assert_eq!(extras.len(), MAX_CHECKED_EXTRAS);
}
