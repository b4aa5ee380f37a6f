//! Random programs that are both GLSL and C. glslang makes the SPIR-V that Cutaway analyses, and
//! clang the program that says which bytes each line really touches.
//!
//! `R` reads an element and `W` writes it. `a` and `b` are two blocks on one binding, and `D(0)` and
//! `D(1)` two descriptors that the host has given one buffer.

use std::fmt::Write;
use std::ops::Range;

use super::{assert_none, claims, glslang, pipe, trace};
use crate::llvm_tools::random::Dice;

const GLSL: &str = "#version 450
layout(binding = 0) buffer First { int a[8]; };
layout(binding = 0) buffer Second { int b[8]; };
layout(binding = 1) buffer Other { int o[8]; ivec2 v[8]; };
layout(binding = 2) buffer Element { int e[8]; } descriptors[2];
layout(binding = 3) buffer Table { int table[8]; };
shared int s[8];
int sum;
ivec2 pair;
void poke() { b[1] = sum; }
#define D(which) descriptors[which].e
#define R(place) sum += place
#define W(place) place = sum
#define R2(place) pair += place
#define W2(place) place = pair
#define ENTER
#define MAIN void main()
#line 1
";

const C: &str = r#"#include <stdio.h>
int a[8], o[8], e[8], s[8], table[8] = {2, 0, 0, 3, 1, 1, 2, 0};
struct { int x, y; } v[8];
#define b a
#define D(which) e
#define NOTE(how, place) printf("%d %c %zu %zu\n", __LINE__, how, (size_t)&(place), sizeof(place))
#define R(place) NOTE('r', place)
#define W(place) NOTE('w', place)
#define R2 R
#define W2 W
#define poke() W(b[1])
#define ENTER puts("enter")
#define MAIN int main()
#line 1
"#;

fn program(seeds: Range<u64>) -> String {
    let mut text = String::new();
    for seed in seeds.clone() {
        let mut writer = Writer { dice: Dice(seed), text: String::new() };
        writer.block(14, 0);
        let locals = "int n = given, t = 0, u = 1, l[8];";
        writeln!(text, "void f{seed}(int given) {{\nENTER; {locals}\n{}}}", writer.text).unwrap();
    }
    let calls: String = seeds.map(|seed| format!("f{seed}(4); f{seed}(1);\n")).collect();
    format!("{text}MAIN {{\n{calls}}}\n")
}

struct Writer {
    dice: Dice,
    text: String,
}

impl Writer {
    /// A number below 4. There is a counter for each of the loops around.
    fn small(&mut self, loops: usize) -> String {
        match self.dice.below(4 + 2 * loops) {
            0 | 1 => self.dice.below(4).to_string(),
            2 => "t".to_owned(),
            3 => "u".to_owned(),
            counter => format!("i{}", (counter - 4) / 2),
        }
    }

    /// A number below 7.
    fn index(&mut self, loops: usize) -> String {
        let (a, b) = (self.small(loops), self.small(loops));
        if self.dice.below(3) == 0 { format!("{a} + {b}") } else { a }
    }

    fn block(&mut self, length: usize, loops: usize) {
        for _ in 0..length {
            let (index, small) = (self.index(loops), self.small(loops));
            let how = self.dice.pick(&["R", "W"]);
            let line = match self.dice.below(if length > 2 && loops < 3 { 24 } else { 19 }) {
                0 => format!("t = table[{index}];"),
                1 => format!("u = {small};"),
                2 => "poke();".to_owned(),
                3 | 4 => format!("{how}2(v[{index}]);"),
                5..8 => format!("{how}(v[{index}].{});", self.dice.pick(&["x", "y"])),
                19 | 20 => self.nest(&format!("if ({small} < n - 1) {{"), length, loops),
                21.. => {
                    let (i, step) = (format!("i{loops}"), self.dice.pick(&[1, 1, 2]));
                    self.nest(
                        &format!("for (int {i} = 0; {i} < n; {i} += {step}) {{"),
                        length,
                        loops + 1,
                    )
                }
                _ => {
                    let array =
                        self.dice.pick(&["a", "b", "o", "s", "l", "l", "D(0)", "D(1)", "D(t & 1)"]);
                    format!("{how}({array}[{index}]);")
                }
            };
            writeln!(self.text, "{line}").unwrap();
        }
    }

    /// Writes a statement's head and a shorter body, and gives its last line.
    fn nest(&mut self, head: &str, length: usize, loops: usize) -> String {
        writeln!(self.text, "{head}").unwrap();
        let inner = 1 + self.dice.below(length.min(7) - 1);
        self.block(inner, loops);
        "}".to_owned()
    }
}

#[test]
fn no_run_belies_a_claim() {
    let text = program(0..150);
    let ir = pipe("clang", "-xc -S -emit-llvm -o - -", &format!("{C}{text}"));
    let trace = pipe("lli", "-O0", &ir);
    // As glslang writes it, every index is loaded anew. In SSA form, addresses pass through phis.
    for passes in [None, Some("--ssa-rewrite")] {
        let binary = glslang::compile(&format!("{GLSL}{text}"), "-S comp", passes);
        let claims = claims::of_spirv(&binary);
        let (faults, judged) = trace::judge(&claims, &trace);
        assert_none(&faults, &text);
        assert!(!claims::has_unknown(&claims));
        assert!(judged > 2000 && claims::count_defs(&claims) > 20);
    }
}
