//! MLIR, in the generic form and in custom syntax.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // An alias comes first, so that whatever follows is taken for MLIR.
    cutaway_fuzz::exercise([b"#fuzz = 0\n", bytes].concat());
});
