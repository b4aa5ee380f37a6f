//! Side B of a comparison: what it is, how it is had, and keeping the worker told of it.

use std::sync::Arc;

use cutaway_core::session::passes::{ComparisonPlan, SetComparison};
use cutaway_core::workspace::{Extra, ExtraKind, Output, OutputKind};
use leptos::prelude::*;
use leptos::task::spawn_local;

use crate::app::{App, Made};
use crate::passes::{Passes, has_pipeline};

/// The settings that hold B's flags and its compiler's id. Without one, B has A's.
pub const FLAGS: &str = "compare.flags";
pub const COMPILER: &str = "compare.compiler";

#[derive(Clone, Copy)]
pub struct ComparisonSide {
    /// B's module, as an extra. There is none while B is just like A.
    pub wanted: Memo<Option<Extra>>,
    pub module: Memo<Option<Made>>,
    pub timeline: Memo<Option<Made>>,
    /// Whether its timeline is on its way.
    pub is_awaited: Signal<bool>,
    /// It is there once the worker has B.
    pub opposed: RwSignal<Option<Result<Arc<ComparisonPlan>, String>>>,
}

impl ComparisonSide {
    pub fn new(passes: Passes) -> Self {
        let app = passes.app;
        let wanted = Memo::new(move |_| wanted(app));
        let module = module(app, wanted);
        let opposed = RwSignal::new(None::<Result<Arc<ComparisonPlan>, String>>);
        let function = Memo::new(move |before: Option<&Option<String>>| match opposed.get() {
            Some(opposed) => Some(opposed.ok()?.function.clone()),
            None => before?.clone(),
        });
        let followed = Memo::new(move |_| {
            let has_passes = has_pipeline(app.language.get(), &module.get()?.0.ok()?.command);
            let function = function.get().filter(|_| has_passes && passes.exists.get())?;
            Some(Extra { kind: ExtraKind::Passes, function, ..wanted.get()? })
        });
        let timeline = app.extra(followed);
        let is_awaited = Signal::derive(move || {
            followed.read().is_some() && (timeline.read().is_none() || passes.made.read().is_none())
        });
        let rival = Self { wanted, module, timeline, is_awaited, opposed };
        rival.keep_opposing(passes);
        rival
    }

    fn keep_opposing(self, passes: Passes) {
        let app = passes.app;
        let function = Memo::new(move |_| app.subject.read().as_ref().map(|it| it.name.clone()));
        let round = StoredValue::new(0);
        Effect::new(move |_| {
            app.module.track();
            function.with(|_| ());
            passes.overview.track();
            *round.write_value() += 1;
            self.opposed.set(None);
            let module = self.module.get()?.0.ok()?;
            let timeline = self.timeline.get().and_then(|made| Some(made.0.ok()?.text.clone()));
            let oppose =
                SetComparison { text: module.text.clone(), encoding: module.encoding, timeline };
            let own_round = round.get_value();
            spawn_local(async move {
                let opposed = app.ask(oppose).await;
                if round.try_get_value() == Some(own_round) {
                    self.opposed.set(opposed.map(|opposed| opposed.map(Arc::new)));
                }
            });
            Some(())
        });
    }
}

fn wanted(app: App) -> Option<Extra> {
    let ours = app.last_good.get().map(|compilation| compilation.compiler.id.clone());
    let compiler = app.read_setting(COMPILER).filter(|id| Some(id) != ours.as_ref());
    let flags = app.read_setting(FLAGS).unwrap_or_else(|| app.flags.get());
    let differs = compiler.is_some()
        || flags.trim() != app.flags.read().trim()
        || app.input.read().has_variants();
    let module = app.extra_of(ExtraKind::Module).unwrap_or_else(|| Extra::new(ExtraKind::Module));
    differs.then_some(Extra { compiler, flags: Some(flags), ..module })
}

/// IR with no flags is read as it is written. If only B has flags, there is no compilation that its
/// module could be an extra of.
fn module(app: App, wanted: Memo<Option<Extra>>) -> Memo<Option<Made>> {
    let is_written = move |extra: &Extra| {
        let has_flags = extra.flags.as_ref().is_some_and(|flags| !flags.trim().is_empty());
        !has_flags && !app.language.get().needs_compiler() && !app.is_binary()
    };
    let compiled = move || wanted.get().filter(|extra| !is_written(extra));
    let linked = app.extra(Memo::new(move |_| compiled().filter(|_| app.needs_compiler())));
    let aside = app.compile_aside(move || {
        compiled().filter(|_| !app.needs_compiler()).map(|extra| extra.request(&app.input.read()))
    });
    Memo::new(move |_| match wanted.get()? {
        extra if is_written(&extra) => {
            let file = extra.request(&app.input.read()).files.into_iter().next()?;
            let (name, label, command) = Default::default();
            let (kind, text, encoding) = (OutputKind::Ir, file.text, file.encoding);
            Some(Made(Ok(Arc::new(Output { name, label, kind, text, encoding, command }))))
        }
        _ if app.needs_compiler() => linked.get(),
        _ if app.compilers().is_empty() => Some(Made(Err("flags need a server".into()))),
        _ => Some(Made::of(aside.get()?.map(Arc::unwrap_or_clone))),
    })
}
