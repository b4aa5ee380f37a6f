//! Alias analysis: can two locations overlap, and can an operation touch a location?
//!
//! Four analyses are asked in turn, and the first that knows decides:
//!
//! 1. The basic analysis follows how the pointers are computed, to objects and offsets in them.
//! 2. Scopes use what is left of `restrict` after inlining.
//! 3. Types use the source language's rules on which types may overlap.
//! 4. Address spaces use the memories of a GPU.
//!
//! On LLVM IR they are meant to be exactly as strong as LLVM 21's, limits included: proving more
//! would promise an optimisation that does not happen. Unless said otherwise, an answer is about two
//! accesses in the same iteration of any loop around them.

mod assumes;
mod basic;
mod bits;
mod choices;
mod effects;
mod escape;
mod integers;
mod linear;
mod offsets;
mod spaces;
mod switches;
mod tags;
mod verdict;

use cranelift_entity::SecondaryMap;
use cranelift_entity::packed_option::PackedOption;
use rustc_hash::FxHashMap;

use self::assumes::Assumes;
use self::choices::{Assumptions, PhiSources};
use self::escape::Escapes;
pub use self::switches::{Analysis, Switches};
pub use self::verdict::{Alias, Cause, Escape, Reason, Touch, Verdict};
use super::Body;
use crate::ir::Value;
use crate::ir::meaning::{Location, ScopeList, Size, TagId};

/// How carefully it is asked whether an object has escaped.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Timing {
    /// Only an escape that may have happened by then counts.
    Before,
    /// An escape anywhere in the function counts.
    Ever,
}

/// A location without its tags.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Place {
    pointer: Value,
    size: Size,
}

impl Place {
    fn new(pointer: Value, size: Size) -> Self {
        Self { pointer, size }
    }

    fn around(pointer: Value) -> Self {
        Self::new(pointer, Size::Anywhere)
    }
}

/// What alias analysis remembers of one body.
#[derive(Clone, Debug, Default)]
pub(super) struct Memo {
    pub switches: Switches,
    /// A measure of the work that has been done, by this analysis and by the walks that use it.
    pub steps: usize,
    /// The [root](Body::root) of each pointer that has been asked about.
    roots: SecondaryMap<Value, PackedOption<Value>>,
    escapes: Escapes,
    assumptions: Assumptions,
    phi_sources: FxHashMap<Value, Option<PhiSources>>,
    /// Whether each value's block is on a cycle.
    repeats: FxHashMap<Value, bool>,
    /// Whether an access that is declared apart from the first list is apart from one in the second.
    excluded_scopes: FxHashMap<(ScopeList, ScopeList), bool>,
    /// Why two tags of types do not alias, if they do not.
    apart_types: FxHashMap<(TagId, TagId), Option<Reason>>,
    /// What the function assumes, once that has been needed.
    assumes: Option<Assumes>,
}

impl Memo {
    pub fn new(switches: Switches) -> Self {
        Self { switches, ..Self::default() }
    }
}

/// The alias analyses of one body.
pub struct Aliasing<'a> {
    body: Body<'a>,
    memo: &'a mut Memo,
    timing: Timing,
    /// The two pointers may be from different iterations, so one name may be two values.
    across_iterations: bool,
}

impl<'a> Aliasing<'a> {
    pub(super) fn new(body: Body<'a>, memo: &'a mut Memo, timing: Timing) -> Self {
        Self { body, memo, timing, across_iterations: false }
    }

    /// The same, for accesses that may be in different iterations of a loop.
    pub fn across_iterations(self) -> Self {
        Self { across_iterations: true, ..self }
    }

    /// How two locations lie.
    pub fn alias(&mut self, a: &Location, b: &Location) -> Verdict {
        self.memo.assumptions.clear();
        let by_address = self.compare(Place::new(a.pointer, a.size), Place::new(b.pointer, b.size));
        if by_address.decides() {
            return by_address;
        }
        let compared = a.tags.access.expand().zip(b.tags.access.expand());
        let compatible = compared.filter(|_| self.uses(Analysis::Types));
        self.apart_by_tags(a.tags, b.tags).map_or(Verdict { compatible, ..by_address }, Verdict::no)
    }

    fn uses(&self, analysis: Analysis) -> bool {
        self.memo.switches.uses(analysis)
    }

    /// [`Body::root`], remembered.
    #[inline]
    pub(super) fn root(&mut self, pointer: Value) -> Value {
        self.memo.roots[pointer].expand().unwrap_or_else(|| self.find_root(pointer))
    }

    #[cold]
    fn find_root(&mut self, pointer: Value) -> Value {
        let root = self.body.root(pointer);
        if self.body.has(pointer) {
            self.memo.roots[pointer] = root.into();
        }
        root
    }

    /// What the addresses alone say.
    fn compare(&mut self, a: Place, b: Place) -> Verdict {
        self.memo.steps += 1;
        let basic = if self.uses(Analysis::Basic) {
            self.basic(a, b)
        } else {
            Verdict::may(Reason::SwitchedOff)
        };
        if basic.decides() {
            return basic;
        }
        self.apart_by_space(a.pointer, b.pointer).map_or(basic, Verdict::no)
    }

    /// Whether two names are sure to be one value.
    fn same_value(&mut self, a: Value, b: Value) -> bool {
        let body = self.body;
        let repeats = || {
            let node = body.home(a).and_then(|block| body.cfg.node(block));
            node.is_some_and(|node| node != 0 && body.may_flow(node, node))
        };
        a == b && !(self.across_iterations && *self.memo.repeats.entry(a).or_insert_with(repeats))
    }
}
