//! The picture of an interference graph: its nodes on a circle, with straight edges.

use std::f64::consts::TAU;

use serde::{Deserialize, Serialize};

use crate::text::Span;

/// How far a live range has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum RangeState {
    /// It is in the graph, and has no register yet.
    Waiting,
    /// It is on the stack.
    Stacked,
    /// It has this register, from 0.
    Coloured(usize),
    /// It gets none.
    Spilled,
}

/// A node.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LiveRange {
    /// Its variable's name.
    pub name: String,
    /// Where that is declared.
    pub span: Span,
    /// How far it has come.
    pub state: RangeState,
    /// Whether the step or the selection is about it.
    pub is_current: bool,
}

/// All of the graph, or the neighbourhood of one node.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct InterferenceGraph {
    /// The nodes.
    pub ranges: Vec<LiveRange>,
    /// The edges, by the places of their ends, each with whether it stands out.
    pub edges: Vec<(usize, usize, bool)>,
    /// What is drawn, in words.
    pub caption: String,
}

impl InterferenceGraph {
    /// The most nodes that are drawn.
    pub(super) const MOST_RANGES: usize = 24;

    /// The direction from the middle in which a node lies. They go clockwise from the top.
    pub fn direction(&self, place: usize) -> (f64, f64) {
        let angle = TAU * place as f64 / self.ranges.len() as f64;
        (angle.sin(), -angle.cos())
    }
}

impl RangeState {
    /// The name of its register, or what it has in place of one.
    pub fn words(self) -> String {
        match self {
            Self::Waiting => "no register yet".to_owned(),
            Self::Stacked => "on the stack".to_owned(),
            Self::Coloured(register) => format!("r{register}"),
            Self::Spilled => "spilled".to_owned(),
        }
    }
}
