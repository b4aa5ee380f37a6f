//! What to ask the worker next: the first thing in which it differs from the document.
//!
//! It has one request at a time, so whatever piles up meanwhile is skipped for the newest.

use cutaway_core::advice::Report;
use cutaway_core::session::advice::SetReport;
use cutaway_core::session::assembly::{ListAssembly, Routed};
use cutaway_core::session::graph::{ComputeOverlay, Search};
use cutaway_core::session::heat::Rank;
use cutaway_core::session::passes::{
    Account, Compare, CompareOutcomes, Diff, Follow, LookAhead, Redraw, RemarksAt, SetComparison,
    Turn,
};
use cutaway_core::session::what_if::{Unedited, Verify, WhatIf};
use cutaway_core::session::{
    Find, Inspect, Listing, MainLoop, ModuleOverview, Open, Pane, Pick, Relink,
};
use cutaway_core::view::case_labels::CaseLabels;
use cutaway_core::view::graph::{Options, Picture};
use cutaway_core::view::selection::Selection;
use cutaway_core::workspace::{Language, View};

use super::{ahead, assembly, going, heat, interpreter, replies};
use crate::effect::Effect;
use crate::protocol::{Questions, RealAllocation, Request};
use crate::state::{Asked, Caret, Limit, Missing, ModuleKey, Screen, State, Switch, TimelineKey};

type Next = Option<(Asked, Request)>;

pub fn start_task(state: &mut State) {
    if state.worker.asked.is_none()
        && let Some((ticket, task, _)) = state.resources.tasks.start(&mut state.tickets)
    {
        state.effects.push(Effect::Ask(ticket, Box::new(Request::Task(task.clone()))));
        state.worker.asked = Some((ticket, Asked::Task));
    }
}

pub fn ask_next(state: &mut State) {
    // While there is no module for the input, the one before stays.
    let key = state.module_key().or_else(|| {
        let awaits_compile =
            state.document.drawable.is_none() && state.document.input.needs_compiler();
        state.held().filter(|_| awaits_compile).map(|held| held.key.clone())
    });
    state.worker.setback.take_if(|setback| Some(&setback.module) != key.as_ref());
    start_task(state);
    match key {
        None => forget_module(state),
        Some(_) if state.limit() == Limit::Nothing || state.worker.asked.is_some() => {}
        Some(key) => {
            if let Some((asked, request)) = next(state, key) {
                let ticket = state.tickets.issue();
                state.worker.asked = Some((ticket, asked));
                state.effects.push(Effect::Ask(ticket, Box::new(request)));
            }
        }
    }
    if state.is_screen_current() {
        state.screen.selection = state.shown_selection();
    }
}

fn forget_module(state: &mut State) {
    (state.screen, state.worker.held) = (Screen::default(), None);
    if !state.document.freshness.is_compiling() {
        state.moves = Default::default();
    }
}

/// The picture of a text is drawn before the next version of the text is read and before the next
/// step is taken, so that typing and dragging show their progress.
fn next(state: &mut State, key: ModuleKey) -> Next {
    let Some(held) = state.held() else { return open(state, key) };
    if held.key != key {
        let unfinished = if state.is_screen_current() { None } else { picture(state) };
        return unfinished.or_else(|| open(state, key));
    }
    if state.screen.is_edited() && state.is_screen_current() && !state.is_stale() {
        state.last_edited = Some(state.document.clone());
    }
    relink(state)
        .or_else(|| set_report(state))
        .or_else(|| heat::next(state))
        .or_else(|| choose(state))
        .or_else(|| pick(state))
        .or_else(|| locate(state))
        .or_else(|| reach_stop(state))
        .or_else(|| assembly::next(state))
        .or_else(|| picture(state))
        .or_else(|| turn(state))
        .or_else(|| follow(state))
        .or_else(|| set_comparison(state))
        .or_else(|| details(state))
        .or_else(|| interpreter::seek(state))
}

fn open(state: &State, key: ModuleKey) -> Next {
    let document = &state.document;
    let open =
        Open::of(&document.input, document.drawn_compilation(), &document.position.to_focus())?;
    let compiled = document.drawable.as_ref().and_then(|drawable| drawable.input.as_ref());
    let open = Open {
        case_labels: compiled.map(|input| CaseLabels::of(&input.files)).unwrap_or_default(),
        selection: state.held_selection(),
        revised: state.held().is_some(),
        bare: state.limit() == Limit::Functions,
        ..open
    };
    // A report or heat has to be handed over again before there is a picture.
    let is_drawn_next = state.held().is_some_and(|held| {
        held.report.is_none() && held.heat.profile.is_none() && held.heat.estimate.is_none()
    });
    let request = Request::Open(open);
    let request = if is_drawn_next { ahead::with_questions(state, request) } else { request };
    Some((Asked::Open(key, document.edited_file().linked_name().into()), request))
}

fn relink(state: &State) -> Next {
    let name = state.document.edited_file().linked_name();
    let is_due =
        state.document.input.language.needs_compiler() && state.held()?.linked_file != name;
    is_due.then(|| (Asked::Relink(name.into()), Request::Relink(Relink(name.into()))))
}

fn set_report(state: &State) -> Next {
    let report = state.report().ok()?;
    if state.held()?.report.as_ref() == Some(&report) {
        return None;
    }
    let request = Request::SetReport(SetReport(Report::clone(&report)));
    Some((Asked::Report(report), request))
}

fn choose(state: &mut State) -> Next {
    let is_listed = state.held()?.answered.functions == state.function_search.clone().map(Find);
    if is_listed
        && let Some(place) = state.moves.found_function.take()
        && let Some(found) = state.screen.answers.functions.clone()
        && let Some(entry) = found.entries.get(place)
    {
        state.function_search = None;
        going::choose(state, entry.index);
    }
    let choice = state.moves.function.take()?;
    Some((Asked::Move(state.document.position.selection), Request::Choose(choice)))
}

/// A line that has been written since the last compile that worked selects nothing.
fn pick(state: &mut State) -> Next {
    let Caret { pane, line, column } = state.moves.caret?;
    let is_listing = !state.document.input.needs_compiler() && !state.is_screen_current();
    let place = match (pane, state.source_pane()) {
        (Some(pane), _) => Some((pane, line)),
        (None, _) if is_listing => verbatim_pane(state).map(|pane| (pane, line)),
        (None, Some(Pane::Source)) => match state.compiled_line(line) {
            None if state.document.freshness.is_compiling() => return None,
            None => {
                state.document.position.selection = Selection::default();
                None
            }
            Some(line) => Some((Pane::Source, line)),
        },
        (None, pane) => pane.map(|pane| (pane, line)),
    };
    state.moves.caret = None;
    let (pane, line) = place?;
    let asked = Asked::Move(state.document.position.selection);
    Some((asked, Request::Pick(Pick { pane, line, column })))
}

fn locate(state: &mut State) -> Next {
    let request = Request::Locate(state.moves.subject.take()?);
    Some((Asked::Move(state.document.position.selection), request))
}

/// The editor's pane for a module that has been read, but is not yet on screen.
fn verbatim_pane(state: &State) -> Option<Pane> {
    let is_first = state.document.edited_file().name == state.document.first_file().name;
    (is_first && state.held()?.module.as_ref().ok()?.verbatim).then_some(Pane::Ir)
}

/// A position at a stop is drawn only once the worker is there, unless the timeline is slow to come.
fn reach_stop(state: &mut State) -> Next {
    if !state.is_stop_unreached() || state.timeline_key() == Err(Missing::Pending) {
        return None;
    }
    let request = follow(state);
    if request.is_none() {
        let stop = state.held()?.function.as_ref().and_then(|function| function.stop);
        let position = &mut state.document.position;
        (position.stop, position.selection) = (stop, Selection::default());
    }
    request
}

fn follow(state: &State) -> Next {
    let (key, held) = (state.timeline_key().ok()?, state.held()?);
    if held.timeline.as_ref().is_some_and(|(followed, _)| *followed == key) {
        return None;
    }
    let recorded = match &key {
        TimelineKey::Log => None,
        TimelineKey::Recorded(output) => Some(output.text.clone()),
    };
    let (stop, selection) = (state.document.position.stop, state.document.position.selection);
    let follow =
        Follow { function: held.function.as_ref()?.name.clone(), recorded, stop, selection };
    Some((Asked::Follow(key, selection), Request::Follow(follow)))
}

fn turn(state: &mut State) -> Next {
    let stop = state.moves.stop.take().filter(|_| state.timeline().is_ok())?;
    let selection = state.document.position.selection;
    let request = ahead::with_questions(state, Request::Turn(Turn(stop, selection)));
    Some((Asked::Turn(stop, selection), request))
}

fn set_comparison(state: &State) -> Next {
    let (key, held) = (state.comparison_key().ok()?, state.held()?);
    let is_set = held.comparison.as_ref().is_some_and(|(set, _)| *set == key);
    if is_set || state.view() != View::Compare || held.function.is_none() {
        return None;
    }
    let request = SetComparison {
        text: key.module.text.clone(),
        encoding: key.module.encoding,
        timeline: key.timeline.as_ref().map(|timeline| timeline.text.clone()),
        report: key.report.as_ref().and_then(|output| state.read_report_of_b(output)),
    };
    Some((Asked::Comparison(key), Request::SetComparison(request)))
}

fn picture(state: &mut State) -> Next {
    let mut missing = unanswered(state)?;
    missing.take_details();
    if missing.is_empty() {
        replies::show(state);
        return None;
    }
    Some((Asked::Picture(Box::new(missing.clone())), Request::Questions(Box::new(missing))))
}

fn details(state: &mut State) -> Next {
    let missing = Box::new(Some(unanswered(state)?.take_details()).filter(|it| !it.is_empty())?);
    Some((Asked::Details(missing.clone()), Request::Questions(missing)))
}

fn unanswered(state: &State) -> Option<Questions> {
    Some(questions(state)?.without(&state.held()?.answered))
}

/// All that the screen needs to know of what the worker holds.
pub fn questions(state: &State) -> Option<Questions> {
    let held = state.held()?;
    let Ok(module) = &held.module else { return Some(Questions::default()) };
    let (view, settings) = (state.view(), state.settings());
    let is_first = state.document.edited_file().name == state.document.first_file().name;
    let about_module = Questions {
        listing: (view == View::Ir).then_some(Listing),
        unedited: (state.is_binary() && is_first).then_some(Unedited),
        module_overview: (view == View::Module).then_some(ModuleOverview),
        ranking: (state.shows_own_loops() && state.wants_ranking()).then(|| Rank {
            reports: state.reports.clone(),
            failures: state.report_failures.clone(),
            languages: languages(state),
        }),
        functions: state.function_search.clone().map(Find),
        ..Questions::default()
    };
    let tied = match state.tied() {
        // The assembly on screen stays, with all that goes with it, until the next has come.
        Some(Err(Missing::Pending)) if state.screen.assembly.is_some() => return None,
        tied => tied.and_then(Result::ok),
    };
    let assembly = tied.map(|tied| tied.serial);
    let lists = view == View::Assembly && (tied.is_some() || state.assembly_extra().is_none());
    let whole = settings.is_on(&Switch::WHOLE_ASSEMBLY);
    let about_module =
        Questions { assembly: lists.then_some(ListAssembly { assembly, whole }), ..about_module };
    if held.function.is_none() {
        return Some(about_module);
    }
    let (selection, aliasing) = (state.held_selection(), settings.aliasing());
    let shown = tied.map_or(selection, |tied| tied.selection);
    let is_graph = view == View::Graph || (lists && settings.is_on(&Switch::ASSEMBLY_GRAPH));
    let has_inspector = !matches!(view, View::Driver | View::Loops);
    let is_compared = view == View::Compare && state.comparison().is_ok();
    let is_diffed = view == View::Compare && state.compares_assembly();
    let has_timeline = state.timeline().is_ok();
    let account = |history| Account { selected: selection.first, history };
    let is_verified = module.edited && state.limit() == Limit::Everything;
    let drawn_stop = state.screen.answers.scene.as_ref().and_then(|scene| scene.lineage.stop);
    Some(Questions {
        scene: is_graph
            .then(|| Routed { assembly, request: Redraw(state.graph_options(shown), drawn_stop) }),
        annotations: (is_graph || lists)
            .then(|| Routed { assembly, request: overlays(state, shown, is_graph) }),
        matches: (is_graph && !state.graph_search.is_empty())
            .then(|| Routed { assembly, request: Search(state.graph_search.clone()) }),
        algorithm: state.algorithm_question(selection),
        allocation: state.allocated_assembly().and_then(Result::ok).map(RealAllocation),
        instruction: lists
            .then_some(Routed { assembly, request: Inspect { selection: shown, aliasing } }),
        assembly_diff: is_diffed.then(|| state.assembly_of_sides().ok()).flatten(),
        main_loop: (view == View::Ir).then_some(MainLoop),
        inspection: Some(Inspect { selection, aliasing }),
        what_if: has_inspector.then_some(WhatIf(selection)),
        account: (has_inspector && has_timeline).then(|| account(false)),
        remarks: has_inspector.then_some(RemarksAt(selection.first)),
        remark_list: state.remark_list.clone().filter(|_| has_inspector),
        history: (has_inspector && has_timeline && state.is_traced()).then(|| account(true)),
        diff: (view == View::Diff && has_timeline).then_some(Diff),
        compared: (is_compared && !is_diffed).then(|| compare(state)),
        outcomes: is_compared.then_some(CompareOutcomes),
        verification: is_verified.then(|| Verify {
            compilers: state.site.server.iter().flat_map(|it| it.compilers.clone()).collect(),
            chosen: state.document.input.compiler.clone(),
        }),
        run: state.wants_interpreter().then(|| settings.run_question(selection.first)),
        look_ahead: state.document.position.stop.filter(|_| has_timeline).map(|_| LookAhead),
        ..about_module
    })
}

fn overlays(state: &State, selection: Selection, is_graph: bool) -> ComputeOverlay {
    let settings = state.settings();
    ComputeOverlay {
        selection,
        picture: if is_graph { state.picture() } else { Picture::ControlFlow },
        aliasing: settings.aliasing(),
        switches: settings.switches(),
        reports: state.reports.clone(),
        failures: state.report_failures.clone(),
        cpu: settings.cpu().map(str::to_owned),
        languages: languages(state),
        is_pasted: !state.document.input.needs_compiler() && state.tied().is_none(),
        is_server_remote: state.site.server.is_some() && !state.site.is_local,
    }
}

/// Those that the server has a tool for.
fn languages(state: &State) -> Vec<Language> {
    Language::ALL.iter().copied().filter(|&it| state.site.can_compile(it)).collect()
}

/// The two sides are drawn with the Graph view's options, as far as those suit them.
fn compare(state: &State) -> Compare {
    let options = Options {
        picture: Picture::ControlFlow,
        whole_blocks: true,
        ..state.graph_options(Selection::default())
    };
    let is_drawn = !state.settings().is_on(&Switch::COMPARE_TEXT);
    Compare { options: is_drawn.then_some(options), line: state.settings().pipeline_line() }
}
