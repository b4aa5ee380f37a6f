//! Storage classes as address spaces, and which of them a barrier orders.

use spirv::{AddressingModel, MemorySemantics, StorageClass};

use crate::formats::spirv::grammar::TableId;
use crate::formats::spirv::ids::Id;
use crate::formats::spirv::program::Program;
use crate::ir::meaning::{AddressSpace, Machine, Ordering};

/// Each class with the memory that it names. Buffers and images are all views of device memory, so
/// two that are decorated `Aliased` can overlap whatever their classes.
const CLASSES: [(StorageClass, u32); 21] = {
    use StorageClass::*;
    let (function, workgroup, device) = (1, 2, 4);
    [
        (Function, function),
        (Workgroup, workgroup),
        (CrossWorkgroup, device),
        (Generic, function | workgroup | device),
        (Uniform, device),
        (StorageBuffer, device),
        (PhysicalStorageBuffer, device),
        (AtomicCounter, device),
        (Image, device),
        (UniformConstant, 1 << 3),
        (Input, 1 << 4),
        (Output, 1 << 5),
        (Private, 1 << 6),
        (PushConstant, 1 << 7),
        (CallableDataKHR, 1 << 8),
        (IncomingCallableDataKHR, 1 << 9),
        (RayPayloadKHR, 1 << 10),
        (IncomingRayPayloadKHR, 1 << 11),
        (HitAttributeKHR, 1 << 12),
        (ShaderRecordBufferKHR, 1 << 13),
        (TaskPayloadWorkgroupEXT, 1 << 14),
    ]
};

/// The storage classes that each bit of the memory semantics stands for.
const MEMORIES: [(MemorySemantics, &[StorageClass]); 6] = {
    use StorageClass::*;
    [
        (MemorySemantics::UNIFORM_MEMORY, &[Uniform, StorageBuffer, PhysicalStorageBuffer]),
        (MemorySemantics::WORKGROUP_MEMORY, &[Workgroup, TaskPayloadWorkgroupEXT, Generic]),
        (MemorySemantics::CROSS_WORKGROUP_MEMORY, &[CrossWorkgroup, Generic]),
        (MemorySemantics::ATOMIC_COUNTER_MEMORY, &[AtomicCounter]),
        (MemorySemantics::IMAGE_MEMORY, &[Image]),
        (MemorySemantics::OUTPUT_MEMORY, &[Output]),
    ]
};

/// The memory that a module's code runs on.
pub fn machine(program: &Program) -> Machine {
    use StorageClass::{
        PhysicalStorageBuffer, PushConstant, ShaderRecordBufferKHR, UniformConstant,
    };
    let names = TableId::named("StorageClass");
    let space = |(class, reaches)| AddressSpace {
        number: class as u32,
        name: names.and_then(|names| names.entry(class as u32)).map_or("", |entry| entry.name),
        reaches,
        constant: [UniformConstant, PushConstant, ShaderRecordBufferKHR].contains(&class),
    };
    let bits = if program.addressing == AddressingModel::Physical64 { 64 } else { 32 };
    Machine {
        spaces: CLASSES.map(space).into(),
        index_bits: vec![(0, bits), (PhysicalStorageBuffer as u32, 64)],
        declared_aliasing: !program.is_kernel,
        ..Machine::default()
    }
}

/// The memory semantics of a barrier or an atomic.
#[derive(Clone, Copy, Debug)]
pub struct Semantics(pub MemorySemantics);

impl Semantics {
    /// The semantics in a constant. A specialisation constant could be any.
    pub fn of(program: &Program, id: Option<Id>) -> Self {
        let bits = id.and_then(|id| program.integer(id)).map(|bits| bits as u32);
        Self(bits.map_or(MemorySemantics::all(), MemorySemantics::from_bits_retain))
    }

    /// How it orders other accesses, if it does.
    pub fn ordering(self) -> Option<Ordering> {
        let orders = [
            (MemorySemantics::SEQUENTIALLY_CONSISTENT, Ordering::Sequential),
            (MemorySemantics::ACQUIRE_RELEASE, Ordering::AcquireRelease),
            (MemorySemantics::ACQUIRE | MemorySemantics::RELEASE, Ordering::AcquireRelease),
            (MemorySemantics::ACQUIRE, Ordering::Acquire),
            (MemorySemantics::RELEASE, Ordering::Release),
        ];
        orders.into_iter().find(|&(bits, _)| self.0.contains(bits)).map(|(_, ordering)| ordering)
    }

    /// An atomic also orders the memory that it acts on.
    pub fn with_class(self, class: Option<u32>) -> Self {
        let class = class.and_then(StorageClass::from_u32);
        let own = MEMORIES.iter().filter(|memory| memory.1.iter().any(|&it| Some(it) == class));
        Self(own.fold(self.0, |bits, memory| bits | memory.0))
    }

    /// The storage classes whose accesses it orders.
    pub fn spaces(self) -> Vec<u32> {
        let named = MEMORIES.iter().filter(|memory| self.0.contains(memory.0));
        named.flat_map(|memory| memory.1).map(|&class| class as u32).collect()
    }
}
