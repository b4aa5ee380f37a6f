//! Whole programs print what they print natively, at each level.

use std::process::Command;

use super::{natively, printed, sample};
use crate::support::run;

const LEVELS: [&[&str]; 4] = [&["-O0", "-g"], &["-O2"], &["-Os"], &["-O3", "-march=x86-64-v3"]];

#[track_caller]
fn check(ir: &str, expected: &str, level: &[&str]) {
    let ran = run(&["run", "-", "--", "last"], ir);
    assert_eq!(ran.status, 0, "{level:?}: {}", ran.stderr);
    assert!(expected.lines().count() > 3);
    assert_eq!(ran.stdout, expected, "{level:?}");
}

fn check_with_clang(name: &str, flags: &[&str]) {
    for level in LEVELS {
        let mut clang = Command::new("clang");
        let ir = printed(
            clang
                .args(["-w", "-S", "-emit-llvm", "-o", "-"])
                .args(level)
                .args(flags)
                .arg(sample(name)),
            "",
        );
        check(
            &ir,
            &natively("ir", &ir, &["--rtlib=compiler-rt", "-lgcc_s"], &["last"]).stdout,
            level,
        );
    }
}

#[test]
fn the_c_library_is_glibc_s() {
    check_with_clang("library.c", &[]);
}

#[test]
fn c_runs() {
    check_with_clang("language.c", &[]);
}

#[test]
fn cpp_runs() {
    check_with_clang("classes.cpp", &["-std=c++20"]);
}

#[test]
fn rust_runs() {
    let folder = tempfile::tempdir().unwrap();
    for level in ["-Copt-level=0", "-Copt-level=3"] {
        let mut rustc = Command::new("rustc");
        rustc.args([
            "--edition=2024",
            "--emit=llvm-ir,link",
            "-Ccodegen-units=1",
            "-Clinker=clang",
            level,
        ]);
        // Unoptimised code would otherwise call instances that are compiled into the library.
        rustc.env("RUSTC_BOOTSTRAP", "1").arg("-Zshare-generics=no");
        printed(rustc.arg("--out-dir").arg(folder.path()).arg(sample("iterators.rs")), "");
        let ir = std::fs::read_to_string(folder.path().join("iterators.ll")).unwrap();
        check(&ir, &printed(&mut Command::new(folder.path().join("iterators")), ""), &[level]);
    }
}
