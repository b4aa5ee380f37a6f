//! What every part of the grammar shares: the place in the text, and the module's tables.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::attributes::Attributes;
use super::globals::Global;
use super::lexer::{Lexer, Parse};
use super::outline::Definitions;
use super::tags::TagReader;
use super::target::DataLayout;
use super::types::Types;
use crate::text::Diagnostic;

/// How deep types, constants and metadata may nest.
pub(super) const MAX_NESTING: u32 = 128;

/// The module's definitions that have been read so far, by the offset at which each is written.
pub(super) struct Tables {
    pub types: Types,
    pub attribute_groups: FxHashMap<u32, Attributes>,
    pub globals: FxHashMap<u32, Rc<Global>>,
    pub tags: TagReader,
}

impl Tables {
    pub fn new(definitions: &Definitions) -> Self {
        let data_layout = definitions.data_layout.as_deref().unwrap_or_default();
        let triple = definitions.triple.as_deref().unwrap_or_default();
        Self {
            types: Types::new(DataLayout::new(data_layout, triple)),
            attribute_groups: FxHashMap::default(),
            globals: FxHashMap::default(),
            tags: TagReader::default(),
        }
    }
}

pub(super) struct Parser<'a> {
    pub text: &'a str,
    pub lexer: Lexer<'a>,
    pub definitions: &'a Definitions,
    pub tables: &'a mut Tables,
    pub diagnostics: Vec<Diagnostic>,
    flagged: FxHashSet<&'a str>,
    pub depth: u32,
}

impl<'a> Parser<'a> {
    pub fn new(
        text: &'a str,
        lexer: Lexer<'a>,
        definitions: &'a Definitions,
        tables: &'a mut Tables,
    ) -> Self {
        let flagged = FxHashSet::default();
        Self { text, lexer, definitions, tables, diagnostics: Vec::new(), flagged, depth: 0 }
    }

    /// Warns of a token that is kept without being understood, the first time that it is seen.
    pub fn flag(&mut self, token: Lexer<'a>, why: &str) {
        if self.flagged.insert(token.text()) {
            let message = format!("`{}` {why}", token.text());
            self.diagnostics.push(Diagnostic::warning(token.span(), message));
        }
    }

    /// Goes one level down, or refuses to.
    pub fn descend(&mut self) -> Parse<()> {
        if self.depth == MAX_NESTING {
            let message = format!("this is nested more than {MAX_NESTING} levels deep");
            return Err(Box::new(Diagnostic::error(self.lexer.span(), message)));
        }
        self.depth += 1;
        Ok(())
    }

    /// Reads something that can hold more of its own kind.
    pub fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Parse<T>) -> Parse<T> {
        self.descend()?;
        let result = read(self);
        self.depth -= 1;
        result
    }

    /// Reads a definition at another offset, and comes back.
    pub fn elsewhere<T>(
        &mut self,
        offset: u32,
        read: impl FnOnce(&mut Self) -> Parse<T>,
    ) -> Parse<T> {
        let here = std::mem::replace(&mut self.lexer, Lexer::new(self.text, offset as usize));
        let result = self.nested(read);
        self.lexer = here;
        result
    }

    /// Takes the comma before a list's next item, or else the bracket that closes the list.
    pub fn list_goes_on(&mut self, close: u8, is_first: bool) -> Parse<bool> {
        if self.lexer.eat(close) {
            Ok(false)
        } else if is_first || self.lexer.eat(b',') {
            Ok(true)
        } else {
            Err(self.lexer.expected(&format!("`,` or `{}`", close as char)))
        }
    }
}
