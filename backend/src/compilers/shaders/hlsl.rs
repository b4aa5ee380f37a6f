//! DXC and Slang, for HLSL where they are installed.

use cutaway_core::shader::Target;
use cutaway_core::workspace::Language;

use super::{MODULE, tools};
use crate::compilers::diagnostics::{self, ColumnUnit};
use crate::compilers::{Family, Job, JobError};

pub const DXC: Family = tools::family("dxc", &[Language::Hlsl], dxc);

pub const SLANG: Family = tools::family("slangc", &[Language::Hlsl], slang);

fn dxc(job: &mut Job) -> Result<(), JobError> {
    let Target { stage, entry } = Target::of(job.input());
    let call = (job.compiler().args(["-spirv", "-fspv-target-env=vulkan1.3", "-fspv-debug=line"]))
        .args(["-T", &format!("{}_6_6", stage.profile), "-E", &entry])
        .args(job.flags())
        .args(["-Fo", MODULE, job.source()]);
    job.run(&call)?;
    tools::finish(job, &call)
}

/// Slang optimises by loading `spirv-opt` as a library, which not every installation has.
fn slang(job: &mut Job) -> Result<(), JobError> {
    let Target { stage, entry } = Target::of(job.input());
    let call =
        (job.compiler().args(["-lang", "hlsl", job.source(), "-target", "spirv", "-O0", "-g1"]))
            .args(["-entry", &entry, "-stage", stage.hlsl])
            .args(job.flags())
            .args(["-o", MODULE]);
    let ran = job.try_run(&call)?;
    job.log(&ran.stderr);
    for mut message in diagnostics::read(&in_common_form(&ran.stderr)).take(diagnostics::MOST) {
        diagnostics::recount_column(&mut message, ColumnUnit::Characters, job.input());
        job.report(message);
    }
    if ran.succeeded() { tools::finish(job, &call) } else { Err(JobError::Failed) }
}

/// Slang writes `error[E30015]: undefined identifier`, and ` --> a.hlsl:1:20` on the next line.
fn in_common_form(log: &str) -> String {
    let rewrite = |(line, next): (&str, &str)| {
        let (head, message) = line.split_once("]: ")?;
        let place = next.trim_start().strip_prefix("--> ").unwrap_or("slangc");
        Some(format!("{place}: {}: {message}\n", head.split_once('[')?.0))
    };
    log.lines().zip(log.lines().skip(1).chain([""])).filter_map(rewrite).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn slangs_places_join_their_messages() {
        let log = "error[E30015]: undefined identifier\n --> a.hlsl:1:20\n  |\nwarning[E1]: odd";
        let expected = "a.hlsl:1:20: error: undefined identifier\nslangc: warning: odd\n";
        assert_eq!(in_common_form(log), expected);
    }
}
