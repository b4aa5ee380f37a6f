use super::*;
use crate::layout::Point;

/// Presses keys from the start, and describes where each leads.
fn walk(scene: &Scene, motions: &[Motion]) -> Vec<String> {
    let mut cursor = scene.start().unwrap();
    let step = |&motion| {
        cursor = scene.step(cursor, motion).unwrap_or(cursor);
        scene.describe(cursor)
    };
    motions.iter().map(step).collect()
}

#[test]
fn keys_go_through_rows_and_choose_among_edges() {
    use Motion::*;
    let scene = Sample::new(NEST).scene();
    let seen = walk(&scene, &[Down, Down, Down, Right, Right]);
    assert_eq!(seen[0], "%empty = icmp eq i32 %n, 0");
    let mut edges = [&seen[2], &seen[3]];
    edges.sort();
    assert_eq!(edges, ["F edge from entry to outer", "T edge from entry to exit"]);
    assert_eq!(seen[4], seen[2]);
}

#[test]
fn the_only_edge_is_followed_at_once_both_ways() {
    use Motion::*;
    let scene = Sample::new("define void @f() {\na:\n  br label %b\nb:\n  ret void\n}").scene();
    let seen = walk(&scene, &[Bottom, Down, Down, Down, Top, Up, Up, Up]);
    assert_eq!(seen[1..5], ["b", "ret void", "ret void", "b"]);
    assert!(seen[5].starts_with("br") && seen[6..] == ["a", "a"]);
}

#[test]
fn every_row_and_wire_can_be_picked_and_found_again() {
    let scene = Sample::new(NEST).scene();
    let rows = (0..scene.nodes.len()).flat_map(|node| {
        (0..scene.nodes[node].rows.len()).map(move |row| Spot { node, row: Some(row) })
    });
    let on_rows = rows.map(|spot| {
        let rect = scene.rect(spot);
        (Point { x: rect.x + 30, y: rect.y + 9 }, Cursor::Spot(spot))
    });
    let on_wires = (scene.wires.iter().enumerate()).map(|(index, wire)| {
        (Point { x: wire.port.x, y: wire.port.y + 4 }, Cursor::Leaving(index))
    });
    for (point, cursor) in on_rows.chain(on_wires) {
        assert_eq!(scene.pick(point, 5), Some(cursor));
        let (first, second) = scene.selection_at(cursor).unwrap();
        assert_eq!(scene.locate(first, second), Some(cursor));
    }
    assert_eq!(scene.pick(Point { x: -50, y: -50 }, 5), None);
}

#[test]
fn an_edit_changes_the_look_of_its_own_block_alone() {
    let looks = |text: &str| Vec::from_iter(Sample::new(text).scene().nodes.iter().map(Node::look));
    let (before, after) = (looks(NEST), looks(&NEST.replace("add i32 %j, 1", "add i32 %j, 16")));
    let changed: Vec<_> = (0..before.len()).filter(|&node| before[node] != after[node]).collect();
    assert_eq!(changed, [2]);
}

#[test]
fn a_camera_can_follow_what_an_edit_pushes_down() {
    let before = Sample::new(NEST).scene();
    let after = Sample::new(&NEST.replace("entry:\n", "entry:\n  %new = add i32 1, 1\n")).scene();
    assert_eq!(
        after.drift(&before, before.nodes[3].rect, None),
        Some(Point { x: 0, y: metrics::ROW })
    );
}
