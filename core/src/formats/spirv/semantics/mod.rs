//! What SPIR-V does when it runs, as one workgroup of a compute shader or of an OpenCL kernel.
//!
//! A run's arguments are the first function's parameters, and then the module's buffers.
//! Specialisation constants have their default values. What cannot be lowered stops only a run
//! that reaches it.

mod arithmetic;
mod built_ins;
mod composites;
mod constants;
mod extended;
mod floats;
mod functions;
mod memory;
mod packing;
mod subgroups;
mod types;
mod variables;

use rustc_hash::FxHashMap;
use spirv::Op as Opcode;

use self::types::Declarations;
use super::SpirvModule;
use super::function::Function;
use super::ids::Id;
use super::instruction::Instruction;
use super::layout::Place;
use super::program::{AccessChain, Program as Indexed};
use crate::program::builder::{Builder, Lowered, Unsupported};
use crate::program::{Abi, Cause, Entry, Operand, Program, RoutineId, Type, Word};

struct Lowering<'a> {
    module: &'a SpirvModule,
    source: &'a Indexed,
    declarations: Declarations<'a>,
    builder: Builder,
    /// The address of each function that is called, and of each variable that all threads share.
    addresses: FxHashMap<Id, Word>,
    /// The functions that are called, and are yet to be lowered.
    pending: Vec<(RoutineId, Function<'a>)>,
    /// The variables that the first function is given or makes. Each call passes them on.
    passed: Vec<Id>,
    /// Why each of the module's other variables cannot be used.
    unusable: FxHashMap<Id, Unsupported>,
    /// Whether something asks which thread it is, or waits for others.
    has_threads: bool,
    /// Whether an `OpMemoryBarrier` may order `Workgroup` memory, once that has been needed.
    fences_shared: Option<bool>,
    /// The values of the function at hand.
    values: FxHashMap<Id, Operand>,
    /// What its access chains point to.
    places: FxHashMap<Id, Place>,
}

/// The instruction that is being lowered.
struct Operation<'a> {
    instruction: &'a Instruction,
    opcode: Opcode,
    /// The words of its in-operands.
    words: &'a [u32],
    /// Its result's type.
    ty: Type,
}

impl Operation<'_> {
    fn word(&self, index: usize) -> Lowered<u32> {
        self.words.get(index).copied().ok_or(Unsupported::ILL_TYPED)
    }

    fn unknown(&self) -> Unsupported {
        let extended = self.instruction.extended();
        Unsupported::named(extended.map_or(self.instruction.name(), |(_, entry)| entry.name))
    }
}

/// The program that starts at the function at `index` among the module's symbols.
pub(super) fn lower(module: &SpirvModule, index: usize) -> Option<Program> {
    let (source, symbol) = (&module.program, module.symbols.get(index)?);
    let first = source.function_at(module.headers[index])?;
    let declarations = Declarations::new(source);
    let builder = Builder::new(Abi { pointer_bits: declarations.pointer_bits, ..Abi::default() });
    let (addresses, pending, passed, unusable, has_threads, values, places) = Default::default();
    let mut lowering = Lowering {
        module,
        source,
        declarations,
        builder,
        addresses,
        pending,
        passed,
        unusable,
        has_threads,
        fences_shared: None,
        values,
        places,
    };
    let (routine, _) = lowering.builder.private_routine(&symbol.name);
    let mut parameters = Vec::new();
    lowering.function(routine, first, |this| this.take_arguments(first, &mut parameters));
    while let Some((routine, callee)) = lowering.pending.pop() {
        lowering.function(routine, callee, |this| this.take_from_caller(callee, first));
    }
    let kernel = lowering.kernel(first);
    Some(lowering.builder.finish(Entry {
        routine: Some(routine),
        parameters,
        kernel,
        ..Entry::default()
    }))
}

impl<'a> Lowering<'a> {
    fn read(&self, instruction: &'a Instruction) -> Lowered<Operation<'a>> {
        let opcode = instruction.opcode().ok_or_else(|| Unsupported::named(instruction.name()))?;
        let ty = instruction
            .result_type()
            .map_or(Ok(Type::void()), |id| self.declarations.value_type(id))?;
        Ok(Operation { instruction, opcode, words: instruction.in_words(), ty })
    }

    fn value(&mut self, id: Id) -> Lowered {
        self.has_threads |= built_ins::is_position(self.source, id);
        if let Some(known) = self.values.get(&id) {
            return Ok(known.clone());
        }
        let is_global =
            self.source.defined_at(id).is_some_and(|at| self.source.function_at(at).is_none());
        let Some(definition) = self.source.definition(id).filter(|_| is_global) else {
            let name = crate::text::quoted(&self.module.written(id));
            return Err(Unsupported(
                format!("a use of {name} that its definition does not dominate").into(),
            ));
        };
        let Operation { opcode, ty, .. } = self.read(definition)?;
        let value = match opcode {
            Opcode::Undef => self.builder.tainted(ty, Cause::UndefinedConstant)?,
            Opcode::Variable => {
                let address = self.shared_variable(id)?;
                self.builder.constant(ty, &address.into())?
            }
            _ => {
                let constant = self.declarations.constant(id, &ty)?;
                self.builder.constant(ty, &constant)?
            }
        };
        self.values.insert(id, value.clone());
        Ok(value)
    }

    fn operands(&mut self, ids: &[Id]) -> Lowered<Vec<Operand>> {
        ids.iter().map(|&id| self.value(id)).collect()
    }

    /// Lowers an instruction that is no phi, and does not end its block.
    fn operation(&mut self, operation: &Operation<'a>) -> Lowered<Option<Operand>> {
        use Opcode::*;
        let name = operation.instruction.name();
        Ok(Some(match operation.opcode {
            Nop | SelectionMerge | LoopMerge | MemoryBarrier | AssumeTrueKHR => return Ok(None),
            ControlBarrier => return self.barrier(operation).map(|()| None),
            Store | CopyMemory | CopyMemorySized | LifetimeStart | LifetimeStop | AtomicStore => {
                return self.write(operation).map(|()| None);
            }
            ExtInst => return self.extended(operation),
            Undef => self.builder.tainted(operation.ty.clone(), Cause::UndefinedConstant)?,
            Variable => self.own_variable(operation.instruction)?,
            Load => self.load(operation.word(0)?)?,
            ArrayLength => self.array_length(operation)?,
            FunctionCall => self.call(operation)?,
            CompositeExtract | CompositeInsert | VectorShuffle => self.pick(operation)?,
            _ if let Some(chain) = self::AccessChain::of(operation.instruction) => {
                self.access_chain(operation, chain)?
            }
            _ if operation.instruction.is_atomic() => self.atomic(operation)?,
            _ if name.starts_with("OpGroupNonUniform") => self.subgroup(operation)?,
            _ if operation.instruction.result_type().is_none() => return Err(operation.unknown()),
            _ => self.compute(operation)?,
        }))
    }
}
