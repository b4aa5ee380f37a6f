//! `cutaway loops` on a project.

use std::collections::BTreeSet;
use std::fs;
use std::process::Command;

use serde_json::{Value, json};

use super::{ADD, SUM, Tree};
use crate::support::{Ran, cutaway};

fn loops(tree: &Tree, more: &[&str]) -> Ran {
    let arguments = ["loops", "build/compile_commands.json", "--no-fixes", "--format", "json"];
    tree.run(cutaway().args(arguments).args(more))
}

/// The file and the line of each loop that has one of these verdicts.
fn places(ran: &Ran, verdicts: &[&str]) -> BTreeSet<String> {
    let listing: Value = serde_json::from_str(&ran.stdout).unwrap_or_else(|_| panic!("{ran:?}"));
    let chosen = listing["loops"].as_array().unwrap().iter();
    let chosen = chosen.filter(|it| verdicts.contains(&it["verdict"].as_str().unwrap()));
    chosen.map(|it| format!("{}:{}", it["file"].as_str().unwrap(), it["line"])).collect()
}

#[test]
fn each_unit_has_its_own_flags_and_those_that_clang_lacks_are_named() {
    let tree = Tree::sample();
    let before = tree.fingerprint();
    let ran = loops(&tree, &[]);
    assert_eq!(Vec::from_iter(places(&ran, &["vectorized"])), ["a/util.c:2", "include/fill.h:2"]);
    assert_eq!(Vec::from_iter(places(&ran, &["scalar"])), ["b/util.c:3"]);
    assert!(
        ran.status == 0 && ran.stderr.ends_with("left out: -Wlogical-op -fipa-pta\n"),
        "{ran:?}"
    );
    let text = tree.run(cutaway().args(["loops", "."])).stdout;
    assert!(
        text.contains("b/util.c:3: in sum: Not vectorised") && text.contains("Fix: "),
        "{text}"
    );
    assert_eq!(tree.fingerprint(), before);
}

#[test]
fn a_unit_that_does_not_compile_is_named_and_the_others_are_listed() {
    let tree = Tree::sample();
    fs::remove_file(tree.path("build/gen/step.h")).unwrap();
    let ran = loops(&tree, &[]);
    assert!(ran.status == 1 && ran.stderr.contains("'step.h' file not found"), "{ran:?}");
    assert_eq!(Vec::from_iter(places(&ran, &["scalar"])), ["b/util.c:3"]);
}

/// CMake writes the database, and its own build of the project prints clang's remarks.
#[test]
fn the_verdicts_are_the_remarks_of_a_real_build() {
    let project = "cmake_minimum_required(VERSION 3.16)
        project(sample C CXX)
        configure_file(limit.h.in generated/limit.h)
        add_library(sample STATIC \"my src/fates.c\" nests.c order.c classes.cpp clamp.cpp)
        target_include_directories(sample PRIVATE ${CMAKE_BINARY_DIR}/generated)
        target_compile_definitions(sample PRIVATE \"NAME=\\\"a b\\\"\")
        target_compile_options(sample PRIVATE -O2 -Rpass=loop-vectorize -Rpass-missed=loop-vectorize)
        set_source_files_properties(nests.c PROPERTIES COMPILE_OPTIONS -O3)
        target_precompile_headers(sample PRIVATE <stddef.h>)";
    let clamp = "#include <limit.h>\nconst char *name = NAME;\n\
        void run(short *a, int *b, size_t n) { clamp(a, n); clamp(b, n); }\n";
    let limit = "template <class T> void clamp(T *x, size_t n) {\n  \
        for (size_t i = 0; i < n; i++) x[i] = x[i] > 9 ? 9 : x[i];\n}\n";
    let tree = Tree::new(&[
        ("CMakeLists.txt", project),
        ("limit.h.in", limit),
        ("clamp.cpp", clamp),
        ("my src/fates.c", include_str!("../../loops/fates.c")),
        ("nests.c", include_str!("../../loops/nests.c")),
        ("order.c", include_str!("../../loops/order.c")),
        ("classes.cpp", include_str!("../../loops/classes.cpp")),
    ]);
    let mut cmake = Command::new("cmake");
    cmake.args(["-B", "build", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON", "-DCMAKE_C_COMPILER=clang"]);
    cmake.args(["-DCMAKE_CXX_COMPILER=clang++", "-DCMAKE_TRY_COMPILE_TARGET_TYPE=STATIC_LIBRARY"]);
    let configured = tree.run(&mut cmake);
    let built = tree.run(Command::new("cmake").args(["--build", "build"]));
    assert_eq!(built.status, 0, "{configured:?}{built:?}");

    let root = format!("{}/", tree.0.path().canonicalize().unwrap().display());
    let remarked = |words: &str| -> BTreeSet<String> {
        let said =
            built.stderr.lines().filter_map(|line| line.strip_prefix(&root)?.split_once(words));
        said.map(|(place, _)| place.rsplit_once(':').unwrap().0.to_owned()).collect()
    };
    let vectorized = remarked(": remark: vectorized loop");
    let missed = &remarked(": remark: loop not vectorized") - &vectorized;
    assert!(vectorized.contains("build/generated/limit.h:2") && missed.len() > 10, "{built:?}");
    let ran = loops(&tree, &[]);
    assert_eq!(places(&ran, &["vectorized"]), vectorized);
    assert_eq!(&missed - &places(&ran, &["scalar"]), BTreeSet::new());
}

#[test]
fn a_baseline_fails_only_for_a_loop_that_is_no_longer_vectorised() {
    let project = |source: &str| {
        let tree = Tree::new(&[("a.c", source)]);
        tree.write_database(
            json!([{ "directory": tree.path(""), "file": "a.c", "command": "cc -O2 -c a.c" }]),
        );
        tree
    };
    let old = project(&format!("{ADD}{SUM}"));
    old.write("old.json", &loops(&old, &[]).stdout);
    let baseline = old.path("old.json");
    let check = |source: &str| loops(&project(source), &["--baseline", baseline.to_str().unwrap()]);

    let moved = check(&format!("{SUM}\n\n{}", ADD.replace("  for", "  while (*a) a++;\n  for")));
    assert_eq!((moved.status, &*moved.stderr), (0, ""));
    let deleted = check(SUM);
    assert!(deleted.status == 0 && deleted.stderr.contains("add at a.c:2 is gone"), "{deleted:?}");
    let broken = ADD.replace("  for", "  for (int k = 0; k < n; k++) a[k] ^= k;\n  for");
    let broken = check(&format!("{SUM}{}", broken.replace("b[i];", "b[i] + a[i - 1];")));
    assert_eq!(broken.status, 1);
    assert!(
        broken.stderr.starts_with("a.c:9: in add: this loop was vectorised, at a.c:2."),
        "{broken:?}"
    );

    let unoptimised = loops(&old, &["--baseline", "old.json", "--", "-O0"]);
    assert!(unoptimised.stderr.contains("1 loop is no longer vectorised"), "{unoptimised:?}");
    assert!(loops(&old, &["--baseline", "a.c"]).stderr.contains("a.c is not what"));
}
