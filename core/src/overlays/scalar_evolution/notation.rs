//! Formulas as people write them, in the source's names where the debug information has those.

use super::ScalarEvolution;
use crate::formats::llvm::plain;
use crate::formats::llvm::scev::{Operator, Scev};
use crate::ir::{Code, Value};

#[derive(Clone, Copy)]
pub(super) struct Notation<'a> {
    pub evolution: &'a ScalarEvolution,
    pub code: &'a Code,
}

impl Notation<'_> {
    /// A formula of `subject`, unless it has a recurrence that no other value holds.
    pub fn written(self, formula: &Scev, subject: Option<Value>) -> Option<String> {
        self.named(formula, subject).written(&|leaf| match leaf {
            Scev::Value(name) => Some(name.clone()),
            _ => None,
        })
    }

    /// How often a header runs, from how often LLVM says that its loop goes back to it.
    pub fn trip_count(self, backedges: &str) -> Option<String> {
        let backedges = Scev::read_count(backedges)?;
        let trips = match &backedges {
            // `(n - 8) / 8 + 1` is `n / 8`.
            Scev::Operation(Operator::Divide, operands)
                if let [dividend, divisor @ Scev::Constant(_)] = &operands[..] =>
            {
                quotient(dividend.plus(1, divisor)?, divisor)
            }
            _ => backedges.plus(1, &Scev::Constant(1))?,
        };
        self.written(&trips, None)
    }

    /// The formula with the names that are on screen, and with the name of its value for each part
    /// that is hard to read.
    fn named(self, formula: &Scev, subject: Option<Value>) -> Scev {
        let holder = || self.evolution.holders.get(formula).filter(|&&it| Some(it) != subject);
        match formula {
            Scev::Value(name) => {
                let local =
                    name.strip_prefix('%').and_then(|it| self.evolution.named.get(&plain(it)));
                local.map_or_else(|| formula.clone(), |&value| self.name(value))
            }
            _ if is_hard_to_read(formula)
                && let Some(&value) = holder() =>
            {
                self.name(value)
            }
            Scev::Operation(operator, operands) => {
                let operands = operands.iter().map(|operand| self.named(operand, subject));
                Scev::Operation(*operator, operands.collect())
            }
            Scev::Constant(_) | Scev::Recurrence { .. } => formula.clone(),
        }
    }

    fn name(self, value: Value) -> Scev {
        let variable = self.evolution.variables.get(&value).map(String::as_str);
        Scev::Value(variable.unwrap_or(self.code.value_name(value)).to_owned())
    }
}

/// `8 * (n / 8) / 8` is `n / 8`.
fn quotient(dividend: Scev, divisor: &Scev) -> Scev {
    match &dividend {
        Scev::Operation(Operator::Multiply, factors)
            if let [factor, rest @ Scev::Operation(Operator::Divide, _)] = &factors[..]
                && factor == divisor =>
        {
            rest.clone()
        }
        _ => Scev::Operation(Operator::Divide, vec![dividend, divisor.clone()]),
    }
}

fn is_hard_to_read(formula: &Scev) -> bool {
    match formula {
        Scev::Recurrence { .. } | Scev::Operation(Operator::And, _) => true,
        Scev::Operation(_, operands) => operands.iter().any(is_hard_to_read),
        Scev::Constant(_) | Scev::Value(_) => false,
    }
}
