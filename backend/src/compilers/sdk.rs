//! The vendors' SDKs for CUDA and HIP, and the headers of our own that stand in for a missing one.

use std::env;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use cutaway_core::driver::offload::Kind;
use cutaway_core::workspace::{Input, Language};

use super::{Call, Job, Stop, action};

const INCLUDE: &str = ".cutaway/include";

macro_rules! header {
    ($name:literal) => {
        ($name, include_str!(concat!("headers/", $name)))
    };
}

const HEADERS: &[(&str, &str)] = &[
    header!("cuda_runtime.h"),
    header!("hip/hip_runtime.h"),
    header!("cutaway/host.h"),
    header!("cutaway/language.h"),
    header!("cutaway/maths.h"),
    header!("cutaway/threads.h"),
    // Programs include these from habit. What they want of them is in the runtime's header.
    ("cuda.h", ""),
    ("cuda_runtime_api.h", ""),
    ("device_launch_parameters.h", ""),
    ("hip/hip_runtime_api.h", ""),
];

/// One vendor's SDK.
struct Sdk {
    /// Where it is installed, if it is.
    folder: Option<PathBuf>,
    /// The option that tells clang so.
    option: &'static str,
    /// Its main header, which ours replaces.
    header: &'static str,
}

static CUDA: LazyLock<Sdk> =
    LazyLock::new(|| Sdk::find("CUDA_PATH", "/usr/local/cuda", "--cuda-path", "cuda_runtime.h"));
static ROCM: LazyLock<Sdk> =
    LazyLock::new(|| Sdk::find("ROCM_PATH", "/opt/rocm", "--rocm-path", "hip/hip_runtime.h"));

impl Sdk {
    fn find(variable: &str, usual: &str, option: &'static str, header: &'static str) -> Self {
        let folder = env::var_os(variable).map_or(usual.into(), PathBuf::from).canonicalize().ok();
        let folder = folder.filter(|folder| folder.join("include").join(header).is_file());
        Self { folder, option, header }
    }

    fn of(language: Language) -> Option<&'static Self> {
        match language {
            Language::Cuda => Some(&CUDA),
            Language::Hip => Some(&ROCM),
            _ => None,
        }
    }
}

/// Where the installed SDKs are.
pub fn folders() -> impl Iterator<Item = &'static Path> {
    [&CUDA, &ROCM].into_iter().filter_map(|sdk| sdk.folder.as_deref())
}

/// Adds the flags that give a language its SDK, or our headers in its place.
pub fn with_flags(call: Call, input: &Input) -> Call {
    let Some(sdk) = Sdk::of(input.language) else { return call };
    // A fixed id keeps the symbols the same from one command to the next. Units that are linked
    // together must not share one.
    let call = call.args((input.units().len() == 1).then_some("-cuid=0"));
    if let Some(folder) = &sdk.folder {
        return call.arg(format!("{}={}", sdk.option, folder.display()));
    }
    // With no SDK to go by, clang would assume a PTX too old for shuffles and for recent GPUs.
    call.args(["-nogpuinc", "-nogpulib", "-isystem", INCLUDE, "-include", sdk.header])
        .args((input.language == Language::Cuda).then_some("--cuda-feature=+ptx87"))
}

/// A shell script that does for a user what [`write_headers`] does here.
pub fn script() -> String {
    let write = |(name, text): &(&str, &str)| format!("cat >{INCLUDE}/{name} <<'END'\n{text}END\n");
    format!(
        "#!/bin/sh\n# Writes Cutaway's stand-ins for the headers of CUDA and HIP.\n\
         mkdir -p {INCLUDE}/hip {INCLUDE}/cutaway\n{}",
        String::from_iter(HEADERS.iter().map(write))
    )
}

/// Writes the headers that [`with_flags`] refers to.
pub fn write_headers(job: &Job) -> Result<(), Stop> {
    if Sdk::of(job.input().language).is_none_or(|sdk| sdk.folder.is_some()) {
        return Ok(());
    }
    HEADERS.iter().try_for_each(|(name, text)| job.write(&format!("{INCLUDE}/{name}"), text))
}

/// The flags without which a call would stop for want of device libraries or headers.
pub fn excuses(call: &Call) -> Vec<&'static str> {
    let has = |flag: &str| call.words().iter().any(|word| word == flag);
    let has_sdk = [&CUDA, &ROCM].iter().any(|sdk| {
        sdk.folder.as_ref().is_some_and(|it| has(&format!("{}={}", sdk.option, it.display())))
    });
    let actions = action::planned(call).map(|plan| plan.graph.actions).unwrap_or_default();
    let uses = |kind| actions.iter().any(|action| action.side.serves(kind));
    let needs_headers = !has_sdk && (uses(Kind::Cuda) || uses(Kind::Hip));
    let excuses =
        [("-nogpuinc", needs_headers), ("-nogpulib", needs_headers || uses(Kind::OpenMp))];
    excuses
        .into_iter()
        .filter(|&(flag, needed)| needed && !has(flag))
        .map(|(flag, _)| flag)
        .collect()
}
