//! The inputs of a command line, and the type of each.

use super::Name;
use super::args::{Arg, ArgId, CommandLine, Mode};
use super::file_type::{FileType, Phase};
use super::settings::{Flag, Settings, bad_value};
use crate::text::Diagnostic;

/// A file, or an option that goes to the linker among the files.
#[derive(Clone, Debug)]
pub struct Input {
    pub arg: ArgId,
    pub name: Name,
    pub is_file: bool,
    pub file_type: FileType,
    /// The flag that overrode the type that the name suggests.
    pub typed_by: Flag,
}

/// The flags that change how names are read.
struct Overrides {
    objective: Option<(ArgId, FileType)>,
    header_unit: Option<(ArgId, FileType)>,
    thin_lto_index: Flag,
    hip_stdpar: Flag,
    /// Whether standard input may come without a language, and is then C.
    reads_stdin_as_c: bool,
}

/// The inputs in order. `-x` holds for the files after it, up to the next `-x`.
pub fn of(line: &CommandLine, settings: &Settings) -> Result<Vec<Input>, Diagnostic> {
    let overrides = Overrides::of(line, settings)?;
    let mut language = None;
    let mut inputs = Vec::new();
    for (id, arg) in line.args.iter().enumerate() {
        let is_file = arg.option().is_none();
        let (typed_by, file_type) = match language {
            _ if arg.option() == Some("-x") => {
                language = language_of(line, id)?.map(|file| (id, overrides.as_unit(file)));
                continue;
            }
            _ if arg.is_linker_input() => (None, FileType::Object),
            _ if !is_file || arg.value().starts_with('@') => continue,
            Some((flag, file)) => (Some(flag), file),
            None if arg.value() == "-" && !overrides.reads_stdin_as_c => {
                return Err(line.refuse(id, "-E or -x required when input is from standard input"));
            }
            None => overrides.apply(by_name(arg.value(), settings)),
        };
        let (typed_by, file_type) = match (overrides.hip_stdpar, file_type) {
            (Some(flag), FileType::C | FileType::Cxx) => (Some(flag), FileType::Hip),
            _ => (typed_by, file_type),
        };
        inputs.push(Input { arg: id, name: name(arg), is_file, file_type, typed_by });
    }
    if inputs.is_empty() { Err(line.refuse(None, "no input files")) } else { Ok(inputs) }
}

/// A warning for each input whose first phase comes after the run's last.
pub fn unused(line: &CommandLine, settings: &Settings, inputs: &[Input]) -> Vec<Diagnostic> {
    let stop = settings.stop.map_or("preprocessing", |stop| line.written(stop));
    let unused = inputs.iter().filter(|input| settings.phases(input.file_type).is_empty());
    let warn = |input: &Input| {
        let tool = match input.file_type.phases()[0] {
            Phase::Link => "linker",
            Phase::Assemble => "assembler",
            _ => "compiler",
        };
        let name = line.written(input.arg);
        let message = format!("'{name}' is unused: '{stop}' stops before the {tool}");
        Diagnostic::warning(line.args[input.arg].span, message)
    };
    unused.map(warn).collect()
}

fn name(arg: &Arg) -> Name {
    arg.values.first().cloned().unwrap_or_else(|| arg.option().unwrap_or_default().into())
}

fn language_of(line: &CommandLine, flag: ArgId) -> Result<Option<FileType>, Diagnostic> {
    match line.args[flag].value() {
        "none" => Ok(None),
        name => FileType::of_language(name)
            .map(Some)
            .ok_or_else(|| line.refuse(flag, format!("language not recognized: '{name}'"))),
    }
}

/// The type that a file's name suggests. What the driver does not know, it gives to the linker.
fn by_name(path: &str, settings: &Settings) -> FileType {
    match FileType::of_path(path) {
        // Apple's file systems ignore case, so `.s` is preprocessed like `.S`.
        Some(FileType::Assembly) if settings.host.is_apple() => FileType::RawAssembly,
        Some(file) if settings.mode == Mode::Cxx => file.as_cxx(),
        Some(file) => file,
        None if path == "-" || settings.mode == Mode::Preprocessor => FileType::C,
        None => FileType::Object,
    }
}

impl Overrides {
    fn of(line: &CommandLine, settings: &Settings) -> Result<Self, Diagnostic> {
        let meaning = |option, file| Some((line.last(&[option])?, file));
        let header_flag = line.last(&["-fmodule-header", "-fmodule-header="]);
        let header_type = match header_flag.map(|flag| line.args[flag].value()) {
            None | Some("") => FileType::UnitHeader,
            Some("user") => FileType::UserUnitHeader,
            Some("system") => FileType::SystemUnitHeader,
            Some(_) => return Err(bad_value(line, header_flag)),
        };
        Ok(Self {
            objective: meaning("-ObjC", FileType::ObjC).or(meaning("-ObjC++", FileType::ObjCxx)),
            header_unit: header_flag.map(|flag| (flag, header_type)),
            thin_lto_index: line.last(&["-fthinlto-index="]),
            hip_stdpar: line.last(&["--hipstdpar"]),
            reads_stdin_as_c: settings.mode == Mode::Preprocessor || line.last(&["-E"]).is_some(),
        })
    }

    fn as_unit(&self, file: FileType) -> FileType {
        self.header_unit.filter(|_| file == FileType::CxxHeader).map_or(file, |(_, unit)| unit)
    }

    fn apply(&self, file: FileType) -> (Flag, FileType) {
        let changed = match file {
            FileType::Object => self.thin_lto_index.map(|flag| (flag, FileType::Bitcode)),
            FileType::CHeader | FileType::CxxHeader => self.objective.or(self.header_unit),
            _ => self.objective,
        };
        changed.map_or((None, file), |(flag, file)| (Some(flag), file))
    }
}
