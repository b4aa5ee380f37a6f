//! The words and the conclusions of the four problems that the worklist solver is given.

use std::rc::Rc;

use super::dataflow::{DataFlowSteps, Facts, Vocabulary};
use super::names::{Named, brief, listed, tag, tally, told_apart};
use super::{Specimen, symbols};
use crate::prose;
use crate::text::Span;
use crate::textbook::{Limit, Order, VariableKind, available, dominators, liveness, reaching};
use crate::view::graph::overlay::{Mark, Shade};
use crate::view::panel::Tone;

const LIVENESS: Vocabulary = Vocabulary {
    equations: "out(B) = ⋃ in(S), for successors S\nin(B)  = use(B) ∪ (out(B) − def(B))",
    start: "No variable is known to be live at the start of any block, and every block is on the \
            worklist.",
    result: "in",
    locals: Some(["use", "def"]),
    by_block: "read here before any write",
    by_neighbours: "live at the end, and not written here",
    at_entry: None,
};

const REACHING: Vocabulary = Vocabulary {
    equations: "in(B)  = ⋃ out(P), for predecessors P\nout(B) = gen(B) ∪ (in(B) − kill(B))",
    start: "No definition is known to reach anything yet, and every block is on the worklist.",
    result: "out",
    locals: Some(["gen", "kill"]),
    by_block: "defined here",
    by_neighbours: "from a predecessor, and not overwritten here",
    at_entry: None,
};

const AVAILABLE: Vocabulary = Vocabulary {
    equations: "in(B)  = ⋂ out(P), for predecessors P\nout(B) = gen(B) ∪ (in(B) − kill(B))",
    start: "Every expression is assumed to be available, except at the start of the function, and \
            every block is on the worklist.",
    result: "out",
    locals: Some(["gen", "kill"]),
    by_block: "an operand is written here",
    by_neighbours: "missing after some predecessor, and not computed here",
    at_entry: Some("not computed since the function started"),
};

const DOMINATORS: Vocabulary = Vocabulary {
    equations: "dom(B) = {B} ∪ ⋂ dom(P),\n         for predecessors P",
    start: "Each block is assumed to be dominated by all blocks, and every block is on the worklist.",
    result: "dom",
    locals: None,
    by_block: "",
    by_neighbours: "missing from the set of some predecessor",
    at_entry: Some("only the entry dominates the entry"),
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

pub(super) fn liveness(specimen: Rc<Specimen>, order: Order) -> Result<DataFlowSteps, Limit> {
    let Specimen { procedure, names, .. } = &*specimen;
    let solution = liveness::solve(procedure, order)?;
    let dead = liveness::dead_definitions(procedure, &solution);
    let mut conclusion = match procedure.kind {
        VariableKind::Slots => prose![tally(dead.len(), "store", "dead"), "."],
        VariableKind::Values => prose![tally(dead.len(), "result", "unused"), "."],
    };
    let on_entry = solution.fixed_point().ins[0];
    if !on_entry.is_clear() {
        let unset = listed(&names.variables, on_entry.ones());
        conclusion = prose![conclusion, " Some path reads ", unset, " before any write."];
    }
    let facts = Facts {
        named: names.variables.clone(),
        note: variables_note(&specimen),
        tags: Vec::new(),
        conclusion,
        findings: dead.iter().map(|it| finding(it.span, Tone::Bad, "never read")).collect(),
    };
    Ok(DataFlowSteps { specimen, solution, words: &LIVENESS, facts })
}

pub(super) fn reaching(specimen: Rc<Specimen>, order: Order) -> Result<DataFlowSteps, Limit> {
    let Specimen { procedure, names, .. } = &*specimen;
    let (definitions, solution) = reaching::solve(procedure, order)?;
    let facts = match procedure.kind {
        VariableKind::Values => Facts {
            named: definitions.all.iter().map(|it| names.variables[it.variable].clone()).collect(),
            note: "In SSA each value has one definition, so nothing is killed. Unoptimised code \
                   has variables with several.",
            conclusion: "In SSA, each use is reached by just one definition of its value.".into(),
            ..Facts::default()
        },
        VariableKind::Slots => {
            let numbered = definitions.all.iter().zip(1..);
            let named =
                Vec::from_iter(numbered.map(|(it, n)| Named::new(&format!("d{n}"), it.span)));
            let chains =
                definitions.chains(procedure, &solution).into_iter().map(|(load, stores)| {
                    finding(load.span, Tone::Plain, format!("← {}", brief(&named, stores.ones())))
                });
            Facts {
                note: "The definitions are the stores to those stack slots that are only loaded \
                       and stored.",
                tags: named.iter().map(|it| tag(it.span, &it.name)).collect(),
                conclusion: "Each load now shows the definitions that it may read.".into(),
                findings: chains.collect(),
                named,
            }
        }
    };
    Ok(DataFlowSteps { specimen, solution, words: &REACHING, facts })
}

pub(super) fn dominators(specimen: Rc<Specimen>, order: Order) -> Result<DataFlowSteps, Limit> {
    let solution = dominators::solve(&specimen.procedure.graph, order)?;
    let facts = Facts {
        named: specimen.names.blocks.clone(),
        note: "Blocks that the entry does not reach are left out.",
        conclusion: "Each block now shows the blocks that every path to it goes through.".into(),
        ..Facts::default()
    };
    Ok(DataFlowSteps { specimen, solution, words: &DOMINATORS, facts })
}

pub(super) fn available(specimen: Rc<Specimen>, order: Order) -> Result<DataFlowSteps, Limit> {
    let procedure = &specimen.procedure;
    let (expressions, solution) = available::solve(procedure, order)?;
    let computations =
        || procedure.statements().filter_map(|(_, it)| Some((it.span, expressions.computed(it)?)));
    // An expression is numbered when it is first computed, after those that are inside it.
    let mut named = Vec::new();
    for (span, expression) in computations() {
        if expression == named.len() {
            named.push(Named::new(&symbols::spell(&specimen, &expressions, &named), span));
        }
    }
    let named = told_apart(named.into_iter());
    let redundant = expressions.redundant(procedure, &solution).into_iter();
    let findings = Vec::from_iter(redundant.map(|(statement, expression)| {
        finding(statement.span, Tone::Good, format!("{} is available", named[expression].name))
    }));
    // An operation on values says by itself what it computes.
    let tagged = computations().filter(|_| procedure.kind == VariableKind::Slots);
    let facts = Facts {
        note: match procedure.kind {
            _ if named.is_empty() => "This function computes no expression of its variables.",
            VariableKind::Slots => {
                "The expressions are arithmetic, and comparisons and conversions of integers and \
                 pointers. Their variables are the stack slots that are only loaded and stored."
            }
            VariableKind::Values => {
                "The expressions are arithmetic, and comparisons and conversions of integers and \
                 pointers. Their variables are SSA values."
            }
        },
        tags: tagged.map(|(span, expression)| tag(span, &named[expression].name)).collect(),
        conclusion: prose![tally(findings.len(), "computation", "redundant"), "."],
        findings,
        named,
    };
    Ok(DataFlowSteps { specimen, solution, words: &AVAILABLE, facts })
}
