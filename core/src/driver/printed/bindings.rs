//! `-ccc-print-bindings`: one line for each job.
//!
//! ```text
//! # "x86_64-unknown-linux-gnu" - "GNU::Linker", inputs: ["a.o", (input arg)], output: "a.out"
//! ```

use crate::driver::Few;
use crate::driver::jobs::{File, Job};
use crate::text::Diagnostic;

const LINKER_OPTION: &str = "(input arg)";
const NOTHING: &str = "(nothing)";

/// Jobs, as clang prints them.
pub fn write(jobs: &[Job]) -> String {
    let line = |job: &Job| {
        let outputs = match list(&job.outputs) {
            one if job.outputs.len() == 1 => format!("output: {one}"),
            several => format!("outputs: [{several}] "),
        };
        format!(
            "# \"{}\" - \"{}\", inputs: [{}], {outputs}\n",
            job.triple,
            job.tool,
            list(&job.inputs)
        )
    };
    jobs.iter().map(line).collect()
}

fn list(files: &[File]) -> String {
    let each = files.iter().map(|file| match file {
        File::Path(path) => format!("\"{path}\""),
        File::LinkerOption => LINKER_OPTION.to_owned(),
        File::Nothing => NOTHING.to_owned(),
    });
    each.collect::<Vec<_>>().join(", ")
}

/// Whether a text has a line of this form.
pub fn is_in(text: &str) -> bool {
    super::lines(text).any(|(_, line)| is_binding(line))
}

fn is_binding(line: &str) -> bool {
    line.starts_with("# \"") && line.contains("\" - \"")
}

/// The jobs in a text.
pub fn read(text: &str) -> Result<Vec<Job>, Diagnostic> {
    let bindings = super::lines(text).filter(|(_, line)| is_binding(line));
    let jobs = bindings.map(|(span, line)| {
        job(line).ok_or_else(|| Diagnostic::error(span, "this binding cannot be read"))
    });
    let mut jobs = jobs.collect::<Result<Vec<_>, _>>()?;
    super::connect(&mut jobs);
    Ok(jobs)
}

fn job(line: &str) -> Option<Job> {
    let (triple, rest) = line.strip_prefix("# \"")?.split_once("\" - \"")?;
    let (tool, rest) = rest.split_once("\", inputs: [")?;
    let (inputs, outputs) = rest.rsplit_once("], output")?;
    let outputs = match outputs.strip_prefix("s: [") {
        Some(several) => several.strip_suffix(']')?,
        None => outputs.strip_prefix(": ")?,
    };
    let (inputs, outputs) = (files(inputs)?, files(outputs)?);
    Some(Job { triple: triple.into(), tool: tool.into(), inputs, outputs, ..Job::default() })
}

fn files(mut list: &str) -> Option<Few<File>> {
    let mut files = Few::new();
    while !list.is_empty() {
        let (file, rest) = if let Some(rest) = list.strip_prefix(LINKER_OPTION) {
            (File::LinkerOption, rest)
        } else if let Some(rest) = list.strip_prefix(NOTHING) {
            (File::Nothing, rest)
        } else {
            let (path, rest) = list.strip_prefix('"')?.split_once('"')?;
            (File::Path(path.into()), rest)
        };
        files.push(file);
        list = rest.trim_start_matches(", ");
    }
    Some(files)
}
