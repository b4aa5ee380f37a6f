//! One thread's calls, and their registers.

use cranelift_entity::EntityRef;

use crate::program::{Definition, JumpId, ObjectId, Operand, Register, RoutineId, Site, Word};

/// A thread.
#[derive(Clone)]
pub struct Thread {
    pub(super) index: u32,
    pub(super) status: Status,
    /// Its next instruction.
    pub(super) next: Site,
    /// Where the registers of its innermost call start.
    pub(super) base: usize,
    pub(super) registers: Vec<Word>,
    /// Outermost first. The first stays after it has returned, so that its values can be shown.
    pub(super) frames: Vec<Frame>,
    /// Those on its stack, oldest first.
    pub(super) objects: Vec<ObjectId>,
    /// What its first function returned.
    pub(super) result: Option<Operand>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Status {
    Running,
    /// In the middle of a step, just past an exchange that its warp has yet to carry out.
    Exchanging,
    /// Past this barrier, which has not opened.
    Waiting(Site),
    Finished,
}

#[derive(Clone)]
pub(super) struct Frame {
    pub routine: RoutineId,
    pub base: usize,
    /// The caller's next instruction.
    pub resume: Site,
    pub caller: Caller,
    /// How many of the stack's objects are older than the call.
    pub older_objects: usize,
    pub variable_arguments: Word,
}

/// Who waits for a call to return.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Caller {
    /// A call of the program.
    Program,
    /// A function of the library, which then goes on.
    Library,
    /// The start or the end of the program. The instruction to resume at has not run.
    Runtime,
}

impl Thread {
    pub(super) fn new(index: u32) -> Self {
        let (registers, frames, objects) = Default::default();
        let (status, next) = (Status::Running, Site::default());
        Self { index, status, next, base: 0, registers, frames, objects, result: None }
    }

    #[inline]
    pub(super) fn word(&self, register: Register) -> Word {
        self.registers[self.base + register as usize]
    }

    #[inline]
    pub(super) fn set(&mut self, register: Register, word: Word) {
        self.registers[self.base + register as usize] = word;
    }

    #[inline]
    pub(super) fn words(&self, first: Register, count: u32) -> &[Word] {
        &self.registers[self.base + first as usize..][..count as usize]
    }

    #[inline]
    pub(super) fn words_mut(&mut self, first: Register, count: u32) -> &mut [Word] {
        &mut self.registers[self.base + first as usize..][..count as usize]
    }

    #[inline]
    pub(super) fn copy(&mut self, to: Register, from: Register, words: u32) {
        (0..words).for_each(|word| self.set(to + word, self.word(from + word)));
    }

    /// Whether an object is on the stack of the innermost call.
    pub(super) fn owns(&self, id: ObjectId) -> bool {
        let older = self.frames.last().map_or(0, |frame| frame.older_objects);
        self.objects[older..].contains(&id)
    }

    /// Whether its first function has returned.
    pub fn is_finished(&self) -> bool {
        self.status == Status::Finished
    }

    /// The barrier that it waits at.
    pub fn barrier(&self) -> Option<Site> {
        if let Status::Waiting(barrier) = self.status { Some(barrier) } else { None }
    }

    /// The instruction that it runs next.
    pub fn next(&self) -> Site {
        self.next
    }

    /// What its first function returned, and the registers that hold that.
    pub fn result(&self) -> Option<(&Operand, &[Word])> {
        let result = self.result.as_ref()?;
        Some((result, &self.registers[result.at as usize..][..result.ty.words() as usize]))
    }

    /// Its open calls, outermost first.
    pub fn calls(&self) -> impl DoubleEndedIterator<Item = Activation<'_>> {
        self.frames.iter().enumerate().map(|(depth, frame)| {
            let callee = self.frames.get(depth + 1);
            let end = callee.map_or(self.registers.len(), |callee| callee.base);
            let is_called = |callee: &&Frame| callee.caller != Caller::Runtime;
            Activation {
                routine: frame.routine,
                call: callee.filter(is_called).map(|callee| Site::new(callee.resume.index() - 1)),
                registers: &self.registers[frame.base..end],
            }
        })
    }
}

/// One open call.
#[derive(Clone, Copy)]
pub struct Activation<'a> {
    /// Its function.
    pub routine: RoutineId,
    /// The call in it that has not returned, unless it is the innermost.
    pub call: Option<Site>,
    registers: &'a [Word],
}

impl<'a> Activation<'a> {
    /// The value that one of its function's definitions last had, if it has had one in this call.
    pub fn value(&self, definition: &Definition) -> Option<&'a [Word]> {
        let Operand { at, ty } = &definition.operand;
        let words = self.registers.get(*at as usize..)?.get(..ty.words() as usize)?;
        Some(words).filter(|words| words.iter().any(|&word| word != Word::UNSET))
    }

    /// The edge by which a phi or a block's argument last got its value.
    pub fn came_by(&self, definition: &Definition) -> Option<JumpId> {
        let word = self.registers.get(definition.came_by? as usize)?;
        (*word != Word::UNSET).then(|| JumpId::new(word.bits as usize))
    }
}
