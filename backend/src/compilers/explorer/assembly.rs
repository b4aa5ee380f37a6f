//! Takes the noise out of clang's assembly, and finds each instruction's source line.
//!
//! A label is in use if it is declared as a symbol, or an instruction names it, or the data under
//! a label in use names it, as a jump table does. Data is shown under labels in use.

use std::collections::{BTreeMap, HashMap, HashSet};

use cutaway_core::view::names::demangle;
use serde::{Deserialize, Serialize};

const DATA: &[&str] = &[
    ".ascii", ".asciz", ".byte", ".hword", ".long", ".quad", ".short", ".string", ".word",
    ".xword", ".zero",
];
const DECLARATIONS: &[&str] = &[".globl", ".type", ".weak"];
/// PTX heads its functions with directives.
const HEADINGS: &[&str] = &[".entry", ".func", ".param", ".visible"];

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
    /// Always null, which stands for the source; lines of headers are not given.
    file: Option<String>,
    line: u32,
}

impl AssemblyLine {
    pub fn plain(text: &str) -> Self {
        Self { text: text.to_owned(), source: None, label: None }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum LineKind<'a> {
    Comment,
    Label(&'a str),
    /// Under this label.
    Data(&'a str),
    Directive(&'a str),
    Instruction,
}

pub fn lines(assembly: &str, source: &str, filters: Filters) -> Vec<AssemblyLine> {
    let lines = classify(assembly);
    let used = labels_in_use(&lines);
    let files = numbers_of(source, &lines);
    let (mut shown, mut position) = (Vec::new(), None);
    for (kind, text) in lines {
        let hidden = match kind {
            LineKind::Comment => filters.comments,
            LineKind::Label(name) => filters.labels && !used.contains(name),
            LineKind::Data(under) => filters.directives && !used.contains(under),
            LineKind::Directive(name) => filters.directives && !HEADINGS.contains(&name),
            LineKind::Instruction => false,
        };
        if kind == LineKind::Directive(".loc") {
            position = source_line(text, &files);
        }
        if !hidden {
            let is_code = matches!(kind, LineKind::Label(_) | LineKind::Instruction);
            let spell = |text: &str| {
                if filters.demangle && is_code { demangled(text) } else { text.to_owned() }
            };
            let label = if let LineKind::Label(name) = kind { Some(spell(name)) } else { None };
            let source = position.clone().filter(|_| kind == LineKind::Instruction);
            shown.push(AssemblyLine { text: expand_tabs(&spell(text)), source, label });
        }
    }
    shown
}

/// The line, from 1, that defines each label. Where a device and the host share one, the first.
pub fn label_definitions(lines: &[AssemblyLine]) -> BTreeMap<String, usize> {
    let last_first = lines.iter().enumerate().rev();
    last_first.filter_map(|(index, line)| Some((line.label.clone()?, index + 1))).collect()
}

fn classify(assembly: &str) -> Vec<(LineKind<'_>, &str)> {
    let mut label = "";
    let kinds = assembly.lines().map(|line| {
        let first = line.split_whitespace().next().unwrap_or("#");
        let kind = if first.starts_with(['#', ';']) || first.starts_with("//") {
            LineKind::Comment
        } else if let Some(name) = first.strip_suffix(':') {
            label = name;
            LineKind::Label(name)
        } else if DATA.contains(&first) {
            LineKind::Data(label)
        } else if first.starts_with('.') {
            if first == ".section" {
                label = "";
            }
            LineKind::Directive(first)
        } else {
            LineKind::Instruction
        };
        (kind, line)
    });
    kinds.collect()
}

fn is_in_name(c: char) -> bool {
    c.is_ascii_alphanumeric() || "_.$".contains(c)
}

fn labels_in_use<'a>(lines: &[(LineKind<'a>, &'a str)]) -> HashSet<&'a str> {
    // AT&T syntax puts `$` before an address, and PTX begins its labels with one.
    let names = |text: &'a str| {
        let words = text.split(|c| !is_in_name(c)).flat_map(|it| [it, it.trim_start_matches('$')]);
        words.filter(|word| !word.is_empty())
    };
    let (mut pending, mut data) = (Vec::new(), HashMap::<_, Vec<_>>::new());
    for &(kind, text) in lines {
        match kind {
            LineKind::Instruction => pending.extend(names(text)),
            LineKind::Directive(name) if DECLARATIONS.contains(&name) => {
                pending.extend(names(text))
            }
            LineKind::Data(under) => data.entry(under).or_default().push(text),
            _ => {}
        }
    }
    let mut used = HashSet::new();
    while let Some(name) = pending.pop() {
        if used.insert(name) {
            pending.extend(data.remove(name).into_iter().flatten().flat_map(names));
        }
    }
    used
}

/// The numbers that `.file` gives to the source.
fn numbers_of<'a>(source: &str, lines: &[(LineKind, &'a str)]) -> HashSet<&'a str> {
    let names = [format!("\"{source}\""), format!("\"./{source}\"")];
    let files = lines.iter().filter(|(kind, _)| *kind == LineKind::Directive(".file"));
    let ours = files.filter(|(_, text)| names.iter().any(|name| text.contains(name)));
    ours.filter_map(|(_, text)| text.split_whitespace().nth(1)).collect()
}

/// Reads `.loc FILE LINE …`.
fn source_line(directive: &str, files: &HashSet<&str>) -> Option<SourceLine> {
    let mut words = directive.split_whitespace().skip(1);
    let (file, line) = (words.next()?, words.next()?.parse().ok()?);
    (files.contains(file) && line != 0).then_some(SourceLine { file: None, line })
}

fn demangled(text: &str) -> String {
    let piece = |piece: &str| {
        let name = piece.trim_end_matches(|c| !is_in_name(c));
        match name.starts_with("_Z").then(|| demangle(name)) {
            Some(readable) => format!("{readable}{}", &piece[name.len()..]),
            None => piece.to_owned(),
        }
    };
    text.split_inclusive(|c| !is_in_name(c)).map(piece).collect()
}

fn expand_tabs(text: &str) -> String {
    let mut pieces = text.split('\t');
    let first = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(first, |mut line, piece| {
        line.extend(std::iter::repeat_n(' ', 8 - line.len() % 8));
        line + piece
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn code_and_the_data_that_it_reaches_are_kept() {
        let assembly = "\t.globl\t_Z1fi\n_Z1fi:\n.Lfunc_begin0:\n\t.file\t1 \".\" \"a.c\"\n\t.loc\t1 7 0\n\
            # %bb.0:\n\tjmp\t[.LJTI0]\n\t.loc\t2 9 0\n.LBB1:\n\tret\n.LJTI0:\n\t.long\t.LBB1\n\
            \t.section\t.debug_info\n\t.long\t.Lfunc_begin0\n";
        let all = Filters { comments: true, directives: true, labels: true, demangle: true };
        let shown = lines(assembly, "a.c", all)
            .into_iter()
            .map(|it| (it.text, it.source.map(|at| at.line)));
        let expected = [
            ("f(int):", None),
            ("        jmp     [.LJTI0]", Some(7)),
            (".LBB1:", None),
            ("        ret", None),
            (".LJTI0:", None),
            ("        .long   .LBB1", None),
        ];
        assert_eq!(shown.collect::<Vec<_>>(), expected.map(|(text, line)| (text.to_owned(), line)));
    }
}
