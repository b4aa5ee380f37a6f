//! The C and C++ headers of the machine that clang compiles for.
//!
//! Left alone, clang gives every target the server's own `/usr/include`, where even `<stdint.h>`
//! fails. So each target gets its own library's headers, found where conda installs them. A target
//! that has none gets the freestanding headers, which need no library.

use std::env::consts::ARCH;
use std::fs;
use std::path::{Path, PathBuf};

use cutaway_core::driver::triple::{self, Triple};
use cutaway_core::view::targets::TARGETS;
use cutaway_core::workspace::Message;

use super::{Call, installed};
use crate::folders;

/// Flags with which a user says where the headers are, or that there are none.
const OWN_CHOICES: [&str; 5] = ["--sysroot", "-isysroot", "--gcc-", "-nostdinc", "-nostdlibinc"];

/// They put libstdc++ in its freestanding mode, and keep it from asking for glibc's version.
/// `-ffreestanding` would do the first, but would also change what the optimiser does.
const FREESTANDING_CPP: [&str; 3] =
    ["-Wno-builtin-macro-redefined", "-D__STDC_HOSTED__=0", "-D_GLIBCXX_OS_DEFINES"];

/// The headers that one compile gets.
pub enum Headers {
    /// The server's own, with their sysroot if the compiler's installation brings one.
    Host(Option<PathBuf>),
    /// Another machine's.
    Cross { sysroot: PathBuf, cpp: Vec<PathBuf> },
    /// Those that come with the compiler, and the part of the C++ library that needs no system.
    Freestanding { target: Triple, cpp: Vec<PathBuf> },
    /// The user's flags say where they are, or a clang that is not conda's looks for them itself.
    Unmanaged,
}

impl Headers {
    /// The headers for a run of the clang at `program` with these flags, on these files.
    pub fn find(program: &Path, flags: &[String], files: &[&str]) -> Self {
        let target = target(flags);
        let own_sysroot = installed::prefix(program).and_then(|prefix| sysroot(&prefix, ARCH));
        if target.is_gnu_linux() && target.machine() == ARCH {
            return Self::Host(own_sysroot);
        }
        let chose = |flag: &String| {
            flag != "-nostdinc++" && OWN_CHOICES.iter().any(|choice| flag.starts_with(choice))
        };
        if flags.iter().any(chose) {
            return Self::Unmanaged;
        }
        let prefixes = prefixes(program);
        let is_c = files.iter().all(|file| file.ends_with(".c"))
            && !flags.iter().any(|flag| flag.starts_with("-x"));
        let needs_libstdcxx = !is_c && !flags.iter().any(|flag| flag == "-stdlib=libc++");
        let cpp = |machines: &[&str]| {
            if !needs_libstdcxx {
                return Vec::new();
            }
            let mut each = machines.iter().flat_map(|it| prefixes.iter().map(move |at| (at, it)));
            each.find_map(|(prefix, machine)| libstdcxx(prefix, machine)).unwrap_or_default()
        };
        let found = prefixes.iter().find_map(|prefix| sysroot(prefix, target.machine()));
        match found.filter(|_| target.is_gnu_linux()) {
            // There is no build of libstdc++ for RISC-V, whose types are those of AArch64.
            Some(sysroot) => Self::Cross { sysroot, cpp: cpp(&[target.machine(), "aarch64"]) },
            None if own_sysroot.is_some() || target.is_gpu() => {
                Self::Freestanding { target, cpp: cpp(&[ARCH]) }
            }
            None => Self::Unmanaged,
        }
    }

    /// The flags that clang needs in order to compile for another machine than this one.
    pub fn flags(&self) -> Vec<String> {
        let (mut flags, cpp) = match self {
            Self::Host(_) | Self::Unmanaged => return Vec::new(),
            Self::Cross { sysroot, cpp } => (vec![sysroot_flag(sysroot)], cpp),
            Self::Freestanding { cpp, .. } => {
                let for_cpp = FREESTANDING_CPP.into_iter().filter(|_| !cpp.is_empty());
                let flags = ["-nostdlibinc"].into_iter().chain(for_cpp);
                (flags.map(String::from).collect(), cpp)
            }
        };
        flags.extend(cpp.iter().map(|folder| format!("-stdlib++-isystem{}", folder.display())));
        flags
    }

    /// A call with the flags for these headers. Any clang finds the host's without being told.
    pub(super) fn added_to(&self, call: Call) -> Call {
        match self {
            Self::Host(sysroot) => call.local_arg(sysroot.as_deref().map(sysroot_flag)),
            _ => call.args(self.flags()),
        }
    }

    /// The flags that find the libraries which are installed on this machine, as a project's own
    /// build does. A sysroot hides them.
    pub fn system_flags(&self) -> Vec<String> {
        let Self::Host(Some(_)) = self else { return Vec::new() };
        let own = format!("/usr/include/{ARCH}-linux-gnu");
        ["/usr/local/include", &own, "/usr/include"].map(|it| format!("-idirafter{it}")).into()
    }

    /// What to tell a user whose compile failed for want of a library's header.
    pub(super) fn explain(&self, said: &[Message]) -> Option<String> {
        let Self::Freestanding { target, .. } = self else { return None };
        let signs = ["' file not found", "not available in freestanding mode"];
        said.iter().find(|it| signs.iter().any(|sign| it.message.contains(sign)))?;
        let hint = if target.is_gpu() {
            "For maths and printf on a GPU, choose the language CUDA or HIP"
        } else {
            "The picker's x86-64, AArch64 and RISC-V have the whole libraries, which \
             `scripts/install-toolchain` installs"
        };
        Some(format!(
            "this server has no C or C++ library for {}, only the freestanding headers, such as \
             <stdint.h>, <stddef.h>, <array> and <type_traits>. {hint}",
            target.normalized()
        ))
    }
}

/// The headers that a compiler may be given, whatever its target.
pub(super) fn readable(program: &Path) -> Vec<PathBuf> {
    let triples = TARGETS.map(|target| target.triple());
    let mut folders = Vec::new();
    for prefix in prefixes(program) {
        for machine in triples.iter().map(Triple::machine).chain([ARCH]) {
            folders.extend(sysroot(&prefix, machine));
            folders.extend(libstdcxx(&prefix, machine).into_iter().flatten().take(1));
        }
    }
    folders
}

fn target(flags: &[String]) -> Triple {
    let host = format!("{ARCH}-unknown-linux-gnu");
    let mut target = Triple::parse(triple::named_in(flags).last().map_or(&*host, |named| named.1));
    if let Some(size) = flags.iter().rfind(|flag| *flag == "-m32" || *flag == "-m64") {
        target.resize(size == "-m64");
    }
    target
}

/// The compiler's own installation, and then the one that `./run` installs.
fn prefixes(program: &Path) -> Vec<PathBuf> {
    let pinned = folders::toolchain().and_then(|prefix| prefix.canonicalize().ok());
    let mut prefixes = Vec::from_iter(installed::prefix(program).into_iter().chain(pinned));
    prefixes.dedup();
    prefixes
}

fn conda_triple(machine: &str) -> String {
    format!("{machine}-conda-linux-gnu")
}

fn sysroot(prefix: &Path, machine: &str) -> Option<PathBuf> {
    Some(prefix.join(conda_triple(machine)).join("sysroot")).filter(|folder| folder.is_dir())
}

fn sysroot_flag(sysroot: &Path) -> String {
    format!("--sysroot={}", sysroot.display())
}

/// The folder of libstdc++'s headers, and that of its configuration for one machine.
fn libstdcxx(prefix: &Path, machine: &str) -> Option<Vec<PathBuf>> {
    let triple = conda_triple(machine);
    let versions = fs::read_dir(prefix.join("lib/gcc").join(&triple)).ok()?.flatten();
    let headers =
        versions.map(|it| it.path().join("include/c++")).filter(|it| it.is_dir()).max()?;
    Some(vec![headers.clone(), headers.join(triple)])
}
