// Step through the passes to see the iterator dissolve into a loop,
// and the loop into vectors.
#[unsafe(no_mangle)]
pub fn sum_squares(values: &[u32]) -> u32 {
    values.iter().map(|x| x * x).sum()
}
