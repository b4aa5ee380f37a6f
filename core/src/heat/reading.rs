//! Which kind of profile a file is, and reading those that are text.

use super::{Basis, Profile, perf_report, perf_script};

/// How much of a file is looked at to tell its kind.
const HEAD: usize = 64 << 10;

/// A kind of profile.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ProfileFormat {
    /// What `perf script` prints.
    PerfScript,
    /// What `perf report` prints.
    PerfReport,
    /// A `.profdata`. Only the compiler knows which code each of its counters counts.
    Counters,
}

/// Why a file gives no profile.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "each is described by its message")]
pub enum ProfileError {
    #[error("it is not a `.profdata`, nor what `perf script` or `perf report` prints")]
    Unknown,
    #[error("it is perf's own recording; `{PERF_SCRIPT}` turns it into text")]
    Recording,
    #[error("it holds raw counters; `llvm-profdata merge` turns it into a `.profdata`")]
    RawCounters,
    #[error("it is in UTF-16; save it as UTF-8")]
    Utf16,
    #[error("its lines end in CR alone; save it with LF or CRLF")]
    CarriageReturns,
    #[error("it has no source lines; build with `-g`, and print it with `{PERF_SCRIPT}`")]
    NoLines,
}

const PERF_SCRIPT: &str = "perf script -F +srcline --full-source-path";

impl ProfileFormat {
    /// How the name of a file of [counters](Self::Counters) ends, among the files of a request.
    pub const COUNTERS_EXTENSION: &str = ".profdata";

    /// The kind of a file, from its content.
    pub fn of(bytes: &[u8]) -> Result<Self, ProfileError> {
        let head = &bytes[..bytes.len().min(HEAD)];
        let text = String::from_utf8_lossy(head);
        match head {
            _ if head.starts_with(b"\xfflprofi\x81") => Ok(Self::Counters),
            _ if head.starts_with(b"PERFILE2") => Err(ProfileError::Recording),
            [0x81, b'r' | b'R', b'f', b'o', b'r', b'p', b'l', 0xff, ..] => {
                Err(ProfileError::RawCounters)
            }
            _ if perf_report::is_in(&text) => Ok(Self::PerfReport),
            _ if perf_script::is_in(&text) => Ok(Self::PerfScript),
            _ => Err(ProfileError::Unknown),
        }
    }
}

/// Reads what `perf script` or `perf report` has printed into the file `name`.
pub fn read_perf(name: &str, bytes: &[u8]) -> Result<Profile, ProfileError> {
    if bytes.starts_with(b"\xff\xfe") || bytes.starts_with(b"\xfe\xff") {
        return Err(ProfileError::Utf16);
    }
    let text = String::from_utf8_lossy(bytes);
    let text = text.trim_start_matches('\u{feff}');
    if !text.contains('\n') && text.trim().contains('\r') && !text.contains('\0') {
        return Err(ProfileError::CarriageReturns);
    }
    let profile = match ProfileFormat::of(bytes)? {
        ProfileFormat::PerfScript => Profile::new(name, Basis::Samples, perf_script::samples(text)),
        // A report may leave out its smallest rows, and its figures are shares of the whole.
        ProfileFormat::PerfReport => Profile {
            total: perf_report::WHOLE,
            ..Profile::new(name, Basis::Samples, perf_report::samples(text))
        },
        ProfileFormat::Counters => return Err(ProfileError::Unknown),
    };
    if profile.samples.iter().all(|sample| sample.stack.is_empty()) {
        return Err(ProfileError::NoLines);
    }
    Ok(profile)
}
