//! Reaching definitions: which writes of a register a read may see, and which reads a write.
//!
//! Each question is a search from one instruction along the control flow, backwards or forwards.
//! It carries the parts of the register that are still in question, and a path ends where all of
//! them have been written. A block is searched again only for parts that it has not yet been
//! searched for, so a question takes time linear in the size of the function.

use std::collections::BTreeMap;

use super::{Access, AccessKind, Register};
use crate::graph::{Graph, Node};

/// What is known of one instruction's registers.
#[derive(Clone, Debug)]
pub enum Effects {
    /// All that it does with any.
    Known(Vec<Access>),
    /// It is in no table, and names these.
    Unknown(Vec<Register>),
}

/// An instruction, by its block and its place in that.
pub type Place = (Node, usize);

/// How an instruction stands to the value that was asked about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    /// It does this with the register.
    Does(AccessKind),
    /// It names the register, and it is not known what it does. The search ends there.
    Unknown,
}

impl Relation {
    /// Whether it is a call or a return, which has to do with the register only by convention.
    pub fn is_by_convention(self) -> bool {
        matches!(self, Self::Does(kind) if kind.is_by_convention())
    }
}

/// What a search found.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Reached {
    /// The instructions, in order.
    pub instructions: BTreeMap<Place, Relation>,
    /// Whether some of the value may be what the register held when the function was entered.
    pub includes_entry: bool,
}

/// A function's control flow, and the instructions of each block. Node 0 is the entry.
#[derive(Clone, Copy)]
pub struct Flow<'a> {
    /// The edges.
    pub graph: &'a Graph,
    /// The instructions of each node.
    pub blocks: &'a [Vec<Effects>],
}

#[derive(Clone, Copy, PartialEq)]
enum Direction {
    Backwards,
    Forwards,
}

impl Flow<'_> {
    /// The writes that the instruction at `place` may see in these registers.
    pub fn definitions(self, place: Place, registers: &[Register]) -> Reached {
        self.search(place, registers, Direction::Backwards)
    }

    /// The reads that may see what the instruction at `place` leaves in these registers.
    pub fn uses(self, place: Place, registers: &[Register]) -> Reached {
        self.search(place, registers, Direction::Forwards)
    }

    fn search(
        self,
        (start, index): Place,
        registers: &[Register],
        direction: Direction,
    ) -> Reached {
        let mut reached = Reached::default();
        for Register { whole, parts } in registers {
            let first = match direction {
                Direction::Backwards => 0..index,
                Direction::Forwards => index + 1..self.blocks[start].len(),
            };
            let mut searched = vec![0; self.blocks.len()];
            let mut pending = vec![(start, first, *parts)];
            while let Some((node, mut indices, mut live)) = pending.pop() {
                while live != 0
                    && let Some(index) = match direction {
                        Direction::Backwards => indices.next_back(),
                        Direction::Forwards => indices.next(),
                    }
                {
                    let (relation, written) =
                        meet(&self.blocks[node][index], whole, live, direction);
                    if let Some(relation) = relation {
                        reached.instructions.entry((node, index)).or_insert(relation);
                    }
                    live &= !written;
                }
                reached.includes_entry |=
                    direction == Direction::Backwards && node == 0 && live != 0;
                let neighbours = match direction {
                    Direction::Backwards => self.graph.predecessors(node),
                    Direction::Forwards => self.graph.successors(node),
                };
                for &next in neighbours {
                    let new = live & !searched[next];
                    if new != 0 {
                        searched[next] |= new;
                        pending.push((next, 0..self.blocks[next].len(), new));
                    }
                }
            }
        }
        reached
    }
}

/// What a search for the `live` parts of a register finds at an instruction, and the parts that
/// the instruction replaces.
fn meet(effects: &Effects, whole: &str, live: u8, direction: Direction) -> (Option<Relation>, u8) {
    let overlap = |registers: &[Register]| {
        let same = registers.iter().filter(|register| register.whole == whole);
        same.fold(0, |parts, register| parts | register.parts) & live
    };
    let accesses = match effects {
        Effects::Unknown(named) if overlap(named) != 0 => return (Some(Relation::Unknown), live),
        Effects::Unknown(_) => return (None, 0),
        Effects::Known(accesses) => accesses,
    };
    let (mut relation, mut written) = (None, 0);
    for access in accesses {
        let parts = overlap(&access.registers);
        if parts != 0 && access.kind.is_read() == (direction == Direction::Forwards) {
            relation = relation.or(Some(Relation::Does(access.kind)));
        }
        if matches!(access.kind, AccessKind::Write | AccessKind::Clobber) {
            written |= parts;
        }
    }
    (relation, written)
}
