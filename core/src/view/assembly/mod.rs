//! What the views show of machine code: its text, its registers, and its ties to the IR.

pub mod diff;
pub(crate) mod inspect;
pub mod registers;
pub(crate) mod spills;
pub mod text;
pub(crate) mod ties;
