//! An instruction's [`Action`] in the vocabulary of the analyses.
//!
//! Whatever is not one access through one pointer becomes a call that has the touched memory as its
//! arguments. That covers images, whose texels have no address.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;
use spirv::{Op as Opcode, StorageClass};

use super::Lowering;
use super::action::{Action, Compound, MemoryTarget, Single};
use crate::formats::spirv::ids::Id;
use crate::formats::spirv::instruction::Instruction;
use crate::formats::spirv::layout::Qualifiers;
use crate::ir::Op;
use crate::ir::meaning::{
    Access, Argument, Call, Captures, Effect, Footprint, Location, ModRef, Ordering, Size,
};

impl Lowering<'_> {
    pub(super) fn effect(&mut self, op: Op, instruction: &Instruction) -> Effect {
        match Action::of(self.program, instruction) {
            Action::None if instruction.is(Opcode::ReturnValue) => Effect::Return,
            Action::None => Effect::None,
            Action::Unknown => Effect::Unknown,
            Action::Single(single) => self.single(op, instruction, single),
            Action::Compound(compound) => self.compound(instruction, &compound),
            Action::Call(callee, arguments) => self.call(callee, arguments),
            Action::Barrier(semantics) => {
                self.code.meaning.ordered_spaces.insert(op, semantics.spaces());
                // Before the Vulkan memory model, naming the memory was enough to order it.
                Effect::Fence(semantics.ordering().unwrap_or(Ordering::AcquireRelease))
            }
        }
    }

    fn single(&mut self, op: Op, instruction: &Instruction, single: Single) -> Effect {
        let (program, layouts) = (self.program, &self.context.layouts);
        let place = self.place(single.pointer);
        let value = single.stored.and_then(|id| program.definition(id)).unwrap_or(instruction);
        let is_flag = instruction.name().starts_with("OpAtomicFlag");
        let accessed = value.result_type().filter(|_| !is_flag).unwrap_or(place.type_id);
        let size = layouts.size(program, place.with_type(accessed));

        let mut access = Access::new(Location::new(self.value(single.pointer), size));
        access.stored = single.stored.map(|id| self.value(id));
        let qualifiers = single.qualifiers | layouts.qualifiers(place.with_type(accessed));
        access.volatile = qualifiers.contains(Qualifiers::VOLATILE);
        access.coherent = qualifiers.contains(Qualifiers::COHERENT);
        access.invariant =
            place.read_only && qualifiers.is_empty() && self.is_exclusive(single.pointer);
        if let Some(semantics) = single.semantics {
            access.ordering = semantics.ordering().unwrap_or(Ordering::Monotonic);
            let spaces = semantics.with_class(program.storage_class(single.pointer)).spaces();
            self.code.meaning.ordered_spaces.insert(op, spaces);
        }
        match (single.how.reads(), single.how.writes()) {
            (true, true) => Effect::Update(access),
            (true, false) => Effect::Load(access),
            (false, _) => Effect::Store(Access { invariant: false, ..access }),
        }
    }

    fn compound(&mut self, instruction: &Instruction, compound: &Compound) -> Effect {
        let copied = instruction.input(2).filter(|_| instruction.is(Opcode::CopyMemorySized));
        let copied = copied.and_then(|size| self.program.integer(size)?.try_into().ok());
        let mut call = Call { role: compound.role, ..Call::default() };
        let mut qualifiers = compound.qualifiers;
        qualifiers.extend(compound.images.iter().map(|&image| self.place(image).qualifiers));
        for &(target, how) in &compound.touches {
            let mut argument = self.argument(target, how);
            if let MemoryTarget::Pointer(pointer) = target {
                let place = self.place(pointer);
                qualifiers |= self.context.layouts.qualifiers(place);
                let whole =
                    compound.is_exact.then(|| self.context.layouts.size(self.program, place));
                argument.size = whole.or(copied.map(Size::Exact)).unwrap_or(Size::Anywhere);
            }
            call.arguments.push(argument);
        }
        // Two reads are the same only if their coordinates are.
        let others = instruction.in_ids().filter(|&id| self.program.storage_class(id).is_none());
        let others: Vec<_> = others.filter_map(|id| self.values.get(&id).copied()).collect();
        let passive = |value| Argument { access: ModRef::empty(), ..Argument::new(value) };
        call.arguments.extend(others.into_iter().map(passive));
        let set = instruction.input(0).filter(|_| instruction.is_extended());
        let literals = instruction.in_operands().filter(|operand| !operand.kind.is_id());
        let literals: Vec<u32> = literals.map(|operand| operand.word()).collect();
        call.form =
            FxBuildHasher.hash_one((instruction.name(), set, instruction.result_type(), literals));
        finish(call, qualifiers, compound.elsewhere)
    }

    fn call(&mut self, callee: Id, arguments: &[Id]) -> Effect {
        let summary = self.context.summaries.of(self.program, &self.context.layouts, callee);
        let shared = if summary.synchronises { ModRef::all() } else { ModRef::empty() };
        let callee = Some(self.value(callee));
        let mut call = Call { callee, unrepeatable: summary.unrepeatable, ..Call::default() };
        let mut qualifiers = summary.qualifiers;
        for (index, &id) in arguments.iter().enumerate() {
            let how = match self.program.storage_class(id) {
                None => ModRef::empty(),
                Some(class) if class == StorageClass::Function as u32 => summary.parameter(index),
                Some(_) => summary.parameter(index) | shared,
            };
            if !how.is_empty() {
                let place = self.place(id);
                qualifiers |= self.context.layouts.qualifiers(place);
            }
            let captures = if summary.leaks { Captures::ANYWHERE } else { Captures::NEVER };
            call.arguments
                .push(Argument { captures, ..self.argument(MemoryTarget::Pointer(id), how) });
        }
        call.arguments.extend(summary.globals.iter().map(|&(it, how)| self.argument(it, how)));
        finish(call, qualifiers, summary.untraced | shared)
    }

    fn argument(&mut self, target: MemoryTarget, access: ModRef) -> Argument {
        Argument { access, captures: Captures::NEVER, ..Argument::new(self.target(target)) }
    }
}

fn finish(mut call: Call, qualifiers: Qualifiers, elsewhere: ModRef) -> Effect {
    call.volatile = qualifiers.contains(Qualifiers::VOLATILE);
    call.unrepeatable |= qualifiers.contains(Qualifiers::COHERENT);
    let arguments = call.arguments.iter().fold(elsewhere, |all, argument| all | argument.access);
    let footprint = Footprint { arguments, ..Footprint::everywhere(elsewhere) };
    Effect::Call(Box::new(Call { footprint, completes: call.callee.is_none(), ..call }))
}
