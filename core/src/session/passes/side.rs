//! The second side of a comparison, and where its pipeline parts from the first.
//!
//! The sides are called A, which is the session's own function, and B. Their passes are lined up by
//! name, and they part at the first line after which their operations differ. The function's own
//! attributes do not count, since flags set those from the start.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::Stop;
use super::bars::name;
use super::replay::{TimelineReplay, open};
use crate::advice::Report;
use crate::formats::Module;
use crate::passes::{Comparison, Timeline, Version, alignment, final_state, log};
use crate::session::{Request, Session};
use crate::view::names::short_name;
use crate::view::outcomes::{Coverage, SourcePair};
use crate::workspace::Encoding;

pub(super) struct ComparisonSide {
    pub module: Rc<dyn Module>,
    /// The function's place in it.
    pub index: usize,
    pub replay: Option<TimelineReplay>,
    pub lines: Vec<Line>,
    pub report: Option<ReportOfB>,
}

/// What is needed to compare the outcomes.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ReportOfB {
    /// The compiler's report on B.
    pub report: Report,
    /// The user's files.
    pub sources: Vec<SourcePair>,
    /// Whether reports on their language tell of loops, calls and checks.
    pub coverage: Coverage,
}

/// Gives the session the other side for the function on screen.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SetComparison {
    /// Its module or a log of its passes, as a workspace holds it.
    pub text: String,
    /// How `text` stands for its bytes.
    pub encoding: Encoding,
    /// The timeline of [`ComparisonPlan::function`], as JSON, once that is known.
    pub timeline: Option<String>,
    /// Its report, once that has come.
    pub report: Option<ReportOfB>,
}

/// The answer to [`SetComparison`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ComparisonPlan {
    /// The symbol of B's function.
    pub function: String,
    /// The two pipelines; nothing, unless both are known.
    pub lines: Vec<Line>,
    /// The line at which they part.
    pub parting: Option<usize>,
    /// The same in words.
    pub verdict: String,
}

/// One line of two pipelines side by side.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Line {
    /// The pass that changes each side here.
    pub passes: [Option<String>; 2],
    /// How many changes each side has had by then.
    pub moments: [usize; 2],
    /// Where that is on A's timeline.
    pub stop: Stop,
}

impl Request for SetComparison {
    type Reply = Result<ComparisonPlan, String>;

    fn answer(self, session: &mut Session) -> Self::Reply {
        session.passes.side_b = None;
        let naming = session.passes.naming;
        let log = log::is_log(&self.text).then(|| self.text.replace("\r\n", "\n"));
        let text = log.as_deref().map_or(self.text, final_state);
        let bytes = self.encoding.decode(&text).ok_or("its encoding is damaged")?;
        let module = open(bytes.into_owned(), naming).map_err(|error| error.to_string())?;
        let (ours, function) = session.function().ok_or("there is no function")?;
        let index = counterpart(&ours.symbols()[function.index].name, &*module)?;
        let function = module.symbols()[index].name.clone();

        let timeline = match log {
            Some(log) => Some(Timeline::record(&log, &function)),
            None => self.timeline.and_then(|json| serde_json::from_str(&json).ok()),
        };
        let timeline = timeline.filter(|timeline| timeline.function == function);
        let mut replay = timeline.map(|it| TimelineReplay::new(it, Version::default(), naming));
        let mut plan =
            ComparisonPlan { function, lines: vec![], parting: None, verdict: String::new() };
        if let Some(((ours, _), theirs)) = session.replay().zip(replay.as_mut()) {
            plan.line_up([ours, theirs]);
        }
        session.passes.side_b = Some(ComparisonSide {
            module,
            index,
            replay,
            lines: plan.lines.clone(),
            report: self.report,
        });
        Ok(plan)
    }
}

/// The function of a module that stands for ours: by its symbol, or by its name if its parameters
/// differ, or because it is the only one.
pub(in crate::session) fn counterpart(symbol: &str, module: &dyn Module) -> Result<usize, String> {
    let (symbols, name) = (module.symbols(), short_name(symbol));
    (symbols.iter().position(|it| it.name == symbol))
        .or_else(|| symbols.iter().position(|it| short_name(&it.name) == name))
        .or((symbols.len() == 1).then_some(0))
        .ok_or_else(|| format!("it has no function `{name}`"))
}

impl ComparisonPlan {
    fn line_up(&mut self, mut sides: [&mut TimelineReplay; 2]) {
        self.lines = lines(sides.each_ref().map(|side| &**side));
        if self.lines.is_empty() {
            return;
        }
        let first = self.lines.iter().position(|line| !agree(&mut sides, line.moments));
        let is_alone = |line: &Line| line.passes.contains(&None);
        self.parting = match first {
            Some(0) => self.lines.iter().position(is_alone).or(first),
            first => first,
        };
        let passes = self.parting.map(|at| self.lines[at].passes.each_ref().map(Option::as_deref));
        let lone = match passes {
            Some([Some(pass), None]) => Some(format!("{pass}, which changes only A")),
            Some([None, Some(pass)]) => Some(format!("{pass}, which changes only B")),
            _ => None,
        };
        self.verdict = match (first, lone, passes) {
            (Some(0), Some(lone), _) => {
                format!("They differ before the first pass. Their pipelines part at {lone}.")
            }
            (Some(0), ..) => {
                "They differ before the first pass. The same passes change both.".into()
            }
            (_, Some(lone), _) => format!("The pipelines part at {lone}."),
            (_, _, Some([Some(pass), _])) => {
                format!("The pipelines part at {pass}, which changes A and B in different ways.")
            }
            _ => "The pipelines make the same changes.".into(),
        };
        if sides.iter().any(|side| !side.timeline().cut_short.is_empty()) {
            self.verdict += " A timeline was cut short, so later passes are not compared.";
        }
    }
}

fn lines(sides: [&TimelineReplay; 2]) -> Vec<Line> {
    let [a, b] = sides.map(|side| &side.timeline().steps[..side.end()]);
    if a.is_empty() || b.is_empty() {
        return Vec::new();
    }
    let names = [a, b].map(|steps| Vec::from_iter(steps.iter().map(name)));
    let mut moments = [0, 0];
    let line = |steps: [Option<usize>; 2]| {
        moments = [0, 1].map(|side| steps[side].unwrap_or(moments[side]));
        let passes = [0, 1].map(|side| Some(names[side][steps[side]?].to_owned()));
        Line { passes, moments, stop: Stop { dump: a[moments[0]].dump, before: false } }
    };
    alignment::align([&names[0], &names[1]]).into_iter().map(line).collect()
}

/// Whether both sides have the same operations at these moments.
fn agree([a, b]: &mut [&mut TimelineReplay; 2], moments: [usize; 2]) -> bool {
    a.snapshot(moments[0]) == b.snapshot(moments[1])
        || a.version(moments[0]).zip(b.version(moments[1])).is_some_and(|(a, b)| {
            let comparison = Comparison::across(&a, &b);
            comparison.tally().total() == u32::from(comparison.header_changed)
        })
}
