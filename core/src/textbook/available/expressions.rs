//! Finding the expressions of a procedure.
//!
//! Unoptimised code computes `a + b` from two loads. So an operand stands for the variable that it
//! was loaded from, or for the expression that it is the result of, until a store changes that.
//! Two expressions are the same if they are written the same: `b + a` is not `a + b`.

use rustc_hash::FxHashMap;

use crate::ir::meaning::{Arithmetic, Cast, Origin, Predicate, Shape};
use crate::ir::{Code, Definition, Op, Value};
use crate::textbook::{Limit, Procedure, Set, Statement, Variable, VariableKind};

/// An expression has at most so many operators.
const MOST_OPERATORS: usize = 8;

/// What an expression does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operator {
    /// Arithmetic on integers.
    Integer(Arithmetic),
    /// One of `+`, `-`, `*` and `/` on floats.
    Float(char),
    /// A comparison of integers or pointers.
    Compare(Predicate),
    /// A conversion of an integer or a pointer, to this shape.
    Cast(Cast, Shape),
}

/// An operand of an expression.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Term {
    /// What a variable holds.
    Variable(Variable),
    /// An integer.
    Integer(i128),
    /// Any other value that never changes.
    Fixed(Value),
    /// The value of an earlier expression, by its number.
    Expression(usize),
}

/// An operator, and what it is applied to.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Expression {
    /// The operator.
    pub operator: Operator,
    /// One or two.
    pub operands: Vec<Term>,
    /// The variables that are in it, at any depth.
    variables: Vec<Variable>,
    /// The number of its operators, at any depth.
    size: usize,
}

/// The expressions of a procedure.
#[derive(Default)]
pub struct Expressions {
    /// Each one, in the order in which they are first computed.
    pub all: Vec<Expression>,
    numbers: FxHashMap<Expression, usize>,
    computed_by: FxHashMap<Op, usize>,
    mentions: Vec<Set>,
}

impl Expressions {
    /// The expression that a statement computes.
    pub fn computed(&self, statement: &Statement) -> Option<usize> {
        self.computed_by.get(&statement.op?).copied()
    }

    /// The expressions that a variable is in.
    pub(super) fn mentioning(&self, variable: Variable) -> &Set {
        &self.mentions[variable]
    }

    pub(super) fn of(procedure: &Procedure) -> Result<Self, Limit> {
        let (code, count) = (&*procedure.code, procedure.variables.len());
        let mut found = Self { mentions: vec![Set::new(); count], ..Self::default() };
        for block in &procedure.blocks {
            // What each temporary of this block stands for, and those that a store would outdate.
            let mut temporaries = FxHashMap::<Value, Term>::default();
            let mut dependants = FxHashMap::<Variable, Vec<Value>>::default();
            for statement in &block.statements {
                let Some(op) = statement.op else { continue };
                let computed = found.read(code, op, |value| match procedure.kind {
                    VariableKind::Values => procedure.variable(value).map(Term::Variable),
                    VariableKind::Slots => temporaries.get(&value).copied(),
                });
                let computed = computed.map(|expression| found.number(expression));
                found.computed_by.extend(computed.map(|number| (op, number)));
                Limit::EXPRESSIONS.check(found.all.len())?;
                if procedure.kind == VariableKind::Values {
                    continue;
                }
                let loaded = statement.uses.first().copied().map(Term::Variable);
                let term = loaded.or(computed.map(Term::Expression));
                if let Some((result, term)) = code.ir.result(op).zip(term) {
                    temporaries.insert(result, term);
                    for variable in found.variables(term) {
                        dependants.entry(variable).or_default().push(result);
                    }
                }
                for outdated in statement.defines.iter().flat_map(|it| dependants.remove(it)) {
                    outdated.iter().for_each(|temporary| _ = temporaries.remove(temporary));
                }
            }
        }
        Ok(found)
    }

    /// The expression that an operation computes. `varying` says what an operand stands for, if
    /// that is no constant.
    fn read(
        &self,
        code: &Code,
        op: Op,
        varying: impl Fn(Value) -> Option<Term>,
    ) -> Option<Expression> {
        let term = |value: Value| match code.meaning.origins[value] {
            Origin::Integer(number) => Some(Term::Integer(number)),
            Origin::Undefined => None,
            _ if code.ir.definition(value) == Definition::Outside => Some(Term::Fixed(value)),
            _ => varying(value),
        };
        let (operator, operands) = operation(code, op)?;
        let operands: Vec<Term> = operands.into_iter().map(term).collect::<Option<_>>()?;
        let variables = Vec::from_iter(operands.iter().flat_map(|&term| self.variables(term)));
        let size = 1 + operands.iter().map(|&term| self.size(term)).sum::<usize>();
        let is_followed = size <= MOST_OPERATORS && !variables.is_empty();
        is_followed.then_some(Expression { operator, operands, variables, size })
    }

    fn variables(&self, term: Term) -> Vec<Variable> {
        match term {
            Term::Variable(variable) => vec![variable],
            Term::Integer(_) | Term::Fixed(_) => Vec::new(),
            Term::Expression(number) => self.all[number].variables.clone(),
        }
    }

    fn size(&self, term: Term) -> usize {
        if let Term::Expression(number) = term { self.all[number].size } else { 0 }
    }

    fn number(&mut self, expression: Expression) -> usize {
        *self.numbers.entry(expression).or_insert_with_key(|expression| {
            for &variable in &expression.variables {
                self.mentions[variable].grow_and_insert(self.all.len());
            }
            self.all.push(expression.clone());
            self.all.len() - 1
        })
    }
}

/// What an operation applies to which values, if it is of a kind that is followed.
fn operation(code: &Code, op: Op) -> Option<(Operator, Vec<Value>)> {
    let Code { ir, meaning, .. } = code;
    let result = ir.result(op)?;
    Some(match meaning.origins[result] {
        Origin::Arithmetic(arithmetic, left, right, _) => {
            (Operator::Integer(arithmetic), vec![left, right])
        }
        Origin::Compare(predicate, left, right) => {
            (Operator::Compare(predicate), vec![left, right])
        }
        Origin::Cast(cast, value) => (Operator::Cast(cast, meaning.shapes[result]), vec![value]),
        _ => (Operator::Float(float_symbol(ir.op_name(op))?), ir.operands(op).collect()),
    })
}

/// The shared vocabulary has no floats, so their operations are known by name.
fn float_symbol(operation: &str) -> Option<char> {
    match operation {
        "fadd" | "llvm.fadd" | "arith.addf" | "OpFAdd" => Some('+'),
        "fsub" | "llvm.fsub" | "arith.subf" | "OpFSub" => Some('-'),
        "fmul" | "llvm.fmul" | "arith.mulf" | "OpFMul" => Some('*'),
        "fdiv" | "llvm.fdiv" | "arith.divf" | "OpFDiv" => Some('/'),
        _ => None,
    }
}
