//! glslang, for GLSL and HLSL.

use cutaway_core::shader::Target;
use cutaway_core::workspace::Language;

use super::{MODULE, tools};
use crate::compilers::{Family, Job, Stop, diagnostics};

pub const FAMILY: Family = Family {
    program: "glslang",
    languages: &[Language::Glsl, Language::Hlsl],
    package: Some("glslang"),
    compile,
};

fn compile(job: &mut Job) -> Result<(), Stop> {
    let Target { stage, entry } = Target::of(job.input());
    let is_client = |flag: &String| {
        ["-G", "-V", "--target-env", "--client"].iter().any(|it| flag.starts_with(it))
    };
    let client = (!job.flags().iter().any(is_client)).then_some(["--target-env", "vulkan1.3"]);
    let hlsl = (job.input().language == Language::Hlsl).then_some(["-D", "-e", &entry]);
    let call = (job.compiler().args(client.into_iter().flatten()))
        .args(hlsl.into_iter().flatten())
        .args(["-S", stage.id, "-g", "--quiet", "--error-column"])
        .args(job.flags())
        .args(["-o", MODULE, job.source()]);
    let ran = job.try_run(&call)?;
    let said = String::from_utf8_lossy(&ran.stdout).into_owned() + &ran.stderr;
    job.log(said.trim());
    for line in said.lines().filter_map(in_common_form) {
        diagnostics::read(&line).for_each(|message| job.report(message));
    }
    if ran.succeeded() { tools::finish(job, &call) } else { Err(Stop::Failed) }
}

/// Turns `ERROR: a.frag:4:2: 'x' : unknown` into `a.frag:4:2: error: 'x' : unknown`.
fn in_common_form(line: &str) -> Option<String> {
    let (severity, rest) = line.trim_end().split_once(": ")?;
    let severity = ["error", "warning"].into_iter().find(|it| severity.eq_ignore_ascii_case(it))?;
    if rest.ends_with("No code generated.") || rest.ends_with("compilation terminated") {
        return None;
    }
    Some(match rest.split_once(": ") {
        Some((place, message)) if place.ends_with(|last: char| last.is_ascii_digit()) => {
            format!("{place}: {severity}: {}", message.trim_start_matches("'' : ").trim())
        }
        _ => format!("{severity}: {rest}"),
    })
}
