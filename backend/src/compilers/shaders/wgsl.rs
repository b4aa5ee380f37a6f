//! naga, for WGSL. It is a library, so the hidden command `cutaway naga` stands in for its program.

use cutaway_core::shader::ENTRY;
use cutaway_core::workspace::Language;

use super::{MODULE, tools};
use crate::compilers::{Family, Job, Stop};

pub const FAMILY: Family =
    Family { program: "naga", languages: &[Language::Wgsl], package: None, compile };

fn compile(job: &mut Job) -> Result<(), Stop> {
    let entry = job.option(ENTRY).map(str::trim).filter(|entry| !entry.is_empty());
    let call = (job.compiler().args(entry.map(|entry| format!("--entry-point={entry}"))))
        .args(job.flags())
        .args([job.source(), MODULE]);
    job.run(&call)?;
    tools::finish(job, &call)
}
