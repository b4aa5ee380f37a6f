//! Where control goes after each instruction of a function.

use smallvec::SmallVec;

use super::body::{Body, Item};
use super::branches::Transfer;
use super::{
    Architecture, AssemblyModule, disassembly, exceptions, funclets, jump_tables, returning,
    unreachable,
};
use crate::ir::Condition;
use crate::text::Diagnostic;

/// Somewhere in a function that control can go to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Place {
    /// A label, by its index.
    Label(usize),
    /// An instruction, by its index.
    Item(usize),
}

/// The ways on from one instruction.
#[derive(Clone, Debug, Default)]
pub struct Exits {
    /// Control may go on to whatever is written next.
    pub falls_through: bool,
    /// Where else it may go.
    pub jumps: SmallVec<[(Place, Condition); 1]>,
}

impl Body<'_> {
    /// The index of the instruction that runs first at a place.
    pub fn item_at(&self, place: Place) -> usize {
        match place {
            Place::Label(label) => self.labels[label].item,
            Place::Item(item) => item,
        }
    }

    /// Where in the function the direct jump at `index` goes. A tail call goes nowhere.
    fn destination(&self, index: usize) -> Option<Place> {
        let item = &self.items[index];
        if self.target.is_disassembly {
            let address = disassembly::destination(self.text, item, self.target)?;
            let found =
                self.items.binary_search_by_key(&Some(address), |item| item.disassembled().address);
            return found.ok().map(Place::Item);
        }
        let name = item.branch.destination?;
        let label = self.label(name)?;
        let is_own_symbol = label == 0 && !self.target.is_local(name.of(self.text));
        (!is_own_symbol || item.branch.is_conditional).then_some(Place::Label(label))
    }
}

/// The exits of each instruction.
pub fn exits(module: &AssemblyModule, body: &mut Body) -> Vec<Exits> {
    let mut exits = written_exits(body);
    returning::settle(module, body, &mut exits);
    jump_tables::resolve(module, body, &mut exits);
    unreachable::mark_dead_ends(body, &mut exits);
    if body.target.is_disassembly && body.target.architecture == Architecture::RiscV {
        warn_of_unlinked_branches(body);
    }
    if body.target.is_disassembly {
        warn_of_landing_pads(body);
    }
    exits
}

/// A disassembly has no exception table, but a landing pad leads to one of the runtime's functions.
fn warn_of_landing_pads(body: &mut Body) {
    let is_of_handler = |&index: &usize| {
        let callee = body.callee(index).map_or("", |callee| callee.of(body.text));
        ["_Unwind_Resume", "__cxa_begin_catch"].iter().any(|name| callee.contains(name))
    };
    let message = "a disassembly has no exception table, so the edges to landing pads are missing";
    let first = (0..body.items.len()).find(is_of_handler).map(|index| body.items[index].span);
    body.diagnostics.extend(first.map(|span| Diagnostic::warning(span, message)));
}

/// RISC-V's linker shortens code, so it is left to fill in even the branches inside a function.
fn warn_of_unlinked_branches(body: &mut Body) {
    let is_unlinked = |item: &&Item| {
        item.branch.transfer == Transfer::Jump
            && disassembly::destination(body.text, item, body.target).is_none()
    };
    let message = "this branch has no destination until it is linked, so edges are missing; disassemble the linked program";
    let first = body.items.iter().find(is_unlinked);
    body.diagnostics.extend(first.map(|item| Diagnostic::warning(item.span, message)));
}

/// The exits that the instructions and the exception table name, if every call returns.
pub fn written_exits(body: &Body) -> Vec<Exits> {
    let direct = |(index, item): (usize, &Item)| {
        let condition =
            if item.branch.is_conditional { Condition::True } else { Condition::Always };
        let place =
            if item.branch.transfer == Transfer::Jump { body.destination(index) } else { None };
        let jumps = place.map(|place| (place, condition)).into_iter().collect();
        Exits { falls_through: item.branch.falls_through() && !item.ends_part, jumps }
    };
    let mut exits: Vec<Exits> = body.items.iter().enumerate().map(direct).collect();
    exceptions::add_landing_pads(body, &mut exits);
    funclets::add_edges(body, &mut exits);
    exits
}
