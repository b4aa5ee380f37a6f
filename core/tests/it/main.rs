//! Tests of core from outside, as one binary so that it is linked once.

mod assembly;
mod format_seam;
mod llvm;
mod modules;
mod pasting;
mod runs;
mod spirv;
mod textbook;
