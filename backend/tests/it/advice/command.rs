//! `cutaway loops`: its inputs, its text and its refusals.

use std::fs;

use serde_json::json;

use super::loops;
use crate::support::run;

const SUM: &str = "float sum(float *x, int n) {\n  float s = 0;\n  \
    for (int i = 0; i < n; i++) s += x[i];\n  return s;\n}\n";

#[test]
fn the_text_has_the_verdict_the_fix_and_its_promise() {
    let ran = run(&["loops", "-", "--", "-O2"], SUM);
    for words in [
        "<stdin>:3: in sum: Not vectorised: its additions must keep their order.\n",
        "  Iterations: `n`\n",
        "  Fix: Allow reassociation in this loop (vectorised, 4 wide)\n",
        "{ _Pragma(\"clang fp reassociate(on)\") s += x[i]; }\n",
        "may round differently.\n",
        "Vectorised: 0 of 1 loop. 1 more can be.\n",
    ] {
        assert!(ran.stdout.contains(words), "{words}{ran:#?}");
    }
    assert!(!run(&["loops", "-", "--no-fixes", "--", "-O2"], SUM).stdout.contains("Fix:"));
}

#[test]
fn without_optimisation_the_fix_is_to_optimise() {
    for flags in [&["-O0"][..], &["-O1"], &["-O2", "-fno-vectorize"], &["-g0", "-Os"]] {
        let source = "void f(int *a, int n) { for (int i = 0; i < n; i++) a[i] += i; }";
        let ran = run(&[&["loops", "-", "--"], flags].concat(), source);
        assert!(ran.stdout.contains("Fix: Compile with `-"), "{flags:?}: {ran:#?}");
    }
}

#[test]
fn a_database_gives_each_unit_its_folder_and_flags() {
    let project = tempfile::tempdir().unwrap();
    let write = |name: &str, text: &str| {
        let path = project.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, text).unwrap();
        path
    };
    write("include/real.h", "typedef float real;\n");
    write("src/a.c", &format!("#include <real.h>\n{}", SUM.replace("float", "real")));
    write("src/b.cpp", SUM);
    let [build, b] = ["build", "src/b.cpp"].map(|it| project.path().join(it));
    let entries = json!([
        { "directory": build, "file": "../src/a.c",
          "command": "ccache cc -I../include -O2 -MD -MF a.d -o a.o -c ../src/a.c" },
        { "directory": build, "file": b,
          "arguments": ["g++", "-O2", "-ffast-math", "-c", "../src/b.cpp"] },
        { "directory": build, "file": "start.S", "command": "cc -c start.S" },
    ]);
    let listed = loops(&write("build/compile_commands.json", &entries.to_string()), &[], &[]);
    let found =
        Vec::from_iter(listed.iter().map(|it| (&*it.file, it.line, it.vectorized, it.fixes.len())));
    assert_eq!(found, [("src/a.c", 4, false, 1), ("src/b.cpp", 3, true, 0)]);
    assert_eq!(fs::read_dir(build).unwrap().count(), 1);
}

#[test]
fn generated_and_latin_1_files_have_their_loops_on_the_right_lines() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("a.c");
    let generated = (&b"#line 400 \"a.y\"\n"[..], "Allow");
    for (head, fixes) in [generated, (b"/* \xe9t\xe9 */\n", "Compile"), (b"// old\r", "Compile")] {
        fs::write(&file, [head, SUM.as_bytes()].concat()).unwrap();
        let [found] = &loops(&file, &[], &["-O2"])[..] else { panic!() };
        assert_eq!(
            (found.line, &*found.summary),
            (4, "The additions to `s` must keep their order")
        );
        assert!(found.fixes[0].title.starts_with(fixes), "{found:#?}");
    }
}

#[test]
fn what_cannot_be_judged_is_refused_with_the_cause() {
    let ran = run(&["loops", "-"], "int f(void) {\n  return x;\n}");
    assert!(ran.status == 1 && ran.stderr.contains(":2:10: error: use of undeclared"), "{ran:?}");
    let folder = tempfile::tempdir().unwrap();
    for (name, cause) in [("a.ll", "loops are found in C, C++ and Rust"), ("a.txt", "is not known")]
    {
        let file = folder.path().join(name);
        fs::write(&file, SUM).unwrap();
        let ran = run(&["loops", file.to_str().unwrap()], "");
        assert!(ran.status == 1 && ran.stderr.contains(cause), "{ran:?}");
    }
    assert_eq!(run(&["loops", "-", "--format", "xml"], "").status, 2);
}
