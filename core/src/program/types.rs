//! Types, with their places in registers and in memory. Memory is little-endian.

use std::rc::Rc;

use super::FloatFormat;

/// A type that the machine computes with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Scalar {
    /// With its width. A boolean has one bit.
    Integer(u32),
    /// With its format.
    Float(FloatFormat),
    /// With its width, which is at most 64.
    Pointer(u32),
}

impl Scalar {
    /// The result of a comparison.
    pub const BOOL: Self = Self::Integer(1);

    /// Its width.
    pub fn bits(self) -> u32 {
        match self {
            Self::Integer(bits) | Self::Pointer(bits) => bits,
            Self::Float(format) => format.bits(),
        }
    }

    /// What a store of it writes.
    pub fn bytes(self) -> u64 {
        self.bits().div_ceil(8).into()
    }

    /// The registers that it takes.
    pub fn words(self) -> u32 {
        self.bits().div_ceil(64)
    }
}

/// The type of a value, or of an object.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Type {
    /// One number or pointer.
    Scalar(Scalar),
    /// A vector or an array.
    Sequence {
        /// What it holds.
        element: Rc<Type>,
        /// How many.
        count: u64,
        /// The distance between them in memory.
        stride: u64,
    },
    /// A struct.
    Record {
        /// Each field, with its offset.
        fields: Rc<[(u64, Type)]>,
        /// Its size, with the padding at its end.
        bytes: u64,
    },
}

impl From<Scalar> for Type {
    fn from(scalar: Scalar) -> Self {
        Self::Scalar(scalar)
    }
}

impl Type {
    /// The type of nothing.
    pub fn void() -> Self {
        Self::record([])
    }

    /// Elements with no gaps between them.
    pub fn sequence(element: impl Into<Self>, count: u64) -> Self {
        let element = Rc::new(element.into());
        Self::Sequence { stride: element.bytes(), element, count }
    }

    /// Fields with no gaps between them.
    pub fn record(fields: impl IntoIterator<Item = Self>) -> Self {
        let mut bytes = 0_u64;
        let place = |field: Self| {
            let offset = bytes;
            bytes = bytes.saturating_add(field.bytes());
            (offset, field)
        };
        Self::Record { fields: fields.into_iter().map(place).collect(), bytes }
    }

    /// Its size in memory.
    pub fn bytes(&self) -> u64 {
        match *self {
            Self::Scalar(scalar) => scalar.bytes(),
            Self::Sequence { count, stride, .. } => count.saturating_mul(stride),
            Self::Record { bytes, .. } => bytes,
        }
    }

    /// The registers that it takes.
    pub fn words(&self) -> u32 {
        match self {
            Self::Scalar(scalar) => scalar.words(),
            Self::Sequence { element, count, .. } => {
                element.words().saturating_mul((*count).try_into().unwrap_or(u32::MAX))
            }
            Self::Record { fields, .. } => {
                fields.iter().fold(0, |words, (_, field)| words.saturating_add(field.words()))
            }
        }
    }

    /// The type itself, or the innermost element of a sequence.
    pub fn lane(&self) -> Option<Scalar> {
        match self {
            Self::Scalar(scalar) => Some(*scalar),
            Self::Sequence { element, .. } => element.lane(),
            Self::Record { .. } => None,
        }
    }

    /// The same shape, with other elements.
    pub fn with_lane(&self, lane: Scalar) -> Self {
        match self {
            Self::Sequence { element, count, .. } => {
                Self::sequence(element.with_lane(lane), *count)
            }
            _ => lane.into(),
        }
    }

    /// An element or a field, and its offset in memory.
    pub fn part(&self, index: usize) -> Option<(u64, &Self)> {
        match self {
            Self::Sequence { element, count, stride } if (index as u64) < *count => {
                Some((stride.saturating_mul(index as u64), element))
            }
            Self::Record { fields, .. } => fields.get(index).map(|(offset, ty)| (*offset, ty)),
            _ => None,
        }
    }

    /// The same, with the number of registers before it.
    pub(super) fn part_in_registers(&self, index: usize) -> Option<(&Self, u32)> {
        let (_, part) = self.part(index)?;
        let before = match self {
            Self::Record { fields, .. } => fields[..index].iter().map(|it| it.1.words()).sum(),
            _ => part.words() * index as u32,
        };
        Some((part, before))
    }

    /// Visits each scalar in the order of the registers, with its offset in memory from `start`.
    pub fn for_each_scalar(&self, start: u64, visit: &mut impl FnMut(u64, Scalar)) {
        match self {
            Self::Scalar(scalar) => visit(start, *scalar),
            Self::Sequence { element, .. } if element.words() == 0 => {}
            _ => {
                for (offset, part) in (0..).map_while(|index| self.part(index)) {
                    part.for_each_scalar(start + offset, visit);
                }
            }
        }
    }
}
