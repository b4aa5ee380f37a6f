//! Runs a program that we do not trust.
//!
//! A compiler's flags and bugs let a user run code of their own inside it, so nothing here relies
//! on which flags were given. The program can read a list of folders, write in its scratch folder,
//! and make the system calls of a compiler, which include none for the network or for reaching
//! other processes. A user's own program has a cell to itself, with fewer rights still.
//! `SECURITY.md` has the whole model.

mod confine;
mod scratch;
mod syscalls;
mod watch;

use std::fmt;
use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::os::fd::AsFd;
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use rustix::fs::{MemfdFlags, Mode, fchmod, memfd_create};
use rustix::process::{Signal, kill_current_process_group};

use self::confine::Confinement;
pub use self::scratch::Scratch;

/// What one job may use, over all of its commands.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// By the clock on the wall.
    pub time: Duration,
    /// Resident bytes, over all of its processes.
    pub memory: u64,
    /// The bytes of any one file or stream that it writes.
    pub output: u64,
}

/// What runs in a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Tenant {
    /// A job's own process, and the compilers that it starts.
    Job,
    /// A program that a user wrote. It is one process, and it can remove no file.
    Program,
}

/// Why a program was stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Breach {
    Time(Duration),
    Memory(u64),
    Output(u64),
    Files,
    Processes,
    Cancelled,
}

impl Breach {
    /// A phrase that can follow "it was stopped:".
    pub fn reason(self) -> String {
        match self {
            Self::Time(limit) => format!("it reached the time limit of {} s", limit.as_secs()),
            Self::Memory(limit) => format!("it reached the memory limit of {} MB", limit >> 20),
            Self::Output(limit) => format!("it reached the output limit of {} MB", limit >> 20),
            Self::Files => "it reached the limit on temporary files".into(),
            Self::Processes => "it reached the limit on processes and threads".into(),
            Self::Cancelled => "nobody was waiting for it".into(),
        }
    }
}

impl fmt::Display for Breach {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the compiler was stopped: {}", self.reason())
    }
}

/// How a program ended.
#[derive(Clone, Debug)]
pub struct Ran {
    pub status: ExitStatus,
    pub stdout: Vec<u8>,
    pub stderr: String,
    /// Set if it did not end of its own accord. Its output is then what it had written so far.
    pub breach: Option<Breach>,
}

impl Ran {
    /// Reads the files that were a program's standard output and error, each held to `limit`.
    pub fn read(
        status: ExitStatus,
        streams: [File; 2],
        breach: Option<Breach>,
        limit: u64,
    ) -> io::Result<Self> {
        let [stdout, stderr] = streams.map(contents);
        let (stdout, stderr) = (stdout?, stderr?);
        let is_full = stdout.len().max(stderr.len()) as u64 >= limit
            || status.signal() == Some(Signal::XFSZ.as_raw());
        let breach = breach.or(is_full.then_some(Breach::Output(limit)));
        Ok(Self { status, stdout, stderr: String::from_utf8_lossy(&stderr).into_owned(), breach })
    }

    pub fn succeeded(&self) -> bool {
        self.status.success() && self.breach.is_none()
    }
}

/// The rules that every job runs under.
pub struct Sandbox {
    limits: Limits,
    scratch_parent: PathBuf,
    /// Whether Landlock and seccomp are applied. The limits always are.
    confined: bool,
}

/// The place of one job: its scratch folder, and what is left of its time.
pub struct Cell<'a> {
    sandbox: &'a Sandbox,
    tenant: Tenant,
    scratch: Scratch,
    deadline: Instant,
    cancelled: Arc<AtomicBool>,
}

impl Sandbox {
    /// A sandbox that confines, if `confined`; see [`check`] for whether it can.
    pub fn new(limits: Limits, scratch_parent: Option<PathBuf>, confined: bool) -> Self {
        let scratch_parent = scratch_parent.unwrap_or_else(scratch::default_parent);
        Self { limits, scratch_parent, confined }
    }

    pub fn limits(&self) -> Limits {
        self.limits
    }

    /// Whether Landlock and seccomp are applied.
    pub fn is_confined(&self) -> bool {
        self.confined
    }

    /// Where the scratch folders are made.
    pub fn scratch_parent(&self) -> &Path {
        &self.scratch_parent
    }

    /// Starts a job's clock. Setting `cancelled` stops whatever runs in it.
    pub fn cell(&self, cancelled: Arc<AtomicBool>) -> io::Result<Cell<'_>> {
        let scratch = Scratch::new(&self.scratch_parent)?;
        let deadline = Instant::now() + self.limits.time;
        Ok(Cell { sandbox: self, tenant: Tenant::Job, scratch, deadline, cancelled })
    }
}

/// Says why this system cannot confine a program, if it cannot.
pub fn check() -> io::Result<()> {
    confine::check()
}

/// For a job's own process: kills the whole job if the server dies, however that happens.
pub fn end_with_the_server() {
    std::thread::spawn(|| {
        io::copy(&mut io::stdin(), &mut io::sink()).ok();
        kill_current_process_group(Signal::KILL).ok();
    });
}

impl Cell<'_> {
    /// A cell for the program that was built in this one. It has what is left of the time, and none
    /// of the files.
    pub fn for_program(self) -> io::Result<Self> {
        let scratch = Scratch::new(&self.sandbox.scratch_parent)?;
        Ok(Self { tenant: Tenant::Program, scratch, ..self })
    }

    pub fn scratch(&self) -> &Scratch {
        &self.scratch
    }

    pub fn scratch_mut(&mut self) -> &mut Scratch {
        &mut self.scratch
    }

    /// Runs a command to its end, in the scratch folder. Of the other files, it can read only those
    /// in `readable`. No process outlives the call.
    pub fn run(&self, mut command: Command, readable: &[PathBuf]) -> io::Result<Ran> {
        let (stdout, stderr) = (stream()?, stream()?);
        // Nothing is written to this pipe. It closes if the server dies: see `end_with_the_server`.
        let (stdin, _held_by_the_server) = io::pipe()?;
        // A compiler could otherwise open its job's streams through `/proc`: Landlock has no rules
        // for pipes and files in memory.
        for stream in [stdin.as_fd(), stdout.as_fd(), stderr.as_fd()] {
            fchmod(stream, Mode::empty())?;
        }
        command.stdin(stdin);
        self.watch(command, readable, [stdout, stderr])
    }

    /// Like [`Self::run`], for a user's program. Its streams are its own, so it may open them again.
    pub fn run_program(
        &self,
        mut command: Command,
        readable: &[PathBuf],
        input: &[u8],
    ) -> io::Result<Ran> {
        let mut stdin = stream()?;
        stdin.write_all(input)?;
        stdin.rewind()?;
        command.stdin(stdin);
        self.watch(command, readable, [stream()?, stream()?])
    }

    fn watch(
        &self,
        mut command: Command,
        readable: &[PathBuf],
        [stdout, stderr]: [File; 2],
    ) -> io::Result<Ran> {
        command.current_dir(self.scratch.working_folder());
        command.stdout(stdout.try_clone()?).stderr(stderr.try_clone()?);

        let (&Sandbox { limits, confined, .. }, tenant) = (self.sandbox, self.tenant);
        let confinement = confined.then(|| Confinement::new(tenant, readable, self.scratch.path()));
        let child = confine::spawn(command, tenant, limits, confinement.transpose()?)?;
        let (status, breach) = watch::to_the_end(child, self)?;

        Ran::read(status, [stdout, stderr], breach, limits.output)
    }
}

/// A file in memory. Unlike a pipe it needs no reader, and the limit on file size bounds it.
fn stream() -> io::Result<File> {
    Ok(memfd_create("output", MemfdFlags::CLOEXEC)?.into())
}

fn contents(mut stream: File) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    stream.rewind()?;
    stream.read_to_end(&mut bytes)?;
    Ok(bytes)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_jobs_streams_cannot_be_opened_again() {
        let limits = Limits { time: Duration::from_secs(60), memory: 1 << 30, output: 1 << 20 };
        let sandbox = Sandbox::new(limits, None, true);
        let script = "for n in 0 1 2; do echo forged >> /proc/self/fd/$n || echo refused; done";
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", script]);
        let readable = ["/bin", "/lib", "/lib64", "/usr"].map(PathBuf::from);
        let ran = sandbox.cell(Arc::default()).unwrap().run(shell, &readable).unwrap();
        assert_eq!(String::from_utf8_lossy(&ran.stdout), "refused\n".repeat(3), "{}", ran.stderr);
    }
}
