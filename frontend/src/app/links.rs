//! Reading the link in the address bar, and making new ones.

use cutaway_core::lesson;
use cutaway_core::protocol::{MADE_HERE, NewLink, route};
use cutaway_core::workspace::{FRAGMENT_PREFIX, Workspace};
use leptos::prelude::*;
use wasm_bindgen::JsCast;

use super::{App, Provenance, Tutor, server};
use crate::host;

/// The query that makes the page a read-only embed.
const EMBED: &str = "embed";

/// The longest address that Firefox opens, in bytes. Chromium opens twice that.
const LONGEST_ADDRESS: usize = 1 << 20;

#[derive(Clone, Copy, PartialEq)]
pub enum LinkKind {
    /// Stored by the server.
    Short,
    /// With the workspace in its fragment.
    SelfContained,
    /// An `<iframe>` around the shortest link that can be had.
    Embed,
}

pub fn is_embedded() -> bool {
    let query = window().location().search().unwrap_or_default();
    query.split(['?', '&']).any(|pair| pair.split('=').next() == Some(EMBED))
}

/// The address of the app itself, with no link in it.
pub fn app_address() -> String {
    let base = document().base_uri().ok().flatten().unwrap_or_default();
    base.split(['?', '#']).next().unwrap_or_default().to_owned()
}

/// What stands for an id in an address below `z/`, whether or not it is one.
fn short_link_id() -> Option<String> {
    let address = window().location().href().ok()?;
    let path = address.split(['?', '#']).next()?.strip_prefix(&app_address())?;
    route::short_link_id(path).map(str::to_owned)
}

async fn fetch_short_link(id: &str) -> Result<(Workspace, Provenance), String> {
    if id.is_empty() || id.contains('/') {
        return Err("this server has no such link".into());
    }
    let reply = server::send(&format!("{}/{id}", route::LINKS), None, None).await;
    let reply = reply.map_err(|refused| refused.reason)?;
    let workspace = Workspace::from_json(&reply.body()).map_err(|error| error.to_string())?;
    let made_here = reply.header(MADE_HERE).is_some_and(|value| value == "true");
    Ok((workspace, if made_here { Provenance::Stored } else { Provenance::Foreign }))
}

impl App {
    /// The workspace that the address or the page itself holds, if it holds one.
    pub(super) async fn read_link(self) -> Option<Result<(Workspace, Provenance), String>> {
        let hash = window().location().hash().unwrap_or_default();
        let fragment = hash.trim_start_matches('#');
        let held = if fragment.starts_with(FRAGMENT_PREFIX) {
            Workspace::from_fragment(fragment)
        } else if let Some(name) = fragment.strip_prefix(lesson::FRAGMENT_PREFIX) {
            return Some(Box::pin(Tutor(self).named(name)).await);
        } else if let Some(document) = host::saved_workspace() {
            Workspace::from_json(&document)
        } else if let Some(id) = short_link_id() {
            return Some(fetch_short_link(&id).await);
        } else {
            let opened = self.read_opened_file().await?;
            return Some(opened.map(|input| (Workspace::new(input), Provenance::Disk)));
        };
        Some(held.map(|it| (it, Provenance::Foreign)).map_err(|error| error.to_string()))
    }

    /// The address of an embed's workspace in the whole app.
    pub fn unembedded_address(self) -> String {
        let location = window().location();
        location.pathname().unwrap_or_default() + &location.hash().unwrap_or_default()
    }

    /// What to paste elsewhere, so as to show what is on screen.
    pub async fn link(self, kind: LinkKind) -> Result<String, String> {
        let workspace = self.shared_workspace().await;
        let query = if kind == LinkKind::Embed { format!("?{EMBED}") } else { String::new() };
        let address = if kind != LinkKind::SelfContained && self.server.read().is_some() {
            let reply = server::send(route::LINKS, Some(workspace.to_json()), None).await;
            let NewLink { id, .. } = reply.and_then(server::read).map_err(|it| it.reason)?;
            format!("{}{}/{id}{query}", app_address(), route::SHORT_LINK)
        } else {
            format!("{}{query}#{}", app_address(), workspace.to_fragment())
        };
        match kind {
            _ if address.len() > LONGEST_ADDRESS => {
                Err("it is too much for a browser's address; save it as one HTML file".into())
            }
            LinkKind::Embed => Ok(format!(
                r#"<iframe src="{address}" title="Cutaway" width="100%" height="560"></iframe>"#
            )),
            _ => Ok(address),
        }
    }

    /// Hands the user the app and what is on screen, as one file.
    pub async fn save_as_page(self) {
        let workspace = self.shared_workspace().await;
        match host::standalone_page(&workspace.title(), &workspace.to_json()).await {
            Ok(page) => host::download(&format!("{}.html", self.file_name()), page.unchecked_ref()),
            Err(_) => self.complain("The page was not saved: the app's files cannot be fetched."),
        }
    }

    /// The workspace once its compile is over. A stale picture is not of it, so stays behind.
    async fn shared_workspace(self) -> Workspace {
        self.until_idle().await;
        let mut workspace = self.workspace();
        if self.is_stale() {
            workspace.focus.selection.clear();
        }
        if let Some(lesson) = &mut workspace.lesson {
            Tutor(self).pack(lesson).await;
        }
        workspace
    }
}
