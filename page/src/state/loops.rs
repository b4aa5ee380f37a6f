//! What the Loops view shows beside its rows, and what the answers put into the editor.

use cutaway_core::view::advice::signs::Sign;
use cutaway_core::view::advice::{card, table};
use cutaway_core::view::function::is_source;
use cutaway_core::workspace::{Position, Subject, View};
use serde::Serialize;

use super::lines::LineMap;
use super::{Missing, State};

/// An expression in the editor that the answer on screen speaks of.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Mention {
    pub line: u32,
    pub column: u32,
    /// In bytes.
    pub length: usize,
}

impl State {
    pub fn loops_headline(&self) -> Option<String> {
        let (report, advice) = (self.latest_report().ok()?, self.advice.as_ref()?);
        Some(table::headline(&report, |subject| advice.count_fixes(subject) > 0))
    }

    /// How many fixes each loop has so far.
    pub fn fixes_of_loops(&self) -> Vec<usize> {
        let (Ok(report), Some(advice)) = (self.latest_report(), &self.advice) else {
            return Vec::new();
        };
        report.loops.iter().map(|it| advice.count_fixes(&it.answer.subject)).collect()
    }

    /// Why the loops have not been tried.
    pub fn missing_trials_of_loops(&self) -> Option<Missing> {
        self.missing_trials(None).filter(|_| !self.is_view_stale())
    }

    /// How many loops time ran out for.
    pub fn count_untried_loops(&self) -> usize {
        let (Ok(report), Some(advice)) = (self.latest_report(), &self.advice) else { return 0 };
        if advice.trials(None).is_none_or(|parsed| parsed.tried.is_err()) {
            return 0;
        }
        let is_untried = |subject: &Subject| {
            advice.trials(Some(subject)).is_none()
                && advice.tried(subject).is_none_or(|tried| tried.is_cut_short)
        };
        let answers = report.loops.iter().map(|it| &it.answer);
        answers.filter(|answer| answer.has_candidates && is_untried(&answer.subject)).count()
    }

    /// Whether the view shows what is of an earlier input. That of loops shows the report, which
    /// may come before the module or after it.
    pub fn is_view_stale(&self) -> bool {
        match self.view() {
            View::Loops if self.shows_project_loops() || self.document.early_extra.is_some() => {
                false
            }
            View::Loops => {
                self.is_stale() || (self.latest_report().is_ok() && self.report().is_err())
            }
            _ => self.is_stale(),
        }
    }

    /// The signs in the editor's margin. A stored link that has no report has its timeline's.
    pub fn signs(&self) -> Vec<Sign> {
        let (name, timeline) = (&self.document.edited_file().name, self.timeline());
        let reported = self.advice.as_ref().and_then(|advice| advice.signs.as_ref());
        let (signs, lines) = match (reported, &timeline) {
            (Some((file, signs)), _) if file == name && self.latest_report().is_ok() => {
                (signs, self.lines_since_report())
            }
            (_, Ok(timeline)) => (&timeline.signs, self.lines_since_compile()),
            _ => return Vec::new(),
        };
        let own = signs.iter().filter(|sign| is_source(Some(name), &sign.file));
        own.filter_map(|sign| Some(Sign { line: lines?.map(sign.line)?, ..sign.clone() })).collect()
    }

    /// Those that are written in the editor just as the answer has them.
    pub fn mentions(&self) -> Vec<Mention> {
        let (Some(subject), Ok(report)) = (self.subject(), self.latest_report()) else {
            return Vec::new();
        };
        let mention = |(place, words): (&Position, &str)| {
            let (line, column) = (self.line_in_editor(place)?, place.column);
            let written = self.source_text().lines().nth((line as usize).checked_sub(1)?)?;
            let rest = written.get((column as usize).checked_sub(1)?..)?;
            rest.starts_with(words).then_some(Mention { line, column, length: words.len() })
        };
        report.answer(&subject).into_iter().flat_map(card::mentions).filter_map(mention).collect()
    }

    /// The line of the editor at which a place of the report is now.
    pub fn line_in_editor(&self, place: &Position) -> Option<u32> {
        if place.file != self.document.edited_file().name {
            return None;
        }
        self.lines_since_report()?.map(place.line)
    }

    /// The innermost loop around a place of the editor.
    pub(crate) fn loop_at(&self, line: u32, column: u32) -> Option<Subject> {
        let (report, file) = (self.latest_report().ok()?, self.document.edited_file().name.clone());
        let line = self.lines_since_report()?.reversed().map(line)?;
        Some(table::loop_at(&report, &Position { file, line, column })?.answer.subject.clone())
    }

    fn lines_since_report(&self) -> Option<LineMap> {
        self.lines_since(self.advice.as_ref()?.input.as_ref()?)
    }
}
