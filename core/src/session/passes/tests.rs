use super::*;
use crate::passes::diff::Line;
use crate::passes::tests::LOG;
use crate::passes::{Timeline, final_state};
use crate::session::{Choose, Open, Request};
use crate::view::graph::{Morph, Options};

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
    let function = session.function.as_ref().unwrap();
    let spans = function.targets().iter().map(|&target| function.span(target));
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
fn a_selection_that_is_removed_comes_back_and_its_history_says_where() {
    let (mut session, _) = following(LOG);
    turn(&mut session, START, Selection::default());
    let product = select(&session, "mul");
    let history = Account { selected: product.first, history: true }.answer(&mut session).history;
    let history: Vec<_> = history.iter().map(|it| format!("{} {}", it.what, it.pass)).collect();
    assert_eq!(history, ["present start", "removed InstCombinePass"]);
    let gone = turn(&mut session, None, product);
    assert_eq!(gone, Selection::default());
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

fn oppose(session: &mut Session, log: &str) -> ComparisonPlan {
    let timeline = serde_json::to_string(&Timeline::record(log, "f")).ok();
    SetComparison { text: final_state(log), encoding: Default::default(), timeline, report: None }
        .answer(session)
        .unwrap()
}

#[test]
fn two_pipelines_part_at_their_first_different_change() {
    let (mut session, _) = following(LOG);
    assert_eq!(oppose(&mut session, LOG).verdict, "The pipelines make the same changes.");
    let opposed = oppose(&mut session, LOG.split_once("*** IR Dump After InstC").unwrap().0);
    assert_eq!(opposed.verdict, "The pipelines part at InstCombinePass, which changes only A.");
    assert_eq!(opposed.lines[opposed.parting.unwrap()].moments, [2, 1]);

    let compare = Compare { options: Some(Options::default()), line: None };
    let results = compare.clone().answer(&mut session).unwrap();
    assert_eq!(results.summary, "2 only in B (+) · 1 changed or moved");
    assert_eq!(results.sides[1].marks.iter().filter(|it| it.shade == Shade::Added).count(), 2);
    turn(&mut session, LICM, Selection::default());
    let early = compare.answer(&mut session).unwrap();
    assert_eq!(early.summary, "The operations are the same");
    assert_eq!(early.sides.map(|side| side.caption), ["after LICMPass", "after LICMPass"]);
}

#[test]
fn names_that_shift_between_two_sources_are_no_difference() {
    let source = |body| format!("define i32 @f(i32 %x) {{\n{body}\n}}");
    let mut session = Session::default();
    let text = source("%add = add i32 %x, 2\nret i32 %add");
    Open { text, ..Open::default() }.answer(&mut session).unwrap();
    let text = source("%add = add i32 %x, 1\n%add1 = add i32 %x, 2\nret i32 %add1");
    SetComparison { text, encoding: Default::default(), timeline: None, report: None }
        .answer(&mut session)
        .unwrap();
    assert_eq!(Compare::default().answer(&mut session).unwrap().summary, "1 only in B (+)");
}

#[test]
fn the_selections_block_keeps_its_place_and_the_others_glide() {
    let (mut session, _) = following(LOG);
    turn(&mut session, START, Selection::default());
    let earlier = Redraw(Options::default(), None).answer(&mut session);
    turn(&mut session, LICM, Selection::default());
    let later = Redraw(Options::default(), START).answer(&mut session);
    let selected = select(&session, "mul").first;
    let morph = Morph::between(&earlier, &later).unwrap();
    let glides = Vec::from_iter(morph.glides(morph.drift(earlier.bounds(), selected)));
    let home = later.find(selected.unwrap()).unwrap().node;
    assert_eq!((glides.len(), glides[home].1.y), (later.nodes.len(), 0));
    assert!(glides[0].1.y > 0, "the entry grew, so it starts lower: {glides:?}");
}

#[test]
fn another_function_is_chosen_from_the_final_module() {
    let (mut session, _) = following(LOG);
    turn(&mut session, LICM, Selection::default());
    let function = Choose::Name("g".into()).answer(&mut session).unwrap().function;
    assert_eq!((&*function.name, function.stop), ("g", None));
}
