//! The text of the Assembly view.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::formats::assembly::{Syntax, is_deferred};
use crate::session::assembly::AssemblyError;
use crate::session::{Request, Session};
use crate::view::assembly::text::ListedCode;

/// Asks for the assembly as text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ListAssembly {
    /// The [`Tied::serial`](super::Tied::serial) of the assembly, unless the module is assembly.
    pub assembly: Option<u32>,
    /// Whether to list the whole file, and not only the function on screen.
    pub whole: bool,
}

/// The answer to [`ListAssembly`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct AssemblyText {
    /// The assembly.
    pub code: ListedCode,
    /// The function's IR, if it has any.
    pub ir: Option<ListedCode>,
    /// The lines of the source that the function's instructions come from, in order.
    pub origins: Vec<u32>,
    /// Those of them that are in the editor's file.
    pub source_lines: Vec<u32>,
    /// How the assembly is written.
    pub syntax: Syntax,
    /// Whether it has the function. If not, the whole file is listed.
    pub has_function: bool,
    /// The line to open at, from 1: that of the function's main loop, or else its first.
    pub start: u32,
}

impl Request for ListAssembly {
    type Reply = Result<AssemblyText, AssemblyError>;

    fn answer(self, session: &mut Session) -> Self::Reply {
        let nested = session.assembly.as_deref().filter(|_| self.assembly.is_some());
        let assembly = nested.unwrap_or(session);
        let document = assembly.document.as_ref().ok_or(AssemblyError::NotAssembly)?;
        let (module, function) = (&*document.module, assembly.shown());
        if is_deferred(module.text()) {
            return Err(AssemblyError::Deferred);
        }
        let (code, syntax) =
            ListedCode::of_assembly(module, &document.listing, function, self.whole)
                .ok_or(AssemblyError::NotAssembly)?;
        let origins = BTreeSet::from_iter(code.lines.iter().filter_map(|line| line.origin));
        let positions =
            function.iter().flat_map(|it| it.state.ops().map(|op| it.state.source_position(op)));
        let source_lines = BTreeSet::from_iter(positions.flatten().map(|at| at.line));
        let first = function
            .map(|it| it.main_loop().unwrap_or(module.symbols()[it.state.index].span).start);
        let start = code.lines.iter().position(|line| line.span.map(|span| span.start) >= first);
        let ir = session.shown().filter(|ir| !ir.module.conventions().is_machine_code);
        Ok(AssemblyText {
            ir: ir.map(ListedCode::of_ir),
            origins: origins.into_iter().collect(),
            source_lines: source_lines.into_iter().collect(),
            syntax,
            has_function: function.is_some(),
            start: start.unwrap_or(0) as u32 + 1,
            code,
        })
    }
}
