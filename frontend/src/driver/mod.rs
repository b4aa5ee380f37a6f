//! The Driver view. Planning and layout take well under a frame, so they run in the page itself.

mod canvas;
mod controls;
mod inspector;

use std::sync::Arc;

use cutaway_core::driver::database::Entry;
use cutaway_core::text::{Diagnostic, Span};
use cutaway_core::view::driver::{Fold, Level, Pick, Picture, Run, choices};
use cutaway_core::workspace::{
    Compilation, Extra, ExtraKind, File, Input, Language, Output, OutputKind,
};
use leptos::prelude::*;

use self::canvas::Canvas;
use self::controls::{Controls, OpenedText};
pub use self::inspector::DriverInspector;
use crate::app::{App, Made};

/// The view's settings, which links keep.
const LEVEL: &str = "driver.level";
const FOLD: &str = "driver.fold";
const ENTRY: &str = "driver.entry";
const COMPARED: &str = "driver.compare";

/// Whether clang's driver has anything to do with a language.
pub fn applies_to(language: Language) -> bool {
    use Language::{C, Command, Cpp, Cuda, Hip};
    matches!(language, C | Cpp | Cuda | Hip | Command)
}

#[component]
pub fn DriverView() -> impl IntoView {
    let driver = Driver::get();
    Effect::new(move || driver.app.status.set(driver.drawn.read().summary()));
    on_cleanup(move || {
        driver.app.flag_marks.try_set(Vec::new());
        driver.opened.try_set(None);
    });
    view! {
        <div class="driver">
            <Controls />
            <div class="driver-stage" class:outdated=move || driver.run.read().is_empty()>
                <Canvas />
                <OpenedText />
            </div>
        </div>
    }
}

/// What the view and its inspector share.
#[derive(Clone, Copy)]
pub struct Driver {
    app: App,
    /// Whether the editor holds the command line, rather than a source that the flags are for.
    is_pasted: Memo<bool>,
    /// The command lines of a compilation database or a build log.
    choices: Memo<Result<Vec<Entry>, Diagnostic>>,
    /// The flags, or the pasted command line.
    written: Memo<String>,
    run: Memo<Arc<Run>>,
    /// The latest run that had anything to draw.
    drawn: Memo<Arc<Run>>,
    /// The same for the run that it is compared with.
    second: Memo<Option<String>>,
    compared: Memo<Option<Arc<Run>>>,
    level: Memo<Level>,
    picture: Memo<Result<Picture, String>>,
    /// The selected step, at the level that is drawn.
    pick: Memo<Option<Pick>>,
    /// The byte of the command line whose argument the pointer is on, in the view's own strip.
    pointed: RwSignal<Option<u32>>,
    /// The arguments behind the card that the pointer is on, or else the selected one.
    marks: RwSignal<Vec<Span>>,
    /// An action's output that is being read.
    opened: RwSignal<Option<Output>>,
}

/// A memo of something that is not worth comparing.
fn derived<T: Send + Sync + 'static>(
    make: impl Fn(Option<&T>) -> T + Send + Sync + 'static,
) -> Memo<T> {
    Memo::new_with_compare(make, |_, _| true)
}

/// Where the [`Driver`] is kept, once its view has been on screen.
#[derive(Clone)]
struct Slot {
    owner: Owner,
    driver: StoredValue<Option<Driver>>,
}

impl Driver {
    /// Makes room for the state. It is made when first asked for, since its code is fetched late.
    #[inline(never)] // See xtask/src/web/split.
    pub fn provide() {
        provide_context(Slot { owner: Owner::new(), driver: StoredValue::new(None) });
    }

    fn new(app: App) -> Self {
        let is_pasted = Memo::new(move |_| app.language.get() == Language::Command);
        let pasted = Memo::new(move |_| {
            let input = app.input.read();
            input.files.first().filter(|_| is_pasted.get()).map(|file| file.text.clone())
        });
        let choices = Memo::new(move |_| choices(pasted.read().as_deref().unwrap_or_default()));
        let entry = app.setting(ENTRY);
        let written = Memo::new(move |_| {
            let choices = choices.read();
            let all = choices.as_deref().unwrap_or_default();
            let chosen =
                entry.get().and_then(|at| all.get(at.parse::<usize>().ok()?)).or(all.first());
            chosen
                .map(|it| it.command.clone())
                .or_else(|| pasted.get())
                .unwrap_or_else(|| app.flags.get())
        });
        let units = Memo::new(move |_| (!is_pasted.get()).then(|| empty_units(&app.input.read())));
        let read = move |written: &str| match &*units.read() {
            Some(units) => Run::of_source(written, units),
            None => Run::read(written),
        };
        let modelled = derived(move |_| match &*choices.read() {
            Ok(_) => read(&written.read()),
            Err(why) => Run::refused(why.clone()),
        });
        let answer = real_answer(app, is_pasted, written, modelled);
        let run = derived(move |_| Arc::new(checked(modelled.get(), answer.get())));
        let drawn = derived(move |before: Option<&Arc<Run>>| {
            before.filter(|_| run.read().is_empty()).cloned().unwrap_or_else(|| run.get())
        });
        let second = app.setting(COMPARED);
        let compared = derived(move |_| second.read().as_deref().map(|text| Arc::new(read(text))));
        let (wanted, fold, selected) =
            (app.setting(LEVEL), app.setting(FOLD), app.setting(Pick::SETTING));
        let level = Memo::new(move |_| {
            drawn.read().level(if wanted.read().is_some() { Level::Jobs } else { Level::Actions })
        });
        let runs =
            move || -> Vec<Arc<Run>> { [drawn.get()].into_iter().chain(compared.get()).collect() };
        let picture = Memo::new(move |_| {
            let fold = fold
                .get()
                .map(|it| Fold { inputs: it.contains("inputs"), devices: it.contains("devices") });
            Picture::new(&runs().iter().map(Arc::as_ref).collect::<Vec<_>>(), level.get(), fold)
        });
        let pick = Memo::new(move |_| {
            let pick: Pick = selected.get()?.parse().ok()?;
            let run = runs().into_iter().nth(pick.run)?;
            let level = run.level(level.get());
            let id = run.translate(pick, level)?;
            picture.read().as_ref().ok()?.card(pick.run, id).map(|_| Pick { level, id, ..pick })
        });
        let (pointed, marks, opened) = Default::default();
        Self {
            app,
            is_pasted,
            choices,
            written,
            run,
            drawn,
            second,
            compared,
            level,
            picture,
            pick,
            pointed,
            marks,
            opened,
        }
    }

    fn get() -> Self {
        let Slot { owner, driver } = expect_context();
        let make = || owner.with(|| untrack(|| Self::new(App::get())));
        let made = driver.get_value().unwrap_or_else(make);
        driver.set_value(Some(made));
        made
    }

    fn select(self, pick: Option<Pick>) {
        self.app.set_setting(Pick::SETTING, pick.map(|pick| pick.to_string()));
    }

    /// The run that a step belongs to.
    fn run_of(self, pick: Pick) -> Arc<Run> {
        self.compared.get().filter(|_| pick.run > 0).unwrap_or_else(|| self.drawn.get())
    }

    /// What a server would compile to make the first run, or the one that it is compared with.
    fn input(self, run: usize) -> Input {
        let second = self.second.get().filter(|_| run > 0);
        let written = second.unwrap_or_else(|| self.written.get());
        match self.is_pasted.get() {
            true => Input::new(Language::Command, written, ""),
            false => Input { flags: written, ..self.app.input.get() },
        }
    }
}

/// All of an input that its plan depends on, apart from the flags.
fn empty_units(input: &Input) -> Input {
    let files = input.units().into_iter().map(|name| File::new(name, "")).collect();
    Input { files, ..Input::new(input.language, "", "") }
}

/// What the real clang made of the present command line. A source's compile may include the answer.
fn real_answer(
    app: App,
    is_pasted: Memo<bool>,
    written: Memo<String>,
    modelled: Memo<Run>,
) -> Signal<Option<Arc<Compilation>>> {
    let asked = app.compile_aside(move || {
        let is_wanted = is_pasted.get() && modelled.read().is_modelled();
        is_wanted.then(|| Input::new(Language::Command, written.get(), ""))
    });
    let compiled = move || app.compilation.get().filter(|_| app.freshness.read().is_settled());
    let phases = app.extra(Memo::new(move |_| {
        let is_missing = compiled()?.outputs_of(OutputKind::Phases).next().is_none();
        let is_shown = app.view.get() == "driver" && applies_to(app.language.get());
        (is_missing && is_shown).then(|| Extra::new(ExtraKind::Phases))
    }));
    Signal::derive(move || match (is_pasted.get(), phases.get()) {
        (true, _) => asked.get()?.ok(),
        (false, Some(Made(Ok(phases)))) => {
            let outputs = vec![Arc::unwrap_or_clone(phases)];
            Some(Arc::new(Compilation { outputs, ..Arc::unwrap_or_clone(compiled()?) }))
        }
        (false, _) => compiled(),
    })
}

fn checked(run: Run, answer: Option<Arc<Compilation>>) -> Run {
    let Some(answer) = answer else { return run };
    match answer.outputs_of(OutputKind::Phases).next() {
        Some(phases) => run.checked(&answer.compiler.name, &phases.text),
        None => run,
    }
}
