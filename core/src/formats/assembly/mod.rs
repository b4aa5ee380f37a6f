//! Machine code as text: assembly, what `objdump -d` prints, and what LLVM's machine passes print.
//!
//! Opening a module finds its target and its functions, in one pass. A function is read when it is
//! asked for: its instructions and labels, then where each instruction can lead, then its blocks.
//! There is one operation for each instruction, named by its mnemonic. Operations have no values,
//! since registers are not in SSA form.

mod blocks;
mod body;
mod branches;
mod builder;
mod by_hand;
mod call_sites;
mod directive;
mod disassembly;
mod exceptions;
mod flow;
mod funclets;
mod instruction;
mod jump_tables;
mod listing;
mod machine_ir;
mod moves;
mod outline;
mod positions;
mod ptx;
mod recognise;
mod registers;
mod returning;
mod semantics;
mod statement;
mod stray;
mod target;
mod tokens;
mod unreachable;
mod words;

use std::cell::OnceCell;
use std::rc::Rc;

use rustc_hash::FxHashSet;

use self::body::Body;
pub use self::branches::{Branch, Transfer};
pub use self::instruction::Instruction;
pub use self::listing::{Filters, LineKind, ListingLine};
pub(super) use self::machine_ir::is_machine_ir;
pub use self::machine_ir::{MachineIrModule, SlotAccess, count_slots};
use self::outline::Outline;
use self::recognise::Evidence;
use self::returning::Callees;
use self::statement::{StatementKind, Statements};
pub use self::target::{Architecture, Syntax, Target};
pub use self::words::{Word, WordKind, words};
use super::{Conventions, Format, Module, Symbol, Token, TokenKind, no_function};
use crate::ir::{Condition, Function, Notes, SourcePosition};
use crate::text::{Diagnostic, Span};

/// What is said in place of a listing for which [`is_deferred`] holds.
pub const DEFERRED: &str =
    "With -flto, code generation is deferred to the link, so there is no assembly yet.";

/// Whether a text is assembly or a disassembly.
pub fn is_assembly(text: &str) -> bool {
    Evidence::gather(text).is_assembly()
}

/// Whether what a compiler wrote for `-S` is IR for the linker to compile: clang's as text, or
/// GCC's in sections of its own with no code beside them.
pub fn is_deferred(text: &str) -> bool {
    text.starts_with("; ModuleID") || text.contains("\t.comm\t__gnu_lto_slim,")
}

/// A text of assembly.
pub struct AssemblyModule {
    text: Rc<String>,
    target: Target,
    outline: Outline,
    /// The labels and symbols whose addresses are in data, other than jump tables.
    names_in_data: OnceCell<FxHashSet<Box<str>>>,
    callees: OnceCell<Callees>,
    /// The functions that never return, by the word of the IR that it was made from.
    never_returning: FxHashSet<String>,
}

impl AssemblyModule {
    /// Finds the target and the functions of a text that is known to be assembly.
    pub fn open(mut text: String) -> Self {
        stray::blank_unusual_spaces(&mut text);
        let target = Evidence::gather(&text).target();
        let mut outline = Outline::new(&text, target);
        if outline.symbols.is_empty() {
            outline.diagnostics.extend(no_function(&text));
        }
        let (names_in_data, callees, never_returning) = Default::default();
        Self { text: Rc::new(text), target, outline, names_in_data, callees, never_returning }
    }

    /// The same, knowing what the IR that it was made from says and assembly cannot.
    pub fn made_from(self, ir: &dyn Module) -> Self {
        Self { never_returning: ir.never_returning().into_iter().collect(), ..self }
    }

    /// The machine that it is for, and its syntax.
    pub fn target(&self) -> Target {
        self.target
    }

    /// Splits the instruction at `span`, which is an operation's or a listing line's.
    pub fn instruction(&self, span: Span) -> Instruction {
        Instruction::split(&self.text, span, self.target)
    }

    /// The comment after the instruction at `span`, with its mark: `# 8-byte Spill`.
    pub fn comment(&self, span: Span) -> Span {
        let rest = Span::new(span.start as usize, self.text.len());
        let target = Target { is_disassembly: false, ..self.target };
        let statement = Statements::new(&self.text, rest, target).next();
        statement.map(|statement| statement.comment).unwrap_or_default()
    }

    /// The text at `span`, with each symbol replaced by what `rename` gives for it, if anything.
    /// Strings stay as they are.
    pub fn renamed(&self, span: Span, mut rename: impl FnMut(&str) -> Option<String>) -> String {
        let (mut renamed, mut from) = (String::new(), span.start);
        let is_symbol = |token: &Token| matches!(token.kind, TokenKind::Global | TokenKind::Label);
        for token in self.tokens(span).into_iter().filter(is_symbol) {
            if let Some(name) = rename(words::unquoted(&self.text, token.span).of(&self.text)) {
                renamed.extend([Span { start: from, end: token.span.start }.of(&self.text), &name]);
                from = token.span.end;
            }
        }
        renamed + Span { start: from, end: span.end }.of(&self.text)
    }

    fn is_mach_o(&self) -> bool {
        self.text
            .lines()
            .take(4)
            .any(|line| line.contains("__TEXT") || line.contains(".build_version"))
    }

    fn starts_function(&self, statement: Span) -> bool {
        self.outline.symbols.binary_search_by_key(&statement.start, |it| it.span.start).is_ok()
    }

    /// From the start of a function to the start of the next.
    fn extent(&self, index: usize) -> Span {
        let next = self.outline.symbols.get(index + 1);
        let end = next.map_or(self.text.len() as u32, |next| next.span.start);
        Span { start: self.outline.symbols[index].span.start, end }
    }

    /// The offset of each `.loc` in a function, with what it says.
    fn locations(&self, span: Span) -> impl Iterator<Item = (u32, Vec<SourcePosition>)> {
        let statements = Statements::new(&self.text, span, self.target);
        statements
            .filter(|it| it.kind == StatementKind::Directive)
            .filter(|it| matches!(it.head.of(&self.text), ".loc" | ".cv_loc"))
            .map(|it| (it.span.start, self.outline.files.positions(&self.text, &it)))
    }
}

impl Module for AssemblyModule {
    fn format(&self) -> Format {
        Format::Assembly
    }

    fn is_ir(&self) -> bool {
        true
    }

    fn conventions(&self) -> Conventions {
        Conventions::MACHINE_CODE
    }

    fn text(&self) -> &Rc<String> {
        &self.text
    }

    fn diagnostics(&self) -> &[Diagnostic] {
        &self.outline.diagnostics
    }

    fn symbols(&self) -> &[Symbol] {
        &self.outline.symbols
    }

    fn function(&self, index: usize) -> Option<Function> {
        (index < self.outline.symbols.len()).then(|| blocks::read(self, index))
    }

    fn defined_at(&self, index: usize) -> Option<SourcePosition> {
        self.locations(self.outline.symbols.get(index)?.span).find_map(|(_, mut chain)| chain.pop())
    }

    fn notes(&self, function: &Function) -> Notes {
        let (ir, mut notes) = (&function.code.ir, Notes::default());
        let span = ir.op_span(function.op);
        let Ok(index) = self.outline.symbols.binary_search_by_key(&span, |it| it.span) else {
            return notes;
        };
        let body = Body::read(self, index);
        let (mut locations, mut chain) = (self.locations(span).peekable(), Vec::new());
        let ops = ir.blocks(function.body).flat_map(|block| ir.ops(block));
        for (index, op) in ops.filter(|&op| !ir.op_span(op).is_empty()).enumerate() {
            let item = &body.items[index];
            while let Some((_, next)) = locations.next_if(|next| next.0 < item.span.start) {
                chain = next;
            }
            if !chain.is_empty() {
                notes.positions.insert(op, chain.clone());
            }
            let is_tail_call =
                || ir.edges(op).iter().all(|&it| ir.condition(it) == Condition::False);
            if let Some(callee) = body.callee(index)
                && (item.branch.transfer == Transfer::Call || is_tail_call())
            {
                notes.calls.push((op, callee.of(&self.text).to_owned()));
            }
        }
        notes
    }

    fn tokens(&self, span: Span) -> Vec<Token> {
        tokens::split(&self.text, span, self.target)
    }
}
