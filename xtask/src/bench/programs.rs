//! Real programs. Their sources come from Rust packages, and are kept in `target/programs`.

use std::fs;
use std::path::PathBuf;

use anyhow::Result;

use crate::project::{command, output, run, target};

const MANIFEST: &str = r#"
[package]
name = "programs"
edition = "2024"
[lib]
path = "Cargo.toml"
[workspace]
[dependencies]
ada-url = { version = "=3.4.6", default-features = false }
bzip2-sys = "=0.1.13"
libsqlite3-sys = { version = "=0.30.1", default-features = false }
libz-sys = "=1.1.22"
lua-src = "=547.0.0"
lz4-sys = "=1.11.1"
meshopt = "=0.4.1"
"#;

/// Some sources of a package that can be compiled as one unit.
pub struct Program {
    pub name: &'static str,
    /// Their folder, from that of the packages.
    folder: &'static str,
    /// With spaces between them.
    sources: &'static str,
    flags: &'static str,
}

pub const SQLITE: Program = Program {
    name: "SQLite",
    folder: "libsqlite3-sys/sqlite3",
    sources: "sqlite3.c",
    flags: "-xc",
};

pub const LUA: Program = Program {
    name: "Lua",
    folder: "lua-src/lua-5.4.7",
    sources: "lapi.c lauxlib.c lbaselib.c lcode.c lcorolib.c lctype.c ldblib.c ldebug.c ldo.c \
        ldump.c lfunc.c lgc.c linit.c liolib.c llex.c lmathlib.c lmem.c loadlib.c lobject.c \
        lopcodes.c loslib.c lparser.c lstate.c lstring.c lstrlib.c ltable.c ltablib.c ltm.c \
        lundump.c lutf8lib.c lvm.c lzio.c",
    flags: "-xc -DLUA_CORE= -DLUA_LIB= -Dltable_c= -Dlvm_c=",
};

pub const ZLIB: Program = Program {
    name: "zlib",
    folder: "libz-sys/src/zlib",
    sources: "deflate.c inflate.c",
    flags: "-xc",
};

pub const LZ4: Program =
    Program { name: "lz4", folder: "lz4-sys/liblz4/lib", sources: "lz4hc.c", flags: "-xc" };

pub const BZIP2: Program = Program {
    name: "bzip2",
    folder: "bzip2-sys/bzip2-1.0.8",
    sources: "blocksort.c compress.c decompress.c huffman.c",
    flags: "-xc",
};

pub const ADA: Program =
    Program { name: "Ada", folder: "ada-url/deps", sources: "ada.cpp", flags: "-xc++ -std=c++20" };

pub const MESHOPT: Program = Program {
    name: "meshoptimizer",
    folder: "meshopt/vendor/src",
    sources: "simplifier.cpp",
    flags: "-xc++",
};

/// C and C++, from unoptimised to `-O3`, with debug information and without.
pub const MODULES: [(&Program, &str); 12] = [
    (&SQLITE, "-O1"),
    (&LUA, "-O0"),
    (&LUA, "-O2 -g"),
    (&LUA, "-O3"),
    (&ZLIB, "-O0"),
    (&ZLIB, "-O2 -g"),
    (&LZ4, "-O3"),
    (&BZIP2, "-O2"),
    (&BZIP2, "-O3 -g"),
    (&ADA, "-O1"),
    (&ADA, "-O2 -g"),
    (&MESHOPT, "-O3"),
];

fn home() -> PathBuf {
    target().join("programs")
}

impl Program {
    /// Where its sources are.
    pub fn folder(&self) -> Result<PathBuf> {
        let folder = home().join("vendor").join(self.folder);
        if !folder.exists() {
            fs::create_dir_all(home())?;
            fs::write(home().join("Cargo.toml"), MANIFEST)?;
            output(command("cargo").args(["vendor", "--quiet"]).current_dir(home()))?;
        }
        Ok(folder)
    }

    pub fn sources(&self) -> impl Iterator<Item = &str> {
        self.sources.split(' ')
    }

    /// The file of its LLVM IR under some flags.
    pub fn ir(&self, flags: &str) -> Result<PathBuf> {
        self.compiled(&format!("{flags} -emit-llvm -fno-discard-value-names"), flags, "ll")
    }

    /// The file of its assembly under some flags.
    pub fn assembly(&self, flags: &str) -> Result<PathBuf> {
        self.compiled(flags, flags, "s")
    }

    fn compiled(&self, flags: &str, suffix: &str, extension: &str) -> Result<PathBuf> {
        let file = home().join(format!("{}{}.{extension}", self.name, suffix.replace(' ', "")));
        if !file.exists() {
            let mut clang = command("clang");
            clang.current_dir(self.folder()?).args(self.flags.split(' ').chain(flags.split(' ')));
            clang.args(self.sources().flat_map(|source| ["-include", source]));
            run(clang.args(["-w", "-S", "/dev/null", "-o"]).arg(&file))?;
        }
        Ok(file)
    }
}

/// The files that were given, or else the IR of some programs. Each comes with a name for it.
pub fn given_or(files: &[PathBuf], modules: &[(&Program, &str)]) -> Result<Vec<(String, PathBuf)>> {
    let compiled = |&(program, flags): &(&Program, &str)| {
        Ok((format!("{} at `{flags}`", program.name), program.ir(flags)?))
    };
    match files {
        [] => modules.iter().map(compiled).collect(),
        _ => files.iter().map(|it| Ok((it.display().to_string(), it.canonicalize()?))).collect(),
    }
}
