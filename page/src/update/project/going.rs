//! Putting a file of the project on screen.
//!
//! Each unit is a document of its own, so Back returns to the one before. A header joins a unit that
//! includes it, as one more of its files.

use cutaway_core::protocol::project::{OpenedUnit, UnitRequest};
use cutaway_core::protocol::route;
use cutaway_core::session::Pane;
use cutaway_core::workspace::{File, Input, Position, View, Workspace};

use crate::event::Go;
use crate::state::{
    Caret, Destination, Document, Freshness, Missing, Outcome, Pause, ProjectCall, Provenance,
    State, Switch, Target,
};
use crate::update::{files, going, history};

/// What `cutaway open` was given. A folder opens on the loops of the whole project.
pub fn first_document(state: &mut State) -> Outcome<Document> {
    let opened = fetch(state, &UnitRequest::default())?;
    let mut document = document_of(opened.input);
    if opened.stands_for_project {
        document.position.view = Some(View::Loops);
        document.position.settings.turn(&Switch::PROJECT_LOOPS, true);
    }
    let header = document.input.files.get(1).map(|header| header.name.clone());
    document.position.settings.set(File::SETTING, header);
    Ok(document)
}

fn fetch(state: &mut State, request: &UnitRequest) -> Outcome<OpenedUnit> {
    // No request that follows a unit has this round.
    state.resources.ask_project(0, ProjectCall::post(route::PROJECT_UNIT, request, u32::MAX))
}

fn document_of(input: Input) -> Document {
    Document { reads_local_files: true, ..Document::new(Workspace::new(input), Provenance::Here) }
}

pub fn open(state: &mut State, destination: &Destination) -> Outcome<()> {
    let Destination { file, target, .. } = destination;
    state.project.search = None;
    // No input can hold a header from outside the root, so that is shown read-only.
    let is_outside = file.split('/').any(|step| step.starts_with('.'));
    load(state, destination, is_outside)?;
    match target {
        &(Target::Loop { line, .. } | Target::Function { line, .. }) if is_outside => {
            files::show_included(state, file, line);
        }
        _ => files::show(state, file),
    }
    match target.clone() {
        Target::File => {}
        Target::Loop { line, column } => {
            state.document.position.settings.select_loop(None);
            state.project.chosen_loop = Some(Position { file: file.clone(), line, column });
            state.project.awaits_loop = true;
        }
        Target::Function { host, line } => {
            if state.view() == View::Loops {
                going::go(state, Go::View(View::Graph));
            }
            let position = &mut state.document.position;
            (position.function, position.stop, position.selection) =
                (Some(host), None, Default::default());
            history::change_lineage(state);
            state.moves.caret =
                (!is_outside).then_some(Caret { pane: Some(Pane::Source), line, column: 1 });
        }
    }
    Ok(())
}

/// Makes the document one that has the destination's unit and, unless that `is_outside`, its file.
fn load(
    state: &mut State,
    Destination { file, unit, .. }: &Destination,
    is_outside: bool,
) -> Outcome<()> {
    let is_open = state.document.input.file(file).is_some();
    let current = state.unit_request().and_then(|request| request.unit);
    let current = current.filter(|current| match unit {
        Some(unit) => unit == current,
        None => is_open || state.includes(file),
    });
    if current.is_some() && (is_open || is_outside) {
        return Ok(());
    }
    let is_header = File::new(file, "").is_header();
    let unit = current.clone().or(unit.clone()).or((!is_header).then(|| file.clone()));
    let headers =
        Vec::from_iter((unit.as_ref() != Some(file) && !is_outside).then(|| file.clone()));
    let mut input = fetch(state, &UnitRequest { unit, headers, after: None })?.input;
    if current.is_some() {
        let is_pristine = state.document.is_pristine;
        files::add(state, input.files.split_off(1));
        state.document.is_pristine = is_pristine;
        state.document.invalidate(Pause::None);
    } else {
        input.compiler.clone_from(&state.document.input.compiler);
        let mut document = document_of(input);
        let Document { position, .. } = &state.document;
        document.position.view = position.view;
        let lists_project = position.settings.is_on(&Switch::PROJECT_LOOPS);
        document.position.settings.turn(&Switch::PROJECT_LOOPS, lists_project);
        history::open(state, document);
    }
    Ok(())
}

/// Selects the loop that was chosen among the project's, once its unit's report has come.
pub fn select_chosen_loop(state: &mut State) {
    let is_pending = matches!(state.document.freshness, Freshness::Compiling(_))
        || state.report() == Err(Missing::Pending);
    if state.project.awaits_loop && !is_pending {
        state.project.awaits_loop = false;
        if let Some(subject) = state.chosen_subject() {
            going::go(state, Go::Subject(subject));
        }
    }
}
