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
    /// The module itself, which is of use on the second side of a comparison.
    Module,
    /// What `clang -ccc-print-phases` prints, where the compile itself had no need of it.
    Phases,
    /// What `opt` prints of its uniformity analysis.
    Uniformity,
    /// A shell script that writes the headers that stand in for a GPU vendor's.
    Headers,
    /// The real tool's [`Ruling`](crate::edit::Ruling) on a text of IR, as JSON.
    Verify,
}

const KINDS: [(ExtraKind, &str); 8] = [
    (ExtraKind::Passes, "passes"),
    (ExtraKind::MachinePasses, "machine-passes"),
    (ExtraKind::Assembly, "assembly"),
    (ExtraKind::Module, "module"),
    (ExtraKind::Phases, "phases"),
    (ExtraKind::Uniformity, "uniformity"),
    (ExtraKind::Headers, "headers"),
    (ExtraKind::Verify, "verify"),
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
    /// The id of a compiler to use in place of the input's, for a comparison.
    pub compiler: Option<String>,
    /// Flags to use in place of the input's. With them, each file gives way to its variant.
    pub flags: Option<String>,
}

impl Extra {
    /// The extra of this kind for the whole of an input's first module.
    pub fn new(kind: ExtraKind) -> Self {
        Self { kind, module: "ir".into(), function: String::new(), compiler: None, flags: None }
    }

    /// The extra with this name.
    pub fn named(name: &str) -> Option<Self> {
        fn without<'a>(name: &'a str, mark: &str) -> (&'a str, Option<String>) {
            name.split_once(mark).map_or((name, None), |(rest, it)| (rest, Some(it.to_owned())))
        }
        let (name, flags) = without(name, " -- ");
        let (name, compiler) = without(name, " -with ");
        let (kind, rest) = name.split_once(' ')?;
        let (module, function) = rest.split_once(' ').unwrap_or((rest, ""));
        let kind = KINDS.iter().find(|(_, word)| *word == kind)?.0;
        Some(Self { kind, module: module.into(), function: function.into(), compiler, flags })
    }

    /// The extra that an input asks for.
    pub fn asked_by(input: &Input) -> Option<Self> {
        Self::named(input.options.get(OPTION)?)
    }

    /// The input that asks for this extra of another.
    pub fn request(&self, input: &Input) -> Input {
        let mut request = input.clone();
        request.options.insert(OPTION.to_owned(), self.to_string());
        request.compiler = self.compiler.clone().or(request.compiler);
        if let Some(flags) = &self.flags {
            request.flags.clone_from(flags);
            request.apply_variants();
        }
        request
    }
}

impl fmt::Display for Extra {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kind = KINDS.iter().find(|(kind, _)| *kind == self.kind).map_or("", |it| it.1);
        let space = if self.function.is_empty() { "" } else { " " };
        write!(f, "{kind} {}{space}{}", self.module, self.function)?;
        self.compiler.iter().try_for_each(|compiler| write!(f, " -with {compiler}"))?;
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
        for name in [
            "assembly ir",
            "passes ir:sm_70 -[a b]",
            "machine-passes ir f -- -O2 -- x",
            "module ir@b.c -with clang-20 -- ",
        ] {
            assert_eq!(Extra::named(name).unwrap().to_string(), name);
        }
        assert_eq!(["assembly", "ir:sm_70", "later ir f"].map(Extra::named), [None, None, None]);
    }
}
