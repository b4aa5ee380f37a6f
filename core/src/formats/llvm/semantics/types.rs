//! LLVM's types, as the machine's.

use std::rc::Rc;

use super::Lowering;
use crate::formats::llvm::types::{Composite, Type as LlvmType};
use crate::program::builder::{Lowered, Unsupported};
use crate::program::{Scalar, Type};

/// LLVM allows wider integers, but one operation on them can take minutes.
const WIDEST: u32 = 1 << 16;

impl Lowering<'_> {
    /// Reads a type.
    pub(super) fn ty(&mut self) -> Lowered<Type> {
        let ty = self.parser.ty()?;
        self.lower_type(ty)
    }

    pub(super) fn lower_type(&mut self, ty: LlvmType) -> Lowered<Type> {
        let types = &self.parser.tables.types;
        let composite = match ty {
            LlvmType::Void => return Ok(Type::void()),
            LlvmType::Integer(bits @ ..=WIDEST) => return Ok(Scalar::Integer(bits).into()),
            LlvmType::Integer(_) => return Err(Unsupported("an integer of this width".into())),
            LlvmType::Float(Some(format)) => return Ok(Scalar::Float(format).into()),
            LlvmType::Float(None) => return Err(Unsupported::named("ppc_fp128")),
            LlvmType::Pointer(space) => {
                return Ok(Scalar::Pointer(types.target.pointer(space).0.clamp(1, 64)).into());
            }
            _ if let Some(known) = self.types.get(&ty) => return Ok(known.clone()),
            _ => types.composite(ty).cloned(),
        };
        let lowered = match composite {
            Some(Composite::Vector { scalable: true, .. }) => {
                return Err(Unsupported("a scalable vector".into()));
            }
            Some(Composite::Vector { count, element, .. }) => {
                Type::sequence(self.lower_type(element)?, count)
            }
            Some(Composite::Array { count, element }) => {
                let stride = self.stride(element)?;
                Type::Sequence { element: Rc::new(self.lower_type(element)?), count, stride }
            }
            Some(Composite::Struct { fields, .. }) => {
                let field = |(index, &field): (usize, &LlvmType)| {
                    let offset = self.parser.tables.types.field_offset(ty, index).ok_or(UNSIZED)?;
                    Ok((offset, self.lower_type(field)?))
                };
                let fields = fields.iter().enumerate().map(field).collect::<Lowered<_>>()?;
                Type::Record { fields, bytes: self.stride(ty)? }
            }
            Some(Composite::Function { .. }) | None => return Err(UNSIZED),
        };
        self.types.insert(ty, lowered.clone());
        Ok(lowered)
    }

    /// The distance between neighbours in an array.
    pub(super) fn stride(&self, ty: LlvmType) -> Lowered<u64> {
        self.parser.tables.types.stride(ty).ok_or(UNSIZED)
    }
}

const UNSIZED: Unsupported =
    Unsupported(std::borrow::Cow::Borrowed("a type whose size is not known"));
