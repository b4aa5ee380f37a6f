//! `qsort` and `bsearch`, which call the program back to compare.
//!
//! The sort inserts each element at the place that a binary search finds, so it is stable.

use super::{Done, Function, Invocation, NOTHING, Reply, Use, after};

pub fn find(name: &str) -> Option<Function> {
    Some(match name {
        "qsort" => sort,
        "bsearch" => search,
        _ => return None,
    })
}

/// A binary search among the elements from `low` up to `high`.
#[derive(Clone, Copy)]
pub struct Search {
    low: u64,
    high: u64,
    /// The element that a sort is placing.
    placing: u64,
}

impl Search {
    fn middle(&self) -> u64 {
        self.low.midpoint(self.high)
    }

    fn narrow(&mut self, is_below: bool) {
        if is_below { self.high = self.middle() } else { self.low = self.middle() + 1 }
    }
}

/// The search that waited for the answer at hand, and that answer.
fn resumed(call: &mut Invocation) -> Done<Option<(Search, i32)>> {
    let Some(answer) = call.answer else { return Ok(None) };
    let order = Use::Argument.of(answer)? as i32;
    Ok(call.library().searches.pop().map(|search| (search, order)))
}

fn sort(call: &mut Invocation) -> Done<Reply> {
    let (base, count, size) = (call.word(0)?, call.unsigned(1)?, call.unsigned(2)?);
    let element = |index: u64| after(base, index.wrapping_mul(size));
    let mut search = Search { low: 0, high: 1, placing: 1 };
    if let Some((earlier, order)) = resumed(call)? {
        search = earlier;
        search.narrow(order > 0);
    }
    if search.low == search.high {
        let Search { low: place, placing, .. } = search;
        let cells = call.machine.read_cells(element(placing), size)?;
        call.machine.copy_memory(
            element(place + 1),
            element(place),
            (placing - place).saturating_mul(size),
        )?;
        call.machine.write_cells(element(place), size, |index| cells[index])?;
        search = Search { low: 0, high: placing + 1, placing: placing + 1 };
    }
    if search.placing >= count {
        return NOTHING;
    }
    call.library().searches.push(search);
    let compare = call.machine.routine_at(call.word(3)?)?;
    Ok(Reply::CallBack(compare, [element(search.middle()), element(search.placing)]))
}

fn search(call: &mut Invocation) -> Done<Reply> {
    let (key, base, size) = (call.word(0)?, call.word(1)?, call.unsigned(3)?);
    let middle = |search: Search| after(base, search.middle().wrapping_mul(size));
    let mut search = Search { low: 0, high: call.unsigned(2)?, placing: 0 };
    if let Some((earlier, order)) = resumed(call)? {
        if order == 0 {
            return Ok(Reply::Return(middle(earlier)));
        }
        search = earlier;
        search.narrow(order < 0);
    }
    if search.low == search.high {
        return NOTHING;
    }
    call.library().searches.push(search);
    Ok(Reply::CallBack(call.machine.routine_at(call.word(4)?)?, [key, middle(search)]))
}
