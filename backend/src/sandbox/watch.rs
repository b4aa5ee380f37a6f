//! Waits for a process group, and stops it when it uses too much.
//!
//! The kernel's limits are for each process and each file. Totals would need cgroups, and so
//! privileges; we sample them instead. No process can leave the group, so none escapes the count.

use std::process::{Child, ExitStatus};
use std::sync::atomic::Ordering;
use std::time::Instant;
use std::{fs, io};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::retry_on_intr;
use rustix::process::{Pid, PidfdFlags, Signal, kill_process_group, pidfd_open};

use super::{Breach, Cell, Tenant};

const INTERVAL: Timespec = Timespec { tv_sec: 0, tv_nsec: 40_000_000 };
/// The job's own process, and 16 others.
const MAX_PROCESSES: usize = 17;
/// Over all of its processes. A tool may start one for each processor.
const MAX_THREADS: usize = 2000;
const MAX_PROGRAM_THREADS: usize = 128;
const MAX_FILES: usize = 1000;
/// The scratch folder may hold this many files of the largest size.
const FULL_FILES: u64 = 4;

/// Returns once the leader has ended, having killed whatever is left of its group.
pub fn to_the_end(mut leader: Child, cell: &Cell) -> io::Result<(ExitStatus, Option<Breach>)> {
    let group = Pid::from_child(&leader);
    let breach = watch(group, cell);
    // The leader has not been reaped, so its number is not yet another's.
    kill_process_group(group, Signal::KILL)?;
    Ok((leader.wait()?, breach?))
}

fn watch(group: Pid, cell: &Cell) -> io::Result<Option<Breach>> {
    let leader = pidfd_open(group, PidfdFlags::empty())?;
    let mut ended = [PollFd::new(&leader, PollFlags::IN)];
    while retry_on_intr(|| poll(&mut ended, Some(&INTERVAL)))? == 0 {
        if let Some(breach) = breach(group, cell) {
            return Ok(Some(breach));
        }
    }
    Ok(None)
}

fn breach(group: Pid, cell: &Cell) -> Option<Breach> {
    let limits = cell.sandbox.limits;
    let members = members(group);
    let max_threads = if cell.tenant == Tenant::Job { MAX_THREADS } else { MAX_PROGRAM_THREADS };
    if cell.cancelled.load(Ordering::Relaxed) {
        Some(Breach::Cancelled)
    } else if Instant::now() > cell.deadline {
        Some(Breach::Time(limits.time))
    } else if members.len() > MAX_PROCESSES || threads(&members) > max_threads {
        Some(Breach::Processes)
    } else if members.into_iter().filter_map(resident_bytes).sum::<u64>() > limits.memory {
        Some(Breach::Memory(limits.memory))
    } else if !cell.scratch.is_within(MAX_FILES, FULL_FILES * limits.output) {
        Some(Breach::Files)
    } else {
        None
    }
}

/// The processes of a group, up to one more than it may have.
#[expect(unsafe_code, reason = "the safe `getpgid` cannot express a kernel thread's group, 0")]
fn members(group: Pid) -> Vec<i32> {
    let entries = fs::read_dir("/proc").into_iter().flatten().flatten();
    let processes = entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok());
    // SAFETY: the call takes a number and touches no memory.
    let is_member = |&pid: &i32| unsafe { libc::getpgid(pid) } == group.as_raw_nonzero().get();
    processes.filter(is_member).take(MAX_PROCESSES + 1).collect()
}

/// How many threads the processes have, up to one more than they may.
fn threads(processes: &[i32]) -> usize {
    let listings =
        processes.iter().filter_map(|pid| fs::read_dir(format!("/proc/{pid}/task")).ok());
    listings.flatten().take(MAX_THREADS + 1).count()
}

/// Asks the threads in turn, since the first says nothing once it has ended.
fn resident_bytes(pid: i32) -> Option<u64> {
    fs::read_dir(format!("/proc/{pid}/task")).ok()?.flatten().find_map(|thread| {
        let status = fs::read_to_string(thread.path().join("status")).ok()?;
        let line = status.lines().find_map(|line| line.strip_prefix("VmRSS:"))?;
        Some(line.trim_end_matches("kB").trim().parse::<u64>().ok()? << 10)
    })
}
