//! Runs a [`Program`], and stops at undefined behaviour.
//!
//! # The model
//!
//! - **Values.** A value is ordinary, undefined or poison, and the last two remember where they
//!   started. Poison spreads as LLVM says. An undefined value may be anything, so wherever only some
//!   of its bits would stay undefined, the machine chooses 0 and goes on. That is always one of the
//!   runs that the program allows.
//! - **Memory.** Each allocation is an object with addresses that no other ever has. A pointer
//!   carries the object that it was derived from, and may reach only that. One that was made of an
//!   integer may reach whichever object is at its address.
//! - **Threads.** A kernel is run by one block of threads, a warp at a time: see [`gpu`].
//!
//! A run is deterministic and a [`Machine`] is cheap to copy, so a [`Replay`] goes backwards by
//! running forwards from an earlier copy.

mod access;
pub mod arguments;
mod calls;
mod ending;
mod execute;
mod floats;
mod fold;
pub mod gpu;
mod integers;
mod library;
mod memory;
mod notation;
mod replay;
mod start;
#[cfg(test)]
mod tests;
mod thread;
mod unwinding;

use std::rc::Rc;

use cranelift_entity::SecondaryMap;

pub use self::access::{Access, Misalignment};
pub use self::ending::{BadAddress, Ending, Fault, Limit, Limits, Outcome, Use};
use self::execute::Executor;
pub use self::fold::Integer;
use self::gpu::Block;
use self::library::Library;
pub use self::memory::{Memory, Object, Origin};
pub use self::replay::Replay;
pub use self::start::Start;
pub use self::thread::{Activation, Thread};
use crate::program::{JumpId, Program, Site};

/// The number of operations that have run. The threads of a warp share a step.
pub type Step = u32;

/// A program, and the state of one run of it.
#[derive(Clone)]
pub struct Machine {
    program: Rc<Program>,
    world: World,
    threads: Vec<Thread>,
    block: Option<Block>,
    ending: Option<Ending>,
}

/// What all threads share.
#[derive(Clone)]
struct World {
    memory: Memory,
    library: Library,
    limits: Limits,
    /// The most that the registers of one thread may take.
    stack_bytes: u64,
    step: Step,
    /// What has been done, in instructions. A call of the library counts for as many as it is worth.
    work: u64,
    /// The first instruction of the last step.
    last: Option<Site>,
    executions: SecondaryMap<Site, u32>,
    traversals: SecondaryMap<JumpId, u32>,
    /// Those of the last step, if they are recorded.
    accesses: Option<Vec<Access>>,
    misalignments: Vec<Misalignment>,
}

/// Running.
impl Machine {
    /// Takes one step and records its [accesses](Self::accesses). It is false if the run has ended.
    pub fn advance(&mut self) -> bool {
        let before = self.world.step;
        if self.ending.is_none() {
            self.world.accesses.get_or_insert_default().clear();
            self.run(before + 1, u64::MAX);
        }
        self.world.step > before
    }

    /// Runs until this step has been taken, or to the end.
    pub fn run_to(&mut self, step: Step) {
        self.world.accesses = None;
        self.run(step, u64::MAX);
    }

    /// Runs until a step or an amount of work is reached.
    fn run(&mut self, step: Step, work: u64) {
        if self.ending.is_some() {
            return;
        }
        let last_step = step.min(self.world.limits.steps);
        let (program, world) = (&*self.program, &mut self.world);
        let is_due = |world: &World| world.step < last_step && world.work < work;
        let mut ran = Ok(());
        match &mut self.block {
            Some(block) => {
                while ran.is_ok() && is_due(world) {
                    ran = block.step(program, world, &mut self.threads);
                }
            }
            None => {
                let mut executor = Executor::new(program, world, &mut self.threads[0], None);
                while ran.is_ok() && is_due(executor.world) {
                    executor.world.step += 1;
                    ran = executor.step().map_err(|outcome| executor.ending(*outcome));
                }
            }
        }
        let is_spent = self.world.step >= self.world.limits.steps;
        let site = self.world.last.unwrap_or_default();
        let spent = Ending { outcome: Outcome::Limit(Limit::Steps), site, thread: 0 };
        self.ending = ran.err().or(is_spent.then_some(spent));
    }
}

/// Looking.
impl Machine {
    /// What it runs.
    pub fn program(&self) -> &Rc<Program> {
        &self.program
    }

    /// How many steps it has taken.
    pub fn step(&self) -> Step {
        self.world.step
    }

    /// How the run ended, if it has.
    pub fn ending(&self) -> Option<&Ending> {
        self.ending.as_ref()
    }

    /// What bounds the run.
    pub fn limits(&self) -> Limits {
        self.world.limits
    }

    /// The first instruction of the operation that the last step ran.
    pub fn last(&self) -> Option<Site> {
        self.world.last
    }

    /// What that step read and wrote, if it was taken by [`Self::advance`].
    pub fn accesses(&self) -> &[Access] {
        self.world.accesses.as_deref().unwrap_or_default()
    }

    /// The first few operations that the run has gone past in spite of their alignment.
    pub fn misalignments(&self) -> &[Misalignment] {
        &self.world.misalignments
    }

    /// How often the operation that starts at a site has run, in all threads.
    pub fn executions(&self, site: Site) -> u32 {
        self.world.executions[site]
    }

    /// How often an edge has been taken, by all threads.
    pub fn traversals(&self, jump: JumpId) -> u32 {
        self.world.traversals[jump]
    }

    /// Every object.
    pub fn memory(&self) -> &Memory {
        &self.world.memory
    }

    /// The only thread, or those of a GPU's block.
    pub fn threads(&self) -> &[Thread] {
        &self.threads
    }

    /// The block of threads, if it runs a kernel.
    pub fn block(&self) -> Option<&Block> {
        self.block.as_ref()
    }

    /// What the program has written to its standard output, and to its standard error.
    pub fn output(&self) -> [&[u8]; 2] {
        self.world.library.output.each_ref().map(Vec::as_slice)
    }

    /// The same, which then no longer counts towards the limit.
    pub fn take_output(&mut self) -> [Vec<u8>; 2] {
        std::mem::take(&mut self.world.library.output)
    }
}
