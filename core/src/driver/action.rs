//! The action graph: the steps of a compilation, before any tool is chosen.
//!
//! An action has inputs, which are other actions, and one output. Most are work that a tool will
//! do. Three kinds only give structure: an *input* stands for a file, *bind-arch* says for which
//! architecture its input is built, and *offload* does the same for devices and ties a device's
//! result to the host's, or the reverse.

use super::file_type::FileType;
use super::offload::{HostOrDevice, OffloadKind, OffloadKinds, OffloadTarget};
use super::reason::Reason;
use super::{Few, Name};

/// An action's position in its graph. In a finished graph it is the number that clang prints.
pub type ActionId = usize;

/// What an action does.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Class {
    /// Stands for a file, or for an option that goes to the linker among the files.
    Input {
        /// The file's name, or the option's value.
        name: Name,
        /// Whether it is a file.
        is_file: bool,
    },
    /// Has its input built for one architecture of a universal binary.
    BindArch(Name),
    /// Says what each of its inputs, the host's first, is built for.
    Offload(Vec<OffloadTarget>),
    /// Expands macros and includes.
    Preprocess,
    /// Saves a header or a module interface in binary form.
    Precompile,
    /// Runs the static analyzer.
    Analyze,
    /// Rewrites Objective-C to use ARC. Clang 21 no longer has it.
    Migrate,
    /// Turns source into IR.
    Compile,
    /// Optimises IR and generates code.
    Backend,
    /// Turns assembly into an object file.
    Assemble,
    /// Links, or gathers device code in a fat binary.
    Link,
    /// Gathers object files in an archive.
    StaticLib,
    /// Gathers several architectures in a universal binary.
    Lipo,
    /// Collects debug information from object files.
    Dsymutil,
    /// Checks debug information.
    VerifyDebugInfo,
    /// Checks that a precompiled header is still valid.
    VerifyPch,
    /// Puts host and device files into one.
    Bundle,
    /// Takes a bundle apart, into one file for each of these dependents.
    Unbundle(Vec<OffloadTarget>),
    /// Wraps device images, with their targets, for embedding in the host's object.
    Package,
    /// Links the device code that is embedded in objects, then runs the host's linker.
    LinkerWrapper,
    /// A step that only pasted output has, from another version of clang.
    Other(Name),
}

impl Class {
    /// The classes that their name alone describes.
    const PLAIN: [Self; 17] = [
        Self::Preprocess,
        Self::Precompile,
        Self::Analyze,
        Self::Migrate,
        Self::Compile,
        Self::Backend,
        Self::Assemble,
        Self::Link,
        Self::StaticLib,
        Self::Lipo,
        Self::Dsymutil,
        Self::VerifyDebugInfo,
        Self::VerifyPch,
        Self::Bundle,
        Self::Unbundle(Vec::new()),
        Self::Package,
        Self::LinkerWrapper,
    ];

    /// The class of work that clang prints by this name.
    pub fn named(name: &str) -> Self {
        let known = Self::PLAIN.into_iter().find(|class| class.name() == name);
        known.unwrap_or_else(|| Self::Other(name.into()))
    }

    /// Whether it takes one pipeline one phase further.
    pub fn is_phase(&self) -> bool {
        use Class::{Analyze, Assemble, Backend, Compile, Precompile, Preprocess};
        matches!(self, Preprocess | Precompile | Analyze | Compile | Backend | Assemble)
    }

    /// The name that clang prints.
    pub fn name(&self) -> &str {
        match self {
            Self::Input { .. } => "input",
            Self::BindArch(_) => "bind-arch",
            Self::Offload(_) => "offload",
            Self::Preprocess => "preprocessor",
            Self::Precompile => "precompiler",
            Self::Analyze => "analyzer",
            Self::Migrate => "migrator",
            Self::Compile => "compiler",
            Self::Backend => "backend",
            Self::Assemble => "assembler",
            Self::Link => "linker",
            Self::StaticLib => "static-lib-linker",
            Self::Lipo => "lipo",
            Self::Dsymutil => "dsymutil",
            Self::VerifyDebugInfo => "verify-debug-info",
            Self::VerifyPch => "verify-pch",
            Self::Bundle => "clang-offload-bundler",
            Self::Unbundle(_) => "clang-offload-unbundler",
            Self::Package => "clang-offload-packager",
            Self::LinkerWrapper => "clang-linker-wrapper",
            Self::Other(name) => name,
        }
    }
}

/// One step.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Action {
    /// What it does.
    pub class: Class,
    /// The actions whose outputs it reads.
    pub inputs: Few<ActionId>,
    /// What it makes.
    pub output: FileType,
    /// The name of an output whose type is [`FileType::Unknown`].
    pub unknown_output: Option<Name>,
    /// The host or the device that it is built for.
    pub side: HostOrDevice,
    /// The device architecture that it is built for.
    pub arch: Option<Name>,
    /// Whether host and device both read its output, which therefore has to be a file.
    pub is_shared: bool,
    /// Why it is there. Pasted output does not say.
    pub reasons: Few<Reason>,
}

impl Action {
    /// An action that has nothing to do with offloading, so far.
    pub fn new(class: Class, inputs: Few<ActionId>, output: FileType) -> Self {
        Self {
            class,
            inputs,
            output,
            unknown_output: None,
            side: HostOrDevice::default(),
            arch: None,
            is_shared: false,
            reasons: Few::new(),
        }
    }

    /// The name that clang prints for its output.
    pub fn output_name(&self) -> &str {
        self.unknown_output.as_deref().unwrap_or(self.output.name())
    }

    /// An offload action's inputs, each with what it is built for. Other actions have none.
    pub fn dependences(&self) -> impl Iterator<Item = (ActionId, &OffloadTarget)> {
        let targets = match &self.class {
            Class::Offload(targets) => targets.as_slice(),
            _ => &[],
        };
        self.inputs.iter().copied().zip(targets)
    }
}

/// Actions, each after its inputs.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ActionGraph {
    /// Every action.
    pub actions: Vec<Action>,
    /// The actions whose outputs are the run's results.
    pub roots: Vec<ActionId>,
}

impl std::ops::Index<ActionId> for ActionGraph {
    type Output = Action;

    fn index(&self, id: ActionId) -> &Action {
        &self.actions[id]
    }
}

impl ActionGraph {
    /// Adds an action whose inputs are already there.
    pub fn push(&mut self, action: Action) -> ActionId {
        self.actions.push(action);
        self.actions.len() - 1
    }

    /// Marks an action and all that it needs as the host's part for `kinds` too. The marking
    /// stops at an offload action, which has already marked its own inputs.
    pub(super) fn mark_host(&mut self, id: ActionId, kinds: OffloadKinds, arch: Option<&Name>) {
        let action = &mut self.actions[id];
        let (HostOrDevice::Host(known), false) =
            (action.side, matches!(action.class, Class::Offload(_)))
        else {
            return;
        };
        let kinds = known.with(kinds);
        (action.side, action.arch) = (HostOrDevice::Host(kinds), arch.cloned());
        for at in 0..action.inputs.len() {
            self.mark_host(self[id].inputs[at], kinds, arch);
        }
    }

    /// The same for a device. This also stops at an unbundling action, which runs on behalf of the
    /// host however many devices use its outputs.
    pub(super) fn mark_device(&mut self, id: ActionId, kind: OffloadKind, arch: Option<&Name>) {
        let action = &mut self.actions[id];
        if matches!(action.class, Class::Offload(_) | Class::Unbundle(_)) {
            return;
        }
        action.side = HostOrDevice::Device(kind);
        if action.arch.as_ref() != arch {
            action.arch = arch.cloned();
        }
        for at in 0..action.inputs.len() {
            self.mark_device(self[id].inputs[at], kind, arch);
        }
    }

    /// Drops what no root needs, and numbers the rest as clang does: depth first, inputs first.
    pub(super) fn finish(self) -> Self {
        let mut finished =
            Self { actions: Vec::with_capacity(self.actions.len()), roots: Vec::new() };
        let mut slots: Vec<Slot> = self.actions.into_iter().map(Slot::Waiting).collect();
        finished.roots = self.roots.iter().map(|&root| finished.adopt(root, &mut slots)).collect();
        finished
    }

    fn adopt(&mut self, id: ActionId, slots: &mut [Slot]) -> ActionId {
        let number = match std::mem::replace(&mut slots[id], Slot::Numbered(id)) {
            Slot::Numbered(number) => number,
            Slot::Waiting(mut action) => {
                action.inputs.iter_mut().for_each(|input| *input = self.adopt(*input, slots));
                self.push(action)
            }
        };
        slots[id] = Slot::Numbered(number);
        number
    }
}

enum Slot {
    Waiting(Action),
    Numbered(ActionId),
}
