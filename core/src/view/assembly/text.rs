//! Code as an editor shows it, with the source line of each of its lines.

use std::cell::OnceCell;
use std::collections::BTreeSet;

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::registers::Registers;
use super::ties::Origins;
use crate::formats::assembly::{
    AssemblyModule, Filters, Instruction, LineKind, ListingLine, Syntax,
};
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
    /// The function on screen or the whole file, with its syntax, if the module is assembly. `listing`
    /// keeps its lines for the next time.
    pub fn of_assembly(
        module: &dyn Module,
        listing: &OnceCell<Vec<ListingLine>>,
        function: Option<FunctionContext>,
        whole: bool,
    ) -> Option<(Self, Syntax)> {
        let module: &AssemblyModule = module.downcast()?;
        let listing = listing.get_or_init(|| module.listing(Filters::ALL));
        let code = match function.filter(|_| !whole) {
            Some(function) => Self::of_function(module, listing, function),
            None => Self::of_module(module, listing, function),
        };
        Some((code, module.target().syntax))
    }

    /// The function on screen, and after it the data that it names.
    pub fn of_function(
        module: &AssemblyModule,
        listing: &[ListingLine],
        context: FunctionContext,
    ) -> Self {
        let (mut lister, mut names) = (Lister::new(module, Some(context)), FxHashSet::default());
        for line in listing.iter().filter(|line| line.function == Some(context.state.index)) {
            if !matches!(line.kind, LineKind::Setting | LineKind::Alignment) {
                lister.add(line);
                names.extend(symbols(module, line.span));
            }
        }
        let is_named = |line: &ListingLine| {
            let is_data = line.kind == LineKind::Label && line.function.is_none();
            is_data && symbols(module, line.span).any(|name| names.contains(name))
        };
        for (place, label) in listing.iter().enumerate().filter(|(_, line)| is_named(line)) {
            let data = listing[place + 1..].iter().take_while(|line| line.kind == LineKind::Data);
            lister.code.push("", ListedLine::default());
            [label]
                .into_iter()
                .chain(data.clone().take(DATA_LINES))
                .for_each(|line| lister.add(line));
            if let Some(more @ 1..) = data.count().checked_sub(DATA_LINES) {
                lister
                    .code
                    .push(&format!("  … {more} more in the whole file"), ListedLine::default());
            }
        }
        lister.code
    }

    /// The whole listing. Only the function on screen has origins and registers.
    fn of_module(
        module: &AssemblyModule,
        listing: &[ListingLine],
        context: Option<FunctionContext>,
    ) -> Self {
        let (mut lister, mut function) = (Lister::new(module, context), None);
        for line in listing {
            if function.is_some() && function != line.function {
                lister.code.push("", ListedLine::default());
            }
            function = line.function;
            lister.add(line);
        }
        lister.code
    }

    /// A function of IR, without its details.
    pub fn of_ir(context: FunctionContext) -> Self {
        let (mut code, origins) = (Self::default(), Origins::of(context));
        for &target in context.state.targets() {
            let text = match target {
                Target::Block(block) => format!("{}:", context.block_name(block)),
                Target::Op(op) => format!("  {}", context.line(op, false).text()),
            };
            let origin = target.op().and_then(|op| origins.position(op)).map(|at| at.line);
            let span = Some(context.state.span(target));
            code.push(&text, ListedLine { span, origin, registers: Vec::new() });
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
}

/// Writes lines of assembly: demangled, and with their operands in a column.
struct Lister<'a> {
    module: &'a AssemblyModule,
    demangler: Demangler<'a>,
    /// Those of the function on screen.
    origins: Option<Origins<'a>>,
    code: ListedCode,
}

impl<'a> Lister<'a> {
    fn new(module: &'a AssemblyModule, context: Option<FunctionContext<'a>>) -> Self {
        let (demangler, origins) = (Demangler::of(module.text()), context.map(Origins::of));
        Self { module, demangler, origins, code: ListedCode::default() }
    }

    fn add(&mut self, line: &ListingLine) {
        let mut text = self.spelled(line, line.span.end);
        // LLVM says there which number some bits are.
        if line.kind == LineKind::Data && !line.comment.is_empty() {
            text.extend(["  ", line.comment.of(self.module.text()).trim_end()]);
        }
        let is_code = matches!(line.kind, LineKind::Instruction | LineKind::Label);
        let span = Some(line.span).filter(|_| is_code && line.function.is_some());
        let listed = self.instruction(line).unwrap_or(ListedLine { span, ..ListedLine::default() });
        self.code.push(&text, listed);
    }

    /// What a line is, if it has an instruction of the function on screen, or a part of one.
    fn instruction(&self, line: &ListingLine) -> Option<ListedLine> {
        let origins = self.origins.as_ref().filter(|_| line.kind == LineKind::Instruction)?;
        let context = Some(origins.context).filter(|it| Some(it.state.index) == line.function)?;
        let around = || context.op_at(context.state.span_around(line.span.start)?);
        let op = context.op_at(line.span).or_else(around)?;

        let accesses = Registers::of(context).and_then(|it| it.accesses(op)).unwrap_or_default();
        let named = accesses.iter().filter_map(|access| access.span);
        let shown = |register: Span| {
            let end = self.spelled(line, register.end).len();
            [Span::new(end.saturating_sub(register.range().len()), end), register]
        };
        let named =
            BTreeSet::from_iter(named.filter(|register| line.span.contains(register.start)));
        Some(ListedLine {
            span: Some(context.ir().op_span(op)),
            origin: origins.position(op).map(|at| at.line),
            registers: named.into_iter().map(shown).collect(),
        })
    }

    /// A line as it is shown, up to an offset of the module's text.
    fn spelled(&self, line: &ListingLine, end: u32) -> String {
        let text =
            self.module.renamed(Span { end, ..line.span }, |it| self.demangler.demangled(it));
        if line.kind == LineKind::Label {
            return text;
        }
        let Instruction { mnemonic, arguments, .. } = self.module.instruction(line.span);
        let [head, rest] =
            [mnemonic.end, arguments.start].map(|at| at.saturating_sub(line.span.start) as usize);
        match text.get(..head).zip(text.get(rest..)).filter(|_| !arguments.is_empty()) {
            Some((head, rest)) => format!("  {:OPERANDS_COLUMN$} {rest}", head.replace('\t', " ")),
            None => format!("  {text}"),
        }
    }
}

/// The symbols and the labels that a statement names.
fn symbols(module: &AssemblyModule, span: Span) -> impl Iterator<Item = &str> {
    let tokens = module.tokens(span).into_iter();
    let names = tokens.filter(|token| matches!(token.kind, TokenKind::Global | TokenKind::Label));
    names.map(|token| token.span.of(module.text()))
}
