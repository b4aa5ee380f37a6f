//! The system calls that a compiler may make. Any other fails as if the kernel did not have it.
//!
//! Missing on purpose: sockets, `io_uring`, signals to processes outside the job, tracing, leaving the
//! process group, namespaces, shared memory, and links.
//!
//! A user's program has the same list with two changes: it can signal itself and wait for signals,
//! and it can start no process and make no file without a name.

use std::collections::BTreeMap;
use std::io;
use std::sync::LazyLock;

use libc::*;
use seccompiler::{
    BackendError, BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition,
    SeccompFilter, SeccompRule,
};

use super::Tenant;

#[rustfmt::skip]
const ALLOWED: &[c_long] = &[
    // Files, as far as Landlock lets them be reached.
    SYS_read, SYS_readv, SYS_pread64, SYS_write, SYS_writev, SYS_pwrite64, SYS_lseek, SYS_close,
    SYS_close_range, SYS_dup, SYS_dup3, SYS_pipe2, SYS_ppoll, SYS_fstat, SYS_newfstatat, SYS_statx,
    SYS_statfs, SYS_fstatfs, SYS_faccessat, SYS_faccessat2, SYS_readlinkat, SYS_getdents64,
    SYS_getcwd, SYS_chdir, SYS_fchdir, SYS_ftruncate, SYS_unlinkat, SYS_renameat2,
    // Memory.
    SYS_brk, SYS_mremap, SYS_munmap, SYS_mprotect, SYS_madvise, SYS_msync,
    // Its own threads and children.
    SYS_execve, SYS_wait4, SYS_waitid, SYS_exit, SYS_exit_group, SYS_futex, SYS_set_robust_list,
    SYS_set_tid_address, SYS_rseq, SYS_sched_yield, SYS_sched_getaffinity, SYS_rt_sigaction,
    SYS_rt_sigprocmask, SYS_rt_sigreturn, SYS_sigaltstack, SYS_restart_syscall,
    // Questions about itself and the time.
    SYS_getpid, SYS_gettid, SYS_getuid, SYS_geteuid, SYS_getgid, SYS_getegid, SYS_getrusage,
    SYS_uname, SYS_sysinfo, SYS_getrandom, SYS_clock_gettime, SYS_clock_getres, SYS_gettimeofday,
    SYS_clock_nanosleep, SYS_nanosleep,
    // For the second filter. More filters can only take more away.
    SYS_seccomp,
    #[cfg(target_arch = "aarch64")] 38, // renameat
];

#[cfg(target_arch = "x86_64")]
#[rustfmt::skip]
const ALLOWED_ON_THIS_MACHINE: &[c_long] = &[
    SYS_access, SYS_arch_prctl, SYS_dup2, SYS_lstat, SYS_stat, SYS_pipe,
    SYS_poll, SYS_readlink, SYS_rename, SYS_renameat, SYS_rmdir, SYS_unlink, SYS_time,
];
#[cfg(not(target_arch = "x86_64"))]
const ALLOWED_ON_THIS_MACHINE: &[c_long] = &[];

#[rustfmt::skip]
const ALLOWED_TO_JOBS: &[c_long] = &[
    #[cfg(target_arch = "x86_64")] SYS_fork,
    #[cfg(target_arch = "x86_64")] SYS_vfork,
];

#[rustfmt::skip]
const ALLOWED_TO_PROGRAMS: &[c_long] = &[
    SYS_setitimer, SYS_getitimer, SYS_rt_sigsuspend, SYS_rt_sigtimedwait, SYS_rt_sigpending,
    SYS_pselect6, SYS_times, SYS_getcpu,
    #[cfg(target_arch = "x86_64")] SYS_alarm,
    #[cfg(target_arch = "x86_64")] SYS_pause,
    #[cfg(target_arch = "x86_64")] SYS_select,
];

/// Stands in a program's filter for its own id, which is not known before `fork`. No process has
/// it, and no other constant of a filter is equal to it.
const OWN_ID: c_int = 0x7e57_1d00;

/// These succeed and do nothing. Tools use them on their outputs, but Landlock would not stop
/// them from changing the toolchain's files.
#[rustfmt::skip]
const IGNORED: &[c_long] = &[
    SYS_fchmod, SYS_fchmodat, SYS_fchown, SYS_utimensat, SYS_umask, SYS_flock, SYS_fsync,
    #[cfg(target_arch = "x86_64")] SYS_chmod,
];

const NEVER_CLONED: c_int =
    CLONE_NEWUSER | CLONE_NEWNS | CLONE_NEWNET | CLONE_NEWPID | CLONE_PARENT;

type Rules = BTreeMap<c_long, Vec<SeccompRule>>;

/// A tenant's filters, in the order in which to apply them.
pub fn filters(tenant: Tenant) -> io::Result<[BpfProgram; 2]> {
    type Filters = LazyLock<Result<[BpfProgram; 2], BackendError>>;
    static OF_JOBS: Filters = LazyLock::new(|| build(ALLOWED_TO_JOBS, conditional(0)?));
    static OF_PROGRAMS: Filters = LazyLock::new(|| build(ALLOWED_TO_PROGRAMS, for_programs()?));
    let filters = match tenant {
        Tenant::Job => &*OF_JOBS,
        Tenant::Program => &*OF_PROGRAMS,
    };
    filters.as_ref().cloned().map_err(|error| io::Error::other(format!("seccomp: {error}")))
}

/// Writes the calling process's id into a filter. It does not allocate.
pub fn bind_to_this_process(filter: &mut BpfProgram) {
    for instruction in filter.iter_mut().filter(|instruction| instruction.k == OWN_ID as u32) {
        instruction.k = std::process::id();
    }
}

fn build(more: &[c_long], conditional: Rules) -> Result<[BpfProgram; 2], BackendError> {
    let mut allowed = unconditional(&[ALLOWED, ALLOWED_ON_THIS_MACHINE, IGNORED, more].concat());
    allowed.extend(conditional);
    Ok([
        compile(allowed, SeccompAction::Allow, SeccompAction::Errno(ENOSYS as u32))?,
        compile(unconditional(IGNORED), SeccompAction::Errno(0), SeccompAction::Allow)?,
    ])
}

fn compile(
    rules: Rules,
    listed: SeccompAction,
    other: SeccompAction,
) -> Result<BpfProgram, BackendError> {
    SeccompFilter::new(rules, other, listed, std::env::consts::ARCH.try_into()?)?.try_into()
}

fn unconditional(calls: &[c_long]) -> Rules {
    calls.iter().map(|&call| (call, Vec::new())).collect()
}

/// A program is one process, so the kernel's limits on a process are limits on all of it.
fn for_programs() -> Result<Rules, BackendError> {
    // The watch cannot count a file that has no name.
    let mut rules = conditional(O_TMPFILE & !O_DIRECTORY)?;
    rules.extend([
        (SYS_clone, any(0, &[(NEVER_CLONED | CLONE_THREAD, CLONE_THREAD)])?),
        // For `raise` and `abort`.
        (SYS_kill, any(0, &[(!0, 0), (!0, OWN_ID)])?),
        (SYS_tgkill, any(0, &[(!0, OWN_ID)])?),
    ]);
    Ok(rules)
}

/// The calls that are allowed only with certain arguments. No file is opened with a `banned` flag.
fn conditional(banned: c_int) -> Result<Rules, BackendError> {
    // Before Linux 6.2, Landlock lets a file that is opened for reading be truncated.
    let modes = [(O_TRUNC, 0), (O_ACCMODE, O_WRONLY), (O_ACCMODE, O_RDWR)];
    let open = |flags| any(flags, &modes.map(|(mask, value)| (mask | banned, value)));
    // The server must be able to look into every folder, and to remove it.
    let mkdir = |mode| any(mode, &[(0o700, 0o700)]);
    let one_of = |argument, values: &[c_int]| {
        any(argument, &values.iter().map(|&value| (!0, value)).collect::<Vec<_>>())
    };
    Ok(Rules::from([
        (SYS_openat, open(2)?),
        (SYS_mkdirat, mkdir(2)?),
        (SYS_clone, any(0, &[(NEVER_CLONED, 0)])?),
        // Shared memory with no file behind it would stay in use after it left the watch's count.
        (SYS_mmap, any(3, &[(MAP_SHARED, 0), (MAP_ANONYMOUS, 0)])?),
        // Its own process group, which is the job.
        (SYS_kill, one_of(0, &[0])?),
        (SYS_prlimit64, one_of(0, &[0])?),
        (SYS_prctl, one_of(0, &[PR_SET_NAME, PR_GET_NAME, PR_SET_NO_NEW_PRIVS])?),
        // `F_SETOWN` would aim a signal at another process.
        (SYS_fcntl, one_of(1, &[F_GETFD, F_SETFD, F_GETFL, F_SETFL, F_DUPFD, F_DUPFD_CLOEXEC])?),
        (SYS_ioctl, one_of(1, &[TCGETS as c_int, FIONBIO as c_int, FIOCLEX as c_int])?),
        #[cfg(target_arch = "x86_64")]
        (SYS_open, open(1)?),
        #[cfg(target_arch = "x86_64")]
        (SYS_mkdir, mkdir(1)?),
    ]))
}

/// Allows a call whose `argument`, under one of the masks, has the value beside that mask.
fn any(argument: u8, masked: &[(c_int, c_int)]) -> Result<Vec<SeccompRule>, BackendError> {
    let rule = |&(mask, value): &(c_int, c_int)| {
        let test = SeccompCmpOp::MaskedEq((mask as u32).into());
        let value = (value as u32).into();
        SeccompRule::new(vec![SeccompCondition::new(
            argument,
            SeccompCmpArgLen::Dword,
            test,
            value,
        )?])
    };
    masked.iter().map(rule).collect()
}
