//! Our plugin for LLVM, which dumps one function when it changes. Its source is in `backend/plugin`.
//!
//! LLVM has no stable interface for plugins, so it serves only the release that it was built for.

use super::{Call, Job, JobError, dumping};

/// Empty if Cutaway was built where LLVM's headers are missing.
const LIBRARY: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/follow.so"));
/// The release of LLVM that it was built for.
const RELEASE: Option<&str> = option_env!("CUTAWAY_PLUGIN_LLVM");

const FILE: &str = "./.cutaway-follow.so";

/// Gives the flags that load a plugin from a file, and pass these options to LLVM.
pub type Loading = fn(file: &str, options: Vec<String>) -> Vec<String>;

/// The command that dumps a function through the plugin, if the job's compiler can load that.
pub fn following(job: &Job, maker: &Call, function: &str) -> Result<Option<Call>, JobError> {
    let loading = job.family().pipeline.and_then(|pipeline| pipeline.loading_plugin);
    // A function that has a number has no name to be found by.
    let is_named = !function.contains('\0') && !function.bytes().all(|it| it.is_ascii_digit());
    let Some(loading) =
        loading.filter(|_| is_named && RELEASE.is_some_and(|it| job.is_of_release(it)))
    else {
        return Ok(None);
    };
    job.write(FILE, LIBRARY)?;
    let mut options = vec![format!("-cutaway-follow={function}")];
    // This is for the machine passes, which LLVM dumps itself.
    if dumping::can_be_listed(function) {
        options.push(format!("-filter-print-funcs={function}"));
    }
    Ok(Some(maker.clone().args(loading(FILE, options))))
}
