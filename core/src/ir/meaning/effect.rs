//! What an operation does to memory.

use super::{Call, Role, Tags};
use crate::ir::Value;

bitflags::bitflags! {
    /// Whether memory may be read, written, both or neither.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct ModRef: u8 {
        /// It may be read.
        const READ = 1;
        /// It may be written.
        const WRITE = 2;
    }
}

impl ModRef {
    /// Whether memory may be read.
    pub fn reads(self) -> bool {
        self.contains(Self::READ)
    }

    /// Whether memory may be written.
    pub fn writes(self) -> bool {
        self.contains(Self::WRITE)
    }
}

/// How many bytes are accessed through a pointer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Size {
    /// Exactly this many.
    Exact(u64),
    /// Some of the first this many.
    AtMost(u64),
    /// This many, times a factor of the machine that is at least 1.
    Scalable(u64),
    /// Any number, from the pointer on.
    Onward,
    /// Any part of the object that it points into, before the pointer too.
    #[default]
    Anywhere,
}

impl Size {
    /// The most bytes that can be accessed, if that is known.
    pub fn upper_bound(self) -> Option<u64> {
        match self {
            Self::Exact(bytes) | Self::AtMost(bytes) => Some(bytes),
            Self::Scalable(_) | Self::Onward | Self::Anywhere => None,
        }
    }

    /// The fewest bytes that are accessed.
    pub fn lower_bound(self) -> u64 {
        match self {
            Self::Exact(bytes) | Self::Scalable(bytes) => bytes,
            Self::AtMost(_) | Self::Onward | Self::Anywhere => 0,
        }
    }
}

/// Some bytes of memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Location {
    /// Where they start.
    pub pointer: Value,
    /// How many there are.
    pub size: Size,
    /// What the producer says of accesses to them.
    pub tags: Tags,
}

impl Location {
    /// A location without tags.
    pub fn new(pointer: Value, size: Size) -> Self {
        Self { pointer, size, tags: Tags::default() }
    }
}

/// How an access is ordered against other threads, weakest first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Ordering {
    /// Not atomic.
    #[default]
    Plain,
    /// Never torn, but in no order.
    Unordered,
    /// In one order with the other accesses to the same location.
    Monotonic,
    /// Later accesses stay after it.
    Acquire,
    /// Earlier accesses stay before it.
    Release,
    /// Both.
    AcquireRelease,
    /// Both, and in one order with all such operations.
    Sequential,
}

/// One access to one location.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Access {
    /// The bytes accessed.
    pub location: Location,
    /// The value written, if there is one.
    pub stored: Option<Value>,
    /// The address is a multiple of this.
    pub align: u32,
    /// Its order against other threads.
    pub ordering: Ordering,
    /// It must happen as written, in order with other volatile operations.
    pub volatile: bool,
    /// It sees what other invocations have written, with no barrier between.
    pub coherent: bool,
    /// The location holds the same value whenever it can be read.
    pub invariant: bool,
    /// All accesses so marked through the same pointer see the same value.
    pub grouped: bool,
}

impl Access {
    /// An ordinary access.
    pub fn new(location: Location) -> Self {
        Self {
            location,
            stored: None,
            align: 1,
            ordering: Ordering::Plain,
            volatile: false,
            coherent: false,
            invariant: false,
            grouped: false,
        }
    }

    /// Whether it is sure to touch all of its location. A masked vector access is not.
    pub fn is_whole(&self) -> bool {
        !matches!(self.location.size, Size::AtMost(_) | Size::Anywhere)
    }

    /// Whether it puts no constraint on the order of other accesses.
    pub fn is_unordered(&self) -> bool {
        !self.volatile && self.ordering <= Ordering::Unordered
    }
}

/// What an operation does to memory.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Effect {
    /// It may read and write anything, and keep any pointer that it is given.
    #[default]
    Unknown,
    /// Nothing.
    None,
    /// Nothing, and it hands its operands to the function's caller.
    Return,
    /// Reads one location.
    Load(Access),
    /// Writes one location.
    Store(Access),
    /// Reads and writes one location in one atomic step.
    Update(Access),
    /// Reads and moves a cursor, as `va_arg` does.
    Advance(Access),
    /// Orders the accesses around it.
    Fence(Ordering),
    /// Runs unknown code, which may read or write any memory: a catch handler.
    Handler,
    /// Calls a function, or does something that is best described as a call.
    Call(Box<Call>),
}

impl Effect {
    /// The one access that it makes.
    pub fn access(&self) -> Option<&Access> {
        match self {
            Self::Load(access)
            | Self::Store(access)
            | Self::Update(access)
            | Self::Advance(access) => Some(access),
            _ => None,
        }
    }

    /// The tags of its access or its call, for a reader to fill in.
    pub fn tags_mut(&mut self) -> Option<&mut Tags> {
        match self {
            Self::Load(access)
            | Self::Store(access)
            | Self::Update(access)
            | Self::Advance(access) => Some(&mut access.location.tags),
            Self::Call(call) => Some(&mut call.tags),
            _ => None,
        }
    }

    /// The call that it makes.
    pub fn call(&self) -> Option<&Call> {
        match self {
            Self::Call(call) => Some(call),
            _ => None,
        }
    }

    /// Whether it tells the analyses something that they may take as true.
    pub fn states_a_fact(&self) -> bool {
        self.call().is_some_and(|call| call.role == Role::Assume)
    }

    /// What it may do to any memory. Ordering other accesses counts as reading and writing.
    pub fn mod_ref(&self) -> ModRef {
        match self {
            Self::None | Self::Return => ModRef::empty(),
            Self::Load(access) if access.is_unordered() => ModRef::READ,
            Self::Store(access) if access.is_unordered() => ModRef::WRITE,
            Self::Call(call) => call.footprint.any(),
            _ => ModRef::all(),
        }
    }

    /// Whether it may read or write memory.
    pub fn touches_memory(&self) -> bool {
        !self.mod_ref().is_empty()
    }
}
