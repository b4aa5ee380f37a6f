//! Calls: of functions, of intrinsics, and of the little inline assembly that does nothing.

use super::function::Body;
use crate::formats::llvm::attributes::{Before, Flags as Attribute};
use crate::formats::llvm::lexer::{LlvmToken, plain};
use crate::formats::llvm::types::{Composite, Type as LlvmType};
use crate::program::action::{Argument, Flags, Position};
use crate::program::builder::{Lowered, Unsupported};
use crate::program::{JumpId, Operand, Scalar, Type};

/// A call of something that is lowered in its place.
pub struct Intrinsic<'s> {
    /// The parts of its name between the dots, without `llvm`.
    pub name: &'s [&'s str],
    pub arguments: &'s [Operand],
    pub result: &'s Type,
    pub flags: Flags,
}

impl Body<'_, '_> {
    /// Lowers what follows `call` or `invoke`.
    pub fn call(&mut self, unwind: Option<JumpId>) -> Lowered {
        let flags = self.module.flags();
        let parser = &mut self.module.parser;
        parser.attributes(Before::Type)?;
        let written = parser.ty()?;
        let result = match parser.tables.types.composite(written) {
            Some(&Composite::Function { result }) => result,
            _ => written,
        };
        let first = *self.lexer();
        let intrinsic =
            first.name().strip_prefix("llvm.").filter(|_| first.kind == LlvmToken::Global);
        if intrinsic.is_some_and(super::intrinsics::is_annotation) {
            return self.module.builder.number(Scalar::Integer(64), 0);
        }
        let result = self.module.lower_type(result)?;
        if first.word() == "asm" {
            return self.inline_assembly(result);
        }
        if let Some(name) = intrinsic.or(Some(first.name()).filter(|it| super::gpu::is_builtin(it)))
        {
            self.lexer().advance();
            let arguments = Vec::from_iter(self.arguments(false)?.into_iter().map(|it| it.value));
            let name = &Vec::from_iter(name.split('.'));
            let lowered =
                self.intrinsic(&Intrinsic { name, arguments: &arguments, result: &result, flags })?;
            return lowered.ok_or_else(|| Unsupported::named(first.name()));
        }
        let callee = self.value(self.module.builder.pointer_type().into())?;
        let arguments = self.arguments(true)?;
        self.module.builder.call(&callee, arguments, result, unwind)
    }

    /// Metadata is left out. With `checks`, an argument that is `noundef` has to be defined.
    fn arguments(&mut self, checks: bool) -> Lowered<Vec<Argument>> {
        self.lexer().expect(b'(')?;
        let (mut arguments, mut is_first) = (Vec::new(), true);
        while self.module.parser.list_goes_on(b')', std::mem::take(&mut is_first))? {
            let ty = self.module.parser.ty()?;
            if ty == LlvmType::Metadata {
                while !self.lexer().at(b',')
                    && self.lexer().nesting() >= 0
                    && self.lexer().kind != LlvmToken::End
                {
                    self.lexer().skip();
                }
                continue;
            }
            let start = self.lexer().start;
            let attributes = self.module.parser.attributes(Before::Value)?;
            let is_defined = self.lexer().span_from(start).of(&self.code.text).contains("noundef");
            let ty = self.module.lower_type(ty)?;
            let value = self.value(ty)?;
            if checks && is_defined {
                self.module.builder.require_defined(&value);
            }
            let bytes = attributes.pointee_bytes.filter(|_| attributes.has(Attribute::BY_VALUE));
            arguments.push(Argument {
                value,
                copied: bytes.map(|bytes| Type::sequence(Scalar::Integer(8), bytes)),
            });
        }
        Ok(arguments)
    }

    fn inline_assembly(&mut self, result: Type) -> Lowered {
        while self.lexer().kind == LlvmToken::Word {
            self.lexer().advance();
        }
        let text = plain(self.lexer().take().text());
        self.lexer().expect(b',')?;
        self.lexer().advance();
        let arguments = self.arguments(false)?;
        let builder = &mut self.module.builder;
        match (text.trim(), arguments.first()) {
            ("", _) if result.words() == 0 => builder.fresh(result),
            ("", Some(tied)) => builder.bitcast(&tied.value, result),
            ("mov.u32 $0, %laneid;", _) => builder.position(Position::Lane),
            _ => Err(Unsupported("inline assembly".into())),
        }
    }
}
