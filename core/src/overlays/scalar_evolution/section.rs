//! What the inspector says of scalar evolution: the selected value, and the loop around it.

use std::ops::RangeInclusive;

use super::{CountedLoop, Evolving, Notation, ScalarEvolution};
use crate::formats::llvm::plain;
use crate::formats::llvm::scev::Scev;
use crate::ir::meaning::{Shape, signed, unsigned};
use crate::ir::{Block, Op};
use crate::overlays::Context;
use crate::prose;
use crate::view::graph::FunctionContext;
use crate::view::panel::{Item, Piece, Prose, code, count, line};
use crate::view::selection::Target;

/// The most characters of one of LLVM's formulas that are shown.
const MAX_FORMULA: usize = 600;

pub(super) fn items(evolution: &ScalarEvolution, context: &Context) -> Vec<Item> {
    let function = context.function;
    let writer = Writer { evolution, function, notation: evolution.notation(function) };
    match context.selected.and_then(|span| function.state.target(span)) {
        Some(Target::Op(op)) => writer.about_op(op),
        Some(Target::Block(block)) => writer.about_block(block),
        None => vec![Item::Aside(writer.summary().into())],
    }
}

struct Writer<'a> {
    evolution: &'a ScalarEvolution,
    function: FunctionContext<'a>,
    notation: Notation<'a>,
}

impl Writer<'_> {
    fn summary(&self) -> String {
        let ScalarEvolution { values, loops, .. } = self.evolution;
        let recurrences = values.iter().filter(|it| it.recurrence().is_some()).count();
        let counted = loops.iter().filter(|it| it.printed.exact.is_some()).count();
        format!(
            "LLVM's scalar evolution finds {} here, and the trip count of {counted} of its {}.",
            count(recurrences, "recurrence"),
            count(loops.len(), "loop"),
        )
    }

    fn about_op(&self, op: Op) -> Vec<Item> {
        let Some(evolving) = self.evolution.values.iter().find(|it| it.op == op) else {
            let words = "The analysis is only of integers and addresses, apart from comparisons.";
            return vec![Item::Aside(words.into())];
        };
        let mut items = Vec::from_iter(self.meaning(evolving).map(line));
        items.extend(self.exit_value(evolving).map(line));
        items.extend(self.range(evolving).map(line));
        if evolving.printed.formula.starts_with(['(', '{']) {
            items.push(as_llvm_writes("LLVM writes it as ", &evolving.printed.formula));
        }
        items
    }

    fn meaning(&self, evolving: &Evolving) -> Option<Prose> {
        let name = self.function.code().value_name(evolving.value);
        let subject = match self.function.state.notes.variables.get(&evolving.value) {
            Some(variable) => prose![code(name), ", which holds ", code(variable), ","],
            None => code(name).into(),
        };
        if let Some((terms, header)) = evolving.recurrence() {
            let is_address = matches!(self.shape(evolving), Shape::Pointer(_));
            let block = self.function.ir().block_of(evolving.op)?;
            let after = match self.loop_headed(header)?.blocks.contains(&block) {
                true => "",
                false => " It is computed after that loop, from its last iteration.",
            };
            return Some(prose![subject, self.recurrence(terms, header, is_address)?, ".", after]);
        }
        if evolving.printed.formula.starts_with('%') && self.is_own_name(evolving) {
            return Some(prose!["LLVM has no formula for ", code(name), "."]);
        }
        let formula = self.notation.written(evolving.formula.as_ref()?, Some(evolving.value))?;
        let unit = match (self.shape(evolving), &evolving.formula) {
            (Shape::Pointer(_), Some(Scev::Operation(..))) => ", in bytes.",
            _ => ".",
        };
        Some(prose![subject, " is ", code(formula), unit])
    }

    fn is_own_name(&self, evolving: &Evolving) -> bool {
        let name = plain(&evolving.printed.formula[1..]);
        self.evolution.named.get(&name) == Some(&evolving.value)
    }

    /// What follows a value's name. A start that is a recurrence of an outer loop is told as one.
    fn recurrence(&self, terms: &[Scev], header: &str, is_address: bool) -> Option<Prose> {
        let [start, step, further @ ..] = terms else { return None };
        let counted = self.loop_headed(header)?;
        let each =
            prose![self.change(step, is_address), " in each iteration of ", self.anchor(counted)];
        let growing = match further {
            [] => Prose::default(),
            [second] => prose![", and that step itself ", self.change(second, is_address)],
            _ => ", and that step itself changes".into(),
        };
        Some(match start {
            Scev::Recurrence { terms, header } => {
                prose![
                    self.recurrence(terms, header, is_address)?,
                    ". From there it ",
                    each,
                    growing
                ]
            }
            _ => prose![" starts at ", self.term(start), " and ", each, growing],
        })
    }

    fn change(&self, step: &Scev, is_address: bool) -> Prose {
        let Scev::Constant(step) = *step else {
            return prose!["changes by ", self.term(step), if is_address { " bytes" } else { "" }];
        };
        let verb = if step < 0 { "falls" } else { "grows" };
        let unit = match step.unsigned_abs() {
            _ if !is_address => "",
            1 => " byte",
            _ => " bytes",
        };
        format!("{verb} by {}{unit}", step.unsigned_abs()).into()
    }

    fn term(&self, term: &Scev) -> Piece {
        self.notation
            .written(term, None)
            .map_or("an amount that an outer loop changes".into(), code)
    }

    /// `opt` repeats a value that does not change in its loop, which tells nothing.
    fn exit_value(&self, evolving: &Evolving) -> Option<Prose> {
        let printed = &evolving.printed;
        let Some(exit) = printed.exit.as_ref().filter(|&exit| *exit != printed.formula) else {
            evolving.recurrence().filter(|_| printed.is_in_loop && printed.exit.is_none())?;
            return Some("Its value in the last iteration is not known.".into());
        };
        let formula = Scev::read_count(exit);
        let written = formula.and_then(|it| self.notation.written(&it, Some(evolving.value)));
        Some(prose!["In the last iteration it is ", code(written.unwrap_or(brief(exit))), "."])
    }

    /// The narrower of its signed and its unsigned range, of those that do not wrap around. One
    /// that has nearly every value tells nothing.
    fn range(&self, evolving: &Evolving) -> Option<String> {
        let Shape::Integer(bits @ 2..=64) = self.shape(evolving) else { return None };
        let inclusive = |range: Option<(i128, i128)>, read: fn(i128, u32) -> i128| {
            let (lower, upper) = range?;
            Some(read(lower, bits)..=read(upper.wrapping_sub(1), bits)).filter(|it| !it.is_empty())
        };
        let printed = &evolving.printed;
        let ranges = [inclusive(printed.signed, signed), inclusive(printed.unsigned, unsigned)];
        let size = |range: &RangeInclusive<i128>| range.end() - range.start();
        let range = ranges.into_iter().flatten().min_by_key(size)?;
        if !(1..3 << (bits - 2)).contains(&size(&range)) {
            return None;
        }
        Some(format!("It is at least {} and at most {}.", range.start(), range.end()))
    }

    fn about_block(&self, block: Block) -> Vec<Item> {
        let around = self.evolution.loops.iter().filter(|it| it.blocks.contains(&block));
        let Some(counted) = around.min_by_key(|it| it.blocks.len()) else {
            return vec![Item::Aside("This block is in no loop.".into())];
        };
        let (printed, header) = (&counted.printed, prose!["The header of ", self.anchor(counted)]);
        let Some(backedges) = printed.exact.as_ref().or(printed.at_most.as_ref()) else {
            return vec![line(prose![
                header,
                " runs a number of times that LLVM cannot work out."
            ])];
        };
        let (bound, why) = match printed.exact {
            Some(_) => ("", ""),
            None => ("at most ", " LLVM cannot work out the exact number."),
        };
        let times =
            self.notation.trip_count(backedges).unwrap_or(format!("{} + 1", brief(backedges)));
        let noun = if times == "1" { " time" } else { " times" };
        let runs = prose![header, " runs ", bound, code(times), noun, " once it is reached.", why];
        let lead = format!("That is one more than LLVM's backedge-taken count, which is {bound}");
        vec![line(runs), as_llvm_writes(&lead, backedges)]
    }

    fn shape(&self, evolving: &Evolving) -> Shape {
        self.function.code().meaning.shapes[evolving.value]
    }

    fn loop_headed(&self, header: &str) -> Option<&CountedLoop> {
        self.evolution.loops.get(*self.evolution.headers.get(header)?)
    }

    fn anchor(&self, counted: &CountedLoop) -> Prose {
        let span = self.function.ir().block_span(counted.header);
        let header = Piece::Anchor(span, self.function.block_name(counted.header).to_owned());
        let article = if counted.name.contains(" at ") { "the " } else { "" };
        prose![article, counted.name.as_str(), " (", header, ")"]
    }
}

fn as_llvm_writes(lead: &str, formula: &str) -> Item {
    Item::Aside(prose![lead, code(brief(formula)), "."])
}

fn brief(formula: &str) -> String {
    match formula.char_indices().nth(MAX_FORMULA) {
        Some((end, _)) => format!("{}…", &formula[..end]),
        None => formula.to_owned(),
    }
}
