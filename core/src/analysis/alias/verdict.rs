//! The answers of alias analysis, each with the rule that gave it.

use crate::ir::meaning::{Binding, ModRef, Ordering, ScopeList, TagId};
use crate::ir::{Op, Value};

/// How two locations lie.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Alias {
    /// They share no byte.
    No,
    /// Nothing is known.
    May,
    /// They share a byte, and are not known to start together.
    Partial,
    /// They start at the same address.
    Must,
}

/// Why two locations do or do not overlap, or what stood in the way of knowing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "each variant's sentence names its fields")]
pub enum Reason {
    /// One of them has no bytes.
    Empty,
    /// This pointer is undefined or null, so nothing can be accessed through it.
    Invalid(Value),
    /// They are in these two distinct objects.
    DistinctObjects(Value, Value),
    /// They are in these two declarations of a shader, which are not both decorated `Aliased`.
    NotAliased(Value, Value),
    /// The caller chose `argument` with no knowledge of `local`.
    LocalAndArgument { local: Value, argument: Value },
    /// `object` had not escaped when `source` was obtained.
    NotEscaped { object: Value, source: Value },
    /// The other pointer is good for `needed` bytes, which `object` does not have.
    TooSmall { object: Value, size: u64, needed: u64 },
    /// To overlap, the other pointer would have to be based before the start of this object.
    BeforeObject(Value),
    /// The program assumes that these two pointers are in separate allocations.
    Assumed(Value, Value),
    /// Both are based on `base`, and start `distance` bytes apart.
    Distance { base: Value, distance: u64, fields: bool },
    /// Both are based on `base`, and take different parts of every `stride` bytes.
    Interleaved { base: Value, stride: u64 },
    /// Both are based on this pointer, and no value of the indices brings them together.
    OutOfRange(Value),
    /// Both are based on this pointer, at indices that are known to differ.
    DifferentIndices(Value),
    /// The source language does not let these types overlap.
    Types(TagId, TagId),
    /// They are different fields of the same struct.
    Fields(TagId, TagId),
    /// One access is in these scopes, and the other is declared apart from them.
    Scopes(ScopeList),
    /// These address spaces do not overlap.
    Spaces(u32, u32),
    /// The host made `pointer`, and cannot point into `space`.
    FromHost { pointer: Value, space: u32 },
    /// This pointer is a choice between others, and each of them gives the same answer.
    EveryChoice(Value),
    /// They are the same address.
    SameAddress,
    /// Both are in this object, and one covers all of it.
    WholeObject(Value),

    /// They are based on these two pointers, and nothing relates one to the other.
    Unrelated(Value, Value),
    /// They are in these two declarations of a shader, which are both decorated `Aliased`.
    BothAliased(Value, Value),
    /// They are in these two declarations, which may both be what is bound here.
    SameBinding(Value, Value, Binding),
    /// They are in these two globals, of which one or both are aliases.
    GlobalAlias(Value, Value),
    /// They are in these two declarations, and a call may make a parameter among them the other.
    SameArgument(Value, Value),
    /// Both are in this array of descriptors, and not known to be in the same element.
    Descriptors(Value),
    /// `source` may point to `object`, which had escaped.
    Escaped { object: Value, source: Value, how: Escape },
    /// Both are based on this pointer, at a distance that is not known.
    UnknownDistance(Value),
    /// This pointer is a choice between others, not all of which can be told apart from the other.
    SomeChoice(Value),
    /// The pointers are computed in too many steps to follow.
    TooDeep,
    /// The analysis that compares addresses is switched off.
    SwitchedOff,
}

impl Reason {
    /// Whether it says how two different objects can overlap, and not only that nothing is known.
    pub(super) fn relates_objects(self) -> bool {
        matches!(
            self,
            Self::Escaped { .. }
                | Self::BothAliased(..)
                | Self::SameBinding(..)
                | Self::GlobalAlias(..)
                | Self::SameArgument(..)
        )
    }
}

/// How a local object's address became known to others.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Escape {
    /// It escaped at this operation. If several do, this is the first.
    At(Op),
    /// It has too many uses to follow.
    TooManyUses,
}

/// An answer of alias analysis.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Verdict {
    /// How the locations lie.
    pub alias: Alias,
    /// The rule that decided.
    pub reason: Reason,
    /// In a partial overlap, one lies wholly inside the other, at a known place.
    pub nested: bool,
    /// The access types, where they were compared too and did not tell the locations apart.
    pub compatible: Option<(TagId, TagId)>,
}

impl Verdict {
    pub(super) fn new(alias: Alias, reason: Reason) -> Self {
        Self { alias, reason, nested: false, compatible: None }
    }

    pub(super) fn no(reason: Reason) -> Self {
        Self::new(Alias::No, reason)
    }

    pub(super) fn may(reason: Reason) -> Self {
        Self::new(Alias::May, reason)
    }

    /// Whether the locations are known to share no byte.
    pub fn is_no(self) -> bool {
        self.alias == Alias::No
    }

    /// Whether anything is known.
    pub(super) fn decides(self) -> bool {
        self.alias != Alias::May
    }
}

/// Why an operation can or cannot touch some memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    /// It touches no memory.
    Pure,
    /// It makes one access, whose location lies so.
    Access(Verdict),
    /// It orders the accesses of other threads, which may touch anything.
    Orders(Ordering),
    /// It orders some address spaces, but not this one.
    OrdersOthers(u32),
    /// It runs an exception handler.
    Handler,
    /// Nothing is known of it.
    NotUnderstood,
    /// The memory is never written.
    Constant,
    /// A tail call cannot touch the caller's stack.
    TailCall,
    /// It frees the dynamic stack objects.
    RestoresStack,
    /// The call touches only memory that the caller cannot name.
    Hidden,
    /// The call only allocates.
    Allocates,
    /// The call's own tags rule it out.
    Tagged(Reason),
    /// The call touches memory only through its arguments, and none points there.
    OtherArguments,
    /// This object has not escaped, and the call is not given it.
    Private(Value),
    /// The call may reach it through this argument.
    Argument(Value, Verdict),
    /// The call may reach this local object, which has escaped.
    Escaped(Value, Escape),
    /// The call may reach whatever this pointer points to, as it is not a local object.
    Shared(Value),
    /// Both calls only read.
    BothRead,
    /// Neither call is limited to memory that the other leaves alone.
    Unlimited,
}

/// What an operation may do to some memory, and why.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Touch {
    /// What it may do.
    pub access: ModRef,
    /// The rule that decided.
    pub cause: Cause,
}

impl Touch {
    pub(super) fn new(access: ModRef, cause: Cause) -> Self {
        Self { access, cause }
    }

    pub(super) fn none(cause: Cause) -> Self {
        Self::new(ModRef::empty(), cause)
    }
}
