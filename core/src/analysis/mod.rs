//! Analyses of the shared IR. They know nothing of formats.
