//! `-###`: each job's whole command, with every word quoted.
//!
//! Nothing marks a command's inputs and outputs, so they are told from how each tool is called: an
//! output follows `-o` or its like, and an input is a source or an earlier command's output.

use rustc_hash::FxHashSet;

use crate::driver::Name;
use crate::driver::args::words;
use crate::driver::file_type::FileType;
use crate::driver::jobs::{File, Job};
use crate::text::Diagnostic;

/// The options that are followed by an output, and those that are joined to one.
const BEFORE_OUTPUT: [&str; 4] = ["-o", "--output-file", "--create", "-output"];
const JOINED_TO_OUTPUT: [&str; 4] = ["-output=", "-outputs=", "-out:", "--create="];

/// Whether a text has a line of this form.
pub fn is_in(text: &str) -> bool {
    super::lines(text).any(|(_, line)| is_command(line))
}

fn is_command(line: &str) -> bool {
    let after_program = line.strip_prefix('"').and_then(|rest| rest.split_once('"'));
    after_program.is_some_and(|(_, rest)| rest.starts_with(" \""))
}

/// The jobs in a text.
pub fn read(text: &str) -> Result<Vec<Job>, Diagnostic> {
    let mut written = FxHashSet::default();
    let mut jobs = Vec::new();
    for (span, line) in super::lines(text).filter(|(_, line)| is_command(line)) {
        let place = |error: Diagnostic| Diagnostic { span, ..error };
        let words = words::commands(line).map_err(place)?.concat();
        jobs.push(job(words.into_iter().map(|word| word.text).collect(), &mut written));
    }
    super::connect(&mut jobs);
    Ok(jobs)
}

/// Assigns a run's commands to its jobs. One job may take several commands, and ends with the
/// one that writes its output. None if they do not fit.
pub fn deal(jobs: &[Job], commands: Vec<Job>) -> Option<Vec<Vec<Vec<String>>>> {
    let name = |job: &Job| match job.outputs.first() {
        Some(File::Path(path)) => Some(super::short_name(path)),
        _ => None,
    };
    let mut rest = commands.into_iter();
    let hands = jobs.iter().map(|job| {
        let wanted = name(job);
        let before_last =
            rest.as_slice().iter().position(|it| wanted.is_none() || name(it) == wanted)?;
        Some(rest.by_ref().take(before_last + 1).map(|it| it.command).collect())
    });
    hands.collect()
}

fn job(command: Vec<String>, written: &mut FxHashSet<Name>) -> Job {
    let after = |options: &[&str]| {
        let pair = command.windows(2).find(|pair| options.contains(&pair[0].as_str()));
        pair.map(|pair| Name::from(pair[1].as_str()))
    };
    let joined = |word: &'_ String| -> Vec<Name> {
        let list = JOINED_TO_OUTPUT.iter().find_map(|option| word.strip_prefix(option));
        list.into_iter().flat_map(|list| list.split(',')).map(Name::from).collect()
    };
    let outputs: Vec<Name> =
        after(&BEFORE_OUTPUT).into_iter().chain(command.iter().flat_map(joined)).collect();

    let mut inputs: Vec<Name> = Vec::new();
    let mut seen: FxHashSet<&str> = outputs.iter().map(|output| &**output).collect();
    for (before, word) in command.iter().zip(&command[1..]) {
        let is_named_only = matches!(before.as_str(), "-main-file-name" | "-MT" | "-include");
        let is_given = !word.starts_with('-') && !is_named_only && is_users(word);
        let made = word.split(['=', ',']).filter(|part| written.contains(*part));
        let files = made.chain(is_given.then_some(word.as_str()));
        inputs.extend(files.filter(|file| seen.insert(file)).map(Name::from));
    }
    written.extend(outputs.iter().cloned());

    let program = super::short_name(&command[0]);
    let mode = command.get(1).filter(|mode| mode.starts_with("-cc1"));
    Job {
        triple: after(&["-triple"]).unwrap_or_default(),
        arch: after(&["--gpu-name", "-arch", "-target-cpu"]),
        tool: mode.map_or(program.clone(), |mode| format!("{program} {mode}")).into(),
        inputs: inputs.into_iter().map(File::Path).collect(),
        outputs: outputs.into_iter().map(File::Path).collect(),
        command,
        ..Job::default()
    }
}

/// Whether a word is a file that the user gave, which the C runtime's start files are not.
fn is_users(word: &str) -> bool {
    let is_input = FileType::of_path(word).is_some() || word.ends_with(".a");
    is_input && !super::short_name(word).trim_start_matches(['S', 'r']).starts_with("crt")
}
