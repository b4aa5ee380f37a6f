//! Which instructions go with which operations of the IR.
//!
//! A compiler does not record which operation became which instruction. What both have is their
//! place in the source, so that is the tie. Where a place has several copies, as in a vector loop
//! and its remainder, LLVM's comments say which block of the IR each machine block comes from.

use std::rc::Rc;

use crate::formats::assembly::AssemblyModule;
use crate::ir::{Block, Op, SourcePosition};
use crate::text::Span;
use crate::view::function::is_same_file;
use crate::view::graph::FunctionContext;
use crate::view::selection::Target;

/// How many operations one instruction is taken to stand for, besides its own.
const MAX_FOLDED: usize = 3;

/// The lines that a function's operations are shown under. They are all of one file: the editor's,
/// or the function's own if it has nothing from the editor's.
pub struct Origins<'a> {
    pub context: FunctionContext<'a>,
    other_file: Option<Rc<str>>,
}

impl<'a> Origins<'a> {
    pub fn of(context: FunctionContext<'a>) -> Self {
        let FunctionContext { module, state } = context;
        if state.ops().any(|op| state.source_position(op).is_some()) {
            return Self { context, other_file: None };
        }
        let first = || state.ops().find_map(|op| state.notes.positions.get(&op)?.last().cloned());
        Self {
            context,
            other_file: module.defined_at(state.index).or_else(first).map(|at| at.file),
        }
    }

    pub fn position(&self, op: Op) -> Option<&'a SourcePosition> {
        let function = self.context.state;
        let Some(file) = &self.other_file else { return function.source_position(op) };
        function.notes.positions.get(&op)?.iter().find(|at| at.line > 0 && at.file == *file)
    }
}

/// What in one form of a function stands for the block or operation at `span` in the other.
pub fn counterpart(from: FunctionContext, span: Span, to: FunctionContext) -> Option<Span> {
    let (selected, targets) = (from.state.target(span)?, to.state.targets());
    let is_listing =
        |context: FunctionContext| context.module.downcast::<AssemblyModule>().is_some();
    if is_listing(from) && is_listing(to) && from.state.targets().len() == targets.len() {
        // They are one listing, in two syntaxes.
        let place = from.state.targets().iter().position(|&target| target == selected)?;
        return Some(to.state.span(targets[place]));
    }
    // From one machine pass to the next, most instructions stay as they are written.
    let spans = targets.iter().map(|&target| to.state.span(target));
    let mut same =
        spans.filter(|it| !it.is_empty() && it.of(&to.code().text) == span.of(&from.code().text));
    if let (Some(only), None) = (same.next(), same.next()) {
        return Some(only);
    }
    let name = ir_name(from, from.block_at(span)?);
    let is_in_same_block = |block| name.is_some() && ir_name(to, block) == name;
    let Target::Op(op) = selected else {
        let is_same =
            |target: &&Target| matches!(**target, Target::Block(it) if is_in_same_block(it));
        return Some(to.state.span(*targets.iter().find(is_same)?));
    };
    let matcher = Matcher { from: Origins::of(from), to: Origins::of(to), is_in_same_block };
    let own = matcher.nearest(op)?;
    // An operation with nothing at its place was folded into what uses it, as loads are on x86.
    let ir = from.ir();
    let user = |&op: &Op| {
        let mut users = ir.uses(ir.result(op)?).map(|place| ir.user(place));
        users.find(|&user| ir.block_of(user) == ir.block_of(op) && ir.precedes(op, user))
    };
    let users = std::iter::successors(user(&op), user).take(MAX_FOLDED);
    let mut matches = [own].into_iter().chain(users.filter_map(|user| matcher.nearest(user)));
    let (_, found) = matches.find(|(distance, _)| !distance.is_elsewhere).unwrap_or(own);
    Some(to.ir().op_span(found))
}

/// How unlike two operations are. The fields are in the order of their weight.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Distance {
    is_elsewhere: bool,
    is_in_other_block: bool,
    columns: u32,
    has_other_name: bool,
}

struct Matcher<'a, F> {
    from: Origins<'a>,
    to: Origins<'a>,
    /// Whether a block of the other form is made of the selection's.
    is_in_same_block: F,
}

impl<F: Fn(Block) -> bool> Matcher<'_, F> {
    /// Where several are as near, both forms are taken to have them in the same order.
    fn nearest(&self, op: Op) -> Option<(Distance, Op)> {
        let (from, to) = (self.from.context, self.to.context);
        let candidates = to.state.ops().filter_map(|it| Some((self.distance(op, it)?, it)));
        let (least, first) = candidates.min_by_key(|candidate| candidate.0)?;
        let rivals = to.ir().ops(to.ir().block_of(first)?);
        let rivals = Vec::from_iter(rivals.filter(|&it| self.distance(op, it) == Some(least)));
        let is_peer = |&other: &Op| {
            innermost(from, other) == innermost(from, op)
                && (least.has_other_name || from.ir().op_name(other) == from.ir().op_name(op))
        };
        let peers = Vec::from_iter(from.ir().ops(from.ir().block_of(op)?).filter(is_peer));
        let rank = peers.iter().position(|&peer| peer == op)?;
        Some((least, rivals[rank * (rivals.len() - 1) / (peers.len() - 1).max(1)]))
    }

    /// There is none between operations that share neither a line nor a place in inlined code.
    fn distance(&self, op: Op, other: Op) -> Option<Distance> {
        let (from, to) = (self.from.context, self.to.context);
        let own = self.from.position(op)?;
        let is_at_same_place = is_same_place(innermost(to, other)?, innermost(from, op)?);
        let theirs = self.to.position(other).filter(|at| at.line == own.line);
        let columns = theirs.map(|at| at.column.abs_diff(own.column));
        Some(Distance {
            columns: columns.or(is_at_same_place.then_some(u32::MAX))?,
            is_elsewhere: !is_at_same_place,
            is_in_other_block: !to.ir().block_of(other).is_some_and(&self.is_in_same_block),
            has_other_name: !are_alike(from.ir().op_name(op), to.ir().op_name(other)),
        })
    }
}

fn innermost(context: FunctionContext<'_>, op: Op) -> Option<&SourcePosition> {
    context.state.notes.positions.get(&op)?.first()
}

/// Whether one name has the other in it, as `vpmulld` has `mul` and `addss` has that of `fadd`. It
/// tells an operation's own instruction from the moves and waits at the same place.
fn are_alike(one: &str, other: &str) -> bool {
    let has = |long: &str, short: &str| long.contains(short.strip_prefix('f').unwrap_or(short));
    let [one, other] = [one, other].map(str::to_ascii_lowercase);
    has(&one, &other) || has(&other, &one)
}

fn is_same_place(one: &SourcePosition, other: &SourcePosition) -> bool {
    (one.line, one.column) == (other.line, other.column) && is_same_file(&one.file, &other.file)
}

/// The name of a block of IR, or of the one that a machine block is from: `bb.2.for.body`, or
/// `.LBB0_2: # %for.body`.
fn ir_name(context: FunctionContext<'_>, block: Block) -> Option<&str> {
    if !context.module.conventions().is_machine_code {
        return Some(context.code().block_name(block).trim_start_matches('%'));
    }
    let line =
        context.code().text.get(context.ir().block_span(block).start as usize..)?.lines().next()?;
    match line.strip_prefix("bb.") {
        Some(numbered) => Some(numbered.split([':', ' ']).next()?.split_once('.')?.1),
        None => Some(line.split_once(':')?.1.split_once(" %")?.1.trim_end()),
    }
}
