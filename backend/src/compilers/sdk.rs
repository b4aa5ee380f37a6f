//! The vendors' SDKs for CUDA and HIP: finding them, and the flags for having or lacking one.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::{env, io};

use cutaway_core::driver::offload::OffloadKind;
use cutaway_core::workspace::{Input, Language, Message};

use super::{Call, Job, JobError, action, stand_ins};

/// One vendor's SDK.
pub struct Sdk {
    /// What users call it.
    pub name: &'static str,
    /// Where it is installed, or why it cannot be used.
    pub installation: Result<Installation, Unusable>,
    /// The option that tells clang where it is.
    option: &'static str,
    /// Its main header, which ours replaces.
    header: &'static str,
}

/// An SDK that has all that clang needs.
pub struct Installation {
    /// The folder that was named, with the tools in its `bin`.
    pub folder: PathBuf,
    /// The folder with `include`. Conda keeps it apart, in `targets`.
    root: PathBuf,
}

/// Why an SDK is not used.
#[derive(Debug, thiserror::Error)]
pub enum Unusable {
    #[error("${variable} names none")]
    Absent { variable: &'static str },
    #[error("clang needs {}, which is not there", file.display())]
    Incomplete { file: PathBuf },
}

/// The main header, and what else clang takes from an SDK for every compile. A partial installation
/// lacks some of these, and CUDA 13 lacks the last.
const CUDA_FILES: &[&str] = &[
    "include/cuda_runtime.h",
    "include/crt/host_defines.h",
    "include/curand_mtgp32_kernel.h",
    "nvvm/libdevice/libdevice.10.bc",
    "include/texture_fetch_functions.h",
];
const ROCM_FILES: &[&str] = &["include/hip/hip_runtime.h"];

/// The parts of an SDK that compilers read. Each may be a link to somewhere else.
const PARTS: [&str; 4] = [".", "bin", "include", "nvvm"];

static CUDA: LazyLock<Sdk> = LazyLock::new(|| Sdk {
    name: "the CUDA SDK",
    installation: Installation::find("CUDA_PATH", "/usr/local/cuda", CUDA_FILES),
    option: "--cuda-path",
    header: "cuda_runtime.h",
});
static ROCM: LazyLock<Sdk> = LazyLock::new(|| Sdk {
    name: "ROCm",
    installation: Installation::find("ROCM_PATH", "/opt/rocm", ROCM_FILES),
    option: "--rocm-path",
    header: "hip/hip_runtime.h",
});

impl Installation {
    fn find(variable: &'static str, usual: &str, files: &[&str]) -> Result<Self, Unusable> {
        let named = env::var_os(variable).map_or(usual.into(), PathBuf::from);
        let folder = named.canonicalize().map_err(|_| Unusable::Absent { variable })?;
        let condas = folder.join(format!("targets/{}-linux", env::consts::ARCH));
        let is_condas = !folder.join(files[0]).is_file() && condas.is_dir();
        let root = if is_condas { condas } else { folder.clone() };
        match files.iter().map(|file| root.join(file)).find(|file| !file.is_file()) {
            Some(file) => Err(Unusable::Incomplete { file }),
            None => Ok(Self { folder, root }),
        }
    }
}

impl Sdk {
    fn of(language: Language) -> Option<&'static Self> {
        match language {
            Language::Cuda => Some(&CUDA),
            Language::Hip => Some(&ROCM),
            _ => None,
        }
    }

    /// The flag that tells clang where it is.
    fn flag(&self) -> Option<String> {
        Some(format!("{}={}", self.option, self.installation.as_ref().ok()?.root.display()))
    }
}

/// Each vendor's, installed or not.
pub fn all() -> impl Iterator<Item = &'static Sdk> {
    [&*CUDA, &*ROCM].into_iter()
}

/// Where the installed SDKs are.
pub(super) fn folders() -> impl Iterator<Item = &'static Path> {
    all().filter_map(|sdk| Some(&*sdk.installation.as_ref().ok()?.folder))
}

/// What compilers must be able to read of them.
pub(super) fn readable() -> impl Iterator<Item = PathBuf> {
    folders().flat_map(|folder| PARTS.map(|part| folder.join(part)))
}

/// Adds the flags that give a language its SDK, or our headers in its place.
pub(super) fn with_flags(call: Call, input: &Input) -> Call {
    // A fixed id keeps the symbols the same from one command to the next. Units that are linked
    // together must not share one.
    let has_one_id = Sdk::of(input.language).is_some() && input.units().len() == 1;
    call.args(has_one_id.then_some("-cuid=0")).args(flags(input.language, stand_ins::FOLDER))
}

/// The same for a compile outside a job. Our headers are written into `folder`, if they are needed.
pub fn provide(language: Language, folder: &Path) -> io::Result<Vec<String>> {
    if Sdk::of(language).is_some_and(|sdk| sdk.installation.is_err()) {
        stand_ins::write_into(folder)?;
    }
    Ok(flags(language, &folder.to_string_lossy()))
}

fn flags(language: Language, stand_ins: &str) -> Vec<String> {
    let Some(sdk) = Sdk::of(language) else { return Vec::new() };
    let installed = sdk.flag();
    let (mut flags, for_cuda) = match &installed {
        // Clang warns of any CUDA after 12.3, which is no news about the user's code.
        Some(flag) => (vec![&**flag], "-Wno-unknown-cuda-version"),
        // With no SDK to go by, clang would assume a PTX too old for shuffles and for recent GPUs.
        None => (
            vec!["-nogpuinc", "-nogpulib", "-isystem", stand_ins, "-include", sdk.header],
            "--cuda-feature=+ptx87",
        ),
    };
    flags.extend((language == Language::Cuda).then_some(for_cuda));
    flags.into_iter().map(str::to_owned).collect()
}

/// Writes the headers that [`with_flags`] refers to.
pub(super) fn write_headers(job: &Job) -> Result<(), JobError> {
    match Sdk::of(job.input().language) {
        Some(Sdk { installation: Err(_), .. }) => stand_ins::write(job),
        _ => Ok(()),
    }
}

/// What to tell a user whose compile failed for want of a header, which an SDK might have had.
pub(super) fn explain(language: Language, said: &[Message]) -> Option<String> {
    let sdk = Sdk::of(language).filter(|sdk| sdk.installation.is_err())?;
    said.iter().any(|it| it.message.ends_with("' file not found")).then(|| {
        format!(
            "this server does not have {}. Cutaway's own headers stand in for its runtime, its \
             16-bit floats and its cooperative groups only",
            sdk.name
        )
    })
}

/// The flag that a device needs where its language has no SDK to link with, as with OpenMP.
pub(super) fn excuse_for_device(language: Language) -> Option<&'static str> {
    Sdk::of(language).is_none().then_some("-nogpulib")
}

/// The flags without which a call would stop for want of device libraries or headers.
pub(super) fn excuses(call: &Call) -> Vec<&'static str> {
    let has = |flag: &str| call.words().iter().any(|word| word == flag);
    let has_sdk = all().filter_map(Sdk::flag).any(|flag| has(&flag));
    let actions = action::planned(call).map(|plan| plan.graph.actions).unwrap_or_default();
    let uses = |kind| actions.iter().any(|action| action.side.serves(kind));
    let needs_headers = !has_sdk && (uses(OffloadKind::Cuda) || uses(OffloadKind::Hip));
    let excuses =
        [("-nogpuinc", needs_headers), ("-nogpulib", needs_headers || uses(OffloadKind::OpenMp))];
    excuses
        .into_iter()
        .filter(|&(flag, needed)| needed && !has(flag))
        .map(|(flag, _)| flag)
        .collect()
}
