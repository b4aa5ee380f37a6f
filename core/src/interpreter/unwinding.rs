//! C++ exceptions, as the Itanium ABI has them.
//!
//! An exception is the address of the thrown object. A landing pad's selector is the low half of
//! the address of the type that it is caught as.

use super::ending::{Done, Outcome};
use super::execute::Executor;
use crate::program::action::Call;
use crate::program::{Register, RoutineId, Scalar, Space, Word};

/// A chain of base classes that is longer than this is a cycle.
const MOST_BASES: u32 = 64;

/// An exception that has been thrown, and is not yet done with.
#[derive(Clone)]
pub(super) struct Exception {
    pub object: Word,
    pub ty: Word,
    pub destructor: Option<RoutineId>,
    /// The base class's part of the object that its handler gets.
    pub caught: Word,
    /// How many handlers have it.
    pub handlers: u32,
    pub is_rethrown: bool,
}

impl<'a> Executor<'a> {
    /// Leaves calls, starting from this one, until one has somewhere for an exception to go.
    pub fn throw(&mut self, exception: Word, mut call: Option<&'a Call>) -> Done {
        self.world.library.unwinding = exception;
        loop {
            if let Some(jump) = call.and_then(|call| call.unwind) {
                return self.jump(jump);
            }
            let frame = (self.thread.frames.len() > 1).then(|| self.leave()).flatten();
            let Some(frame) = frame else {
                return Err(Outcome::Aborted("an exception is not caught".into()).into());
            };
            self.thread.registers.truncate(frame.base);
            call = self.call_before(&frame);
        }
    }

    pub fn resume(&mut self, exception: Word) -> Done {
        self.throw(exception, None)
    }

    pub fn land(&mut self, to: Register, types: &[Register], cleans_up: bool) -> Done {
        let object = self.world.library.unwinding;
        let thrown = self.world.library.exception(object).map(|it| it.ty).unwrap_or_default();
        let mut selector = cleans_up.then_some(0);
        for &register in types {
            let wanted = self.thread.word(register);
            let catches_all = wanted.bits == 0;
            let offset = if catches_all { Some(0) } else { self.base_offset(thrown, wanted, 0)? };
            if let Some((offset, exception)) = offset.zip(self.world.library.exception(object)) {
                exception.caught = Word { bits: object.bits.wrapping_add(offset), ..object };
                selector = Some(if catches_all { 1 } else { wanted.bits & u64::from(u32::MAX) });
                break;
            }
        }
        let Some(selector) = selector else { return self.resume(object) };
        self.thread.set(to, object);
        self.thread.set(to + 1, Word::plain(selector));
        Ok(())
    }

    /// Where a class has a base, from their `type_info`. Their sizes tell the three kinds apart.
    fn base_offset(&mut self, class: Word, base: Word, depth: u32) -> Done<Option<u64>> {
        if class.bits == base.bits {
            return Ok(Some(0));
        }
        let pointer = Scalar::Pointer(self.program.abi.pointer_bits);
        let (size, memory) = (pointer.bytes(), &self.world.memory);
        let info = memory.resolve(class).ok().map(|(id, _)| &memory[id]);
        let bytes = info
            .filter(|it| it.space != Space::External && depth < MOST_BASES)
            .map_or(0, |it| it.bytes);
        let field = |offset: u64| Word { bits: class.bits + offset, ..class };
        if bytes == 3 * size {
            let only = self.load_word(field(2 * size), pointer)?;
            return self.base_offset(only, base, depth + 1);
        }
        for entry in (2 * size + 8..bytes).step_by(2 * size as usize) {
            self.spend(1)?;
            let each = self.load_word(field(entry), pointer)?;
            let flags = self.load_word(field(entry + size), pointer)?.bits;
            if let Some(inner) = self.base_offset(each, base, depth + 1)? {
                if flags & 1 != 0 {
                    return Err(
                        Outcome::Unsupported("catching by a virtual base class".into()).into()
                    );
                }
                return Ok(Some(inner.wrapping_add(flags >> 8)));
            }
        }
        Ok(None)
    }
}
