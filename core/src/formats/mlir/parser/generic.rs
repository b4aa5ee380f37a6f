//! The generic form: `"name"(operands) [successors] <{properties}> (regions) {attributes} : type`.

use smallvec::SmallVec;

use super::Parser;
use super::successors::Successor;
use crate::formats::mlir::lexer::MlirToken;
use crate::ir::{Op, Value};

impl Parser<'_> {
    /// Reads what follows the name, and gives the number of results that its type has.
    pub(super) fn generic(&mut self, op: Op) -> usize {
        let (mut operands, mut successors) = (SmallVec::new(), Vec::new());
        let count = self.generic_parts(op, &mut operands, &mut successors);
        if !successors.is_empty() {
            self.out.ir.set_op_span(op, self.out.ir.op_span(op).to(self.cursor.previous.span));
            self.share_operands(op, &mut operands, &mut successors);
        }
        operands.into_iter().for_each(|value| self.out.ir.add_operand(op, value));
        self.add_edges(op, successors);
        if count.is_none() && !self.cursor.token.starts_line {
            self.cursor.skip_line();
        }
        count.unwrap_or_default()
    }

    fn generic_parts(
        &mut self,
        op: Op,
        operands: &mut SmallVec<[Value; 4]>,
        successors: &mut Vec<Successor>,
    ) -> Option<usize> {
        self.expect(b'(')?;
        while self.cursor.kind() == MlirToken::Value {
            let span = self.cursor.bump().span;
            operands.push(self.operand(span));
            if !self.cursor.eat(b',') {
                break;
            }
        }
        self.expect(b')')?;
        if self.cursor.eat(b'[') {
            while self.cursor.kind() == MlirToken::Label {
                successors.push(self.successor(None));
                self.cursor.eat(b',');
            }
            self.expect(b']')?;
        }
        if self.cursor.at(b'<') {
            self.skip();
        }
        if self.cursor.eat(b'(') {
            while self.cursor.at(b'{') {
                self.region(op, &[]);
                self.cursor.eat(b',');
            }
            self.expect(b')')?;
        }
        if self.cursor.at(b'{') {
            self.skip();
        }
        self.expect(b':')?;
        let count = self.function_type()?;
        if self.cursor.eat_word("loc") {
            self.skip();
        }
        Some(count)
    }

    /// Steps over `(types) -> types`, and counts the results.
    fn function_type(&mut self) -> Option<usize> {
        let is_alias = self.cursor.kind() == MlirToken::Bang;
        self.skip_type()?;
        if !self.cursor.eat_kind(MlirToken::Arrow) {
            if is_alias {
                return Some(0);
            }
            self.expected("`->`");
            return None;
        }
        if !self.cursor.eat(b'(') {
            return self.skip_type().map(|()| 1);
        }
        let mut count = usize::from(!self.cursor.at(b')'));
        while !matches!(self.cursor.kind(), MlirToken::End | MlirToken::Mark(b')' | b'}'))
            && !self.is_interrupted()
        {
            count += usize::from(self.cursor.at(b','));
            self.skip();
        }
        self.expect(b')');
        Some(count)
    }
}
