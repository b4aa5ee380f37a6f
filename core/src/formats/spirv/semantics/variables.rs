//! Variables: those that the user gives, those that a workgroup shares, and each thread's own.

use spirv::{Decoration, StorageClass};

use super::Lowering;
use super::built_ins::is_position;
use super::types::padded;
use crate::formats::spirv::function::Function;
use crate::formats::spirv::ids::Id;
use crate::formats::spirv::instruction::Instruction;
use crate::formats::spirv::layout::Place;
use crate::program::action::Allocation;
use crate::program::builder::{Lowered, Unsupported};
use crate::program::{Constant, Parameter, Scalar, Space, Type, Word};

/// The `local` memory that each such parameter of an OpenCL kernel is given.
const LOCAL_BYTES: u64 = 32 << 10;
const ALIGN: u32 = 16;

/// Who makes one of a module's variables.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Owner {
    /// The user, who gives them in the order of their descriptor sets and bindings.
    Binding(u32, u32),
    /// The user too, after those.
    User,
    Thread,
    Module,
}

impl<'a> Lowering<'a> {
    fn class(&self, pointer: Id) -> Option<StorageClass> {
        self.source.storage_class(pointer).and_then(StorageClass::from_u32)
    }

    fn owner(&self, id: Id, variable: &Instruction) -> Owner {
        use StorageClass::*;
        let number = |decoration| self.source.decoration(id, decoration)?.value;
        match (self.class(id), number(Decoration::Binding)) {
            _ if is_position(self.source, id) => Owner::Thread,
            (Some(Private), _) => Owner::Thread,
            (Some(Uniform | StorageBuffer), Some(binding)) => {
                Owner::Binding(number(Decoration::DescriptorSet).unwrap_or(0), binding)
            }
            (Some(Uniform | StorageBuffer | PushConstant | Input | Output), _) => Owner::User,
            (Some(UniformConstant), _) if variable.input(1).is_none() && !self.source.is_kernel => {
                Owner::User
            }
            _ => Owner::Module,
        }
    }

    /// Gives the first function its parameters and the module's variables, and describes those that
    /// the user gives.
    pub(super) fn take_arguments(
        &mut self,
        first: Function<'a>,
        described: &mut Vec<Parameter>,
    ) -> Lowered<()> {
        for id in first.parameters() {
            if self.class(id) == Some(StorageClass::Workgroup) {
                let address =
                    self.shared_object(id, Type::sequence(Scalar::Integer(32), LOCAL_BYTES / 4));
                let pointer =
                    self.builder.constant(self.builder.pointer_type(), &address.into())?;
                self.declare(id, pointer);
            } else {
                self.parameter(id)?;
                described.push(self.describe_parameter(id));
            }
        }
        let variables = self.source.globals().iter().filter(|it| it.is_variable());
        let mut variables = Vec::from_iter(
            variables.filter_map(|it| Some((self.owner(it.result()?, it), it.result()?, it))),
        );
        variables.sort_by_key(|variable| variable.0);
        let mut last = None;
        for (owner, id, variable) in variables {
            self.builder.declaration(
                self.source.defined_at(id).map(|at| self.module.span(at)).unwrap_or_default(),
            );
            let pointer = match (owner, &last) {
                (Owner::Module, _) => continue,
                (Owner::Thread, _) => self.own_variable(variable),
                // Variables with one binding are views of one buffer.
                (Owner::Binding(..), Some((before, pointer))) if *before == owner => {
                    Ok(Clone::clone(pointer))
                }
                _ => self.describe_variable(id).and_then(|parameter| {
                    let pointer = self.builder.parameter(self.builder.pointer_type().into())?;
                    described.push(parameter);
                    Ok(pointer)
                }),
            };
            match pointer {
                Ok(pointer) => {
                    last = Some((owner, pointer.clone()));
                    self.passed.push(id);
                    self.declare(id, pointer);
                }
                Err(why) => _ = self.unusable.insert(id, why),
            }
        }
        self.builder.declaration(self.module.span(first.range().start));
        Ok(())
    }

    /// clang declares a pointer to bytes where it has not worked out a type.
    fn describe_parameter(&self, id: Id) -> Parameter {
        let place = self.class(id).map(|_| Place::declared(self.source, id));
        let pointee = place.and_then(|place| self.declarations.object_type(place).ok());
        let pointee = pointee.filter(|ty| ty.bytes() > 1);
        let is_array = self.source.is_kernel && self.class(id) != Some(StorageClass::Function);
        Parameter { name: self.module.written(id), pointee, is_array, length: None }
    }

    /// A buffer that holds one thing is given as that thing, and an array as its elements.
    fn describe_variable(&self, id: Id) -> Lowered<Parameter> {
        let place = Place::declared(self.source, id);
        let mut ty = self.declarations.stored_type(place)?;
        let member = matches!(&ty, Type::Record { fields, .. } if fields.len() == 1).then_some(0);
        let name = self.source.name(id, None).or_else(|| self.source.name(place.type_id, member));
        let name = name.unwrap_or_else(|| self.module.written(id));
        while let Type::Record { fields, .. } = &ty
            && let [(0, only)] = &fields[..]
        {
            ty = only.clone();
        }
        Ok(match ty {
            Type::Sequence { element, count, stride } => {
                let pointee = Some(padded(Type::clone(&element), stride));
                Parameter {
                    name,
                    pointee,
                    is_array: true,
                    length: Some(count).filter(|&count| count > 0),
                }
            }
            _ => Parameter { name, pointee: Some(ty), is_array: false, length: None },
        })
    }

    pub(super) fn allocate(&mut self, place: Place) -> Lowered {
        let element = self.declarations.object_type(place)?;
        self.builder.allocate(
            Allocation { space: Space::Stack, stride: element.bytes(), element, align: ALIGN },
            None,
        )
    }

    /// Makes a variable of one thread, and gives its address.
    pub(super) fn own_variable(&mut self, variable: &Instruction) -> Lowered {
        let id = variable.result().ok_or(Unsupported::ILL_TYPED)?;
        let place = Place::declared(self.source, id);
        let initial = match variable.input(1) {
            _ if is_position(self.source, id) => {
                Some(self.built_in(id, &self.declarations.value_type(place.type_id)?)?)
            }
            initial => initial.map(|initial| self.value(initial)).transpose()?,
        };
        let pointer = self.allocate(place)?;
        if let Some(initial) = initial {
            self.store_at(&pointer, place, &initial)?;
        }
        Ok(pointer)
    }

    fn shared_object(&mut self, id: Id, ty: Type) -> Word {
        let span = self.source.defined_at(id).map(|at| self.module.span(at)).unwrap_or_default();
        let space = match self.class(id) {
            Some(StorageClass::Workgroup) => Space::Shared,
            Some(StorageClass::UniformConstant) => Space::Constant,
            _ => Space::Global,
        };
        let address = self.builder.global(self.module.written(id), span, space, ty, ALIGN);
        self.builder.leave_unwritten(address);
        address
    }

    /// The address of a variable that all threads share, and that the user does not give.
    pub(super) fn shared_variable(&mut self, id: Id) -> Lowered<Word> {
        if let Some(why) = self.unusable.get(&id) {
            return Err(why.clone());
        }
        if let Some(&known) = self.addresses.get(&id) {
            return Ok(known);
        }
        let class = self.class(id);
        if !matches!(
            class,
            Some(
                StorageClass::Workgroup
                    | StorageClass::UniformConstant
                    | StorageClass::CrossWorkgroup
            )
        ) {
            return Err(Unsupported("a variable of this storage class".into()));
        }
        let place = Place::declared(self.source, id);
        if self.declarations.layouts.is_block(place.type_id)
            && self.source.has(id, Decoration::Aliased)
        {
            return Err(Unsupported("blocks of `Workgroup` memory that overlap".into()));
        }
        let (ty, value_type) =
            (self.declarations.stored_type(place)?, self.declarations.value_type(place.type_id)?);
        let initial = self.source.definition(id).and_then(|variable| variable.input(1));
        let initial: Option<Constant> =
            initial.map(|it| self.declarations.constant(it, &value_type)).transpose()?;
        let address = self.shared_object(id, ty);
        match initial {
            Some(initial) => self.builder.initialise(address, initial),
            None if class == Some(StorageClass::Workgroup) => {}
            None => self.builder.withhold(address),
        }
        self.addresses.insert(id, address);
        Ok(address)
    }
}
