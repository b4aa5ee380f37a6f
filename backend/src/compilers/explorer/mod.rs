//! A compilation, in the form in which Compiler Explorer's API gives it.

mod assembly;
mod execution;

use std::collections::BTreeMap;

use cutaway_core::text::Severity;
use cutaway_core::workspace::{Compilation, OutputKind};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use self::assembly::AssemblyLine;
pub use self::assembly::Filters;
use self::execution::ExecutionAnswer;
pub use self::execution::Run;
use super::diagnostics;

/// What a client has asked to be told.
#[derive(Clone, Serialize, Deserialize)]
pub struct Form {
    pub filters: Filters,
    pub skips_assembly: bool,
    /// What came of running the program, if that was asked for.
    pub run: Option<Run>,
    /// Whether the run is the whole answer, so that there is nothing to compile.
    pub is_executor: bool,
    /// Otherwise it is plain text.
    pub is_json: bool,
}

impl Form {
    /// The body of the answer, for a compilation of the file `source`.
    pub(super) fn body(
        &self,
        compilation: &Compilation,
        source: &str,
    ) -> serde_json::Result<Vec<u8>> {
        if let Some(run) = self.run.as_ref().filter(|_| self.is_executor) {
            let answer = ExecutionAnswer::new(run);
            return if self.is_json {
                serde_json::to_vec(&answer)
            } else {
                Ok(answer.text().into())
            };
        }
        let answer = CompileAnswer::new(compilation, source, self);
        if self.is_json { serde_json::to_vec(&answer) } else { Ok(answer.text().into_bytes()) }
    }
}

#[derive(Serialize, utoipa::ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct CompileAnswer {
    code: i32,
    stdout: Vec<StreamLine>,
    stderr: Vec<StreamLine>,
    asm: Vec<AssemblyLine>,
    /// The line of `asm`, from 1, that defines each label.
    label_definitions: BTreeMap<String, usize>,
    /// Always empty.
    tools: Vec<Value>,
    /// False after a failure, which may have been a limit's doing.
    ok_to_cache: bool,
    compilation_options: Vec<String>,
    /// What came of running the program, if that was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    exec_result: Option<ExecutionAnswer>,
}

#[derive(Serialize, utoipa::ToSchema)]
struct StreamLine {
    text: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    tag: Option<StreamTag>,
}

/// What a line says about a place in the source.
#[derive(Serialize, utoipa::ToSchema)]
struct StreamTag {
    file: String,
    line: u32,
    column: u32,
    text: String,
    /// 1 for a note, 2 for a warning, 3 for an error.
    severity: u8,
}

impl CompileAnswer {
    fn new(compilation: &Compilation, source: &str, form: &Form) -> Self {
        let texts = compilation.outputs_of(OutputKind::Assembly).filter(|_| !form.skips_assembly);
        let mut asm: Vec<_> =
            texts.flat_map(|it| assembly::lines(&it.text, source, form.filters)).collect();
        if !compilation.succeeded {
            asm = vec![AssemblyLine::plain("<Compilation failed>")];
        }
        let code = i32::from(!compilation.succeeded);
        let command = compilation.commands.last().and_then(|command| shlex::split(command));
        // What stands before `&&` prepares the compiler's own command.
        let command =
            command.and_then(|words| words.rsplit(|word| word == "&&").next().map(<[_]>::to_vec));
        Self {
            code,
            stdout: Vec::new(),
            stderr: standard_error(compilation),
            label_definitions: assembly::label_definitions(&asm),
            asm,
            tools: Vec::new(),
            ok_to_cache: compilation.succeeded,
            compilation_options: command.into_iter().flatten().skip(1).collect(),
            exec_result: form.run.as_ref().map(ExecutionAnswer::new),
        }
    }

    fn text(&self) -> String {
        let mut text = "# Compilation provided by Cutaway\n".to_owned();
        text.extend(self.asm.iter().flat_map(|line| [&line.text, "\n"]));
        if self.code != 0 {
            text += &format!("# Compiler exited with result code {}\n", self.code);
        }
        if !self.stderr.is_empty() {
            text += "Standard error:\n";
            text.extend(self.stderr.iter().flat_map(|line| [&line.text, "\n"]));
        }
        text.extend(self.exec_result.iter().flat_map(|run| ["\n".into(), run.text()]));
        text
    }
}

/// The log, and then what the server had to add, such as that a limit was reached.
fn standard_error(Compilation { log, diagnostics, .. }: &Compilation) -> Vec<StreamLine> {
    let ours = diagnostics.last().filter(|said| !log.contains(&said.message));
    log.lines().chain(ours.map(|said| said.message.as_str())).map(StreamLine::new).collect()
}

impl StreamLine {
    fn new(text: &str) -> Self {
        let tag = diagnostics::read(text).next().and_then(|said| {
            let at = said.position?;
            let severity = match said.severity {
                Severity::Note => 1,
                Severity::Warning => 2,
                Severity::Error => 3,
            };
            let text = format!("{}: {}", said.severity, said.message);
            Some(StreamTag { file: at.file, line: at.line, column: at.column, text, severity })
        });
        Self { text: text.to_owned(), tag }
    }
}
