//! Carries a "What if" mark of `noalias` to the source, as `restrict`.

use cutaway_core::advice::{Attempt, Sentence, Tried};
use cutaway_core::ir::meaning::Object;
use cutaway_core::sentence;
use cutaway_core::workspace::{Language, Subject};

use crate::evidence::Evidence;
use crate::program::Program;
use crate::reloads;
use crate::remarks::Record;
use crate::remedies::aliasing::{overlapping_call, restrict};
use crate::trial::{self, Budget, Candidate, Judgement, Tiers, Trial};

pub fn carry(
    evidence: &Evidence,
    subject: &Subject,
    function: &str,
    parameter: &str,
    budget: Budget,
) -> Vec<Tried> {
    let tiers = match candidate(evidence, function, parameter) {
        Ok(candidate) => vec![vec![candidate]],
        Err(result) => {
            let title = sentence!["Mark ", Sentence::code(parameter), " as restrict"];
            let failures = vec![Attempt { title, result }];
            return vec![Tried {
                subject: subject.clone(),
                fixes: Vec::new(),
                failures,
                is_cut_short: false,
            }];
        }
    };
    let search = Tiers::search(tiers, |trial: &Trial| judge(evidence, trial, function, parameter));
    trial::run(evidence, search.map(|it| (subject.clone(), it)).into_iter(), budget, &mut |_| {})
}

fn candidate(evidence: &Evidence, symbol: &str, name: &str) -> Result<Candidate, Sentence> {
    if evidence.language() == Language::Rust {
        return Err(
            "Rust has no such mark: a reference has it already, and a raw pointer cannot get it."
                .into(),
        );
    }
    let mut instances = evidence.syntax.nodes().filter(|it| it.function_body().is_some());
    let function = instances
        .find(|it| it.symbol() == symbol)
        .ok_or("Its function is not written in these files.")?;
    let parameter = function
        .parameters()
        .find(|it| it.name() == name && (it.is_pointer() || it.is_reference()));
    let parameter =
        parameter.ok_or("In the source, it is no parameter that is a pointer or a reference.")?;
    if let Some(call) = overlapping_call(parameter) {
        return Err(sentence![
            "That would be false: ",
            call.quoted(),
            " passes memory that the function also reaches in another way."
        ]);
    }
    Ok(restrict(&[parameter], &[])
        .ok_or("The way in which it is declared leaves no place for the mark.")?)
}

fn judge(evidence: &Evidence, trial: &Trial, symbol: &str, parameter: &str) -> Judgement {
    let function = trial.output().function(symbol);
    let object = function.and_then(|it| it.body().object(it.value(&format!("%{parameter}"))?));
    if !matches!(object, Some(Object { distinct: true, .. })) {
        return Err(Sentence::from("clang still does not mark it.").into());
    }
    let vectorized = |records: &[Record]| {
        records.iter().filter(|it| it.name == "Vectorized" && it.function == symbol).count()
    };
    let reloads = |program: &Program| {
        program
            .function(symbol)
            .into_iter()
            .flat_map(|it| it.loops())
            .map(|it| reloads::find(it).len())
            .sum::<usize>()
    };
    let gain = if vectorized(&trial.records) > vectorized(&evidence.records) {
        ", and vectorised"
    } else if reloads(trial.output()) < reloads(&evidence.output) {
        ", with fewer loads in loops"
    } else {
        ""
    };
    Ok(format!("noalias{gain}"))
}
