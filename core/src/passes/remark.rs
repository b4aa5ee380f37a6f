//! What LLVM's optimiser says of its work.

use serde::{Deserialize, Serialize};

/// What a pass said about a place in the source.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
pub struct Remark {
    /// `Passed` for what was done, `Missed` for what was not, and otherwise an explanation.
    pub kind: String,
    /// The pass's short name, such as `licm`.
    pub pass: String,
    /// What the pass calls this kind of remark, such as `UnsafeDep`.
    pub name: String,
    /// The symbol of the function that the pass ran on.
    pub function: String,
    /// What it said.
    pub message: String,
    /// The file, as the debug information spells it.
    pub file: String,
    /// The line, from 1.
    pub line: u32,
    /// The column, from 1.
    pub column: u32,
}

/// What kind of news a remark is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum RemarkKind {
    /// The pass did something.
    Done,
    /// It did not.
    Missed,
    /// It says why, or what it has found.
    Explanation,
}

impl RemarkKind {
    /// A remark's.
    pub fn of(remark: &Remark) -> Self {
        match &*remark.kind {
            "Passed" => Self::Done,
            "Missed" | "Failure" => Self::Missed,
            _ => Self::Explanation,
        }
    }

    /// The word that follows the pass's name.
    pub fn verb(self) -> &'static str {
        match self {
            Self::Done => "did",
            Self::Missed => "missed",
            Self::Explanation => "noted",
        }
    }
}

impl Remark {
    /// The short name of the function that it says was inlined.
    pub fn inlined_callee(&self) -> Option<&str> {
        if self.pass != "inline" || RemarkKind::of(self) != RemarkKind::Done {
            return None;
        }
        Some(self.message.strip_prefix('\'')?.split_once("' inlined into '")?.0)
    }

    /// The number that follows these words in its message.
    pub fn number_after(&self, words: &str) -> Option<u32> {
        let rest = self.message.split_once(words)?.1;
        rest.split(|it: char| !it.is_ascii_digit()).next()?.parse().ok()
    }
}
