//! How the time to draw a function grows with its blocks, and how it compares with Graphviz.

#[path = "../../../core/src/graph/sample.rs"]
mod sample;

use std::fmt::Write;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::{quantile, seconds};
use crate::project::{command, cutaway, output};

const SIZES: [usize; 3] = [100, 1_000, 10_000];
/// The most that ten times the blocks may multiply the time by.
const GROWTH: f64 = 15.0;

/// Each block's successors.
type Graph = Vec<Vec<usize>>;

/// A function's flow, from its number of blocks and a seed.
type Shape = fn(usize, u64) -> Graph;

/// Each with the most blocks that dot is given. It needs many minutes for more.
const SHAPES: [(&str, Shape, usize); 4] = [
    ("structured", |len, seed| sample::function(len, false, seed), 1_000),
    ("with jumps", |len, seed| sample::function(len, true, seed), 1_000),
    ("early returns", early_returns, 100),
    ("interpreter", interpreter, 100),
];

/// Times `cutaway graph` on functions of 100 to 10,000 blocks.
#[derive(clap::Args)]
pub struct Layout {
    /// How many functions of each shape and size to draw.
    #[arg(long, default_value_t = 9)]
    rounds: u64,
}

impl Layout {
    pub fn run(self) -> Result<()> {
        let (cutaway, folder) = (cutaway()?, tempfile::tempdir()?);
        let file = folder.path().join("function.ll");
        let mut worst = 0f64;
        println!(
            "{:14} {:>7} {:>10} {:>7} {:>10}",
            "shape", "blocks", "ms", "growth", "dot's time"
        );
        for (name, shape, most_for_dot) in SHAPES {
            // The sizes take turns, so that all meet the same load.
            let mut samples = SIZES.map(|_| Vec::new());
            for seed in 0..self.rounds {
                for (&size, samples) in SIZES.iter().zip(&mut samples) {
                    fs::write(&file, llvm_ir(&shape(size, seed))?)?;
                    samples.push(layout_seconds(&cutaway, &file)?);
                }
            }
            let mut smaller = None;
            for (size, samples) in SIZES.into_iter().zip(samples) {
                let time = quantile(samples, 0.5);
                let growth = smaller.replace(time).map(|smaller| time / smaller);
                worst = worst.max(growth.unwrap_or_default());
                fs::write(&file, llvm_ir(&shape(size, 0))?)?;
                let dot = (size <= most_for_dot).then(|| dot_ratio(&cutaway, &file)).transpose()?;
                let [growth, dot] =
                    [growth, dot].map(|ratio| ratio.map_or(String::new(), |r| format!("{r:.1}x")));
                println!("{name:14} {size:7} {:10.2} {growth:>7} {dot:>10}", time * 1e3);
            }
        }
        ensure!(worst <= GROWTH, "ten times the blocks took {worst:.1} times as long");
        Ok(())
    }
}

/// A chain in which every block may leave for the last.
fn early_returns(len: usize, _: u64) -> Graph {
    (1..len).map(|next| vec![next, len - 1]).chain([Vec::new()]).collect()
}

/// A loop around one switch, whose cases are small functions.
fn interpreter(len: usize, seed: u64) -> Graph {
    const CASE: usize = 7;
    const HEADER: usize = 1;
    let mut graph = vec![vec![HEADER], Vec::new()];
    while graph.len() + CASE < len {
        let first = graph.len();
        graph[HEADER].push(first);
        let case = sample::function(CASE, true, seed + first as u64);
        graph.extend(case.iter().map(|targets| targets.iter().map(|to| first + to).collect()));
        graph[first + CASE - 1].push(HEADER);
    }
    let exit = graph.len();
    graph[HEADER].push(exit);
    graph.push(Vec::new());
    graph
}

fn llvm_ir(graph: &Graph) -> Result<String> {
    let mut text = "define void @f(i1 %c, i32 %n) {\nentry:\n  br label %b0\n".to_owned();
    for (node, successors) in graph.iter().enumerate() {
        write!(text, "b{node}:\n  %v{node} = add i32 %n, {node}\n  ")?;
        match &successors[..] {
            [] => writeln!(text, "ret void")?,
            [only] => writeln!(text, "br label %b{only}")?,
            [yes, no] => writeln!(text, "br i1 %c, label %b{yes}, label %b{no}")?,
            [default, cases @ ..] => {
                writeln!(text, "switch i32 %n, label %b{default} [")?;
                for (value, case) in cases.iter().enumerate() {
                    writeln!(text, "    i32 {value}, label %b{case}")?;
                }
                writeln!(text, "  ]")?;
            }
        }
    }
    Ok(text + "}\n")
}

fn draw(cutaway: &Path, file: &Path, format: &str) -> Result<String> {
    output(command(cutaway).arg("graph").arg(file).args(["--format", format]))
}

fn layout_seconds(cutaway: &Path, file: &Path) -> Result<f64> {
    let drawing: serde_json::Value = serde_json::from_str(&draw(cutaway, file, "json")?)?;
    drawing["layout_seconds"].as_f64().context("the drawing gives no time")
}

/// How many times longer dot takes to place the same boxes and edges, less its start-up.
fn dot_ratio(cutaway: &Path, file: &Path) -> Result<f64> {
    let dot_file = file.with_extension("dot");
    let dot_seconds = |text: &str| {
        fs::write(&dot_file, text)?;
        seconds(|| output(command("dot").arg("-Tplain").arg(&dot_file)))
    };
    let start_up = dot_seconds("digraph { a }")?;
    Ok((dot_seconds(&draw(cutaway, file, "dot")?)? - start_up) / layout_seconds(cutaway, file)?)
}
