//! The intrinsics that belong to no target.

use super::calls::Intrinsic;
use super::function::Body;
use super::instructions::{float_op, integer_op};
use crate::program::action::{
    Action, Flags, FloatOp, Growing, IntegerOp, Manner, Relation, Sign, Stop,
};
use crate::program::builder::{Builder, Lowered, Unsupported};
use crate::program::{Operand, Scalar, Type};

/// Whether an intrinsic only tells the optimiser or the debugger something.
pub fn is_annotation(name: &str) -> bool {
    let prefixes = [
        "experimental.noalias.",
        "invariant.",
        "prefetch",
        "donothing",
        "sideeffect",
        "var.annotation",
        "fake.use",
        "va_end",
        "pseudoprobe",
    ];
    prefixes.iter().any(|prefix| name.starts_with(prefix))
}

impl Body<'_, '_> {
    /// Gives nothing for one that is not known.
    pub fn intrinsic(&mut self, call: &Intrinsic) -> Lowered<Option<Operand>> {
        let builder = &mut self.module.builder;
        for family in [integers, memory, hints, vectors] {
            if let Some(result) = family(builder, call)? {
                return Ok(Some(result));
            }
        }
        match floats(builder, call, self.fuses)? {
            Some(result) => Ok(Some(result)),
            None => self.gpu_intrinsic(call),
        }
    }
}

/// The sign and the operation in a name such as `sadd`.
fn growing(name: &str) -> Option<(Growing, Sign)> {
    let (sign, op) = name.split_at_checked(1)?;
    let Some(IntegerOp::Wrapping(op)) = integer_op(op) else { return None };
    Some((op, if sign == "s" { Sign::Signed } else { Sign::Unsigned }))
}

fn integers(builder: &mut Builder, call: &Intrinsic) -> Lowered<Option<Operand>> {
    let promised = |builder: &Builder, flag: &Operand, flags| {
        if builder.known(flag).is_some_and(|it| it.bits != 0) { flags } else { Flags::empty() }
    };
    Ok(Some(match (call.name, call.arguments) {
        ([name @ ("smin" | "smax" | "umin" | "umax"), ..], [a, b])
            if let Some(op) = integer_op(name) =>
        {
            builder.plain(op, a, b)?
        }
        (["abs", ..], [a, flag]) => builder.integer(
            IntegerOp::Absolute,
            promised(builder, flag, Flags::NO_SIGNED_WRAP),
            a,
            a,
        )?,
        (["ctlz", ..], [a, flag]) => builder.integer(
            IntegerOp::LeadingZeros,
            promised(builder, flag, Flags::NON_ZERO),
            a,
            a,
        )?,
        (["cttz", ..], [a, flag]) => builder.integer(
            IntegerOp::TrailingZeros,
            promised(builder, flag, Flags::NON_ZERO),
            a,
            a,
        )?,
        (["ctpop", ..], [a]) => builder.plain(IntegerOp::CountOnes, a, a)?,
        (["bswap", ..], [a]) => builder.plain(IntegerOp::Reverse(8), a, a)?,
        (["bitreverse", ..], [a]) => builder.plain(IntegerOp::Reverse(1), a, a)?,
        ([name @ ("fshl" | "fshr"), ..], [high, low, by]) => {
            funnel_shift(builder, *name == "fshl", high, low, by)?
        }
        ([name, "sat", ..], [a, b]) if let Some((op, sign)) = growing(name) => {
            builder.plain(IntegerOp::Saturating(op, sign), a, b)?
        }
        ([name, "with", "overflow", ..], [a, b]) if let Some((op, sign)) = growing(name) => {
            let parts = [
                builder.plain(IntegerOp::Wrapping(op), a, b)?,
                builder.plain(IntegerOp::Overflows(op, sign), a, b)?,
            ];
            builder.compose(call.result.clone(), &parts)?
        }
        ([name @ ("scmp" | "ucmp"), ..], [a, b]) => {
            let sign = if *name == "scmp" { Sign::Signed } else { Sign::Unsigned };
            let lane = call.result.lane().ok_or(Unsupported::ILL_TYPED)?;
            let mut holds = |relation| {
                let holds = builder.plain(IntegerOp::Compare(relation, sign), a, b)?;
                builder.resize(Sign::Unsigned, &holds, lane.bits())
            };
            let (above, below) = (holds(Relation::GREATER)?, holds(Relation::LESS)?);
            builder.plain(IntegerOp::SUBTRACT, &above, &below)?
        }
        _ => return Ok(None),
    }))
}

/// The side that is shifted out is shifted in two goes, since one may be by the whole width.
fn funnel_shift(
    builder: &mut Builder,
    is_left: bool,
    high: &Operand,
    low: &Operand,
    by: &Operand,
) -> Lowered {
    let bits = i64::from(high.ty.lane().ok_or(Unsupported::ILL_TYPED)?.bits());
    let (left, right) = (IntegerOp::SHIFT_LEFT, IntegerOp::ShiftRight(Sign::Unsigned));
    let ((toward, kept), (away, other)) =
        if is_left { ((left, high), (right, low)) } else { ((right, low), (left, high)) };
    let by = builder.with_number(IntegerOp::Remainder(Sign::Unsigned), by, bits)?;
    let last = builder.number(by.ty.clone(), bits - 1)?;
    let rest = builder.plain(IntegerOp::SUBTRACT, &last, &by)?;
    let (kept, other) = (builder.plain(toward, kept, &by)?, builder.with_number(away, other, 1)?);
    let other = builder.plain(away, &other, &rest)?;
    builder.plain(IntegerOp::Or, &kept, &other)
}

fn floats(builder: &mut Builder, call: &Intrinsic, fuses: bool) -> Lowered<Option<Operand>> {
    let (flags, lane) = (call.flags, call.result.lane().unwrap_or(Scalar::BOOL));
    Ok(Some(match (call.name, call.arguments) {
        (["fmuladd", ..], [a, b, c]) if fuses => {
            builder.float(FloatOp::MultiplyAdd, flags, &[a, b, c])?
        }
        (["fmuladd", ..], [a, b, c]) => {
            let product = builder.float(FloatOp::Multiply, flags, &[a, b])?;
            builder.float(FloatOp::Add, flags, &[&product, c])?
        }
        (["is", "fpclass", ..], [a, classes]) if let Some(classes) = builder.known(classes) => {
            builder.float(FloatOp::Classify(classes.bits as u16), flags, &[a])?
        }
        (["fptosi", "sat", ..], [a]) => builder.convert(Sign::Signed, Flags::SATURATES, a, lane)?,
        (["fptoui", "sat", ..], [a]) => {
            builder.convert(Sign::Unsigned, Flags::SATURATES, a, lane)?
        }
        ([name @ ("lround" | "llround" | "lrint" | "llrint"), ..], [a])
            if let Some(op) = FloatOp::named(name.trim_start_matches('l')) =>
        {
            let whole = builder.float(op, flags, &[a])?;
            builder.convert(Sign::Signed, Flags::SATURATES, &whole, lane)?
        }
        ([name @ ("powi" | "ldexp"), ..], [a, power])
            if let Some(op) = FloatOp::named(name.trim_end_matches('i')) =>
        {
            let power = builder.convert(Sign::Signed, Flags::empty(), power, lane)?;
            let power = builder.splat(a.ty.clone(), &power)?;
            builder.float(op, flags, &[a, &power])?
        }
        (["modf", ..], [a]) if let Some(whole) = FloatOp::named("trunc") => {
            let parts = [FloatOp::FRACTION, whole].map(|op| builder.float(op, flags, &[a]));
            builder
                .compose(call.result.clone(), &parts.into_iter().collect::<Lowered<Vec<_>>>()?)?
        }
        (["sincos", ..], [a]) => {
            let ops = ["sin", "cos"].into_iter().filter_map(FloatOp::named);
            let parts =
                ops.map(|op| builder.float(op, flags, &[a])).collect::<Lowered<Vec<_>>>()?;
            builder.compose(call.result.clone(), &parts)?
        }
        (["frexp", ..], [a]) => {
            let mantissa = builder.float(FloatOp::MANTISSA, flags, &[a])?;
            let exponent = builder.float(FloatOp::EXPONENT, flags, &[a])?;
            let exponent = builder.convert(Sign::Signed, flags, &exponent, Scalar::Integer(32))?;
            builder.compose(call.result.clone(), &[mantissa, exponent])?
        }
        (["canonicalize" | "arithmetic", ..], [a]) => a.clone(),
        ([name, ..], [_, ..]) if let Some(op) = float_op(name).or_else(|| FloatOp::named(name)) => {
            builder.float(op, flags, &Vec::from_iter(call.arguments))?
        }
        _ => return Ok(None),
    }))
}

fn memory(builder: &mut Builder, call: &Intrinsic) -> Lowered<Option<Operand>> {
    let (result, abi) = (builder.fresh(call.result.clone())?, builder.abi());
    match (call.name, call.arguments) {
        ([name @ ("memcpy" | "memmove" | "memset"), ..], [operands @ .., _]) => {
            builder.call_named(&format!("llvm.{name}"), operands, Type::void())?;
        }
        (["lifetime", edge, ..], [.., pointer]) => {
            builder.emit(Action::Lifetime { pointer: pointer.single()?, starts: *edge == "start" });
        }
        (["stacksave", ..], []) => builder.emit(Action::SaveStack { to: result.single()? }),
        (["stackrestore", ..], [token]) => {
            builder.emit(Action::RestoreStack { from: token.single()? })
        }
        (["va_start", ..], [list]) => start_list(builder, list)?,
        (["va_copy", ..], [to, from]) => {
            let bytes = abi
                .argument_pointer
                .map_or((abi.pointer_bits / 8).into(), |it| if it == 0 { 32 } else { 24 });
            let bytes = builder.number(Scalar::Integer(64), bytes)?;
            builder.call_named("llvm.memcpy", &[to.clone(), from.clone(), bytes], Type::void())?;
        }
        (["load", "relative", ..], [table, offset]) => {
            let entry = builder.offset(table, Some((offset, 1)), 0, Flags::empty())?;
            let distance = builder.load(&entry, Scalar::Integer(32), Manner::default())?;
            // What it reaches is another object, so the table's provenance is dropped.
            let start =
                builder.convert(Sign::Unsigned, Flags::empty(), table, builder.pointer_type())?;
            return builder.offset(&start, Some((&distance, 1)), 0, Flags::empty()).map(Some);
        }
        (["ptrmask", ..], [pointer, mask]) => {
            let address = builder.resize(
                Sign::Unsigned,
                pointer,
                mask.ty.lane().ok_or(Unsupported::ILL_TYPED)?.bits(),
            )?;
            let masked = builder.plain(IntegerOp::And, &address, mask)?;
            let distance = builder.plain(IntegerOp::SUBTRACT, &masked, &address)?;
            return builder.offset(pointer, Some((&distance, 1)), 0, Flags::empty()).map(Some);
        }
        _ => return Ok(None),
    }
    Ok(Some(result))
}

/// Fills a `va_list` so that it says that no argument is left in a register.
fn start_list(builder: &mut Builder, list: &Operand) -> Lowered<()> {
    let (area, place) = (builder.fresh(builder.pointer_type())?, builder.abi().argument_pointer);
    builder.emit(Action::VariableArguments { to: area.at });
    builder.store_at(list, place.unwrap_or(0) as i64, &area)?;
    let offsets: &[_] = match place {
        None => &[],
        Some(0) => &[(24, 0), (28, 0)],
        Some(_) => &[(0, 48), (4, 176)],
    };
    offsets.iter().try_for_each(|&(field, offset)| {
        let offset = builder.number(Scalar::Integer(32), offset)?;
        builder.store_at(list, field, &offset)
    })
}

fn hints(builder: &mut Builder, call: &Intrinsic) -> Lowered<Option<Operand>> {
    let result = call.result.clone();
    Ok(Some(match (call.name, call.arguments) {
        (
            ["expect" | "annotation" | "ptr" | "launder" | "strip" | "threadlocal" | "ssa", ..],
            [value, ..],
        ) => value.clone(),
        (["assume"], [condition]) => {
            builder.ensure(condition, Stop::Undefined("what it assumes is false"))?;
            condition.clone()
        }
        (["trap" | "debugtrap" | "ubsantrap"], _) => {
            builder.stop(Stop::Abort("it traps".into()));
            builder.fresh(result)?
        }
        (["is", "constant", ..], _) => builder.number(result, 0)?,
        (["objectsize", ..], [_, wants_least, ..]) => builder.number(
            result,
            if builder.known(wants_least).is_some_and(|it| it.bits != 0) { 0 } else { -1 },
        )?,
        (["eh", "typeid", "for", ..], [ty]) => builder.resize(Sign::Unsigned, ty, 32)?,
        _ => return Ok(None),
    }))
}

fn vectors(builder: &mut Builder, call: &Intrinsic) -> Lowered<Option<Operand>> {
    let flags = call.flags;
    Ok(Some(match (call.name, call.arguments) {
        (["vector", "reduce", name, ..], [vector]) if let Some(op) = integer_op(name) => {
            builder.reduce(None, vector, |builder, a, b| builder.plain(op, a, b))?
        }
        (["vector", "reduce", name, ..], [start @ .., vector]) if let Some(op) = float_op(name) => {
            builder
                .reduce(start.first(), vector, |builder, a, b| builder.float(op, flags, &[a, b]))?
        }
        (["vector", "reverse", ..], [vector]) => builder
            .compose(call.result.clone(), &Vec::from_iter(vector.parts().into_iter().rev()))?,
        // Before LLVM 22, an alignment is among the arguments.
        (["masked", "load" | "gather", ..], [pointers, .., mask, otherwise]) => {
            let result = builder.copy(otherwise)?;
            each_lane(builder, pointers, mask, &result, |builder, pointer, lane| {
                let loaded = builder.load(pointer, lane.ty.clone(), Manner::default())?;
                builder.assign(lane, &loaded)
            })?;
            result
        }
        (["masked", "store" | "scatter", ..], [value, pointers, .., mask]) => {
            each_lane(builder, pointers, mask, value, |builder, pointer, lane| {
                builder.store(pointer, lane, Manner::default())
            })?;
            value.clone()
        }
        _ => return Ok(None),
    }))
}

/// Does something with the address of each lane that a mask has on. `pointers` is one, or one for each.
fn each_lane(
    builder: &mut Builder,
    pointers: &Operand,
    mask: &Operand,
    vector: &Operand,
    access: impl Fn(&mut Builder, &Operand, &Operand) -> Lowered<()>,
) -> Lowered<()> {
    for (index, (lane, is_on)) in vector.parts().iter().zip(mask.parts()).enumerate() {
        builder.when(&is_on, |builder| {
            let pointer = match pointers.part(index) {
                Some(own) => own,
                None => builder.offset(
                    pointers,
                    None,
                    index as i64 * lane.ty.bytes() as i64,
                    Flags::empty(),
                )?,
            };
            access(builder, &pointer, lane)
        })?;
    }
    Ok(())
}
