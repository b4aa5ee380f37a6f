//! The timeline of passes, and the views of what they make.

mod assembly;
pub mod diff;
mod timeline;

pub use self::assembly::{AssemblyInspector, AssemblyView};
pub use self::diff::DiffView;
pub use self::timeline::Timeline;
