//! Keeps the Driver view's plan up to date, and checks it against the real clang.

use cutaway_core::driver::action::{Action, ActionId};
use cutaway_core::view::driver::{Level, Pick, Run, real};
use cutaway_core::workspace::{
    Compilation, CompileRequest, Extra, Input, Language, ModuleId, OutputKind, View, Want,
};

use super::editing::{TYPING_PAUSE, edit};
use super::{compiles, going};
use crate::shared::Shared;
use crate::state::{DriverModel, DriverPlan, Outcome, Position, State};

pub fn plan(state: &mut State) {
    let before = state.driver.take();
    let (input, settings) = (state.document.input.clone(), state.settings().clone());
    let known = before.as_ref().map(|it| it.plan.clone()).filter(|it| it.is_of(&input, &settings));
    let plan = known.unwrap_or_else(|| DriverPlan::new(&input, &settings).into());
    let checked_by = real_phases(state, &plan);
    let arrangement = (settings.driver_level(), settings.driver_fold());
    let mut model = match before {
        Some(it)
            if (&it.plan, &it.checked_by, it.arrangement) == (&plan, &checked_by, arrangement) =>
        {
            it
        }
        before => DriverModel::new(plan, checked_by, arrangement, before.map(|it| it.drawn)),
    };
    model.pick = settings.driver_pick().and_then(|pick| model.locate(pick));
    model.action = model.pick.filter(|_| !model.run.is_empty()).and_then(|pick| {
        let action = model.run_of(pick).runnable(pick)?;
        Some((action, ask_clang(state, real::request(model.plan.input_of(pick.run), action))))
    });
    state.driver = Some(model);
}

/// The name of the real clang, and what it prints for the same command line.
fn real_phases(state: &mut State, plan: &DriverPlan) -> Option<(String, String)> {
    let phases_in = |compilation: &Compilation| {
        let phases = compilation.outputs_of(OutputKind::Phases).next()?;
        Some((compilation.compiler.name.clone(), phases.text.clone()))
    };
    if plan.is_pasted() {
        let request = || CompileRequest::new(plan.input_of(0), Want::Compile);
        let answer = plan.modelled.is_modelled().then(|| ask_clang(state, request()))?;
        return phases_in(&*answer.ok()?);
    }
    let compilation = state.document.settled_compilation()?;
    if let Some(found) = phases_in(compilation) {
        return Some(found);
    }
    let clang = compilation.compiler.name.clone();
    Some((clang, compiles::extra(state, Extra::new(Want::Phases)).ok()?.text.clone()))
}

/// A compiler that a link named, and that is gone, gives way to the default.
fn ask_clang(state: &mut State, mut request: CompileRequest) -> Outcome<Shared<Compilation>> {
    let compilers = state.compilers();
    if compilers.is_empty() {
        return Err("the real command and its output need a server with clang".into());
    }
    request.input.compiler.take_if(|id| compilers.iter().all(|compiler| compiler.id != *id));
    state.resources.compiles.want_after(TYPING_PAUSE, request)
}

pub fn show_action_graph(state: &mut State) {
    let action = state.driver.as_ref().and_then(|driver| Some(driver.action.as_ref()?.0));
    let Some((module, action)) = state.module_of_action().zip(action) else { return };
    going::show_output(state, module.clone());
    state.document.position.view = Some(View::Graph);
    if module == real::OUTPUT {
        edit(state, |input| _ = input.options.insert(real::ACTION.into(), action.to_string()));
    }
}

/// An action is known by its number, which other flags give to another action. So the one that is
/// selected, and the one whose IR is shown, are looked for again in the new plan.
pub fn keep_actions(before: &Input, after: &mut Input, position: &mut Position) {
    let shown = after.options.get(real::ACTION).and_then(|number| number.parse().ok());
    let pick =
        position.settings.driver_pick().filter(|it| it.run == 0 && it.level == Level::Actions);
    let has_actions = shown.is_some() || pick.is_some();
    if !has_actions || after.language == Language::Command {
        return;
    }
    let [old, new] = [before, after].map(|input| Run::of_source(&input.flags, input));
    if let Some(id) = pick.and_then(|pick| counterpart(pick.id, &old, &new)) {
        position.settings.set(Pick::SETTING, pick.map(|pick| Pick { id, ..pick }));
    }
    let Some(shown) = shown else { return };
    if let Some(action) = counterpart(shown, &old, &new) {
        after.options.insert(real::ACTION.into(), action.to_string());
        return;
    }
    after.options.remove(real::ACTION);
    if position.output.as_deref() == Some(real::OUTPUT) {
        let arch = old.graph.actions.get(shown).and_then(|action| action.arch.as_deref());
        position.output = Some(ModuleId::of_device(arch).to_string());
    }
}

/// The action that does the same for the same device. Of several, it is the one of the same rank.
fn counterpart(id: ActionId, old: &Run, new: &Run) -> Option<ActionId> {
    if old.graph == new.graph {
        return Some(id);
    }
    let action = old.graph.actions.get(id)?;
    let is_alike = |other: &Action| {
        std::mem::discriminant(&other.class) == std::mem::discriminant(&action.class)
            && (other.output, &other.arch) == (action.output, &action.arch)
    };
    let rank = old.graph.actions[..id].iter().filter(|other| is_alike(other)).count();
    (0..new.graph.actions.len()).filter(|&other| is_alike(&new.graph[other])).nth(rank)
}
