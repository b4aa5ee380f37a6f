//! The empty blocks that LLVM leaves for `unreachable`. They look as if they fell through.
//!
//! Optimised code has them only in the holes of jump tables. In unoptimised code, a block that goes
//! on is empty only if it held a phi, and then several blocks lead to it.

use super::body::Body;
use super::branches::Transfer;
use super::flow::{Exits, Place};
use super::target::LabelRole;
use crate::ir::Condition;

/// Whether a function has a jump to the very next instruction, which any optimiser takes out.
pub fn is_unoptimised(body: &Body, exits: &[Exits]) -> bool {
    let is_idle = |(index, exits): (usize, &Exits)| {
        let is_next = |&(place, how): &(Place, Condition)| {
            how == Condition::Always && body.item_at(place) == index + 1
        };
        body.items[index].branch.transfer == Transfer::Jump && exits.jumps.iter().any(is_next)
    };
    exits.iter().enumerate().any(is_idle)
}

/// Marks the labels of such blocks, and takes away the way into those that have no label.
pub fn mark_dead_ends(body: &mut Body, exits: &mut [Exits]) {
    let is_unoptimised = is_unoptimised(body, exits);
    let (mut from_branches, mut from_tables) =
        (vec![0; body.labels.len()], vec![0; body.labels.len()]);
    for (item, exits) in body.items.iter().zip(&mut *exits) {
        exits.falls_through &= !(is_unoptimised && item.precedes_empty_block);
        let is_indirect = item.branch.transfer == Transfer::IndirectJump;
        let counts = if is_indirect { &mut from_tables } else { &mut from_branches };
        for &(place, _) in &exits.jumps {
            if let Place::Label(label) = place {
                counts[label] += 1;
            }
        }
    }
    let mut previous: Option<usize> = None;
    for index in 0..body.labels.len() {
        let label = &body.labels[index];
        if label.role != LabelRole::LlvmBlock {
            continue;
        }
        let is_fallen_into =
            match previous.map(|it| &body.labels[it]).filter(|it| it.item == label.item) {
                Some(empty) => !empty.is_dead_end,
                None => label.item.checked_sub(1).is_none_or(|before| exits[before].falls_through),
            };
        let is_hole = from_tables[index] > 0 && from_branches[index] == 0;
        let has_one_way_in = from_branches[index] == 1 && !is_fallen_into;
        body.labels[index].is_dead_end |= is_hole || is_unoptimised && has_one_way_in;
        previous = Some(index);
    }
}
