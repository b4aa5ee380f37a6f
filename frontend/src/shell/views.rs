//! The middle pane, and the list of the views that it can show.

use cutaway_core::workspace::{Language, OutputKind};
use leptos::prelude::*;

use super::empty::EmptyView;
use super::inspector::IrInspector;
use super::listing::IrView;
use super::menu::Select;
use super::notices::FreshnessBadge;
use super::picker::FunctionPicker;
use super::printed::{PrintedView, printed};
use super::shader::{ModuleView, NamingChoice};
use crate::app::App;
use crate::driver::{self, DriverInspector, DriverView};
use crate::graph::GraphView;
use crate::passes::{
    self, AssemblyInspector, AssemblyView, CompareInspector, CompareView, DiffView, Timeline,
};

pub struct View {
    /// What links call it.
    pub name: &'static str,
    pub label: &'static str,
    /// Its shortcut.
    pub key: &'static str,
    pub applies_to: fn(Language) -> bool,
    shows: Shows,
    body: fn() -> AnyView,
    inspector: fn() -> AnyView,
}

/// What a view needs before it has anything to show. Each needs more than the one before.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Shows {
    Input,
    Module,
    Function,
}

/// In the order of their tabs.
pub const VIEWS: &[View] = &[
    View {
        name: "driver",
        label: "Driver",
        key: "D",
        applies_to: driver::applies_to,
        shows: Shows::Input,
        body: || DriverView().into_any(),
        inspector: || DriverInspector().into_any(),
    },
    View {
        name: "graph",
        label: "Graph",
        key: "G",
        applies_to: |language| language != Language::Command,
        shows: Shows::Function,
        body: graph,
        inspector: ir_inspector,
    },
    View {
        name: "module",
        label: "Module",
        key: "M",
        applies_to: Language::gives_spirv,
        shows: Shows::Module,
        body: || ModuleView().into_any(),
        inspector: ir_inspector,
    },
    View {
        name: "ir",
        label: "IR",
        key: "I",
        applies_to: |language| language != Language::Command,
        shows: Shows::Module,
        body: || IrView().into_any(),
        inspector: ir_inspector,
    },
    View {
        name: "diff",
        label: "Diff",
        key: "C",
        applies_to: |language| language != Language::Command,
        shows: Shows::Function,
        body: || DiffView().into_any(),
        inspector: ir_inspector,
    },
    View {
        name: "compare",
        label: "Compare",
        key: "B",
        applies_to: |language| language != Language::Command,
        shows: Shows::Function,
        body: || CompareView().into_any(),
        inspector: || CompareInspector().into_any(),
    },
    View {
        name: "assembly",
        label: "Assembly",
        key: "A",
        applies_to: passes::reaches_assembly,
        shows: Shows::Module,
        body: || AssemblyView().into_any(),
        inspector: || AssemblyInspector().into_any(),
    },
];

// The first picture needs these two, and none of the closures above: see xtask/src/web/split.
fn graph() -> AnyView {
    GraphView().into_any()
}

fn ir_inspector() -> AnyView {
    IrInspector().into_any()
}

/// The view of a workspace that names none.
const USUAL: &str = "graph";

/// The place in [`VIEWS`] of the one on screen.
fn current(app: App) -> Memo<usize> {
    Memo::new(move |_| {
        let language = app.language.get();
        let find = |name| VIEWS.iter().position(|it| it.name == name && (it.applies_to)(language));
        find(&**app.view.read()).or_else(|| find(USUAL)).unwrap_or_default()
    })
}

#[component]
pub fn ViewPane() -> impl IntoView {
    let app = App::get();
    let current = current(app);
    let shows = move || VIEWS[current.get()].shows;
    let ready = Memo::new(move |_| match shows() {
        Shows::Input => true,
        Shows::Module => app.has_module(),
        Shows::Function => app.subject.read().is_some(),
    });
    let tab = move |(place, view): (usize, &'static View)| {
        view! {
            <button
                class="tab"
                role="tab"
                title=format!("Shortcut: {}", view.key)
                hidden=move || !(view.applies_to)(app.language.get())
                aria-selected=move || (current.get() == place).to_string()
                on:click=move |_| if current.get_untracked() != place { app.set_view(view.name) }
            >
                {view.label}
            </button>
        }
    };
    let is_printed = Memo::new(move |_| printed(app, |_| ()).is_some());
    let body = move || {
        let (view, ready) = (&VIEWS[current.get()], ready.get());
        app.status.set(String::new());
        if ready {
            untrack(view.body)
        } else if is_printed.get() {
            untrack(PrintedView).into_any()
        } else {
            untrack(EmptyView).into_any()
        }
    };
    let busy = Memo::new(move |_| app.is_busy());
    let of_module = Memo::new(move |_| shows() >= Shows::Module);
    view! {
        <section class="pane middle" class:stale=move || of_module.get() && app.is_stale() aria-label="View">
            <div class="pane-bar">
                <div class="tabs" role="tablist">{VIEWS.iter().enumerate().map(tab).collect_view()}</div>
                {move || of_module.get().then(|| view! { <FreshnessBadge /> <OutputChoice /> <NamingChoice /> <FunctionPicker /> })}
            </div>
            <div class="stage" role="tabpanel" aria-busy=move || busy.get().to_string()>
                <div class="progress" hidden=move || !busy.get()></div>
                <div class="view">{body}</div>
            </div>
            {move || of_module.get().then(|| untrack(Timeline))}
        </section>
    }
}

#[component]
pub fn InspectorPane() -> impl IntoView {
    let current = current(App::get());
    view! { <div class="inspector" tabindex="0">{move || untrack(VIEWS[current.get()].inspector)}</div> }
}

/// Which of several modules is shown, such as the host's or a device's.
#[component]
fn OutputChoice() -> impl IntoView {
    let app = App::get();
    let options = Signal::derive(move || {
        let compilation = app.last_good.get();
        let modules = compilation.iter().flat_map(|it| it.outputs_of(OutputKind::Ir));
        let options: Vec<_> = modules.map(|it| (it.name.clone(), it.label.clone())).collect();
        if options.len() > 1 { options } else { Vec::new() }
    });
    let value = Signal::derive(move || {
        let options = options.get();
        let named = options.iter().find(|(name, _)| Some(name) == app.output.read().as_ref());
        named.or(options.first()).map(|(name, _)| name.clone()).unwrap_or_default()
    });
    let chosen = Callback::new(move |name| app.show_module(name));
    view! { <Select label="Module" options value chosen /> }
}
