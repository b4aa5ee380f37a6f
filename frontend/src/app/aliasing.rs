//! Which alias analyses the workspace leaves on.

use cutaway_core::analysis::alias::{Analysis, Switches};

use super::App;

fn key(analysis: Analysis) -> String {
    format!("alias.{}", analysis.name())
}

impl App {
    pub fn aliasing(self) -> Switches {
        let is_off = |&analysis: &Analysis| self.read_setting(&key(analysis)).is_some();
        Switches::without(Analysis::ALL.into_iter().filter(is_off))
    }

    pub fn flip_analysis(self, analysis: Analysis) {
        let is_on = self.aliasing().uses(analysis);
        self.set_setting(&key(analysis), is_on.then(|| "off".to_owned()));
    }
}
