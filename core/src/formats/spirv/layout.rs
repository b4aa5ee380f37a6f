//! Where the parts of a type lie in memory.
//!
//! `Offset`, `ArrayStride` and `MatrixStride` are followed where they are given. Other types are
//! laid out as OpenCL C does. For a kernel that is the truth. For a shader's own memory any layout
//! without overlap gives the same answers, since such memory is never seen with a second type.

use rustc_hash::FxHashMap;
use spirv::{AddressingModel, Decoration, Op as Opcode};

use crate::formats::spirv::ids::Id;
use crate::formats::spirv::instruction::Instruction;
use crate::formats::spirv::program::{Program, is_pointer};
use crate::ir::meaning::Size;

bitflags::bitflags! {
    /// The reasons for which memory may not hold what this invocation last saw there.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Qualifiers: u8 {
        /// Every access has to be made, in its order.
        const VOLATILE = 1;
        /// A read sees what other invocations have written.
        const COHERENT = 2;
    }
}

impl Qualifiers {
    /// Those that `id` itself is decorated with.
    fn of(program: &Program, id: Id) -> Self {
        let own = program.decorations(id).filter(|it| it.member.is_none());
        own.filter_map(|it| it.decoration).map(Self::of_decoration).collect()
    }

    fn of_decoration(decoration: Decoration) -> Self {
        match decoration {
            Decoration::Volatile => Self::VOLATILE,
            Decoration::Coherent => Self::COHERENT,
            _ => Self::empty(),
        }
    }
}

/// What a pointer points to, with what the members on the way there were decorated with.
#[derive(Clone, Copy, Debug, Default)]
pub struct Place {
    /// Its type, or 0 if the pointer does not say.
    pub type_id: Id,
    /// Its own, and those of all that it is part of.
    pub qualifiers: Qualifiers,
    /// It is, or is part of, something `NonWritable`.
    pub read_only: bool,
    /// The bytes from one column of a matrix to the next; or from one row, if it is row-major.
    matrix_stride: Option<u64>,
    row_major: bool,
}

impl Place {
    /// A whole object of this type.
    pub fn of_type(type_id: Id) -> Self {
        Self { type_id, ..Self::default() }
    }

    /// What a pointer's own type and decorations say.
    pub fn declared(program: &Program, pointer: Id) -> Self {
        let untyped = program.definition(pointer).filter(|it| it.is(Opcode::UntypedVariableKHR));
        let pointee = untyped.or(program.type_of(pointer)).and_then(|it| it.input(1));
        Self {
            qualifiers: Qualifiers::of(program, pointer),
            read_only: program.has(pointer, Decoration::NonWritable),
            ..Self::of_type(pointee.unwrap_or_default())
        }
    }

    /// The same memory, seen with another type.
    pub fn with_type(self, type_id: Id) -> Self {
        Self { type_id, ..self }
    }
}

/// How far one index of an access chain moves a pointer.
#[derive(Clone, Copy, Debug)]
pub enum ChainStep {
    /// To the member at this offset.
    Member(u64),
    /// By this many bytes, times the index.
    Elements(u64),
    /// That is not known, as when a specialisation constant sizes an earlier member.
    Unknown,
}

#[derive(Debug, Default)]
struct Layout {
    size: Option<u64>,
    align: u64,
    /// The distance between an array's elements, or between what a pointer points to.
    stride: Option<u64>,
    members: Vec<(Option<u64>, Place)>,
    /// The qualifiers of its members, at any depth.
    inside: Qualifiers,
    /// It is the struct of a whole buffer or interface.
    is_block: bool,
}

/// The layout of each type of a module.
#[derive(Debug, Default)]
pub struct Layouts(FxHashMap<Id, Layout>);

impl Layouts {
    /// A type is declared after its parts, so one pass finds them all. `length` gives the value
    /// of a constant that sizes an array.
    pub fn new(program: &Program, length: impl Fn(Id) -> Option<u64>) -> Self {
        let mut layouts = Self::default();
        for declaration in program.globals().iter().filter(|it| it.is_type()) {
            let Some(id) = declaration.result() else { continue };
            let layout = layouts.lay_out(program, id, declaration, &length).unwrap_or_default();
            layouts.0.insert(id, layout);
        }
        layouts
    }

    fn lay_out(
        &self,
        program: &Program,
        id: Id,
        declaration: &Instruction,
        length_of: impl Fn(Id) -> Option<u64>,
    ) -> Option<Layout> {
        let stride = program.decoration(id, Decoration::ArrayStride).and_then(|it| it.value);
        let stride = stride.map(u64::from);
        let sized = |size, align| Layout { size, align, stride, ..Layout::default() };
        let scalar = |size| sized(Some(size), size);
        let pointer = scalar(if program.addressing == AddressingModel::Physical32 { 4 } else { 8 });
        Some(match (declaration.opcode()?, declaration.in_words()) {
            (Opcode::TypeBool, _) => scalar(1),
            (Opcode::TypeInt | Opcode::TypeFloat, &[bits, ..]) => scalar(bits.div_ceil(8).into()),
            (Opcode::TypeVector, &[of, count]) => {
                let size = self.0.get(&of)?.size?.checked_mul(count.into())?;
                sized(Some(size), size.checked_next_power_of_two()?)
            }
            (Opcode::TypeMatrix, &[of, count]) => {
                sized(self.padded(of)?.checked_mul(count.into()), self.0.get(&of)?.align)
            }
            (Opcode::TypeArray | Opcode::TypeRuntimeArray, &[of, ref length @ ..]) => {
                let stride = stride.or_else(|| self.padded(of));
                let length = length.first().and_then(|&id| length_of(id));
                let size = stride.zip(length).and_then(|(each, length)| each.checked_mul(length));
                let align = self.0.get(&of).map_or(1, |it| it.align);
                Layout { stride, inside: self.qualifiers_inside(of), ..sized(size, align) }
            }
            (Opcode::TypeStruct, members) => self.lay_out_struct(program, id, members),
            _ if is_pointer(declaration) => pointer,
            // What is left is opaque, and a handle to it is like a pointer. A cooperative type has
            // elements, but nobody knows how many.
            _ if declaration.name().contains("Cooperative") => return None,
            (Opcode::TypeVectorIdEXT, _) => return None,
            _ => pointer,
        })
    }

    fn lay_out_struct(&self, program: &Program, id: Id, types: &[Id]) -> Layout {
        let mut members: Vec<_> = types.iter().map(|&each| (None, Place::of_type(each))).collect();
        for it in program.decorations(id) {
            let member = it.member.and_then(|member| members.get_mut(member as usize));
            let Some(((offset, place), decoration)) = member.zip(it.decoration) else { continue };
            match decoration {
                Decoration::Offset => *offset = it.value.map(u64::from),
                Decoration::MatrixStride => place.matrix_stride = it.value.map(u64::from),
                Decoration::RowMajor => place.row_major = true,
                Decoration::NonWritable => place.read_only = true,
                other => place.qualifiers |= Qualifiers::of_decoration(other),
            }
        }
        let is_packed = program.has(id, Decoration::CPacked);
        let (mut end, mut align) = (Some(0u64), 1);
        for (offset, place) in &mut members {
            let mut size = self.size(program, *place).upper_bound();
            if offset.is_none() {
                let own =
                    self.0.get(&place.type_id).filter(|_| !is_packed).map_or(1, |it| it.align);
                align = align.max(own);
                *offset = end.and_then(|end| end.checked_next_multiple_of(own.max(1)));
                size = self.padded(place.type_id);
            }
            let own_end = offset.zip(size).and_then(|(offset, size)| offset.checked_add(size));
            end = end.zip(own_end).map(|(end, own_end)| end.max(own_end));
        }
        let size = end.and_then(|end| end.checked_next_multiple_of(align));
        let inside = members.iter().map(|(_, place)| self.qualifiers(*place)).collect();
        let is_block =
            program.has(id, Decoration::Block) || program.has(id, Decoration::BufferBlock);
        Layout { size, align, stride: None, members, inside, is_block }
    }

    /// A type's size with the padding that it has in an array.
    pub fn padded(&self, type_id: Id) -> Option<u64> {
        let layout = self.0.get(&type_id)?;
        layout.size?.checked_next_multiple_of(layout.align.max(1))
    }

    /// The `ArrayStride` of a pointer type.
    pub fn pointer_stride(&self, pointer_type: Id) -> Option<u64> {
        self.0.get(&pointer_type)?.stride
    }

    /// Whether it is a struct whose members are all `NonWritable`.
    pub fn is_read_only(&self, type_id: Id) -> bool {
        let members = self.0.get(&type_id).map_or(&[][..], |layout| &layout.members);
        !members.is_empty()
            && members.iter().all(|(_, place)| place.read_only)
            && self.qualifiers_inside(type_id).is_empty()
    }

    /// Whether it is a struct that is decorated `Block` or `BufferBlock`.
    pub fn is_block(&self, type_id: Id) -> bool {
        self.0.get(&type_id).is_some_and(|layout| layout.is_block)
    }

    fn qualifiers_inside(&self, type_id: Id) -> Qualifiers {
        self.0.get(&type_id).map_or(Qualifiers::empty(), |layout| layout.inside)
    }

    /// The qualifiers of an access to the whole of `place`.
    pub fn qualifiers(&self, place: Place) -> Qualifiers {
        place.qualifiers | self.qualifiers_inside(place.type_id)
    }

    /// The bytes that an access to the whole of `place` touches.
    pub fn size(&self, program: &Program, place: Place) -> Size {
        let plain = || Some(Size::Exact(self.0.get(&place.type_id)?.size?));
        self.strided_size(program, place).or_else(plain).unwrap_or(Size::Onward)
    }

    /// The size of a matrix that has a stride, or of a column of a row-major one.
    fn strided_size(&self, program: &Program, place: Place) -> Option<Size> {
        let (stride, outer) = (place.matrix_stride?, program.definition(place.type_id)?);
        let is_matrix = outer.is(Opcode::TypeMatrix);
        let column = if is_matrix { program.definition(outer.input(0)?)? } else { outer };
        if !(column.is(Opcode::TypeVector) && (is_matrix || place.row_major)) {
            return None;
        }
        let (rows, columns) = (column.input(1)?, if is_matrix { outer.input(1)? } else { 1 });
        let (major, minor) = if place.row_major { (rows, columns) } else { (columns, rows) };
        let last = self.0.get(&column.input(0)?)?.size?.checked_mul(minor.into())?;
        let extent = (stride * u64::from(major.checked_sub(1)?)).checked_add(last)?;
        Some(if is_matrix { Size::Exact(extent) } else { Size::AtMost(extent) })
    }

    /// Follows one index of an access chain, whose value is `constant` if that is known.
    pub fn step(
        &self,
        program: &Program,
        from: Place,
        constant: Option<i64>,
    ) -> (Place, ChainStep) {
        let known = self.known_step(program, from, constant);
        known.unwrap_or((from.with_type(0), ChainStep::Unknown))
    }

    fn known_step(
        &self,
        program: &Program,
        from: Place,
        index: Option<i64>,
    ) -> Option<(Place, ChainStep)> {
        let (declaration, layout) = (program.definition(from.type_id)?, self.0.get(&from.type_id)?);
        if declaration.is(Opcode::TypeStruct) {
            let &(offset, mut member) = layout.members.get(usize::try_from(index?).ok()?)?;
            member.qualifiers |= from.qualifiers;
            member.read_only |= from.read_only;
            return Some((member, offset.map_or(ChainStep::Unknown, ChainStep::Member)));
        }
        let element = declaration.input(0)?;
        let stride = match declaration.opcode()? {
            Opcode::TypeArray | Opcode::TypeRuntimeArray => layout.stride,
            Opcode::TypeMatrix if from.row_major => {
                self.padded(program.definition(element)?.input(0)?)
            }
            Opcode::TypeMatrix => from.matrix_stride.or_else(|| self.padded(element)),
            Opcode::TypeVector if from.row_major => from.matrix_stride,
            Opcode::TypeVector => self.padded(element),
            _ => None,
        };
        Some((from.with_type(element), stride.map_or(ChainStep::Unknown, ChainStep::Elements)))
    }
}
