//! Our own headers for CUDA and HIP, which stand in for a vendor's SDK that is not installed.

use std::collections::BTreeSet;
use std::path::Path;
use std::{fs, io};

use super::{Job, JobError};

/// Where they are written, in a job's folder or a user's.
pub const FOLDER: &str = ".cutaway/include";

macro_rules! header {
    ($name:literal) => {
        ($name, include_str!(concat!("headers/", $name)))
    };
}

const HEADERS: &[(&str, &str)] = &[
    header!("cooperative_groups.h"),
    header!("cooperative_groups/reduce.h"),
    header!("cuda_bf16.h"),
    header!("cuda_fp16.h"),
    header!("cuda_runtime.h"),
    header!("cutaway/amdgpu/atomics.h"),
    header!("cutaway/amdgpu/maths.h"),
    header!("cutaway/amdgpu/threads.h"),
    header!("cutaway/amdgpu/vectors.h"),
    header!("cutaway/bits.h"),
    header!("cutaway/groups.h"),
    header!("cutaway/host.h"),
    header!("cutaway/language.h"),
    header!("cutaway/maths.h"),
    header!("cutaway/narrow.h"),
    header!("cutaway/native_format.h"),
    header!("cutaway/overloads.h"),
    header!("cutaway/ptx/formats.h"),
    header!("cutaway/ptx/maths.h"),
    header!("cutaway/ptx/memory.h"),
    header!("cutaway/ptx/rounding.h"),
    header!("cutaway/ptx/threads.h"),
    header!("cutaway/shuffles.h"),
    header!("hip/hip_bf16.h"),
    header!("hip/hip_cooperative_groups.h"),
    header!("hip/hip_fp16.h"),
    header!("hip/hip_runtime.h"),
    header!("math_constants.h"),
    // Programs include these from habit. What they want of them is in the runtime's header.
    ("cuda.h", ""),
    ("cuda_profiler_api.h", ""),
    ("cuda_runtime_api.h", ""),
    ("device_functions.h", ""),
    ("device_launch_parameters.h", ""),
    ("hip/hip_runtime_api.h", ""),
    ("vector_functions.h", ""),
    ("vector_types.h", ""),
];

/// Writes them into a job's folder.
pub fn write(job: &Job) -> Result<(), JobError> {
    HEADERS.iter().try_for_each(|(name, text)| job.write(&format!("{FOLDER}/{name}"), text))
}

/// Writes them into any folder, which is then the one to search.
pub fn write_into(folder: &Path) -> io::Result<()> {
    for (name, text) in HEADERS {
        let file = folder.join(name);
        fs::create_dir_all(file.parent().unwrap_or(folder))?;
        fs::write(file, text)?;
    }
    Ok(())
}

/// A shell script that does for a user what [`write`] does here.
pub fn script() -> String {
    let folders = BTreeSet::from_iter(
        HEADERS.iter().filter_map(|(name, _)| name.rsplit_once('/')).map(|it| it.0),
    );
    let make = |folder: &str| format!("mkdir -p {FOLDER}/{folder}\n");
    let write = |(name, text): &(&str, &str)| format!("cat >{FOLDER}/{name} <<'END'\n{text}END\n");
    format!(
        "#!/bin/sh\n# Writes Cutaway's stand-ins for the headers of CUDA and HIP.\n{}{}",
        String::from_iter(folders.into_iter().map(make)),
        String::from_iter(HEADERS.iter().map(write))
    )
}
