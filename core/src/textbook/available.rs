//! Available expressions: those that every path from the entry has computed, with no write of
//! their variables since.
//!
//! ```text
//! in(entry) = ∅
//! in(B)     = ⋂ out(P), over the predecessors P of B
//! out(B)    = gen(B) ∪ (in(B) − kill(B))
//! ```
//!
//! Unoptimised code computes `a + b` from two loads. So an operand stands for the variable that it
//! was loaded from, or for the expression that it is the result of, until a store changes that.

use rustc_hash::FxHashMap;

use super::solver::{Direction, Meet, Problem, Solution};
use super::{Limit, Order, Procedure, Statement, Variable, VariableKind};
use crate::ir::meaning::{Effect, Origin, Predicate, Shape};
use crate::ir::{Code, Definition, Op, Value};

/// An expression has at most so many variables and constants.
const MOST_LEAVES: usize = 8;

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

/// Arithmetic, a comparison or a conversion.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Expression {
    /// The operation's name.
    pub operator: String,
    /// What it asks, if it is a comparison.
    pub predicate: Option<Predicate>,
    /// One or two.
    pub operands: Vec<Term>,
    shape: Shape,
    /// Its variables, with `None` for each constant.
    leaves: Vec<Option<Variable>>,
}

/// The expressions of a procedure.
#[derive(Default)]
pub struct Expressions {
    /// Each one, once.
    pub all: Vec<Expression>,
    /// The one that each operation computes.
    pub computed_by: FxHashMap<Op, usize>,
    /// Those that each variable is in.
    pub mentions: Vec<Vec<usize>>,
    numbers: FxHashMap<Expression, usize>,
}

/// Solves the equations. The facts are the expressions that it returns.
pub fn solve(procedure: &Procedure, order: Order) -> Result<(Expressions, Solution), Limit> {
    let (graph, expressions) = (&procedure.graph, Expressions::of(procedure)?);
    let facts = expressions.all.len();
    let mut problem = Problem::new(graph, Direction::Forward, Meet::Intersection, facts);
    for (block, transfer) in procedure.blocks.iter().zip(&mut problem.transfers) {
        for statement in &block.statements {
            if let Some(computed) = expressions.computed(statement) {
                transfer.generated.insert(computed);
                transfer.killed.remove(computed);
            }
            for spoiled in expressions.spoiled(statement) {
                transfer.generated.remove(spoiled);
                transfer.killed.insert(spoiled);
            }
        }
    }
    if let Some(entry) = problem.transfers.first_mut() {
        entry.boundary.clear();
    }
    Ok((expressions, problem.solve(graph, order)?))
}

impl Expressions {
    /// The expression that a statement computes.
    pub fn computed(&self, statement: &Statement) -> Option<usize> {
        self.computed_by.get(&statement.op?).copied()
    }

    /// The expressions whose variables a statement writes.
    pub fn spoiled(&self, statement: &Statement) -> impl Iterator<Item = usize> {
        statement.defines.iter().flat_map(|&variable| self.mentions[variable].iter().copied())
    }

    fn of(procedure: &Procedure) -> Result<Self, Limit> {
        let mut found =
            Self { mentions: vec![Vec::new(); procedure.variables.len()], ..Self::default() };
        for block in &procedure.blocks {
            // What each temporary of this block stands for.
            let mut terms = FxHashMap::<Value, Term>::default();
            for statement in &block.statements {
                let Some(op) = statement.op else { continue };
                let computed = found.expression(procedure, op, &terms).map(|it| found.number(it));
                found.computed_by.extend(computed.map(|number| (op, number)));
                Limit::EXPRESSIONS.check(found.all.len())?;
                if procedure.kind == VariableKind::Slots {
                    let loaded = statement.uses.first().copied().map(Term::Variable);
                    terms.extend(
                        procedure.code.ir.result(op).zip(loaded.or(computed.map(Term::Expression))),
                    );
                    if let Some(&stored) = statement.defines.first() {
                        terms.retain(|_, term| !found.leaves(*term).contains(&Some(stored)));
                    }
                }
            }
        }
        Ok(found)
    }

    fn expression(
        &self,
        procedure: &Procedure,
        op: Op,
        terms: &FxHashMap<Value, Term>,
    ) -> Option<Expression> {
        let Code { ir, meaning, .. } = &*procedure.code;
        let result = ir.result(op).filter(|_| meaning.effects[op] == Effect::None)?;
        let (predicate, operands) = match meaning.origins[result] {
            Origin::Arithmetic(_, left, right, _) => (None, vec![left, right]),
            Origin::Compare(predicate, left, right) => (Some(predicate), vec![left, right]),
            Origin::Cast(_, value) => (None, vec![value]),
            _ if float_symbol(ir.op_name(op)).is_some() => (None, ir.operands(op).collect()),
            _ => return None,
        };
        let term = |value: Value| match (&meaning.origins[value], procedure.kind) {
            (&Origin::Integer(number), _) => Some(Term::Integer(number)),
            (Origin::Undefined, _) => None,
            _ if ir.definition(value) == Definition::Outside => Some(Term::Fixed(value)),
            (_, VariableKind::Values) => procedure.variable(value).map(Term::Variable),
            (_, VariableKind::Slots) => terms.get(&value).copied(),
        };
        let operands: Vec<Term> = operands.into_iter().map(term).collect::<Option<_>>()?;
        let leaves = Vec::from_iter(operands.iter().flat_map(|&term| self.leaves(term)));
        if leaves.len() > MOST_LEAVES || leaves.iter().all(Option::is_none) {
            return None;
        }
        let (operator, shape) = (ir.op_name(op).to_owned(), meaning.shapes[result]);
        Some(Expression { operator, predicate, operands, shape, leaves })
    }

    /// A conversion counts as a leaf too, so that nesting is bounded.
    fn leaves(&self, term: Term) -> Vec<Option<Variable>> {
        match term {
            Term::Variable(variable) => vec![Some(variable)],
            Term::Integer(_) | Term::Fixed(_) => vec![None],
            Term::Expression(number) => {
                let Expression { leaves, operands, .. } = &self.all[number];
                leaves.iter().copied().chain((operands.len() == 1).then_some(None)).collect()
            }
        }
    }

    fn number(&mut self, expression: Expression) -> usize {
        *self.numbers.entry(expression).or_insert_with_key(|expression| {
            for &variable in expression.leaves.iter().flatten() {
                self.mentions[variable].push(self.all.len());
            }
            self.all.push(expression.clone());
            self.all.len() - 1
        })
    }
}

/// The symbol of a basic operation on floats, such as `fadd`, `arith.addf` or `OpFAdd`.
pub fn float_symbol(operation: &str) -> Option<&'static str> {
    let verb = operation.rsplit('.').next()?.trim_start_matches("Op").to_lowercase();
    match verb.strip_prefix('f').or(verb.strip_suffix('f'))? {
        "add" => Some("+"),
        "sub" => Some("-"),
        "mul" => Some("*"),
        "div" => Some("/"),
        _ => None,
    }
}
