//! Code as an editor shows it, with the source line of each of its lines.

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::registers::Registers;
use super::ties::origin;
use crate::formats::assembly::{AssemblyModule, LineKind, ListingLine};
use crate::formats::{Module, TokenKind};
use crate::text::Span;
use crate::view::graph::FunctionContext;
use crate::view::names::Demangler;
use crate::view::selection::Target;

/// How many colours the bands take turns in. `tokens.css` has as many.
pub const BAND_COLOURS: usize = 6;
/// How many lines of one constant or table are shown under a function that names it.
const DATA_LINES: usize = 32;
/// The column at which operands start, unless the mnemonic is longer.
const OPERANDS_COLUMN: usize = 7;

/// A text, and what each of its lines is.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ListedCode {
    /// The lines, each with its newline.
    pub text: String,
    /// One for each line.
    pub lines: Vec<ListedLine>,
}

/// A line of [`ListedCode`].
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ListedLine {
    /// The label or the operation that it shows, in its module's text.
    pub span: Option<Span>,
    /// The line of the source that it comes from.
    pub origin: Option<u32>,
    /// Where each of its registers is: in this line, and in the module's text.
    pub registers: Vec<[Span; 2]>,
}

impl ListedCode {
    /// The function on screen, and after it the data that it names.
    pub fn of_function(
        module: &AssemblyModule,
        listing: &[ListingLine],
        context: FunctionContext,
    ) -> Self {
        let (mut code, mut names) = (Self::default(), FxHashSet::default());
        for line in listing.iter().filter(|line| line.function == Some(context.state.index)) {
            if !matches!(line.kind, LineKind::Setting | LineKind::Alignment) {
                code.push_assembly(module, line, Some(context));
                names.extend(symbols(module, line.span));
            }
        }
        let is_named = |line: &ListingLine| {
            let is_data = line.kind == LineKind::Label && line.function.is_none();
            is_data && symbols(module, line.span).any(|name| names.contains(name))
        };
        for (place, label) in listing.iter().enumerate().filter(|(_, line)| is_named(line)) {
            let data = listing[place + 1..].iter().take_while(|line| line.kind == LineKind::Data);
            code.push("", ListedLine::default());
            for line in [label].into_iter().chain(data.clone().take(DATA_LINES)) {
                code.push_assembly(module, line, None);
            }
            if let Some(more @ 1..) = data.count().checked_sub(DATA_LINES) {
                code.push(&format!("  … {more} more in the whole file"), ListedLine::default());
            }
        }
        code
    }

    /// The whole listing. Only the function on screen has origins and registers.
    pub fn of_module(
        module: &AssemblyModule,
        listing: &[ListingLine],
        context: Option<FunctionContext>,
    ) -> Self {
        let (mut code, mut function) = (Self::default(), None);
        for line in listing {
            if std::mem::replace(&mut function, line.function)
                .is_some_and(|it| Some(it) != line.function)
            {
                code.push("", ListedLine::default());
            }
            code.push_assembly(
                module,
                line,
                context.filter(|it| Some(it.state.index) == line.function),
            );
        }
        code
    }

    /// A function of IR, without its details.
    pub fn of_ir(context: FunctionContext) -> Self {
        let mut code = Self::default();
        for &target in context.state.targets() {
            let (text, from) = match target {
                Target::Block(block) => (format!("{}:", context.block_name(block)), None),
                Target::Op(op) => {
                    let row = context.line(op, false);
                    (format!("  {}", row.text()), origin(context.state, op).map(|at| at.line))
                }
            };
            let span = Some(context.state.span(target));
            code.push(&text, ListedLine { span, origin: from, registers: Vec::new() });
        }
        code
    }

    /// What a click at a line and a column selects, both from 1: an instruction, and its register.
    pub fn at(&self, line: u32, column: u32) -> Option<(Span, Option<Span>)> {
        let line = self.lines.get(line.checked_sub(1)? as usize)?;
        let is_under =
            |[shown, _]: &&[Span; 2]| (shown.start + 1..=shown.end + 1).contains(&column);
        Some((line.span?, line.registers.iter().find(is_under).map(|register| register[1])))
    }

    fn push(&mut self, text: &str, line: ListedLine) {
        self.text.extend([text, "\n"]);
        self.lines.push(line);
    }

    fn push_assembly(
        &mut self,
        module: &AssemblyModule,
        line: &ListingLine,
        context: Option<FunctionContext>,
    ) {
        let op = context.and_then(|context| Some((context, context.op_at(line.span)?)));
        let accesses = op.and_then(|(context, op)| Registers::of(context)?.accesses(op));
        let mut named =
            Vec::from_iter(accesses.unwrap_or_default().iter().filter_map(|it| it.span));
        named.sort_unstable();
        named.dedup();

        let (mut text, mut rest) = (String::new(), line.span);
        if line.kind != LineKind::Label {
            let parts = module.instruction(line.span);
            text = format!("  {}", Span { end: parts.mnemonic.end, ..rest }.of(module.text()));
            rest.start = parts.mnemonic.end;
            if !parts.arguments.is_empty() {
                text = format!("{:width$} ", text.replace('\t', " "), width = OPERANDS_COLUMN + 2);
                rest.start = parts.arguments.start;
            }
        }
        // Symbols are demangled, so a register's place in the line is not its place in the module.
        let mut registers = Vec::new();
        let shown = spelled(module, line.span, rest.start);
        for span in named.into_iter().filter(|span| span.start >= rest.start) {
            let start = text.len() + shown.offset(span.start);
            registers.push([Span::new(start, start + span.range().len()), span]);
        }
        text += &shown.text;
        let is_code = matches!(line.kind, LineKind::Instruction | LineKind::Label);
        let span = Some(line.span).filter(|_| is_code && line.function.is_some());
        let origin = op.and_then(|(context, op)| origin(context.state, op)).map(|at| at.line);
        self.push(&text, ListedLine { span, origin, registers });
    }
}

/// The end of a statement, with its symbols demangled.
struct Spelled {
    text: String,
    /// Each offset of the module's text from which this one is the same again, and its offset here.
    anchors: Vec<(u32, usize)>,
}

impl Spelled {
    fn offset(&self, original: u32) -> usize {
        let anchor = self.anchors.iter().rfind(|anchor| anchor.0 <= original);
        anchor.map_or(0, |&(from, to)| to + (original - from) as usize)
    }
}

fn spelled(module: &AssemblyModule, statement: Span, mut from: u32) -> Spelled {
    let mut spelled = Spelled { text: String::new(), anchors: vec![(from, 0)] };
    let demangler = Demangler::of(module.text());
    for token in module.tokens(statement) {
        let symbol = token.span.of(module.text()).trim_matches('"');
        if token.kind == TokenKind::Global && token.span.start >= from {
            let name = demangler.label(symbol);
            if name != symbol {
                spelled
                    .text
                    .extend([Span { start: from, end: token.span.start }.of(module.text()), &name]);
                from = token.span.end;
                spelled.anchors.push((from, spelled.text.len()));
            }
        }
    }
    spelled.text += Span { start: from, ..statement }.of(module.text());
    spelled
}

/// The symbols and the labels that a statement names.
fn symbols(module: &AssemblyModule, span: Span) -> impl Iterator<Item = &str> {
    let tokens = module.tokens(span).into_iter();
    let names = tokens.filter(|token| matches!(token.kind, TokenKind::Global | TokenKind::Label));
    names.map(|token| token.span.of(module.text()))
}
