//! Reads each edge's path off the stacked plan, and moves the drawing to the origin.

use super::metrics::{ARROW_GAP, CORNER, PORT_INSET, SIDE_ENTRY, label_room};
use super::plan::{WireId, WiringPlan};
use super::stacking::Stack;
use super::{Diagram, Layout, Point, Rect, Route, Size};

pub fn finish(diagram: &Diagram, plan: &WiringPlan, stack: Stack) -> Layout {
    let router = Router::new(diagram, plan, &stack);
    let edges = (0..diagram.edges.len()).map(|edge| router.route(edge)).collect();
    let Stack { nodes, mut frames, .. } = stack;
    frames.remove(0);
    let mut layout = Layout { size: Size::default(), nodes, edges, frames };
    move_to_origin(diagram, &mut layout);
    layout
}

struct Router<'a> {
    diagram: &'a Diagram,
    plan: &'a WiringPlan,
    stack: &'a Stack,
    /// For each wire, the run that is drawn at its end.
    endings: Vec<Option<usize>>,
    /// For each run, the x of each of its wires in ascending order, if it is an entry.
    entries: Vec<Vec<i32>>,
}

impl<'a> Router<'a> {
    fn new(diagram: &'a Diagram, plan: &'a WiringPlan, stack: &'a Stack) -> Self {
        let mut drawn: Vec<usize> = (0..stack.runs.len()).collect();
        for (id, run) in stack.runs.iter().enumerate().rev() {
            drawn[id] = run.sunk_into.map_or(id, |later| drawn[later]);
        }
        let endings = stack.endings.iter().map(|run| run.map(|run| drawn[run])).collect();
        let mut router =
            Self { diagram, plan, stack, endings, entries: vec![Vec::new(); stack.runs.len()] };
        for (wire, &ending) in router.endings.iter().enumerate() {
            if let Some(run) = ending.filter(|&run| stack.runs[run].is_entry) {
                router.entries[run].extend([stack.xs[wire], stack.xs[stack.runs[run].into]]);
            }
        }
        router.entries.iter_mut().for_each(|xs| xs.sort_unstable());
        router
    }

    fn route(&self, edge: usize) -> Route {
        let ends = self.diagram.edges[edge];
        let (source, target) = (self.stack.nodes[ends.from], self.stack.nodes[ends.to]);
        let mut wire: WireId = self.plan.starts[edge];
        let mut x = self.stack.xs[wire];
        let departure = self.stack.departures[edge];
        let port = Point { x: departure.map_or(x, |run| run.corner.x), y: source.bottom() };
        let mut route = Route { points: Vec::with_capacity(6), label: port, upward: false };
        route.points.push(port);
        if let Some(run) = departure {
            route.step_aside(run.corner.y, x);
            if run.is_bus {
                route.label = Point { x, y: run.corner.y };
            }
        }
        while let Some(id) = self.endings[wire] {
            let run = &self.stack.runs[id];
            wire = run.into;
            x = if run.is_entry {
                port_for(x, target, &self.entries[id], run.is_shift)
            } else {
                self.stack.xs[wire]
            };
            route.step_aside(run.y, x);
        }
        route.upward = self.plan.upward[edge];
        if route.upward {
            route.step_aside(target.y + SIDE_ENTRY.min(target.height / 2), target.right());
        } else {
            route.points.push(Point { x, y: target.y });
        }
        route
    }
}

impl Route {
    /// Goes on vertically to `y`, and then horizontally to `x`.
    fn step_aside(&mut self, y: i32, x: i32) {
        if let Some(last) = self.points.last().copied().filter(|last| last.x != x) {
            self.points.extend([Point { x: last.x, y }, Point { x, y }]);
        }
    }
}

/// Where a wire at `x` enters `target`: straight down if it can, and else near the closer corner,
/// along with the outermost straight one of `wires` if that leaves no room. From the left it
/// takes the node's axis, if no other edge does.
fn port_for(x: i32, target: Rect, wires: &[i32], axis_is_free: bool) -> i32 {
    let (left, right) = (target.x + CORNER, target.right() - CORNER);
    if x < left {
        let (port, first) = (target.x + PORT_INSET, wires[wires.partition_point(|&x| x < left)]);
        if axis_is_free || first < port + ARROW_GAP { first } else { port }
    } else if x > right {
        let port = target.right() - PORT_INSET;
        let last = wires[wires.partition_point(|&x| x <= right) - 1];
        if last > port - ARROW_GAP { last } else { port }
    } else {
        x
    }
}

fn move_to_origin(diagram: &Diagram, layout: &mut Layout) {
    let boxes = layout.nodes.iter().chain(layout.frames.iter().map(|frame| &frame.rect));
    let routes = layout.edges.iter().zip(&diagram.edges).map(|(route, edge)| {
        let label_end = Point { x: route.label.x + label_room(edge.label_width), ..route.label };
        Rect::around(route.points.iter().copied().chain([label_end]))
    });
    let whole = boxes.copied().chain(routes).reduce(Rect::union).unwrap_or_default();
    let left = whole.x;
    layout.size = Size { width: whole.width, height: whole.bottom() };
    layout.nodes.iter_mut().for_each(|rect| rect.x -= left);
    layout.frames.iter_mut().for_each(|frame| frame.rect.x -= left);
    for route in &mut layout.edges {
        route.points.iter_mut().chain([&mut route.label]).for_each(|point| point.x -= left);
    }
}
