//! A run stops at undefined behaviour where clang's sanitizers do, and only there.

use std::process::Command;

use super::printed;
use crate::support::{finish, run};

/// The body of a `main` in which `n` is 1, what a sanitizer calls its fault, and what we say of it.
const CASES: &[(&str, &str, &str)] = &[
    (
        "int x = 2147483647; if (x + n > 0) puts(\"\");",
        "signed integer overflow",
        "does not fit as a signed",
    ),
    ("printf(\"%d\", 1 << (n + 31));", "shift exponent", "shifts by the width"),
    ("return 1 / (n - 1);", "division by zero", "divides by zero"),
    ("return (-2147483647 - n) % -n;", "division of", "least signed number"),
    ("printf(\"%d\", (int)(n * 1e10));", "outside the range", "does not fit in the integer"),
    ("int *p = n ? 0 : &n; return *p;", "null pointer", "through a null pointer"),
    ("int a[4] = {0}; return a[n + 3];", "out of bounds", "offset 16 of `%a`, which has 16 bytes"),
    (
        "int a[4] = {0}, *p = a; return p[n + 4];",
        "stack-buffer-overflow",
        "promises to stay `inbounds`",
    ),
    (
        "char *p = malloc(3); strcpy(p, \"abc\");",
        "heap-buffer-overflow",
        "writes 4 bytes at offset 0",
    ),
    ("int *p = malloc(4); free(p); *p = 1;", "heap-use-after-free", "which was freed at"),
    ("int *p = malloc(4); free(p); free(p);", "double-free", "which was freed at"),
    ("free(&n);", "not malloc()-ed", "which is on the stack"),
    ("return *escape();", "stack-use-after-return", "went out of scope at"),
    (
        "int *p; { int x = n; p = &x; } return *p;",
        "stack-use-after-scope",
        "went out of scope at `call",
    ),
    ("char a[8] = {0}; memcpy(a + n, a, n + 3);", "memcpy-param-overlap", "overlap"),
    ("long a[2] = {0}; return *(int *)((char *)a + n);", "misaligned", "warning: "),
    ("__int128 a[2] = {0}; return *(__int128 *)((char *)a + n);", "misaligned", "multiple of 16"),
    ("if (n) __builtin_unreachable();", "unreachable", "never to be reached"),
    ("unsigned x = -1; int a[4] = {0}, *end = a + 4; return x + n + end[-n];", "", ""),
    ("struct { int a : 3, b : 4; } s; s.b = n; return s.b - 1;", "", ""),
];

#[test]
fn faults_are_those_of_the_sanitizers() {
    let cases = CASES
        .iter()
        .enumerate()
        .map(|(index, case)| format!("int f{index}(int n) {{ {} return 0; }}\n", case.0));
    let names = (0..CASES.len()).map(|index| format!("f{index},"));
    let source = format!(
        "#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n\
         int *escape(void) {{ int x = 1, *p = &x; return p; }}\n{}\
         int (*all[])(int) = {{{}}};\nint main(int n, char **words) {{ return all[atoi(words[1])](n - 1); }}",
        String::from_iter(cases),
        String::from_iter(names),
    );
    let flags =
        "-w -S -emit-llvm -fno-discard-value-names -O1 -Xclang -disable-llvm-passes -x c - -o -";
    let ir = printed(Command::new("clang").args(flags.split(' ')), &source);
    let folder = tempfile::tempdir().unwrap();
    let program = folder.path().join("sanitized");
    let flags =
        "-w -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all -x c - -o";
    printed(Command::new("clang").args(flags.split(' ')).arg(&program), &source);
    for (index, (body, theirs, ours)) in CASES.iter().enumerate() {
        let mut native = Command::new(&program);
        native.env("ASAN_OPTIONS", "detect_leaks=0:symbolize=0").arg(index.to_string());
        let native = finish(&mut native, b"");
        let ran = run(&["run", "-", "--", &index.to_string()], &ir);
        assert!(native.stderr.contains(theirs), "{body}: {}", native.stderr);
        assert!(ran.stderr.contains(ours), "{body}: {}", ran.stderr);
        assert_eq!(
            (ran.status != 0, native.status != 0),
            (!ours.is_empty() && !ours.starts_with("warning"), !ours.is_empty()),
            "{body}: {}",
            ran.stderr
        );
    }
}
