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
