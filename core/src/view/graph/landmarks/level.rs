//! The control flow between the units of one landmark.

use super::{LandmarkId, Landmarks, Origin, Unit, WHOLE};
use crate::graph::{Forest, Graph};

/// A landmark's units, as the nodes of a graph. One more node stands for all that is outside, and
/// takes the edges that leave the landmark, return, or lead back to its header.
pub(super) struct Level {
    pub id: LandmarkId,
    /// How many times it was split off a landmark of the skeleton.
    pub depth: usize,
    pub units: Vec<Unit>,
    pub graph: Graph,
}

/// Units of a level that are to be a landmark.
pub(super) struct Group {
    pub origin: Origin,
    /// That with the header comes first.
    pub members: Vec<usize>,
}

impl Level {
    fn new(id: LandmarkId, depth: usize, units: Vec<Unit>, mut edges: Vec<(usize, usize)>) -> Self {
        edges.iter_mut().filter(|edge| edge.1 == 0).for_each(|edge| edge.1 = units.len());
        edges.sort_unstable();
        edges.dedup();
        Self { id, depth, graph: Graph::from_edges(units.len() + 1, &edges), units }
    }

    /// The level of each landmark of the skeleton. `homes` has the innermost around each block.
    pub fn all(landmarks: &Landmarks, homes: &[LandmarkId]) -> Vec<Self> {
        let (all, graph) = (&landmarks.all, landmarks.cfg.graph());
        let mut parents = vec![None; all.len()];
        let (mut block_places, mut landmark_places) = (vec![0; homes.len()], vec![0; all.len()]);
        for (id, landmark) in all.iter().enumerate() {
            for (place, &unit) in landmark.units.iter().enumerate() {
                match unit {
                    Unit::Block(node) => block_places[node] = place,
                    Unit::Landmark(inner) => {
                        (parents[inner], landmark_places[inner]) = (Some(id), place)
                    }
                }
            }
        }
        let tree = Forest::new(&parents, &[WHOLE]);
        let place = |node: usize, around: LandmarkId| match homes[node] {
            home if home == around => block_places[node],
            home => landmark_places[tree.highest_apart(home, around)],
        };
        let mut edges = vec![Vec::new(); all.len()];
        for from in graph.nodes() {
            let common =
                |&to: &usize| tree.common_ancestor(homes[from], homes[to]).unwrap_or(WHOLE);
            for to in graph.successors(from) {
                let around = common(to);
                edges[around].push((place(from, around), place(*to, around)));
            }
            let kept_in =
                graph.successors(from).iter().map(common).min_by_key(|&id| tree.depth(id));
            let outward = std::iter::successors(Some(homes[from]), |&id| tree.parent(id));
            for left in outward.take_while(|&id| Some(id) != kept_in) {
                edges[left].push((place(from, left), all[left].units.len()));
            }
        }
        let level = |(id, edges): (LandmarkId, _)| Self::new(id, 0, all[id].units.clone(), edges);
        edges.into_iter().enumerate().map(level).collect()
    }

    /// The node that stands for all that is outside.
    pub fn outside(&self) -> usize {
        self.units.len()
    }

    /// Makes one unit of each group, whose landmarks are numbered from `first`. Their own levels go
    /// to `inner`.
    pub fn split(self, groups: &[Group], first: LandmarkId, inner: &mut Vec<Self>) -> Self {
        let mut seats = vec![None; self.graph.len()];
        for (index, group) in groups.iter().enumerate() {
            for (seat, &member) in group.members.iter().enumerate() {
                seats[member] = Some((index, seat));
            }
        }
        let (mut units, mut places) = (Vec::new(), vec![0; self.graph.len()]);
        for (old, &unit) in self.units.iter().enumerate() {
            places[old] = units.len();
            match seats[old] {
                None => units.push(unit),
                Some((index, 0)) => units.push(Unit::Landmark(first + index)),
                Some(_) => {}
            }
        }
        places[self.outside()] = units.len();
        let place =
            |old: usize| places[seats[old].map_or(old, |(index, _)| groups[index].members[0])];

        let (mut outer_edges, mut inner_edges) = (Vec::new(), vec![Vec::new(); groups.len()]);
        for (from, to) in self.graph.edges() {
            if let Some((index, seat)) = seats[from] {
                let target = seats[to].filter(|other| other.0 == index);
                inner_edges[index]
                    .push((seat, target.map_or(groups[index].members.len(), |it| it.1)));
            }
            if place(from) != place(to) {
                outer_edges.push((place(from), place(to)));
            }
        }
        for ((group, edges), id) in groups.iter().zip(inner_edges).zip(first..) {
            let units = group.members.iter().map(|&member| self.units[member]).collect();
            inner.push(Self::new(id, self.depth + 1, units, edges));
        }
        Self::new(self.id, self.depth, units, outer_edges)
    }

    /// Gathers units that have the same origin into groups with one way in. A unit joins the group
    /// that has all of its predecessors if `joins` lets it, or else starts one if `starts` names it.
    pub fn grow(
        &self,
        starts: impl Fn(Unit) -> Option<Origin>,
        joins: impl Fn(Unit, Origin) -> bool,
    ) -> Vec<Group> {
        let mut groups: Vec<Group> = Vec::new();
        let mut group_of: Vec<Option<usize>> = vec![None; self.units.len()];
        for (index, &unit) in self.units.iter().enumerate() {
            let mut sources = self.graph.predecessors(index).iter().map(|&from| group_of[from]);
            let shared =
                sources.next().flatten().filter(|&first| sources.all(|it| it == Some(first)));
            if let Some(group) = shared.filter(|&group| joins(unit, groups[group].origin)) {
                groups[group].members.push(index);
                group_of[index] = Some(group);
            } else if let Some(origin) = starts(unit) {
                group_of[index] = Some(groups.len());
                groups.push(Group { origin, members: vec![index] });
            }
        }
        groups
    }
}
