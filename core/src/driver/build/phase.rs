//! The action that does one phase, and the type of what it makes.

use super::{Builder, Pipeline};
use crate::driver::action::Class;
use crate::driver::file_type::{FileType, Phase};
use crate::driver::offload::OffloadKind;
use crate::driver::reason::{Reason, Rule};

/// An output's type, and the reason if it is not the usual one.
type Output = (FileType, Option<Reason>);

impl Builder<'_> {
    /// Takes a pipeline through phases. Linking is not one pipeline's work, and is left out.
    pub(super) fn run(&mut self, pipeline: &mut Pipeline, phases: &[Phase]) {
        for &phase in phases {
            self.advance(pipeline, phase);
        }
    }

    /// Adds the action for one phase, and says whether there was any to add.
    pub(super) fn advance(&mut self, pipeline: &mut Pipeline, phase: Phase) -> bool {
        let settings = self.settings;
        let input = self.output(pipeline);
        let (class, (output, reason)) = match phase {
            _ if input == FileType::Nothing => return false,
            Phase::Preprocess => (Class::Preprocess, self.preprocessed(input)),
            Phase::Precompile if settings.skip_module_precompile.is_some() => return false,
            Phase::Precompile => (Class::Precompile, self.precompiled(input)),
            Phase::Compile => self.compiled(),
            Phase::Backend => (Class::Backend, self.generated(pipeline)),
            // A backend that made IR leaves nothing to assemble.
            Phase::Assemble if input == FileType::Assembly => {
                (Class::Assemble, (FileType::Object, None))
            }
            Phase::Assemble | Phase::Link => return false,
        };
        let ends = phase == settings.last_phase
            || (phase, settings.last_phase) == (Phase::Backend, Phase::Assemble)
                && output.is_llvm();
        let stop = Rule::Stop.given(settings.stop).filter(|_| ends);
        self.extend(pipeline, class, output, reason.into_iter().chain(stop));
        true
    }

    fn preprocessed(&self, input: FileType) -> Output {
        match (self.settings.dependencies_only, self.settings.partial_preprocessing) {
            (Some(flag), _) => chosen(FileType::Dependencies, flag),
            (None, Some(flag)) => chosen(input, flag),
            (None, None) => (input.preprocessed().unwrap_or(input), None),
        }
    }

    fn precompiled(&self, input: FileType) -> Output {
        match (self.settings.syntax_only, self.settings.module_name, input.precompiled()) {
            (Some(flag), ..) => chosen(FileType::Nothing, flag),
            (None, Some(flag), FileType::Pch) => chosen(FileType::ModuleFile, flag),
            (None, _, usual) => (usual, None),
        }
    }

    fn compiled(&self) -> (Class, Output) {
        let Some((flag, output)) = self.settings.compile_output else {
            return (Class::Compile, (FileType::Bitcode, None));
        };
        let class = match self.line.args[flag].option() {
            Some("--analyze") => Class::Analyze,
            Some("-verify-pch") => Class::VerifyPch,
            _ => Class::Compile,
        };
        (class, chosen(output, flag))
    }

    /// The backend makes assembly, unless a later step needs IR.
    fn generated(&self, pipeline: &Pipeline) -> Output {
        let (settings, device) = (self.settings, pipeline.device);
        let as_text = settings.text_output.is_some();
        if let Some(lto) = if device.is_some() { settings.offload_lto } else { settings.lto } {
            let fat = settings.fat_lto.filter(|_| device.is_none() && settings.emit_llvm.is_none());
            return match fat {
                Some(fat) => (FileType::Assembly, Some(Rule::FatLto.by(fat))),
                None if as_text => (FileType::LtoText, Some(Rule::Lto.by(lto))),
                None => (FileType::LtoBitcode, Some(Rule::Lto.by(lto))),
            };
        }
        let asked = Rule::OutputType.given(settings.emit_llvm);
        let Some(reason) = asked.or_else(|| self.keeps_ir(pipeline)) else {
            return (FileType::Assembly, None);
        };
        // IR that is about to be embedded in the host's output is binary even with `-S`.
        let is_result = device.is_none_or(|device| {
            let is_old_hip = device.kind == OffloadKind::Hip && settings.new_driver.is_none();
            settings.device_only.is_some() || is_old_hip
        });
        (if as_text && is_result { FileType::IrText } else { FileType::Bitcode }, Some(reason))
    }

    /// AMD's GPUs have no linking of machine code, so code that is yet to be linked stays IR.
    /// Clang treats a host the same way if what it embeds has such a triple, as a package has when
    /// the host itself is one of those GPUs.
    fn keeps_ir(&self, pipeline: &Pipeline) -> Option<Reason> {
        let settings = self.settings;
        let target = match (pipeline.device, &self.graph[pipeline.head].class) {
            (Some(device), _) => &device.target,
            (None, Class::Offload(joined)) => joined.last()?,
            (None, _) => return None,
        };
        let is_openmp = pipeline.device.is_some_and(|device| device.kind == OffloadKind::OpenMp);
        if !target.triple.starts_with("amdgcn") {
            return None;
        }
        let wrapper_links = settings.new_driver.filter(|_| settings.device_only.is_none());
        (Rule::Relocatable.given(settings.relocatable))
            .or(is_openmp.then(|| Rule::DeviceIr.into()))
            .or(wrapper_links.map(|flag| Rule::DeviceIr.by(flag)))
    }
}

fn chosen(output: FileType, flag: usize) -> Output {
    (output, Some(Rule::OutputType.by(flag)))
}
