//! The instructions of `GLSL.std.450` that keep a vector in one scalar, first component lowest.

use super::floats::Floats;
use crate::program::action::{Flags, FloatOp, Sign};
use crate::program::builder::{Builder, Lowered, Unsupported};
use crate::program::{FloatFormat, Operand, Scalar, Type};

/// How each component is kept.
#[derive(Clone, Copy)]
pub enum Packing {
    /// As an integer of so many bits, whose greatest value stands for 1.
    Normalised(Sign, u32),
    /// As this scalar.
    Plain(Scalar),
}

impl Packing {
    /// The one with a name such as `unorm4x8`.
    pub fn named(name: &str) -> Option<Self> {
        Some(match name {
            "snorm4x8" => Self::Normalised(Sign::Signed, 8),
            "unorm4x8" => Self::Normalised(Sign::Unsigned, 8),
            "snorm2x16" => Self::Normalised(Sign::Signed, 16),
            "unorm2x16" => Self::Normalised(Sign::Unsigned, 16),
            "half2x16" => Self::Plain(Scalar::Float(FloatFormat::Half)),
            "double2x32" => Self::Plain(Scalar::Integer(32)),
            _ => return None,
        })
    }

    fn component(self) -> (Sign, Scalar) {
        match self {
            Self::Normalised(sign, bits) => (sign, Scalar::Integer(bits)),
            Self::Plain(scalar) => (Sign::Unsigned, scalar),
        }
    }

    /// The least number, and the integer that stands for 1.
    fn range(self) -> Option<(f64, f64)> {
        match self {
            Self::Normalised(Sign::Signed, bits) => Some((-1.0, ((1 << (bits - 1)) - 1).into())),
            Self::Normalised(Sign::Unsigned, bits) => Some((0.0, ((1 << bits) - 1).into())),
            Self::Plain(_) => None,
        }
    }

    pub fn pack(self, builder: &mut Builder, vector: &Operand, ty: Type) -> Lowered {
        let ((sign, component), mut vector) = (self.component(), vector.clone());
        if let Some((least, one)) = self.range() {
            let mut floats = Floats(builder);
            vector = floats.saturate(&vector, least)?;
            vector = floats.with_number(FloatOp::Multiply, &vector, one)?;
            vector = floats.call("roundeven", &[&vector])?;
        }
        let components = builder.convert(sign, Flags::empty(), &vector, component)?;
        builder.bitcast(&components, ty)
    }

    pub fn unpack(self, builder: &mut Builder, packed: &Operand, ty: &Type) -> Lowered {
        let (sign, component) = self.component();
        let components = builder.bitcast(packed, ty.with_lane(component))?;
        let vector = builder.convert(
            sign,
            Flags::empty(),
            &components,
            ty.lane().ok_or(Unsupported::ILL_TYPED)?,
        )?;
        let Some((least, one)) = self.range() else { return Ok(vector) };
        let scaled = Floats(builder).with_number(FloatOp::Divide, &vector, one)?;
        Floats(builder).saturate(&scaled, least)
    }
}
