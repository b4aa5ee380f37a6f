//! The things in a source that a question can be asked about.

use serde::{Deserialize, Serialize};

use super::Position;

/// What is asked about a place in the source.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Question {
    /// Is this loop vectorised, and if not, why?
    Loop,
    /// Why does this load stay in its loop?
    Load,
    /// Why was this call not inlined?
    Call,
    /// Why is this call indirect?
    IndirectCall,
    /// Why is this bounds check still here?
    BoundsCheck,
}

impl Question {
    /// Every question.
    pub const ALL: [Self; 5] =
        [Self::Loop, Self::Load, Self::Call, Self::IndirectCall, Self::BoundsCheck];

    /// Its name in links and in the API.
    pub fn id(self) -> &'static str {
        match self {
            Self::Loop => "loop",
            Self::Load => "load",
            Self::Call => "call",
            Self::IndirectCall => "indirect-call",
            Self::BoundsCheck => "bounds-check",
        }
    }
}

/// What an answer and its fixes are about. It displays as links and the API name it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Subject {
    /// A question about a place in one of the user's files.
    At {
        /// What is asked.
        question: Question,
        /// Where.
        position: Position,
    },
    /// A parameter that a "What if" edit has marked `noalias`, which is to be so in the source too.
    NoAlias {
        /// The function's symbol.
        function: String,
        /// The parameter's name in the IR, without its sigil.
        parameter: String,
    },
}

impl Subject {
    /// What is asked, unless it is an edit that is to be carried to the source.
    pub fn question(&self) -> Option<Question> {
        match self {
            Self::At { question, .. } => Some(*question),
            Self::NoAlias { .. } => None,
        }
    }

    /// Its place in the source, if it names one.
    pub fn position(&self) -> Option<&Position> {
        match self {
            Self::At { position, .. } => Some(position),
            Self::NoAlias { .. } => None,
        }
    }
}
