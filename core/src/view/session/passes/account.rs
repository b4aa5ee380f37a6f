//! What the inspector says of passes: the current one, the optimiser's remarks, and the history of
//! what is selected.

use serde::{Deserialize, Serialize};

use super::requests::{name, size};
use super::{Journey, Stop};
use crate::passes::remarks::Remark;
use crate::passes::{Fate, glossary};
use crate::prose;
use crate::text::Span;
use crate::view::panel::{Item, Piece, Section, Tone, code};
use crate::view::selection::Target;
use crate::view::session::subject::base_name;
use crate::view::session::{Request, Session, Subject};

/// How many removed operations, or remarks, are listed.
const LISTED: usize = 12;

/// Asks about the current stop and the selection.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Account {
    /// What is selected.
    pub selected: Option<Span>,
    /// Whether to find its history, which reads every snapshot that it is in.
    pub history: bool,
}

/// The answer to [`Account`].
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Accounted {
    /// About the current pass.
    pub pass: Vec<Section>,
    /// What the optimiser said.
    pub remarks: Vec<Section>,
    /// What happened to the selection, in order.
    pub history: Vec<Event>,
}

/// One thing that happened to a block or an operation.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Event {
    /// Where it can be seen.
    pub stop: Stop,
    /// What kind of news it is.
    pub tone: Tone,
    /// What happened, in a word.
    pub what: String,
    /// The pass.
    pub pass: String,
}

impl Request for Account {
    type Reply = Accounted;

    fn answer(self, session: &mut Session) -> Accounted {
        let stop = session.passes.stop;
        let Some((journey, subject)) = session.journey() else { return Accounted::default() };
        let here = journey.moment(stop).zip(self.selected);
        let lost = || journey.lost.and_then(|(moment, lost)| Some((moment, lost.first?)));
        let traced = here.or_else(lost).filter(|_| self.history);
        Accounted {
            pass: stop.and_then(|stop| self.pass(journey, stop)).into_iter().collect(),
            remarks: self.remarks(&journey.timeline().remarks, subject).into_iter().collect(),
            history: traced
                .map(|(moment, span)| history(journey, moment, span))
                .unwrap_or_default(),
        }
    }
}

impl Account {
    fn pass(self, journey: &mut Journey, stop: Stop) -> Option<Section> {
        let index = journey.step_of(stop)?;
        let step = &journey.timeline().steps[index];
        let on = (!step.unit.is_empty()).then(|| prose![" on ", code(&step.unit)]);
        let title = prose![Piece::Strong(name(step).into()), on.unwrap_or_default()];
        let about = match glossary::describe(&step.pass) {
            _ if step.pass.is_empty() => Some("The function as the first pass was given it."),
            about => about,
        };
        let mut items = vec![Item::Line(title)];
        items.extend(about.map(|about| Item::Aside(about.into())));
        items.extend((step.tally.total() > 0).then(|| Item::Line(size(step.tally).into())));
        if !step.unseen.is_empty() {
            let passes = step.unseen.join(", ");
            items.push(Item::Aside(prose![
                format!("This includes any change by {passes}: the log has only their loops. "),
                code("-print-module-scope"),
                " gives each its own step.",
            ]));
        }
        if index < journey.end() && !stop.before {
            items.extend(self.changes(journey, index).unwrap_or_default());
        }
        Some(Section::new("Pass", items))
    }

    /// What the graph after a step cannot show: what is gone, and what the selection was.
    fn changes(self, journey: &mut Journey, step: usize) -> Option<Vec<Item>> {
        let (comparison, (old, _)) = (journey.comparison(step)?, journey.open(step - 1)?);
        let row = |span: Span| span.of(old.text()).lines().next().unwrap_or_default();
        let mut items = Vec::new();
        if comparison.header_changed {
            items.push(Item::Aside("The signature or the attributes changed: see Diff.".into()));
        }
        let link = self.selected.and_then(|span| comparison.of_new(span));
        if let Some(was) = link.filter(|link| link.fate == Fate::Changed).and_then(|it| it.old) {
            items.push(Item::Line(prose!["The selection was ", code(row(was))]));
        }
        let removed = comparison.links.iter().filter(|it| it.fate == Fate::Removed && !it.is_block);
        let rows: Vec<_> = removed.filter_map(|it| it.old).take(LISTED + 1).map(row).collect();
        if self.selected.is_none() && !rows.is_empty() {
            let more = if rows.len() > LISTED { "\n…" } else { "" };
            items.push(Item::Aside("Removed:".into()));
            items.push(Item::Listing(rows[..rows.len().min(LISTED)].join("\n") + more));
        }
        Some(items)
    }

    /// With nothing selected, all remarks; otherwise those of the selection's source line, and
    /// first those at its very column.
    fn remarks(self, remarks: &[Remark], subject: &Subject) -> Option<Section> {
        let positions = |span| subject.notes.positions.get(&subject.target(span)?.op()?);
        let chosen: Vec<&Remark> = match self.selected {
            None => {
                let (missed, others): (Vec<_>, _) =
                    remarks.iter().partition(|it| it.kind == "Missed");
                [missed, others].concat()
            }
            Some(span) => {
                let at = positions(span)?.first()?;
                let on_line = remarks.iter().filter(|it| is_on_line(it, &at.file, at.line));
                let (own, near): (Vec<_>, _) = on_line.partition(|it| it.column == at.column);
                [own, near].concat()
            }
        };
        let mut items: Vec<_> =
            chosen.iter().take(LISTED).map(|it| self.remark(it, subject)).collect();
        if let Some(more @ 1..) = chosen.len().checked_sub(LISTED) {
            items.push(Item::Aside(format!("And {more} more.").into()));
        }
        (!items.is_empty()).then(|| Section::new("The optimiser said", items))
    }

    fn remark(self, remark: &Remark, subject: &Subject) -> Item {
        let spans = subject.ops().filter_map(|op| {
            let at = subject.notes.positions.get(&op)?.first()?;
            let is_there = at.column == remark.column && is_on_line(remark, &at.file, at.line);
            is_there.then(|| subject.span(Target::Op(op)))
        });
        let spans: Vec<_> = spans.collect();
        let (tone, verdict) = match &*remark.kind {
            "Passed" => (Tone::Good, "did"),
            "Missed" => (Tone::Bad, "missed"),
            _ => (Tone::Plain, "noted"),
        };
        let badge = Piece::Badge(tone, format!("{} {verdict}", remark.pass));
        let said = prose![badge, " ", remark.message.as_str()];
        let place = format!("{}:{}:{}", base_name(&remark.file), remark.line, remark.column);
        match spans.first() {
            _ if self.selected.is_some_and(|span| spans.contains(&span)) => Item::Line(said),
            Some(&span) => Item::Aside(prose![said, " ", Piece::Anchor(span, place)]),
            None => Item::Aside(prose![said, " ", code(place)]),
        }
    }
}

fn is_on_line(remark: &Remark, file: &str, line: u32) -> bool {
    remark.line == line && base_name(&remark.file) == base_name(file)
}

/// The life of what is written at `span` at a moment.
fn history(journey: &mut Journey, moment: usize, span: Span) -> Vec<Event> {
    let (born, mut span) = journey.follow(span, moment, 0);
    let mut news = vec![(born, Tone::Good, if born == 0 { "present" } else { "created" })];
    for step in born + 1..journey.end() {
        let Some(link) = journey.comparison(step).and_then(|it| it.of_old(span)) else { break };
        news.extend(match link.fate {
            Fate::Changed => Some((step, Tone::Unsure, "changed")),
            Fate::Moved => Some((step, Tone::Unsure, "moved")),
            Fate::Removed => Some((step, Tone::Bad, "removed")),
            Fate::Kept | Fate::Added => None,
        });
        let Some(next) = link.new else { break };
        span = next;
    }
    let event = |(step, tone, what): (usize, Tone, &str)| {
        let step = journey.timeline().steps[..journey.end()].get(step)?;
        let stop = Stop { dump: step.dump, before: tone == Tone::Bad };
        Some(Event { stop, tone, what: what.to_owned(), pass: name(step).to_owned() })
    };
    news.into_iter().filter_map(event).collect()
}
