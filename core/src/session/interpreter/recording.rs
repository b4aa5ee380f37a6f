//! Choosing a run's first function and its arguments, and recording it.

use std::rc::Rc;

use super::{RunForm, RunInput};
use crate::formats::Module;
use crate::interpreter::{Limits, Machine, Outcome, Replay, Start, Step, arguments};
use crate::program::Program;
use crate::prose;
use crate::session::Document;
use crate::view::graph::FunctionContext;
use crate::view::names;
use crate::view::panel::{Prose, code};
use crate::view::stepping::Layouts;
use crate::view::stepping::comparison::compare;

/// A whole run, and what it was made of.
pub(crate) struct Recording {
    module: Rc<dyn Module>,
    asked: RunInput,
    /// The places among the module's functions of the first one, and of the one that was on screen.
    first: usize,
    shown: usize,
    /// Whether the callees are from the timeline's first step.
    is_linked: bool,
    /// There is none if the format does not say what its operations do.
    started: Option<(Rc<Program>, Start)>,
    /// The run, or the sentence that says why there is none.
    pub replay: Result<Replay, String>,
    pub layouts: Layouts,
    pub comparison: Option<Prose>,
}

impl Recording {
    /// Runs the function that `asked` names, or else the one on screen if that has no way there.
    /// At a step of the timeline, `linked` may add the bodies of its callees to the document, and
    /// `last` is the compiler's final module.
    pub fn new(
        document: &Document,
        linked: Option<&Document>,
        last: Option<&dyn Module>,
        shown: usize,
        asked: &RunInput,
    ) -> Self {
        let module = Rc::clone(&document.module);
        let named =
            asked.function.as_ref().map_or(Some(shown), |name| position(&*module, name, shown));
        let runnable = &*linked.unwrap_or(document).module;
        let wanted = named.and_then(|index| Some((index, readable_program(runnable, index)?)));
        let (first, program, input) =
            match wanted.filter(|(index, it)| *index == shown || reaches(it, &*module, shown)) {
                Some((index, program)) => (index, Some(program), asked),
                None => (shown, readable_program(runnable, shown), &RunInput::default()),
            };
        let replay = Err("The interpreter cannot run this kind of code.".to_owned());
        let mut recording = Self {
            module,
            asked: asked.clone(),
            first,
            shown,
            is_linked: linked.is_some(),
            started: None,
            replay,
            layouts: Layouts::default(),
            comparison: None,
        };
        if let Some(program) = program {
            let original = document.changes().map(|changes| &*changes.original);
            let counterpart = |other: &dyn Module| {
                readable_program(other, position(other, recording.first_name(), first)?)
            };
            let reference = original.or(last).and_then(counterpart).map(Rc::new);
            recording.record(Rc::new(program), reference.as_deref(), input);
            recording.comparison =
                reference.filter(|_| original.is_some()).and_then(|it| recording.compare_with(it));
        }
        recording
    }

    /// The arguments are filled in for `reference`, which is another version of the program, so that
    /// neither an edit nor a pass changes them.
    fn record(&mut self, program: Rc<Program>, reference: Option<&Program>, input: &RunInput) {
        let block = arguments::dimensions(&input.block);
        let given =
            &input.arguments[..input.arguments.len().min(arguments::parameters(&program).len())];
        let filled = |program: &Program| Start::filled(program, given, block, Limits::INTERACTIVE);
        let fits = |start: &Start| {
            start.launch.is_some() == program.entry.kernel.is_some()
                && Machine::new(program.clone(), start).is_ok()
        };
        let start = reference.map(filled).filter(fits).unwrap_or_else(|| filled(&program));
        self.replay = match Machine::new(program.clone(), &start) {
            _ if block.is_none() && start.launch.is_some() && !input.block.trim().is_empty() => {
                Err("The block needs one to three numbers above 0, such as 32,8.".to_owned())
            }
            Ok(machine) => Ok(Replay::record(machine)),
            Err(error) => Err(format!("The run cannot start: {error}.")),
        };
        self.layouts = self.replay.as_mut().map(Layouts::of).unwrap_or_default();
        self.started = Some((program, start));
    }

    fn compare_with(&self, original: Rc<Program>) -> Option<Prose> {
        let (edited, (_, start)) = (self.replay.as_ref().ok()?.end(), self.started.as_ref()?);
        let mut machine = Machine::new(original, start).ok()?;
        machine.run_to(Step::MAX);
        Some(compare(&machine, edited))
    }

    /// Whether it is the run that [`Self::new`] would make.
    pub fn serves(&self, module: &Rc<dyn Module>, shown: usize, asked: &RunInput) -> bool {
        let is_reached =
            || self.started.as_ref().is_some_and(|(program, _)| reaches(program, &**module, shown));
        let is_named = asked.function.as_deref() == Some(self.first_name());
        Rc::ptr_eq(&self.module, module)
            && self.asked == *asked
            && (self.shown == shown || (is_named && is_reached()))
    }

    fn first_name(&self) -> &str {
        &self.module.symbols()[self.first].name
    }

    /// `is_snapshot` says whether the module is a step of the timeline.
    pub fn form(&self, shown: FunctionContext, is_snapshot: bool) -> RunForm {
        let symbols = self.module.symbols();
        let main = symbols.iter().position(|symbol| symbol.name == "main");
        let mut offered = Vec::from_iter([self.first, shown.state.index].into_iter().chain(main));
        offered.sort_unstable();
        offered.dedup();
        let option = |index: usize| {
            (symbols[index].name.clone(), names::short_name(&symbols[index].name).into_owned())
        };
        let functions = offered.into_iter().map(option).collect();
        let (function, notes) = (self.first_name().to_owned(), self.notes(is_snapshot));
        let mut form = RunForm { function, functions, notes, threads: 1, ..RunForm::default() };
        let Some((program, start)) = &self.started else { return form };
        let named = |(index, text): (usize, &String)| {
            (arguments::parameter_name(program, index), text.clone())
        };
        form.arguments = start.arguments.iter().enumerate().map(named).collect();
        if let Some(launch) = start.launch {
            let axes = launch.block.iter().rposition(|&size| size > 1).unwrap_or(0);
            let is_refused = self.replay.is_err() && !self.asked.block.trim().is_empty();
            let sizes = Vec::from_iter(launch.block[..=axes].iter().map(u32::to_string)).join(", ");
            form.block = Some(if is_refused { self.asked.block.clone() } else { sizes });
            form.is_block_fixed = program.entry.kernel.is_some_and(|kernel| kernel.block.is_some());
            form.threads = launch.threads();
        }
        form
    }

    fn notes(&self, is_snapshot: bool) -> Vec<Prose> {
        const ALONE: &str =
            "A step of the timeline does not hold the callers of the function on screen";
        let other = self.asked.function.as_ref().filter(|&name| name != self.first_name());
        let moved = other.map(|name| match is_snapshot {
            true => prose![
                ALONE,
                ", so the run starts here, and not at ",
                code(names::short_name(name)),
                "."
            ],
            false => prose![
                "No call leads here from ",
                code(names::short_name(name)),
                ", so the run starts here."
            ],
        });
        let ending = self.replay.as_ref().ok().and_then(|replay| replay.end().ending());
        let cause = match ending.map(|ending| &ending.outcome) {
            Some(Outcome::Missing(_)) if is_snapshot && !self.is_linked => Some(prose![
                "This step of the timeline has no function that it calls. The last step has the whole module."
            ]),
            Some(Outcome::Undefined(_)) if self.has_filled_arguments() => {
                Some("Arguments that were filled in may not suit the function, and cause this undefined behaviour.".into())
            }
            _ => None,
        };
        let callees = self
            .is_linked
            .then(|| "The functions that it calls run as they were at the first step.".into());
        moved.into_iter().chain(callees).chain(cause).collect()
    }

    fn has_filled_arguments(&self) -> bool {
        let Some((_, start)) = &self.started else { return false };
        let given = self.asked.arguments.iter().filter(|text| !text.trim().is_empty());
        given.count() < start.arguments.len()
    }
}

/// The program that starts at a function, with the short names of its globals.
fn readable_program(module: &dyn Module, index: usize) -> Option<Program> {
    let mut program = module.program(index)?;
    program.globals.values_mut().for_each(|it| it.name = names::with_short_names(&it.name));
    Some(program)
}

/// Names can repeat, as in an offload bundle, so the function at `likely` is tried first.
fn position(module: &dyn Module, name: &str, likely: usize) -> Option<usize> {
    let symbols = module.symbols();
    std::iter::once(likely)
        .chain(0..symbols.len())
        .find(|&it| symbols.get(it).is_some_and(|it| it.name == name))
}

/// Whether a program has the code of the function at `index`.
fn reaches(program: &Program, module: &dyn Module, index: usize) -> bool {
    let extent = module.symbols()[index].span;
    program.operations().any(|(_, span)| extent.contains(span.start))
}
