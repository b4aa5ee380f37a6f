//! The calls that are left in the output: why each was not inlined, or why it is indirect.

mod classes;
mod cost;
mod decision;
pub mod direct;
mod dispatch;
pub mod indirect;
mod inlining;
mod pointers;
mod survivors;
