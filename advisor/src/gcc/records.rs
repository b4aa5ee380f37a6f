//! Reads what `-fsave-optimization-record` writes.
//!
//! That is every line of every pass's dump, as JSON, and can be a thousand times the size of the
//! source. So it is read as a stream, and most notes are dropped as they come.
//!
//! A record of a problem that the vectoriser met has its place, but no text. The text is in what
//! `-fopt-info-vec-missed-internals` writes, which has a line for each failure, in the same order.

use std::fmt;
use std::io::BufRead;

use rustc_hash::FxHashMap;
use serde::de::{IgnoredAny, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

/// The notes and scopes that are kept have one of these.
const TELLING: [&str; 6] = [
    "analyze_loop_nest",
    "***** ",
    "vectorization factor",
    "vectorization_factor",
    "fold-left",
    "loops in function",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum RecordKind {
    Success,
    Failure,
    /// Or the heading of the records that are inside it.
    #[serde(other)]
    Note,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Deserialize)]
pub struct Location {
    pub file: String,
    pub line: u32,
    pub column: u32,
}

#[derive(Debug)]
pub struct Record {
    pub kind: RecordKind,
    pub pass: String,
    /// The symbol of the function that the pass ran on. A pass over the whole unit has none.
    pub function: String,
    pub message: String,
    /// Its own place, and then each call that it was inlined through.
    pub stack: Vec<Location>,
    /// Whether it is inside a scope. `-fopt-info` prints only the others.
    pub is_detail: bool,
}

#[derive(Deserialize)]
struct WrittenPass {
    id: String,
    name: String,
    optgroups: Vec<String>,
    #[serde(default)]
    children: Vec<WrittenPass>,
}

#[derive(Deserialize)]
struct WrittenRecord {
    kind: RecordKind,
    message: Vec<Item>,
    #[serde(default)]
    pass: String,
    #[serde(default)]
    function: String,
    location: Option<Location>,
    #[serde(default)]
    inlining_chain: Vec<Inlining>,
    #[serde(default, deserialize_with = "telling")]
    children: Vec<WrittenRecord>,
}

#[derive(Deserialize)]
struct Inlining {
    site: Option<Location>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Item {
    Words(String),
    Code {
        #[serde(alias = "stmt")]
        expr: String,
    },
    /// As `name/number`.
    Symbol {
        symtab_node: String,
    },
}

#[derive(Deserialize)]
struct Written(
    IgnoredAny,
    Vec<WrittenPass>,
    #[serde(deserialize_with = "telling")] Vec<WrittenRecord>,
);

/// The records, each before those that are inside it.
pub fn read(json: impl BufRead, missed: &str) -> serde_json::Result<Vec<Record>> {
    let Written(_, mut pending_passes, written) = serde_json::from_reader(json)?;
    let mut passes = FxHashMap::default();
    while let Some(WrittenPass { id, name, optgroups, children }) = pending_passes.pop() {
        passes.insert(id, (name, optgroups.iter().any(|group| group == "vec")));
        pending_passes.extend(children);
    }

    let mut texts = texts_by_place(missed);
    let mut records = Vec::new();
    let mut pending = Vec::from_iter(written.into_iter().rev().map(|record| (record, false)));
    while let Some((written, is_detail)) = pending.pop() {
        let (pass, is_in_text) = passes.get(&written.pass).cloned().unwrap_or_default();
        let mut message = first_line(&written.message);
        if written.kind == RecordKind::Failure
            && is_in_text
            && let Some(Location { line, column, .. }) = written.location
            && let Some(text) = texts.get_mut(&(line, column)).and_then(Vec::pop)
            && message.is_empty()
        {
            message = text.to_owned();
        }
        let sites = written.inlining_chain.into_iter().filter_map(|inlining| inlining.site);
        let stack = written.location.into_iter().chain(sites).collect();
        let (kind, function) = (written.kind, written.function);
        records.push(Record { kind, pass, function, message, stack, is_detail });
        pending.extend(written.children.into_iter().rev().map(|record| (record, true)));
    }
    Ok(records)
}

/// The messages of the lines `FILE:LINE:COLUMN: missed: MESSAGE`, the last first.
fn texts_by_place(missed: &str) -> FxHashMap<(u32, u32), Vec<&str>> {
    let mut texts = FxHashMap::<_, Vec<_>>::default();
    for (place, message) in missed.lines().rev().filter_map(|line| line.split_once(": missed: ")) {
        let mut numbers = place.rsplit(':').map(str::parse);
        if let (Some(Ok(column)), Some(Ok(line))) = (numbers.next(), numbers.next()) {
            texts.entry((line, column)).or_default().push(message.trim());
        }
    }
    texts
}

/// Whatever a pass prints next without a place is joined to the message before, on further lines.
fn first_line(items: &[Item]) -> String {
    let text = String::from_iter(items.iter().map(|item| match item {
        Item::Words(text) | Item::Code { expr: text } => text.as_str(),
        Item::Symbol { symtab_node } => {
            symtab_node.rsplit_once('/').map_or(&**symtab_node, |it| it.0)
        }
    }));
    text.trim_start().lines().next().unwrap_or_default().trim_end().to_owned()
}

impl WrittenRecord {
    fn is_telling(&self) -> bool {
        let has_sign = |item: &Item| matches!(item, Item::Words(words) if TELLING.iter().any(|sign| words.contains(sign)));
        self.kind != RecordKind::Note
            || !self.children.is_empty()
            || self.message.iter().any(has_sign)
    }
}

fn telling<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<WrittenRecord>, D::Error> {
    struct Sieve;

    impl<'de> Visitor<'de> for Sieve {
        type Value = Vec<WrittenRecord>;

        fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
            f.write_str("a list of records")
        }

        fn visit_seq<A: SeqAccess<'de>>(self, mut all: A) -> Result<Self::Value, A::Error> {
            let mut kept = Vec::new();
            while let Some(record) = all.next_element::<WrittenRecord>()? {
                if record.is_telling() {
                    kept.push(record);
                }
            }
            Ok(kept)
        }
    }
    deserializer.deserialize_seq(Sieve)
}
