//! Which tool does an action, and which earlier actions the same process does too.
//!
//! `clang -cc1` can go from source to object file without writing anything in between. So a job
//! reaches back from its last action for as long as the phases follow each other, the tool can do
//! them, and nothing else needs the file that would have come between.

use crate::driver::Few;
use crate::driver::action::{ActionGraph, ActionId, Class};
use crate::driver::args::CommandLine;
use crate::driver::reason::{Reason, Rule};
use crate::driver::settings::{Flag, Settings};
use crate::driver::toolchain::{Assembler, Toolchain};

/// The flags that keep phases apart.
pub struct Limits {
    save_temps: Flag,
    outside_assembler: Flag,
    assembly_file: Flag,
    bitcode_file: Flag,
    preprocessed_file: Flag,
}

impl Limits {
    pub fn of(line: &CommandLine, settings: &Settings) -> Self {
        let embeds = matches!(line.value("-fembed-bitcode="), Some("all" | "bitcode"));
        Self {
            save_temps: line.last(&["-save-temps="]),
            outside_assembler: line.switch("-fno-integrated-as", &["-fintegrated-as"]),
            assembly_file: line.last(&["-via-file-asm"]),
            bitcode_file: line
                .last(&["-fembed-bitcode="])
                .filter(|_| embeds && settings.lto.is_none()),
            preprocessed_file: line.last(&[
                "-no-integrated-cpp",
                "-traditional-cpp",
                "-rewrite-objc",
            ]),
        }
    }
}

/// Why a target has no tool for an action, and the flag that asked for one.
type NoTool = (Flag, &'static str);

/// The actions of one job.
pub struct Collapse {
    pub tool: &'static str,
    /// In the order that they happen.
    pub actions: Vec<ActionId>,
    /// The offload actions in between, whose other side the job also reads.
    pub crossed: Few<ActionId>,
    /// The action before the first, and why it was left out.
    pub apart: Option<(ActionId, Reason)>,
}

impl Collapse {
    pub fn ending_at(
        graph: &ActionGraph,
        last: ActionId,
        toolchain: Toolchain,
        limits: &Limits,
    ) -> Result<Self, NoTool> {
        let rules = Rules { graph, limits, toolchain };
        let on_device = graph[last].side.device().is_some();
        let (mut actions, mut crossed, mut apart) = (Vec::with_capacity(4), Few::new(), None);
        actions.push(last);
        let (mut first, mut chooser) = (last, last);
        while let Some((earlier, offload)) = rules.phase_before(first, on_device) {
            if let Some(reason) = rules.obstacle(earlier) {
                apart = Some((earlier, reason));
                break;
            }
            actions.push(earlier);
            crossed.extend(offload);
            first = earlier;
            if graph[earlier].class != Class::Preprocess {
                chooser = earlier;
            }
        }
        actions.reverse();
        Ok(Self { tool: rules.tool(chooser)?, actions, crossed, apart })
    }
}

struct Rules<'a> {
    graph: &'a ActionGraph,
    limits: &'a Limits,
    toolchain: Toolchain,
}

impl Rules<'_> {
    /// The action before this one, if one compiler could do both, and any offload action between.
    fn phase_before(&self, id: ActionId, on_device: bool) -> Option<(ActionId, Option<ActionId>)> {
        use Class::{Analyze, Assemble, Backend, Compile, Precompile, Preprocess, VerifyPch};
        let &[input] = self.graph[id].inputs.as_slice() else { return None };
        let mut own_side = (self.graph[input].dependences())
            .filter(|(_, target)| target.device.is_some() == on_device);
        let (earlier, offload) = match (own_side.next(), own_side.next()) {
            (Some((earlier, _)), None) => (earlier, Some(input)),
            _ => (input, None),
        };
        let follows = matches!(
            (&self.graph[earlier].class, &self.graph[id].class),
            (Backend, Assemble)
                | (Compile, Backend)
                | (Preprocess, Compile | Precompile | Analyze | VerifyPch)
        );
        follows.then_some((earlier, offload))
    }

    /// Why the output of `earlier` has to be a file.
    fn obstacle(&self, earlier: ActionId) -> Option<Reason> {
        let (action, limits) = (&self.graph[earlier], self.limits);
        let saved = Rule::SaveTemps.given(limits.save_temps);
        let asked = |flag| Rule::SeparateAsked.given(flag);
        match action.class {
            _ if action.is_shared => Some(Rule::Shared.into()),
            Class::Preprocess => saved.or(asked(limits.preprocessed_file)),
            // Compiling IR gives the same IR, which is not worth saving.
            Class::Compile if self.graph[action.inputs[0]].output.is_llvm() => {
                asked(limits.bitcode_file)
            }
            Class::Compile => saved.or(asked(limits.bitcode_file)),
            _ => self.outside_assembler().or(saved).or(asked(limits.assembly_file)),
        }
    }

    fn outside_assembler(&self) -> Option<Reason> {
        match self.toolchain.assembler {
            Assembler::Outside(_) => Some(Rule::OutsideAssembler.into()),
            _ => Rule::OutsideAssembler.given(self.limits.outside_assembler),
        }
    }

    fn tool(&self, id: ActionId) -> Result<&'static str, NoTool> {
        let action = &self.graph[id];
        let is_clangs = action.inputs.iter().all(|&input| self.graph[input].output.is_clangs());
        Ok(match action.class {
            Class::Preprocess if !is_clangs => "gcc::Preprocessor",
            Class::Compile if !is_clangs => "gcc::Compiler",
            Class::Assemble => return self.assembler(),
            Class::Link => self.toolchain.linker,
            Class::StaticLib => {
                return self
                    .toolchain
                    .archiver
                    .ok_or((None, "clang has no archiver for this target"));
            }
            Class::Lipo => "darwin::Lipo",
            Class::Dsymutil => "darwin::Dsymutil",
            Class::VerifyDebugInfo => "darwin::VerifyDebug",
            Class::Bundle | Class::Unbundle(_) => "offload bundler",
            Class::Package => "Offload::Packager",
            Class::LinkerWrapper => "Offload::Linker",
            _ => "clang",
        })
    }

    fn assembler(&self) -> Result<&'static str, NoTool> {
        match (self.toolchain.assembler, self.limits.outside_assembler) {
            (Assembler::Outside(tool) | Assembler::ForFiles(tool), _) => Ok(tool),
            (Assembler::Integrated(tool), flag @ Some(_)) => tool
                .ok_or((flag, "there is no external assembler that can be used on this platform")),
            _ => Ok("clang::as"),
        }
    }
}
