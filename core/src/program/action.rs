//! The machine's instruction set.

use super::{Cause, FloatFormat, JumpId, Operand, Register, Scalar, Space, Type};

#[derive(Debug)]
pub(crate) enum Action {
    Nothing,
    Copy {
        to: Register,
        from: Register,
        words: u32,
    },
    /// Copies one of two values.
    Select {
        to: Register,
        condition: Register,
        options: [Register; 2],
        words: u32,
    },
    /// Copies a value, and makes it an ordinary one if it is poison or undefined.
    Freeze {
        to: Register,
        from: Register,
        words: u32,
    },
    /// Lays the bits of some scalars end to end, and cuts them into others.
    Repack(Box<[Vec<(Register, Scalar)>; 2]>),

    /// An operation with one operand has it twice.
    Integer {
        op: IntegerOp,
        flags: Flags,
        bits: u32,
        to: Register,
        operands: [Register; 2],
    },
    /// An operation with fewer operands repeats its last.
    Float {
        op: FloatOp,
        flags: Flags,
        format: FloatFormat,
        to: Register,
        operands: [Register; 3],
    },
    /// Gives the same number another type. An integer is read and written with this sign.
    Convert {
        sign: Sign,
        flags: Flags,
        types: [Scalar; 2],
        to: Register,
        from: Register,
    },
    Offset(Offset),
    /// Gives the number of bytes from an address to the end of its object, or else 0.
    Extent {
        to: Register,
        pointer: Register,
    },

    /// Makes an object for `count` values, which is a register.
    Allocate {
        to: Register,
        count: Register,
        allocation: Box<Allocation>,
    },
    /// Starts or ends the time in which an object on the stack may be used.
    Lifetime {
        pointer: Register,
        starts: bool,
    },
    /// Gives a token for the objects that are now on the stack.
    SaveStack {
        to: Register,
    },
    /// Ends those that came after a token.
    RestoreStack {
        from: Register,
    },
    Load {
        pointer: Register,
        value: Operand,
        manner: Manner,
    },
    Store {
        pointer: Register,
        value: Operand,
        manner: Manner,
    },

    Jump(JumpId),
    /// The first jump is for true.
    Branch {
        condition: Register,
        jumps: [JumpId; 2],
    },
    /// The cases are in order, and as wide as the selector, which has at most 64 bits.
    Switch {
        selector: Register,
        cases: Box<[(u64, JumpId)]>,
        default: JumpId,
    },
    Call(Box<Call>),
    Return(Operand),
    /// Gives the address of the arguments that the function has beyond its parameters.
    VariableArguments {
        to: Register,
    },
    /// Gives an exception and which of the types it is caught as. It goes on unwinding if it is
    /// none of them, unless there is something to clean up.
    LandingPad {
        to: Register,
        types: Box<[Register]>,
        cleans_up: bool,
    },
    /// Goes on unwinding with the exception in this register.
    Resume(Register),

    /// The behaviour is undefined if some of these registers are poison or undefined.
    RequireDefined {
        from: Register,
        words: u32,
    },
    Stop(Stop),

    /// Gives a 32-bit number that says which thread this is, or how many there are.
    Position {
        to: Register,
        position: Position,
    },
    /// Waits for the other threads of the block.
    Barrier {
        /// Whether what they did to shared memory before it is also seen after it.
        orders_shared: bool,
    },
    /// The threads of a warp that run it together exchange a word.
    Exchange {
        exchange: Exchange,
        to: Register,
        value: Register,
    },
}

bitflags::bitflags! {
    /// What an operation promises. The result is poison where that is untrue.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub(crate) struct Flags: u16 {
        const NO_SIGNED_WRAP = 1;
        const NO_UNSIGNED_WRAP = 1 << 1;
        const EXACT = 1 << 2;
        const DISJOINT = 1 << 3;
        const NON_NEGATIVE = 1 << 4;
        const SAME_SIGN = 1 << 5;
        const NON_ZERO = 1 << 6;
        const IN_BOUNDS = 1 << 7;
        const NO_NANS = 1 << 8;
        const NO_INFINITIES = 1 << 9;
        /// No promise: a float that does not fit in an integer gives the nearest that does.
        const SATURATES = 1 << 10;
    }
}

bitflags::bitflags! {
    /// The outcomes for which a comparison is true.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub(crate) struct Relation: u8 {
        const LESS = 1;
        const EQUAL = 1 << 1;
        const GREATER = 1 << 2;
        const UNORDERED = 1 << 3;
    }
}

impl Relation {
    /// The one that LLVM and MLIR write as `eq`, `ne`, `lt`, `le`, `gt` or `ge`.
    fn named(name: &str) -> Option<Self> {
        Some(match name {
            "eq" => Self::EQUAL,
            "ne" => Self::LESS | Self::GREATER,
            "lt" => Self::LESS,
            "le" => Self::LESS | Self::EQUAL,
            "gt" => Self::GREATER,
            "ge" => Self::GREATER | Self::EQUAL,
            _ => return None,
        })
    }

    pub fn holds(self, ordering: Option<std::cmp::Ordering>) -> bool {
        self.contains(match ordering {
            Some(std::cmp::Ordering::Less) => Self::LESS,
            Some(std::cmp::Ordering::Equal) => Self::EQUAL,
            Some(std::cmp::Ordering::Greater) => Self::GREATER,
            None => Self::UNORDERED,
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Sign {
    Signed,
    Unsigned,
}

/// The operations whose result may not fit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Growing {
    Add,
    Subtract,
    Multiply,
    ShiftLeft,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum IntegerOp {
    Wrapping(Growing),
    Saturating(Growing, Sign),
    /// Gives a boolean.
    Overflows(Growing, Sign),
    /// Gives a boolean.
    Compare(Relation, Sign),
    /// Rounds towards 0.
    Divide(Sign),
    Remainder(Sign),
    ShiftRight(Sign),
    Minimum(Sign),
    Maximum(Sign),
    And,
    Or,
    Xor,
    Absolute,
    CountOnes,
    LeadingZeros,
    TrailingZeros,
    /// Reverses the order of the groups of so many bits.
    Reverse(u8),
}

impl IntegerOp {
    pub const ADD: Self = Self::Wrapping(Growing::Add);
    pub const SUBTRACT: Self = Self::Wrapping(Growing::Subtract);
    pub const MULTIPLY: Self = Self::Wrapping(Growing::Multiply);
    pub const SHIFT_LEFT: Self = Self::Wrapping(Growing::ShiftLeft);
    pub const EQUAL: Self = Self::Compare(Relation::EQUAL, Sign::Unsigned);

    /// The comparison with a predicate such as `eq` or `slt`.
    pub fn comparison(predicate: &str) -> Option<Self> {
        let (sign, relation) = match predicate.split_at_checked(1)? {
            ("s", relation) => (Sign::Signed, relation),
            ("u", relation) => (Sign::Unsigned, relation),
            _ => (Sign::Unsigned, predicate),
        };
        Some(Self::Compare(Relation::named(relation)?, sign))
    }

    pub fn gives_boolean(self) -> bool {
        matches!(self, Self::Overflows(..) | Self::Compare(..))
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum FloatOp {
    Add,
    Subtract,
    Multiply,
    Divide,
    /// As C's `fmod`.
    Remainder,
    /// Rounds once.
    MultiplyAdd,
    Negate,
    Absolute,
    CopySign,
    /// Of a NaN and a number, these give the number.
    MinimumNumber,
    MaximumNumber,
    /// These give the NaN.
    Minimum,
    Maximum,
    /// Gives a boolean.
    Compare(Relation),
    /// Gives whether the operand is of one of the classes, which are as for `llvm.is.fpclass`.
    Classify(u16),
    /// A function of the maths library, which is computed in doubles.
    Maths(&'static MathsFunction),
}

#[derive(Debug)]
pub(crate) struct MathsFunction {
    pub name: &'static str,
    pub compute: fn(f64, f64) -> f64,
}

impl FloatOp {
    /// The comparison with a predicate such as `oeq` or `uno`.
    pub fn comparison(predicate: &str) -> Option<Self> {
        Some(Self::Compare(match predicate {
            "false" => Relation::empty(),
            "true" => Relation::all(),
            "ord" => !Relation::UNORDERED,
            "uno" => Relation::UNORDERED,
            _ => match predicate.split_at_checked(1)? {
                ("o", relation) => Relation::named(relation)?,
                ("u", relation) => Relation::named(relation)? | Relation::UNORDERED,
                _ => return None,
            },
        }))
    }

    pub fn gives_boolean(self) -> bool {
        matches!(self, Self::Compare(_) | Self::Classify(_))
    }
}

/// Computes `base + index × stride + bytes`. The result keeps the base's provenance.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Offset {
    pub to: Register,
    pub base: Register,
    /// A signed integer of `index_bits`, which are at most 64.
    pub index: Register,
    pub index_bits: u8,
    pub pointer_bits: u8,
    pub flags: Flags,
    pub stride: i64,
    pub bytes: i64,
}

#[derive(Debug)]
pub(crate) struct Allocation {
    /// The stack or the heap.
    pub space: Space,
    pub element: Type,
    pub stride: u64,
    pub align: u32,
}

/// How memory is read or written.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Manner {
    /// What the address is promised to be a multiple of, or 0.
    pub align: u32,
    /// No other thread's step comes between the instructions of one, so this only excuses a race.
    pub is_atomic: bool,
}

#[derive(Debug)]
pub(crate) struct Call {
    /// A pointer to a function.
    pub callee: Register,
    pub arguments: Vec<Argument>,
    pub result: Operand,
    /// Where an exception goes.
    pub unwind: Option<JumpId>,
}

#[derive(Clone, Debug)]
pub(crate) struct Argument {
    pub value: Operand,
    /// For a pointer whose callee gets its own copy of what it points to, that copy's type.
    pub copied: Option<Type>,
}

impl From<Operand> for Argument {
    fn from(value: Operand) -> Self {
        Self { value, copied: None }
    }
}

/// Why a run cannot go on from here.
#[derive(Clone, Debug)]
pub(crate) enum Stop {
    /// The behaviour is undefined. The words say why, as a clause.
    Undefined(&'static str),
    /// The program ends itself abnormally. The words say how, as a clause.
    Abort(String),
    /// The machine has nothing for this. The words name it.
    Unsupported(String),
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Position {
    /// The thread's place in its block, along an axis.
    Thread(usize),
    /// The block's place in the grid.
    Block(usize),
    BlockSize(usize),
    GridSize(usize),
    /// The thread's place in its warp.
    Lane,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Exchange {
    /// Each thread gets the value of the lane in this register.
    Shuffle(Register),
    /// Each gets a bit for every lane whose value is true.
    Ballot,
    /// Nothing is exchanged, but what the threads did before is ordered before what they do next.
    Synchronise,
}

impl Flags {
    /// The cause of the poison when a result does not fit with this sign, if that is promised.
    pub fn overflow(self, sign: Sign) -> Option<Cause> {
        match sign {
            Sign::Signed => self.contains(Self::NO_SIGNED_WRAP).then_some(Cause::SignedOverflow),
            Sign::Unsigned => {
                self.contains(Self::NO_UNSIGNED_WRAP).then_some(Cause::UnsignedOverflow)
            }
        }
    }
}
