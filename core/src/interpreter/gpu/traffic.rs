//! What one access of a warp costs, by the rules that NVIDIA and AMD publish.
//!
//! Shared memory has 32 banks of 4-byte words. Threads that want different words of one bank take
//! turns, and those that want the same word do not. One request serves at most 32 threads and 128
//! bytes, so a warp that asks for more is served in parts, between which there is no conflict.
//!
//! Global memory moves in sectors of 32 bytes.

use std::collections::BTreeSet;

use crate::interpreter::Access;
use crate::program::Space;

/// The number of banks.
pub const BANKS: u64 = 32;
/// The size of a sector.
pub const SECTOR_BYTES: u64 = 32;
const WORD_BYTES: u64 = 4;

/// The cost of one access of a warp.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Traffic {
    /// In shared memory.
    Banks {
        /// The most turns that a bank needs. It is 1 without a conflict.
        ways: u32,
    },
    /// In global memory.
    Sectors {
        /// How many it touches.
        touched: u32,
        /// How many would hold the same bytes, if they were side by side.
        needed: u32,
    },
}

impl Traffic {
    /// That of the accesses which the threads of a warp make at one instruction. A thread's own
    /// stack has none.
    pub fn of(accesses: &[Access], warp_size: u32) -> Option<Self> {
        match accesses.first()?.space {
            Space::Shared => Some(Self::Banks { ways: ways(accesses, warp_size) }),
            Space::Global | Space::Heap | Space::Constant => Some(sectors(accesses)),
            Space::Stack | Space::External | Space::Code(_) => None,
        }
    }

    /// How many times its least cost it has, in hundredths.
    pub fn excess(self) -> u32 {
        match self {
            Self::Banks { ways } => 100 * ways,
            Self::Sectors { touched, needed } => 100 * touched / needed.max(1),
        }
    }
}

impl Access {
    /// The bank of its first byte.
    pub fn bank(&self) -> u64 {
        self.address / WORD_BYTES % BANKS
    }

    /// The units of a size that it touches, by their numbers.
    pub fn units(&self, size: u64) -> std::ops::Range<u64> {
        self.address / size..(self.address + self.bytes).div_ceil(size)
    }
}

fn ways(accesses: &[Access], warp_size: u32) -> u32 {
    let request = |access: &Access| {
        let threads = (BANKS * WORD_BYTES / access.bytes.max(WORD_BYTES)).max(1);
        u64::from(access.thread % warp_size) / threads
    };
    let words = accesses
        .iter()
        .flat_map(|it| it.units(WORD_BYTES).map(|word| (request(it), word % BANKS, word)));
    let words = Vec::from_iter(BTreeSet::from_iter(words));
    words
        .chunk_by(|a, b| (a.0, a.1) == (b.0, b.1))
        .map(|turns| turns.len() as u32)
        .max()
        .unwrap_or(1)
}

fn sectors(accesses: &[Access]) -> Traffic {
    let touched = BTreeSet::from_iter(accesses.iter().flat_map(|it| it.units(SECTOR_BYTES))).len();
    let places = BTreeSet::from_iter(accesses.iter().map(|it| (it.address, it.bytes)));
    let needed = places.iter().map(|place| place.1).sum::<u64>().div_ceil(SECTOR_BYTES);
    Traffic::Sectors { touched: touched as u32, needed: (needed as u32).min(touched as u32) }
}
