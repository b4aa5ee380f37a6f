//! The optimiser's remarks: those of the selection, a list of all, and their marks on the graph.

mod list;
mod places;

use serde::{Deserialize, Serialize};

pub use self::list::{ListRemarks, RemarkFilter, RemarkList};
use self::places::{Places, line_of};
use crate::passes::{Remark, RemarkKind};
use crate::prose;
use crate::session::{Request, Session};
use crate::text::Span;
use crate::view::graph::FunctionContext;
use crate::view::graph::overlay::{Mark, Shade};
use crate::view::memory;
use crate::view::panel::{Item, Prose, paragraphs};
use crate::view::remark::said;
use crate::view::selection::Target;

/// Asks what the optimiser said of the function on screen, and of the operation at this span.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RemarksAt(pub Option<Span>);

/// The answer to [`RemarksAt`].
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Remarked {
    /// The remarks on the selection, each with what blocked it, and then the others of its line.
    pub items: Vec<Item>,
    /// How many remarks there are on the function.
    pub in_function: usize,
    /// How many there are in all.
    pub in_file: usize,
}

/// The remarks that a session has, with the function on screen.
#[derive(Clone, Copy)]
struct Remarks<'a> {
    reported: &'a [Remark],
    /// Those that came with the function's timeline.
    recorded: &'a [Remark],
    /// The report's names for the symbols that our libraries fail on.
    names: &'a str,
    context: FunctionContext<'a>,
    symbol: &'a str,
}

impl<'a> Remarks<'a> {
    /// Those of the report, and the register allocator's from a machine timeline. A stored link may have
    /// no report, and all of its function's remarks in its timeline.
    fn of(session: &'a Session) -> Option<Self> {
        let (document, state) = (session.document.as_ref()?, session.function.as_ref()?);
        let symbol = &document.module.symbols().get(state.index)?.name;
        let timeline = session.passes.replay.as_ref().map(|replay| replay.timeline());
        let recorded =
            timeline.filter(|it| it.function == *symbol).map_or(&[][..], |it| &it.remarks);
        let reported = session.report().map_or(&[][..], |report| &report.remarks);
        let context = FunctionContext { module: &*document.module, state };
        let names = session.report().map_or("", |report| &report.names);
        Some(Self { reported, recorded, names, context, symbol })
    }

    fn all(self) -> impl DoubleEndedIterator<Item = &'a Remark> {
        let is_new = move |it: &&Remark| self.reported.is_empty() || it.pass == "regalloc";
        self.reported.iter().chain(self.recorded.iter().filter(is_new))
    }

    /// A timeline's remarks do not name its function.
    fn is_of_function(self, remark: &Remark) -> bool {
        remark.function.is_empty() || remark.function == self.symbol
    }

    fn of_function(self) -> impl Iterator<Item = &'a Remark> {
        self.all().filter(move |remark| self.is_of_function(remark))
    }

    fn about(self, selected: Span) -> Option<Vec<Item>> {
        let op = self.context.op_at(selected)?;
        let at = self.context.state.notes.positions.get(&op)?.first()?;
        let mut of_line =
            Vec::from_iter(self.of_function().filter(|it| line_of(it) == places::line_at(at)));
        of_line.sort_by_key(|remark| RemarkKind::of(remark) != RemarkKind::Missed);
        let (own, others): (Vec<_>, Vec<_>) =
            of_line.into_iter().partition(|it| it.column == at.column);
        let with_blockers = |remark: &Remark| {
            let is_missed = RemarkKind::of(remark) == RemarkKind::Missed;
            let blockers = is_missed.then(|| memory::blockers(self.context, op, &remark.pass));
            let blockers = blockers.into_iter().flatten().flat_map(|it| prose![" ", it, "."].0);
            let stop = if remark.message.ends_with('.') || !is_missed { "" } else { "." };
            prose![said(remark), stop, Prose(blockers.collect())]
        };
        let places = Places::new(self);
        let rows =
            own.into_iter().map(with_blockers).chain(others.into_iter().map(|it| places.entry(it)));
        let rows = Vec::from_iter(rows);
        (!rows.is_empty()).then(|| paragraphs(rows))
    }
}

impl Request for RemarksAt {
    type Reply = Remarked;

    fn answer(self, session: &mut Session) -> Remarked {
        let Some(remarks) = Remarks::of(session) else { return Remarked::default() };
        Remarked {
            items: self.0.and_then(|span| remarks.about(span)).unwrap_or_default(),
            in_function: remarks.of_function().count(),
            in_file: remarks.all().count(),
        }
    }
}

/// Marks each operation at which something was missed.
pub(super) fn marks(session: &Session) -> Option<Vec<Mark>> {
    let remarks = Remarks::of(session)?;
    let places = Places::new(remarks);
    let missed = remarks.of_function().filter(|it| RemarkKind::of(it) == RemarkKind::Missed);
    let spans =
        missed.filter_map(|it| Some(remarks.context.state.span(Target::Op(places.op(it)?))));
    Some(spans.map(|span| Mark { span, shade: Shade::Remarked, tag: "i".into() }).collect())
}
