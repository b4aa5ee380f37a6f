//! Watches a block's run for races in shared memory, and for what its accesses cost.
//!
//! Two accesses race if they are by different threads, touch one byte, are not both reads or both
//! atomic, and no barrier is between them. Threads of one warp can also synchronise by themselves.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::{Block, Traffic};
use crate::interpreter::{Access, Machine, Step};
use crate::program::{Site, Space};

/// Two accesses whose order is left open.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Race {
    /// The one that came first in this run.
    pub earlier: Access,
    /// The other.
    pub later: Access,
    /// The step of the later one.
    pub step: Step,
}

/// The dearest time that a warp ran an instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cost {
    /// The memory that it reached.
    pub space: Space,
    /// What it cost, unless that was a thread's own.
    pub traffic: Option<Traffic>,
    /// The first step that cost so much.
    pub step: Step,
    /// A thread that took it.
    pub thread: u32,
}

/// What has been seen of a run.
#[derive(Clone, Debug, Default)]
pub struct Monitor {
    /// The first race between each two instructions.
    pub races: Vec<Race>,
    /// For each instruction that has reached memory.
    pub costs: BTreeMap<Site, Cost>,
    /// What has been done to each byte of shared memory since the last barrier.
    history: FxHashMap<u64, Vec<Event>>,
    epoch: u32,
}

#[derive(Clone, Copy, Debug)]
struct Event {
    access: Access,
    warp_epoch: u32,
}

/// The most races that are kept.
const MOST_RACES: usize = 16;

impl Monitor {
    /// Takes in the step that a machine has just [advanced](Machine::advance) by.
    pub fn observe(&mut self, machine: &Machine) {
        let Some(block) = machine.block() else { return };
        if self.epoch != block.epoch {
            self.epoch = block.epoch;
            self.history.clear();
        }
        let mut accesses = machine.accesses().to_vec();
        for access in accesses.iter().filter(|access| access.space == Space::Shared) {
            self.check(*access, block, machine.step());
        }
        accesses.sort_by_key(|access| (access.site, access.writes));
        for together in accesses.chunk_by(|a, b| (a.site, a.writes) == (b.site, b.writes)) {
            let traffic = Traffic::of(together, block.launch.warp_size);
            let Access { space, thread, .. } = together[0];
            let cost = Cost { space, traffic, step: machine.step(), thread };
            let worst = self.costs.entry(together[0].site).or_insert(cost);
            if traffic.map(Traffic::excess) > worst.traffic.map(Traffic::excess) {
                *worst = cost;
            }
        }
    }

    fn check(&mut self, later: Access, block: &Block, step: Step) {
        let warp = |access: &Access| access.thread / block.launch.warp_size;
        let warp_epoch = block.warp_epochs[warp(&later) as usize];
        let is_racing = |Event { access: earlier, warp_epoch: then }: &&Event| {
            earlier.thread != later.thread
                && (earlier.writes || later.writes)
                && !(earlier.is_atomic && later.is_atomic)
                && (warp(earlier) != warp(&later) || *then == warp_epoch)
        };
        for byte in later.units(1) {
            let events = self.history.entry(byte).or_default();
            if let Some(&Event { access: earlier, .. }) = events.iter().find(is_racing)
                && self.races.len() < MOST_RACES
                && self
                    .races
                    .iter()
                    .all(|it| (it.earlier.site, it.later.site) != (earlier.site, later.site))
            {
                self.races.push(Race { earlier, later, step });
            }
            remember(events, Event { access: later, warp_epoch });
        }
    }
}

/// Warps take turns in order, so of each kind of access three stand for all: the very first, which
/// is of an earlier warp if any is, and the last two by different threads.
fn remember(events: &mut Vec<Event>, new: Event) {
    let kind = |event: &Event| (event.access.writes, event.access.is_atomic);
    let mut later = (0..events.len()).filter(|&index| kind(&events[index]) == kind(&new)).skip(1);
    let outdated = match (later.next(), later.next()) {
        (_, Some(last)) | (Some(last), None) if events[last].access.thread == new.access.thread => {
            Some(last)
        }
        (before_last, Some(_)) => before_last,
        _ => None,
    };
    if let Some(index) = outdated {
        events.remove(index);
    }
    events.push(new);
}
