//! Which alias analyses take part.

use serde::{Deserialize, Serialize};

/// One of the alias analyses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Analysis {
    /// Objects, offsets and escapes.
    Basic,
    /// Source types.
    Types,
    /// No-alias scopes.
    Scopes,
    /// Address spaces.
    Spaces,
}

impl Analysis {
    /// Each of them.
    pub const ALL: [Self; 4] = [Self::Basic, Self::Types, Self::Scopes, Self::Spaces];

    /// Its name in links and on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Self::Basic => "basic",
            Self::Types => "types",
            Self::Scopes => "scopes",
            Self::Spaces => "spaces",
        }
    }

    /// What it tells accesses apart by.
    pub fn purpose(self) -> &'static str {
        match self {
            Self::Basic => {
                "Distinct objects, offsets within one, and objects that have not escaped"
            }
            Self::Types => "The source language's rules on which types may overlap",
            Self::Scopes => "What is left of restrict parameters after inlining",
            Self::Spaces => "A GPU's separate memories",
        }
    }
}

/// A set of alias analyses. By default, all of them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Switches {
    off: u8,
}

impl Switches {
    /// All but these.
    pub fn without(analyses: impl IntoIterator<Item = Analysis>) -> Self {
        Self { off: analyses.into_iter().fold(0, |off, each| off | 1 << each as u8) }
    }

    /// Whether an analysis takes part.
    pub fn uses(self, analysis: Analysis) -> bool {
        self.off & 1 << analysis as u8 == 0
    }
}
