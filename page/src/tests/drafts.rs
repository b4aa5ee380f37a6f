//! Drafts, and the browser's history.

use cutaway_core::workspace::{File, View};

use super::{TWO, with_source};
use crate::event::Go;
use crate::state::{Document, Opening, Provenance};

#[test]
fn the_caret_adds_no_step_of_history_and_the_picker_does() {
    let mut browser = with_source(TWO);
    let entries = browser.entries.len();
    for line in [2, 1, 2, 1] {
        browser.click_line(line);
        assert_eq!(browser.function(), Some(["first", "second"][line as usize - 1]));
    }
    assert_eq!(browser.entries.len(), entries);

    // Enter comes before the list of the words that were typed.
    browser.send(Go::FindFunction(Some(String::new())));
    browser.send(Go::FindFunction(Some("sec".into())));
    browser.send(Go::FoundFunction(0));
    browser.settle();
    assert_eq!(browser.function(), Some("second"));
    browser.travel(-1);
    browser.settle();
    assert_eq!(browser.function(), Some("first"));
}

#[test]
fn a_draft_that_history_has_dropped_is_kept_and_opens() {
    let mut browser = with_source(TWO);
    browser.travel(-1);
    browser.settle();
    browser.send(Go::View(View::Ir));
    browser.send(Opening::Example(browser.state.site.examples[0].clone()));
    browser.settle();
    let own = browser.drafts.iter().filter(|(_, (_, is_pristine))| !is_pristine);
    let [key] = &Vec::from_iter(own.map(|(key, _)| key.clone()))[..] else { panic!() };
    browser.send(Opening::Draft(key.clone()));
    browser.settle();
    assert_eq!(browser.state.source_text(), TWO);
}

#[test]
fn a_draft_of_the_first_release_opens_with_its_stale_picture() {
    let draft = concat!(
        r#"{"version":1,"input":{"language":"c","files":[{"name":"a.c","text":"int"}]}}"#,
        "\n",
        r#"{"provenance":"Foreign","last_good":{"compiler":{"id":"c","name":"c","version":"1"},"#,
        r#""succeeded":true,"outputs":[{"name":"ir","label":"","kind":"ir","text":"; old"}]}}"#,
    );
    let document = Document::from_draft(draft).unwrap();
    assert_eq!((&*document.first_file().text, &*document.output().unwrap().text), ("int", "; old"));
    assert!(document.is_stale() && !document.is_pristine);
    assert_eq!(document.provenance, Provenance::Foreign);
}

#[test]
fn an_empty_file_of_no_known_language_leaves_the_text_on_screen() {
    let mut browser = with_source(TWO);
    browser.send(Opening::Files(vec![File::new("perf.txt", "")].into()));
    browser.settle();
    assert_eq!(browser.state.source_text(), TWO);
    let notice = &browser.state.notice.as_ref().unwrap().text;
    assert!(notice.starts_with("perf.txt") && notice.contains("it is empty"), "{notice}");
}
