#[unsafe(no_mangle)]
pub fn scale(out: &mut [i32], k: &i32) {
    for x in out {
        *x *= *k;
    }
}
