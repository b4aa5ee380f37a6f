//! How control runs through the regions of `scf`, `affine` and other structured operations.
//!
//! A parallel loop is taken to run its iterations one after another. The regions of an operation
//! that is not known may run any number of times, in any order.

use super::{Describer, Operation};
use crate::formats::mlir::lexer::{Cursor, MlirToken};
use crate::formats::mlir::syntax::{Syntax, numbers};
use crate::ir::meaning::{Arithmetic, Destination, Flow, Jump, NoWrap, Origin, Promises, Shape};
use crate::ir::{Condition, Definition, Ir, Name, Op, Region, Value};
use crate::text::Span;

/// The first value of a loop's counter, its step, and the value that it stays below.
struct Counter {
    start: Value,
    step: Value,
    limit: Option<i64>,
}

/// A flow as it is put together.
struct Jumps<'a> {
    ir: &'a Ir,
    owner: Op,
    flow: Flow,
}

impl Jumps<'_> {
    /// Adds a jump whose last `values` define the last arguments or results of its destination.
    fn add(&mut self, from: Op, to: Destination, condition: Condition, values: &[Value]) {
        let receivers = match to {
            Destination::Region(region) => arguments(self.ir, region),
            Destination::After => self.ir.results(self.owner),
            Destination::Owner => &[],
        };
        let pairs = receivers.iter().rev().zip(values.iter().rev());
        let passes = pairs.map(|(&receiver, &value)| (receiver, value)).rev().collect();
        self.flow.jumps.push(Jump { from, to, condition, passes });
    }

    /// Adds a jump from each way out of `region`, which passes what its terminator takes.
    fn leave(&mut self, region: Region, to: Destination, condition: Condition) {
        for exit in exits(self.ir, region) {
            let values: Vec<Value> = self.ir.operands(exit).collect();
            self.add(exit, to, condition, &values);
        }
    }

    /// Adds a region that runs once, if `condition` holds, and gives the results.
    fn arm(&mut self, region: Option<Region>, condition: Condition) {
        let region = region.filter(|&region| self.ir.entry(region).is_some());
        let to = region.map_or(Destination::After, Destination::Region);
        self.add(self.owner, to, condition, &[]);
        region.into_iter().for_each(|each| self.leave(each, Destination::After, Condition::Always));
    }

    /// Adds a body that runs any number of times, and carries values from one run to the next.
    fn repeat(&mut self, body: Region, initial: &[Value], may_skip: bool) {
        let enter = if may_skip { Condition::True } else { Condition::Always };
        self.flow.repeats = true;
        self.add(self.owner, Destination::Region(body), enter, initial);
        if may_skip {
            self.add(self.owner, Destination::After, Condition::False, initial);
        }
        self.leave(body, Destination::Region(body), Condition::True);
        self.leave(body, Destination::After, Condition::False);
    }

    /// Adds regions that the operation runs as it likes.
    fn at_will(&mut self) {
        self.flow.repeats = true;
        for &region in self.ir.regions(self.owner) {
            if self.ir.entry(region).is_some() {
                self.add(self.owner, Destination::Region(region), Condition::Always, &[]);
                self.leave(region, Destination::Owner, Condition::Always);
            }
        }
        self.add(self.owner, Destination::After, Condition::Always, &[]);
    }
}

fn arguments(ir: &Ir, region: Region) -> &[Value] {
    ir.entry(region).map_or(&[], |entry| ir.arguments(entry))
}

/// The operations with which control goes back to the region's owner.
fn exits(ir: &Ir, region: Region) -> impl Iterator<Item = Op> {
    let final_ones = ["spirv.Return", "spirv.ReturnValue", "spirv.Kill", "spirv.Unreachable"];
    let last = ir.blocks(region).filter_map(|block| ir.terminator(block));
    last.filter(move |&op| ir.edges(op).is_empty() && !final_ones.contains(&ir.op_name(op)))
}

impl<'a> Describer<'a> {
    pub(super) fn flow(&mut self, operation: Operation<'a>) -> Flow {
        let counter = self.counter(operation);
        let range = counter.as_ref().and_then(|each| self.constant(each.start).zip(each.limit));
        let range = range.filter(|(start, limit)| start < limit);
        let mut flow = jumps(self.ir, operation, range.is_none());
        if let Some(counter) = counter {
            self.count(operation.op, &counter, range, &mut flow);
        }
        flow
    }

    /// Calls the blocks that have no label after their part in the flow: `for.i`, `if.else`.
    pub(super) fn name_entries(&mut self, Operation { name, .. }: Operation<'a>, flow: &Flow) {
        let verb = name.rsplit(['.', '_']).next().unwrap_or(name);
        for jump in &flow.jumps {
            let Destination::Region(region) = jump.to else { continue };
            let Some(block) = self.ir.entry(region) else { continue };
            let part = match (verb, jump.condition) {
                ("if", Condition::True) => "then",
                ("if", Condition::False) => "else",
                ("while", Condition::Always) if name == "scf.while" => "before",
                ("while", Condition::True) => "after",
                (_, Condition::Case(constant)) => constant.of(self.aliases.text),
                (_, Condition::Default) => "default",
                ("for" | "forall" | "parallel", _)
                    if let [counter, ..] = *self.ir.arguments(block) =>
                {
                    self.ir.value_name(counter).of(self.aliases.text).trim_start_matches('%')
                }
                _ => "body",
            };
            if *self.ir.block_name(block) == Name::None {
                let name = Name::Implied(format!("{verb}.{part}").into());
                self.ir.set_block_label(block, name, self.ir.block_span(block));
            }
        }
    }

    fn counter(&mut self, operation: Operation<'a>) -> Option<Counter> {
        let Operation { op, name, syntax } = operation;
        if name == "scf.for" {
            let limit = self.constant(self.operand(op, 1)?);
            return Some(Counter {
                start: self.operand(op, 0)?,
                step: self.operand(op, 2)?,
                limit,
            });
        }
        if name != "affine.for" {
            return None;
        }
        let (start, limit) = if syntax.is_generic() {
            let bound = |name| self.constant_map(syntax.attribute(name)?);
            (bound("lowerBoundMap"), bound("upperBoundMap"))
        } else {
            let integer = |at: Option<Cursor<'_>>| at?.integer();
            (integer(syntax.find(|at| at.previous.is(b'='))), integer(syntax.after("to")))
        };
        let step = syntax.after("step").map_or(Some(1), |mut at| {
            at.eat(b'=');
            at.integer()
        });
        let mut value = |constant: Option<i64>| {
            let definition =
                if constant.is_some() { Definition::Outside } else { Definition::Result(op) };
            let origin = constant.map_or(Origin::Opaque, |each| Origin::Integer(each.into()));
            self.implied(definition, Shape::Integer(64), origin)
        };
        Some(Counter { start: value(start), step: value(step), limit })
    }

    /// The constant in `affine_map<() -> (constant)>`.
    fn constant_map(&self, map: Cursor<'a>) -> Option<i64> {
        let mut at = self.aliases.follow(map).ahead().ahead();
        at.skip();
        (at.eat_kind(MlirToken::Arrow) && at.eat(b'('))
            .then(|| at.integer())?
            .filter(|_| at.at(b')'))
    }

    /// Makes the jumps into a loop's body define its counter.
    fn count(
        &mut self,
        op: Op,
        counter: &Counter,
        range: Option<(i64, i64)>,
        flow: &mut Flow,
    ) -> Option<()> {
        let body = *self.ir.regions(op).first()?;
        let variable = *arguments(self.ir, body).first()?;
        let shape = match self.meaning.shapes[counter.start] {
            Shape::Other => Shape::Integer(64),
            shape => shape,
        };
        self.meaning.shapes[variable] = shape;
        for jump in flow.jumps.iter_mut().filter(|jump| jump.to == Destination::Region(body)) {
            let next = Origin::Arithmetic(Arithmetic::Add, variable, counter.step, NoWrap::SIGNED);
            let value = if jump.from == op {
                counter.start
            } else {
                self.implied(Definition::Result(jump.from), shape, next)
            };
            jump.passes.retain(|pass| pass.0 != variable);
            jump.passes.insert(0, (variable, value));
        }
        self.meaning.promises.insert(variable, Promises { range, ..Promises::default() });
        Some(())
    }
}

/// The jumps of an operation. A counted loop `may_skip` its body, unless its bounds say otherwise.
fn jumps(ir: &Ir, Operation { op, name, syntax }: Operation<'_>, may_skip: bool) -> Flow {
    let mut jumps = Jumps { ir, owner: op, flow: Flow::default() };
    let operands: Vec<Value> = ir.operands(op).collect();
    match (name, ir.regions(op)) {
        ("scf.if" | "affine.if", regions) => {
            jumps.arm(regions.first().copied(), Condition::True);
            jumps.arm(regions.get(1).copied(), Condition::False);
        }
        ("scf.index_switch", regions) => {
            for (&region, condition) in regions.iter().zip(switch_cases(syntax, ir, regions)) {
                jumps.arm(Some(region), condition);
            }
        }
        (_, regions) if regions.iter().any(|&region| ir.entry(region).is_none()) => jumps.at_will(),
        ("scf.for" | "affine.for", &[body]) => {
            let carried = arguments(ir, body).len().saturating_sub(1);
            jumps.repeat(body, &operands[operands.len().saturating_sub(carried)..], may_skip);
        }
        ("scf.parallel" | "scf.forall" | "affine.parallel" | "gpu.launch", &[body]) => {
            jumps.repeat(body, &[], true);
            // What the body yields is reduced, and is no value of the next iteration.
            jumps.flow.jumps.iter_mut().for_each(|jump| jump.passes.clear());
        }
        ("scf.while", &[before, after]) => {
            jumps.flow.repeats = true;
            jumps.add(op, Destination::Region(before), Condition::Always, &operands);
            jumps.leave(before, Destination::Region(after), Condition::True);
            jumps.leave(before, Destination::After, Condition::False);
            jumps.leave(after, Destination::Region(before), Condition::Always);
        }
        ("scf.execute_region" | "memref.alloca_scope" | "vector.mask", &[body])
        | ("spirv.mlir.loop" | "spirv.mlir.selection", &[body]) => {
            jumps.arm(Some(body), Condition::Always);
        }
        _ => jumps.at_will(),
    }
    let yields = matches!(
        name,
        "scf.for"
            | "scf.if"
            | "scf.while"
            | "scf.index_switch"
            | "scf.execute_region"
            | "affine.for"
            | "affine.if"
    );
    Flow { yields, ..jumps.flow }
}

/// When each region of an `scf.index_switch` runs. The generic form has its default first.
pub fn switch_cases(syntax: Syntax<'_>, ir: &Ir, regions: &[Region]) -> Vec<Condition> {
    if syntax.is_generic() {
        let cases = syntax.attribute("cases").map(numbers).unwrap_or_default();
        return [Condition::Default]
            .into_iter()
            .chain(cases.into_iter().map(Condition::Case))
            .collect();
    }
    let mut start = syntax.name().token.span.end;
    let condition = |&region: &Region| {
        let span = ir.region_span(region);
        let before = Span { start: std::mem::replace(&mut start, span.end), end: span.start };
        let mut at = Cursor::new(syntax.text(), before);
        while at.kind() != MlirToken::End && at.written() != "case" {
            at.bump();
        }
        let constant = at.ahead().tokens().map(|token| token.span).reduce(Span::to);
        constant.map_or(Condition::Default, Condition::Case)
    };
    regions.iter().map(condition).collect()
}
