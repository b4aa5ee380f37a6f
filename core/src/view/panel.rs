//! What the inspector says, apart from how it looks.
//!
//! Prose is a list of typed pieces, never markup, so nothing that a user wrote can become markup.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::advice::{Phrase, Sentence};
use crate::formats::TokenKind;
use crate::text::Span;
use crate::workspace::{Position, Subject};

/// Whether something is good, bad or unknown. The frontend gives each a colour, and always a second
/// cue.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Tone {
    /// Nothing special.
    #[default]
    Plain,
    /// Something is known exactly: a def, an agreement.
    Good,
    /// Something stands in the way: a clobber, an error.
    Bad,
    /// Something is not known.
    Unsure,
}

/// A run of prose in one style.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Piece {
    /// Ordinary words.
    Text(String),
    /// Words that stand out.
    Strong(String),
    /// A name or an operation.
    Code(String),
    /// Code in the colour that the IR has for this kind of token.
    Token(TokenKind, String),
    /// A verdict, in a word or two.
    Badge(Tone, String),
    /// Code that, when clicked, selects what is written at this span of the IR.
    Anchor(Span, String),
    /// A register that, when clicked, is selected: its instruction's span, and then its own.
    Operand(Span, Span, String),
    /// Code that, when clicked, shows and selects this place of the source.
    Source(Position, String),
    /// Words that, when clicked, select this subject of the compiler's report.
    Subject(Subject, String),
    /// A name that, when clicked, turns to the function at this place among the module's.
    Function(usize, String),
    /// Code that, when clicked, selects what is at a place of the IR, in another function.
    Elsewhere {
        /// From 1.
        line: u32,
        /// From 1.
        column: u32,
        /// What is shown.
        code: String,
    },
    /// Words that, when clicked, go to a step of the interpreter's run.
    RunStep {
        /// Its number.
        step: u32,
        /// The thread that it is shown for.
        thread: u32,
        /// What is shown.
        words: String,
    },
    /// Words such as `3 more`, which a click replaces with the rest of a list.
    More(String, Prose),
    /// An address on the web, and the words that lead to it.
    Link(String, String),
}

impl Piece {
    fn words(&self) -> &str {
        match self {
            Self::Text(words)
            | Self::Strong(words)
            | Self::Code(words)
            | Self::Token(_, words)
            | Self::Badge(_, words)
            | Self::Anchor(_, words)
            | Self::Operand(_, _, words)
            | Self::Source(_, words)
            | Self::Subject(_, words)
            | Self::Function(_, words)
            | Self::Elsewhere { code: words, .. }
            | Self::RunStep { words, .. }
            | Self::More(words, _)
            | Self::Link(_, words) => words,
        }
    }
}

impl From<&str> for Piece {
    fn from(words: &str) -> Self {
        Self::Text(words.to_owned())
    }
}

impl From<String> for Piece {
    fn from(words: String) -> Self {
        Self::Text(words)
    }
}

/// A sentence or a phrase. [`prose!`](crate::prose) writes one.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Prose(pub Vec<Piece>);

impl Prose {
    /// Its words alone.
    pub fn plain(&self) -> String {
        self.0.iter().map(Piece::words).collect()
    }

    /// With the places of the source as plain code, for a row that is clicked as a whole.
    pub fn without_links(self) -> Self {
        let unlinked = |piece| match piece {
            Piece::Source(_, code) => Piece::Code(code),
            piece => piece,
        };
        Self(self.0.into_iter().map(unlinked).collect())
    }
}

impl<T: Into<Piece>> From<T> for Prose {
    fn from(piece: T) -> Self {
        Self(vec![piece.into()])
    }
}

impl From<&Sentence> for Prose {
    fn from(sentence: &Sentence) -> Self {
        let piece = |phrase: &Phrase| match phrase.clone() {
            Phrase::Text(words) => Piece::Text(words),
            Phrase::Code(code) => Piece::Code(code),
            Phrase::Source(code, position) => Piece::Source(position, code),
        };
        Self(sentence.0.iter().map(piece).collect())
    }
}

impl From<Sentence> for Prose {
    fn from(sentence: Sentence) -> Self {
        Self::from(&sentence)
    }
}

/// As plain text, with code between backticks.
impl fmt::Display for Prose {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|piece| match piece {
            Piece::Code(code)
            | Piece::Anchor(_, code)
            | Piece::Operand(_, _, code)
            | Piece::Elsewhere { code, .. }
            | Piece::Source(_, code) => {
                write!(f, "`{code}`")
            }
            Piece::Badge(_, verdict) => write!(f, "[{verdict}]"),
            other => f.write_str(other.words()),
        })
    }
}

/// Joins strings, [`Piece`]s and other prose into one [`Prose`].
#[doc(hidden)]
#[macro_export]
macro_rules! prose {
    ($($part:expr),* $(,)?) => {
        $crate::view::panel::Prose(
            [$($crate::view::panel::Prose::from($part).0),*].into_iter().flatten().collect(),
        )
    };
}

/// A name or an operation, as a piece of prose.
pub fn code(text: impl Into<String>) -> Piece {
    Piece::Code(text.into())
}

/// Words after a badge.
pub fn badged(tone: Tone, badge: &str, words: Prose) -> Prose {
    crate::prose![Piece::Badge(tone, badge.into()), " ", words]
}

/// A number with its noun: `1 block`, `2 blocks`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// `a, b and c`. Of more than `most` pieces, the last ones are folded away.
pub fn list(pieces: impl Iterator<Item = Piece>, most: usize) -> Prose {
    let mut list = commas(pieces, most);
    if let [.., joint, _] = &mut list.0[..] {
        *joint = " and ".into();
    }
    list
}

/// The same with commas alone, as a table has it.
pub fn commas(mut pieces: impl Iterator<Item = Piece>, most: usize) -> Prose {
    let mut shown: Vec<Piece> = pieces.by_ref().take(most).collect();
    let rest = Vec::from_iter(pieces);
    if !rest.is_empty() {
        shown.push(Piece::More(format!("{} more", rest.len()), separated(rest)));
    }
    separated(shown)
}

fn separated(pieces: Vec<Piece>) -> Prose {
    Prose(pieces.into_iter().flat_map(|piece| [", ".into(), piece]).skip(1).collect())
}

/// Entries, each of one item or a few. Of more than `most`, the last ones are folded away.
pub fn folded<E: IntoIterator<Item = Item>>(
    entries: impl IntoIterator<Item = E>,
    most: usize,
) -> Vec<Item> {
    let mut entries = entries.into_iter();
    let mut items = Vec::from_iter(entries.by_ref().take(most).flatten());
    let rest = Vec::from_iter(entries);
    if !rest.is_empty() {
        items.push(Item::More(rest.len(), rest.into_iter().flatten().collect()));
    }
    items
}

/// A short paragraph for each row of a list, whose later rows are folded away.
pub fn paragraphs(rows: Vec<Prose>) -> Vec<Item> {
    const UNFOLDED: usize = 6;
    folded(rows.into_iter().map(|row| [line(row)]), UNFOLDED)
}

/// A short paragraph.
pub fn line(words: impl Into<Prose>) -> Item {
    Item::Line(words.into())
}

/// One step of a story.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Step {
    /// Whether the story goes on, or how it ends.
    pub tone: Tone,
    /// What happened.
    pub what: Prose,
    /// Why.
    pub why: Prose,
    /// The operations and block labels that the graph lights while this step is the current one.
    pub places: Vec<Span>,
}

/// One part of a section.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Item {
    /// A short paragraph.
    Line(Prose),
    /// A paragraph that matters less.
    Aside(Prose),
    /// Text whose spacing matters, ready to copy.
    Listing(String),
    /// Headings, which may be none, and rows of cells.
    Table(Vec<String>, Vec<Vec<Prose>>),
    /// So many more entries of a list, which show after a click.
    More(usize, Vec<Item>),
    /// A story that can be stepped through.
    Steps(Vec<Step>),
    /// An operation as it is written, or `action:NAME`, for the page to look up in its glossary.
    Term(String),
}

/// A titled part of the inspector.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Section {
    /// A word or a few.
    pub title: String,
    /// What it says.
    pub items: Vec<Item>,
}

impl Section {
    /// A section with these items.
    pub fn new(title: &str, items: impl IntoIterator<Item = Item>) -> Self {
        Self { title: title.to_owned(), items: items.into_iter().collect() }
    }
}

/// As the CLI prints it.
impl fmt::Display for Section {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", self.title)?;
        self.items.iter().try_for_each(|item| match item {
            Item::Line(prose) | Item::Aside(prose) => writeln!(f, "  {prose}"),
            Item::More(number, _) => writeln!(f, "  and {number} more"),
            Item::Term(_) => Ok(()),
            Item::Listing(text) => text.lines().try_for_each(|line| writeln!(f, "    {line}")),
            Item::Table(_, rows) => rows.iter().try_for_each(|row| {
                row.iter().try_for_each(|cell| write!(f, "  {cell}"))?;
                writeln!(f)
            }),
            Item::Steps(steps) => steps.iter().zip(1..).try_for_each(|(step, number)| {
                writeln!(f, "{number:>4}. {}", step.what)?;
                if step.why.0.is_empty() { Ok(()) } else { writeln!(f, "      {}", step.why) }
            }),
        })
    }
}
