//! clang, for OpenCL C.

use cutaway_core::workspace::Language;

use super::{MODULE, tools};
use crate::compilers::{Family, Job, JobError};

pub const FAMILY: Family =
    Family { package: Some("clangxx"), ..tools::family("clang", &[Language::OpenCl], compile) };

fn compile(job: &mut Job) -> Result<(), JobError> {
    let call = (job.compiler().args(["--no-default-config", "--target=spirv64", "-x", "cl"]))
        .args(["-fno-discard-value-names", "-fno-crash-diagnostics"])
        .args(job.flags())
        .args(["-fno-color-diagnostics", "-c", "-o", MODULE, job.source()]);
    job.run(&call)?;
    tools::finish(job, &call)
}
