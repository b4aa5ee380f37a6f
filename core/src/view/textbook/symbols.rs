//! Expressions and operators, as C would write them. A `u` marks the unsigned ones.

use super::Specimen;
use super::names::Named;
use crate::ir::meaning::{Arithmetic, Cast, Predicate};
use crate::textbook::available::{Expressions, Operator, Term};

/// Spells the expression that comes after those which are `earlier`.
pub(super) fn spell(specimen: &Specimen, expressions: &Expressions, earlier: &[Named]) -> String {
    let expression = &expressions.all[earlier.len()];
    let is_binary = expression.operands.len() == 2;
    let term = |term: &Term| match *term {
        Term::Variable(variable) => specimen.names.variables[variable].name.clone(),
        Term::Integer(number) => number.to_string(),
        Term::Fixed(value) => specimen.procedure.code.value_name(value).to_owned(),
        Term::Expression(inner) if is_binary && expressions.all[inner].operands.len() == 2 => {
            format!("({})", earlier[inner].name)
        }
        Term::Expression(inner) => earlier[inner].name.clone(),
    };
    let operands = Vec::from_iter(expression.operands.iter().map(term));
    match expression.operator {
        Operator::Integer(arithmetic) => infix(arithmetic_symbol(arithmetic), &operands),
        Operator::Float(symbol) => infix(symbol, &operands),
        Operator::Compare(predicate) => infix(comparison_symbol(predicate), &operands),
        Operator::Cast(cast, _) => format!("{}({})", cast_name(cast), operands.concat()),
    }
}

pub(super) fn infix(symbol: impl std::fmt::Display, operands: &[String]) -> String {
    operands.join(&format!(" {symbol} "))
}

pub(super) fn cast_name(cast: Cast) -> &'static str {
    match cast {
        Cast::ZeroExtend { .. } => "zext",
        Cast::SignExtend => "sext",
        Cast::Truncate => "trunc",
        Cast::Pointer => "cast",
        Cast::ToInteger => "ptrtoint",
        Cast::ToPointer => "inttoptr",
    }
}

pub(super) fn arithmetic_symbol(arithmetic: Arithmetic) -> &'static str {
    match arithmetic {
        Arithmetic::Add => "+",
        Arithmetic::Subtract => "-",
        Arithmetic::Multiply => "*",
        Arithmetic::DivideSigned => "/",
        Arithmetic::DivideUnsigned => "/u",
        Arithmetic::RemainderSigned => "%",
        Arithmetic::RemainderUnsigned => "%u",
        Arithmetic::ShiftLeft => "<<",
        Arithmetic::ShiftRightSigned => ">>",
        Arithmetic::ShiftRightUnsigned => ">>u",
        Arithmetic::And => "&",
        Arithmetic::Or | Arithmetic::OrDisjoint => "|",
        Arithmetic::Xor => "^",
        Arithmetic::MinSigned => "min",
        Arithmetic::MinUnsigned => "umin",
        Arithmetic::MaxSigned => "max",
        Arithmetic::MaxUnsigned => "umax",
    }
}

pub(super) fn comparison_symbol(
    Predicate { less, equal, greater, signed }: Predicate,
) -> &'static str {
    let [as_signed, as_unsigned] = match (less, equal, greater) {
        (true, false, false) => ["<", "<u"],
        (true, true, false) => ["<=", "<=u"],
        (false, false, true) => [">", ">u"],
        (false, true, true) => [">=", ">=u"],
        (_, true, _) => ["=="; 2],
        (_, false, _) => ["!="; 2],
    };
    if signed { as_signed } else { as_unsigned }
}
