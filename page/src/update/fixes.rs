//! Applying a fix, taking it back, and comparing with it. Apply and Undo also write to the files
//! of a project. Any other file changes only in the page.

use cutaway_core::session::what_if;
use cutaway_core::settings as key;
use cutaway_core::view::advice::fix;
use cutaway_core::view::panel::Tone;
use cutaway_core::view::selection::Selection;
use cutaway_core::workspace::{File, Input, View};

use super::{editing, history, project};
use crate::event::FixEvent;
use crate::state::{AppliedFix, Notice, OfferedFix, Pause, State};

/// How many fixes in a row can be undone.
const KEPT: usize = 32;

pub fn take(state: &mut State, event: FixEvent) {
    match event {
        FixEvent::Apply(offered) => apply(state, offered),
        FixEvent::Compare(offered) => compare(state, &offered),
        FixEvent::Undo => {
            if let Some(applied) = state.last_applied().cloned() {
                project::write(state, &applied.patched, &applied.offered.input);
                undo(state, applied);
                state.source_version.patch += 1;
            }
        }
    }
}

/// Whether a text from the editor is its own undo or redo of a fix. If so, the flags and the other
/// files go with it, and the file gets back the line ends that the editor does not keep.
pub fn follow_editor(state: &mut State, typed: &str) -> bool {
    let (current, file) = (&state.document.input, state.document.edited_file());
    let is_typed = |file: &File| {
        file.text.split('\n').map(|it| it.trim_end_matches('\r')).eq(typed.split('\n'))
    };
    let leads =
        |from: &Input, to: &Input| from == &**current && to.file(&file.name).is_some_and(is_typed);
    let mut applied = state.applied_fixes.iter().filter(|_| !is_typed(file));
    if let Some(undone) = applied.clone().rfind(|it| leads(&it.patched, &it.offered.input)).cloned()
    {
        undo(state, undone);
    } else if let Some(redone) = applied.rfind(|it| leads(&it.offered.input, &it.patched)).cloned()
    {
        set_input(state, &redone.patched, None);
    } else {
        return false;
    }
    true
}

/// The fixed source is a new draft, so that Back returns to the one before.
fn apply(state: &mut State, offered: OfferedFix) {
    let Some(patched) = patched(state, &offered) else { return };
    let edits = state.settings().edits().map(str::to_owned);
    project::write(state, &offered.input, &patched);
    history::add_draft(state);
    set_input(state, &patched, None);
    state.source_version.patch += 1;
    state.applied_fixes.drain(..state.applied_fixes.len().saturating_sub(KEPT - 1));
    state.applied_fixes.push(AppliedFix { offered, patched: patched.into(), edits });
}

fn undo(state: &mut State, applied: AppliedFix) {
    set_input(state, &applied.offered.input, applied.edits);
}

fn set_input(state: &mut State, input: &Input, edits: Option<String>) {
    editing::edit(state, |own| own.clone_from(input));
    state.document.invalidate(Pause::None);
    state.document.position.settings.set(what_if::SETTING, edits);
}

/// B becomes A with the patch, and differs in nothing else.
fn compare(state: &mut State, offered: &OfferedFix) {
    let Some(patched) = patched(state, offered) else { return };
    let mut input = Input::clone(&state.document.input);
    let replaced = input.take_variants();
    let changed =
        patched.files.iter().filter(|file| input.file(&file.name).is_some_and(|it| it != *file));
    let variant = |file: &File| File { name: File::variant_name(&file.name), ..file.clone() };
    let variants = Vec::from_iter(changed.map(variant));

    if variants == replaced {
        history::add_step(state);
    } else {
        history::add_draft(state);
        input.files.extend(variants.iter().cloned());
        editing::edit(state, |own| *own = input);
        state.document.invalidate(Pause::None);
        if !replaced.is_empty() && replaced != state.fixed_variants {
            let text = "B is now the source with the fix. Your own version of B is one step Back, \
                and in Drafts.";
            state.notice =
                Some(Notice { tone: Tone::Plain, text: text.into(), offers_undo: false });
        }
    }
    state.fixed_variants = variants;

    let position = &mut state.document.position;
    position.view = Some(View::Compare);
    position.function.clone_from(&offered.function);
    (position.stop, position.selection) = (None, Selection::default());
    let has_flags = !offered.fix.patch.flags.is_empty();
    position.settings.set(key::COMPARE_FLAGS, has_flags.then_some(patched.flags));
    for key in [key::COMPARE_COMPILER, key::COMPARE_LINE, what_if::SETTING] {
        position.settings.unset(key);
    }
    history::change_lineage(state);
}

/// The input after a fix. If there is none, the user is told why.
fn patched(state: &mut State, offered: &OfferedFix) -> Option<Input> {
    if let Some(objection) = state.objection_to(offered) {
        state.complain(objection);
        return None;
    }
    let patched = fix::patched(&state.document.input, &offered.fix.patch);
    if patched.is_none() {
        state.complain("This fix does not fit the files that are open here.");
    }
    patched
}
