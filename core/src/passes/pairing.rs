//! Pairs the members of an old list with those of a new one, in rounds, strongest evidence first.
//! Each round takes linear time, and never undoes an earlier one.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// What a member is known by in one round. Without a key, it is not paired in that round.
pub type Key = Option<u64>;

/// Each member's partner in the other list.
pub struct Pairing {
    pub of_old: Vec<Option<usize>>,
    pub of_new: Vec<Option<usize>>,
}

impl Pairing {
    pub fn new(old: usize, new: usize) -> Self {
        Self { of_old: vec![None; old], of_new: vec![None; new] }
    }

    /// Pairs equal lines: those that occur once, and then their neighbours.
    pub fn of_lines(old: &[Key], new: &[Key]) -> Self {
        let mut pairing = Self::new(old.len(), new.len());
        pairing.unique(old, new);
        let ends = [(0, 0), (old.len().wrapping_sub(1), new.len().wrapping_sub(1))];
        let join_equal = |pairing: &mut Self, (a, b): (usize, usize)| {
            if old.get(a).is_some_and(|key| Some(key) == new.get(b)) {
                pairing.join(a, b);
            }
        };
        ends.into_iter().for_each(|end| join_equal(&mut pairing, end));
        let (down, up) = ((0..new.len()).map(|b| (b, 1)), (0..new.len()).rev().map(|b| (b, -1)));
        for (b, step) in down.chain(up) {
            if let Some(a) = pairing.of_new[b] {
                join_equal(
                    &mut pairing,
                    (a.wrapping_add_signed(step), b.wrapping_add_signed(step)),
                );
            }
        }
        pairing
    }

    /// Pairs two members, unless either has a partner.
    pub fn join(&mut self, old: usize, new: usize) {
        if self.of_old[old].is_none() && self.of_new[new].is_none() {
            (self.of_old[old], self.of_new[new]) = (Some(new), Some(old));
        }
    }

    /// Pairs the members whose key no other unpaired member has.
    pub fn unique(&mut self, old: &[Key], new: &[Key]) {
        self.by_key(old, new, 1);
    }

    /// Pairs the first unpaired member with each key with the first, the second with the second…
    pub fn in_order(&mut self, old: &[Key], new: &[Key]) {
        self.by_key(old, new, usize::MAX);
    }

    fn by_key(&mut self, old: &[Key], new: &[Key], most: usize) {
        let mut groups = FxHashMap::<u64, [SmallVec<[usize; 2]>; 2]>::default();
        groups.reserve(unpaired(old, &self.of_old).count());
        for (index, key) in unpaired(old, &self.of_old) {
            groups.entry(key).or_default()[0].push(index);
        }
        for (index, key) in unpaired(new, &self.of_new) {
            if let Some([_, members]) = groups.get_mut(&key) {
                members.push(index);
            }
        }
        for [old, new] in groups.values().filter(|[old, new]| old.len().max(new.len()) <= most) {
            old.iter().zip(new).for_each(|(&old, &new)| self.join(old, new));
        }
    }

    /// The pairs, as old and new, in the new list's order.
    pub fn pairs(&self) -> impl Iterator<Item = (usize, usize)> {
        self.of_new.iter().enumerate().filter_map(|(new, old)| Some(((*old)?, new)))
    }
}

/// The members that have a key and no partner.
fn unpaired(keys: &[Key], partners: &[Option<usize>]) -> impl Iterator<Item = (usize, u64)> {
    let members = keys.iter().zip(partners).enumerate();
    members.filter_map(|(index, (key, partner))| Some((index, key.filter(|_| partner.is_none())?)))
}

/// Of pairs in the new order, the most that are in the old order too. The others have moved.
pub fn unmoved(pairs: &[(usize, usize)]) -> Vec<(usize, usize)> {
    // For each length, the pair with the least old index that ends a run of that length.
    let mut ends: Vec<usize> = Vec::new();
    let mut before = Vec::with_capacity(pairs.len());
    for (index, &(old, _)) in pairs.iter().enumerate() {
        let length = ends.partition_point(|&end| pairs[end].0 < old);
        before.push(length.checked_sub(1).map(|shorter| ends[shorter]));
        match ends.get_mut(length) {
            Some(end) => *end = index,
            None => ends.push(index),
        }
    }
    let run = std::iter::successors(ends.last().copied(), |&index| before[index]);
    let mut run: Vec<_> = run.map(|index| pairs[index]).collect();
    run.reverse();
    run
}
