//! Puts the instructions of a function into the shared IR.

use std::rc::Rc;

use crate::ir::meaning::Traits;
use crate::ir::{Block, Code, Function, Ir, Meaning, Name, Op, Region};
use crate::text::{Diagnostic, Span};

/// A function that is being made.
pub struct Builder {
    pub ir: Ir,
    meaning: Meaning,
    op: Op,
    body: Region,
}

impl Builder {
    /// It has room for so many instructions.
    pub fn new(span: Span, instructions: usize) -> Self {
        let mut ir = Ir::with_capacity_without_values(instructions);
        let mut meaning = Meaning::default();
        meaning.traits.resize(1 + instructions);
        let op = ir.new_op("function", span);
        meaning.traits[op] = Traits::ISOLATED;
        let body = ir.add_region(op);
        Self { ir, meaning, op, body }
    }

    pub fn add_block(&mut self, name: Name, span: Span) -> Block {
        let block = self.ir.new_block(name, span);
        self.ir.place_block(block, self.body, None);
        block
    }

    pub fn add_instruction(&mut self, block: Block, mnemonic: &str, span: Span) -> Op {
        let op = self.ir.new_op(mnemonic, span);
        self.ir.place_op(op, block, None);
        op
    }

    /// Ends a block, and gives the operation that its edges leave from: its last instruction, even
    /// one that only falls through. A block without any gets an implicit operation for that.
    pub fn terminator(&mut self, block: Block) -> Op {
        let last = self.ir.terminator(block).unwrap_or_else(|| {
            let end = self.ir.block_span(block).end;
            let op = self.add_instruction(block, "end", Span { start: end, end });
            self.meaning.traits[op] = Traits::IMPLICIT;
            op
        });
        self.meaning.traits[last] |= Traits::TERMINATOR;
        last
    }

    pub fn finish(self, text: &Rc<String>, diagnostics: Vec<Diagnostic>) -> Function {
        let Self { ir, meaning, op, body } = self;
        Function {
            code: Rc::new(Code { text: Rc::clone(text), ir, meaning, diagnostics }),
            op,
            body,
        }
    }
}
