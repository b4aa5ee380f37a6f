//! The middle pane and the inspector, and what each view puts in them.

use cutaway_core::workspace::{OutputKind, View};
use cutaway_page::State;
use cutaway_page::event::Go;
use cutaway_page::state::Switch;
use leptos::prelude::*;

use super::empty::EmptyView;
use super::listing::{IrView, PrintedView};
use super::notices::FreshnessBadge;
use super::picker::FunctionPicker;
use super::shader::{ModuleView, NamingChoice};
use crate::assembly::{AssemblyInspector, AssemblyView};
use crate::compare::{CompareInspector, CompareView};
use crate::driver::{DriverInspector, DriverView};
use crate::graph::{GraphView, OutlinePanel};
use crate::inspector::{EditBar, IrInspector};
use crate::interpreter::{RunBar, RunPanel};
use crate::loops::{LoopsInspector, LoopsView};
use crate::page::Page;
use crate::passes::{DiffView, Timeline};
use crate::run::{RunInspector, RunView};
use crate::widgets::menu::Select;
use crate::widgets::view_names;

#[derive(Clone, Copy, PartialEq)]
enum Body {
    View(View),
    Printed,
    Empty,
}

fn body(body: Body) -> AnyView {
    match body {
        Body::View(View::Driver) => DriverView().into_any(),
        Body::View(View::Graph) => GraphView().into_any(),
        Body::View(View::Module) => ModuleView().into_any(),
        Body::View(View::Ir) => IrView().into_any(),
        Body::View(View::Loops) => LoopsView().into_any(),
        Body::View(View::Diff) => DiffView().into_any(),
        Body::View(View::Compare) => CompareView().into_any(),
        Body::View(View::Assembly) => AssemblyView().into_any(),
        Body::View(View::Run) => RunView().into_any(),
        Body::Printed => PrintedView().into_any(),
        Body::Empty => EmptyView().into_any(),
    }
}

fn inspector(view: View) -> AnyView {
    match view {
        View::Driver => DriverInspector().into_any(),
        View::Loops => LoopsInspector().into_any(),
        View::Compare => CompareInspector().into_any(),
        View::Assembly => AssemblyInspector().into_any(),
        View::Run => RunInspector().into_any(),
        View::Graph | View::Module | View::Ir | View::Diff => IrInspector().into_any(),
    }
}

fn shows_module(state: &State) -> bool {
    !matches!(state.view(), View::Driver | View::Run)
}

#[component]
pub fn ViewPane() -> impl IntoView {
    let page = Page::get();
    let tab = move |view: View| {
        let (label, key) = view_names(view);
        view! {
            <button
                class="tab"
                role="tab"
                title=format!("Shortcut: {key}")
                hidden=page.select(move |state| !state.offers(view))
                aria-selected=page.select(move |state| (state.view() == view).to_string())
                on:click=move |_| page.send(Go::View(view))
            >
                {label}
            </button>
        }
    };
    let shown = page.select(|state| match state.printed() {
        _ if state.is_view_ready() => Body::View(state.view()),
        Some(_) => Body::Printed,
        None => Body::Empty,
    });
    let content = move || {
        let shown = shown.get();
        untrack(|| body(shown))
    };
    let of_module = page.select(shows_module);
    let is_stale = page.select(|state| shows_module(state) && state.is_view_stale());
    let of_function = page.select(|state| state.view() != View::Loops);
    view! {
        <section class="pane middle" class:stale=is_stale aria-label="View">
            <div class="pane-bar">
                <div class="tabs" role="tablist">{View::ALL.map(tab)}</div>
                <Show when=move || of_module.get()>
                    <OutputChoice /> <NamingChoice />
                    <Show when=move || of_function.get()><FunctionPicker /></Show>
                </Show>
            </div>
            <EditBar />
            <div class="stage" role="tabpanel" aria-busy=page.select(|it| it.is_busy().to_string())>
                <div class="progress" hidden=page.select(|state| !state.awaits_picture())></div>
                <div class="view">{content}</div>
            </div>
            <RunBar />
            <Show when=move || of_module.get()>
                <div class="freshness-place"><FreshnessBadge /></div>
                <Timeline />
            </Show>
        </section>
    }
}

#[component]
pub fn InspectorPane() -> impl IntoView {
    // In the place of the driver's stands the inspector of the code.
    let view = Page::get().select(|state| match state.view() {
        View::Driver if state.capabilities().assembly_only => View::Graph,
        view => view,
    });
    let content = move || {
        let view = view.get();
        untrack(|| inspector(view))
    };
    let has_graph = Page::get().select(|state| match state.view() {
        View::Assembly => state.settings().is_on(&Switch::ASSEMBLY_GRAPH),
        view => view == View::Graph,
    });
    view! {
        <Show when=move || has_graph.get()><OutlinePanel /></Show>
        <div class="inspector" tabindex="0"><RunPanel />{content}</div>
    }
}

/// Which of several modules is shown, such as the host's or a device's.
#[component]
fn OutputChoice() -> impl IntoView {
    let page = Page::get();
    let options = page.select(|state| {
        let compilation = state.document.drawn_compilation();
        let modules = compilation.iter().flat_map(|it| it.outputs_of(OutputKind::Ir));
        let options: Vec<_> = modules.map(|it| (it.name.clone(), it.label.clone())).collect();
        if options.len() > 1 { options } else { Vec::new() }
    });
    let value =
        page.select(|it| it.document.output().map(|it| it.name.clone()).unwrap_or_default());
    view! { <Select label="Module" options value chosen=move |name| page.send(Go::Module(name)) /> }
}
