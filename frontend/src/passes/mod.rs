//! The timeline of passes, and the views that go with it.

mod assembly;
mod compare;
mod diff;
mod gpu;
mod inspector;
mod timeline;

use std::sync::Arc;

use cutaway_core::session::passes::{Divergence, Follow, Marker, Overview, Stop};
use cutaway_core::workspace::{ExtraKind, Language};
use leptos::prelude::*;
use leptos::task::spawn_local;

pub use self::assembly::{AssemblyInspector, AssemblyView, TargetChoice};
pub use self::compare::{CompareInspector, CompareView};
pub use self::diff::DiffView;
pub use self::gpu::DivergenceOverlay;
pub use self::inspector::{CurrentPass, PassDetails};
pub use self::timeline::Timeline;
use crate::app::{App, Made};

const MACHINE: &str = "passes.machine";

/// Whether a language's compiler goes on to machine code.
pub fn reaches_assembly(language: Language) -> bool {
    use Language::{C, Cpp, Cuda, Hip, Rust};
    matches!(language, C | Cpp | Cuda | Hip | Rust)
}

/// Whether a module that this command made comes from an LLVM compiler, or from `opt` or its kin.
fn has_pipeline(language: Language, command: &str) -> bool {
    let last = command.rsplit(" && ").next().unwrap_or_default();
    reaches_assembly(language) || last.split([' ', '-']).take(2).any(|word| word == "opt")
}

/// Whether the module on screen is device code.
pub fn is_for_gpu(app: App) -> bool {
    matches!(&*app.module.read(), Some(Ok(module)) if module.is_for_gpu)
}

/// What diverges in the function on screen, while that overlay is on.
pub fn divergence() -> Signal<Option<Arc<Divergence>>> {
    Passes::get().divergence.into()
}

/// The source lines that the optimiser has remarks on. They stay while the next are on their way.
pub fn markers() -> Memo<Vec<Marker>> {
    let passes = Passes::get();
    Memo::new(move |before: Option<&Vec<Marker>>| match passes.overview.get() {
        Some(overview) => overview.markers.clone(),
        None if passes.exists.get() && passes.app.is_stale() => before.cloned().unwrap_or_default(),
        None => Vec::new(),
    })
}

/// The timeline of the function on screen.
#[derive(Clone, Copy)]
pub struct Passes {
    app: App,
    /// Whether there is a pipeline: a compiler's, or one that a log tells of.
    exists: Memo<bool>,
    machine: Memo<bool>,
    /// What the compiler made of it.
    made: Memo<Option<Made>>,
    /// It is there once the worker follows the function.
    overview: RwSignal<Option<Arc<Overview>>>,
    /// Where the user has asked to be, while the worker catches up.
    heading: RwSignal<Option<Option<Stop>>>,
    divergence: RwSignal<Option<Arc<Divergence>>>,
    /// How the Compare view's two sides stand.
    standing: RwSignal<compare::Standing>,
}

impl Passes {
    pub fn provide(app: App) {
        let is_log = Memo::new(move |_| matches!(&*app.module.read(), Some(Ok(it)) if it.is_log));
        let machine = Memo::new(move |_| {
            app.read_setting(MACHINE).is_some() && reaches_assembly(app.language.get())
        });
        let wanted = Memo::new(move |_| {
            let kind = if machine.get() { ExtraKind::MachinePasses } else { ExtraKind::Passes };
            let has_passes =
                app.shown_output(|it| has_pipeline(app.language.get(), &it.command))?;
            app.extra_of(kind).filter(|_| has_passes)
        });
        let passes = Self {
            app,
            exists: Memo::new(move |_| is_log.get() || wanted.read().is_some()),
            machine,
            made: app.extra(wanted),
            overview: RwSignal::default(),
            heading: RwSignal::default(),
            divergence: RwSignal::default(),
            standing: RwSignal::default(),
        };
        provide_context(passes);
        passes.keep_following(is_log);
    }

    fn get() -> Self {
        expect_context()
    }

    /// Gives the worker the timeline of each new module and function.
    fn keep_following(self, is_log: Memo<bool>) {
        let app = self.app;
        let function = Memo::new(move |_| app.subject.read().as_ref().map(|it| it.name.clone()));
        let round = StoredValue::new(0);
        Effect::new(move |_| {
            app.is_whole.get().then(|| app.module.track())?;
            *round.write_value() += 1;
            self.overview.set(None);
            let recorded = self.made.get().and_then(|made| made.0.ok());
            let function = function.get().filter(|_| recorded.is_some() || is_log.get())?;
            let own_round = round.get_value();
            spawn_local(async move {
                // The worker has an older module. This runs again when it has the new one.
                if app.is_showing() {
                    return;
                }
                let resumed = app.extras.resumed.get_untracked();
                let (stop, selection) = match resumed {
                    Some((stop, selection)) => (Some(stop), selection),
                    None => untrack(|| (app.stop(), app.selection.get())),
                };
                let recorded = recorded.map(|output| output.text.clone());
                let followed = app.ask(Follow { function, recorded, stop, selection }).await;
                if round.get_value() == own_round {
                    let (overview, place) = followed.flatten().unzip();
                    place.into_iter().for_each(|place| app.show_version(place));
                    app.extras.resumed.set(None);
                    self.overview.set(Some(Arc::new(overview.unwrap_or_default())));
                }
            });
            Some(())
        });
    }

    /// The stop that is shown, or soon will be.
    fn stop(self) -> Option<Stop> {
        self.heading.get().unwrap_or_else(|| self.app.stop())
    }

    /// Goes to a stop. Those that pile up during a drag are skipped for the newest.
    fn go(self, stop: Option<Stop>) {
        if self.heading.write().replace(stop).is_some() {
            return;
        }
        spawn_local(async move {
            while let Some(stop) = self.heading.get_untracked() {
                self.app.turn(stop).await;
                self.heading.write().take_if(|heading| *heading == stop);
            }
        });
    }
}
