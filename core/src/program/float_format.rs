//! The formats of floating-point numbers, and exact conversions between them.

use rustc_apfloat::ieee::{BFloat, Double, Half, Quad, Single, X87DoubleExtended};
use rustc_apfloat::{Float, FloatConvert};

/// How a floating-point number is stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FloatFormat {
    /// IEEE 754's binary16.
    Half,
    /// The upper half of a single.
    Brain,
    /// binary32.
    Single,
    /// binary64.
    Double,
    /// The 80 bits of the x87.
    Extended,
    /// binary128.
    Quad,
}

impl FloatFormat {
    /// Its width.
    pub fn bits(self) -> u32 {
        match self {
            Self::Half | Self::Brain => 16,
            Self::Single => 32,
            Self::Double => 64,
            Self::Extended => 80,
            Self::Quad => 128,
        }
    }

    /// The nearest double to the number with these bits.
    #[inline]
    pub fn to_f64(self, bits: u128) -> f64 {
        match self {
            Self::Single => f32::from_bits(bits as u32).into(),
            Self::Double => f64::from_bits(bits as u64),
            _ => f64::from_bits(Self::Double.narrow(self.widen(bits)) as u64),
        }
    }

    /// The bits of the nearest number of this format.
    #[inline]
    pub fn round(self, number: f64) -> u128 {
        match self {
            Self::Single => (number as f32).to_bits().into(),
            Self::Double => number.to_bits().into(),
            _ => self.narrow(Self::Double.widen(number.to_bits().into())),
        }
    }

    /// The same number as a quad, which holds those of every format.
    pub(crate) fn widen(self, bits: u128) -> Quad {
        fn widen<Narrow: FloatConvert<Quad>>(bits: u128) -> Quad {
            Narrow::from_bits(bits).convert(&mut false).value
        }
        match self {
            Self::Half => widen::<Half>(bits),
            Self::Brain => widen::<BFloat>(bits),
            Self::Single => widen::<Single>(bits),
            Self::Double => widen::<Double>(bits),
            Self::Extended => widen::<X87DoubleExtended>(bits),
            Self::Quad => Quad::from_bits(bits),
        }
    }

    /// The bits of the number of this format that is nearest to a quad.
    pub(crate) fn narrow(self, number: Quad) -> u128 {
        fn narrow<Narrow: Float>(number: Quad) -> u128
        where
            Quad: FloatConvert<Narrow>,
        {
            number.convert(&mut false).value.to_bits()
        }
        match self {
            Self::Half => narrow::<Half>(number),
            Self::Brain => narrow::<BFloat>(number),
            Self::Single => narrow::<Single>(number),
            Self::Double => narrow::<Double>(number),
            Self::Extended => narrow::<X87DoubleExtended>(number),
            Self::Quad => number.to_bits(),
        }
    }
}
