//! The readers. Each turns one format into the shared IR, and says what its operations mean.
//!
//! A reader never gives up: it returns the IR that it could make, and diagnostics. It passes
//! over a log around the IR, but never in silence over text that looks like code.

pub mod assembly;
mod conventions;
mod decoration;
pub mod editing;
mod encoding;
pub mod llvm;
mod mangled;
pub mod mlir;
pub mod spirv;
mod token;
mod unread;

use std::any::Any;
use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

pub use self::conventions::Conventions;
use self::editing::EditSyntax;
pub use self::encoding::NotUtf8;
pub use self::mangled::Mangled;
use self::spirv::SpirvModule;
pub use self::spirv::disassemble::Naming;
use self::spirv::input::Input;
pub use self::token::{Token, TokenKind};
use self::unread::Unread;
use crate::ir::{Code, Function, Notes, Op, SourcePosition};
use crate::program::Program;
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
    /// Machine code: assembly, a disassembly, or what LLVM's machine passes print.
    Assembly,
    /// A text in which nothing is IR.
    Unknown,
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
    /// It is not UTF-8 text, from the byte at this offset on.
    #[error("the input is not UTF-8 text (byte {0}); save it as UTF-8")]
    NotText(usize),
    /// The same, with its cause. [`analyze`](crate::analyze) gives only the offset.
    #[doc(hidden)]
    #[error("{cause}")]
    NotUtf8 { offset: usize, cause: NotUtf8 },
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

/// A function that was inlined, and has no body of its own in the module.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Inlined {
    /// Its name in the source, without its class or namespace.
    pub name: String,
    /// Its symbol, where the module has kept that.
    pub symbol: Option<String>,
    /// The file that defines it.
    pub file: String,
    /// From its first line to the last that still has code.
    pub lines: RangeInclusive<u32>,
    /// The functions that hold its code, by their places among the symbols.
    pub hosts: BTreeSet<usize>,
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

    /// Whether the text is surely IR: it has a function, or would if it were not mangled.
    fn is_ir(&self) -> bool {
        !self.symbols().is_empty()
    }

    /// How its format differs from others.
    fn conventions(&self) -> Conventions {
        Conventions::DEFAULT
    }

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

    /// The functions that are left only as code inside others, if the module says, in source order.
    fn inlined(&self) -> Vec<Inlined> {
        Vec::new()
    }

    /// The symbols of the functions that it says never return, whether or not it defines them.
    fn never_returning(&self) -> Vec<String> {
        Vec::new()
    }

    /// Finds what helps a person to read one of this module's functions.
    fn notes(&self, function: &Function) -> Notes;

    /// One of this module's functions as a module of its own, for the format's real tools to analyse.
    fn excerpt(&self, _function: &Function) -> Option<String> {
        None
    }

    /// The first function that the module declares to be an entry point.
    fn entry_point(&self) -> Option<usize> {
        None
    }

    /// What the function at `index` does when it runs, if the format states that.
    fn program(&self, _index: usize) -> Option<Program> {
        None
    }

    /// Splits the text of an operation or of a function's header, leaving out space and comments.
    fn tokens(&self, span: Span) -> Vec<Token>;

    /// The same without [details](Token::detail).
    fn brief_tokens(&self, span: Span) -> Vec<Token> {
        self.tokens(span).into_iter().filter(|token| !token.detail).collect()
    }

    /// How its functions are edited, if they can be.
    fn edit_syntax(&self) -> Option<&'static dyn EditSyntax> {
        None
    }

    /// The module that an edit of its text gives, if reading that text alone would lose something.
    fn revised(&self, _text: &str) -> Option<Box<dyn Module>> {
        None
    }
}

impl dyn Module {
    /// The module as its own reader has it, for the views that only one format has.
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
    if let Some(input) = Input::in_binary(&bytes) {
        return Ok(Box::new(SpirvModule::open(input)));
    }
    let module = read_text(decode(bytes)?);
    if module.symbols().is_empty()
        && let Some(Mangled { format, cause }) = Mangled::diagnose(module.text())
    {
        let text = Rc::clone(module.text());
        return Ok(Box::new(Unread { format, text, diagnostics: vec![cause] }));
    }
    Ok(module)
}

/// The text that some bytes are, if a reader can take it.
pub fn decode(bytes: Vec<u8>) -> Result<String, OpenError> {
    let text = String::from_utf8(bytes).map_err(|error| {
        let offset = error.utf8_error().valid_up_to();
        OpenError::NotUtf8 { offset, cause: NotUtf8::at(error.as_bytes(), offset) }
    })?;
    if !text.contains('\n') && text.trim().contains('\r') && !text.contains('\0') {
        return Err(OpenError::CarriageReturns);
    }
    Ok(text)
}

fn read_text(mut text: String) -> Box<dyn Module> {
    if let Some(input) = Input::in_text(&text) {
        return Box::new(SpirvModule::open(input));
    }
    decoration::blank_colour_codes(&mut text);
    if assembly::is_machine_ir(&text) {
        return Box::new(assembly::MachineIrModule::open(text));
    }
    if assembly::is_assembly(&text) {
        return Box::new(assembly::AssemblyModule::open(text));
    }
    if mlir::is_mlir(&text) {
        let module = mlir::MlirModule::open(text);
        return if module.has_code() { Box::new(module) } else { Box::new(Unread::of(&module)) };
    }
    // LLVM IR has no sure sign, so its reader is the last to try.
    let module = llvm::LlvmModule::open(text);
    if module.has_code() { Box::new(module) } else { Box::new(Unread::of(&module)) }
}

/// The first line of a text that is not blank, if there is one.
fn first_line(text: &str) -> Option<Span> {
    let rest = text.trim_start_matches(|each: char| each.is_whitespace() || each == '\u{feff}');
    let start = text.len() - rest.len();
    Some(Span::new(start, start + rest.lines().next()?.len()))
}

/// What is said of a text in which nothing at all is IR, unless it is blank.
fn not_ir(text: &str) -> Option<Diagnostic> {
    let message =
        "no function was found: this is not LLVM IR, MLIR, SPIR-V or assembly that Cutaway knows";
    Some(Diagnostic::error(first_line(text)?, message))
}

/// What is said of a text that neither defines nor declares a function, unless it is blank. The
/// real tools accept such a module, so it is no error.
fn no_function(text: &str) -> Option<Diagnostic> {
    Some(Diagnostic::warning(first_line(text)?, "no function was found in this text"))
}
