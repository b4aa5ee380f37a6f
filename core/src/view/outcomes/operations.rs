//! The calls, bounds checks and loads that only one side has left.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use super::places::Stretch;
use super::{Alignment, Difference, NAMES, ReportedSide};
use crate::advice::Answer;
use crate::prose;
use crate::view::panel::code;
use crate::workspace::{Position, Question};

pub(super) fn differences(sides: [ReportedSide; 2], alignment: &Alignment) -> Vec<Difference> {
    let kinds = [
        (Question::BoundsCheck, "keeps a bounds check", "bounds checks"),
        (Question::IndirectCall, "has an indirect call", "indirect calls"),
        (Question::Load, "repeats a load in the loop", "repeated loads"),
    ];
    let mut differences =
        Vec::from_iter((0..2).rev().flat_map(|side| inlined(sides, side, alignment)));
    for (question, one, several) in kinds {
        for answers in alignment.group(answers(sides, question), position).into_values() {
            let counts = answers.each_ref().map(Vec::len);
            let side = usize::from(counts[1] > counts[0]);
            let Some(at) = position(answers[side][0]) else { continue };
            let (line, more, fewer) = (alignment.line(side, at), NAMES[side], NAMES[1 - side]);
            let sentence = match (counts[side], counts[1 - side]) {
                (ours, theirs) if ours == theirs => continue,
                (1, _) => prose![format!("{more} {one} at "), line, format!("; {fewer} does not.")],
                (ours, 0) => prose![
                    format!("{more} has {ours} {several} at "),
                    line,
                    format!("; {fewer} has none.")
                ],
                (ours, theirs) => prose![
                    format!("{more} has {ours} {several} at "),
                    line,
                    format!("; {fewer} has {theirs}.")
                ],
            };
            let mut sites = answers[side].iter().flat_map(|answer| &answer.sites);
            let is_here = sites.any(|site| site.function == sides[side].function);
            differences.push(Difference { sentence, is_here });
        }
    }
    differences
}

fn answers<'a>(sides: [ReportedSide<'a>; 2], question: Question) -> [Vec<&'a Answer>; 2] {
    sides.map(|side| {
        side.report.operations.iter().filter(|it| it.subject.question() == Some(question)).collect()
    })
}

fn position(answer: &Answer) -> Option<&Position> {
    answer.subject.position()
}

/// The calls in the user's files that `side` inlines, and the other does not. Where B has rewritten
/// the lines, the other side may have no such call, so it must be seen to keep one.
fn inlined(sides: [ReportedSide; 2], side: usize, alignment: &Alignment) -> Vec<Difference> {
    let inlinings = |side: usize| {
        sides[side].report.remarks.iter().filter_map(move |remark| {
            let stretch = alignment.stretch(side, &remark.file, remark.line)?;
            Some(((stretch, remark.inlined_callee()?), remark))
        })
    };
    let other = 1 - side;
    let theirs = FxHashSet::from_iter(inlinings(other).map(|(call, _)| call));
    let kept = answers(sides, Question::Call)[other].clone().into_iter().filter_map(position);
    let kept: BTreeSet<Stretch> =
        kept.filter_map(|at| alignment.stretch(other, &at.file, at.line)).collect();

    let mut ours = Vec::from_iter(inlinings(side).filter(|(call, _)| !theirs.contains(call)));
    ours.retain(|((stretch, _), _)| !stretch.is_rewritten || kept.contains(stretch));
    ours.sort_by_key(|&(call, remark)| (call, remark.function != sides[side].function));
    ours.dedup_by_key(|&mut (call, _)| call);
    let mut differences = Vec::new();
    for ((_, callee), remark) in ours {
        let at = Position { file: remark.file.clone(), line: remark.line, column: remark.column };
        let (line, rest) = (alignment.line(side, &at), format!("; {} does not.", NAMES[other]));
        differences.push(Difference {
            sentence: prose![NAMES[side], " inlines ", code(callee), " at ", line, rest],
            is_here: remark.function == sides[side].function,
        });
    }
    differences
}
