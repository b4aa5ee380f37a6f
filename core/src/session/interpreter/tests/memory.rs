//! The panel of memory, calls and output.

use super::*;
use crate::view::stepping::{ObjectRows, Touch};

#[test]
fn the_panel_shows_memory_calls_and_output() {
    let mut viewer = sum_from_main();
    let view = viewer.at(17);
    let cells = view.memory.objects[0].rows[0].1.iter().map(|it| (it.text.as_str(), it.touch));
    assert_eq!(Vec::from_iter(cells), [("7", None), ("5", Some(Touch::Read))]);
    assert_eq!(
        view.sections[0].to_string(),
        "Call stack\n  sum\n  main at `%r = call i32 @sum(ptr %a, i32 2)`\n"
    );
    assert_eq!(viewer.at(3).memory.objects[0].rows[0].1[0].touch, Some(Touch::Written));
    assert_eq!(viewer.at(22).sections.len(), 1);
    assert_eq!(viewer.at(23).sections[1].to_string(), "Output\n    12\n");
}

/// The name, the shape and the cells of each object at a step.
fn objects(view: StepView) -> Vec<String> {
    let object = |it: ObjectRows| {
        let cells = it.rows.into_iter().flat_map(|row| row.1).map(|cell| cell.text);
        format!("{} ({}) {}", it.name, it.about, Vec::from_iter(cells).join(" "))
    };
    view.memory.objects.into_iter().map(object).collect()
}

#[test]
fn objects_of_the_heap_are_told_apart_and_take_the_types_that_the_run_uses() {
    let list = "
declare ptr @malloc(i64)
@_ZZ4pushfE4head = global ptr null
define void @push(float %x) {
  %node = call ptr @malloc(i64 16)
  store float %x, ptr %node
  %link = getelementptr i8, ptr %node, i64 8
  %old = load ptr, ptr @_ZZ4pushfE4head
  store ptr %old, ptr %link
  store ptr %node, ptr @_ZZ4pushfE4head
  ret void
}
define void @main() {
  call void @push(float 1.5)
  call void @push(float 2.5)
  %shorts = call ptr @malloc(i64 8)
  store i64 0, ptr %shorts
  store i16 7, ptr %shorts
  ret void
}";
    let mut viewer = Viewer::new(list, "main", &[]);
    assert_eq!(
        objects(viewer.at(Step::MAX)),
        [
            "@head (ptr, global) &%node#2",
            "%node (struct, heap) {1.5, null}",
            "%node#2 (struct, heap) {2.5, &%node}",
            "%shorts (4 × i16, heap) 7 0 0 0"
        ]
    );
    assert_eq!(viewer.at(7).now.to_string(), "Ran `store ptr %node, ptr @head` in push.");
}

#[test]
fn a_long_array_is_shown_where_it_is_used_until_it_is_expanded() {
    let mut viewer = Viewer::new(SUM, "sum", &["[0..40]", "40"]);
    assert_eq!(objects(viewer.at(300)), ["%p (40 × i32, argument) 32 33 34 35 36 37 38 39"]);
    viewer.attention.expanded = Some("%p".into());
    assert!(objects(viewer.at(300))[0].contains("argument) 0 1 2 "));
}
