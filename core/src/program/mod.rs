//! What a module does when it runs, in the one form that the [interpreter](crate::interpreter) knows.
//!
//! The shared IR leaves out exact types and operations. A format that can be run states them by
//! lowering each of its operations to a few instructions of a register machine, with a `Builder`.
//! That is done only when something is run, and only for what the first function can reach.
//!
//! The machine has only scalars. A vector or an aggregate is a run of registers, and an operation
//! on one is an instruction for each element. The first instruction of an operation starts a step,
//! so a user steps through the operations of their own text.

pub(crate) mod action;
pub(crate) mod builder;
mod constant;
mod float_format;
mod maths;
mod types;
mod word;

use cranelift_entity::{PrimaryMap, entity_impl};

use self::action::Action;
pub use self::constant::Constant;
pub use self::float_format::FloatFormat;
pub use self::types::{Scalar, Type};
pub use self::word::{Cause, Mark, ObjectId, Taint, Word};
use crate::text::Span;

/// An instruction's place in a [`Program`].
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Site(u32);
entity_impl!(Site, "site");

impl Site {
    /// Where a value comes from that the user gave. No instruction is here.
    pub const ARGUMENT: Self = Self((1 << word::SITE_BITS) - 1);
}

/// A function of a [`Program`].
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RoutineId(u32);
entity_impl!(RoutineId, "routine");

/// A way from one block to another.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct JumpId(u32);
entity_impl!(JumpId, "jump");

/// The place of a word among those of a call.
pub type Register = u32;

/// A function, and all that it can reach.
#[derive(Debug, Default)]
pub struct Program {
    pub(crate) code: PrimaryMap<Site, Instruction>,
    /// Every function, also those that the module only declares.
    pub routines: PrimaryMap<RoutineId, Routine>,
    /// Every edge of their control flow.
    pub jumps: PrimaryMap<JumpId, Jump>,
    /// The objects that exist from the start, by rising address. Each function has one.
    pub globals: PrimaryMap<ObjectId, Global>,
    /// Where it starts.
    pub entry: Entry,
    /// What it assumes of the machine.
    pub abi: Abi,
}

impl Program {
    /// The span of the operation that an instruction is a part of.
    pub fn span(&self, site: Site) -> Span {
        self.code.get(site).map(|instruction| instruction.span).unwrap_or_default()
    }

    /// The first instruction of each operation, with that operation's span.
    pub fn operations(&self) -> impl Iterator<Item = (Site, Span)> {
        self.code.iter().filter(|(_, it)| it.starts_step).map(|(site, it)| (site, it.span))
    }

    /// The function that an instruction is in.
    pub fn routine_at(&self, site: Site) -> Option<RoutineId> {
        self.code.get(site).map(|instruction| instruction.routine)
    }
}

#[derive(Debug)]
pub(crate) struct Instruction {
    pub action: Action,
    pub starts_step: bool,
    pub span: Span,
    pub routine: RoutineId,
    /// Its block's place in an order in which every loop comes before what follows it.
    pub rank: u32,
}

/// A function.
#[derive(Debug)]
pub struct Routine {
    /// Its symbol.
    pub name: String,
    /// Without one, the interpreter's library has to supply the function.
    pub body: Option<Body>,
}

/// The code of a function.
#[derive(Debug)]
pub struct Body {
    pub(crate) start: Site,
    /// What a call's registers hold at first. Constants have registers too.
    pub(crate) registers: Vec<Word>,
    /// Where its arguments go.
    pub parameters: Vec<Operand>,
    /// Whether it takes more arguments than those.
    pub is_variadic: bool,
    /// Where the values that the text names are kept.
    pub definitions: Vec<Definition>,
}

/// A value: a run of registers, and its type.
#[derive(Clone, Debug)]
pub struct Operand {
    /// The first register.
    pub at: Register,
    /// What they hold.
    pub ty: Type,
}

impl Operand {
    /// An element or a field.
    pub fn part(&self, index: usize) -> Option<Self> {
        let (ty, words_before) = self.ty.part_in_registers(index)?;
        Some(Self { at: self.at + words_before, ty: ty.clone() })
    }

    /// Each element or field. A scalar is its own only part.
    pub fn parts(&self) -> Vec<Self> {
        match self.ty {
            Type::Scalar(_) => vec![self.clone()],
            _ => (0..).map_while(|index| self.part(index)).collect(),
        }
    }

    /// Its scalars, however deep they are.
    pub fn scalars(&self) -> Vec<(Register, Scalar)> {
        let (mut scalars, mut at) = (Vec::new(), self.at);
        self.ty.for_each_scalar(0, &mut |_, scalar| {
            scalars.push((at, scalar));
            at += scalar.words();
        });
        scalars
    }
}

/// A value that the text names.
#[derive(Clone, Debug)]
pub struct Definition {
    /// The span of its operation, or of the block whose argument it is.
    pub span: Span,
    /// Its name, with its sigil.
    pub name: String,
    /// Where it is kept.
    pub operand: Operand,
    /// For a phi or a block's argument, the register with the [`JumpId`] that last led to its block.
    pub came_by: Option<Register>,
}

/// An edge of the control flow.
#[derive(Debug)]
pub struct Jump {
    /// The instruction that takes it.
    pub from: Site,
    /// The span of the block that it leads to, unless that is inside one operation.
    pub block: Option<Span>,
    pub(crate) to: Site,
    /// The values that it passes to phis, each as `(to, from)`. No move reads what another writes.
    pub(crate) moves: Vec<(Register, Register)>,
    pub(crate) came_by: Register,
}

/// Where an object lives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Space {
    /// In one call of one thread.
    Stack,
    /// Until it is freed.
    Heap,
    /// For the whole run.
    Global,
    /// The same, and it cannot be written.
    Constant,
    /// In the memory that the threads of a GPU's block share.
    Shared,
    /// Another module defines it, so its contents are unknown.
    External,
    /// It is this function.
    Code(RoutineId),
}

/// An object that exists from the start.
#[derive(Debug)]
pub struct Global {
    /// Its name, with its sigil.
    pub name: String,
    /// Where it is declared.
    pub span: Span,
    /// Where it lives.
    pub space: Space,
    /// Its first byte.
    pub address: u64,
    /// What it holds.
    pub ty: Type,
    /// Its contents at the start.
    pub initial: Constant,
}

/// Where a program starts.
#[derive(Debug, Default)]
pub struct Entry {
    /// The function. There is none if its header cannot be read.
    pub routine: Option<RoutineId>,
    /// What is known of each of its parameters.
    pub parameters: Vec<Parameter>,
    /// What runs before it, in order.
    pub constructors: Vec<RoutineId>,
    /// Whether a block of GPU threads runs it.
    pub kernel: Option<Kernel>,
}

/// A parameter that the user gives an argument for.
#[derive(Clone, Debug, Default)]
pub struct Parameter {
    /// What it is called.
    pub name: String,
    /// What it points to, if the format says. Otherwise that is inferred from its uses.
    /// A struct's last field may be an array of no elements, whose length the argument gives.
    pub pointee: Option<Type>,
    /// Whether it points to any number of those, and not to one.
    pub is_array: bool,
    /// How many of those the function can reach, if the format says.
    pub length: Option<u64>,
}

/// What a kernel says of the block that runs it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Kernel {
    /// The number of threads along each axis, if the kernel fixes it.
    pub block: Option<[u32; 3]>,
    /// It is known to use a thread's place only along the first axis, although it may ask for all.
    pub is_flat: bool,
    /// The threads of a warp.
    pub warp_size: u32,
}

/// What the library needs to know of the target.
#[derive(Clone, Copy, Debug)]
pub struct Abi {
    /// The width of an address.
    pub pointer_bits: u32,
    /// The least that a variable argument takes in memory, in bytes.
    pub argument_slot: u64,
    /// Where a `va_list` that is passed by address keeps its pointer. Without this, it is a pointer.
    pub argument_pointer: Option<u64>,
    /// The greatest alignment that a plain access may lack, and still be carried out by the processor.
    pub tolerated_alignment: u32,
}

impl Default for Abi {
    fn default() -> Self {
        Self { pointer_bits: 64, argument_slot: 8, argument_pointer: None, tolerated_alignment: 0 }
    }
}
