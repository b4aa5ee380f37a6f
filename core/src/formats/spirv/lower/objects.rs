//! The objects that SPIR-V's pointers start at: variables, parameters, descriptors and texels.
//!
//! The aliasing rules are those of the specification's section on aliasing. In a shader, memory
//! object declarations (variables and pointer parameters) overlap only if both are decorated
//! `Aliased`, or the module [shows that they may](super::sharing). In a kernel, a parameter may
//! point anywhere unless it is `Restrict`.

use spirv::{Decoration, FunctionParameterAttribute, Op as Opcode, StorageClass};

use super::Lowering;
use super::action::MemoryTarget;
use super::sharing::{held_type, is_sampled, is_uniform_block};
use crate::formats::spirv::ids::Id;
use crate::formats::spirv::instruction::Instruction;
use crate::formats::spirv::layout::Place;
use crate::ir::meaning::{Object, ObjectKind, Origin, Shape, Storage};
use crate::ir::{Code, Definition, Name, Value};

impl Lowering<'_> {
    /// The object that a variable declares, and that `value` stands for.
    pub(super) fn variable(&mut self, id: Id, value: Value) -> Object {
        let (program, layouts) = (self.program, &self.context.layouts);
        let place = self.place(id);
        let class = program.storage_class(id).and_then(StorageClass::from_u32);
        if class == Some(StorageClass::Function) {
            return Object::new(ObjectKind::Stack, layouts.padded(place.type_id));
        }
        let block = held_type(program, id).and_then(Instruction::result).unwrap_or_default();
        let read_only = match class {
            Some(StorageClass::Input) => true,
            Some(StorageClass::Uniform) if is_uniform_block(program, id) => true,
            _ => {
                place.read_only
                    || layouts.is_read_only(block)
                    || program.has(id, Decoration::Constant)
            }
        };
        // Workgroup blocks are all views of the same storage.
        let is_view =
            class == Some(StorageClass::Workgroup) && program.has(block, Decoration::Block);
        let object = self.global(id, value, read_only && !is_view);
        if self.is_descriptor_array(id, place) {
            self.code.meaning.storage.entry(value).or_default().push(Storage::Descriptors);
        }
        Object { distinct: object.distinct && !is_view, ..object }
    }

    /// The memory that a variable outside all functions declares.
    fn global(&mut self, variable: Id, value: Value, read_only: bool) -> Object {
        let sharing = &self.context.sharing;
        self.code.meaning.storage.insert(value, sharing.storage(self.program, variable));
        let distinct = !self.is_aliased(variable);
        let is_steady = self.place(variable).qualifiers.is_empty();
        let constant = read_only && distinct && is_steady && !sharing.is_shared(variable);
        Object { distinct, constant, ..Object::new(ObjectKind::Global, None) }
    }

    /// The object that a pointer parameter declares, and that `value` stands for.
    pub(super) fn parameter(&mut self, id: Id, value: Value) -> Object {
        use FunctionParameterAttribute::{ByVal, NoAlias};
        let program = self.program;
        let is_restricted = program.decorations(id).any(|it| match it.decoration {
            Some(Decoration::FuncParamAttr) => {
                [NoAlias, ByVal].iter().any(|&a| it.value == Some(a as u32))
            }
            other => other == Some(Decoration::Restrict),
        });
        if program.is_kernel {
            return Object { distinct: is_restricted, ..Object::new(ObjectKind::Argument, None) };
        }
        if !is_restricted {
            self.code.meaning.storage.insert(value, self.context.sharing.storage(program, id));
        }
        // Only a variable of a caller cannot be reached in another way, by a callee or a barrier.
        let is_own = program.storage_class(id) == Some(StorageClass::Function as u32);
        let kind = if is_own { ObjectKind::Argument } else { ObjectKind::Global };
        Object { distinct: !self.is_aliased(id), ..Object::new(kind, None) }
    }

    fn is_aliased(&self, declaration: Id) -> bool {
        !self.program.is_kernel && self.program.has(declaration, Decoration::Aliased)
    }

    /// Whether `pointer` is into a declaration through which alone its memory is reached, and at
    /// one address only.
    pub(super) fn is_exclusive(&mut self, pointer: Id) -> bool {
        let base = self.program.base_address(pointer);
        let value = self.value(base);
        let meaning = &self.code.meaning;
        let is_array = |storage: &Vec<Storage>| storage.contains(&Storage::Descriptors);
        matches!(meaning.origins[value], Origin::Object(object) if object.distinct)
            && !self.context.sharing.is_shared(base)
            && !meaning.storage.get(&value).is_some_and(is_array)
    }

    /// Whether `place`, which `pointer` points into, is an array whose elements are whole buffers.
    pub(super) fn is_descriptor_array(&self, pointer: Id, place: Place) -> bool {
        let element = self.program.element_type(place.type_id).and_then(Instruction::result);
        let is_pointer =
            self.program.definition(place.type_id).is_some_and(|it| it.is(Opcode::TypePointer));
        !is_pointer && element.is_some_and(|it| it != place.type_id && self.is_buffer(pointer, it))
    }

    /// Whether the type, which `pointer` points into, is that of a whole buffer.
    pub(super) fn is_buffer(&self, pointer: Id, type_id: Id) -> bool {
        let class = self.program.storage_class(pointer).and_then(StorageClass::from_u32);
        matches!(class, Some(StorageClass::Uniform | StorageClass::StorageBuffer))
            && self.context.layouts.is_block(type_id)
    }

    /// The buffer in one element of an array of descriptors. Where it lies from those in the other
    /// elements is not known.
    pub(super) fn descriptor(&mut self, array: Value, index: Id) -> Value {
        let index_value = self.value(index);
        let Code { ir, meaning, text, .. } = &mut self.code;
        *self.descriptors.entry((array, index)).or_insert_with(|| {
            let name = format!("{}[{}]", ir.value_name(array).of(text), self.module.written(index));
            let definition = match ir.definition(index_value) {
                Definition::Outside => ir.definition(array),
                inside => inside,
            };
            let value = ir.new_implied_value(Name::Implied(name.into()), definition);
            meaning.shapes[value] = meaning.shapes[array];
            meaning.origins[value] = Origin::Within(array);
            value
        })
    }

    /// The value that stands for some memory.
    pub(super) fn target(&mut self, target: MemoryTarget) -> Value {
        if let Some(&known) = self.implied.get(&target) {
            return known;
        }
        let (name, class) = match target {
            MemoryTarget::Pointer(id) => return self.value(id),
            MemoryTarget::Outputs => ("the outputs".into(), StorageClass::Output),
            MemoryTarget::Texels(None) => ("any texel".into(), StorageClass::Image),
            MemoryTarget::Texels(Some(id)) => {
                (format!("texels of {}", self.module.written(id)), StorageClass::Image)
            }
        };
        let value = self.code.ir.new_value(Name::Implied(name.into()));
        self.code.meaning.shapes[value] = Shape::Pointer(class as u32);
        self.code.meaning.origins[value] = match target {
            MemoryTarget::Texels(Some(id)) => {
                let read_only = is_sampled(self.program, id) || self.place(id).read_only;
                Origin::Object(self.global(id, value, read_only))
            }
            _ => Origin::Foreign,
        };
        self.implied.insert(target, value);
        value
    }
}
