//! Affine expressions, as sums that two addresses can be compared by.

use super::{Describer, Operation};
use crate::formats::mlir::lexer::{Cursor, MlirToken};
use crate::ir::meaning::{Index, Offset, Origin, Shape};
use crate::ir::{Definition, Op, Value};

/// How deep parentheses are followed, and how many values a sum may have.
const MAX_DEPTH: usize = 32;
const MAX_TERMS: usize = 16;

/// `constant + Σ value × factor`, with the values in rising order.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Linear {
    constant: i64,
    terms: Vec<(Value, i64)>,
}

impl Linear {
    pub fn constant(constant: i64) -> Self {
        Self { constant, terms: Vec::new() }
    }

    fn of(value: Value) -> Self {
        Self { constant: 0, terms: vec![(value, 1)] }
    }

    pub fn as_constant(&self) -> Option<i64> {
        self.terms.is_empty().then_some(self.constant)
    }

    fn values(&self) -> impl Iterator<Item = Value> {
        self.terms.iter().map(|term| term.0)
    }

    /// `self + other × factor`.
    pub fn plus(mut self, other: &Self, factor: i64) -> Option<Self> {
        self.constant = self.constant.checked_add(other.constant.checked_mul(factor)?)?;
        for &(value, times) in &other.terms {
            let times = times.checked_mul(factor)?;
            match self.terms.binary_search_by_key(&value, |term| term.0) {
                Ok(index) => self.terms[index].1 = self.terms[index].1.checked_add(times)?,
                Err(index) => self.terms.insert(index, (value, times)),
            }
        }
        self.terms.retain(|term| term.1 != 0);
        (self.terms.len() <= MAX_TERMS).then_some(self)
    }

    /// The address this many bytes from `base`.
    pub fn bytes_from(&self, base: Value) -> Origin {
        if self.as_constant() == Some(0) {
            return Origin::Copy(base);
        }
        let indices = self.terms.iter().map(|&(value, stride)| Index { value, stride }).collect();
        Origin::Offset(Box::new(Offset { indices, ..Offset::new(base, self.constant) }))
    }
}

/// A part of an address that is no sum. All that is known of it is that it equals itself.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Term {
    /// A product, a quotient or a remainder, by the first letter of its operator.
    Binary(u8, Linear, Linear),
    /// An index times the stride, not known, of this dimension of this memref.
    Strided(Linear, Value, usize),
}

/// The dimensions and symbols of a map, and the operands that they stand for.
type Bindings<'a> = [(&'a str, Value)];

impl<'a> Describer<'a> {
    /// A value that is used as an index.
    pub(super) fn linear(&mut self, value: Value) -> Linear {
        if self.meaning.shapes[value] == Shape::Other {
            self.meaning.shapes[value] = Shape::Integer(64);
        }
        match self.constant(value) {
            Some(constant) => Linear::constant(constant),
            None => self.sums.get(&value).cloned().unwrap_or_else(|| Linear::of(value)),
        }
    }

    pub(super) fn constant(&self, value: Value) -> Option<i64> {
        match self.meaning.origins[value] {
            Origin::Integer(constant) => i64::try_from(constant).ok(),
            _ => None,
        }
    }

    /// The one value that stands for a term. It changes whenever its latest part does.
    pub(super) fn term(&mut self, term: Term) -> Option<Linear> {
        if let Some(&value) = self.terms.get(&term) {
            return Some(Linear::of(value));
        }
        let parts: Vec<Value> = match &term {
            Term::Binary(_, a, b) => a.values().chain(b.values()).collect(),
            Term::Strided(index, base, _) => index.values().chain([*base]).collect(),
        };
        let definition = self.latest(&parts)?;
        let value = self.implied(definition, Shape::Integer(64), Origin::Opaque);
        self.terms.insert(term, value);
        Some(Linear::of(value))
    }

    /// Of values that are all in sight at one place, the definition that is reached last. The text
    /// does not tell that of two blocks of a region, unless one is its entry.
    fn latest(&self, values: &[Value]) -> Option<Definition> {
        let ir = &*self.ir;
        let place = |&value: &Value| {
            let definition = ir.definition(value);
            let (block, end) = match definition {
                Definition::Result(op) => (ir.block_of(op)?, ir.op_span(op).end),
                Definition::Argument(block) => (block, ir.block_span(block).end),
                Definition::Outside => return None,
            };
            let region = ir.region_of(block)?;
            let depth = (ir.region_span(region).start, ir.entry(region) != Some(block));
            Some((depth, end, block, definition))
        };
        let places: Vec<_> = values.iter().filter_map(place).collect();
        let Some(&(depth, _, block, definition)) = places.iter().max_by_key(|it| (it.0, it.1))
        else {
            return Some(Definition::Outside);
        };
        places.iter().all(|other| other.0 != depth || other.2 == block).then_some(definition)
    }

    /// A list of constants in which `marker` stands for the next operand after the first.
    pub(super) fn mixed_indices(
        &mut self,
        op: Op,
        list: Vec<i64>,
        marker: i64,
    ) -> Option<Vec<Linear>> {
        let mut operands = 1..;
        let index = |written| {
            if written == marker {
                self.operand(op, operands.next()?).map(|value| self.linear(value))
            } else {
                Some(Linear::constant(written))
            }
        };
        list.into_iter().map(index).collect()
    }

    /// The indices between an operation's first square brackets.
    pub(super) fn written_indices(&mut self, operation: Operation<'a>) -> Option<Vec<Linear>> {
        self.expressions(operation.syntax.find(|at| at.at(b'['))?, &[])
    }

    pub(super) fn describe_apply(&mut self, operation: Operation<'a>) -> Option<()> {
        let is_map = |at: &Cursor<'_>| at.kind() == MlirToken::Hash || at.written() == "affine_map";
        let sum = self.apply(operation.syntax.find(is_map)?, operation.op, 0)?.pop()?;
        self.sums.insert(self.ir.result(operation.op)?, sum);
        Some(())
    }

    /// The results of the map at the cursor, on the operands from `first` on.
    pub(super) fn apply(&mut self, map: Cursor<'a>, op: Op, first: usize) -> Option<Vec<Linear>> {
        let mut at = self.aliases.follow(map);
        if !at.eat_word("affine_map") {
            return None;
        }
        let mut bindings = Vec::new();
        while !at.eat_kind(MlirToken::Arrow) {
            if at.kind() == MlirToken::Word {
                bindings.push((at.written(), self.operand(op, first + bindings.len())?));
            }
            if at.bump().kind == MlirToken::End {
                return None;
            }
        }
        self.expressions(at, &bindings)
    }

    /// Reads a list of expressions from its opening bracket.
    fn expressions(&mut self, mut at: Cursor<'a>, names: &Bindings<'_>) -> Option<Vec<Linear>> {
        let mut list = Vec::new();
        at.bump();
        while !at.at(b']') && !at.at(b')') {
            list.push(self.sum(&mut at, names, 0)?);
            at.eat(b',');
        }
        Some(list)
    }

    fn sum(&mut self, at: &mut Cursor<'a>, names: &Bindings<'_>, depth: usize) -> Option<Linear> {
        let mut sum = self.product(at, names, depth)?;
        while at.at(b'+') || at.at(b'-') {
            let sign = if at.bump().is(b'-') { -1 } else { 1 };
            sum = sum.plus(&self.product(at, names, depth)?, sign)?;
        }
        Some(sum)
    }

    fn product(
        &mut self,
        at: &mut Cursor<'a>,
        names: &Bindings<'_>,
        depth: usize,
    ) -> Option<Linear> {
        let mut left = self.factor(at, names, depth)?;
        while let operator @ ("*" | "floordiv" | "ceildiv" | "mod") = at.written() {
            at.bump();
            let right = self.factor(at, names, depth)?;
            left = match (operator, left.as_constant(), right.as_constant()) {
                ("*", Some(factor), _) => Linear::default().plus(&right, factor)?,
                ("*", _, Some(factor)) => Linear::default().plus(&left, factor)?,
                _ => self.term(Term::Binary(operator.as_bytes()[0], left, right))?,
            };
        }
        Some(left)
    }

    fn factor(
        &mut self,
        at: &mut Cursor<'a>,
        names: &Bindings<'_>,
        depth: usize,
    ) -> Option<Linear> {
        if depth >= MAX_DEPTH {
            return None;
        }
        if let Some(constant) = at.integer() {
            return Some(Linear::constant(constant));
        }
        if at.eat(b'-') {
            return Linear::default().plus(&self.factor(at, names, depth + 1)?, -1);
        }
        at.eat_word("symbol");
        if at.eat(b'(') {
            return self.sum(at, names, depth + 1).filter(|_| at.eat(b')'));
        }
        let bound = || names.iter().find(|name| name.0 == at.written()).map(|found| found.1);
        let value = self.operand_at(at).or_else(bound)?;
        at.bump();
        Some(self.linear(value))
    }
}
