//! The `cutaway` program: its command line and its server.
//!
//! Nothing here is promised to other programs. They use the commands, the HTTP API, or the
//! `cutaway-core` crate.

#[doc(hidden)]
pub mod cli;

mod assets;
mod compilers;
mod config;
mod course;
mod digest;
mod folders;
mod links;
mod project;
mod routes;
mod sandbox;
mod server;
