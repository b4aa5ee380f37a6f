//! Where each symbol is called by its name, noted in the pass that finds the functions.

use rustc_hash::FxHashMap;

use super::branches::{Branch, Transfer};
use super::instruction::Instruction;
use super::statement::Statement;
use super::target::Target;
use crate::text::Span;

/// What the calls of one symbol show.
#[derive(Default)]
pub struct Calls {
    /// Whether plain code follows one of them, with no label before it.
    pub is_followed_by_code: bool,
    /// Where they are, until that is so.
    pub offsets: Vec<u32>,
}

#[derive(Default)]
pub struct CallSites {
    by_callee: FxHashMap<Box<str>, Calls>,
    /// The callee of the statement before, if that was a call.
    last: Option<Span>,
}

impl CallSites {
    pub fn of(&self, callee: &str) -> Option<&Calls> {
        self.by_callee.get(callee)
    }

    /// Takes in the next instruction. A disassembly has no labels to show what else leads to it.
    pub fn instruction(&mut self, text: &str, statement: &Statement, target: Target) {
        let mnemonic = text.as_bytes().get(statement.head.range()).unwrap_or_default();
        let is_call = matches!(mnemonic, b"call" | b"callq" | b"calll" | b"bl");
        if target.is_disassembly || !(is_call || self.last.is_some()) {
            return;
        }
        let branch = Branch::of(text, Instruction::of(text, statement, target), target);
        self.end(text, branch.transfer != Transfer::Trap && mnemonic != b"int3");
        self.last = branch.destination.filter(|_| is_call && branch.transfer == Transfer::Call);
    }

    /// Notes the last call, now that it is known whether plain code follows it.
    pub fn end(&mut self, text: &str, is_followed_by_code: bool) {
        let Some(callee) = self.last.take() else { return };
        if self.of(callee.of(text)).is_none_or(|calls| !calls.is_followed_by_code) {
            let calls = self.by_callee.entry(callee.of(text).into()).or_default();
            calls.is_followed_by_code = is_followed_by_code;
            calls.offsets.push(callee.start);
        }
    }
}
