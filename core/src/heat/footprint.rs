//! The source lines that a function has code from, which is all that a profile needs of it.

use serde::{Deserialize, Serialize};

/// Where the code of one function of the compiler's output comes from.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Footprint {
    /// Its symbol.
    pub symbol: String,
    /// What to call it.
    pub label: String,
    /// Its name, without its class, its generic arguments and its parameters.
    pub name: String,
    /// Its code.
    pub parts: Vec<Part>,
}

/// Some code that a profile need not tell apart.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Part {
    /// The name of the function that it is written in, which may have been inlined.
    pub function: String,
    /// The file that it is written in.
    pub file: String,
    /// The lines that have code.
    pub lines: Vec<u32>,
    /// The line of each call that it was inlined through, the innermost first, where that matters.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub calls: Vec<u32>,
    /// The number of the innermost loop that it is in.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub within: Option<usize>,
    /// How many operations of it run in [`Self::CALLS`] calls, by LLVM's estimate. Without an
    /// estimate, each runs once in a call.
    pub weight: u64,
}

impl Part {
    /// Enough for code that seldom runs to have a weight.
    pub const CALLS: f64 = 1000.0;
}
