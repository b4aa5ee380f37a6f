//! Analyses of the shared IR. They know nothing of formats.

mod cfg;

pub use self::cfg::Cfg;
