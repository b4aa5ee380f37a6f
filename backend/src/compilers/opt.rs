//! LLVM IR through a pipeline of the user's, or from bitcode to text.

use cutaway_core::workspace::{Language, OutputKind};

use super::{Family, Job, Stop};

pub const FAMILY: Family =
    Family { program: "opt", languages: &[Language::Llvm], package: Some("llvm-tools"), compile };

fn compile(job: &mut Job) -> Result<(), Stop> {
    // `opt` would refuse a module that does not verify, which is one that people want to look at.
    let call = match job.flags() {
        [] => job.tool("llvm-dis")?,
        flags => job.compiler().args(flags).arg("-S"),
    };
    let call = call.args([job.source(), "-o", "-"]);
    let ir = job.run(&call)?;
    job.output("ir", "LLVM IR", OutputKind::Ir, ir, &call)
}
