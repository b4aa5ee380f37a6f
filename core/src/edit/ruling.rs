//! What a real tool says of a whole text. The extra `verify ir` holds it, as JSON.

use serde::{Deserialize, Serialize};

/// A tool's decision.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Ruling {
    /// The program: `opt`, `mlir-opt` or `spirv-val`.
    pub judge: String,
    /// The environment whose rules it applied, where it knows several.
    pub environment: Option<String>,
    /// Why it refuses the text, if it does.
    pub objection: Option<Objection>,
}

/// A tool's first reason to refuse a text.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Objection {
    /// In one line.
    pub message: String,
    /// The lines that it printed next, which as a rule quote the code.
    pub details: String,
}
