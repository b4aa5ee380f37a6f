//! What a register holds: 64 bits, and what is known of where they came from.

use std::fmt;

use cranelift_entity::entity_impl;

use super::Site;

/// An allocation. The id of one that ended long ago is used again, but its addresses never are.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ObjectId(u32);
entity_impl!(ObjectId, "object");

/// A scalar, or 64 bits of a wider one. The bits above a scalar's width are 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Word {
    /// The bits.
    pub bits: u64,
    /// Where they came from. Every word of a scalar has the same mark.
    pub mark: Mark,
}

impl Word {
    /// What a register holds before its operation has run.
    pub const UNSET: Self = Self::tainted(Site(0), Cause::NotComputed);

    /// An ordinary number.
    pub const fn plain(bits: u64) -> Self {
        Self { bits, mark: Mark::PLAIN }
    }

    /// Poison, or an undefined value.
    pub const fn tainted(site: Site, cause: Cause) -> Self {
        Self { bits: 0, mark: Mark::tainted(Taint { site, cause }) }
    }
}

/// Nothing, or the object that a pointer is derived from, or a [`Taint`]. Every byte of memory has
/// one, so it is packed. Of two marks, the greater is the more harmful.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Mark(u32);

const TAINTED: u32 = 1 << 31;
pub(super) const SITE_BITS: u32 = 26;

impl Mark {
    /// The mark of an ordinary number.
    pub const PLAIN: Self = Self(0);

    /// The mark of a pointer into an object.
    pub fn pointer(object: ObjectId) -> Self {
        Self(object.0 + 1)
    }

    /// The mark of poison, or of an undefined value.
    pub const fn tainted(Taint { site, cause }: Taint) -> Self {
        Self(TAINTED | (cause as u32) << SITE_BITS | site.0)
    }

    /// A pointer's provenance.
    pub fn object(self) -> Option<ObjectId> {
        self.0.checked_sub(1).filter(|_| !self.is_tainted()).map(ObjectId)
    }

    /// Whether it has a [`Taint`].
    pub fn is_tainted(self) -> bool {
        self.0 >= TAINTED
    }

    /// Whether it has one that is poison.
    pub fn is_poison(self) -> bool {
        self >= Self::tainted(Taint { site: Site(0), cause: Cause::FIRST_POISON })
    }

    /// Why the value is poison or undefined, if it is.
    pub fn taint(self) -> Option<Taint> {
        let packed = self.0.checked_sub(TAINTED)?;
        let cause = Cause::ALL[(packed >> SITE_BITS) as usize];
        Some(Taint { site: Site(packed % (1 << SITE_BITS)), cause })
    }

    /// The mark of a number that is computed from this value: a taint spreads, provenance does not.
    pub fn spread(self) -> Self {
        if self.is_tainted() { self } else { Self::PLAIN }
    }
}

impl fmt::Debug for Mark {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Mark").field(&self.object()).field(&self.taint()).finish()
    }
}

/// Where poison or an undefined value started.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Taint {
    /// The instruction that made it.
    pub site: Site,
    /// Why it did.
    pub cause: Cause,
}

macro_rules! causes {
    ($($(#[$doc:meta])* $name:ident,)*) => {
        /// Why a value is undefined or, from [`Self::PoisonConstant`] on, why it is poison.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub enum Cause { $($(#[$doc])* $name,)* }

        impl Cause {
            const ALL: &[Self] = &[$(Self::$name,)*];
        }
    };
}

causes! {
    /// The text says `undef`.
    UndefinedConstant,
    /// It was read from memory that nothing has written since it was allocated.
    Uninitialised,
    /// The same, for a global that starts without a value. In place of a site it has the global's id.
    UninitialisedGlobal,
    /// It was taken from a thread that does not take part.
    InactiveLane,
    /// The text says `poison`.
    PoisonConstant,
    /// Its operation has not run.
    NotComputed,
    /// The result does not fit as a signed number, against a promise.
    SignedOverflow,
    /// The same, as an unsigned number.
    UnsignedOverflow,
    /// A division or a shift lost bits, against a promise.
    Inexact,
    /// The operands have a bit in common, against a promise.
    NotDisjoint,
    /// The operand is negative, against a promise.
    Negative,
    /// The operands' signs differ, against a promise.
    DifferentSigns,
    /// The operand is 0, against a promise.
    Zero,
    /// An operand or the result is NaN or infinite, against a promise.
    NotFinite,
    /// A shift is by the operand's width or more.
    ShiftTooFar,
    /// An address left its object, against a promise.
    OutOfBounds,
    /// A float does not fit in an integer.
    OutOfRange,
    /// A vector or an array has no element at this index.
    NoSuchElement,
}

impl Cause {
    const FIRST_POISON: Self = Self::PoisonConstant;

    /// Whether the value is poison, and not only undefined.
    pub fn is_poison(self) -> bool {
        self >= Self::FIRST_POISON
    }
}
