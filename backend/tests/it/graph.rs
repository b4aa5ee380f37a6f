//! `cutaway graph`.

use serde_json::Value;

use crate::support::run;

const MODULE: &str = r#"
define void @first(i1 %c) {
  br i1 %c, label %"<a>\N&", label %b
"<a>\N&":
  br i1 %c, label %"<a>\N&", label %b
b:
  ret void
}
define void @_Z5twicei(i32 %x) {
  ret void
}
define void @_Z5twicef(float %x) {
  ret void
}
"#;

#[test]
fn json_has_each_block_in_order_and_each_edge_from_border_to_border() {
    let ran = run(&["graph", "-", "--format", "json"], MODULE);
    let drawing: Value = serde_json::from_str(&ran.stdout).unwrap();
    let number = |value: &Value| value.as_i64().unwrap();
    let edges = drawing["edges"].as_array().unwrap();
    let ends: Vec<_> = edges.iter().map(|it| (number(&it["from"]), number(&it["to"]))).collect();
    assert_eq!(ends, [(0, 1), (0, 2), (1, 1), (1, 2)]);

    let (entry, next, points) = (&drawing["nodes"][0], &drawing["nodes"][1], &edges[0]["points"]);
    assert_eq!(number(&points[0][1]), number(&entry["y"]) + number(&entry["height"]));
    assert_eq!(points.as_array().unwrap().last().unwrap()[1], next["y"]);
    assert!(drawing["layout_seconds"].as_f64().unwrap() > 0.0);
}

#[test]
fn a_function_is_chosen_by_its_symbol_or_its_demangled_name() {
    for name in ["_Z5twicef", "@_Z5twicef", "twice(float)"] {
        let ran = run(&["graph", "-", "--function", name], MODULE);
        assert!(ran.stdout.contains("<title>_Z5twicef</title>"), "{ran:?}");
    }
}

#[test]
fn a_name_that_fits_no_function_or_several_is_refused() {
    let refusal = |name| {
        let ran = run(&["graph", "-", "--function", name], MODULE);
        assert_eq!((ran.status, ran.stdout.as_str()), (1, ""));
        ran.stderr
    };
    assert!(refusal("none").ends_with("these do: first, _Z5twicei, _Z5twicef\n"));
    assert!(refusal("twice").ends_with("called `twice`: _Z5twicei, _Z5twicef\n"));
}

#[test]
fn a_module_with_nothing_to_draw_is_refused() {
    let ran = run(&["graph", "-"], "declare void @f()");
    assert_eq!(
        (ran.status, ran.stderr.as_str()),
        (1, "cutaway: <stdin>: no function has a body\n")
    );
}

#[cfg(feature = "toolchain-tests")]
#[test]
fn graphviz_reads_the_dot_file_and_keeps_names_as_text() {
    let dot = run(&["graph", "-", "--format", "dot"], MODULE).stdout;
    let drawn =
        crate::support::finish(std::process::Command::new("dot").arg("-Tsvg"), dot.as_bytes());
    assert_eq!((drawn.status, drawn.stderr.as_str()), (0, ""));
    assert!(drawn.stdout.contains(r"&lt;a&gt;\N&amp;") && drawn.stdout.contains(">loop 1<"));
}
