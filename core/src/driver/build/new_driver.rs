//! The new offloading driver: the default for CUDA and the only one for OpenMP.
//!
//! Once the host has its IR, every device pipeline runs to its end. The outputs are gathered in one
//! file, which the host's backend embeds, so an object file is all that a build system ever sees.
//! At link time a wrapper around the linker finds the embedded code, and links it.

use super::{Builder, Pipeline, any_arch};
use crate::driver::action::{ActionId, Class};
use crate::driver::devices::{Device, language};
use crate::driver::file_type::{FileType, Phase};
use crate::driver::inputs::Input;
use crate::driver::offload::{OffloadKind, OffloadTarget};
use crate::driver::reason::Rule;

pub fn build<'i>(b: &mut Builder, inputs: impl Iterator<Item = &'i Input>) {
    let (settings, kinds) = (b.settings, b.devices.kinds);
    let links_each_object = kinds.contains(OffloadKind::Hip) && settings.relocatable.is_none();
    let mut objects = Vec::new();
    for input in inputs {
        let phases = settings.phases(input.file_type);
        let has_devices = settings.host_only.is_none() && input.file_type.is_source();
        let mut host = b.start(input, None);
        for &phase in phases {
            if !b.advance(&mut host, phase) {
                continue;
            }
            let has_ir = b.graph[host.head].class == Class::Compile;
            if has_devices && (has_ir || settings.last_phase == Phase::Preprocess) {
                offload(b, input, &mut host);
            }
            let lacks_devices =
                settings.host_only.or(settings.device_only).or(settings.emit_llvm).is_some();
            if phase == Phase::Assemble && links_each_object && !lacks_devices {
                let why = [Rule::FinishDeviceCode.into()].into_iter();
                let why = why.chain(Rule::NewDriver.given(settings.new_driver));
                b.extend(&mut host, Class::LinkerWrapper, FileType::Object, why);
                b.graph.mark_host(host.head, kinds, None);
            }
        }
        if phases.last() != Some(&Phase::Link) || b.output(&host) == FileType::Nothing {
            b.graph.mark_host(host.head, kinds, None);
            b.graph.roots.push(host.head);
        } else if b.links_host() {
            objects.push(host.head);
        }
    }
    if !objects.is_empty() {
        let link = b.link(objects, !links_each_object);
        if b.graph[link].class == Class::LinkerWrapper {
            b.explain(link, Rule::NewDriver.given(settings.new_driver));
            b.graph.mark_host(link, kinds, None);
        }
        b.graph.roots.push(link);
    }
}

/// Compiles an input for every device, and joins the outputs to the host's pipeline.
fn offload(b: &mut Builder, input: &Input, host: &mut Pipeline) {
    let settings = b.settings;
    let kinds = [Some(OffloadKind::OpenMp), language(input.file_type)];
    let devices = b.devices.all.iter().filter(|device| kinds.contains(&Some(device.kind)));
    let devices: Vec<_> = devices.map(|device| compile(b, input, host, device)).collect();
    let each = devices.iter().filter_map(|one| Some((one.head, one.device?.target.clone())));
    let each: Vec<(ActionId, OffloadTarget)> = each.collect();
    if let Some(flag) = settings.device_only {
        let are_images = devices.iter().all(|device| b.output(device) == FileType::Image);
        let bundles = b.devices.kinds.contains(OffloadKind::Hip) && settings.relocatable.is_none();
        let results = if bundles && are_images && settings.no_bundle.is_none() {
            let Some(gathered) = gather(b, &devices) else { return };
            vec![gathered]
        } else {
            each
        };
        host.head = b.offload(results, FileType::Nothing, [Rule::DeviceOnly.by(flag)]);
    } else if let Some(gathered) = gather(b, &devices) {
        let has_outputs = devices.iter().all(|device| b.output(device) != FileType::Nothing);
        if has_outputs && b.graph[host.head].class == Class::Compile {
            b.graph.mark_host(host.head, b.devices.kinds, None);
            b.join(host, vec![gathered], Rule::Embed);
        } else {
            b.join(host, each, Rule::AlsoBuild);
        }
    }
}

/// One device's whole pipeline.
fn compile<'a>(
    b: &mut Builder<'a>,
    input: &Input,
    host: &Pipeline,
    device: &'a Device,
) -> Pipeline<'a> {
    let settings = b.settings;
    let has_host_ir =
        b.graph[host.head].class == Class::Compile && b.output(host) != FileType::Nothing;
    let mut pipeline = b.start(input, Some(device));
    for &phase in settings.phases(input.file_type) {
        b.advance(&mut pipeline, phase);
        if phase == Phase::Compile && device.kind == OffloadKind::OpenMp && has_host_ir {
            read_host_ir(b, host, &mut pipeline, device);
        }
    }
    let is_hip_result = device.kind == OffloadKind::Hip && settings.device_only.is_some();
    let stays_unlinked = settings.relocatable.or(settings.unlinked_devices).is_some();
    let is_linkable = matches!(b.output(&pipeline), FileType::Object | FileType::LtoBitcode);
    if is_hip_result && is_linkable && !stays_unlinked {
        b.extend(&mut pipeline, Class::Link, FileType::Image, [Rule::CodeObject.into()]);
    }
    pipeline
}

/// The one place where a device waits for the host.
fn read_host_ir(b: &mut Builder, host: &Pipeline, pipeline: &mut Pipeline, device: &Device) {
    b.graph.actions[host.head].is_shared = true;
    b.graph.mark_host(host.head, OffloadKind::OpenMp.into(), device.target.arch.as_ref());
    let dependences = vec![(host.head, b.host.clone()), (pipeline.head, device.target.clone())];
    let why = [Rule::HostIr.into()].into_iter().chain(pipeline.reasons.iter().copied());
    pipeline.head = b.offload(dependences, b.output(host), why);
}

/// The one file that holds every device's output: a fat binary if the code is complete, and
/// otherwise a package for the linker wrapper.
fn gather(b: &mut Builder, devices: &[Pipeline]) -> Option<(ActionId, OffloadTarget)> {
    let settings = b.settings;
    let (first, last) = (devices.first()?.device?, devices.last()?.device?);
    let is_complete = |kind| b.devices.kinds.contains(kind) && settings.relocatable.is_none();
    let fatbin = if is_complete(OffloadKind::Cuda) {
        Some(FileType::CudaFatbin)
    } else if is_complete(OffloadKind::Hip) && settings.device_only.is_some() {
        Some(FileType::HipFatbin)
    } else {
        None
    };
    let parts = Vec::from_iter(devices.iter().map(|device| bind(b, device)));
    let asked = Rule::NewDriver.given(settings.new_driver);
    Some(match fatbin {
        Some(fatbin) => {
            let why = [Rule::Fatbin.into()].into_iter().chain(asked);
            (b.add(Class::Link, parts, fatbin, why), any_arch(last))
        }
        None => {
            let why = [Rule::Package.into()].into_iter().chain(asked);
            let why = why.chain(Rule::Relocatable.given(settings.relocatable));
            let target = OffloadTarget { device: Some(first.kind), ..b.host.clone() };
            (b.add(Class::Package, parts, FileType::Image, why), target)
        }
    })
}

/// Ties a pipeline's output to its device. The PTX of a complete cubin is included too.
fn bind(b: &mut Builder, pipeline: &Pipeline) -> ActionId {
    let has_ptx = b.output(pipeline) == FileType::Object && b.settings.relocatable.is_none();
    let Some(device) = pipeline.device.filter(|device| device.kind == OffloadKind::Cuda && has_ptx)
    else {
        return b.bind(pipeline, Rule::BindDevice);
    };
    let both = [pipeline.head, b.graph[pipeline.head].inputs[0]];
    let why = [Rule::KeepPtx.into()].into_iter().chain(pipeline.reasons.iter().copied());
    b.offload(both.map(|id| (id, device.target.clone())).into(), FileType::Object, why)
}
