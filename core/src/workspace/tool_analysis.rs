//! The analyses that LLVM's real tools are asked to print. Each is one row of the table below.

use serde::{Deserialize, Serialize};

use super::Language;

macro_rules! tool_analyses {
    ($($(#[$doc:meta])* $variant:ident = $name:literal,)*) => {
        /// An analysis of LLVM's. The answer is one text, which is what the tool printed.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        pub enum ToolAnalysis {
            $($(#[$doc])* #[serde(rename = $name)] $variant,)*
        }

        impl ToolAnalysis {
            /// Every one of them.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// The name of its extra. That of one of `opt`'s is also in `-passes='print<NAME>'`.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }
        }
    };
}

tool_analyses! {
    /// Which values and branches differ between the threads of a GPU's wave.
    Uniformity = "uniformity",
    /// The function with its memory definitions, uses and phis.
    MemorySsa = "memoryssa",
    /// How integers and addresses change in loops, and how often those run.
    ScalarEvolution = "scalar-evolution",
    /// How often each block runs, and how likely each branch is.
    BlockFrequency = "block-freq",
    /// How many cycles some machine code takes, when it is run again and again.
    Throughput = "throughput",
}

impl ToolAnalysis {
    /// The program that makes it, and what that reads.
    pub fn tool(self) -> (&'static str, Language) {
        match self {
            Self::Throughput => ("llvm-mca", Language::Assembly),
            _ => ("opt", Language::Llvm),
        }
    }
}
