//! What the page wants of the server's compilers: the input's own compile, and what views add to it.

use cutaway_core::overlays::ToolQuery;
use cutaway_core::protocol::route;
use cutaway_core::session::what_if::Replies;
use cutaway_core::text::Severity;
use cutaway_core::workspace::{
    Compilation, CompileRequest, Encoding, Extra, Input, Message, Output, OutputKind, ToolReport,
    View, Want,
};

use super::editing::TYPING_PAUSE;
use super::{costs, driver};
use crate::effect::Effect;
use crate::shared::Shared;
use crate::state::{Freshness, Missing, Outcome, Pause, Provenance, State, optional};

/// How many extras of one compile are kept, apart from those on screen and the trials of fixes.
const KEPT_EXTRAS: usize = 8;
/// How long an extra waits for the picture to be drawn, and for the user to move on.
const PAUSE: u32 = 50;
/// How long the estimates of costs wait for the trials of fixes.
const BEHIND_TRIALS: u32 = 2000;

/// Compiles now, and takes nothing from earlier compiles: a header on disk may have changed.
pub fn start_anew(state: &mut State) {
    state.resources.compiles.clear(&mut state.effects);
    forget_failures(state);
    state.document.invalidate(Pause::None);
}

pub fn forget_failures(state: &mut State) {
    state.resources.compiles.forget_failures();
    state.resources.files.forget_failures();
    state.document.extras.retain(|(_, made)| made.is_ok());
    state.resources.tasks.forget_failures();
    state.rulings = Replies::default();
}

pub fn compile(state: &mut State) {
    let Freshness::Compiling(pause) = state.document.freshness else { return };
    match compile_input(state, pause.milliseconds()) {
        // A half-typed line has errors. They are shown only if the user has stopped at it.
        Ok(compilation) if pause == Pause::Key && !compilation.succeeded => {
            state.resources.compiles.forget(&compilation);
            state.document.freshness = Freshness::Compiling(Pause::Typing);
            compile(state);
        }
        Ok(compilation) => state.document.accept(compilation),
        Err(Missing::Failed(reason)) => state.document.freshness = Freshness::Refused(reason),
        Err(Missing::Pending) => {}
    }
}

fn compile_input(state: &mut State, pause: u32) -> Outcome<Shared<Compilation>> {
    if state.site.server.is_none() && state.site.saved_workspace.is_none() {
        // It may only have been down when the page started.
        let response = optional(state.resources.files.want_after(pause, route::SERVER.into()))?;
        state.site.server = response.and_then(|response| response.json().ok());
    }
    let (compilers, document) = (state.compilers(), &mut state.document);
    if compilers.is_empty() {
        let is_binary = document.first_file().encoding != Encoding::Utf8;
        let what = if is_binary { "bitcode" } else { document.input.language.label() };
        return Err(Missing::Failed(match state.site.server {
            Some(_) => format!("this server has no tool for {what}"),
            None => format!("{what} needs a Cutaway server, and this page has none"),
        }));
    }
    // A compiler that a link named, and that is gone, gives way to the default.
    let mut input = Input::clone(&document.input);
    if input.compiler.take_if(|id| compilers.iter().all(|it| it.id != *id)).is_some() {
        document.input = input.clone().into();
    }
    state.resources.compiles.want_after(pause, CompileRequest::new(input, Want::Compile))
}

/// Asks for all that the view and the inspector show beside the module.
pub fn serve_views(state: &mut State) {
    let view = state.view();
    let module = state.held().and_then(|held| held.module.as_ref().ok());
    let shows_cost = view != View::Driver
        && state.document.input.language.needs_compiler()
        && module.is_some_and(|module| module.is_for_gpu);
    let is_diffed = view == View::Compare && state.compares_assembly();
    let needs_assembly =
        view == View::Assembly || shows_cost || is_diffed || state.shows_allocation();
    let assembly = state.assembly_extra().filter(|_| needs_assembly);
    for wanted in [state.included_extra(), state.timeline_extra(), assembly].into_iter().flatten() {
        _ = extra(state, wanted);
    }
    if view == View::Compare {
        state.module_of_b().map(|module| extra(state, module));
        state.report_of_b().map(|report| extra(state, report));
        state.timeline_of_b().map(|timeline| extra(state, timeline));
        state.assembly_of_b().filter(|_| is_diffed).map(|assembly| extra(state, assembly));
    }
    match view {
        View::Driver => driver::plan(state),
        _ => state.driver = None,
    }
    gather_reports(state);
    ask_verifier(state);
    download_headers(state);

    let mut places = 0..;
    let is_kept = |(extra, _): &(Extra, _)| {
        matches!(extra.want, Want::Fixes { .. })
            || places.next() < Some(KEPT_EXTRAS)
            || state.shown_extras.contains(extra)
    };
    state.document.extras.retain(is_kept);
}

/// An extra that is on screen: from the link, or else from the compiler.
pub fn extra(state: &mut State, wanted: Extra) -> Outcome<Shared<Output>> {
    let is_due = state.document.freshness == Freshness::Fresh
        && state.document.extra(&wanted) == Err(Missing::Pending);
    if is_due {
        match make(state, &wanted) {
            Err(Missing::Pending) => {}
            Err(Missing::Failed(why)) => {
                state.document.extras.insert(0, (wanted.clone(), Err(why)))
            }
            Ok(output) => state.document.extras.insert(0, (wanted.clone(), Ok(output.into()))),
        }
    }
    let outcome = state.document.extra(&wanted);
    state.shown_extras.push(wanted);
    outcome
}

fn make(state: &mut State, extra: &Extra) -> Outcome<Output> {
    let maker = state.document.drawn_compilation().map(|it| it.compiler.clone());
    let compiler = maker.as_ref().map(|maker| maker.id.clone());
    let request = extra.request(&Input { compiler, ..Input::clone(&state.document.input) });
    if matches!(extra.want, Want::Module(_)) && !request.input.needs_compiler() {
        // IR with no flags is read as it is written.
        let file = request.input.files.into_iter().next().ok_or("there is no file")?;
        let (name, label, command, capabilities) = Default::default();
        let (kind, text, encoding) = (OutputKind::Ir, file.text, file.encoding);
        return Ok(Output { name, label, kind, text, encoding, command, capabilities });
    }
    let compilers = state.compilers();
    let lacking = match (extra.variant.as_ref().and_then(|it| it.compiler.as_ref()), &maker) {
        (Some(id), _) => compilers.iter().all(|it| it.id != *id).then_some(id),
        (None, Some(maker)) => (!compilers.contains(maker)).then_some(&maker.name),
        (None, None) if compilers.is_empty() => {
            return Err(if extra.variant.is_some() {
                "flags need a server"
            } else {
                "this needs a server"
            }
            .into());
        }
        (None, None) => None,
    };
    if let Some(name) = lacking {
        return Err(Missing::Failed(format!("this needs a server with {name}")));
    }
    let pause = match extra.want {
        // Side B's flags are being typed.
        _ if extra.variant.is_some() => TYPING_PAUSE,
        // No compile has waited for the typing to stop.
        _ if !state.document.input.needs_compiler() => TYPING_PAUSE,
        // The selection may only be passing through.
        Want::Fixes { subject: Some(_), .. } => TYPING_PAUSE,
        Want::Fixes { subject: None, .. } => 0,
        Want::Cost { .. } if costs::should_wait(state) => BEHIND_TRIALS,
        _ => PAUSE,
    };
    let answer = state.resources.compiles.want_after(pause, request)?;
    let output = only_output(&answer)?.clone();
    let document = &mut state.document;
    if document.compilation.is_none() && extra.variant.is_none() && !document.input.needs_compiler()
    {
        // A link holds extras in a compilation.
        document.compilation = Some(Compilation::empty(answer.compiler.clone()).into());
        document.provenance = Provenance::Here;
    }
    Ok(output)
}

/// What a request for one extra gave, or else its first error.
pub fn only_output(answer: &Compilation) -> Outcome<&Output> {
    let error = answer.diagnostics.iter().find(|message| message.severity == Severity::Error);
    let output = answer.outputs.iter().rfind(|output| Extra::named(&output.name).is_some());
    output.ok_or_else(|| match error {
        Some(Message { message, position: Some(at), .. }) => {
            Missing::Failed(format!("{}:{}: {message}", at.file, at.line))
        }
        Some(error) => Missing::because(&error.message),
        None => "the compiler wrote nothing".into(),
    })
}

/// Finds the tools' reports that the overlays rest on. One from a link serves until the server's
/// own has come.
fn gather_reports(state: &mut State) {
    (state.reports, state.report_failures) = (Vec::new(), Vec::new());
    let annotations = state.screen.answers.annotations.clone();
    let annotations = annotations.filter(|_| matches!(state.view(), View::Graph | View::Assembly));
    let ranking = state.screen.answers.ranking.clone().filter(|_| state.view() == View::Loops);
    let of_ranking = ranking.iter().flat_map(|it| &it.query);
    for ToolQuery { key, request } in
        annotations.iter().flat_map(|it| &it.queries).chain(of_ranking)
    {
        let carried = state.document.reports.iter().find(|report| report.key.serves(key)).cloned();
        if !state.site.can_compile(request.input.language) {
            state.reports.extend(carried);
            continue;
        }
        let answer = state.resources.compiles.want_after(2 * PAUSE, request.clone());
        match answer.and_then(|answer| Ok(ToolReport::new(key.clone(), only_output(&answer)?))) {
            Ok(report) => state.reports.push(report),
            Err(Missing::Failed(reason)) if carried.is_none() => {
                state.report_failures.push((key.clone(), reason));
            }
            Err(_) => state.reports.extend(carried),
        }
    }
}

/// Has the real tool judge an edited text.
fn ask_verifier(state: &mut State) {
    let Some(report) = state.screen.answers.verification.clone() else { return };
    while let Some(question) = Option::as_ref(&report).and_then(|it| it.question(&state.rulings)) {
        let ruling = match state.resources.compiles.want(question.clone()) {
            Err(Missing::Pending) => return,
            Err(Missing::Failed(reason)) => Err(reason),
            Ok(answer) => Ok(Compilation::clone(&answer)),
        };
        state.rulings.add(question.clone(), ruling);
    }
}

fn download_headers(state: &mut State) {
    if !state.is_downloading_headers {
        return;
    }
    match make(state, &Extra::new(Want::Headers)) {
        Err(Missing::Pending) => return,
        Err(Missing::Failed(why)) => {
            state.complain(format!("The headers were not fetched: {why}."))
        }
        Ok(Output { text, .. }) => {
            state.effects.push(Effect::Download { name: "cutaway-headers.sh".into(), text });
        }
    }
    state.is_downloading_headers = false;
}
