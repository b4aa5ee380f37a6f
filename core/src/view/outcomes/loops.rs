//! The loops that have another verdict on each side.

use std::collections::BTreeMap;

use super::{Alignment, Coverage, Difference, NAMES, ReportedSide};
use crate::advice::{Report, SourceLoop, Verdict};
use crate::passes::Remark;
use crate::prose;
use crate::view::panel::{Prose, code};

/// The same loop on each side. One side may lack it.
type Pair<'a> = [Option<&'a SourceLoop>; 2];

pub(super) fn differences(
    sides: [ReportedSide; 2],
    alignment: &Alignment,
    coverage: Coverage,
) -> Vec<Difference> {
    let difference = |pair: Pair| {
        let (side, first) = (0..2).find_map(|side| Some((side, pair[side]?)))?;
        let name = prose!["the loop at ", alignment.line(side, first.answer.subject.position()?)];
        let sentence = match pair {
            [Some(a), Some(b)] if coverage == Coverage::Loops && look_alike_to_gcc(a, b) => {
                return None;
            }
            [Some(a), Some(b)] if [&a.verdict, &b.verdict].contains(&&Verdict::NotCompiled) => {
                return None;
            }
            [Some(a), Some(b)] => {
                let contrast = contrast(name.clone(), [a, b], sides.map(|it| it.report));
                with_order(contrast, name, [a, b])?
            }
            _ => alone(name, side, &first.verdict)?,
        };
        let hosts = |side: usize| {
            pair[side].is_some_and(|it| it.hosts.iter().any(|host| host == sides[side].function))
        };
        Some(Difference { sentence, is_here: hosts(0) || hosts(1) })
    };
    pairs(sides, alignment).into_iter().filter_map(difference).collect()
}

/// GCC's records do not tell a formula from any other removal, nor name the function that it calls.
fn look_alike_to_gcc(a: &SourceLoop, b: &SourceLoop) -> bool {
    use Verdict::{Call, Formula, Removed};
    matches!([&a.verdict, &b.verdict], [Formula | Removed, Formula | Removed] | [Call(_), Call(_)])
}

/// Adds which side alone keeps the order of a sum, since vectors then gain little.
fn with_order(contrast: Option<Prose>, name: Prose, loops: [&SourceLoop; 2]) -> Option<Prose> {
    let side =
        match loops.map(|it| matches!(it.verdict, Verdict::Vectorized { in_order: true, .. })) {
            [true, false] => NAMES[0],
            [false, true] => NAMES[1],
            _ => return contrast,
        };
    let contrast = contrast.unwrap_or_else(|| prose!["Both vectorise ", name, "."]);
    Some(prose![contrast, " But ", side, " still adds its terms one by one."])
}

/// Loops are the same if they are in the same stretch of lines. Of those that are left in one
/// function, as when it has been moved or rewritten, they are the same in their order.
fn pairs<'a>(sides: [ReportedSide<'a>; 2], alignment: &Alignment) -> Vec<Pair<'a>> {
    let loops = sides.map(|side| Vec::from_iter(&side.report.loops));
    let (mut pairs, mut left) = (Vec::new(), BTreeMap::<&str, [Vec<_>; 2]>::new());
    for [a, b] in alignment.group(loops, |it| it.answer.subject.position()).into_values() {
        let functions =
            [&a, &b].map(|loops| Vec::from_iter(loops.iter().map(|it| &it.answer.function)));
        if functions[0] == functions[1] {
            pairs.extend(a.into_iter().zip(b).map(|(a, b)| [Some(a), Some(b)]));
            continue;
        }
        for (side, loops) in [a, b].into_iter().enumerate() {
            loops
                .into_iter()
                .for_each(|it| left.entry(&it.answer.function).or_default()[side].push(it));
        }
    }
    for [a, b] in left.into_values() {
        if a.len() == b.len() {
            pairs.extend(a.into_iter().zip(b).map(|(a, b)| [Some(a), Some(b)]));
        } else {
            pairs.extend(a.into_iter().map(|a| [Some(a), None]));
            pairs.extend(b.into_iter().map(|b| [None, Some(b)]));
        }
    }
    pairs
}

/// What a side does with a loop, unless it leaves it as it is.
fn deed(verdict: &Verdict, name: Prose) -> Option<Prose> {
    Some(match verdict {
        Verdict::Vectorized { .. } => prose!["vectorises ", name],
        Verdict::Unrolled => prose!["unrolls ", name, " completely"],
        Verdict::Call(callee) => prose!["replaces ", name, " with ", code(callee)],
        Verdict::Formula => prose!["replaces ", name, " with a formula"],
        Verdict::Removed => prose!["removes ", name],
        Verdict::Outer | Verdict::Scalar | Verdict::NotCompiled => return None,
    })
}

fn alone(name: Prose, side: usize, verdict: &Verdict) -> Option<Prose> {
    let fate = match deed(verdict, "it".into()) {
        _ if *verdict == Verdict::NotCompiled => return None,
        Some(deed) => prose![", and ", deed],
        None => Prose::default(),
    };
    Some(prose!["Only ", NAMES[side], " has ", name, fate, "."])
}

fn contrast(name: Prose, loops: [&SourceLoop; 2], reports: [&Report; 2]) -> Option<Prose> {
    let verdicts = loops.map(|it| &it.verdict);
    let number = |count: fn(&Remark) -> Option<u32>| {
        [0, 1].map(|side| {
            let remarks =
                loops[side].remarks.iter().filter_map(|&at| reports[side].remarks.get(at));
            remarks.filter_map(count).max().unwrap_or(1)
        })
    };
    match verdicts {
        [&Verdict::Vectorized { checked: a, .. }, &Verdict::Vectorized { checked: b, .. }] => {
            let [in_a, in_b] = verdicts.map(Verdict::label);
            let [free, checked] = if a { ["B", "A"] } else { ["A", "B"] };
            if in_a != in_b {
                let check = if a == b {
                    String::new()
                } else {
                    format!(" Only {checked} checks first for overlap.")
                };
                Some(prose!["B vectorises ", name, format!(" {in_b}; A makes it {in_a}."), check])
            } else if a != b {
                Some(prose![
                    free,
                    " vectorises ",
                    name,
                    format!(" with no check for overlap; {checked} needs one.")
                ])
            } else {
                repeats("interleaves ", name, number(|it| it.number_after("interleaved count: ")))
            }
        }
        [a, b] => match [a, b].map(|verdict| deed(verdict, name.clone())) {
            [None, None] => repeats("unrolls ", name, number(unroll_factor)),
            [Some(deed), None] => Some(prose!["A ", deed, "; B does not."]),
            [None, Some(deed)] => Some(prose!["B ", deed, "; A does not."]),
            _ if a == b => None,
            [_, Some(in_b)] => Some(prose!["B ", in_b, "; A ", deed(a, "it".into())?, "."]),
        },
    }
}

/// LLVM counts the copies of the body, and GCC those that it has added.
fn unroll_factor(remark: &Remark) -> Option<u32> {
    remark
        .number_after("by a factor of ")
        .or_else(|| remark.number_after("loop unrolled ")?.checked_add(1))
}

/// Both sides do the same with a loop, but each repeats its body so many times.
fn repeats(verb: &str, name: Prose, times: [u32; 2]) -> Option<Prose> {
    Some(match times {
        [a, b] if a == b => return None,
        [a, 1] => prose!["A ", verb, name, format!(" by {a}; B does not.")],
        [1, b] => prose!["B ", verb, name, format!(" by {b}; A does not.")],
        [a, b] => prose!["B ", verb, name, format!(" by {b}; A does so by {a}.")],
    })
}
