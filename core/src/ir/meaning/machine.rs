//! The memory that code runs on.

/// A kind of memory that the machine keeps apart from some others.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct AddressSpace {
    /// The number in [`Shape::Pointer`](super::Shape::Pointer).
    pub number: u32,
    /// What people call it.
    pub name: &'static str,
    /// The memories that it reaches, one bit each. Spaces that share no bit cannot overlap.
    pub reaches: u32,
    /// The code cannot write it.
    pub constant: bool,
}

/// What the analyses need to know of the target.
#[derive(Clone, Debug, Default)]
pub struct Machine {
    /// The spaces that have rules. One that is not listed may overlap any.
    pub spaces: Vec<AddressSpace>,
    /// The spaces in which address arithmetic is not 64 bits wide, each with its width.
    pub index_bits: Vec<(u32, u32)>,
    /// The widths of integer that fit a register, in bits.
    pub integer_bits: Vec<u32>,
    /// A generic space, in which a pointer stays in the space that it was cast from.
    pub traced_space: Option<u32>,
    /// The spaces that the host cannot make a pointer into.
    pub device_only: Vec<u32>,
    /// Two objects overlap only if neither is distinct, as in a shader, where both have to be
    /// decorated `Aliased`.
    pub declared_aliasing: bool,
    /// An object may lie at address zero of the default space.
    pub null_is_valid: bool,
}

impl Machine {
    /// The rules of a space, if it has any.
    pub fn space(&self, number: u32) -> Option<&AddressSpace> {
        self.spaces.iter().find(|space| space.number == number)
    }

    /// How wide address arithmetic is in a space. One that is not listed is like the default one.
    pub fn index_bits(&self, space: u32) -> u32 {
        let listed = |space| self.index_bits.iter().find(|entry| entry.0 == space);
        listed(space).or_else(|| listed(0)).map_or(64, |entry| entry.1)
    }
}
