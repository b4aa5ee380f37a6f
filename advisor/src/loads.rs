//! Why does this load stay in its loop?

use std::collections::BTreeMap;

use cutaway_core::advice::{Answer, Sentence};
use cutaway_core::ir::meaning::Effect;
use cutaway_core::sentence;
use cutaway_core::workspace::{Language, Question, Subject};

use crate::evidence::Evidence;
use crate::names::Names;
use crate::program::IrFunction;
use crate::reloads::{self, Reload, ignored_restrict};
use crate::remedies::aliasing;
use crate::sources::{Extent, Point};
use crate::trial::{Case, Judgement, Tiers, Trial};

pub fn cases<'a>(evidence: &'a Evidence<'a>) -> Vec<Case<'a>> {
    let mut cases = BTreeMap::<Point, Case>::new();
    // Without optimisation every load stays, and for no better reason.
    let functions =
        evidence.output.functions.iter().filter(|_| evidence.vectoriser_input.is_some());
    for ir_loop in functions.flat_map(IrFunction::loops) {
        // The scalar loop beside a vector loop runs only for the last elements, or if a check fails.
        if ir_loop.is_vectorized() {
            continue;
        }
        let (function, names) = (ir_loop.function, evidence.names(ir_loop.function));
        for reload in reloads::find(ir_loop) {
            let Some((frame, site)) = function.frame(reload.load).zip(function.site(reload.load))
            else {
                continue;
            };
            if !cases.contains_key(&frame.point) {
                cases.extend(
                    case(evidence, names, &reload, frame.point).map(|it| (frame.point, it)),
                );
            }
            let sites = cases.get_mut(&frame.point).map(|case| &mut case.answer.sites);
            sites
                .filter(|sites| !sites.contains(&site))
                .into_iter()
                .for_each(|it| it.push(site.clone()));
        }
    }
    cases.into_values().collect()
}

fn case<'a>(
    evidence: &'a Evidence<'a>,
    names: Names<'a>,
    reload: &Reload,
    point: Point,
) -> Option<Case<'a>> {
    let object = names.object(reload.load)?;
    let statement = object.loops().next();
    let stores =
        reload.writers.iter().filter(|it| names.function.body().effect(it.0).call().is_none());
    let pairs = Vec::from_iter(stores.map(|&(store, _)| [store, reload.load]));
    let mut reasons = vec![reload.cause(names).capitalized()];
    reasons.extend(ignored_restrict(names, pairs.iter().flatten().copied()));
    // Whether a call changes it is a fact about that call, which the user cannot just promise away.
    let may_be_promised =
        pairs.len() == reload.writers.len() && evidence.language() != Language::Rust;
    let tiers = match statement {
        Some(_) if may_be_promised => aliasing::candidates(
            names,
            statement,
            &pairs,
            std::slice::from_ref(reload),
            &mut reasons,
        ),
        _ => Vec::new(),
    };
    let extent = statement.map_or(point.into(), |it| it.extent());
    let answer = Answer {
        subject: Subject::At {
            question: Question::Load,
            position: evidence.sources().position(point),
        },
        function: object.function()?.qualified_name(),
        headline: sentence![
            names.access(reload.load).capitalized(),
            " is read again on every iteration."
        ],
        summary: reload.summary(names),
        reasons,
        sites: Vec::new(),
        has_candidates: false,
    };
    Some(Case {
        answer,
        search: Tiers::search(tiers, move |trial: &Trial| judge(trial, point, extent)),
    })
}

fn judge(trial: &Trial, load: Point, statement: Extent) -> Judgement {
    let statement = trial.moved_extent(statement);
    let stays = trial.output().ops_in(trial.moved(load).into()).any(|(function, op)| {
        let is_inside = |op| function.frames(op).iter().any(|it| statement.contains(it.point));
        let ir_loop = function.loop_of(op).filter(|it| it.latches().any(is_inside));
        let is_load = matches!(function.body().effect(op), Effect::Load(_));
        is_load
            && ir_loop.is_some_and(|it| reloads::find(it).iter().any(|reload| reload.load == op))
    });
    if stays {
        Err(Sentence::from("It is still read on every iteration.").into())
    } else {
        Ok("read once".into())
    }
}
