//! Loops that count, along one dimension or several. A parallel loop runs its iterations in order.

use super::arithmetic::combiner;
use super::blocks::Way;
use super::maps::{Map, Term, extreme};
use super::types::{Datum, INDEX};
use super::{Lowering, Operation, UNREADABLE};
use crate::formats::mlir::lexer::{Cursor, MlirToken};
use crate::formats::mlir::syntax::integers;
use crate::ir::Region;
use crate::program::action::{Flags, IntegerOp, Relation, Sign, Stop};
use crate::program::builder::{Combiner, Label, Lowered, Unsupported};
use crate::program::{Operand, Scalar};

/// What a loop counts through. Each list has an entry for each dimension, outermost first.
pub struct Ranges {
    pub lower: Vec<Operand>,
    pub upper: Vec<Operand>,
    pub steps: Vec<Operand>,
    pub sign: Sign,
}

/// A loop whose body is passed its counters, and then the values that it carries.
pub struct Loop {
    ranges: Ranges,
    pub body: Label,
    after: Label,
}

impl<'a> Lowering<'a> {
    /// Goes into a body, or past it if a range is empty.
    pub(super) fn open_loop(
        &mut self,
        ranges: Ranges,
        initial: Vec<Datum>,
        body: Region,
        after: Label,
    ) -> Lowered<Loop> {
        let Ranges { lower, upper, steps, sign } = &ranges;
        if lower.len() != upper.len() || lower.len() != steps.len() {
            return Err(Unsupported::ILL_TYPED);
        }
        let builder = &mut self.builder;
        let mut runs = builder.number(Scalar::BOOL, 1)?;
        for ((lower, upper), step) in lower.iter().zip(upper).zip(steps) {
            let advances =
                builder.with_number(IntegerOp::Compare(Relation::GREATER, *sign), step, 0)?;
            builder.ensure(&advances, Stop::Undefined("its step is not positive"))?;
            let has_room =
                builder.plain(IntegerOp::Compare(Relation::LESS, *sign), lower, upper)?;
            runs = builder.plain(IntegerOp::And, &runs, &has_room)?;
        }
        let (first, body) = (ranges.lower.clone(), self.label(self.entry(body)?));
        let opened = Loop { ranges, body, after };
        self.iterate(&opened, &runs, first, initial)?;
        Ok(opened)
    }

    fn iterate(
        &mut self,
        of: &Loop,
        goes_on: &Operand,
        counters: Vec<Operand>,
        carried: Vec<Datum>,
    ) -> Lowered<()> {
        let values = counters.into_iter().map(Datum::from).chain(carried.iter().cloned()).collect();
        self.branch(
            goes_on,
            &Way { label: of.body, values },
            &Way { label: of.after, values: carried },
        )
    }

    /// Ends an iteration. The counters advance as an odometer's wheels do.
    pub(super) fn next_iteration(
        &mut self,
        of: &Loop,
        counters: &[Datum],
        carried: Vec<Datum>,
    ) -> Lowered<()> {
        let (Ranges { lower, upper, steps, sign }, builder) = (&of.ranges, &mut self.builder);
        let no_wrap =
            if *sign == Sign::Signed { Flags::NO_SIGNED_WRAP } else { Flags::NO_UNSIGNED_WRAP };
        let mut next = Vec::from_iter(counters.iter().map(|counter| counter.operand.clone()));
        // Whether a counter further in has had room to advance.
        let mut has_advanced = None;
        for (dimension, counter) in next.iter_mut().enumerate().rev() {
            let mut advanced =
                builder.integer(IntegerOp::ADD, no_wrap, counter, &steps[dimension])?;
            let mut has_room = builder.plain(
                IntegerOp::Compare(Relation::LESS, *sign),
                &advanced,
                &upper[dimension],
            )?;
            if dimension > 0 {
                advanced = builder.select(&has_room, &advanced, &lower[dimension])?;
            }
            if let Some(inner) = &has_advanced {
                advanced = builder.select(inner, counter, &advanced)?;
                has_room = builder.plain(IntegerOp::Or, inner, &has_room)?;
            }
            (*counter, has_advanced) = (advanced, Some(has_room));
        }
        let goes_on = has_advanced.map_or_else(|| builder.number(Scalar::BOOL, 0), Ok)?;
        self.iterate(of, &goes_on, next, carried)
    }

    pub(super) fn counted_loop(
        &mut self,
        operation: &Operation<'a>,
        body: Region,
        after: Label,
    ) -> Lowered<()> {
        let (entry, operands) = (self.entry(body)?, operation.rest(0));
        let mut unread = &operands[..];
        let ranges = match operation.name {
            "affine.for" => self.affine_range(operation, &mut unread)?,
            "affine.parallel" | "scf.forall" if !operation.syntax.is_generic() => {
                self.written_ranges(operation, &mut unread)?
            }
            "affine.parallel" => self.affine_ranges(operation, &mut unread)?,
            "scf.forall" => self.forall_ranges(operation, &mut unread)?,
            "scf.for" => listed_ranges(operation, 1, &mut unread)?,
            _ => listed_ranges(operation, self.code.ir.arguments(entry).len(), &mut unread)?,
        };
        let (rank, mut initial) =
            (ranges.lower.len(), operation.inputs[operands.len() - unread.len()..].to_vec());
        let reductions = self.reductions(operation, &mut initial)?;
        let opened = self.open_loop(ranges, initial, body, after)?;
        let state = self.start(entry)?;
        let (counters, so_far) = state.split_at_checked(rank).ok_or(Unsupported::ILL_TYPED)?;
        self.blocks(body, &mut |this, exit| {
            let mut carried = exit.inputs.clone();
            let reducers =
                if exit.name == "scf.reduce" { this.code.ir.regions(exit.op) } else { &[] };
            for (index, (value, so_far)) in carried.iter_mut().zip(so_far).enumerate() {
                if let Some(&op) = reductions.get(index) {
                    *value = this.builder.combine(op, &so_far.operand, &value.operand)?.into();
                } else if let Some(&region) = reducers.get(index) {
                    *value = this.reduce(region, vec![so_far.clone(), value.clone()])?;
                }
            }
            this.next_iteration(&opened, counters, carried)
        });
        Ok(())
    }

    /// What a region of `scf.reduce` makes of two values.
    fn reduce(&mut self, region: Region, values: Vec<Datum>) -> Lowered<Datum> {
        let after = self.builder.label(None);
        self.way_into(region, values).and_then(|way| self.jump(way))?;
        self.arm(region, after)?;
        self.arrive(after, self.code.ir.region_span(region), &[])?
            .pop()
            .ok_or(Unsupported::ILL_TYPED)
    }

    /// The reductions of an `affine.parallel`. Each adds the value that it starts from.
    fn reductions(
        &mut self,
        operation: &Operation<'a>,
        initial: &mut Vec<Datum>,
    ) -> Lowered<Vec<Combiner>> {
        let syntax = operation.syntax;
        let list = syntax.attribute("reductions").or_else(|| syntax.after("reduce"));
        let Some(list) = list.filter(|_| operation.name == "affine.parallel") else {
            return Ok(Vec::new());
        };
        // Custom syntax writes no colon, only the arrow before the types.
        let arrow =
            syntax.find(|at| at.kind() == MlirToken::Arrow).filter(|_| !syntax.is_generic());
        let signature = syntax.signature();
        let first =
            arrow.map(Cursor::ahead).or_else(|| signature.types.get(signature.inputs?).copied());
        let Some(mut types) = first else { return Ok(Vec::new()) };
        types.eat(b'(');
        let (mut kinds, mut reductions) = (list.ahead(), Vec::new());
        while matches!(kinds.kind(), MlirToken::Number | MlirToken::String) {
            let ty = super::types::read(types, self.aliases)?.plain()?;
            let (op, like) = (combiner(kinds, &ty)?, self.builder.fresh(ty)?);
            initial.push(self.builder.identity(op, &like)?.into());
            reductions.push(op);
            for list in [&mut kinds, &mut types] {
                list.skip_named();
                list.eat(b',');
            }
        }
        Ok(reductions)
    }

    fn affine_range(
        &mut self,
        operation: &Operation<'a>,
        unread: &mut &[Operand],
    ) -> Lowered<Ranges> {
        let syntax = operation.syntax;
        let [lower, upper] = match syntax.is_generic() {
            true => ["lowerBoundMap", "upperBoundMap"].map(|name| syntax.attribute(name)),
            false => [syntax.find(|at| at.previous.is(b'=')), syntax.after("to")],
        };
        let mut bound = |at: Option<Cursor<'a>>, which| {
            let mut at = at.ok_or(UNREADABLE)?;
            _ = at.eat_word("min") || at.eat_word("max");
            let map = self.map(at).or_else(|_| Map::single(&mut at))?;
            let results = map.apply(&mut self.builder, unread)?;
            extreme(&mut self.builder, which, &results)
        };
        let (lower, upper) =
            (vec![bound(lower, Term::Maximum)?], vec![bound(upper, Term::Minimum)?]);
        let step = syntax.attribute("step").or_else(|| syntax.after("step"));
        let step = step.map_or(Some(1), |mut at| at.integer()).ok_or(UNREADABLE)?;
        Ok(Ranges {
            lower,
            upper,
            steps: vec![self.builder.number(INDEX, step)?],
            sign: Sign::Signed,
        })
    }

    fn affine_ranges(
        &mut self,
        operation: &Operation<'a>,
        unread: &mut &[Operand],
    ) -> Lowered<Ranges> {
        let steps = Map::mixed(operation.attribute("steps")?).apply(&mut self.builder, unread)?;
        // One map has the bounds of all dimensions, and a list says how many each has.
        let mut bounds = |side: &str, which| {
            let map = self.map(operation.attribute(&format!("{side}BoundsMap"))?)?;
            let counts = integers(operation.attribute(&format!("{side}BoundsGroups"))?);
            let results = map.apply(&mut self.builder, unread)?;
            let mut rest = &results[..];
            let bound = |&count: &i64| {
                extreme(
                    &mut self.builder,
                    which,
                    rest.split_off(..count as usize).unwrap_or_default(),
                )
            };
            counts.iter().cycle().take(steps.len()).map(bound).collect::<Lowered<Vec<_>>>()
        };
        let (lower, upper) = (bounds("lower", Term::Maximum)?, bounds("upper", Term::Minimum)?);
        Ok(Ranges { lower, upper, steps, sign: Sign::Signed })
    }

    fn forall_ranges(
        &mut self,
        operation: &Operation<'a>,
        unread: &mut &[Operand],
    ) -> Lowered<Ranges> {
        let [lower, upper, steps] = ["staticLowerBound", "staticUpperBound", "staticStep"]
            .map(|name| Map::mixed(operation.attribute(name)?).apply(&mut self.builder, unread));
        Ok(Ranges { lower: lower?, upper: upper?, steps: steps?, sign: Sign::Signed })
    }

    /// Reads `= (lower) to (upper) step (steps)`, or `in (upper)`.
    fn written_ranges(
        &mut self,
        operation: &Operation<'a>,
        unread: &mut &[Operand],
    ) -> Lowered<Ranges> {
        let syntax = operation.syntax;
        let lists = [
            syntax.find(|at| at.previous.is(b'=')),
            syntax.after("in").or_else(|| syntax.after("to")),
            syntax.after("step"),
        ];
        let [lower, upper, steps] = lists.map(|list| {
            let list = list.filter(|at| at.at(b'('));
            list.map(|mut at| Map::inline(&mut at)?.apply(&mut self.builder, unread)).transpose()
        });
        let upper = upper?.ok_or(UNREADABLE)?;
        let [zeros, ones] = [self.builder.number(INDEX, 0)?, self.builder.number(INDEX, 1)?]
            .map(|it| vec![it; upper.len()]);
        Ok(Ranges {
            lower: lower?.unwrap_or(zeros),
            upper,
            steps: steps?.unwrap_or(ones),
            sign: Sign::Signed,
        })
    }
}

/// The ranges of a loop whose bounds and steps are all operands.
fn listed_ranges(
    operation: &Operation<'_>,
    rank: usize,
    unread: &mut &[Operand],
) -> Lowered<Ranges> {
    let [lower, upper, steps] =
        [(); 3].map(|()| unread.split_off(..rank).map(<[_]>::to_vec).ok_or(Unsupported::ILL_TYPED));
    let is_unsigned = operation.syntax.has("unsigned") || operation.syntax.has("unsignedCmp");
    Ok(Ranges {
        lower: lower?,
        upper: upper?,
        steps: steps?,
        sign: if is_unsigned { Sign::Unsigned } else { Sign::Signed },
    })
}
