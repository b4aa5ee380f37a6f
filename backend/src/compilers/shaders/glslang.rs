//! glslang, for GLSL and HLSL.
//!
//! GLSL for OpenGL looks much like GLSL for Vulkan, and only the compiler can tell them apart. So
//! unless the flags name a client, a source that Vulkan's rules refuse is tried under OpenGL's.

use std::cmp::Reverse;

use cutaway_core::shader::{Target, glsl, hlsl};
use cutaway_core::text::Severity;
use cutaway_core::workspace::{Language, Message};

use super::{MODULE, tools};
use crate::compilers::diagnostics::{self, ColumnUnit};
use crate::compilers::{Call, Family, Job, JobError};

pub const FAMILY: Family = Family {
    package: Some("glslang"),
    ..tools::family("glslang", &[Language::Glsl, Language::Hlsl], compile)
};

const VULKAN: [&str; 2] = ["--target-env", "vulkan1.3"];
/// SPIR-V needs the locations and bindings that OpenGL lets the linker choose.
const OPENGL: [&str; 3] = ["-G", "--auto-map-locations", "--auto-map-bindings"];
/// Drivers take these names in any version. glslang takes them in none that it makes SPIR-V of.
const OLD_SAMPLING: [&str; 3] =
    ["-Dtexture2D=texture", "-Dtexture3D=texture", "-DtextureCube=texture"];

fn compile(job: &mut Job) -> Result<(), JobError> {
    let has_client = names_client(job.flags());
    let mut attempt = Attempt::run(job, if has_client { &[] } else { &VULKAN })?;
    let source = &job.input().files[0].text;
    let may_be_opengl = job.input().language == Language::Glsl && !glsl::needs_vulkan(source);
    if !attempt.succeeded && !has_client && may_be_opengl {
        let mut flags = [OPENGL, OLD_SAMPLING].concat();
        if let Some(version) = glsl::raised_version(source) {
            flags.extend(["--glsl-version", version]);
        }
        let for_opengl = Attempt::run(job, &flags)?;
        if for_opengl.progress() > attempt.progress() {
            attempt = for_opengl;
        }
    }
    job.log(attempt.log.trim());
    for mut message in attempt.messages {
        diagnostics::recount_column(&mut message, ColumnUnit::Bytes, job.input());
        job.report(message);
    }
    if attempt.succeeded { tools::finish(job, &attempt.call) } else { Err(JobError::Failed) }
}

/// Whether flags choose between Vulkan and OpenGL. `--target-env spirv1.5` chooses only a version.
fn names_client(flags: &[String]) -> bool {
    let is_client = |flag: &String| ["-G", "-V", "--client"].iter().any(|it| flag.starts_with(it));
    let is_environment =
        |pair: &[String]| pair[0] == "--target-env" && !pair[1].starts_with("spirv");
    flags.iter().any(is_client) || flags.windows(2).any(is_environment)
}

/// One run of glslang.
struct Attempt {
    call: Call,
    succeeded: bool,
    log: String,
    messages: Vec<Message>,
}

impl Attempt {
    fn run(job: &mut Job, client: &[&str]) -> Result<Self, JobError> {
        let Target { stage, entry } = Target::of(job.input());
        let mut call = job.compiler().args(client.iter().copied());
        if job.input().language == Language::Hlsl {
            let is_old = hlsl::samples_as_direct3d_9(&job.input().files[0].text);
            // Resources without a `register` would otherwise all be at binding 0, and so alias.
            call = call
                .args(["-D", "-e", &entry, "--auto-map-bindings"])
                .args(is_old.then_some("--hlsl-dx9-compatible"));
        }
        let call = (call.args(["-S", stage.id, "-g", "--quiet", "--error-column"]))
            .args(job.flags())
            .args(["-o", MODULE, job.source()]);
        let ran = job.try_run(&call)?;
        let log = String::from_utf8_lossy(&ran.stdout).into_owned() + &ran.stderr;
        let common: String = log.lines().filter_map(in_common_form).collect();
        let messages = diagnostics::read(&common).take(diagnostics::MOST).collect();
        Ok(Self { call, succeeded: ran.succeeded(), log, messages })
    }

    /// How well it went, as a key to compare by: the later its first error, and the fewer, the better.
    fn progress(&self) -> (bool, (u32, u32), Reverse<usize>) {
        let errors = || self.messages.iter().filter(|it| it.severity == Severity::Error);
        let first = errors().find_map(|it| it.position.as_ref()).map(|at| (at.line, at.column));
        (self.succeeded, first.unwrap_or((u32::MAX, 0)), Reverse(errors().count()))
    }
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
            format!("{place}: {severity}: {}\n", message.trim_start_matches("'' : ").trim())
        }
        _ => format!("{severity}: {rest}\n"),
    })
}
