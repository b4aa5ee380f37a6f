//! How long a timeline takes, beside a plain compile.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use super::figure::{Budget, report};
use super::programs::{LUA, LZ4};
use super::race;
use crate::project::{command, cutaway, run};
use crate::server::Server;

const ROUNDS: usize = 7;

const VECTOR: &str = include_str!("../../../e2e/bench/sum.cpp");

/// Time the timelines of a small function and of three large ones, beside clang.
#[derive(clap::Args)]
pub struct Passes {
    /// The folder of Lua 5.4's sources, for `luaV_execute` [default: fetched].
    #[arg(long)]
    lua: Option<PathBuf>,
    /// The folder `lib` of lz4 1.10, for the two largest functions of `lz4hc.c` [default: fetched].
    #[arg(long)]
    lz4: Option<PathBuf>,
    /// Leave out the timing of steps in Chromium.
    #[arg(long)]
    no_browser: bool,
}

/// A function to follow. It is in the first of the files, each a name and a text.
struct Case {
    files: Vec<(String, String)>,
    language: &'static str,
    flags: &'static str,
    function: &'static str,
}

impl Passes {
    pub fn run(self) -> Result<()> {
        let files = vec![("sum.cpp".to_owned(), VECTOR.to_owned())];
        Case { files, language: "c++", flags: "-O3", function: "_Z3sumi" }.measure(ROUNDS)?;
        let lua = self.lua.map_or_else(|| LUA.folder(), |it| Ok(it.canonicalize()?))?;
        let lz4 = self.lz4.map_or_else(|| LZ4.folder(), Ok)?;
        for (folder, sources, function) in [
            (&lua, &["lvm.c"][..], "luaV_execute"),
            (&lz4, &["lz4hc.c", "lz4.c"], "LZ4HC_compress_generic"),
            (&lz4, &["lz4hc.c", "lz4.c"], "LZ4HC_compress_optimal"),
        ] {
            let files = with_headers(folder, sources)?;
            Case { files, language: "c", flags: "-O2", function }.measure(ROUNDS)?;
        }
        if self.no_browser {
            return Ok(());
        }
        run(command("npx")
            .args(["playwright", "test", "--config", "e2e/bench", "steps"])
            .env("CUTAWAY", cutaway()?)
            .env("LUA", lua))
    }
}

fn with_headers(folder: &Path, sources: &[&str]) -> Result<Vec<(String, String)>> {
    let mut names = Vec::from_iter(sources.iter().map(|&name| name.to_owned()));
    for entry in fs::read_dir(folder)? {
        names.extend(entry?.file_name().into_string().ok().filter(|name| name.ends_with(".h")));
    }
    names
        .into_iter()
        .map(|name| Ok((name.clone(), fs::read_to_string(folder.join(name))?)))
        .collect()
}

impl Case {
    fn measure(&self, rounds: usize) -> Result<()> {
        let Self { files, language, flags, function } = self;
        let (folder, mut uncached) = (tempfile::tempdir()?, command(cutaway()?));
        files.iter().try_for_each(|(name, text)| fs::write(folder.path().join(name), text))?;
        uncached.env("CUTAWAY_CACHE_MB", "0");
        let server = Server::start(uncached)?;
        let request = json!({
            "language": language,
            "files": Vec::from_iter(files.iter().map(|(name, text)| json!({ "name": name, "text": text }))),
            "flags": flags,
            "options": { "extra": format!("passes ir {function}") },
        });
        let ask = || server.post("api/v1/compile", &request);
        let reply = ask()?;
        ensure!(reply.compiled(), "the compile failed: {}", reply.body);
        let output = serde_json::from_str::<Value>(&reply.body)?["outputs"][0].take();
        let timeline: Value =
            serde_json::from_str(output["text"].as_str().context("no timeline")?)?;
        ensure!(timeline["cut_short"] == "", "it was cut short: {}", timeline["cut_short"]);

        let shell = |line: &str| run(command("sh").args(["-c", line]).current_dir(folder.path()));
        let plain = format!("clang {flags} -S -emit-llvm -o output {}", files[0].0);
        let (ours, compiled) = race(rounds, ask, || shell(&plain))?;
        println!("{function}: {} steps", timeline["steps"].as_array().map_or(0, Vec::len));
        println!(
            "  {ours:.2} s; {} KB sent; the server's memory peaked at {:.0} MB",
            reply.body.len() >> 10,
            server.megabytes("VmHWM")?,
        );
        report(
            format!("The timeline of `{function}`, beside a compile"),
            ours / compiled,
            "×",
            Budget::AtMost(3.0),
        )
    }
}
