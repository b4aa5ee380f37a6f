//! What each instruction does.

use cranelift_entity::EntityRef;
use num_bigint::BigInt;

use super::ending::{Done, Ending, Limit, Outcome, Use};
use super::gpu::Launch;
use super::integers::{self, Integer};
use super::thread::{Status, Thread};
use super::{World, floats};
use crate::program::action::Action;
use crate::program::{Cause, JumpId, Mark, Program, Register, Scalar, Site, Taint, Word};

/// One thread, while it runs.
pub(super) struct Executor<'a> {
    pub program: &'a Program,
    pub world: &'a mut World,
    pub thread: &'a mut Thread,
    launch: Option<&'a Launch>,
    /// The instruction at hand.
    site: Site,
}

impl<'a> Executor<'a> {
    pub fn new(
        program: &'a Program,
        world: &'a mut World,
        thread: &'a mut Thread,
        launch: Option<&'a Launch>,
    ) -> Self {
        Self { site: thread.next, program, world, thread, launch }
    }

    pub fn site(&self) -> Site {
        self.site
    }

    /// Goes back to a call whose callee has returned.
    pub fn return_to(&mut self, call: Site) {
        self.site = call;
    }

    /// Whether it is the only thread.
    pub fn is_alone(&self) -> bool {
        self.launch.is_none()
    }

    pub fn ending(&self, outcome: Outcome) -> Ending {
        Ending { outcome, site: self.site, thread: self.thread.index }
    }

    /// Runs the next operation.
    #[inline]
    pub fn step(&mut self) -> Done {
        let first = self.thread.next;
        self.world.last = Some(first);
        self.world.executions[first] += 1;
        self.run()
    }

    /// Runs what is left of an operation.
    pub fn finish_step(&mut self) -> Done {
        if self.program.code[self.thread.next].starts_step { Ok(()) } else { self.run() }
    }

    fn run(&mut self) -> Done {
        let code = &self.program.code;
        loop {
            self.site = self.thread.next;
            self.thread.next = Site::new(self.site.index() + 1);
            self.world.work += 1;
            self.execute(&code[self.site].action)?;
            if matches!(self.thread.status, Status::Exchanging | Status::Finished)
                || code[self.thread.next].starts_step
            {
                return Ok(());
            }
        }
    }

    /// Counts work, and ends the run if there has been too much.
    #[inline]
    pub fn spend(&mut self, instructions: u64) -> Done {
        self.world.work += instructions;
        if self.world.work > self.world.limits.work() { Err(Limit::Steps.into()) } else { Ok(()) }
    }

    #[inline]
    fn execute(&mut self, action: &'a Action) -> Done {
        match *action {
            Action::Nothing => {}
            Action::Copy { to, from, words } => self.thread.copy(to, from, words),
            Action::Select { to, condition, options: [yes, no], words } => {
                let condition = self.thread.word(condition);
                self.thread.copy(to, if condition.bits != 0 { yes } else { no }, words);
                if condition.mark.is_poison() {
                    self.thread.words_mut(to, words).fill(Word { bits: 0, ..condition });
                }
            }
            Action::Freeze { to, from, words } => {
                self.thread.copy(to, from, words);
                let tainted = self.thread.words_mut(to, words).iter_mut();
                tainted.filter(|it| it.mark.is_tainted()).for_each(|it| it.mark = Mark::PLAIN);
            }
            Action::Repack(ref sides) => self.repack(&sides[0], &sides[1]),

            Action::Integer { op, flags, bits, to, operands } if bits <= 64 => {
                let result = integers::compute(
                    op,
                    flags,
                    bits,
                    operands.map(|it| self.read::<i128>(it, bits)),
                )?;
                self.write(to, if op.gives_boolean() { 1 } else { bits }, result);
            }
            Action::Integer { op, flags, bits, to, operands } => {
                self.spend(u64::from(bits / 64).pow(2))?;
                let result = integers::compute(
                    op,
                    flags,
                    bits,
                    operands.map(|it| self.read::<BigInt>(it, bits)),
                )?;
                self.write(to, if op.gives_boolean() { 1 } else { bits }, result);
            }
            Action::Float { op, flags, format, to, operands } => {
                let result = floats::compute(
                    op,
                    flags,
                    format,
                    operands.map(|it| self.read(it, format.bits())),
                )?;
                self.write(to, if op.gives_boolean() { 1 } else { format.bits() }, result);
            }
            Action::Convert { sign, flags, types: types @ [before, after], to, from } => {
                if before.bits().max(after.bits()) <= 64 {
                    let result =
                        floats::convert::<i128>(sign, flags, types, self.read(from, before.bits()));
                    self.write(to, after.bits(), result);
                } else {
                    let result = floats::convert::<BigInt>(
                        sign,
                        flags,
                        types,
                        self.read(from, before.bits()),
                    );
                    self.write(to, after.bits(), result);
                }
            }
            Action::Offset(ref offset) => self.thread.set(offset.to, self.offset(offset)),
            Action::Extent { to, pointer } => {
                self.thread.set(to, self.extent(self.thread.word(pointer)));
            }

            Action::Allocate { to, count, ref allocation } => {
                let pointer = self.allocate_many(allocation, self.thread.word(count))?;
                self.thread.set(to, pointer);
            }
            Action::Lifetime { pointer, starts } => {
                self.set_lifetime(self.thread.word(pointer), starts)
            }
            Action::SaveStack { to } => {
                self.thread.set(to, Word::plain(self.thread.objects.len() as u64))
            }
            Action::RestoreStack { from } => {
                let older = self.thread.frames.last().map_or(0, |frame| frame.older_objects);
                self.unwind_stack(older.max(Use::Argument.of(self.thread.word(from))? as usize));
            }
            Action::Load { pointer, ref value, manner } => {
                self.load(self.thread.word(pointer), value, manner)?
            }
            Action::Store { pointer, ref value, manner } => {
                self.store(self.thread.word(pointer), value, manner)?
            }

            Action::Jump(jump) => self.jump(jump)?,
            Action::Branch { condition, jumps: [yes, no] } => {
                let condition = Use::Condition.of(self.thread.word(condition))?;
                self.jump(if condition != 0 { yes } else { no })?;
            }
            Action::Switch { selector, ref cases, default } => {
                let selector = Use::Condition.of(self.thread.word(selector))?;
                let case = cases.binary_search_by_key(&selector, |case| case.0);
                self.jump(case.map_or(default, |index| cases[index].1))?;
            }
            Action::Call(ref call) => self.call(call, None)?,
            Action::Return(ref value) => self.ret(value)?,
            Action::VariableArguments { to } => {
                let frame = self.thread.frames.last();
                self.thread.set(to, frame.map_or(Word::UNSET, |frame| frame.variable_arguments));
            }
            Action::LandingPad { to, ref types, cleans_up } => self.land(to, types, cleans_up)?,
            Action::Resume(exception) => self.resume(self.thread.word(exception))?,

            Action::RequireDefined { from, words } => {
                self.thread
                    .words(from, words)
                    .iter()
                    .try_for_each(|&it| Use::Promised.of(it).map(drop))?;
            }
            Action::Stop(ref stop) => return Err(stop.clone().into()),

            Action::Position { to, position } => {
                let launch = self.launch.unwrap_or(&Launch::ALONE);
                self.thread
                    .set(to, Word::plain(launch.position(self.thread.index, position).into()));
            }
            Action::Barrier { .. } if self.launch.is_some() => {
                self.thread.status = Status::Waiting(self.site)
            }
            Action::Exchange { .. } if self.launch.is_some() => {
                self.thread.status = Status::Exchanging
            }
            Action::Barrier { .. } => {}
            Action::Exchange { to, value, .. } => self.thread.copy(to, value, 1),
        }
        Ok(())
    }

    #[inline]
    pub fn jump(&mut self, id: JumpId) -> Done {
        let jump = &self.program.jumps[id];
        jump.moves.iter().for_each(|&(to, from)| self.thread.copy(to, from, 1));
        self.thread.set(jump.came_by, Word::plain(id.index() as u64));
        self.thread.next = jump.to;
        self.world.traversals[id] += 1;
        self.spend(0)
    }

    /// The bits of a scalar, as a number.
    #[inline]
    pub fn read<N: Integer>(&self, first: Register, bits: u32) -> Marked<N> {
        let words = self.thread.words(first, bits.div_ceil(64));
        Marked { number: N::from_words(words), mark: words[0].mark.spread() }
    }

    #[inline]
    pub fn write<N: Integer>(&mut self, first: Register, bits: u32, result: Computed<N>) {
        let poison = |cause| Mark::tainted(Taint { site: self.site, cause });
        let (Marked { number, mark }, broken) = result;
        let mark = broken.filter(|_| !mark.is_tainted()).map_or(mark, poison);
        number.to_words(self.thread.words_mut(first, bits.div_ceil(64)), mark);
    }

    fn repack(&mut self, sources: &[(Register, Scalar)], targets: &[(Register, Scalar)]) {
        let (mut sources, mut pending) = (sources.iter(), BigInt::ZERO);
        let (mut pending_bits, mut last_mark) = (0, Mark::PLAIN);
        for &(to, target) in targets {
            // The last source has bits left over only if this target starts in it.
            let mut marks = (pending_bits > 0).then_some((last_mark, last_mark));
            while pending_bits < target.bits()
                && let Some(&(from, source)) = sources.next()
            {
                let Marked { number, mark } = self.read::<BigInt>(from, source.bits());
                pending |= number << pending_bits;
                (pending_bits, last_mark) = (pending_bits + source.bits(), mark);
                marks = Some(
                    marks.map_or((mark, mark), |(least, most)| (least.min(mark), most.max(mark))),
                );
            }
            let (least, most) = marks.unwrap_or_default();
            let mark = if least.is_tainted() || most.is_poison() { most } else { Mark::PLAIN };
            let number = pending.clone().wrapped(target.bits());
            self.write(to, target.bits(), (Marked { number, mark }, None));
            (pending, pending_bits) = (pending >> target.bits(), pending_bits - target.bits());
        }
    }
}

/// A scalar's bits, and its taint if it has one.
#[derive(Clone, Copy)]
pub(super) struct Marked<N> {
    pub number: N,
    pub mark: Mark,
}

/// A result, and the promise that its operation broke.
pub(super) type Computed<N> = (Marked<N>, Option<Cause>);
