//! The words for the driver's actions and jobs. What is said of a job is said of its last action.

use super::term::WordKind::{KeepsDriver as Keeps, MovesDriver as Moves};
use super::term::{QueryWord, fits, word};
use crate::driver::action::Action;
use crate::view::driver::{Level, Pick, Run};

#[rustfmt::skip]
pub(super) const WORDS: &[QueryWord] = &[
    word("action [NAME]", "an action {}", Keeps(|run, it, name| it.level == Level::Actions && fits(title(run, it), name))),
    word("job [TOOL]", "a job {}", Keeps(|run, it, tool| it.level == Level::Jobs && fits(title(run, it), tool))),
    word("makes TYPE", "a step that makes {}", Keeps(|run, it, name| action(run, it).is_some_and(|it| fits(it.output_name(), name)))),
    word("device [ARCH]", "for a device {}", Keeps(|run, it, arch| action(run, it).is_some_and(|it| is_for_device(it, arch)))),

    word("inputs", "an input of", Moves(inputs)),
    word("users", "a user of", Moves(|run, it| everything(run).filter(|&user| inputs(run, user).contains(&it)).collect())),
    word("its-job", "the job that does", Moves(|run, it| picks(Level::Jobs, run.translate(it, Level::Jobs)))),
    word("its-actions", "an action of", Moves(its_actions)),
];

fn picks(level: Level, ids: impl IntoIterator<Item = usize>) -> Vec<Pick> {
    ids.into_iter().map(|id| Pick { run: 0, level, id }).collect()
}

pub(super) fn everything(run: &Run) -> impl Iterator<Item = Pick> + use<> {
    let actions = picks(Level::Actions, 0..run.graph.actions.len());
    actions.into_iter().chain(picks(Level::Jobs, 0..run.jobs.len()))
}

fn action(run: &Run, pick: Pick) -> Option<&Action> {
    run.action(pick).map(|id| &run.graph[id])
}

fn title(run: &Run, pick: Pick) -> &str {
    match pick.level {
        Level::Actions => action(run, pick).map_or("", |action| action.class.name()),
        Level::Jobs => run.jobs.get(pick.id).map_or("", |job| &job.tool),
    }
}

/// An action as its card has it, `4 linker`, and a job by its last action.
pub(super) fn name(run: &Run, pick: Pick) -> String {
    let id = run.action(pick).unwrap_or_default();
    match pick.level {
        Level::Actions => format!("{id} {}", title(run, pick)),
        Level::Jobs => format!("{}, up to action {id}", title(run, pick)),
    }
}

fn is_for_device(action: &Action, arch: &str) -> bool {
    action.side.device().is_some() && fits(action.arch.as_deref().unwrap_or_default(), arch)
}

fn inputs(run: &Run, pick: Pick) -> Vec<Pick> {
    let ids = match pick.level {
        Level::Actions => action(run, pick).map(|action| action.inputs.to_vec()),
        Level::Jobs => run.jobs.get(pick.id).map(|job| job.needs.to_vec()),
    };
    picks(pick.level, ids.unwrap_or_default())
}

fn its_actions(run: &Run, pick: Pick) -> Vec<Pick> {
    let job = run.translate(pick, Level::Jobs).and_then(|id| run.jobs.get(id));
    picks(Level::Actions, job.into_iter().flat_map(|job| job.actions.iter().copied()))
}
