//! The vocabulary in which a format tells the analyses what its operations mean.
//!
//! There are two questions: what does this operation do to memory (an [`Effect`]), and where does
//! this value come from (an [`Origin`])? The defaults are conservative. An operation that a format
//! does not describe may read and write anything, and such a value may point anywhere.

mod call;
mod effect;
mod machine;
mod number;
mod origin;
mod storage;
mod structure;
mod tags;

use std::rc::Rc;

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;

pub use self::call::{Argument, Call, Captures, Footprint, Role};
pub use self::effect::{Access, Effect, Location, ModRef, Ordering, Size};
pub use self::machine::{AddressSpace, Machine};
pub(crate) use self::number::{signed, unsigned};
pub use self::origin::{
    Arithmetic, Cast, Index, NoWrap, Object, ObjectKind, Offset, Origin, Predicate, Promises, Shape,
};
pub use self::storage::{Binding, Resource, Storage};
pub use self::structure::{Destination, Flow, Jump, Traits};
pub use self::tags::{AccessTag, AccessType, Scope, ScopeList, TagId, TagTable, Tags, TypeId};
use super::{Op, Value};

/// What a format knows of the operations and values of one [`Ir`](super::Ir).
#[derive(Clone, Debug, Default)]
pub struct Meaning {
    /// What each operation does to memory.
    pub effects: SecondaryMap<Op, Effect>,
    /// How each value is computed.
    pub origins: SecondaryMap<Value, Origin>,
    /// Whether each value is a pointer or an integer.
    pub shapes: SecondaryMap<Value, Shape>,
    /// What the producer promises of a value. Few have any.
    pub promises: FxHashMap<Value, Promises>,
    /// What each declared object may share with others.
    pub storage: FxHashMap<Value, Vec<Storage>>,
    /// The only address spaces that a fence or an atomic orders. One that is not listed orders all.
    pub ordered_spaces: FxHashMap<Op, Vec<u32>>,
    /// The rules of structure that each operation follows.
    pub traits: SecondaryMap<Op, Traits>,
    /// How control runs through each operation whose regions run where they stand.
    pub flows: FxHashMap<Op, Flow>,
    /// Regions nest, blocks take arguments, and an address may be only implied by an access's
    /// indices. The code has to be [flattened](crate::analysis::flatten) for the memory analyses.
    pub structured: bool,
    /// The analyses are to give LLVM's own answers, with its limits. Otherwise they search further,
    /// and a def has to supply every byte that is asked for.
    pub mirrors_llvm: bool,
    /// The types and scopes that accesses are tagged with.
    pub tags: Rc<TagTable>,
    /// The memory that the code runs on.
    pub machine: Rc<Machine>,
}
