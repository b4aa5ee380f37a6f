//! The structured operations of `linalg`, on memrefs: a nest of loops around a body that computes
//! one element of each output.

use super::loops::Ranges;
use super::maps::{Map, Term};
use super::types::{Datum, INDEX};
use super::{Lowering, Operation, UNREADABLE, convolutions};
use crate::formats::mlir::syntax::integers;
use crate::ir::Op;
use crate::program::action::Sign;
use crate::program::builder::{Lowered, Unsupported};
use crate::program::{Operand, Type};

/// The loops that each operand of a named operation is indexed by, outermost first.
fn named_subscripts(verb: &str) -> Option<[&'static [usize]; 3]> {
    Some(match verb {
        "dot" => [&[0], &[0], &[]],
        "matvec" => [&[0, 1], &[1], &[0]],
        "vecmat" => [&[1], &[1, 0], &[0]],
        "matmul_transpose_a" => [&[2, 0], &[2, 1], &[0, 1]],
        "matmul_transpose_b" => [&[0, 2], &[1, 2], &[0, 1]],
        "batch_matvec" => [&[0, 1, 2], &[0, 2], &[0, 1]],
        "batch_reduce_matmul" => [&[0, 1, 3], &[0, 3, 2], &[1, 2]],
        "matmul" | "quantized_matmul" => [&[0, 2], &[2, 1], &[0, 1]],
        "batch_matmul" => [&[0, 1, 3], &[0, 3, 2], &[0, 1, 2]],
        _ => return None,
    })
}

const ELEMENTWISE: [&str; 26] = [
    "elementwise",
    "reciprocal",
    "erf",
    "fill",
    "copy",
    "map",
    "add",
    "sub",
    "mul",
    "div",
    "div_unsigned",
    "max",
    "min",
    "powf",
    "select",
    "exp",
    "log",
    "abs",
    "ceil",
    "floor",
    "round",
    "negf",
    "sqrt",
    "rsqrt",
    "square",
    "tanh",
];

fn projection(loops: usize, subscripts: impl IntoIterator<Item = usize>) -> Map {
    Map { inputs: loops, results: subscripts.into_iter().map(|it| vec![Term::Input(it)]).collect() }
}

/// A quantised product has two scalars before its output.
fn with_zero_points([left, right, output]: [Map; 3], operation: &Operation<'_>) -> Vec<Map> {
    let scalars =
        Vec::from_iter((3..operation.inputs.len()).map(|_| projection(output.inputs, [])));
    [left, right].into_iter().chain(scalars).chain([output]).collect()
}

fn rank(operand: &Datum) -> usize {
    operand.memref.as_ref().map_or(0, |memref| memref.sizes.len())
}

impl<'a> Lowering<'a> {
    pub(super) fn structured(&mut self, operation: &Operation<'a>) -> Lowered<()> {
        let ir = &self.code.ir;
        let (maps, &body) = (
            self.indexing_maps(operation)?,
            ir.regions(operation.op).first().ok_or(operation.unknown())?,
        );
        let (entry, after) = (self.entry(body)?, self.label_after(operation.op));
        let ranges = self.iteration_space(operation, &maps)?;
        let opened = self.open_loop(ranges, Vec::new(), body, after)?;
        let counters = self.arrive(opened.body, ir.block_span(entry), &[])?;
        let point = Vec::from_iter(counters.iter().map(|counter| counter.operand.clone()));
        let subscripts = maps.iter().map(|map| map.apply(&mut self.builder, &mut &point[..]));
        let places =
            Vec::from_iter(operation.inputs.iter().zip(subscripts.collect::<Lowered<Vec<_>>>()?));
        for (&argument, (input, indices)) in ir.arguments(entry).iter().zip(&places) {
            let element = match input.memref {
                Some(_) => input.view()?.load(&mut self.builder, indices)?,
                None => input.operand.clone(),
            };
            self.builder.show(ir.block_span(entry), self.code.value_name(argument), &element);
            self.values.insert(argument, element.into());
        }
        let outer = std::mem::replace(&mut self.point, point);
        self.blocks(body, &mut |this, exit| {
            for (value, (output, indices)) in exit.inputs.iter().rev().zip(places.iter().rev()) {
                output.view()?.store(&mut this.builder, indices, &value.operand)?;
            }
            this.next_iteration(&opened, &counters, Vec::new())
        });
        self.point = outer;
        self.go_on_after(operation.op, after)
    }

    /// The map from the loops' counters to each operand's subscripts.
    fn indexing_maps(&self, operation: &Operation<'a>) -> Lowered<Vec<Map>> {
        if let Some(list) = operation.syntax.attribute("indexing_maps") {
            let (mut at, mut maps) = (self.aliases.follow(list), Vec::new());
            while at.eat(b'[') || at.eat(b',') {
                maps.push(self.map(at)?);
                at.skip_named();
            }
            return if maps.len() == operation.inputs.len() {
                Ok(maps)
            } else {
                Err(Unsupported::ILL_TYPED)
            };
        }
        let loops = operation.inputs.iter().map(rank).max().unwrap_or(0);
        let listed = |name| {
            operation
                .attribute(name)
                .map(|list| Vec::from_iter(integers(list).into_iter().map(|it| it as usize)))
        };
        let all = || projection(loops, 0..loops);
        let others = |left_out: Vec<usize>| {
            projection(loops, (0..loops).filter(|it| !left_out.contains(it)))
        };
        Ok(match (operation.verb(), operation.inputs.len()) {
            (_, 3 | 5) if let Some(maps) = convolutions::maps(operation) => {
                with_zero_points(maps, operation)
            }
            (verb, 3 | 5) if let Some(subscripts) = named_subscripts(verb) => {
                let loops = subscripts.iter().copied().flatten().max().map_or(0, |last| last + 1);
                with_zero_points(
                    subscripts.map(|each| projection(loops, each.iter().copied())),
                    operation,
                )
            }
            (verb, _) if ELEMENTWISE.contains(&verb) => {
                operation.inputs.iter().map(|it| projection(loops, 0..rank(it))).collect()
            }
            ("reduce", 2) => vec![all(), others(listed("dimensions")?)],
            ("broadcast", 2) => vec![others(listed("dimensions")?), all()],
            ("transpose", 2) => {
                let permutation = listed("permutation")?;
                let inverse =
                    (0..loops).filter_map(|axis| permutation.iter().position(|&it| it == axis));
                vec![projection(loops, inverse), all()]
            }
            _ => return Err(operation.unknown()),
        })
    }

    /// Each loop runs over the first dimension that it alone indexes.
    fn iteration_space(&mut self, operation: &Operation<'a>, maps: &[Map]) -> Lowered<Ranges> {
        let mut sizes = vec![None; maps.first().map_or(0, |map| map.inputs)];
        for (input, map) in
            operation.inputs.iter().zip(maps).filter(|(input, _)| input.memref.is_some())
        {
            for (size, result) in input.view()?.sizes.into_iter().zip(&map.results) {
                if let [Term::Input(index)] = result[..]
                    && let Some(slot) = sizes.get_mut(index)
                {
                    slot.get_or_insert(size);
                }
            }
        }
        let upper: Vec<Operand> =
            sizes.into_iter().collect::<Option<_>>().ok_or(Unsupported::ILL_TYPED)?;
        let [lower, steps] = [self.builder.number(INDEX, 0)?, self.builder.number(INDEX, 1)?]
            .map(|it| vec![it; upper.len()]);
        Ok(Ranges { lower, upper, steps, sign: Sign::Signed })
    }

    /// `linalg.index`.
    pub(super) fn loop_index(&self, operation: &Operation<'a>) -> Lowered<Datum> {
        let mut at = operation.syntax.attribute("dim").unwrap_or(operation.syntax.name().ahead());
        let counter =
            at.integer().and_then(|dimension| self.point.get(usize::try_from(dimension).ok()?));
        counter.cloned().map(Datum::from).ok_or(UNREADABLE)
    }

    /// The type that a conversion gives in a body that is only implied.
    pub(super) fn output_element(&self, op: Op) -> Option<Type> {
        let ir = &self.code.ir;
        let region = ir.region_of(ir.block_of(op)?).filter(|&region| ir.is_implied(region))?;
        let output = self.values.get(&ir.operands(ir.owner(region)).last()?)?;
        Some(output.memref.as_ref()?.element.clone())
    }
}
