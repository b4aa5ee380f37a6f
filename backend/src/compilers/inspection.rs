//! Compiles a project's unit where it is, to learn what it includes and what became of its loops.
//!
//! The source and the flags are those of the build, never a request's.
//! Under `cutaway open` it is a job in the sandbox, which may read the project and not write to it.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{fs, io};

use cutaway_advisor::survey::{self, Outputs};
use cutaway_advisor::{ToolError, heat, remarks};
use cutaway_core::advice::Survey;
use cutaway_core::heat::Profile;
use cutaway_core::view::function::direct_path;
use cutaway_core::workspace::File;
use serde::{Deserialize, Serialize};

use super::advice::Workbench;
use super::sysroot::Headers;
use super::{Call, advice, clang, lacking};
use crate::project::{Unit, dependencies};

/// What is asked about a unit.
#[derive(Serialize, Deserialize)]
pub struct Inspection {
    pub clang: PathBuf,
    pub opt: Option<PathBuf>,
    /// The folder that the unit's paths start from.
    pub root: PathBuf,
    pub unit: Unit,
    pub depth: Depth,
}

/// How much an [`Inspection`] finds out.
#[derive(Clone, Serialize, Deserialize)]
pub enum Depth {
    /// The unit is only preprocessed.
    Headers,
    /// It is compiled for its loops, and once more if there is a `.profdata` to read.
    Survey { counters: Option<File> },
}

/// What an [`Inspection`] finds.
#[derive(Default, Serialize, Deserialize)]
pub struct Findings {
    /// The unit's flags that clang takes, as words.
    pub flags: Vec<String>,
    /// Those that it lacks.
    pub dropped: Vec<String>,
    /// The files that the unit reads, or would if they existed.
    pub included: Vec<PathBuf>,
    pub survey: Survey,
    /// What the counters say of the unit, or why they could not be read.
    pub counts: Option<Result<Profile, String>>,
    /// The first error, if a survey was wanted and the unit does not compile.
    pub failure: Option<String>,
}

/// An inspection in progress.
struct Inspector<'a> {
    inspection: &'a Inspection,
    /// An absolute path.
    scratch: &'a Path,
    command: fn(&Call) -> Command,
    findings: Findings,
}

impl Inspection {
    /// `scratch` is an empty folder, by its absolute path. `command` gives a call its environment.
    pub fn carry_out(&self, scratch: &Path, command: fn(&Call) -> Command) -> io::Result<Findings> {
        let findings = Findings { flags: self.unit.flags.words.clone(), ..Findings::default() };
        let mut inspector = Inspector { inspection: self, scratch, command, findings };
        let outcome = match &self.depth {
            Depth::Headers => inspector.try_flags(),
            Depth::Survey { .. } => inspector.survey(),
        };
        match (outcome, &self.depth) {
            (Ok(()), Depth::Headers) => {}
            (Ok(()), Depth::Survey { counters }) => {
                let read = |file| inspector.read_counters(file).map_err(|it| it.to_string());
                return Ok(Findings { counts: counters.as_ref().map(read), ..inspector.findings });
            }
            (Err(ToolError::Io(error)), _) => return Err(error),
            (Err(error), _) => inspector.findings.failure = Some(error.to_string()),
        }
        inspector.list_headers();
        Ok(inspector.findings)
    }
}

impl Inspector<'_> {
    fn clang(&self) -> Call {
        let Inspection { clang, root, unit, .. } = self.inspection;
        let headers = Headers::find(clang, &self.findings.flags, &[&unit.name]);
        let call = headers.added_to(clang::without_settings(Call::new(clang.clone())));
        call.args(clang::including_sources(&self.findings.flags))
            .args(headers.system_flags())
            .args(["-fno-color-diagnostics", "-fno-crash-diagnostics", "-Qunused-arguments"])
            .inside(root.clone())
    }

    /// Runs clang, again and again without the flags that it lacks, and returns its standard output.
    fn run_dropping_flags(&mut self, arguments: &[String]) -> Result<String, ToolError> {
        loop {
            let outcome = advice::output(self.command, &self.clang().args(arguments));
            let (Ok([_, log]) | Err(ToolError::Failed { log })) = &outcome else {
                return outcome.map(|[stdout, _]| stdout);
            };
            let lacking = lacking::take(&mut self.findings.flags, log, |_| true);
            let is_over = outcome.is_ok() || lacking.is_empty();
            self.findings.dropped.extend(lacking);
            if is_over {
                return outcome.map(|[stdout, _]| stdout);
            }
        }
    }

    /// Has clang judge the flags on an empty source. While it lists headers, it gives no warnings.
    fn try_flags(&mut self) -> Result<(), ToolError> {
        let language = self.inspection.unit.language.id();
        let arguments = ["-E", "-o", "/dev/null", "-x", language, "/dev/null"];
        self.run_dropping_flags(&arguments.map(String::from)).map(drop)
    }

    /// If this fails, the compile that needs the headers will say why.
    fn list_headers(&mut self) {
        let call = self.clang().args(["-M", "-MG", "-MF", "-", "-o", "/dev/null"]);
        if let Ok([rule, _]) = advice::output(self.command, &call.arg(self.source())) {
            self.findings.included = dependencies::prerequisites(&rule);
        }
    }

    /// The unit's path, such that it cannot be taken for a flag.
    fn source(&self) -> String {
        let name = &self.inspection.unit.name;
        if name.starts_with(['-', '@']) { format!("./{name}") } else { name.clone() }
    }

    fn survey(&mut self) -> Result<(), ToolError> {
        let [module, record, rule] = ["module.ll", "remarks.yaml", "headers.d"]
            .map(|name| self.scratch.join(name).to_string_lossy().into_owned());
        let record_file = format!("-foptimization-record-file={record}");
        let passes = format!("-foptimization-record-passes={}", remarks::pattern(survey::PASSES));
        let lines = ["-gline-tables-only", "-gcolumn-info", "-fdebug-compilation-dir=."];
        let outputs = ["-fno-discard-value-names", "-S", "-emit-llvm", "-o", &module];
        let beside = [&*record_file, &passes, "-MD", "-MF", &rule, &self.source()];
        let arguments = lines.into_iter().chain(outputs).chain(beside).map(String::from);
        self.run_dropping_flags(&Vec::from_iter(arguments))?;

        let read = |path: &str| fs::read(path).map(|it| String::from_utf8_lossy(&it).into_owned());
        let (remarks, text) = (read(&record).unwrap_or_default(), read(&module)?);
        let frequencies = self.estimate_frequencies(&module).unwrap_or_default();
        let outputs = Outputs { module: &text, remarks: &remarks, frequencies: &frequencies };
        self.findings.survey = survey::read(&outputs, &|path| self.name_in_project(path));
        self.findings.included = dependencies::prerequisites(&read(&rule)?);
        Ok(())
    }

    fn read_counters(&self, counters: &File) -> Result<Profile, ToolError> {
        let path = self.scratch.join("counters.profdata");
        fs::write(&path, counters.bytes().unwrap_or_default())?;
        let printing = ["-fno-discard-value-names", "-S", "-emit-llvm", "-o", "-"];
        let workbench = Workbench {
            advising: &clang::ADVISING,
            call: self.clang().args(printing).arg(self.source()),
            opt: self.inspection.opt.clone(),
            language: self.inspection.unit.language,
            flags: self.findings.flags.clone(),
            files: Vec::new(),
            scratch: self.scratch.to_owned(),
            command: self.command,
        };
        heat::read_counters(&workbench, &counters.name, &path.to_string_lossy())
    }

    /// Without `opt`, the loops have no weights.
    fn estimate_frequencies(&self, module: &str) -> Option<String> {
        let call = Call::new(self.inspection.opt.clone()?);
        let call = call.args(["-passes=print<block-freq>", "-disable-output", "-disable-verify"]);
        advice::output(self.command, &call.arg(module)).ok().map(|[_, report]| report)
    }

    /// The project's own paths are relative, and a library's are absolute.
    fn name_in_project(&self, path: &str) -> Option<String> {
        let path = Path::new(path);
        let own = path.strip_prefix(&self.inspection.root).unwrap_or(path);
        own.is_relative().then(|| direct_path(&own.to_string_lossy()).into_owned())
    }
}
