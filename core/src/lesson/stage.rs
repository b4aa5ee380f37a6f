//! A workspace, opened as the page opens it, but in a session of its own that queries may move.

use std::cell::OnceCell;

use serde::{Deserialize, Serialize};

use super::query::{Kind, Thing};
use super::{Fault, Lesson, Scene};
use crate::session::passes::{Account, Bar, Follow, Stop, Turn};
use crate::session::{Open, Request, Session};
use crate::text::Span;
use crate::view::driver::{Pick, Run};
use crate::view::graph::FunctionContext;
use crate::view::selection::{Selection, Target};
use crate::workspace::{Compilation, Extra, Focus, Input, Language, ModuleId, Want, Workspace};

/// The most blocks and operations that a query looks at. Some words take quadratic time.
const MAX_TARGETS: usize = 2000;

pub(super) struct Stage {
    input: Input,
    /// Whether the input needs a compiler, and none has accepted it.
    is_uncompiled: bool,
    session: Session,
    run: OnceCell<Run>,
    /// The name of the timeline that goes with the function.
    timeline: Option<Extra>,
    /// Its steps, if the workspace has it.
    bars: Vec<Bar>,
}

impl Stage {
    pub fn new(input: &Input, compilation: Option<&Compilation>, focus: &Focus) -> Self {
        let (session, run, timeline, bars) = Default::default();
        let is_uncompiled = input.needs_compiler() && compilation.is_none_or(|it| !it.succeeded);
        let mut stage = Self { input: input.clone(), is_uncompiled, session, run, timeline, bars };
        stage.open(compilation, focus);
        stage
    }

    fn open(&mut self, compilation: Option<&Compilation>, focus: &Focus) -> Option<()> {
        let opened = Open::of(&self.input, compilation, focus)?.answer(&mut self.session).ok()?;
        let function = opened.place?.subject.name;
        let module = ModuleId::of(compilation?.shown(focus.text.as_deref())?);
        let timeline =
            Extra::new(Want::Timeline { module, function: function.clone(), machine: false });
        let recorded = compilation?.output(&self.timeline.insert(timeline).to_string())?;
        let stop = focus.settings.get(Stop::SETTING).and_then(|stop| Stop::read(stop));
        let (recorded, selection) = (Some(recorded.text.clone()), Selection::default());
        self.bars =
            Follow { function, recorded, stop, selection }.answer(&mut self.session)?.0.bars;
        Some(())
    }

    pub fn material(&mut self) -> Option<FunctionContext<'_>> {
        self.session.subject().map(|(module, subject)| FunctionContext { module, subject })
    }

    /// The function's blocks and operations.
    pub fn targets(&mut self) -> &[Target] {
        let all = self.session.subject().map(|(_, subject)| subject.targets());
        all.filter(|all| all.len() <= MAX_TARGETS).unwrap_or_default()
    }

    pub fn run(&self) -> &Run {
        self.run.get_or_init(|| match (self.input.language, self.input.files.first()) {
            (Language::Command, Some(file)) => Run::read(&file.text),
            _ => Run::of_source(&self.input.flags, &self.input),
        })
    }

    /// Why a query that starts from things of this kind would find nothing that it is about.
    pub fn obstacle(&mut self, kind: Kind, function: Option<&str>) -> Option<String> {
        if kind == Kind::Driver {
            let why = self.run().problems.first().map_or("there is no input", |it| &it.message);
            return self.run().is_empty().then(|| format!("clang refuses this: {why}"));
        }
        if self.is_uncompiled {
            return Some("this does not compile here. Mend it, or restart the step".into());
        }
        let Some(FunctionContext { module, subject }) = self.material() else {
            return Some("there is no function to look at".into());
        };
        match function {
            Some(name) if module.symbols()[subject.index].name != name => {
                Some(format!("this is about the function {name}, which is not on screen"))
            }
            _ if subject.targets().len() > MAX_TARGETS => {
                Some(format!("a lesson's function may have up to {MAX_TARGETS} rows"))
            }
            _ => None,
        }
    }

    /// Moves to where a scene is on the timeline.
    pub fn go(&mut self, at: Option<&str>) -> Result<Option<Stop>, String> {
        let dump = match at.filter(|&at| at != "end") {
            None => None,
            Some(pass) => {
                let bar = self.bars.iter().find(|bar| bar.name == pass);
                bar.ok_or_else(|| format!("the timeline has no step `{pass}`"))?.dump
            }
        };
        let stop = dump.map(|dump| Stop { dump, before: false });
        Turn(stop, Selection::default()).answer(&mut self.session);
        Ok(stop)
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

    fn span(&mut self, target: Target) -> Option<Span> {
        self.material().map(|material| material.subject.span(target))
    }

    /// The thing of this kind that a focus is on.
    pub fn pointed_at(&mut self, focus: &Focus, kind: Kind) -> Option<Thing> {
        let setting = |key| focus.settings.get(key);
        Some(match kind {
            Kind::Code => Thing::Code(self.material()?.subject.target(*focus.selection.first()?)?),
            Kind::Driver => {
                let pick = setting(Pick::SETTING)?.parse().ok();
                Thing::Driver(pick.filter(|pick: &Pick| pick.run == 0)?)
            }
            Kind::Pass => {
                Thing::Pass(Stop { before: false, ..Stop::read(setting(Stop::SETTING)?)? })
            }
        })
    }

    /// Puts a focus on a thing.
    fn point_at(&mut self, focus: &mut Focus, thing: Thing) {
        match thing {
            Thing::Code(target) => focus.selection.extend(self.span(target)),
            Thing::Driver(pick) => {
                focus.settings.extend([(Pick::SETTING.into(), pick.to_string())])
            }
            Thing::Pass(stop) => focus.settings.extend([(Stop::SETTING.into(), stop.to_string())]),
        }
    }
}

impl Scene {
    /// The timeline that it needs, and that `compilation` lacks.
    pub fn missing(&self, compilation: &Compilation) -> Option<Extra> {
        self.at.as_ref()?;
        let stage = Stage::new(&self.input, Some(compilation), &self.focus);
        stage.timeline.filter(|_| stage.bars.is_empty())
    }

    /// Opens it, and finds its places.
    pub(super) fn set_up(
        &self,
        compilation: Option<&Compilation>,
    ) -> Result<(Stage, Focus), Fault> {
        let mut stage = Stage::new(&self.input, compilation, &self.focus);
        let mut focus = self.focus.clone();
        let stop = stage.go(self.at.as_deref()).map_err(|why| Fault::new(self.line, why))?;
        stop.into_iter().for_each(|stop| stage.point_at(&mut focus, Thing::Pass(stop)));
        if let Some(query) = &self.select {
            let found = query.find(&mut stage).first().copied();
            let thing = found.ok_or_else(|| Fault::new(query.line, "this finds nothing"))?;
            stage.point_at(&mut focus, thing);
        }
        Ok((stage, focus))
    }
}

/// Asks where to look in the step of a workspace's lesson, now that it has been compiled.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SetUp {
    /// The workspace's document.
    pub workspace: String,
    /// Whether the workspace is the step's solution.
    pub solved: bool,
}

impl Request for SetUp {
    /// Nothing, if this compiler's output does not have what the lesson points at.
    type Reply = Option<Focus>;

    fn answer(self, _: &mut Session) -> Option<Focus> {
        let Workspace { compilation, lesson, .. } = Workspace::from_json(&self.workspace).ok()?;
        let (text, step) = lesson.map(|it| (it.text, it.step))?;
        let step = Lesson::read(&text).ok()?.steps.into_iter().nth(step)?;
        let scene = if self.solved { step.question?.solution } else { step.scene };
        Some(scene.set_up(compilation.as_ref()).ok()?.1)
    }
}
