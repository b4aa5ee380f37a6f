//! Lessons, and their queries on the steps that need no compiler.

#![no_main]

use cutaway_core::lesson::Lesson;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let _ = Lesson::read(text).map(|lesson| lesson.audit(&[]));
});
