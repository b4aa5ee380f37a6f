//! The operations of `affine`, but for its loops.

use super::maps::{Map, Term, extreme};
use super::types::Datum;
use super::{Lowering, Operation, UNREADABLE};
use crate::formats::mlir::lexer::Cursor;
use crate::program::action::{IntegerOp, Sign};
use crate::program::builder::Lowered;
use crate::program::{Operand, Scalar};

impl<'a> Lowering<'a> {
    /// The map or the set at the cursor, which may be an alias.
    pub(super) fn map(&self, at: Cursor<'a>) -> Lowered<Map> {
        Map::named(self.aliases.follow(at))
    }

    /// The results of the first map or set that an operation has, for all of its operands.
    fn apply_own_map(&mut self, operation: &Operation<'a>, first: usize) -> Lowered<Vec<Operand>> {
        let is_map = |at: &Cursor<'a>| self.aliases.follow(*at).written().starts_with("affine_");
        let map = self.map(operation.syntax.find(is_map).ok_or(UNREADABLE)?)?;
        map.apply(&mut self.builder, &mut &operation.rest(first)[..])
    }

    /// Whether the operands of an `affine.if` are in its set.
    pub(super) fn is_in_set(&mut self, operation: &Operation<'a>) -> Lowered {
        let constraints = self.apply_own_map(operation, 0)?;
        let all = self.builder.number(Scalar::BOOL, 1)?;
        constraints
            .iter()
            .try_fold(all, |all, holds| self.builder.plain(IntegerOp::And, &all, holds))
    }

    /// The subscripts of an access, whose operands start at `first`.
    fn subscripts(&mut self, operation: &Operation<'a>, first: usize) -> Lowered<Vec<Operand>> {
        if operation.syntax.is_generic() {
            return self.apply_own_map(operation, first);
        }
        let mut list = operation.syntax.find(|at| at.at(b'[')).ok_or(UNREADABLE)?;
        Map::inline(&mut list)?.apply(&mut self.builder, &mut &operation.rest(first)[..])
    }

    pub(super) fn affine(&mut self, operation: &Operation<'a>) -> Lowered<Vec<Datum>> {
        let result = match operation.verb() {
            verb @ ("apply" | "min" | "max") => {
                let results = self.apply_own_map(operation, 0)?;
                extreme(
                    &mut self.builder,
                    if verb == "min" { Term::Minimum } else { Term::Maximum },
                    &results,
                )?
            }
            "load" => {
                let indices = self.subscripts(operation, 1)?;
                operation.input(0)?.view()?.load(&mut self.builder, &indices)?
            }
            "store" => {
                let (indices, value) =
                    (self.subscripts(operation, 2)?, &operation.input(0)?.operand);
                operation.input(1)?.view()?.store(&mut self.builder, &indices, value)?;
                return Ok(Vec::new());
            }
            "vector_load" => {
                let indices = self.subscripts(operation, 1)?;
                self.load_vector(operation, &indices, None)?
            }
            "vector_store" => {
                let indices = self.subscripts(operation, 2)?;
                return self.store_vector(operation, &indices).map(|()| Vec::new());
            }
            "linearize_index" => self.linearise(operation)?,
            "delinearize_index" => return self.delinearise(operation),
            "prefetch" => return Ok(Vec::new()),
            _ => return Err(operation.unknown()),
        };
        Ok(vec![result.into()])
    }

    /// The sizes that an index is made up by, and the operands before theirs.
    fn basis(&mut self, operation: &Operation<'a>) -> Lowered<[Vec<Operand>; 2]> {
        let map = match operation.syntax.attribute("static_basis") {
            Some(list) => Map::mixed(list),
            None => Map::inline(&mut operation.syntax.find(|at| at.at(b'(')).ok_or(UNREADABLE)?)?,
        };
        let mut indices = operation.rest(0);
        let dynamic = indices.split_off(indices.len().saturating_sub(map.inputs));
        Ok([map.apply(&mut self.builder, &mut &dynamic[..])?, indices])
    }

    fn linearise(&mut self, operation: &Operation<'a>) -> Lowered {
        let [sizes, indices] = self.basis(operation)?;
        let (first, inner) = indices.split_first().ok_or(UNREADABLE)?;
        // The outermost size may be left out.
        let sizes = &sizes[sizes.len().saturating_sub(inner.len())..];
        inner.iter().zip(sizes).try_fold(first.clone(), |outer, (index, size)| {
            let before = self.builder.plain(IntegerOp::MULTIPLY, &outer, size)?;
            self.builder.plain(IntegerOp::ADD, &before, index)
        })
    }

    fn delinearise(&mut self, operation: &Operation<'a>) -> Lowered<Vec<Datum>> {
        let ([sizes, _], count) =
            (self.basis(operation)?, self.code.ir.results(operation.op).len());
        let (mut outer, mut indices) = (operation.input(0)?.operand.clone(), Vec::new());
        for size in sizes.iter().rev().take(count.saturating_sub(1)) {
            indices.push(self.builder.modulo(&outer, size)?);
            outer = self.builder.rounded_quotient(Sign::Signed, false, &outer, size)?;
        }
        Ok(indices.into_iter().chain([outer]).rev().map(Datum::from).collect())
    }
}
