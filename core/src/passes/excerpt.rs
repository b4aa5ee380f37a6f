//! Cuts a module of LLVM IR, as LLVM prints it, down to one function and all that it mentions:
//! types, globals, attributes and metadata, and other functions as declarations.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use crate::formats::llvm::{plain, word_end};
use crate::text::ByteSet;

const SIGILS: ByteSet = ByteSet::of(b"%@!#$");

/// The linkages that a declaration cannot have.
const LINKAGES: [&str; 7] = [
    "private ",
    "internal ",
    "available_externally ",
    "linkonce ",
    "linkonce_odr ",
    "weak ",
    "weak_odr ",
];

/// The excerpt, if the text defines that function. Lines that are not IR are left out.
pub fn llvm(text: &str, function: &str) -> Option<String> {
    let entities = entities(text);
    let chosen = entities.iter().position(|entity| entity.defines(function))?;
    let by_name: FxHashMap<_, _> = entities.iter().map(|it| it.name).zip(0..).collect();

    let mut kept: Vec<Option<Cow<str>>> = vec![None; entities.len()];
    let comdat = format!("${}", &entities[chosen].name[1..]);
    let roots = ["source_filename", "datalayout", "triple", &comdat];
    let mut pending: Vec<usize> = roots.iter().filter_map(|it| by_name.get(it).copied()).collect();
    pending.push(chosen);
    while let Some(index) = pending.pop() {
        if kept[index].is_some() {
            continue;
        }
        let Entity { text, comment, .. } = entities[index];
        let text = match text.strip_prefix("define ") {
            Some(_) if index == chosen => format!("\n{comment}{text}\n").into(),
            Some(definition) => declaration(definition).into(),
            None => Cow::Borrowed(text),
        };
        let mentioned = mentions(&text).filter_map(|name| by_name.get(name));
        pending.extend(mentioned.filter(|&&index| kept[index].is_none()));
        kept[index] = Some(text);
    }
    Some(kept.into_iter().flatten().collect())
}

/// The function alone, if the text defines it.
pub(super) fn definition(text: &str, function: &str) -> Option<String> {
    let entity = entities(text).into_iter().find(|entity| entity.defines(function))?;
    Some([entity.comment, entity.text].concat())
}

/// Something at the top level of a module.
#[derive(Clone, Copy)]
pub(super) struct Entity<'a> {
    /// With its sigil.
    pub name: &'a str,
    /// With its line break.
    pub text: &'a str,
    /// The line before a function that spells out its attributes.
    comment: &'a str,
}

impl Entity<'_> {
    /// Whether it is a function with its body.
    pub fn is_definition(&self) -> bool {
        self.text.starts_with("define ")
    }

    pub fn defines(&self, function: &str) -> bool {
        self.is_definition() && symbol(self.name) == function
    }
}

pub(super) fn entities(mut rest: &str) -> Vec<Entity<'_>> {
    let (mut entities, mut comment) = (Vec::new(), "");
    while let Some(line) = rest.get(..line_end(rest)).filter(|line| !line.is_empty()) {
        let mut text = line;
        let name = match line.split_once(' ') {
            _ if line.starts_with(['%', '@', '!', '$']) => Some(name_at(line)),
            Some((word @ ("define" | "declare"), _)) => {
                if word == "define" {
                    let end = memchr::memmem::find(rest.as_bytes(), b"\n}");
                    text = &rest[..end.map_or(rest.len(), |end| rest.ceil_char_boundary(end + 3))];
                }
                mentions(line).find(|name| name.starts_with('@'))
            }
            Some(("target" | "attributes", words)) => words.split(' ').next(),
            Some((word @ "source_filename", _)) => Some(word),
            _ => None,
        };
        entities.extend(name.map(|name| Entity { name, text, comment }));
        comment = if line.starts_with("; Function Attrs:") { line } else { "" };
        rest = &rest[text.len()..];
    }
    entities
}

/// The offset after the first line feed, or else the length.
fn line_end(text: &str) -> usize {
    memchr::memchr(b'\n', text.as_bytes()).map_or(text.len(), |at| at + 1)
}

/// A name without its sigil, quotes and escapes.
pub(super) fn symbol(name: &str) -> String {
    plain(&name[1..])
}

/// Every name with a sigil. One that is found inside a string does no harm.
pub(super) fn mentions(text: &str) -> impl Iterator<Item = &str> {
    let mut at = 0;
    std::iter::from_fn(move || {
        let sigil = SIGILS.find(text.as_bytes(), at);
        if sigil == text.len() {
            return None;
        }
        at = sigil + 1;
        Some(name_at(&text[sigil..]))
    })
}

fn name_at(text: &str) -> &str {
    match &text.as_bytes()[1..] {
        [b'"', rest @ ..] => &text[..memchr::memchr(b'"', rest).map_or(1, |end| end + 3)],
        _ => &text[..word_end(text.as_bytes(), 1)],
    }
}

/// From what follows `define`, the line that declares the same function.
fn declaration(definition: &str) -> String {
    let header = definition.lines().next().unwrap_or_default().trim_end_matches(" {");
    let header = LINKAGES.iter().find_map(|it| header.strip_prefix(it)).unwrap_or(header);
    let end = [" comdat", " personality ", " !"].iter().filter_map(|it| header.find(it)).min();
    format!("declare {}\n", &header[..end.unwrap_or(header.len())])
}
