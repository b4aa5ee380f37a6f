//! Analyses of the shared IR. They do not depend on any format.

pub mod alias;
mod body;
mod cfg;
pub mod constructs;
mod dominance;
mod flatten;
pub mod memdep;
pub mod sum;
mod verify;

pub use self::body::Body;
pub use self::cfg::Cfg;
pub use self::dominance::Dominance;
pub use self::flatten::flatten;
pub use self::verify::{Fault, verify};
