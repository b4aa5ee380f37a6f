//! What NVIDIA's assembler says of PTX. Only it knows the real registers, and so the spills.

use super::{Job, JobError};

const FILE: &str = "device.ptx";

/// Its command and its report, as comments for the end of a listing. There are none if the listing
/// is not PTX, or `ptxas` is not installed.
pub fn report(job: &mut Job, assembly: &str) -> Result<String, JobError> {
    let target = assembly.lines().find_map(|line| line.strip_prefix(".target sm_"));
    let Some((target, ptxas)) = target.zip(job.tool("ptxas").ok()) else {
        return Ok(String::new());
    };
    let arch = format!("-arch=sm_{}", target.split(',').next().unwrap_or_default().trim());
    let call = ptxas.args(["-v", &arch, FILE, "-o", "device.cubin"]);
    job.write(FILE, assembly)?;
    let mut said = (job.try_run(&call)?.stderr, call.line());
    // A call into another unit can be assembled only as relocatable code.
    if said.0.contains("Unresolved extern") {
        let call = call.arg("-c");
        said = (job.try_run(&call)?.stderr, call.line());
    }
    // With its time left out, the same input gives the same output.
    let lines = said.0.lines().filter(|line| !line.contains("Compile time"));
    Ok([&*said.1].into_iter().chain(lines).map(|line| format!("// {line}\n")).collect())
}
