//! What a producer says of accesses: their types in the source language, and their scopes.

use std::rc::Rc;

use cranelift_entity::packed_option::PackedOption;
use cranelift_entity::{PrimaryMap, entity_impl};

/// A source type, in a [`TagTable`].
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct TypeId(u32);
entity_impl!(TypeId, "type");

/// An [`AccessTag`], in a [`TagTable`].
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct TagId(u32);
entity_impl!(TagId, "tag");

/// A list of [`Scope`]s, in a [`TagTable`].
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct ScopeList(u32);
entity_impl!(ScopeList, "scopes");

/// The tags of one access.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Tags {
    /// The type that it is made with.
    pub access: PackedOption<TagId>,
    /// The scopes that it is in.
    pub scopes: PackedOption<ScopeList>,
    /// The scopes whose accesses it does not alias.
    pub apart_from: PackedOption<ScopeList>,
}

/// A source type. Types form trees, in which an ancestor may alias all that is below it.
#[derive(Clone, Debug, Default)]
pub struct AccessType {
    /// What the source calls it.
    pub name: Rc<str>,
    /// The next more general type. A root has none. It is always an earlier entry of the table.
    pub parent: Option<TypeId>,
    /// Its fields with their offsets, in rising order. They too are earlier entries.
    pub fields: Vec<(u64, TypeId)>,
}

/// An access to the `accessed` that lies `offset` bytes into a `base`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct AccessTag {
    /// The outermost type that the source named.
    pub base: TypeId,
    /// The type that is read or written.
    pub accessed: TypeId,
    /// Where it lies in the base.
    pub offset: u64,
    /// Memory accessed so never changes.
    pub immutable: bool,
}

/// A set of accesses, such as those through one `restrict` parameter of an inlined call.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Scope {
    /// Tells it from other scopes.
    pub id: u32,
    /// Scopes say something of each other only within a domain.
    pub domain: u32,
    /// What the producer calls it; may be empty.
    pub name: Rc<str>,
}

/// Everything that [`Tags`] refer to.
#[derive(Clone, Debug, Default)]
pub struct TagTable {
    /// The source types.
    pub types: PrimaryMap<TypeId, AccessType>,
    /// The ways in which they are accessed.
    pub accesses: PrimaryMap<TagId, AccessTag>,
    /// The lists of scopes.
    pub scope_lists: PrimaryMap<ScopeList, Vec<Scope>>,
}
