//! The views that the middle of the page can show.

use super::Language;

/// A view. Links and lessons hold its [`id`](Self::id), which therefore never changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum View {
    /// The actions and jobs of clang's driver.
    Driver,
    /// A function, as a picture.
    Graph,
    /// An overview of a SPIR-V module.
    Module,
    /// The module's text.
    Ir,
    /// A verdict for each loop of the source.
    Loops,
    /// What a pass did to a function's text.
    Diff,
    /// A function made in two ways, side by side.
    Compare,
    /// The module's assembly.
    Assembly,
    /// The program's input, and what it did when it was run.
    Run,
}

impl View {
    /// Every view, in the order of their tabs.
    pub const ALL: [Self; 9] = [
        Self::Driver,
        Self::Graph,
        Self::Module,
        Self::Ir,
        Self::Loops,
        Self::Diff,
        Self::Compare,
        Self::Assembly,
        Self::Run,
    ];

    /// Its name in links and lessons.
    pub fn id(self) -> &'static str {
        match self {
            Self::Driver => "driver",
            Self::Graph => "graph",
            Self::Module => "module",
            Self::Ir => "ir",
            Self::Loops => "loops",
            Self::Diff => "diff",
            Self::Compare => "compare",
            Self::Assembly => "assembly",
            Self::Run => "run",
        }
    }

    /// The view with this [`id`](Self::id).
    pub fn from_id(id: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|view| view.id() == id)
    }

    /// Whether it can mean anything for a language. Loops, Assembly and Run also need a compiler
    /// that offers them.
    pub fn applies_to(self, language: Language) -> bool {
        use Language::{C, Command, Cpp, Cuda, Hip, Rust};
        match self {
            Self::Driver => matches!(language, C | Cpp | Cuda | Hip | Command),
            Self::Module => language.gives_spirv(),
            Self::Loops | Self::Run => matches!(language, C | Cpp | Rust),
            _ => language != Command,
        }
    }
}
