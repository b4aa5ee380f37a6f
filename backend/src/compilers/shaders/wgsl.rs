//! naga, for WGSL. It is a library, so the hidden command `cutaway naga` stands in for its program.

use cutaway_core::shader::ENTRY;
use cutaway_core::workspace::Language;

use super::{MODULE, tools};
use crate::compilers::{Family, Job, JobError};

pub const FAMILY: Family = tools::family("naga", &[Language::Wgsl], compile);

fn compile(job: &mut Job) -> Result<(), JobError> {
    let entry = job.option(ENTRY).map(str::trim).filter(|entry| !entry.is_empty());
    let call = (job.compiler().args(entry.map(|entry| format!("--entry-point={entry}"))))
        .args(job.flags())
        .args([job.source(), MODULE]);
    job.run(&call)?;
    tools::finish(job, &call)
}
