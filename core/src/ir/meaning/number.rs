//! Integers of any width up to 128 bits, as [`Origin::Integer`](super::Origin::Integer) holds them.

/// The low `bits` of a number, as a signed one.
pub(crate) fn signed(number: i128, bits: u32) -> i128 {
    let unused = 128 - bits.clamp(1, 128);
    number << unused >> unused
}

/// The low `bits` of a number, as an unsigned one.
pub(crate) fn unsigned(number: i128, bits: u32) -> i128 {
    number & (i128::MAX >> (127 - bits.min(127)))
}
