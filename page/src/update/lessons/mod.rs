//! Opening a lesson, and moving through it. Each step is a draft of its own, so Back works.

mod outputs;

use cutaway_core::lesson::{
    self, Choices, Entry, FindChoices, Judge, LessonOutline, Progress, QuestionKind, ReadLesson,
    SetUp, Verdict,
};
use cutaway_core::settings as key;
use cutaway_core::view::panel::Tone;
use cutaway_core::workspace::{Focus, OpenLesson, Recorded, Workspace};

use self::outputs::{outputs_of, recorded_by_site};
use super::{history, opening, sharing};
use crate::effect::Effect;
use crate::event::LessonEvent;
use crate::protocol::{Task, TaskResult};
use crate::shared::Shared;
use crate::state::{
    Check, Dialog, Document, Freshness, Missing, Opening, Outcome, State, optional,
};

pub fn apply(state: &mut State, event: LessonEvent) {
    let Some(current) = state.document.lesson.as_ref().map(|lesson| lesson.step()) else { return };
    match event {
        LessonEvent::Turn(step) => turn(state, step, false, true),
        LessonEvent::Restart => turn(state, current, false, false),
        LessonEvent::ShowSolution => turn(state, current, true, true),
        LessonEvent::Predict(text) => {
            let text = Some(text).filter(|text| !text.is_empty());
            state.document.position.settings.set(key::LESSON_PREDICTION, text);
            state.check = Check::Idle;
        }
        LessonEvent::Check => state.check = Check::Wanted,
        LessonEvent::Leave => {
            history::add_draft(state);
            state.document.lesson = None;
            state.document.position.settings.unset(key::LESSON_PREDICTION);
            state.document.position.settings.unset(key::LESSON_CONCEALED);
        }
    }
}

/// Leaves the step on screen. What the learner has changed in it is found again if it `is_kept`.
fn turn(state: &mut State, step: usize, solved: bool, is_kept: bool) {
    let draft = state.history.draft().filter(|_| !state.document.is_pristine).map(str::to_owned);
    let Some(lesson) = &mut state.document.lesson else { return };
    let current = lesson.step();
    if !is_kept {
        lesson.edited_steps.remove(&current);
    } else if let Some(draft) = draft {
        lesson.edited_steps.insert(current, draft);
    }
    let lesson = OpenLesson { step, ..OpenLesson::clone(&lesson.open) }.into();
    state.history.note_unsaved();
    history::save(state);
    state.check = Check::Idle;
    opening::begin(state, Opening::Step { lesson, solved });
}

/// Has the worker read the lesson on screen.
pub fn read(state: &mut State) {
    let Some(unread) =
        state.document.lesson.as_ref().filter(|it| it.outline == Err(Missing::Pending))
    else {
        return;
    };
    let outline = outline(state, &unread.open.clone().text);
    if let Ok(LessonOutline { entry, .. }) = outline.as_deref()
        && let key = Progress::key(&entry.title)
        && let Some(progress) = state.site.progress.get_mut(&key)
    {
        // The first release stored progress by step numbers, which a revision may move.
        progress.migrate(entry);
        state.effects.push(Effect::MergeProgress { key, progress: progress.clone() });
    }
    if let Some(lesson) = &mut state.document.lesson {
        lesson.outline = outline;
    }
}

fn outline(state: &mut State, text: &str) -> Outcome<Shared<LessonOutline>> {
    let same = state.document.lesson.as_ref().filter(|lesson| lesson.open.text == text);
    if let Some(Ok(known)) = same.map(|lesson| &lesson.outline) {
        return Ok(known.clone());
    }
    match state.resources.tasks.want(Task::ReadLesson(ReadLesson(text.into())))? {
        TaskResult::Lesson(outline) => outline.map_err(Missing::Failed),
        _ => Err("it cannot be read".into()),
    }
}

/// One of the site's lessons, where the learner left off.
pub fn named(state: &mut State, name: &str) -> Outcome<Document> {
    lesson::outputs_path(name).ok_or("that is not a lesson's name")?;
    let text = state.resources.files.want(format!("{name}.md"))?.body.clone();
    let lesson = outline(state, &text)?;
    let resumed = state.site.progress_in(&lesson.entry.title).resuming(&lesson.entry);
    let open = OpenLesson { text, step: resumed, name: Some(name.into()), outputs: Vec::new() };
    step(state, &open, false)
}

/// A step as the learner left it, or else as the lesson sets it up.
pub fn step(state: &mut State, open: &OpenLesson, solved: bool) -> Outcome<Document> {
    let same = state.document.lesson.as_ref().filter(|lesson| lesson.open.text == open.text);
    let edited_steps = same.map(|lesson| lesson.edited_steps.clone()).unwrap_or_default();
    let edited = match edited_steps.get(&open.step).filter(|_| !solved) {
        Some(key) => optional(opening::copy_of_draft(state, key))?,
        None => None,
    };
    let mut document = edited.map_or_else(|| set_up(state, open, solved), Ok)?;
    if let Some(lesson) = &mut document.lesson {
        lesson.edited_steps = edited_steps;
    }
    Ok(document)
}

fn set_up(state: &mut State, open: &OpenLesson, solved: bool) -> Outcome<Document> {
    let lesson = outline(state, &open.text)?;
    let step = lesson.steps.get(open.step).ok_or("it has no such step")?;
    let solution = step.question.as_ref().filter(|_| solved);
    let scene = solution.map_or(&step.scene, |question| &question.solution);
    // Without outputs the page compiles the step as it would any source, and says what fails.
    let mut outputs = None;
    if scene.input.needs_compiler() {
        let of_site = recorded_by_site(state, open)?;
        outputs = optional(outputs_of(state, open, &of_site, scene))?;
    }
    let (compilation, provenance) = outputs.unzip();
    let mut workspace = Workspace {
        compilation,
        focus: scene.focus.clone(),
        lesson: Some(open.clone()),
        ..Workspace::new(scene.input.clone())
    };
    let set_up = SetUp { workspace: workspace.to_json(), solved: solution.is_some() };
    if let Some(TaskResult::Focus(Some(focus))) =
        optional(state.resources.tasks.want(Task::SetUp(set_up)))?
    {
        workspace.focus = focus;
    }
    Ok(Document::new(workspace, provenance.unwrap_or_default()))
}

/// Gives a lesson the outputs of all its steps, so that a link to it needs no compiler.
pub fn pack(state: &mut State, open: &mut OpenLesson) -> Outcome<()> {
    let Some(lesson) = optional(outline(state, &open.text))? else { return Ok(()) };
    let (of_site, mut outputs) = (recorded_by_site(state, open)?, Vec::new());
    for scene in lesson.scenes().filter(|scene| scene.input.needs_compiler()) {
        let (mut compilation, _) = outputs_of(state, open, &of_site, scene)?;
        // An earlier scene with the same input may have needed other extras.
        for output in Recorded::find(&outputs, &scene.input).into_iter().flat_map(|it| &it.outputs)
        {
            if compilation.output(&output.name).is_none() {
                compilation.outputs.push(output.clone());
            }
        }
        Recorded::keep(&mut outputs, &scene.input, compilation);
    }
    open.outputs = outputs;
    Ok(())
}

/// Asks what the answer to a prediction can be picked from, while the step has its own code.
pub fn find_choices(state: &mut State) {
    let document = &state.document;
    let unasked = document.lesson.as_ref().filter(|it| it.choices == Err(Missing::Pending));
    let Some(Ok(step)) = unasked.map(|lesson| lesson.step_outline()) else { return };
    if step.question.as_ref().is_none_or(|question| question.kind != QuestionKind::Predict)
        || step.scene.input.files != document.input.files
        || !document.freshness.is_settled()
    {
        return;
    }
    let workspace = Workspace { focus: Focus::default(), ..document.to_workspace(|_, _| true) };
    let task = Task::FindChoices(FindChoices(workspace.to_json()));
    let choices = state.resources.tasks.want(task).map(|result| match result {
        TaskResult::Choices(Some(choices)) => choices,
        _ => Choices::default(),
    });
    if let Some(lesson) = &mut state.document.lesson {
        lesson.choices = choices;
    }
}

/// Asks the analyses whether what is on screen answers the step's question.
pub fn check(state: &mut State) {
    if state.check != Check::Wanted {
        return;
    }
    let verdict = match judge(state) {
        Err(Missing::Pending) => return,
        Err(Missing::Failed(reason)) => Verdict::unchecked(&reason),
        Ok(verdict) => verdict,
    };
    if let Some(current) = state.document.lesson.as_ref().filter(|_| verdict.tone == Tone::Good)
        && let Ok(lesson) = &current.outline
    {
        let key = Progress::key(&lesson.entry.title);
        let progress = state.site.progress.entry(key.clone()).or_default();
        progress.record(&lesson.entry, current.step());
        state.effects.push(Effect::MergeProgress { key, progress: progress.clone() });
        state.document.position.settings.unset(key::LESSON_CONCEALED);
    }
    state.check = Check::Done(verdict);
}

fn judge(state: &mut State) -> Outcome<Verdict> {
    sharing::settled(state, 0)?;
    if let Freshness::Refused(reason) = &state.document.freshness {
        return Err(Missing::because(reason));
    }
    let current = state.document.lesson.as_ref().ok_or("no lesson is open")?;
    let step = current.step_outline()?;
    let needs_timeline = step.question.as_ref().is_some_and(|it| it.solution.needs_timeline);
    if let Some(timeline) = state.timeline_extra().filter(|_| needs_timeline) {
        state.document.extra(&timeline)?;
    }
    let workspace = state.document.to_workspace(|_, _| true).to_json();
    match state.resources.tasks.want(Task::Judge(Judge(workspace)))? {
        TaskResult::Verdict(Some(verdict)) => Ok(verdict),
        _ => Err("this step has no question".into()),
    }
}

/// Fetches the site's lessons, for the dialog or for the way on from a last step.
pub fn list(state: &mut State) {
    let is_at_end = state.document.lesson.as_ref().is_some_and(|it| it.is_at_last_step());
    let is_wanted = is_at_end || state.dialog == Some(Dialog::Lessons);
    if !is_wanted || state.lessons.is_some() || state.site.saved_workspace.is_some() {
        return;
    }
    let folders = lesson::FOLDERS.map(|folder| {
        let index = state.resources.json::<Vec<Entry>>(&format!("{folder}/{}", lesson::INDEX));
        let named = |entry: Entry| Entry { name: format!("{folder}/{}", entry.name), ..entry };
        Ok(Vec::from_iter(optional(index)?.into_iter().flatten().map(named)))
    });
    let folders: Outcome<Vec<_>> = folders.into_iter().collect();
    state.lessons = folders.ok().map(|folders| folders.concat().into());
}
