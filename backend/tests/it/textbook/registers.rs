//! What is shown of LLVM's own allocation, against the statistics of its allocator.

use std::process::Command;

use cutaway_core::session::assembly::allocation;
use cutaway_core::view::panel::Section;

use super::{compile, succeed};
use crate::overlays::open;

/// What is said of the first function, and the remarks of the register allocator.
fn allocated(source: &str, triple: &str) -> (String, String) {
    let ir = compile(source, &["-xc", "-O1", "-target", triple]);
    let llc = succeed(Command::new("llc").arg("-pass-remarks-missed=regalloc"), &ir);
    let said = Section::new("", allocation(&open(&ir), &llc.stdout).unwrap());
    (said.to_string(), llc.stderr)
}

#[test]
fn the_registers_are_those_that_instructions_write() {
    let source = "int g(int); int f(int a, int b) { return g(a) + b; }";
    for (triple, expected) in [
        ("x86_64-linux-gnu", "writes 2 registers: `rax` and `rbx`. It marks 0 spills"),
        ("aarch64-linux-gnu", "`x0`, `x19`"),
    ] {
        let (said, _) = allocated(source, triple);
        assert!(said.contains(expected), "{said}");
    }
}

#[test]
fn the_spills_are_those_that_the_allocator_counts() {
    let each =
        |pattern: &str| String::from_iter((0..20).map(|it| pattern.replace('N', &it.to_string())));
    let (loads, stores) = (each("long xN = p[N]; "), each("p[N] = xN; "));
    let source = format!("void g(void); void f(volatile long *p) {{ {loads} g(); {stores} }}");
    let (said, remarks) = allocated(&source, "x86_64-linux-gnu");
    let number = |noun| remarks.split(noun).next().unwrap().rsplit(' ').next().unwrap();
    let expected =
        format!("It marks {} spills and {} reloads", number(" spills"), number(" reloads"));
    assert!(said.contains(&expected), "{said}{remarks}");
}
