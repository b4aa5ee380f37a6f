//! Where a value comes from: enough of pointers and integers to tell two addresses apart.

use smallvec::SmallVec;

use crate::ir::{Block, Value};

/// What the analyses need of a value's type.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Shape {
    /// A pointer into this address space.
    Pointer(u32),
    /// An integer of this many bits.
    Integer(u32),
    /// Anything else.
    #[default]
    Other,
}

bitflags::bitflags! {
    /// The kinds of overflow that a computation is promised not to have.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct NoWrap: u8 {
        /// None as signed numbers.
        const SIGNED = 1;
        /// None as unsigned numbers.
        const UNSIGNED = 2;
        /// An address stays inside its object. It comes with [`Self::SIGNED`].
        const IN_BOUNDS = 4;
        /// A division or a right shift loses no bit that is set.
        const EXACT = 8;
    }
}

/// How a value is computed.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub enum Origin {
    /// In a way that the analyses do not follow.
    #[default]
    Opaque,
    /// An integer constant, sign-extended.
    Integer(i128),
    /// The null pointer.
    Null,
    /// `undef` or `poison`: the compiler may choose any value.
    Undefined,
    /// Some other constant.
    Constant,
    /// The start of an object.
    Object(Object),
    /// A pointer from somewhere that cannot know of an object that has not escaped: memory, an
    /// integer, or a call.
    Foreign,
    /// Another name for the same address or number.
    Copy(Value),
    /// A pointer at some distance from another.
    Offset(Box<Offset>),
    /// A pointer into the same object as another, at a distance that is not known.
    Within(Value),
    /// A value converted to another type.
    Cast(Cast, Value),
    /// Integer arithmetic.
    Arithmetic(Arithmetic, Value, Value, NoWrap),
    /// A comparison of integers or pointers.
    Compare(Predicate, Value, Value),
    /// The second value if the first is true, or else the third.
    Select(Value, Value, Value),
    /// A value for each predecessor of the block that defines it: a phi, or a block argument.
    Phi(Box<[(Block, Value)]>),
}

/// What allocated an object.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum ObjectKind {
    /// This function, in its frame.
    Stack,
    /// This function, on its stack but not in the fixed frame.
    DynamicStack,
    /// An allocator that this function calls.
    Heap,
    /// The program, as it is loaded.
    Global,
    /// The caller, or something unknown.
    #[default]
    Argument,
}

/// A piece of memory that a pointer is known to start at.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Object {
    /// What allocated it.
    pub kind: ObjectKind,
    /// No other distinct object overlaps it. An argument is distinct only if it is `restrict`.
    pub distinct: bool,
    /// Nothing writes it while the function runs.
    pub constant: bool,
    /// How many bytes it has.
    pub size: Option<u64>,
    /// It is padded to a multiple of this, and the padding may be read.
    pub align: u32,
}

impl Object {
    /// A distinct, writable object.
    pub fn new(kind: ObjectKind, size: Option<u64>) -> Self {
        Self { kind, distinct: true, constant: false, size, align: 1 }
    }

    /// Whether it is on this function's stack.
    pub fn is_on_stack(self) -> bool {
        matches!(self.kind, ObjectKind::Stack | ObjectKind::DynamicStack)
    }

    /// Whether only this function knows its address, until the address escapes.
    pub fn is_local(self) -> bool {
        self.distinct && self.kind != ObjectKind::Global
    }
}

/// A term of an address that varies: `value × stride` bytes, with `value` taken as signed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Index {
    /// How many steps.
    pub value: Value,
    /// Bytes in one step.
    pub stride: i64,
}

/// The address `base + bytes + Σ indices`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Offset {
    /// The pointer that it starts from.
    pub base: Value,
    /// The constant part.
    pub bytes: i64,
    /// The parts that vary.
    pub indices: SmallVec<[Index; 1]>,
    /// What is promised of the sum.
    pub no_wrap: NoWrap,
    /// The constant part picks a field of a struct.
    pub field: bool,
    /// Equal for two offsets that would be the same operation, were their values the same.
    pub form: u64,
}

impl Offset {
    /// A constant distance that stays inside `base`'s object.
    pub fn new(base: Value, bytes: i64) -> Self {
        let no_wrap = NoWrap::IN_BOUNDS | NoWrap::SIGNED;
        Self { base, bytes, indices: SmallVec::new(), no_wrap, field: false, form: 0 }
    }
}

/// A conversion.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Cast {
    /// To a wider integer, with zeros.
    ZeroExtend {
        /// The operand is promised not to be negative.
        non_negative: bool,
    },
    /// To a wider integer, with copies of the sign.
    SignExtend,
    /// To a narrower integer.
    Truncate,
    /// A pointer as one of another type or address space.
    Pointer,
    /// A pointer as an integer.
    ToInteger,
    /// An integer as a pointer.
    ToPointer,
}

/// An operation on two integers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Arithmetic {
    Add,
    Subtract,
    Multiply,
    DivideUnsigned,
    DivideSigned,
    RemainderUnsigned,
    RemainderSigned,
    ShiftLeft,
    ShiftRightUnsigned,
    ShiftRightSigned,
    And,
    Or,
    /// An `or` of values that share no bit, and so a sum that cannot overflow.
    OrDisjoint,
    Xor,
    MinUnsigned,
    MinSigned,
    MaxUnsigned,
    MaxSigned,
}

/// What a comparison asks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Predicate {
    /// It holds if the first is the smaller.
    pub less: bool,
    /// It holds if the two are equal.
    pub equal: bool,
    /// It holds if the first is the greater.
    pub greater: bool,
    /// The operands are signed.
    pub signed: bool,
}

impl Predicate {
    /// The negated comparison.
    pub fn negated(self) -> Self {
        Self { less: !self.less, equal: !self.equal, greater: !self.greater, ..self }
    }

    /// The same comparison, with the operands in the other order.
    pub fn swapped(self) -> Self {
        Self { less: self.greater, greater: self.less, ..self }
    }
}

/// What the producer promises of a value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Promises {
    /// This many bytes can be read through the pointer, unless it is null.
    pub readable: u64,
    /// What the slot that it points to is declared to hold.
    pub holds: Shape,
    /// The host made the pointer, so it cannot point into a space that the host cannot see.
    pub from_host: bool,
    /// The pointer is not null.
    pub non_null: bool,
    /// The integer is at least the first and less than the second. The range may wrap around.
    pub range: Option<(i64, i64)>,
}
