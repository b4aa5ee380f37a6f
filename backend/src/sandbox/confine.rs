//! What a new process gives up between `fork` and `exec`.

#![expect(unsafe_code, reason = "that moment can only be reached through `pre_exec`")]

use std::io;
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command};

use landlock::{
    ABI, Access, AccessFs, Ruleset, RulesetAttr, RulesetCreatedAttr, RulesetError, make_bitflags,
    path_beneath_rules,
};
use rustix::process::{self, Resource, Rlimit};
use rustix::thread::{CapabilitySet, CapabilitySets, set_capabilities, set_no_new_privs};

use super::{Limits, syscalls};

/// Compilers yield the processor to the server, so that pages and links stay quick under load.
const NICENESS: i32 = 10;
const OPEN_FILES: u64 = 128;
/// Shared libraries and reserved stacks take addresses without taking memory.
const SPARE_ADDRESSES: u64 = 1 << 30;

/// The rules for one process, made ready so that applying them allocates nothing.
pub struct Confinement {
    ruleset: OwnedFd,
}

impl Confinement {
    pub fn new(readable: &[PathBuf], scratch: &Path) -> io::Result<Self> {
        let ruleset = ruleset(readable, scratch).map_err(io::Error::other)?;
        let missing = || io::Error::other("this kernel has no Landlock, or it is switched off");
        syscalls::filters()?;
        Ok(Self { ruleset: ruleset.ok_or_else(missing)? })
    }

    /// Binds the calling thread, and all that it starts, for good.
    fn apply(&self) -> io::Result<()> {
        let none = CapabilitySet::empty();
        set_no_new_privs(true)?;
        set_capabilities(
            None,
            CapabilitySets { effective: none, permitted: none, inheritable: none },
        )?;
        // SAFETY: the call takes a descriptor and flags, and touches no memory.
        if unsafe { libc::syscall(libc::SYS_landlock_restrict_self, self.ruleset.as_raw_fd(), 0) }
            != 0
        {
            return Err(io::Error::last_os_error());
        }
        syscalls::filters()?.iter().try_for_each(|filter| {
            seccompiler::apply_filter(filter).map_err(|_| io::Error::last_os_error())
        })
    }
}

/// Links and devices cannot be made even in the scratch folder, since the server reads from it.
fn ruleset(readable: &[PathBuf], scratch: &Path) -> Result<Option<OwnedFd>, RulesetError> {
    let read = make_bitflags!(AccessFs::{ReadFile | ReadDir | Execute});
    let write = make_bitflags!(AccessFs::{ReadFile | WriteFile | Truncate});
    let own = write
        | make_bitflags!(AccessFs::{ReadDir | MakeReg | MakeDir | RemoveFile | RemoveDir | Refer});
    let ruleset = Ruleset::default()
        .handle_access(AccessFs::from_all(ABI::V5))?
        .create()?
        .add_rules(path_beneath_rules(readable, read))?
        .add_rules(path_beneath_rules(["/dev/urandom"], AccessFs::ReadFile))?
        .add_rules(path_beneath_rules(["/dev/null"], write))?
        .add_rules(path_beneath_rules([scratch], own))?;
    Ok(ruleset.into())
}

/// Confines a thread that does nothing else, to see whether the kernel lets us.
pub fn check() -> io::Result<()> {
    let confinement = Confinement::new(&[], &std::env::temp_dir())?;
    let trial = std::thread::spawn(move || {
        confinement.apply()?;
        match std::fs::read_dir("/") {
            Ok(_) => Err(io::Error::other("Landlock accepts rules and does not enforce them")),
            Err(_) => Ok(()),
        }
    });
    trial.join().unwrap_or_else(|_| Err(io::Error::other("the trial of the sandbox crashed")))
}

/// Starts `command` as the leader of a new process group.
pub fn spawn(
    mut command: Command,
    limits: Limits,
    confinement: Option<Confinement>,
) -> io::Result<Child> {
    let prepare = move || {
        // This is refused only if the server is nicer still.
        process::setpriority_process(None, NICENESS).ok();
        set_limits(limits)?;
        confinement.as_ref().map_or(Ok(()), Confinement::apply)
    };
    // SAFETY: `prepare` only makes system calls: it neither allocates nor locks.
    unsafe { command.process_group(0).pre_exec(prepare) }.spawn()
}

/// The kernel's limits hold for each process. The watch has the tighter ones, for them all.
fn set_limits(limits: Limits) -> io::Result<()> {
    for (resource, limit) in [
        (Resource::As, 2 * limits.memory + SPARE_ADDRESSES),
        (Resource::Cpu, 2 * limits.time.as_secs() + 1),
        (Resource::Fsize, limits.output),
        (Resource::Nofile, OPEN_FILES),
        (Resource::Core, 0),
    ] {
        let limit =
            Some(process::getrlimit(resource).maximum.map_or(limit, |ours| ours.min(limit)));
        process::setrlimit(resource, Rlimit { current: limit, maximum: limit })?;
    }
    Ok(())
}
