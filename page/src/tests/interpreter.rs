//! Stepping through a run of the interpreter.

use cutaway_core::view::stepping::Stride;

use super::worker::IR;
use super::{Browser, TWO, with_source};
use crate::event::{Go, InterpreterEvent, Move};
use crate::protocol::Request;
use crate::state::{Missing, Work};
use crate::{Effect, Event};

fn interpreting(source: &str) -> Browser {
    let mut browser = with_source(source);
    browser.send(InterpreterEvent::Toggle);
    browser.settle();
    browser
}

fn step(browser: &Browser) -> u32 {
    browser.state.placed_step().unwrap().step
}

#[test]
fn no_move_is_lost_while_the_worker_is_busy() {
    let mut browser = interpreting(IR);
    for to in [Move::Forward, Move::Forward, Move::Forward, Move::Back] {
        browser.send(to);
    }
    browser.settle();
    assert_eq!(step(&browser), 2);
    assert_eq!(browser.state.source_marks()[0], [3]);
}

#[test]
fn the_slider_overtakes_a_move() {
    let mut browser = interpreting(IR);
    browser.send(Move::Forward);
    browser.send(Move::To(2));
    browser.settle();
    assert_eq!(step(&browser), 2);
}

#[test]
fn a_link_opens_at_its_step_with_its_arguments() {
    let mut browser = interpreting(IR);
    browser.send(InterpreterEvent::Argument(0, "i32[8, 9]".into()));
    browser.send(InterpreterEvent::Stride(Stride::Block));
    browser.send(Move::To(1));
    browser.settle();
    let stranger = Browser::open_without_server(&browser.link());
    let cells = &stranger.state.placed_step().unwrap().memory.objects[0].rows[0].1;
    assert_eq!(Vec::from_iter(cells.iter().map(|it| &it.text)), ["1", "9"]);
    assert_eq!(stranger.state.settings().stride(), Stride::Block);
}

#[test]
fn the_end_stays_the_end_on_the_timeline() {
    let mut browser = interpreting(TWO);
    browser.send(Move::Last);
    browser.settle();
    let optimised = step(&browser);
    browser.send(Go::Bar(0));
    browser.settle();
    assert_eq!(step(&browser), optimised + 1, "the pass erases one operation");
}

#[test]
fn a_cancelled_run_leaves_the_graph_and_waits_to_be_asked_again() {
    let mut browser = with_source(IR);
    browser.send(InterpreterEvent::Toggle);
    browser.settle_except(|effect| match effect {
        Effect::Ask(_, request) => matches!(&**request, Request::Questions(it) if it.run.is_some()),
        _ => false,
    });
    assert_eq!(browser.state.work(), Some(Work::Interpreting));
    browser.send(Event::Cancel);
    browser.settle();
    assert_eq!(browser.rows().len(), 3);
    assert_eq!(
        browser.state.run_step(),
        Err(Missing::Failed("The analysis was cancelled.".into()))
    );
    browser.send(Event::Retry);
    browser.settle();
    assert_eq!(step(&browser), 0);
}
