//! Memory that more than one declaration may stand for.

/// What a descriptor holds. Declarations of different kinds cannot use one descriptor.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Resource {
    /// A storage buffer.
    Buffer,
    /// A storage image, or a storage texel buffer.
    Image,
    /// A buffer of atomic counters.
    Counters,
}

/// Where the host puts a shader's resource.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Binding {
    /// The descriptor set.
    pub set: u32,
    /// The binding's number in that set.
    pub number: u32,
    /// What is bound there.
    pub resource: Resource,
}

/// A way in which a declared object may be the same memory as another, although each is
/// [distinct](super::Object::distinct) by the general rules. A number identifies a variable, and
/// `None` stands for any.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Storage {
    /// It is what the host binds here.
    Bound(Binding),
    /// It is declared to overlap the others that are so declared.
    Aliased,
    /// It is this global, or another name for it.
    Global(Option<u32>),
    /// It is this variable, or a parameter for which a call passes that.
    Passed(Option<u32>),
    /// It is an array of descriptors, any two of which may hold the same buffer.
    Descriptors,
}

impl Storage {
    /// Whether two different declarations with these may overlap.
    pub fn meets(self, other: Self) -> bool {
        match (self, other) {
            (Self::Bound(a), Self::Bound(b)) => a == b,
            (Self::Aliased, Self::Aliased) => true,
            (Self::Global(a), Self::Global(b)) | (Self::Passed(a), Self::Passed(b)) => {
                a == b || a.is_none() || b.is_none()
            }
            _ => false,
        }
    }
}
