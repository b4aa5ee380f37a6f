//! What is said of a vector loop beyond its width. The judges are the assembly, and the IR as the
//! vectoriser leaves it.

use cutaway_core::advice::{SourceLoop, Verdict};
use cutaway_core::workspace::{Input, Language};

use super::native::{compile, fixes, words};
use super::{report, trials};
use crate::support::server::Server;

fn input(body: &str, flags: &str) -> Input {
    let head = "float f(float *restrict a, const float *restrict b, unsigned at, unsigned n)";
    let source = format!("{head} {{\nfloat s = 0;\n{body}\nreturn s;\n}}");
    Input::new(Language::C, source, flags)
}

fn only_loop(server: &Server, input: &Input) -> SourceLoop {
    let [found] = <[_; 1]>::try_from(report(server, input).loops).unwrap();
    found
}

fn assembly(input: &Input) -> String {
    compile(input, &["-S", "-o", "-"]).0
}

#[test]
fn a_function_is_said_to_be_called_for_each_element_if_the_assembly_does_so() {
    let (server, mut called) = (Server::start(), 0);
    for name in ["sin", "exp", "floor", "round", "sqrt", "fabs"] {
        for flags in ["", " -march=x86-64-v2", " -march=x86-64-v3 -fveclib=libmvec"] {
            let body =
                format!("for (unsigned i = 0; i < n; i++) a[i] = __builtin_{name}f(b[i]) + 1;");
            let input = input(&body, &format!("-O2 -fno-unroll-loops -fno-math-errno{flags}"));
            let found = only_loop(&server, &input);
            // The scalar loop for the last elements has one call.
            let is_called = assembly(&input).matches(&format!("callq\t{name}f")).count() > 1;
            let is_said = words(&found.answer).contains("once for each element");
            assert_eq!(is_said, is_called, "{name}{flags}: {found:#?}");
            called += u32::from(is_called);
        }
    }
    assert!(called >= 5);
}

#[test]
fn a_fix_that_leaves_such_calls_says_so() {
    let server = Server::start();
    let input = input("for (unsigned i = 0; i < n; i++) a[i] = __builtin_sinf(b[i]);", "-O2");
    let tried = format!("{:?}", trials(&server, &input, None));
    assert!(tried.contains("4 wide, but sin is called for each element"), "{tried}");
}

#[test]
fn a_check_for_wrapping_is_named_if_the_vectoriser_makes_one() {
    let server = Server::start();
    let loops = [
        ("for (unsigned i = 0; i < n; i++) a[i] = b[at + i] + 1;", true),
        ("for (unsigned short i = at; i != (unsigned short)n; i++) a[i]++;", true),
        ("for (unsigned i = 0; i < n; i++) a[i] = b[i] + 1;", false),
        ("for (unsigned long i = 0; i < n; i++) a[i] = b[at + i] + 1;", false),
    ];
    for (body, is_checked) in loops {
        let input = input(body, "-O2");
        let dump =
            ["-fno-discard-value-names", "-mllvm", "-print-after=loop-vectorize", "-S", "-o-"];
        assert_eq!(compile(&input, &dump).1.contains("vector.scevcheck:"), is_checked, "{body}");
        let found = only_loop(&server, &input);
        assert_eq!(words(&found.answer).contains("no index wraps"), is_checked, "{found:#?}");
    }
}

#[test]
fn a_stride_that_is_checked_is_named_while_its_variable_holds_it() {
    let server = Server::start();
    for (before, stride) in
        [("int by = at;", "`at` is 1"), ("int by = at; at = n / 2;", "a stride is 1")]
    {
        let body = format!("{before} for (int i = 0; i < 9999; i++) a[i] = b[i * by] * at;");
        let input = input(&body, "-O2");
        let module = compile(&input, &["-S", "-emit-llvm", "-fno-discard-value-names", "-o-"]).0;
        assert!(module.contains("i32 %at, 1\n"), "{module}");
        let summary = only_loop(&server, &input).answer.summary;
        assert_eq!(summary.to_string(), format!("After a run-time check that {stride}"));
    }
}

#[test]
fn a_sum_is_said_to_keep_its_order_if_no_vectors_are_added() {
    let server = Server::start();
    for (pragma, flags) in [
        ("", ""),
        ("", " -ffast-math"),
        ("#pragma clang loop vectorize(enable)", ""),
        ("#pragma omp simd reduction(+:s)", " -fopenmp-simd"),
    ] {
        let body = format!("{pragma}\nfor (unsigned i = 0; i < n; i++) s += b[i] * b[i] * 3;");
        let input = input(&body, &format!("-O2 --target=aarch64-linux-gnu{flags}"));
        let assembly = assembly(&input);
        let adds_vectors = ["fadd\tv", "fmla\tv"].iter().any(|it| assembly.contains(it));
        let verdict = only_loop(&server, &input).verdict;
        assert!(
            matches!(verdict, Verdict::Vectorized { in_order, .. } if in_order != adds_vectors)
        );
        assert_eq!(adds_vectors, (pragma, flags) != ("", ""));
    }
}

#[test]
fn the_last_level_among_the_flags_decides_whether_a_higher_one_is_offered() {
    let server = Server::start();
    let source = "#[unsafe(no_mangle)] pub fn f(a: &mut [u32]) { for x in a { *x += 1; } }";
    let input = Input::new(Language::Rust, source, "-Copt-level=3 -Copt-level=1");
    let offered = fixes(&server, &input, &only_loop(&server, &input).answer);
    assert_eq!(Vec::from_iter(offered.iter().map(|it| &*it.0)), ["Compile with `-Copt-level=3`"]);
}
