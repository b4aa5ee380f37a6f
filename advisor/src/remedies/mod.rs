//! The edits that may help, each with what the user would be promising.
//!
//! An edit is proposed only where it keeps the program's meaning, given its promise. Whether it helps
//! is for a trial to show.

pub mod aliasing;
pub mod distribution;
pub mod flags;
pub mod floats;
mod header;
pub mod interchange;
pub mod order;
pub mod read_once;
mod statements;
