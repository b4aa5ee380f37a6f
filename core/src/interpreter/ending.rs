//! How a run ends.

use super::Step;
use crate::program::action::Stop;
use crate::program::{ObjectId, Site, Taint};

/// The result of something that may end the run.
pub(super) type Done<T = ()> = Result<T, Box<Outcome>>;

/// What bounds a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    /// The most steps.
    pub steps: Step,
    /// The most bytes of all live objects. The interpreter needs 12 for each that is written.
    pub memory: u64,
    /// The most bytes of output.
    pub output: usize,
}

impl Limits {
    /// Those of a run in the page.
    pub const INTERACTIVE: Self = Self { steps: 5_000_000, memory: 16 << 20, output: 256 << 10 };
    /// Those of a run in a terminal.
    pub const BATCH: Self = Self { steps: 1_000_000_000, memory: 256 << 20, output: 256 << 20 };
    /// The most calls that a thread may have open.
    pub const DEPTH: usize = 100_000;

    /// The most instructions. One step can be many: it may copy megabytes, or be a whole warp's.
    pub(super) fn work(self) -> u64 {
        (u64::from(self.steps) * 16).max(1 << 24)
    }
}

/// One of the [`Limits`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    /// The steps, or the work that they stand for.
    Steps,
    /// The live objects.
    Memory,
    /// The open calls.
    Depth,
    /// What was printed.
    Output,
}

/// How and where a run ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ending {
    /// How.
    pub outcome: Outcome,
    /// At which instruction.
    pub site: Site,
    /// In which thread.
    pub thread: u32,
}

/// How a run ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// The first function returned, in every thread.
    Returned,
    /// The program called `exit` with this status.
    Exited(i32),
    /// The program ended itself abnormally. The words say how, as a clause.
    Aborted(String),
    /// Its behaviour is undefined.
    Undefined(Fault),
    /// The interpreter cannot run something. The words name it.
    Unsupported(String),
    /// It calls the function with this symbol, which neither the module nor the library has.
    Missing(String),
    /// It needs more than it may have.
    Limit(Limit),
}

/// Undefined behaviour.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Fault {
    /// Poison or an undefined value was used where an ordinary one is needed.
    Tainted(Use, Taint),
    /// Memory was read or written through a bad pointer.
    Access {
        /// Whether it was written.
        writes: bool,
        /// How much of it.
        bytes: u64,
        /// What is wrong with the pointer.
        address: BadAddress,
    },
    /// A bad pointer was freed.
    Free(BadAddress),
    /// Anything else. The words say what, as a clause.
    Other(&'static str),
}

/// A use for which a value has to be ordinary.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Use {
    /// It decides where control goes.
    Condition,
    /// It is an address to read, write or call.
    Address,
    /// Something is divided by it.
    Divisor,
    /// It is a size, or an argument of the library.
    Argument,
    /// The text promises that it is ordinary.
    Promised,
}

/// Why an address cannot be used.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BadAddress {
    /// It is null, or near it.
    Null,
    /// No object is at this address.
    Nowhere(u64),
    /// It is so many bytes from the start of its object, and the access does not fit there.
    OutOfBounds(ObjectId, i64),
    /// Its object has been freed, or is out of scope.
    Ended(ObjectId),
    /// The same, so long ago that nothing more is known.
    Forgotten,
    /// Its object cannot be used in this way: it is constant, or code, or not on the heap.
    WrongKind(ObjectId),
    /// It is so many bytes into its object, and not a multiple of this alignment.
    Misaligned(ObjectId, i64, u32),
}

impl From<Fault> for Box<Outcome> {
    #[cold]
    fn from(fault: Fault) -> Self {
        Self::new(Outcome::Undefined(fault))
    }
}

impl From<Limit> for Box<Outcome> {
    #[cold]
    fn from(limit: Limit) -> Self {
        Self::new(Outcome::Limit(limit))
    }
}

impl From<Stop> for Box<Outcome> {
    #[cold]
    fn from(stop: Stop) -> Self {
        Self::new(match stop {
            Stop::Undefined(why) => Outcome::Undefined(Fault::Other(why)),
            Stop::Abort(how) => Outcome::Aborted(how),
            Stop::Unsupported(what) => Outcome::Unsupported(what),
        })
    }
}

impl Use {
    /// The bits of a word that is used in this way.
    #[inline]
    pub(super) fn of(self, word: crate::program::Word) -> Done<u64> {
        match word.mark.taint() {
            Some(taint) => Err(Fault::Tainted(self, taint).into()),
            None => Ok(word.bits),
        }
    }
}
