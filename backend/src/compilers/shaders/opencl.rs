//! clang, for OpenCL C.

use cutaway_core::workspace::Language;

use super::{MODULE, tools};
use crate::compilers::{Family, Job, Stop};

pub const FAMILY: Family =
    Family { program: "clang", languages: &[Language::OpenCl], package: Some("clangxx"), compile };

fn compile(job: &mut Job) -> Result<(), Stop> {
    let call = (job.compiler().args(["--no-default-config", "--target=spirv64", "-x", "cl"]))
        .args(["-fno-discard-value-names", "-fno-crash-diagnostics"])
        .args(job.flags())
        .args(["-fno-color-diagnostics", "-c", "-o", MODULE, job.source()]);
    job.run(&call)?;
    tools::finish(job, &call)
}
