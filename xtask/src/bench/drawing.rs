//! The drawings of real functions beside Graphviz's: their crossings, and their time.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::fs;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Context, Result};
use serde_json::Value;

use super::figure::{Budget, report};
use super::programs::{MODULES, given_or};
use super::quantile;
use crate::project::{command, cutaway, output};

/// The sizes of the functions that are drawn, in blocks. `dot` needs minutes for larger ones.
const SIZES: RangeInclusive<usize> = 20..=600;
/// The time is compared from so many blocks up.
const LARGE: usize = 150;
/// How many functions below that are drawn from each module.
const SMALL_ONES: usize = 12;

/// Graphviz measures in inches.
const POINTS_PER_INCH: f64 = 72.0;

type Point = [f64; 2];

/// Draw real functions, and compare the crossings and the time with those of `dot`.
#[derive(clap::Args)]
pub struct Drawing {
    /// Modules of LLVM IR [default: seven real programs, under several flags].
    modules: Vec<PathBuf>,
}

impl Drawing {
    pub fn run(self) -> Result<()> {
        let cutaway = cutaway()?;
        let (mut crossed, mut functions, mut slowest) = ([0, 0], 0, f64::INFINITY);
        for (name, module) in given_or(&self.modules, &MODULES)? {
            let mut ratios = Vec::new();
            for (function, blocks) in sample(&fs::read_to_string(&module)?) {
                let (drawing, seconds) = draw(&cutaway, &module, function)?;
                let (curves, dot_seconds) = draw_with_dot(&drawing)?;
                let edges = drawing["edges"].as_array().context("no edges")?.iter();
                let lines = edges.map(|edge| serde_json::from_value(edge["points"].clone()));
                crossed[0] += crossings(&lines.collect::<Result<Vec<_>, _>>()?);
                crossed[1] += crossings(&curves);
                ratios.extend((blocks >= LARGE).then_some(dot_seconds / seconds));
                functions += 1;
            }
            if !ratios.is_empty() {
                let [least, median] = [0.0, 0.5].map(|q| quantile(ratios.clone(), q));
                println!(
                    "{name}: {median:.0}× dot at the median of {}, and at least {least:.0}×",
                    ratios.len()
                );
                slowest = slowest.min(median);
            }
        }
        let [ours, theirs] = crossed.map(|count| count as f64);
        report(
            format!("Crossings in {functions} functions, within dot's"),
            ours,
            "",
            Budget::AtMost(theirs),
        )?;
        report("Layout of the slowest program, as fast as dot", slowest, "×", Budget::AtLeast(50.0))
    }
}

/// All the large functions of a module and some of the others, each with its number of blocks.
fn sample(ir: &str) -> Vec<(&str, usize)> {
    let functions = ir.split("\ndefine ").skip(1).filter_map(|text| {
        let (name, body) = text.split_once('@')?.1.split_once("\n}")?.0.split_once('(')?;
        let is_label = |line: &&str| !line.is_empty() && !line.starts_with(' ');
        Some((name.trim_matches('"'), body.lines().skip(1).filter(is_label).count()))
    });
    let (mut large, small): (Vec<_>, Vec<_>) =
        functions.filter(|it| SIZES.contains(&it.1)).partition(|it| it.1 >= LARGE);
    large.extend(small.iter().step_by(small.len().div_ceil(SMALL_ONES).max(1)));
    large
}

fn draw(cutaway: &Path, module: &Path, function: &str) -> Result<(Value, f64)> {
    let mut graph = command(cutaway);
    graph.arg("graph").arg(module).args(["--function", function, "--format", "json"]);
    let drawing: Value = serde_json::from_str(&output(&mut graph)?)?;
    let seconds = drawing["layout_seconds"].as_f64().context("the drawing gives no time")?;
    Ok((drawing, seconds))
}

/// The edges that `dot` draws between empty boxes of the same sizes, and its time less its start-up.
fn draw_with_dot(drawing: &Value) -> Result<(Vec<Vec<Point>>, f64)> {
    let mut statements = String::new();
    for (node, number) in drawing["nodes"].as_array().into_iter().flatten().zip(0..) {
        let [width, height] =
            ["width", "height"].map(|it| node[it].as_f64().unwrap_or(0.0) / POINTS_PER_INCH);
        writeln!(statements, "{number} [width={width} height={height}]")?;
    }
    for edge in drawing["edges"].as_array().into_iter().flatten() {
        writeln!(statements, "{} -> {}", edge["from"], edge["to"])?;
    }
    let dot = |statements: &str| -> Result<(String, f64)> {
        let file = tempfile::NamedTempFile::new()?;
        fs::write(
            &file,
            format!("digraph {{ node [shape=box fixedsize=true label=\"\"]\n{statements}}}"),
        )?;
        let start = Instant::now();
        Ok((output(command("dot").arg("-Tplain").arg(file.path()))?, start.elapsed().as_secs_f64()))
    };
    let ((_, start_up), (plain, seconds)) = (dot("")?, dot(&statements)?);
    let edges = plain.lines().filter_map(|line| line.strip_prefix("edge "));
    Ok((edges.map(spline).collect(), seconds - start_up))
}

/// Points along the cubic Bézier curves of an edge, which is `TAIL HEAD COUNT X Y … STYLE COLOUR`.
fn spline(edge: &str) -> Vec<Point> {
    let numbers = edge.split(' ').skip(3).map_while(|word| word.parse::<f64>().ok());
    let numbers = Vec::from_iter(numbers.map(|inches| inches * POINTS_PER_INCH));
    let controls = numbers.as_chunks::<2>().0;
    let along = |curve: &[Point], t: f64| {
        let mut points = curve.to_vec();
        while points.len() > 1 {
            points = points.windows(2).map(|pair| between(pair[0], pair[1], t)).collect();
        }
        points[0]
    };
    let curves = controls.windows(4).step_by(3);
    let rest = curves.flat_map(|curve| [0.25, 0.5, 0.75, 1.0].map(|t| along(curve, t)));
    controls.first().copied().into_iter().chain(rest).collect()
}

fn between(from: Point, to: Point, t: f64) -> Point {
    [0, 1].map(|axis| from[axis] + t * (to[axis] - from[axis]))
}

/// How many places there are where two edges cross. Edges that share a trunk cross another once.
fn crossings(edges: &[Vec<Point>]) -> usize {
    let mut segments = Vec::new();
    for (edge, points) in edges.iter().enumerate() {
        let downward = |pair: &[Point]| {
            if pair[0][1] <= pair[1][1] { [pair[0], pair[1]] } else { [pair[1], pair[0]] }
        };
        segments.extend(points.windows(2).map(|pair| (edge, downward(pair))));
    }
    segments.sort_by(|a, b| a.1[0][1].total_cmp(&b.1[0][1]));
    let mut places = BTreeSet::new();
    for (at, &(edge, segment)) in segments.iter().enumerate() {
        let beside = segments[at + 1..].iter().take_while(|other| other.1[0][1] <= segment[1][1]);
        let met =
            beside.filter(|other| other.0 != edge).filter_map(|other| meeting(segment, other.1));
        places.extend(met.map(|point| point.map(|it| it.round() as i64)));
    }
    places.len()
}

/// Where two segments cross, other than at an end of either.
fn meeting([a, b]: [Point; 2], [c, d]: [Point; 2]) -> Option<Point> {
    let area = |p: Point, q: Point, r: Point| {
        (q[0] - p[0]) * (r[1] - p[1]) - (q[1] - p[1]) * (r[0] - p[0])
    };
    let (before, after) = (area(c, d, a), area(c, d, b));
    let crosses = before * after < 0.0 && area(a, b, c) * area(a, b, d) < 0.0;
    crosses.then(|| between(a, b, before / (before - after)))
}
