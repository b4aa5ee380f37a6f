//! Values that are known before a program runs.

use num_bigint::BigInt;
use smallvec::{SmallVec, smallvec};

use super::{FloatFormat, Scalar, Type, Word};

/// A value. Its type is kept beside it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Constant {
    /// Every register of it holds this word: 0, poison or an undefined value.
    Filled(Word),
    /// A scalar.
    Scalar(SmallVec<[Word; 2]>),
    /// An array of bytes.
    Bytes(Vec<u8>),
    /// Each element or field.
    Parts(Vec<Constant>),
}

impl From<Word> for Constant {
    fn from(word: Word) -> Self {
        Self::Scalar(smallvec![word])
    }
}

impl Constant {
    /// Zero, of any type.
    pub const ZERO: Self = Self::Filled(Word::plain(0));

    /// The lowest `bits` of an integer.
    pub fn integer(number: impl Into<BigInt>, bits: u32) -> Self {
        let wrapped = number.into() & ((BigInt::from(1) << bits) - 1_u8);
        let digits = wrapped.iter_u64_digits().chain(std::iter::repeat(0));
        Self::Scalar(digits.take(bits.div_ceil(64) as usize).map(Word::plain).collect())
    }

    /// The nearest number of a format.
    pub fn float(number: f64, format: FloatFormat) -> Self {
        Self::integer(format.round(number), format.bits())
    }

    /// The lowest word of a scalar.
    pub fn word(&self) -> Option<Word> {
        match self {
            Self::Filled(word) => Some(*word),
            Self::Scalar(words) => words.first().copied(),
            Self::Bytes(_) | Self::Parts(_) => None,
        }
    }

    /// Appends its registers. What is missing is 0.
    pub fn flatten(&self, ty: &Type, words: &mut Vec<Word>) {
        let end = words.len() + ty.words() as usize;
        match self {
            Self::Filled(word) => words.resize(end, *word),
            Self::Scalar(own) => words.extend(own),
            Self::Bytes(bytes) => words.extend(bytes.iter().map(|&byte| Word::plain(byte.into()))),
            Self::Parts(parts) => {
                for (part, (_, ty)) in parts.iter().zip((0..).map_while(|index| ty.part(index))) {
                    part.flatten(ty, words);
                }
            }
        }
        words.resize(end, Word::default());
    }

    /// Visits each scalar that is not [filled](Self::Filled), with its offset from `start`.
    pub fn for_each_scalar(
        &self,
        ty: &Type,
        start: u64,
        visit: &mut impl FnMut(u64, Scalar, &[Word]),
    ) {
        match (self, ty) {
            (Self::Scalar(words), &Type::Scalar(scalar)) => visit(start, scalar, words),
            (Self::Bytes(bytes), _) => {
                for (offset, &byte) in (0..ty.bytes()).zip(bytes) {
                    visit(start + offset, Scalar::Integer(8), &[Word::plain(byte.into())]);
                }
            }
            (Self::Parts(parts), _) => {
                let places = (0..).map_while(|index| ty.part(index));
                for (part, (offset, ty)) in parts.iter().zip(places) {
                    part.for_each_scalar(ty, start + offset, visit);
                }
            }
            _ => {}
        }
    }
}
