//! An integer or an address as a constant plus multiples of other values.
//!
//! It assumes that nothing overflows, so it serves to describe code, and proves nothing of it.

use std::collections::BTreeMap;

use crate::ir::meaning::{Arithmetic, Cast, Origin};
use crate::ir::{Code, Value};

/// How many values are looked into for one sum. An unrolled pointer is a chain of its steps.
const BUDGET: usize = 256;

/// `constant + Σ factor × value`.
#[derive(Default)]
pub struct Sum {
    /// What is added to the terms.
    pub constant: i128,
    /// The factor of each value.
    pub terms: BTreeMap<Value, i128>,
}

impl Sum {
    /// A value's, unless it is too long or its numbers are too large.
    pub fn of(code: &Code, value: Value) -> Option<Self> {
        let origins = &code.meaning.origins;
        let number =
            |value: Value| if let Origin::Integer(it) = origins[value] { Some(it) } else { None };
        let (mut sum, mut work) = (Self::default(), vec![(value, 1_i128)]);
        for _ in 0..BUDGET {
            let Some((value, factor)) = work.pop() else { return Some(sum) };
            let mut add = |constant: i128| {
                sum.constant = sum.constant.checked_add(constant.checked_mul(factor)?)?;
                Some(())
            };
            match origins[value] {
                Origin::Integer(constant) => add(constant)?,
                Origin::Copy(inner)
                | Origin::Cast(Cast::SignExtend | Cast::ZeroExtend { .. } | Cast::Pointer, inner) =>
                {
                    work.push((inner, factor));
                }
                Origin::Offset(ref offset) => {
                    add(offset.bytes.into())?;
                    work.push((offset.base, factor));
                    for index in &offset.indices {
                        work.push((index.value, factor.checked_mul(index.stride.into())?));
                    }
                }
                Origin::Arithmetic(Arithmetic::Add | Arithmetic::OrDisjoint, left, right, _) => {
                    work.extend([(left, factor), (right, factor)]);
                }
                Origin::Arithmetic(Arithmetic::Subtract, left, right, _) => {
                    work.extend([(left, factor), (right, factor.checked_neg()?)]);
                }
                Origin::Arithmetic(Arithmetic::Multiply, left, right, _)
                    if let Some(scale) = number(right) =>
                {
                    work.push((left, factor.checked_mul(scale)?));
                }
                Origin::Arithmetic(Arithmetic::ShiftLeft, left, right, _)
                    if let Some(bits @ 0..64) = number(right) =>
                {
                    work.push((left, factor.checked_mul(1 << bits)?));
                }
                _ => {
                    let term = sum.terms.entry(value).or_default();
                    *term = term.checked_add(factor)?;
                }
            }
        }
        None
    }
}
