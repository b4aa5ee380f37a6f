//! Affine maps and sets.
//!
//! Any list of numbers that are partly constant and partly operands is read as a map too.

use super::UNREADABLE;
use super::types::INDEX;
use crate::formats::mlir::lexer::{Cursor, MlirToken};
use crate::formats::mlir::syntax::integers;
use crate::program::Operand;
use crate::program::action::{IntegerOp, Relation, Sign};
use crate::program::builder::{Builder, Lowered, Unsupported};

/// How deep parentheses may nest.
const MAX_DEPTH: usize = 64;
/// In a list of constants, this stands for the next operand.
const DYNAMIC: i64 = i64::MIN;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Term {
    Constant(i64),
    /// A dimension, a symbol or an operand, by its place among the map's inputs.
    Input(usize),
    Add,
    Subtract,
    Multiply,
    FloorDivide,
    CeilDivide,
    Modulo,
    Minimum,
    Maximum,
    /// These compare, in a set.
    AtLeast,
    AtMost,
    Equal,
}

#[derive(Default)]
pub struct Map {
    pub inputs: usize,
    /// Each is in postfix order.
    pub results: Vec<Vec<Term>>,
}

impl Map {
    /// Reads `affine_map<…>` or `affine_set<…>`.
    pub fn named(mut at: Cursor<'_>) -> Lowered<Self> {
        if !(at.eat_word("affine_map") || at.eat_word("affine_set")) {
            return Err(UNREADABLE);
        }
        Self::bare(at)
    }

    /// Reads `(i, j) -> (j, i)`.
    pub fn bare(mut at: Cursor<'_>) -> Lowered<Self> {
        let mut names = Vec::new();
        while !at.eat_kind(MlirToken::Arrow) && !at.eat(b':') {
            match at.kind() {
                MlirToken::End => return Err(UNREADABLE),
                MlirToken::Word => names.push(at.written()),
                _ => {}
            }
            at.bump();
        }
        Reader { at: &mut at, inputs: names.len(), names, terms: Vec::new() }.list()
    }

    /// Reads expressions between brackets. Each value that they mention is an input.
    pub fn inline(at: &mut Cursor<'_>) -> Lowered<Self> {
        Reader { at, names: Vec::new(), inputs: 0, terms: Vec::new() }.list()
    }

    /// Reads one such expression.
    pub fn single(at: &mut Cursor<'_>) -> Lowered<Self> {
        let mut reader = Reader { at, names: Vec::new(), inputs: 0, terms: Vec::new() };
        reader.sum(0)?;
        Ok(Self { inputs: reader.inputs, results: vec![reader.terms] })
    }

    /// Reads the generic form's `array<i64: …>`.
    pub fn mixed(at: Cursor<'_>) -> Self {
        Self::with_holes(at, DYNAMIC)
    }

    /// Reads a list of constants, in which `hole` stands for the next operand.
    pub fn with_holes(at: Cursor<'_>, hole: i64) -> Self {
        let mut map = Self::default();
        for number in integers(at) {
            map.results.push(vec![if number == hole {
                Term::Input(map.inputs)
            } else {
                Term::Constant(number)
            }]);
            map.inputs += usize::from(number == hole);
        }
        map
    }

    /// Each result, if it is a constant.
    pub fn constants(&self) -> impl Iterator<Item = Option<i64>> {
        self.results.iter().map(|result| match result[..] {
            [Term::Constant(number)] => Some(number),
            _ => None,
        })
    }

    /// Computes the results of the first of `inputs`, and leaves the others.
    pub fn apply(&self, builder: &mut Builder, inputs: &mut &[Operand]) -> Lowered<Vec<Operand>> {
        let own = inputs.split_off(..self.inputs).ok_or(Unsupported::ILL_TYPED)?;
        self.results.iter().map(|result| evaluate(builder, result, own)).collect()
    }
}

fn evaluate(builder: &mut Builder, terms: &[Term], inputs: &[Operand]) -> Lowered {
    let mut stack = Vec::new();
    for &term in terms {
        let value = match term {
            Term::Constant(number) => builder.number(INDEX, number)?,
            Term::Input(index) => inputs[index].clone(),
            _ => {
                let (right, left) = stack.pop().zip(stack.pop()).ok_or(UNREADABLE)?;
                operate(builder, term, &left, &right)?
            }
        };
        stack.push(value);
    }
    stack.pop().ok_or(UNREADABLE)
}

fn operate(builder: &mut Builder, operator: Term, left: &Operand, right: &Operand) -> Lowered {
    let op = match operator {
        Term::FloorDivide => return builder.rounded_quotient(Sign::Signed, false, left, right),
        Term::CeilDivide => return builder.rounded_quotient(Sign::Signed, true, left, right),
        Term::Modulo => return builder.modulo(left, right),
        Term::Add => IntegerOp::ADD,
        Term::Subtract => IntegerOp::SUBTRACT,
        Term::Multiply => IntegerOp::MULTIPLY,
        Term::Minimum => IntegerOp::Minimum(Sign::Signed),
        Term::Maximum => IntegerOp::Maximum(Sign::Signed),
        Term::AtLeast => IntegerOp::Compare(!Relation::LESS, Sign::Signed),
        Term::AtMost => IntegerOp::Compare(!Relation::GREATER, Sign::Signed),
        Term::Equal => IntegerOp::EQUAL,
        Term::Constant(_) | Term::Input(_) => return Err(UNREADABLE),
    };
    builder.plain(op, left, right)
}

/// The least or the greatest of some indices.
pub fn extreme(builder: &mut Builder, which: Term, indices: &[Operand]) -> Lowered {
    let (first, others) = indices.split_first().ok_or(UNREADABLE)?;
    others.iter().try_fold(first.clone(), |so_far, index| operate(builder, which, &so_far, index))
}

struct Reader<'r, 'a> {
    at: &'r mut Cursor<'a>,
    names: Vec<&'a str>,
    inputs: usize,
    terms: Vec<Term>,
}

impl Reader<'_, '_> {
    fn list(mut self) -> Lowered<Map> {
        let mut results = Vec::new();
        self.at.bump();
        while !self.at.eat(b']') && !self.at.eat(b')') {
            self.constraint()?;
            results.push(std::mem::take(&mut self.terms));
            self.at.eat(b',');
        }
        Ok(Map { inputs: self.inputs, results })
    }

    fn constraint(&mut self) -> Lowered<()> {
        self.sum(0)?;
        let comparison = match self.at.written() {
            ">" => Term::AtLeast,
            "<=" => Term::AtMost,
            "=" => Term::Equal,
            _ => return Ok(()),
        };
        self.at.bump();
        self.at.eat(b'=');
        self.sum(0)?;
        self.terms.push(comparison);
        Ok(())
    }

    fn sum(&mut self, depth: usize) -> Lowered<()> {
        self.product(depth)?;
        while self.at.at(b'+') || self.at.at(b'-') {
            let operator = if self.at.bump().is(b'-') { Term::Subtract } else { Term::Add };
            self.product(depth)?;
            self.terms.push(operator);
        }
        Ok(())
    }

    fn product(&mut self, depth: usize) -> Lowered<()> {
        self.factor(depth)?;
        loop {
            let operator = match self.at.written() {
                "*" => Term::Multiply,
                "floordiv" => Term::FloorDivide,
                "ceildiv" => Term::CeilDivide,
                "mod" => Term::Modulo,
                _ => return Ok(()),
            };
            self.at.bump();
            self.factor(depth)?;
            self.terms.push(operator);
        }
    }

    fn factor(&mut self, depth: usize) -> Lowered<()> {
        if depth == MAX_DEPTH {
            return Err(UNREADABLE);
        }
        let written = self.at.written();
        if let Some(number) = self.at.integer() {
            self.terms.push(Term::Constant(number));
        } else if self.at.eat_kind(MlirToken::Value) {
            self.terms.push(Term::Input(self.inputs));
            self.inputs += 1;
        } else if let Some(index) = self.names.iter().position(|&name| name == written) {
            self.at.bump();
            self.terms.push(Term::Input(index));
        } else if self.at.eat(b'-') {
            self.factor(depth + 1)?;
            self.terms.extend([Term::Constant(-1), Term::Multiply]);
        } else {
            self.group(depth + 1)?;
        }
        Ok(())
    }

    /// Reads `(…)`, `symbol(…)`, `min(…, …)` or `max(…, …)`.
    fn group(&mut self, depth: usize) -> Lowered<()> {
        let operator = if self.at.written() == "min" { Term::Minimum } else { Term::Maximum };
        self.at.eat_kind(MlirToken::Word);
        if !self.at.eat(b'(') {
            return Err(UNREADABLE);
        }
        self.sum(depth)?;
        while self.at.eat(b',') {
            self.sum(depth)?;
            self.terms.push(operator);
        }
        if self.at.eat(b')') { Ok(()) } else { Err(UNREADABLE) }
    }
}
