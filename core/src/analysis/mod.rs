//! Analyses of the shared IR. They know nothing of formats.

pub mod alias;
mod body;
mod cfg;
pub mod constructs;
pub mod memdep;

pub use self::body::Body;
pub use self::cfg::Cfg;
