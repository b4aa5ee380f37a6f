//! The old offloading driver, which is also the one that plain compilations use.
//!
//! Host and device pipelines run side by side. Without relocatable device code, the devices finish
//! first and their fat binary is embedded by the host's backend. With it, HIP's device code stays
//! IR, travels beside the host's object in a *bundle*, and is unbundled and linked at the end.

use super::{Builder, Pipeline, any_arch};
use crate::driver::action::{ActionId, Class};
use crate::driver::devices::Device;
use crate::driver::file_type::{FileType, Phase};
use crate::driver::gpu::AMD_SPIRV;
use crate::driver::inputs::Input;
use crate::driver::offload::{HostOrDevice, OffloadKind, OffloadKinds, OffloadTarget};
use crate::driver::reason::{Reason, Rule};

pub fn build<'i>(builder: &mut Builder, inputs: impl Iterator<Item = &'i Input>) {
    let kind = builder.devices.kinds.iter().next();
    let devices = &builder.devices.all;
    let mut driver = OldDriver {
        device_objects: vec![Vec::new(); devices.len()],
        b: builder,
        kind,
        devices,
        host_objects: Vec::new(),
        served: OffloadKinds::default(),
        is_offloading: false,
    };
    inputs.for_each(|input| driver.compile(input));
    driver.link();
}

struct OldDriver<'b, 'a> {
    b: &'b mut Builder<'a>,
    kind: Option<OffloadKind>,
    devices: &'a [Device],
    host_objects: Vec<ActionId>,
    /// For each device, what it has to link.
    device_objects: Vec<Vec<ActionId>>,
    /// The models that any input has used.
    served: OffloadKinds,
    /// Whether the current input counts as offloading. An object file that HIP does not unbundle
    /// inherits this from the input before it.
    is_offloading: bool,
}

impl<'a> OldDriver<'_, 'a> {
    fn compile(&mut self, input: &Input) {
        let settings = self.b.settings;
        let phases = settings.phases(input.file_type);
        let mut host = self.b.start(input, None);
        let mut devices = self.fork(input, &mut host);
        let keeps_host = devices.is_empty() || settings.device_only.is_none();
        let (front, back) = phases.split_at(phases.partition_point(|&p| p < Phase::Backend));
        self.b.run(&mut host, front);
        devices.iter_mut().for_each(|device| self.b.run(device, front));
        let results = match self.kind {
            _ if devices.is_empty() => Vec::new(),
            Some(OffloadKind::Cuda) => self.finish_cuda(&mut host, devices, back),
            _ => self.finish_hip(&mut host, devices, back),
        };
        self.b.run(&mut host, back);

        let kinds: OffloadKinds = self.kind.filter(|_| self.is_offloading).into_iter().collect();
        self.served = self.served.with(kinds);
        if !keeps_host {
            let why = Rule::DeviceOnly.given(settings.device_only);
            results.iter().for_each(|&result| self.b.explain(result, why));
            return self.b.graph.roots.extend(results);
        }
        self.b.graph.mark_host(host.head, kinds, None);
        if phases.last() == Some(&Phase::Link) {
            self.host_objects.extend(self.b.links_host().then_some(host.head));
            self.b.graph.roots.extend(results);
        } else {
            self.deliver(&host, results, kinds);
        }
    }

    /// Starts an input's device pipelines: from its source, or from the parts of a bundle.
    fn fork(&mut self, input: &Input, host: &mut Pipeline<'a>) -> Vec<Pipeline<'a>> {
        let file = input.file_type;
        if self.kind != Some(OffloadKind::Hip) || !input.is_file || file.is_source() {
            self.is_offloading = matches!(file, FileType::Cuda | FileType::Hip);
            if !self.is_offloading || self.b.settings.host_only.is_some() {
                return Vec::new();
            }
            return self.devices.iter().map(|device| self.b.start(input, Some(device))).collect();
        }
        // Only relocatable objects hold device code. Archives are searched when they are linked.
        let relocatable = self.b.settings.relocatable;
        let is_object =
            FileType::of_path(&input.name) == Some(file) && !input.name.ends_with(".lib");
        let has_devices = file != FileType::Object || (relocatable.is_some() && is_object);
        if !has_devices {
            return Vec::new();
        }
        self.is_offloading = true;
        let targets = self.devices.iter().map(|device| device.target.clone());
        let dependents = [self.b.host.clone()].into_iter().chain(targets).collect();
        let why = [Rule::Unbundle.by(input.arg)].into_iter();
        let why = why.chain(Rule::Relocatable.given(relocatable));
        host.head = self.b.add(Class::Unbundle(dependents), vec![host.head], file, why);
        let part = |device: &'a Device| {
            let reasons = [&device.reasons[..], &host.reasons].concat();
            Pipeline { head: host.head, device: Some(device), reasons: reasons.into() }
        };
        self.devices.iter().map(part).collect()
    }

    /// Ends CUDA's device pipelines, and returns what the host does not consume.
    fn finish_cuda(
        &mut self,
        host: &mut Pipeline,
        mut devices: Vec<Pipeline>,
        phases: &[Phase],
    ) -> Vec<ActionId> {
        devices.iter_mut().for_each(|device| self.b.run(device, phases));
        let has_cubins = devices.iter().all(|device| self.b.output(device) == FileType::Object);
        if !has_cubins || self.b.settings.device_only.is_some() {
            return self.bind_all(&devices, Rule::DeviceResult);
        }
        let mut images = Vec::new();
        for cubin in devices {
            let ptx = Pipeline { head: self.b.graph[cubin.head].inputs[0], ..cubin.clone() };
            images
                .extend([self.b.bind(&cubin, Rule::BindDevice), self.b.bind(&ptx, Rule::KeepPtx)]);
        }
        let fatbin = self.fatbin(images, FileType::CudaFatbin);
        self.b.join(host, vec![(fatbin, any_arch(&self.devices[0]))], Rule::Embed);
        Vec::new()
    }

    /// Ends HIP's device pipelines, and returns what neither the host nor a linker consumes.
    fn finish_hip(
        &mut self,
        host: &mut Pipeline,
        mut devices: Vec<Pipeline>,
        phases: &[Phase],
    ) -> Vec<ActionId> {
        let settings = self.b.settings;
        let stays_unlinked = (settings.relocatable.or(settings.emit_llvm))
            .or(settings.text_output.or(settings.unlinked_devices));
        if phases.contains(&Phase::Backend) && stays_unlinked.is_none() {
            return self.link_hip_now(host, devices);
        }
        devices.iter_mut().for_each(|device| self.b.run(device, phases));
        if phases.contains(&Phase::Link) && settings.unlinked_devices.is_none() {
            let queues = self.device_objects.iter_mut();
            queues.zip(devices).for_each(|(queue, device)| queue.push(device.head));
            return Vec::new();
        }
        let bundles = settings.device_only.is_some() && settings.unlinked_devices.is_none();
        let Some(flag) = settings.bundle.filter(|_| bundles) else {
            return self.bind_all(&devices, Rule::DeviceResult);
        };
        let (output, parts) =
            (self.b.output(&devices[0]), self.bind_all(&devices, Rule::BindDevice));
        let bundle = self.b.add(Class::Bundle, parts, output, [Rule::BundleAsked.by(flag)]);
        vec![self.device_result(bundle)]
    }

    /// Without relocatable device code, each input's device code is linked by itself.
    fn link_hip_now(&mut self, host: &mut Pipeline, mut devices: Vec<Pipeline>) -> Vec<ActionId> {
        let settings = self.b.settings;
        for device in &mut devices {
            let arch = device.device.and_then(|device| device.target.arch.as_deref());
            if settings.offload_lto.is_none() && arch == Some(AMD_SPIRV) {
                self.b.extend(device, Class::Backend, FileType::Bitcode, [Rule::DeviceIr.into()]);
            } else if settings.offload_lto.is_none() {
                self.b.run(device, &[Phase::Backend, Phase::Assemble]);
            }
            let why = Rule::Lto.given(settings.offload_lto).unwrap_or(Rule::CodeObject.into());
            self.b.extend(device, Class::Link, FileType::Image, [why]);
            device.head = self.b.bind(device, Rule::BindDevice);
        }
        if settings.device_only.and(settings.no_bundle).is_some() {
            return self.bind_all(&devices, Rule::DeviceResult);
        }
        let images = devices.iter().map(|device| device.head).collect();
        let fatbin = self.fatbin(images, FileType::HipFatbin);
        if settings.device_only.is_some() {
            return vec![self.device_result(fatbin)];
        }
        self.b.join(host, vec![(fatbin, any_arch(&self.devices[0]))], Rule::Embed);
        Vec::new()
    }

    fn fatbin(&mut self, images: Vec<ActionId>, output: FileType) -> ActionId {
        let why = Rule::OldDriver.given(self.b.settings.old_driver);
        self.b.add(Class::Link, images, output, [Rule::Fatbin.into()].into_iter().chain(why))
    }

    fn bind_all(&mut self, devices: &[Pipeline], rule: Rule) -> Vec<ActionId> {
        devices.iter().map(|device| self.b.bind(device, rule)).collect()
    }

    /// Makes a result of a file for all architectures. Clang binds it to one with an empty name.
    fn device_result(&mut self, id: ActionId) -> ActionId {
        let target = OffloadTarget { arch: Some("".into()), ..any_arch(&self.devices[0]) };
        self.b.offload(vec![(id, target)], self.b.graph[id].output, [Rule::DeviceResult.into()])
    }

    /// Makes results of an input that is not linked. HIP bundles them into one file.
    fn deliver(&mut self, host: &Pipeline, mut results: Vec<ActionId>, kinds: OffloadKinds) {
        let (settings, output) = (self.b.settings, self.b.output(host));
        if self.kind != Some(OffloadKind::Hip) || results.is_empty() || output == FileType::Nothing
        {
            return self.b.graph.roots.extend([host.head].into_iter().chain(results));
        }
        results.push(host.head);
        let why = [Rule::Bundle.into()].into_iter();
        let why = why.chain(Rule::Relocatable.given(settings.relocatable));
        let bundle = self.b.add(Class::Bundle, results, output, why);
        self.b.graph.mark_host(bundle, kinds, None);
        self.b.graph.roots.push(bundle);
    }

    fn link(mut self) {
        let mut linked_devices = self.link_devices();
        if self.host_objects.is_empty() {
            return self.b.graph.roots.extend(linked_devices);
        }
        self.host_objects.extend(linked_devices.pop());
        let link = self.b.link(self.host_objects, false);
        self.b.graph.actions[link].side = HostOrDevice::Host(self.served);
        self.b.graph.roots.push(link);
    }

    /// Links each device's relocatable code, and gathers the images in one file if that is wanted.
    fn link_devices(&mut self) -> Vec<ActionId> {
        let settings = self.b.settings;
        let why = |rule: Rule| -> Vec<Reason> {
            [rule.into()].into_iter().chain(Rule::Relocatable.given(settings.relocatable)).collect()
        };
        let output = if settings.emit_llvm.is_some() { FileType::Bitcode } else { FileType::Image };
        let mut images = Vec::new();
        for (device, objects) in self.devices.iter().zip(std::mem::take(&mut self.device_objects)) {
            if !objects.is_empty() {
                let reasons = device.reasons.clone();
                let why = [why(Rule::DeviceLink), reasons.clone()].concat();
                let head = self.b.add(Class::Link, objects, output, why);
                let linked = Pipeline { head, device: Some(device), reasons: reasons.into() };
                images.push(self.b.bind(&linked, Rule::BindDevice));
            }
        }
        let stay_apart = settings.emit_llvm.or(settings.device_only.and(settings.no_bundle));
        if images.is_empty() || stay_apart.is_some() {
            return images;
        }
        let (output, rule) = match settings.device_only {
            Some(_) => (FileType::HipFatbin, Rule::Fatbin),
            None => (FileType::Object, Rule::DeviceObject),
        };
        let gathered = self.b.add(Class::Link, images, output, why(rule));
        let dependence = (gathered, any_arch(&self.devices[0]));
        vec![self.b.offload(vec![dependence], output, why(Rule::BindDevice))]
    }
}
