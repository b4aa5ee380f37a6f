//! Places on a timeline.

use serde::{Deserialize, Serialize};

/// A place on the timeline, other than its end. It displays as links spell it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stop {
    /// The step, by the place of its dump in the log.
    pub dump: u32,
    /// Whether to show what the pass was given, rather than what it left.
    pub before: bool,
}

impl Stop {
    /// The setting under which a link keeps its place on the timeline.
    pub const SETTING: &str = "passes.stop";

    /// Reads `12` or `before 12`.
    pub fn read(text: &str) -> Option<Self> {
        let number = text.strip_prefix("before ");
        Some(Self { dump: number.unwrap_or(text).parse().ok()?, before: number.is_some() })
    }
}

impl std::fmt::Display for Stop {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}{}", if self.before { "before " } else { "" }, self.dump)
    }
}
