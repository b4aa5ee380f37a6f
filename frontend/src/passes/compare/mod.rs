//! The Compare view: the function with two sets of flags, compilers or sources, side by side.

mod heads;
mod pipelines;
mod rival;

use std::sync::Arc;

use cutaway_core::session::passes::{Compare, Compared, ComparisonPlan};
use cutaway_core::text::Span;
use leptos::prelude::*;

use self::heads::{HeadOfA, HeadOfB};
pub use self::pipelines::CompareInspector;
use self::rival::ComparisonSide;
use super::{Passes, diff};
use crate::app::Made;
use crate::graph::{GraphPane, pane_options};

/// The settings that hold the chosen line of the pipelines, and whether to compare as text.
const LINE: &str = "compare.line";
const AS_TEXT: &str = "compare.text";

/// What the view tells its inspector.
#[derive(Clone, Default, PartialEq)]
pub struct Standing {
    opposed: Option<Arc<ComparisonPlan>>,
    /// The line of the pipelines that is shown.
    line: Option<usize>,
    /// The command behind B.
    command: Option<String>,
}

impl Passes {
    /// Takes both sides to a line of the pipelines, or to their results.
    fn go_to_line(self, line: Option<usize>) {
        let opposed = self.standing.read().opposed.clone();
        self.app.set_setting(LINE, line.map(|line| line.to_string()));
        self.go(opposed.zip(line).and_then(|(it, line)| Some(it.lines.get(line)?.stop)));
    }
}

#[component]
pub fn CompareView() -> impl IntoView {
    let passes = Passes::get();
    let (app, rival) = (passes.app, ComparisonSide::new(passes));
    let (line, as_text) = (app.setting(LINE), app.setting(AS_TEXT));
    let options = Memo::new(move |_| as_text.read().is_none().then(|| pane_options(app)));
    let reply = app.query(move || {
        rival.opposed.get()?.ok()?;
        Some(Compare { options: options.get(), line: line.get().and_then(|it| it.parse().ok()) })
    });
    // The last pictures stay while the next are on their way.
    let compared = Memo::new_with_compare(
        move |before: Option<&Option<Arc<Compared>>>| {
            let latest = reply.get().and_then(Arc::unwrap_or_clone).map(Arc::new);
            latest.or_else(|| before?.clone()).filter(|_| rival.wanted.read().is_some())
        },
        |before, now| {
            before.map(|it| it.as_ref().map(Arc::as_ptr))
                != now.map(|it| it.as_ref().map(Arc::as_ptr))
        },
    );
    Effect::new(move || {
        let line = compared.get().and_then(|it| it.line);
        let behind = if line.is_some() { rival.timeline } else { rival.module };
        let command = behind.get().and_then(|made| Some(made.0.ok()?.command.clone()));
        passes.standing.set(Standing {
            opposed: rival.opposed.get().and_then(Result::ok),
            line,
            command,
        });
        app.status.set(compared.get().map(|it| it.summary.clone()).unwrap_or_default());
    });
    let is_stale = move || !matches!(*rival.opposed.read(), Some(Ok(_)));
    let is_drawn = Memo::new(move |_| compared.read().is_some() && as_text.read().is_none());
    let text =
        move || Some(diff::listing(&compared.get().filter(|_| as_text.read().is_some())?.text));
    view! {
        <div class="compare">
            <HeadOfA />
            <HeadOfB />
            <Verdict rival />
            <div class="compared" class:outdated=is_stale>
                <Show when=move || is_drawn.get()>{side(compared, 0)} {side(compared, 1)}</Show>
                {text}
            </div>
        </div>
    }
}

/// Where the pipelines part, or what keeps them from being compared.
#[component]
fn Verdict(rival: ComparisonSide) -> impl IntoView {
    let passes = Passes::get();
    let app = passes.app;
    let state = move || (rival.module.get(), rival.opposed.get(), rival.timeline.get());
    let words = move || match rival.wanted.get().map(|_| state()) {
        None => "B is just like A. Give it other flags, another compiler or another source.".into(),
        Some((Some(Made(Err(reason))), ..)) => format!("B was not made: {reason}."),
        Some((_, Some(Err(reason)), _)) => format!("B cannot be compared: {reason}."),
        Some((_, None, _)) => "Compiling B…".into(),
        Some((_, _, Some(Made(Err(reason))))) => format!("B's passes are missing: {reason}."),
        _ if rival.is_awaited.get() => "Looking for where the pipelines part…".into(),
        Some((_, Some(Ok(opposed)), _)) if !opposed.verdict.is_empty() => opposed.verdict.clone(),
        _ => "Only the results are compared, as not both sides have passes.".into(),
    };
    let parting = move || passes.standing.read().opposed.as_ref()?.parting;
    let is_there = move || parting() == passes.standing.read().line;
    let as_text = app.setting(AS_TEXT);
    view! {
        <div class="verdict-bar">
            <p role="status">{words}</p>
            <button
                class="chip"
                hidden=move || parting().is_none()
                aria-pressed=move || is_there().to_string()
                on:click=move |_| passes.go_to_line(parting().filter(|_| !is_there()))
            >
                "Where they part"
            </button>
            <button
                class="chip"
                hidden=move || rival.wanted.read().is_none()
                aria-pressed=move || as_text.read().is_some().to_string()
                on:click=move |_| app.set_setting(AS_TEXT, as_text.get().xor(Some("on".into())))
            >
                "Text"
            </button>
        </div>
    }
}

/// The selection is A's. B lights its counterpart, and a click in B selects that.
fn side(compared: Memo<Option<Arc<Compared>>>, side: usize) -> impl IntoView {
    let app = Passes::get().app;
    let across = move |span: Option<Span>, from: usize, to: usize| match from == to {
        true => span,
        false => Some(compared.get()?.pairs.iter().find(|pair| Some(pair[from]) == span)?[to]),
    };
    let scene = Memo::new(move |_| Some(compared.get()?.sides[side].scene.clone().into()));
    let marks =
        Memo::new(move |_| compared.get().map_or(vec![], |it| it.sides[side].marks.clone()));
    let selected = Memo::new(move |_| across(app.selection.get().first, 0, side));
    let chosen =
        Callback::new(move |span| app.selection.set(across(span, side, 0).into_iter().collect()));
    let caption = move || compared.get().map(|it| it.sides[side].caption.clone());
    let (name, label) = [("A", "Graph of A"), ("B", "Graph of B")][side];
    view! {
        <section aria-label=name>
            <GraphPane label scene marks selected chosen />
            <p class="badge">{name} " · " {caption}</p>
        </section>
    }
}
