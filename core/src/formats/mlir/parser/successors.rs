//! A terminator's edges: where they lead, when they are taken, and which values they pass.

use smallvec::SmallVec;

use super::Parser;
use crate::formats::mlir::dialects;
use crate::formats::mlir::lexer::MlirToken;
use crate::formats::mlir::syntax::{Syntax, integers, numbers};
use crate::ir::{Block, Condition, Op, Value};
use crate::text::Span;

pub struct Successor {
    target: Block,
    /// The constant of the case that leads here.
    case: Option<Span>,
    arguments: Vec<Value>,
}

impl Parser<'_> {
    /// Reads `^label`, or `^label(values : types)`.
    pub(super) fn successor(&mut self, case: Option<Span>) -> Successor {
        let label = self.cursor.bump().span;
        let mut arguments = Vec::new();
        if self.cursor.eat(b'(') {
            while !matches!(
                self.cursor.kind(),
                MlirToken::End | MlirToken::Label | MlirToken::Mark(b')' | b'}')
            ) && !self.is_interrupted()
            {
                if self.cursor.kind() == MlirToken::Value {
                    arguments.push(self.operand(self.cursor.token.span));
                }
                self.skip();
            }
            self.expect(b')');
        }
        Successor { target: self.block_named(label), case, arguments }
    }

    /// The generic form lists what edges pass among the operands. Hands each edge its own.
    pub(super) fn share_operands(
        &self,
        op: Op,
        operands: &mut SmallVec<[Value; 4]>,
        successors: &mut [Successor],
    ) {
        let syntax = Syntax::new(self.text, &self.out.ir, op);
        let list = |name| syntax.attribute(name).map(integers).unwrap_or_default();
        let mut sizes = list("operandSegmentSizes");
        if sizes.is_empty() {
            sizes = list("operand_segment_sizes");
        }
        // How many operands come first, and then how many each edge has.
        let sizes = match self.out.ir.op_name(op) {
            "cf.br" | "llvm.br" | "spirv.Branch" => vec![0, operands.len() as i64],
            "cf.cond_br" | "llvm.cond_br" | "spirv.BranchConditional" | "llvm.invoke" => sizes,
            "llvm.indirectbr" => [vec![1], list("indbr_operand_segments")].concat(),
            "cf.switch" | "llvm.switch" => {
                let cases = syntax.attribute("case_values").map(numbers).unwrap_or_default();
                for (successor, case) in successors.iter_mut().skip(1).zip(cases) {
                    successor.case = Some(case);
                }
                sizes.truncate(2);
                [sizes, list("case_operand_segments")].concat()
            }
            _ => return,
        };
        let mut rest = std::mem::take(operands).into_iter();
        let mut sizes = sizes.into_iter().map(|size| usize::try_from(size).unwrap_or_default());
        operands.extend(rest.by_ref().take(sizes.next().unwrap_or_default()));
        for (successor, size) in successors.iter_mut().zip(sizes) {
            successor.arguments.extend(rest.by_ref().take(size));
        }
        operands.extend(rest);
    }

    pub(super) fn add_edges(&mut self, op: Op, successors: Vec<Successor>) {
        let has_cases = successors.iter().any(|successor| successor.case.is_some());
        for (index, successor) in successors.into_iter().enumerate() {
            let verb = dialects::verb(self.out.ir.op_name(op));
            let condition = match (successor.case, verb, index) {
                (Some(case), ..) => Condition::Case(case),
                (_, "cond_br" | "BranchConditional", 0) => Condition::True,
                (_, "cond_br" | "BranchConditional", _) => Condition::False,
                (_, "invoke", 0) => Condition::Return,
                (_, "invoke", _) => Condition::Unwind,
                (_, _, 0) if has_cases || verb.starts_with("switch") => Condition::Default,
                _ => Condition::Always,
            };
            let edge = self.out.ir.add_edge(op, successor.target, condition);
            for value in successor.arguments {
                self.out.ir.add_edge_argument(edge, value);
            }
        }
    }
}
