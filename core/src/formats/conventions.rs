//! How a format and its tools differ from others, as far as code outside its reader cares.

/// The facts about a format that are not in its IR. A format states those in which it departs from
/// [`Self::DEFAULT`].
#[derive(Clone, Copy, Debug)]
pub struct Conventions {
    /// The program that can call a text valid.
    pub verifier: Option<&'static str>,
    /// A block's arguments are shown beside its label.
    pub shows_block_arguments: bool,
    /// Whether a name of a value or a block stays with its owner from pass to pass.
    pub is_lasting_name: fn(&str) -> bool,
    /// Each dump after a pass is a whole module, and never just a function.
    pub dumps_whole_modules: bool,
}

impl Conventions {
    /// What is safe to assume of any format.
    pub const DEFAULT: Self = Self {
        verifier: None,
        shows_block_arguments: true,
        is_lasting_name: |_| false,
        dumps_whole_modules: false,
    };
}
