//! SPIR-V, as assembly or as words written out.

#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    cutaway_core::formats::spirv::input::parse(text);
    cutaway_fuzz::exercise_spirv(text.into());
});
