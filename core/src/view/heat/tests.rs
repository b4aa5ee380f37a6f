use super::footprints::{bare_name, name_of_symbol};
use super::*;
use crate::heat::{Basis, Footprint, Part, Profile, Sample, SourceLine};
use crate::workspace::Position;

/// `work` has loops on lines 3 to 4 and 5 to 6, and line 2 of `mix.h` is inlined in both.
fn unit(file: &str) -> (Vec<Footprint>, Vec<LoopLines>) {
    let part = |function: &str, file: &str, lines: &[u32], within| Part {
        function: function.into(),
        file: file.into(),
        lines: lines.to_vec(),
        within,
        weight: 10,
        ..Part::default()
    };
    let parts = vec![
        part("work", file, &[2, 7], None),
        part("work", file, &[3, 4], Some(0)),
        part("work", file, &[5, 6], Some(1)),
        part("mix", "mix.h", &[2], Some(0)),
        part("mix", "mix.h", &[2], Some(1)),
    ];
    let lines = |line| LoopLines {
        start: Position { file: file.into(), line, column: 3 },
        last_line: line + 1,
    };
    (
        vec![Footprint { symbol: "work".into(), label: "work".into(), name: "work".into(), parts }],
        vec![lines(3), lines(5)],
    )
}

/// Each sample is written `WEIGHT SYMBOL[+OFFSET] FILE:LINE…`.
fn profile(samples: &[&str]) -> Profile {
    let sample = |text: &&str| {
        let mut words = text.split(' ');
        let (weight, place) = (words.next().unwrap().parse().unwrap(), words.next().unwrap());
        let (symbol, offset) = place.split_once('+').unwrap_or((place, ""));
        let line = |word: &str| {
            let (file, line) = word.split_once(':').unwrap();
            SourceLine { file: file.into(), line: line.parse().unwrap() }
        };
        Sample {
            symbol: symbol.into(),
            offset: offset.parse().ok(),
            stack: words.map(line).collect(),
            weight,
        }
    };
    Profile::new("p", Basis::Samples, samples.iter().map(sample))
}

/// `expected` has the percentage of each loop of each file, and `caveat` some words of the only one.
#[track_caller]
fn check(files: &[&str], samples: &[&str], expected: &[u32], caveat: Option<&str>) {
    let units = Vec::from_iter(files.iter().map(|file| unit(file)));
    let units =
        Vec::from_iter(units.iter().map(|(footprints, loops)| UnitCode { footprints, loops }));
    let ranking = Ranking::measured(&profile(samples), &units);
    let percentages =
        ranking.loops.concat().into_iter().map(|share| (100.0 * share).round() as u32);
    assert_eq!(Vec::from_iter(percentages), expected);
    match caveat {
        Some(words) => {
            assert!(matches!(&ranking.caveats[..], [only] if only.contains(words)), "{ranking:?}")
        }
        None => assert_eq!(ranking.caveats, [""; 0]),
    }
}

#[test]
fn an_inline_stack_names_the_loop() {
    check(&["a.c"], &["90 work mix.h:2 a.c:6", "10 work mix.h:2 a.c:4"], &[10, 90], None);
}

#[test]
fn inlined_code_goes_where_the_samples_near_it_are() {
    let by_address =
        ["1 work+10 a.c:3", "18 work+20 mix.h:2", "1 work+90 a.c:5", "80 work+70 mix.h:2"];
    check(&["a.c"], &by_address, &[19, 81], Some("no inline stacks"));
    check(
        &["a.c"],
        &["1 work a.c:3", "9 work a.c:5", "90 work mix.h:2"],
        &[10, 90],
        Some("no inline stacks"),
    );
}

#[test]
fn a_function_that_the_program_did_not_inline_reaches_its_copies() {
    check(&["a.c"], &["100 mix.isra.0 mix.h:2"], &[50, 50], Some("no inline stacks"));
    check(&["a.c"], &["100 elsewhere mix.h:2"], &[0, 0], None);
}

#[test]
fn files_are_told_apart_by_path() {
    let samples = ["60 work /p/a/util.c:3", "30 work /p/b/../b/util.c:5", "10 work /p/util.c:5"];
    check(&["a/util.c", "b/util.c", "util.c"], &samples, &[60, 0, 0, 30, 0, 10], None);
    let inlined = ["100 work /p/mix.h:2 /p/b/util.c:4"];
    check(&["a/util.c", "b/util.c"], &inlined, &[0, 0, 100, 0], None);
    check(&["b/util.c"], &samples, &[0, 30], None);
    check(&["a/util.c", "b/util.c"], &["5 work util.c:3"], &[0; 4], Some("without their folders"));
    check(
        &["util.c"],
        &["70 work /p/a/util.c:40", "30 work /p/b/util.c:3"],
        &[30, 0],
        Some("/p/b/util.c fits"),
    );
}

#[test]
fn a_profile_of_another_version_says_so() {
    check(
        &["a.c"],
        &["70 work a.c:9", "30 work a.c:3"],
        &[30, 0],
        Some("does not fit this source: 70%"),
    );
}

#[test]
fn a_link_holds_only_the_samples_of_its_code() {
    let whole = profile(&["3 work /home/me/p/a.c:3", "7 secret /home/me/p/b.c:3"]);
    assert_eq!(
        excerpt(&whole, &unit("a.c").0),
        Profile { total: 10, ..profile(&["3 work p/a.c:3"]) }
    );
}

#[test]
fn symbols_and_a_profilers_names_meet() {
    for (symbol, profiled) in [
        ("work", "work.constprop.0"),
        ("_ZN2ns3BoxIiE4pushEi", "ns::Box<int>::push"),
        ("_ZNK2ns3BoxIiE4sizeEv", "ns::Box<int>::size() const"),
        ("_ZN12_GLOBAL__N_14stepEv", "(anonymous namespace)::step"),
        ("_ZN3VecltERKS_", "Vec::operator<"),
        ("_ZN4demo3sum17h0123456789abcdefE", "demo::sum::hfedcba9876543210"),
    ] {
        assert_eq!(name_of_symbol(symbol), bare_name(profiled));
        assert!(!bare_name(profiled).is_empty());
    }
}
