//! The blocks of inlined calls. A call whose code lies inside one block is no landmark.

use super::level::{Group, Level};
use super::{LandmarkId, Landmarks, Origin, Unit, WHOLE};
use crate::graph::Forest;
use crate::ir::{InlinedCallId, Notes};

/// The function's own body, or the copy of a callee's that one call brought in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Body(usize);

impl Body {
    pub fn of(call: Option<InlinedCallId>) -> Self {
        Self(call.map_or(0, |call| call + 1))
    }

    pub fn call(self) -> Option<InlinedCallId> {
        self.0.checked_sub(1)
    }
}

/// The tree of a function's bodies.
pub(super) struct Bodies(Forest);

impl Bodies {
    pub fn new(notes: &Notes) -> Self {
        let parents = notes.inlined_calls.iter().map(|call| Some(Body::of(call.parent).0));
        Self(Forest::new(&Vec::from_iter([None].into_iter().chain(parents)), &[0]))
    }

    /// The innermost body around both, or the one that is known.
    pub fn common(&self, a: Option<Body>, b: Option<Body>) -> Option<Body> {
        match (a, b) {
            (Some(a), Some(b)) => self.0.common_ancestor(a.0, b.0).map(Body),
            _ => a.or(b),
        }
    }

    /// The call, written in `outer`, that brought in `inner`.
    fn call_towards(&self, outer: Body, inner: Body) -> Option<InlinedCallId> {
        if outer == inner || !self.0.is_ancestor(outer.0, inner.0) {
            return None;
        }
        Body(self.0.highest_apart(inner.0, outer.0)).call()
    }
}

impl Landmarks<'_> {
    /// The innermost body that has all of a landmark. The lines of its units are those of that body.
    pub(super) fn body(&self, id: LandmarkId) -> Body {
        self.all[id].census.body.filter(|_| id != WHOLE).unwrap_or(Body::of(None))
    }
}

/// The outermost calls of a level. A block with no place goes with the call that leads to it.
pub(super) fn find(landmarks: &Landmarks, level: &Level) -> Vec<Group> {
    let outer = landmarks.body(level.id);
    let body = |unit: Unit| landmarks.census(unit).body;
    let origin = |unit| landmarks.bodies.call_towards(outer, body(unit)?).map(Origin::Inlined);
    let mut groups =
        level.grow(origin, |unit, call| body(unit).is_none() || origin(unit) == Some(call));
    groups.retain(|group| {
        group.members.len() > 1 || landmarks.origin(level.units[group.members[0]]).is_some()
    });
    groups
}
