//! From the text of a command line to its options and inputs.
//!
//! An option is known by its canonical spelling, so `--cuda-gpu-arch=sm_70` and
//! `--offload-arch=sm_70` are both `"--offload-arch="`. Clang's whole option table is here, which
//! is how the `inc` of `-I inc` is not taken for a file, and how a misspelt flag is refused.

mod program;
mod table;
pub mod words;

pub use self::program::{Mode, Program};
use self::table::{Entry, Shape};
use self::words::Word;
use super::Name;
use crate::text::{Diagnostic, Span};

/// The longest text that is read as a command line. Linux allows a process about as much.
pub const LONGEST: usize = 2 << 20;

/// An argument's position among [`CommandLine::args`].
pub type ArgId = usize;

/// An input file, or an option with its values.
#[derive(Clone, Debug)]
pub struct Arg {
    entry: Option<Entry>,
    /// The option's values, or the file's name.
    pub values: Vec<Name>,
    /// Where it is written.
    pub span: Span,
}

impl Arg {
    /// The option's canonical spelling. A file has none.
    pub fn option(&self) -> Option<&'static str> {
        self.entry.map(|entry| entry.option)
    }

    /// The first value, or nothing.
    pub fn value(&self) -> &str {
        self.values.first().map_or("", |value| value)
    }

    /// Whether it is an option that takes its place among the files that are linked.
    pub fn is_linker_input(&self) -> bool {
        self.entry.is_some_and(|entry| entry.is_linker_input())
    }

    /// Whether it is one of the `-g` options, of which the last decides.
    pub fn sets_debug_level(&self) -> bool {
        self.entry.is_some_and(|entry| entry.sets_debug_level())
    }

    /// The argument that `-Xarch_…` or `-Xopenmp-target` hands to one toolchain.
    pub fn forwarded(&self) -> Option<Arg> {
        let option = self.option()?;
        if !option.starts_with("-Xarch_") && !option.starts_with("-Xopenmp-target") {
            return None;
        }
        let word = Word { text: self.values.last()?.to_string(), span: self.span };
        read_arg(&word, &mut [].iter()).ok()
    }
}

/// A command line, read.
#[derive(Clone, Debug)]
pub struct CommandLine {
    text: String,
    /// What the compiler's name says.
    pub program: Program,
    /// The options and inputs, in order.
    pub args: Vec<Arg>,
    /// The same, as the compiler receives them.
    pub words: Vec<Word>,
}

impl CommandLine {
    /// Reads bare arguments, or the first line of a build log that runs a compiler.
    pub fn read(text: &str) -> Result<Self, Diagnostic> {
        let (program, words) = Self::find(text)?;
        Ok(Self { text: text.to_owned(), program, args: read_args(&words)?, words })
    }

    /// The compiler and the words that [`Self::read`] takes from a text.
    pub fn find(text: &str) -> Result<(Program, Vec<Word>), Diagnostic> {
        if text.len() > LONGEST {
            let message = format!("a command line may have {} MB at most", LONGEST >> 20);
            return Err(Diagnostic::error(Span::default(), message));
        }
        let commands = words::commands(text)?;
        let has_options = |words: &[Word]| words.iter().any(|word| word.text.starts_with('-'));
        let calls = commands.iter().filter_map(|words| Program::find(words));
        Ok(match calls.min_by_key(|(_, words)| !has_options(words)) {
            Some((program, words)) => (program, words.to_vec()),
            None => (Program::default(), commands.concat()),
        })
    }

    /// Reads arguments that a shell has already split.
    pub fn from_words(words: &[impl AsRef<str>]) -> Result<Self, Diagnostic> {
        Self::read(&words::join(words.iter().map(AsRef::as_ref)))
    }

    /// An argument as it is written.
    pub fn written(&self, arg: ArgId) -> &str {
        self.args[arg].span.of(&self.text)
    }

    /// Each use of these options, in order.
    pub fn all<'a>(
        &'a self,
        options: &'a [&str],
    ) -> impl DoubleEndedIterator<Item = (ArgId, &'a Arg)> {
        debug_assert!(options.iter().all(|option| table::is_canonical(option)), "{options:?}");
        let is_wanted = |arg: &Arg| arg.option().is_some_and(|option| options.contains(&option));
        self.args.iter().enumerate().filter(move |(_, arg)| is_wanted(arg))
    }

    /// The last use of any of these options.
    pub fn last(&self, options: &[&str]) -> Option<ArgId> {
        self.all(options).next_back().map(|(id, _)| id)
    }

    /// The use of `on`, unless one of its `others` comes later.
    pub fn switch(&self, on: &str, others: &[&str]) -> Option<ArgId> {
        self.last(&[on]).filter(|&on| self.last(others) < Some(on))
    }

    /// The last value given to `option`.
    pub fn value(&self, option: &str) -> Option<&str> {
        self.last(&[option]).map(|id| self.args[id].value())
    }

    /// A refusal that points at an argument, or at no place.
    pub fn refuse(&self, arg: impl Into<Option<ArgId>>, why: impl Into<String>) -> Diagnostic {
        Diagnostic::error(arg.into().map(|arg| self.args[arg].span).unwrap_or_default(), why)
    }

    /// A warning for each argument that might change the plan in a way that the model lacks.
    pub fn unmodelled(&self) -> Vec<Diagnostic> {
        let program = self.program.caveat.map(|why| Diagnostic::warning(self.program.span, why));
        let args = self.args.iter().filter_map(|arg| {
            let message = format!("'{}' is not modelled: {}", arg.span.of(&self.text), gap(arg)?);
            Some(Diagnostic::warning(arg.span, message))
        });
        program.into_iter().chain(args).collect()
    }
}

/// Splits words into arguments: each is a file, or an option with the words that are its values. An
/// option that clang does not know is taken to have none.
pub fn split<Text: AsRef<str>>(mut words: &[Text]) -> Vec<&[Text]> {
    let mut arguments = Vec::new();
    while let Some(first) = words.first().map(AsRef::as_ref) {
        let option = table::find(first).filter(|_| first.starts_with('-'));
        let values = match option.map(|(entry, joined)| (entry.shape, joined)) {
            Some((Shape::Separate(count), _)) => usize::from(count),
            Some((Shape::Either, "") | (Shape::Both, _)) => 1,
            _ => 0,
        };
        let (argument, rest) = words.split_at(words.len().min(1 + values));
        arguments.push(argument);
        words = rest;
    }
    arguments
}

/// What an argument does that the model does not follow.
fn gap(arg: &Arg) -> Option<&'static str> {
    let Some(option) = arg.option() else {
        return match arg.value() {
            file if file.starts_with('@') => Some("the response file may hold any arguments"),
            file if file.starts_with(['$', '`']) => Some("a shell would put other words here"),
            _ => None,
        };
    };
    if let Some(inner) = arg.forwarded().and_then(|inner| inner.option()) {
        let plans = ["-flto=", "-foffload-lto=", "-fgpu-rdc", "-emit-llvm", "-fno-integrated-as"];
        return plans.contains(&inner).then_some("it may change one toolchain's steps");
    }
    Some(match option {
        "--config=" => "the configuration file may hold any arguments",
        "--driver-mode=" if !matches!(arg.value(), "gcc" | "g++" | "cpp") => {
            "that mode has other options and steps"
        }
        "-fsycl" | "--sycl-link" | "-foffload-via-llvm" | "--offload=" => {
            "it chooses another way of offloading"
        }
        "-emit-interface-stubs" | "-extract-api" => "it adds steps of its own",
        "-fno-integrated-objemitter" => "it may call for an outside code generator",
        "-EB" | "-EL" | "-mbig-endian" | "-mlittle-endian" | "-m16" | "-mx32" | "-miamcu" => {
            "it may change the target's triple"
        }
        "--version" | "-help" | "--help-hidden" | "-dumpmachine" | "-dumpversion" => ONLY_PRINTS,
        _ if option.starts_with("-print-") && option != "-print-ivar-layout" => ONLY_PRINTS,
        _ => return None,
    })
}

const ONLY_PRINTS: &str = "clang prints an answer and compiles nothing";

fn read_args(words: &[Word]) -> Result<Vec<Arg>, Diagnostic> {
    let mut args = Vec::with_capacity(words.len());
    let mut rest = words.iter();
    while let Some(word) = rest.next() {
        match word.text.as_str() {
            "" => {}
            "--" => args.extend(rest.by_ref().map(file)),
            _ => args.push(read_arg(word, &mut rest)?),
        }
    }
    Ok(args)
}

fn file(word: &Word) -> Arg {
    Arg { entry: None, values: vec![word.text.as_str().into()], span: word.span }
}

/// Reads the argument that starts with `word`, taking its separate values from `rest`.
fn read_arg(word: &Word, rest: &mut std::slice::Iter<'_, Word>) -> Result<Arg, Diagnostic> {
    let text = word.text.as_str();
    if !text.starts_with('-') || text == "-" {
        return Ok(file(word));
    }
    let refuse = |why: String| Diagnostic::error(word.span, why);
    let (entry, joined) =
        table::find(text).ok_or_else(|| refuse(format!("unknown argument: '{text}'")))?;
    if entry.is_unsupported() {
        return Err(refuse(format!("unsupported option '{text}'")));
    }
    let (mut values, separate): (Vec<Name>, u8) = match entry.shape {
        Shape::Flag => (entry.implied.into_iter().map(Name::from).collect(), 0),
        Shape::Commas => (joined.split(',').filter(|v| !v.is_empty()).map(Name::from).collect(), 0),
        Shape::Separate(count) => (Vec::new(), count),
        Shape::Either if joined.is_empty() => (Vec::new(), 1),
        Shape::Joined | Shape::Either => (vec![joined.into()], 0),
        Shape::Both => (vec![joined.into()], 1),
    };
    let mut span = word.span;
    for _ in 0..separate {
        let value =
            rest.next().ok_or_else(|| refuse(format!("argument to '{text}' is missing")))?;
        values.push(value.text.as_str().into());
        span = span.to(value.span);
    }
    Ok(Arg { entry: Some(entry), values, span })
}
