//! What a scan is looking for.

use std::hash::{Hash, Hasher};

use crate::analysis::Body;
use crate::ir::Op;
use crate::ir::meaning::{Access, Call, Effect, Location, Ordering, Role, Size};

/// All that the outcome of a scan depends on, other than where it starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Question {
    /// What decides the contents of a location?
    Location(Probe),
    /// What may touch the same memory as this call?
    Call(Op),
    /// The same, above the definition of one of its arguments. What is met there may be of an
    /// earlier iteration, in which that argument's name stood for another value.
    CallAboveArguments(Op),
}

/// A location, and how the operation that asks about it would access it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Probe {
    /// The bytes.
    pub location: Location,
    /// It only reads them.
    pub reads: bool,
    pub(super) align: u32,
    pub(super) volatile: bool,
    pub(super) invariant: bool,
    /// It is a load that sees what other invocations write.
    pub(super) coherent: bool,
    /// How strongly it is ordered. Anything but a load or a store counts as fully ordered.
    pub(super) ordering: Ordering,
}

/// Two probes of one location seldom differ in more.
impl Hash for Probe {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.location, self.reads).hash(state);
    }
}

impl Probe {
    pub(super) fn of_access(access: &Access, reads: bool) -> Self {
        let Access { location, volatile, ordering, .. } = *access;
        let align = if reads { access.align } else { 1 };
        let invariant = reads && access.invariant;
        Self { location, reads, align, volatile, invariant, coherent: false, ordering }
    }

    /// For an operation that is neither a load nor a store.
    fn of_other(location: Location, reads: bool) -> Self {
        Self { ordering: Ordering::Sequential, ..Self::of_access(&Access::new(location), reads) }
    }
}

impl Question {
    pub(super) fn plain(location: Location, reads: bool) -> Self {
        Self::Location(Probe::of_access(&Access::new(location), reads))
    }

    /// What `op` asks of its own block, if it can ask anything.
    pub fn of(body: Body<'_>, op: Op) -> Option<Self> {
        let effect = body.effect(op);
        let Some(location) = location_of(effect) else {
            return effect.call().map(|_| Self::Call(op));
        };
        Some(Self::Location(match effect {
            Effect::Load(access) => Probe {
                coherent: access.coherent,
                ..Probe::of_access(access, access.is_unordered())
            },
            Effect::Store(access) => Probe::of_access(access, false),
            Effect::Call(call) => Probe::of_other(
                location,
                matches!(call.role, Role::LifetimeStart(_) | Role::MaskedLoad(_)),
            ),
            _ => Probe::of_other(location, false),
        }))
    }
}

/// The one location that stands for all that an operation does, if there is one.
pub(super) fn location_of(effect: &Effect) -> Option<Location> {
    match effect {
        Effect::Load(access) | Effect::Store(access) => (access.is_unordered()
            || access.ordering == Ordering::Monotonic)
            .then_some(access.location),
        Effect::Advance(access) => Some(access.location),
        Effect::Call(call) => location_of_call(call),
        _ => None,
    }
}

fn location_of_call(call: &Call) -> Option<Location> {
    match call.role {
        Role::Free(index) => {
            Some(Location::new(call.location(index.into())?.pointer, Size::Onward))
        }
        Role::LifetimeStart(index)
        | Role::LifetimeEnd(index)
        | Role::InvariantStart(index)
        | Role::InvariantEnd(index)
        | Role::MaskedLoad(index)
        | Role::MaskedStore(index) => call.location(index.into()),
        _ => None,
    }
}
