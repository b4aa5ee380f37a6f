//! Why a bounds check is still there.

use std::collections::BTreeSet;

use cutaway_core::workspace::{Input, Language, Question};

use super::native::{Executable, answer, answers, body, fixes, ir, words};
use super::report;
use crate::support::server::Server;

/// The bodies of functions that take the same arguments. Each is asked about on its last line.
const RUST: &[(&str, &str)] = &[
    ("plain", "for i in 0..n { a[0] /= b[i]; }"),
    ("used_later", "for i in 0..n { a[0] /= b[i]; } a[0] += b.len() as u32;"),
    ("from_two", "\r\n\tfor i in 2..n {\r\n\t\ta[0] /= b[i]; }"),
    ("shifted", "for i in 0..n { a[0] /= b[k + i]; }"),
    (
        "numbered",
        "let c = b.get(k..).unwrap_or(b); for (i, x) in b.iter().enumerate() { a[0] /= x + c[i]; }",
    ),
    ("header", "let x = b[0] + b[1]; a[0] = x + (b[3]);"),
    ("leaves", "for i in 0..n { a[0] /= b[i]; if a[0] < 900 { break; } }"),
    ("sometimes", "for i in 0..n { a[0] /= 2; if i < k { a[0] /= b[i]; } }"),
    ("either", "for i in 0..n { a[0] /= (i >= k || b[i] > 2) as u32 + 1; }"),
    ("shadowed", "for i in 0..n { let i = i / 2; a[0] /= b[i]; }"),
    ("swapped", "let mut b = b; for i in 0..n { a[0] /= b[i]; b = &[1; 3]; }"),
    ("gathered", "for x in a { *x = b[*x as u8 as usize]; }"),
    ("part", "a[0] = b[k..n].len() as u32;"),
];

/// Those at the start that can be fixed.
const FIXABLE: usize = 6;

fn rust() -> Input {
    let function = |(name, body): &(&str, &str)| {
        format!(
            "#[no_mangle] pub fn {name}(a: &mut [u32; 3], b: &[u32], n: usize, k: usize) {{ {body} }} // {name}.\n"
        )
    };
    Input::new(Language::Rust, String::from_iter(RUST.iter().map(function)), "-O")
}

/// Prints the result of each function, or that it panics, for all small lengths and bounds.
fn rust_main() -> String {
    let names = Vec::from_iter(RUST.iter().map(|it| it.0)).join(", ");
    format!(
        "fn main() {{
            std::panic::set_hook(Box::new(|_| ()));
            for f in [{names}] {{ for case in 0..216 {{
                let b = &[2, 3, 1, 2, 5][..case % 6];
                let call = || {{ let mut a = [1000; 3]; f(&mut a, b, case / 6 % 6, case / 36); a }};
                println!(\"{{:?}}\", std::panic::catch_unwind(call).ok());
            }} }}
        }}"
    )
}

fn failures(module: &str, symbol: &str, parts: &[&str]) -> usize {
    let is_failure = |line: &str| line.contains('@') && parts.iter().any(|it| line.contains(it));
    body(module, symbol).into_iter().filter(|line| is_failure(line)).count()
}

#[test]
fn every_panic_of_the_output_has_an_answer_in_source_names() {
    let input = rust();
    let (report, module) = (report(&Server::start(), &input), ir(&input));
    let of = |name| answers(&report, &input, Question::BoundsCheck, &format!("// {name}."));
    for (name, _) in RUST {
        let calls = of(name).into_iter().flat_map(|it| &it.sites).filter(|it| it.opcode == "call");
        let real = failures(&module, name, &["panic_bounds_check", "slice_index_fail"]);
        assert_eq!(calls.count(), real, "{name}");
    }
    for (name, said) in [
        (&"plain", "in each iteration, because the compiler did not prove `i < b.len()`"),
        (&"plain", "`i` goes up by 1 in each iteration, from `0`, as far as `n - 1`"),
        (&"sometimes", "in some iterations"),
        (&"gathered", "is at most 255"),
        (&"part", "`k <= n && n <= b.len()`"),
        (&"header", "`3 < b.len()`"),
    ] {
        let all = String::from_iter(of(name).into_iter().map(words));
        assert!(all.contains(said), "{name}: {all}");
    }
    let subjects = BTreeSet::from_iter(report.answers().map(|it| &it.subject));
    assert_eq!(subjects.len(), report.answers().count());
}

#[test]
fn without_optimisation_that_is_the_reason_for_a_check() {
    let input = Input { flags: String::new(), ..rust() };
    let report = report(&Server::start(), &input);
    let said = words(answers(&report, &input, Question::BoundsCheck, "// plain.")[0]);
    assert!(said.contains("Optimisation is off") && !said.contains("a jump or a call"), "{said}");
}

#[test]
fn a_fix_removes_the_checks_and_panics_only_where_the_original_does() {
    let (server, input) = (Server::start(), rust());
    let (report, expected) =
        (report(&server, &input), Executable::build(&input, &rust_main()).run());
    assert!(expected.contains("None") && expected.contains("Some"));
    for (place, (name, _)) in RUST.iter().enumerate() {
        let asked = answers(&report, &input, Question::BoundsCheck, &format!("// {name}."))[0];
        assert_eq!(asked.has_candidates, place < FIXABLE, "{name}: {}", words(asked));
        let fixes = if asked.has_candidates { fixes(&server, &input, asked) } else { continue };
        assert!(!fixes.is_empty(), "{name}");
        for (title, fixed) in fixes {
            assert_eq!(failures(&ir(&fixed), name, &["panic_bounds_check"]), 0, "{title}");
            assert!(Executable::build(&fixed, &rust_main()).run() == expected, "{name}: {title}");
        }
    }
}

const CPP: &str = "#include <vector>\r
using Numbers = std::vector<int>;\r
extern \"C\" void thrown(int *a, const Numbers &b, std::size_t n) {\r
\tif (a)\r
\t\tfor (std::size_t i = 0; i < n; i++) a[i] /= b.at(i);\r
}\r
extern \"C\" void grown(int *a, Numbers &b, Numbers &c, std::size_t n) {\r
\tfor (std::size_t i = 0; i < n; i++) { a[i] /= b[i]; c.push_back(1); }\r
}\r
extern \"C\" int front(const Numbers &b) { return b.front(); }\r
";

const CPP_MAIN: &str = r#"
#include <cstdio>
int main() {
  for (int k = 0; k < 16; k++) {
    int a[4] = {60, 70, 80, 90};
    try { thrown(a, Numbers(k % 4, 3), k / 4); std::printf("%d %d %d\n", a[0], a[1], a[2]); }
    catch (...) { std::puts("thrown"); }
  }
}
"#;

#[test]
fn the_checks_of_libstdcxx_are_explained_and_moved() {
    let server = Server::start();
    let input = Input::new(Language::Cpp, CPP, "-O2 -D_GLIBCXX_ASSERTIONS");
    let report = report(&server, &input);
    let at = |text| answer(&report, &input, Question::BoundsCheck, text);
    assert!(words(at("b.front()")).contains("`!b.empty()`"));
    assert!(
        words(at("b.at(i)"))
            .contains("in each iteration, because the compiler did not prove `i < b.size()`")
    );
    // `c` may be `b`, which then grows.
    let grown = answers(&report, &input, Question::BoundsCheck, "push_back");
    assert!(!grown.is_empty() && grown.iter().all(|it| !it.has_candidates));

    let [(_, fixed)] = &fixes(&server, &input, at("b.at(i)"))[..] else { panic!() };
    let [before, after] = [&input, fixed].map(|it| Executable::build(it, CPP_MAIN).run());
    assert!(before == after && before.contains("thrown"));
    // The exception now comes before the first store.
    let probe = r#"
        #include <cstdio>
        int main() {
          int a[2] = {60, 70};
          try { thrown(a, Numbers(1, 3), 2); } catch (...) { std::printf("%d", a[0]); }
        }"#;
    assert_eq!([&input, fixed].map(|it| Executable::build(it, probe).run()), ["20", "60"]);
    assert_eq!(failures(&ir(fixed), "thrown", &["throw_out_of_range"]), 1);
}
