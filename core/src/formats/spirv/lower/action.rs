//! What an instruction does to memory, in terms of ids.
//!
//! Beyond the instructions that are named here, one may read and write through its pointers and
//! read its images. One that has no result and is given nothing to act on must be there for some
//! other effect, and so may touch anything; so may one that the grammar lacks.

use spirv::{ImageOperands, MemoryAccess, MemorySemantics, Op as Opcode, StorageClass};

use super::spaces::Semantics;
use crate::formats::spirv::grammar::OperandKind;
use crate::formats::spirv::ids::Id;
use crate::formats::spirv::instruction::Instruction;
use crate::formats::spirv::layout::Qualifiers;
use crate::formats::spirv::program::{AccessChain, MAX_CHAIN, Program, is_pointer_cast};
use crate::ir::meaning::{ModRef, Role};

/// Some memory that an instruction can name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum MemoryTarget {
    /// What this pointer points to.
    Pointer(Id),
    /// The texels of the images in this variable, or else of any image.
    Texels(Option<Id>),
    /// Every `Output` variable.
    Outputs,
}

/// One access through one pointer.
#[derive(Clone, Copy, Debug)]
pub struct Single {
    pub pointer: Id,
    pub how: ModRef,
    /// The value that is written.
    pub stored: Option<Id>,
    /// Those that the instruction itself gives.
    pub qualifiers: Qualifiers,
    /// Present if it is atomic.
    pub semantics: Option<Semantics>,
}

/// Anything that is not one access, a barrier or a call.
#[derive(Clone, Debug, Default)]
pub struct Compound {
    pub touches: Vec<(MemoryTarget, ModRef)>,
    /// What it may do to all other memory that is not a local variable.
    pub elsewhere: ModRef,
    /// It touches what each pointer points to and nothing around that.
    pub is_exact: bool,
    /// Those that the instruction itself gives.
    pub qualifiers: Qualifiers,
    /// What its images can be traced to: ideally, variables or parameters.
    pub images: Vec<Id>,
    pub role: Role,
}

/// What an instruction does to memory.
#[derive(Clone, Debug)]
pub enum Action<'a> {
    None,
    Single(Single),
    Compound(Compound),
    Barrier(Semantics),
    /// Calls this function with these arguments.
    Call(Id, &'a [Id]),
    Unknown,
}

impl<'a> Action<'a> {
    pub fn of(program: &Program, instruction: &'a Instruction) -> Self {
        let Some(entry) = instruction.entry() else { return Self::Unknown };
        let qualifiers = qualifiers(instruction);
        let single =
            |pointer, how, stored| Single { pointer, how, stored, qualifiers, semantics: None };
        let exact = |touches, role| {
            Self::Compound(Compound {
                touches,
                is_exact: true,
                qualifiers,
                role,
                ..Compound::default()
            })
        };
        let (read, write) = (ModRef::READ, ModRef::WRITE);
        let at = MemoryTarget::Pointer;
        match (entry.name, instruction.in_words()) {
            ("OpLoad", &[pointer, ..]) => Self::Single(single(pointer, read, None)),
            ("OpStore", &[pointer, value, ..]) => Self::Single(single(pointer, write, Some(value))),
            ("OpVariable", &[_, value]) | ("OpUntypedVariableKHR", &[_, _, value]) => {
                Self::Single(single(instruction.result().unwrap_or_default(), write, Some(value)))
            }
            (_, &[pointer, _, semantics, ref rest @ ..]) if instruction.is_atomic() => {
                let semantics = Semantics::of(program, Some(semantics));
                let (how, stored) = match entry.name {
                    "OpAtomicLoad" => (read, None),
                    _ if instruction.is_atomic_with_load() => (read | write, None),
                    _ => (write, rest.first().copied()),
                };
                let mut qualifiers = Qualifiers::COHERENT;
                qualifiers
                    .set(Qualifiers::VOLATILE, semantics.0.contains(MemorySemantics::VOLATILE));
                Self::Single(Single {
                    pointer,
                    how,
                    stored,
                    qualifiers,
                    semantics: Some(semantics),
                })
            }
            ("OpCopyMemory", &[to, from, ..]) => {
                exact(vec![(at(to), write), (at(from), read)], Role::Ordinary)
            }
            ("OpLifetimeStart", &[object, _]) => {
                exact(vec![(at(object), read | write)], Role::LifetimeStart(0))
            }
            ("OpLifetimeStop", &[object, _]) => {
                exact(vec![(at(object), read | write)], Role::LifetimeEnd(0))
            }
            ("OpFunctionCall", &[callee, ref arguments @ ..]) => Self::Call(callee, arguments),
            _ => barrier(program, instruction).unwrap_or_else(|| compound(program, instruction)),
        }
    }
}

fn barrier(program: &Program, instruction: &Instruction) -> Option<Action<'static>> {
    let name = instruction.name();
    let is_control = name.starts_with("OpControlBarrier");
    let mut semantics = if name.ends_with("InvocationInterlockEXT") {
        Semantics(MemorySemantics::UNIFORM_MEMORY | MemorySemantics::IMAGE_MEMORY)
    } else if is_control || name == "OpMemoryBarrier" || name == "OpMemoryNamedBarrier" {
        Semantics::of(program, instruction.in_ids().last())
    } else {
        return None;
    };
    if is_control && program.shares_outputs {
        semantics.0 |= MemorySemantics::OUTPUT_MEMORY;
    }
    Some(if semantics.spaces().is_empty() { Action::None } else { Action::Barrier(semantics) })
}

fn compound(program: &Program, instruction: &Instruction) -> Action<'static> {
    let name = instruction.extended().map_or(instruction.name(), |(_, entry)| entry.name);
    if only_computes(program, instruction) {
        return Action::None;
    }
    let mut compound = Compound { qualifiers: qualifiers(instruction), ..Compound::default() };
    for id in instruction.in_ids() {
        let nth = compound.touches.len();
        if program.storage_class(id).is_some() {
            compound.touches.push((MemoryTarget::Pointer(id), pointer_access(name, nth)));
        } else if is_image(program, id) {
            compound.images.push(image_source(program, id));
            let how = if instruction.result().is_some() { ModRef::READ } else { ModRef::WRITE };
            compound.touches.push((MemoryTarget::Texels(image_variable(program, id)), how));
        }
    }
    let mentions = |words: &[&str]| words.iter().any(|word| name.contains(word));
    if mentions(&["EmitVertex", "EmitStreamVertex"]) {
        // The outputs are sent on, and are undefined afterwards.
        compound.touches.push((MemoryTarget::Outputs, ModRef::all()));
    } else if mentions(&["OpTrace", "Execute", "ReportIntersection", "Call", "Pipe", "Enqueue"])
        || mentions(&["HitObjectTrace", "WaitEvents", "EmitMeshTasks", "TaskSequence"])
        || compound.touches.is_empty() && instruction.result().is_none()
    {
        compound.elsewhere = ModRef::all();
    } else if compound.touches.is_empty() {
        return Action::None;
    }
    Action::Compound(compound)
}

/// What the instruction called `name` does through the `nth` of its pointers.
fn pointer_access(name: &str, nth: usize) -> ModRef {
    let mentions = |words: &[&str]| words.iter().any(|word| name.contains(word));
    if mentions(&["CopyMemory", "AsyncCopy"]) {
        [ModRef::WRITE, ModRef::READ].get(nth).copied().unwrap_or(ModRef::all())
    } else if mentions(&["LoadTensor", "BlockLoad"]) {
        ModRef::all()
    } else if mentions(&["Load", "vload", "Interpolate", "refetch", "RayQueryGet"]) {
        ModRef::READ
    } else if mentions(&["Store", "vstore", "Modf", "modf", "Frexp", "frexp", "fract", "sincos"]) {
        ModRef::WRITE
    } else {
        ModRef::all()
    }
}

/// Whether it leaves memory alone, although it may take a pointer or an image, or have no result.
fn only_computes(program: &Program, instruction: &Instruction) -> bool {
    const NAMES: &str = "Nop Variable UntypedVariableKHR CopyObject ImageTexelPointer Select \
        UntypedImageTexelPointerEXT RawAccessChainNV ArrayLength UntypedArrayLengthKHR PtrEqual \
        PtrNotEqual PtrDiff ConvertPtrToU SizeOf GenericPtrMemSemantics CompositeConstruct \
        CompositeInsert SampledImage Image EndPrimitive EndStreamPrimitive SetMeshOutputsEXT \
        DemoteToHelperInvocation AssumeTrueKHR LoopControlINTEL";
    let name = instruction.name().trim_start_matches("Op");
    let set = instruction.input(0).filter(|_| instruction.is_extended());
    let set = set.and_then(|set| program.definition(set)?.string());
    set.is_some_and(|set| set.starts_with("NonSemantic.") || set.contains("DebugInfo"))
        || instruction.has_labels()
        || instruction.is_terminator() && !instruction.is(Opcode::EmitMeshTasksEXT)
        || name.starts_with("ImageQuery")
        || is_pointer_cast(instruction)
        || AccessChain::of(instruction).is_some()
        || instruction.is(Opcode::Line)
        || instruction.is(Opcode::NoLine)
        || NAMES.split(' ').any(|each| each == name)
}

/// What its memory operands or image operands say.
fn qualifiers(instruction: &Instruction) -> Qualifiers {
    let mut qualifiers = Qualifiers::empty();
    for operand in instruction.in_operands() {
        let OperandKind::Mask(table) = operand.kind else { continue };
        let bits = match table.table().name {
            "MemoryAccess" => {
                [MemoryAccess::VOLATILE, MemoryAccess::MAKE_POINTER_VISIBLE].map(|it| it.bits())
            }
            "ImageOperands" => [ImageOperands::VOLATILE_TEXEL, ImageOperands::MAKE_TEXEL_VISIBLE]
                .map(|it| it.bits()),
            _ => continue,
        };
        let meant = bits.into_iter().zip([Qualifiers::VOLATILE, Qualifiers::COHERENT]);
        qualifiers.extend(meant.filter(|(bit, _)| operand.word() & bit != 0).map(|it| it.1));
    }
    qualifiers
}

fn is_image(program: &Program, id: Id) -> bool {
    program
        .type_of(id)
        .is_some_and(|it| it.is(Opcode::TypeImage) || it.is(Opcode::TypeSampledImage))
}

/// The descriptor variable that an image, or a pointer to one, comes from.
pub fn image_variable(program: &Program, image: Id) -> Option<Id> {
    let source = image_source(program, image);
    let is_descriptor = program.storage_class(source) == Some(StorageClass::UniformConstant as u32);
    (is_descriptor && program.definition(source)?.is_variable()).then_some(source)
}

/// How far back an image can be traced: ideally, to a variable or a parameter.
fn image_source(program: &Program, image: Id) -> Id {
    let source = |&id: &Id| {
        let instruction = program.definition(id)?;
        match instruction.opcode()? {
            Opcode::Load | Opcode::SampledImage | Opcode::Image | Opcode::CopyObject => {
                instruction.input(0)
            }
            _ => Some(program.base_address(id)).filter(|&base| base != id),
        }
    };
    std::iter::successors(Some(image), source).take(MAX_CHAIN).last().unwrap_or(image)
}
