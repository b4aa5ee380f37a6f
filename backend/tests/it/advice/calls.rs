//! Why a call is not inlined, and why one is indirect.

use std::process::Command;

use cutaway_core::workspace::{Input, Language, Question};

use super::native::{Executable, answer, body, compile, fixes, ir, words};
use super::report;
use crate::support::finish;
use crate::support::server::Server;

const DIRECT: &str = r#"#include <stdarg.h>
int mix(int);
#define ROUND(k) s = s * 31 + mix(s + k);
static int medium(int s) {
  ROUND(1)
  ROUND(2) ROUND(3) ROUND(4) ROUND(5)
  ROUND(6) ROUND(7) ROUND(8)
  return s;
}
int large(int s) { ROUND(1) ROUND(2) ROUND(3) ROUND(4) ROUND(5) ROUND(6) ROUND(7) ROUND(8)
  ROUND(9) ROUND(10) ROUND(11) ROUND(12) ROUND(13) ROUND(14) ROUND(15) ROUND(16) return s; }
__attribute__((noinline, unused)) int kept(int s) { return mix(s) + 1; }
int tree(int n) { return n < 2 ? mix(n) : tree(n - 1) * tree(n - 2); }
int first(int n, ...) { va_list l; va_start(l, n); n = va_arg(l, int); va_end(l); return n; }
__attribute__((weak)) int hook(int s) { return s + 1; }
int once(int s) { return medium(s) + 1; }
int again(int s) { return medium(s + 1) + 2; }
int declared(int s) { int t = large(s); return t + 1; }
int stated(int s) { if (s > 1) s = large(s); return s + 1; }
int marked(int s) { return kept(s) + 1; }
int recursive(int s) { return tree(s) + 1; }
int variadic(int s) { return first(1, s) + 1; }
int replaceable(int s) { return hook(s) + 1; }
int elsewhere(int s) { return mix(s) + 1; }
"#;

const DIRECT_MAIN: &str = r#"
int printf(const char *, ...);
int mix(int s) { return s % 7; }
int main(void) { printf("%d %d %d %d", once(1), declared(2), stated(3), marked(4)); }
"#;

#[test]
fn costs_and_thresholds_are_those_that_clang_prints() {
    let input = Input::new(Language::C, DIRECT, "-O2");
    let report = report(&Server::start(), &input);
    let printed = compile(&input, &["-Rpass-missed=inline", "-S", "-o", "-"]).1;
    let costly = Vec::from_iter(printed.lines().filter(|it| it.contains("too costly")));
    assert_eq!(costly.len(), 4, "{printed}");
    for remark in costly {
        let line: usize = remark.split(':').nth(1).unwrap().parse().unwrap();
        let figures = remark.split(['(', ')']).nth(1).unwrap().replace('=', " ");
        let found = answer(&report, &input, Question::Call, DIRECT.lines().nth(line - 1).unwrap());
        assert!(found.summary.to_string().ends_with(&figures), "{remark}: {}", found.summary);
    }
    for (caller, clangs, ours) in [
        ("marked", "noinline function attribute", "marked `noinline`"),
        ("recursive", ": recursive", "calls itself"),
        ("variadic", ": varargs", "variable number of arguments"),
        ("replaceable", ": interposable", "weak symbol"),
    ] {
        let is_said = |it: &str| it.contains(caller) && it.contains(clangs);
        assert!(printed.lines().any(is_said), "{caller}: {printed}");
        let said = words(answer(&report, &input, Question::Call, &format!("int {caller}(")));
        assert!(said.contains(ours), "{said}");
    }
    let said = words(answer(&report, &input, Question::Call, "int elsewhere("));
    assert!(said.contains("does not have its body"), "{said}");
}

#[test]
fn the_parts_of_a_cost_are_those_that_opt_prints() {
    let input = Input::new(Language::C, DIRECT, "-O2");
    let mut opt = Command::new("opt");
    opt.args(["-passes=print<inline-cost>", "-disable-output"]);
    let printed = finish(&mut opt, ir(&input).as_bytes()).stderr;
    let part = printed.split("Analyzing call of ").find(|it| it.starts_with("medium")).unwrap();
    let lines = Vec::from_iter(part.lines());
    let costs = |of_calls: bool| {
        let annotated = lines.windows(2).filter(|it| it[1].contains(" call ") == of_calls);
        let deltas = annotated.filter_map(|it| it[0].split_once("cost delta = "));
        let deltas = deltas.map(|it| it.1.split(',').next().unwrap().parse::<u32>().unwrap());
        let costs = Vec::from_iter(deltas.filter(|&cost| cost > 0));
        format!("{} for {}", costs.iter().sum::<u32>(), costs.len())
    };
    let said =
        words(answer(&report(&Server::start(), &input), &input, Question::Call, "int once("));
    let parts = format!("{} calls and {} other instructions", costs(true), costs(false));
    assert!(said.contains(&parts) && said.contains("lines are `6`"), "{parts}: {said}");
}

#[test]
fn after_each_fix_the_call_is_gone_and_the_result_the_same() {
    let server = Server::start();
    let source = DIRECT.replace('\n', "\r\n").replace("  ", "\t");
    let input = Input::new(Language::C, source, "-O2 -fwrapv");
    let (report, expected) =
        (report(&server, &input), Executable::build(&input, DIRECT_MAIN).run());
    let here = "Put `[[clang::always_inline]]` on this statement";
    for (caller, callee, titles) in [
        ("once", "@medium(", &["Mark `medium` as `inline`", here][..]),
        ("declared", "@large(", &["Mark `large` as `always_inline`"]),
        ("stated", "@large(", &[here]),
        ("marked", "@kept(", &["Remove `noinline` from `kept`"]),
        ("recursive", "@tree(", &[]),
    ] {
        let has_call = |it: &Input| body(&ir(it), caller).iter().any(|line| line.contains(callee));
        assert!(has_call(&input));
        let asked = answer(&report, &input, Question::Call, &format!("int {caller}("));
        let fixes = fixes(&server, &input, asked);
        assert_eq!(Vec::from_iter(fixes.iter().map(|it| &it.0)), titles);
        for (title, fixed) in fixes {
            assert!(!has_call(&fixed), "{title}");
            assert_eq!(Executable::build(&fixed, DIRECT_MAIN).run(), expected, "{title}");
        }
    }
}

#[test]
fn without_optimisation_the_fix_is_to_optimise() {
    let source = "static int f(int x) { return x * x; }\nint g(int x) { return f(x); }";
    let (server, input) = (Server::start(), Input::new(Language::C, source, ""));
    let report = report(&server, &input);
    let asked = answer(&report, &input, Question::Call, "int g(");
    assert!(words(asked).contains("optimisation is off"));
    let [(_, fixed)] = &fixes(&server, &input, asked)[..] else { panic!() };
    assert!(ir(&input).contains("@f(") && !ir(fixed).contains("@f("));
}

const VIRTUAL: &str = r#"void note(void *);
struct Shape { virtual int area() const = 0; virtual int sides() const { return 0; } };
struct Square : Shape {
  int w = 3;
  int area() const override;
};
int Square::area() const { return w * w; }
struct Kite : Shape { int area() const { return 5; } };
struct Dart : Kite { int area() const { return 2; } };
static int up(int x) { return x + 1; }
static int down(int x) { return x - 1; }
static int (*const steps[])(int) = {up, down};
extern "C" {
int any(Shape *s) { return s->area(); }
int leaf(Square &s) { return s.area(); }
int middle(Kite &k) { return k.area(); }
int made() { Shape *s = new Kite; note(s); return s->area(); }
int stepped(int k) { return steps[k](k); }
}
"#;

const VIRTUAL_MAIN: &str = r#"
extern "C" int printf(const char *, ...);
void note(void *) {}
int main() { Square s; Dart d; printf("%d %d %d %d", any(&d), leaf(s), middle(d), made()); }
"#;

fn has_indirect_call(input: &Input, symbol: &str) -> bool {
    body(&ir(input), symbol).iter().any(|line| line.contains(" call ") && !line.contains('@'))
}

#[test]
fn a_virtual_call_names_its_targets_and_is_fixed_only_where_nothing_overrides() {
    let (server, input) = (Server::start(), Input::new(Language::Cpp, VIRTUAL, "-O2"));
    let (report, expected) =
        (report(&server, &input), Executable::build(&input, VIRTUAL_MAIN).run());
    let finals = ["Mark `Square::area` as `final`", "Mark the class `Square` as `final`"];
    for (caller, said, titles) in [
        ("any", "reach `Square::area`, `Kite::area` and `Dart::area`.", &[][..]),
        ("leaf", "virtual call of `Square::area`", &finals),
        ("middle", "reach `Kite::area` and `Dart::area`.", &[]),
        ("made", "after the call `note(s)`", &["Compile with `-fstrict-vtable-pointers`"]),
        ("stepped", "table that holds `down` and `up`", &[]),
    ] {
        assert!(has_indirect_call(&input, caller));
        let asked = answer(&report, &input, Question::IndirectCall, &format!("int {caller}("));
        assert!(words(asked).contains(said), "{}", words(asked));
        let fixes = fixes(&server, &input, asked);
        assert_eq!(Vec::from_iter(fixes.iter().map(|it| &it.0)), titles);
        for (title, fixed) in fixes {
            assert!(!has_indirect_call(&fixed, caller), "{title}");
            assert_eq!(Executable::build(&fixed, VIRTUAL_MAIN).run(), expected, "{title}");
        }
    }
}

const RUST: &str = r#"pub trait Shape { fn area(&self) -> u32; }
pub struct Square(u32);
impl Shape for Square { fn area(&self) -> u32 { self.0 * self.0 } }
#[inline(never)]
fn measure(shape: &dyn Shape) -> u32 { shape.area() + 1 }
struct Line;
impl Shape for Line { fn area(&self) -> u32 { 7 } }
#[no_mangle]
pub fn both(side: u32) -> u32 {
    measure(&Square(side))
        + measure(&Line)
}
"#;

#[test]
fn rust_has_dyn_calls_and_inline_attributes() {
    let (server, input) = (Server::start(), Input::new(Language::Rust, RUST, "-O"));
    let (report, main) = (report(&server, &input), "fn main() { print!(\"{}\", both(4)); }");
    let dynamic = answer(&report, &input, Question::IndirectCall, "shape.area()");
    assert!(words(dynamic).contains("`Square::area` and `Line::area`"), "{}", words(dynamic));
    let direct = answer(&report, &input, Question::Call, "measure(&Square");
    let is_indirect: fn(&str) -> bool =
        |line| line.contains(" call ") && !line.contains(['@', ';']);
    let is_direct: fn(&str) -> bool = |line| line.contains(" call ") && line.contains("7measure");
    for (asked, is_call) in [(dynamic, is_indirect), (direct, is_direct)] {
        let [(title, fixed)] = &fixes(&server, &input, asked)[..] else { panic!("{asked:?}") };
        assert!(ir(&input).lines().any(is_call) && !ir(fixed).lines().any(is_call), "{title}");
        assert_eq!(Executable::build(fixed, main).run(), "25", "{title}");
    }
}
