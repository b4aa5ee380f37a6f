//! From inputs to actions.
//!
//! Each input starts a [`Pipeline`], which grows by one action for each phase of its type, up to
//! the run's last. What reaches the link phase is linked together; what stops earlier is a result
//! of its own. Offloading gives an input more pipelines, one for each device, and clang has two
//! ways to join them to the host's: [`old_driver`] and [`new_driver`]. On Apple's systems,
//! [`universal`] then repeats the whole for each architecture.

mod new_driver;
mod old_driver;
mod phase;
mod universal;

use super::Few;
use super::action::{Action, ActionGraph, ActionId, Class};
use super::args::CommandLine;
use super::devices::{Device, Devices};
use super::file_type::{FileType, Phase};
use super::inputs::Input;
use super::offload::{HostOrDevice, OffloadKinds, OffloadTarget};
use super::reason::{Reason, Rule};
use super::settings::Settings;
use crate::text::Diagnostic;

/// The most pipelines, inputs times devices, that are planned.
const MOST_PIPELINES: usize = 20_000;

/// The action graph of a command line.
pub fn actions(
    line: &CommandLine,
    settings: &Settings,
    inputs: &[Input],
    devices: &Devices,
) -> Result<ActionGraph, Diagnostic> {
    if inputs.len() * (devices.all.len() + 1) > MOST_PIPELINES {
        let why =
            format!("too many inputs and devices: at most {MOST_PIPELINES} pairs are planned");
        return Err(line.refuse(None, why));
    }
    let host = OffloadTarget { device: None, triple: settings.host.normalized(), arch: None };
    let mut builder = Builder { line, settings, devices, host, graph: ActionGraph::default() };
    builder.check_link()?;
    let inputs = inputs.iter().filter(|input| !settings.phases(input.file_type).is_empty());
    if devices.uses_new_driver {
        new_driver::build(&mut builder, inputs);
    } else {
        builder.check_unlinked_devices()?;
        old_driver::build(&mut builder, inputs);
    }
    if settings.host.is_apple() {
        universal::build(&mut builder)?;
    }
    Ok(builder.graph.finish())
}

/// One input on its way through the phases, for the host or for one device.
#[derive(Clone)]
struct Pipeline<'a> {
    /// Its latest action.
    head: ActionId,
    device: Option<&'a Device>,
    /// Why it exists, which is a reason for each of its actions.
    reasons: Few<Reason>,
}

struct Builder<'a> {
    line: &'a CommandLine,
    settings: &'a Settings,
    devices: &'a Devices,
    host: OffloadTarget,
    graph: ActionGraph,
}

impl<'a> Builder<'a> {
    fn check_link(&self) -> Result<(), Diagnostic> {
        let Self { line, settings, .. } = self;
        let links_ir = settings.hip_link.is_some() || settings.host.arch_is("spirv");
        let uses_lld = line.value("-fuse-ld=").is_some_and(|linker| linker.starts_with("lld"));
        if settings.last_phase != Phase::Link {
            Ok(())
        } else if settings.emit_llvm.is_some() && !links_ir {
            Err(line.refuse(settings.emit_llvm, "-emit-llvm cannot be used when linking"))
        } else if settings.lto.is_some() && settings.host.is_msvc() && !uses_lld {
            Err(line.refuse(settings.lto, "LTO requires -fuse-ld=lld"))
        } else {
            Ok(())
        }
    }

    fn check_unlinked_devices(&self) -> Result<(), Diagnostic> {
        let Settings { unlinked_devices, relocatable, device_only, .. } = *self.settings;
        let why = match (unlinked_devices, relocatable, device_only) {
            (Some(_), Some(_), _) => "-fhip-emit-relocatable cannot be used with -fgpu-rdc",
            (Some(_), _, None) => "-fhip-emit-relocatable needs --offload-device-only",
            _ => return Ok(()),
        };
        Err(self.line.refuse(unlinked_devices, why))
    }

    fn add(
        &mut self,
        class: Class,
        inputs: impl IntoIterator<Item = ActionId>,
        output: FileType,
        reasons: impl IntoIterator<Item = Reason>,
    ) -> ActionId {
        let (inputs, reasons) = (Few::from_iter(inputs), Few::from_iter(reasons));
        self.graph.push(Action { reasons, ..Action::new(class, inputs, output) })
    }

    /// Records further reasons for an action.
    fn explain(&mut self, id: ActionId, reasons: impl IntoIterator<Item = Reason>) {
        self.graph.actions[id].reasons.extend(reasons);
    }

    fn output(&self, pipeline: &Pipeline) -> FileType {
        self.graph[pipeline.head].output
    }

    fn start(&mut self, input: &Input, device: Option<&'a Device>) -> Pipeline<'a> {
        let mut reasons = Few::from_slice(device.map_or(&[], |device| &device.reasons));
        let rule = if input.is_file { Rule::InputFile } else { Rule::LinkerOption };
        reasons.push(rule.by(input.arg));
        reasons.extend(Rule::Language.given(input.typed_by));
        let class = Class::Input { name: input.name.clone(), is_file: input.is_file };
        let head = self.add(class, [], input.file_type, reasons.iter().copied());
        if device.is_none() && !self.devices.kinds.is_empty() {
            self.explain(head, Rule::HostOnly.given(self.settings.host_only));
        }
        Pipeline { head, device, reasons }
    }

    /// Puts an action at the head of a pipeline.
    fn extend(
        &mut self,
        pipeline: &mut Pipeline,
        class: Class,
        output: FileType,
        reasons: impl IntoIterator<Item = Reason>,
    ) {
        let reasons = reasons.into_iter().chain(pipeline.reasons.iter().copied());
        pipeline.head = self.add(class, [pipeline.head], output, reasons);
    }

    /// An offload action over device actions, each of which is marked with its device.
    fn offload(
        &mut self,
        dependences: Vec<(ActionId, OffloadTarget)>,
        output: FileType,
        reasons: impl IntoIterator<Item = Reason>,
    ) -> ActionId {
        let mut side = HostOrDevice::default();
        for (id, target) in &dependences {
            if let Some(kind) = target.device {
                self.graph.mark_device(*id, kind, target.arch.as_ref());
                side = HostOrDevice::Device(kind);
            }
        }
        let (inputs, targets): (Few<_>, _) = dependences.into_iter().unzip();
        let id = self.add(Class::Offload(targets), inputs, output, reasons);
        self.graph.actions[id].side = side;
        id
    }

    /// An offload action that ties the head of a device's pipeline to that device.
    fn bind(&mut self, pipeline: &Pipeline, rule: Rule) -> ActionId {
        let dependence = pipeline.device.map(|device| (pipeline.head, device.target.clone()));
        let reasons = [rule.into()].into_iter().chain(pipeline.reasons.iter().copied());
        self.offload(Vec::from_iter(dependence), self.output(pipeline), reasons)
    }

    /// Makes the rest of the host's pipeline wait for device actions.
    fn join(&mut self, host: &mut Pipeline, devices: Vec<(ActionId, OffloadTarget)>, rule: Rule) {
        let kinds: OffloadKinds = devices.iter().filter_map(|(_, target)| target.device).collect();
        self.graph.mark_host(host.head, kinds, None);
        let dependences = [(host.head, self.host.clone())].into_iter().chain(devices).collect();
        let reasons = [rule.into()].into_iter().chain(host.reasons.iter().copied());
        host.head = self.offload(dependences, self.output(host), reasons);
        self.graph.actions[host.head].side = HostOrDevice::Host(kinds);
    }

    /// The run's one link action.
    fn link(&mut self, inputs: Vec<ActionId>, wrapped: bool) -> ActionId {
        let Self { line, settings, .. } = *self;
        let wrapper = Rule::LinkerWrapperAsked.given(line.last(&["--offload-link"]));
        let wrapper = wrapper.or(wrapped.then(|| Rule::LinkerWrapper.into()));
        let (class, reason) = match (line.last(&["--emit-static-lib"]), wrapper) {
            (Some(flag), _) => (Class::StaticLib, Rule::StaticLib.by(flag)),
            (None, Some(reason)) => (Class::LinkerWrapper, reason),
            (None, None) => (Class::Link, Rule::Link.into()),
        };
        let links_ir = settings.emit_llvm.is_some() && settings.host.arch_is("spirv");
        let output = if links_ir { FileType::Bitcode } else { FileType::Image };
        let reasons = [reason].into_iter().chain(Rule::HostTarget.given(settings.target));
        self.add(class, inputs, output, reasons)
    }

    /// Whether what reaches the link phase is given to the host's linker.
    fn links_host(&self) -> bool {
        let Settings { device_only, hip_link, emit_llvm, .. } = self.settings;
        device_only.is_none() && hip_link.and(*emit_llvm).is_none()
    }
}

/// What an action that serves all of a toolchain's architectures is built for.
fn any_arch(device: &Device) -> OffloadTarget {
    OffloadTarget { arch: None, ..device.target.clone() }
}
