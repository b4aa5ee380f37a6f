//! Operands: local names, globals and constants.
//!
//! Equal constants are one value, so that the analyses can compare addresses by identity.

use super::function::{Instruction, Reader};
use super::globals::Global;
use super::keywords::{self, Form};
use super::lexer::{Key, Lexer, LlvmToken, Parse};
use super::types::Type;
use crate::ir::meaning::{Cast, Object, ObjectKind, Origin, Promises, signed};
use crate::ir::{Name, Value};
use crate::text::Span;

/// What makes two constants the same.
#[derive(PartialEq, Eq, Hash)]
pub(super) enum Constant<'a> {
    Integer(u32, i128),
    Global(Key<'a>),
    /// So many bytes from another constant.
    Offset(Value, i64),
    Written(Type, &'a str),
}

impl<'a> Reader<'a> {
    /// Reads a type and a value, as an operand of the instruction at hand.
    pub fn typed_operand(&mut self) -> Parse<(Type, Value)> {
        let ty = self.parser.ty()?;
        Ok((ty, self.operand(ty)?))
    }

    /// Reads a value of a known type, as an operand of the instruction at hand.
    pub fn operand(&mut self, ty: Type) -> Parse<Value> {
        let value = self.value(ty)?;
        self.operands.push(value);
        Ok(value)
    }

    pub fn value(&mut self, ty: Type) -> Parse<Value> {
        let first = self.parser.lexer;
        match (first.kind, first.word()) {
            (LlvmToken::Local, _) if ty != Type::Label => {
                if self.parser.lexer.take().starts_line() && self.parser.lexer.at(b'=') {
                    return Err(first.expected("a value"));
                }
                return Ok(self.local(first));
            }
            (LlvmToken::Global, _) => return self.global_value(ty),
            (LlvmToken::Number | LlvmToken::Local | LlvmToken::Mark(b'[' | b'{' | b'<'), _) => {
                self.parser.lexer.skip();
                self.parser.lexer.expect_closed(first)?;
            }
            (LlvmToken::Word, word) if keywords::is_literal(word) => self.parser.lexer.advance(),
            (LlvmToken::Word, word)
                if let Some(opcode) = keywords::opcode(word)
                    && opcode.1.can_be_constant() =>
            {
                self.parser.descend()?;
                let value = self.expression(ty, opcode);
                self.parser.depth -= 1;
                return value;
            }
            (LlvmToken::Word, word)
                if keywords::starts_constant(word) && keywords::opcode(word).is_none() =>
            {
                self.parser.lexer.advance();
                self.parser.lexer.skip();
            }
            _ => return Err(first.expected("a value")),
        }
        let span = self.parser.lexer.span_from(first.start);
        Ok(self.constant(ty, literal(ty, first.text()), span))
    }

    /// The one value for the constant that is written at `span`.
    fn constant(&mut self, ty: Type, origin: Origin, span: Span) -> Value {
        let key = match (ty, &origin) {
            (Type::Integer(bits), &Origin::Integer(number)) => Constant::Integer(bits, number),
            (_, Origin::Offset(offset)) if offset.indices.is_empty() => {
                Constant::Offset(offset.base, offset.bytes)
            }
            _ => Constant::Written(ty, span.of(self.parser.text)),
        };
        if let Some(&value) = self.constants.get(&key) {
            return value;
        }
        let value = self.ir.new_value(Name::Written(span));
        self.describe(value, ty, origin, Promises::default());
        self.constants.insert(key, value);
        value
    }

    fn global_value(&mut self, ty: Type) -> Parse<Value> {
        let name = self.parser.lexer.take();
        let key = Constant::Global(name.key());
        if let Some(&value) = self.constants.get(&key) {
            return Ok(value);
        }
        let value = self.ir.new_value(Name::Written(name.span()));
        self.constants.insert(key, value);
        let mut promises = Promises::default();
        let origin = match self.parser.global(name)?.as_deref() {
            Some(&Global::Variable { object, readable }) => {
                promises.readable = readable;
                Origin::Object(object)
            }
            Some(&Global::Alias(offset)) => self.aliased(ty, offset)?,
            Some(Global::Unresolved) => Origin::Constant,
            // A global that is not declared here is far more often a variable than an alias.
            Some(Global::Function(_)) | None => {
                Origin::Object(Object::new(ObjectKind::Global, None))
            }
        };
        self.describe(value, ty, origin, promises);
        Ok(value)
    }

    fn aliased(&mut self, ty: Type, offset: u32) -> Parse<Origin> {
        self.parser.descend()?;
        let there = Lexer::new(self.parser.text, offset as usize);
        let here = std::mem::replace(&mut self.parser.lexer, there);
        let is_typed = keywords::opcode(there.word()).is_none();
        let named = if is_typed { self.parser.ty() } else { Ok(ty) }.and_then(|ty| self.value(ty));
        self.parser.lexer = here;
        self.parser.depth -= 1;
        named.map(Origin::Copy)
    }

    /// A constant expression. Only those that compute an address are followed.
    fn expression(&mut self, ty: Type, (name, form): (&str, Form)) -> Parse<Value> {
        let start = self.parser.lexer.take().start;
        let flags = self.operation_flags();
        if self.parser.lexer.eat_word("inrange") || form == Form::Compare {
            self.parser.lexer.skip();
        }
        let own_operands = self.operands.len();
        let origin = if matches!(form, Form::Address | Form::Cast) {
            self.parser.lexer.expect(b'(')?;
            let Instruction { origin, .. } =
                if form == Form::Cast { self.cast(name, flags)? } else { self.address(flags)? };
            self.parser.lexer.expect(b')')?;
            origin
        } else if self.parser.lexer.at(b'(') {
            self.parser.lexer.skip();
            Origin::Constant
        } else {
            return Err(self.parser.lexer.expected("`(`"));
        };
        self.operands.truncate(own_operands);
        let origin = match origin {
            Origin::Cast(Cast::Pointer, same) if name == "bitcast" => return Ok(same),
            Origin::Offset(offset) if offset.bytes == 0 && offset.indices.is_empty() => {
                return Ok(offset.base);
            }
            Origin::Cast(Cast::ToPointer, zero) if self.integer(zero) == Some(0) => Origin::Null,
            Origin::Opaque => Origin::Constant,
            other => other,
        };
        Ok(self.constant(ty, origin, self.parser.lexer.span_from(start)))
    }

    /// The number that a value is, if it is a constant.
    pub fn integer(&self, value: Value) -> Option<i128> {
        if let Origin::Integer(number) = self.meaning.origins[value] { Some(number) } else { None }
    }
}

/// What a constant that starts with the token `first` is.
fn literal(ty: Type, first: &str) -> Origin {
    match (ty, first) {
        (_, "undef" | "poison") => Origin::Undefined,
        (Type::Pointer(_), "null" | "zeroinitializer") => Origin::Null,
        (Type::Integer(bits @ ..=128), _) => {
            let number = match first {
                "true" => Some(1),
                "false" | "zeroinitializer" => Some(0),
                _ => first.parse::<i128>().ok(),
            };
            number.map_or(Origin::Constant, |number| Origin::Integer(signed(number, bits)))
        }
        _ => Origin::Constant,
    }
}
