//! The findings of a walk that may come to one place more than once.

use rustc_hash::FxHashMap;

use super::{Dependence, Finding};
use crate::ir::{Block, Op};

/// One finding for each place, in the order in which the places were first reached.
#[derive(Default)]
pub(super) struct Findings {
    list: Vec<Finding>,
    places: FxHashMap<(Block, Option<Op>), usize>,
}

impl Findings {
    /// Adds a finding. Of two at one place, the one that promises less is kept.
    pub fn add(&mut self, new: Finding) {
        let place = (new.block, new.dependence.op());
        let index = *self.places.entry(place).or_insert(self.list.len());
        match self.list.get_mut(index) {
            None => self.list.push(new),
            Some(old) if matches!(new.dependence, Dependence::Clobber(_) | Dependence::Unknown) => {
                old.dependence = new.dependence;
            }
            Some(_) => {}
        }
    }

    pub fn into_list(self) -> Vec<Finding> {
        self.list
    }
}
