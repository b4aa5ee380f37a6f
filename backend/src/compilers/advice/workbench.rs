//! The real tools, as the advisor uses them. Each run keeps its files in a folder of its own.

use std::fs;
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use cutaway_advisor::{Compiled, Compiler, Printed, Run, ToolError};
use cutaway_core::workspace::{File, Language};
use tempfile::TempDir;

use super::Advising;
use crate::compilers::Call;

/// The folders of a run, as the commands that users are shown have them.
const REMARKS: &str = "remarks";
const DUMPS: &str = "dumps";

/// Without this, the inliner stops counting at its threshold, and its remarks give that partial sum.
/// clang's `-Rpass-missed=inline` has the same effect.
const FULL_COSTS: &str = "-inline-cost-full";

pub struct Workbench {
    pub advising: &'static Advising,
    /// Prints the unit's module on standard output.
    pub call: Call,
    pub opt: Option<PathBuf>,
    pub language: Language,
    pub flags: Vec<String>,
    /// The unit comes first.
    pub files: Vec<File>,
    /// Where the runs' folders go. It is an absolute path.
    pub scratch: PathBuf,
    /// Gives a call its environment.
    pub command: fn(&Call) -> Command,
}

impl Workbench {
    fn folder(&self) -> io::Result<TempDir> {
        tempfile::Builder::new().prefix(".cutaway-run-").tempdir_in(&self.scratch)
    }

    /// The call for a run, with its outputs in these two folders.
    fn call(&self, run: &Run, remarks: &Path, dumps: &Path) -> Call {
        let Advising { remark_flags, llvm_flags, debug_flags, .. } = self.advising;
        let dumping = run.dump_after.into_iter().flat_map(|pass| {
            [format!("-print-after={pass}"), format!("-ir-dump-directory={}", dumps.display())]
        });
        (self.call.clone().args(&run.flags))
            .args(debug_flags(self.language).iter().copied())
            .args(remark_flags(&remarks.to_string_lossy(), run.passes))
            .args(dumping.chain([FULL_COSTS.to_owned()]).flat_map(llvm_flags))
    }

    /// A call that reads the edited files of a run, from copies in its folder.
    fn substituted(&self, mut call: Call, run: &Run, folder: &Path) -> Result<Call, ToolError> {
        for (file, number) in run.files.iter().zip(0..) {
            let path = folder.join(number.to_string());
            fs::write(&path, &file.text)?;
            let log = format!("an edit of {} cannot be tried", file.name);
            call = (self.advising.substituting)(call, &file.name, &path)
                .ok_or(ToolError::Failed { log })?;
        }
        Ok(call)
    }
}

/// What a call writes to its two streams. `command` gives it its environment.
pub fn output(command: fn(&Call) -> Command, call: &Call) -> Result<[String; 2], ToolError> {
    let output = call.redirect(command(call))?.output()?;
    let [stdout, stderr] =
        [output.stdout, output.stderr].map(|it| String::from_utf8_lossy(&it).into_owned());
    match output.status.success() {
        true => Ok([stdout, stderr]),
        false => Err(ToolError::Failed { log: format!("{stderr}{}", output.status) }),
    }
}

impl Compiler for Workbench {
    fn language(&self) -> Language {
        self.language
    }

    fn flags(&self) -> &[String] {
        &self.flags
    }

    fn files(&self) -> &[File] {
        &self.files
    }

    fn compile(&self, run: &Run) -> Result<Compiled, ToolError> {
        let folder = self.folder()?;
        let [remarks, dumps] = [REMARKS, DUMPS].map(|name| folder.path().join(name));
        [&remarks, &dumps].into_iter().try_for_each(fs::create_dir)?;
        let call = self.substituted(self.call(run, &remarks, &dumps), run, folder.path())?;
        let [module, _] = output(self.command, &call)?;
        let shown = self.call(run, REMARKS.as_ref(), DUMPS.as_ref());
        Ok(Compiled {
            module,
            remarks: texts_in(&remarks)?.concat(),
            dump: texts_in(&dumps)?.pop(),
            command: shown.after(format!("mkdir -p {REMARKS}")).line(),
        })
    }

    fn assemble(&self, run: &Run) -> Result<Printed, ToolError> {
        let Advising { assembling, debug_flags, .. } = self.advising;
        let call =
            self.call.clone().args(&run.flags).args(debug_flags(self.language).iter().copied());
        let call =
            assembling(call).ok_or(ToolError::Failed { log: "there is no assembly".into() })?;
        let folder = self.folder()?;
        let [stdout, stderr] =
            output(self.command, &self.substituted(call.clone(), run, folder.path())?)?;
        Ok(Printed { stdout, stderr, command: call.line() })
    }

    fn dump_syntax(&self, read: &mut dyn FnMut(&mut dyn BufRead)) -> Result<(), ToolError> {
        let call = self.call.clone().args(self.advising.syntax_flags.iter().copied());
        let mut command = call.redirect((self.command)(&call))?;
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
        if let Some(dump) = child.stdout.take() {
            read(&mut BufReader::with_capacity(1 << 16, dump));
        }
        let status = child.wait()?;
        if status.success() { Ok(()) } else { Err(ToolError::Failed { log: status.to_string() }) }
    }

    fn opt(&self, module: &str, arguments: &[&str]) -> Result<Printed, ToolError> {
        let program = self.opt.clone().ok_or(ToolError::Missing { program: "opt" })?;
        let folder = self.folder()?;
        let input = folder.path().join("module.ll");
        fs::write(&input, module)?;
        let call = Call::new(program).args(arguments.iter().copied());
        let [stdout, stderr] = output(self.command, &call.clone().reading(input))?;
        Ok(Printed { stdout, stderr, command: call.line() })
    }
}

/// The files of a folder, in the order of their names.
fn texts_in(folder: &Path) -> io::Result<Vec<String>> {
    let mut paths: Vec<_> =
        fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<_>>()?;
    paths.sort();
    paths.iter().map(|path| Ok(String::from_utf8_lossy(&fs::read(path)?).into_owned())).collect()
}
