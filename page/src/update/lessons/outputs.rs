//! Finding the outputs of a lesson's scene: among those that were recorded, or from a compiler.

use cutaway_core::lesson::{self, FindMissing, SceneOutline};
use cutaway_core::workspace::{
    Compilation, CompileRequest, Extra, Input, OpenLesson, Recorded, Want,
};

use crate::protocol::{Task, TaskResult};
use crate::state::{Outcome, Provenance, State, optional};
use crate::update::compiles;

pub fn recorded_by_site(state: &mut State, open: &OpenLesson) -> Outcome<Vec<Recorded>> {
    match open.name.as_deref().and_then(lesson::outputs_path) {
        Some(path) if state.site.saved_workspace.is_none() => {
            Ok(optional(state.resources.json(&path))?.unwrap_or_default())
        }
        _ => Ok(Vec::new()),
    }
}

/// Recorded outputs come first, since the text was written for them. But nobody vouches for those
/// that a link carries, so they give way to the same compiler's own.
pub fn outputs_of(
    state: &mut State,
    open: &OpenLesson,
    of_site: &[Recorded],
    scene: &SceneOutline,
) -> Outcome<(Compilation, Provenance)> {
    let [own, carried] = [of_site, &open.outputs].map(|all| Recorded::find(all, &scene.input));
    match (own, carried) {
        (Some(own), _) if carried.is_none_or(|it| it == own) => Ok((own.clone(), Provenance::Here)),
        (_, Some(carried)) => {
            Ok(match optional(compile(state, open, scene, Some(&carried.compiler.id)))? {
                Some(fresh) => (fresh, Provenance::Here),
                None => (carried.clone(), Provenance::Foreign),
            })
        }
        (_, None) => Ok((compile(state, open, scene, None)?, Provenance::Here)),
    }
}

fn compile(
    state: &mut State,
    open: &OpenLesson,
    scene: &SceneOutline,
    compiler: Option<&str>,
) -> Outcome<Compilation> {
    state.site.server.as_ref().ok_or("a step needs a compiler, and this page has no server")?;
    let input = Input { compiler: compiler.map(str::to_owned), ..scene.input.clone() };
    let request = CompileRequest::new(input.clone(), Want::Compile);
    let mut compilation = Compilation::clone(&*state.resources.step_compiles.want(request)?);
    let extras = missing(state, open, scene, &compilation)?;
    let answers = extras.iter().map(|it| state.resources.step_compiles.want(it.request(&input)));
    for (extra, answer) in extras.iter().zip(Vec::from_iter(answers)) {
        let output = answer.and_then(|answer| compiles::only_output(&answer).cloned());
        match extra.want {
            Want::Timeline { .. } => compilation.outputs.push(output?),
            // The view that shows it says why it is not there.
            _ => compilation.outputs.extend(optional(output)?),
        }
    }
    Ok(compilation)
}

/// The extras that a scene needs, and that a compilation lacks.
fn missing(
    state: &mut State,
    open: &OpenLesson,
    scene: &SceneOutline,
    compilation: &Compilation,
) -> Outcome<Vec<Extra>> {
    if !scene.needs_extras {
        return Ok(Vec::new());
    }
    let task = FindMissing::new(&open.text, scene, compilation);
    match state.resources.tasks.want(Task::FindMissing(task))? {
        TaskResult::Missing(extras) => Ok(extras),
        _ => Ok(Vec::new()),
    }
}
