//! The strings that stand for modules, extras and requests in links and in the API.
//!
//! They are written and read here, and nowhere else.
//!
//! | Of | Examples |
//! | --- | --- |
//! | A [`ModuleId`] | `ir`, `ir:sm_70`, `ir:sm_70@b.cu`, `ir:input`, `ir:llvm`, `action` |
//! | An [`Extra`] | `assembly ir`, `passes ir:sm_70 saxpy`, `module ir -with clang-20 -- -O2` |
//! | A [`Subject`] | `loop 14:3 a.c`, `indirect-call 9:12 lib/b.cpp`, `noalias out scale` |
//! | A [`CompileRequest`] | An [`Input`] with the options `extra`, `action`, `action-only` or `output` |

use std::fmt;

use super::request::Overrides;
use super::{
    Compilation, CompileRequest, Emit, Extra, FixScope, Input, ModuleId, ModuleRole, Output,
    Position, Question, Subject, ToolAnalysis, Variant, Want,
};

/// The option that holds the number of a driver action, whose outputs are added to a compile's.
pub const ACTION_OPTION: &str = "action";
/// With this option too, the compile's usual outputs are left out.
const ACTION_ONLY_OPTION: &str = "action-only";
/// The option that names the extra to make in place of the usual outputs.
const EXTRA_OPTION: &str = "extra";
/// The option that holds an [`Emit`].
const OUTPUT_OPTION: &str = "output";

/// The name of the output that holds what a driver action made.
pub const ACTION_OUTPUT: &str = "action";

const IR: &str = "ir";
const ASSEMBLY: &str = "assembly";

const NO_ALIAS: &str = "noalias";

const BEFORE_COMPILER: &str = " -with ";
const BEFORE_FLAGS: &str = " -- ";

/// Why an input's options do not make a request.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "each is described by its message")]
pub enum RequestError {
    #[error("there is no extra `{word}`; there are {}", extra_words())]
    UnknownExtra { word: String },
    #[error("the extra `{word}` is written as `{word} {operands}`")]
    Operands { word: String, operands: &'static str },
    #[error("`{name}` is not the name of a module, such as `ir`, `ir:sm_70` or `ir@b.c`")]
    UnknownModule { name: String },
    #[error("the option `action` must be an action's number, and is `{value}`")]
    ActionNumber { value: String },
    #[error("the option `action-only` needs the option `action`")]
    NoAction,
    #[error("the option `output` must be `ir` or `assembly`, and is `{value}`")]
    UnknownOutput { value: String },
}

impl ModuleId {
    /// The module that an output holds, or that an extra goes with.
    pub fn of(output: &Output) -> Self {
        match read_extra(&output.name) {
            Ok((want, _)) => want.module().cloned().unwrap_or_default(),
            Err(_) => Self::named(&output.name),
        }
    }

    /// The module whose output has this name.
    pub fn named(name: &str) -> Self {
        let (side, unit) = split_off(name, "@");
        let role = match side.split_once(':') {
            None if side == IR => ModuleRole::Host,
            None if name == ACTION_OUTPUT => ModuleRole::Action,
            Some((IR, "input")) => ModuleRole::ToolInput,
            Some((IR, "llvm")) => ModuleRole::Translated,
            Some((IR, arch)) if !arch.is_empty() => ModuleRole::Device(arch.to_owned()),
            _ => return ModuleRole::Unknown(name.to_owned()).into(),
        };
        Self { role, unit }
    }

    /// The name of an output that takes this module's place, such as `assembly:sm_70`.
    pub fn name_with_stem(&self, stem: &str) -> String {
        let side = match &self.role {
            ModuleRole::Host => stem.to_owned(),
            ModuleRole::Device(arch) => format!("{stem}:{arch}"),
            ModuleRole::ToolInput => format!("{stem}:input"),
            ModuleRole::Translated => format!("{stem}:llvm"),
            ModuleRole::Action => ACTION_OUTPUT.to_owned(),
            ModuleRole::Unknown(name) => name.clone(),
        };
        match &self.unit {
            Some(unit) => format!("{side}@{unit}"),
            None => side,
        }
    }
}

impl fmt::Display for ModuleId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name_with_stem(IR))
    }
}

impl Output {
    /// What its name starts with, before any side or unit.
    pub(super) fn stem(&self) -> &str {
        self.name.split([':', '@']).next().unwrap_or_default()
    }
}

impl Subject {
    /// The subject with this name.
    pub fn named(name: &str) -> Option<Self> {
        let (word, rest) = name.split_once(' ')?;
        let (first, last) = rest.split_once(' ')?;
        if word == NO_ALIAS {
            return Some(Self::NoAlias { function: last.to_owned(), parameter: first.to_owned() });
        }
        let question = Question::ALL.into_iter().find(|question| question.id() == word)?;
        let (line, column) = first.split_once(':')?;
        let (file, line, column) = (last.to_owned(), line.parse().ok()?, column.parse().ok()?);
        Some(Self::At { question, position: Position { file, line, column } })
    }
}

impl fmt::Display for Subject {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::At { question, position: Position { file, line, column } } => {
                write!(f, "{} {line}:{column} {file}", question.id())
            }
            Self::NoAlias { function, parameter } => write!(f, "{NO_ALIAS} {parameter} {function}"),
        }
    }
}

impl Extra {
    /// The extra with this name. One that changes the compiler alone is no [`Variant`], and can be
    /// had only by [`CompileRequest::for_extra`].
    pub fn named(name: &str) -> Option<Self> {
        let (want, Overrides { compiler, flags }) = read_extra(name).ok()?;
        let variant = match (compiler, flags) {
            (compiler, Some(flags)) => Some(Variant { compiler, flags }),
            (None, None) => None,
            (Some(_), None) => return None,
        };
        Some(Self { want, variant })
    }
}

impl fmt::Display for Extra {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&output_name(&self.want, &self.overrides()))
    }
}

impl Compilation {
    /// Takes out the extras that a link added, and leaves what the input itself gave.
    pub fn take_extras(&mut self) -> Vec<Output> {
        self.outputs.extract_if(.., |output| read_extra(&output.name).is_ok()).collect()
    }
}

impl CompileRequest {
    /// The request that an input's options stand for. Those options are taken out of it.
    pub fn decode(mut input: Input) -> Result<Self, RequestError> {
        let [extra, action, action_only, output] =
            [EXTRA_OPTION, ACTION_OPTION, ACTION_ONLY_OPTION, OUTPUT_OPTION]
                .map(|option| input.options.remove(option));
        let read_number =
            |value: String| value.parse().map_err(|_| RequestError::ActionNumber { value });
        let action = action.map(read_number).transpose()?;
        let emit = match output.as_deref() {
            None | Some(IR) => Emit::Ir,
            Some(ASSEMBLY) => Emit::Assembly,
            Some(value) => return Err(RequestError::UnknownOutput { value: value.to_owned() }),
        };
        if let Some(name) = extra {
            let (want, overrides) = read_extra(&name)?;
            if let Some(ModuleRole::Unknown(name)) = want.module().map(|module| &module.role) {
                return Err(RequestError::UnknownModule { name: name.clone() });
            }
            return Ok(
                Self { shown_action: action, ..Self::new(input, want) }.overridden(overrides)
            );
        }
        if action_only.is_some() {
            return Ok(Self::new(input, Want::Action(action.ok_or(RequestError::NoAction)?)));
        }
        Ok(Self { emit, shown_action: action, ..Self::new(input, Want::Compile) })
    }

    /// The request for the extra that a link holds under this name.
    pub fn for_extra(mut input: Input, name: &str) -> Result<Self, RequestError> {
        input.options.insert(EXTRA_OPTION.to_owned(), name.to_owned());
        Self::decode(input)
    }

    /// Its input, with the options that stand for the rest of it.
    pub fn encode(&self) -> Input {
        let mut input = self.input.clone();
        let mut set = |option: &str, value: String| input.options.insert(option.to_owned(), value);
        if self.emit == Emit::Assembly {
            set(OUTPUT_OPTION, ASSEMBLY.to_owned());
        }
        if let Some(action) = self.shown_action {
            set(ACTION_OPTION, action.to_string());
        }
        match self.want {
            Want::Compile => {}
            Want::Action(action) => {
                set(ACTION_OPTION, action.to_string());
                set(ACTION_ONLY_OPTION, true.to_string());
            }
            _ => {
                set(EXTRA_OPTION, self.output_name());
            }
        }
        input
    }

    /// The body of `POST api/v1/compile`.
    pub fn to_json(&self) -> String {
        // Strings and maps with string keys always serialise.
        serde_json::to_string(&self.encode()).unwrap_or_default()
    }

    /// The name of the output that answers it, or of the main one.
    pub fn output_name(&self) -> String {
        output_name(&self.want, &self.overrides)
    }
}

fn output_name(want: &Want, overrides: &Overrides) -> String {
    let mut name = match want {
        Want::Compile => return IR.to_owned(),
        Want::Action(_) => return ACTION_OUTPUT.to_owned(),
        Want::Timeline { module, function, machine: false } => {
            format!("passes {module} {function}")
        }
        Want::Timeline { module, function, machine: true } => {
            format!("machine-passes {module} {function}")
        }
        Want::Assembly(module) => format!("assembly {module}"),
        Want::IntelAssembly(module) => format!("intel-assembly {module}"),
        Want::Advice(module) => format!("advice {module}"),
        Want::Fixes { module, subject: None } => format!("fixes {module}"),
        Want::Fixes { module, subject: Some(subject) } => format!("fixes {module} {subject}"),
        Want::Cost { module, cpu, fixes } => match fixes {
            FixScope::Nothing => format!("cost {module} {cpu}"),
            FixScope::EveryLoop => format!("cost {module} {cpu} fixes"),
            FixScope::One(subject) => format!("cost {module} {cpu} fixes {subject}"),
        },
        Want::Profile(module) => format!("profile {module}"),
        Want::Module(module) => format!("module {module}"),
        Want::Phases => format!("phases {IR}"),
        Want::Headers => format!("headers {IR}"),
        Want::File(path) => format!("file {path}"),
        Want::Verify => format!("verify {IR}"),
        Want::Analysis(analysis) => format!("{} {IR}", analysis.name()),
    };
    for (mark, value) in [(BEFORE_COMPILER, &overrides.compiler), (BEFORE_FLAGS, &overrides.flags)]
    {
        if let Some(value) = value {
            name.extend([mark, value]);
        }
    }
    name
}

fn read_extra(name: &str) -> Result<(Want, Overrides), RequestError> {
    let (name, flags) = split_off(name, BEFORE_FLAGS);
    let (name, compiler) = split_off(name, BEFORE_COMPILER);
    let (word, operands) = name.split_once(' ').unwrap_or((name, ""));
    let (module, function) = split_off(operands, " ");
    let malformed = |operands| RequestError::Operands { word: word.to_owned(), operands };

    let timeline = |machine| match function.clone() {
        Some(function) if !module.is_empty() && !function.is_empty() => {
            Ok(Want::Timeline { module: ModuleId::named(module), function, machine })
        }
        _ => Err(malformed("MODULE FUNCTION")),
    };
    let only_module = || match function {
        None if !module.is_empty() => Ok(ModuleId::named(module)),
        _ => Err(malformed("MODULE")),
    };
    let of_input = |want| if operands == IR { Ok(want) } else { Err(malformed(IR)) };
    let want = match word {
        "passes" => timeline(false)?,
        "machine-passes" => timeline(true)?,
        "assembly" => Want::Assembly(only_module()?),
        "intel-assembly" => Want::IntelAssembly(only_module()?),
        "advice" => Want::Advice(only_module()?),
        "fixes" => match function.as_deref().map(Subject::named) {
            subject @ (None | Some(Some(_))) if !module.is_empty() => {
                Want::Fixes { module: ModuleId::named(module), subject: subject.flatten() }
            }
            _ => return Err(malformed("MODULE [QUESTION LINE:COLUMN FILE]")),
        },
        "cost" => match read_cost(function.as_deref().unwrap_or_default()) {
            Some((cpu, fixes)) => Want::Cost { module: ModuleId::named(module), cpu, fixes },
            None => return Err(malformed("MODULE CPU [fixes [QUESTION LINE:COLUMN FILE]]")),
        },
        "profile" => Want::Profile(only_module()?),
        "module" => Want::Module(only_module()?),
        "phases" => of_input(Want::Phases)?,
        "headers" => of_input(Want::Headers)?,
        "file" if operands.is_empty() => return Err(malformed("PATH")),
        "file" => Want::File(operands.to_owned()),
        "verify" => of_input(Want::Verify)?,
        _ => match ToolAnalysis::ALL.iter().find(|analysis| analysis.name() == word) {
            Some(&analysis) => of_input(Want::Analysis(analysis))?,
            None => return Err(RequestError::UnknownExtra { word: word.to_owned() }),
        },
    };
    Ok((want, Overrides { compiler, flags }))
}

/// What follows the module in the name of a cost.
fn read_cost(operands: &str) -> Option<(String, FixScope)> {
    let (cpu, rest) = split_off(operands, " ");
    let fixes = match rest.as_deref() {
        None => FixScope::Nothing,
        Some("fixes") => FixScope::EveryLoop,
        Some(rest) => FixScope::One(Subject::named(rest.strip_prefix("fixes ")?)?),
    };
    (!cpu.is_empty()).then(|| (cpu.to_owned(), fixes))
}

/// The words that an extra's name may start with, as a list.
fn extra_words() -> String {
    let words = "passes machine-passes assembly intel-assembly advice fixes cost profile module phases headers file verify";
    let analyses = ToolAnalysis::ALL.iter().map(|analysis| analysis.name());
    Vec::from_iter(words.split(' ').chain(analyses).map(|word| format!("`{word}`"))).join(", ")
}

/// What stands before the first `mark`, and what follows it.
fn split_off<'a>(text: &'a str, mark: &str) -> (&'a str, Option<String>) {
    text.split_once(mark).map_or((text, None), |(before, after)| (before, Some(after.to_owned())))
}

#[cfg(test)]
mod tests;
