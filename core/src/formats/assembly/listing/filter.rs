//! Which statements the filters leave.

use rustc_hash::{FxHashMap, FxHashSet};

use super::entry::Entry;
use super::{Filters, LineKind};
use crate::formats::assembly::AssemblyModule;
use crate::formats::assembly::directive::{Directive, SectionKind};
use crate::formats::assembly::statement::{Statement, StatementKind};
use crate::formats::assembly::words::{comma_separated, names, unquoted, words};
use crate::text::Span;

/// Whether each entry is shown.
pub fn shown(module: &AssemblyModule, entries: &[Entry], filters: Filters) -> Vec<bool> {
    let text = module.text.as_str();
    let used = used_names(text, entries);
    let functions: FxHashSet<&str> =
        module.outline.symbols.iter().map(|it| it.name.as_str()).collect();
    let is_code = |name: &str| functions.contains(name);
    // COFF leaves a call to the linker only if the callee is declared a function.
    let mut is_called = false;
    let is_shown = |entry: &Entry| {
        let Entry { statement, kind, directive, section } = entry;
        match (kind, directive) {
            (LineKind::Comment, _) => !filters.comments,
            (LineKind::Label, None) if statement.kind == StatementKind::Label => {
                let name = unquoted(text, statement.head).of(text);
                let is_numbered = name.starts_with(|first: char| first.is_ascii_digit());
                let is_own = !module.target.is_local(name) && *section != SectionKind::Debug;
                !filters.labels
                    || is_own
                    || is_numbered
                    || used.contains(name)
                    || module.starts_function(statement.span)
            }
            _ if !filters.directives => true,
            (LineKind::Annotation, _) => false,
            (LineKind::Setting, Some(Directive::Annotation)) => {
                if statement.head.of(text) == ".def" {
                    is_called = defined_name(text, statement)
                        .is_some_and(|it| is_code(it) && used.contains(it));
                }
                is_called
            }
            (_, Some(Directive::Binding)) => defined_name(text, statement).is_none_or(is_code),
            (_, Some(Directive::Set)) => {
                is_alias(text, statement)
                    || defined_name(text, statement).is_some_and(|name| used.contains(name))
            }
            _ => true,
        }
    };
    let mut shown: Vec<bool> = entries.iter().map(is_shown).collect();
    if filters.directives {
        hide_empty_sections(text, entries, &mut shown);
    }
    shown
}

/// The symbol that a binding or an assignment is about.
fn defined_name<'a>(text: &'a str, statement: &Statement) -> Option<&'a str> {
    let name = match statement.kind {
        StatementKind::Assignment => statement.head,
        _ => comma_separated(text, statement.arguments()).next()?,
    };
    Some(unquoted(text, name).of(text))
}

/// Whether an assignment gives a symbol a second name.
fn is_alias(text: &str, statement: &Statement) -> bool {
    let all = if statement.kind == StatementKind::Assignment {
        statement.span
    } else {
        statement.arguments()
    };
    let is_symbol = |name: Span| !name.of(text).contains('.');
    words(text, all).count() == 3 && names(text, all).filter(|&name| is_symbol(name)).count() == 2
}

/// The names that code and data mention, and those that the values of these mention in turn.
fn used_names<'a>(text: &'a str, entries: &[Entry]) -> FxHashSet<&'a str> {
    let (mut used, mut values) = (FxHashSet::default(), FxHashMap::default());
    let mentions =
        |statement: &Statement| names(text, statement.arguments()).map(|name| name.of(text));
    for Entry { statement, kind, directive, .. } in entries {
        match (kind, directive) {
            (_, Some(Directive::Set)) => {
                values.extend(defined_name(text, statement).zip(Some(statement)))
            }
            (_, Some(Directive::Strings)) => {}
            (LineKind::Instruction | LineKind::Data, _) => used.extend(mentions(statement)),
            _ => {}
        }
    }
    let mut pending: Vec<&str> =
        values.keys().copied().filter(|name| used.contains(name)).collect();
    while let Some(name) = pending.pop() {
        let mentioned = values.remove(name).into_iter().flat_map(mentions);
        pending.extend(mentioned.filter(|name| used.insert(name)));
    }
    used
}

/// Hides each choice of a section into which nothing that is shown goes, and the padding there.
fn hide_empty_sections(text: &str, entries: &[Entry], shown: &mut [bool]) {
    let is_relative =
        |entry: &Entry| matches!(entry.statement.head.of(text), ".previous" | ".popsection");
    if entries.iter().any(is_relative) {
        return;
    }
    let mut start = 0;
    for section in entries.chunk_by(|_, next| next.directive != Some(Directive::Section)) {
        let shown = &mut shown[start..start + section.len()];
        start += section.len();
        let is_content = |entry: &Entry| match entry.kind {
            LineKind::Setting | LineKind::Comment => false,
            LineKind::Alignment => entry.section == SectionKind::Code,
            _ => !matches!(entry.directive, Some(Directive::Storage | Directive::Set)),
        };
        if !section.iter().zip(&*shown).any(|(entry, &is_shown)| is_shown && is_content(entry)) {
            for (entry, is_shown) in section.iter().zip(shown) {
                *is_shown &=
                    !matches!(entry.directive, Some(Directive::Section | Directive::Alignment));
            }
        }
    }
}
