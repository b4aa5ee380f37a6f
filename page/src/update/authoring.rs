//! Writing a lesson: its text, its preview, and the views that are added to it as steps.

use cutaway_core::lesson::{AddStep, ReviewLesson};
use cutaway_core::workspace::{OpenLesson, Recorded, Workspace};

use super::{lessons, opening, sharing};
use crate::effect::Effect;
use crate::event::AuthoringEvent;
use crate::protocol::{Task, TaskResult};
use crate::state::{Audit, Dialog, Freshness, LessonDraft, Missing, Opening, Outcome, State};

pub fn apply(state: &mut State, event: AuthoringEvent) {
    match event {
        AuthoringEvent::Open => open(state),
        AuthoringEvent::PutAway => {
            state.authoring.draft.is_in_use = false;
            store(state);
        }
        AuthoringEvent::Typed(text) => {
            set_text(state, text);
            store(state);
        }
        AuthoringEvent::CopyOpenLesson => {
            if let Some(lesson) =
                state.document.lesson.as_ref().filter(|_| state.authoring.is_blank())
            {
                replace_text(state, lesson.open.text.clone());
                store(state);
            }
        }
        AuthoringEvent::AddStep => state.authoring.is_adding_step = true,
        AuthoringEvent::Check => state.authoring.audit = Audit::Wanted,
        AuthoringEvent::Try(step) => {
            let lesson = OpenLesson { step, ..as_lesson(state) }.into();
            opening::begin(state, Opening::Step { lesson, solved: false });
        }
        AuthoringEvent::Save => {
            let (name, text) = (state.authoring.file_name(), state.authoring.draft.text.clone());
            state.effects.push(Effect::Download { name, text });
        }
        AuthoringEvent::Stored(stored) => {
            let LessonDraft { text, is_in_use } = LessonDraft::read(&stored);
            state.authoring.draft.is_in_use = is_in_use;
            if text != state.authoring.draft.text {
                replace_text(state, text);
            }
        }
    }
}

fn open(state: &mut State) {
    (state.dialog, state.authoring.draft.is_in_use) = (Some(Dialog::LessonEditor), true);
    store(state);
}

fn set_text(state: &mut State, text: String) {
    let authoring = &mut state.authoring;
    authoring.draft.text = text;
    (authoring.is_reviewed, authoring.audit, authoring.added_line) = (false, Audit::Idle, None);
}

/// The same, where the editor does not have the text yet.
fn replace_text(state: &mut State, text: String) {
    set_text(state, text);
    state.authoring.revision += 1;
}

fn store(state: &mut State) {
    let stored = serde_json::to_string(&state.authoring.draft).unwrap_or_default();
    state.effects.push(Effect::StoreLessonDraft(stored));
}

fn as_lesson(state: &State) -> OpenLesson {
    OpenLesson { text: state.authoring.draft.text.clone(), ..OpenLesson::default() }
}

pub fn advance(state: &mut State) {
    if state.authoring.is_adding_step {
        add_step(state);
    }
    if state.dialog != Some(Dialog::LessonEditor) {
        return;
    }
    if state.authoring.is_blank() {
        let authoring = &mut state.authoring;
        (authoring.preview, authoring.errors, authoring.audit) = Default::default();
    } else if !state.authoring.is_reviewed {
        state.authoring.is_reviewed = review(state, None) != Err(Missing::Pending);
    }
    if state.authoring.is_reviewed && state.authoring.audit == Audit::Wanted {
        let mut lesson = as_lesson(state);
        let packed = lessons::pack(state, &mut lesson);
        state.authoring.audit = match packed.and_then(|()| review(state, Some(&lesson.outputs))) {
            Ok(()) => Audit::Done,
            Err(Missing::Pending) => Audit::Wanted,
            Err(Missing::Failed(reason)) => Audit::Failed(reason),
        };
    }
}

fn review(state: &mut State, outputs: Option<&[Recorded]>) -> Outcome<()> {
    let task = Task::ReviewLesson(ReviewLesson::new(&state.authoring.draft.text, outputs));
    if let TaskResult::Review(outline, errors) = state.resources.tasks.want(task)? {
        state.authoring.preview = outline.or(state.authoring.preview.take());
        state.authoring.errors = errors;
    }
    Ok(())
}

fn add_step(state: &mut State) {
    match text_with_step(state) {
        Err(Missing::Pending) => return,
        Err(Missing::Failed(reason)) => {
            state.dialog = None;
            state.complain(format!("The view was not added to the lesson: {reason}."));
        }
        Ok((text, line)) => {
            replace_text(state, text);
            state.authoring.added_line = Some(line);
            open(state);
        }
    }
    state.authoring.is_adding_step = false;
}

fn text_with_step(state: &mut State) -> Outcome<(String, u32)> {
    sharing::settled(state, 0)?;
    match &state.document.freshness {
        Freshness::Refused(reason) => return Err(Missing::because(reason)),
        Freshness::Failed => return Err("the code does not compile".into()),
        Freshness::Fresh | Freshness::Compiling(_) => {}
    }
    let usual = state.compilers().into_iter().next().map(|compiler| compiler.id);
    if state.document.input.compiler.as_ref().is_some_and(|id| Some(id) != usual.as_ref()) {
        return Err("a lesson uses the default compiler, and this view has another".into());
    }
    let shown = state.document.to_workspace(|extra, _| state.shown_extras.contains(extra));
    let workspace = Workspace { lesson: None, ..shown }.to_json();
    let task = AddStep { text: state.authoring.draft.text.clone(), workspace };
    match state.resources.tasks.want(Task::AddStep(task))? {
        TaskResult::StepAdded(added) => added.map_err(Missing::Failed),
        _ => Err("it cannot be written".into()),
    }
}
