//! Outputs that cost another run of the compiler, and so are made only when a view asks for them.
//!
//! An extra's name says all that there is to say of it: `passes ir:sm_70 saxpy`, `assembly ir`. An
//! input asks for one by that name, and a link holds it under that name among the other outputs.

use std::fmt;

use super::{Compilation, Input, Output};

/// The option of an [`Input`] that names the extra to make in place of the usual outputs.
const OPTION: &str = "extra";

/// What an extra holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ExtraKind {
    /// A function's [`Timeline`](crate::passes::Timeline), as JSON.
    Passes,
    /// The same, continued through the code generator.
    MachinePasses,
    /// A module's assembly.
    Assembly,
}

const KINDS: [(ExtraKind, &str); 3] = [
    (ExtraKind::Passes, "passes"),
    (ExtraKind::MachinePasses, "machine-passes"),
    (ExtraKind::Assembly, "assembly"),
];

/// Which extra. It displays as its name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Extra {
    /// What it holds.
    pub kind: ExtraKind,
    /// The name of the IR output that it goes with.
    pub module: String,
    /// The symbol of the function that it is about; empty for a whole module.
    pub function: String,
    /// Flags to use in place of the input's, for a comparison.
    pub flags: Option<String>,
}

impl Extra {
    /// The extra with this name.
    pub fn named(name: &str) -> Option<Self> {
        let (name, flags) = name.split_once(" -- ").map_or((name, None), |it| (it.0, Some(it.1)));
        let (kind, rest) = name.split_once(' ')?;
        let (module, function) = rest.split_once(' ').unwrap_or((rest, ""));
        Some(Self {
            kind: KINDS.iter().find(|(_, word)| *word == kind)?.0,
            module: module.to_owned(),
            function: function.to_owned(),
            flags: flags.map(str::to_owned),
        })
    }

    /// The extra that an input asks for.
    pub fn asked_by(input: &Input) -> Option<Self> {
        Self::named(input.options.get(OPTION)?)
    }

    /// The input that asks for this extra of another.
    pub fn request(&self, input: &Input) -> Input {
        let mut request = input.clone();
        request.options.insert(OPTION.to_owned(), self.to_string());
        request.flags = self.flags.clone().unwrap_or(request.flags);
        request
    }
}

impl fmt::Display for Extra {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kind = KINDS.iter().find(|(kind, _)| *kind == self.kind).map_or("", |it| it.1);
        let space = if self.function.is_empty() { "" } else { " " };
        write!(f, "{kind} {}{space}{}", self.module, self.function)?;
        self.flags.iter().try_for_each(|flags| write!(f, " -- {flags}"))
    }
}

impl Compilation {
    /// Takes out the extras that a link added, and leaves what the input itself gave.
    pub fn take_extras(&mut self) -> Vec<Output> {
        self.outputs.extract_if(.., |output| Extra::named(&output.name).is_some()).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_says_it_all() {
        for name in ["assembly ir", "passes ir:sm_70 -[a b]", "machine-passes ir f -- -O2 -- x"] {
            assert_eq!(Extra::named(name).unwrap().to_string(), name);
        }
        assert_eq!(["assembly", "ir:sm_70", "later ir f"].map(Extra::named), [None, None, None]);
    }
}
