//! A text from which no reader could make anything.

use std::rc::Rc;

use super::{Format, Module, Symbol, Token};
use crate::ir::{Function, Notes};
use crate::text::{Diagnostic, Span};

/// A text that holds no function, and the reasons.
pub(super) struct Unread {
    /// The format that it would have if it were not mangled, or else [`Format::Unknown`].
    pub format: Format,
    pub text: Rc<String>,
    pub diagnostics: Vec<Diagnostic>,
}

impl Unread {
    /// A text that a reader has tried, and found none of its own in.
    pub fn of(reader: &dyn Module) -> Self {
        let (text, diagnostics) = (Rc::clone(reader.text()), reader.diagnostics().to_vec());
        Self { format: Format::Unknown, text, diagnostics }
    }
}

impl Module for Unread {
    fn format(&self) -> Format {
        self.format
    }

    fn is_ir(&self) -> bool {
        self.format != Format::Unknown
    }

    fn text(&self) -> &Rc<String> {
        &self.text
    }

    fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    fn symbols(&self) -> &[Symbol] {
        &[]
    }

    fn function(&self, _: usize) -> Option<Function> {
        None
    }

    fn notes(&self, _: &Function) -> Notes {
        Notes::default()
    }

    fn tokens(&self, _: Span) -> Vec<Token> {
        Vec::new()
    }
}
