//! Surveys a project's units on several threads, and keeps each result until its files change.
//!
//! It works only while a client is asking for results. So a page that cancels, or is closed, leaves
//! nothing running but the units that had begun.

use std::collections::{BTreeMap, VecDeque};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant, SystemTime};
use std::{mem, thread};

use cutaway_core::protocol::project::{SurveyProgress, SurveyRequest, SurveyedUnit};
use cutaway_core::workspace::File;

use super::Project;
use crate::compilers::{Depth, Findings};
use crate::project::Stamps;
use crate::server::Compiles;

/// For how long after a request another unit may be started.
const LEASE: Duration = Duration::from_secs(1);

pub struct Surveyor {
    project: Arc<Project>,
    workers: usize,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    waiting: VecDeque<String>,
    /// How many threads there are, and how many units they are at.
    threads: usize,
    running: usize,
    results: BTreeMap<String, Surveyed>,
    /// That of the latest result.
    serial: u32,
    last_asked: Option<Instant>,
    /// The `.profdata` that is read for each unit.
    counters: Option<File>,
}

struct Surveyed {
    serial: u32,
    unit: SurveyedUnit,
    stamps: Arc<Stamps>,
}

impl State {
    /// Results that lack these counters are of no use any more.
    fn set_counters(&mut self, counters: &File) {
        if self.counters.as_ref() != Some(counters) {
            self.counters = Some(counters.clone());
            self.waiting.extend(mem::take(&mut self.results).into_keys());
        }
    }
}

impl Surveyor {
    pub fn new(project: Arc<Project>, workers: usize) -> Self {
        let waiting = project.units().map(str::to_owned).collect();
        Self { project, workers, state: Mutex::new(State { waiting, ..State::default() }) }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Lines up the units as a request wants them. It reads files, and so blocks.
    pub fn plan(&self, request: &SurveyRequest) {
        if let Some(counters) = &request.counters {
            self.state().set_counters(counters);
        }
        if request.recheck {
            let known = |(name, it): (&String, &Surveyed)| (name.clone(), it.stamps.clone());
            let mut changed = Vec::from_iter(self.state().results.iter().map(known));
            changed.retain(|(_, stamps)| !stamps.are_current());
            let mut state = self.state();
            for (name, _) in changed {
                if state.results.remove(&name).is_some() {
                    state.waiting.push_front(name);
                }
            }
        }
        if !request.first_for.is_empty() {
            let mut wanted = Vec::from(self.state().waiting.clone());
            wanted.retain(|unit| self.project.mentions(unit, &request.first_for));
            wanted.sort();
            let mut state = self.state();
            state
                .waiting
                .make_contiguous()
                .sort_by_cached_key(|it| wanted.binary_search(it).is_err());
        }
    }

    /// Keeps the work going, and says whether it is over.
    pub fn keep_going(self: &Arc<Self>, compiles: &Arc<Compiles>) -> bool {
        let mut state = self.state();
        state.last_asked = Some(Instant::now());
        while state.threads < self.workers.min(state.running + state.waiting.len()) {
            state.threads += 1;
            let (this, compiles) = (self.clone(), compiles.clone());
            thread::spawn(move || this.work(&compiles));
        }
        state.running + state.waiting.len() == 0
    }

    /// The results that have come since the serial `after`.
    pub fn progress(&self, after: u32) -> SurveyProgress {
        let state = self.state();
        let new = state.results.values().filter(|result| result.serial > after);
        let remaining = state.running + state.waiting.len();
        SurveyProgress {
            serial: state.serial,
            units: new.map(|result| result.unit.clone()).collect(),
            total: state.results.len() + remaining,
            remaining,
        }
    }

    fn work(&self, compiles: &Compiles) {
        while let Some(name) = self.take_next() {
            let counters = self.state().counters.clone();
            let (unit, stamps) = self.survey(compiles, name.clone(), counters.clone());
            let mut state = self.state();
            state.running -= 1;
            if state.counters != counters {
                state.waiting.push_front(name);
                continue;
            }
            state.serial += 1;
            let surveyed = Surveyed { serial: state.serial, unit, stamps: stamps.into() };
            state.results.insert(name, surveyed);
        }
    }

    /// A thread that gets none has to end.
    fn take_next(&self) -> Option<String> {
        let mut state = self.state();
        let is_wanted = state.last_asked.is_some_and(|asked| asked.elapsed() < LEASE);
        let next = if is_wanted { state.waiting.pop_front() } else { None };
        match next {
            Some(_) => state.running += 1,
            None => state.threads -= 1,
        }
        next
    }

    fn survey(
        &self,
        compiles: &Compiles,
        name: String,
        counters: Option<File>,
    ) -> (SurveyedUnit, Stamps) {
        let (project, start) = (&self.project, SystemTime::now());
        let (unit, depth) = (project.unit(&name), Depth::Survey { counters });
        match unit.and_then(|unit| project.inspect(&compiles.runner, &unit, start, depth)) {
            Ok((Findings { survey, failure, counts, .. }, stamps)) => {
                (SurveyedUnit { name, survey, failure, counts }, stamps)
            }
            Err(error) => {
                let stamps = Stamps::of([project.database.root.join(&name)]);
                let failure = Some(error.to_string());
                (SurveyedUnit { name, failure, ..SurveyedUnit::default() }, stamps)
            }
        }
    }
}
