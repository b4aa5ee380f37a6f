//! The system calls that a compiler may make. Any other fails as if the kernel did not have it.
//!
//! Missing on purpose: sockets, `io_uring`, signals to processes outside the job, tracing, leaving the
//! process group, namespaces, shared memory, and links.

use std::collections::BTreeMap;
use std::io;
use std::sync::LazyLock;

use libc::*;
use seccompiler::{
    BackendError, BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition,
    SeccompFilter, SeccompRule,
};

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
    SYS_access, SYS_arch_prctl, SYS_dup2, SYS_fork, SYS_vfork, SYS_lstat, SYS_stat, SYS_pipe,
    SYS_poll, SYS_readlink, SYS_rename, SYS_renameat, SYS_rmdir, SYS_unlink, SYS_time,
];
#[cfg(not(target_arch = "x86_64"))]
const ALLOWED_ON_THIS_MACHINE: &[c_long] = &[];

/// These succeed and do nothing. Tools use them on their outputs, but Landlock would not stop
/// them from changing the toolchain's files.
#[rustfmt::skip]
const IGNORED: &[c_long] = &[
    SYS_fchmod, SYS_fchmodat, SYS_fchown, SYS_utimensat, SYS_umask, SYS_flock, SYS_fsync,
    #[cfg(target_arch = "x86_64")] SYS_chmod,
];

type Rules = BTreeMap<c_long, Vec<SeccompRule>>;

/// The filters, in the order in which to apply them. Only the first call allocates.
pub fn filters() -> io::Result<&'static [BpfProgram; 2]> {
    static FILTERS: LazyLock<Result<[BpfProgram; 2], BackendError>> = LazyLock::new(|| {
        let mut allowed = unconditional(&[ALLOWED, ALLOWED_ON_THIS_MACHINE, IGNORED].concat());
        allowed.extend(conditional()?);
        Ok([
            compile(allowed, SeccompAction::Allow, SeccompAction::Errno(ENOSYS as u32))?,
            compile(unconditional(IGNORED), SeccompAction::Errno(0), SeccompAction::Allow)?,
        ])
    });
    FILTERS.as_ref().map_err(|error| io::Error::other(format!("seccomp: {error}")))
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

/// The calls that are allowed only with certain arguments.
fn conditional() -> Result<Rules, BackendError> {
    let namespaces = CLONE_NEWUSER | CLONE_NEWNS | CLONE_NEWNET | CLONE_NEWPID;
    // Before Linux 6.2, Landlock lets a file that is opened for reading be truncated.
    let open = |flags| any(flags, &[(O_TRUNC, 0), (O_ACCMODE, O_WRONLY), (O_ACCMODE, O_RDWR)]);
    // The server must be able to look into every folder, and to remove it.
    let mkdir = |mode| any(mode, &[(0o700, 0o700)]);
    let one_of = |argument, values: &[c_int]| {
        any(argument, &values.iter().map(|&value| (!0, value)).collect::<Vec<_>>())
    };
    Ok(Rules::from([
        (SYS_openat, open(2)?),
        (SYS_mkdirat, mkdir(2)?),
        (SYS_clone, any(0, &[(namespaces | CLONE_PARENT, 0)])?),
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
