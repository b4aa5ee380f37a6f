//! SPIRV-Tools: `spirv-opt` on a module, and `spirv-val` on whatever is shown.

use cutaway_core::formats::Module;
use cutaway_core::formats::spirv::binary::Binary;
use cutaway_core::formats::spirv::environment::Environment;
use cutaway_core::formats::spirv::input::{Input, parse};
use cutaway_core::formats::spirv::program::Program;
use cutaway_core::formats::spirv::{SpirvModule, debug};
use cutaway_core::shader::OPTIMISE;
use cutaway_core::text::{Lines, Severity};
use cutaway_core::workspace::{Encoding, Language, Message, Output, OutputKind, Position};

use super::MODULE;
use crate::compilers::family::Make;
use crate::compilers::verify::{self, Verifier};
use crate::compilers::{Call, Family, Job, JobError, Pipeline};

const OPTIMISED: &str = "optimised.spv";

/// Takes a module in any form. The user's flags are `spirv-opt`'s.
pub const FAMILY: Family = Family {
    package: Some("spirv-tools"),
    verify: Some(verify),
    ..family("spirv-opt", &[Language::Spirv], compile)
};

pub const PIPELINE: Pipeline = Pipeline {
    program: "spirv-opt",
    dump_flags: |_| vec!["--print-all".into()],
    loading_plugin: None,
    advising: None,
};

/// The family of a program that makes SPIR-V, whose passes are those of `spirv-opt`.
pub const fn family(
    program: &'static str,
    languages: &'static [Language],
    compile: Make,
) -> Family {
    Family { pipeline: Some(&PIPELINE), ..Family::new(program, languages, compile) }
}

fn compile(job: &mut Job) -> Result<(), JobError> {
    write_module(job)?;
    optimise(job, &assembling(job)?, job.flags())
}

fn verify(job: &mut Job) -> Result<Verifier, JobError> {
    let environment = Environment::of(&Program::new(write_module(job)?));
    let verifier = Verifier::new("spirv-val", validator(job, environment)?.arg(MODULE));
    Ok(Verifier { environment: Some(environment.to_string()), error_in, ..verifier })
}

fn error_in(line: &str) -> Option<String> {
    match complaint(line) {
        Some((severity, _, message)) => (severity == Severity::Error).then(|| message.to_owned()),
        None => verify::error_in(line),
    }
}

fn validator(job: &Job, environment: Environment) -> Result<Call, JobError> {
    let rules: &[&str] = match environment {
        Environment::Universal => &[],
        Environment::Vulkan => &["--target-env", "vulkan1.4", "--scalar-block-layout"],
    };
    Ok(job.tool("spirv-val")?.args(rules.iter().copied()))
}

/// Writes the source as a binary, whatever its form.
fn write_module(job: &mut Job) -> Result<Binary, JobError> {
    let binary = match Input::recognise(&job.read(job.source())?) {
        Some(Input::Words(binary)) => binary,
        Some(Input::Text(text)) => {
            let (parsed, lines) = (parse(&text), Lines::new(&text));
            for fault in &parsed.diagnostics {
                let (line, column) = lines.position(fault.span.start);
                let position = Some(Position { file: job.source().into(), line, column });
                job.report(Message {
                    severity: fault.severity,
                    message: fault.message.clone(),
                    position,
                });
            }
            parsed.diagnostics.is_empty().then_some(parsed.binary).ok_or(JobError::Failed)?
        }
        None => return Err(JobError::Refused("this is not SPIR-V".into())),
    };
    if let Some(fault) = &binary.fault {
        return Err(JobError::Refused(fault.to_string()));
    }
    job.write(
        MODULE,
        binary.to_words().into_iter().flat_map(u32::to_le_bytes).collect::<Vec<_>>(),
    )?;
    Ok(binary)
}

/// The command with which a user would make the same binary of the source.
fn assembling(job: &Job) -> Result<Call, JobError> {
    Ok(match job.input().files[0].encoding {
        Encoding::Utf8 => {
            job.tool("spirv-as")?.args(["--preserve-numeric-ids", job.source(), "-o", MODULE])
        }
        _ => Call::new("cp".into()).args([job.source(), MODULE]),
    })
}

/// Makes outputs of the module that `made` wrote, after `spirv-opt` if the user has asked for it.
pub fn finish(job: &mut Job, made: &Call) -> Result<(), JobError> {
    let flags = shlex::split(job.option(OPTIMISE).unwrap_or_default());
    let unbalanced = || JobError::Refused("the flags for spirv-opt have an unclosed quote".into());
    optimise(job, made, &flags.ok_or_else(unbalanced)?)
}

fn optimise(job: &mut Job, made: &Call, flags: &[String]) -> Result<(), JobError> {
    if flags.is_empty() {
        return show(job, "ir", "SPIR-V", MODULE, made);
    }
    let call = job.tool("spirv-opt")?.args(flags).args([MODULE, "-o", OPTIMISED]);
    let call = call.after(made.line()).running_pipeline();
    let ran = job.try_run(&call)?;
    job.log(&ran.stderr);
    if !ran.succeeded() {
        show(job, "ir", "SPIR-V", MODULE, made)?;
        let said = ran.stderr.lines().next().unwrap_or("it failed").trim_start_matches("error: ");
        return Err(JobError::Refused(format!("spirv-opt did not run: {said}")));
    }
    show(job, "ir", "after spirv-opt", OPTIMISED, &call)?;
    // What the optimiser was given need not be valid: HLSL is not, until it is legalised.
    job.output(Output::INPUT, "before spirv-opt", OutputKind::Ir, job.read(MODULE)?, made)
}

/// Adds a module as an output, with what the validator says of it. An invalid one is still shown.
fn show(job: &mut Job, name: &str, label: &str, file: &str, made: &Call) -> Result<(), JobError> {
    let bytes = job.read(file)?;
    job.output(name, label, OutputKind::Ir, bytes.clone(), made)?;
    let Some(module) = Input::recognise(&bytes).map(SpirvModule::open) else { return Ok(()) };
    let is_for_opengl =
        made.words().iter().any(|it| it.starts_with("-G") || it.starts_with("opengl"));
    let environment =
        if is_for_opengl { Environment::Universal } else { Environment::of(module.program()) };
    let Ok(validator) = validator(job, environment) else { return Ok(()) };
    let ran = job.try_run(&validator.arg(file))?;
    job.log(&ran.stderr);
    for complaint in ran.stderr.lines().filter_map(complaint) {
        report(job, name, &module, complaint);
    }
    Ok(())
}

/// Reads `error: line 8: …`. The number counts instructions from 1, and is 0 for the whole module.
fn complaint(line: &str) -> Option<(Severity, usize, &str)> {
    let (severity, rest) = line.split_once(": line ")?;
    let (number, message) = rest.split_once(": ")?;
    let severity = if severity == "error" { Severity::Error } else { Severity::Warning };
    Some((severity, number.parse().ok()?, message))
}

/// Puts a complaint on its instruction's line of the listing, and a note on its line of source.
fn report(job: &mut Job, output: &str, module: &SpirvModule, complaint: (Severity, usize, &str)) {
    let (severity, number, message) = complaint;
    let at = number.checked_sub(1).filter(|&at| at < module.program().instructions().len());
    let line = at.map(|at| Lines::new(module.text()).position(module.span(at).start).0);
    let position = line.map(|line| Position { file: output.into(), line, column: 0 });
    job.report(Message { severity, message: format!("spirv-val: {message}"), position });

    let attached = at.and_then(|at| debug::Attached::at(module.program(), at));
    let positions = attached.map(|it| it.positions(module.program())).unwrap_or_default();
    if let Some(source) = positions.iter().find(|it| *it.file == *job.source()) {
        let position = Some(Position { file: job.source().into(), line: source.line, column: 0 });
        let message = "the instruction that spirv-val refuses comes from here".into();
        job.report(Message { severity: Severity::Note, message, position });
    }
}
