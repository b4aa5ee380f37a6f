//! The input's files, of which the editor holds one at a time.

use std::collections::BTreeMap;

use cutaway_core::settings as key;
use cutaway_core::view::function::direct_path;
use cutaway_core::workspace::{File, Input, Language, ModuleId};

use super::editing::{self, edit};
use super::{going, history};
use crate::state::{Pause, State};

/// Puts a file in the editor. If it is a unit or a program of its own, its module is shown.
pub fn show(state: &mut State, name: &str) {
    let input = state.document.input.clone();
    let other = input.files[1..].iter().find(|file| file.name == name);
    if let Some(language) = other.and_then(|file| state.own_language(file)) {
        return make_first(state, name, language);
    }
    set_edited(state, name);
    let shown = state.document.output().map(ModuleId::of).unwrap_or_default();
    if input.units().contains(&name) && input.unit_of(&shown) != name {
        going::show_output(state, input.module_of(name, &shown).to_string());
    }
}

/// Lays a file that the input lacks over the editor.
pub fn show_included(state: &mut State, path: &str, line: u32) {
    let settings = &mut state.document.position.settings;
    settings.set(key::SOURCE_INCLUDED, Some(direct_path(path)));
    settings.set(key::SOURCE_INCLUDED_LINE, Some(line));
}

/// Puts the unit that a module is made from in the editor.
pub fn show_unit_of(state: &mut State, output: &str) {
    let (document, input) = (&state.document, state.document.input.clone());
    let module = document.drawn_compilation().and_then(|it| it.output(output)).map(ModuleId::of);
    if let Some(module) = module.filter(|_| input.units().len() > 1) {
        set_edited(state, input.unit_of(&module));
    }
}

fn set_edited(state: &mut State, name: &str) {
    let is_first = name == state.document.first_file().name;
    let settings = &mut state.document.position.settings;
    settings.set(File::SETTING, (!is_first).then_some(name));
    [key::SOURCE_INCLUDED, key::SOURCE_INCLUDED_LINE].iter().for_each(|key| settings.unset(key));
}

/// Only the first file is read or compiled on its own, so separate programs take turns in that place.
fn make_first(state: &mut State, name: &str, language: Language) {
    history::begin_draft(state);
    let document = &mut state.document;
    let mut input = match language == document.input.language {
        // The options are about one file, such as its stage.
        true => Input { options: BTreeMap::new(), ..Input::clone(&document.input) },
        false => editing::with_language(document, language, true).0,
    };
    input.files.sort_by_key(|file| file.name != name);
    document.input = input.into();
    document.invalidate(Pause::None);
    document.position.function = None;
    set_edited(state, name);
    editing::leave_module(state);
}

/// Adds files, and puts the last in the editor. Replacing one is a step that Back undoes.
pub fn add(state: &mut State, files: Vec<File>) {
    let Some(last) = files.last().map(|file| file.name.clone()) else { return };
    if files.iter().any(|file| state.document.input.file(&file.name).is_some()) {
        history::add_draft(state);
    }
    edit(state, |input| {
        for file in files {
            match input.files.iter_mut().find(|known| known.name == file.name) {
                Some(known) => *known = file,
                None => input.files.push(file),
            }
        }
    });
    state.source_version.revision += 1;
    show(state, &last);
}

pub fn add_new(state: &mut State, file: File) {
    if claim_name(state, &file.name) {
        add(state, vec![file]);
    }
}

pub fn rename(state: &mut State, old: &str, new: &str) {
    if claim_name(state, new) {
        edit(state, |input| _ = input.rename(old, new));
        show(state, new);
    }
}

/// Whether no file has this name. The user is told if one does.
fn claim_name(state: &mut State, name: &str) -> bool {
    let is_taken = state.document.input.file(name).is_some();
    if is_taken {
        state.complain(format!("There is a file named {name} already."));
    }
    !is_taken
}

/// Removes a file, as a step that Back undoes. The first goes only if another can take its place.
pub fn remove(state: &mut State, name: &str) {
    let is_first = name == state.document.first_file().name;
    let successor = state.next_first_file().filter(|_| is_first).map(|file| file.name.clone());
    if is_first && successor.is_none() {
        return;
    }
    history::add_draft(state);
    if let Some(successor) = successor {
        show(state, &successor);
    }
    edit(state, |input| input.remove(name));
    let edited = state.document.edited_file().name.clone();
    show(state, &edited);
}

/// Puts B's version of the editor's file in the editor. It starts as a copy.
pub fn edit_variant(state: &mut State) {
    let (input, original) = (state.document.input.clone(), state.document.edited_file());
    let name = File::variant_name(original.linked_name());
    match input.file(&name) {
        Some(_) => show(state, &name),
        None => {
            let copy = File { name, ..original.clone() };
            add(state, vec![copy]);
        }
    }
}
