//! The shape of a workgroup, the variables that say which of its threads this is, and its barriers.

use spirv::{
    BuiltIn, Decoration, ExecutionMode, ExecutionModel, MemorySemantics, Op as Opcode, Scope,
};

use super::{Lowering, Operation};
use crate::formats::spirv::function::Function;
use crate::formats::spirv::ids::Id;
use crate::formats::spirv::instruction::Instruction;
use crate::formats::spirv::program::Program;
use crate::program::action::{Action, IntegerOp, Position, Sign};
use crate::program::builder::{Builder, Lowered, Unsupported};
use crate::program::{Kernel, Operand, Scalar, Type};

/// The threads of a subgroup.
pub const SUBGROUP_SIZE: u32 = 32;
const COUNT: Scalar = Scalar::Integer(32);

/// Computes one component of a built-in variable.
type Formula = fn(&mut Builder, usize) -> Lowered;

fn formula(source: &Program, id: Id) -> Option<Formula> {
    Some(match built_in(source, id)? {
        BuiltIn::LocalInvocationId => |builder, axis| builder.position(Position::Thread(axis)),
        BuiltIn::WorkgroupId => |builder, axis| builder.position(Position::Block(axis)),
        BuiltIn::NumWorkgroups => |builder, axis| builder.position(Position::GridSize(axis)),
        BuiltIn::WorkgroupSize | BuiltIn::EnqueuedWorkgroupSize => {
            |builder, axis| builder.position(Position::BlockSize(axis))
        }
        BuiltIn::GlobalOffset => |builder, _| builder.number(COUNT, 0),
        BuiltIn::GlobalSize => |builder, axis| {
            let groups = builder.position(Position::GridSize(axis))?;
            times_size(builder, &groups, axis)
        },
        BuiltIn::GlobalInvocationId => |builder, axis| {
            let group = builder.position(Position::Block(axis))?;
            thread_after(builder, &group, axis)
        },
        BuiltIn::LocalInvocationIndex => |builder, _| local_index(builder),
        BuiltIn::SubgroupSize | BuiltIn::SubgroupMaxSize => {
            |builder, _| builder.number(COUNT, SUBGROUP_SIZE.into())
        }
        BuiltIn::SubgroupLocalInvocationId => |builder, _| builder.position(Position::Lane),
        BuiltIn::SubgroupId => |builder, _| {
            let index = local_index(builder)?;
            builder.with_number(IntegerOp::Divide(Sign::Unsigned), &index, SUBGROUP_SIZE.into())
        },
        BuiltIn::NumSubgroups => |builder, _| {
            let (one, size) =
                (builder.number(COUNT, 1)?, builder.number(COUNT, SUBGROUP_SIZE.into())?);
            let threads =
                (0..3).try_fold(one, |so_far, axis| times_size(builder, &so_far, axis))?;
            builder.rounded_quotient(Sign::Unsigned, true, &threads, &size)
        },
        _ => return None,
    })
}

fn built_in(source: &Program, id: Id) -> Option<BuiltIn> {
    BuiltIn::from_u32(source.decoration(id, Decoration::BuiltIn)?.value?)
}

fn times_size(builder: &mut Builder, count: &Operand, axis: usize) -> Lowered {
    let size = builder.position(Position::BlockSize(axis))?;
    builder.plain(IntegerOp::MULTIPLY, count, &size)
}

/// A thread's place along an axis, after so many whole workgroups.
fn thread_after(builder: &mut Builder, count: &Operand, axis: usize) -> Lowered {
    let (before, own) =
        (times_size(builder, count, axis)?, builder.position(Position::Thread(axis))?);
    builder.plain(IntegerOp::ADD, &before, &own)
}

fn local_index(builder: &mut Builder) -> Lowered {
    let plane = builder.position(Position::Thread(2))?;
    [1, 0].into_iter().try_fold(plane, |outer, axis| thread_after(builder, &outer, axis))
}

/// Whether an id is a variable that says which thread this is, or how many there are.
pub fn is_position(source: &Program, id: Id) -> bool {
    source.definition(id).is_some_and(Instruction::is_variable) && formula(source, id).is_some()
}

impl<'a> Lowering<'a> {
    /// The value of such a variable.
    pub(super) fn built_in(&mut self, id: Id, ty: &Type) -> Lowered {
        let formula = formula(self.source, id).ok_or(Unsupported::ILL_TYPED)?;
        let (lane, mut components) = (ty.lane().ok_or(Unsupported::ILL_TYPED)?, Vec::new());
        for axis in 0..ty.words().min(3) {
            let component = formula(&mut self.builder, axis as usize)?;
            components.push(self.builder.resize(Sign::Unsigned, &component, lane.bits())?);
        }
        self.builder.compose(ty.clone(), &components)
    }

    pub(super) fn scope(&self, id: Id) -> Option<Scope> {
        Scope::from_u32((*self.declarations.numbers.get(&id)?).try_into().ok()?)
    }

    pub(super) fn barrier(&mut self, operation: &Operation<'a>) -> Lowered<()> {
        self.has_threads = true;
        match self.scope(operation.word(0)?) {
            Some(Scope::Workgroup) => {
                let orders_shared = self.orders_shared(operation.word(2)?);
                self.builder.emit(Action::Barrier { orders_shared });
            }
            Some(Scope::Subgroup) => self.builder.synchronise_warp()?,
            _ => return Err(Unsupported("a barrier of this scope".into())),
        }
        Ok(())
    }

    /// A barrier leaves `Workgroup` memory unordered if its semantics name only other memory, and no
    /// `OpMemoryBarrier` may make up for that. Old compilers give GLSL's `barrier()` no semantics.
    fn orders_shared(&mut self, semantics: Id) -> bool {
        let numbers = &self.declarations.numbers;
        let may_order = |id: Id| {
            let bits = numbers.get(&id).map_or(0, |&bits| bits as u32);
            bits == 0 || bits & MemorySemantics::WORKGROUP_MEMORY.bits() != 0
        };
        let has_fence = || {
            let fences =
                self.source.instructions().iter().filter(|it| it.name() == "OpMemoryBarrier");
            fences.filter_map(|fence| fence.in_ids().last()).any(may_order)
        };
        may_order(semantics) || *self.fences_shared.get_or_insert_with(has_fence)
    }

    /// The workgroup that runs a function. One that is no entry point gets that of the module's first.
    pub(super) fn kernel(&self, first: Function<'a>) -> Option<Kernel> {
        let models =
            [ExecutionModel::GLCompute, ExecutionModel::Kernel].map(|model| Some(model as u32));
        let is_kernel =
            |function: &Function| function.entry_points().any(|it| models.contains(&it.input(0)));
        if !is_kernel(&first) && !self.has_threads {
            return None;
        }
        let entry = std::iter::once(first).chain(self.source.functions()).find(is_kernel);
        let block = entry.and_then(|entry| self.workgroup_size(entry));
        let is_flat =
            !self.source.instructions().iter().any(|it| self.reads_later_axis(it) == Some(true));
        Some(Kernel { block, is_flat, warp_size: SUBGROUP_SIZE })
    }

    /// A constant that is decorated `WorkgroupSize` overrides the entry point's execution mode.
    fn workgroup_size(&self, entry: Function<'a>) -> Option<[u32; 3]> {
        let numbers = |ids: &[Id]| {
            let number = |id| u32::try_from(*self.declarations.numbers.get(id)?).ok();
            ids.iter().map(number).collect::<Option<Vec<_>>>()?.try_into().ok()
        };
        let is_size = |it: &&Instruction| {
            it.is_constant()
                && it.result().and_then(|id| built_in(self.source, id))
                    == Some(BuiltIn::WorkgroupSize)
        };
        if let Some(constant) = self.source.globals().iter().find(is_size) {
            return numbers(constant.in_words());
        }
        let mut modes = self
            .source
            .about(entry.id())
            .filter(|it| it.is(Opcode::ExecutionMode) || it.is(Opcode::ExecutionModeId));
        modes.find_map(|mode| {
            match (ExecutionMode::from_u32(mode.input(1)?)?, mode.in_words().get(2..)?) {
                (ExecutionMode::LocalSize, sizes) => sizes.try_into().ok(),
                (ExecutionMode::LocalSizeId, ids) => numbers(ids),
                _ => None,
            }
        })
    }

    /// Whether an instruction takes a component other than the first from a built-in variable.
    fn reads_later_axis(&self, instruction: &Instruction) -> Option<bool> {
        let load =
            self.source.definition(instruction.input(0)?).filter(|it| it.is(Opcode::Load))?;
        let is_first = instruction.is(Opcode::CompositeExtract) && instruction.input(1) == Some(0);
        Some(
            !is_first
                && instruction.result_type().is_some()
                && is_position(self.source, load.input(0)?),
        )
    }
}
