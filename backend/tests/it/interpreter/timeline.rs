//! A function gives its native result at every step of its timeline, with the functions that it calls.

use std::rc::Rc;

use cutaway_core::formats;
use cutaway_core::interpreter::{Limits, Machine, Outcome, Start, Step};
use cutaway_core::passes::{Replay, Timeline};
use cutaway_core::view::ending::Narrator;
use cutaway_core::workspace::{Extra, Input, Language};

use super::natively;
use crate::support::server::Server;

/// The result of `f` at each step, or nothing where a callee is missing.
fn results(input: &Input) -> Vec<Option<String>> {
    let mut made = Server::start().compile(&Extra::named("passes ir f").unwrap().request(input));
    let timeline: Timeline = serde_json::from_str(&made.take_extras()[0].text).unwrap();
    let mut replay = Replay::new(timeline.clone());
    let result = |step| {
        let snapshot = replay.snapshot(step).unwrap();
        let text = timeline.with_callees(step, &snapshot).unwrap_or(snapshot.to_string());
        let module = formats::open(text.into_bytes()).unwrap();
        let program = Rc::new(module.program(0).unwrap());
        let start = Start::filled(&program, &["9".into()], None, Limits::INTERACTIVE);
        let mut machine = Machine::new(program, &start).unwrap();
        machine.run_to(Step::MAX);
        let outcome = &machine.ending().unwrap().outcome;
        assert!(matches!(outcome, Outcome::Returned | Outcome::Missing(_)), "{step}: {outcome:?}");
        Narrator { machine: &machine, text: module.text() }.result()
    };
    (0..timeline.steps.len()).map(result).collect()
}

/// Gives the number of steps that could not be run.
#[track_caller]
fn check(language: Language, source: &str) -> usize {
    let main = "\n#include <stdio.h>\nint main(void) { printf(\"%d\", f(9)); }";
    let expected = natively(language.id(), &format!("{source}{main}"), &[], &[]).stdout;
    let results = results(&Input::new(language, source, "-O3"));
    assert!(results.len() > 3 && results[0].is_some(), "{results:?}");
    assert!(results.iter().flatten().all(|it| *it == expected), "{results:?}, not {expected}");
    results.iter().filter(|it| it.is_none()).count()
}

#[test]
fn callees_run_as_they_first_were() {
    let c = "static int table[4] = {3, 1, 4, 1}, calls;
        static int square(int x) { return x * x; }
        __attribute__((noinline)) static int pick(int i) { calls++; return table[i & 3]; }
        int f(int n) {
          int sum = table[n & 3];
          for (int i = 0; i < n; i++) sum += square(i) * pick(i);
          return sum + calls;
        }";
    assert_eq!(check(Language::C, c), 0);
    let cpp = "#include <vector>
        extern \"C\" int f(int n) {
          std::vector<int> v;
          for (int i = 0; i < n; i++) v.push_back(i * i);
          int sum = 0;
          for (int x : v) sum += x;
          return sum;
        }";
    assert_eq!(check(Language::Cpp, cpp), 0);
}

#[test]
fn a_callee_that_no_longer_fits_is_not_run() {
    let promoted = "__attribute__((noinline)) static int get(int **p) { return **p + 1; }
        int f(int n) { int *p = &n; return get(&p) * 2; }";
    let split = "static struct { int a, b; } pair;
        __attribute__((noinline)) static void set(int n) { pair.a += n; pair.b += 2 * n; }
        int f(int n) { set(n); set(n + 1); return pair.a * pair.b; }";
    let stored_once = "static int (*chosen)(int);
        static int twice(int n) { return 2 * n; }
        __attribute__((noinline)) static int apply(int n) { return chosen(n); }
        int f(int n) { chosen = twice; return apply(n) + 1; }";
    for source in [promoted, split, stored_once] {
        assert_ne!(check(Language::C, source), 0, "{source}");
    }
}
