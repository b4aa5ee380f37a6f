//! Which declarations stand for the same memory, whatever they are decorated with.
//!
//! The specification lets a consumer assume that declarations without `Aliased` are apart. Compilers
//! leave that decoration out even where the module shows that they are not: two blocks on one
//! binding, or a variable that is passed to a function which also names it.

use rustc_hash::{FxHashMap, FxHashSet};
use spirv::{Decoration, Op as Opcode, StorageClass};

use crate::formats::spirv::ids::Id;
use crate::formats::spirv::instruction::Instruction;
use crate::formats::spirv::program::Program;
use crate::ir::meaning::{Binding, Resource, Storage};

/// A parameter that is traced to more declarations than this may be any.
const MAX_SOURCES: usize = 64;
/// `OpTypeImage`'s word for an image that is only ever sampled.
const SAMPLED: u32 = 1;

/// What a module's bindings and calls say of its declarations.
#[derive(Debug, Default)]
pub struct Sharing {
    /// The binding of each writable kind of resource.
    bindings: FxHashMap<Id, Binding>,
    /// How many variables are on each of them.
    crowds: FxHashMap<Binding, usize>,
    /// The base addresses of what calls pass for each pointer parameter.
    passed: FxHashMap<Id, FxHashSet<Id>>,
}

impl Sharing {
    pub fn new(program: &Program) -> Self {
        let mut sharing = Self::default();
        for instruction in program.instructions() {
            if instruction.is(Opcode::FunctionCall) {
                sharing.add_call(program, instruction);
            } else if instruction.is_variable()
                && let Some(variable) = instruction.result()
                && let Some(binding) = binding_of(program, variable)
            {
                sharing.bindings.insert(variable, binding);
                *sharing.crowds.entry(binding).or_default() += 1;
            }
        }
        sharing
    }

    fn add_call(&mut self, program: &Program, call: &Instruction) {
        let [callee, ref arguments @ ..] = *call.in_words() else { return };
        let Some(callee) = program.function(callee) else { return };
        for (parameter, &argument) in callee.parameters().zip(arguments) {
            if program.storage_class(argument).is_some() {
                self.passed.entry(parameter).or_default().insert(program.base_address(argument));
            }
        }
    }

    /// Whether another variable is on the same binding, or a call passes something for it.
    pub fn is_shared(&self, declaration: Id) -> bool {
        self.passed.contains_key(&declaration)
            || self.bindings.get(&declaration).is_some_and(|binding| self.crowds[binding] > 1)
    }

    /// What a variable or a shader's parameter may share with others.
    pub fn storage(&self, program: &Program, declaration: Id) -> Vec<Storage> {
        let (mut sources, mut storage) = (vec![declaration], Vec::new());
        let mut next = 0;
        while let Some(&source) = sources.get(next) {
            next += 1;
            let Some(definition) = program.definition(source) else { continue };
            if definition.is_variable() {
                storage.extend(self.bindings.get(&source).copied().map(Storage::Bound));
            } else if !definition.is(Opcode::FunctionParameter) {
                return vec![Storage::Passed(None)];
            }
            storage.push(Storage::Passed(Some(source)));
            for &base in self.passed.get(&source).into_iter().flatten() {
                if sources.len() > MAX_SOURCES {
                    return vec![Storage::Passed(None)];
                } else if !sources.contains(&base) {
                    sources.push(base);
                }
            }
        }
        storage
    }
}

/// Where a variable is bound, if it is of a kind that can be written.
fn binding_of(program: &Program, variable: Id) -> Option<Binding> {
    let resource = match StorageClass::from_u32(program.storage_class(variable)?)? {
        StorageClass::StorageBuffer => Resource::Buffer,
        StorageClass::Uniform if !is_uniform_block(program, variable) => Resource::Buffer,
        StorageClass::UniformConstant
            if held_type(program, variable)?.is(Opcode::TypeImage)
                && !is_sampled(program, variable) =>
        {
            Resource::Image
        }
        StorageClass::AtomicCounter => Resource::Counters,
        _ => return None,
    };
    let number = |decoration| program.decoration(variable, decoration)?.value;
    let set = number(Decoration::DescriptorSet).unwrap_or(0);
    Some(Binding { set, number: number(Decoration::Binding)?, resource })
}

/// The type that a variable holds, or holds an array of.
pub fn held_type(program: &Program, variable: Id) -> Option<&Instruction> {
    program.element_type(program.definition(variable)?.result_type()?)
}

/// Whether a variable of the `Uniform` class is a uniform buffer, and not an old storage buffer.
pub fn is_uniform_block(program: &Program, variable: Id) -> bool {
    let block = held_type(program, variable).and_then(Instruction::result);
    block.is_some_and(|block| program.has(block, Decoration::Block))
}

/// Whether a variable holds images that are only ever sampled.
pub fn is_sampled(program: &Program, variable: Id) -> bool {
    held_type(program, variable)
        .is_some_and(|it| it.is(Opcode::TypeSampledImage) || it.input(5) == Some(SAMPLED))
}
