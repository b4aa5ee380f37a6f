//! Which answers of a report are about which operations and loops of the function on screen.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::table::loop_at;
use crate::advice::{Answer, Report, Site, SourceLoop};
use crate::analysis::Cfg;
use crate::graph::LoopId;
use crate::ir::{Block, Ir, Op, SourcePosition};
use crate::view::function::{FunctionState, is_source};
use crate::view::graph::{FunctionContext, loop_copies};
use crate::view::selection::Target;
use crate::workspace::{Position, Question, Subject};

/// A report, as far as it is about one version of one function.
pub struct FunctionAnswers<'a> {
    pub(super) report: &'a Report,
    pub(super) symbol: &'a str,
    pub(super) function: &'a FunctionState,
    /// The function's sites, by their own line and column.
    sites: FxHashMap<(u32, u32), Vec<(&'a Site, &'a Answer)>>,
    cfg: Cfg,
    /// What each of its loops is a copy of.
    sources: Vec<Option<&'a SourceLoop>>,
}

impl<'a> FunctionAnswers<'a> {
    /// The answers for the function with this symbol.
    pub fn new(report: &'a Report, symbol: &'a str, context: FunctionContext<'a>) -> Self {
        let function = context.state;
        let mut sites = FxHashMap::<_, Vec<_>>::default();
        for answer in report.answers() {
            for site in answer.sites.iter().filter(|site| site.function == symbol) {
                let Some(own) = site.stack.first() else { continue };
                sites.entry((own.line, own.column)).or_default().push((site, answer));
            }
        }
        let cfg = Cfg::new(&function.function.code.ir, function.function.body);
        let copies = loop_copies(context, &cfg);
        let answers = Self { report, symbol, function, sites, cfg, sources: Vec::new() };
        let sources = copies.iter().enumerate().map(|(id, it)| answers.find_source(id, &it.start));
        Self { sources: sources.collect(), ..answers }
    }

    /// The answer about an operation, or about the loop that a block heads or a branch closes.
    pub fn about(&self, target: Target) -> Option<&'a Answer> {
        let own = match target {
            Target::Op(op) => self.about_operation(op),
            Target::Block(_) => None,
        };
        let headed = |block: Block| self.cfg.loops().headed_by(self.cfg.node(block)?);
        let cycle = match target {
            Target::Block(block) => headed(block),
            Target::Op(op) => {
                let mut cycles = self.ir().edges(op).iter().map(|&edge| self.ir().target(edge));
                cycles.find_map(|to| headed(to).filter(|&id| self.latches(id).any(|it| it == op)))
            }
        };
        own.or_else(|| Some(&self.sources[cycle?]?.answer))
    }

    /// The innermost loop of the source that a block or an operation runs in. Where no loop is left,
    /// it is the one that the operation is written in.
    pub fn loop_around(&self, target: Target) -> Option<&'a SourceLoop> {
        let block = match target {
            Target::Op(op) => self.ir().block_of(op)?,
            Target::Block(block) => block,
        };
        let loops = self.cfg.loops();
        let innermost = loops.innermost(self.cfg.node(block)?);
        let mut cycles = std::iter::successors(innermost, |&id| loops.parent(id));
        cycles.find_map(|id| self.sources[id]).or_else(|| {
            let written = self.written_in(target.op()?)?;
            self.main_copy(&written.answer.subject).is_none().then_some(written)
        })
    }

    /// What to select for a subject: its operation, the header of its main loop, or else the first
    /// operation that is left of that loop.
    pub fn target_of(&self, subject: &Subject) -> Option<Target> {
        let is_meant = |answer: &Answer| answer.subject == *subject;
        if subject.question()? != Question::Loop {
            let mut ops = self.function.ops();
            return ops.find(|&op| self.answers_at(op).any(is_meant)).map(Target::Op);
        }
        if let Some(id) = self.main_copy(subject) {
            return Some(Target::Block(self.cfg.block(self.cfg.loops().header(id))));
        }
        let is_left = |&op: &Op| self.written_in(op).is_some_and(|it| is_meant(&it.answer));
        self.function.ops().find(is_left).map(Target::Op)
    }

    /// The answer about a load, a call or a bounds check.
    pub(super) fn about_operation(&self, op: Op) -> Option<&'a Answer> {
        self.answers_at(op).find(|answer| answer.subject.question() != Some(Question::Loop))
    }

    fn ir(&self) -> &'a Ir {
        &self.function.function.code.ir
    }

    fn answers_at(&self, op: Op) -> impl Iterator<Item = &'a Answer> {
        let stack = self.function.notes.positions.get(&op).map_or(&[][..], Vec::as_slice);
        let near = stack.first().and_then(|own| self.sites.get(&(own.line, own.column)));
        let name = self.ir().op_name(op);
        near.into_iter().flatten().filter(move |(site, _)| site.is(name, stack)).map(|it| it.1)
    }

    /// The branches that go back to a loop's header.
    fn latches(&self, id: LoopId) -> impl Iterator<Item = Op> {
        let loops = self.cfg.loops();
        let sources = self.cfg.graph().predecessors(loops.header(id)).iter();
        let inside = sources.filter(move |&&node| loops.contains(id, node));
        inside.filter_map(|&node| self.ir().terminator(self.cfg.block(node)))
    }

    /// The loop of the source that a loop of the IR is a copy of. Where its closing branch is none
    /// of the report's, as before it is rotated, that is the loop at the place that the graph names.
    fn find_source(&self, id: LoopId, start: &[SourcePosition]) -> Option<&'a SourceLoop> {
        let by_site = |op| self.answers_at(op).find_map(|it| self.report.source_loop(&it.subject));
        let by_place = |at: &SourcePosition| {
            let on_line = self.report.loops.iter().filter_map(|source_loop| {
                let own = source_loop.answer.subject.position()?;
                let is_there = own.line == at.line && is_source(Some(&own.file), &at.file);
                is_there.then_some((own.column.abs_diff(at.column), source_loop))
            });
            Some(on_line.min_by_key(|(distance, _)| *distance)?.1)
        };
        self.latches(id).find_map(by_site).or_else(|| start.iter().find_map(by_place))
    }

    fn written_in(&self, op: Op) -> Option<&'a SourceLoop> {
        let (at, file) = (self.function.source_position(op)?, self.function.source.clone()?);
        loop_at(self.report, &Position { file, line: at.line, column: at.column })
    }

    /// The copy that does most of the work: the one with the widest access, and then the largest.
    fn main_copy(&self, subject: &Subject) -> Option<LoopId> {
        let (loops, code) = (self.cfg.loops(), &self.function.function.code);
        let is_copy =
            |&id: &LoopId| self.sources[id].is_some_and(|it| it.answer.subject == *subject);
        loops.ids().filter(is_copy).min_by_key(|&id| {
            let ops = || loops.nodes(id).iter().flat_map(|&node| code.ir.ops(self.cfg.block(node)));
            let accesses = ops().filter_map(|op| code.meaning.effects[op].access());
            Reverse((accesses.map(|it| it.location.size.lower_bound()).max(), ops().count()))
        })
    }
}
