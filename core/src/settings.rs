//! The keys of a workspace's [settings](crate::workspace::Focus::settings), and the values that
//! each takes.
//!
//! Links and lessons hold these, so a key never changes its meaning. A setting that is absent has
//! its default. The page ignores a key that it does not know, and `cutaway lessons check` refuses it.

use std::collections::BTreeMap;

use crate::analysis::alias::Analysis;
use crate::cost::Cpu;
use crate::formats::Naming;
use crate::interpreter::Step;
use crate::overlays;
use crate::passes::Stop;
use crate::session::interpreter::{Run, RunInput};
use crate::session::what_if;
use crate::textbook::{Algorithm, Order, VariableKind};
use crate::view::driver::Pick;
use crate::view::graph::Picture;
use crate::view::stepping::Stride;
use crate::view::textbook::Setup;
use crate::workspace::{File, Subject};

/// Which [`Picture`] the Graph view draws.
pub const GRAPH_PICTURE: &str = "graph.picture";
/// Whether loops are framed.
pub const GRAPH_LOOPS: &str = "graph.loops";
/// Whether the control flow shows only the blocks near the selection.
pub const GRAPH_FOCUS: &str = "graph.focus";
/// Whether the data flow shows only the operations near the selection.
pub const GRAPH_DATA_FOCUS: &str = "graph.data-focus";
/// Whether rows show attributes, alignment and metadata.
pub const GRAPH_DETAILS: &str = "graph.details";
/// Whether long blocks start with all of their rows shown.
pub const GRAPH_WHOLE_BLOCKS: &str = "graph.whole-blocks";
/// Whether loops start folded.
pub const GRAPH_FOLDED_LOOPS: &str = "graph.folded-loops";
/// Whether large functions start folded, and inlined calls, cases and regions have frames.
pub const GRAPH_OVERVIEW: &str = "graph.overview";
/// The [`Algorithm`] that is stepped through on the graph.
pub const ALGORITHM: &str = "algorithm";
/// How many of its steps have been taken, or [`LAST_STEP`].
pub const ALGORITHM_STEP: &str = "algorithm.step";
/// The [`Order`] that it works in.
pub const ALGORITHM_ORDER: &str = "algorithm.order";
/// Whether its variables are SSA values even where the function has promotable stack slots.
pub const ALGORITHM_VALUES: &str = "algorithm.values";
/// How many registers the textbook allocator has.
pub const ALGORITHM_REGISTERS: &str = "algorithm.registers";
/// Whether the Driver view draws jobs instead of actions.
pub const DRIVER_LEVEL: &str = "driver.level";
/// Which repeated steps the Driver view draws once.
pub const DRIVER_FOLD: &str = "driver.fold";
/// Which command of a pasted log or database is shown, from 0.
pub const DRIVER_ENTRY: &str = "driver.entry";
/// The flags or the command line that the Driver view compares with.
pub const DRIVER_COMPARE: &str = "driver.compare";
/// Whether the whole output of the selected action is shown over the Driver view.
pub const DRIVER_OUTPUT: &str = "driver.output";
/// The flags of side B of a comparison. Without it, B has A's.
pub const COMPARE_FLAGS: &str = "compare.flags";
/// The id of side B's compiler. Without it, B has A's.
pub const COMPARE_COMPILER: &str = "compare.compiler";
/// The chosen line of the two aligned pipelines, from 0.
pub const COMPARE_LINE: &str = "compare.line";
/// Whether the two sides are compared as text instead of graphs.
pub const COMPARE_TEXT: &str = "compare.text";
/// Whether the two sides' assembly is compared instead of their IR.
pub const COMPARE_ASSEMBLY: &str = "compare.assembly";
/// Whether the Assembly view draws a graph instead of listing text.
pub const ASSEMBLY_GRAPH: &str = "assembly.graph";
/// Whether the function's IR is listed beside its assembly.
pub const ASSEMBLY_IR: &str = "assembly.ir";
/// Whether the whole file's assembly is listed, and not one function's.
pub const ASSEMBLY_WHOLE: &str = "assembly.whole";
/// Whether x86 is written in Intel's syntax.
pub const ASSEMBLY_INTEL: &str = "assembly.intel";
/// The spans of the assembly's text that are selected, each as `START-END`.
pub const ASSEMBLY_SELECTION: &str = "assembly.selection";
/// The id of the processor that costs are estimated for.
pub const COST_CPU: &str = "cost.cpu";
/// Whether the Graph view steps through a run of the interpreter.
pub const INTERPRETER_ON: &str = "interpreter.on";
/// The symbol of the function at which that run starts. Without it, that is the one on screen.
pub const INTERPRETER_FUNCTION: &str = "interpreter.function";
/// That function's arguments, one to a line. Those that are blank or missing are filled in.
pub const INTERPRETER_ARGUMENTS: &str = "interpreter.arguments";
/// The sizes of a kernel's block, such as `32,8`.
pub const INTERPRETER_BLOCK: &str = "interpreter.block";
/// The index in that block of the thread that is shown.
pub const INTERPRETER_THREAD: &str = "interpreter.thread";
/// The number of the step that is shown, or [`LAST_STEP`].
pub const INTERPRETER_STEP: &str = "interpreter.step";
/// The [`Stride`] of a step forward or back.
pub const INTERPRETER_STRIDE: &str = "interpreter.stride";
/// The name of the object of which the memory panel shows more elements.
pub const INTERPRETER_EXPANDED: &str = "interpreter.expanded";
/// What a learner has typed or picked as the answer to a lesson's question.
pub const LESSON_PREDICTION: &str = "lesson.prediction";
/// What is left out until that question is answered: [`OUTCOME`] or [`WORKLIST`].
pub const LESSON_CONCEALED: &str = "lesson.concealed";
/// The name of the [`Subject`] that is selected in the Loops view.
pub const LOOPS_SELECTED: &str = "loops.selected";
/// Whether the Loops view lists the loops of the whole project, where one is open.
pub const LOOPS_PROJECT: &str = "loops.project";
/// Whether the Loops view has the hottest loop of the file first.
pub const LOOPS_BY_HEAT: &str = "loops.by-heat";
/// Whether the timeline continues through the code generator.
pub const PASSES_MACHINE: &str = "passes.machine";
/// The arguments of the Run view, quoted as for a POSIX shell.
pub const RUN_ARGUMENTS: &str = "run.arguments";
/// The standard input of the Run view.
pub const RUN_STDIN: &str = "run.stdin";
/// The path of a file that is not among the input's, and is shown read-only over the editor.
pub const SOURCE_INCLUDED: &str = "source.included";
/// The line of that file that is marked.
pub const SOURCE_INCLUDED_LINE: &str = "source.included-line";

/// Names the last step of a run or of an algorithm, however many there are.
pub const LAST_STEP: &str = "end";
/// The value of [`LESSON_CONCEALED`] for what only the later steps of a run tell.
pub const OUTCOME: &str = "outcome";
/// Its value for an algorithm's worklists.
pub const WORKLIST: &str = "worklist";

const FOLDS_PREFIX: &str = "graph.folds.";
/// How the table spells the key that each function has for its folds.
const FOLDS: &str = "graph.folds.FUNCTION";

/// The key under which a function keeps the names of its toggled folds, one to a line.
pub fn folds(function: &str) -> String {
    format!("{FOLDS_PREFIX}{function}")
}

/// The function whose [`folds`] a key holds.
pub fn function_of_folds(key: &str) -> Option<&str> {
    key.strip_prefix(FOLDS_PREFIX)
}

/// The key that switches an alias analysis off.
pub fn alias(analysis: Analysis) -> String {
    format!("alias.{}", analysis.name())
}

/// The run of the interpreter that some settings describe.
pub fn interpreted_run(settings: &BTreeMap<String, String>) -> Run {
    let text = |key| settings.get(key).map_or("", String::as_str);
    let input = RunInput {
        function: settings.get(INTERPRETER_FUNCTION).cloned(),
        arguments: text(INTERPRETER_ARGUMENTS).lines().map(str::to_owned).collect(),
        block: text(INTERPRETER_BLOCK).to_owned(),
    };
    let thread = text(INTERPRETER_THREAD).parse().unwrap_or(0);
    Run { input, thread, step: step(text(INTERPRETER_STEP)) }
}

/// The step of a run or an algorithm that a value names. It may be past the end.
pub fn step(value: &str) -> Step {
    match value {
        LAST_STEP => Step::MAX,
        number => number.parse::<u64>().map_or(0, |step| step.try_into().unwrap_or(Step::MAX)),
    }
}

/// Whether a switch that starts off has been turned on.
pub fn is_on(settings: &BTreeMap<String, String>, key: &str) -> bool {
    settings.get(key).is_some_and(|value| value == "on")
}

/// The algorithm that some settings choose, with its options.
pub fn algorithm(settings: &BTreeMap<String, String>) -> Option<Setup> {
    let usual = Setup::new(Algorithm::named(settings.get(ALGORITHM)?)?);
    let registers = settings.get(ALGORITHM_REGISTERS).and_then(|it| it.parse::<usize>().ok());
    Some(Setup {
        order: settings.get(ALGORITHM_ORDER).and_then(|name| Order::named(name)),
        variables: if is_on(settings, ALGORITHM_VALUES) {
            VariableKind::Values
        } else {
            usual.variables
        },
        registers: registers.unwrap_or(usual.registers).clamp(1, Setup::MOST_REGISTERS),
        ..usual
    })
}

/// The step of it that they ask for. It may be past the end.
pub fn algorithm_step(settings: &BTreeMap<String, String>) -> u32 {
    settings.get(ALGORITHM_STEP).map_or(0, |text| step(text))
}

/// What stands for the processor in a request for estimates.
pub fn cost_cpu(settings: &BTreeMap<String, String>) -> &str {
    settings.get(COST_CPU).map_or("default", String::as_str)
}

/// The values that a key takes. It displays as a description of them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Values {
    /// One of these words.
    OneOf(Vec<&'static str>),
    /// A whole number, from 0.
    Number,
    /// A step of a run or of an algorithm.
    Step,
    /// A [`Stop`] of the timeline.
    Stop,
    /// A [`Pick`] of the Driver view.
    Pick,
    /// The name of a [`Subject`].
    Subject,
    /// A history of [edits](what_if).
    Edits,
    /// Any text.
    Text,
}

impl Values {
    /// Whether `value` is one of them.
    pub fn contains(&self, value: &str) -> bool {
        match self {
            Self::OneOf(words) => words.contains(&value),
            Self::Number => value.parse::<usize>().is_ok(),
            Self::Step => value == LAST_STEP || value.parse::<u64>().is_ok(),
            Self::Stop => Stop::read(value).is_some(),
            Self::Pick => {
                value.parse::<Pick>().is_ok_and(|pick| pick.run <= 1 && pick.to_string() == value)
            }
            Self::Subject => Subject::named(value).is_some(),
            Self::Edits => what_if::is_history(value),
            Self::Text => true,
        }
    }
}

impl std::fmt::Display for Values {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::OneOf(words) => write!(f, "`{}`", words.join("`, `")),
            Self::Number => f.write_str("a number"),
            Self::Step => write!(f, "a number, or `{LAST_STEP}`"),
            Self::Stop => f.write_str("`N` or `before N`"),
            Self::Pick => f.write_str("`0.action.N` or `0.job.N`, with 1 for the compared run"),
            Self::Subject => f.write_str("`loop LINE:COLUMN FILE`"),
            Self::Edits => f.write_str("the edits, as a link holds them"),
            Self::Text => f.write_str("any text"),
        }
    }
}

/// Every key, with the values that it takes.
pub fn table() -> Vec<(String, Values)> {
    let one_of = |words: &[&'static str]| Values::OneOf(words.to_vec());
    let switch = || one_of(&["on", "off"]);
    let plain = [
        (GRAPH_PICTURE, one_of(&Picture::ALL.map(|(_, name, _)| name))),
        (GRAPH_LOOPS, switch()),
        (GRAPH_FOCUS, switch()),
        (GRAPH_DATA_FOCUS, switch()),
        (GRAPH_DETAILS, switch()),
        (GRAPH_WHOLE_BLOCKS, switch()),
        (GRAPH_FOLDED_LOOPS, switch()),
        (GRAPH_OVERVIEW, switch()),
        (FOLDS, Values::Text),
        (ALGORITHM, one_of(&Algorithm::ALL.map(|(_, name, _)| name))),
        (ALGORITHM_STEP, Values::Step),
        (ALGORITHM_ORDER, one_of(&Order::ALL.map(|(_, name, _)| name))),
        (ALGORITHM_VALUES, switch()),
        (ALGORITHM_REGISTERS, Values::Number),
        (DRIVER_LEVEL, one_of(&["jobs"])),
        (DRIVER_FOLD, one_of(&["inputs", "devices", "inputs,devices"])),
        (DRIVER_ENTRY, Values::Number),
        (DRIVER_COMPARE, Values::Text),
        (DRIVER_OUTPUT, switch()),
        (Pick::SETTING, Values::Pick),
        (COMPARE_FLAGS, Values::Text),
        (COMPARE_COMPILER, Values::Text),
        (COMPARE_LINE, Values::Number),
        (COMPARE_TEXT, switch()),
        (COMPARE_ASSEMBLY, switch()),
        (ASSEMBLY_GRAPH, switch()),
        (ASSEMBLY_IR, switch()),
        (ASSEMBLY_WHOLE, switch()),
        (ASSEMBLY_INTEL, switch()),
        (ASSEMBLY_SELECTION, Values::Text),
        (COST_CPU, Values::OneOf(Cpu::all().map(|cpu| cpu.id).collect())),
        (INTERPRETER_ON, switch()),
        (INTERPRETER_FUNCTION, Values::Text),
        (INTERPRETER_ARGUMENTS, Values::Text),
        (INTERPRETER_BLOCK, Values::Text),
        (INTERPRETER_EXPANDED, Values::Text),
        (INTERPRETER_THREAD, Values::Number),
        (INTERPRETER_STEP, Values::Step),
        (INTERPRETER_STRIDE, one_of(&Stride::ALL.map(|(_, name, _)| name))),
        (LESSON_PREDICTION, Values::Text),
        (LESSON_CONCEALED, one_of(&[OUTCOME, WORKLIST])),
        (LOOPS_SELECTED, Values::Subject),
        (LOOPS_PROJECT, switch()),
        (LOOPS_BY_HEAT, switch()),
        (PASSES_MACHINE, switch()),
        (RUN_ARGUMENTS, Values::Text),
        (RUN_STDIN, Values::Text),
        (SOURCE_INCLUDED, Values::Text),
        (SOURCE_INCLUDED_LINE, Values::Number),
        (Stop::SETTING, Values::Stop),
        (Naming::SETTING, one_of(&[Naming::Friendly.id(), Naming::Raw.id()])),
        (File::SETTING, Values::Text),
        (what_if::SETTING, Values::Edits),
    ];
    let mut table = Vec::from(plain.map(|(key, values)| (key.to_owned(), values)));
    table.extend(overlays::settings().map(|key| (key.to_owned(), switch())));
    table.extend(Analysis::ALL.map(|analysis| (alias(analysis), one_of(&["off"]))));
    table.sort_by(|a, b| a.0.cmp(&b.0));
    table
}

/// The values that a key takes, if there is such a key.
pub fn values(key: &str) -> Option<Values> {
    let key = if function_of_folds(key).is_some() { FOLDS } else { key };
    table().into_iter().find(|(known, _)| known == key).map(|(_, values)| values)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_key_is_in_the_table_once_and_in_the_manual() {
        let manual = include_str!("../../docs/reference/lessons.md");
        assert!(table().is_sorted_by(|a, b| a.0 < b.0));
        for (key, _) in table() {
            assert!(manual.contains(&format!("`{key}`")), "the manual lacks `{key}`");
        }
    }

    #[test]
    fn a_key_takes_only_its_own_values() {
        for (key, good, bad) in [
            (GRAPH_PICTURE, "data-flow", "cfg"),
            ("graph.dominators", "on", "true"),
            (&alias(Analysis::Types), "off", "no"),
            (DRIVER_ENTRY, "2", "-1"),
            (INTERPRETER_STEP, "end", "last"),
            (Pick::SETTING, "1.job.3", "0.jobs.3"),
            (Pick::SETTING, "0.action.3", "2.action.3"),
            (Stop::SETTING, "before 4", "LICMPass"),
            (what_if::SETTING, r#"{"length":9,"edits":[],"done":0}"#, "on"),
        ] {
            let values = values(key).unwrap();
            assert!(values.contains(good) && !values.contains(bad), "{key}");
        }
        assert_eq!(values(&folds("a.b")), Some(Values::Text));
        assert_eq!(values("graph.dominator"), None);
    }
}
