//! The assembly of the function on screen.
//!
//! Where the session's module is IR, the assembly that a compiler made of it has a session of its
//! own, inside that one. So the Graph view's requests work on it as they are: see [`Routed`]. Where
//! the module is itself assembly, there is only the one session.

mod allocation;
mod compare;
mod listing;

use std::rc::Rc;

use serde::{Deserialize, Serialize};

pub use self::allocation::allocation;
pub use self::compare::{AssemblyDiff, diff};
pub use self::listing::{AssemblyText, ListAssembly};
use super::{Choose, Document, Place, Request, Session};
use crate::formats::Symbol;
use crate::formats::assembly::{AssemblyModule, is_assembly, is_deferred};
use crate::view::assembly::ties;
use crate::view::graph::FunctionContext;
use crate::view::selection::Selection;

/// Why a compiler's output cannot be shown as assembly.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
pub enum AssemblyError {
    /// It is IR for the linker to compile.
    #[error("with -flto, code generation is deferred to the link")]
    Deferred,
    /// It is something else.
    #[error("what the compiler wrote is not assembly")]
    NotAssembly,
    /// It lacks the function.
    #[error("it has no function `{name}`")]
    NoFunction {
        /// The function's demangled name.
        name: String,
    },
}

fn open(text: String) -> Result<AssemblyModule, AssemblyError> {
    if is_deferred(&text) {
        return Err(AssemblyError::Deferred);
    }
    if !is_assembly(&text) {
        return Err(AssemblyError::NotAssembly);
    }
    Ok(AssemblyModule::open(text))
}

/// Gives the session the assembly of its module.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SetAssembly(pub String);

impl Request for SetAssembly {
    type Reply = Result<(), AssemblyError>;

    fn answer(self, session: &mut Session) -> Self::Reply {
        let serial = session.assembly.take().map_or(0, |earlier| earlier.serial + 1);
        let source = session.document.as_ref().and_then(|document| document.source.clone());
        let mut module = open(self.0)?;
        if let Some(whole) = session.passes.parked.as_ref().or(session.document.as_ref()) {
            module = module.made_from(&*whole.module);
        }
        let document = Some(Document::new(Rc::new(module), source));
        let case_labels = session.case_labels.clone();
        session.assembly =
            Some(Box::new(Session { document, serial, case_labels, ..Session::default() }));
        Ok(())
    }
}

/// Turns the assembly to the function on screen, and finds what is selected in it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tie {
    /// What is selected in the IR.
    pub selection: Selection,
    /// What the user has selected in the assembly itself. If it is there, it counts first.
    pub instruction: Selection,
}

/// The answer to [`Tie`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tied {
    /// Rises whenever the assembly turns to another text or function.
    pub serial: u32,
    /// Spans of the assembly's text.
    pub selection: Selection,
}

impl Request for Tie {
    type Reply = Tied;

    fn answer(self, session: &mut Session) -> Tied {
        let Some(mut assembly) = session.assembly.take() else { return Tied::default() };
        let selection = self.turn(session.shown(), &mut assembly).unwrap_or_else(|| {
            assembly.serial += u32::from(assembly.function.take().is_some());
            Selection::default()
        });
        Tied { serial: session.assembly.insert(assembly).serial, selection }
    }
}

impl Tie {
    fn turn(self, ir: Option<FunctionContext>, assembly: &mut Session) -> Option<Selection> {
        if let Some(span) = self.instruction.first
            && let Some(index) = assembly.document.as_ref()?.function_at(span.start)
            && assembly.turn_to(index).is_some()
            && assembly.function.as_ref()?.target(span).is_some()
        {
            return Some(self.instruction);
        }
        let ir = ir?;
        let name = &ir.module.symbols()[ir.state.index].name;
        assembly.turn_to(namesake(assembly.module()?.symbols(), name)?)?;
        let tied = |span| ties::counterpart(ir, span, assembly.shown()?);
        Some(self.selection.first.and_then(tied).into_iter().collect())
    }
}

/// Turns to the function that has an instruction, and selects what goes with that in the module.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FollowInstruction {
    /// Spans of the assembly's text.
    pub selection: Selection,
    /// Whether that is the assembly beside the module, and not the module itself.
    pub is_beside: bool,
}

impl Request for FollowInstruction {
    type Reply = Option<Place>;

    fn answer(self, session: &mut Session) -> Option<Place> {
        let span = self.selection.first?;
        if !self.is_beside {
            session.turn_to(session.document.as_ref()?.function_at(span.start)?)?;
            session.function.as_ref()?.target(span)?;
            return session.place(self.selection);
        }
        let assembly = session.assembly.as_mut()?;
        let index = assembly.document.as_ref()?.function_at(span.start)?;
        assembly.turn_to(index)?;
        let name = assembly.module()?.symbols()[index].name.clone();

        let is_shown =
            |ir: FunctionContext| is_one_name(&ir.module.symbols()[ir.state.index].name, &name);
        if !session.shown().is_some_and(is_shown) {
            let whole = session.passes.parked.as_ref().or(session.document.as_ref())?;
            // The code generator makes functions of its own, which have no IR.
            let Some(index) = namesake(whole.module.symbols(), &name) else {
                return session.place(Selection::default());
            };
            Choose::Index(index).answer(session)?;
        }
        let tied = ties::counterpart(session.assembly.as_ref()?.shown()?, span, session.shown()?);
        session.place(tied.into_iter().collect())
    }
}

/// A request about the function on screen, or about its assembly.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Routed<R> {
    /// The [`Tied::serial`] of the assembly, if it is about that.
    pub assembly: Option<u32>,
    /// What is asked.
    pub request: R,
}

impl<R: Request> Request for Routed<R> {
    type Reply = R::Reply;

    fn answer(self, session: &mut Session) -> R::Reply {
        match &mut session.assembly {
            Some(assembly) if self.assembly.is_some() => self.request.answer(assembly),
            _ => self.request.answer(session),
        }
    }
}

/// The place of the function that has this name in the IR or in the assembly.
fn namesake(symbols: &[Symbol], name: &str) -> Option<usize> {
    let same = symbols.iter().position(|symbol| symbol.name == name);
    same.or_else(|| symbols.iter().position(|symbol| is_one_name(&symbol.name, name)))
}

/// Mach-O puts `_` before each symbol, and LLVM puts `\x01` before a name that is to get none.
fn is_one_name(one: &str, other: &str) -> bool {
    let [one, other] =
        [one, other].map(|name| name.trim_start_matches('\u{1}').trim_start_matches("\\01"));
    one == other || one.strip_prefix('_') == Some(other) || other.strip_prefix('_') == Some(one)
}
