//! The forms in which clang shows its plan, written and read.
//!
//! The readers take what people paste: they skip the prompt, the warnings and the version
//! banner around the lines that they know.

pub mod bindings;
pub mod commands;
pub mod phases;

use rustc_hash::FxHashMap;

use super::jobs::{File, Job};
use crate::text::Span;

/// The lines of a text, trimmed, each with its place.
fn lines(text: &str) -> impl Iterator<Item = (Span, &str)> {
    text.split_inclusive('\n').scan(0, |start, line| {
        let span = Span::new(*start, *start + line.trim_end().len());
        *start += line.len();
        Some((span, line.trim_start_matches('\u{feff}').trim()))
    })
}

/// Makes each job depend on the jobs that last wrote its inputs.
fn connect(jobs: &mut [Job]) {
    let paths = |files: &[File]| -> Vec<_> {
        let path =
            |file: &File| if let File::Path(path) = file { Some(path.clone()) } else { None };
        files.iter().filter_map(path).collect()
    };
    let mut writers = FxHashMap::default();
    for (id, job) in jobs.iter_mut().enumerate() {
        job.needs =
            paths(&job.inputs).iter().filter_map(|path| writers.get(path).copied()).collect();
        writers.extend(paths(&job.outputs).into_iter().map(|path| (path, id)));
    }
}

/// A file's name without its folder, and without the random part of a temporary's.
pub fn short_name(path: &str) -> String {
    let file = path.rsplit(['/', '\\']).next().unwrap_or(path);
    let (stem, extension) = file.split_at(file.find('.').unwrap_or(file.len()));
    let is_random = |part: &&str| part.len() == 6 && part.bytes().all(|b| b.is_ascii_hexdigit());
    let mut parts = stem.split('-');
    let lasting = parts.next().into_iter().chain(parts.filter(|part| !is_random(part)));
    lasting.collect::<Vec<_>>().join("-") + extension
}
