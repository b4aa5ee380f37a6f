//! What the inspector says of a function while nothing is selected: its loops, and the calls and
//! bounds checks that are left in it.

use rustc_hash::{FxHashMap, FxHashSet};

use super::card::in_brief;
use super::operations::FunctionAnswers;
use crate::advice::{Answer, SourceLoop};
use crate::ir::Op;
use crate::prose;
use crate::view::names::Demangler;
use crate::view::panel::{Piece, Prose, Section, count, paragraphs};
use crate::view::selection::Target;
use crate::workspace::Question;

/// The operations of LLVM IR that call a function.
const CALLS: [&str; 3] = ["call", "invoke", "callbr"];

/// A section for each of the three that the function has.
pub fn sections(answers: &FunctionAnswers) -> Vec<Section> {
    let lists =
        [("loop", loops(answers)), ("call", calls(answers)), ("bounds check", checks(answers))];
    let section = |(noun, rows): (&str, Vec<Prose>)| {
        (!rows.is_empty()).then(|| Section::new(&count(rows.len(), noun), paragraphs(rows)))
    };
    lists.into_iter().filter_map(section).collect()
}

fn loops(answers: &FunctionAnswers) -> Vec<Prose> {
    let is_here = |it: &&SourceLoop| it.hosts.iter().any(|host| host == answers.symbol);
    let row = |source_loop: &SourceLoop| {
        let subject = &source_loop.answer.subject;
        let label = format!("line {}", subject.position()?.line);
        Some(prose![Piece::Subject(subject.clone(), label), " ", in_brief(source_loop)])
    };
    answers.report.loops.iter().filter(is_here).filter_map(row).collect()
}

/// Intrinsics are no calls in the output, and a call that reports a failed check counts as that.
fn calls(answers: &FunctionAnswers) -> Vec<Prose> {
    let (function, code) = (answers.function, &answers.function.function.code);
    let callees = FxHashMap::from_iter(function.notes.calls.iter().map(|(op, name)| (*op, name)));
    let demangler = Demangler::of(&code.text);
    let row = |op: Op| {
        let answer = answers.about_operation(op);
        let name = match callees.get(&op) {
            _ if answer.is_some_and(is_bounds_check) => return None,
            Some(callee) if callee.starts_with("llvm.") => return None,
            Some(callee) => demangler.short_name(callee),
            None if code.op_text(op).split_whitespace().any(|word| word == "asm") => return None,
            None => "indirect".to_owned(),
        };
        let line = function.source_position(op).map(|at| format!("line {}", at.line));
        let anchor = |words| Piece::Anchor(function.span(Target::Op(op)), words);
        let why = answer.map(|answer| prose![": ", &answer.summary]).unwrap_or_default();
        Some(match line {
            // The answer about a direct call starts with the callee.
            Some(line) if answer.is_some() && callees.contains_key(&op) => {
                prose![anchor(line), why]
            }
            Some(line) => prose![anchor(name), ", ", line, why],
            None => prose![anchor(name), why],
        })
    };
    function.ops().filter(|&op| CALLS.contains(&code.ir.op_name(op))).filter_map(row).collect()
}

/// One row for each check of the source, however many copies it has.
fn checks(answers: &FunctionAnswers) -> Vec<Prose> {
    let mut listed = FxHashSet::default();
    let row = |op: Op| {
        let answer = answers.about_operation(op).filter(|it| is_bounds_check(it))?;
        let (line, span) = (answer.subject.position()?.line, answers.function.span(Target::Op(op)));
        let row = prose![Piece::Anchor(span, format!("line {line}")), ": ", &answer.summary];
        listed.insert(&answer.subject).then_some((line, row))
    };
    let mut rows = Vec::from_iter(answers.function.ops().filter_map(row));
    rows.sort_by_key(|(line, _)| *line);
    rows.into_iter().map(|(_, row)| row).collect()
}

fn is_bounds_check(answer: &Answer) -> bool {
    answer.subject.question() == Some(Question::BoundsCheck)
}
