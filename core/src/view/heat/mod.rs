//! Lays a profile, or LLVM's estimate, over code: over a function's blocks, and over the loops and
//! functions of some units.
//!
//! Both go the same way. The code is reduced to [footprints](crate::heat::Footprint), `matching` finds the code that each
//! sample may be of, and `placing` decides between the copies of inlined code.

mod blocks;
mod footprints;
mod matching;
mod placing;
mod ranking;
#[cfg(test)]
mod tests;

pub use self::blocks::measure;
pub use self::footprints::{LoopLines, footprint, footprints};
pub use self::matching::Fit;
pub use self::ranking::{HotFunction, Ranking, UnitCode, excerpt};
