//! Global variables, aliases and the headers of functions.

use std::rc::Rc;

use super::attributes::{Attributes, Before, Flags};
use super::lexer::{Key, Lexer, LlvmToken, Parse};
use super::outline::starts_entity;
use super::parser::Parser;
use super::types::Type;
use crate::ir::meaning::{Object, ObjectKind};
use crate::text::Span;

pub(super) enum Global {
    Variable {
        object: Object,
        /// How many bytes can be read at its address.
        readable: u64,
    },
    /// Another name for the constant that is written at this offset.
    Alias(u32),
    Function(Box<Header>),
    /// What it is will be decided by the linker or the loader.
    Unresolved,
}

pub(super) struct Header {
    pub attributes: Attributes,
    pub result: Attributes,
    pub parameters: Vec<Parameter>,
    /// Only this module can call it, so it is no library function whatever its name.
    pub is_private: bool,
}

pub(super) struct Parameter {
    pub ty: Type,
    pub attributes: Attributes,
    pub name: Option<Span>,
}

/// Whether the linker may put another module's definition, or none, in this one's place.
fn is_replaceable(linkage: &str) -> bool {
    matches!(linkage, "weak" | "linkonce" | "common" | "extern_weak")
}

impl<'a> Parser<'a> {
    /// What the module says of the global `name`, if it says anything.
    pub fn global(&mut self, name: Lexer<'a>) -> Parse<Option<Rc<Global>>> {
        let Some(&offset) = self.definitions.globals.get(&name.key()) else { return Ok(None) };
        if let Some(global) = self.tables.globals.get(&offset) {
            return Ok(Some(global.clone()));
        }
        let global = Rc::new(self.elsewhere(offset, |parser| match parser.lexer.word() {
            "define" | "declare" => Ok(Global::Function(Box::new(parser.header()?))),
            _ => parser.variable(),
        })?);
        self.tables.globals.insert(offset, global.clone());
        Ok(Some(global))
    }

    /// The names of the module's functions that are `noreturn`.
    pub fn never_returning(&mut self) -> Vec<String> {
        let mut names = Vec::new();
        for (key, &offset) in &self.definitions.globals {
            self.lexer = self.lexer.jump(offset as usize);
            if let (Key::Name(name), "define" | "declare") = (key, self.lexer.word())
                && self.header().is_ok_and(|header| header.attributes.has(Flags::NO_RETURN))
            {
                names.push(String::from_utf8_lossy(name).into_owned());
            }
        }
        names
    }

    /// Reads from `define` or `declare` to the end of the function's attributes.
    pub fn header(&mut self) -> Parse<Header> {
        self.lexer.advance();
        while self.lexer.kind == LlvmToken::Metadata {
            self.lexer.advance();
            self.metadata_operand();
        }
        let is_private = matches!(self.lexer.word(), "private" | "internal");
        let result = self.attributes(Before::Type)?;
        self.ty()?;
        if self.lexer.kind != LlvmToken::Global {
            return Err(self.lexer.expected("the function's name"));
        }
        self.lexer.advance();
        self.lexer.expect(b'(')?;
        let mut parameters = Vec::new();
        while self.list_goes_on(b')', parameters.is_empty())? {
            if self.lexer.eat_word("...") {
                continue;
            }
            let ty = self.ty()?;
            let attributes = self.attributes(Before::Value)?;
            let name = (self.lexer.kind == LlvmToken::Local).then(|| self.lexer.take().span());
            parameters.push(Parameter { ty, attributes, name });
        }
        let attributes = self.attributes(Before::Anything)?;
        Ok(Header { attributes, result, parameters, is_private })
    }

    /// Reads what follows `@name =`.
    fn variable(&mut self) -> Parse<Global> {
        let linkage = self.lexer.word();
        while !matches!(self.lexer.word(), "global" | "constant" | "alias" | "ifunc") {
            if self.lexer.kind != LlvmToken::Word {
                return Err(self.lexer.expected("`global`, `constant` or `alias`"));
            }
            self.lexer.advance();
            self.lexer.skip_parentheses();
        }
        let kind = self.lexer.take().word();
        let before_type = self.lexer.start;
        let ty = self.ty()?;
        match kind {
            "alias" if !is_replaceable(linkage) => {
                // Before LLVM 3.8, an alias did not state the type of what it names.
                let named = if self.lexer.eat(b',') { self.lexer.start } else { before_type };
                return Ok(Global::Alias(named as u32));
            }
            "alias" | "ifunc" => return Ok(Global::Unresolved),
            _ => {}
        }
        let is_final = linkage != "external" && !is_replaceable(linkage);
        let size = self.tables.types.stride(ty);
        let mut object = Object::new(ObjectKind::Global, size.filter(|_| is_final));
        object.constant = kind == "constant";
        while !self.lexer.starts_line() && !starts_entity(self.lexer) {
            if self.lexer.eat_word("align") {
                object.align = self.alignment()?;
            } else {
                self.lexer.skip();
            }
        }
        let readable = self.tables.types.access_size(ty).lower_bound();
        Ok(Global::Variable {
            object,
            readable: if linkage == "extern_weak" { 0 } else { readable },
        })
    }
}
