//! What is selected. It is held as spans of the IR's text, which mean the same in the page, in
//! the worker and in a link.

use serde::{Deserialize, Serialize};

use crate::ir::{Block, Ir, Op};
use crate::text::Span;

/// Up to two things, each by the [`Target::span`] that it has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Selection {
    /// What the inspector is about.
    pub first: Option<Span>,
    /// What it is compared with.
    pub second: Option<Span>,
}

impl Selection {
    /// Its spans, in order.
    pub fn spans(self) -> impl Iterator<Item = Span> {
        self.first.into_iter().chain(self.second)
    }

    /// With `span` as the second thing; or without it, if it was selected already.
    pub fn toggled(self, span: Span) -> Self {
        if self.spans().any(|each| each == span) {
            self.spans().filter(|&each| each != span).collect()
        } else {
            self.first.into_iter().chain([span]).collect()
        }
    }
}

impl FromIterator<Span> for Selection {
    fn from_iter<T: IntoIterator<Item = Span>>(spans: T) -> Self {
        let mut spans = spans.into_iter();
        Self { first: spans.next(), second: spans.next() }
    }
}

/// Something that can be selected.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    /// An operation.
    Op(Op),
    /// A block, by its label.
    Block(Block),
}

impl Target {
    /// Where it is written.
    pub fn span(self, ir: &Ir) -> Span {
        match self {
            Self::Op(op) => ir.op_span(op),
            Self::Block(block) => ir.block_span(block),
        }
    }

    /// The operation, if it is one.
    pub fn op(self) -> Option<Op> {
        match self {
            Self::Op(op) => Some(op),
            Self::Block(_) => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn toggling_adds_replaces_and_removes() {
        let [a, b, c] = [1, 2, 3].map(|at| Span::new(at, at + 1));
        let after = |spans: &[Span]| {
            let toggled = spans.iter().copied().fold(Selection::default(), Selection::toggled);
            toggled.spans().collect::<Vec<_>>()
        };
        assert_eq!(after(&[a, b]), [a, b]);
        assert_eq!(after(&[a, b, c]), [a, c]);
        assert_eq!(after(&[a, b, a]), [b]);
    }
}
