//! Instructions that allocate, access or order memory.

use super::function::{Instruction, Reader};
use super::keywords::Form;
use super::lexer::Parse;
use super::types::{Composite, Type};
use crate::ir::Value;
use crate::ir::meaning::{
    Access, Effect, Location, Object, ObjectKind, Ordering, Origin, Promises, Shape, Size,
};

impl Reader<'_> {
    pub fn alloca(&mut self) -> Parse<Instruction> {
        let is_argument_area = self.parser.lexer.eat_word("inalloca");
        self.parser.lexer.eat_word("swifterror");
        let ty = self.parser.ty()?;
        let mut count = Some(1);
        if self.more_operands() {
            let (_, elements) = self.typed_operand()?;
            count = self.integer(elements).and_then(|number| u64::try_from(number).ok());
        }
        let trailer = self.trailer()?;
        let types = &self.parser.tables.types;
        let is_fixed = count.is_some() && self.in_entry_block() && !is_argument_area;
        let kind = if is_fixed { ObjectKind::Stack } else { ObjectKind::DynamicStack };
        let size =
            types.stride(ty).zip(count).and_then(|(stride, count)| stride.checked_mul(count));
        let align = trailer.align.or(types.extent(ty).map(|extent| extent.align)).unwrap_or(1);
        let readable = if count == Some(1) { types.access_size(ty).lower_bound() } else { 0 };
        let origin = Origin::Object(Object { align, ..Object::new(kind, size) });
        Ok(Instruction {
            promises: Promises { readable, holds: ty.shape(), ..Promises::default() },
            ..Instruction::pure(Type::Pointer(trailer.space.unwrap_or(0)), origin)
        })
    }

    pub fn load(&mut self) -> Parse<Instruction> {
        let volatile = self.qualifiers();
        let ty = self.parser.ty()?;
        self.parser.lexer.expect(b',')?;
        let (_, pointer) = self.typed_operand()?;
        let (access, mut promises) = self.access(pointer, ty, volatile)?;
        // The host fills constant memory, so it made any pointer that is found there.
        let target = &self.parser.tables.types.target;
        promises.from_host = target.is_amdgpu && self.meaning.shapes[pointer] == Shape::Pointer(4);
        Ok(Instruction { ty, origin: Origin::Foreign, effect: Effect::Load(access), promises })
    }

    pub fn store(&mut self) -> Parse<Instruction> {
        let volatile = self.qualifiers();
        let (ty, value) = self.typed_operand()?;
        self.parser.lexer.expect(b',')?;
        let (_, pointer) = self.typed_operand()?;
        let (access, _) = self.access(pointer, ty, volatile)?;
        Ok(Instruction::doing(Type::Void, Effect::Store(Access { stored: Some(value), ..access })))
    }

    /// `atomicrmw` and `cmpxchg`.
    pub fn update(&mut self, form: Form) -> Parse<Instruction> {
        let volatile = self.qualifiers();
        if form == Form::Update {
            self.parser.lexer.advance();
        }
        let (_, pointer) = self.typed_operand()?;
        self.parser.lexer.expect(b',')?;
        let (ty, mut value) = self.typed_operand()?;
        let mut result = ty;
        if form == Form::Exchange {
            self.parser.lexer.expect(b',')?;
            (_, value) = self.typed_operand()?;
            let fields = [ty, Type::Integer(1)].into();
            result = self.parser.tables.types.intern(Composite::Struct { fields, packed: false });
        }
        let (access, _) = self.access(pointer, ty, volatile)?;
        Ok(Instruction::doing(result, Effect::Update(Access { stored: Some(value), ..access })))
    }

    pub fn fence(&mut self) -> Parse<Instruction> {
        Ok(Instruction::doing(Type::Void, Effect::Fence(self.ordering())))
    }

    pub fn va_arg(&mut self) -> Parse<Instruction> {
        let (_, list) = self.typed_operand()?;
        self.parser.lexer.expect(b',')?;
        let access = Access::new(Location::new(list, Size::Onward));
        Ok(Instruction::doing(self.parser.ty()?, Effect::Advance(access)))
    }

    /// Takes the words before an access's type, and says whether `volatile` is one of them.
    fn qualifiers(&mut self) -> bool {
        let mut volatile = false;
        while matches!(self.parser.lexer.word(), "atomic" | "volatile" | "weak") {
            volatile |= self.parser.lexer.take().text() == "volatile";
        }
        volatile
    }

    /// Reads what follows an access's operands.
    fn access(&mut self, pointer: Value, ty: Type, volatile: bool) -> Parse<(Access, Promises)> {
        let ordering = self.ordering();
        let trailer = self.trailer()?;
        let types = &self.parser.tables.types;
        let access = Access {
            location: Location { pointer, size: types.access_size(ty), tags: trailer.tags },
            stored: None,
            align: trailer.align.or_else(|| Some(types.extent(ty)?.align)).unwrap_or(1),
            ordering,
            volatile,
            coherent: false,
            invariant: trailer.invariant,
            grouped: trailer.grouped,
        };
        Ok((access, trailer.promises))
    }

    /// Takes a scope and orderings. Of `cmpxchg`'s two, the one for success counts.
    fn ordering(&mut self) -> Ordering {
        let lexer = &mut self.parser.lexer;
        if lexer.eat_word("syncscope") || lexer.eat_word("singlethread") {
            lexer.skip_parentheses();
        }
        let mut first = None;
        loop {
            let ordering = match lexer.word() {
                "unordered" => Ordering::Unordered,
                "monotonic" => Ordering::Monotonic,
                "acquire" => Ordering::Acquire,
                "release" => Ordering::Release,
                "acq_rel" => Ordering::AcquireRelease,
                "seq_cst" => Ordering::Sequential,
                _ => return first.unwrap_or_default(),
            };
            first.get_or_insert(ordering);
            lexer.advance();
        }
    }
}
