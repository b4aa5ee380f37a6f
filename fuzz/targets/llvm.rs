//! LLVM IR, as text.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| cutaway_fuzz::exercise(bytes.to_vec()));
