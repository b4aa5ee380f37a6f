//! What the optimiser said of the function on each side.

use rustc_hash::FxHashSet;

use super::{Alignment, NAMES, ReportedSide};
use crate::passes::Remark;
use crate::prose;
use crate::view::panel::{Piece, Prose};
use crate::view::remark::{place_of, said};
use crate::workspace::Position;

/// Those that only one side has, and then those that both have. Each run is in the order of the
/// user's files, and ends with the remarks on other files.
pub(super) fn side_by_side(sides: [ReportedSide; 2], alignment: &Alignment) -> Vec<Prose> {
    let own = |side: usize| {
        sides[side].report.remarks.iter().filter(move |it| it.function == sides[side].function)
    };
    let key = |side: usize, remark: &Remark| {
        let stretch = alignment.stretch(side, &remark.file, remark.line);
        let place = stretch.ok_or_else(|| (remark.file.clone(), remark.line));
        (place, remark.pass.clone(), remark.kind.clone(), wording(remark))
    };
    let keys = [0, 1].map(|side| FxHashSet::from_iter(own(side).map(|remark| key(side, remark))));
    let mut rows = Vec::new();
    for side in 0..2 {
        for remark in own(side) {
            let key = key(side, remark);
            let is_shared = keys[1 - side].contains(&key);
            if !is_shared || side == 0 {
                rows.push((is_shared, key.0, side, remark));
            }
        }
    }
    rows.sort_by(|one, other| (one.0, &one.1, one.2).cmp(&(other.0, &other.1, other.2)));
    let row = |(is_shared, place, side, remark): (bool, Result<_, _>, usize, &Remark)| {
        let whose = if is_shared { "Both".into() } else { format!("Only {}", NAMES[side]) };
        let at = Position { file: remark.file.clone(), line: remark.line, column: remark.column };
        let place = if place.is_ok() {
            alignment.line(side, &at)
        } else {
            place_of(remark, alignment.source)
        };
        prose![Piece::Strong(whose), " ", said(remark), " · ", place]
    };
    rows.into_iter().map(row).collect()
}

/// A message without the places that it names, which move when lines are added.
fn wording(remark: &Remark) -> String {
    let message = remark.message.split(" at callsite ").next().unwrap_or_default();
    let mut parts = message.split(" on line ");
    let first = parts.next().unwrap_or_default();
    [first]
        .into_iter()
        .chain(parts.map(|part| part.trim_start_matches(|it: char| it.is_ascii_digit())))
        .collect()
}
