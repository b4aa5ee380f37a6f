//! Changes of what is looked at, and of how it is shown.

use cutaway_core::formats::spirv::disassemble::Naming;
use cutaway_core::passes::Stop;
use cutaway_core::session::Choose;
use cutaway_core::session::advice::Locate;
use cutaway_core::session::{Pane, what_if};
use cutaway_core::settings as key;
use cutaway_core::view::driver::Pick;
use cutaway_core::view::selection::Selection;
use cutaway_core::workspace::{Position, Question, Subject, View};

use super::{algorithm, assembly, driver, files, history, run};
use crate::event::{Go, Setting};
use crate::state::{AssemblyPane, Caret, Moves, State, Switch};

pub fn go(state: &mut State, go: Go) {
    if moves_in_ir(&go) {
        state.document.position.settings.forget_instruction();
        state.moves.instruction = None;
    }
    match go {
        Go::View(view) => show_view(state, view),
        Go::File(name) => files::show(state, &name),
        Go::Module(name) => {
            show_output(state, name.clone());
            files::show_unit_of(state, &name);
        }
        Go::Function(index) => choose(state, index),
        // A choice that waits for its list closes the picker when it is made.
        Go::FindFunction(None) if state.moves.found_function.is_some() => {}
        Go::FindFunction(words) => {
            (state.function_search, state.moves.found_function) = (words, None)
        }
        Go::FoundFunction(place) => state.moves.found_function = Some(place),
        Go::FindInGraph(words) => state.graph_search = words,
        Go::ListRemarks(list) => state.remark_list = list,
        Go::Bar(place) => go_to_bar(state, place),
        Go::Stop(stop) => state.moves.stop = Some(stop),
        Go::PipelineLine(line) => {
            let plan = state.comparison().ok();
            let stop = plan.zip(line).and_then(|(plan, line)| Some(plan.lines.get(line)?.stop));
            state.document.position.settings.set(key::COMPARE_LINE, line);
            state.moves.stop = Some(stop);
        }
        Go::Caret { line, column } => point_at(state, line, column),
        Go::Place { pane, line, column } if state.is_screen_current() => {
            state.moves.caret = Some(Caret { pane: Some(pane), line, column });
        }
        Go::Place { .. } => {}
        Go::Source(position) => show_source(state, &position),
        Go::Subject(subject) => show_subject(state, subject),
        Go::Listed { pane, line, column } => {
            match assembly::pointed_at(state, pane, line, column) {
                Some(selection) if pane == AssemblyPane::Ir => select_in_module(state, selection),
                Some(selection) => select_listed(state, selection),
                None => {}
            }
        }
        Go::Select(selection) => select(state, selection),
        Go::Toggle(span) => select(state, state.screen.selection.toggled(span)),
        Go::Trace => state.traces_slowly = true,
        Go::ActionGraph => driver::show_action_graph(state),
    }
}

/// Whether the selection in the assembly is to follow that in the IR from now on.
fn moves_in_ir(go: &Go) -> bool {
    matches!(
        go,
        Go::Function(_)
            | Go::FoundFunction(_)
            | Go::Caret { .. }
            | Go::Place { .. }
            | Go::Source(_)
            | Go::Subject(_)
    )
}

/// Turns to another view, as a step that Back undoes.
fn show_view(state: &mut State, view: View) {
    if view != state.view() {
        history::add_step(state);
        state.document.position.view = Some(view);
        state.graph_search.clear();
        // The graph of the IR and that of its assembly never stand in for each other.
        if state.screen.assembly.take().is_some() || view == View::Assembly {
            let answers = &mut state.screen.answers;
            (answers.scene, answers.annotations, answers.assembly, answers.instruction) =
                Default::default();
            if let Some(held) = &mut state.worker.held {
                held.answered = std::mem::take(&mut held.answered).about_module();
            }
        }
    }
}

/// Shows another of the compiler's outputs, as a step that Back undoes.
pub fn show_output(state: &mut State, name: String) {
    history::add_step(state);
    let position = &mut state.document.position;
    (position.output, position.stop, position.selection) = (Some(name), None, Selection::default());
    position.settings.forget_instruction();
    history::change_lineage(state);
}

fn point_at(state: &mut State, line: u32, column: u32) {
    // Outside any loop the row stays, so its answer is in sight while the user edits for it.
    if state.view() == View::Loops
        && let Some(around) = state.loop_at(line, column)
    {
        state.document.position.settings.select_loop(Some(&around));
    }
    (state.moves.caret, state.moves.subject) = (Some(Caret { pane: None, line, column }), None);
}

/// A row of the Loops view stands for the loop in its own function. Elsewhere the user is looking
/// at one function, and means the copy in that.
fn show_subject(state: &mut State, subject: Subject) {
    let file = subject.position().map(|start| start.file.as_str());
    if let Some(file) = file.filter(|&file| state.document.input.file(file).is_some()) {
        files::show(state, file);
    }
    if subject.question() == Some(Question::Loop) {
        state.document.position.settings.select_loop(Some(&subject));
    }
    let prefers_current = state.view() != View::Loops;
    (state.moves.caret, state.moves.subject) = (None, Some(Locate { subject, prefers_current }));
}

/// Puts a place's file in the editor, and selects what is there.
fn show_source(state: &mut State, &Position { ref file, line, column }: &Position) {
    if let Some(name) = state.own_file(file).map(|own| own.name.clone()) {
        files::show(state, &name);
        state.moves.caret = Some(Caret { pane: Some(Pane::Source), line, column });
    } else if state.can_show_file(file) {
        files::show_included(state, file, line);
    }
}

/// Turns to another function, as a step that Back undoes.
pub fn choose(state: &mut State, index: usize) {
    if state.screen.function.as_ref().is_none_or(|function| function.index != index) {
        history::add_step(state);
    }
    state.moves = Moves { function: Some(Choose::Index(index)), ..Moves::default() };
}

fn go_to_bar(state: &mut State, place: usize) {
    let Some(bar) = state.timeline().ok().and_then(|it| it.bars.get(place).cloned()) else {
        return;
    };
    if bar.dump != state.heading().map(|stop| stop.dump) {
        state.moves.stop = Some(bar.dump.map(|dump| Stop { dump, before: false }));
    }
}

fn select(state: &mut State, selection: Selection) {
    match state.screen.assembly {
        Some(_) => assembly::select(state, selection),
        None => select_in_module(state, selection),
    }
}

/// The listing of a whole file has the instructions of other functions too.
fn select_listed(state: &mut State, selection: Selection) {
    if state.screen.assembly.is_some() {
        assembly::select(state, selection);
    } else if state.is_screen_current() {
        state.moves = Moves { instruction: Some(selection), ..Moves::default() };
    }
}

/// Spans on screen mean nothing in another text, so a click is ignored while that is being drawn.
fn select_in_module(state: &mut State, selection: Selection) {
    if state.is_screen_current() {
        state.document.position.settings.forget_instruction();
        let stop = state.screen.function.as_ref().and_then(|function| function.stop);
        (state.document.position.stop, state.document.position.selection) = (stop, selection);
        (state.moves.caret, state.moves.subject, state.moves.instruction) = (None, None, None);
    }
}

pub fn set(state: &mut State, setting: Setting) {
    let position = &mut state.document.position;
    let settings = &mut position.settings;
    match setting {
        Setting::Flip(switch) => {
            settings.turn(&switch, !settings.is_on(&switch));
            if [Switch::WHOLE_BLOCKS, Switch::FOLDED_LOOPS, Switch::OVERVIEW].contains(&switch) {
                position.reset_folds();
            } else if switch == Switch::INTEL {
                settings.forget_instruction();
            }
        }
        Setting::Picture(picture) => settings.set(key::GRAPH_PICTURE, Some(picture.name())),
        Setting::Fold(fold) => position.toggle_fold(fold),
        Setting::ResetFolds => position.reset_folds(),
        Setting::Alias(analysis) => settings.flip_alias(analysis),
        Setting::Algorithm(change) => algorithm::set(state, change),
        Setting::Naming(naming) => settings.set(Naming::SETTING, naming.map(Naming::id)),
        Setting::Edits(edits) => set_edits(state, edits),
        Setting::Cpu(id) => settings.set(key::COST_CPU, Some(id)),
        Setting::FlagsOfB(flags) => settings.set(key::COMPARE_FLAGS, Some(flags)),
        Setting::CompilerOfB(id) => settings.set(key::COMPARE_COMPILER, Some(id)),
        Setting::Arguments(line) => run::set_input(state, key::RUN_ARGUMENTS, line),
        Setting::Stdin(text) => run::set_input(state, key::RUN_STDIN, text),
        Setting::DriverLevel(level) => settings.set_driver_level(level),
        Setting::DriverFold(fold) => settings.set_driver_fold(fold),
        Setting::DriverEntry(entry) => {
            settings.set(key::DRIVER_ENTRY, Some(entry));
            // These are about the command line before.
            [Pick::SETTING, key::DRIVER_COMPARE].iter().for_each(|key| settings.unset(key));
        }
        Setting::DriverPick(pick) => {
            settings.set(Pick::SETTING, pick);
            settings.turn(&Switch::ACTION_OUTPUT, false);
        }
        Setting::DriverB(written) => settings.set(key::DRIVER_COMPARE, written),
    }
}

/// The buttons that offer a history are for the text on screen, so they do nothing while another
/// is being read.
fn set_edits(state: &mut State, edits: Option<String>) {
    let is_read =
        state.held().is_some_and(|held| state.module_key().is_none_or(|it| it == held.key));
    if is_read && state.is_screen_current() {
        history::begin_edit(state);
        state.document.position.settings.set(what_if::SETTING, edits);
    }
}
