//! Taking in what the worker replies, and going on when it crashes or is cancelled.

use std::mem::take as take_out;

use cutaway_core::session::{Opened, Place};
use cutaway_core::view::panel::Tone;
use cutaway_core::view::selection::Selection;
use cutaway_core::workspace::View;

use super::{history, interpreter, requests};
use crate::effect::{Effect, Ticket};
use crate::protocol::{Answers, Questions, Reply};
use crate::state::{
    Asked, Held, HeldAssembly, HeldHeat, Limit, Missing, ModuleKey, Notice, Screen, Setback, State,
};

pub fn take(state: &mut State, ticket: Ticket, reply: Result<Reply, String>) {
    let Some((_, asked)) = state.worker.asked.take_if(|(own, _)| *own == ticket) else { return };
    let reply = match reply {
        Ok(Reply::Ahead(reply, questions, answers)) => {
            state.worker.ahead = Some((questions, answers));
            *reply
        }
        Ok(reply) => reply,
        Err(reason) => return recover(state, ticket, asked, &reason),
    };
    match (asked, reply) {
        (Asked::Task, Reply::Task(result)) => state.resources.tasks.finish(ticket, || Ok(result)),
        (Asked::Open(key, file), Reply::Opened(module)) => opened(state, key, file, *module),
        // The position has left the module since, so another is about to be opened.
        _ if state.held().is_none() => {}
        (Asked::Move(selection) | Asked::Turn(_, selection), Reply::Moved(Some(place))) => {
            moved(state, place, selection);
        }
        (Asked::Relink(file), Reply::Relinked) => with_held(state, |held| {
            held.linked_file = file;
            held.answered = take_out(&mut held.answered).about_module();
        }),
        (Asked::Report(report), Reply::ReportSet) => with_held(state, |held| {
            held.report = Some(report);
            held.answered = take_out(&mut held.answered).about_function();
            held.answered.ranking = None;
        }),
        (Asked::Profile(profile), Reply::ProfileSet(excerpt)) => with_held(state, |held| {
            (held.heat.profile, held.heat.excerpt) = (profile, excerpt.map(Into::into));
            held.answered = take_out(&mut held.answered).about_module();
            held.answered.ranking = None;
        }),
        (Asked::Estimate(key), Reply::EstimateSet(has_changed)) => with_held(state, |held| {
            held.heat.estimate = key;
            if has_changed {
                (held.answered.scene, held.answered.annotations) = (None, None);
            }
        }),
        (Asked::Follow(key, selection), Reply::Followed(followed)) => {
            let overview = followed.map(|(overview, place)| {
                moved(state, place, selection);
                overview.into()
            });
            with_held(state, |held| {
                held.timeline = Some((key, overview.map_err(|error| error.to_string())));
                held.comparison = None;
                held.answered = take_out(&mut held.answered).about_function();
            });
        }
        (Asked::Comparison(key), Reply::ComparisonSet(plan)) => with_held(state, |held| {
            held.counterpart = plan.as_ref().ok().map(|plan| plan.function.clone());
            held.comparison = Some((key, plan.map(Into::into)));
            (held.answered.compared, held.answered.outcomes) = (None, None);
        }),
        (Asked::Assembly(output), Reply::AssemblySet(read)) => with_held(state, |held| {
            let failure = read.err().map(|error| error.to_string());
            held.assembly = Some(HeldAssembly { output, failure, tie: None });
            held.answered = take_out(&mut held.answered).about_module();
        }),
        (Asked::Tie(serial, tie), Reply::Tied(tied)) => with_held(state, |held| {
            if let Some(assembly) = &mut held.assembly {
                assembly.tie = Some(((serial, tie), tied));
            }
        }),
        (Asked::Seek(from), Reply::Sought(Some(step))) => interpreter::arrive(state, &from, step),
        (Asked::Picture(questions) | Asked::Details(questions), Reply::Answers(answers)) => {
            answered(state, *questions, answers);
        }
        _ => {}
    }
}

fn with_held(state: &mut State, change: impl FnOnce(&mut Held)) {
    state.worker.held.as_mut().map(change);
}

fn opened(state: &mut State, key: ModuleKey, file: String, mut module: Result<Opened, String>) {
    let place = module.as_mut().ok().and_then(|module| module.place.take());
    if key.lineage == state.lineage {
        tell_of(state, module.as_ref().ok());
        let is_revised = state.held().is_some();
        let position = &mut state.document.position;
        if is_revised {
            position.settings.forget_instruction();
        }
        if let Some(Place { function, selection }) = &place {
            let is_another = position.function.as_ref().is_some_and(|it| *it != function.name);
            // A stop is reached later, with its timeline, and has a selection of its own.
            if position.stop.is_none() || is_revised || is_another {
                (position.stop, position.selection) = (None, *selection);
            }
            position.function = Some(function.name.clone());
        }
    }
    state.worker.version += 1;
    state.worker.held = Some(Held {
        key,
        module: module.map(Into::into),
        function: place.map(|place| place.function),
        linked_file: file,
        report: None,
        heat: HeldHeat::default(),
        timeline: None,
        comparison: None,
        counterpart: None,
        assembly: None,
        answered: Questions::default(),
    });
}

/// Says what has become of the function that was looked at, and of the edits of the graph.
fn tell_of(state: &mut State, module: Option<&Opened>) {
    if let Some(text) = module.and_then(|module| module.whereabouts.clone()) {
        state.notice = Some(Notice { tone: Tone::Plain, text, offers_undo: false });
    }
    if module.is_some_and(|module| module.edited) {
        state.notice.take_if(|notice| notice.offers_undo);
        return;
    }
    let before = state.worker.held.as_ref().and_then(|held| held.module.as_ref().ok());
    let were_shown = before.is_some_and(|it| it.edited) && state.last_edited.is_some();
    if were_shown && module.is_none_or(|module| module.stale_edits) {
        let text = "Your edits were set aside, since they were made on another version of the IR. Undo \
            goes back to that version, and keeps this one in Drafts.";
        state.notice = Some(Notice { tone: Tone::Unsure, text: text.into(), offers_undo: true });
    }
}

/// `asked_with` is what was selected when the request was made.
fn moved(state: &mut State, Place { function, selection }: Place, asked_with: Selection) {
    let (worker, position) = (&mut state.worker, &mut state.document.position);
    let Some(held) = &mut worker.held else { return };
    let before = held.function.replace(function.clone());
    let is_same_version = before.as_ref().is_some_and(|it| it.serial == function.serial);
    if is_same_version && position.selection != asked_with {
        return; // The user has selected something else meanwhile.
    }
    if !is_same_version {
        worker.version += 1;
        let is_same_text = before.as_ref().and_then(|it| it.stop) == function.stop;
        let answered = take_out(&mut held.answered);
        held.answered = if is_same_text { answered.about_module() } else { Questions::default() };
    }
    if before.is_none_or(|before| before.name != function.name) {
        (held.timeline, held.comparison, held.counterpart) = (None, None, None);
        worker.setback = None;
    }
    (position.function, position.stop) = (Some(function.name), function.stop);
    position.selection = selection;
}

fn answered(state: &mut State, mut questions: Questions, answers: Answers) {
    if let Some((question, scene)) = questions.scene.as_mut().zip(answers.scene.as_ref()) {
        // The next scene takes over from this one.
        question.request.1 = scene.lineage.stop;
    }
    with_held(state, |held| held.answered.extend(questions));
    state.screen.answers.extend(answers);
    show(state);
}

/// Puts what the worker holds on screen, now that the answers about it are there.
pub fn show(state: &mut State) {
    let Some(wanted) = requests::questions(state) else { return };
    let awaits_b = state.view() == View::Compare && state.comparison() == Err(Missing::Pending);
    let awaits_diff =
        state.view() == View::Compare && state.assembly_of_sides() == Err(Missing::Pending);
    let is_tied = matches!(state.tied(), Some(Ok(_)));
    state.screen.assembly = state.assembly().and_then(Result::ok).filter(|_| is_tied);
    let (screen, worker) = (&mut state.screen, &mut state.worker);
    let Some(held) = &mut worker.held else { return };
    let compared = screen.answers.compared.clone().filter(|_| awaits_b);
    let assembly_diff = screen.answers.assembly_diff.clone().filter(|_| awaits_diff);
    held.answered.retain(&mut screen.answers, &wanted);
    screen.answers.assembly_diff = screen.answers.assembly_diff.take().or(assembly_diff);
    screen.answers.compared = screen.answers.compared.take().or(compared);
    (screen.module, screen.function) = (Some(held.module.clone()), held.function.clone());
    screen.version = worker.version;
    state.screen.selection = state.shown_selection();
}

pub fn cancel(state: &mut State) {
    let Some((_, asked)) = state.worker.asked.take() else { return };
    state.effects.push(Effect::StopWorker);
    let limit = match asked {
        Asked::Open(..) => Limit::Nothing,
        _ if is_beside_picture(&asked) => Limit::Picture,
        _ => Limit::Functions,
    };
    set_back(state, asked, limit, true);
}

/// Does again what was cancelled.
pub fn retry(state: &mut State) {
    if state.worker.setback.take().is_some_and(|setback| setback.limit >= Limit::Functions) {
        history::change_lineage(state);
    }
}

/// Fills the new worker, with less each time in case the same thing ends it again: first without
/// the selection, then without the function, and then not at all.
fn recover(state: &mut State, ticket: Ticket, asked: Asked, reason: &str) {
    state.complain(format!(
        "The analysis crashed, which is a fault in Cutaway, and has been started again. Your text \
         is safe. To report it, share a link and quote this: {reason}"
    ));
    state.resources.tasks.finish(ticket, || Err("the analysis crashed".into()));
    let limit = match state.worker.setback.as_ref().map(|setback| setback.limit) {
        _ if is_beside_picture(&asked) => Limit::Picture,
        None => Limit::Everything,
        Some(Limit::Everything | Limit::Picture) => Limit::Functions,
        Some(Limit::Functions | Limit::Nothing) => Limit::Nothing,
    };
    state.document.position.selection = Selection::default();
    set_back(state, asked, limit, false);
}

fn is_beside_picture(asked: &Asked) -> bool {
    matches!(
        asked,
        Asked::Follow(..)
            | Asked::Turn(..)
            | Asked::Comparison(_)
            | Asked::Details(_)
            | Asked::Seek(_)
            | Asked::Assembly(_)
            | Asked::Tie(..)
    )
}

/// Notes that the worker is empty.
fn set_back(state: &mut State, asked: Asked, limit: Limit, was_cancelled: bool) {
    let held = state.worker.held.take().map(|held| held.key);
    let module = match asked {
        Asked::Task => return,
        Asked::Open(key, _) => Some(key),
        _ => held,
    };
    let Some(module) = module.filter(|module| module.lineage == state.lineage) else { return };
    state.worker.setback = Some(Setback { module, limit, was_cancelled });
    state.moves = Default::default();
    if limit == Limit::Nothing {
        let module = (!was_cancelled).then(|| Err("reading it crashes".into()));
        state.screen = Screen { module, ..Screen::default() };
    }
}
