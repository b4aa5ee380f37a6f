//! All that the tools say of one unit, gathered once.
//!
//! The compile that gives the remarks also dumps the module just before the vectoriser's part of the
//! pipeline. `opt` then runs the few passes that lie between, and prints the analyses that the
//! vectoriser rests on. So the reasons are about the very code that it judged.

use std::thread;

use cutaway_core::advice::Sentence;
use cutaway_core::formats::llvm::scev::{Evolution, Scev};
use cutaway_core::sentence;
use cutaway_core::workspace::Language;
use rustc_hash::FxHashMap;

use crate::compiler::{Compiled, Compiler, Printed, Run, ToolError};
use crate::loop_access::{self, LoopAccess};
use crate::names::Names;
use crate::program::{IrFunction, Program};
use crate::remarks::{self, Record};
use crate::sources::Sources;
use crate::syntax::{self, Builder, Syntax};

/// The last module pass before the vectoriser.
const BEFORE_VECTORISER: &str = "recompute-globalsaa";

/// What runs between that pass and the vectoriser, and then the printers.
const TO_THE_VECTORISER: &str = "-passes=require<globals-aa>,function(float2int,\
    lower-constant-intrinsics,loop(loop-rotate,loop-deletion),loop-distribute,loop-simplify,lcssa,\
    print<access-info>,print<scalar-evolution>)";

pub struct Evidence<'a> {
    pub compiler: &'a dyn Compiler,
    pub syntax: Syntax,
    pub records: Vec<Record>,
    /// The module that the compiler put out, and its text.
    pub output: Program,
    pub output_text: String,
    /// Its target triple and its attribute groups, which name the processor and its features.
    pub machine: String,
    /// What the vectoriser was given, unless the pipeline has none.
    pub vectoriser_input: Option<Program>,
    /// What LLVM's analyses say of each function of that module, by its symbol.
    pub analyses: FxHashMap<String, Analyses>,
    pub caveats: Vec<Sentence>,
    pub commands: Vec<String>,
}

#[derive(Default)]
pub struct Analyses {
    pub evolution: Evolution,
    /// The formulas of its values, by their names.
    pub formulas: FxHashMap<String, Scev>,
    /// By the name of each loop's header.
    pub accesses: FxHashMap<String, LoopAccess>,
}

impl<'a> Evidence<'a> {
    /// Runs the tools. Only a failure of the compile itself is an error.
    pub fn gather(compiler: &'a dyn Compiler) -> Result<Self, ToolError> {
        let sources = Sources::new(compiler.language(), compiler.files());
        thread::scope(|scope| {
            let tree = crate::spawn(scope, || read_syntax(compiler, &sources))?;
            let dump_after = Some(BEFORE_VECTORISER);
            let run = Run { passes: remarks::PASSES, dump_after, ..Run::default() };
            let Compiled { module, remarks, dump, command } = compiler.compile(&run)?;
            let analysed = crate::spawn(scope, || {
                dump.map(|dump| (compiler.opt(&dump, &[TO_THE_VECTORISER, "-S"]), dump))
            })?;
            let (records, output) = (remarks::read(&remarks), Program::read(&module, &sources));

            let (mut caveats, mut commands) = (Vec::new(), vec![command]);
            let mut analyses = FxHashMap::default();
            let vectoriser_input = crate::join(analysed).map(|(analysed, dump)| match analysed {
                Ok(Printed { stdout, stderr, command }) => {
                    commands.push(command);
                    analyses = read_analyses(&stderr);
                    Program::read(&stdout, &sources)
                }
                Err(error) => {
                    let lacking = "Trip counts and dependences are missing, since opt gave none";
                    caveats.push(format!("{lacking}: {error}.").into());
                    Program::read(&dump, &sources)
                }
            });
            let tree = crate::join(tree).unwrap_or_else(|reason| {
                let lacking = "Names and fixes are missing, since the source's syntax was not read";
                caveats.push(sentence![lacking, ": ", reason, "."]);
                Builder::default()
            });
            Ok(Self {
                compiler,
                syntax: tree.finish(sources.clone()),
                records,
                output,
                machine: module
                    .lines()
                    .filter(|it| it.starts_with("target triple") || it.starts_with("attributes "))
                    .collect(),
                output_text: module,
                vectoriser_input,
                analyses,
                caveats,
                commands,
            })
        })
    }

    pub fn sources(&self) -> &Sources {
        &self.syntax.sources
    }

    pub fn language(&self) -> Language {
        self.sources().language
    }

    /// What follows the last `-O` or `opt-level=` of the user's flags.
    pub fn optimisation_level(&self) -> &'a str {
        let level = |flag: &'a String| {
            flag.strip_prefix("-O").or(flag.split_once("opt-level=").map(|it| it.1))
        };
        match self.compiler.flags().iter().rev().find_map(level) {
            Some("") if self.language() == Language::Rust => "3",
            Some("") => "1",
            level => level.unwrap_or("0"),
        }
    }

    pub fn names(&'a self, function: &'a IrFunction) -> Names<'a> {
        Names { syntax: &self.syntax, function }
    }
}

fn read_syntax(compiler: &dyn Compiler, sources: &Sources) -> Result<Builder, String> {
    if sources.language == Language::Rust {
        return syntax::rust::read(sources).map_err(|error| error.to_string());
    }
    let mut tree = Ok(Builder::default());
    let dumped = compiler.dump_syntax(&mut |dump| tree = syntax::clang::read(dump, sources));
    let tree = tree.map_err(|error| error.to_string())?;
    dumped.map(|()| tree).map_err(|error| error.to_string())
}

fn read_analyses(report: &str) -> FxHashMap<String, Analyses> {
    let mut analyses = FxHashMap::<String, Analyses>::default();
    let lines = Vec::from_iter(report.lines());
    for part in lines.chunk_by(|_, next| !next.starts_with("Printing analysis ")) {
        let rest = part[1..].iter().copied();
        if let Some(symbol) = Evolution::heading(part[0]) {
            let own = analyses.entry(symbol.to_owned()).or_default();
            own.evolution = Evolution::read(rest);
            let values = own.evolution.values.iter().cloned();
            own.formulas = values.filter_map(|(name, formula)| Some((name, formula?))).collect();
        } else if let Some(symbol) = loop_access::heading(part[0]) {
            analyses.entry(symbol.to_owned()).or_default().accesses = loop_access::read(rest);
        }
    }
    analyses
}
