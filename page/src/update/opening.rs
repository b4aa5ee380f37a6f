//! Bringing another workspace on screen: an example, files, pasted IR or a draft.

use cutaway_core::formats::NotUtf8;
use cutaway_core::lesson;
use cutaway_core::protocol::route;
use cutaway_core::session::Identify;
use cutaway_core::workspace::{Encoding, File, Input, Language, OpenLesson, Workspace};

use super::{files, heat, history, lessons, project, visit};
use crate::protocol::{Task, TaskResult};
use crate::shared::Shared;
use crate::state::{
    Caret, ChosenAs, Document, Example, Missing, Opening, Outcome, Provenance, State, optional,
};

/// Finds out what the server can do, and which examples there are. A saved page has neither.
pub fn describe_site(state: &mut State) -> Outcome<()> {
    if !state.site.is_described && state.site.saved_workspace.is_none() {
        let server = optional(state.resources.json(route::SERVER));
        let examples = optional(state.resources.json::<Vec<Example>>("examples/index.json"));
        (state.site.server, state.site.examples) = (server?, examples?.unwrap_or_default().into());
    }
    state.site.is_described = true;
    Ok(())
}

pub fn begin(state: &mut State, opening: Opening) {
    if matches!(opening, Opening::Visit(_)) {
        state.history.has_arrived = false;
    }
    state.resources.files.forget_failures();
    state.opening = Some(opening);
}

/// Files are dropped if the user has opened something else while they were read.
pub fn take_files(state: &mut State, choice: &Shared<ChosenAs>, files: Result<Vec<File>, String>) {
    let is_awaited =
        |opening: &mut Opening| matches!(opening, Opening::Reading(it) if it == choice);
    if state.opening.take_if(is_awaited).is_none() {
        return;
    }
    match (files, &**choice) {
        (Err(sentence), _) => state.complain(sentence),
        (Ok(files), ChosenAs::Anything) => begin(state, Opening::Files(files.into())),
        (Ok(mut files), ChosenAs::Profile) => heat::load(state, files.pop()),
    }
}

pub fn advance(state: &mut State) {
    let Some(opening) = state.opening.take() else { return };
    let (what, outcome) = match &opening {
        Opening::Visit(visit) => ("The link", visit::arrive(state, visit)),
        Opening::Example(example) => ("The example", open_example(state, example)),
        Opening::Lesson(name) => ("The lesson", open_with(state, |it| lessons::named(it, name))),
        Opening::Step { lesson, solved } => {
            ("The lesson", open_with(state, |it| lessons::step(it, lesson, *solved)))
        }
        Opening::Draft(key) => ("The draft", open_with(state, |it| copy_of_draft(it, key))),
        Opening::Reading(_) => ("The file", Err(Missing::Pending)),
        Opening::Files(files) => {
            let files = sorted(files);
            (files.first().map_or("", |file| file.name.as_str()), open_files(state, &files))
        }
        Opening::Text(text) => ("What was pasted", open_text(state, text)),
        Opening::Input(input) => ("The file", open_with(state, |_| Ok(own(Input::clone(input))))),
        Opening::Project(destination) => (&*destination.file, project::open(state, destination)),
    };
    match outcome {
        Ok(()) => {}
        Err(Missing::Pending) => return state.opening = Some(opening.clone()),
        Err(Missing::Failed(reason)) => state.complain(format!("{what} was not opened: {reason}.")),
    }
    if matches!(opening, Opening::Visit(_)) {
        (state.history.has_arrived, state.history.written_entry) = (true, None);
        state.has_started = true;
    }
}

fn open_with(state: &mut State, find: impl FnOnce(&mut State) -> Outcome<Document>) -> Outcome<()> {
    let document = find(state)?;
    history::open(state, document);
    Ok(())
}

/// A document with text of the user's own, which may be nowhere else.
pub fn own(input: Input) -> Document {
    let is_pristine = input.files.iter().all(|file| file.text.is_empty());
    Document { is_pristine, ..Document::new(Workspace::new(input), Provenance::Here) }
}

pub fn draft(state: &mut State, key: &str) -> Outcome<Document> {
    Document::from_draft(&state.resources.drafts.want(key.to_owned())?).map_err(Missing::because)
}

pub fn copy_of_draft(state: &mut State, key: &str) -> Outcome<Document> {
    Ok(Document { is_pristine: true, ..draft(state, key)? })
}

fn open_example(state: &mut State, chosen: &Example) -> Outcome<()> {
    open_with(state, |state| example(state, chosen))?;
    point_into(state, chosen);
    Ok(())
}

/// With no compiler at hand, an example comes with the outputs that were recorded for it.
pub fn example(state: &mut State, example: &Example) -> Outcome<Document> {
    let Example { language, file, flags, focus, .. } = example.clone();
    let is_compiled = language.needs_compiler() || !flags.is_empty();
    let recorded = match is_compiled && !state.site.can_compile(language) {
        true => optional(state.resources.json(&format!("examples/recorded/{file}.json"))),
        false => Ok(None),
    };
    let source = state.resources.files.want(format!("examples/{file}"))?;
    let files = vec![File::new(file, &source.body)];
    let input = Input { files, ..Input::new(language, "", flags) };
    let workspace = Workspace { compilation: recorded?, focus, ..Workspace::new(input) };
    Ok(Document::new(workspace, Provenance::Here))
}

/// Selects what an example is about.
pub fn point_into(state: &mut State, example: &Example) {
    state.moves.caret = example.select.map(|(line, column)| Caret { pane: None, line, column });
}

fn open_text(state: &mut State, text: &str) -> Outcome<()> {
    let language = identify(state, text, Encoding::Utf8)?;
    let language = language.ok_or("it is not IR. Source code goes in the editor")?;
    open_with(state, |_| Ok(own(Input::new(language, text, ""))))
}

/// The language of a text, if its content tells.
pub fn identify(state: &mut State, text: &str, encoding: Encoding) -> Outcome<Option<Language>> {
    let task = Task::Identify(Identify { text: text.to_owned(), encoding });
    match state.resources.tasks.want(task)? {
        TaskResult::Language(language) => Ok(language),
        _ => Ok(None),
    }
}

/// With a source as the first.
fn sorted(files: &[File]) -> Vec<&File> {
    let mut files = Vec::from_iter(files);
    files.sort_by_key(|file| (file.is_header(), Language::of_file(&file.name).is_none()));
    files
}

/// Headers alone join the source on screen.
fn open_files(state: &mut State, chosen: &[&File]) -> Outcome<()> {
    let Some(first) = chosen.first() else { return Ok(()) };
    let copies = || Vec::from_iter(chosen.iter().copied().cloned());
    let current = state.document.input.clone();
    if lesson::is_file_name(&first.name) {
        let lesson = OpenLesson { text: first.text.clone(), ..OpenLesson::default() };
        return open_with(state, |state| lessons::step(state, &lesson, false));
    }
    if let [only] = chosen
        && heat::is_profile(only)
    {
        heat::load(state, Some(File::clone(only)));
        return Ok(());
    }
    if first.is_header() && current.language.shares_flags_with(Language::C) {
        files::add(state, copies());
        return Ok(());
    }
    let language = language_of(state, first)?;
    let keeps_flags = language == current.language && language.needs_compiler();
    let flags = if keeps_flags { current.flags.as_str() } else { "" };
    open_with(state, |_| Ok(own(Input { files: copies(), ..Input::new(language, "", flags) })))
}

/// A text is known by its name, or else by its content; a binary only by its content.
fn language_of(state: &mut State, file: &File) -> Outcome<Language> {
    let named = Language::of_source(&file.name, &file.text);
    if let Some(language) = named.filter(|_| file.encoding == Encoding::Utf8) {
        return Ok(language);
    }
    if file.text.is_empty() {
        return Err("it is empty".into());
    }
    if let Some(language) = identify(state, &file.text, file.encoding)? {
        return Ok(language);
    }
    let bytes = file.bytes().unwrap_or_default();
    let Err(error) = str::from_utf8(&bytes) else { return Ok(state.document.input.language) };
    match (NotUtf8::at(&bytes, error.valid_up_to()), named) {
        // A damaged binary is opened, so that its reader can say what is wrong.
        (NotUtf8::Binary, Some(Language::Spirv)) => Ok(Language::Spirv),
        (cause, _) => Err(Missing::because(cause)),
    }
}
