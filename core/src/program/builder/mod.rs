//! How a format states what its operations do.
//!
//! Functions are built one at a time. In each, [`Builder::operation`] starts the step of one
//! operation of the text, and the methods of `values`, `memory` and `control` add its instructions.
//! They check their operands' types, so ill-typed text is [`Unsupported`] and never a panic.

mod compound;
mod control;
mod memory;
mod values;

use std::borrow::Cow;

use cranelift_entity::PrimaryMap;
use rustc_hash::FxHashMap;

pub(crate) use self::compound::Combiner;
pub(crate) use self::control::Label;
use self::control::LabelData;
use super::action::{Action, Stop};
use super::{
    Abi, Body, Cause, Constant, Definition, Entry, Global, Instruction, JumpId, Mark, ObjectId,
    Operand, Program, Register, Routine, RoutineId, Scalar, Site, Space, Type, Word,
};
use crate::text::Span;

/// The most registers that one value may take.
const VALUE_WORDS: u32 = 1 << 14;
/// The most instructions of a program, and the most registers of all of its functions.
const PROGRAM_SIZE: usize = 1 << 22;
/// The addresses below this are never an object's, so that those near null are known as such.
pub(crate) const FIRST_ADDRESS: u64 = 1 << 16;
/// The least number of unused bytes between two objects.
pub(crate) const GAP: u64 = 16;

/// Names what cannot be lowered, as a noun phrase with code between backticks.
#[derive(Clone, Debug)]
pub(crate) struct Unsupported(pub Cow<'static, str>);

impl Unsupported {
    pub const ILL_TYPED: Self = Self(Cow::Borrowed("an operation whose operands do not fit it"));

    /// An operation, a type or a function, by its name.
    pub fn named(name: &str) -> Self {
        Self(crate::text::quoted(name).into())
    }
}

pub(crate) type Lowered<T = Operand> = Result<T, Unsupported>;

#[derive(Default)]
pub(crate) struct Builder {
    program: Program,
    next_address: u64,
    /// The pointer to each function.
    routines: FxHashMap<String, (RoutineId, Word)>,
    /// The registers of the functions that are finished, and the values that jumps and calls pass.
    spent: usize,
    function: Draft,
}

/// The function that is being built.
#[derive(Default)]
struct Draft {
    routine: Option<RoutineId>,
    start: Site,
    registers: Vec<Word>,
    parameters: Vec<Operand>,
    definitions: Vec<Definition>,
    words: FxHashMap<(u64, Option<ObjectId>), Register>,
    labels: PrimaryMap<Label, LabelData>,
    /// The block that has not ended yet.
    open: Option<Label>,
    /// Each jump, with its source and its target.
    jumps: Vec<(JumpId, Label, Label)>,
    /// The jump to its first block.
    entry: Option<JumpId>,
    /// The operation that is being lowered.
    span: Span,
    /// Whether that has no instruction yet.
    is_step_due: bool,
    /// The number of registers that there were when it started.
    older_registers: Register,
}

/// The program as a whole.
impl Builder {
    pub fn new(abi: Abi) -> Self {
        let program = Program { abi, ..Program::default() };
        Self { program, next_address: FIRST_ADDRESS, ..Self::default() }
    }

    pub fn finish(mut self, entry: Entry) -> Program {
        self.end_function(false);
        Program { entry, ..self.program }
    }

    /// A program that does nothing but say that it cannot be run.
    pub fn refusal(name: &str, span: Span, why: Unsupported) -> Program {
        let mut builder = Self::new(Abi::default());
        let (routine, _) = builder.routine(name);
        builder.start_function(routine, span);
        builder.unsupported(why);
        builder.finish(Entry { routine: Some(routine), ..Entry::default() })
    }

    pub fn abi(&self) -> Abi {
        self.program.abi
    }

    pub fn pointer_type(&self) -> Scalar {
        Scalar::Pointer(self.program.abi.pointer_bits)
    }

    /// Makes an object that is 0 until it is [initialised](Self::initialise), and gives its address.
    pub fn global(&mut self, name: String, span: Span, space: Space, ty: Type, align: u32) -> Word {
        // Shared memory starts at its first bank.
        let align = u64::from(align).max(if space == Space::Shared { 128 } else { GAP });
        let address = self.next_address.checked_next_multiple_of(align).unwrap_or(u64::MAX);
        self.next_address = address.saturating_add(ty.bytes()).saturating_add(GAP);
        let global = Global { name, span, space, address, ty, initial: Constant::ZERO };
        Word { bits: address, mark: Mark::pointer(self.program.globals.push(global)) }
    }

    pub fn initialise(&mut self, global: Word, initial: Constant) {
        if let Some(object) = global.mark.object() {
            self.program.globals[object].initial = initial;
        }
    }

    /// Says that a global's contents are not known, so that a run stops if it uses them.
    pub fn withhold(&mut self, global: Word) {
        if let Some(object) = global.mark.object() {
            self.program.globals[object].space = Space::External;
        }
    }

    /// The function of this name, and its address. Unless it gets a body, it is the library's.
    pub fn routine(&mut self, name: &str) -> (RoutineId, Word) {
        if let Some(&known) = self.routines.get(name) {
            return known;
        }
        let new = self.private_routine(name);
        self.routines.insert(name.to_owned(), new);
        new
    }

    /// A new function that cannot be found by its name, and its address.
    pub fn private_routine(&mut self, name: &str) -> (RoutineId, Word) {
        let id = self.program.routines.push(Routine { name: name.to_owned(), body: None });
        (id, self.global(format!("@{name}"), Span::default(), Space::Code(id), Type::void(), 1))
    }
}

/// One function.
impl Builder {
    /// Starts a function, in its first block.
    pub fn start_function(&mut self, routine: RoutineId, span: Span) {
        self.end_function(false);
        let start = self.program.code.next_key();
        self.function = Draft { routine: Some(routine), start, span, ..Draft::default() };
        let entry = self.label(None);
        self.start_block(entry);
    }

    pub fn parameter(&mut self, ty: Type) -> Lowered {
        let parameter = self.fresh(ty)?;
        self.function.parameters.push(parameter.clone());
        Ok(parameter)
    }

    pub fn end_function(&mut self, is_variadic: bool) {
        let Some(routine) = self.function.routine else { return };
        self.link_blocks();
        let Draft { start, registers, parameters, definitions, .. } =
            std::mem::take(&mut self.function);
        self.spent += registers.len();
        self.program.routines[routine].body =
            Some(Body { start, registers, parameters, is_variadic, definitions });
    }

    /// Starts the step of the operation at `span`. What is added until the next one belongs to it.
    pub fn operation(&mut self, span: Span) {
        self.settle_step();
        self.function.span = span;
        self.function.is_step_due = true;
        self.function.older_registers = self.function.registers.len() as Register;
    }

    /// Has what is added next belong to the declaration at `span`, which is no step.
    pub fn declaration(&mut self, span: Span) {
        self.function.span = span;
    }

    /// Gives an operation that needs no instruction one, so that it is a step.
    fn settle_step(&mut self) {
        if self.function.is_step_due {
            self.emit(Action::Nothing);
        }
    }

    /// Makes a value the result of the operation at hand, and gives the registers that show it.
    pub fn define(&mut self, name: &str, value: Operand) -> Lowered {
        let is_own = value.at >= self.function.older_registers
            && self.function.registers.get(value.at as usize) == Some(&Word::UNSET);
        let operand = if is_own { value } else { self.copy(&value)? };
        self.show(self.function.span, name, &operand);
        Ok(operand)
    }

    /// Has some registers shown as the value with this name, at the operation or block at `span`.
    pub fn show(&mut self, span: Span, name: &str, operand: &Operand) {
        let (name, operand) = (name.to_owned(), operand.clone());
        self.function.definitions.push(Definition { span, name, operand, came_by: None });
    }

    /// Ends any run that comes here.
    pub fn stop(&mut self, stop: Stop) {
        self.emit(Action::Stop(stop));
    }

    pub fn unsupported(&mut self, Unsupported(what): Unsupported) {
        self.stop(Stop::Unsupported(what.into_owned()));
    }

    /// The place of the next instruction.
    pub fn site(&self) -> Site {
        self.program.code.next_key()
    }

    pub fn emit(&mut self, action: Action) {
        let Some(routine) = self.function.routine else { return };
        let (span, starts_step) =
            (self.function.span, std::mem::take(&mut self.function.is_step_due));
        self.program.code.push(Instruction { action, starts_step, span, routine, rank: 0 });
    }

    /// Counts so many more values, and fails once the program is too large.
    fn spend(&mut self, values: usize) -> Lowered<()> {
        self.spent = self.spent.saturating_add(values).min(PROGRAM_SIZE + 1);
        if self.program.code.len().max(self.spent + self.function.registers.len()) > PROGRAM_SIZE {
            return Err(Unsupported("a program of this size".into()));
        }
        Ok(())
    }

    /// Registers that nothing has written. Unlike a value of the text, they may be assigned often.
    pub fn fresh(&mut self, ty: impl Into<Type>) -> Lowered {
        self.constant(ty, &Constant::Filled(Word::UNSET))
    }

    pub fn constant(&mut self, ty: impl Into<Type>, constant: &Constant) -> Lowered {
        self.spend(0)?;
        let (ty, registers) = (ty.into(), &mut self.function.registers);
        if ty.words() > VALUE_WORDS {
            return Err(Unsupported(format!("a value of more than {VALUE_WORDS} words").into()));
        }
        let mut at = registers.len() as Register;
        if let Some(word) = constant.word().filter(|it| ty.words() == 1 && !it.mark.is_tainted()) {
            at = *self.function.words.entry((word.bits, word.mark.object())).or_insert(at);
        }
        if at as usize == registers.len() {
            constant.flatten(&ty, registers);
        }
        Ok(Operand { at, ty })
    }

    /// A number of any type, in each lane.
    pub fn number(&mut self, ty: impl Into<Type>, number: i64) -> Lowered {
        let ty = ty.into();
        let lane = ty.lane().ok_or(Unsupported::ILL_TYPED)?;
        let constant = match lane {
            Scalar::Float(format) => Constant::float(number as f64, format),
            _ => Constant::integer(number, lane.bits()),
        };
        let scalar = self.constant(lane, &constant)?;
        self.splat(ty, &scalar)
    }

    /// Poison or an undefined value, which starts at the operation at hand.
    pub fn tainted(&mut self, ty: impl Into<Type>, cause: Cause) -> Lowered {
        self.constant(ty, &Constant::Filled(Word::tainted(self.site(), cause)))
    }

    /// The word of a scalar that is a constant.
    pub fn known(&self, operand: &Operand) -> Option<Word> {
        let word = self.function.registers.get(operand.at as usize)?;
        Some(*word).filter(|&word| word != Word::UNSET)
    }
}
