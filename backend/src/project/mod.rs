//! The user's own files: the [`Database`] that says how they are compiled, and the [`Access`] that
//! `cutaway open` gives a compile to them.

mod database;
pub mod dependencies;
mod flags;
mod local;
pub mod paths;
mod search;
mod stamps;
mod unit;

pub use self::database::Database;
pub use self::flags::Flags;
pub use self::local::{Access, LocalFiles};
pub use self::search::find_database;
pub use self::stamps::Stamps;
pub use self::unit::{Unit, language_of};
