//! The function on screen beside [side B](super::side), with their differences marked.
//!
//! A is wherever its timeline is, and B keeps step with it.

use serde::{Deserialize, Serialize};

use super::bars::{START, name};
use super::marks;
use super::requests::abridged;
use super::side::{Line, ReportOfB};
use crate::passes::{Comparison, Tally, Version, definition, diff};
use crate::session::{Request, Session};
use crate::text::Span;
use crate::view::function::FunctionState;
use crate::view::graph::overlay::Mark;
use crate::view::graph::{FunctionContext, Options, Scene};
use crate::view::outcomes::{self, Outcomes, ReportedSide};

/// Asks for both sides.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Compare {
    /// How to draw them; without, they are compared as text.
    pub options: Option<Options>,
    /// The line of the pipelines that was chosen. It tells B's place where only B has passes.
    pub line: Option<usize>,
}

/// The answer to [`Compare`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Compared {
    /// A and B.
    pub sides: [SidePicture; 2],
    /// Each block and operation that both have, by its span in each.
    pub pairs: Vec<[Span; 2]>,
    /// The lines of text that differ, from A to B.
    pub text: Vec<diff::Line>,
    /// How much differs, in words.
    pub summary: String,
    /// The line of the pipelines that is shown, unless the results are.
    pub line: Option<usize>,
}

/// One side's picture.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SidePicture {
    /// The function.
    pub scene: Scene,
    /// What differs.
    pub marks: Vec<Mark>,
    /// Where on its timeline it is.
    pub caption: String,
}

impl Request for Compare {
    type Reply = Option<Compared>;

    fn answer(self, session: &mut Session) -> Option<Compared> {
        let stop = session.passes.stop;
        let moment = session.replay().and_then(|(replay, _)| replay.moment(stop));
        let own_caption = session.replay().and_then(|(replay, _)| {
            Some(after(name(replay.timeline().steps[..replay.end()].get(moment?)?)))
        });
        let side_b = session.passes.side_b.as_mut()?;
        let line = self.line_at(&side_b.lines, moment);
        let snapshot =
            line.and_then(|line| side_b.replay.as_mut()?.open(side_b.lines[line].moments[1]));
        let (module, index) = match &snapshot {
            Some((module, index)) => (&**module, *index),
            None => (&*side_b.module, side_b.index),
        };
        let source = session.document.as_ref()?.source.as_deref();
        let (ours, function) = (&*session.document.as_ref()?.module, session.function.as_ref()?);
        // B has no machine passes, so among those A is its final IR.
        let last = session.passes.parked.as_ref().filter(|_| ours.conventions().is_machine_code);
        let last = last.and_then(|whole| {
            let name = &ours.symbols()[function.index].name;
            let index = whole.module.symbols().iter().position(|symbol| symbol.name == *name)?;
            Some((&*whole.module, whole.read(index)?))
        });
        let (ours, function) = last.as_ref().map_or((ours, function), |last| (last.0, &last.1));
        let sides = [
            FunctionContext { module: ours, state: function },
            FunctionContext { module, state: &FunctionState::read(module, index, source)? },
        ];
        let mut compared = Compared { line, ..self.compare(sides)? };
        let passed = line.map_or(&[][..], |line| &side_b.lines[..=line]);
        let last_pass = passed.iter().rev().find_map(|line| line.passes[1].as_deref());
        for (side, caption) in compared.sides.iter_mut().zip([own_caption, last_pass.map(after)]) {
            side.caption = caption.unwrap_or("result".into());
        }
        Some(compared)
    }
}

impl Compare {
    /// The line on which A is at this moment: the chosen one if that is such, or else the first.
    fn line_at(&self, lines: &[Line], moment: Option<usize>) -> Option<usize> {
        let fits = |&at: &usize| lines.get(at).is_some_and(|it| Some(it.moments[0]) == moment);
        self.line.filter(fits).or_else(|| (0..lines.len()).find(fits))
    }

    fn compare(&self, sides: [FunctionContext; 2]) -> Option<Compared> {
        let [a, b] = sides.map(|it| Version::of(it.module, it.state.index));
        let comparison = Comparison::across(&a?, &b?);
        let mut compared = Compared { summary: summary(&comparison), ..Compared::default() };
        let Some(options) = &self.options else {
            let [a, b] = sides.map(|it| definition(it.module, it.state.index));
            return Some(Compared { text: abridged(diff::lines(a, b)), ..compared });
        };
        compared.pairs =
            comparison.links.iter().filter_map(|it| Some([it.old?, it.new?])).collect();
        compared.sides = [0, 1].map(|side| SidePicture {
            scene: sides[side].draw(options, &mut Default::default()),
            marks: marks(&comparison.links, side == 0),
            caption: String::new(),
        });
        Some(compared)
    }
}

/// Asks what came out otherwise in B than in A. There is no answer until both have their reports.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct CompareOutcomes;

impl Request for CompareOutcomes {
    type Reply = Option<Outcomes>;

    fn answer(self, session: &mut Session) -> Option<Outcomes> {
        let (document, side_b) = (session.document.as_ref()?, session.passes.side_b.as_ref()?);
        let ReportOfB { report, sources, coverage } = side_b.report.as_ref()?;
        let ours = &document.module.symbols().get(session.function.as_ref()?.index)?.name;
        let sides = [
            ReportedSide { report: session.report()?, function: ours },
            ReportedSide { report, function: &side_b.module.symbols()[side_b.index].name },
        ];
        Some(outcomes::compare(sides, sources, document.source.as_deref(), *coverage))
    }
}

fn summary(comparison: &Comparison) -> String {
    let Tally { added, removed, changed } = comparison.tally();
    let changed = changed - u32::from(comparison.header_changed);
    let counts =
        [(removed, "only in A (−)"), (added, "only in B (+)"), (changed, "changed or moved")];
    let counts = counts.iter().filter(|it| it.0 > 0).map(|(count, what)| format!("{count} {what}"));
    let counts = Vec::from_iter(counts).join(" · ");
    let operations = if counts.is_empty() { "The operations are the same" } else { &counts };
    let header =
        if comparison.header_changed { " · the signatures or attributes differ" } else { "" };
    format!("{operations}{header}")
}

fn after(pass: &str) -> String {
    if pass == START { pass.into() } else { format!("after {pass}") }
}
