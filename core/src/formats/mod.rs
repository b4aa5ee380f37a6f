//! The readers. Each turns one format into the shared IR, and says what its operations mean.
//!
//! A reader never gives up: it returns the IR that it could make, and diagnostics.

pub mod llvm;
pub mod mlir;
pub mod spirv;
mod token;

use std::any::Any;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use self::spirv::SpirvModule;
use self::spirv::input::Input;
pub use self::token::{Token, TokenKind};
use crate::ir::{Code, Function, Notes, Op, SourcePosition};
use crate::text::{Diagnostic, Span};

/// The largest input that is read, in bytes.
pub const MAX_INPUT: usize = 256 << 20;

/// A kind of IR.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Format {
    /// LLVM IR, as text.
    Llvm,
    /// SPIR-V, as words or as assembly.
    Spirv,
    /// MLIR, in any dialect.
    Mlir,
}

/// Why an input could not be opened at all.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum OpenError {
    /// It is longer than any reader accepts.
    #[error("the input is larger than {} MB", MAX_INPUT >> 20)]
    TooLarge,
    /// It is LLVM bitcode, which only LLVM itself can read.
    #[error("this is LLVM bitcode; `llvm-dis` turns it into text")]
    Bitcode,
    /// It is not UTF-8 text.
    #[error("the input is not UTF-8 text (byte {0}); if it was saved as UTF-16, save it as UTF-8")]
    NotText(usize),
    /// Its lines end in carriage returns alone, so a comment would never end.
    #[error("the input's lines end in CR alone; save it with LF or CRLF")]
    CarriageReturns,
}

/// A function that a module defines.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Symbol {
    /// Its name, without sigil or quotes.
    pub name: String,
    /// Where it is written, from its header to its end.
    pub span: Span,
}

/// The structure of a whole input, in a format whose functions are themselves nested in regions.
#[derive(Clone, Debug)]
pub struct Outline {
    /// Every operation, without its meaning.
    pub code: Code,
    /// The outermost operations, in file order.
    pub roots: Vec<Op>,
    /// The symbols of the operations that have regions.
    pub names: FxHashMap<Op, String>,
}

/// An input that has been opened: its functions are found, and each is read when it is asked for.
pub trait Module: Any {
    /// The kind of IR that it holds.
    fn format(&self) -> Format;

    /// The text that every span points into.
    fn text(&self) -> &Rc<String>;

    /// What is wrong outside the functions. Each function's code has its own diagnostics.
    fn diagnostics(&self) -> &[Diagnostic];

    /// The functions that have a body, in file order.
    fn symbols(&self) -> &[Symbol];

    /// All that is around the functions too, if the format nests them.
    fn outline(&self) -> Option<&Outline> {
        None
    }

    /// Reads the function at `index` in [`Self::symbols`].
    fn function(&self, index: usize) -> Option<Function>;

    /// Where the function at `index` is defined in the source, if the module says. It is not read.
    fn defined_at(&self, _index: usize) -> Option<SourcePosition> {
        None
    }

    /// Finds what helps a person to read one of this module's functions.
    fn notes(&self, function: &Function) -> Notes;

    /// Splits the text of an operation or of a function's header, leaving out space and comments.
    fn tokens(&self, span: Span) -> Vec<Token>;
}

impl dyn Module {
    /// The module as its own reader has it, for the views that only one format has.
    #[inline(always)] // The web app fetches late whatever is named after such a reader.
    pub fn downcast<Reader: Module>(&self) -> Option<&Reader> {
        (self as &dyn Any).downcast_ref()
    }
}

/// Opens an input, whose format is known from its content.
pub fn open(bytes: Vec<u8>) -> Result<Box<dyn Module>, OpenError> {
    if bytes.len() > MAX_INPUT {
        return Err(OpenError::TooLarge);
    }
    if llvm::is_bitcode(&bytes) {
        return Err(OpenError::Bitcode);
    }
    if !bytes.contains(&b'\n') && bytes.trim_ascii().contains(&b'\r') && !bytes.contains(&0) {
        return Err(OpenError::CarriageReturns);
    }
    if let Some(input) = Input::in_binary(&bytes) {
        return Ok(Box::new(SpirvModule::open(input)));
    }
    let text = String::from_utf8(bytes)
        .map_err(|error| OpenError::NotText(error.utf8_error().valid_up_to()))?;
    if let Some(input) = Input::in_text(&text) {
        return Ok(Box::new(SpirvModule::open(input)));
    }
    if mlir::is_mlir(&text) {
        return Ok(Box::new(mlir::MlirModule::open(text)));
    }
    Ok(Box::new(llvm::LlvmModule::open(text)))
}
