//! SPIR-V.

pub mod assemble;
pub mod binary;
pub mod disassemble;
mod dump;
pub mod grammar;
pub mod ids;
pub mod input;
pub mod instruction;
pub mod lex;
mod names;
pub mod number;
mod signature;
