//! What clang needs in order to compile for a GPU on a machine with no vendor's SDK.

use cutaway_core::workspace::Language;

use super::{Job, Stop};

const INCLUDE: &str = ".cutaway/include";

const HEADERS: &[(&str, &str)] = &[
    ("cutaway_gpu.h", include_str!("headers/cutaway_gpu.h")),
    ("cuda_runtime.h", include_str!("headers/cuda_runtime.h")),
    ("hip/hip_runtime.h", include_str!("headers/hip/hip_runtime.h")),
];

/// What one run of the front end compiles for.
#[derive(Debug, PartialEq, Eq)]
pub enum Side {
    /// There are no devices.
    Only,
    Host,
    Device(String),
}

impl Side {
    /// The flags that leave this side alone of all that the user asked for.
    pub fn flags(&self) -> Vec<String> {
        match self {
            Self::Only => Vec::new(),
            Self::Host => vec!["--offload-host-only".into()],
            Self::Device(arch) => vec![
                "-nogpulib".into(),
                "--offload-device-only".into(),
                "--no-gpu-bundle-output".into(),
                "--no-offload-arch=all".into(),
                format!("--offload-arch={arch}"),
            ],
        }
    }

    /// The name of its output: `ir` for the host, `ir:sm_70` for a device.
    pub fn name(&self, stem: &str) -> String {
        match self {
            Self::Device(arch) => format!("{stem}:{arch}"),
            _ => stem.to_owned(),
        }
    }

    pub fn label(&self) -> String {
        match self {
            Self::Device(arch) => format!("device {arch}"),
            _ => "host".to_owned(),
        }
    }
}

/// The sides that `-ccc-print-phases` names. Devices come first, as that is where the kernels are.
pub fn sides(phases: &str) -> Vec<Side> {
    let mut sides = Vec::new();
    for line in phases.lines() {
        let device = line.rsplit_once(", (device-").and_then(|(_, rest)| rest.split_once(", "));
        // A fat binary is for all devices, and names none.
        let arch = device.map(|(_, arch)| arch.trim_end_matches(')')).filter(|it| !it.is_empty());
        let side = arch.map(|arch| Side::Device(arch.to_owned()));
        sides.extend(side.filter(|side| !sides.contains(side)));
    }
    if phases.contains(", (host-") && !sides.is_empty() {
        sides.push(Side::Host);
    }
    if sides.is_empty() { vec![Side::Only] } else { sides }
}

fn runtime_header(language: Language) -> Option<&'static str> {
    match language {
        Language::Cuda => Some("cuda_runtime.h"),
        Language::Hip => Some("hip/hip_runtime.h"),
        _ => None,
    }
}

/// Puts our headers in the SDK's place. The fixed `-cuid` keeps the scratch folder's name out of
/// the symbols.
pub fn flags(language: Language) -> Vec<&'static str> {
    let flags =
        |header| ["-nogpuinc", "-nogpulib", "-cuid=0", "-isystem", INCLUDE, "-include", header];
    runtime_header(language).into_iter().flat_map(flags).collect()
}

/// Writes the headers that [`flags`] refers to.
pub fn write_headers(job: &Job) -> Result<(), Stop> {
    if runtime_header(job.input().language).is_none() {
        return Ok(());
    }
    HEADERS.iter().try_for_each(|(name, text)| job.write(&format!("{INCLUDE}/{name}"), text))
}
