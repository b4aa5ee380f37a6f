//! Changes of the source and its flags.

use cutaway_core::settings as key;
use cutaway_core::view::driver::Pick;
use cutaway_core::view::lowering;
use cutaway_core::workspace::{Encoding, Input, Language};

use super::{driver, files, fixes, history, opening};
use crate::event::Edit;
use crate::state::{Document, Missing, Paste, Pause, Screen, Setup, State};

/// How long after a key a request starts, in milliseconds.
pub const TYPING_PAUSE: u32 = Pause::Typing.milliseconds();

pub fn apply(state: &mut State, change: Edit) {
    match change {
        Edit::Typed { text, pasted: None } if fixes::follow_editor(state, &text) => {}
        Edit::Typed { text, pasted } => take_text(state, text, pasted),
        Edit::Flags(flags) => edit(state, |input| input.flags = flags),
        Edit::Compiler(id) => edit(state, |input| input.compiler = Some(id)),
        Edit::Language(language) => set_language(state, language, true),
        Edit::Option { key, value } => edit(state, |input| {
            input.options.insert(key.to_owned(), value);
            input.options.retain(|_, value| !value.is_empty());
        }),
        Edit::Lowering(label) => {
            edit(state, |input| input.flags = lowering::flags_of(&label));
            // Each pipeline is shown by its first output, whichever was picked of another.
            state.document.position.output = None;
        }
        Edit::AddFile(file) => files::add_new(state, file),
        Edit::RenameFile { old, new } => files::rename(state, &old, &new),
        Edit::RemoveFile(name) => files::remove(state, &name),
        Edit::Variant => files::edit_variant(state),
        Edit::KeepFunctions => {
            if let Some(kept) = state.with_functions_kept() {
                edit(state, |input| *input = kept);
                state.source_version.revision += 1;
            }
        }
        Edit::RestoreEdited => {
            if let Some(document) = state.last_edited.take() {
                history::open(state, Document { is_pristine: false, ..document });
            }
        }
    }
}

/// Changes the input, and brings the picture up to date.
pub fn edit(state: &mut State, change: impl FnOnce(&mut Input)) {
    history::begin_edit(state);
    let document = &mut state.document;
    let mut input = Input::clone(&document.input);
    change(&mut input);
    driver::keep_actions(&document.input, &mut input, &mut document.position);
    document.input = input.into();
    document.invalidate(Pause::Typing);
    state.moves.caret = None;
}

/// Pasting over everything starts a draft, so that Back returns to the text before.
fn take_text(state: &mut State, text: String, pasted: Option<String>) {
    let name = state.document.edited_file().name.clone();
    let is_whole = pasted.as_ref() == Some(&text);
    if is_whole || state.is_binary() {
        history::add_draft(state);
    }
    history::begin_draft(state);
    let is_source = state.document.input.language.needs_compiler();
    let is_first = name == state.document.first_file().name;
    let pasted = pasted.filter(|_| is_first && (is_whole || is_source));
    let before = (pasted.is_some() && !is_whole).then(|| Box::new(state.document.clone()));
    edit(state, |input| {
        if let Some(file) = input.files.iter_mut().find(|file| file.name == name) {
            (file.text, file.encoding) = (text, Encoding::Utf8);
        }
        if is_whole && is_first {
            input.retitle_for_paste();
        }
    });
    if state.site.is_local && !state.shows_own_loops() {
        state.document.invalidate(Pause::Key);
    }
    if is_whole && is_first {
        let of_old_text =
            [key::DRIVER_COMPARE, key::DRIVER_ENTRY, key::DRIVER_OUTPUT, Pick::SETTING];
        of_old_text.iter().for_each(|key| state.document.position.settings.unset(key));
        state.document.position.settings.forget_run();
    }
    if let Some(text) = pasted {
        state.paste =
            Some(Paste { text: text.into(), result: state.document.input.clone(), before });
    }
}

/// IR that is pasted into the middle of a source file was surely meant to take its place.
pub fn recognise_paste(state: &mut State) {
    let Some(paste) = state.paste.take() else { return };
    let language = match opening::identify(state, &paste.text, Encoding::Utf8) {
        Err(Missing::Pending) => return state.paste = Some(paste),
        Ok(Some(language)) if language != state.document.input.language => language,
        _ => return,
    };
    match paste.before {
        None => set_language(state, language, false),
        Some(before) if paste.result == state.document.input && !language.needs_compiler() => {
            state.document = *before;
            history::open(state, opening::own(Input::new(language, paste.text.as_str(), "")));
        }
        Some(_) => {}
    }
}

/// Reads the same text as another language. A user who `chose` it gets back how it was set up.
fn set_language(state: &mut State, language: Language, chose: bool) {
    if language == state.document.input.language {
        return;
    }
    let old_name = state.document.first_file().name.clone();
    let (mut input, known_name) = with_language(&mut state.document, language, chose);
    input.rename(&old_name, known_name.as_deref().unwrap_or(language.file_name()));
    edit(state, |own| *own = input);
    leave_module(state);
}

/// The input in another language, and the name that its file had when it was last in that one.
pub fn with_language(
    document: &mut Document,
    language: Language,
    restores: bool,
) -> (Input, Option<String>) {
    let (old, file_name) = (document.input.clone(), document.first_file().name.clone());
    let setups = &mut document.setups;
    setups.retain(|setup| setup.input.language != old.language);
    setups.insert(0, Setup { file_name, input: Input { files: Vec::new(), ..Input::clone(&old) } });

    let known = setups.iter().find(|setup| restores && setup.input.language == language);
    let mut input = known.map_or_else(|| Input::new(language, "", ""), |it| it.input.clone());
    // Languages that share their flags have the ones that were last written for any of them.
    let mut candidates = setups.iter().take(if restores { usize::MAX } else { 1 });
    if let Some(kin) = candidates.find(|setup| setup.input.language.shares_flags_with(language)) {
        input.flags.clone_from(&kin.input.flags);
    }
    input.files.clone_from(&old.files);
    (input, known.map(|setup| setup.file_name.clone()))
}

/// Drops the picture and the position in it, which are of no use for the input as it is now.
pub fn leave_module(state: &mut State) {
    let document = &mut state.document;
    (document.compilation, document.drawable) = (None, None);
    document.extras.clear();
    let position = &mut document.position;
    (position.output, position.stop, position.selection) = Default::default();
    position.settings.forget_instruction();
    (state.screen, state.driver, state.advice) = (Screen::default(), None, None);
    history::change_lineage(state);
}
