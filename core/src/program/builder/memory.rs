//! Instructions that make addresses, and read and write through them.

use super::{Builder, Lowered, Unsupported};
use crate::program::action::{Action, Allocation, Flags, Manner, Offset, Sign};
use crate::program::{Operand, Scalar, Type};

impl Builder {
    /// Makes an object for `count` elements, or else for one, and gives its address.
    pub fn allocate(&mut self, allocation: Allocation, count: Option<&Operand>) -> Lowered {
        let count = match count {
            Some(count) => count.single()?,
            None => self.number(Scalar::Integer(64), 1)?.at,
        };
        let result = self.fresh(self.pointer_type())?;
        self.emit(Action::Allocate { to: result.at, count, allocation: Box::new(allocation) });
        Ok(result)
    }

    /// `base + index × stride + bytes`, for one address. The index is signed.
    pub fn offset(
        &mut self,
        base: &Operand,
        scaled: Option<(&Operand, u64)>,
        bytes: i64,
        flags: Flags,
    ) -> Lowered {
        let Type::Scalar(Scalar::Pointer(pointer_bits)) = base.ty else {
            return Err(Unsupported::ILL_TYPED);
        };
        let (index, stride) = match scaled {
            Some((index, stride)) if index.ty.words() == 1 => (index.clone(), stride),
            Some((index, stride)) => (self.resize(Sign::Signed, index, 64)?, stride),
            None => (self.number(Scalar::Integer(64), 0)?, 0),
        };
        let result = self.fresh(base.ty.clone())?;
        self.emit(Action::Offset(Offset {
            to: result.at,
            base: base.at,
            index: index.single()?,
            index_bits: index.ty.lane().ok_or(Unsupported::ILL_TYPED)?.bits() as u8,
            pointer_bits: pointer_bits as u8,
            flags,
            stride: stride as i64,
            bytes,
        }));
        Ok(result)
    }

    pub fn load(&mut self, pointer: &Operand, ty: impl Into<Type>, manner: Manner) -> Lowered {
        let (pointer, value) = (pointer.single()?, self.fresh(ty)?);
        self.emit(Action::Load { pointer, value: value.clone(), manner });
        Ok(value)
    }

    pub fn store(&mut self, pointer: &Operand, value: &Operand, manner: Manner) -> Lowered<()> {
        self.emit(Action::Store { pointer: pointer.single()?, value: value.clone(), manner });
        Ok(())
    }

    /// Stores so many bytes from an address.
    pub fn store_at(&mut self, base: &Operand, bytes: i64, value: &Operand) -> Lowered<()> {
        let pointer = self.offset(base, None, bytes, Flags::empty())?;
        self.store(&pointer, value, Manner::default())
    }

    /// Atomically replaces a value in memory with what `update` makes of it, and gives the old one.
    pub fn update(
        &mut self,
        pointer: &Operand,
        ty: Type,
        update: impl FnOnce(&mut Self, &Operand) -> Lowered,
    ) -> Lowered {
        let manner = Manner { is_atomic: true, ..Manner::default() };
        let old = self.load(pointer, ty, manner)?;
        let new = update(self, &old)?;
        self.store(pointer, &new, manner)?;
        Ok(old)
    }
}
