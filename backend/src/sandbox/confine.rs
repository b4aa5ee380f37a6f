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
use rustix::process::{self, Resource, Rlimit, Signal};
use rustix::thread::{CapabilitySet, CapabilitySets, set_capabilities, set_no_new_privs};
use seccompiler::BpfProgram;

use super::{Limits, Tenant, syscalls};

/// Compilers yield the processor to the server, so that pages and links stay quick under load.
const NICENESS: i32 = 10;
/// Programs yield it to compilers too.
const PROGRAM_NICENESS: i32 = 19;
const OPEN_FILES: u64 = 128;
/// Shared libraries and reserved stacks take addresses without taking memory.
const SPARE_ADDRESSES: u64 = 1 << 30;

/// The rules for one process, made ready so that applying them allocates nothing.
pub struct Confinement {
    ruleset: OwnedFd,
    filters: [BpfProgram; 2],
}

impl Confinement {
    pub fn new(tenant: Tenant, readable: &[PathBuf], scratch: &Path) -> io::Result<Self> {
        let ruleset = ruleset(tenant, readable, scratch).map_err(io::Error::other)?;
        let missing = || io::Error::other("this kernel has no Landlock, or it is switched off");
        Ok(Self { ruleset: ruleset.ok_or_else(missing)?, filters: syscalls::filters(tenant)? })
    }

    /// Binds the calling thread, and all that it starts, for good.
    fn apply(&mut self) -> io::Result<()> {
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
        self.filters.iter_mut().try_for_each(|filter| {
            syscalls::bind_to_this_process(filter);
            seccompiler::apply_filter(filter).map_err(|_| io::Error::last_os_error())
        })
    }
}

/// Links and devices cannot be made even in the scratch folder, since the server reads from it.
fn ruleset(
    tenant: Tenant,
    readable: &[PathBuf],
    scratch: &Path,
) -> Result<Option<OwnedFd>, RulesetError> {
    let read = make_bitflags!(AccessFs::{ReadFile | ReadDir | Execute});
    let write = make_bitflags!(AccessFs::{ReadFile | WriteFile | Truncate});
    let mut own = write | make_bitflags!(AccessFs::{ReadDir | MakeReg | MakeDir});
    // A file that is removed while it is open still takes room, and the watch cannot count it.
    if tenant == Tenant::Job {
        own |= make_bitflags!(AccessFs::{RemoveFile | RemoveDir | Refer});
    }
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
    let mut confinement = Confinement::new(Tenant::Job, &[], &std::env::temp_dir())?;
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
    tenant: Tenant,
    limits: Limits,
    mut confinement: Option<Confinement>,
) -> io::Result<Child> {
    let prepare = move || {
        let niceness = if tenant == Tenant::Job { NICENESS } else { PROGRAM_NICENESS };
        // This is refused only if the server is nicer still.
        process::setpriority_process(None, niceness).ok();
        if tenant == Tenant::Program {
            // It has no process of ours beside it, which could notice that the server has died.
            process::set_parent_process_death_signal(Some(Signal::KILL))?;
        }
        set_limits(limits)?;
        close_inherited_files();
        confinement.as_mut().map_or(Ok(()), Confinement::apply)
    };
    // SAFETY: `prepare` only makes system calls: it neither allocates nor locks.
    unsafe { command.process_group(0).pre_exec(prepare) }.spawn()
}

/// The server's own files close at `exec` anyway. This is for those that it was started with. Any
/// kernel that has Landlock has the call.
fn close_inherited_files() {
    let (first, last) = (3, u32::MAX);
    // SAFETY: the call takes numbers and touches no memory.
    unsafe { libc::syscall(libc::SYS_close_range, first, last, libc::CLOSE_RANGE_CLOEXEC) };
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
