//! The diagram as an acyclic graph of steps, each with at most two ways out.
//!
//! An edge that closes a cycle leads down to a *turn*, where it meets the lane that goes back up.
//! A node with three edges or more hands them to a chain of *taps*, which are drawn as a bus.
//! Of a step's two links one runs straight on, and the other leaves to a side.

use rustc_hash::FxHashMap;

use super::cases::{Cases, Tap};
use super::nesting::{FrameId, Nesting, WHOLE};
use super::{Diagram, sequence};
use crate::graph::{DepthFirst, Dominators, Graph, Lists, Node};

/// A step's number: its place in the sequence, once the flow is built.
pub type StepId = usize;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StepKind {
    Node(Node),
    /// Where one edge leaves a bus. The first tap of a further row names that of the row above.
    Tap {
        below: Option<StepId>,
    },
    /// The lower end of a lane up to this node.
    Turn(Node),
}

/// A way counts as the longer of two arms if it has this many more steps. Closer ones stay in
/// their order, so that they do not swap with every small edit.
const CLEARLY_LONGER: usize = 4;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Direction {
    Left,
    #[default]
    Right,
}

#[derive(Clone, Copy, Debug)]
pub struct FlowStep {
    pub kind: StepKind,
    pub frame: FrameId,
    pub straight: Option<Link>,
    pub side: Option<Link>,
    /// Where the side link goes, all else being equal. Branches go right, like indented code,
    /// but exits go left, away from the lanes.
    pub preferred_side: Direction,
    /// The number of steps on the longest way down from here.
    pub height: usize,
}

impl FlowStep {
    pub fn links(&self) -> impl Iterator<Item = Link> + Clone + use<> {
        self.straight.into_iter().chain(self.side)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Link {
    pub to: StepId,
    /// The diagram's edge, or none for the stem of a bus.
    pub edge: Option<usize>,
    /// Whether it comes from an unreachable node, and enters a frame through its side.
    pub stray: bool,
}

/// What starts to the right of a node, besides its links.
#[derive(Clone, Copy, Debug)]
pub enum Flank {
    /// The lane from this turn.
    Lane(StepId),
    /// This frame's right wall. It has a left one too.
    Wall(FrameId),
}

/// The steps, in an order in which every link leads forward and every frame is in one piece.
pub struct Flow<'a> {
    pub steps: Vec<FlowStep>,
    pub nesting: &'a Nesting,
    /// For each node, the turns of its lanes.
    turns: Lists,
}

impl<'a> Flow<'a> {
    pub fn new(
        diagram: &Diagram,
        graph: &Graph,
        dominators: &Dominators,
        nesting: &'a Nesting,
    ) -> Self {
        let steps = Builder::new(diagram, graph, dominators, nesting).build();
        let steps = sequence::reorder(&steps, nesting);
        let turns = steps.iter().enumerate().filter_map(|(id, step)| match step.kind {
            StepKind::Turn(node) => Some((node, id)),
            _ => None,
        });
        Self { turns: Lists::new(graph.len(), turns), steps, nesting }
    }

    /// The lanes and walls that start at a step, from the inside out.
    pub fn flanks(&self, step: StepId) -> Vec<Flank> {
        let StepKind::Node(node) = self.steps[step].kind else { return Vec::new() };
        // An inner frame's steps all come first, so the turns are in this order already.
        let mut turns = self.turns[node].iter().copied().peekable();
        let mut flanks = Vec::new();
        for frame in self.nesting.headed_by(node) {
            flanks.extend(turns.next_if(|&turn| self.steps[turn].frame == frame).map(Flank::Lane));
            flanks.push(Flank::Wall(frame));
        }
        flanks.extend(turns.map(Flank::Lane));
        flanks
    }

    /// What a wire to `step` is known by. A wall's mark is its frame's number, and so lower.
    ///
    /// A run that joins wires of one mark has to cross those of higher marks between them. Those of
    /// lower marks may yet end, so it waits for them.
    pub fn mark(&self, step: StepId) -> usize {
        self.nesting.frames.len() + step
    }
}

/// Makes the steps. Until they are reordered, the first ones are the nodes.
struct Builder<'a> {
    diagram: &'a Diagram,
    graph: &'a Graph,
    dominators: &'a Dominators,
    nesting: &'a Nesting,
    steps: Vec<FlowStep>,
    turns: FxHashMap<(Node, FrameId), StepId>,
}

impl<'a> Builder<'a> {
    fn new(
        diagram: &'a Diagram,
        graph: &'a Graph,
        dominators: &'a Dominators,
        nesting: &'a Nesting,
    ) -> Self {
        let steps = Vec::with_capacity(graph.len() * 5 / 4);
        Self { diagram, graph, dominators, nesting, steps, turns: FxHashMap::default() }
    }

    fn build(mut self) -> Vec<FlowStep> {
        for node in self.graph.nodes() {
            self.add(StepKind::Node(node), self.nesting.innermost[node]);
        }
        let sources = self.diagram.edges.iter().enumerate().map(|(id, edge)| (edge.from, id));
        let edges = Lists::new(self.graph.len(), sources);
        let postorder = DepthFirst::new(self.graph, self.graph.nodes()).postorder;
        let (mut cases, mut links) = (None, Vec::new());
        for &node in &postorder {
            links.clear();
            links.extend(edges[node].iter().map(|&edge| self.link(edge)));
            match links[..] {
                [] => self.connect(node, None, None),
                [only] => self.connect(node, Some(only), None),
                [a, b] if self.prefers(node, b, a) => self.connect(node, Some(b), Some(a)),
                [a, b] => self.connect(node, Some(a), Some(b)),
                _ => {
                    let cases = cases.get_or_insert_with(|| Cases::new(self.graph, &postorder));
                    let taps = cases.taps(self.diagram, &mut links, |row| self.best(node, row));
                    self.add_bus(node, &taps);
                }
            }
        }
        self.steps
    }

    fn add(&mut self, kind: StepKind, frame: FrameId) -> StepId {
        let preferred_side = Direction::default();
        self.steps.push(FlowStep {
            kind,
            frame,
            straight: None,
            side: None,
            preferred_side,
            height: 0,
        });
        self.steps.len() - 1
    }

    fn connect(&mut self, id: StepId, straight: Option<Link>, side: Option<Link>) {
        let heights = straight.into_iter().chain(side).map(|link| self.steps[link.to].height);
        let height = 1 + heights.max().unwrap_or(0);
        let step = self.steps[id];
        let exits = side.is_some_and(|link| !self.stays_in(step.frame, link));
        let preferred_side = if exits { Direction::Left } else { step.preferred_side };
        self.steps[id] = FlowStep { straight, side, preferred_side, height, ..step };
    }

    fn stays_in(&self, frame: FrameId, link: Link) -> bool {
        self.nesting.tree.is_ancestor(frame, self.steps[link.to].frame)
    }

    /// Nodes are connected in postorder, so a target that has no height yet closes a cycle.
    fn link(&mut self, id: usize) -> Link {
        let edge = self.diagram.edges[id];
        if self.steps[edge.to].height > 0 {
            let stray =
                !self.dominators.is_reachable(edge.from) && self.nesting.around(edge.to) != WHOLE;
            return Link { to: edge.to, edge: Some(id), stray };
        }
        let [from, to] = [edge.from, edge.to].map(|node| self.nesting.innermost[node]);
        let frame = self.nesting.tree.common_ancestor(from, to).unwrap_or(WHOLE);
        let known = self.turns.get(&(edge.to, frame)).copied();
        let turn = known.unwrap_or_else(|| self.add(StepKind::Turn(edge.to), frame));
        self.turns.insert((edge.to, frame), turn);
        Link { to: turn, edge: Some(id), stray: false }
    }

    /// Whether a node's second link should run straight rather than its first. If nothing else
    /// decides, the longer path does.
    fn prefers(&self, node: Node, second: Link, first: Link) -> bool {
        let priority = |link: Link| {
            let goes_down = !matches!(self.steps[link.to].kind, StepKind::Turn(_));
            let likely = link.edge.is_some_and(|edge| self.diagram.edges[edge].likely);
            (goes_down, self.stays_in(self.steps[node].frame, link), likely)
        };
        if priority(first) != priority(second) {
            return priority(second) > priority(first);
        }
        let [first_height, second_height] = [first, second].map(|link| self.steps[link.to].height);
        let is_arm = first_height > 1 && self.graph.predecessors(first.to).len() == 1;
        second_height >= first_height + if is_arm { CLEARLY_LONGER } else { 1 }
    }

    /// The index of the link that should run straight.
    fn best(&self, node: Node, links: &[Link]) -> usize {
        let prefers = |next: usize, best: usize| self.prefers(node, links[next], links[best]);
        (1..links.len()).fold(0, |best, next| if prefers(next, best) { next } else { best })
    }

    fn add_bus(&mut self, node: Node, taps: &[Tap]) {
        let (first, mut row_above) = (self.steps.len(), None);
        for tap in taps {
            let below = if tap.starts_row { row_above.replace(self.steps.len()) } else { None };
            let id = self.add(StepKind::Tap { below }, self.steps[node].frame);
            self.steps[id].preferred_side = tap.side;
        }
        let mut stem = None;
        for (index, &Tap { link, .. }) in taps.iter().enumerate().rev() {
            let tap = first + index;
            self.connect(tap, stem.or(Some(link)), stem.and(Some(link)));
            self.steps[tap].height -= 1;
            stem = Some(Link { to: tap, edge: None, stray: false });
        }
        self.connect(node, stem, None);
    }
}
