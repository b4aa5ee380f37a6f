//! One block of GPU threads.
//!
//! A warp runs until all of its threads wait at a barrier or have finished, and then the next one
//! runs. In a step, the threads of the warp that are at the earliest operation run it together. So
//! threads that part at a branch run one side and then the other, and meet again after it.
//!
//! That is only one of the orders that a GPU may choose. A [`Monitor`] finds the accesses whose
//! order is left open, and counts what each access of a warp costs.

mod monitor;
mod traffic;

use std::cmp::Reverse;

use cranelift_entity::EntityRef;
use serde::{Deserialize, Serialize};

pub use self::monitor::{Cost, Monitor, Race};
pub use self::traffic::{BANKS, SECTOR_BYTES, Traffic};
use super::World;
use super::ending::{Done, Ending, Outcome};
use super::execute::Executor;
use super::thread::{Status, Thread};
use crate::program::action::{Action, Exchange, Position};
use crate::program::{Cause, Program, Site, Word};

/// The shape of a kernel's launch, and the block of it that is run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Launch {
    /// The threads of a block, along each axis.
    pub block: [u32; 3],
    /// The blocks of the grid.
    pub grid: [u32; 3],
    /// Which of them is run.
    pub index: [u32; 3],
    /// The threads of a warp.
    pub warp_size: u32,
}

impl Launch {
    /// The most threads of a block.
    pub const MOST_THREADS: u32 = 1024;
    /// What a function sees that is run without a launch.
    pub(super) const ALONE: Self =
        Self { block: [1; 3], grid: [1; 3], index: [0; 3], warp_size: 32 };

    /// The number of threads in the block.
    pub fn threads(&self) -> u32 {
        self.block.iter().fold(1, |threads, &size| threads.saturating_mul(size))
    }

    /// A thread's place along each axis.
    pub fn coordinates(&self, thread: u32) -> [u32; 3] {
        let [width, height, _] = self.block;
        [thread % width, thread / width % height, thread / width / height]
    }

    pub(super) fn position(&self, thread: u32, position: Position) -> u32 {
        match position {
            Position::Thread(axis) => self.coordinates(thread)[axis],
            Position::Block(axis) => self.index[axis],
            Position::BlockSize(axis) => self.block[axis],
            Position::GridSize(axis) => self.grid[axis],
            Position::Lane => thread % self.warp_size,
        }
    }
}

/// A barrier that some threads of the block waited at, and others never came to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DivergentBarrier {
    /// The barrier.
    pub site: Site,
    /// The step after which no other thread could come.
    pub step: super::Step,
    /// How many waited at it.
    pub waiting: u32,
    /// One that did not.
    pub absent: u32,
    /// The barrier at which that one waited instead, unless it had finished.
    pub instead: Option<Site>,
}

/// The state of a block, apart from that of each thread.
#[derive(Clone, Debug)]
pub struct Block {
    /// Its shape.
    pub launch: Launch,
    /// The threads that took the last step. They are of one warp.
    pub active: Vec<u32>,
    /// The first time that each barrier was divergent. The run goes on, as a GPU may.
    pub divergent_barriers: Vec<DivergentBarrier>,
    /// The number of barriers that have opened, and that order shared memory.
    epoch: u32,
    /// For each warp, the number of times that its threads have synchronised among themselves.
    warp_epochs: Vec<u32>,
    /// The warp whose turn it is.
    warp: usize,
}

impl Block {
    pub(super) fn new(launch: Launch) -> Self {
        let warp_epochs = vec![0; launch.threads().div_ceil(launch.warp_size) as usize];
        Self {
            launch,
            active: Vec::new(),
            divergent_barriers: Vec::new(),
            epoch: 0,
            warp_epochs,
            warp: 0,
        }
    }

    pub(super) fn step(
        &mut self,
        program: &Program,
        world: &mut World,
        threads: &mut [Thread],
    ) -> Result<(), Ending> {
        while !self.choose(program, threads) {
            self.warp += 1;
            if self.warp == self.warp_epochs.len() {
                self.open_barrier(program, world.step, threads);
            }
        }
        world.step += 1;
        self.each_active(program, world, threads, |executor| executor.step())?;
        while let Some(&first) =
            self.active.iter().find(|&&it| threads[it as usize].status == Status::Exchanging)
        {
            let site = Site::new(threads[first as usize].next.index() - 1);
            self.exchange(program, site, threads);
            self.each_active(program, world, threads, |executor| match executor.thread.status {
                Status::Running => executor.finish_step(),
                _ => Ok(()),
            })?;
        }
        let last = &threads[self.active[0] as usize];
        if last.is_finished() && threads.iter().rev().all(Thread::is_finished) {
            return Err(Ending { outcome: Outcome::Returned, site: last.next, thread: last.index });
        }
        Ok(())
    }

    /// Finds the threads of the warp at hand that run next: those in the deepest call, and there at
    /// the earliest operation. It is false if none can run.
    fn choose(&mut self, program: &Program, threads: &[Thread]) -> bool {
        let warp =
            threads.chunks(self.launch.warp_size as usize).nth(self.warp).unwrap_or_default();
        let running = warp.iter().filter(|thread| thread.status == Status::Running);
        let place = |thread: &Thread| {
            (Reverse(thread.frames.len()), program.code[thread.next].rank, thread.next)
        };
        let Some(earliest) = running.clone().map(place).min() else { return false };
        self.active.clear();
        self.active.extend(running.filter(|it| place(it) == earliest).map(|thread| thread.index));
        true
    }

    fn each_active(
        &self,
        program: &Program,
        world: &mut World,
        threads: &mut [Thread],
        run: impl Fn(&mut Executor) -> Done,
    ) -> Result<(), Ending> {
        self.active.iter().try_for_each(|&index| {
            let mut executor =
                Executor::new(program, world, &mut threads[index as usize], Some(&self.launch));
            run(&mut executor).map_err(|outcome| executor.ending(*outcome))
        })
    }

    /// Carries out an exchange among the threads that have come to it.
    fn exchange(&mut self, program: &Program, site: Site, threads: &mut [Thread]) {
        let is_here = |thread: &Thread| {
            thread.status == Status::Exchanging && thread.next.index() == site.index() + 1
        };
        let Action::Exchange { exchange, to, value } = program.code[site].action else { return };
        let size = self.launch.warp_size as usize;
        let warp = threads.chunks_mut(size).nth(self.warp).unwrap_or_default();
        let offered = Vec::from_iter(warp.iter().map(|it| is_here(it).then(|| it.word(value))));
        let votes = offered
            .iter()
            .zip(0..)
            .map(|(word, lane)| word.map_or(0, |it| u64::from(it.bits != 0) << lane));
        let ballot = Word::plain(votes.sum());
        for thread in warp.iter_mut().filter(|thread| is_here(thread)) {
            let result = match exchange {
                Exchange::Shuffle(lane) => {
                    offered.get(thread.word(lane).bits as usize).copied().flatten()
                }
                Exchange::Ballot | Exchange::Synchronise => Some(ballot),
            };
            thread.set(to, result.unwrap_or(Word::tainted(site, Cause::InactiveLane)));
            thread.status = Status::Running;
        }
        self.warp_epochs[self.warp] += u32::from(matches!(exchange, Exchange::Synchronise));
    }

    /// Lets all threads go on, now that none can run.
    fn open_barrier(&mut self, program: &Program, step: super::Step, threads: &mut [Thread]) {
        if let Some(first) = threads.iter().find(|thread| thread.barrier().is_some())
            && let Some(site) = first.barrier()
            && let Some(absent) = threads.iter().find(|thread| !thread.waits_with(first))
            && self.divergent_barriers.iter().all(|known| known.site != site)
        {
            let waiting = threads.iter().filter(|thread| thread.waits_with(first)).count() as u32;
            let (absent, instead) = (absent.index, absent.barrier());
            self.divergent_barriers.push(DivergentBarrier { site, step, waiting, absent, instead });
        }
        let orders_shared = |site: Site| {
            matches!(program.code[site].action, Action::Barrier { orders_shared: true })
        };
        self.epoch += u32::from(threads.iter().filter_map(Thread::barrier).any(orders_shared));
        for thread in threads.iter_mut().filter(|thread| thread.barrier().is_some()) {
            thread.status = Status::Running;
        }
        self.warp = 0;
    }
}

impl Thread {
    /// Whether both wait at one barrier, which they came to through the same calls.
    fn waits_with(&self, other: &Self) -> bool {
        let calls = |thread: &Self| Vec::from_iter(thread.frames.iter().map(|frame| frame.resume));
        self.status == other.status && calls(self) == calls(other)
    }
}
