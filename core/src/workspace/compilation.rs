//! What comes out of a compiler.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use super::capabilities::StoredOutput;
use super::{Capabilities, Encoding};
use crate::text::Severity;

/// One run of a compiler. It is also the answer to a compile request.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Compilation {
    /// Who made it.
    pub compiler: Identity,
    /// Whether the compiler accepted the input. If not, some outputs may be there all the same.
    pub succeeded: bool,
    /// What it made. The first IR is the one to show first.
    #[serde(default)]
    pub outputs: Vec<Output>,
    /// Its errors, warnings and notes.
    #[serde(default)]
    pub diagnostics: Vec<Message>,
    /// All that it wrote to standard error.
    #[serde(default)]
    pub log: String,
    /// The command lines that ran, quoted for a POSIX shell.
    #[serde(default)]
    pub commands: Vec<String>,
    /// The headers of the user's own that it read, under `cutaway open`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub local_files: Vec<String>,
}

impl Compilation {
    /// One that made nothing and said nothing. It holds the extras of IR that needs no compiler.
    pub fn empty(compiler: Identity) -> Self {
        let (outputs, diagnostics, log, commands, local_files) = Default::default();
        Self { compiler, succeeded: true, outputs, diagnostics, log, commands, local_files }
    }

    /// The output with this name.
    pub fn output(&self, name: &str) -> Option<&Output> {
        self.outputs.iter().find(|output| output.name == name)
    }

    /// The output to show: the one with this name, or else the first IR.
    pub fn shown(&self, name: Option<&str>) -> Option<&Output> {
        name.and_then(|name| self.output(name)).or_else(|| self.outputs_of(OutputKind::Ir).next())
    }

    /// What the compiler printed in place of IR, where its flags asked for something else.
    pub fn printed(&self) -> Option<&Output> {
        let is_printed = |output: &&Output| ["text", "mir", "assembly"].contains(&output.stem());
        self.outputs.iter().find(is_printed).filter(|_| self.shown(None).is_none())
    }

    /// The diagnostics whose place is in one of the outputs, as a validator's is.
    pub fn messages_about(&self, output: &Output) -> impl Iterator<Item = &Message> {
        let is_about =
            |it: &&Message| it.position.as_ref().is_some_and(|at| at.file == output.name);
        self.diagnostics.iter().filter(is_about)
    }

    /// The outputs of one kind, in order.
    pub fn outputs_of(&self, kind: OutputKind) -> impl Iterator<Item = &Output> {
        self.outputs.iter().filter(move |output| output.kind == kind)
    }
}

/// Which compiler, exactly.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Identity {
    /// What a request calls it, such as `clang-21.1.8`.
    pub id: String,
    /// What a person calls it, such as `clang 21.1.8`.
    pub name: String,
    /// What it says of its own version.
    pub version: String,
}

/// One thing that a compiler made.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(from = "StoredOutput")]
pub struct Output {
    /// Tells it from the others, and stays the same from one compile to the next: `ir`, `ir:sm_70`.
    pub name: String,
    /// What a menu calls it: `host`, `device sm_70`.
    pub label: String,
    /// What it is.
    pub kind: OutputKind,
    /// What it holds.
    pub text: String,
    /// How `text` stands for its bytes.
    #[serde(default)]
    pub encoding: Encoding,
    /// The command line that made it, quoted for a POSIX shell.
    #[serde(default)]
    pub command: String,
    /// What can be had for this very module. Any other kind of output has none.
    #[serde(default)]
    pub capabilities: Capabilities,
}

impl Output {
    /// The name of the module that a tool was given, where that is shown too.
    pub const INPUT: &str = "ir:input";

    /// Its content, unless the encoding is damaged.
    pub fn bytes(&self) -> Option<Cow<'_, [u8]>> {
        self.encoding.decode(&self.text)
    }
}

/// What an [`Output`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum OutputKind {
    /// A module in one of the formats that Cutaway reads, which is known from its content.
    Ir,
    /// What `clang -ccc-print-phases` prints.
    Phases,
    /// Assembly for some machine.
    Assembly,
    /// A function's [`Timeline`](crate::passes::Timeline), as JSON.
    Passes,
    /// Any other text. A kind from a later release is read as this one.
    #[serde(other)]
    Text,
}

/// A compiler's diagnostic.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Message {
    /// How much it matters.
    pub severity: Severity,
    /// What it says.
    pub message: String,
    /// What it is about. A complaint about a flag has no position.
    #[serde(default)]
    pub position: Option<Position>,
}

/// A place in a named text.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Position {
    /// The name of one of the input's files, of an output, or of a header on the server.
    pub file: String,
    /// The line, from 1.
    pub line: u32,
    /// The column in bytes, from 1; or 0 for the whole line.
    pub column: u32,
}
