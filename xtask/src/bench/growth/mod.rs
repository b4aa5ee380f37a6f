//! How time and memory grow with the input, on functions whose dependences are many.

mod shapes;

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::seconds;
use crate::project::{command, cutaway, output, run};

const ROUNDS: usize = 5;
/// How many times the cost ten times the input may have.
const MOST: f64 = 15.0;

/// Time `explain`, `graph` and a click on inputs of two sizes. It needs GNU time.
#[derive(clap::Args)]
pub struct Growth {
    /// How often the smaller input repeats its part. The larger one has ten times as many.
    #[arg(long, default_value_t = 1000)]
    size: usize,
}

/// The least seconds and megabytes of some runs.
#[derive(Clone, Copy)]
struct Cost {
    seconds: f64,
    megabytes: f64,
}

impl Growth {
    pub fn run(self) -> Result<()> {
        let cutaway = cutaway()?;
        if std::env::var_os("CUTAWAY").is_none() {
            run(command("cargo").args(["build", "--release", "--example", "click"]))?;
        }
        let click = cutaway.with_file_name("examples/click");
        let folder = tempfile::tempdir()?;
        let file = folder.path().join("input");
        let path = file.to_str().context("the temporary folder's name is not UTF-8")?;

        println!("{:<22}{:<16}{:>10}{:>10}{:>8}{:>8}", "", "", "ms", "ms at 10×", "time", "memory");
        let mut worst: f64 = 0.0;
        for (name, shape) in shapes::ALL {
            let costs = |size| -> Result<Vec<(String, Cost)>> {
                let text = shape(size);
                fs::write(&file, &text)?;
                let mut costs =
                    vec![("graph".to_owned(), cost(&cutaway, &["graph", path], false)?)];
                for mark in ["first", "last"] {
                    let line = text.lines().position(|line| line.contains(&format!("%{mark} =")));
                    let line = (line.context("the shape lacks a mark")? + 1).to_string();
                    let explain = cost(&cutaway, &["explain", &format!("{path}:{line}")], false)?;
                    costs.push((format!("explain {mark}"), explain));
                    costs.push((format!("click {mark}"), cost(&click, &[path, &line], true)?));
                }
                Ok(costs)
            };
            for ((job, small), (_, large)) in
                costs(self.size)?.into_iter().zip(costs(10 * self.size)?)
            {
                let (time, memory) =
                    (large.seconds / small.seconds, large.megabytes / small.megabytes);
                let [small, large] = [small, large].map(|cost| cost.seconds * 1e3);
                println!("{name:<22}{job:<16}{small:>10.1}{large:>10.1}{time:>7.1}×{memory:>7.1}×");
                worst = worst.max(time).max(memory);
            }
        }
        ensure!(worst <= MOST, "ten times the input cost {worst:.1} times as much");
        Ok(())
    }
}

/// What a program costs. One that `times_itself` prints the seconds that count.
fn cost(program: &Path, arguments: &[&str], times_itself: bool) -> Result<Cost> {
    let report = tempfile::NamedTempFile::new()?;
    let mut least = Cost { seconds: f64::INFINITY, megabytes: f64::INFINITY };
    for _ in 0..ROUNDS {
        let mut timed = command("time");
        timed.args(["-f", "%M", "-o"]).arg(report.path()).arg(program).args(arguments);
        let mut printed = String::new();
        let whole = seconds(|| output(&mut timed).map(|text| printed = text))?;
        let kilobytes: f64 = fs::read_to_string(report.path())?.trim().parse()?;
        least.seconds =
            least.seconds.min(if times_itself { printed.trim().parse()? } else { whole });
        least.megabytes = least.megabytes.min(kilobytes / 1024.0);
    }
    Ok(least)
}
