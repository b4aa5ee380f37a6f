//! Making objects and addresses, and checking every read and write.

use super::Step;
use super::ending::{BadAddress, Done, Fault, Outcome, Use};
use super::execute::Executor;
use super::integers::sign_extended;
use super::memory::{Cell, Object, Origin};
use crate::program::action::{Allocation, Flags, Manner, Offset};
use crate::program::{Cause, Mark, ObjectId, Operand, Scalar, Site, Space, Taint, Type, Word};

/// So many bytes of a bulk operation count as one instruction.
const BYTES_PER_INSTRUCTION: u64 = 8;
const MOST_MISALIGNMENTS: usize = 16;

/// A read or a write that took place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Access {
    /// The thread that made it.
    pub thread: u32,
    /// Its instruction.
    pub site: Site,
    /// Its object.
    pub object: ObjectId,
    /// Where that lives.
    pub space: Space,
    /// Its first byte.
    pub address: u64,
    /// The same, from the start of its object.
    pub offset: u64,
    /// Its size.
    pub bytes: u64,
    /// Whether it is a write.
    pub writes: bool,
    /// Whether it is atomic.
    pub is_atomic: bool,
}

/// An access whose address lacked the alignment that it promised. That is undefined, but programs
/// with packed structs rely on processors that carry it out, so there a run goes on.
#[derive(Clone, Copy, Debug)]
pub struct Misalignment {
    /// Its instruction.
    pub site: Site,
    /// The first step at which that happened.
    pub step: Step,
    /// What it promised.
    pub align: u32,
}

impl Executor<'_> {
    /// Checks that so many bytes can be read or written at an address, and says where they are.
    #[inline]
    pub fn reach(
        &mut self,
        pointer: Word,
        bytes: u64,
        writes: bool,
        manner: Manner,
    ) -> Done<(ObjectId, u64)> {
        let address = Use::Address.of(pointer)?;
        let fault = |address| Fault::Access { writes, bytes, address };
        let (id, offset) = self.world.memory.resolve(pointer).map_err(fault)?;
        let object = &self.world.memory[id];
        let problem = match object.space {
            Space::External => return Err(self.external(id)),
            Space::Code(_) => Some(BadAddress::WrongKind(id)),
            Space::Constant if writes => Some(BadAddress::WrongKind(id)),
            _ if object.ended.is_some() => Some(BadAddress::Ended(id)),
            _ if offset < 0 || (offset as u64).saturating_add(bytes) > object.bytes => {
                Some(BadAddress::OutOfBounds(id, offset))
            }
            _ => None,
        };
        if let Some(problem) = problem {
            return Err(fault(problem).into());
        }
        let (space, site) = (object.space, self.site());
        if address & u64::from(manner.align.saturating_sub(1)) != 0 {
            if manner.is_atomic || manner.align > self.program.abi.tolerated_alignment {
                return Err(fault(BadAddress::Misaligned(id, offset, manner.align)).into());
            }
            self.note_misalignment(manner.align);
        }
        let offset = offset as u64;
        if let Some(accesses) = &mut self.world.accesses {
            let (thread, is_atomic) = (self.thread.index, manner.is_atomic);
            accesses.push(Access {
                thread,
                site,
                object: id,
                space,
                address,
                offset,
                bytes,
                writes,
                is_atomic,
            });
        }
        Ok((id, offset))
    }

    #[cold]
    fn note_misalignment(&mut self, align: u32) {
        let (site, step) = (self.site(), self.world.step);
        let known = &mut self.world.misalignments;
        if known.len() < MOST_MISALIGNMENTS && known.iter().all(|it| it.site != site) {
            known.push(Misalignment { site, step, align });
        }
    }

    #[cold]
    fn external(&self, id: ObjectId) -> Box<Outcome> {
        let name = crate::text::quoted(&self.program.globals[id].name);
        Outcome::Unsupported(format!("a use of {name}, which is defined outside this module"))
            .into()
    }

    #[inline]
    pub fn load(&mut self, pointer: Word, value: &Operand, manner: Manner) -> Done {
        let (id, start) = self.reach(pointer, value.ty.bytes(), false, manner)?;
        let (object, mut at) = (&self.world.memory[id], value.at);
        value.ty.for_each_scalar(start, &mut |offset, scalar| {
            object.load(offset, scalar, self.thread.words_mut(at, scalar.words()));
            at += scalar.words();
        });
        Ok(())
    }

    #[inline]
    pub fn store(&mut self, pointer: Word, value: &Operand, manner: Manner) -> Done {
        let (id, start) = self.reach(pointer, value.ty.bytes(), true, manner)?;
        let (object, step, mut at) = (&mut self.world.memory[id], self.world.step, value.at);
        value.ty.for_each_scalar(start, &mut |offset, scalar| {
            object.store(offset, scalar, self.thread.words(at, scalar.words()), step);
            at += scalar.words();
        });
        Ok(())
    }

    /// Reads a scalar of one word.
    pub fn load_word(&mut self, pointer: Word, scalar: Scalar) -> Done<Word> {
        let (id, offset) = self.reach(pointer, scalar.bytes(), false, Manner::default())?;
        let mut words = [Word::default()];
        self.world.memory[id].load(offset, scalar, &mut words);
        Ok(words[0])
    }

    pub fn store_word(&mut self, pointer: Word, scalar: Scalar, word: Word) -> Done {
        let (id, offset) = self.reach(pointer, scalar.bytes(), true, Manner::default())?;
        self.world.memory[id].store(offset, scalar, &[word], self.world.step);
        Ok(())
    }

    /// Reads bytes as they are, with their marks. Reading none is allowed at any address.
    pub fn read_cells(&mut self, pointer: Word, length: u64) -> Done<Vec<Cell>> {
        if length == 0 {
            return Ok(Vec::new());
        }
        let (id, offset) = self.reach(pointer, length, false, Manner::default())?;
        self.spend(length / BYTES_PER_INSTRUCTION)?;
        let mut cells = vec![Cell::default(); length as usize];
        self.world.memory[id].read(offset, &mut cells);
        Ok(cells)
    }

    pub fn write_cells(
        &mut self,
        pointer: Word,
        length: u64,
        cell: impl Fn(usize) -> Cell,
    ) -> Done {
        if length > 0 {
            let (id, offset) = self.reach(pointer, length, true, Manner::default())?;
            self.spend(length / BYTES_PER_INSTRUCTION)?;
            let written = self.world.step;
            self.world.memory[id].write(offset, length as usize, |at| Cell { written, ..cell(at) });
        }
        Ok(())
    }

    pub fn copy_memory(&mut self, to: Word, from: Word, length: u64) -> Done {
        let cells = self.read_cells(from, length)?;
        self.write_cells(to, length, |index| cells[index])
    }

    /// Makes an object whose bytes are undefined. One on the stack ends with the call at hand.
    pub fn allocate(
        &mut self,
        space: Space,
        bytes: u64,
        align: u32,
        element: Option<Type>,
    ) -> Done<Word> {
        let site = self.site();
        let fill = Mark::tainted(Taint { site, cause: Cause::Uninitialised });
        let mut object = Object::new(bytes, space, Origin::Made(site), fill);
        object.element = element;
        object.ordinal = self.world.last.map_or(0, |operation| self.world.executions[operation]);
        let pointer = self.world.memory.allocate(object, align)?;
        if space == Space::Stack {
            self.thread.objects.extend(pointer.mark.object());
        }
        Ok(pointer)
    }

    pub fn allocate_many(&mut self, allocation: &Allocation, count: Word) -> Done<Word> {
        let Allocation { space, element, stride, align } = allocation;
        let bytes = Use::Argument.of(count)?.saturating_mul(*stride);
        self.allocate(*space, bytes, *align, Some(element.clone()))
    }

    /// Ends the objects of the stack but for the first `kept`.
    pub fn unwind_stack(&mut self, kept: usize) {
        let site = self.site();
        while self.thread.objects.len() > kept
            && let Some(id) = self.thread.objects.pop()
        {
            self.world.memory.release(id, site);
        }
    }

    pub fn set_lifetime(&mut self, pointer: Word, starts: bool) {
        let site = self.site();
        if let Ok((id, 0)) = self.world.memory.resolve(pointer)
            && self.thread.owns(id)
        {
            let object = &mut self.world.memory[id];
            object.ended = (!starts).then_some(site);
            object.clear();
        }
    }

    pub fn extent(&self, pointer: Word) -> Word {
        let memory = &self.world.memory;
        let left = |(id, offset): (ObjectId, i64)| memory[id].bytes.checked_sub(offset as u64);
        let bits = memory.resolve(pointer).ok().and_then(left).unwrap_or(0);
        Word { bits, mark: pointer.mark.spread() }
    }

    #[inline]
    pub fn offset(&self, offset: &Offset) -> Word {
        let (base, index) = (self.thread.word(offset.base), self.thread.word(offset.index));
        let distance = i128::from(sign_extended(index.bits, offset.index_bits.into()))
            * i128::from(offset.stride)
            + i128::from(offset.bytes);
        let exact = i128::from(base.bits) + distance;
        let bits = exact as u64 & u64::MAX >> (64 - offset.pointer_bits);
        let mark = base.mark.max(index.mark.spread());
        if offset.flags.contains(Flags::IN_BOUNDS)
            && distance != 0
            && let Some(id) = mark.object()
        {
            let object = &self.world.memory[id];
            let inside = i128::from(object.address)..=i128::from(object.address + object.bytes);
            let is_known = object.space != Space::External && !object.is_newer_than(base.bits);
            if is_known && !(inside.contains(&exact) && inside.contains(&base.bits.into())) {
                let left = Mark::tainted(Taint { site: self.site(), cause: Cause::OutOfBounds });
                return Word { bits, mark: left };
            }
        }
        Word { bits, mark }
    }
}
