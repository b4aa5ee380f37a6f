//! SPIR-V's types, as the machine's.
//!
//! A value's type has no padding. In memory the same type is laid out as [`Layouts`] says.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use spirv::{AddressingModel, Op as Opcode};

use crate::formats::spirv::ids::Id;
use crate::formats::spirv::instruction::Instruction;
use crate::formats::spirv::layout::{ChainStep, Layouts, Place};
use crate::formats::spirv::program::Program;
use crate::program::builder::{Lowered, Unsupported};
use crate::program::{FloatFormat, Scalar, Type};

/// How deep types may nest, and how many a type may be made of.
const MOST_DEPTH: u32 = 12;
const MOST_PARTS: u32 = 1 << 12;

/// What a module declares before its functions.
pub struct Declarations<'a> {
    pub source: &'a Program,
    pub pointer_bits: u32,
    pub layouts: Layouts,
    /// The bits of each scalar constant.
    pub numbers: FxHashMap<Id, u64>,
    types: FxHashMap<Id, Lowered<Declared>>,
}

#[derive(Clone)]
struct Declared {
    ty: Type,
    depth: u32,
    parts: u32,
}

impl<'a> Declarations<'a> {
    /// Everything is declared before it is used, so one pass finds it all.
    pub fn new(source: &'a Program) -> Self {
        let pointer_bits = if source.addressing == AddressingModel::Physical32 { 32 } else { 64 };
        let (layouts, numbers, types) = Default::default();
        let mut all = Self { source, pointer_bits, layouts, numbers, types };
        for declaration in source.globals() {
            let is_forward = declaration.is(Opcode::TypeForwardPointer);
            let Some(id) = declaration.result().or(declaration.input(0).filter(|_| is_forward))
            else {
                continue;
            };
            if is_forward || declaration.is_type() {
                all.types.insert(id, all.declare(declaration));
            } else if let Some(number) = all.fold(declaration) {
                all.numbers.insert(id, number);
            }
        }
        all.layouts = Layouts::new(source, |length| all.numbers.get(&length).copied());
        all
    }

    fn declared(&self, id: Id) -> Lowered<&Declared> {
        self.types
            .get(&id)
            .ok_or(Unsupported("a type that is not declared".into()))?
            .as_ref()
            .map_err(Clone::clone)
    }

    fn declare(&self, declaration: &Instruction) -> Lowered<Declared> {
        let sequence = |of: Id, count: u64| match self.value_type(of)? {
            element if element.words() == 0 => {
                Err(Unsupported("an array of buffers, or of empty structs".into()))
            }
            element => Ok(Type::sequence(element, count)),
        };
        let (ty, inner): (Type, &[Id]) = match (declaration.opcode(), declaration.in_words()) {
            (Some(Opcode::TypeVoid), _) => (Type::void(), &[]),
            (Some(Opcode::TypeBool), _) => (Scalar::BOOL.into(), &[]),
            (Some(Opcode::TypeInt), &[bits @ 2..=64, _]) => (Scalar::Integer(bits).into(), &[]),
            (Some(Opcode::TypeFloat), [16]) => (Scalar::Float(FloatFormat::Half).into(), &[]),
            (Some(Opcode::TypeFloat), [16, 0]) => (Scalar::Float(FloatFormat::Brain).into(), &[]),
            (Some(Opcode::TypeFloat), [32]) => (Scalar::Float(FloatFormat::Single).into(), &[]),
            (Some(Opcode::TypeFloat), [64]) => (Scalar::Float(FloatFormat::Double).into(), &[]),
            (Some(Opcode::TypePointer | Opcode::TypeForwardPointer), _) => {
                (Scalar::Pointer(self.pointer_bits).into(), &[])
            }
            (Some(Opcode::TypeVector | Opcode::TypeMatrix), words @ &[of, count @ 1..=16]) => {
                (sequence(of, count.into())?, &words[..1])
            }
            (Some(Opcode::TypeRuntimeArray), words @ &[of]) => (sequence(of, 0)?, words),
            (Some(Opcode::TypeArray), words @ &[of, length]) => {
                let count = self.numbers.get(&length).filter(|&&count| count > 0);
                (
                    sequence(of, *count.ok_or(Unsupported("an array of this length".into()))?)?,
                    &words[..1],
                )
            }
            (Some(Opcode::TypeStruct), members) => {
                let fields: Vec<_> = members
                    .iter()
                    .map(|&member| self.value_type(member))
                    .collect::<Lowered<_>>()?;
                (Type::record(fields), members)
            }
            _ => {
                return Err(Unsupported(
                    format!("a value of the type `{}`", declaration.name()).into(),
                ));
            }
        };
        let (mut depth, mut parts) = (0, 1);
        for &part in inner {
            let part = self.declared(part)?;
            (depth, parts) = (depth.max(part.depth + 1), parts + part.parts);
        }
        if depth > MOST_DEPTH || parts > MOST_PARTS {
            return Err(Unsupported("a type with so many parts".into()));
        }
        Ok(Declared { ty, depth, parts })
    }

    pub fn value_type(&self, id: Id) -> Lowered<Type> {
        Ok(self.declared(id)?.ty.clone())
    }

    /// The element or member at an index, and its offset.
    pub fn part(&self, whole: Place, index: usize) -> Lowered<(Place, u64)> {
        match self.layouts.step(self.source, whole, Some(index as i64)) {
            (part, ChainStep::Member(offset)) => Ok((part, offset)),
            (part, ChainStep::Elements(stride)) => Ok((part, stride.saturating_mul(index as u64))),
            (_, ChainStep::Unknown) => Err(Unsupported::ILL_TYPED),
        }
    }

    /// The type of what is in a place. A row-major matrix is a sequence of its rows.
    pub fn stored_type(&self, place: Place) -> Lowered<Type> {
        self.laid_out(place, &self.declared(place.type_id)?.ty)
    }

    fn laid_out(&self, place: Place, ty: &Type) -> Lowered<Type> {
        match ty {
            Type::Scalar(_) => Ok(ty.clone()),
            Type::Sequence { element, count, .. } => {
                let (inner, stride) = self.part(place, 1)?;
                let (element, count) = (Rc::new(self.laid_out(inner, element)?), *count);
                match &*element {
                    Type::Sequence { element: scalar, count: rows, stride: apart }
                        if scalar.bytes() == stride
                            && *apart >= count.saturating_mul(stride)
                            && stride < element.bytes() =>
                    {
                        let row = Type::Sequence { element: scalar.clone(), count, stride };
                        Ok(Type::Sequence { element: Rc::new(row), count: *rows, stride: *apart })
                    }
                    _ if stride < element.bytes() => {
                        Err(Unsupported("an array whose elements overlap".into()))
                    }
                    _ => Ok(Type::Sequence { element, count, stride }),
                }
            }
            Type::Record { fields, .. } => {
                let (mut placed, mut bytes) =
                    (Vec::new(), self.layouts.padded(place.type_id).unwrap_or(0));
                for (index, (_, field)) in fields.iter().enumerate() {
                    let (member, offset) = self.part(place, index)?;
                    let field = self.laid_out(member, field)?;
                    bytes = bytes.max(offset.saturating_add(field.bytes()));
                    placed.push((offset, field));
                }
                if u64::from(ty.words()) > bytes {
                    return Err(Unsupported("a struct whose members overlap".into()));
                }
                Ok(Type::Record { fields: placed.into(), bytes })
            }
        }
    }

    /// The type of a whole object, with the padding at its end.
    pub fn object_type(&self, place: Place) -> Lowered<Type> {
        let ty = self.stored_type(place)?;
        Ok(padded(ty, self.layouts.padded(place.type_id).unwrap_or(0)))
    }
}

/// A type of at least this size. What is no struct is wrapped in one to make it so.
pub fn padded(ty: Type, bytes: u64) -> Type {
    match ty {
        _ if ty.bytes() >= bytes => ty,
        Type::Record { fields, .. } => Type::Record { fields, bytes },
        _ => Type::Record { fields: [(0, ty)].into(), bytes },
    }
}
