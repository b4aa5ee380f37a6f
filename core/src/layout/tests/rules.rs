//! The rules that every drawing obeys, checked in the obvious way.

use crate::graph::{Components, Dominators, Graph, Loops};
use crate::layout::metrics::LABEL_STRIP;
use crate::layout::{Diagram, FrameKind, Layout, Point, Rect, layout};

/// Lays the diagram out, and panics if that breaks a rule.
pub fn checked(diagram: &Diagram) -> Layout {
    let drawing = layout(diagram);
    let ends: Vec<_> = diagram.edges.iter().map(|edge| (edge.from, edge.to)).collect();
    let graph = Graph::from_edges(diagram.nodes.len(), &ends);
    nodes_are_apart(diagram, &drawing);
    edges_connect_their_ends(diagram, &drawing);
    edges_avoid_nodes_and_each_other(diagram, &drawing);
    labels_are_clear(diagram, &drawing);
    control_flows_down(&graph, diagram, &drawing);
    frames_hold_their_own(&graph, diagram, &drawing);
    drawing
}

/// The places where a horizontal and a vertical segment cross.
pub fn crossings(drawing: &Layout) -> usize {
    let mut places = Vec::new();
    for (_, across) in segments(drawing).filter(|(_, segment)| segment.height == 0) {
        let crossed = segments(drawing).filter(|&(_, down)| across.overlaps(down));
        places.extend(crossed.map(|(_, down)| (down.x, across.y)));
    }
    places.sort_unstable();
    places.dedup();
    places.len()
}

fn segments(drawing: &Layout) -> impl Iterator<Item = (usize, Rect)> {
    let routes = drawing.edges.iter().enumerate();
    routes.flat_map(|(edge, route)| {
        route.points.windows(2).map(move |p| (edge, Rect::around([p[0], p[1]])))
    })
}

/// Whether `inner` is inside `outer`, and clear of its border.
fn encloses(outer: Rect, inner: Rect) -> bool {
    outer.encloses(inner.grown(4))
}

fn nodes_are_apart(diagram: &Diagram, drawing: &Layout) {
    let whole = Rect { x: 0, y: 0, width: drawing.size.width, height: drawing.size.height };
    for (node, (&rect, size)) in drawing.nodes.iter().zip(&diagram.nodes).enumerate() {
        assert!(rect.width >= size.width && rect.height == size.height, "node {node} has shrunk");
        assert!(whole.encloses(rect), "node {node} is outside the drawing");
        let mut earlier = drawing.nodes[..node].iter();
        assert!(!earlier.any(|&other| rect.grown(20).overlaps(other)), "node {node} is crowded");
    }
}

fn edges_connect_their_ends(diagram: &Diagram, drawing: &Layout) {
    for (edge, route) in diagram.edges.iter().zip(&drawing.edges) {
        let (source, target) = (drawing.nodes[edge.from], drawing.nodes[edge.to]);
        let (first, last) = (route.points[0], route.points[route.points.len() - 1]);
        assert!(first.y == source.bottom() && source.x < first.x && first.x < source.right());
        if route.upward {
            assert!(last.x == target.right() && target.y < last.y && last.y < target.bottom());
        } else {
            assert!(last.y == target.y && target.x < last.x && last.x < target.right());
        }
        let rises = route.points.windows(2).filter(|pair| pair[1].y < pair[0].y).count();
        assert_eq!(rises, usize::from(route.upward), "{edge:?} goes up only in its lane");
        for (index, pair) in route.points.windows(2).enumerate() {
            let moves = (pair[0].x != pair[1].x, pair[0].y != pair[1].y);
            assert_eq!(moves, (index % 2 == 1, index % 2 == 0), "{edge:?} turns at each point");
        }
    }
}

fn edges_avoid_nodes_and_each_other(diagram: &Diagram, drawing: &Layout) {
    for (id, segment) in segments(drawing) {
        let edge = diagram.edges[id];
        for (node, &rect) in drawing.nodes.iter().enumerate() {
            let margin = if node == edge.from || node == edge.to { 0 } else { 8 };
            assert!(!segment.overlaps(rect.grown(margin)), "{edge:?} touches node {node}");
        }
        for (other, beside) in segments(drawing) {
            let other = diagram.edges[other];
            let is_parallel = (segment.width == 0) == (beside.width == 0);
            if is_parallel && other.from != edge.from && other.to != edge.to {
                assert!(!segment.grown(4).overlaps(beside), "{edge:?} runs along {other:?}");
            }
        }
    }
}

fn labels_are_clear(diagram: &Diagram, drawing: &Layout) {
    for (edge, route) in diagram.edges.iter().zip(&drawing.edges) {
        let Point { x, y } = route.label;
        let label = Rect { x: x + 2, y: y + 2, width: edge.label_width, height: LABEL_STRIP - 4 };
        let mut things = segments(drawing).map(|(_, rect)| rect).chain(drawing.nodes.clone());
        let is_clear = edge.label_width == 0 || !things.any(|thing| thing.overlaps(label));
        assert!(is_clear, "the label of {edge:?} is covered");
    }
}

fn control_flows_down(graph: &Graph, diagram: &Diagram, drawing: &Layout) {
    let is_below = |low: usize, high: usize| drawing.nodes[low].y > drawing.nodes[high].bottom();
    let (dominators, components) = (Dominators::new(graph), Components::new(graph));
    for node in graph.nodes() {
        assert!(dominators.parent(node).is_none_or(|dominator| is_below(node, dominator)));
    }
    for (edge, route) in diagram.edges.iter().zip(&drawing.edges) {
        assert_eq!(is_below(edge.to, edge.from), !route.upward);
        assert!(!route.upward || components.of(edge.from) == components.of(edge.to));
    }
}

fn frames_hold_their_own(graph: &Graph, diagram: &Diagram, drawing: &Layout) {
    let loops = Loops::new(graph, &Dominators::new(graph));
    for id in loops.ids() {
        let mut frames = drawing.frames.iter().filter(|frame| frame.header == loops.header(id));
        let body = || loops.nodes(id).iter().map(|&node| drawing.nodes[node]);
        assert!(frames.any(|frame| body().all(|rect| encloses(frame.rect, rect))));
    }
    for (index, frame) in drawing.frames.iter().enumerate() {
        let is_inside = |node: usize| encloses(frame.rect, drawing.nodes[node]);
        assert!(is_inside(frame.header));
        for node in graph.nodes() {
            assert_eq!(is_inside(node), frame.rect.overlaps(drawing.nodes[node]));
            match frame.kind {
                FrameKind::Loop => {
                    let id = loops.headed_by(frame.header).unwrap();
                    assert_eq!(is_inside(node), loops.contains(id, node));
                }
                FrameKind::Group(group) if is_inside(node) && node != frame.header => {
                    assert!(diagram.groups[group].nodes.contains(&node));
                }
                FrameKind::Group(_) => {}
            }
        }
        for (edge, route) in diagram.edges.iter().zip(&drawing.edges) {
            if is_inside(edge.from) && is_inside(edge.to) {
                assert!(route.points.iter().all(|&p| encloses(frame.rect, Rect::around([p]))));
            } else if is_inside(edge.from) && !route.upward {
                assert!(drawing.nodes[edge.to].y > frame.rect.bottom(), "{edge:?} exits sideways");
            }
        }
        let around = drawing.frames[..index].iter().filter(|f| f.rect.overlaps(frame.rect));
        assert!(around.clone().all(|outer| encloses(outer.rect, frame.rect)));
        assert_eq!(around.count(), frame.depth);
    }
}
