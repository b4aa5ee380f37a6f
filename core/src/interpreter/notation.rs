//! Values and types as text. [`arguments`](super::arguments) reads the same notation.

use num_bigint::BigInt;

use super::integers::Integer;
use super::memory::Origin;
use super::{Machine, arguments};
use crate::program::action::Sign;
use crate::program::{FloatFormat, ObjectId, Scalar, Space, Type, Word};

/// The most elements of a value that are written out.
const MOST_PARTS: usize = 64;

impl Scalar {
    /// Its name, such as `i32`, `f64` or `ptr`.
    pub fn name(self) -> String {
        match self {
            Self::Integer(bits) => format!("i{bits}"),
            Self::Float(FloatFormat::Brain) => "bf16".to_owned(),
            Self::Float(format) => format!("f{}", format.bits()),
            Self::Pointer(_) => "ptr".to_owned(),
        }
    }
}

impl Machine {
    /// A value as text. Integers are signed, and a pointer is its object and an offset in bytes.
    pub fn write_value(&self, ty: &Type, words: &[Word]) -> String {
        let (open, close) = match ty {
            Type::Scalar(scalar) => return self.write_scalar(*scalar, words),
            Type::Sequence { .. } => ('[', ']'),
            Type::Record { .. } => ('{', '}'),
        };
        let (mut rest, mut parts) = (words, Vec::new());
        for (_, part) in (0..MOST_PARTS).map_while(|index| ty.part(index)) {
            let own = rest.split_off(..part.words() as usize).unwrap_or_default();
            parts.push(self.write_value(part, own));
        }
        parts.extend(ty.part(MOST_PARTS).map(|_| "…".to_owned()));
        format!("{open}{}{close}", parts.join(", "))
    }

    fn write_scalar(&self, scalar: Scalar, words: &[Word]) -> String {
        let Some(&first) = words.first() else { return String::new() };
        match (first.mark.taint(), scalar) {
            (Some(taint), _) => if taint.cause.is_poison() { "poison" } else { "undef" }.to_owned(),
            (_, Scalar::Integer(1)) => (first.bits != 0).to_string(),
            (_, Scalar::Integer(bits)) => {
                BigInt::from_words(words).read_as(Sign::Signed, bits).to_string()
            }
            (_, Scalar::Float(format)) => match format.to_f64(i128::from_words(words) as u128) {
                number if format.bits() <= 32 => format!("{:?}", number as f32),
                number => format!("{number:?}"),
            },
            (_, Scalar::Pointer(_)) => match self.memory().resolve(first) {
                Ok((id, 0)) => format!("&{}", self.object_name(id)),
                Ok((id, offset)) => format!("&{}{offset:+}", self.object_name(id)),
                Err(_) if first.bits == 0 => "null".to_owned(),
                Err(_) => format!("{:#x}", first.bits),
            },
        }
    }

    /// What an object is called: as the global, the parameter or the result that first pointed to it.
    /// What an operation allocates on the heap the second time ends in `#2`, and so on.
    pub fn object_name(&self, id: ObjectId) -> String {
        let (program, object) = (self.program(), &self.memory()[id]);
        match object.origin {
            Origin::Global => program.globals[id].name.clone(),
            Origin::Argument(index) => {
                let name = arguments::parameter_name(program, index);
                // What an argument points to is made after what that points to in turn.
                let later = self
                    .memory()
                    .live()
                    .filter(|(_, it)| it.origin == object.origin && it.address > object.address);
                match later.count() {
                    0 => name,
                    inner => format!("{name}.{inner}"),
                }
            }
            Origin::Made(site) => {
                let body =
                    program.routine_at(site).and_then(|it| program.routines[it].body.as_ref());
                let made = body
                    .into_iter()
                    .flat_map(|it| &it.definitions)
                    .find(|it| it.span == program.span(site));
                let name = made.map_or("memory", |definition| &definition.name);
                match (object.space, object.ordinal) {
                    (Space::Heap, ordinal @ 2..) => format!("{name}#{ordinal}"),
                    _ => name.to_owned(),
                }
            }
        }
    }
}
