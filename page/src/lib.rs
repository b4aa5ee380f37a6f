//! The page, without a browser: a [`State`], the [`Event`]s that change it, and the [`Effect`]s
//! that the browser carries out.
//!
//! [`update`] is the only way to change the state, and does no I/O. It applies an event, and then
//! works out what the state needs and lacks: a compile, a file, an answer of the worker. It asks for
//! what is missing, and withdraws what is no longer needed. Each request has a [`Ticket`], and a
//! reply whose ticket has been withdrawn is dropped. So the order in which replies come cannot
//! change where the page ends up.
//!
//! All that is on screen is derived from the state, by its methods.

mod effect;
pub mod event;
pub mod protocol;
mod shared;
pub mod state;
#[cfg(test)]
mod tests;
mod update;

pub use self::effect::{Effect, HttpRequest, Ticket};
pub use self::event::Event;
pub use self::shared::Shared;
pub use self::state::State;
pub use self::update::update;
