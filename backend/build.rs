//! Builds the plugin for LLVM, and the web app into a release binary, so that `cargo install` gives the whole product.
//!
//! A development build serves `static/dist` from the disk instead. `CUTAWAY_SKIP_WEB=1` leaves the
//! app out, as does a machine without Node or Rust's wasm target.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

const WASM: &str = "wasm32-unknown-unknown";

/// How the versions of LLVM start that the plugin is written for.
const PLUGIN_LLVM: &str = "21.";

/// What the web app is made from, relative to the top of the checkout.
const SOURCES: &[&str] = &[
    "Cargo.lock",
    "Cargo.toml",
    "core/Cargo.toml",
    "core/src",
    "frontend",
    "package-lock.json",
    "page",
    "worker",
    "xtask/src/web.rs",
];

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-env-changed=CUTAWAY_SKIP_WEB");
    let backend = path_in("CARGO_MANIFEST_DIR");
    let (root, out) = (backend.parent().unwrap_or(&backend), path_in("OUT_DIR"));
    build_plugin(&backend, &out)?;
    let site = out.join("web");

    let mut files = Vec::new();
    if env::var("PROFILE").as_deref() != Ok("release") {
        println!("cargo::rustc-env=CUTAWAY_DEVELOPMENT_WEB={}", root.join("static/dist").display());
    } else if env::var("CUTAWAY_SKIP_WEB").as_deref() != Ok("1") {
        watch_sources(root)?;
        if let Some(tool) = missing_tool() {
            println!("cargo::rerun-if-env-changed=PATH");
            println!(
                "cargo::warning=building without the web app, since {tool} is missing; `./run build` installs it"
            );
        } else {
            build_site(root, &out, &site)?;
            list(&site, &mut files)?;
        }
    }
    files.sort();
    let entry = |path: &PathBuf| {
        format!("({:?}, include_bytes!({path:?})),\n", path.strip_prefix(&site).unwrap_or(path))
    };
    fs::write(out.join("web.rs"), format!("&[{}]", files.iter().map(entry).collect::<String>()))
}

fn path_in(variable: &str) -> PathBuf {
    env::var_os(variable).unwrap_or_default().into()
}

/// Leaves an empty file on a machine that lacks clang or the headers of [`PLUGIN_LLVM`].
fn build_plugin(backend: &Path, out: &Path) -> io::Result<()> {
    println!("cargo::rerun-if-changed=plugin");
    let library = out.join("follow.so");
    let ask = |option| says("llvm-config".as_ref(), &[option]).unwrap_or_default();
    let release = ask("--version");
    let is_built = release.starts_with(PLUGIN_LLVM)
        && env::var("TARGET") == env::var("HOST")
        && Command::new("clang++")
            .args(ask("--cxxflags").split_whitespace())
            // It takes LLVM and the C++ library from the compiler that loads it.
            .args(["-O2", "-fPIC", "-shared", "-s", "-nostdlib++", "-o"])
            .args([&library, &backend.join("plugin/follow.cpp")])
            .status()
            .is_ok_and(|status| status.success());
    if is_built {
        println!("cargo::rustc-env=CUTAWAY_PLUGIN_LLVM={release}");
        return Ok(());
    }
    println!("cargo::rerun-if-env-changed=PATH");
    println!(
        "cargo::warning=building without the plugin for fast timelines, which needs clang and the headers of LLVM {PLUGIN_LLVM}x; `./run build` installs them"
    );
    fs::write(library, [])
}

fn says(program: &Path, args: &[&str]) -> Option<String> {
    let output = Command::new(program).args(args).output().ok()?;
    Some(String::from_utf8(output.stdout).ok()?.trim().to_owned())
}

fn watch_sources(root: &Path) -> io::Result<()> {
    let mut sources: Vec<_> = SOURCES.iter().map(|source| root.join(source)).collect();
    for entry in fs::read_dir(root.join("static"))? {
        sources.extend(Some(entry?.path()).filter(|path| !path.ends_with("dist")));
    }
    sources.iter().for_each(|path| println!("cargo::rerun-if-changed={}", path.display()));
    Ok(())
}

fn missing_tool() -> Option<&'static str> {
    let library = says(&path_in("RUSTC"), &["--print", "target-libdir", "--target", WASM]);
    let node = says("node".as_ref(), &["--version"]);
    let node = node.and_then(|version| version.strip_prefix('v')?.split('.').next()?.parse().ok());
    if !library.is_some_and(|folder| Path::new(&folder).exists()) {
        Some("Rust's wasm32-unknown-unknown target")
    } else if node < Some(22) {
        Some("Node 22")
    } else if says("wasm-opt".as_ref(), &["--version"]).is_none() {
        Some("binaryen's wasm-opt")
    } else {
        None
    }
}

/// Runs `cargo xtask web` with a target folder of its own, since the outer Cargo has locked ours.
fn build_site(root: &Path, out: &Path, site: &Path) -> io::Result<()> {
    // `OUT_DIR` is `TARGET/release/build/PACKAGE/out`, and changes with features and flags.
    let target = out.ancestors().nth(4).unwrap_or(out).join("web");
    if site.exists() {
        fs::remove_dir_all(site)?;
    }
    let mut cargo = Command::new(path_in("CARGO"));
    cargo.args(["xtask", "web", "--release", "--out"]).arg(site).current_dir(root);
    // The checkout that `cargo install --git` makes is Cargo's, and may be read-only.
    if !root.join("node_modules").exists() {
        cargo.arg("--packages").arg(target.join("npm"));
    }
    cargo.env("CARGO_TARGET_DIR", target).stdout(io::stderr());
    // These describe the outer build, and are wrong for wasm.
    let outer = [
        "CARGO_BUILD_TARGET",
        "CARGO_CFG_",
        "CARGO_ENCODED_RUSTFLAGS",
        "RUSTC_WORKSPACE",
        "RUSTFLAGS",
    ];
    for (name, _) in env::vars_os() {
        if outer.iter().any(|start| name.to_string_lossy().starts_with(start)) {
            cargo.env_remove(name);
        }
    }
    if cargo.status()?.success() {
        Ok(())
    } else {
        Err(io::Error::other("the web app did not build"))
    }
}

fn list(folder: &Path, files: &mut Vec<PathBuf>) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if path.is_dir() { list(&path, files)? } else { files.push(path) }
    }
    Ok(())
}
