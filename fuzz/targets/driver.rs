//! Command lines, compilation databases, and what clang's driver prints.

#![no_main]

use cutaway_core::view::driver::{Level, Picture, Run, choices, inspect, recognises};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let _ = (recognises(text), choices(text));
    let run = Run::read(text);
    for level in [Level::Actions, Level::Jobs] {
        for card in Picture::new(&[&run], level, None).unwrap_or_default().cards {
            inspect(&run, card.pick, &card.members);
        }
    }
});
