//! A run that can be looked at after any of its steps.
//!
//! The program is run once to its end, and a copy of the machine is kept every so often. Any step is
//! then reached by running on from the copy before it. When the copies get too many or too heavy,
//! every other one is dropped.

use std::ops::RangeInclusive;

use super::gpu::Monitor;
use super::{Machine, Step};
use crate::program::{Site, Word};

/// The work between two checkpoints at first, in instructions.
const FIRST_INTERVAL: u64 = 1 << 13;
const MOST_CHECKPOINTS: usize = 256;
/// The most bytes that all checkpoints may keep.
const MOST_WEIGHT: u64 = 256 << 20;

/// A whole run, and a place in it.
pub struct Replay {
    /// By rising step. The first is the start, and the last is the end.
    checkpoints: Vec<Machine>,
    current: Machine,
    monitor: Monitor,
}

impl Replay {
    /// Runs a machine to its end, and stays at its start.
    pub fn record(start: Machine) -> Self {
        let (mut machine, mut monitor) = (start.clone(), Monitor::default());
        let (mut checkpoints, mut interval) = (vec![start.clone()], FIRST_INTERVAL);
        while machine.ending().is_none() {
            let due = machine.world.work + interval;
            if machine.block().is_none() {
                machine.run(Step::MAX, due);
            }
            while machine.world.work < due && machine.advance() {
                monitor.observe(&machine);
            }
            let room = (MOST_WEIGHT / machine.weight()).clamp(2, MOST_CHECKPOINTS as u64) as usize;
            while checkpoints.len() >= room {
                checkpoints = checkpoints.into_iter().step_by(2).collect();
                interval = interval.saturating_mul(2).min(u64::MAX / 2);
            }
            checkpoints.push(machine.clone());
        }
        Self { checkpoints, current: start, monitor }
    }

    /// The machine when the run has ended.
    pub fn end(&self) -> &Machine {
        self.checkpoints.last().unwrap_or(&self.current)
    }

    /// The races and costs of the whole run, if it is a kernel's.
    pub fn monitor(&self) -> &Monitor {
        &self.monitor
    }

    /// The machine after a step, with that step's accesses. Step 0 is the start.
    pub fn seek(&mut self, step: Step) -> &Machine {
        let step = step.min(self.end().step());
        let before = &self.checkpoints[self.checkpoint_before(step)];
        if !(before.step()..=step).contains(&self.current.step()) {
            self.current = before.clone();
        }
        if self.current.step() < step {
            self.current.run_to(step - 1);
            self.current.advance();
        }
        &self.current
    }

    /// The last checkpoint that has not taken a step, or else the start.
    fn checkpoint_before(&self, step: Step) -> usize {
        self.checkpoints.partition_point(|it| it.step() < step).saturating_sub(1)
    }

    /// The first of some steps that runs one of these operations, and after which `wanted` holds.
    pub fn first(
        &self,
        steps: RangeInclusive<Step>,
        sites: &[Site],
        wanted: impl Fn(&Machine) -> bool,
    ) -> Option<Step> {
        self.stretches(&steps, sites)
            .find_map(|from| self.matches(from, &steps, sites, &wanted).next())
    }

    /// The last such step.
    pub fn last(
        &self,
        steps: RangeInclusive<Step>,
        sites: &[Site],
        wanted: impl Fn(&Machine) -> bool,
    ) -> Option<Step> {
        self.stretches(&steps, sites)
            .rev()
            .find_map(|from| self.matches(from, &steps, sites, &wanted).last())
    }

    /// The checkpoints after which one of the operations runs before the next. No other is replayed.
    fn stretches(
        &self,
        steps: &RangeInclusive<Step>,
        sites: &[Site],
    ) -> impl DoubleEndedIterator<Item = usize> {
        let last =
            self.checkpoint_before(*steps.end()).min(self.checkpoints.len().saturating_sub(2));
        (self.checkpoint_before(*steps.start())..=last).filter(move |&index| {
            let [before, after] =
                [index, index + 1].map(|it| self.checkpoints.get(it).unwrap_or(self.end()));
            sites.iter().any(|&site| before.executions(site) != after.executions(site))
        })
    }

    fn matches(
        &self,
        checkpoint: usize,
        steps: &RangeInclusive<Step>,
        sites: &[Site],
        wanted: &impl Fn(&Machine) -> bool,
    ) -> impl Iterator<Item = Step> {
        let mut machine = self.checkpoints[checkpoint].clone();
        machine.run_to(steps.start().saturating_sub(1));
        let next = self.checkpoints.get(checkpoint + 1).unwrap_or(self.end());
        let last = next.step().min(*steps.end());
        let mut sites = sites.to_vec();
        sites.sort_unstable();
        std::iter::from_fn(move || {
            while machine.step() < last && machine.advance() {
                if machine.last().is_some_and(|site| sites.binary_search(&site).is_ok())
                    && wanted(&machine)
                {
                    return Some(machine.step());
                }
            }
            None
        })
    }
}

impl Machine {
    /// About how many bytes a copy can come to keep for itself.
    fn weight(&self) -> u64 {
        let registers: usize = self.threads.iter().map(|thread| thread.registers.len()).sum();
        let counts = (self.program.code.len() + self.program.jumps.len()) * size_of::<u32>();
        let output: usize = self.output().iter().map(|stream| stream.len()).sum();
        self.world.memory.weight() + (registers * size_of::<Word>() + counts + output + 1) as u64
    }
}
