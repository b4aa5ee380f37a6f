//! What a project costs: all of its verdicts beside compiling it, and its first file beside that file.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::sync::Mutex;
use std::{fs, thread};

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use super::figure::{Budget, report};
use super::programs::LUA;
use super::race;
use crate::project::{command, cutaway, output, run};
use crate::server::Server;

const ROUNDS: usize = 3;
const UNITS: usize = 5000;

const SOURCE: &str = "#include <common.h>\n#include <stdio.h>\n\
    void scale(real *x, int n) { for (int i = 0; i < n; i++) x[i] *= 2; }\n";

/// Time the first file of a project of 5,000 units, and the verdicts of real projects.
#[derive(clap::Args)]
pub struct Project {
    /// Each is a compile_commands.json whose flags clang takes [default: one for Lua].
    databases: Vec<PathBuf>,
}

impl Project {
    pub fn run(self) -> Result<()> {
        let program = cutaway()?;
        time_first_file(&program)?;
        let databases =
            if self.databases.is_empty() { vec![database_of_lua()?] } else { self.databases };
        databases.iter().try_for_each(|it| time_verdicts(&program, &fs::canonicalize(it)?))
    }
}

fn database_of_lua() -> Result<PathBuf> {
    let folder = LUA.folder()?;
    let entry =
        |file| json!({ "directory": folder, "file": file, "command": format!("cc -O2 -c {file}") });
    let database = folder.join("compile_commands.json");
    fs::write(&database, Value::from_iter(LUA.sources().map(entry)).to_string())?;
    Ok(database)
}

/// From the start of the program until it has answered with the first unit's IR.
fn time_first_file(program: &Path) -> Result<()> {
    let folder = tempfile::Builder::new().prefix("project-").tempdir()?;
    let (root, mut entries) = (folder.path(), Vec::new());
    ["build", "include"].into_iter().try_for_each(|name| fs::create_dir(root.join(name)))?;
    fs::write(root.join("include/common.h"), "typedef float real;\n")?;
    for number in 0..UNITS {
        let file = root.join(format!("src/part{}/unit{number}.c", number / 50));
        fs::create_dir_all(file.parent().context("no folder")?)?;
        fs::write(&file, SOURCE)?;
        let line = format!("cc -I../include -O2 -Wall -o {number}.o -c {}", file.display());
        entries.push(json!({ "directory": root.join("build"), "file": file, "command": line }));
    }
    fs::write(root.join("build/compile_commands.json"), Value::from(entries).to_string())?;

    let open = || {
        let mut cutaway = command(program);
        cutaway.stderr(Stdio::null());
        let server = Server::open(cutaway, root)?;
        let unit: Value =
            serde_json::from_str(&server.post("api/v1/project/unit", &json!({}))?.body)?;
        let reply = server.post("api/v1/compile", &unit["input"])?;
        ensure!(reply.compiled(), "the compile failed: {}", reply.body);
        Ok(())
    };
    let flags = ["-Iinclude", "-O2", "-c", "-o", "/dev/null", "src/part0/unit0.c"];
    let (ours, peer) = race(ROUNDS, open, || run(command("clang").args(flags).current_dir(root)))?;
    let what = format!("The first file of {UNITS} units, after its own compile");
    report(what, ours - peer, " s", Budget::AtMost(1.0))
}

fn time_verdicts(program: &Path, database: &Path) -> Result<()> {
    let entries: Vec<Value> = serde_json::from_slice(&fs::read(database)?)?;
    // Cutaway compiles a source once, however many entries it has.
    let units = BTreeMap::from_iter(entries.iter().rev().map(|it| (it["file"].to_string(), it)));
    let mut loops = command(program);
    loops.arg("loops").arg(database).args(["--no-fixes", "--format", "json"]);
    let (ours, peer) =
        race(ROUNDS, || output(&mut loops), || compile_all(units.values().copied().collect()))?;
    println!("{}: {ours:.2} s", database.display());
    let what = format!("The verdicts of {} units, beside compiling them", units.len());
    report(what, ours / peer, "×", Budget::AtMost(1.3))
}

/// Runs each entry's command on every core, with clang as its compiler and no object file.
fn compile_all(entries: Vec<&Value>) -> Result<()> {
    let waiting = Mutex::new(entries);
    let next = || waiting.lock().ok()?.pop();
    let work = || -> Result<()> {
        while let Some(entry) = next() {
            let mut clang = command("sh");
            let line = entry["command"].as_str().unwrap_or(r#"cc "$@""#);
            let (_, flags) = line.split_once(' ').context("a command has no flags")?;
            let arguments = entry["arguments"].as_array().into_iter().flatten();
            clang.args(["-c", &format!("exec clang {flags} -w -o /dev/null")]);
            clang.args(arguments.filter_map(Value::as_str));
            run(clang.current_dir(entry["directory"].as_str().context("no directory")?))?;
        }
        Ok(())
    };
    thread::scope(|scope| {
        let threads =
            Vec::from_iter((0..thread::available_parallelism()?.get()).map(|_| scope.spawn(work)));
        threads
            .into_iter()
            .try_for_each(|thread| thread.join().ok().context("a thread panicked")?)
    })
}
