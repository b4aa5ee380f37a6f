//! Finds the compilers on this machine.

use std::collections::{BTreeMap, HashSet};
use std::env::consts::ARCH;
use std::ops::BitOr;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs, thread};

use anyhow::{Context, Result};
use cutaway_core::protocol;
use cutaway_core::workspace::{Capabilities, Identity, Language};
use serde::{Deserialize, Serialize};

use super::{BUILT_IN, FAMILIES, Family, llc, sdk, sysroot};
use crate::folders;

/// What any program needs in order to start, and a system's compiler needs for its headers.
const SYSTEM: &[&str] = &[
    "/etc/ld.so.cache",
    "/lib",
    "/lib64",
    "/usr/include",
    "/usr/lib",
    "/usr/lib64",
    "/usr/local/include",
];

/// The parts of an installation that its programs read. Its `etc` and `var` are not among them.
const PARTS: &[&str] = &["lib", "lib64", "libexec", "include", "nvvm", "targets"];

/// The programs that families run, and that are looked for on `PATH` if none is beside the compiler.
const HELPERS: &[&str] = &[
    "as",
    "cc",
    "clang",
    "clang-linker-wrapper",
    "clang-offload-bundler",
    "clang-offload-packager",
    "fatbinary",
    "ld",
    "ld.lld",
    "llc",
    "lld",
    "lld-link",
    "llvm-cxxfilt",
    "llvm-dis",
    "llvm-mca",
    "llvm-objdump",
    "mlir-translate",
    "ptxas",
    "spirv-as",
    "spirv-opt",
    "spirv-val",
    "wasm-ld",
];

/// A compiler that the configuration adds.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct AddedCompiler {
    /// The program.
    pub path: PathBuf,
    /// Which program it is a build of, such as `clang`.
    pub family: String,
    /// Its id, where its family and version do not tell it from another.
    pub id: Option<String>,
}

/// One installed program.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Compiler {
    pub identity: Identity,
    pub path: PathBuf,
    /// The [`Family::program`] that it is a version of.
    pub program: String,
    /// What this installation of it takes.
    pub languages: Vec<Language>,
}

/// All that was found.
pub struct Installed {
    /// In order of preference.
    pub compilers: Vec<Compiler>,
    /// Where each of the [`HELPERS`] is, if it is installed.
    pub(super) helpers: BTreeMap<String, PathBuf>,
}

impl Compiler {
    fn identify(program: &'static str, path: PathBuf) -> Option<Self> {
        let ask = if program == "slangc" { "-v" } else { "--version" };
        let mut command = Command::new(&path);
        let said = command.args(subcommand(program)).arg(ask).stdin(Stdio::null()).output().ok()?;
        let said = String::from_utf8_lossy(&[said.stdout, said.stderr].concat()).into_owned();
        let (version, number) = version_in(&said)?;
        let identity = Identity {
            id: format!("{program}-{number}"),
            name: format!("{program} {number}"),
            version: version.to_owned(),
        };
        let mut languages = Vec::new();
        for family in FAMILIES.iter().filter(|family| family.program == program) {
            languages
                .extend(family.languages.iter().filter(|&&it| (family.has_language)(&path, it)));
        }
        Some(Self { identity, path, program: program.to_owned(), languages })
    }

    /// The families that run it.
    pub fn families(&self) -> impl Iterator<Item = &'static Family> {
        FAMILIES.iter().filter(|family| family.program == self.program)
    }

    /// The family that runs it on `language`.
    pub fn family(&self, language: Language) -> Option<&'static Family> {
        let family = self.families().find(|family| family.languages.contains(&language));
        family.filter(|_| self.languages.contains(&language))
    }

    /// The languages in which it makes programs for this machine.
    pub fn linked_languages(&self) -> impl Iterator<Item = Language> {
        let links =
            |&language: &Language| self.family(language).is_some_and(|it| it.links(language));
        self.languages.iter().copied().filter(links)
    }

    /// A program that is installed beside it.
    pub fn neighbour(&self, name: &str) -> Option<PathBuf> {
        let path = self.path.canonicalize().ok()?.with_file_name(name);
        (!name.contains('/') && path.is_file()).then_some(path)
    }
}

impl Installed {
    /// Looks in `toolchains`, then in the toolchain that `./run` installs, then on `PATH`, and
    /// last in what `./run add-clang` has installed.
    pub fn discover(toolchains: &[PathBuf], added: &[AddedCompiler]) -> Result<Self> {
        let folders = searched(toolchains);
        let mut compilers: Vec<_> = thread::scope(|scope| {
            let ask = |(program, path)| scope.spawn(move || Compiler::identify(program, path));
            let asking: Vec<_> = candidates(&folders).into_iter().map(ask).collect();
            asking.into_iter().filter_map(|answer| answer.join().ok()?).collect()
        });
        for entry in added {
            let compiler = configured(entry)?;
            compilers.retain(|found| found.identity.id != compiler.identity.id);
            compilers.push(compiler);
        }
        let mut ids = HashSet::new();
        compilers.retain(|compiler| ids.insert(compiler.identity.id.clone()));
        let mut places = Vec::from_iter(sdk::folders().map(|folder| folder.join("bin")));
        places.extend(folders);
        let find =
            |name: &str| places.iter().map(|folder| folder.join(name)).find(|it| it.is_file());
        let helpers =
            HELPERS.iter().filter_map(|&name| Some((name.to_owned(), find(name)?))).collect();
        Ok(Self { compilers, helpers })
    }

    /// Where the default version of one program is. It runs none of them.
    pub fn first(
        program: &str,
        toolchains: &[PathBuf],
        added: &[AddedCompiler],
    ) -> Option<PathBuf> {
        let plain = searched(toolchains).into_iter().map(|folder| folder.join(program));
        let numbered = candidates(&searched(toolchains)).into_iter().filter(|it| it.0 == program);
        let configured = added.iter().filter(|it| it.family == program).map(|it| it.path.clone());
        numbered.map(|(_, path)| path).chain(plain).chain(configured).find(|path| path.is_file())
    }

    /// The compilers that take `language`, the default first.
    pub fn taking(&self, language: Language) -> impl Iterator<Item = &Compiler> {
        self.compilers.iter().filter(move |compiler| compiler.family(language).is_some())
    }

    /// What a client is told of the compilers, by a server that does or does not run programs.
    pub fn describe(&self, runs_programs: bool) -> Vec<protocol::Compiler> {
        let describe = |compiler: &Compiler| protocol::Compiler {
            identity: compiler.identity.clone(),
            languages: compiler.languages.clone(),
            capabilities: self.capabilities(compiler),
            runs: compiler.linked_languages().filter(|_| runs_programs).collect(),
        };
        self.compilers.iter().map(describe).collect()
    }

    /// The most that a compiler offers with the helpers that are installed.
    fn capabilities(&self, compiler: &Compiler) -> Capabilities {
        let can_run = |program: &str| {
            program == compiler.program
                || compiler.neighbour(program).is_some()
                || self.helpers.contains_key(program)
        };
        let offered = compiler.families().map(|family| {
            let has_pipeline = family.pipeline.is_some_and(|pipeline| can_run(pipeline.program));
            let assembly = family.through_llc.is_some() && can_run(llc::PROGRAM);
            family.capabilities(has_pipeline) | Capabilities { assembly, ..Capabilities::default() }
        });
        offered.fold(Capabilities::default(), BitOr::bitor)
    }

    /// What a job of `compiler` must be able to read. A helper's neighbours are no part of that.
    pub fn needs(&self, compiler: &Compiler) -> Vec<PathBuf> {
        let mut paths = needs(&compiler.path);
        for (_, helper) in
            self.helpers.iter().filter(|(name, _)| compiler.neighbour(name).is_none())
        {
            paths.push(helper.clone());
            paths.extend(
                prefix(helper).iter().flat_map(|it| PARTS.iter().map(|part| it.join(part))),
            );
        }
        paths.sort();
        paths.dedup();
        paths
    }
}

fn searched(toolchains: &[PathBuf]) -> Vec<PathBuf> {
    let mut folders: Vec<_> = toolchains.iter().map(|prefix| prefix.join("bin")).collect();
    folders.extend(folders::toolchain().map(|prefix| prefix.join("bin")));
    folders.extend(env::split_paths(&env::var_os("PATH").unwrap_or_default()));
    // These come last, so that adding one changes no default.
    folders.extend(folders::added_toolchains().into_iter().map(|prefix| prefix.join("bin")));
    folders.retain(|folder| folder.is_absolute());
    folders
}

fn configured(AddedCompiler { path, family, id }: &AddedCompiler) -> Result<Compiler> {
    let known = FAMILIES.iter().find(|known| known.program == family);
    let known = known.with_context(|| format!("there is no compiler family `{family}`"))?;
    let mut compiler = Compiler::identify(known.program, std::path::absolute(path)?)
        .with_context(|| format!("`{} --version` gives no version", path.display()))?;
    if let Some(id) = id {
        compiler.identity.name = format!("{} ({id})", compiler.identity.name);
        compiler.identity.id.clone_from(id);
    }
    Ok(compiler)
}

/// Each program in `folders` that some family can run, once.
fn candidates(folders: &[PathBuf]) -> Vec<(&'static str, PathBuf)> {
    let mut files = Vec::new();
    for folder in folders {
        let start = files.len();
        files.extend(fs::read_dir(folder).into_iter().flatten().flatten().map(|file| file.path()));
        files[start..].sort();
    }
    let mut found = Vec::new();
    for &Family { program, .. } in FAMILIES {
        if BUILT_IN.contains(&program) {
            found.extend(env::current_exe().map(|path| (program, path)));
        } else {
            let versions = files.iter().filter(|path| is_version_of(program, path));
            found.extend(versions.map(|path| (program, path.clone())));
        }
    }
    let mut seen = HashSet::new();
    found.retain(|(_, path)| {
        path.canonicalize().is_ok_and(|real| !is_launcher(&real) && seen.insert(real))
    });
    found
}

/// The first argument that `program` needs, if it is a part of Cutaway itself.
pub fn subcommand(program: &str) -> Option<&str> {
    BUILT_IN.contains(&program).then_some(program)
}

fn is_version_of(program: &str, path: &Path) -> bool {
    let name = path.file_name().and_then(|name| name.to_str()).unwrap_or_default();
    // conda's GCC has no name without its target.
    let name = name.strip_prefix(&format!("{ARCH}-conda-linux-gnu-")).unwrap_or(name);
    let rest = name.strip_prefix(program);
    let is_number = |rest: &str| rest.strip_prefix('-').is_some_and(|n| n.parse::<u32>().is_ok());
    rest.is_some_and(|rest| rest.is_empty() || is_number(rest))
}

/// A compiler cache or `rustup` poses as the compiler, and cannot work in the sandbox.
fn is_launcher(real: &Path) -> bool {
    ["ccache", "sccache", "rustup"].iter().any(|launcher| real.ends_with(launcher))
}

/// The first line of `--version` that has a dotted number, and that number.
fn version_in(said: &str) -> Option<(&str, &str)> {
    said.lines().find_map(|line| {
        let mut numbers = line.split(|c: char| !c.is_ascii_digit() && c != '.');
        let number = numbers.find(|number| number.trim_matches('.').contains('.'))?;
        Some((line.trim(), number.trim_matches('.')))
    })
}

/// The folder that `program` is installed in, if it lies in a `bin` there.
pub fn prefix(program: &Path) -> Option<PathBuf> {
    let real = program.canonicalize().ok()?;
    Some(real.parent().filter(|folder| folder.ends_with("bin"))?.parent()?.to_owned())
}

/// What `program` must be able to read.
fn needs(program: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> = SYSTEM.iter().map(PathBuf::from).collect();
    paths.push(program.to_owned());
    if let Some(prefix) = prefix(program) {
        paths.extend(PARTS.iter().chain(&["bin"]).map(|part| prefix.join(part)));
    }
    paths.extend(sysroot::readable(program));
    paths.extend(sdk::readable());
    paths
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn versions_are_found_in_what_tools_print() {
        for (said, number) in [
            ("Debian clang version 14.0.6\nTarget: x86_64", "14.0.6"),
            ("LLVM (http://llvm.org/):\n  LLVM version 21.1.8\n", "21.1.8"),
            ("Glslang Version: 11:16.6.0", "16.6.0"),
            ("SPIRV-Tools v2026.4 unknown hash", "2026.4"),
        ] {
            assert_eq!(version_in(said).unwrap().1, number);
        }
    }

    #[test]
    fn only_numbered_names_are_versions() {
        let names = ["clang", "clang-20", "clang++", "clang-tidy", "clangd"];
        let found = names.map(|name| is_version_of("clang", Path::new(name)));
        assert_eq!(found, [true, true, false, false, false]);
    }
}
