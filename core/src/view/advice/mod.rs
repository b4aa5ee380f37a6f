//! How the answers of a [`Report`](crate::advice::Report) and their fixes are shown.

pub mod card;
pub mod cost;
pub mod fix;
pub mod iterations;
pub mod operations;
pub mod signs;
pub mod summary;
pub mod table;
#[cfg(test)]
mod tests;
