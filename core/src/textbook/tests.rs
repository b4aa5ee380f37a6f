//! Each algorithm on a small function.
