//! What is shown of device code alone: its cost, and where its threads diverge.

use std::sync::Arc;

use cutaway_core::passes::uniformity::Uniformity;
use cutaway_core::prose;
use cutaway_core::session::passes::{Diverge, Divergence, Excerpt};
use cutaway_core::view::costs;
use cutaway_core::view::panel::{Item, Section, code};
use cutaway_core::workspace::{Extra, ExtraKind, Input, Language};
use leptos::prelude::*;

use super::Passes;
use crate::app::{App, Made};
use crate::shell::inspector::Sections;

/// The setting that holds `opt`'s latest verdicts, so that a link shows them without a server.
const VERDICTS: &str = "graph.uniformity";

/// The inspector's section on the cost of the function on screen, from its assembly.
pub fn cost(app: App, assembly: Memo<Option<Made>>) -> Memo<Vec<Section>> {
    Memo::new(move |before: Option<&Vec<Section>>| match (assembly.get(), app.subject.get()) {
        (Some(Made(Ok(assembly))), Some(of)) => {
            Vec::from_iter(costs::section(&assembly.text, &of.name))
        }
        (None, _) => before.cloned().unwrap_or_default(),
        _ => Vec::new(),
    })
}

#[component]
pub fn GpuCost() -> impl IntoView {
    let app = App::get();
    let assembly = app.extra(Memo::new(move |_| app.extra_of(ExtraKind::Assembly)));
    view! { <Sections sections=cost(app, assembly) /> }
}

/// While it is on the page, [`Passes::divergence`] is that of the function on screen.
#[component]
pub fn DivergenceOverlay() -> impl IntoView {
    let passes = Passes::get();
    let app = passes.app;
    let report = keep_verdicts(app);
    let verdicts = app.setting(VERDICTS);
    let placed = app.query(move || {
        Some(Diverge(serde_json::from_str(&verdicts.get()?).ok()?, app.selection.get().first))
    });
    Effect::new(move || {
        let mut divergence = placed.get().and_then(Arc::unwrap_or_clone);
        let note = match (&divergence, report.get()) {
            (Some(_), Some(Made(Ok(report)))) => prose!["From ", code(&report.command)],
            (Some(_), _) => "The verdicts came with this workspace.".into(),
            (None, Some(Made(Err(reason)))) => format!("opt gave no verdicts: {reason}.").into(),
            (None, _) if !has_opt(app) => "This needs a server with opt.".into(),
            (None, _) => "Asking opt…".into(),
        };
        let empty = || Divergence { marks: Vec::new(), section: Section::new("Divergence", []) };
        divergence.get_or_insert_with(empty).section.items.push(Item::Aside(note));
        passes.divergence.set(divergence.map(Arc::new));
    });
    on_cleanup(move || _ = passes.divergence.try_set(None));
}

fn has_opt(app: App) -> bool {
    let server = app.server.read();
    server.iter().flat_map(|it| &it.compilers).any(|it| it.languages.contains(&Language::Llvm))
}

/// Gives `opt` each version of the function on screen, and keeps its verdicts. Returns its report.
fn keep_verdicts(app: App) -> Memo<Option<Made>> {
    let asked = app.query(move || has_opt(app).then_some(Excerpt));
    let excerpt = Memo::new(move |_| asked.get().and_then(Arc::unwrap_or_clone));
    let answer = app.compile_aside(move || {
        let module = Input::new(Language::Llvm, excerpt.get()?.text, "");
        Some(Extra::new(ExtraKind::Uniformity).request(&module))
    });
    let report = Memo::new(move |_| Some(Made::of(answer.get()?.map(Arc::unwrap_or_clone))));
    Effect::new(move |_| {
        let (report, of) = (report.get()?.0.ok()?, excerpt.get()?);
        let verdicts = Uniformity::read(&report.text, &of.function, of.digest)?;
        app.set_setting(VERDICTS, serde_json::to_string(&verdicts).ok());
        Some(())
    });
    report
}
