//! The examples, which static/examples/index.json lists.

use cutaway_core::session::{Pane, Pick};
use cutaway_core::workspace::{Compilation, File, Focus, Input, Language, Workspace};
use leptos::prelude::*;
use serde::Deserialize;

use super::{App, Provenance, server};
use crate::host;

#[derive(Clone, Deserialize)]
pub struct Example {
    pub title: String,
    pub about: String,
    pub language: Language,
    /// Its name in static/examples/.
    file: String,
    #[serde(default)]
    flags: String,
    #[serde(default)]
    focus: Focus,
    /// The line and column of the file to select.
    select: Option<(u32, u32)>,
}

pub async fn list() -> Vec<Example> {
    if host::saved_workspace().is_some() {
        return Vec::new();
    }
    server::get("examples/index.json").await.unwrap_or_default()
}

impl App {
    pub async fn open_example(self, example: Example) {
        if let Some(workspace) = self.fetch_example(&example).await {
            self.add_draft();
            self.load_example(&example, workspace);
        }
    }

    /// `focus` is where the user was in it, if they have been there.
    pub(super) async fn load_first_example(self, focus: Option<Focus>) {
        let Some(mut example) = self.examples.read().first().cloned() else { return };
        if let Some(focus) = focus {
            (example.focus, example.select) = (focus, None);
        }
        if let Some(workspace) = self.fetch_example(&example).await {
            self.load_example(&example, workspace);
        }
    }

    fn load_example(self, example: &Example, workspace: Workspace) {
        self.load(workspace, Provenance::Here, None);
        let pane = if self.needs_compiler() { Pane::Source } else { Pane::Ir };
        self.pick_when_shown(example.select.map(|(line, column)| Pick { pane, line, column }));
    }

    /// With no compiler at hand, an example comes with the outputs that were recorded for it.
    async fn fetch_example(self, example: &Example) -> Option<Workspace> {
        let Example { language, file, flags, focus, .. } = example.clone();
        let source = server::send(&format!("examples/{file}"), None, None).await;
        let failed = |reason| self.complain(format!("The example was not opened: {reason}."));
        let source = source.map_err(|refused| failed(refused.reason)).ok()?.body();
        let compilable = (self.server.read().iter().flat_map(|server| &server.compilers))
            .any(|compiler| compiler.languages.contains(&language));
        let compilation = if !compilable && (language.needs_compiler() || !flags.is_empty()) {
            server::get::<Compilation>(&format!("examples/recorded/{file}.json")).await.ok()
        } else {
            None
        };
        let files = vec![File::new(file, source)];
        let input = Input { files, ..Input::new(language, "", flags) };
        Some(Workspace { compilation, focus, ..Workspace::new(input) })
    }
}
