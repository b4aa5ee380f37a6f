//! The formulas of scalar evolution: their arithmetic, and how people write them.

use std::fmt;

/// An integer or an address, as a formula of values and of the iterations of loops.
///
/// Conversions are left out, and so are the promises that nothing wraps.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Scev {
    /// A number.
    Constant(i128),
    /// A value that the analysis does not look into, with its sigil.
    Value(String),
    /// A sum, a product or the like of two or more operands.
    Operation(Operator, Vec<Scev>),
    /// `{start,+,step}<%header>`: it starts at the first term, and each iteration of the loop adds
    /// to each term the next.
    Recurrence {
        /// At least two.
        terms: Vec<Scev>,
        /// The name of the loop's header, without its sigil.
        header: String,
    },
}

/// How the operands of a [`Scev::Operation`] are combined.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Operator {
    Add,
    Multiply,
    Divide,
    Min,
    Max,
    /// Only [`Scev::read_with_masks`] gives this.
    And,
}

impl Scev {
    /// This plus `factor` times another, with like terms gathered.
    pub fn plus(&self, factor: i128, other: &Self) -> Option<Self> {
        let mut terms = Vec::new();
        self.gather(1, &mut terms)?;
        other.gather(factor, &mut terms)?;
        terms.retain(|(_, factor)| *factor != 0);
        let term = |(part, factor)| match (part, factor) {
            (None, constant) => Self::Constant(constant),
            (Some(part), 1) => part,
            (Some(part), _) => {
                Self::Operation(Operator::Multiply, vec![Self::Constant(factor), part])
            }
        };
        let mut terms = Vec::from_iter(terms.into_iter().map(term));
        match terms.len() {
            0 => Some(Self::Constant(0)),
            1 => terms.pop(),
            _ => Some(Self::Operation(Operator::Add, terms)),
        }
    }

    /// The same without its division, if it is a quotient that never has a remainder.
    pub fn divided_out(&self) -> Option<Self> {
        let Self::Operation(Operator::Divide, operands) = self else { return None };
        let [dividend, Self::Constant(divisor @ 1..)] = &operands[..] else { return None };
        let mut terms = Vec::new();
        dividend.gather(1, &mut terms)?;
        terms.into_iter().try_fold(Self::Constant(0), |sum, (part, factor)| {
            let part = part.unwrap_or(Self::Constant(1));
            sum.plus(factor / divisor, &part).filter(|_| factor % divisor == 0)
        })
    }

    /// Adds `factor` times this to a sum of terms, of which the one without a part is the constant.
    fn gather(&self, factor: i128, terms: &mut Vec<(Option<Self>, i128)>) -> Option<()> {
        let (part, factor) = match self {
            Self::Constant(number) => (None, number.checked_mul(factor)?),
            Self::Operation(Operator::Add, operands) => {
                return operands.iter().try_for_each(|operand| operand.gather(factor, terms));
            }
            Self::Operation(Operator::Multiply, operands) => match &operands[..] {
                [Self::Constant(scale), only] => {
                    return only.gather(factor.checked_mul(*scale)?, terms);
                }
                [Self::Constant(scale), rest @ ..] => (
                    Some(Self::Operation(Operator::Multiply, rest.to_vec())),
                    factor.checked_mul(*scale)?,
                ),
                _ => (Some(self.clone()), factor),
            },
            // `{a,+,b}` is `a + {0,+,b}`.
            Self::Recurrence { terms: own, header } => {
                let (start, steps) = own.split_first()?;
                start.gather(factor, terms)?;
                let own = [Self::Constant(0)].into_iter().chain(steps.iter().cloned()).collect();
                (Some(Self::Recurrence { terms: own, header: header.clone() }), factor)
            }
            _ => (Some(self.clone()), factor),
        };
        match terms.iter_mut().find(|(known, _)| *known == part) {
            Some((_, sum)) => *sum = sum.checked_add(factor)?,
            None => terms.push((part, factor)),
        }
        Some(())
    }

    /// Its start and its step, if it changes by the same amount in each iteration of that loop.
    pub fn affine(&self, of_header: &str) -> Option<(&Self, &Self)> {
        match self {
            Self::Recurrence { terms, header } if header == of_header => match &terms[..] {
                [start, step] => Some((start, step)),
                _ => None,
            },
            _ => None,
        }
    }

    /// The formula in the usual notation. `name` words each [`Self::Value`], and each
    /// [`Self::Recurrence`] of an outer loop; if it has no words for one, there are none at all.
    pub fn written(&self, name: &impl Fn(&Self) -> Option<String>) -> Option<String> {
        let operand = |operand: &Self| {
            let is_compound = matches!(
                operand,
                Self::Operation(
                    Operator::Add | Operator::Multiply | Operator::Divide | Operator::And,
                    _
                )
            );
            let words = operand.written(name)?;
            Some(if is_compound { format!("({words})") } else { words })
        };
        let each = |operands: &[Self]| Option::<Vec<_>>::from_iter(operands.iter().map(operand));
        let bare = |operands: &[Self]| {
            Option::<Vec<_>>::from_iter(operands.iter().map(|it| it.written(name)))
        };
        match self {
            Self::Constant(number) => Some(number.to_string()),
            Self::Value(_) | Self::Recurrence { .. } => name(self),
            Self::Operation(Operator::Add, terms) => Self::written_sum(terms, name),
            Self::Operation(Operator::Multiply, operands) => Some(each(operands)?.join(" * ")),
            Self::Operation(Operator::Divide, operands) => Some(each(operands)?.join(" / ")),
            Self::Operation(Operator::And, operands) => Some(each(operands)?.join(" & ")),
            Self::Operation(Operator::Min, all) => Some(format!("min({})", bare(all)?.join(", "))),
            Self::Operation(Operator::Max, all) => Some(format!("max({})", bare(all)?.join(", "))),
        }
    }

    /// LLVM writes `(-1 + (-1 * %a) + %b)`, and people `b - a - 1`.
    fn written_sum(terms: &[Self], name: &impl Fn(&Self) -> Option<String>) -> Option<String> {
        let is_negative = |term: &Self| match term {
            Self::Constant(number) => *number < 0,
            Self::Operation(Operator::Multiply, all) => matches!(all[0], Self::Constant(..0)),
            _ => false,
        };
        let mut terms = Vec::from_iter(terms);
        terms.sort_by_key(|term| (is_negative(term), matches!(term, Self::Constant(_))));
        let mut sum = String::new();
        for term in terms {
            let words = match is_negative(term) {
                true => Self::Constant(0).plus(-1, term)?,
                false => term.clone(),
            };
            sum += match (is_negative(term), sum.is_empty()) {
                (true, true) => "-",
                (true, false) => " - ",
                (false, true) => "",
                (false, false) => " + ",
            };
            match words {
                Self::Operation(Operator::Add | Operator::And, _) => {
                    sum += &format!("({})", words.written(name)?)
                }
                _ => sum += &words.written(name)?,
            }
        }
        Some(sum)
    }
}

/// With the IR's names, and recurrences as LLVM writes them.
impl fmt::Display for Scev {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = |leaf: &Self| match leaf {
            Self::Recurrence { terms, header } => {
                let terms = Vec::from_iter(terms.iter().map(Self::to_string));
                Some(format!("{{{}}}<%{header}>", terms.join(",+,")))
            }
            Self::Value(name) => Some(name.clone()),
            _ => None,
        };
        f.write_str(&self.written(&name).unwrap_or_default())
    }
}
