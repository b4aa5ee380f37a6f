//! The common operations of `vector`, lane by lane.

use super::arithmetic::combiner;
use super::maps::{Map, Term};
use super::memref::View;
use super::types::{Datum, coordinates, dimensions, lanes};
use super::{Lowering, Operation, UNREADABLE};
use crate::formats::mlir::lexer::MlirToken;
use crate::formats::mlir::syntax::integers;
use crate::program::action::{Flags, FloatOp, IntegerOp, Relation, Sign};
use crate::program::builder::{Builder, Lowered, Unsupported};
use crate::program::{Cause, Operand, Scalar, Type};

/// How the lanes of a vector lie in a memref.
struct Transfer {
    view: View,
    /// The indices of the first lane.
    start: Vec<Operand>,
    /// The dimension of the memref that each of the vector's runs along. Without one it repeats.
    axes: Vec<Option<usize>>,
    /// The dimensions of the memref in which a lane may be past the end, and is then left out.
    clipped: Vec<usize>,
}

impl<'a> Lowering<'a> {
    pub(super) fn vector(&mut self, operation: &Operation<'a>) -> Lowered<Vec<Datum>> {
        let (operands, syntax) = (operation.rest(0), operation.syntax);
        let result = match (operation.verb(), &operands[..]) {
            ("print", _) => return self.print(operation).map(|()| Vec::new()),
            ("store" | "transfer_write", [_, _, indices @ ..]) => {
                return self.store_vector(operation, indices).map(|()| Vec::new());
            }
            ("load", [_, indices @ ..]) => self.load_vector(operation, indices, None)?,
            ("transfer_read", [_, indices @ .., padding]) => {
                self.load_vector(operation, indices, Some(padding))?
            }
            ("fma", [a, b, c]) => {
                self.builder.float(FloatOp::MultiplyAdd, Flags::empty(), &[a, b, c])?
            }
            ("broadcast" | "splat", [source]) => {
                let ty = self.result_type(operation)?.plain()?;
                broadcast(&mut self.builder, source, ty)?
            }
            ("shape_cast" | "bitcast", [source]) => {
                let ty = self.result_type(operation)?.plain()?;
                self.builder.bitcast(source, ty)?
            }
            ("from_elements", _) => {
                let ty = self.result_type(operation)?.plain()?;
                self.builder.compose(ty, &operands)?
            }
            ("extract", [source, ..]) => {
                let position = self.position(operation, 1)?;
                position
                    .iter()
                    .try_fold(source.clone(), |part, index| self.builder.extract(&part, index))?
            }
            ("insert", [part, target, ..]) => {
                let position = self.position(operation, 2)?;
                insert(&mut self.builder, target, part, &position)?
            }
            ("shuffle", [first, second]) => self.shuffle(operation, first, second)?,
            ("type_cast", _) => {
                return self
                    .derived_view(operation)?
                    .into_datum(&mut self.builder)
                    .map(|it| vec![it]);
            }
            ("maskedload", [_, indices @ .., mask, others]) => {
                let (view, result) = (operation.input(0)?.view()?, self.builder.copy(others)?);
                masked(&mut self.builder, indices, mask, &result, |builder, indices, lane| {
                    view.load(builder, indices).and_then(|element| builder.assign(lane, &element))
                })?;
                result
            }
            ("maskedstore", [_, indices @ .., mask, vector]) => {
                let view = operation.input(0)?.view()?;
                masked(&mut self.builder, indices, mask, vector, |builder, indices, lane| {
                    view.store(builder, indices, lane)
                })?;
                return Ok(Vec::new());
            }
            ("reduction", [source, start @ ..]) => {
                let kind =
                    syntax.attribute("kind").map_or(syntax.name().ahead(), |at| at.ahead()).ahead();
                let op = combiner(kind, &source.ty)?;
                self.builder
                    .reduce(start.first(), source, |builder, a, b| builder.combine(op, a, b))?
            }
            _ => return Err(operation.unknown()),
        };
        Ok(vec![result.into()])
    }

    pub(super) fn shuffle(
        &mut self,
        operation: &Operation<'a>,
        first: &Operand,
        second: &Operand,
    ) -> Lowered {
        let mask = operation
            .syntax
            .attribute("mask")
            .or_else(|| operation.syntax.find(|at| at.at(b'[')))
            .ok_or(UNREADABLE)?;
        let parts = [first.parts(), second.parts()].concat();
        let element = parts.first().ok_or(Unsupported::ILL_TYPED)?.ty.clone();
        let none = self.builder.tainted(element.clone(), Cause::PoisonConstant)?;
        let part = |index: i64| {
            usize::try_from(index).ok().and_then(|index| parts.get(index)).unwrap_or(&none).clone()
        };
        let chosen = Vec::from_iter(integers(mask).into_iter().map(part));
        self.builder.compose(Type::sequence(element, chosen.len() as u64), &chosen)
    }

    fn position(&mut self, operation: &Operation<'a>, first: usize) -> Lowered<Vec<Operand>> {
        let map = match operation.syntax.attribute("static_position") {
            Some(list) => Map::mixed(list),
            None => Map::inline(&mut operation.syntax.find(|at| at.at(b'[')).ok_or(UNREADABLE)?)?,
        };
        map.apply(&mut self.builder, &mut &operation.rest(first)[..])
    }

    pub(super) fn load_vector(
        &mut self,
        operation: &Operation<'a>,
        indices: &[Operand],
        padding: Option<&Operand>,
    ) -> Lowered {
        let ty = self.result_type(operation)?.plain()?;
        let transfer = self.transfer(operation, operation.input(0)?.view()?, indices, &ty)?;
        let result = self.builder.fresh(ty)?;
        if let Some(padding) = padding {
            lanes(&result).iter().try_for_each(|lane| self.builder.assign(lane, padding))?;
        }
        transfer.each_lane(&mut self.builder, &result, |builder, indices, lane| {
            transfer.view.load(builder, indices).and_then(|element| builder.assign(lane, &element))
        })?;
        Ok(result)
    }

    pub(super) fn store_vector(
        &mut self,
        operation: &Operation<'a>,
        indices: &[Operand],
    ) -> Lowered<()> {
        let vector = &operation.input(0)?.operand;
        let transfer =
            self.transfer(operation, operation.input(1)?.view()?, indices, &vector.ty)?;
        transfer.each_lane(&mut self.builder, vector, |builder, indices, lane| {
            transfer.view.store(builder, indices, lane)
        })
    }

    fn transfer(
        &self,
        operation: &Operation<'a>,
        view: View,
        start: &[Operand],
        vector: &Type,
    ) -> Lowered<Transfer> {
        let (rank, syntax) = (view.sizes.len(), operation.syntax);
        if start.len() != rank || !matches!(view.ty.element, Type::Scalar(_)) {
            return Err(Unsupported("a transfer with a mask, or with a memref of vectors".into()));
        }
        let axis = |result: &Vec<Term>| match result[..] {
            [Term::Input(axis)] if axis < rank => Some(axis),
            _ => None,
        };
        let axes: Vec<_> = match syntax.attribute("permutation_map") {
            Some(map) => self.map(map)?.results.iter().map(axis).collect(),
            None => (rank.checked_sub(dimensions(vector).len()).ok_or(Unsupported::ILL_TYPED)?
                ..rank)
                .map(Some)
                .collect(),
        };
        let promises = syntax
            .attribute("in_bounds")
            .into_iter()
            .flat_map(|list| list.tokens().take_while(|it| !it.is(b']')));
        let mut promises = promises
            .filter(|it| it.kind == MlirToken::Word)
            .map(|it| it.span.of(syntax.text()) == "true");
        let clips = operation.verb().starts_with("transfer");
        let clipped = axes
            .iter()
            .filter(|_| !promises.next().unwrap_or(false) && clips)
            .flatten()
            .copied()
            .collect();
        Ok(Transfer { view, start: start.to_vec(), axes, clipped })
    }
}

impl Transfer {
    /// Has `access` called with the indices of each lane that is not left out.
    fn each_lane(
        &self,
        builder: &mut Builder,
        vector: &Operand,
        access: impl Fn(&mut Builder, &[Operand], &Operand) -> Lowered<()>,
    ) -> Lowered<()> {
        let sizes = dimensions(&vector.ty);
        for (lane, number) in lanes(vector).iter().zip(0..) {
            let mut indices = self.start.clone();
            for (axis, place) in self.axes.iter().zip(coordinates(&sizes, number)) {
                if let Some(axis) = *axis {
                    indices[axis] =
                        builder.with_number(IntegerOp::ADD, &indices[axis], place.cast_signed())?;
                }
            }
            let mut is_inside = builder.number(Scalar::BOOL, 1)?;
            for &axis in &self.clipped {
                let fits = builder.plain(
                    IntegerOp::Compare(Relation::LESS, Sign::Signed),
                    &indices[axis],
                    &self.view.sizes[axis],
                )?;
                is_inside = builder.plain(IntegerOp::And, &is_inside, &fits)?;
            }
            builder.when(&is_inside, |builder| access(builder, &indices, lane))?;
        }
        Ok(())
    }
}

/// Has `access` called with the indices of each lane that a mask lets through.
fn masked(
    builder: &mut Builder,
    start: &[Operand],
    mask: &Operand,
    vector: &Operand,
    access: impl Fn(&mut Builder, &[Operand], &Operand) -> Lowered<()>,
) -> Lowered<()> {
    let (column, outer) = start
        .split_last()
        .filter(|_| dimensions(&vector.ty).len() == 1)
        .ok_or(Unsupported::ILL_TYPED)?;
    for ((lane, is_on), place) in vector.parts().iter().zip(mask.parts()).zip(0..) {
        let column = builder.with_number(IntegerOp::ADD, column, place)?;
        builder.when(&is_on, |builder| access(builder, &[outer, &[column]].concat(), lane))?;
    }
    Ok(())
}

/// New dimensions come first, and one of size 1 is stretched.
fn broadcast(builder: &mut Builder, source: &Operand, ty: Type) -> Lowered {
    let (result, from, sources) = (builder.fresh(ty)?, dimensions(&source.ty), lanes(source));
    let to = dimensions(&result.ty);
    let new = to
        .len()
        .checked_sub(from.len())
        .filter(|_| !sources.is_empty())
        .ok_or(Unsupported::ILL_TYPED)?;
    for (lane, number) in lanes(&result).iter().zip(0..) {
        let places = coordinates(&to, number).into_iter().skip(new);
        let index = places.zip(&from).fold(0, |outer, (place, size)| outer * size + place % size);
        builder.assign(lane, sources.get(index as usize).ok_or(Unsupported::ILL_TYPED)?)?;
    }
    Ok(result)
}

fn insert(
    builder: &mut Builder,
    target: &Operand,
    part: &Operand,
    position: &[Operand],
) -> Lowered {
    let Some((index, inner)) = position.split_first() else { return Ok(part.clone()) };
    if dimensions(&target.ty).is_empty() {
        return Err(Unsupported::ILL_TYPED);
    }
    let old = builder.extract(target, index)?;
    let new = insert(builder, &old, part, inner)?;
    builder.insert(target, &new, index)
}
