//! How the state changes. An event is applied, and then the page asks for all that it lacks.

mod advice;
mod ahead;
mod algorithm;
mod assembly;
mod authoring;
mod compiles;
mod costs;
mod driver;
mod editing;
mod files;
mod fixes;
mod going;
mod heat;
mod history;
mod interpreter;
mod lessons;
mod local;
mod opening;
mod project;
mod replies;
mod requests;
mod run;
mod sharing;
mod visit;

use cutaway_core::lesson::Progress;

use crate::effect::Effect;
use crate::event::Event;
use crate::state::{Dialog, State};

/// Applies an event, and says what the browser has to do.
pub fn update(state: &mut State, event: Event) -> Vec<Effect> {
    apply(state, event);
    reconcile(state);
    if let Some(answered) = ahead::redeem(state) {
        apply(state, answered);
        reconcile(state);
    }
    std::mem::take(&mut state.effects)
}

fn apply(state: &mut State, event: Event) {
    match event {
        Event::Edit(edit) => editing::apply(state, edit),
        Event::Open(opening) => opening::begin(state, opening),
        Event::Go(go) => going::go(state, go),
        Event::Set(setting) => going::set(state, setting),
        Event::Fix(event) => fixes::take(state, event),
        Event::Interpreter(event) => interpreter::apply(state, event),
        Event::Step(to) if state.settings().algorithm().is_some() => algorithm::go(state, to),
        Event::Step(to) => interpreter::go(state, to),
        Event::Lesson(event) => lessons::apply(state, event),
        Event::Authoring(event) => authoring::apply(state, event),
        Event::Share(event) => sharing::apply(state, event),
        Event::Project(event) => project::apply(state, event),
        Event::ShowDialog(dialog) => {
            if dialog == Some(Dialog::Drafts) {
                history::save(state);
            }
            (state.dialog, state.lessons, state.drafts) = (dialog, None, None);
        }
        Event::DeleteDraft(key) => history::delete_draft(state, key),
        Event::DownloadHeaders => state.is_downloading_headers = true,
        Event::RemoveProfile => heat::load(state, None),
        Event::ShowHotFunction(function) => heat::show_function(state, &function),
        Event::Recompile => {
            history::begin_draft(state);
            compiles::start_anew(state);
        }
        Event::Run => run::start(state),
        Event::AllowLocalFiles => local::allow(state),
        Event::Cancel => {
            state.resources.cancel(&mut state.effects);
            replies::cancel(state);
            project::cancel_survey(state);
        }
        Event::Retry => {
            compiles::forget_failures(state);
            replies::retry(state);
        }
        Event::DismissNotice => state.notice = None,

        Event::Responded(ticket, response) => state.resources.respond(ticket, response),
        Event::Answered(ticket, reply) => replies::take(state, ticket, reply),
        Event::FilesRead(choice, files) => opening::take_files(state, &choice, files),
        Event::DraftLoaded(ticket, draft) => {
            let draft = draft.map(Into::into).ok_or("the browser no longer has it".into());
            state.resources.drafts.finish(ticket, || draft);
        }
        Event::DraftsListed(ticket, all) => {
            state.resources.draft_list.finish(ticket, || Ok(all.into()));
        }
        Event::ProgressStored { key, text } => {
            state.site.progress.insert(key, Progress::read(&text));
        }
        Event::SaveDue => {
            state.history.is_save_scheduled = false;
            history::save(state);
        }
        Event::Failed(sentence) => state.complain(sentence),
    }
}

/// Each step takes in what has come, and says what it still wants. A step can give the later ones
/// something to do, but not the earlier ones, so one round is enough.
fn reconcile(state: &mut State) {
    state.resources.unmark();
    if opening::describe_site(state).is_ok() {
        editing::recognise_paste(state);
        opening::advance(state);
    }
    if state.has_started {
        lessons::read(state);
        local::follow_file(state);
        project::follow(state);
        if advice::ask_before_compile(state).is_ok() {
            compiles::compile(state);
        }
        state.shown_extras.clear();
        advice::serve(state);
        heat::serve(state);
        project::serve(state);
        compiles::serve_views(state);
        run::await_result(state);
        lessons::list(state);
        history::list_drafts(state);
        requests::ask_next(state);
        lessons::find_choices(state);
        lessons::check(state);
        // A right answer uncovers what its question had concealed.
        requests::ask_next(state);
        authoring::advance(state);
        sharing::advance(state);
    }
    requests::start_task(state);
    let local_files = state.document.reads_local_files;
    state.resources.request(&mut state.tickets, local_files, &mut state.effects);
    history::schedule_save(state);
}
