//! Builds the web app: a folder of static files whose every address is relative.

use std::panic::resume_unwind;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, thread};

use anyhow::Result;
use wasm_bindgen_cli_support::Bindgen;

use crate::project::{command, root, run, target};

const WASM_TARGET: &str = "wasm32-unknown-unknown";

/// The crates that become wasm, each with the name of its file in the site.
const PROGRAMS: [(&str, &str); 2] = [("cutaway-frontend", "cutaway"), ("cutaway-worker", "worker")];

/// Build the web app, as a site that any file host can serve.
#[derive(clap::Args)]
pub struct Web {
    /// Make it small and fast, and put .br and .gz copies beside its files.
    #[arg(long)]
    release: bool,
    /// Where to put it [default: static/dist].
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Install the npm packages in this folder, and write nothing in the checkout for them.
    #[arg(long, value_name = "DIR")]
    packages: Option<PathBuf>,
}

impl Web {
    pub fn run(self) -> Result<()> {
        let out = std::path::absolute(self.out.unwrap_or_else(|| root().join("static/dist")))?;
        fs::create_dir_all(&out)?;

        announce("Web app, 1 of 4: compiling Rust to WebAssembly, which takes longest");
        let compiled = compile(self.release)?;
        announce("Web app, 2 of 4: shrinking the WebAssembly");
        let bindings = compiled.join("bindings");
        in_parallel(&PROGRAMS, |&(package, name)| {
            let wasm = compiled.join(package.replace('-', "_")).with_extension("wasm");
            copy(&bind(&wasm, &bindings, name, self.release)?, &out.join(format!("{name}.wasm")))
        })?;
        announce("Web app, 3 of 4: bundling scripts, styles and fonts");
        let project = self.packages.map_or(Ok(root().into()), |folder| stage(&folder))?;
        install_packages(&project)?;
        let release = self.release.then_some("--release");
        run(script(&project, "bundle").args([&bindings, &out]).args(release))?;
        for name in ["index.html", "icon.svg"] {
            copy(&root().join("static").join(name), &out.join(name))?;
        }
        for name in ["examples", "lessons"] {
            copy_folder(&root().join("static").join(name), &out.join(name))?;
        }
        announce("Web app, 4 of 4: compressing");
        run(script(&project, "compress").arg(&out).args(release))?;
        announce("Web app: done");
        Ok(())
    }
}

/// Cargo hides what a build script prints, so `./run` names a file from which it shows each line.
fn announce(stage: &str) {
    match env::var_os("CUTAWAY_PROGRESS") {
        Some(path) => _ = fs::write(path, format!("{stage}\n")),
        None => eprintln!("{stage}"),
    }
}

/// Whether `made` exists, and is no older than what it is made from.
fn is_fresh(made: &Path, from: &Path) -> bool {
    let time = |path: &Path| path.metadata().and_then(|metadata| metadata.modified()).ok();
    time(made).is_some() && time(made) >= time(from)
}

fn in_parallel<T: Sync>(items: &[T], work: impl Fn(&T) -> Result<()> + Sync) -> Result<()> {
    thread::scope(|scope| {
        let threads = Vec::from_iter(items.iter().map(|item| scope.spawn(|| work(item))));
        threads.into_iter().try_for_each(|it| it.join().unwrap_or_else(|it| resume_unwind(it)))
    })
}

/// Compiles the [`PROGRAMS`], and returns the folder of their wasm files.
fn compile(release: bool) -> Result<PathBuf> {
    let (profile, folder) = if release { ("wasm", "wasm") } else { ("dev", "debug") };
    // The paths in a release's panic messages do not tell of the builder's home.
    let home = env::home_dir().filter(|_| release);
    let flags = home.map(|home| format!("--remap-path-prefix={}=~", home.display()));
    run(command(env::var_os("CARGO").unwrap_or("cargo".into()))
        .envs(flags.map(|flags| ("CARGO_ENCODED_RUSTFLAGS", flags)))
        .args(["build", "--target", WASM_TARGET, "--profile", profile])
        .args(PROGRAMS.iter().flat_map(|(package, _)| ["--package", package])))?;
    Ok(target().join(WASM_TARGET).join(folder))
}

/// Writes the final wasm and `NAME.js`, which calls it, to a folder. Returns the former.
fn bind(wasm: &Path, folder: &Path, name: &str, release: bool) -> Result<PathBuf> {
    let (bound, finished) = (folder.join(format!("{name}_bg.wasm")), folder.join(name));
    if is_fresh(&finished, wasm) {
        return Ok(bound);
    }
    Bindgen::new()
        .input_path(wasm)
        .out_name(name)
        .web(true)?
        .omit_default_module_path(true)
        .remove_name_section(true)
        .remove_producers_section(true)
        .generate(folder)?;
    if release {
        run(command("wasm-opt").arg("-Oz").arg(&bound).arg("-o").arg(&bound))?;
    }
    fs::write(finished, "")?;
    Ok(bound)
}

/// Copies what the bundler reads to `folder`, since Node looks for packages beside the sources.
fn stage(folder: &Path) -> Result<PathBuf> {
    let folder = std::path::absolute(folder)?;
    let sources = folder.join("static");
    if sources.exists() {
        fs::remove_dir_all(&sources)?;
    }
    copy_folder(&root().join("static"), &sources)?;
    for name in [".npmrc", "package.json", "package-lock.json", "tsconfig.json"] {
        copy(&root().join(name), &folder.join(name))?;
    }
    Ok(folder)
}

/// `project` is the checkout, or what [`stage`] made of it.
pub fn install_packages(project: &Path) -> Result<()> {
    if is_fresh(&project.join("node_modules/.package-lock.json"), &root().join("package-lock.json"))
    {
        return Ok(());
    }
    run(command("npm").args(["ci", "--include=dev", "--silent"]).current_dir(project))
}

fn script(project: &Path, name: &str) -> Command {
    let mut node = command("node");
    node.args(["--no-warnings", "--experimental-strip-types", &format!("static/{name}.ts")]);
    node.current_dir(project);
    node
}

fn copy_folder(from: &Path, to: &Path) -> Result<()> {
    fs::create_dir_all(to)?;
    for entry in fs::read_dir(from)? {
        let entry = entry?;
        if entry.file_type()?.is_dir() {
            copy_folder(&entry.path(), &to.join(entry.file_name()))?;
        } else {
            copy(&entry.path(), &to.join(entry.file_name()))?;
        }
    }
    Ok(())
}

/// Leaves the permissions behind, so that a copy from a read-only checkout can be written again.
fn copy(from: &Path, to: &Path) -> Result<()> {
    Ok(fs::write(to, fs::read(from)?)?)
}
