//! Bounds checks, drops and a `match`.

pub fn pick(values: &[u32], order: &[usize]) -> u32 {
    order.iter().map(|&index| values[index] / values[index + 1]).sum()
}

pub fn step(code: u8, value: u32, note: fn(u32) -> u32) -> u32 {
    match code {
        0 => note(value) + 1,
        1 => value * 3,
        2 => note(note(value)),
        3 => value ^ note(7),
        4 => note(value / 5) - 2,
        _ => panic!("no such code"),
    }
}

pub fn kept(count: usize, make: fn(usize) -> Option<String>) -> Vec<String> {
    let mut kept = Vec::new();
    for index in 0..count {
        kept.push(make(index).unwrap());
    }
    kept
}
