//! What a call may do, as far as the caller can tell.

use super::{Location, ModRef, Size, Tags};
use crate::ir::Value;

/// What a call may do to each kind of memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Footprint {
    /// Memory that it reaches through its pointer arguments.
    pub arguments: ModRef,
    /// Memory that the calling code cannot name, such as an allocator's own records.
    pub hidden: ModRef,
    /// The C library's `errno`.
    pub errno: ModRef,
    /// All the rest: globals, and whatever has escaped.
    pub other: ModRef,
}

impl Footprint {
    /// It touches no memory.
    pub const NONE: Self = Self::everywhere(ModRef::empty());
    /// It may read and write anything.
    pub const ANY: Self = Self::everywhere(ModRef::all());

    /// The same for every kind of memory.
    pub const fn everywhere(access: ModRef) -> Self {
        Self { arguments: access, hidden: access, errno: access, other: access }
    }

    /// Only through its arguments.
    pub const fn through_arguments(access: ModRef) -> Self {
        Self { arguments: access, ..Self::NONE }
    }

    /// What it may do to any memory.
    pub fn any(self) -> ModRef {
        self.arguments | self.elsewhere()
    }

    /// What it may do other than through its arguments.
    pub fn elsewhere(self) -> ModRef {
        self.hidden | self.errno | self.other
    }

    /// What both footprints allow.
    pub fn intersect(self, with: Self) -> Self {
        self.combine(with, ModRef::intersection)
    }

    /// What either allows.
    pub fn union(self, with: Self) -> Self {
        self.combine(with, ModRef::union)
    }

    fn combine(self, with: Self, how: fn(ModRef, ModRef) -> ModRef) -> Self {
        Self {
            arguments: how(self.arguments, with.arguments),
            hidden: how(self.hidden, with.hidden),
            errno: how(self.errno, with.errno),
            other: how(self.other, with.other),
        }
    }
}

impl Default for Footprint {
    fn default() -> Self {
        Self::ANY
    }
}

/// What can later be done to memory through the copies that a callee makes of a pointer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Captures {
    /// Through the call's result.
    pub in_result: ModRef,
    /// Through any other copy.
    pub elsewhere: ModRef,
}

impl Captures {
    /// It keeps no copy.
    pub const NEVER: Self = Self { in_result: ModRef::empty(), elsewhere: ModRef::empty() };
    /// It may return the pointer, and keeps no other copy.
    pub const IN_RESULT: Self = Self { in_result: ModRef::all(), ..Self::NEVER };
    /// It may leave the pointer anywhere.
    pub const ANYWHERE: Self = Self { in_result: ModRef::all(), elsewhere: ModRef::all() };

    /// What both allow.
    pub fn intersect(self, with: Self) -> Self {
        Self {
            in_result: self.in_result & with.in_result,
            elsewhere: self.elsewhere & with.elsewhere,
        }
    }
}

/// One argument of a call.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Argument {
    /// The value passed.
    pub value: Value,
    /// What the callee may do to memory through it.
    pub access: ModRef,
    /// How many bytes it may reach through it.
    pub size: Size,
    /// Whether it may keep the pointer.
    pub captures: Captures,
    /// The callee gets a copy of the memory that it points to.
    pub copied: bool,
}

impl Argument {
    /// An argument of which nothing is known.
    pub fn new(value: Value) -> Self {
        Self {
            value,
            access: ModRef::all(),
            size: Size::Anywhere,
            captures: Captures::ANYWHERE,
            copied: false,
        }
    }
}

/// What a call is for, where that tells more than its footprint. A number is an argument's index.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Role {
    /// Nothing special.
    #[default]
    Ordinary,
    /// Returns a new object, and touches no other memory that the caller can see.
    Allocate,
    /// Frees the object that this argument points to.
    Free(u8),
    /// The object's lifetime begins, with undefined contents.
    LifetimeStart(u8),
    /// The object's lifetime ends.
    LifetimeEnd(u8),
    /// The bytes stay as they are from here on.
    InvariantStart(u8),
    /// They may change again.
    InvariantEnd(u8),
    /// Reads some lanes of a vector.
    MaskedLoad(u8),
    /// Writes some lanes of a vector.
    MaskedStore(u8),
    /// States that its first argument is true. It claims to write only so that it stays in place.
    Assume,
    /// May leave the function, which must then find memory as it is here. It writes nothing.
    Guard,
    /// Frees the stack objects made since some earlier point.
    RestoreStack,
}

/// A call.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Call {
    /// What is called.
    pub callee: Option<Value>,
    /// What it is given.
    pub arguments: Vec<Argument>,
    /// The memory that it may touch.
    pub footprint: Footprint,
    /// What it is for.
    pub role: Role,
    /// What the producer says of its accesses.
    pub tags: Tags,
    /// The pairs of pointers that it states to be in separate allocations.
    pub separate: Vec<[Value; 2]>,
    /// Equal for two calls that would be the same operation, were their operands the same.
    pub form: u64,
    /// It cannot touch the caller's stack objects, as the caller's frame may be gone.
    pub tail: bool,
    /// It may return a second time, as `setjmp` does.
    pub returns_twice: bool,
    /// It must happen as written, in order with other volatile operations.
    pub volatile: bool,
    /// Its result can change although its arguments and the memory that the caller can see do not:
    /// it reads coherent memory, a clock, or the values of other invocations.
    pub unrepeatable: bool,
    /// It always goes on to the next operation: it neither throws nor loops forever.
    pub completes: bool,
}

impl Call {
    /// The memory that it may reach through the argument at `index`.
    pub fn location(&self, index: usize) -> Option<Location> {
        let argument = self.arguments.get(index)?;
        Some(Location { pointer: argument.value, size: argument.size, tags: self.tags })
    }
}
