//! Asking for the compiler's report and for trials of fixes, and reading them once they have come.

use cutaway_core::advice::{Report, Trials, Tried};
use cutaway_core::view::advice::{signs, table};
use cutaway_core::workspace::{Input, ModuleId, Output, Subject, Want};
use serde::de::DeserializeOwned;

use super::{compiles, costs};
use crate::shared::Shared;
use crate::state::{
    Advice, Freshness, LineMap, Missing, Outcome, ParsedTrials, Pause, State, optional,
};

pub fn serve(state: &mut State) {
    read_report(state);
    if state.report().is_ok() {
        ask_for_trials(state);
        read_trials(state);
        costs::serve(state);
    }
    place_signs(state);
}

/// The Loops view shows the report and not the module. So there the report is made first, with the
/// processors to itself, and the compile is pending until it has come or failed.
pub fn ask_before_compile(state: &mut State) -> Outcome<()> {
    let (Freshness::Compiling(pause), true, Some(extra), None) = (
        &state.document.freshness,
        state.shows_own_loops(),
        state.report_extra(),
        &state.document.early_extra,
    ) else {
        return Ok(());
    };
    let (input, default) = (&state.document.input, state.compilers().into_iter().next());
    let Some(compiler) = input.compiler.clone().or(default.map(|it| it.id)) else { return Ok(()) };
    let request = extra.request(&Input { compiler: Some(compiler), ..Input::clone(input) });
    let answer = optional(state.resources.compiles.want_after(pause.milliseconds(), request))?;
    let output = answer.and_then(|answer| compiles::only_output(&answer).ok().cloned());
    state.document.early_extra = output.map(|output| (extra, output.into()));
    state.document.freshness = Freshness::Compiling(Pause::None);
    Ok(())
}

/// The newest report that has come, and the input that it is on.
fn newest_report(state: &mut State) -> Option<(Shared<Output>, Option<Shared<Input>>)> {
    if let Some((_, output)) = &state.document.early_extra {
        return Some((output.clone(), Some(state.document.input.clone())));
    }
    let output = compiles::extra(state, state.report_extra()?).ok()?;
    // The last compile may be older than a report that came early.
    if state.is_stale() && state.advice.is_some() {
        return None;
    }
    Some((output, state.document.drawable.as_ref()?.input.clone()))
}

fn read_report(state: &mut State) {
    let Some((output, input)) = newest_report(state) else { return };
    if let Some(advice) = state.advice.as_mut().filter(|advice| advice.output == output) {
        // A report outlasts a change of side B.
        advice.input = input;
        return;
    }
    let report = parse::<Shared<Report>>(&output, "the report is");
    let advice =
        Advice { output, report, input, trials: Vec::new(), costs: Vec::new(), signs: None };
    if let Some((selected, old)) = state.settings().selected_loop().zip(state.advice.take()) {
        let followed = follow(&selected, &old, &advice);
        state.document.position.settings.select_loop(followed.as_ref());
    }
    state.advice = Some(advice);
}

/// What has become of a loop between two reports.
fn follow(selected: &Subject, old: &Advice, new: &Advice) -> Option<Subject> {
    let start = selected.position()?;
    let [old_file, new_file] = [old, new].map(|it| it.input.as_ref()?.file(&start.file));
    let lines = old_file.zip(new_file).map(|(old, new)| LineMap::between(&old.text, &new.text));
    let line = lines.unwrap_or(LineMap::IDENTITY).map(start.line);
    let (old, new) = (old.report.as_ref().ok()?, new.report.as_ref().ok()?);
    Some(table::successor(old, selected, line, new)?.answer.subject.clone())
}

/// Trials take many compiles, so only those are asked for that the screen shows.
fn ask_for_trials(state: &mut State) {
    let shown =
        Vec::from_iter(state.subject().into_iter().chain(state.marked_parameters().to_vec()));
    let shown = shown.iter().filter(|subject| state.has_candidates(Some(subject)));
    let mut asked = Vec::from_iter(shown.map(|subject| state.trials_for(subject)));
    if state.shows_own_loops() && state.has_candidates(None) {
        asked.insert(0, None);
    }
    for subject in asked {
        state.trials_extra(subject).map(|wanted| compiles::extra(state, wanted));
    }
}

fn read_trials(state: &mut State) {
    let shown = state.document.output().map(ModuleId::of);
    let Some(advice) = &mut state.advice else { return };
    let mut has_read = false;
    for (extra, output) in &state.document.extras {
        if let (Want::Fixes { module, subject }, None, Ok(output)) =
            (&extra.want, &extra.variant, output)
            && Some(module) == shown.as_ref()
            && advice.trials(subject.as_ref()).is_none()
        {
            let (subject, command) = (subject.clone(), output.command.clone());
            let entry = |tried: Tried| (tried.subject.clone(), tried);
            let trials = parse::<Trials>(output, "the results of the trials are");
            let tried = trials.map(|trials| trials.tried.into_iter().map(entry).collect());
            advice.trials.push(ParsedTrials { subject, command, tried });
            (advice.signs, has_read) = (None, true);
        }
    }
    if has_read {
        // The selected loop may have been cut short.
        ask_for_trials(state);
    }
}

fn place_signs(state: &mut State) {
    let name = &state.document.edited_file().name;
    if let Some(advice) = &mut state.advice
        && let Ok(report) = &advice.report
        && advice.signs.as_ref().is_none_or(|(file, _)| file != name)
    {
        let signs = signs::of_report(report, |subject| advice.count_fixes(subject) > 0, name);
        advice.signs = Some((name.clone(), signs));
    }
}

fn parse<T: DeserializeOwned>(output: &Output, what: &str) -> Outcome<T> {
    serde_json::from_str(&output.text)
        .map_err(|error| Missing::Failed(format!("{what} damaged: {error}")))
}
