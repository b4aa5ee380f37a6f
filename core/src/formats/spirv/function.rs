//! A function of a module: its header, parameters, variables and blocks.

use std::ops::Range;

use spirv::{Decoration, FunctionControl, Op as Opcode, StorageClass};

use super::binary::Binary;
use super::debug;
use super::grammar::{OperandKind, TableId};
use super::ids::Id;
use super::instruction::{Instruction, Operand};
use super::program::{At, MAX_CHAIN, Program, is_pointer};

/// The instructions from an `OpFunction` to its `OpFunctionEnd`.
#[derive(Clone, Copy, Debug)]
pub struct Function<'a> {
    program: &'a Program,
    start: At,
    end: At,
}

/// What a function gives to its caller.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Returns {
    /// Nothing.
    Nothing,
    /// A value.
    Value,
    /// The address of a resource, alone or in a struct. Legalisation has to remove it.
    Alias,
}

impl<'a> Function<'a> {
    pub(super) fn new(program: &'a Program, range: Range<At>) -> Self {
        Self { program, start: range.start, end: range.end }
    }

    /// Where its instructions are in the module.
    pub fn range(self) -> Range<At> {
        self.start..self.end
    }

    /// Its instructions, each with its place.
    pub fn instructions(self) -> impl DoubleEndedIterator<Item = (At, &'a Instruction)> + Clone {
        self.range().zip(&self.program.instructions()[self.range()])
    }

    /// Its `OpFunction`.
    pub fn header(self) -> &'a Instruction {
        &self.program.instructions()[self.start]
    }

    /// Its result id.
    pub fn id(self) -> Id {
        self.header().result().unwrap_or_default()
    }

    /// Its `OpName`, or else the name under which it is entered or linked.
    pub fn name(self) -> Option<String> {
        let linked = || {
            let linkage = self.program.decoration(self.id(), Decoration::LinkageAttributes)?;
            self.program.instructions()[linkage.at].string()
        };
        let entered = || self.entry_points().next()?.string();
        self.program.name(self.id(), None).or_else(entered).or_else(linked)
    }

    /// The type that it returns.
    pub fn return_type(self) -> Id {
        self.header().result_type().unwrap_or_default()
    }

    /// Its `OpTypeFunction`.
    pub fn function_type(self) -> Option<Id> {
        self.header().input(1)
    }

    /// The hints and promises of its header.
    pub fn control(self) -> FunctionControl {
        FunctionControl::from_bits_retain(self.header().input(0).unwrap_or_default())
    }

    /// Its parameters, in order.
    pub fn parameters(self) -> impl Iterator<Item = Id> + Clone {
        let head = self.instructions().map(|(_, it)| it).take_while(|it| !it.is(Opcode::Label));
        head.filter(|it| it.is(Opcode::FunctionParameter)).filter_map(Instruction::result)
    }

    /// Its local variables, which come first in its entry block.
    pub fn variables(self) -> impl Iterator<Item = Id> {
        self.instructions().filter(|(_, it)| it.is_variable()).filter_map(|(_, it)| it.result())
    }

    /// Its blocks, each from its label to its terminator. They can be visited from either end.
    pub fn blocks(self) -> impl DoubleEndedIterator<Item = Range<At>> {
        let ends =
            |(_, it): &(At, &Instruction)| it.is(Opcode::Label) || it.is(Opcode::FunctionEnd);
        let labels = self.instructions().filter(|(_, it)| it.is(Opcode::Label));
        labels.map(move |(start, _)| {
            let mut rest = Self { start: start + 1, ..self }.instructions();
            start..rest.find(ends).map_or(self.end, |(end, _)| end)
        })
    }

    /// The local variables that stand for parameters: the entry block starts each with a copy of
    /// one. Gives each variable with its parameter.
    pub fn parameter_copies(self) -> impl Iterator<Item = (Id, Id)> {
        let program = self.program;
        let is = move |id, opcode| program.definition(id).is_some_and(|it| it.is(opcode));
        let mut written = rustc_hash::FxHashSet::default();
        let entry = &program.instructions()[self.blocks().next().unwrap_or_default()];
        entry.iter().filter(|it| it.is(Opcode::Store)).filter_map(move |store| {
            let (variable, value) = (store.input(0)?, store.input(1)?);
            let is_first = program.defined_at(variable)? > self.start && written.insert(variable);
            let is_copy = is(variable, Opcode::Variable) && is(value, Opcode::FunctionParameter);
            (is_first && is_copy).then_some((variable, value))
        })
    }

    /// Its calls.
    pub fn calls(self) -> impl Iterator<Item = &'a Instruction> {
        self.instructions().map(|(_, it)| it).filter(|it| it.is(Opcode::FunctionCall))
    }

    /// Whether it has no body here.
    pub fn is_declaration(self) -> bool {
        self.blocks().next().is_none()
    }

    /// The `OpEntryPoint`s that name it.
    pub fn entry_points(self) -> impl Iterator<Item = &'a Instruction> {
        self.program.about(self.id()).filter(|it| it.is(Opcode::EntryPoint))
    }

    /// If it is an entry wrapper, the function that the source calls the entry point.
    ///
    /// A stage's entry point has no parameters, so HLSL compilers make one that moves the inputs
    /// and outputs around a call of `src.main` or `@main(…`. OpenCL's wrap a kernel likewise.
    pub fn wrapped(self) -> Option<Self> {
        let entry = self.entry_points().next()?.string()?;
        let mut callees = self.calls().filter_map(|call| self.program.function(call.input(0)?));
        callees.find(|callee| {
            let name = callee.name().unwrap_or_default();
            let prefixes = ["src.", "@", "__clang_ocl_kern_imp_"];
            prefixes.iter().any(|prefix| name.starts_with(prefix)) || name == entry
        })
    }

    /// Whether it is a method: its first parameter is the object.
    pub fn is_member(self) -> bool {
        let first = self.parameters().next().and_then(|id| self.program.name(id, None));
        first.is_some_and(|name| ["param.this", "@this", "this"].contains(&name.as_str()))
    }

    /// Whether it asks not to be inlined.
    pub fn is_no_inline(self) -> bool {
        self.control().contains(FunctionControl::DONT_INLINE)
    }

    /// Whether its result may be computed with less precision.
    pub fn is_relaxed_precision(self) -> bool {
        self.program.has(self.id(), Decoration::RelaxedPrecision)
    }

    /// Whether its result is `precise`. SPIR-V has no such mark for a function, so this says that
    /// it has arithmetic that could be fused, and that all of it is decorated `NoContraction`.
    pub fn is_precise(self) -> bool {
        use Opcode::{Dot, FAdd, FDiv, FMul, FSub, VectorTimesScalar};
        let could_fuse = |it: &&Instruction| {
            [FAdd, FSub, FMul, FDiv, Dot, VectorTimesScalar].iter().any(|&opcode| it.is(opcode))
        };
        let arithmetic = self.instructions().map(|(_, it)| it).filter(could_fuse);
        let mut results = arithmetic.filter_map(Instruction::result).peekable();
        results.peek().is_some()
            && results.all(|id| self.program.has(id, Decoration::NoContraction))
    }

    /// What it gives to its caller.
    pub fn returns(self) -> Returns {
        let mut pending = vec![self.return_type()];
        for _ in 0..MAX_CHAIN {
            let Some(declared) = pending.pop().and_then(|id| self.program.definition(id)) else {
                break;
            };
            if declared.is(Opcode::TypeVoid) {
                return Returns::Nothing;
            } else if is_pointer(declared) && is_resource_class(declared.input(0)) {
                return if self.program.is_kernel { Returns::Value } else { Returns::Alias };
            } else if declared.is(Opcode::TypeStruct) || declared.is(Opcode::TypeArray) {
                pending.extend(declared.in_ids());
            }
        }
        Returns::Value
    }

    /// The module with one more local variable of this pointer type, and the variable's id. It goes
    /// after the other variables, before the entry block's code.
    pub fn with_variable(self, pointer_type: Id) -> Option<(Binary, Id)> {
        let entry = self.blocks().next()?;
        let is_prologue = |&at: &At| {
            let instruction = &self.program.instructions()[at];
            instruction.is_variable() || debug::is_annotation(instruction)
        };
        let prologue = (entry.start + 1..entry.end).take_while(is_prologue);
        let last = prologue.filter(|&at| self.program.instructions()[at].is_variable()).last();

        let mut binary = self.program.binary().clone();
        let id = binary.header.bound;
        binary.header.bound = id.checked_add(1)?;
        let operands = [
            Operand { kind: OperandKind::ResultType, words: &[pointer_type] },
            Operand { kind: OperandKind::Result, words: &[id] },
            Operand {
                kind: OperandKind::Enum(TableId::named("StorageClass")?),
                words: &[StorageClass::Function as u32],
            },
        ];
        let variable = Instruction::new(Opcode::Variable, &operands).ok()?;
        binary.instructions.insert(last.unwrap_or(entry.start) + 1, variable);
        Some((binary, id))
    }
}

fn is_resource_class(class: Option<u32>) -> bool {
    use StorageClass::{StorageBuffer, Uniform, UniformConstant};
    matches!(
        class.and_then(StorageClass::from_u32),
        Some(Uniform | StorageBuffer | UniformConstant)
    )
}
