//! Goes through the units of a compilation database, on every core.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::io::{IsTerminal, stderr};
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::{env, thread};

use anyhow::{Context, Result, anyhow};

use crate::compilers::{Call, Depth, Findings, Inspection, lacking};
use crate::project::{Database, Flags, Unit};

pub struct Project<'a> {
    pub database: &'a Database,
    /// They follow each unit's own.
    pub flags: &'a Flags,
    pub clang: PathBuf,
    pub opt: Option<PathBuf>,
    pub workers: usize,
}

impl Project<'_> {
    /// Inspects each unit, and makes something of what was found. It returns the results in the order
    /// of the units' paths, and how many units failed, each of which is reported.
    pub fn map<T: Send>(
        &self,
        depth: &Depth,
        finish: impl Fn(Unit, Findings) -> Result<T> + Sync,
    ) -> (Vec<T>, usize) {
        // With the largest first, no core is left alone with a long one at the end.
        let mut names = Vec::from_iter(self.database.names());
        let size = |name| self.database.root.join(name).metadata().map_or(0, |it| it.len());
        names.sort_by_cached_key(|&name| Reverse(size(name)));
        let next = AtomicUsize::new(0);
        let work = || {
            let mut outcomes = Vec::new();
            while let place = next.fetch_add(1, Ordering::Relaxed)
                && let Some(&name) = names.get(place)
            {
                show_progress(&format!("Unit {} of {}", place + 1, names.len()));
                let inspected = self.inspect(name, depth.clone());
                let dropped = inspected.iter().flat_map(|it| it.1.dropped.clone()).collect();
                outcomes.push((
                    name,
                    dropped,
                    inspected.and_then(|(unit, found)| finish(unit, found)),
                ));
            }
            outcomes
        };
        let mut outcomes: Vec<(&str, Vec<String>, Result<T>)> = thread::scope(|scope| {
            let threads = Vec::from_iter((0..self.workers).map(|_| scope.spawn(work)));
            let joined = threads.into_iter().map(|thread| thread.join());
            joined
                .flat_map(|it| it.unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
                .collect()
        });
        show_progress("");
        outcomes.sort_by_key(|outcome| outcome.0);

        let dropped = BTreeSet::from_iter(outcomes.iter().flat_map(|outcome| outcome.1.clone()));
        if !dropped.is_empty() {
            eprintln!("cutaway: {}", lacking::describe("clang", &Vec::from_iter(dropped)));
        }
        let report = |error: &anyhow::Error| eprintln!("cutaway: {error:#}");
        let results = outcomes.into_iter().filter_map(|outcome| outcome.2.inspect_err(report).ok());
        let results = Vec::from_iter(results);
        let failures = names.len() - results.len();
        (results, failures)
    }

    fn inspect(&self, name: &str, depth: Depth) -> Result<(Unit, Findings)> {
        let unit = self.database.unit(name).with_context(|| name.to_owned())?;
        let inspection = Inspection {
            clang: self.clang.clone(),
            opt: self.opt.clone(),
            root: self.database.root.clone(),
            unit: Unit { flags: unit.flags.followed_by(self.flags), ..unit },
            depth,
        };
        let scratch = tempfile::tempdir_in(std::path::absolute(env::temp_dir())?)?;
        let findings = inspection.carry_out(scratch.path(), Call::command)?;
        match &findings.failure {
            Some(failure) => Err(anyhow!("clang failed on {name}: {failure}")),
            None => Ok((inspection.unit, findings)),
        }
    }
}

/// Writes over the terminal's last line.
fn show_progress(words: &str) {
    if stderr().is_terminal() {
        eprint!("\x1b[K{words}\r");
    }
}
