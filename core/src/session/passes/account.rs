//! What the inspector says of passes: the current one, and the history of what is selected.

use serde::{Deserialize, Serialize};

use super::bars::{name, size};
use super::{Stop, TimelineReplay};
use crate::passes::{Fate, glossary};
use crate::prose;
use crate::session::{Request, Session};
use crate::text::Span;
use crate::view::names::demangle;
use crate::view::panel::{Item, Piece, Section, Tone, code};

/// How many removed operations are listed.
const LISTED: usize = 12;

/// The flags with which LLVM leaves nothing out.
const COMPLETE_LOG: &str = "-print-after-all -print-module-scope";

/// Asks about the current stop and the selection.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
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
        let text = session.module().map(|module| module.text().clone()).unwrap_or_default();
        let is_pasted = session.passes.parked.as_ref().is_some_and(|whole| whole.log.is_some());
        let Some((replay, _)) = session.replay() else { return Accounted::default() };
        let is_traced = self.history && replay.machine_step(stop).is_none();
        let traced = replay.moment(stop).zip(self.selected).filter(|_| is_traced);
        Accounted {
            pass: stop
                .and_then(|stop| self.pass(replay, stop, &text, is_pasted))
                .into_iter()
                .collect(),
            history: traced.map(|(moment, span)| history(replay, moment, span)).unwrap_or_default(),
        }
    }
}

impl Account {
    /// `text` is that of the module at the stop.
    fn pass(
        self,
        replay: &mut TimelineReplay,
        stop: Stop,
        text: &str,
        is_pasted: bool,
    ) -> Option<Section> {
        let index = replay.step_of(stop)?;
        let step = &replay.timeline().steps[index];
        let on = (!step.unit.is_empty()).then(|| prose![" on ", code(demangle(&step.unit))]);
        let title = prose![Piece::Strong(name(step).into()), on.unwrap_or_default()];
        let about = match glossary::describe(&step.pass) {
            _ if step.candidates.is_some() => None,
            _ if step.pass.is_empty() => Some("The function as the first pass was given it."),
            about => about,
        };
        let mut items = vec![Item::Line(title)];
        items.extend(about.map(|about| Item::Aside(about.into())));
        items.extend((step.tally.total() > 0).then(|| Item::Line(size(step.tally).into())));
        if let Some(candidates) = &step.candidates {
            items.push(Item::Aside(uncertainty(candidates).into()));
        }
        if step.only_loop {
            let words = "The log has only this loop. The other blocks are from an earlier dump.";
            items.push(Item::Aside(words.into()));
        }
        if is_pasted && (step.only_loop || step.candidates.is_some()) {
            let advice = prose!["A log made with ", code(COMPLETE_LOG), " leaves nothing out."];
            items.push(Item::Aside(advice));
        }
        if index < replay.end() && !stop.before {
            items.extend(self.changes(replay, index, text).unwrap_or_default());
        }
        Some(Section::new("Pass", items))
    }

    /// What the graph after a step cannot show: what is gone, and what the selection was.
    fn changes(self, replay: &mut TimelineReplay, step: usize, text: &str) -> Option<Vec<Item>> {
        let (comparison, (old, _)) = (replay.comparison(step)?, replay.open(step - 1)?);
        let row = |span| first_line(old.text(), span);
        let mut items = Vec::new();
        if comparison.header_changed {
            items.push(Item::Aside("The signature or the attributes changed: see Diff.".into()));
        }
        let link = self.selected.and_then(|span| comparison.of_new(span));
        if let Some(was) = link.filter(|link| link.fate == Fate::Changed).and_then(|it| it.old) {
            items.push(Item::Line(prose!["The selection was ", code(row(was))]));
        }
        let mut touched =
            comparison.links.iter().filter(|it| it.fate != Fate::Kept && !it.is_block);
        if let Some(first) = touched.find_map(|it| it.new.or(it.home)) {
            let words =
                Some(first_line(text, first)).filter(|it| !it.is_empty()).unwrap_or("entry");
            items.push(Item::Aside(prose![
                "The first change is at ",
                Piece::Anchor(first, words.into())
            ]));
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
}

fn uncertainty(candidates: &[String]) -> String {
    let words = "The log cannot tell which pass made this change";
    match candidates {
        [] => format!("{words}."),
        _ => format!("{words}. It is the work of one or more of these: {}.", candidates.join(", ")),
    }
}

/// How what is written at `span` starts, without its debug location.
fn first_line(text: &str, span: Span) -> &str {
    let line = span.of(text).lines().next().unwrap_or_default();
    line.split(", !dbg ").next().and_then(|line| line.split(" loc(").next()).unwrap_or(line)
}

/// The history of what is written at `span` at a moment.
fn history(replay: &mut TimelineReplay, moment: usize, span: Span) -> Vec<Event> {
    let (born, mut span) = replay.follow(span, moment, 0);
    let mut news = vec![(born, Tone::Good, if born == 0 { "present" } else { "created" })];
    for step in born + 1..replay.end() {
        let Some(link) = replay.comparison(step).and_then(|it| it.of_old(span)) else { break };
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
        let step = replay.timeline().steps[..replay.end()].get(step)?;
        let stop = Stop { dump: step.dump, before: tone == Tone::Bad };
        Some(Event { stop, tone, what: what.to_owned(), pass: name(step).to_owned() })
    };
    news.into_iter().filter_map(event).collect()
}
