//! Applying a fix, the ways back, and comparing with it.

use cutaway_core::workspace::{File, Input, View};

use super::loops::{headline, with_loop};
use super::{Browser, TWO};
use crate::event::{Edit, FixEvent, Go};
use crate::state::OfferedFix;

const FIXED: &str = "first 2\nsecond 4\n";

/// The fixes in the inspector: one of the source, and one of the flags.
pub fn offered(browser: &Browser) -> Vec<OfferedFix> {
    let results = browser.state.subject().and_then(|it| browser.state.trial_results(&it));
    results.unwrap_or_default().fixes
}

fn input(browser: &Browser) -> (&str, &str) {
    (&browser.state.document.first_file().text, &browser.state.document.input.flags)
}

#[test]
fn a_fix_is_one_step_that_undo_back_and_the_editor_reverse() {
    let [before, after] = [TWO, FIXED].map(|text| text.replace('\n', "\r\n"));
    let ways_back: [fn(&mut Browser); 3] =
        [|it| it.send(FixEvent::Undo), |it| it.travel(-1), |it| it.type_text(TWO)];
    for go_back in ways_back {
        let mut browser = with_loop(&before, 2);
        let mut both = offered(&browser).remove(0);
        both.fix.patch.flags = vec!["-F".into(), "-F".into()];
        browser.send(FixEvent::Apply(both.clone()));
        browser.settle();
        assert_eq!(input(&browser), (&*after, "-F -F"));
        assert_eq!(headline(&browser), "2 of 2 loops are vectorised.");
        assert_eq!(
            (browser.state.applied_fix(), &*browser.state.source_marks()[0]),
            (Some(&both), &[2][..])
        );

        go_back(&mut browser);
        browser.settle();
        assert_eq!((input(&browser), browser.state.applied_fix()), ((&*before, ""), None));
        assert_eq!(offered(&browser).len(), 2);

        // The editor's redo.
        browser.type_text(FIXED);
        assert_eq!(input(&browser), (&*after, "-F -F"));
    }
}

#[test]
fn fixes_are_undone_in_turn() {
    let mut browser = with_loop("first 1\nsecond 3\n", 1);
    for line in [1, 2] {
        browser.click_line(line);
        browser.send(FixEvent::Apply(offered(&browser).remove(0)));
        browser.settle();
    }
    for expected in [FIXED, TWO, "first 1\nsecond 3\n", "first 1\nsecond 3\n"] {
        assert_eq!(input(&browser).0, expected);
        browser.send(FixEvent::Undo);
    }
}

#[test]
fn a_fix_for_another_text_is_refused() {
    let mut browser = with_loop(TWO, 2);
    let fix = offered(&browser).remove(0);
    browser.type_text("first 2\nsecond 7\n");
    for event in [FixEvent::Apply(fix.clone()), FixEvent::Compare(fix)] {
        browser.send(event);
        assert!(browser.state.notice.take().unwrap().text.contains("have changed"));
        assert_eq!(browser.state.document.input.files, [File::new("a.c", "first 2\nsecond 7\n")]);
    }
}

#[test]
fn comparing_makes_the_fix_side_b_and_keeps_the_users_own() {
    let mut browser = with_loop(TWO, 2);
    browser.send(Edit::Variant);
    browser.type_text("mine 1\n");
    browser.send(Go::File("a.c".into()));
    browser.settle();
    let own = Input::clone(&browser.state.document.input);
    browser.send(FixEvent::Compare(offered(&browser).remove(0)));
    browser.settle();
    assert_eq!((browser.state.view(), browser.function()), (View::Compare, Some("second")));
    assert_eq!(
        browser.state.document.input.files,
        [File::new("a.c", TWO), File::new("a.c (B)", FIXED)]
    );
    assert!(browser.state.compared().is_some() && browser.state.notice.take().is_some());

    // The next fix takes the place of this one, of which there is nothing to keep.
    browser.send(Go::View(View::Loops));
    browser.settle();
    browser.send(FixEvent::Compare(offered(&browser).remove(1)));
    browser.settle();
    assert_eq!((browser.state.document.input.files.len(), input(&browser)), (1, (TWO, "")));
    assert_eq!((browser.state.settings().flags_of_b(), &browser.state.notice), (Some("-F"), &None));

    browser.travel(-3);
    browser.settle();
    assert_eq!((&*browser.state.document.input, browser.state.view()), (&own, View::Loops));
    assert!(
        browser.drafts.values().any(|(text, is_pristine)| text.contains("mine 1") && !is_pristine)
    );
}
