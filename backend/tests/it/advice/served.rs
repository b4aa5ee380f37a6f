//! Answers and fixes from the server, where they are a job in the sandbox like any other.

use cutaway_core::advice::{Tried, Verdict};
use cutaway_core::workspace::{Extra, File, Input, Language, ModuleId, Question, Subject, Want};

use super::{report, trials};
use crate::support::server::{Server, eventually};

const SCALE: &str = "void scale(float *out, const float *k, int n, void (*f)(float *)) {
  for (int i = 0; i < n; i++) {
    out[i * i % 7] += *k;
  }
}";

fn titles(tried: &Tried) -> Vec<String> {
    tried.fixes.iter().map(|fix| fix.title.to_string()).collect()
}

fn ir(server: &Server, input: &Input) -> String {
    server.compile(input).outputs.remove(0).text
}

#[test]
fn a_load_that_stays_is_one_that_licm_gave_up_on_and_its_fixes_move_it() {
    let (server, input) =
        (Server::start(), Input::new(Language::C, SCALE, "-O2 -fno-unroll-loops"));
    let before = report(&server, &input);
    let [load] = &before.operations[..] else { panic!("{before:#?}") };
    assert_eq!(load.subject.question(), Some(Question::Load));
    assert_eq!(load.headline.to_string(), "`*k` is read again on every iteration.");
    let at = load.subject.position().unwrap();
    let gave_up = |input: &Input| {
        let mut remarks = report(&server, input).remarks.into_iter();
        remarks.find(|it| it.name.ends_with("AddressInvalidated")).map(|it| (it.line, it.column))
    };
    assert_eq!(gave_up(&input), Some((at.line, at.column)));

    let tried = trials(&server, &input, Some(&load.subject)).tried.remove(0);
    let expected =
        ["Read `*k` once, before the loop", "Mark `k` as restrict", "Mark `out` as restrict"];
    assert_eq!(titles(&tried), expected);
    for fix in tried.fixes {
        assert_eq!(gave_up(&fix.patch.apply(&input).unwrap()), None);
    }
}

#[test]
fn a_mark_of_noalias_is_carried_to_the_source() {
    let (server, input) = (Server::start(), Input::new(Language::C, SCALE, "-O2"));
    let carry = |parameter: &str| {
        let subject = Subject::NoAlias { function: "scale".into(), parameter: parameter.into() };
        trials(&server, &input, Some(&subject)).tried.remove(0)
    };
    let fix = carry("k").fixes.remove(0);
    assert_eq!(fix.outcome, "noalias, with fewer loads in loops");
    assert!(
        ir(&server, &fix.patch.apply(&input).unwrap()).contains("ptr noalias noundef readonly")
    );
    for parameter in ["n", "f", "absent"].map(carry) {
        assert_eq!((parameter.fixes.len(), parameter.failures.len()), (0, 1));
    }
}

#[test]
fn a_loop_is_called_checked_just_where_the_output_has_a_check() {
    let server = Server::start();
    for pointer in ["int *", "int *restrict "] {
        let source = format!("void f({pointer}a, int *b, int n) {{ while (n--) *a++ += *b++; }}");
        let input = Input::new(Language::C, source, "-O2");
        let checked = ir(&server, &input).contains("vector.memcheck");
        assert_eq!(checked, !pointer.contains("restrict"));
        let verdict = report(&server, &input).loops.remove(0).verdict;
        assert_eq!(
            verdict,
            Verdict::Vectorized { width: 4, scalable: false, checked, in_order: false }
        );
    }
}

#[test]
fn a_loop_in_the_users_header_is_listed_and_fixed_there() {
    let mut input = Input::new(
        Language::C,
        "#include \"lib/sum.h\"\nfloat f(float *x) { return sum(x, 9999); }",
        "-O2",
    );
    let header =
        "static float sum(float *x, int n) { float s = 0; while (n--) s += x[n]; return s; }";
    input.files.push(File::new("lib/sum.h", header));
    let server = Server::start();
    let fix = trials(&server, &input, None).tried.remove(0).fixes.remove(0);
    assert_eq!(Vec::from_iter(fix.patch.files()), ["lib/sum.h"]);
    assert!(ir(&server, &fix.patch.apply(&input).unwrap()).contains("vector.body"));
    assert_eq!(report(&server, &input).loops[0].hosts, ["f"]);
}

#[test]
fn rust_gets_a_wider_processor_where_that_pays() {
    let source =
        "pub fn f(a: &mut [u64]) {\n for x in a { *x = x.leading_zeros() as u64 * *x; }\n}";
    let (server, input) = (Server::start(), Input::new(Language::Rust, source, "-O"));
    assert!(!ir(&server, &input).contains("vector.body"));
    let fix = trials(&server, &input, None).tried.remove(0).fixes.remove(0);
    assert!(fix.patch.flags[0].starts_with("-Ctarget-cpu=x86-64-v"), "{fix:?}");
    assert!(ir(&server, &fix.patch.apply(&input).unwrap()).contains("vector.body"));
}

/// Many loops, each with an edit of its own to try.
fn many_sums() -> Input {
    let sum = |n| {
        format!("float f{n}(float *x, int n) {{ float s = 0; while (n--) s += *x++; return s; }}\n")
    };
    Input::new(Language::C, String::from_iter((0..300).map(sum)), "-O2")
}

#[test]
fn trials_stop_in_time_and_one_that_was_left_out_can_be_had_alone() {
    let (server, input) = (Server::start(), many_sums());
    let last = trials(&server, &input, None).tried.pop().unwrap();
    assert!(last.is_cut_short && last.fixes.is_empty());
    let alone = trials(&server, &input, Some(&last.subject)).tried.remove(0);
    assert_eq!(titles(&alone), ["Allow reassociation in this loop"]);
    server.assert_stayed_small();
}

#[test]
fn trials_end_when_their_client_leaves() {
    let server = Server::with(&[("compile_seconds", "3000")]);
    let want = Want::Fixes { module: ModuleId::default(), subject: None };
    let client = server.start_compiling(&Extra::new(want).request(&many_sums()));
    eventually(|| server.compiler_processes() > 1);
    drop(client);
    eventually(|| server.compiler_processes() == 0 && server.jobs().is_empty());
}
