// rustc's loops start in its library. See `it/advice/scenarios.rs` for the comments.

pub fn two_loops(a: &mut [u32], x: &[f32]) -> f32 {
    let mut sum = 0.0;
    for i in 0..x.len() { // scalar | additions to `sum` | trips `x.len()`
        sum += x[i];
    }
    for i in 0..a.len() { // vectorized | trips `a.len()`
        a[i] += 1;
    }
    sum
}

pub fn the_other_way(a: &mut [u32], x: &[f32]) -> f32 {
    let mut sum = 0.0;
    for i in 0..a.len() { // vectorized
        a[i] += 1;
    }
    for i in 0..x.len() { // scalar
        sum += x[i];
    }
    sum
}

pub fn nested(rows: &mut [Vec<u32>], x: &[f32]) -> f32 {
    let mut sum = 0.0;
    for row in rows { // outer
        for each in x { // scalar | trips one per element of `x`
            sum += each;
        }
        for each in row { // vectorized
            *each *= 3;
        }
    }
    sum
}

pub fn chained(a: &[u32]) -> u32 {
    a.iter().map(|x| x * 2).sum() // vectorized | inlined from a library
}

pub fn gather(to: &mut [u32], from: &[u32], which: &[usize]) {
    let mut i = 0;
    while i < which.len() { // scalar | The bounds check of `from[which[i]]`
        to[i] = from[which[i]];
        i += 1;
    }
}

pub fn clear(a: &mut [u8]) {
    for each in a { // call | `memset`
        *each = 0;
    }
}

pub fn four(a: &mut [u64; 4], f: fn(u64) -> u64) {
    for i in 0..4 { // unrolled
        a[i] = f(a[i]);
    }
}

pub fn collatz(mut n: u64) -> u32 {
    let mut steps = 0;
    loop { // scalar | depends on `n`
        if n == 1 { return steps; }
        n = if n % 2 == 0 { n / 2 } else { 3 * n + 1 };
        steps += 1;
    }
}

pub fn hundred(a: &mut [u32; 100]) {
    for i in 0..100 { // vectorized | trips 100
        a[i] += 6;
    }
}

pub fn each(a: &mut [u32]) {
    a.iter_mut().for_each(|x| *x += 1); // vectorized | trips `a.len()`
}

pub fn pairs(a: &[u8], to: &mut [u8]) {
    for (pair, x) in a.chunks(2).zip(to) { // scalar | The bounds check of `pair[
        *x = pair[0] ^ pair[1];
    }
}

pub fn inclusive(a: &mut [u32], n: usize) {
    for i in 0..=n { // scalar | `0..=n` hides the counter
        a[i] += 1;
    }
}

pub fn within(a: &mut [u32; 4096], range: std::ops::Range<u8>) {
    for i in range { // scalar | trips one per element of `range`
        a[usize::from(i) + 1] *= a[usize::from(i)];
    }
}

pub fn pair(a: &mut [u32], ends: (usize, usize)) {
    for i in 0..ends.1 { // vectorized | trips `ends.1`
        a[i] += 1;
    }
}

pub fn reverse(a: &mut [u32]) {
    let (left, right) = a.split_at_mut(a.len() / 2);
    for (x, y) in left.iter_mut().zip(right.iter_mut().rev()) { // scalar | Two accesses of
        std::mem::swap(x, y);
    }
}

pub fn two_slices(a: &[u32], b: &[u32]) -> u32 {
    let mut sum = 0;
    for x in a.iter().chain(b) { // scalar | The iterator of `a.iter().chain(b)` works out
        sum += x;
    }
    sum
}

pub fn grid(cells: &mut Vec<Vec<i32>>, by: &[i32], height: usize, width: usize) {
    for y in 0..height { // outer
        for x in 0..width { // scalar | a bounds check may stop it early | nothing says that the two
            cells[y][x] += by[x];
        }
    }
}

pub fn shadowed(a: &mut [u32]) {
    let a = &mut a[4..];
    for i in 0..a.len() { // vectorized | trips `a.len()`
        a[i] += 8;
    }
}
