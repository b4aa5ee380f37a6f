//! What to draw and what to say, as plain data that the frontend and the CLI only have to show.

pub mod panel;
