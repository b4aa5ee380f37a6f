//! `.profdata` of both kinds, against the counts that `llvm-profdata show` prints.

use cutaway_core::heat::Profile;
use cutaway_core::workspace::{Extra, File, Input, Language};

use super::{Built, MIX, UTIL};
use crate::support::server::Server;

/// Without unrolling, the two loops of a `work` have as many operations as each other.
const FLAGS: &str = "-O1";

fn run(instrumenting: &str) -> Built {
    let built = Built::new(FLAGS, instrumenting);
    built.shell(
        "LLVM_PROFILE_FILE=run.profraw ./prog; llvm-profdata merge run.profraw -o run.profdata",
    );
    built
}

/// The two largest counts of `a/util.c`'s `work`, which are those of its loops.
fn largest_counts(built: &Built) -> [f64; 2] {
    let shown = built.shell("llvm-profdata show --counts --function=a/util.c run.profdata");
    let counts = shown.split_once("Block counts: [").unwrap().1.split_once(']').unwrap().0;
    let mut counts = Vec::from_iter(counts.split(", ").map(|it| it.parse::<u32>().unwrap()));
    counts.sort_unstable();
    [counts[counts.len() - 2], counts[counts.len() - 1]].map(f64::from)
}

#[test]
fn loops_have_the_ratio_of_their_counters() {
    let built = run("-fprofile-generate");
    let [fewer, more] = largest_counts(&built);
    let (heat, said) = built.heat("--profile run.profdata compile_commands.json");
    assert_eq!(said, "");
    let ratio = heat["a/util.c:5"] / heat["a/util.c:3"];
    assert!((ratio / (more / fewer) - 1.0).abs() < 0.05, "{heat:?}: {fewer}, {more}");
    assert!((heat["b/util.c:3"] / heat["a/util.c:3"] - 4.0).abs() < 0.2, "{heat:?}");
    assert!(heat["b/util.c:5"] < 1e-3, "{heat:?}");

    built.write(
        "a/util.c",
        &UTIL.replace("NAME", "a").replace("return s;", "while (s % 3) s = mix(s); return s;"),
    );
    assert!(
        built.heat("--profile run.profdata a/util.c -- -O1").1.contains("does not fit this source")
    );
}

#[test]
fn the_server_reads_the_front_ends_counters() {
    let built = run("-fprofile-instr-generate");
    let source = UTIL.replace("NAME", "a").replace("../", "").replace("work", "renamed");
    built.write("one.c", &source);
    built.shell("clang -fprofile-instr-generate main.c one.c b/util.c -o prog");
    built.shell(
        "LLVM_PROFILE_FILE=run.profraw ./prog; llvm-profdata merge run.profraw -o run.profdata",
    );
    let shown = built.shell("llvm-profdata show --counts --function=renamed run.profdata");
    assert!(shown.contains("Block counts: [1000, 9000]"), "{shown}");

    let counters =
        File::from_bytes("run.profdata", std::fs::read(built.root().join("run.profdata")).unwrap());
    let files = vec![File::new("one.c", source), File::new("mix.h", MIX), counters];
    let input = Input { files, ..Input::new(Language::C, "", FLAGS) };
    let mut made = Server::start().compile(&Extra::named("profile ir").unwrap().request(&input));
    assert!(made.succeeded, "{made:?}");
    let profile: Profile = serde_json::from_str(&made.take_extras()[0].text).unwrap();
    let inlined_at = |line| {
        let own = profile
            .samples
            .iter()
            .filter(|it| it.stack.len() > 1 && it.stack.last().unwrap().line == line);
        own.map(|sample| sample.weight as f64).sum::<f64>()
    };
    assert!((inlined_at(6) / inlined_at(4) - 9.0).abs() < 0.45, "{profile:?}");
}
