//! A module's instructions, indexed: what defines each id, and what is said about it.

use std::ops::Range;

use rustc_hash::FxHashMap;
use spirv::{AddressingModel, Decoration, ExecutionModel, MemoryModel, Op as Opcode, StorageClass};

use super::binary::Binary;
use super::function::Function;
use super::grammar::OperandKind;
use super::ids::{Id, IdMap};
use super::instruction::Instruction;
use super::number::bits_of;

/// How many instructions are followed from an id. Only a module with a cycle gets near it.
pub const MAX_CHAIN: usize = 256;

/// An instruction's index in its module.
pub type At = usize;

/// A module with its indexes.
#[derive(Debug)]
pub struct Program {
    binary: Binary,
    definitions: IdMap<At>,
    /// The names, decorations and entry points that mention each id, each with the member meant.
    about: FxHashMap<Id, Vec<(At, Option<u32>)>>,
    /// From each `OpFunction` to its end.
    functions: Vec<Range<At>>,
    /// How pointers are made.
    pub addressing: AddressingModel,
    /// It follows OpenCL's rules for memory, and not a shader's.
    pub is_kernel: bool,
    /// It has a tessellation control stage, whose invocations share their outputs.
    pub shares_outputs: bool,
}

/// A decoration of an id, or of a member of it.
#[derive(Clone, Copy, Debug)]
pub struct Decorated {
    /// The instruction that states it.
    pub at: At,
    /// The member that it is on.
    pub member: Option<u32>,
    /// Which it is.
    pub decoration: Option<Decoration>,
    /// The first word after it.
    pub value: Option<u32>,
}

/// Which rules let a pointer start where it does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Addressing {
    /// It is a variable or a parameter, as logical addressing demands.
    Logical,
    /// It is a buffer's or an opaque object's address that was loaded, returned or chosen. HLSL
    /// compilers write that at first, and legalisation removes it.
    Relaxed,
    /// It is a choice between addresses, which a variable-pointer capability allows.
    Variable,
    /// It is an address like a CPU's.
    Physical,
    /// None do.
    Invalid,
}

impl Program {
    /// Indexes a module.
    pub fn new(binary: Binary) -> Self {
        let mut program = Self {
            binary: Binary::default(),
            definitions: IdMap::new(binary.instructions.len() * 2),
            about: FxHashMap::default(),
            functions: Vec::new(),
            addressing: AddressingModel::Logical,
            is_kernel: false,
            shares_outputs: false,
        };
        let mut in_function = false;
        for (at, instruction) in binary.instructions.iter().enumerate() {
            program.index(at, instruction);
            if instruction.is(Opcode::Function) {
                program.functions.push(at..at);
                in_function = true;
            }
            if let Some(function) = program.functions.last_mut().filter(|_| in_function) {
                function.end = at + 1;
            }
            in_function &= !instruction.is(Opcode::FunctionEnd);
        }
        Self { binary, ..program }
    }

    fn index(&mut self, at: At, instruction: &Instruction) {
        if let Some(id) = instruction.result().filter(|&id| self.definitions.get(id).is_none()) {
            self.definitions.insert(id, at);
        }
        let Some(opcode) = instruction.opcode() else { return };
        let mut note = |id, member| self.about.entry(id).or_default().push((at, member));
        match (opcode, instruction.in_words()) {
            (Opcode::MemoryModel, &[addressing, model]) => {
                self.addressing = AddressingModel::from_u32(addressing).unwrap_or(self.addressing);
                self.is_kernel = model == MemoryModel::OpenCL as u32;
            }
            (Opcode::EntryPoint, &[model, function, ..]) => {
                note(function, None);
                self.shares_outputs |= model == ExecutionModel::TessellationControl as u32;
            }
            (Opcode::GroupDecorate, [_, ids @ ..]) => ids.iter().for_each(|&id| note(id, None)),
            (Opcode::GroupMemberDecorate, [_, pairs @ ..]) => {
                pairs.as_chunks().0.iter().for_each(|&[id, member]| note(id, Some(member)));
            }
            (_, &[id, member, ..]) if is_about_member(instruction) => note(id, Some(member)),
            (Opcode::Name | Opcode::ExecutionMode | Opcode::ExecutionModeId, &[id, ..]) => {
                note(id, None);
            }
            (_, &[id, ..]) if opcode.is_annotation() => note(id, None),
            _ => {}
        }
    }

    /// The module itself.
    pub fn binary(&self) -> &Binary {
        &self.binary
    }

    /// Its instructions, in order.
    pub fn instructions(&self) -> &[Instruction] {
        &self.binary.instructions
    }

    /// The instructions before its first function.
    pub fn globals(&self) -> &[Instruction] {
        let end = self.functions.first().map_or(self.instructions().len(), |first| first.start);
        &self.instructions()[..end]
    }

    /// Its functions, declarations too.
    pub fn functions(&self) -> impl Iterator<Item = Function<'_>> {
        self.functions.iter().map(|range| Function::new(self, range.clone()))
    }

    /// The function that an instruction is part of.
    pub fn function_at(&self, at: At) -> Option<Function<'_>> {
        let range = self.functions.get(self.functions.partition_point(|range| range.end <= at))?;
        range.contains(&at).then(|| Function::new(self, range.clone()))
    }

    /// The function with this id.
    pub fn function(&self, id: Id) -> Option<Function<'_>> {
        self.function_at(self.defined_at(id)?).filter(|function| function.id() == id)
    }

    /// Where `id` is defined.
    pub fn defined_at(&self, id: Id) -> Option<At> {
        self.definitions.get(id).copied()
    }

    /// The instruction that defines `id`.
    pub fn definition(&self, id: Id) -> Option<&Instruction> {
        self.defined_at(id).map(|at| &self.instructions()[at])
    }

    /// The instruction that declares the type of `id`.
    pub fn type_of(&self, id: Id) -> Option<&Instruction> {
        self.definition(self.definition(id)?.result_type()?)
    }

    /// The storage class that `id` points into, if it is a pointer.
    pub fn storage_class(&self, id: Id) -> Option<u32> {
        self.type_of(id).filter(|declaration| is_pointer(declaration))?.input(0)
    }

    /// The value of an integer constant, taken as signed.
    pub fn integer(&self, id: Id) -> Option<i64> {
        let constant = self.definition(id)?;
        let width = self.type_of(id).filter(|declared| declared.is(Opcode::TypeInt))?.input(0)?;
        let unused = 64u32.checked_sub(width).filter(|&unused| unused < 64)?;
        match constant.opcode()? {
            Opcode::Constant => Some((bits_of(constant.in_words()) << unused) as i64 >> unused),
            Opcode::ConstantNull => Some(0),
            _ => None,
        }
    }

    /// The names, decorations, entry points and execution modes that are about `id` as a whole.
    pub fn about(&self, id: Id) -> impl Iterator<Item = &Instruction> {
        let whole = self.notes(id).filter(|(_, member)| member.is_none());
        whole.map(|(at, _)| &self.instructions()[at])
    }

    fn notes(&self, id: Id) -> impl Iterator<Item = (At, Option<u32>)> {
        self.about.get(&id).into_iter().flatten().copied()
    }

    /// The `OpName` of `id`, or of one of its members.
    pub fn name(&self, id: Id, member: Option<u32>) -> Option<String> {
        let notes = self.notes(id).filter(|note| note.1 == member);
        let mut notes = notes.map(|(at, _)| &self.instructions()[at]);
        let name = notes.find(|note| note.is(Opcode::Name) || note.is(Opcode::MemberName))?;
        name.string().filter(|name| !name.is_empty())
    }

    /// The decorations of `id` and of its members, those that it has from groups too.
    pub fn decorations(&self, id: Id) -> impl Iterator<Item = Decorated> {
        self.notes(id).flat_map(move |(at, member)| {
            let instruction = &self.instructions()[at];
            let group = instruction.input(0).filter(|_| instruction.name().starts_with("OpGroup"));
            let of_group = group.into_iter().flat_map(|group| self.notes(group)).map(|note| note.0);
            std::iter::once(at).chain(of_group).filter_map(move |at| self.decorated(at, member))
        })
    }

    fn decorated(&self, at: At, member: Option<u32>) -> Option<Decorated> {
        let instruction = Some(&self.instructions()[at]).filter(|each| each.is_decoration())?;
        let mut operands =
            instruction.in_operands().skip(1 + is_about_member(instruction) as usize);
        let first = operands.next().filter(|_| !instruction.name().starts_with("OpGroup"))?;
        let value =
            operands.next().filter(|next| next.kind != OperandKind::Raw).map(|next| next.word());
        Some(Decorated { at, member, decoration: Decoration::from_u32(first.word()), value })
    }

    /// This decoration of `id` itself.
    pub fn decoration(&self, id: Id, decoration: Decoration) -> Option<Decorated> {
        self.decorations(id)
            .find(|each| each.decoration == Some(decoration) && each.member.is_none())
    }

    /// Whether `id` itself has this decoration.
    pub fn has(&self, id: Id, decoration: Decoration) -> bool {
        self.decoration(id, decoration).is_some()
    }

    /// The type that is left of a type without its pointer and its arrays.
    pub fn element_type(&self, type_id: Id) -> Option<&Instruction> {
        let inner = |outer: &&Instruction| match outer.opcode()? {
            Opcode::TypePointer => self.definition(outer.input(1)?),
            Opcode::TypeArray | Opcode::TypeRuntimeArray => self.definition(outer.input(0)?),
            _ => None,
        };
        std::iter::successors(self.definition(type_id), inner).take(MAX_CHAIN).last()
    }

    /// The pointer that `pointer` is derived from by access chains, copies and casts alone.
    pub fn base_address(&self, pointer: Id) -> Id {
        let derived_from = |&id: &Id| {
            let instruction = self.definition(id)?;
            let base = match instruction.opcode()? {
                Opcode::CopyObject | Opcode::ImageTexelPointer => instruction.input(0),
                _ if is_pointer_cast(instruction) => instruction.input(0),
                _ => AccessChain::of(instruction).map(|chain| chain.base),
            };
            base.filter(|&base| self.storage_class(base).is_some())
        };
        std::iter::successors(Some(pointer), derived_from).take(MAX_CHAIN).last().unwrap_or(pointer)
    }

    /// Which rules allow `base` to be a [base address](Self::base_address).
    pub fn addressing_of(&self, base: Id) -> Addressing {
        use spirv::Capability::{VariablePointers, VariablePointersStorageBuffer};
        let is_declared = |it: &Instruction| it.is_variable() || it.is(Opcode::FunctionParameter);
        let allows = |capability: spirv::Capability| {
            let mut declared = self.globals().iter().take_while(|it| it.is(Opcode::Capability));
            declared.any(|it| it.input(0) == Some(capability as u32))
        };
        let is_physical =
            matches!(self.addressing, AddressingModel::Physical32 | AddressingModel::Physical64);
        match self.storage_class(base).and_then(StorageClass::from_u32) {
            _ if is_physical => Addressing::Physical,
            Some(StorageClass::PhysicalStorageBuffer) => Addressing::Physical,
            _ if self.definition(base).is_some_and(is_declared) => Addressing::Logical,
            Some(StorageClass::StorageBuffer) if allows(VariablePointersStorageBuffer) => {
                Addressing::Variable
            }
            Some(StorageClass::StorageBuffer | StorageClass::Workgroup)
                if allows(VariablePointers) =>
            {
                Addressing::Variable
            }
            Some(
                StorageClass::Uniform | StorageClass::StorageBuffer | StorageClass::UniformConstant,
            ) => Addressing::Relaxed,
            _ => Addressing::Invalid,
        }
    }
}

/// The parts of any kind of access chain.
#[derive(Clone, Copy, Debug)]
pub struct AccessChain<'a> {
    /// The pointer that it starts from.
    pub base: Id,
    /// What that is taken to point to, if its own type does not say.
    pub base_type: Option<Id>,
    /// How many whole objects it steps over first.
    pub element: Option<Id>,
    /// The member or element that it picks at each level.
    pub indices: &'a [Id],
    /// It is promised to stay inside the object.
    pub in_bounds: bool,
}

impl<'a> AccessChain<'a> {
    /// The parts of `instruction`, if it is an access chain.
    pub fn of(instruction: &'a Instruction) -> Option<Self> {
        let name = instruction.name();
        let form = name.trim_end_matches("KHR").strip_suffix("AccessChain")?;
        let mut words = instruction.in_words();
        let mut take = |is_there: bool| is_there.then(|| words.split_off_first().copied())?;
        let base_type = take(form.contains("Untyped"));
        let (base, element) = (take(true)?, take(form.contains("Ptr")));
        Some(Self {
            base,
            base_type,
            element,
            indices: words,
            in_bounds: form.contains("InBounds"),
        })
    }
}

/// Whether it declares a pointer type.
pub fn is_pointer(declaration: &Instruction) -> bool {
    declaration.is(Opcode::TypePointer) || declaration.is(Opcode::TypeUntypedPointerKHR)
}

/// Whether, given a pointer, it gives the same address with another type.
pub fn is_pointer_cast(instruction: &Instruction) -> bool {
    use Opcode::{Bitcast, GenericCastToPtr, GenericCastToPtrExplicit, PtrCastToGeneric};
    let casts = [Bitcast, PtrCastToGeneric, GenericCastToPtr, GenericCastToPtrExplicit];
    casts.iter().any(|&cast| instruction.is(cast))
}

fn is_about_member(instruction: &Instruction) -> bool {
    use Opcode::{MemberDecorate, MemberDecorateIdEXT, MemberDecorateString, MemberName};
    let opcodes = [MemberName, MemberDecorate, MemberDecorateString, MemberDecorateIdEXT];
    opcodes.iter().any(|&opcode| instruction.is(opcode))
}
