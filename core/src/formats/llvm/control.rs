//! Terminators and exception handling.

use super::function::{Instruction, Reader};
use super::lexer::Parse;
use super::types::Type;
use crate::ir::Condition;
use crate::ir::meaning::Effect;

fn jump() -> Instruction {
    Instruction::doing(Type::Void, Effect::None)
}

impl Reader<'_> {
    /// Reads `label %name`, as a successor of the instruction at hand.
    pub fn edge(&mut self, condition: Condition) -> Parse<()> {
        self.parser.lexer.expect_word("label")?;
        let target = self.block()?;
        self.edges.push((target, condition));
        Ok(())
    }

    /// Reads `[label %a, label %b]`.
    pub fn edge_list(&mut self) -> Parse<()> {
        self.parser.lexer.expect(b'[')?;
        let before = self.edges.len();
        while self.parser.list_goes_on(b']', self.edges.len() == before)? {
            self.edge(Condition::Always)?;
        }
        Ok(())
    }

    pub fn ret(&mut self) -> Parse<Instruction> {
        let ty = self.parser.ty()?;
        if ty != Type::Void {
            self.operand(ty)?;
        }
        Ok(Instruction::doing(Type::Void, Effect::Return))
    }

    pub fn branch(&mut self) -> Parse<Instruction> {
        if self.parser.lexer.word() == "label" {
            self.edge(Condition::Always)?;
            return Ok(jump());
        }
        self.typed_operand()?;
        for condition in [Condition::True, Condition::False] {
            self.parser.lexer.expect(b',')?;
            self.edge(condition)?;
        }
        Ok(jump())
    }

    pub fn switch(&mut self) -> Parse<Instruction> {
        self.typed_operand()?;
        self.parser.lexer.expect(b',')?;
        self.edge(Condition::Default)?;
        self.parser.lexer.expect(b'[')?;
        while !self.parser.lexer.eat(b']') {
            let ty = self.parser.ty()?;
            let start = self.parser.lexer.start;
            self.value(ty)?;
            let case = self.parser.lexer.span_from(start);
            self.parser.lexer.expect(b',')?;
            self.edge(Condition::Case(case))?;
        }
        Ok(jump())
    }

    pub fn indirect_branch(&mut self) -> Parse<Instruction> {
        self.typed_operand()?;
        self.parser.lexer.expect(b',')?;
        self.edge_list()?;
        Ok(jump())
    }

    pub fn landing_pad(&mut self) -> Parse<Instruction> {
        let ty = self.parser.ty()?;
        self.parser.lexer.eat_word("cleanup");
        while self.parser.lexer.eat_word("catch") || self.parser.lexer.eat_word("filter") {
            self.typed_operand()?;
        }
        Ok(Instruction::doing(ty, Effect::None))
    }

    /// `catchpad` and `cleanuppad`.
    pub fn pad(&mut self, name: &str) -> Parse<Instruction> {
        self.parser.lexer.expect_word("within")?;
        self.operand(Type::Opaque)?;
        self.parser.lexer.expect(b'[')?;
        while self.parser.list_goes_on(b']', self.operands.len() == 1)? {
            self.typed_operand()?;
        }
        let effect = if name == "catchpad" { Effect::Handler } else { Effect::None };
        Ok(Instruction::doing(Type::Opaque, effect))
    }

    /// `catchswitch`, `catchret` and `cleanupret`.
    pub fn pad_exit(&mut self, name: &str) -> Parse<Instruction> {
        let is_switch = name == "catchswitch";
        self.parser.lexer.expect_word(if is_switch { "within" } else { "from" })?;
        self.operand(Type::Opaque)?;
        if name == "catchret" {
            self.parser.lexer.expect_word("to")?;
            self.edge(Condition::Always)?;
            return Ok(Instruction::doing(Type::Void, Effect::Handler));
        }
        if is_switch {
            self.edge_list()?;
        }
        self.parser.lexer.expect_word("unwind")?;
        if self.parser.lexer.eat_word("to") {
            self.parser.lexer.expect_word("caller")?;
        } else {
            // It is written last, but it is the first successor.
            self.edge(Condition::Unwind)?;
            self.edges.rotate_right(1);
        }
        Ok(Instruction::doing(if is_switch { Type::Opaque } else { Type::Void }, Effect::None))
    }
}
