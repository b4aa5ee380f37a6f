//! The Driver view: what to draw and say of a run of clang's driver.
//!
//! A [`Run`] is read from what the user wrote. Its actions or its jobs become `steps`, which are
//! `fold`ed where they repeat and set out in `lanes`; that gives a [`Picture`]. [`inspect`]
//! tells of one step.

mod compare;
mod fold;
mod inspect;
mod lanes;
mod picture;
pub mod real;
mod recognise;
mod run;
mod steps;
mod wires;

pub use self::compare::{differing_flags, variation};
pub use self::fold::Fold;
pub use self::inspect::{inspect, overview};
pub use self::picture::{Card, Change, Lane, Picture, Side};
pub use self::recognise::recognises;
pub use self::run::{Flag, Origin, Run, choices};
pub use self::steps::{Level, Pick};

#[cfg(test)]
mod tests;
