//! Entering and leaving functions.

use cranelift_entity::EntityRef;

use super::ending::{Done, Fault, Limit, Limits, Outcome, Use};
use super::execute::Executor;
use super::thread::{Caller, Frame, Status};
use crate::program::action::{Action, Argument, Call, Manner};
use crate::program::{Body, Operand, RoutineId, Site, Space, Type, Word};

/// So many registers of a new call count as one instruction.
const REGISTERS_PER_INSTRUCTION: usize = 32;

impl<'a> Executor<'a> {
    /// `answer` is what a function has returned that the library called back for this call.
    pub fn call(&mut self, call: &'a Call, answer: Option<Word>) -> Done {
        let routine = self.routine_at(self.thread.word(call.callee))?;
        let Some(body) = &self.program.routines[routine].body else {
            return self.call_library(routine, call, answer);
        };
        let fits = |(parameter, argument): (&Operand, &Argument)| {
            parameter.ty.words() == argument.value.ty.words()
        };
        if call.arguments.len() < body.parameters.len()
            || !body.parameters.iter().zip(&call.arguments).all(fits)
        {
            return Err(Fault::Other("its arguments do not fit the function that it calls").into());
        }
        let older_objects = self.thread.objects.len();
        let extra = &call.arguments[body.parameters.len()..];
        let variable_arguments = if body.is_variadic { self.pack(extra)? } else { Word::UNSET };
        let callers = self.thread.base;
        let frame = self.enter(routine, body, Caller::Program)?;
        (frame.older_objects, frame.variable_arguments) = (older_objects, variable_arguments);
        for (parameter, Argument { value, copied }) in body.parameters.iter().zip(&call.arguments) {
            let from = callers + value.at as usize;
            let to = self.thread.base + parameter.at as usize;
            self.thread.registers.copy_within(from..from + value.ty.words() as usize, to);
            if let Some(ty) = copied {
                let copy = self.allocate(Space::Stack, ty.bytes(), COPY_ALIGN, Some(ty.clone()))?;
                self.copy_memory(copy, self.thread.word(parameter.at), ty.bytes())?;
                self.thread.set(parameter.at, copy);
            }
        }
        Ok(())
    }

    /// Has the runtime or the library call a function, with arguments of one word each.
    pub fn call_back(&mut self, routine: RoutineId, arguments: &[Word], caller: Caller) -> Done {
        let function = &self.program.routines[routine];
        let Some(body) = &function.body else {
            return Err(Outcome::Missing(function.name.clone()).into());
        };
        self.enter(routine, body, caller)?;
        for (parameter, &argument) in body.parameters.iter().zip(arguments) {
            self.thread.words_mut(parameter.at, parameter.ty.words()).fill(argument);
        }
        Ok(())
    }

    pub fn routine_at(&self, pointer: Word) -> Done<RoutineId> {
        Use::Address.of(pointer)?;
        if let Ok((id, 0)) = self.world.memory.resolve(pointer)
            && let Space::Code(routine) = self.world.memory[id].space
        {
            return Ok(routine);
        }
        let is_null = pointer.bits == 0;
        Err(Fault::Other(if is_null {
            "it calls a null pointer"
        } else {
            "what it calls is not a function"
        })
        .into())
    }

    pub fn enter(&mut self, routine: RoutineId, body: &Body, caller: Caller) -> Done<&mut Frame> {
        self.spend((body.registers.len() / REGISTERS_PER_INSTRUCTION) as u64)?;
        let thread = &mut *self.thread;
        let stack_bytes = (thread.registers.len() + body.registers.len()) * size_of::<Word>();
        if thread.frames.len() >= Limits::DEPTH || stack_bytes as u64 > self.world.stack_bytes {
            return Err(Limit::Depth.into());
        }
        let (base, resume, older_objects) =
            (thread.registers.len(), thread.next, thread.objects.len());
        thread.registers.extend_from_slice(&body.registers);
        (thread.base, thread.next) = (base, body.start);
        let variable_arguments = Word::UNSET;
        Ok(thread.frames.push_mut(Frame {
            routine,
            base,
            resume,
            caller,
            older_objects,
            variable_arguments,
        }))
    }

    /// Puts variable arguments on the stack, as a target does when it has run out of registers.
    fn pack(&mut self, arguments: &[Argument]) -> Done<Word> {
        let (slot, mut bytes) = (self.program.abi.argument_slot, 0_u64);
        let place = |argument: &Argument| {
            let ty = argument.copied.as_ref().unwrap_or(&argument.value.ty);
            let is_wide = matches!(ty, Type::Scalar(scalar) if scalar.words() > 1);
            let offset = bytes.next_multiple_of(if is_wide { 2 * slot } else { slot });
            bytes = offset + ty.bytes();
            offset
        };
        let offsets = Vec::from_iter(arguments.iter().map(place));
        let area = self.allocate(Space::Stack, bytes.next_multiple_of(2 * slot), 1, None)?;
        for (Argument { value, copied }, offset) in arguments.iter().zip(offsets) {
            let place = Word { bits: area.bits + offset, ..area };
            match copied {
                Some(ty) => self.copy_memory(place, self.thread.word(value.at), ty.bytes())?,
                None => self.store(place, value, Manner::default())?,
            }
        }
        Ok(area)
    }

    pub fn ret(&mut self, value: &Operand) -> Done {
        if self.thread.frames.len() == 1 {
            return self.finish(value);
        }
        let (from, words) = (self.thread.base + value.at as usize, value.ty.words() as usize);
        let Some(frame) = self.leave() else { return Ok(()) };
        let answer = self.thread.registers.get(from).copied().filter(|_| words > 0);
        let call = self.call_before(&frame);
        if let Some(Call { result, .. }) = call.filter(|_| frame.caller == Caller::Program) {
            let to = self.thread.base + result.at as usize;
            self.thread
                .registers
                .copy_within(from..from + words.min(result.ty.words() as usize), to);
        }
        self.thread.registers.truncate(frame.base);
        match call {
            Some(call) if frame.caller == Caller::Library => {
                self.return_to(Site::new(frame.resume.index() - 1));
                self.call(call, Some(answer.unwrap_or_default()))
            }
            _ => Ok(()),
        }
    }

    /// Closes the innermost call, but for its registers.
    pub fn leave(&mut self) -> Option<Frame> {
        let frame = self.thread.frames.pop()?;
        self.unwind_stack(frame.older_objects);
        self.thread.base = self.thread.frames.last().map_or(0, |caller| caller.base);
        self.thread.next = frame.resume;
        Some(frame)
    }

    /// The call that a frame was made for.
    pub fn call_before(&self, frame: &Frame) -> Option<&'a Call> {
        let site =
            frame.resume.index().checked_sub(1).filter(|_| frame.caller != Caller::Runtime)?;
        if let Action::Call(call) = &self.program.code[Site::new(site)].action {
            Some(call)
        } else {
            None
        }
    }

    /// The first function returns, once the handlers that wait for the end have run.
    fn finish(&mut self, value: &Operand) -> Done {
        if let Some((handler, argument)) = self.world.library.exit_handlers.pop() {
            self.thread.next = self.site();
            return self.call_back(handler, &[argument], Caller::Runtime);
        }
        (self.thread.status, self.thread.next) = (Status::Finished, self.site());
        self.thread.result = Some(value.clone());
        if self.is_alone() { Err(Outcome::Returned.into()) } else { Ok(()) }
    }
}

/// No target aligns an argument further.
const COPY_ALIGN: u32 = 64;
