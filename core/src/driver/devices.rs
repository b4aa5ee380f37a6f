//! Which devices a command line compiles for.
//!
//! CUDA and HIP are chosen by the inputs' types, and OpenMP offloading by flags. Each model has
//! one or more toolchains, and each toolchain one or more architectures, sorted by name.

use std::collections::BTreeMap;

use super::Name;
use super::args::{Arg, ArgId, CommandLine};
use super::file_type::FileType;
use super::gpu::{self, Vendor};
use super::inputs::Input;
use super::offload::{OffloadKind, OffloadKinds, OffloadTarget};
use super::reason::{Reason, Rule};
use super::settings::{Flag, Settings, bad_value};
use super::triple::Triple;
use crate::text::Diagnostic;

const MOST_TARGETS: usize = 64;
const NVIDIA_TRIPLE: &str = "nvptx64-nvidia-cuda";
const AMD_TRIPLE: &str = "amdgcn-amd-amdhsa";

/// One toolchain and architecture that gets a pipeline for each input.
#[derive(Clone, Debug)]
pub struct Device {
    pub kind: OffloadKind,
    pub target: OffloadTarget,
    pub reasons: Vec<Reason>,
}

/// All that is offloaded to.
#[derive(Debug, Default)]
pub struct Devices {
    /// The models in use.
    pub kinds: OffloadKinds,
    pub all: Vec<Device>,
    pub uses_new_driver: bool,
    pub warnings: Vec<Diagnostic>,
}

/// Architectures, each with the argument that asked for it.
type Archs = BTreeMap<Name, ArgId>;

pub fn of(
    line: &CommandLine,
    settings: &Settings,
    inputs: &[Input],
) -> Result<Devices, Diagnostic> {
    let first = |kind| inputs.iter().find(|input| language(input.file_type) == Some(kind));
    let cuda = first(OffloadKind::Cuda).map(|input| input.arg);
    let hip = first(OffloadKind::Hip).map(|input| input.arg);
    let hip_asked = settings.hip_link.or(line.last(&["--hipstdpar"])).filter(|_| hip.is_none());
    let hip = hip.or(hip_asked);
    let targets = line.last(&["--offload-targets="]);
    let gpu = match (cuda, hip) {
        (Some(_), Some(_)) => {
            return Err(
                line.refuse(cuda.max(hip), "mixed CUDA and HIP compilation is not supported")
            );
        }
        (None, Some(_)) if targets.is_some() => {
            return Err(line.refuse(targets, "'-fopenmp-targets=' is not supported for HIP"));
        }
        _ => cuda.map(|_| OffloadKind::Cuda).or(hip.map(|_| OffloadKind::Hip)),
    };
    let mut chooser = Chooser { line, settings, devices: Devices::default() };
    chooser.openmp(targets, gpu.is_some())?;
    chooser.devices.uses_new_driver = !chooser.devices.all.is_empty()
        || settings.new_driver.is_some()
        || (gpu == Some(OffloadKind::Cuda) && settings.old_driver.is_none());
    if let Some(kind) = gpu {
        // Only the old driver looks at the host.
        if settings.host.is_gpu() && !chooser.devices.uses_new_driver {
            let why =
                format!("unsupported architecture '{}' for host compilation", settings.host.arch);
            return Err(line.refuse(settings.target, why));
        }
        chooser.gpu(kind, Rule::Hip.given(hip_asked))?;
    }
    Ok(chooser.devices)
}

/// The model that a type of file is written in.
pub fn language(file: FileType) -> Option<OffloadKind> {
    match file {
        FileType::Cuda | FileType::ExpandedCuda => Some(OffloadKind::Cuda),
        FileType::Hip | FileType::ExpandedHip => Some(OffloadKind::Hip),
        _ => None,
    }
}

struct Chooser<'a> {
    line: &'a CommandLine,
    settings: &'a Settings,
    devices: Devices,
}

impl Chooser<'_> {
    fn gpu(&mut self, kind: OffloadKind, asked: Option<Reason>) -> Result<(), Diagnostic> {
        let (triple, default) = match kind {
            OffloadKind::Cuda if self.settings.host.is_64_bit() => (NVIDIA_TRIPLE, "sm_52"),
            OffloadKind::Cuda => ("nvptx-nvidia-cuda", "sm_52"),
            _ => (AMD_TRIPLE, "gfx906"),
        };
        let reads_lists = self.devices.uses_new_driver;
        for (_, list) in self.line.all(&["--offload-arch="]) {
            if let ([first, _, ..], false) = (list.values.as_slice(), reads_lists) {
                let why = format!(
                    "clang 21's old offloading driver takes only {first} from this list: \
                     give each architecture its own --offload-arch"
                );
                self.devices.warnings.push(Diagnostic::warning(list.span, why));
            }
        }
        let archs = self.checked(triple, self.requested(Some(triple), reads_lists))?;
        let why = |own: Reason| [own].into_iter().chain(asked).collect::<Vec<_>>();
        if archs.is_empty() {
            self.add(kind, triple, Some(default.into()), &why(Rule::DefaultDevice.into()));
        }
        for (arch, arg) in archs {
            self.add(kind, triple, Some(arch), &why(Rule::Device.by(arg)));
        }
        Ok(())
    }

    /// `-fopenmp-targets` names toolchains. Without it, and unless they are meant for CUDA or HIP,
    /// the architectures imply them.
    fn openmp(&mut self, targets: Flag, has_gpu_language: bool) -> Result<(), Diagnostic> {
        let line = self.line;
        let asked = targets.or(line.last(&["--offload-arch="]));
        let Some(openmp) = self.openmp_flag(asked, targets)? else { return Ok(()) };
        let why = Rule::OpenMp.by(openmp);
        if let Some(targets) = targets {
            let count: usize =
                line.all(&["--offload-targets="]).map(|(_, arg)| arg.values.len()).sum();
            if let Some(vague) = line.last(&["-Xopenmp-target"]).filter(|_| count > 1) {
                return Err(
                    line.refuse(vague, "there are several targets: use -Xopenmp-target=TRIPLE")
                );
            }
            let mut triples = line.args[targets].values.clone();
            if triples.len() > MOST_TARGETS {
                return Err(
                    line.refuse(targets, format!("at most {MOST_TARGETS} targets are planned"))
                );
            }
            triples.sort();
            return triples.iter().try_for_each(|triple| self.openmp_target(triple, targets, why));
        }
        if asked.is_none() || has_gpu_language {
            return Ok(());
        }
        let archs = self.requested(None, true);
        let stranger =
            archs.iter().find(|(arch, _)| Vendor::of(arch).is_none() || &***arch == gpu::AMD_SPIRV);
        if stranger.is_some() || archs.is_empty() {
            let (arch, arg) = stranger.map_or(("native", asked), |(arch, &arg)| (arch, Some(arg)));
            return Err(line.refuse(arg, format!("cannot deduce a target triple from '{arch}'")));
        }
        for (vendor, triple) in [(Vendor::Amd, AMD_TRIPLE), (Vendor::Nvidia, NVIDIA_TRIPLE)] {
            let mut own = archs.clone();
            own.retain(|arch, _| Vendor::of(arch) == Some(vendor));
            for (arch, arg) in self.checked(triple, own)? {
                self.add(OffloadKind::OpenMp, triple, Some(arch), &[Rule::Device.by(arg), why]);
            }
        }
        Ok(())
    }

    /// The flag that turns OpenMP on. Offloading needs LLVM's runtime, or Intel's.
    fn openmp_flag(&self, asked: Flag, targets: Flag) -> Result<Flag, Diagnostic> {
        let line = self.line;
        let flag = line.last(&["-fopenmp", "-fopenmp="]).filter(|_| asked.is_some());
        let flag = flag.filter(|&on| line.last(&["-fno-openmp"]) < Some(on));
        let needs = "offloading needs '-fopenmp', '-fopenmp=libomp' or '-fopenmp=libiomp5'";
        match (flag, line.value("-fopenmp=")) {
            (None, _) if targets.is_none() => Ok(None),
            (None, _) | (_, Some("libgomp")) => Err(line.refuse(asked, needs)),
            (_, None | Some("libomp" | "libiomp5")) => Ok(flag),
            _ => Err(bad_value(line, line.last(&["-fopenmp="]))),
        }
    }

    fn openmp_target(&mut self, written: &str, arg: ArgId, why: Reason) -> Result<(), Diagnostic> {
        let triple = Triple::parse(match written {
            "nvptx64" | "nvptx64-nvidia" => NVIDIA_TRIPLE,
            "nvptx" | "nvptx-nvidia" => "nvptx-nvidia-cuda",
            "amdgcn" | "amdgcn-amd" => AMD_TRIPLE,
            other => other,
        });
        if !triple.is_known() {
            return Err(self.line.refuse(arg, format!("OpenMP target is invalid: '{written}'")));
        }
        let name = triple.normalized();
        if self.devices.all.iter().any(|device| device.target.triple == name) {
            return Ok(());
        }
        let mut archs = self.checked(&name, self.requested(Some(&name), true))?;
        if archs.is_empty() {
            let given = self.options_for(Some(&name)).filter(|(_, option, _)| *option == "-march=");
            archs.extend(given.last().and_then(|(id, _, mut values)| Some((values.pop()?, id))));
        }
        if archs.is_empty() {
            if triple.is_gpu() {
                return Err(self.line.refuse(arg, undetermined(&triple.arch)));
            }
            self.add(OffloadKind::OpenMp, &name, None, &[Rule::Device.by(arg), why]);
        }
        for (arch, by) in archs {
            let reasons = [Rule::Device.by(by), Rule::Toolchain.by(arg), why];
            self.add(OffloadKind::OpenMp, &name, Some(arch), &reasons);
        }
        Ok(())
    }

    /// The options that name architectures, as the toolchain for `triple` sees them: with those
    /// that `-Xopenmp-target` and `-Xarch_` forward to it.
    fn options_for(
        &self,
        triple: Option<&str>,
    ) -> impl Iterator<Item = (ArgId, &'static str, Vec<Name>)> {
        let arch_of = |triple: &str| Triple::parse(triple).arch;
        let reaches = move |arg: &Arg| match arg.option() {
            Some("-Xopenmp-target" | "-Xarch_device") => true,
            Some("-Xopenmp-target=" | "-Xarch_") => {
                triple.is_some_and(|triple| arch_of(triple) == arch_of(arg.value()))
            }
            _ => false,
        };
        self.line.args.iter().enumerate().filter_map(move |(id, arg)| match arg.option()? {
            option @ ("--offload-arch=" | "--no-offload-arch=") => {
                Some((id, option, arg.values.clone()))
            }
            _ if reaches(arg) => {
                arg.forwarded().and_then(|arg| Some((id, arg.option()?, arg.values)))
            }
            _ => None,
        })
    }

    /// The architectures that are left when each flag in turn has added or removed its own.
    fn requested(&self, triple: Option<&str>, reads_lists: bool) -> Archs {
        let mut archs = Archs::new();
        for (id, option, mut values) in self.options_for(triple) {
            if !reads_lists {
                values.truncate(1);
            }
            for arch in values.into_iter().map(|arch| gpu::canonical_id(&arch).unwrap_or(arch)) {
                match option {
                    "--offload-arch=" => drop(archs.insert(arch, id)),
                    "--no-offload-arch=" if &*arch == "all" => archs.clear(),
                    "--no-offload-arch=" => drop(archs.remove(&arch)),
                    _ => {}
                }
            }
        }
        archs
    }

    /// Refuses an architecture that the toolchain for `triple` cannot use.
    fn checked(&self, triple: &str, archs: Archs) -> Result<Archs, Diagnostic> {
        let (vendor, language) = match triple {
            _ if triple.starts_with("nvptx") => (Vendor::Nvidia, "CUDA"),
            _ if triple.starts_with("amdgcn") => (Vendor::Amd, "HIP"),
            _ => return Ok(archs),
        };
        let fault = archs.iter().find_map(|(arch, &arg)| {
            let why = if &**arch == "native" {
                undetermined(triple)
            } else if Vendor::of(arch) != Some(vendor)
                || (&**arch == gpu::AMD_SPIRV && self.devices.uses_new_driver)
            {
                format!("unsupported {language} gpu architecture: {arch}")
            } else if vendor == Vendor::Amd && gpu::canonical_id(arch).is_none() {
                format!("invalid target ID '{arch}': write features that it has as ':xnack+'")
            } else {
                let other = archs.keys().find(|other| gpu::conflict(arch, other))?;
                format!("'{arch}' and '{other}' conflict: set a feature in both or in neither")
            };
            Some((arg, why))
        });
        fault.map_or(Ok(archs), |(arg, why)| Err(self.line.refuse(arg, why)))
    }

    fn add(&mut self, kind: OffloadKind, triple: &str, arch: Option<Name>, reasons: &[Reason]) {
        let target = OffloadTarget { device: Some(kind), triple: triple.into(), arch };
        self.devices.kinds = self.devices.kinds.with(kind.into());
        self.devices.all.push(Device { kind, target, reasons: reasons.to_vec() });
    }
}

fn undetermined(toolchain: &str) -> String {
    format!(
        "cannot determine the {toolchain} architecture with no GPU to ask: use '--offload-arch'"
    )
}
