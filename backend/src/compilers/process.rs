//! The commands and files of a job. They are in its process's folder, and share its sandbox.

use std::fs::{self, File};
use std::io;
use std::path::{Component, Path};
use std::process::{Child, ChildStderr, Command, Stdio};

use super::Call;
use crate::sandbox::Ran;

/// A command whose standard error has yet to be read.
pub struct Running {
    pub stderr: ChildStderr,
    child: Child,
    stdout: File,
    limit: u64,
}

/// Runs a command to its end. `limit` is the size at which the sandbox cuts a file off.
pub fn run(call: &Call, limit: u64) -> io::Result<Ran> {
    let (stdout, stderr) = (stream()?, stream()?);
    let status = command(call).stdout(stdout.try_clone()?).stderr(stderr.try_clone()?).status()?;
    Ran::read(status, [stdout, stderr], None, limit)
}

pub fn start(call: &Call, limit: u64) -> io::Result<Running> {
    let stdout = stream()?;
    let mut child = command(call).stdout(stdout.try_clone()?).stderr(Stdio::piped()).spawn()?;
    let stderr = child.stderr.take().ok_or(io::ErrorKind::BrokenPipe)?;
    Ok(Running { stderr, child, stdout, limit })
}

impl Running {
    pub fn wait(mut self) -> io::Result<Ran> {
        Ran::read(self.child.wait()?, [self.stdout, stream()?], None, self.limit)
    }
}

/// The program with its arguments, and with no more of an environment than a compiler needs.
pub fn command(call: &Call) -> Command {
    let mut command = Command::new(&call.program);
    command.args(call.words()).stdin(Stdio::null());
    command.env_clear().env("HOME", ".").env("TMPDIR", ".").env("LC_ALL", "C");
    command.env("PATH", call.program.parent().unwrap_or(&call.program));
    // With an arena for each thread, a threaded tool reserves gigabytes that it never uses.
    command.env("MALLOC_ARENA_MAX", "2");
    command.envs(call.environment.iter().copied());
    command
}

/// A file with no name. Unlike a pipe it needs no reader, and the limit on file size bounds it.
fn stream() -> io::Result<File> {
    tempfile::tempfile_in(".")
}

/// Writes a file, and makes the folders above it.
pub fn write(name: &str, bytes: &[u8]) -> io::Result<()> {
    let path = inside(name)?;
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    fs::write(path, bytes)
}

/// Reads a file. The limit on output bounds its size.
pub fn read(name: &str) -> io::Result<Vec<u8>> {
    fs::read(inside(name)?)
}

/// Names can come from a compiler's output, and so from the user.
fn inside(name: &str) -> io::Result<&Path> {
    let descends = |part| matches!(part, Component::Normal(_) | Component::CurDir);
    if !Path::new(name).components().all(descends) {
        return Err(io::Error::new(io::ErrorKind::NotFound, "it is outside the scratch folder"));
    }
    Ok(Path::new(name))
}

#[cfg(test)]
mod tests {
    #[test]
    fn names_cannot_lead_outside() {
        let allowed = ["./a/b", "../a", "/a", "a/../../b"].map(|name| super::inside(name).is_ok());
        assert_eq!(allowed, [true, false, false, false]);
    }
}
