//! What the page asks of the worker for the Graph view.

use serde::{Deserialize, Serialize};

use crate::analysis::alias::Switches;
use crate::session::{Request, Session};
use crate::text::Span;
use crate::view::graph::overlay::Overlay;
use crate::view::graph::{Options, Scene, search};
use crate::view::selection::Selection;
use crate::view::{memory, problem};

/// Draws the function on screen.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Draw(pub Options);

impl Request for Draw {
    type Reply = Scene;

    fn answer(self, session: &mut Session) -> Scene {
        session
            .material()
            .map(|(material, calls)| material.draw(&self.0, calls))
            .unwrap_or_default()
    }
}

/// Which overlays are on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Layers {
    /// The selection's memory dependences.
    pub memory: bool,
    /// Those of every operation.
    pub all_memory: bool,
    /// The alias analyses that those rest on.
    pub aliasing: Switches,
    /// The selection's definitions and uses.
    pub values: bool,
    /// The selected block's dominators and post-dominators.
    pub dominators: bool,
}

/// Finds what a selection lights up.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ComputeOverlay(pub Selection, pub Layers);

impl Request for ComputeOverlay {
    type Reply = Overlay;

    fn answer(self, session: &mut Session) -> Overlay {
        let Self(Selection { first, .. }, layers) = self;
        let marks = session.pass_marks().unwrap_or_default();
        let mut overlay = Overlay { marks, ..Overlay::default() };
        let Some((material, _)) = session.material() else { return overlay };
        overlay.marks.extend(problem::marks(material.subject));
        if let Some(selected) = first {
            if layers.dominators {
                overlay.add_dominators(material, selected);
            }
            if layers.values {
                overlay.add_values(material, selected);
            }
        }
        if layers.memory {
            let arrows = memory::arrows(material, layers.aliasing, first, layers.all_memory);
            overlay.add_dependences(arrows, first);
        }
        overlay
    }
}

/// Searches the function on screen.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Search(pub String);

/// What a [`Search`] found.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Matches {
    /// What was asked.
    pub query: String,
    /// The blocks and operations, best first.
    pub spans: Vec<Span>,
}

impl Request for Search {
    type Reply = Matches;

    fn answer(self, session: &mut Session) -> Matches {
        let spans = session.material().map(|(material, _)| search::search(material, &self.0));
        Matches { query: self.0, spans: spans.unwrap_or_default() }
    }
}
