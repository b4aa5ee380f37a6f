//! IR that is read as it is written, and a worker that crashes or is cancelled.

use cutaway_core::view::graph::Picture;
use cutaway_core::workspace::{File, Language};

use super::{Browser, with_source};
use crate::event::{Edit, Go, Setting};
use crate::state::{Offer, Opening};
use crate::{Effect, Event};

pub const IR: &str =
    "define void @f(ptr %p) {\n  store i32 1, ptr %p\n  store i32 2, ptr %p\n  ret void\n}\n";

fn is_asked(effect: &Effect) -> bool {
    matches!(effect, Effect::Ask(..))
}

/// Makes the edit of the selection that has this label, if there is one.
pub fn edit_graph(browser: &mut Browser, label: &str) {
    let choices = browser.state.screen.answers.what_if.clone().unwrap_or_default();
    if let Some(choice) = choices.edits.iter().chain(&choices.steps).find(|it| it.label == label) {
        browser.send(Setting::Edits(choice.history.clone()));
    }
}

#[test]
fn a_key_press_is_drawn_after_one_trip_to_the_worker() {
    let mut browser = with_source(IR);
    browser.click_line(3);
    let typed = IR.replace("  store i32 1", "  fence acquire\n  store i32 1");
    browser.type_text(&typed);
    browser.answer(browser.pending.iter().position(is_asked).unwrap());
    assert_eq!(browser.rows().len(), 4);
    let selected = browser.state.screen.selection.first.unwrap();
    assert_eq!(selected.of(&typed), "store i32 2, ptr %p");
    assert!(!browser.pending.iter().any(is_asked));
}

#[test]
fn answers_that_came_ahead_are_dropped_if_the_questions_have_changed() {
    let mut browser = with_source(IR);
    browser.type_text(&format!("; typed\n{IR}"));
    browser.send(Setting::Picture(Picture::Dominators));
    browser.settle();
    assert_eq!(browser.state.screen.answers.scene.as_ref().unwrap().picture, Picture::Dominators);
}

#[test]
fn each_file_of_ir_is_a_module_of_its_own() {
    let mut browser = with_source(IR);
    let files = vec![File::new("b.ll", IR), File::new("a.ll", IR.replace("@f", "@g"))];
    browser.send(Opening::Files(files.into()));
    for (name, function) in [("b.ll", "f"), ("a.ll", "g"), ("b.ll", "f")] {
        browser.send(Go::File(name.into()));
        browser.settle();
        assert_eq!(browser.function(), Some(function));
        assert_eq!(browser.state.document.edited_file().name, name);
        assert_eq!(browser.state.file_names(), ["a.ll", "b.ll"]);
    }
}

#[test]
fn unrelated_sources_are_compiled_each_in_its_own_language() {
    let mut browser = with_source(IR);
    let files = [("m.c", "c 1"), ("n.c", "n 1"), ("r.rs", "r 1"), ("s.rs", "s 1"), ("z.ll", IR)];
    browser.send(Opening::Files(Vec::from(files.map(|(name, text)| File::new(name, text))).into()));
    for (name, function) in
        [("r.rs", "r"), ("s.rs", "s"), ("z.ll", "f"), ("r.rs", "r"), ("m.c", "c")]
    {
        browser.send(Go::File(name.into()));
        browser.settle();
        assert_eq!(browser.function(), Some(function));
        assert_eq!(Some(browser.state.document.input.language), Language::of_file(name));
    }
    assert_eq!(browser.state.document.input.units(), ["m.c", "n.c"]);
}

#[test]
fn edits_that_typing_sets_aside_can_be_had_back() {
    let mut browser = with_source(IR);
    browser.click_line(2);
    edit_graph(&mut browser, "Erase");
    browser.settle();
    assert_eq!(browser.rows().len(), 2);
    browser.type_text(&format!("; typed\n{IR}"));
    browser.settle();
    assert!(browser.rows().len() == 3 && browser.state.notice.as_ref().unwrap().offers_undo);
    browser.send(Edit::RestoreEdited);
    browser.settle();
    assert_eq!((browser.rows().len(), browser.state.source_text()), (2, IR));
    browser.travel(-1);
    browser.settle();
    assert!(browser.state.source_text().contains("typed"));
}

#[test]
fn a_worker_that_keeps_crashing_is_given_less_until_the_text_changes() {
    let mut browser = with_source(IR);
    browser.send(Go::Caret { line: 2, column: 1 });
    browser.crash();
    browser.settle();
    assert!(browser.rows().len() == 3 && browser.state.notice.is_some());

    browser.send(Go::Caret { line: 2, column: 1 });
    browser.crash();
    browser.crash();
    assert!(!browser.pending.iter().any(is_asked));
    assert!(browser.state.emptiness().0.contains("reading it crashes"));
    browser.type_text(&format!("{IR} "));
    browser.settle();
    assert_eq!(browser.rows().len(), 3);
}

#[test]
fn cancelled_reading_is_started_again_only_when_asked_for() {
    let mut browser = with_source(IR);
    browser.type_text(&IR.replace("@f", "@g"));
    browser.send(Event::Cancel);
    browser.settle();
    assert_eq!((browser.function(), browser.state.emptiness().1), (None, Offer::Retry));
    browser.send(Event::Retry);
    browser.settle();
    assert_eq!(browser.function(), Some("g"));
}

#[test]
fn cancelling_the_passes_of_a_log_never_blanks_the_graph() {
    let mut browser = with_source(IR);
    let after = IR.replace("  store i32 1, ptr %p\n", "");
    browser.paste(&format!(
        "*** IR Dump At Start ***\n{IR}*** IR Dump After DSEPass on f ***\n{after}"
    ));
    let is_follow = |effect: &Effect| format!("{effect:?}").contains("Follow");
    browser.settle_except(is_follow);
    assert!(browser.pending.iter().any(is_follow));
    browser.send(Event::Cancel);
    while !browser.pending.is_empty() {
        assert_eq!(browser.rows().len(), 2);
        browser.answer(0);
    }
    assert_eq!((browser.rows().len(), browser.state.timeline().is_ok()), (2, false));
}
