//! Loops whose branches are written in the standard library.

#[unsafe(no_mangle)]
pub fn shift(to: &mut [f32], from: &[f32], by: f32) {
    for (to, from) in to.iter_mut().zip(from) {
        *to = from + by;
    }
}

#[unsafe(no_mangle)]
pub fn total(values: &[u32]) -> u32 {
    values.iter().fold(0, |sum, value| sum.wrapping_add(*value))
}

#[unsafe(no_mangle)]
pub fn mix(words: &[u32]) -> u32 {
    let mut state = 1u32;
    for word in words {
        state = state.wrapping_mul(33) ^ word;
    }
    state
}

#[unsafe(no_mangle)]
pub fn copy(to: &mut [u16], from: &[u16], n: usize) {
    for i in 0..n {
        to[i] = from[i] ^ 1;
    }
}

fn raise(values: &mut [u64]) {
    let mut i = 0;
    while i < values.len() {
        values[i] |= 1;
        i += 1;
    }
}

#[unsafe(no_mangle)]
pub fn twice(first: &mut [u64], second: &mut [u64]) {
    raise(first);
    raise(second);
}
