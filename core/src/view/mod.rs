//! What to draw and what to say, as plain data that the frontend and the CLI only have to show.

pub mod advice;
pub mod assembly;
pub mod camera;
pub mod case_labels;
pub mod costs;
pub mod driver;
pub mod ending;
pub mod format;
pub mod function;
pub mod graph;
pub mod heat;
pub mod keep;
pub mod lowering;
pub mod memory;
mod memory_cache;
pub mod names;
pub mod outcomes;
pub mod panel;
pub mod problem;
pub(crate) mod register_cache;
pub(crate) mod remark;
pub mod selection;
pub mod spirv;
pub mod stepping;
pub mod targets;
pub mod textbook;
