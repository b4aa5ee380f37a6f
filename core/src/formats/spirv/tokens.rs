//! Colouring assembly. An id is coloured by what defines it.

use spirv::{MemoryAccess, Op as Opcode};

use super::SpirvModule;
use super::grammar::OperandKind;
use super::instruction::Operand;
use super::program::At;
use crate::formats::{Token, TokenKind};
use crate::text::Span;

impl SpirvModule {
    /// The tokens within `span`.
    pub(super) fn split(&self, span: Span) -> Vec<Token> {
        let first = self.spans.partition_point(|each| each.end <= span.start);
        let within = (first..self.spans.len()).take_while(|&at| self.spans[at].start < span.end);
        let mut tokens: Vec<Token> = Vec::new();
        for token in within.flat_map(|at| self.tokens_of(at)) {
            let from = tokens.last().map_or(span.start, |last| last.span.end);
            tokens
                .extend((from <= token.span.start && token.span.end <= span.end).then_some(token));
        }
        tokens
    }

    fn tokens_of(&self, at: At) -> impl Iterator<Item = Token> {
        let instruction = &self.program.instructions()[at];
        let is_result = |operand: &Operand<'_>| operand.kind == OperandKind::Result;
        let result = instruction.operands().find(is_result);
        let head = result.map(|result| [self.colour(result), TokenKind::Punctuation]);
        let head = head.into_iter().flatten().chain([TokenKind::Opcode]).map(|kind| (kind, false));
        let operands = instruction.operands().filter(move |operand| !is_result(operand));
        let operands = operands.scan(false, |detail, operand| {
            *detail |= is_alignment(operand);
            Some((self.colour(operand), *detail))
        });
        let kinds = head.chain(operands).chain(std::iter::repeat((TokenKind::Constant, false)));
        self.words_of(at).zip(kinds).map(|(span, (kind, detail))| Token { span, kind, detail })
    }

    /// What kind of token an operand is.
    pub fn colour(&self, operand: Operand<'_>) -> TokenKind {
        match operand.kind {
            OperandKind::ResultType => TokenKind::Type,
            OperandKind::Result | OperandKind::Id => {
                match self.program.defined_at(operand.word()) {
                    Some(at) => self.colour_of_result(at),
                    None => TokenKind::Value,
                }
            }
            OperandKind::Number(_) | OperandKind::Raw => TokenKind::Constant,
            OperandKind::String => TokenKind::String,
            OperandKind::Enum(_) | OperandKind::Mask(_) | OperandKind::Opcode => TokenKind::Keyword,
        }
    }

    fn colour_of_result(&self, at: At) -> TokenKind {
        match &self.program.instructions()[at] {
            it if it.is(Opcode::Label) => TokenKind::Label,
            it if it.is_type() => TokenKind::Type,
            it if it.is_constant() => TokenKind::Constant,
            it if it.is(Opcode::Function) => TokenKind::Global,
            _ if at >= self.program.globals().len() => TokenKind::Value,
            it if it.is_variable() => TokenKind::Global,
            _ => TokenKind::Metadata,
        }
    }
}

/// Whether it is a memory operand that says nothing more than how the address is aligned.
fn is_alignment(operand: Operand<'_>) -> bool {
    matches!(operand.kind, OperandKind::Mask(table) if table.table().name == "MemoryAccess")
        && operand.word() & !MemoryAccess::ALIGNED.bits() == 0
}
