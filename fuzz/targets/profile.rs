//! What `perf script` and `perf report` print, laid over code that has the profile's own lines.

#![no_main]

use cutaway_core::heat::{Footprint, Part, Sample, read_perf};
use cutaway_core::view::heat::{Ranking, UnitCode, excerpt};

fn footprint(sample: &Sample) -> Footprint {
    let parts = sample.stack.iter().zip(0..).map(|(at, depth)| Part {
        file: at.file.clone(),
        lines: vec![at.line],
        within: Some(depth),
        ..Part::default()
    });
    Footprint { name: sample.symbol.clone(), parts: parts.collect(), ..Footprint::default() }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(profile) = read_perf("perf.txt", bytes) else { return };
    let footprints = Vec::from_iter(profile.samples.iter().step_by(2).map(footprint));
    let ranking = Ranking::measured(&profile, &[UnitCode { footprints: &footprints, loops: &[] }]);
    assert!(ranking.functions.iter().all(|function| function.share.is_finite()));
    excerpt(&profile, &footprints);
});
