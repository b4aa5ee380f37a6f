//! The advisor's answers and fixes, against what the real compilers say and what the programs do.

mod calls;
mod checks;
mod command;
mod cost;
mod generated;
mod native;
mod remarks;
mod scenarios;
mod served;
mod vector_code;

use std::path::Path;

use cutaway_core::advice::{Report, Trials};
use cutaway_core::workspace::{Extra, Input, ModuleId, Subject, Want};
use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::support::server::Server;
use crate::support::{cutaway, finish};

fn ask<T: DeserializeOwned>(server: &Server, input: &Input, want: Want) -> T {
    let mut made = server.compile(&Extra::new(want).request(input));
    assert!(made.succeeded, "{made:?}");
    serde_json::from_str(&made.take_extras()[0].text).unwrap()
}

fn report(server: &Server, input: &Input) -> Report {
    ask(server, input, Want::Advice(ModuleId::default()))
}

fn trials(server: &Server, input: &Input, subject: Option<&Subject>) -> Trials {
    ask(server, input, Want::Fixes { module: ModuleId::default(), subject: subject.cloned() })
}

/// What `cutaway loops --format json` prints.
#[derive(Deserialize)]
struct Listing {
    loops: Vec<Listed>,
}

#[derive(Debug, Deserialize)]
struct Listed {
    file: String,
    line: u32,
    vectorized: bool,
    verdict: String,
    headline: String,
    summary: String,
    trip_count: Option<String>,
    reasons: Vec<String>,
    carried: Vec<Distance>,
    fixes: Vec<ListedFix>,
}

#[derive(Debug, Deserialize)]
struct Distance {
    distance: u32,
}

#[derive(Debug, Deserialize)]
struct ListedFix {
    title: String,
    source: String,
    flags: Vec<String>,
}

fn loops(file: &Path, options: &[&str], flags: &[&str]) -> Vec<Listed> {
    let mut command = cutaway();
    command.args(["loops", "--format", "json"]).arg(file).args(options).arg("--").args(flags);
    let ran = finish(&mut command, b"");
    assert_eq!((ran.status, &*ran.stderr), (0, ""));
    serde_json::from_str::<Listing>(&ran.stdout).unwrap().loops
}
