//! The cycles by which a loop's registers pass from one iteration to the next.
//!
//! `llvm-mca` names a critical sequence, but only of the waits that it happened to sample, so that
//! seldom closes. The links here come from [what instructions do](crate::machine) with registers.

use crate::formats::assembly::AssemblyModule;
use crate::machine::{AccessKind, Register};
use crate::text::Span;

/// One instruction waits for another. Both are given by their places in the kernel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Link {
    /// The one that computes the value.
    pub from: usize,
    /// The one that needs it.
    pub to: usize,
}

/// A cycle of links that takes one iteration.
pub(super) struct Recurrence {
    /// In order, with the one that is carried last.
    pub links: Vec<Link>,
    /// The sum of its instructions' latencies. That counts a load that an instruction makes on the
    /// side, so it may be too much.
    pub latency: u32,
}

impl Link {
    /// Whether it leads into the next iteration.
    pub fn is_carried(self) -> bool {
        self.to <= self.from
    }
}

/// For each register that one of these instructions reads, the link from its last writer among them.
pub(super) fn links(module: &AssemblyModule, instructions: &[Span]) -> Vec<Link> {
    let Some(machine) = module.machine(0) else { return Vec::new() };
    let accesses = |&span: &Span| machine.semantics(&module.words(span)).map(|it| it.accesses);
    let accesses = Vec::from_iter(instructions.iter().map(|it| accesses(it).unwrap_or_default()));
    let writes = |place: &usize, read: &Register| {
        let written = accesses[*place].iter().filter(|it| !it.kind.is_read());
        written
            .flat_map(|it| &it.registers)
            .any(|it| it.whole == read.whole && it.parts & read.parts != 0)
    };
    let mut links = Vec::new();
    for (to, own) in accesses.iter().enumerate() {
        let reads =
            own.iter().filter(|it| matches!(it.kind, AccessKind::Read | AccessKind::MayWrite));
        for register in reads.flat_map(|it| &it.registers) {
            let mut earlier = (0..to).rev().chain((to..accesses.len()).rev());
            links.extend(earlier.find(|it| writes(it, register)).map(|from| Link { from, to }));
        }
    }
    links.dedup();
    links
}

/// The slowest cycle through each link that is carried. The links are in the order of their readers.
pub(super) fn all(links: &[Link], latencies: &[u32]) -> Vec<Recurrence> {
    let slowest = |&carried: &Link| {
        // For each instruction, the longest time from the cycle's start to its end, and the last link.
        let mut longest = vec![None::<(u32, Link)>; latencies.len()];
        longest[carried.to] = Some((latencies[carried.to], carried));
        for &link in links.iter().filter(|it| !it.is_carried()) {
            let through =
                longest[link.from].map(|(time, _)| (time.saturating_add(latencies[link.to]), link));
            longest[link.to] = longest[link.to].max(through);
        }
        let (latency, last) = longest[carried.from]?;
        let back = |link: &Link| Some(longest[link.from].filter(|_| !link.is_carried())?.1);
        let mut links = Vec::from_iter(std::iter::successors(Some(last), back));
        links.sort_by_key(|it| (it.is_carried(), it.to));
        Some(Recurrence { links, latency })
    };
    links.iter().filter(|it| it.is_carried()).filter_map(slowest).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cycle_takes_its_slowest_way_and_leaves_out_what_only_feeds_it() {
        let links =
            [(3, 1), (0, 1), (1, 2), (1, 3), (2, 3), (4, 4)].map(|(from, to)| Link { from, to });
        let cycles = all(&links, &[9, 1, 3, 1, 1]);
        let ways =
            cycles.iter().map(|it| (it.latency, Vec::from_iter(it.links.iter().map(|it| it.to))));
        assert_eq!(Vec::from_iter(ways), [(5, vec![2, 3, 1]), (1, vec![4])]);
    }
}
