//! What a learner can be asked to foresee of a step.

use serde::{Deserialize, Serialize};

use super::names::Named;

/// A question about how things stand after a step. It names things as the screen does.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Prediction {
    /// `next`: the block, edge or variable that the step after it takes up.
    Next,
    /// `in BLOCK`: the set at the start of a block.
    In(String),
    /// `out BLOCK`, or `dom BLOCK`: the set at its end.
    Out(String),
    /// `frontier BLOCK`: its dominance frontier.
    Frontier(String),
    /// `phis VARIABLE`: the blocks that have a phi of it.
    Phis(String),
    /// `value NAME`: its value in the lattice.
    Value(String),
    /// `neighbours VARIABLE`: the variables that it interferes with.
    Neighbours(String),
    /// `spilled`: the variables that have been given no register.
    Spilled,
}

impl Prediction {
    /// Reads one of the forms above.
    pub fn read(text: &str) -> Option<Self> {
        let (word, name) = text.trim().split_once(' ').unwrap_or((text.trim(), ""));
        let name = name.trim().to_owned();
        Some(match (word, name.is_empty()) {
            ("next", true) => Self::Next,
            ("spilled", true) => Self::Spilled,
            ("in", false) => Self::In(name),
            ("out" | "dom", false) => Self::Out(name),
            ("frontier", false) => Self::Frontier(name),
            ("phis", false) => Self::Phis(name),
            ("value", false) => Self::Value(name),
            ("neighbours", false) => Self::Neighbours(name),
            _ => return None,
        })
    }

    /// Whether its answer is a set, rather than one name or value.
    pub fn is_set(&self) -> bool {
        !matches!(self, Self::Next | Self::Value(_))
    }
}

/// The members of a set, or a single name or value.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Answer(pub Vec<String>);

/// The names of some blocks, variables or facts.
pub(super) fn names_of(all: &[Named]) -> Vec<String> {
    all.iter().map(|it| it.name.clone()).collect()
}

impl<T: Into<String>> FromIterator<T> for Answer {
    fn from_iter<I: IntoIterator<Item = T>>(members: I) -> Self {
        Self(members.into_iter().map(Into::into).collect())
    }
}

/// A name without its sigils and spaces, and in characters that a keyboard has.
pub fn as_typed(name: &str) -> String {
    let mut typed = String::new();
    for character in name.chars() {
        // Straight after an operand, these are operators.
        let is_sigil = !typed.ends_with(|last: char| last.is_alphanumeric() || "_)".contains(last));
        match character {
            '%' | '^' if is_sigil => {}
            ' ' => {}
            '⊤' => typed.push_str("top"),
            '⊥' => typed.push_str("bottom"),
            '→' => typed.push_str("->"),
            '₀'..='₉' => typed.extend(char::from_digit(character as u32 - '₀' as u32, 10)),
            _ => typed.push(character),
        }
    }
    typed
}
