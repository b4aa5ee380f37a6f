//! The words and the conclusions of the four problems that the worklist solver is given.

use std::rc::Rc;

use super::Specimen;
use super::dataflow::{DataFlowSteps, Vocabulary};
use super::names::{Named, listed, tag, told_apart, verb};
use crate::ir::Op;
use crate::ir::meaning::{Arithmetic, Origin, Predicate};
use crate::prose;
use crate::text::Span;
use crate::textbook::available::{self, Expressions, Term};
use crate::textbook::{Limit, Order, Set, VariableKind, dominators, liveness, reaching};
use crate::view::graph::overlay::{Mark, Shade};
use crate::view::panel::{Prose, Tone, count};

const LIVENESS: Vocabulary = Vocabulary {
    equations: "out(B) = ⋃ in(S), for successors S\nin(B)  = use(B) ∪ (out(B) − def(B))",
    start: "Nothing is known to be live yet, and every block is on the worklist.",
    result: "in",
    locals: Some(["use", "def"]),
    by_block: "read here before any write",
    by_neighbours: "live at the end, and not written here",
};

const REACHING: Vocabulary = Vocabulary {
    equations: "in(B)  = ⋃ out(P), for predecessors P\nout(B) = gen(B) ∪ (in(B) − kill(B))",
    start: "No definition is known to reach anything yet, and every block is on the worklist.",
    result: "out",
    locals: Some(["gen", "kill"]),
    by_block: "defined here",
    by_neighbours: "from a predecessor, and not overwritten here",
};

const AVAILABLE: Vocabulary = Vocabulary {
    equations: "in(B)  = ⋂ out(P), for predecessors P\nout(B) = gen(B) ∪ (in(B) − kill(B))",
    start: "Every expression is assumed to be available, except on entry, and every block is on the worklist.",
    result: "out",
    locals: Some(["gen", "kill"]),
    by_block: "an operand is written here",
    by_neighbours: "missing after some predecessor, and not computed here",
};

const DOMINATORS: Vocabulary = Vocabulary {
    equations: "dom(B) = {B} ∪ ⋂ dom(P),\n         for predecessors P",
    start: "Every block is assumed to be dominated by all blocks, and every block is on the worklist.",
    result: "dom",
    locals: None,
    by_block: "",
    by_neighbours: "missing from the set of some predecessor",
};

/// What the variables are, in a sentence.
pub(super) fn variables_note(specimen: &Specimen) -> &'static str {
    match specimen.procedure.kind {
        VariableKind::Slots => "The variables are the stack slots that are only loaded and stored.",
        VariableKind::Values => {
            "The variables are SSA values. A phi uses its operand at the end of the predecessor."
        }
    }
}

fn finding(span: Span, tone: Tone, tag: impl Into<String>) -> Mark {
    Mark { span, shade: Shade::Toned(tone), tag: tag.into() }
}

/// Such as `2 stores are dead`, or `No store is dead`.
fn tally(number: usize, noun: &str, predicate: &str) -> Prose {
    match number {
        0 => format!("No {noun} is {predicate}.").into(),
        _ => format!("{} {} {predicate}.", count(number, noun), verb(number, "is", "are")).into(),
    }
}

pub(super) fn liveness(specimen: Rc<Specimen>, order: Order) -> Result<DataFlowSteps, Limit> {
    let Specimen { procedure, names, .. } = &*specimen;
    let solution = liveness::solve(procedure, order)?;
    let (end, mut dead) = (solution.fixed_point(), Vec::new());
    for (block, &live_out) in procedure.blocks.iter().zip(&end.outs) {
        let mut live = live_out.clone();
        for statement in block.statements.iter().rev() {
            let is_dead = !statement.defines.is_empty()
                && !statement.defines.iter().any(|&it| live.contains(it));
            if is_dead && statement.op.is_some() {
                dead.push(finding(statement.span, Tone::Bad, "never read"));
            }
            liveness::step_back(&mut live, statement);
        }
    }
    let noun = if procedure.kind == VariableKind::Slots { "stored value" } else { "result" };
    let mut conclusion = tally(dead.len(), noun, "left unread");
    if !end.ins[0].is_clear() {
        let unset = listed(&names.variables, end.ins[0].ones());
        conclusion = prose![conclusion, " Some path reads ", unset, " before any write."];
    }
    let (facts, note) = (names.variables.clone(), variables_note(&specimen));
    Ok(DataFlowSteps {
        specimen,
        solution,
        words: &LIVENESS,
        facts,
        tags: Vec::new(),
        conclusion: (conclusion, dead),
        note,
    })
}

pub(super) fn reaching(specimen: Rc<Specimen>, order: Order) -> Result<DataFlowSteps, Limit> {
    let Specimen { procedure, names, .. } = &*specimen;
    let (definitions, solution) = reaching::solve(procedure, order)?;
    if procedure.kind == VariableKind::Values {
        let facts = definitions.iter().map(|it| names.variables[it.variable].clone()).collect();
        let conclusion = (
            "Each use is reached by just one definition, which is the point of SSA.".into(),
            Vec::new(),
        );
        let note = "In SSA each value has one definition, so nothing is killed. Unoptimised code has variables with several.";
        return Ok(DataFlowSteps {
            specimen,
            solution,
            words: &REACHING,
            facts,
            tags: Vec::new(),
            conclusion,
            note,
        });
    }
    let named =
        |(it, number): (&reaching::Assignment, usize)| Named::new(&format!("d{number}"), it.span);
    let facts = Vec::from_iter(definitions.iter().zip(1..).map(named));
    let tags = facts.iter().map(|fact| tag(fact.span, &fact.name)).collect();

    let (mut chains, mut next) = (Vec::new(), 0);
    for (block, reaching_in) in procedure.blocks.iter().zip(solution.fixed_point().ins) {
        let mut reaching: Set = reaching_in.clone();
        for statement in &block.statements {
            let of = |reaching: &Set, variable| {
                Vec::from_iter(reaching.ones().filter(|&it| definitions[it].variable == variable))
            };
            for &used in &statement.uses {
                chains.push(finding(
                    statement.span,
                    Tone::Plain,
                    format!("← {}", super::names::brief(&facts, of(&reaching, used))),
                ));
            }
            for &defined in &statement.defines {
                of(&reaching, defined).into_iter().for_each(|killed| reaching.remove(killed));
                reaching.insert(next);
                next += 1;
            }
        }
    }
    let conclusion = ("Each load now shows the definitions that it may read.".into(), chains);
    let note =
        "The definitions are the stores to those stack slots that are only loaded and stored.";
    Ok(DataFlowSteps { specimen, solution, words: &REACHING, facts, tags, conclusion, note })
}

pub(super) fn dominators(specimen: Rc<Specimen>, order: Order) -> Result<DataFlowSteps, Limit> {
    let solution = dominators::solve(&specimen.procedure.graph, order)?;
    let facts = specimen.names.blocks.clone();
    let conclusion =
        ("Each block has the blocks that every path to it goes through.".into(), Vec::new());
    let note = "Blocks that the entry does not reach are left out.";
    Ok(DataFlowSteps {
        specimen,
        solution,
        words: &DOMINATORS,
        facts,
        tags: Vec::new(),
        conclusion,
        note,
    })
}

pub(super) fn available(specimen: Rc<Specimen>, order: Order) -> Result<DataFlowSteps, Limit> {
    let procedure = &specimen.procedure;
    let (expressions, solution) = available::solve(procedure, order)?;
    // An expression is numbered when it is first computed, after those that are inside it.
    let mut facts = Vec::new();
    for (_, statement) in procedure.statements() {
        if let Some(op) =
            statement.op.filter(|_| expressions.computed(statement) == Some(facts.len()))
        {
            facts.push(Named::new(&spell(&specimen, &expressions, &facts, op), statement.span));
        }
    }
    let facts = told_apart(facts.into_iter());

    let (mut tags, mut redundant) = (Vec::new(), Vec::new());
    for (block, available_in) in procedure.blocks.iter().zip(solution.fixed_point().ins) {
        let mut available = available_in.clone();
        for statement in &block.statements {
            if let Some(computed) = expressions.computed(statement) {
                if procedure.kind == VariableKind::Slots {
                    tags.push(tag(statement.span, &facts[computed].name));
                }
                if available.put(computed) {
                    redundant.push(finding(
                        statement.span,
                        Tone::Good,
                        format!("{} is available", facts[computed].name),
                    ));
                }
            }
            expressions.spoiled(statement).for_each(|spoiled| available.remove(spoiled));
        }
    }
    let conclusion = (tally(redundant.len(), "computation", "redundant"), redundant);
    let note = match procedure.kind {
        _ if facts.is_empty() => {
            "This function has no arithmetic, comparison or conversion of its variables."
        }
        VariableKind::Slots => {
            "The expressions are arithmetic, comparisons and conversions of what is loaded from stack slots."
        }
        VariableKind::Values => {
            "The expressions are arithmetic, comparisons and conversions of SSA values."
        }
    };
    Ok(DataFlowSteps { specimen, solution, words: &AVAILABLE, facts, tags, conclusion, note })
}

/// The expression that an operation computes, as C would write it.
fn spell(specimen: &Specimen, expressions: &Expressions, earlier: &[Named], op: Op) -> String {
    let (code, expression) = (&specimen.procedure.code, &expressions.all[earlier.len()]);
    let is_binary = expression.operands.len() == 2;
    let term = |term: &Term| match *term {
        Term::Variable(variable) => specimen.names.variables[variable].name.clone(),
        Term::Integer(number) => number.to_string(),
        Term::Fixed(value) => code.value_name(value).to_owned(),
        Term::Expression(inner) if is_binary && expressions.all[inner].operands.len() == 2 => {
            format!("({})", earlier[inner].name)
        }
        Term::Expression(inner) => earlier[inner].name.clone(),
    };
    let symbol = match code.ir.result(op).map(|result| &code.meaning.origins[result]) {
        Some(&Origin::Arithmetic(arithmetic, ..)) => Some(arithmetic_symbol(arithmetic)),
        Some(&Origin::Compare(predicate, ..)) => Some(comparison_symbol(predicate)),
        _ => available::float_symbol(&expression.operator),
    };
    let operands = Vec::from_iter(expression.operands.iter().map(term));
    match symbol {
        Some(symbol) => operands.join(&format!(" {symbol} ")),
        None => format!("{}({})", expression.operator, operands.join(" ")),
    }
}

pub(super) fn arithmetic_symbol(arithmetic: Arithmetic) -> &'static str {
    match arithmetic {
        Arithmetic::Add => "+",
        Arithmetic::Subtract => "-",
        Arithmetic::Multiply => "*",
        Arithmetic::DivideSigned => "/",
        Arithmetic::DivideUnsigned => "/u",
        Arithmetic::RemainderSigned => "%",
        Arithmetic::RemainderUnsigned => "%u",
        Arithmetic::ShiftLeft => "<<",
        Arithmetic::ShiftRightSigned => ">>",
        Arithmetic::ShiftRightUnsigned => ">>u",
        Arithmetic::And => "&",
        Arithmetic::Or | Arithmetic::OrDisjoint => "|",
        Arithmetic::Xor => "^",
        Arithmetic::MinSigned => "min",
        Arithmetic::MinUnsigned => "umin",
        Arithmetic::MaxSigned => "max",
        Arithmetic::MaxUnsigned => "umax",
    }
}

pub(super) fn comparison_symbol(
    Predicate { less, equal, greater, signed }: Predicate,
) -> &'static str {
    let [as_signed, as_unsigned] = match (less, equal, greater) {
        (true, false, false) => ["<", "<u"],
        (true, true, false) => ["<=", "<=u"],
        (false, false, true) => [">", ">u"],
        (false, true, true) => [">=", ">=u"],
        (_, true, _) => ["=="; 2],
        (_, false, _) => ["!="; 2],
    };
    if signed { as_signed } else { as_unsigned }
}
