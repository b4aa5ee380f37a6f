//! One function's instructions and labels, in order, before they are cut into blocks.

use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use super::branches::{Branch, Transfer};
use super::directive::{Directive, SectionKind, Sections};
use super::instruction::Instruction;
use super::outline::is_part_of;
use super::statement::{Statement, StatementKind, Statements};
use super::target::{LabelRole, Target};
use super::words::{comma_separated, names, unquoted};
use super::{AssemblyModule, disassembly, stray};
use crate::text::{Diagnostic, Span, quoted};

/// An instruction in its function.
pub struct Item {
    pub span: Span,
    pub parts: Instruction,
    pub branch: Branch,
    pub comment: Span,
    disassembled: Option<Box<Disassembled>>,
    /// It is the last of its part of the function, so nothing follows it in memory.
    pub ends_part: bool,
    /// LLVM's comments show an empty block with no label after it.
    pub precedes_empty_block: bool,
}

/// What only a disassembly tells of an instruction.
#[derive(Clone, Copy, Default)]
pub struct Disassembled {
    pub address: Option<u64>,
    /// Where the instruction after it is.
    pub next_address: Option<u64>,
    /// The symbol that the linker is to put into it.
    pub relocation: Option<Span>,
}

impl Item {
    pub fn disassembled(&self) -> Disassembled {
        self.disassembled.as_deref().copied().unwrap_or_default()
    }

    pub fn disassembled_mut(&mut self) -> &mut Disassembled {
        self.disassembled.get_or_insert_default()
    }
}

/// A label among the instructions.
pub struct Label {
    pub name: Span,
    /// With its colon.
    pub span: Span,
    pub role: LabelRole,
    /// The index of the instruction after it.
    pub item: usize,
    /// It starts the function, or a part that was set apart.
    pub starts_part: bool,
    /// Its block stands for `unreachable`. If that is empty, it does not fall through.
    pub is_dead_end: bool,
}

pub struct Body<'a> {
    pub text: &'a str,
    pub target: Target,
    /// From the function's start to the next one's. Its tables are in there.
    pub extent: Span,
    pub items: Vec<Item>,
    pub labels: Vec<Label>,
    /// The labels of each name, in order. Only a numbered one may have several.
    by_name: FxHashMap<&'a str, SmallVec<[usize; 1]>>,
    /// The values in its exception tables, each with the label that it is under.
    pub exception_values: Vec<(Span, Span)>,
    /// What `.set` and `=` have defined.
    pub assignments: FxHashMap<&'a str, Span>,
    pub diagnostics: Vec<Diagnostic>,
}

impl<'a> Body<'a> {
    pub fn read(module: &'a AssemblyModule, index: usize) -> Self {
        let (text, target) = (module.text.as_str(), module.target);
        let (symbol, extent) = (&module.outline.symbols[index], module.extent(index));
        // A compiler's lines are about this long, and about one in eight is a label.
        let lines = symbol.span.range().len() / 24;
        let mut body = Self {
            text,
            target,
            extent,
            items: Vec::with_capacity(lines),
            labels: Vec::with_capacity(lines / 8),
            by_name: FxHashMap::with_capacity_and_hasher(lines / 8, FxBuildHasher),
            exception_values: Vec::new(),
            assignments: FxHashMap::default(),
            diagnostics: Vec::new(),
        };
        let (mut sections, mut last_label) = (Sections::default(), Span::default());
        let mut unlabelled_block = None;
        for statement in Statements::new(text, extent, target) {
            let is_code = sections.current == SectionKind::Code;
            let is_inside = is_code && statement.span.start < symbol.span.end;
            match statement.kind {
                StatementKind::Label => {
                    last_label = unquoted(text, statement.head);
                    let starts_part = statement.span.start == symbol.span.start
                        || is_part_of(last_label.of(text), &symbol.name);
                    if unlabelled_block == Some(body.items.len())
                        && LabelRole::of(last_label.of(text)) == LabelRole::LlvmBlock
                        && let Some(item) = body.items.last_mut()
                    {
                        item.precedes_empty_block = true;
                    }
                    if is_code {
                        body.add_label(&statement, starts_part, is_inside);
                    }
                }
                StatementKind::Comment => {
                    let starts_block = statement.comment.of(text).contains(" %bb.");
                    unlabelled_block = starts_block.then_some(body.items.len());
                }
                StatementKind::Instruction if is_inside => body.add_instruction(&statement),
                StatementKind::Stray if is_inside => body.pass_over(&statement),
                StatementKind::Relocation => {
                    if let Some(item) = body.items.last_mut() {
                        item.disassembled_mut().relocation.get_or_insert(statement.head);
                    }
                }
                StatementKind::Assignment => {
                    body.assignments.insert(statement.head.of(text), statement.arguments());
                }
                StatementKind::Directive => match Directive::named(statement.head.of(text)) {
                    Directive::Section => sections.switch(text, &statement),
                    Directive::Encoding if is_inside => body.add_instruction(&statement),
                    Directive::Values if sections.current == SectionKind::Exceptions => {
                        let values = comma_separated(text, statement.arguments());
                        body.exception_values.extend(values.map(|value| (last_label, value)));
                    }
                    // Bytes among instructions are run, unless they are a table.
                    Directive::Values
                        if is_inside && names(text, statement.arguments()).next().is_none() =>
                    {
                        body.add_instruction(&statement);
                    }
                    Directive::Set => {
                        let mut arguments = comma_separated(text, statement.arguments());
                        let name = arguments.next().map(|name| name.of(text));
                        body.assignments.extend(name.zip(arguments.next()));
                    }
                    _ => {}
                },
                _ => {}
            }
        }
        if target.is_disassembly {
            disassembly::remove_padding(text, &mut body.items, target);
            body.labels.truncate(1);
        }
        body.end_part();
        body
    }

    fn add_label(&mut self, statement: &Statement, starts_part: bool, is_inside: bool) {
        let name = unquoted(self.text, statement.head);
        if starts_part {
            self.end_part();
        }
        let role = if is_inside { LabelRole::of(name.of(self.text)) } else { LabelRole::Anchor };
        self.by_name.entry(name.of(self.text)).or_default().push(self.labels.len());
        let (span, item) = (statement.span, self.items.len());
        let is_dead_end =
            role == LabelRole::LlvmBlock && statement.comment.of(self.text).contains("unreachable");
        self.labels.push(Label { name, span, role, item, starts_part, is_dead_end });
    }

    fn add_instruction(&mut self, statement: &Statement) {
        let (text, target) = (self.text, self.target);
        let starts_line = text.as_bytes()[..statement.span.start as usize].ends_with(b"\n");
        if starts_line
            && statement.kind == StatementKind::Instruction
            && stray::is_prose(text, statement, target)
        {
            return self.pass_over(statement);
        }
        let parts = Instruction::of(text, statement, target);
        self.items.push(Item {
            span: statement.span,
            parts,
            branch: Branch::of(text, parts, target),
            comment: statement.comment,
            disassembled: target.is_disassembly.then(|| {
                let address = disassembly::address(text, statement);
                Box::new(Disassembled { address, ..Disassembled::default() })
            }),
            ends_part: false,
            precedes_empty_block: false,
        });
    }

    fn pass_over(&mut self, statement: &Statement) {
        let message = format!(
            "{} is not an instruction, and is left out",
            quoted(statement.span.of(self.text))
        );
        self.diagnostics.push(Diagnostic::warning(statement.span, message));
    }

    fn end_part(&mut self) {
        if let Some(last) = self.items.last_mut() {
            last.ends_part = true;
        }
    }

    /// The index of the label that the name at `name` stands for. `1b` is the last `1:` before it,
    /// and `1f` the first after it. PTX's inline assembly may repeat a label in each of its scopes.
    pub fn label(&self, name: Span) -> Option<usize> {
        let written = name.of(self.text);
        let is_numbered = written.starts_with(|first: char| first.is_ascii_digit());
        let key = if is_numbered { written.strip_suffix(['b', 'f'])? } else { written };
        let candidates = self.by_name.get(key)?;
        let later = candidates.partition_point(|&label| self.labels[label].name.start < name.start);
        let (before, after) = (candidates[..later].last().copied(), candidates.get(later).copied());
        if is_numbered {
            return if written.ends_with('b') { before } else { after };
        }
        before
            .into_iter()
            .chain(after)
            .min_by_key(|&it| self.labels[it].name.start.abs_diff(name.start))
    }

    /// The symbol that the instruction at `index` calls or jumps to.
    pub fn callee(&self, index: usize) -> Option<Span> {
        let item = &self.items[index];
        match (item.branch.transfer, item.branch.destination) {
            (Transfer::Call | Transfer::Jump, destination) if self.target.is_disassembly => item
                .disassembled()
                .relocation
                .or_else(|| disassembly::destination_symbol(self.text, destination?)),
            (Transfer::Call, None) => self.loaded_callee(index),
            (_, destination) => destination,
        }
    }

    /// Rust's calls go through a register, which is loaded from the global offset table just before.
    fn loaded_callee(&self, call: usize) -> Option<Span> {
        let register = self.items[call].parts.arguments.of(self.text).trim_start_matches('*');
        let first = self.labels[..self.labels.partition_point(|label| label.item <= call)]
            .iter()
            .rev()
            .take(8)
            .find(|label| label.role.starts_block())
            .map_or(0, |label| label.item);
        let mentions =
            |item: &&Item| item.parts.operands(self.text).any(|it| it.of(self.text) == register);
        let load = self.items[first..call].iter().rev().take(16).find(mentions)?.parts.arguments;
        let symbols: Vec<Span> = names(self.text, load).collect();
        symbols.windows(2).find_map(|pair| match (pair[0].of(self.text), pair[1].of(self.text)) {
            ("got_lo12", _) => Some(pair[1]),
            (_, "GOTPCREL" | "GOTPAGEOFF") => Some(pair[0]),
            _ => None,
        })
    }
}
