//! Holding claims against the accesses that a run really made.
//!
//! A trace has a line `LINE r|w ADDRESS SIZE` for each access, and `enter` where a function starts.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::claims::{Claim, Claims, Fault};

struct Access {
    line: u32,
    writes: bool,
    bytes: Range<u64>,
}

impl Access {
    fn parse(text: &str) -> Self {
        let words: Vec<_> = text.split(' ').collect();
        let [start, size] = [2, 3].map(|at| words[at].parse::<u64>().unwrap());
        Self {
            line: words[0].parse().unwrap(),
            writes: words[1] == "w",
            bytes: start..start + size,
        }
    }

    fn overlaps(&self, other: &Self) -> bool {
        self.bytes.start < other.bytes.end && other.bytes.start < self.bytes.end
    }

    fn covers(&self, other: &Self) -> bool {
        self.bytes.start <= other.bytes.start && other.bytes.end <= self.bytes.end
    }
}

/// The loads whose claims some run of them belies, and how many runs of loads were looked at.
pub fn judge(claims: &Claims, trace: &str) -> (Vec<Fault>, usize) {
    let (mut faults, mut judged) = (BTreeMap::new(), 0);
    for call in trace.split("enter\n") {
        let accesses: Vec<_> = call.lines().map(Access::parse).collect();
        for (at, load) in accesses.iter().enumerate().filter(|(_, access)| !access.writes) {
            let Some(said) = claims.get(&load.line) else { continue };
            judged += 1;
            if let Some(truth) = contradiction(said, load, &accesses[..at]) {
                faults.insert(load.line, format!("{said:?}, but {truth}"));
            }
        }
    }
    (faults.into_iter().map(|(load, problem)| Fault { load, problem }).collect(), judged)
}

/// Goes back from a load. One of its claims has to hold before any other write to its bytes.
fn contradiction(said: &BTreeSet<Claim>, load: &Access, earlier: &[Access]) -> Option<String> {
    for access in earlier.iter().rev() {
        if said.contains(&Claim::Clobber(access.line))
            || said.contains(&Claim::Def(access.line)) && access.covers(load)
        {
            return None;
        }
        if access.writes && access.overlaps(load) {
            return Some(format!("line {} wrote some of its bytes last", access.line));
        }
    }
    (!said.contains(&Claim::Untouched)).then(|| "nothing had touched its bytes".to_owned())
}
