//! What loops and their fixes are estimated to cost, in words.

use crate::advice::{Fix, Sentence};
use crate::cost::{Costs, Cpu, Cycles, LoopCost};
use crate::sentence;
use crate::view::panel::{Item, Section, count, line};
use crate::workspace::Subject;

/// Estimates that differ by less than this share count as the same.
const SAME: f64 = 0.05;

/// How an estimate compares with an earlier one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Change {
    Faster,
    Same,
    Slower,
}

/// What a fix does to its loop's cost.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FixCost {
    /// Whether it pays, if both sides have an estimate.
    pub change: Option<Change>,
    /// The figures.
    pub sentence: Sentence,
}

/// A loop's cycles for each element, as the Loops view has them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct CostCell {
    /// As it is. It is empty without an estimate.
    pub now: String,
    /// After its fastest fix.
    pub fixed: Option<(String, Change)>,
}

impl Change {
    /// From one figure to another.
    pub fn between(Cycles(before): Cycles, Cycles(after): Cycles) -> Self {
        match after / before {
            ratio if ratio > 1.0 + SAME => Self::Slower,
            ratio if ratio < 1.0 - SAME => Self::Faster,
            _ => Self::Same,
        }
    }
}

/// What people call the processor that some estimates are for.
pub fn cpu_label(costs: &Costs) -> &str {
    Cpu::named(&costs.cpu).map_or(&costs.cpu, |cpu| cpu.label)
}

/// The estimate for a loop as it is, and what bounds it.
pub fn of_loop(costs: &Costs, subject: &Subject) -> Option<Sentence> {
    let (cost, cpu) = (costs.of(subject, None)?, cpu_label(costs));
    let figures = match (cost.per_iteration(), cost.per_element(), cost.elements) {
        (None, ..) => "There is no estimate of its cost. ".into(),
        (Some(whole), Some(each), Some(elements @ 2..)) => format!(
            "On {cpu} it takes an estimated {each} cycles an element: {whole} for an iteration of \
             its machine code, which handles {}. ",
            count(elements as usize, "element")
        ),
        (_, Some(each), _) => format!("On {cpu} it takes an estimated {each} cycles an element. "),
        (Some(whole), ..) => format!(
            "On {cpu} an iteration of its machine code takes an estimated {whole} cycles. How many \
             elements that is, is not known. "
        ),
    };
    Some(sentence![figures, &cost.explanation])
}

/// The estimate for a loop after a fix.
pub fn of_fix(costs: &Costs, subject: &Subject, fix: &Fix) -> Option<FixCost> {
    let fixed = costs.of(subject, Some(&fix.title.to_string()))?;
    let Some(after) = fixed.per_element() else {
        let sentence = sentence!["There is no estimate of its cost. ", &fixed.explanation];
        return fixed.cycles.is_none().then_some(FixCost { change: None, sentence });
    };
    let before = costs.of(subject, None).and_then(LoopCost::per_element);
    let (change, cpu) = (before.map(|before| Change::between(before, after)), cpu_label(costs));
    let lead = match change {
        Some(Change::Slower) => "Estimated to be slower",
        Some(Change::Same) => "Estimated to be no faster",
        _ => "Estimated",
    };
    let before = before.map(|before| format!("{before} → ")).unwrap_or_default();
    let parts = match fixed.split_off.len() {
        0 => String::new(),
        more => format!(", in {} loops together", 1 + more),
    };
    let sentence = format!("{lead} on {cpu}: {before}{after} cycles an element{parts}.").into();
    Some(FixCost { change, sentence })
}

/// A loop's cell in the table.
pub fn cell(costs: &Costs, subject: &Subject) -> CostCell {
    let Some(now) = costs.of(subject, None).and_then(LoopCost::per_element) else {
        return CostCell::default();
    };
    let fixed = costs.loops.iter().filter(|it| it.subject == *subject && it.fix.is_some());
    let fastest = fixed.filter_map(LoopCost::per_element).min_by(|a, b| a.0.total_cmp(&b.0));
    let fixed = fastest.map(|after| (after.to_string(), Change::between(now, after)));
    CostCell { now: now.to_string(), fixed }
}

/// The loops of one function on both sides of a comparison. They are paired if each has as many.
pub fn compared(sides: [&Costs; 2], functions: [&str; 2]) -> Option<Section> {
    let [a, b] = [0, 1].map(|side| {
        let is_here = |it: &&LoopCost| {
            // Mach-O puts an underscore before each symbol.
            let symbols = [Some(&*it.function), it.function.strip_prefix('_')];
            it.fix.is_none() && symbols.contains(&Some(functions[side]))
        };
        Vec::from_iter(sides[side].loops.iter().filter(is_here))
    });
    let place = |cost: &LoopCost| cost.subject.position().map_or(0, |at| at.line);
    let figure = |cost: &LoopCost| match (cost.per_element(), cost.per_iteration()) {
        (Some(each), _) => format!("{each} cycles an element"),
        (None, Some(whole)) => format!("{whole} cycles an iteration"),
        (None, None) => "an unknown time".into(),
    };
    let mut items = Vec::new();
    if a.len() == b.len() {
        for (a, b) in a.into_iter().zip(b) {
            let change = a.per_element().zip(b.per_element()).map(|(a, b)| Change::between(a, b));
            let verdict = match change {
                Some(Change::Faster) => " B is faster.",
                Some(Change::Slower) => " B is slower.",
                Some(Change::Same) | None => "",
            };
            let (at, in_a, in_b) = (place(a), figure(a), figure(b));
            items.push(line(format!(
                "The loop at line {at} takes {in_a} in A, and {in_b} in B.{verdict}"
            )));
            let why = |(name, cost): (&str, &LoopCost)| {
                Item::Aside(sentence![name, &cost.explanation].into())
            };
            items.extend([("A: ", a), ("B: ", b)].map(why));
        }
    } else {
        for (name, cost) in a.iter().map(|it| ("A", it)).chain(b.iter().map(|it| ("B", it))) {
            items.push(line(format!(
                "{name}'s loop at line {} takes {}.",
                place(cost),
                figure(cost)
            )));
        }
    }
    let title = match sides.map(cpu_label) {
        [a, b] if a == b || b.is_empty() => format!("Estimates for {a}"),
        ["", b] => format!("Estimates for {b}"),
        [a, b] => format!("Estimates for {a} in A, and {b} in B"),
    };
    (!items.is_empty()).then(|| Section::new(&title, items))
}
