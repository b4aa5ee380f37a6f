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
    /// Its operations are a machine's instructions. They have no values, nothing is said of what
    /// they do to memory, and a block may fall through into the next.
    pub is_machine_code: bool,
}

impl Conventions {
    /// What is safe to assume of any format.
    pub const DEFAULT: Self = Self {
        verifier: None,
        shows_block_arguments: true,
        is_lasting_name: |_| false,
        dumps_whole_modules: false,
        is_machine_code: false,
    };

    /// Those of assembly, and of what machine passes print.
    pub const MACHINE_CODE: Self =
        Self { is_machine_code: true, is_lasting_name: |name| !name.is_empty(), ..Self::DEFAULT };
}
