//! Making links and saved pages.

use std::collections::BTreeSet;

use cutaway_core::protocol::{MAX_CHECKED_EXTRAS, NewLink, route};
use cutaway_core::workspace::{Extra, View, Want, Workspace};

use super::lessons;
use crate::effect::Effect;
use crate::event::ShareEvent;
use crate::state::{Asked, Freshness, Missing, Outcome, Share, ShareStep, State, Way};

/// The query that makes the page a read-only embed.
const EMBED: &str = "?embed";

/// The longest address that Firefox opens, in bytes. Chromium opens twice that.
const LONGEST_ADDRESS: usize = 1 << 20;

/// An extra longer than this goes into a link only if the link shows a part of it. A report
/// always does.
const SMALL: usize = 64 << 10;

pub fn apply(state: &mut State, event: ShareEvent) {
    state.resources.links.forget_failures();
    match (event, &mut state.share) {
        (ShareEvent::Opened, share) => {
            *share = Some(Share { local_files: Vec::new(), step: ShareStep::Opening });
        }
        (ShareEvent::Closed, share) => *share = None,
        (ShareEvent::Make(way), Some(share)) => share.step = ShareStep::Making(way),
        (
            ShareEvent::Copied(copied),
            Some(Share { step: ShareStep::Made { is_copied, .. }, .. }),
        ) => {
            *is_copied = copied;
        }
        (ShareEvent::SavePage, _) => state.is_saving_page = true,
        _ => {}
    }
}

/// Waits until nothing on screen will change by itself, but for `ignored` compiles.
pub fn settled(state: &State, ignored: usize) -> Outcome<()> {
    let is_at_work = state.worker.asked.as_ref().is_some_and(|it| !matches!(it.1, Asked::Task))
        || state.resources.compiles.pending().count() > ignored
        || state.document.freshness.is_compiling()
        || state.opening.is_some()
        || state.paste.is_some();
    if is_at_work { Err(Missing::Pending) } else { Ok(()) }
}

pub fn advance(state: &mut State) {
    if state.share.is_none() && !state.is_saving_page {
        return;
    }
    // A timeline can take long, and whoever opens the link can ask for it again.
    let awaits_timeline = state.timeline_key() == Err(Missing::Pending);
    let ignored = usize::from(awaits_timeline && !shows_extras(state) && !state.is_saving_page);
    if settled(state, ignored).is_err() {
        return;
    }
    if let Some(mut share) = state.share.take() {
        if share.step == ShareStep::Opening {
            share = begin(state);
        }
        if let ShareStep::Making(way) = share.step {
            share.step = make(state, way);
        }
        state.share = Some(share);
    }
    if state.is_saving_page {
        save_page(state);
    }
}

fn begin(state: &State) -> Share {
    let document = &state.document;
    if !document.reads_local_files {
        let way = if state.site.server.is_some() { Way::Short } else { Way::SelfContained };
        return Share { local_files: Vec::new(), step: ShareStep::Making(way) };
    }
    let sources = document.input.files.iter().map(|file| &file.name);
    let headers = document.compilation.iter().flat_map(|it| &it.local_files);
    let shown = state.included_file().map(|file| file.path);
    let mut seen = BTreeSet::new();
    let profile = state.profile().map(|profile| profile.name.clone());
    let names =
        sources.chain(headers).chain(&shown).chain(&profile).filter(|&name| seen.insert(name));
    let local_files = names.cloned().collect();
    Share { local_files, step: ShareStep::WaitingForChoice }
}

fn make(state: &mut State, way: Way) -> ShareStep {
    match link(state, way) {
        Err(Missing::Pending) => ShareStep::Making(way),
        Err(Missing::Failed(reason)) => ShareStep::Failed { way, reason },
        Ok(text) => {
            state.effects.push(Effect::CopyLink(text.clone()));
            ShareStep::Made { way, text, is_copied: false }
        }
    }
}

/// What to paste elsewhere, so as to show what is on screen.
fn link(state: &mut State, way: Way) -> Outcome<String> {
    let has_server = state.site.server.is_some();
    let mut workspace = on_screen(state);
    if let Some(lesson) = &mut workspace.lesson {
        // With no server here, the link is for a site that compiles the steps itself.
        lessons::pack(state, lesson).or_else(|missing| match missing {
            Missing::Failed(_) if !has_server => Ok(()),
            missing => Err(missing),
        })?;
    }
    let (app, query) = (&state.site.address, if way == Way::Embed { EMBED } else { "" });
    let address = if way != Way::SelfContained && has_server {
        let response = state.resources.links.want(workspace.to_json())?;
        let NewLink { id, .. } = response.json().map_err(Missing::Failed)?;
        format!("{app}{}/{id}{query}", route::SHORT_LINK)
    } else {
        format!("{app}{query}#{}", workspace.to_fragment())
    };
    match way {
        _ if address.len() > LONGEST_ADDRESS => {
            Err("it is too much for a browser's address; save it as one HTML file".into())
        }
        Way::Embed => Ok(format!(
            r#"<iframe src="{address}" title="Cutaway" width="100%" height="560"></iframe>"#
        )),
        _ => Ok(address),
    }
}

fn save_page(state: &mut State) {
    match whole_workspace(state) {
        Err(Missing::Pending) => return,
        Err(Missing::Failed(reason)) => {
            state.complain(format!("The page was not saved: {reason}."))
        }
        Ok(workspace) => state.effects.push(Effect::SavePage {
            name: format!("{}.html", state.document.first_file().name),
            title: workspace.title(),
            workspace: workspace.to_json(),
        }),
    }
    state.is_saving_page = false;
}

/// A saved page has no compiler, so it is saved only with all the outputs that it needs.
fn whole_workspace(state: &mut State) -> Outcome<Workspace> {
    if let Freshness::Refused(reason) = &state.document.freshness {
        return Err(Missing::because(reason));
    }
    let mut workspace = on_screen(state);
    if let Some(lesson) = &mut workspace.lesson {
        lessons::pack(state, lesson)?;
    }
    Ok(workspace)
}

fn shows_extras(state: &State) -> bool {
    state.document.position.stop.is_some() || state.view() != View::Graph
}

/// A stale picture is not of the input, so it stays behind.
fn on_screen(state: &State) -> Workspace {
    let takes_all = shows_extras(state) || state.is_saving_page;
    let mut document = state.document.clone();
    if state.is_stale() {
        (document.position.stop, document.position.selection) = Default::default();
        document.position.settings.forget_instruction();
    }
    document.position.prepare_for_link();
    document.reports.clone_from(&state.reports);
    document.profile = state.held().and_then(|held| held.heat.excerpt.clone());
    let earlier = earlier_trials(state);
    document.to_workspace(|extra, output| {
        let is_answer =
            matches!(extra.want, Want::Advice(_) | Want::Fixes { .. } | Want::Cost { .. });
        let is_source = matches!(extra.want, Want::File(_));
        let fits = takes_all || is_answer || is_source || output.text.len() <= SMALL;
        (state.shown_extras.contains(extra) && fits) || earlier.contains(&extra)
    })
}

/// The trials that are no longer on screen, as many as a server would check: those of all the loops,
/// and then the newest.
fn earlier_trials(state: &State) -> Vec<&Extra> {
    let made = state.document.extras.iter().filter(|(_, made)| made.is_ok()).map(|it| &it.0);
    let (shown, mut earlier): (Vec<_>, Vec<_>) =
        made.partition(|it| state.shown_extras.contains(it));
    earlier.retain(|extra| matches!(extra.want, Want::Fixes { .. }));
    earlier.sort_by_key(|extra| !matches!(extra.want, Want::Fixes { subject: None, .. }));
    if !state.is_saving_page {
        earlier.truncate(MAX_CHECKED_EXTRAS.saturating_sub(shown.len()));
    }
    earlier
}
