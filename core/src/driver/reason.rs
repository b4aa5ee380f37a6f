//! The driver's rules, each with the sentence that explains it.

use super::args::ArgId;

/// A rule that applied, and the argument that made it apply.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reason {
    /// The rule.
    pub rule: Rule,
    /// The argument, unless the rule is a default.
    pub arg: Option<ArgId>,
}

macro_rules! rules {
    ($($rule:ident: $sentence:literal,)*) => {
        /// Why an action exists, has the output that it has, or is a job of its own.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Rule { $(#[doc = $sentence] $rule),* }

        impl Rule {
            /// What the rule says. `{}` stands for the argument, and code is between backticks.
            pub fn sentence(self) -> &'static str {
                match self { $(Self::$rule => $sentence),* }
            }
        }
    };
}

rules! {
    InputFile: "{} is an input, and its type decides which phases it goes through.",
    LinkerOption: "{} goes to the linker in its place among the files, so it counts as an input.",
    Language: "{} sets the input's type, whatever its name ends in.",
    Stop: "{} makes this the last phase.",
    OutputType: "{} decides what this phase makes.",
    Lto: "{} leaves code generation to the linker, so the backend makes IR and nothing is assembled.",
    FatLto: "{} keeps machine code beside the IR, so the object is assembled as usual.",
    Link: "No flag stops the driver early, so all that can be linked is linked.",
    StaticLib: "{} asks for an archive in place of a linked program.",
    HostTarget: "{} chooses the host's toolchain.",

    Architecture: "{} has the whole pipeline run once for this architecture.",
    DefaultArchitecture: "On Apple's systems every result is bound to an architecture. With no `-arch`, it is the target's.",
    Universal: "{} is one of several architectures, whose results become one universal file.",
    DebugSymbols: "{} leaves debug information in temporary objects, so it is collected before they are deleted.",
    VerifyDebugInfo: "{} has the debug information checked.",

    Device: "{} adds one device pipeline for each input that has device code.",
    Toolchain: "{} names the toolchain for this device.",
    DefaultDevice: "With no `--offload-arch`, device code is compiled for clang's default GPU.",
    OpenMp: "{} makes `target` regions device code, so every source is compiled for each device too.",
    Hip: "{} makes this a HIP build, although no input is HIP source.",
    DeviceOnly: "{} drops the host's part, so the device's output is the result.",
    HostOnly: "{} drops the device pipelines.",
    NewDriver: "{} chooses the new offloading driver, which embeds device code in the host's object.",
    OldDriver: "{} chooses the old offloading driver, which keeps host and device pipelines side by side.",
    Relocatable: "{} lets device code call into other files, so it cannot be finished before link time.",
    DeviceIr: "This device's code stays IR until it is linked, and machine code is generated then.",
    BindDevice: "The action that follows is not tied to one device, so this one records which toolchain and architecture made its input.",
    DeviceResult: "Nothing on the host consumes this device output, so it is a result of its own.",
    KeepPtx: "The PTX goes along with the machine code, so that later GPUs can compile it when it is loaded.",
    CodeObject: "An AMD GPU loads a shared object, so each architecture's code is linked on its own.",
    Fatbin: "The code for all architectures goes into one fat binary, from which the runtime picks.",
    Package: "The new driver packs every device's output into one file, each tagged with its target.",
    Embed: "The host's code embeds the device code, so it cannot be generated before that exists.",
    AlsoBuild: "There is nothing to embed, but the device side has to run too, so the host depends on it.",
    HostIr: "The device's compiler reads the host's IR, to learn which regions and variables to emit.",
    Bundle: "One input must give one output, so the host's and the devices' files are bundled.",
    BundleAsked: "{} puts the devices' outputs into one file.",
    Unbundle: "{} may be a bundle of host and device files, so it is taken apart first.",
    DeviceLink: "Device code from all inputs is linked once for each architecture.",
    DeviceObject: "The linked device code is wrapped in an object file that the host's linker can take.",
    LinkerWrapper: "Objects may hold device code, so a wrapper links that first, then runs the host's linker.",
    LinkerWrapperAsked: "{} has a wrapper link any device code first, then run the host's linker.",
    FinishDeviceCode: "Without `-fgpu-rdc` an object's device code must be complete, so the wrapper links it at once.",

    SaveTemps: "{} keeps every phase's output as a file",
    SeparateAsked: "{} asks for a file between these two phases",
    OutsideAssembler: "The assembler is a separate tool",
    Shared: "Host and device both read the IR, so it has to be a file",
}

impl Rule {
    /// This rule, triggered by `arg`.
    pub fn by(self, arg: impl Into<Option<ArgId>>) -> Reason {
        Reason { rule: self, arg: arg.into() }
    }

    /// This rule, if there is an argument that triggers it.
    pub fn given(self, arg: Option<ArgId>) -> Option<Reason> {
        arg.map(|arg| self.by(arg))
    }
}

impl From<Rule> for Reason {
    fn from(rule: Rule) -> Self {
        rule.by(None)
    }
}
