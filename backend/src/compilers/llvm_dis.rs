//! LLVM bitcode to text.

use cutaway_core::workspace::{Language, OutputKind};

use super::{Family, Job, Stop};

pub const FAMILY: Family = Family {
    program: "llvm-dis",
    languages: &[Language::Llvm],
    package: Some("llvm-tools"),
    compile,
};

fn compile(job: &mut Job) -> Result<(), Stop> {
    let call = job.compiler().args([job.source(), "-o", "-"]);
    let ir = job.run(&call)?;
    job.output("ir", "LLVM IR", OutputKind::Ir, ir, &call)
}
