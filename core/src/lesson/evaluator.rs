//! Opens a workspace as the page does, but in a separate session that queries are free to change.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};

use serde::de::DeserializeOwned;

use super::Scene;
use super::directive::DirectiveKey;
use super::error::{EvaluationError, LessonError, UnknownName};
use super::query::{Selectable, SelectableKind};
use crate::interpreter::Step;
use crate::session::interpreter::Predict;
use crate::session::passes::{Account, Bar, Follow, Stop, Turn};
use crate::session::{Open, Request, Session};
use crate::settings;
use crate::text::Span;
use crate::view::driver::{Pick, Run};
use crate::view::graph::FunctionContext;
use crate::view::selection::{Selection, Target};
use crate::view::stepping::Prediction;
use crate::workspace::{Compilation, Extra, Focus, Input, Language, ModuleId, Want};

/// The most blocks and operations that a query looks at. Some words take quadratic time.
const MAX_TARGETS: usize = 2000;
/// What comes first in an `at` for the function as a pass found it.
const BEFORE: &str = "before ";

/// What queries are evaluated on: a function, its timeline, and the driver's plan.
pub(super) struct Evaluator {
    input: Input,
    compilation: Option<Compilation>,
    focus: Focus,
    session: Session,
    run: OnceCell<Run>,
    /// The timeline that goes with the function.
    timeline: Option<Extra>,
    /// Its steps, if the workspace has it.
    bars: Vec<Bar>,
}

impl Evaluator {
    pub fn new(input: &Input, compilation: Option<&Compilation>, focus: &Focus) -> Self {
        let (session, run, timeline, bars) = Default::default();
        let (input, compilation, focus) = (input.clone(), compilation.cloned(), focus.clone());
        let mut evaluator = Self { input, compilation, focus, session, run, timeline, bars };
        evaluator.open();
        evaluator
    }

    /// Opens the module, the function and the timeline, as far as the workspace has them.
    fn open(&mut self) -> Option<()> {
        let (compilation, focus) = (self.compilation.as_ref(), &self.focus);
        let opened = Open::of(&self.input, compilation, focus)?.answer(&mut self.session).ok()?;
        let function = opened.place?.function.name;
        let output = compilation?.shown(focus.text.as_deref())?;
        let timeline = |machine| {
            let (module, function) = (ModuleId::of(output), function.clone());
            Extra::new(Want::Timeline { module, function, machine })
        };
        let machine = output.capabilities.machine_timeline
            && settings::is_on(&focus.settings, settings::PASSES_MACHINE);
        self.timeline = Some(timeline(machine));
        let mut names = [machine, false].into_iter().map(|it| timeline(it).to_string());
        let recorded = names.find_map(|name| compilation?.output(&name))?;
        let stop = focus.settings.get(Stop::SETTING).and_then(|stop| Stop::read(stop));
        let (recorded, selection) = (Some(recorded.text.clone()), Selection::default());
        self.bars =
            Follow { function, recorded, stop, selection }.answer(&mut self.session).ok()?.0.bars;
        Some(())
    }

    /// The function's timeline, unless the workspace has it.
    pub fn missing_timeline(self) -> Option<Extra> {
        self.timeline.filter(|_| self.bars.is_empty())
    }

    pub fn settings(&self) -> &BTreeMap<String, String> {
        &self.focus.settings
    }

    pub fn ask<R: Request>(&mut self, request: R) -> R::Reply {
        request.answer(&mut self.session)
    }

    /// What the run that the settings describe will do, and the step that shows it.
    pub fn predict(&mut self, prediction: Prediction) -> Option<(String, Step)> {
        self.ask(Predict(settings::interpreted_run(self.settings()), prediction))
    }

    /// What one of the module's extras holds as JSON.
    pub fn extra<T: DeserializeOwned>(&self, is_wanted: impl Fn(&Want) -> bool) -> Option<T> {
        let compilation = self.compilation.as_ref()?;
        let module = ModuleId::of(compilation.shown(self.focus.text.as_deref())?);
        let fits = |Extra { want, variant }| {
            variant.is_none() && want.module() == Some(&module) && is_wanted(&want)
        };
        let output = compilation.outputs.iter().find(|it| Extra::named(&it.name).is_some_and(fits));
        serde_json::from_str(&output?.text).ok()
    }

    pub fn block_names(&mut self) -> Vec<String> {
        let Some(context) = self.context() else { return Vec::new() };
        let name = |target: &Target| match *target {
            Target::Block(block) => Some(context.block_name(block).to_owned()),
            Target::Op(_) => None,
        };
        context.state.targets().iter().filter_map(name).collect()
    }

    pub fn context(&mut self) -> Option<FunctionContext<'_>> {
        self.session.function().map(|(module, state)| FunctionContext { module, state })
    }

    /// The symbol of the function.
    pub fn function_name(&mut self) -> Option<String> {
        self.context().map(|context| context.module.symbols()[context.state.index].name.clone())
    }

    /// The names of the module's functions.
    pub fn symbols(&mut self) -> Vec<&str> {
        let symbols = self.context().map(|context| context.module.symbols());
        symbols.unwrap_or_default().iter().map(|symbol| symbol.name.as_str()).collect()
    }

    /// The function's blocks and operations.
    pub fn targets(&mut self) -> &[Target] {
        let all = self.context().map(|context| context.state.targets());
        all.filter(|all| all.len() <= MAX_TARGETS).unwrap_or_default()
    }

    pub fn run(&self) -> &Run {
        self.run.get_or_init(|| match (self.input.language, self.input.files.first()) {
            (Language::Command, Some(file)) => Run::read(&file.text),
            _ => Run::of_source(&self.input.flags, &self.input),
        })
    }

    /// Checks that the workspace has what a query for this kind needs: a plan, or else `function`.
    pub fn require(
        &mut self,
        kind: SelectableKind,
        function: Option<&str>,
    ) -> Result<(), EvaluationError> {
        if kind == SelectableKind::Driver {
            let run = self.run();
            if run.is_empty() {
                let message = run.problems.first().map_or("there is no input", |it| &it.message);
                return Err(EvaluationError::DriverRefuses { message: message.to_owned() });
            }
            return Ok(());
        }
        self.require_compilation()?;
        let context = self.context().ok_or(EvaluationError::NoFunction)?;
        let shown = &context.module.symbols()[context.state.index].name;
        if let Some(function) = function.filter(|function| function != shown) {
            return Err(EvaluationError::OtherFunction { function: function.to_owned() });
        }
        if context.state.targets().len() > MAX_TARGETS {
            return Err(EvaluationError::FunctionTooLong { limit: MAX_TARGETS });
        }
        Ok(())
    }

    fn require_compilation(&self) -> Result<(), EvaluationError> {
        match self.compilation.as_ref().map(|it| it.succeeded) {
            None if self.input.needs_compiler() => Err(EvaluationError::NotCompiled),
            Some(false) if self.input.needs_compiler() => Err(EvaluationError::CompileFailed),
            _ => Ok(()),
        }
    }

    /// Moves along the timeline to a scene's [`at`](Scene::at).
    pub fn seek(&mut self, at: Option<&str>) -> Result<Option<Stop>, EvaluationError> {
        let stop = match at {
            None | Some("end") => None,
            Some(place) => {
                let pass = place.strip_prefix(BEFORE);
                let dump = self.bar(pass.unwrap_or(place))?.dump;
                dump.map(|dump| Stop { dump, before: pass.is_some() })
            }
        };
        Turn(stop, Selection::default()).answer(&mut self.session);
        Ok(stop)
    }

    /// The [`at`](Scene::at) that leads to a stop.
    pub fn place_name(&self, stop: Stop) -> Option<String> {
        let place = self.bars.iter().position(|bar| bar.dump == Some(stop.dump))?;
        let (pass, before) = (&self.bars[place].name, if stop.before { BEFORE } else { "" });
        Some(match self.bars[..place].iter().filter(|bar| bar.name == *pass).count() {
            0 => format!("{before}{pass}"),
            earlier => format!("{before}{pass} #{}", earlier + 1),
        })
    }

    /// The bar of `PASS`, or of `PASS #N` for its Nth change.
    fn bar(&self, pass: &str) -> Result<&Bar, EvaluationError> {
        self.require_compilation()?;
        if self.bars.is_empty() {
            return Err(EvaluationError::NoTimeline);
        }
        let numbered = pass
            .rsplit_once(" #")
            .and_then(|(name, number)| Some((name, number.parse::<usize>().ok()?.checked_sub(1)?)));
        let (name, earlier) = numbered.unwrap_or((pass, 0));
        self.bars.iter().filter(|bar| bar.name == name).nth(earlier).ok_or_else(|| {
            let names = self.bars.iter().map(|bar| bar.name.as_str()).chain(["end"]);
            let valid = BTreeSet::from_iter(names);
            EvaluationError::UnknownPass(UnknownName::new("step of the timeline", pass, valid))
        })
    }

    /// The steps at which this happened to a block or an operation.
    pub fn passes_that(&mut self, what: &str, target: Target) -> Vec<Stop> {
        let account = Account { selected: self.span(target), history: true };
        let events = account.answer(&mut self.session).history.into_iter();
        events.filter(|it| it.what == what).map(|it| Stop { before: false, ..it.stop }).collect()
    }

    pub fn pass_name(&self, stop: Stop) -> &str {
        self.bars.iter().find(|bar| bar.dump == Some(stop.dump)).map_or("", |bar| &bar.name)
    }

    pub fn span(&mut self, target: Target) -> Option<Span> {
        self.context().map(|context| context.state.span(target))
    }

    /// What a focus has selected of this kind.
    pub fn selected(&mut self, focus: &Focus, kind: SelectableKind) -> Option<Selectable> {
        Some(match kind {
            SelectableKind::Code => {
                Selectable::Code(self.context()?.state.target(*focus.selection.first()?)?)
            }
            SelectableKind::Driver => {
                let pick = focus.settings.get(Pick::SETTING)?.parse().ok();
                Selectable::Driver(pick.filter(|pick: &Pick| pick.run == 0)?)
            }
            SelectableKind::Pass => {
                let stop = Stop::read(focus.settings.get(Stop::SETTING)?)?;
                Selectable::Pass(Stop { before: false, ..stop })
            }
        })
    }

    fn select(&mut self, focus: &mut Focus, item: Selectable) {
        match item {
            Selectable::Code(target) => focus.selection.extend(self.span(target)),
            Selectable::Driver(pick) => {
                focus.settings.insert(Pick::SETTING.into(), pick.to_string());
            }
            Selectable::Pass(stop) => {
                focus.settings.insert(Stop::SETTING.into(), stop.to_string());
            }
        }
    }
}

impl Scene {
    /// Moves its evaluator to its place on the timeline, and gives its focus with the selection.
    pub(super) fn set_up(
        &self,
        evaluator: &mut Evaluator,
    ) -> Result<Focus, LessonError<EvaluationError>> {
        let mut focus = self.focus.clone();
        let at_line = |cause| LessonError { line: self.line_of(DirectiveKey::At), cause };
        if let Some(stop) = evaluator.seek(self.at.as_deref()).map_err(at_line)? {
            evaluator.select(&mut focus, Selectable::Pass(stop));
        }
        if let Some(query) = &self.select {
            let Some(&item) = query.find(evaluator).first() else {
                return Err(LessonError::new(query.line, EvaluationError::FindsNothing));
            };
            evaluator.select(&mut focus, item);
        }
        Ok(focus)
    }
}
