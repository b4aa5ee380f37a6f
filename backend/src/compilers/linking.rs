//! Builds a program for this machine, inside a job. [`launch`](super::launch) runs it afterwards.

use std::env;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use cutaway_core::workspace::Language;

use super::{Call, Job, JobError, installed};

/// The file that a build leaves.
pub const PROGRAM: &str = "a.out";

/// An ELF file's magic number and class, its type, and its machine.
type ElfIdentity = ([u8; 5], u16, u16);

const ELF_EXECUTABLE: u16 = 2;
/// A position-independent program has the type of a shared library.
const ELF_SHARED: u16 = 3;

/// Leaves [`PROGRAM`] in the job's folder.
pub fn make(job: &mut Job) -> Result<(), JobError> {
    let family = job.family();
    let call = family.link.ok_or_else(|| family.lacks("programs"))?(job)?;
    match job.run(&call) {
        Err(JobError::Failed) if lacks_main(job.logged()) => {
            return Err(JobError::Refused("there is no `main` function to run".into()));
        }
        outcome => outcome?,
    };
    let (own_format, _, own_machine) = elf_identity(&env::current_exe()?)?;
    let is_library = job.flags().iter().any(|flag| flag == "-shared" || flag.contains("dylib"));
    match elf_identity(PROGRAM.as_ref()) {
        Ok((format, ELF_EXECUTABLE | ELF_SHARED, machine)) if !is_library => {
            let is_native = (format, machine) == (own_format, own_machine);
            if is_native { Ok(()) } else { Err(foreign_target()) }
        }
        _ if job.input().language == Language::Rust => {
            Err(JobError::Refused("this crate is a library; a program needs `fn main`".into()))
        }
        _ => Err(JobError::Refused(
            "these flags make no program; take out the one that stops before it, such as -c".into(),
        )),
    }
}

pub fn foreign_target() -> JobError {
    JobError::Refused("only a program for this server's own machine can be run".into())
}

/// The command of clang's or GCC's driver. `start` gives it as far as some of the user's flags.
pub fn with_driver(job: &Job, start: impl FnOnce(&[String]) -> Call) -> Call {
    let units = job.input().units();
    let flags = job.flags().iter().filter(|flag| !units.contains(&flag.as_str())).cloned();
    // The linker takes from a library only what the files before it need.
    let (libraries, flags): (Vec<_>, Vec<_>) =
        flags.partition(|flag| flag.starts_with("-l") && flag != "-l");
    let has_cpp =
        job.input().language == Language::Cpp || units.iter().any(|it| !it.ends_with(".c"));
    // The system's C++ library may be older than the installation's headers.
    let own_libraries = installed::prefix(job.program())
        .filter(|prefix| prefix.join("conda-meta").is_dir())
        .map(|prefix| prefix.join("lib").display().to_string());
    start(&flags)
        .args(["-o", PROGRAM])
        .args(units)
        .args(libraries)
        .args(has_cpp.then_some("-lstdc++"))
        .args(["-lm", "-pthread"])
        .local_arg(own_libraries.as_ref().map(|folder| format!("-L{folder}")))
        .local_arg(own_libraries.as_ref().map(|folder| format!("-Wl,-rpath,{folder}")))
}

/// In the words of GNU's linker, and of LLVM's.
fn lacks_main(log: &str) -> bool {
    log.contains("undefined reference to `main'") || log.contains("undefined symbol: main\n")
}

fn elf_identity(path: &Path) -> io::Result<ElfIdentity> {
    let mut header = [0; 20];
    File::open(path)?.read_exact(&mut header)?;
    let [a, b, c, d, class, .., kind_0, kind_1, machine_0, machine_1] = header;
    let [kind, machine] = [[kind_0, kind_1], [machine_0, machine_1]].map(u16::from_ne_bytes);
    Ok(([a, b, c, d, class], kind, machine))
}
