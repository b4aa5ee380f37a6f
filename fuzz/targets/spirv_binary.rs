//! SPIR-V, as a binary. Whatever is read must be written back as it was.

#![no_main]

use cutaway_core::formats::spirv::binary::{Binary, MAGIC};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let rest = bytes.get(4..).unwrap_or_default();
    let mut words = vec![MAGIC];
    words.extend(rest.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)));
    assert_eq!(Binary::from_words(&words).to_words(), words);
    cutaway_fuzz::exercise_spirv([&MAGIC.to_le_bytes(), rest].concat());
});
