use super::*;
use crate::passes::diff::Line;
use crate::passes::tests::LOG;
use crate::view::session::{Choose, Open, Request};

const LICM: Option<Stop> = Some(Stop { dump: 1, before: false });
const START: Option<Stop> = Some(Stop { dump: 0, before: false });

fn following(log: &str) -> (Session, Overview) {
    let mut session = Session::default();
    assert!(Open { text: log.into(), ..Open::default() }.answer(&mut session).unwrap().is_log);
    let follow =
        Follow { function: "f".into(), recorded: None, stop: None, selection: Default::default() };
    Choose::Name("f".into()).answer(&mut session);
    let (overview, _) = follow.answer(&mut session).unwrap();
    (session, overview)
}

fn text(session: &Session, span: Span) -> String {
    span.of(session.module().unwrap().text()).to_owned()
}

fn select(session: &Session, words: &str) -> Selection {
    let subject = session.subject.as_ref().unwrap();
    let spans = subject.targets().iter().map(|&target| subject.span(target));
    spans.filter(|&span| text(session, span).contains(words)).collect()
}

fn turn(session: &mut Session, stop: Option<Stop>, selection: Selection) -> Selection {
    Turn(stop, selection).answer(session).unwrap().selection
}

#[test]
fn a_log_gives_the_same_bars_however_it_was_saved() {
    let (_, overview) = following(LOG);
    let names: Vec<_> = overview.bars.iter().map(|bar| &bar.name).collect();
    assert_eq!(names, ["start", "LICMPass", "InstCombinePass", "final"]);
    let saved = format!("\u{feff}{}", LOG.trim_end().replace('\n', "\r\n"));
    assert_eq!(following(&saved).1, overview);
}

#[test]
fn the_selection_follows_its_operation() {
    let (mut session, _) = following(LOG);
    let load = select(&session, "load");
    let first = turn(&mut session, START, load).first.unwrap();
    assert_eq!(text(&session, first), "%1 = load i32, ptr %p");
}

#[test]
fn a_selection_that_is_removed_comes_back_and_keeps_its_history() {
    let (mut session, _) = following(LOG);
    turn(&mut session, START, Selection::default());
    let product = select(&session, "mul");
    let gone = turn(&mut session, None, product);
    assert_eq!(gone, Selection::default());
    let history = Account { selected: None, history: true }.answer(&mut session).history;
    let history: Vec<_> = history.iter().map(|it| format!("{} {}", it.what, it.pass)).collect();
    assert_eq!(history, ["present start", "removed InstCombinePass"]);
    assert_eq!(turn(&mut session, LICM, gone), select(&session, "mul"));
}

#[test]
fn rows_are_marked_after_a_pass_and_before_it() {
    let (mut session, _) = following(LOG);
    let mut marks = |before| {
        turn(&mut session, Some(Stop { dump: 4, before }), Selection::default());
        let marks = session.pass_marks().unwrap();
        Vec::from_iter(marks.iter().map(|it| format!("{} {}", it.tag, text(&session, it.span))))
    };
    assert_eq!(marks(false), ["~ ret i32 %0", "2 removed loop:"]);
    assert_eq!(marks(true), ["~ ret i32 %2", "− %1 = add i32 1, 2", "− %2 = mul i32 %0, 1"]);
}

#[test]
fn a_diff_leaves_renumbering_out() {
    let (mut session, _) = following(LOG);
    turn(&mut session, LICM, Selection::default());
    let mut lines = Diff.answer(&mut session);
    lines.retain(|line| matches!(line, Line::Added(_) | Line::Removed(_)));
    assert_eq!(lines.len(), 2, "{lines:?}");
}

#[test]
fn another_function_is_chosen_from_the_final_module() {
    let (mut session, _) = following(LOG);
    turn(&mut session, LICM, Selection::default());
    let subject = Choose::Name("g".into()).answer(&mut session).unwrap().subject;
    assert_eq!((&*subject.name, subject.stop), ("g", None));
}
