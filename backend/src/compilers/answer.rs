//! Answers a request through its family's hooks. An extra is as a rule one more run of the command
//! that made the module.

use cutaway_advisor::Simulator;
use cutaway_core::advice::Trials;
use cutaway_core::workspace::{Emit, FixScope, ModuleId, Output, OutputKind, ToolAnalysis, Want};

use super::mca::Mca;
use super::{Call, Job, JobError, advice, included, ptxas, timeline, verify};

/// Gives the job the outputs that its request wants.
pub fn make(job: &mut Job) -> Result<(), JobError> {
    let (family, want) = (job.family(), &job.request().want);
    if let Some(module) = want.module()
        && job.input().find_unit(module).is_none()
    {
        return Err(JobError::no_module(module));
    }
    match want {
        Want::Compile => compile(job),
        Want::Action(action) => {
            family.action.ok_or_else(|| family.lacks("outputs of driver actions"))?(job, *action)
        }
        Want::Timeline { module, function, machine } => {
            let call = if *machine { assembler(job, module)? } else { maker(job, module)? };
            timeline::make(job, &call, function, *machine)
        }
        Want::Assembly(module) => assembly(job, module, ""),
        Want::IntelAssembly(module) => assembly(job, module, family.intel_flags),
        Want::Advice(module) => advise(job, module, &FixScope::Nothing),
        Want::Fixes { module, subject } => advise(job, module, &subject.clone().into()),
        Want::Cost { module, cpu, fixes } => cost(job, module, cpu, fixes),
        Want::Profile(module) => {
            let call = maker(job, module)?;
            advice::read_counters(job, module, &call)
        }
        Want::Module(module) => one_module(job, module),
        Want::Phases => family.phases.ok_or_else(|| family.lacks("list of phases"))?(job),
        Want::Headers => {
            let script = family.headers.ok_or_else(|| family.lacks("headers"))?();
            job.answer("headers", OutputKind::Text, script.into(), &job.compiler())
        }
        Want::File(path) => included::make(job, path),
        Want::Verify => verify::make(job),
        Want::Analysis(analysis) => tool_analysis(job, *analysis),
    }
}

fn compile(job: &mut Job) -> Result<(), JobError> {
    let family = job.family();
    if job.emit() == Emit::Assembly && family.assembly.is_none() {
        return Err(family.lacks("assembly"));
    }
    (family.compile)(job)?;
    // The flags may have changed since the action was chosen, which is no fault of the source's.
    match family.action.zip(job.request().shown_action).map(|(make, action)| make(job, action)) {
        None | Some(Err(JobError::Failed | JobError::Refused(_))) => Ok(()),
        Some(outcome) => outcome,
    }
}

fn assembly(job: &mut Job, module: &ModuleId, flags: &str) -> Result<(), JobError> {
    let call = match job.family().through_llc {
        Some(emitter) => emitter(job, module)?,
        None => assembler(job, module)?,
    };
    let call = call.args(flags.split_whitespace());
    let text = String::from_utf8_lossy(&job.run(&call)?).into_owned();
    let text = job.without_folder(&text) + &ptxas::report(job, &text)?;
    job.answer("assembly", OutputKind::Assembly, text.into(), &call)
}

fn advise(job: &mut Job, module: &ModuleId, wanted: &FixScope) -> Result<(), JobError> {
    if let Some(reporter) = &job.family().report {
        let (report, call) = (reporter.report)(job, module)?;
        return advice::answer(job, wanted, (report, Trials::default()), &call);
    }
    let call = maker(job, module)?;
    advice::make(job, module, call, wanted)
}

fn cost(job: &mut Job, module: &ModuleId, cpu: &str, fixes: &FixScope) -> Result<(), JobError> {
    let (mca, call) = (Mca::of(job)?, maker(job, module)?);
    let run = |text: &str, flags: &[String]| mca.run(text, flags);
    let simulator = Simulator { run: &run, cpu, deadline: Some(job.halfway()) };
    let costs = match &job.family().report {
        Some(reporter) => (reporter.estimate)(job, module, simulator)?,
        None => advice::estimate(job, module, &call, simulator, fixes)?,
    };
    job.note_commands(costs.commands.clone());
    let json = serde_json::to_vec(&costs).map_err(std::io::Error::from)?;
    job.answer("cost", OutputKind::Text, json, &call)
}

fn one_module(job: &mut Job, module: &ModuleId) -> Result<(), JobError> {
    if let Some(emitter) = job.family().ir {
        let call = emitter(job, module)?;
        let text = job.run(&call)?;
        let text = job.without_folder(&String::from_utf8_lossy(&text));
        return job.answer("module", OutputKind::Ir, text.into(), &call);
    }
    let (output, call) = compiled(job, module)?;
    job.answer("module", OutputKind::Ir, output.bytes().unwrap_or_default().into_owned(), &call)?;
    if output.capabilities.assembly && job.family().through_llc.is_some() {
        job.offer_llc();
    }
    Ok(())
}

fn tool_analysis(job: &mut Job, analysis: ToolAnalysis) -> Result<(), JobError> {
    let family = job.family();
    let lacking = || family.lacks(&format!("analysis `{}`", analysis.name()));
    let call = family.analyse.ok_or_else(lacking)?(job, analysis)?;
    let ran = job.try_run(&call)?;
    if !ran.succeeded() {
        job.log(&ran.stderr);
        return Err(JobError::Failed);
    }
    // `opt` prints its analyses to standard error.
    let report = if analysis == ToolAnalysis::Throughput { ran.stdout } else { ran.stderr.into() };
    job.answer(analysis.name(), OutputKind::Text, report, &call)
}

/// The command that makes a module.
fn maker(job: &mut Job, module: &ModuleId) -> Result<Call, JobError> {
    match job.family().ir {
        Some(emitter) => emitter(job, module),
        None => Ok(compiled(job, module)?.1),
    }
}

/// The command that goes on to a module's assembly.
fn assembler(job: &mut Job, module: &ModuleId) -> Result<Call, JobError> {
    let family = job.family();
    family.assembly.ok_or_else(|| family.lacks("assembly"))?(job, module)
}

/// Finds a module and its command by compiling as usual, which most tools do in no time.
fn compiled(job: &mut Job, module: &ModuleId) -> Result<(Output, Call), JobError> {
    let outcome = (job.family().compile)(job);
    match (job.forget_outputs(&module.to_string()), outcome) {
        (Some(found), Ok(())) => Ok(found),
        // The pipeline has made this module, so what failed was a later step.
        (Some(found), Err(JobError::Failed | JobError::Refused(_))) if found.1.runs_pipeline => {
            Ok(found)
        }
        (_, Err(error)) => Err(error),
        (None, Ok(())) => Err(JobError::no_module(module)),
    }
}
