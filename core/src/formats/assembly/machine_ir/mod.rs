//! What LLVM's machine passes print.
//!
//! ```text
//! # Machine code for function f: IsSSA
//! bb.0.entry:
//!   successors: %bb.1(0x40000000), %bb.2(0x40000000); %bb.1(50.00%), %bb.2(50.00%)
//!   JCC_1 %bb.2, 4, implicit $eflags, debug-location !9; a.c:2:7
//! ```
//!
//! Each block lists its successors, so its graph needs nothing that is particular to a target.

mod function;
mod line;
mod operands;

use std::rc::Rc;

use memchr::memmem;

pub use self::operands::{SlotAccess, count_slots};
use super::positions::spelled_out;
use crate::formats::{Conventions, Format, Module, Symbol, Token, TokenKind};
use crate::ir::{Function, Notes};
use crate::machine::{Access, Machine};
use crate::text::{Diagnostic, Span};

const START: &str = "# Machine code for function ";
const END: &str = "# End machine code";

/// Whether the first code in a text is a machine function.
pub fn is_machine_ir(text: &str) -> bool {
    let lines = text.lines().map(|line| line.trim_start_matches(['\u{feff}', ' ', '\t']));
    let mut before_ir = lines.take(100).take_while(|line| !line.starts_with("define "));
    before_ir.any(|line| line.starts_with(START))
}

/// A text of machine functions.
pub struct MachineIrModule {
    text: Rc<String>,
    symbols: Vec<Symbol>,
}

impl MachineIrModule {
    /// Finds the functions of `text`.
    pub fn open(text: String) -> Self {
        let starts: Vec<usize> = memmem::find_iter(text.as_bytes(), START).collect();
        let limits = starts.iter().skip(1).copied().chain([text.len()]);
        let symbol = |(&start, limit): (&usize, usize)| {
            let whole = &text[start..limit];
            let body = whole[..whole.find(END).unwrap_or(whole.len())].trim_end();
            let heading = body.get(START.len()..)?.lines().next()?;
            let name = heading.rsplit_once(':')?.0.to_owned();
            let span = Span::new(start, start + body.len());
            line::lines(&text, span)
                .any(|it| it.label(&text).is_some())
                .then_some(Symbol { name, span })
        };
        let symbols = starts.iter().zip(limits).filter_map(symbol).collect();
        Self { text: Rc::new(text), symbols }
    }

    /// The instruction set of a function, if its words tell.
    pub fn machine(&self, index: usize) -> Option<Machine> {
        operands::machine(self.symbols.get(index)?.span.of(&self.text))
    }

    /// What the instruction at `span` does with virtual registers, and with those of `machine`.
    pub fn accesses(&self, span: Span, machine: Option<Machine>) -> Vec<Access> {
        operands::accesses(&self.text, span, machine)
    }
}

impl Module for MachineIrModule {
    fn format(&self) -> Format {
        Format::Assembly
    }

    fn conventions(&self) -> Conventions {
        Conventions::MACHINE_CODE
    }

    fn text(&self) -> &Rc<String> {
        &self.text
    }

    fn diagnostics(&self) -> &[Diagnostic] {
        &[]
    }

    fn symbols(&self) -> &[Symbol] {
        &self.symbols
    }

    fn function(&self, index: usize) -> Option<Function> {
        Some(function::read(&self.text, self.symbols.get(index)?.span))
    }

    fn notes(&self, function: &Function) -> Notes {
        let (ir, mut notes) = (&function.code.ir, Notes::default());
        for op in ir.blocks(function.body).flat_map(|block| ir.ops(block)) {
            let span = ir.op_span(op);
            let after = self.text[span.end as usize..].lines().next().unwrap_or_default();
            let places = after.strip_prefix("; ").into_iter().flat_map(|it| it.split(" @[ "));
            let chain: Vec<_> = places.map_while(spelled_out).filter(|it| it.line > 0).collect();
            if !chain.is_empty() {
                notes.positions.insert(op, chain);
            }
            // Only a call has a mask of the registers that it keeps.
            let tokens = self.tokens(span);
            let is_call =
                ["<regmask", "RegMask(", " csr_"].iter().any(|it| span.of(&self.text).contains(it));
            if let Some(callee) = tokens.iter().find(|it| is_call && it.kind == TokenKind::Global) {
                notes
                    .calls
                    .push((op, callee.span.of(&self.text)[1..].trim_matches('"').to_owned()));
            }
        }
        notes
    }

    fn tokens(&self, span: Span) -> Vec<Token> {
        line::tokens(&self.text, span)
    }
}
