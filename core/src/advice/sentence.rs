//! Sentences about a source. A link may come from anyone, so they hold only text and places.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::workspace::Position;

/// A run of a sentence in one style.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Phrase {
    /// Ordinary words.
    Text(String),
    /// A name, a flag or an expression.
    Code(String),
    /// An expression that is written at this place in the source.
    Source(String, Position),
}

/// A sentence or a part of one. [`sentence!`](crate::sentence) writes one.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Sentence(pub Vec<Phrase>);

impl Sentence {
    /// A name, a flag or an expression.
    pub fn code(text: impl Into<String>) -> Self {
        Self(vec![Phrase::Code(text.into())])
    }

    /// `a`, `a and b`, or `a, b and c`.
    pub fn list(parts: impl IntoIterator<Item = Self>) -> Self {
        let parts = Vec::from_iter(parts);
        let last = parts.len().saturating_sub(1);
        let joined = parts.into_iter().enumerate().flat_map(|(place, part)| {
            let joint = if place == last { " and " } else { ", " };
            [Self::from(if place == 0 { "" } else { joint }), part]
        });
        joined.collect()
    }

    /// Applies `change` to its words, but not to what it quotes from the source.
    pub(super) fn rewrite(&mut self, change: &dyn Fn(&mut String)) {
        for phrase in &mut self.0 {
            if let Phrase::Text(words) | Phrase::Code(words) = phrase {
                change(words);
            }
        }
    }

    /// The same with a capital, unless it starts with code.
    pub fn capitalized(mut self) -> Self {
        if let Some(Phrase::Text(words)) = self.0.first_mut()
            && let Some(first) = words.get_mut(..1)
        {
            first.make_ascii_uppercase();
        }
        self
    }
}

impl From<&str> for Sentence {
    fn from(words: &str) -> Self {
        words.to_owned().into()
    }
}

impl From<String> for Sentence {
    fn from(words: String) -> Self {
        Self(if words.is_empty() { Vec::new() } else { vec![Phrase::Text(words)] })
    }
}

impl From<&Sentence> for Sentence {
    fn from(sentence: &Sentence) -> Self {
        sentence.clone()
    }
}

/// One after the other, with neighbouring words in one phrase.
impl FromIterator<Sentence> for Sentence {
    fn from_iter<T: IntoIterator<Item = Sentence>>(parts: T) -> Self {
        let mut phrases = Vec::new();
        for phrase in parts.into_iter().flat_map(|part| part.0) {
            match (phrases.last_mut(), phrase) {
                (Some(Phrase::Text(words)), Phrase::Text(more)) => words.push_str(&more),
                (_, phrase) => phrases.push(phrase),
            }
        }
        Self(phrases)
    }
}

/// As plain text, with code between backticks.
impl fmt::Display for Sentence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|phrase| match phrase {
            Phrase::Text(words) => f.write_str(words),
            Phrase::Code(code) | Phrase::Source(code, _) => write!(f, "`{code}`"),
        })
    }
}

/// Joins strings and [`Sentence`]s into one.
#[doc(hidden)]
#[macro_export]
macro_rules! sentence {
    ($($part:expr),* $(,)?) => {
        $crate::advice::Sentence::from_iter([$($crate::advice::Sentence::from($part)),*])
    };
}
