//! The timeline of passes, and the views of what they make.

pub mod diff;
mod timeline;

pub use self::diff::DiffView;
pub use self::timeline::Timeline;
