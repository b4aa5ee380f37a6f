//! The Graph view's switches. They are kept in the workspace, so a link restores them.

use std::collections::BTreeSet;

use cutaway_core::session::graph::Layers;
use cutaway_core::view::graph::{Options, Picture};
use leptos::prelude::*;

use crate::app::App;

const PICTURE: &str = "graph.picture";

/// Something that is on or off.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Switch {
    key: &'static str,
    starts_on: bool,
}

impl Switch {
    pub const MEMORY: Self = Self { key: "graph.memory", starts_on: true };
    pub const ALL_MEMORY: Self = Self { key: "graph.all-memory", starts_on: false };
    pub const VALUES: Self = Self { key: "graph.values", starts_on: false };
    pub const DOMINATORS: Self = Self { key: "graph.dominators", starts_on: false };
    pub const LOOPS: Self = Self { key: "graph.loops", starts_on: true };
    pub const DIVERGENCE: Self = Self { key: "graph.divergence", starts_on: false };
    pub const FOCUS: Self = Self { key: "graph.focus", starts_on: false };
    pub const DATA_FOCUS: Self = Self { key: "graph.data-focus", starts_on: true };
    pub const DETAILS: Self = Self { key: "graph.details", starts_on: false };
    pub const WHOLE_BLOCKS: Self = Self { key: "graph.whole-blocks", starts_on: false };
    pub const FOLDED_LOOPS: Self = Self { key: "graph.folded-loops", starts_on: false };
}

#[derive(Clone, Copy)]
pub struct Settings(pub App);

impl Settings {
    pub fn is_on(self, switch: Switch) -> bool {
        self.0.read_setting(switch.key).map_or(switch.starts_on, |value| value == "on")
    }

    pub fn flip(self, switch: Switch) {
        let changed = if switch.starts_on { "off" } else { "on" };
        let is_as_it_starts = self.is_on(switch) == switch.starts_on;
        self.0.set_setting(switch.key, is_as_it_starts.then(|| changed.to_owned()));
        if matches!(switch, Switch::WHOLE_BLOCKS | Switch::FOLDED_LOOPS) {
            self.0.set_setting(&self.folds_key(), None);
        }
    }

    pub fn picture(self) -> Picture {
        self.0.read_setting(PICTURE).and_then(|name| Picture::named(&name)).unwrap_or_default()
    }

    pub fn set_picture(self, picture: Picture) {
        self.0.set_setting(PICTURE, picture.name().to_owned());
    }

    /// The switch that narrows the current picture to the selection's neighbourhood.
    pub fn focus(self) -> Option<Switch> {
        match self.picture() {
            Picture::ControlFlow => Some(Switch::FOCUS),
            Picture::DataFlow => Some(Switch::DATA_FOCUS),
            _ => None,
        }
    }

    pub fn toggle_fold(self, fold: &str) {
        let mut toggled = self.toggled();
        if !toggled.remove(fold) {
            toggled.insert(fold.to_owned());
        }
        let names = Vec::from_iter(toggled).join("\n");
        self.0.set_setting(&self.folds_key(), Some(names).filter(|names| !names.is_empty()));
    }

    pub fn options(self) -> Options {
        let focused = self.focus().is_some_and(|switch| self.is_on(switch));
        Options {
            picture: self.picture(),
            details: self.is_on(Switch::DETAILS),
            whole_blocks: self.is_on(Switch::WHOLE_BLOCKS),
            folded_loops: self.is_on(Switch::FOLDED_LOOPS),
            toggled: self.toggled(),
            around: if focused { self.0.selection.get().first } else { None },
        }
    }

    pub fn layers(self) -> Layers {
        let picture = self.picture();
        let has_rows = matches!(picture, Picture::ControlFlow | Picture::DataFlow);
        let memory = has_rows && self.is_on(Switch::MEMORY);
        Layers {
            memory,
            all_memory: memory && self.is_on(Switch::ALL_MEMORY),
            aliasing: self.0.aliasing(),
            values: picture == Picture::ControlFlow && self.is_on(Switch::VALUES),
            dominators: match picture {
                Picture::ControlFlow => self.is_on(Switch::DOMINATORS),
                Picture::Dominators | Picture::PostDominators => true,
                Picture::DataFlow | Picture::Calls => false,
            },
        }
    }

    fn toggled(self) -> BTreeSet<String> {
        self.0
            .read_setting(&self.folds_key())
            .unwrap_or_default()
            .lines()
            .map(str::to_owned)
            .collect()
    }

    /// Each function has its own folds.
    fn folds_key(self) -> String {
        let name = self.0.subject.with(|subject| subject.as_ref().map(|each| each.name.clone()));
        format!("graph.folds.{}", name.unwrap_or_default())
    }
}
