//! Builds the web app: a folder of static files whose every address is relative.

use std::io::Write;
use std::panic::resume_unwind;
use std::path::{Path, PathBuf};
use std::{env, fs, thread};

use anyhow::Result;
use wasm_bindgen_cli_support::Bindgen;

use crate::project::{command, root, run, target};

const WASM_TARGET: &str = "wasm32-unknown-unknown";

/// The crates that become wasm, each with the name of its file in the site.
const PROGRAMS: [(&str, &str); 2] = [("cutaway-frontend", "cutaway"), ("cutaway-worker", "worker")];

/// The files that are worth compressing, by extension.
const COMPRESSIBLE: [&str; 7] = ["css", "html", "js", "json", "md", "svg", "wasm"];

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

        let compiled = compile(self.release)?;
        let bindings = compiled.join("bindings");
        in_parallel(&PROGRAMS, |&(package, name)| {
            let wasm = compiled.join(package.replace('-', "_")).with_extension("wasm");
            copy(&bind(&wasm, &bindings, name, self.release)?, &out.join(format!("{name}.wasm")))
        })?;
        let project = self.packages.map_or(Ok(root().into()), |folder| stage(&folder))?;
        install_packages(&project)?;
        bundle(&project, &bindings, &out, self.release)?;
        for name in ["index.html", "icon.svg"] {
            copy(&root().join("static").join(name), &out.join(name))?;
        }
        for name in ["examples", "lessons"] {
            copy_folder(&root().join("static").join(name), &out.join(name))?;
        }
        refresh_compressed(&out, self.release)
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

fn bundle(project: &Path, bindings: &Path, out: &Path, release: bool) -> Result<()> {
    run(command("node")
        .current_dir(project)
        .args(["--no-warnings", "--experimental-strip-types", "static/bundle.ts"])
        .args([bindings, out])
        .args(release.then_some("--release")))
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

/// Writes the compressed copies, or removes those of an earlier build, which a server would prefer.
fn refresh_compressed(folder: &Path, wanted: bool) -> Result<()> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder)?.collect::<Result<Vec<_>, _>>()? {
        let path = entry.path();
        if path.is_dir() {
            refresh_compressed(&path, wanted)?;
        } else if path.extension().is_some_and(|it| COMPRESSIBLE.iter().any(|&known| it == known)) {
            files.push(path);
        }
    }
    in_parallel(&files, |path| {
        let (brotli, gzip) = (path.with_added_extension("br"), path.with_added_extension("gz"));
        if wanted {
            return compress(&fs::read(path)?, &brotli, &gzip);
        }
        Ok([brotli, gzip].iter().filter(|copy| copy.exists()).try_for_each(fs::remove_file)?)
    })
}

fn compress(bytes: &[u8], brotli: &Path, gzip: &Path) -> Result<()> {
    let best = brotli::enc::BrotliEncoderParams { quality: 11, ..Default::default() };
    brotli::BrotliCompress(&mut &*bytes, &mut fs::File::create(brotli)?, &best)?;
    let mut encoder =
        flate2::write::GzEncoder::new(fs::File::create(gzip)?, flate2::Compression::best());
    encoder.write_all(bytes)?;
    encoder.finish()?;
    Ok(())
}
