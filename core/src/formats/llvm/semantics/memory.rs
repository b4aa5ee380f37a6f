//! The instructions that make addresses, and read and write through them.

use super::Lowering;
use super::function::Body;
use super::instructions::{float_op, integer_op};
use crate::formats::llvm::lexer::LlvmToken;
use crate::formats::llvm::types::{Composite, Type as LlvmType};
use crate::ir::meaning::signed;
use crate::program::action::{Allocation, Flags, IntegerOp, Manner, Relation, Sign};
use crate::program::builder::{Builder, Lowered, Unsupported};
use crate::program::{Operand, Scalar, Space, Type};

/// How far the indices of a `getelementptr` have gone into its type.
#[derive(Clone, Copy)]
pub struct Walk {
    ty: LlvmType,
    /// The first index steps over whole values of the type.
    is_first: bool,
}

impl Lowering<'_> {
    /// Reads the type that a `getelementptr` starts with, and the comma after it.
    pub(super) fn start_walk(&mut self) -> Lowered<Walk> {
        let ty = self.parser.ty()?;
        self.parser.lexer.expect(b',')?;
        Ok(Walk { ty, is_first: true })
    }

    /// Takes an index into an array, and gives its stride.
    fn walk_array(&self, walk: &mut Walk) -> Lowered<u64> {
        if !std::mem::take(&mut walk.is_first) {
            walk.ty = self.parser.tables.types.part(walk.ty, 0);
        }
        self.stride(walk.ty)
    }

    /// Takes an index that is a constant, and gives the bytes that it adds.
    pub(super) fn walk_constant(&self, walk: &mut Walk, index: i64) -> Lowered<i64> {
        let types = &self.parser.tables.types;
        if walk.is_first || !matches!(types.composite(walk.ty), Some(Composite::Struct { .. })) {
            return Ok(index.wrapping_mul(self.walk_array(walk)? as i64));
        }
        let offset = types.field_offset(walk.ty, index as usize).ok_or(Unsupported::ILL_TYPED)?;
        walk.ty = types.part(walk.ty, index as usize);
        Ok(offset as i64)
    }

    fn scalar_address(
        &mut self,
        mut walk: Walk,
        base: &Operand,
        indices: &[Operand],
        flags: Flags,
    ) -> Lowered {
        let (mut address, mut bytes) = (None, 0_i64);
        for index in indices {
            let bits = index.ty.lane().ok_or(Unsupported::ILL_TYPED)?.bits();
            match self.builder.known(index).filter(|word| !word.mark.is_tainted()) {
                Some(word) => {
                    let index = signed(word.bits.into(), bits.min(64)) as i64;
                    bytes = bytes.wrapping_add(self.walk_constant(&mut walk, index)?);
                }
                None => {
                    let scaled = Some((index, self.walk_array(&mut walk)?));
                    let from = address.as_ref().unwrap_or(base);
                    address = Some(self.builder.offset(
                        from,
                        scaled,
                        std::mem::take(&mut bytes),
                        flags,
                    )?);
                }
            }
        }
        match address {
            Some(address) if bytes == 0 => Ok(address),
            _ => self.builder.offset(address.as_ref().unwrap_or(base), None, bytes, flags),
        }
    }
}

/// The integer that a vector is in memory, if its elements are not whole bytes.
fn packed(ty: &Type) -> Option<Scalar> {
    match ty {
        Type::Sequence { element, count, .. }
            if let Type::Scalar(Scalar::Integer(bits)) = **element
                && bits % 8 != 0 =>
        {
            u32::try_from(u64::from(bits).saturating_mul(*count))
                .ok()
                .filter(|&it| it > 0)
                .map(Scalar::Integer)
        }
        _ => None,
    }
}

impl Body<'_, '_> {
    /// Reads to the end of the instruction. Gives its alignment, and whether it has `!noundef`.
    fn trailer(&mut self) -> Lowered<(u32, bool)> {
        let (mut align, mut is_defined) = (0, false);
        while self.lexer().kind != LlvmToken::End {
            if self.lexer().eat_word("align") {
                align = self.module.parser.alignment()?;
            } else {
                is_defined |= self.lexer().take().text() == "!noundef";
            }
        }
        Ok((align, is_defined))
    }

    /// Passes `atomic`, `volatile` and the like, and says whether the first was among them.
    fn qualifiers(&mut self) -> bool {
        let mut is_atomic = false;
        while let word @ ("atomic" | "volatile" | "weak" | "inalloca" | "swifterror") =
            self.lexer().word()
        {
            is_atomic |= word == "atomic";
            self.lexer().advance();
        }
        is_atomic
    }

    pub fn alloca(&mut self) -> Lowered {
        self.qualifiers();
        let written = self.module.parser.ty()?;
        let has_count = self.lexer().at(b',') && self.lexer().peek().word().starts_with('i');
        let count = if has_count { Some(self.next_operand()?) } else { None };
        let (element, stride) = (self.module.lower_type(written)?, self.module.stride(written)?);
        let allocation =
            Allocation { space: Space::Stack, element, stride, align: self.trailer()?.0 };
        self.module.builder.allocate(allocation, count.as_ref())
    }

    pub fn load(&mut self) -> Lowered {
        let is_atomic = self.qualifiers();
        let written = self.module.parser.ty()?;
        let (ty, pointer) = (self.module.lower_type(written)?, self.next_operand()?);
        let (align, is_defined) = self.trailer()?;
        let packed = packed(&ty).filter(|_| self.module.parser.tables.types.is_vector(written));
        let (builder, manner) = (&mut self.module.builder, Manner { align, is_atomic });
        let value = match packed {
            Some(integer) => {
                builder.load(&pointer, integer, manner).and_then(|it| builder.bitcast(&it, ty))?
            }
            None => builder.load(&pointer, ty, manner)?,
        };
        if is_defined {
            builder.require_defined(&value);
        }
        Ok(value)
    }

    pub fn store(&mut self) -> Lowered {
        let is_atomic = self.qualifiers();
        let is_vector = self.lexer().at(b'<');
        let (mut value, pointer) = (self.operand()?, self.next_operand()?);
        let manner = Manner { align: self.trailer()?.0, is_atomic };
        let builder = &mut self.module.builder;
        if let Some(integer) = packed(&value.ty).filter(|_| is_vector) {
            value = builder.bitcast(&value, integer)?;
        }
        builder.store(&pointer, &value, manner).and(Ok(value))
    }

    pub fn address(&mut self, flags: Flags) -> Lowered {
        let walk = self.module.start_walk()?;
        let mut operands = vec![self.operand()?];
        while self.lexer().at(b',') && self.lexer().peek().kind != LlvmToken::Metadata {
            operands.push(self.next_operand()?);
        }
        let Some(vector) = operands.iter().find(|it| matches!(it.ty, Type::Sequence { .. })) else {
            return self.module.scalar_address(walk, &operands[0], &operands[1..], flags);
        };
        let lane = |lane: usize| {
            let scalars = Vec::from_iter(
                operands.iter().map(|it| it.part(lane).unwrap_or_else(|| it.clone())),
            );
            self.module.scalar_address(walk, &scalars[0], &scalars[1..], flags)
        };
        let addresses = (0..vector.parts().len()).map(lane).collect::<Lowered<Vec<_>>>()?;
        let pointer = operands[0].ty.lane().ok_or(Unsupported::ILL_TYPED)?;
        self.module.builder.compose(vector.ty.with_lane(pointer), &addresses)
    }

    pub fn update(&mut self) -> Lowered {
        self.qualifiers();
        let name = self.lexer().take().text();
        let (pointer, value) = (self.operand()?, self.next_operand()?);
        self.module
            .builder
            .update(&pointer, value.ty.clone(), |builder, old| combine(builder, name, old, &value))
    }

    pub fn exchange(&mut self) -> Lowered {
        self.qualifiers();
        let (pointer, expected, new) =
            (self.operand()?, self.next_operand()?, self.next_operand()?);
        let (builder, manner) = (&mut self.module.builder, Manner { is_atomic: true, align: 0 });
        let old = builder.load(&pointer, new.ty.clone(), manner)?;
        let is_expected = builder.plain(IntegerOp::EQUAL, &old, &expected)?;
        builder.when(&is_expected, |builder| builder.store(&pointer, &new, manner))?;
        builder.compose(Type::record([old.ty.clone(), Scalar::BOOL.into()]), &[old, is_expected])
    }

    /// Takes a value from a `va_list`, all of whose arguments are in memory.
    pub fn variable_argument(&mut self) -> Lowered {
        let list = self.operand()?;
        self.lexer().expect(b',')?;
        let (ty, builder) = (self.module.ty()?, &mut self.module.builder);
        let (abi, manner) = (builder.abi(), Manner::default());
        let holder = builder.offset(
            &list,
            None,
            abi.argument_pointer.unwrap_or(0) as i64,
            Flags::empty(),
        )?;
        let place = builder.load(&holder, builder.pointer_type(), manner)?;
        let bytes = ty.bytes().min(1 << 30).next_multiple_of(abi.argument_slot);
        let next = builder.offset(&place, None, bytes as i64, Flags::empty())?;
        builder.store(&holder, &next, manner)?;
        builder.load(&place, ty, manner)
    }
}

/// What an `atomicrmw` stores.
pub fn combine(builder: &mut Builder, name: &str, old: &Operand, value: &Operand) -> Lowered {
    let compare = |relation| IntegerOp::Compare(relation, Sign::Unsigned);
    match name {
        "xchg" => Ok(value.clone()),
        "nand" => builder
            .plain(IntegerOp::And, old, value)
            .and_then(|it| builder.with_number(IntegerOp::Xor, &it, -1)),
        "uinc_wrap" => {
            let (wraps, zero) = (
                builder.plain(compare(!Relation::LESS), old, value)?,
                builder.number(old.ty.clone(), 0)?,
            );
            let next = builder.with_number(IntegerOp::ADD, old, 1)?;
            builder.select(&wraps, &zero, &next)
        }
        "udec_wrap" => {
            // Below 0 is the greatest number, which is not below the bound either.
            let next = builder.with_number(IntegerOp::SUBTRACT, old, 1)?;
            builder.plain(IntegerOp::Minimum(Sign::Unsigned), &next, value)
        }
        _ if let Some(op) = integer_op(name) => builder.plain(op, old, value),
        _ if let Some(op) = float_op(name) => builder.float(op, Flags::empty(), &[old, value]),
        _ => Err(Unsupported::named(&format!("atomicrmw {name}"))),
    }
}
