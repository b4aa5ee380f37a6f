//! `GLSL.std.450` and `OpenCL.std`. Where their instructions have one name, they do the same.

use std::f64::consts::PI;

use super::arithmetic::{merge_bits, width};
use super::composites::{determinant, inverse};
use super::floats::Floats;
use super::packing::Packing;
use super::{Lowering, Operation};
use crate::formats::spirv::instruction::Instruction;
use crate::program::action::Sign::{self, Signed, Unsigned};
use crate::program::action::{Flags, FloatOp, Growing, IntegerOp, Manner, Relation};
use crate::program::builder::{Builder, Lowered, Unsupported};
use crate::program::{Operand, Type};

/// An instruction's name in lower case, without the prefix of a quicker form and without `_`.
fn plain_name(name: &str) -> String {
    let exact = ["native_", "half_", "fast_"].iter().find_map(|prefix| name.strip_prefix(prefix));
    exact.unwrap_or(name).to_ascii_lowercase().replace('_', "")
}

impl<'a> Lowering<'a> {
    pub(super) fn extended(&mut self, operation: &Operation<'a>) -> Lowered<Option<Operand>> {
        let set = self
            .source
            .definition(operation.word(0)?)
            .and_then(Instruction::string)
            .unwrap_or_default();
        let name = match operation.instruction.extended() {
            _ if set.starts_with("NonSemantic.") => return Ok(None),
            Some(("GLSL.std.450" | "OpenCL.std", entry)) => plain_name(entry.name),
            _ => {
                return Err(Unsupported(
                    format!("an instruction of {}", crate::text::quoted(&set)).into(),
                ));
            }
        };
        let ids = Vec::from_iter(operation.instruction.in_ids().skip(1));
        let (operands, ty) = (self.operands(&ids)?, operation.ty.clone());
        let builder = &mut self.builder;
        Ok(Some(match (&name[..], &operands[..]) {
            ("prefetch", _) => return Ok(None),
            ("vloadn", [index, base]) => {
                let address = builder.offset(base, Some((index, ty.bytes())), 0, Flags::empty())?;
                builder.load(&address, ty, Manner::default())?
            }
            ("vstoren", [vector, index, base]) => {
                let address =
                    builder.offset(base, Some((index, vector.ty.bytes())), 0, Flags::empty())?;
                return builder.store(&address, vector, Manner::default()).map(|()| None);
            }
            (_, [value, _]) if let Some([first, second]) = two_results(builder, &name, value)? => {
                self.store(ids[1], &second)?;
                first
            }
            (_, [value]) if let Some(name) = name.strip_suffix("struct") => {
                let results =
                    two_results(builder, name, value)?.ok_or_else(|| operation.unknown())?;
                builder.compose(ty, &results)?
            }
            (_, [vector])
                if let Some(packing) = name.strip_prefix("pack").and_then(Packing::named) =>
            {
                packing.pack(builder, vector, ty)?
            }
            (_, [packed])
                if let Some(packing) = name.strip_prefix("unpack").and_then(Packing::named) =>
            {
                packing.unpack(builder, packed, &ty)?
            }
            (name, operands) => {
                let result = of_floats(builder, name, operands)
                    .or_else(|| of_integers(builder, name, operands, ty));
                result.ok_or_else(|| operation.unknown())??
            }
        }))
    }
}

/// The functions whose second result goes through a pointer, or into a struct.
fn two_results(
    builder: &mut Builder,
    name: &str,
    value: &Operand,
) -> Lowered<Option<[Operand; 2]>> {
    let mut floats = Floats(builder);
    Ok(Some(match name {
        "modf" => floats.split("trunc", value)?,
        "fract" => floats.split("floor", value)?,
        "frexp" => floats.significand(value)?,
        "sincos" => [floats.call("sin", &[value])?, floats.call("cos", &[value])?],
        _ => return Ok(None),
    }))
}

fn of_floats(builder: &mut Builder, name: &str, operands: &[Operand]) -> Option<Lowered> {
    let (mut floats, all) = (Floats(builder), Vec::from_iter(operands));
    Some(match (name, operands) {
        ("inversesqrt", _) => floats.call("rsqrt", &all),
        ("nmin" | "fmincommon", _) => floats.call("fmin", &all),
        ("nmax" | "fmaxcommon", _) => floats.call("fmax", &all),
        ("mad", _) => floats.call("fma", &all),
        ("powr", _) => floats.call("pow", &all),
        ("divide", _) => floats.apply(FloatOp::Divide, &all),
        ("recip", [value]) => {
            floats.0.real(value, 1.0).and_then(|one| floats.apply(FloatOp::Divide, &[&one, value]))
        }
        ("ldexp" | "pown", [value, exponent]) => {
            let function = if name == "pown" { "pow" } else { name };
            floats
                .convert(Signed, exponent, value)
                .and_then(|exponent| floats.call(function, &[value, &exponent]))
        }
        ("fsign" | "sign", [value]) => floats.sign(value),
        ("fract", [value]) => floats.split("floor", value).map(|[fraction, _]| fraction),
        ("radians", [value]) => floats.with_number(FloatOp::Multiply, value, PI / 180.0),
        ("degrees", [value]) => floats.with_number(FloatOp::Multiply, value, 180.0 / PI),
        ("fclamp" | "nclamp", [value, low, high]) => floats.clamp(value, low, high),
        ("fmix" | "mix", [from, to, share]) => floats.mix(from, to, share),
        ("step", [edge, value]) => floats.step(edge, value),
        ("smoothstep", [low, high, value]) => floats.smooth_step(low, high, value),
        ("length", [vector]) => floats.length(vector),
        ("distance", [from, to]) => {
            floats.subtract(from, to).and_then(|between| floats.length(&between))
        }
        ("normalize", [vector]) => floats.normalise(vector),
        ("cross", [left, right]) => floats.cross(left, right),
        ("faceforward", [normal, incident, reference]) => {
            floats.face_forward(normal, incident, reference)
        }
        ("reflect", [incident, normal]) => floats.reflect(incident, normal),
        ("refract", [incident, normal, ratio]) => floats.refract(incident, normal, ratio),
        ("determinant", [matrix]) => determinant(builder, matrix),
        ("matrixinverse", [matrix]) => inverse(builder, matrix),
        _ => floats.apply(FloatOp::named(name)?, &all),
    })
}

fn of_integers(
    builder: &mut Builder,
    name: &str,
    operands: &[Operand],
    ty: Type,
) -> Option<Lowered> {
    Some(match (name, operands) {
        ("clz", [value]) => builder.plain(IntegerOp::LeadingZeros, value, value),
        ("ctz", [value]) => builder.plain(IntegerOp::TrailingZeros, value, value),
        ("popcount", [value]) => builder.plain(IntegerOp::CountOnes, value, value),
        ("findilsb", [value]) => lowest_bit(builder, value),
        ("findumsb", [value]) => highest_bit(builder, value, Unsigned),
        ("findsmsb", [value]) => highest_bit(builder, value, Signed),
        ("rotate", [value, places]) => rotate(builder, value, places),
        ("bitselect", [old, new, mask]) => merge_bits(builder, old, new, mask),
        // A vector's lanes are chosen by their highest bits.
        ("select", [no, yes, condition]) => {
            let relation = if let Type::Scalar(_) = ty { !Relation::EQUAL } else { Relation::LESS };
            let holds = builder.with_number(IntegerOp::Compare(relation, Signed), condition, 0);
            holds.and_then(|holds| builder.select(&holds, yes, no))
        }
        _ => match name.split_at_checked(1)? {
            ("s", name) => with_sign(builder, Signed, name, operands)?,
            ("u", name) => with_sign(builder, Unsigned, name, operands)?,
            _ => return None,
        },
    })
}

fn with_sign(
    builder: &mut Builder,
    sign: Sign,
    name: &str,
    operands: &[Operand],
) -> Option<Lowered> {
    let (least, greatest) = (IntegerOp::Minimum(sign), IntegerOp::Maximum(sign));
    Some(match (name, operands) {
        ("abs", [value]) if sign == Unsigned => Ok(value.clone()),
        ("abs", [value]) => builder.plain(IntegerOp::Absolute, value, value),
        ("sign", [value]) => builder
            .with_number(greatest, value, -1)
            .and_then(|raised| builder.with_number(least, &raised, 1)),
        ("min", [left, right]) => builder.plain(least, left, right),
        ("max", [left, right]) => builder.plain(greatest, left, right),
        ("clamp", [value, low, high]) => builder
            .plain(greatest, value, low)
            .and_then(|raised| builder.plain(least, &raised, high)),
        ("addsat", [left, right]) => {
            builder.plain(IntegerOp::Saturating(Growing::Add, sign), left, right)
        }
        ("subsat", [left, right]) => {
            builder.plain(IntegerOp::Saturating(Growing::Subtract, sign), left, right)
        }
        ("mulhi", [left, right]) => builder.wide_product(sign, left, right).map(|[_, high]| high),
        ("mul24", [left, right]) => builder.plain(IntegerOp::MULTIPLY, left, right),
        ("mad24", [left, right, more]) => builder
            .plain(IntegerOp::MULTIPLY, left, right)
            .and_then(|product| builder.plain(IntegerOp::ADD, &product, more)),
        _ => return None,
    })
}

/// The place of the lowest bit that is set, or -1.
fn lowest_bit(builder: &mut Builder, value: &Operand) -> Lowered {
    let (place, none) = (
        builder.plain(IntegerOp::TrailingZeros, value, value)?,
        builder.number(value.ty.clone(), -1)?,
    );
    let is_zero = builder.with_number(IntegerOp::EQUAL, value, 0)?;
    builder.select(&is_zero, &none, &place)
}

/// The place of the highest bit that is set, or for a negative number that is clear, or -1.
fn highest_bit(builder: &mut Builder, value: &Operand, sign: Sign) -> Lowered {
    let (top, mut value) = (i64::from(width(value)?) - 1, value.clone());
    if sign == Signed {
        let signs = builder.with_number(IntegerOp::ShiftRight(Signed), &value, top)?;
        value = builder.plain(IntegerOp::Xor, &value, &signs)?;
    }
    let (top, above) = (
        builder.number(value.ty.clone(), top)?,
        builder.plain(IntegerOp::LeadingZeros, &value, &value)?,
    );
    builder.plain(IntegerOp::SUBTRACT, &top, &above)
}

fn rotate(builder: &mut Builder, value: &Operand, places: &Operand) -> Lowered {
    let top = i64::from(width(value)?) - 1;
    let back = builder.with_number(IntegerOp::MULTIPLY, places, -1)?;
    let (up, down) = (
        builder.with_number(IntegerOp::And, places, top)?,
        builder.with_number(IntegerOp::And, &back, top)?,
    );
    let (high, low) = (
        builder.plain(IntegerOp::SHIFT_LEFT, value, &up)?,
        builder.plain(IntegerOp::ShiftRight(Unsigned), value, &down)?,
    );
    builder.plain(IntegerOp::Or, &high, &low)
}
