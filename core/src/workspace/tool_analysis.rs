//! The analyses that the real `opt` is asked to print. Each is one row of the table below.

use serde::{Deserialize, Serialize};

macro_rules! tool_analyses {
    ($($(#[$doc:meta])* $variant:ident = $name:literal,)*) => {
        /// An analysis of LLVM's. The answer is one text, which is what `opt` printed.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        pub enum ToolAnalysis {
            $($(#[$doc])* #[serde(rename = $name)] $variant,)*
        }

        impl ToolAnalysis {
            /// Every one of them.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// Its name in `opt -passes='print<NAME>'`, which is also that of its extra.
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
}
