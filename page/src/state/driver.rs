//! The Driver view. Planning and layout take well under a frame, so they run in the page itself.

use std::sync::Arc;

use cutaway_core::driver::action::ActionId;
use cutaway_core::driver::database::Entry;
use cutaway_core::view::driver::{Fold, Level, Pick, Picture, Run, choices, real};
use cutaway_core::workspace::{Compilation, Input, Language, ModuleId, Output, OutputKind};

use super::{Outcome, Settings, State};
use crate::shared::Shared;

/// What our model makes of the command lines.
pub struct DriverPlan {
    input: Shared<Input>,
    entry: usize,
    written_b: Option<String>,
    /// The command lines of a compilation database or a build log.
    pub entries: Vec<Entry>,
    /// The flags, or the pasted command line.
    pub written: String,
    pub(crate) modelled: Run,
    /// The run that it is compared with.
    pub compared: Option<Run>,
}

/// The plan, checked against the real clang, and drawn.
pub struct DriverModel {
    pub plan: Shared<DriverPlan>,
    /// The compiler that checked it, and what that printed.
    pub(crate) checked_by: Option<(String, String)>,
    pub(crate) arrangement: (Level, Option<Fold>),
    pub run: Shared<Run>,
    /// The latest run that had anything to draw.
    pub drawn: Shared<Run>,
    pub level: Level,
    pub picture: Arc<Result<Picture, String>>,
    /// The selected step, at the level that is drawn.
    pub pick: Option<Pick>,
    /// What the real clang made of the selected action, if it is one that can be run.
    pub action: Option<(ActionId, Outcome<Shared<Compilation>>)>,
}

impl DriverPlan {
    pub(crate) fn new(input: &Shared<Input>, settings: &Settings) -> Self {
        let (entry, written_b) = (settings.driver_entry(), settings.driver_b().map(str::to_owned));
        let pasted = input.files.first().filter(|_| input.language == Language::Command);
        let read = |written: &str| match pasted {
            Some(_) => Run::read(written),
            None => Run::of_source(written, input),
        };
        let entries = pasted.map_or(Ok(Vec::new()), |file| choices(&file.text));
        let chosen = entries.as_ref().ok().and_then(|all| all.get(entry).or(all.first()));
        let written = chosen.map(|entry| &entry.command).or(pasted.map(|file| &file.text));
        let written = written.unwrap_or(&input.flags).clone();
        let (entries, modelled) = match entries {
            Ok(entries) => (entries, read(&written)),
            Err(why) => (Vec::new(), Run::refused(why)),
        };
        let compared = written_b.as_deref().map(read);
        Self { input: input.clone(), entry, written_b, entries, written, modelled, compared }
    }

    pub(crate) fn is_of(&self, input: &Shared<Input>, settings: &Settings) -> bool {
        self.input == *input
            && self.entry == settings.driver_entry()
            && self.written_b.as_deref() == settings.driver_b()
    }

    /// Whether the editor holds the command line, rather than a source that the flags are for.
    pub fn is_pasted(&self) -> bool {
        self.input.language == Language::Command
    }

    /// What B is at first: the same as A, on one line.
    pub fn first_b(&self) -> String {
        match self.is_pasted() {
            true => self.modelled.command_line(&self.written),
            false => self.written.clone(),
        }
    }

    /// What a server would compile to make run 0, or run 1 that it is compared with.
    pub(crate) fn input_of(&self, run: usize) -> Input {
        let written = self.written_b.as_ref().filter(|_| run > 0).unwrap_or(&self.written);
        match self.is_pasted() {
            true => Input::new(Language::Command, written, ""),
            false => Input { flags: written.clone(), ..Input::clone(&self.input) },
        }
    }
}

impl DriverModel {
    /// `before` is drawn in place of a run that has nothing to draw.
    pub(crate) fn new(
        plan: Shared<DriverPlan>,
        checked_by: Option<(String, String)>,
        arrangement @ (level, fold): (Level, Option<Fold>),
        before: Option<Shared<Run>>,
    ) -> Self {
        let run = Shared::from(match &checked_by {
            Some((clang, printed)) => plan.modelled.clone().checked(clang, printed),
            None => plan.modelled.clone(),
        });
        let drawn = before.filter(|_| run.is_empty()).unwrap_or_else(|| run.clone());
        let level = drawn.level(level);
        let runs = Vec::from_iter([&*drawn].into_iter().chain(&plan.compared));
        let picture = Arc::new(Picture::new(&runs, level, fold));
        let (pick, action) = (None, None);
        Self { plan, checked_by, arrangement, run, drawn, level, picture, pick, action }
    }

    /// The run that a step belongs to.
    pub fn run_of(&self, pick: Pick) -> &Run {
        self.plan.compared.as_ref().filter(|_| pick.run > 0).unwrap_or(&self.drawn)
    }

    /// The same step at the level that is drawn, if the picture has it.
    pub(crate) fn locate(&self, pick: Pick) -> Option<Pick> {
        let run = self.run_of(pick);
        let level = run.level(self.level);
        let id = run.translate(pick, level)?;
        let card = Result::as_ref(&self.picture).ok()?.card(pick.run, id);
        card.map(|_| Pick { level, id, ..pick })
    }

    /// What the selected action made.
    pub fn action_output(&self) -> Option<&Output> {
        self.action.as_ref()?.1.as_ref().ok()?.output(real::OUTPUT)
    }
}

impl State {
    /// The name of the module that the selected action made or came from, if it can be a graph.
    pub fn module_of_action(&self) -> Option<String> {
        let driver = self.driver.as_ref()?;
        let (pick, (action, _)) =
            driver.pick.filter(|it| it.run == 0).zip(driver.action.as_ref())?;
        match driver.action_output()?.kind {
            OutputKind::Ir => Some(real::OUTPUT.to_owned()),
            OutputKind::Assembly if self.document.input.units().len() == 1 => {
                let module =
                    ModuleId::of_device(driver.run_of(pick).graph[*action].arch.as_deref());
                Some(self.document.drawn_compilation()?.output(&module.to_string())?.name.clone())
            }
            _ => None,
        }
    }
}
