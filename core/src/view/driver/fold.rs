//! Draws repeated steps once.
//!
//! Two steps are alike if they do the same to inputs that are alike. Folding inputs overlooks the
//! names of the user's files, and folding devices overlooks which GPU of a vendor a step is for.
//! Since a step's inputs come before it, one pass finds all the groups.

use rustc_hash::FxHashMap;

use super::steps::{Owner, PlanStep};
use crate::driver::Name;

/// Which differences are overlooked.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Fold {
    /// Those between input files.
    pub inputs: bool,
    /// Those between one vendor's architectures.
    pub devices: bool,
}

/// Steps that are drawn as one.
#[derive(Debug)]
pub struct Group {
    /// Never empty.
    pub members: Vec<usize>,
    /// With folded devices, it is named for the vendor's whole family.
    pub owner: Option<Owner>,
    /// Earlier groups, each once.
    pub inputs: Vec<usize>,
}

#[derive(PartialEq, Eq, Hash)]
struct Likeness<'a> {
    title: &'a str,
    product: &'a str,
    owner: Option<Owner>,
    sources: &'a [Name],
    inputs: Vec<usize>,
}

pub fn groups(steps: &[PlanStep], fold: Fold) -> Vec<Group> {
    let mut groups: Vec<Group> = Vec::new();
    let mut group_of: Vec<usize> = Vec::with_capacity(steps.len());
    let mut known = FxHashMap::default();
    for (id, step) in steps.iter().enumerate() {
        let mut seen = rustc_hash::FxHashSet::default();
        let inputs = step.inputs.iter().map(|&input| group_of[input]);
        let inputs: Vec<usize> = inputs.filter(|&group| seen.insert(group)).collect();
        let owner =
            step.owner.as_ref().map(|it| if fold.devices { family(it) } else { it.clone() });
        let likeness = Likeness {
            title: &step.title,
            product: &step.product,
            owner: owner.clone(),
            sources: if fold.inputs { &[] } else { &step.sources },
            inputs: inputs.clone(),
        };
        let group = if fold == Fold::default() {
            groups.len()
        } else {
            *known.entry(likeness).or_insert(groups.len())
        };
        if group == groups.len() {
            groups.push(Group { members: Vec::new(), owner, inputs });
        }
        groups[group].members.push(id);
        group_of.push(group);
    }
    groups
}

/// `sm_` for `sm_80`, and `gfx` for `gfx90a`.
fn family(owner: &Owner) -> Owner {
    let letters = owner.name.split(|c: char| c.is_ascii_digit()).next().unwrap_or_default();
    if owner.is_device { Owner { is_device: true, name: letters.into() } } else { owner.clone() }
}
