//! Runs a program that a job has built. This is the server's side: it only cuts the output short.

use std::os::fd::AsRawFd;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::PathBuf;
use std::process::Command;
use std::time::Instant;
use std::{fs, io};

use cutaway_core::protocol::{Ending, Execution, Stream};
use cutaway_core::workspace::File;
use rustix::fs::{MemfdFlags, memfd_create};

use super::linking::PROGRAM;
use crate::sandbox::{Breach, Cell, Ran};

/// How many bytes of each stream are kept.
const MAX_STREAM: usize = 64 << 10;

const ENVIRONMENT: [(&str, &str); 4] = [
    ("HOME", "."),
    ("TMPDIR", "."),
    // Each arena reserves addresses, of which a program has few.
    ("MALLOC_ARENA_MAX", "2"),
    // LLVM's OpenMP aborts if it may not choose its threads' processors.
    ("KMP_AFFINITY", "disabled"),
];

/// What a program is given.
pub struct Launch {
    pub(super) arguments: Vec<String>,
    pub(super) stdin: String,
}

impl Launch {
    /// Runs the program that was built in `build`, in a new folder that has the input's `files`.
    pub(super) fn run(
        &self,
        build: Cell,
        files: &[File],
        readable: &[PathBuf],
    ) -> io::Result<Execution> {
        // From memory it runs even where the scratch folders' file system is mounted `noexec`.
        let mut program = fs::File::from(memfd_create(PROGRAM, MemfdFlags::CLOEXEC)?);
        io::copy(
            &mut fs::File::open(build.scratch().working_folder().join(PROGRAM))?,
            &mut program,
        )?;
        let cell = build.for_program()?;
        let folder = cell.scratch().working_folder();
        for file in files {
            let path = folder.join(&file.name);
            fs::create_dir_all(path.parent().unwrap_or(folder))?;
            fs::write(path, file.bytes().unwrap_or_default())?;
        }
        let mut command = Command::new(format!("/proc/self/fd/{}", program.as_raw_fd()));
        command.arg0(format!("./{PROGRAM}")).args(&self.arguments).env_clear().envs(ENVIRONMENT);

        let start = Instant::now();
        let ran = cell.run_program(command, readable, self.stdin.as_bytes());
        let milliseconds = start.elapsed().as_millis().try_into().unwrap_or(u32::MAX);
        let (ending, stdout, stderr) = match ran {
            Ok(ran) => (ending(&ran), stream(&ran.stdout), stream(ran.stderr.as_bytes())),
            // Linker flags can name a loader that is missing, or that the sandbox hides.
            Err(error) if is_programs_fault(&error) => {
                let reason = format!("it could not be started: {error}");
                (Ending::Stopped { reason, timed_out: false }, Stream::default(), Stream::default())
            }
            Err(error) => return Err(error),
        };
        Ok(Execution { ending, stdout, stderr, milliseconds })
    }
}

fn is_programs_fault(error: &io::Error) -> bool {
    use libc::{EACCES, EIO, ELIBBAD, ENOENT, ENOEXEC};
    matches!(error.raw_os_error(), Some(EACCES | EIO | ELIBBAD | ENOENT | ENOEXEC))
}

fn ending(ran: &Ran) -> Ending {
    match (ran.breach, ran.status.signal()) {
        (Some(breach), _) => Ending::Stopped {
            reason: breach.reason(),
            timed_out: matches!(breach, Breach::Time(_)),
        },
        (None, Some(number)) => Ending::Signalled { number, name: signal_name(number) },
        (None, None) => Ending::Exited { status: ran.status.code().unwrap_or_default() },
    }
}

fn stream(bytes: &[u8]) -> Stream {
    let kept = &bytes[..bytes.len().min(MAX_STREAM)];
    Stream { text: String::from_utf8_lossy(kept).into_owned(), truncated: kept.len() < bytes.len() }
}

/// The names of those that end a program unless it handles them.
fn signal_name(number: i32) -> String {
    macro_rules! named {
        ($($signal:ident)*) => {
            match number {
                $(libc::$signal => stringify!($signal).into(),)*
                _ => format!("signal {number}"),
            }
        };
    }
    named!(
        SIGABRT SIGALRM SIGBUS SIGFPE SIGHUP SIGILL SIGINT SIGKILL SIGPIPE SIGPROF SIGQUIT SIGSEGV
        SIGSYS SIGTERM SIGTRAP SIGUSR1 SIGUSR2 SIGVTALRM SIGXCPU
    )
}
