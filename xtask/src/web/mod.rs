//! Builds the web app: a folder of static files whose every address is relative.

mod split;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::Result;
use wasm_bindgen_cli_support::Bindgen;

use self::split::Rest;
use crate::project::{command, root, run, target};

const WASM_TARGET: &str = "wasm32-unknown-unknown";

/// The two parts of the wasm, in the folder of the bindings. Only a release has the second.
const FIRST: &str = "cutaway_bg.wasm";
const REST: &str = "rest.wasm";

/// Lets static/src/program.ts instantiate the wasm itself, which a split one needs.
const OWN_INSTANTIATION: &str =
    "export { __wbg_get_imports as imports, __wbg_finalize_init as adopt };\n";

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

        let bindings = bind(&compile(self.release)?, self.release)?;
        fs::copy(bindings.join(FIRST), out.join("cutaway.wasm"))?;
        if self.release {
            fs::copy(bindings.join(REST), out.join(REST))?;
        }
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

/// Compiles the frontend, and returns the wasm file.
fn compile(release: bool) -> Result<PathBuf> {
    let (profile, folder) = if release { ("wasm", "wasm") } else { ("dev", "debug") };
    run(command(env::var_os("CARGO").unwrap_or("cargo".into()))
        .envs(release.then(|| ("CARGO_ENCODED_RUSTFLAGS", release_flags())))
        .args(["rustc", "--package", "cutaway-frontend"])
        .args(["--target", WASM_TARGET, "--profile", profile, "--"])
        .args(release.then_some("-Clink-arg=--emit-relocs")))?;
    Ok(target().join(WASM_TARGET).join(folder).join("cutaway_frontend.wasm"))
}

/// Symbols keep their type arguments, which [`split`] goes by, and paths lose the builder's home.
fn release_flags() -> String {
    let home = env::home_dir().map(|home| format!("--remap-path-prefix={}=~", home.display()));
    let flags: Vec<_> = ["-Csymbol-mangling-version=v0".into()].into_iter().chain(home).collect();
    flags.join("\x1f")
}

/// Makes the final wasm and the JavaScript that calls it, and returns their folder.
fn bind(wasm: &Path, release: bool) -> Result<PathBuf> {
    let folder = wasm.with_file_name("bindings");
    let finished = folder.join("finished");
    if is_fresh(&finished, wasm) {
        return Ok(folder);
    }
    let mut bound = Bindgen::new()
        .input_path(wasm)
        .out_name("cutaway")
        .web(true)?
        .omit_default_module_path(true)
        .demangle(false)
        .remove_name_section(!release)
        .remove_producers_section(true)
        .generate_output()?;
    let rest = release.then(|| Rest::take(bound.wasm_mut(), &fs::read(wasm)?)).transpose()?;
    bound.emit(&folder)?;
    let script = folder.join("cutaway.js");
    fs::write(&script, fs::read_to_string(&script)? + OWN_INSTANTIATION)?;
    if let Some(rest) = rest {
        let parts = [folder.join(FIRST), folder.join(REST)];
        rest.write(&parts[0], &parts[1])?;
        for part in &parts {
            run(command("wasm-opt").arg("-Oz").arg(part).arg("-o").arg(part))?;
        }
    }
    fs::write(finished, "")?;
    Ok(folder)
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
        .args([&bindings.join("cutaway.js"), out])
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
    for entry in fs::read_dir(folder)?.collect::<Result<Vec<_>, _>>()? {
        let path = entry.path();
        if path.is_dir() {
            refresh_compressed(&path, wanted)?;
        } else if path.extension().is_some_and(|it| COMPRESSIBLE.iter().any(|&known| it == known)) {
            let (brotli, gzip) = (path.with_added_extension("br"), path.with_added_extension("gz"));
            if wanted {
                compress(&fs::read(&path)?, &brotli, &gzip)?;
            } else {
                [brotli, gzip].iter().filter(|copy| copy.exists()).try_for_each(fs::remove_file)?;
            }
        }
    }
    Ok(())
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
