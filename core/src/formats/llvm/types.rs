//! Types, and how they lie in memory.
//!
//! Pointers forget what they point to, as they do when today's LLVM reads typed pointers.

use std::rc::Rc;

use cranelift_entity::{PrimaryMap, entity_impl};
use rustc_hash::FxHashMap;

use super::lexer::{LlvmToken, Parse};
use super::parser::Parser;
use super::target::DataLayout;
use crate::ir::meaning::{Shape, Size};
use crate::program::FloatFormat;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct CompositeId(u32);
entity_impl!(CompositeId, "composite");

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Type {
    Void,
    Integer(u32),
    /// With its format, unless it is PowerPC's pair of doubles.
    Float(Option<FloatFormat>),
    /// With its address space.
    Pointer(u32),
    Label,
    Metadata,
    /// A type with no size that we know: a token, an opaque struct, a name that is not defined.
    Opaque,
    Composite(CompositeId),
}

impl Type {
    pub fn shape(self) -> Shape {
        match self {
            Self::Integer(bits) => Shape::Integer(bits),
            Self::Pointer(space) => Shape::Pointer(space),
            _ => Shape::Other,
        }
    }

    /// The type that a single word names.
    pub fn named(word: &str) -> Option<Self> {
        Some(match word {
            "ptr" => Self::Pointer(0),
            _ if let Some(bits) = word.strip_prefix('i') => {
                Self::Integer(bits.parse().ok().filter(|&bits| bits > 0)?)
            }
            "void" => Self::Void,
            "label" => Self::Label,
            "double" | "x86_mmx" => Self::Float(Some(FloatFormat::Double)),
            "float" => Self::Float(Some(FloatFormat::Single)),
            "half" => Self::Float(Some(FloatFormat::Half)),
            "bfloat" => Self::Float(Some(FloatFormat::Brain)),
            "x86_fp80" => Self::Float(Some(FloatFormat::Extended)),
            "fp128" => Self::Float(Some(FloatFormat::Quad)),
            "ppc_fp128" => Self::Float(None),
            "metadata" => Self::Metadata,
            "token" | "x86_amx" | "opaque" | "target" => Self::Opaque,
            _ => return None,
        })
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Composite {
    Vector { count: u64, scalable: bool, element: Type },
    Array { count: u64, element: Type },
    Struct { fields: Rc<[Type]>, packed: bool },
    Function { result: Type },
}

/// How values of a type lie in memory.
#[derive(Clone, Copy, Debug)]
pub(super) struct Extent {
    /// What a store writes.
    pub bytes: u64,
    pub align: u32,
    /// The bytes are a minimum, which the machine multiplies.
    pub scalable: bool,
}

impl Extent {
    /// The distance between neighbours in an array.
    pub fn stride(self) -> u64 {
        self.bytes.checked_next_multiple_of(self.align.into()).unwrap_or(self.bytes)
    }
}

struct Entry {
    composite: Composite,
    extent: Option<Extent>,
    field_offsets: Vec<u64>,
}

pub(super) struct Types {
    pub target: DataLayout,
    entries: PrimaryMap<CompositeId, Entry>,
    interned: FxHashMap<Composite, CompositeId>,
    /// Named types, by the offset of their definition.
    named: FxHashMap<u32, Type>,
}

impl Types {
    pub fn new(target: DataLayout) -> Self {
        let (interned, named) = Default::default();
        Self { target, entries: PrimaryMap::new(), interned, named }
    }

    pub fn composite(&self, ty: Type) -> Option<&Composite> {
        match ty {
            Type::Composite(id) => Some(&self.entries[id].composite),
            _ => None,
        }
    }

    pub fn intern(&mut self, composite: Composite) -> Type {
        if let Some(&id) = self.interned.get(&composite) {
            return Type::Composite(id);
        }
        let id = self.add(composite.clone());
        self.interned.insert(composite, id);
        Type::Composite(id)
    }

    fn add(&mut self, composite: Composite) -> CompositeId {
        let mut field_offsets = Vec::new();
        let extent = self.measure(&composite, &mut field_offsets);
        self.entries.push(Entry { composite, extent, field_offsets })
    }

    pub fn extent(&self, ty: Type) -> Option<Extent> {
        let (bits, align) = match ty {
            Type::Integer(bits) => (bits, self.target.integer_align(bits)),
            Type::Float(format) => {
                let bits = format.map_or(128, FloatFormat::bits);
                (bits, self.target.float_align(bits))
            }
            Type::Pointer(space) => self.target.pointer(space),
            Type::Composite(id) => return self.entries[id].extent,
            Type::Void | Type::Label | Type::Metadata | Type::Opaque => return None,
        };
        Some(Extent { bytes: bits.div_ceil(8).into(), align, scalable: false })
    }

    /// The distance between neighbours in an array, if it is a constant.
    pub fn stride(&self, ty: Type) -> Option<u64> {
        self.extent(ty).filter(|extent| !extent.scalable).map(Extent::stride)
    }

    /// What a load or a store of this type covers.
    pub fn access_size(&self, ty: Type) -> Size {
        match self.extent(ty) {
            Some(Extent { bytes, scalable: false, .. }) => Size::Exact(bytes),
            Some(Extent { bytes, scalable: true, .. }) => Size::Scalable(bytes),
            None => Size::Onward,
        }
    }

    /// The type of an aggregate's part at `index`.
    pub fn part(&self, ty: Type, index: usize) -> Type {
        match self.composite(ty) {
            Some(Composite::Struct { fields, .. }) => fields.get(index).copied(),
            Some(Composite::Array { element, .. } | Composite::Vector { element, .. }) => {
                Some(*element)
            }
            _ => None,
        }
        .unwrap_or(Type::Opaque)
    }

    pub fn field_offset(&self, ty: Type, index: usize) -> Option<u64> {
        let Type::Composite(id) = ty else { return None };
        self.entries[id].field_offsets.get(index).copied()
    }

    pub fn is_vector(&self, ty: Type) -> bool {
        matches!(self.composite(ty), Some(Composite::Vector { .. }))
    }

    fn measure(&self, composite: &Composite, field_offsets: &mut Vec<u64>) -> Option<Extent> {
        match *composite {
            Composite::Vector { count, scalable, element } => {
                let lane = match element {
                    Type::Integer(bits) => bits.into(),
                    _ => self.extent(element)?.bytes.checked_mul(8)?,
                };
                let bits = u32::try_from(count.checked_mul(lane)?).ok()?;
                let align = self.target.vector_align(bits);
                Some(Extent { bytes: bits.div_ceil(8).into(), align, scalable })
            }
            Composite::Array { count, element } => {
                let element = self.extent(element)?;
                Some(Extent { bytes: count.checked_mul(element.stride())?, ..element })
            }
            Composite::Struct { ref fields, packed } => {
                let mut whole = Extent { bytes: 0, align: 1, scalable: false };
                for &field in fields.iter() {
                    let field = self.extent(field)?;
                    let align = if packed { 1 } else { field.align };
                    let offset = whole.bytes.checked_next_multiple_of(align.into())?;
                    if !whole.scalable {
                        field_offsets.push(offset);
                    }
                    whole.bytes = offset.checked_add(field.stride())?;
                    whole.align = whole.align.max(align);
                    whole.scalable |= field.scalable;
                }
                let least = if packed { 1 } else { self.target.aggregate_align };
                Some(Extent { bytes: whole.stride(), align: whole.align.max(least), ..whole })
            }
            Composite::Function { .. } => None,
        }
    }
}

impl Parser<'_> {
    pub fn ty(&mut self) -> Parse<Type> {
        let mut ty = match self.lexer.kind {
            LlvmToken::Word => self.primitive_type()?,
            LlvmToken::Local => self.named_type()?,
            LlvmToken::Mark(b'[' | b'<' | b'{') => self.nested(Self::composite_type)?,
            _ => return Err(self.lexer.expected("a type")),
        };
        loop {
            ty = if self.lexer.eat(b'*') {
                Type::Pointer(0)
            } else if self.lexer.at(b'(') {
                self.lexer.skip();
                self.tables.types.intern(Composite::Function { result: ty })
            } else if let Some(space) = self.address_space()? {
                self.lexer.eat(b'*');
                Type::Pointer(space)
            } else {
                return Ok(ty);
            };
        }
    }

    /// Reads `addrspace(3)`, if it is there.
    #[inline(always)]
    pub fn address_space(&mut self) -> Parse<Option<u32>> {
        if !self.lexer.eat_word("addrspace") {
            return Ok(None);
        }
        self.lexer.expect(b'(')?;
        let space = self.lexer.take().text().parse().unwrap_or(0);
        self.lexer.expect(b')')?;
        Ok(Some(space))
    }

    fn primitive_type(&mut self) -> Parse<Type> {
        let ty = Type::named(self.lexer.text()).ok_or_else(|| self.lexer.expected("a type"))?;
        if self.lexer.take().text() != "target" {
            return Ok(ty);
        }
        // A handle of a GPU's is not a pointer, but takes the room of one.
        let name = self.lexer.peek().text();
        self.lexer.skip_parentheses();
        let handle = Composite::Array { count: 1, element: Type::Pointer(0) };
        let is_handle = name.starts_with("\"spirv.") || name.starts_with("\"dx.");
        Ok(if is_handle { self.tables.types.intern(handle) } else { ty })
    }

    fn named_type(&mut self) -> Parse<Type> {
        let name = self.lexer.take();
        if self.lexer.at(b'*') || self.lexer.at_word("addrspace") {
            return Ok(Type::Opaque);
        }
        let Some(&offset) = self.definitions.types.get(&name.key()) else {
            self.flag(name, "is not defined here, so its size and fields are unknown");
            return Ok(Type::Opaque);
        };
        if let Some(&ty) = self.tables.types.named.get(&offset) {
            return Ok(ty);
        }
        // While it is being read, a type that holds itself finds itself without a size.
        self.tables.types.named.insert(offset, Type::Opaque);
        let mut ty = self.elsewhere(offset, Self::ty)?;
        let types = &mut self.tables.types;
        if let Some(fields @ Composite::Struct { .. }) = types.composite(ty) {
            ty = Type::Composite(types.add(fields.clone()));
        }
        types.named.insert(offset, ty);
        Ok(ty)
    }

    fn composite_type(&mut self) -> Parse<Type> {
        let composite = if self.lexer.eat(b'[') {
            let (count, element) = self.repeated_type(b']')?;
            Composite::Array { count, element }
        } else if !self.lexer.eat(b'<') {
            Composite::Struct { fields: self.field_types()?, packed: false }
        } else if self.lexer.at(b'{') {
            let fields = self.field_types()?;
            self.lexer.expect(b'>')?;
            Composite::Struct { fields, packed: true }
        } else {
            let scalable = self.lexer.eat_word("vscale") && self.lexer.eat_word("x");
            let (count, element) = self.repeated_type(b'>')?;
            Composite::Vector { count, scalable, element }
        };
        Ok(self.tables.types.intern(composite))
    }

    fn repeated_type(&mut self, close: u8) -> Parse<(u64, Type)> {
        let count = self.lexer.number()?;
        self.lexer.expect_word("x")?;
        let element = self.ty()?;
        self.lexer.expect(close)?;
        Ok((count, element))
    }

    fn field_types(&mut self) -> Parse<Rc<[Type]>> {
        self.lexer.expect(b'{')?;
        let mut fields = Vec::new();
        while self.list_goes_on(b'}', fields.is_empty())? {
            fields.push(self.ty()?);
        }
        Ok(fields.into())
    }
}
