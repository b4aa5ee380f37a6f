//! Code as an editor shows it, with the source line of each of its lines.

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::registers::Registers;
use super::ties::origin;
use crate::formats::assembly::{AssemblyModule, Instruction, LineKind, ListingLine};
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

        let demangler = Demangler::of(module.text());
        let spelled = |end| module.renamed(Span { end, ..line.span }, |it| demangler.demangled(it));
        let mut text = spelled(line.span.end);
        let length = text.len();
        if line.kind != LineKind::Label {
            let Instruction { mnemonic, arguments, .. } = module.instruction(line.span);
            let [head, rest] =
                [mnemonic.end, arguments.start].map(|at| (at - line.span.start) as usize);
            text = match text.get(..head).zip(text.get(rest..)).filter(|_| !arguments.is_empty()) {
                Some((head, rest)) => {
                    format!("  {:OPERANDS_COLUMN$} {rest}", head.replace('\t', " "))
                }
                None => format!("  {text}"),
            };
        }
        // An operand is as far from the end of the line as it was before the line was padded.
        let shown = |register: Span| {
            let start = match module.instruction(line.span).prefix.contains(register.start) {
                true => 2 + (register.start - line.span.start) as usize,
                false => (text.len() + spelled(register.start).len()).saturating_sub(length),
            };
            [Span::new(start, start + register.range().len()), register]
        };
        let registers = named.into_iter().map(shown).collect();
        let is_code = matches!(line.kind, LineKind::Instruction | LineKind::Label);
        let span = Some(line.span).filter(|_| is_code && line.function.is_some());
        let origin = op.and_then(|(context, op)| origin(context.state, op)).map(|at| at.line);
        self.push(&text, ListedLine { span, origin, registers });
    }
}

/// The symbols and the labels that a statement names.
fn symbols(module: &AssemblyModule, span: Span) -> impl Iterator<Item = &str> {
    let tokens = module.tokens(span).into_iter();
    let names = tokens.filter(|token| matches!(token.kind, TokenKind::Global | TokenKind::Label));
    names.map(|token| token.span.of(module.text()))
}
