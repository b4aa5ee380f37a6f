//! `cutaway graph`.

use std::io::Write;
use std::time::Instant;

use anyhow::Context;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use cutaway_core::view::function::FunctionState;
use cutaway_core::view::graph::{
    CallGraph, Dressing, FunctionContext, Options, Picture, Scene, WireKind,
};
use serde_json::json;

use super::module::{Opened, find_function};
use super::source::Source;

/// Draws one function, as the Graph view does.
#[derive(clap::Args)]
pub struct Graph {
    /// The IR, or `-` for standard input.
    file: Source,
    /// The function's symbol, or its demangled name. The default is the first in the file.
    #[arg(long, value_name = "NAME")]
    function: Option<String>,
    /// What to print.
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// What to draw.
    #[arg(long, default_value = Picture::default().name(), value_parser = picture_parser())]
    picture: Picture,
    /// Show attributes, alignment and metadata.
    #[arg(long)]
    details: bool,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Format {
    /// The picture.
    #[default]
    Svg,
    /// Its boxes and edges, for Graphviz to place.
    Dot,
    /// Its geometry.
    Json,
}

fn picture_parser() -> impl TypedValueParser<Value = Picture> {
    PossibleValuesParser::new(Picture::ALL.map(|each| each.1))
        .map(|name| Picture::named(&name).unwrap_or_default())
}

impl Graph {
    pub fn run(self, out: &mut dyn Write) -> anyhow::Result<()> {
        let opened = Opened::read(&self.file)?;
        let module = &*opened.module;
        opened.report(module.diagnostics())?;
        let index = find_function(module, self.function.as_deref())
            .with_context(|| self.file.to_string())?;
        let state =
            FunctionState::read(module, index, None).context("the function cannot be read")?;
        opened.report(&state.function.code.diagnostics)?;

        // A file cannot be unfolded, so nothing in it is folded.
        let Self { picture, details, .. } = self;
        let options = Options { picture, details, whole_blocks: true, ..Options::default() };
        let start = Instant::now();
        let context = FunctionContext { module, state: &state };
        let scene = context.draw(&options, &mut CallGraph::default());
        let seconds = start.elapsed().as_secs_f64();

        Ok(match self.format {
            Format::Svg => write!(out, "{}", scene.to_svg(Dressing::default())),
            Format::Dot => write!(out, "{}", scene.to_dot()),
            Format::Json => writeln!(out, "{}", geometry(&scene, seconds)),
        }?)
    }
}

fn geometry(scene: &Scene, seconds: f64) -> serde_json::Value {
    let nodes: Vec<_> = scene.nodes.iter().map(|node| node.rect).collect();
    let taken = scene.wires.iter().filter(|wire| wire.kind != WireKind::Declared);
    let edges = taken.map(|wire| {
        let points: Vec<_> = wire.points.iter().map(|point| [point.x, point.y]).collect();
        json!({"from": wire.from, "to": wire.to, "points": points})
    });
    json!({"nodes": nodes, "edges": edges.collect::<Vec<_>>(), "layout_seconds": seconds})
}
