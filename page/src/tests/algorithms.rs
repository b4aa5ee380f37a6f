//! Stepping through a textbook algorithm.

use cutaway_core::textbook::{Algorithm, Order};
use cutaway_core::workspace::View;

use super::{Browser, with_source};
use crate::event::{AlgorithmSetting, Go, InterpreterEvent, Move, Setting};
use crate::state::Missing;

const LOOP: &str = "define i32 @count(i32 %n) {
entry:
  br label %test
test:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %exit
body:
  %next = add i32 %i, 1
  br label %test
exit:
  ret i32 %i
}
";

fn change(browser: &mut Browser, change: AlgorithmSetting) {
    browser.send(Setting::Algorithm(change));
    browser.settle();
}

fn stepping(source: &str, algorithm: Algorithm) -> Browser {
    let mut browser = with_source(source);
    change(&mut browser, AlgorithmSetting::Choose(Some(algorithm)));
    browser
}

/// The step on screen after some moves that are made at once, and the last step.
fn place_after(browser: &mut Browser, moves: &[Move]) -> (u32, u32) {
    moves.iter().for_each(|&to| browser.send(to));
    browser.settle();
    browser.state.algorithm_step().map(|shown| (shown.step, shown.last)).unwrap()
}

#[test]
fn no_move_is_lost_and_none_goes_past_an_end() {
    use Move::{Back, Forward, Last};
    let mut browser = stepping(LOOP, Algorithm::Liveness);
    assert_eq!(place_after(&mut browser, &[Back, Forward, Forward, Forward, Back]).0, 2);
    let (step, last) = place_after(&mut browser, &[Last, Forward, Back]);
    assert_eq!(step, last - 1);
}

#[test]
fn another_order_starts_again_and_takes_the_steps_that_it_offered() {
    let mut browser = stepping(LOOP, Algorithm::Dominators);
    let (_, usual) = place_after(&mut browser, &[Move::Forward]);
    let offered = browser.state.algorithm_step().unwrap().orders.clone();
    change(&mut browser, AlgorithmSetting::Order(Order::Postorder));
    let (step, last) = place_after(&mut browser, &[]);
    assert!(step == 0 && last > usual);
    assert!(offered.contains(&(Order::Postorder, Some(last))));
}

#[test]
fn a_link_opens_at_its_step_with_its_options() {
    let mut browser = stepping(LOOP, Algorithm::Colouring);
    change(&mut browser, AlgorithmSetting::Registers(2));
    place_after(&mut browser, &[Move::To(3)]);
    let stranger = Browser::open_without_server(&browser.link());
    let linked = stranger.state.algorithm_step().unwrap();
    assert_eq!((linked.step, linked.setup.registers), (3, 2));
    assert_eq!(Some(linked), browser.state.algorithm_step());
    assert!(matches!(stranger.state.real_allocation(), Some(Err(Missing::Failed(_)))));
}

#[test]
fn the_end_stays_the_end_when_an_edit_adds_steps() {
    let mut browser = stepping(LOOP, Algorithm::Dominators);
    let (_, before) = place_after(&mut browser, &[Move::Last]);
    browser.type_text(&LOOP.replace("  ret ", "  br label %last\nlast:\n  ret "));
    assert_eq!(place_after(&mut browser, &[]), (before + 1, before + 1));
}

#[test]
fn a_run_and_an_algorithm_close_each_other() {
    let open = |browser: &Browser| {
        (browser.state.placed_step().is_some(), browser.state.algorithm_step().is_some())
    };
    let mut browser = stepping(LOOP, Algorithm::Dominators);
    browser.send(InterpreterEvent::Toggle);
    browser.settle();
    assert_eq!(open(&browser), (true, false));
    change(&mut browser, AlgorithmSetting::Choose(Some(Algorithm::Ssa)));
    assert_eq!(open(&browser), (false, true));
    change(&mut browser, AlgorithmSetting::Choose(None));
    assert_eq!(open(&browser), (false, false));
}

#[test]
fn only_the_graph_view_shows_it() {
    let mut browser = stepping(LOOP, Algorithm::Liveness);
    place_after(&mut browser, &[Move::To(2)]);
    browser.send(Go::View(View::Ir));
    browser.settle();
    assert_eq!(browser.state.algorithm_step(), None);
    browser.send(Move::Forward);
    browser.send(Go::View(View::Graph));
    assert_eq!(place_after(&mut browser, &[]).0, 2);
}
