//! The project's menu: the tree of its files, and the search for a file or a function.

use cutaway_core::view::function::base_name;
use cutaway_page::State;
use cutaway_page::event::ProjectEvent;
use cutaway_page::state::{Opening, ProjectEntry, SurveyStatus};
use leptos::prelude::*;

use crate::page::Page;
use crate::widgets::finder::{Finder, Row};
use crate::widgets::menu::Menu;

#[component]
pub fn ProjectMenu() -> impl IntoView {
    let page = Page::get();
    let open = page.select(|state| state.project.search.is_some());
    let toggled = move |open: bool| page.send(ProjectEvent::Search(open.then(String::new)));
    let label = page.select(|state| {
        state.project.listing.as_ref().map_or("Project", |listing| &listing.name).to_owned()
    });
    view! {
        <div class="menu project-menu">
            <Menu id="project" label open toggled title="Go to a file or a function of the project"><Search /></Menu>
        </div>
    }
    .into_any()
}

#[component]
fn Search() -> impl IntoView {
    let page = Page::get();
    let entries = page.select(|state| state.project.entries.clone());
    let rows = Memo::new(move |_| entries.read().listed.iter().map(row).collect());
    let shown = page.peek(|state| {
        let name = &state.document.edited_file().name;
        let is_shown = |entry: &ProjectEntry| {
            matches!(entry, ProjectEntry::Place { destination, .. } if destination.file == *name)
        };
        state.project.entries.listed.iter().position(is_shown)
    });
    let active = RwSignal::new(shown.unwrap_or(0));
    let typed = Callback::new(move |words| page.send(ProjectEvent::Search(Some(words))));
    let chosen = Callback::new(move |place: usize| {
        active.set(place);
        match entries.get_untracked().listed.get(place).cloned() {
            Some(ProjectEntry::Folder { path, .. }) => page.send(ProjectEvent::ToggleFolder(path)),
            Some(ProjectEntry::Place { destination, .. }) => {
                page.send(Opening::Project(destination))
            }
            None => {}
        }
    });
    let note = Signal::from(page.select(note));
    view! { <Finder label="Find a file or a function" typed rows active note chosen /> }.into_any()
}

fn row(entry: &ProjectEntry) -> Row {
    match entry.clone() {
        ProjectEntry::Folder { path, depth, is_open } => {
            let (sign, name) =
                (if is_open { '▾' } else { '▸' }, base_name(path.trim_end_matches('/')));
            Row { label: format!("{sign} {name}/"), depth, ..Row::default() }
        }
        ProjectEntry::Place { label, detail, depth, .. } => {
            Row { label, detail, depth, ..Row::default() }
        }
    }
}

fn note(state: &State) -> Option<String> {
    let (listed, all) = (state.project.entries.listed.len(), state.project.entries.total);
    let is_searching = state.project.search.as_ref().is_some_and(|words| !words.trim().is_empty());
    Some(match state.survey_status() {
        _ if listed < all => format!("{listed} of {all}. Type to narrow them."),
        _ if !is_searching => return None,
        SurveyStatus::Starting => "Compiling the project for its functions…".into(),
        SurveyStatus::Running { done, total } => {
            format!("Functions so far, from {done} of {total} units…")
        }
        SurveyStatus::Cancelled => {
            "Compiling the project was cancelled, so functions are missing.".into()
        }
        SurveyStatus::Failed(reason) => format!("Functions are missing: {reason}."),
        SurveyStatus::Finished if all == 0 => "No file or function has that in its name.".into(),
        SurveyStatus::Finished => return None,
    })
}

/// Names the flags of the build that the unit is compiled without.
#[component]
pub fn DroppedFlags() -> impl IntoView {
    let flags = Page::get().select(|state| state.dropped_flags().join(" "));
    view! {
        <p class="source-note dropped" hidden=move || flags.read().is_empty()>
            "Left out, since clang lacks them: " <code>{flags}</code>
        </p>
    }
    .into_any()
}
