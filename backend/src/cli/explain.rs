//! `cutaway explain`.

use std::ffi::OsString;
use std::io::Write;

use anyhow::{Context, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use cutaway_core::analysis::alias::{Analysis, Switches};
use cutaway_core::text::{Lines, Span};
use cutaway_core::view::function::FunctionState;
use cutaway_core::view::graph::FunctionContext;
use cutaway_core::view::memory;
use cutaway_core::view::panel::{Item, Section, code};
use cutaway_core::view::selection::Selection;

use super::module::Opened;
use super::source::Source;

/// Tells in words what an operation depends on through memory, and why.
#[derive(clap::Args)]
pub struct Explain {
    /// The IR, and the line of it on which the operation is written.
    #[arg(value_name = "FILE:LINE", value_parser = place, allow_hyphen_values = true)]
    place: (Source, u32),
    /// Also tell how it aliases the operation on this line.
    #[arg(long, value_name = "LINE")]
    with: Option<u32>,
    /// Leave these alias analyses out.
    #[arg(long, value_name = "ANALYSES", value_delimiter = ',', value_parser = analysis())]
    without: Vec<Analysis>,
}

fn place(argument: &str) -> anyhow::Result<(Source, u32)> {
    let (file, line) =
        argument.rsplit_once(':').context("a colon and a line number must follow the file")?;
    Ok((OsString::from(file).into(), line.parse().context("the line is not a number")?))
}

fn analysis() -> impl TypedValueParser<Value = Analysis> {
    PossibleValuesParser::new(Analysis::ALL.map(Analysis::name)).try_map(|name| {
        Analysis::ALL.into_iter().find(|each| each.name() == name).ok_or("unknown analysis")
    })
}

impl Explain {
    pub fn run(self, out: &mut dyn Write) -> anyhow::Result<()> {
        let (file, number) = &self.place;
        let opened = Opened::read(file)?;
        let module = &*opened.module;
        opened.report(module.diagnostics())?;
        let lines = Lines::new(module.text());
        let line =
            |number| lines.span(number).with_context(|| format!("{file} has no line {number}"));
        let here = line(*number)?;
        let index = module.symbols().iter().rposition(|symbol| overlap(symbol.span, here));
        let state = index.and_then(|index| FunctionState::read(module, index, None));
        let state = state.with_context(|| format!("{file}:{number} is not inside a function"))?;
        opened.report(&state.function.code.diagnostics)?;

        let ir = &state.function.code.ir;
        let op_on = |number| {
            let line = line(number)?;
            let spans = state.ops().map(|op| ir.op_span(op)).filter(|&span| overlap(span, line));
            // One that starts on the line is meant, rather than one whose regions are around it.
            let op = spans
                .min_by_key(|span| (!line.contains(span.start), span.start.abs_diff(line.start)));
            op.with_context(|| format!("there is no operation of this function on {file}:{number}"))
        };
        let first = op_on(*number)?;
        let selection = Selection { first: Some(first), second: self.with.map(op_on).transpose()? };
        let (context, switches) =
            (FunctionContext { module, state: &state }, Switches::without(self.without));
        let sections = memory::explain(context, switches, selection);
        let written = first.of(module.text());
        ensure!(!sections.is_empty(), "`{written}` neither reads nor writes memory");
        let summary = memory::summary(context, switches, first);
        write!(
            out,
            "{}",
            Section::new("Selected", [Item::Line(code(written).into())].into_iter().chain(summary))
        )?;
        Ok(sections.iter().try_for_each(|section| write!(out, "\n{section}"))?)
    }
}

fn overlap(a: Span, b: Span) -> bool {
    a.start < b.end && b.start < a.end
}
