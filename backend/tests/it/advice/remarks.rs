//! The remarks of a report.

use std::process::Command;

use cutaway_core::workspace::{Input, Language};

use super::report;
use crate::support::finish;
use crate::support::server::Server;

#[test]
fn remarks_say_what_clang_prints() {
    let source =
        "void größe(int *a, int n) { for (int i = 0; i < n; i++) a[3 * i + 1] = a[i] + 2; }";
    let remarks = report(&Server::start(), &Input::new(Language::C, source, "-O2")).remarks;
    let mut clang = Command::new("clang");
    clang.args(["-xc", "-O2", "-Rpass-analysis=loop-vectorize", "-S", "-o", "-", "-"]);
    let printed = finish(&mut clang, source.as_bytes()).stderr;
    let second_line = printed.lines().nth(1).unwrap().split(" Memory location").next().unwrap();
    let sentences = format!("separate loop. {second_line}");
    let found = remarks.iter().find(|it| it.message.contains(&sentences));
    assert_eq!(found.map(|it| &*it.function), Some("größe"), "{printed}\n{remarks:?}");
}

#[test]
fn rustc_gives_its_remarks_unasked() {
    let source = "pub fn f(a: &mut [u32]) {\n for i in 0..a.len() { a[i] += 1; }\n}";
    let remarks = report(&Server::start(), &Input::new(Language::Rust, source, "-O")).remarks;
    assert!(remarks.iter().any(|it| it.name == "Vectorized"), "{remarks:?}");
}
