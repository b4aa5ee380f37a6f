//! Objects, and what each of their bytes holds.
//!
//! An object's bytes are in chunks, which are made when they are first written. A copy of the
//! memory shares them until one side writes again.

use std::collections::VecDeque;
use std::ops::Range;
use std::rc::Rc;

use cranelift_entity::PrimaryMap;
use smallvec::SmallVec;

use super::Step;
use super::ending::{BadAddress, Limit};
use crate::program::builder::{FIRST_ADDRESS, GAP};
use crate::program::{Constant, Mark, ObjectId, Scalar, Site, Space, Type, Word};

const CHUNK: usize = 1024;
/// So many objects are remembered after their end, to explain a dangling pointer.
const REMEMBERED: usize = 1024;
/// What an object counts for towards the limit, beyond its bytes.
const OVERHEAD: u64 = 16;

/// One byte.
#[derive(Clone, Copy, Default)]
pub(super) struct Cell {
    pub byte: u8,
    pub mark: Mark,
    /// The step that wrote it, or 0.
    pub written: Step,
}

/// What made an object.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// It is the global with the same id.
    Global,
    /// It was given with the argument at this place.
    Argument(usize),
    /// This instruction.
    Made(Site),
}

/// An allocation.
#[derive(Clone)]
pub struct Object {
    /// Its first byte.
    pub address: u64,
    /// Its size.
    pub bytes: u64,
    /// Where it lives.
    pub space: Space,
    /// What made it.
    pub origin: Origin,
    /// How often the operation that made it had run by then.
    pub ordinal: u32,
    /// The type of which it holds one or many, if that is known.
    pub element: Option<Type>,
    /// The instruction that freed it, or took it out of scope.
    pub ended: Option<Site>,
    /// The end of the last object that had the same id.
    earlier_end: u64,
    /// What a byte holds until it is written.
    fill: Cell,
    chunks: SmallVec<[Option<Rc<[Cell]>>; 1]>,
}

impl Object {
    /// One whose bytes all have the mark `fill`, and that has no address yet.
    pub(super) fn new(bytes: u64, space: Space, origin: Origin, fill: Mark) -> Self {
        let (fill, chunks) = (Cell { mark: fill, ..Cell::default() }, SmallVec::new());
        Self {
            address: 0,
            bytes,
            space,
            origin,
            ordinal: 0,
            element: None,
            ended: None,
            earlier_end: 0,
            fill,
            chunks,
        }
    }

    /// Whether a pointer that carries this object's id was derived from an earlier one.
    pub(super) fn is_newer_than(&self, address: u64) -> bool {
        (FIRST_ADDRESS..=self.earlier_end).contains(&address)
    }

    /// Forgets all that was written.
    pub(super) fn clear(&mut self) {
        self.chunks.clear();
    }

    #[inline]
    pub(super) fn read(&self, offset: u64, mut cells: &mut [Cell]) {
        for (chunk, range) in pieces(offset, cells.len()) {
            let (piece, rest) = cells.split_at_mut(range.len());
            match self.chunks.get(chunk) {
                Some(Some(chunk)) => piece.copy_from_slice(&chunk[range]),
                _ => piece.fill(self.fill),
            }
            cells = rest;
        }
    }

    /// Gives each of so many bytes what `cell` makes of its index among them.
    #[inline]
    pub(super) fn write(&mut self, offset: u64, length: usize, cell: impl Fn(usize) -> Cell) {
        let mut done = 0;
        for (index, range) in pieces(offset, length) {
            if self.chunks.len() <= index {
                self.chunks.resize(index + 1, None);
            }
            let length = CHUNK.min(self.bytes as usize - index * CHUNK);
            let chunk = self.chunks[index]
                .get_or_insert_with(|| std::iter::repeat_n(self.fill, length).collect());
            for place in &mut Rc::make_mut(chunk)[range] {
                *place = cell(done);
                done += 1;
            }
        }
    }

    /// Reads a scalar into its words. It is poison if any byte is, and undefined only if all are.
    #[inline]
    pub(super) fn load(&self, offset: u64, scalar: Scalar, words: &mut [Word]) {
        let (mut least, mut most) = (None::<Mark>, Mark::PLAIN);
        let mut bits_left = scalar.bits();
        for (word, offset) in words.iter_mut().zip((offset..).step_by(8)) {
            let bits = bits_left.min(64);
            let cells = &mut [Cell::default(); 8][..bits.div_ceil(8) as usize];
            self.read(offset, cells);
            word.bits = 0;
            for cell in cells.iter().rev() {
                word.bits = word.bits << 8 | u64::from(cell.byte);
                (least, most) =
                    (Some(least.unwrap_or(cell.mark).min(cell.mark)), most.max(cell.mark));
            }
            word.bits &= u64::MAX >> (64 - bits);
            bits_left -= bits;
        }
        let is_whole = least == Some(most) || least.is_some_and(Mark::is_tainted);
        let mark = if is_whole || most.is_poison() { most } else { Mark::PLAIN };
        words.iter_mut().for_each(|word| word.mark = mark);
    }

    #[inline]
    pub(super) fn store(&mut self, offset: u64, scalar: Scalar, words: &[Word], written: Step) {
        self.write(offset, scalar.bytes() as usize, |index| {
            let Word { bits, mark } = words[index / 8];
            Cell { byte: (bits >> (index % 8 * 8)) as u8, mark, written }
        });
    }

    /// Gives it the contents that it has before the first step.
    pub(super) fn initialise(&mut self, ty: &Type, contents: &Constant) {
        if let Constant::Filled(word) = contents {
            self.fill.mark = word.mark;
        }
        let bytes = self.bytes;
        contents.for_each_scalar(ty, 0, &mut |offset, scalar, words| {
            if offset + scalar.bytes() <= bytes && words.len() == scalar.words() as usize {
                self.store(offset, scalar, words, 0);
            }
        });
    }

    /// The value of a type at an offset, if it fits there.
    pub fn value(&self, offset: u64, ty: &Type) -> Option<Vec<Word>> {
        if offset.checked_add(ty.bytes())? > self.bytes {
            return None;
        }
        let mut words = Vec::new();
        ty.for_each_scalar(offset, &mut |offset, scalar| {
            let start = words.len();
            words.resize(start + scalar.words() as usize, Word::default());
            self.load(offset, scalar, &mut words[start..]);
        });
        Some(words)
    }

    /// The step that last wrote each of some bytes. It is 0 for a byte that no step has written.
    pub fn writers(&self, bytes: Range<u64>) -> Vec<Step> {
        let length = bytes.end.min(self.bytes).saturating_sub(bytes.start);
        let mut cells = vec![Cell::default(); length as usize];
        self.read(bytes.start, &mut cells);
        cells.iter().map(|cell| cell.written).collect()
    }
}

/// The chunks that some bytes are in, and which bytes of each they are.
#[inline]
fn pieces(offset: u64, length: usize) -> impl Iterator<Item = (usize, Range<usize>)> {
    let (mut at, end) = (offset as usize, offset as usize + length);
    std::iter::from_fn(move || {
        let (chunk, start) = (at / CHUNK, at % CHUNK);
        let length = (end - at).min(CHUNK - start);
        at += length;
        (length > 0).then_some((chunk, start..start + length))
    })
}

/// Every object of a run.
#[derive(Clone)]
pub struct Memory {
    objects: PrimaryMap<ObjectId, Object>,
    /// In rising order. An entry is out of date if its object now has another address.
    addresses: Vec<(u64, ObjectId)>,
    /// The objects that are gone for good, oldest first.
    released: VecDeque<ObjectId>,
    next_address: u64,
    last_address: u64,
    live_bytes: u64,
    most_bytes: u64,
}

impl std::ops::Index<ObjectId> for Memory {
    type Output = Object;

    fn index(&self, id: ObjectId) -> &Object {
        &self.objects[id]
    }
}

impl std::ops::IndexMut<ObjectId> for Memory {
    fn index_mut(&mut self, id: ObjectId) -> &mut Object {
        &mut self.objects[id]
    }
}

impl Memory {
    pub(super) fn new(pointer_bits: u32, most_bytes: u64) -> Self {
        Self {
            objects: PrimaryMap::new(),
            addresses: Vec::new(),
            released: VecDeque::new(),
            next_address: FIRST_ADDRESS,
            last_address: u64::MAX >> (65 - pointer_bits.clamp(2, 64)),
            live_bytes: 0,
            most_bytes,
        }
    }

    /// The objects that can be used now, oldest first.
    pub fn live(&self) -> impl Iterator<Item = (ObjectId, &Object)> {
        let current = self.addresses.iter().filter(|&&(address, id)| self[id].address == address);
        current.map(|&(_, id)| (id, &self[id])).filter(|(_, object)| object.ended.is_none())
    }

    /// About how many bytes a copy can come to keep for itself.
    pub(super) fn weight(&self) -> u64 {
        let chunks = self.objects.values().flat_map(|object| object.chunks.iter().flatten());
        let cells: usize = chunks.map(|chunk| chunk.len()).sum();
        (cells * size_of::<Cell>() + self.objects.len() * size_of::<Object>()) as u64
    }

    /// Gives an object the next free addresses, and returns a pointer to it.
    pub(super) fn allocate(&mut self, object: Object, align: u32) -> Result<Word, Limit> {
        self.place(self.next_address.next_multiple_of(u64::from(align).max(GAP)), object)
    }

    /// The same, at an address that is above all others.
    pub(super) fn place(&mut self, address: u64, mut object: Object) -> Result<Word, Limit> {
        let end = address.saturating_add(object.bytes);
        let live_bytes = self.live_bytes.saturating_add(object.bytes).saturating_add(OVERHEAD);
        if end > self.last_address || live_bytes > self.most_bytes {
            return Err(Limit::Memory);
        }
        (self.next_address, self.live_bytes, object.address) = (end + GAP, live_bytes, address);
        let id = if self.released.len() > REMEMBERED
            && let Some(id) = self.released.pop_front()
        {
            object.earlier_end = self[id].address + self[id].bytes;
            self[id] = object;
            id
        } else {
            self.objects.push(object)
        };
        if self.addresses.len() > 2 * self.objects.len() {
            self.addresses.retain(|&(address, id)| self.objects[id].address == address);
        }
        self.addresses.push((address, id));
        Ok(Word { bits: address, mark: Mark::pointer(id) })
    }

    pub(super) fn release(&mut self, id: ObjectId, site: Site) {
        let object = &mut self.objects[id];
        object.ended.get_or_insert(site);
        object.clear();
        self.live_bytes -= object.bytes + OVERHEAD;
        self.released.push_back(id);
    }

    /// The object that a pointer belongs to, and how far it is from that object's start.
    #[inline]
    pub fn resolve(&self, pointer: Word) -> Result<(ObjectId, i64), BadAddress> {
        let id = match pointer.mark.object() {
            Some(id) if self[id].is_newer_than(pointer.bits) => return Err(BadAddress::Forgotten),
            Some(id) => id,
            None if pointer.bits < FIRST_ADDRESS => return Err(BadAddress::Null),
            None => self.object_at(pointer.bits).ok_or(BadAddress::Nowhere(pointer.bits))?,
        };
        Ok((id, pointer.bits.wrapping_sub(self[id].address) as i64))
    }

    fn object_at(&self, address: u64) -> Option<ObjectId> {
        let after = self.addresses.partition_point(|entry| entry.0 <= address);
        let (start, id) = *self.addresses.get(after.checked_sub(1)?)?;
        (self[id].address == start && address - start <= self[id].bytes).then_some(id)
    }
}
