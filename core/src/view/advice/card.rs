//! One answer, as the inspector says it.

use super::table::verdict_badge;
use crate::advice::{Answer, Phrase, Report, SourceLoop};
use crate::prose;
use crate::view::panel::{Item, Piece, Prose, Section, line};
use crate::view::remark;
use crate::workspace::{Position, Question, Subject};

/// The headline, the reasons, and for a loop its dependences and its trip count.
pub fn section(report: &Report, subject: &Subject) -> Option<Section> {
    let (answer, Subject::At { question, position }) = (report.answer(subject)?, subject) else {
        return None;
    };
    let mut items = vec![line(headline(answer))];
    items.extend(answer.reasons.iter().map(line));
    if let Some(source_loop) = report.source_loop(subject) {
        let carried = source_loop.carried.iter().map(|carried| &carried.description);
        let said = String::from_iter(answer.reasons.iter().map(ToString::to_string));
        items.extend(carried.filter(|it| !said.contains(&it.to_string())).map(line));
        let trip_count = source_loop.trip_count.iter();
        items.extend(trip_count.map(|count| Item::Aside(prose!["Iterations: ", count])));
    }
    Some(Section::new(&format!("The {} at line {}", noun(*question), position.line), items))
}

/// What the passes said of a loop, in their own words.
pub fn remarks(report: &Report, subject: &Subject) -> Vec<Prose> {
    let places = report.source_loop(subject).into_iter().flat_map(|it| &it.remarks);
    let mut said = Vec::new();
    for remark in places.filter_map(|&place| report.remarks.get(place)) {
        let words = remark::said(remark);
        // Each copy of the loop is told the same.
        if !said.contains(&words) {
            said.push(words);
        }
    }
    said
}

/// A loop's verdict and the reason for it, in one line.
pub fn in_brief(source_loop: &SourceLoop) -> Prose {
    prose![verdict_badge(&source_loop.verdict, 0), " ", &source_loop.answer.summary]
}

/// The expressions of the source that an answer speaks of, each with its place.
pub fn mentions(answer: &Answer) -> impl Iterator<Item = (&Position, &str)> {
    let phrases = [&answer.headline].into_iter().chain(&answer.reasons).flat_map(|it| &it.0);
    phrases.filter_map(|phrase| match phrase {
        Phrase::Source(text, position) => Some((position, text.as_str())),
        Phrase::Text(_) | Phrase::Code(_) => None,
    })
}

fn headline(answer: &Answer) -> Prose {
    let stressed = |piece| match piece {
        Piece::Text(words) => Piece::Strong(words),
        piece => piece,
    };
    Prose(Prose::from(&answer.headline).0.into_iter().map(stressed).collect())
}

fn noun(question: Question) -> &'static str {
    match question {
        Question::Loop => "loop",
        Question::Load => "load",
        Question::Call => "call",
        Question::IndirectCall => "indirect call",
        Question::BoundsCheck => "bounds check",
    }
}
