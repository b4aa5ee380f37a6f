//! The filtered listing, in the form of Compiler Explorer's `asm`.

use std::collections::BTreeMap;

use cutaway_core::formats::Module;
use cutaway_core::formats::assembly::{self, AssemblyModule, LineKind, ListingLine};
use cutaway_core::text::Span;
use cutaway_core::view::names::Demangler;
use serde::{Deserialize, Serialize};

/// What to leave out, and whether to demangle.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Filters {
    pub comments: bool,
    pub directives: bool,
    pub labels: bool,
    pub demangle: bool,
}

#[derive(Serialize, utoipa::ToSchema)]
pub struct AssemblyLine {
    pub text: String,
    source: Option<SourceLine>,
    /// The label that it defines, as it is shown.
    #[serde(skip)]
    label: Option<String>,
}

#[derive(Clone, Serialize, utoipa::ToSchema)]
struct SourceLine {
    /// Always null, which stands for the source. A header's code has the line of its call.
    file: Option<String>,
    line: u32,
}

impl AssemblyLine {
    pub fn plain(text: &str) -> Self {
        Self { text: text.to_owned(), source: None, label: None }
    }
}

/// The lines of what was compiled from the file `source`.
pub fn lines(text: &str, source: &str, filters: Filters) -> Vec<AssemblyLine> {
    if assembly::is_deferred(text) {
        return vec![AssemblyLine::plain(&format!("<{}>", assembly::DEFERRED))];
    }
    let Filters { comments, directives, labels, demangle } = filters;
    let module = AssemblyModule::open(text.to_owned());
    let (text, demangler) = (module.text().as_str(), Demangler::of(module.text()));
    // Clients expect a listing to start at a label, with nothing that only an assembler needs.
    let is_wanted = |line: &&ListingLine| match line.kind {
        LineKind::Setting => !directives,
        LineKind::Alignment => !directives || line.function.is_some(),
        _ => true,
    };
    let in_form = |line: &ListingLine| {
        let code = module
            .renamed(line.span, |symbol| demangle.then(|| demangler.demangled(symbol)).flatten());
        let before = &text[..line.span.start as usize];
        let indentation = &before[before.trim_end_matches([' ', '\t']).len()..];
        let after = Span { start: line.span.end, end: line.comment.end };
        let comment = if line.comment.is_empty() { "" } else { after.of(text) };
        let is_source = |file: &str| {
            file.strip_suffix(source)
                .is_some_and(|folder| folder.is_empty() || folder.ends_with('/'))
        };
        let position = line.positions.iter().find(|position| is_source(&position.file));
        AssemblyLine {
            text: expand_tabs(&format!("{indentation}{code}{comment}")),
            source: position.map(|position| SourceLine { file: None, line: position.line }),
            label: code
                .strip_suffix(':')
                .filter(|_| line.kind == LineKind::Label)
                .map(str::to_owned),
        }
    };
    let listing = module.listing(assembly::Filters { comments, directives, labels });
    listing.iter().filter(is_wanted).map(in_form).collect()
}

/// The line, from 1, that defines each label. Where a device and the host share one, the first.
pub fn label_definitions(lines: &[AssemblyLine]) -> BTreeMap<String, usize> {
    let last_first = lines.iter().enumerate().rev();
    last_first.filter_map(|(index, line)| Some((line.label.clone()?, index + 1))).collect()
}

/// Spaces for the tabs that come before any string.
fn expand_tabs(text: &str) -> String {
    let (code, strings) = text.split_at(text.find('"').unwrap_or(text.len()));
    let mut pieces = code.split('\t');
    let first = pieces.next().unwrap_or_default().to_owned();
    let code = pieces.fold(first, |mut line, piece| {
        line.extend(std::iter::repeat_n(' ', 8 - line.len() % 8));
        line + piece
    });
    code + strings
}
