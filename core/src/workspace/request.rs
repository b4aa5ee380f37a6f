//! What is asked of a compiler.
//!
//! An *extra* is an output that costs another run of the compiler, and so is made only when a view
//! asks for it. A link holds it among the other outputs. [`names`](super::names) has the strings
//! that stand for all of these in links and in the API.

use serde::{Deserialize, Serialize};

use super::{Input, ModuleId, Question, Subject, ToolAnalysis};
use crate::driver::action::ActionId;

/// An input, and what is wanted of it.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct CompileRequest {
    /// What to compile. On side B of a comparison, it has that side's compiler, flags and files.
    pub input: Input,
    /// What to answer with.
    pub want: Want,
    /// What [`Want::Compile`] makes of each module.
    pub emit: Emit,
    /// The driver action whose outputs [`Want::Compile`] adds to the usual ones.
    pub shown_action: Option<ActionId>,
    pub(super) overrides: Overrides,
}

/// What a request is answered with.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Want {
    /// The usual outputs: each module, as a rule.
    Compile,
    /// The outputs of one action of the driver, and no others.
    Action(ActionId),
    /// A function's [`Timeline`](crate::passes::Timeline), as JSON.
    Timeline {
        /// The module that has the function.
        module: ModuleId,
        /// Its symbol.
        function: String,
        /// Whether the timeline continues through the code generator.
        machine: bool,
    },
    /// A module's assembly.
    Assembly(ModuleId),
    /// The same, with x86 in Intel's syntax.
    IntelAssembly(ModuleId),
    /// A module's [`Report`](crate::advice::Report), as JSON.
    Advice(ModuleId),
    /// The [`Trials`](crate::advice::Trials) of fixes, as JSON.
    Fixes {
        /// The module whose source is to be fixed.
        module: ModuleId,
        /// What is to be improved. Without it, every loop is.
        subject: Option<Subject>,
    },
    /// The [`Costs`](crate::cost::Costs) of a module's loops, as JSON.
    Cost {
        /// The module whose assembly is simulated.
        module: ModuleId,
        /// The id of a processor. One that does not fit the target, such as `default`, gives way to
        /// the target's first.
        cpu: String,
        /// The fixes after which the loops are simulated too.
        fixes: FixScope,
    },
    /// The [`Profile`](crate::heat::Profile) that a `.profdata` among the input's files gives a
    /// module's source, as JSON.
    Profile(ModuleId),
    /// One module alone, which is of use on side B of a comparison.
    Module(ModuleId),
    /// What `clang -ccc-print-phases` prints, where the compile itself had no need of it.
    Phases,
    /// A shell script that writes the headers that stand in for a GPU vendor's.
    Headers,
    /// The text of a file that the compiler reads, such as a header, by the path that it gives it.
    File(String),
    /// The real tool's ruling on a text of IR, as JSON.
    Verify,
    /// What `opt` prints of one of its analyses, for a text of LLVM IR.
    Analysis(ToolAnalysis),
}

/// Which fixes are tried.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum FixScope {
    /// None.
    Nothing,
    /// Those of every loop.
    EveryLoop,
    /// Those of one subject.
    One(Subject),
}

impl FixScope {
    /// Whether a subject's fixes are among them.
    pub fn has(&self, subject: &Subject) -> bool {
        match self {
            Self::Nothing => false,
            Self::EveryLoop => subject.question() == Some(Question::Loop),
            Self::One(only) => only == subject,
        }
    }
}

/// What [`Want::Fixes`] tries for its subject.
impl From<Option<Subject>> for FixScope {
    fn from(subject: Option<Subject>) -> Self {
        subject.map_or(Self::EveryLoop, Self::One)
    }
}

/// The form in which a compile gives its modules.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Emit {
    /// As IR.
    #[default]
    Ir,
    /// As assembly, and of the first unit only.
    Assembly,
}

/// Side B of a comparison. There, each file gives way to its variant.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Variant {
    /// The id of a compiler to use in place of the input's.
    pub compiler: Option<String>,
    /// The flags to use in place of the input's.
    pub flags: String,
}

/// Which extra. It displays as the name of its output.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Extra {
    /// What it holds.
    pub want: Want,
    /// Set if it is of side B.
    pub variant: Option<Variant>,
}

/// What a request has in place of its input's own choices. Unlike a [`Variant`], a request to the
/// API may change the compiler alone.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) struct Overrides {
    pub compiler: Option<String>,
    pub flags: Option<String>,
}

impl CompileRequest {
    /// The request for `want`, with the input as it is.
    pub fn new(input: Input, want: Want) -> Self {
        Self { input, want, emit: Emit::Ir, shown_action: None, overrides: Overrides::default() }
    }

    /// Whether its flags are not those that its module was named under.
    pub fn has_other_flags(&self) -> bool {
        self.overrides.flags.is_some()
    }

    pub(super) fn overridden(mut self, overrides: Overrides) -> Self {
        if let Some(compiler) = &overrides.compiler {
            self.input.compiler = Some(compiler.clone());
        }
        if let Some(flags) = &overrides.flags {
            self.input.flags.clone_from(flags);
            self.input.apply_variants();
        }
        Self { overrides, ..self }
    }
}

impl Want {
    /// The module that it is about, if it names one.
    pub fn module(&self) -> Option<&ModuleId> {
        match self {
            Self::Timeline { module, .. }
            | Self::Fixes { module, .. }
            | Self::Cost { module, .. }
            | Self::Assembly(module)
            | Self::IntelAssembly(module)
            | Self::Advice(module)
            | Self::Profile(module)
            | Self::Module(module) => Some(module),
            _ => None,
        }
    }
}

impl Extra {
    /// The extra of the input itself, rather than of side B.
    pub fn new(want: Want) -> Self {
        Self { want, variant: None }
    }

    /// The request for this extra of an input.
    pub fn request(&self, input: &Input) -> CompileRequest {
        CompileRequest::new(input.clone(), self.want.clone()).overridden(self.overrides())
    }

    pub(super) fn overrides(&self) -> Overrides {
        match self.variant.clone() {
            Some(Variant { compiler, flags }) => Overrides { compiler, flags: Some(flags) },
            None => Overrides::default(),
        }
    }
}
