//! Familiar shapes, and extreme ones.

use super::plain;
use super::rules::{checked, crossings};
use crate::graph::Graph;
use crate::layout::{Diagram, FrameKind, Group, Layout, Route, layout};

fn diagram(successors: &[&[usize]]) -> Diagram {
    plain(&Graph::from_successors(successors.iter().map(|list| list.iter().copied())))
}

fn generated(len: usize, successors: impl Fn(usize) -> Vec<usize>) -> Diagram {
    plain(&Graph::from_successors((0..len).map(successors)))
}

/// The nodes that line up with the entry.
fn main_line(drawing: &Layout) -> Vec<usize> {
    (0..drawing.nodes.len()).filter(|&node| drawing.nodes[node].x == drawing.nodes[0].x).collect()
}

/// The x of the part of a route that goes up.
fn lane(route: &Route) -> i32 {
    route.points[route.points.len() - 2].x
}

fn most_points(drawing: &Layout) -> usize {
    drawing.edges.iter().map(|route| route.points.len()).max().unwrap()
}

#[test]
fn nothing_is_drawn_as_nothing() {
    assert_eq!(layout(&Diagram::default()), Layout::default());
}

#[test]
fn a_guarded_loop_is_one_column() {
    let drawing = checked(&diagram(&[&[1, 3], &[2], &[3, 2], &[]]));
    assert_eq!(main_line(&drawing), [0, 1, 2, 3]);
    let points: Vec<_> = drawing.edges.iter().map(|route| route.points.len()).collect();
    assert_eq!(points, [2, 6, 2, 2, 5]);
}

#[test]
fn the_likely_arm_is_straight() {
    let mut diamond = diagram(&[&[1, 2], &[3], &[3], &[]]);
    assert_eq!(main_line(&checked(&diamond)), [0, 1, 3]);
    diamond.edges[1].likely = true;
    assert_eq!(main_line(&checked(&diamond)), [0, 2, 3]);
}

#[test]
fn the_likely_case_is_straight() {
    let mut switch = generated(42, |node| match node {
        0 => (1..41).collect(),
        41 => vec![],
        _ => vec![41],
    });
    switch.edges[4].likely = true;
    assert_eq!(checked(&switch).edges[4].points.len(), 2);
}

#[test]
fn a_dead_end_goes_to_the_side() {
    assert_eq!(main_line(&checked(&diagram(&[&[1, 2], &[], &[3], &[]]))), [0, 2, 3]);
}

#[test]
fn code_after_a_loop_returns_to_the_main_line() {
    let drawing = checked(&diagram(&[&[1], &[2, 3], &[1], &[4, 5], &[3], &[]]));
    assert_eq!(main_line(&drawing), [0, 1, 2, 3, 4, 5]);
}

#[test]
fn lanes_nest_on_the_right() {
    let drawing = checked(&diagram(&[&[1], &[2], &[3], &[3, 4], &[2, 5], &[1, 6], &[]]));
    let lanes: Vec<_> = drawing.edges.iter().filter(|route| route.upward).map(lane).collect();
    assert!(drawing.nodes[3].right() < lanes[0] && lanes[0] < lanes[1] && lanes[1] < lanes[2]);
    assert_eq!(drawing.frames.iter().map(|frame| frame.depth).collect::<Vec<_>>(), [0, 1, 2]);
    assert_eq!(crossings(&drawing), 0);
}

#[test]
fn breaks_and_continues_do_not_cross() {
    let drawing = checked(&diagram(&[&[1], &[2, 6], &[3, 1], &[4, 6], &[5, 1], &[1], &[]]));
    assert_eq!(crossings(&drawing), 0);
}

#[test]
fn a_loop_s_frame_is_not_stretched_by_its_exits() {
    let drawing = checked(&diagram(&[&[1], &[2, 4], &[3, 5], &[1, 6], &[], &[], &[]]));
    assert!(drawing.frames[0].rect.width < 320);
}

#[test]
fn early_returns_share_a_trunk() {
    let drawing =
        checked(&generated(30, |node| if node < 29 { vec![node + 1, 29] } else { vec![] }));
    assert!(drawing.size.width < 240);
    assert_eq!((crossings(&drawing), most_points(&drawing)), (0, 6));
}

#[test]
fn an_irreducible_loop_has_a_lane_and_no_frame() {
    let drawing = checked(&diagram(&[&[1, 2], &[2], &[1, 3], &[]]));
    assert_eq!(drawing.edges.iter().filter(|route| route.upward).count(), 1);
    assert_eq!(drawing.frames, []);
}

#[test]
fn dead_code_that_jumps_into_a_loop_stays_outside_it() {
    let drawing = checked(&diagram(&[&[1], &[2], &[1, 3], &[], &[2]]));
    assert!(drawing.nodes[4].bottom() < drawing.nodes[2].y);
}

#[test]
fn parallel_edges_have_ports_of_their_own() {
    let drawing = checked(&diagram(&[&[1, 1], &[]]));
    assert_ne!(drawing.edges[0].label, drawing.edges[1].label);
}

#[test]
fn a_group_is_cut_down_to_its_loop_and_needs_one_way_in() {
    let mut diagram = diagram(&[&[1], &[2], &[3, 4], &[5], &[1], &[]]);
    diagram.groups =
        vec![Group { header: 2, nodes: vec![3, 4] }, Group { header: 0, nodes: vec![5] }];
    let drawing = checked(&diagram);
    let kinds: Vec<_> = drawing.frames.iter().map(|frame| frame.kind).collect();
    assert_eq!(kinds, [FrameKind::Loop, FrameKind::Group(0)]);
    assert!(drawing.nodes[3].y > drawing.frames[0].rect.bottom());
}

#[test]
fn a_group_around_its_header_s_loop_stands_for_it() {
    let mut diagram = diagram(&[&[1], &[2], &[3, 4], &[5], &[1], &[]]);
    diagram.groups =
        vec![Group { header: 1, nodes: vec![2, 3, 4] }, Group { header: 2, nodes: vec![3] }];
    let drawing = checked(&diagram);
    let kinds: Vec<_> = drawing.frames.iter().map(|frame| frame.kind).collect();
    assert_eq!(kinds, [FrameKind::Group(0), FrameKind::Group(1)]);
    assert!(drawing.frames[1].rect.encloses(drawing.nodes[3]));
}

#[test]
fn a_500_way_switch_wraps_and_reads_in_order() {
    let drawing = checked(&generated(502, |node| match node {
        0 => (1..=500).collect(),
        501 => vec![],
        _ => vec![501],
    }));
    assert!(drawing.size.width < 2 * drawing.size.height);
    assert!(drawing.size.height < 2 * drawing.size.width);
    assert!(drawing.nodes[1..=500].is_sorted_by_key(|rect| (rect.y, rect.x)));
    assert_eq!(crossings(&drawing), 0);
}

#[test]
fn cases_that_fall_through_are_one_column() {
    let drawing = checked(&diagram(&[&[1, 2, 3, 4, 5], &[2], &[3], &[4], &[5], &[]]));
    assert_eq!((main_line(&drawing).len(), crossings(&drawing)), (6, 0));
}

#[test]
fn computed_gotos_from_everywhere_to_everywhere_obey_the_rules() {
    checked(&generated(15, |_| (1..15).collect()));
}

#[test]
fn a_chain_of_100_000_fits_a_small_stack() {
    let chain = generated(100_000, |node| if node < 99_999 { vec![node + 1] } else { vec![] });
    let thread = std::thread::Builder::new().stack_size(256 << 10).spawn(move || layout(&chain));
    let drawing = thread.unwrap().join().unwrap();
    assert_eq!((main_line(&drawing).len(), most_points(&drawing)), (100_000, 2));
}

#[test]
fn paths_out_of_a_deep_nest_stay_short() {
    let drawing = layout(&generated(1000, |node| match node {
        0..500 => vec![node + 1, 999],
        999 => vec![],
        _ => vec![node + 1, 999 - node],
    }));
    assert!(most_points(&drawing) <= 16);
}
