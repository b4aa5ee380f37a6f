//! Phi translation: what an address that a block computes is called in one of its predecessors.
//!
//! `a[i]`, with `i = phi(0, next)`, is `a` on the way in and `a[next]` around the loop. Translation
//! adds nothing to the IR, so the second is known only if the function computes `a[next]` itself.

use super::Dependences;
use crate::analysis::Body;
use crate::ir::meaning::{Arithmetic, Cast, Index, Offset, Origin, Shape, signed};
use crate::ir::{Block, Definition, Value};

/// How many operations of one address are taken apart.
const MAX_DEPTH: usize = 32;

/// A value, taken apart as far as the blocks that were passed have required.
#[derive(Clone, Debug)]
pub(super) enum Address {
    /// It is used as it is.
    Input(Value),
    /// It is computed from these, and changes when they do.
    Computed(Value, Vec<Address>),
}

impl Address {
    pub fn value(&self) -> Value {
        match *self {
            Self::Input(value) | Self::Computed(value, _) => value,
        }
    }

    pub fn is_computed_in(&self, body: Body<'_>, block: Block) -> bool {
        match self {
            Self::Input(value) => body.home(*value) == Some(block),
            Self::Computed(_, parts) => parts.iter().any(|part| part.is_computed_in(body, block)),
        }
    }

    pub fn can_be_translated(&self, body: Body<'_>) -> bool {
        matches!(body.origin(self.value()), Origin::Phi(_))
            || parts_of(body, self.value()).is_some()
    }
}

/// What a value is computed from, if it is computed in a way that translation can repeat.
fn parts_of(body: Body<'_>, value: Value) -> Option<Vec<Address>> {
    Some(match body.origin(value) {
        Origin::Cast(_, source) => vec![Address::Input(*source)],
        Origin::Offset(offset) => {
            let indices = offset.indices.iter().map(|index| index.value);
            std::iter::once(offset.base).chain(indices).map(Address::Input).collect()
        }
        Origin::Arithmetic(Arithmetic::Add, left, right, _) if body.integer(*right).is_some() => {
            vec![Address::Input(*left)]
        }
        _ => return None,
    })
}

/// The edge that an address is taken back along.
#[derive(Clone, Copy)]
struct Crossing {
    block: Block,
    predecessor: Block,
}

impl Dependences<'_> {
    pub(super) fn translate(
        &mut self,
        address: &Address,
        block: Block,
        predecessor: Block,
    ) -> Option<Address> {
        if !self.body.is_reachable(predecessor) {
            return None;
        }
        self.translate_part(address, Crossing { block, predecessor }, 0)
    }

    fn translate_part(
        &mut self,
        address: &Address,
        crossing: Crossing,
        depth: usize,
    ) -> Option<Address> {
        let (body, value) = (self.body(), address.value());
        let parts = match address {
            _ if depth == MAX_DEPTH => return None,
            Address::Computed(_, parts) => parts,
            Address::Input(_) if body.home(value) != Some(crossing.block) => {
                return Some(address.clone());
            }
            Address::Input(_) if matches!(body.origin(value), Origin::Phi(_)) => {
                let mut taken = self.state.phis.taken(self.body, value, crossing.predecessor);
                return taken.next().map(Address::Input);
            }
            Address::Input(_) => &parts_of(body, value)?,
        };
        let translated: Vec<Address> = parts
            .iter()
            .map(|part| self.translate_part(part, crossing, depth + 1))
            .collect::<Option<_>>()?;
        let is_unchanged =
            parts.iter().map(Address::value).eq(translated.iter().map(Address::value));
        match *self.body.origin(value) {
            Origin::Arithmetic(_, _, right, _) => self.find_sum(
                value,
                translated.into_iter().next()?,
                self.body.integer(right)?,
                crossing,
            ),
            _ if is_unchanged => Some(Address::Computed(value, translated)),
            Origin::Cast(cast, _) => {
                self.find_cast(value, cast, translated.into_iter().next()?, crossing)
            }
            Origin::Offset(ref offset) => self.find_offset(value, offset, translated, crossing),
            _ => None,
        }
    }

    /// A value that uses `operand`, is like `model`, and exists by the end of the predecessor.
    fn find(
        &mut self,
        model: Value,
        operand: Value,
        crossing: Crossing,
        is_it: impl Fn(&Origin) -> bool,
    ) -> Option<Value> {
        let (body, ir) = (self.body.with(&self.state.derived), self.body.ir);
        if !body.has(operand) {
            return None;
        }
        let mut users = ir.uses(operand).rev().filter_map(|place| ir.result(ir.user(place)));
        users.find(|&user| {
            self.state.memo.steps += 1;
            is_it(body.origin(user))
                && body.shape(user) == body.shape(model)
                && body
                    .home(user)
                    .is_some_and(|home| body.block_dominates(home, crossing.predecessor))
        })
    }

    fn constant(&mut self, origin: Origin, model: Value) -> Option<Address> {
        let origin = match (origin, self.body.shape(model)) {
            (Origin::Integer(number), Shape::Integer(bits @ 1..=128)) => {
                Origin::Integer(signed(number, bits))
            }
            (origin, _) => origin,
        };
        Some(Address::Input(self.state.derived.intern(origin, self.body.shape(model))))
    }

    fn find_cast(
        &mut self,
        model: Value,
        cast: Cast,
        source: Address,
        crossing: Crossing,
    ) -> Option<Address> {
        let (body, value) = (self.body(), source.value());
        match (cast, body.origin(value)) {
            (_, Origin::Undefined) => self.constant(Origin::Undefined, model),
            (Cast::ToPointer, Origin::Integer(0)) => self.constant(Origin::Null, model),
            (Cast::SignExtend | Cast::Truncate, &Origin::Integer(number)) => {
                self.constant(Origin::Integer(number), model)
            }
            (Cast::ZeroExtend { .. }, &Origin::Integer(number)) => self.constant(
                Origin::Integer(number & i128::MAX >> (127 - body.bits(value).min(127))),
                model,
            ),
            (Cast::Truncate, &Origin::Cast(Cast::SignExtend | Cast::ZeroExtend { .. }, inner))
            | (Cast::ToPointer, &Origin::Cast(Cast::ToInteger, inner))
            | (Cast::Pointer, &Origin::Cast(Cast::Pointer, inner))
                if body.shape(inner) == body.shape(model) =>
            {
                Some(Address::Input(inner))
            }
            (Cast::Pointer, _) if body.shape(value) == body.shape(model) => {
                Some(Address::Input(value))
            }
            _ if body.definition(value) == Definition::Outside => {
                self.constant(Origin::Cast(cast, value), model)
            }
            _ => {
                let kind = std::mem::discriminant(&cast);
                let is_it = |origin: &Origin| match origin {
                    Origin::Cast(other, _) => std::mem::discriminant(other) == kind,
                    _ => false,
                };
                Some(Address::Computed(self.find(model, value, crossing, is_it)?, vec![source]))
            }
        }
    }

    fn find_sum(
        &mut self,
        model: Value,
        mut left: Address,
        mut number: i128,
        crossing: Crossing,
    ) -> Option<Address> {
        let body = self.body();
        if let Origin::Arithmetic(Arithmetic::Add, inner, right, _) = *body.origin(left.value())
            && let Some(more) = body.integer(right)
        {
            number = number.wrapping_add(more);
            left = match left {
                Address::Input(_) => Address::Input(inner),
                Address::Computed(_, parts) => parts.into_iter().next()?,
            };
        }
        let value = left.value();
        match *body.origin(value) {
            _ if number == 0 => Some(Address::Input(value)),
            Origin::Undefined => Some(left),
            Origin::Integer(start) => {
                self.constant(Origin::Integer(start.wrapping_add(number)), model)
            }
            _ => {
                // An operation of the IR has only the IR's own values as operands.
                let plain = self.body;
                let is_it = |origin: &Origin| match *origin {
                    Origin::Arithmetic(Arithmetic::Add, a, b, _) => {
                        a == value && plain.integer(b) == Some(number)
                    }
                    _ => false,
                };
                let same = is_it(body.origin(model)).then_some(model);
                Some(Address::Computed(
                    same.or_else(|| self.find(model, value, crossing, is_it))?,
                    vec![left],
                ))
            }
        }
    }

    fn find_offset(
        &mut self,
        model: Value,
        offset: &Offset,
        mut parts: Vec<Address>,
        crossing: Crossing,
    ) -> Option<Address> {
        let body = self.body();
        let base = parts.first()?.value();
        let mut wanted = Offset { base, indices: Default::default(), ..*offset };
        for (part, index) in parts[1..].iter().zip(&offset.indices) {
            match body.integer(part.value()) {
                Some(number) => {
                    wanted.bytes =
                        wanted.bytes.wrapping_add((number as i64).wrapping_mul(index.stride))
                }
                None => wanted.indices.push(Index { value: part.value(), ..*index }),
            }
        }
        if parts.iter().any(|part| *body.origin(part.value()) == Origin::Undefined) {
            return self.constant(Origin::Undefined, model);
        }
        match (wanted.indices.is_empty(), body.definition(base)) {
            (true, _) if wanted.bytes == 0 => Some(Address::Input(base)),
            // A distance from null is folded to a plain number, of which nothing is known.
            (true, _) if *body.origin(base) == Origin::Null => {
                let number = self
                    .state
                    .derived
                    .intern(Origin::Integer(wanted.bytes.into()), Shape::Integer(64));
                self.constant(Origin::Cast(Cast::ToPointer, number), model)
            }
            (true, Definition::Outside) => self.constant(Origin::Offset(Box::new(wanted)), model),
            _ => {
                let is_it = |origin: &Origin| match origin {
                    Origin::Offset(found) => {
                        (found.base, found.form, found.bytes, &found.indices)
                            == (base, wanted.form, wanted.bytes, &wanted.indices)
                    }
                    _ => false,
                };
                // It uses its base and its indices alike, so the shorter list of uses will do.
                let uses = |value| self.body.ir.uses(value);
                let is_rarer = |&index: &Value| {
                    let mut of_base = uses(base);
                    uses(index).all(|_| of_base.next().is_some())
                };
                let index = wanted.indices.first().map(|index| index.value);
                let operand = index.filter(is_rarer).unwrap_or(base);
                let found = self.find(model, operand, crossing, is_it)?;
                parts.retain(|part| self.body().integer(part.value()).is_none());
                Some(Address::Computed(found, parts))
            }
        }
    }
}
