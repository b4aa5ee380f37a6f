//! Analyses of the shared IR. They know nothing of formats.

pub mod alias;
mod body;
mod cfg;
pub mod constructs;
mod dominance;
mod flatten;
pub mod memdep;
mod verify;

pub use self::body::Body;
pub use self::cfg::Cfg;
pub use self::dominance::Dominance;
pub use self::flatten::flatten;
pub use self::verify::{Fault, verify};
