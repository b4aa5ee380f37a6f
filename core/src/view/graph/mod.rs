//! The Graph view: pictures of a function, and everything that is done with one except painting it.
//!
//! Each kind of [`Picture`] fills a draft with cards and links, and the layout turns that into a
//! [`Scene`]. A scene refers to the IR by spans alone, so it can leave the worker. What needs the
//! IR stays there: drawing, searching and [`inspect`]ion. What needs only a scene
//! runs on the page: culling it to a [`Sketch`], routing [`Arrow`]s, moving a [`Cursor`], and
//! exporting.
//!
//! Rows come from a module's tokens, and all else from the shared IR. Only `copies` knows anything
//! of a format: the marks that LLVM's passes leave on loops.

mod arrow;
mod calls;
mod cards;
mod copies;
mod cursor;
mod data;
mod detour;
mod dot;
mod draft;
mod flow;
mod folds;
mod implicit;
mod inline_stack;
pub mod inspect;
mod landmarks;
mod line;
pub mod metrics;
mod morph;
mod origins;
mod outline;
pub mod overlay;
mod path;
mod scene;
pub mod search;
mod signs;
mod sketch;
mod svg;
#[cfg(test)]
mod tests;
mod traversals;
mod trees;
mod wires;

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

pub use self::arrow::{Arrow, Curve};
pub use self::calls::CallGraph;
pub(crate) use self::copies::{LoopCopy, loop_copies};
pub use self::cursor::{Cursor, Motion};
pub use self::folds::{fold_of, toggle_fold};
pub use self::line::Line;
pub use self::line::shorten;
pub use self::morph::{Lineage, Morph};
pub use self::outline::{EntryKind, Outline, OutlineEntry, OutlineRow};
pub use self::path::Path;
pub use self::scene::{
    Action, Frame, FrameKind, Node, NodeKind, Row, Scene, Sign, Spot, Wire, WireKind,
};
pub use self::sketch::{Label, Sketch};
pub use self::svg::Dressing;
pub use self::traversals::{TakenWires, Traversal, WireCount};
use crate::analysis::Cfg;
use crate::formats::Module;
use crate::heat::Heat;
use crate::ir::meaning::Traits;
use crate::ir::{Block, Code, Ir, Notes, Op, Region, Value};
use crate::text::Span;
use crate::view::function::FunctionState;
use crate::view::selection::Target;

/// What a scene shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Picture {
    /// The blocks, and the edges between them.
    #[default]
    ControlFlow,
    /// Each block under its immediate dominator.
    Dominators,
    /// Each block under its immediate post-dominator.
    PostDominators,
    /// Operations, and the values that pass between them.
    DataFlow,
    /// The module's functions, and which calls which.
    Calls,
}

impl Picture {
    /// Each picture, with its name in links and on the command line, and its title.
    pub const ALL: [(Self, &str, &str); 5] = [
        (Self::ControlFlow, "control-flow", "Control flow"),
        (Self::DataFlow, "data-flow", "Data flow"),
        (Self::Dominators, "dominators", "Dominator tree"),
        (Self::PostDominators, "post-dominators", "Post-dominator tree"),
        (Self::Calls, "calls", "Call graph"),
    ];

    /// Its name in links and on the command line.
    pub fn name(self) -> &'static str {
        Self::ALL.iter().find(|each| each.0 == self).map_or("", |each| each.1)
    }

    /// The picture with this name.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().find(|each| each.1 == name).map(|each| each.0)
    }
}

/// How to draw.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Options {
    /// What to draw.
    pub picture: Picture,
    /// Rows show attributes, alignment and metadata.
    pub details: bool,
    /// Rows have room for the values of a run.
    pub values: bool,
    /// Long blocks start with all of their rows shown.
    pub whole_blocks: bool,
    /// Loops start folded.
    pub folded_loops: bool,
    /// The scene has an [`Outline`], and all that is in it can be folded.
    pub outline: bool,
    /// With an outline, its entries have frames, and a large function starts folded.
    pub overview: bool,
    /// The folds that are not as they start. They are named after blocks, so they outlast an edit.
    ///
    /// How a large function starts depends on its heat. So there a fold's name means that it is
    /// folded, and `open` before the name that it is open.
    pub toggled: BTreeSet<String>,
    /// Draw only what is near the block or operation with this span.
    pub around: Option<Span>,
}

/// A function, with all that is needed to show it.
#[derive(Clone, Copy)]
pub struct FunctionContext<'a> {
    /// The module that it is in.
    pub module: &'a dyn Module,
    /// The function.
    pub state: &'a FunctionState,
}

impl<'a> FunctionContext<'a> {
    /// Draws the function. `calls` keeps what was read of its module from one drawing to the next.
    pub fn draw(self, options: &Options, calls: &mut CallGraph) -> Scene {
        let mut scene = match options.picture {
            Picture::ControlFlow => flow::draw(self, options),
            Picture::Dominators => trees::dominators(self),
            Picture::PostDominators => trees::post_dominators(self),
            Picture::DataFlow => data::draw(self, options),
            Picture::Calls => calls.draw(self.module, self.state.index),
        };
        scene.name.clone_from(&self.module.symbols()[self.state.index].name);
        (scene.picture, scene.focused) = (options.picture, options.around.is_some());
        scene.places.sort_by_key(|place| place.span);
        scene
    }

    /// The header of the loop that does most of its work.
    pub fn main_loop(self) -> Option<Span> {
        flow::main_loop(self)
    }

    /// The heat of its blocks and edges, if any is known. The page draws again when it comes.
    pub fn heat(self) -> Option<&'a Heat> {
        self.state.heat.as_ref()
    }

    /// Whether it opens folded, with its hottest part open.
    pub(crate) fn is_large(self) -> bool {
        self.blocks().len() > landmarks::LARGE
    }

    pub(crate) fn code(self) -> &'a Code {
        &self.state.function.code
    }

    pub(crate) fn ir(self) -> &'a Ir {
        &self.state.function.code.ir
    }

    /// Every block of the function, those in nested regions too.
    fn blocks(self) -> Vec<Block> {
        blocks_in(self.ir(), &[self.state.function.body])
    }

    fn notes(self) -> &'a Notes {
        &self.state.notes
    }

    pub(crate) fn body(self) -> Region {
        self.state.function.body
    }

    /// The block with this span, or the one that holds the operation with it.
    pub(crate) fn block_at(self, span: Span) -> Option<Block> {
        match self.state.target(span)? {
            Target::Block(block) => Some(block),
            Target::Op(op) => self.ir().block_of(op),
        }
    }

    /// The operation with this span.
    pub(crate) fn op_at(self, span: Span) -> Option<Op> {
        self.state.target(span)?.op()
    }

    /// The control flow of a block's region, and the block's node in it.
    pub(crate) fn flow_around(self, block: Block) -> Option<(Cfg, usize)> {
        let cfg = Cfg::new(self.ir(), self.ir().region_of(block)?);
        let node = cfg.node(block)?;
        Some((cfg, node))
    }

    /// What to call a block, also one that has no name.
    pub(crate) fn block_name(self, block: Block) -> &'a str {
        match self.code().block_name(block) {
            "" => "entry",
            name => name,
        }
    }

    fn traits(self, op: Op) -> Traits {
        self.code().meaning.traits[op]
    }

    /// An operation that is not written, as `results = name operands`.
    fn spelled(self, op: Op) -> String {
        let names = |values: Vec<Value>| {
            Vec::from_iter(values.into_iter().map(|each| self.code().value_name(each))).join(", ")
        };
        let ir = self.ir();
        let (results, operands) =
            (names(ir.results(op).to_vec()), names(ir.operands(op).collect()));
        let spelled = format!("{results} = {} {operands}", ir.op_name(op));
        spelled.trim_start_matches(" = ").trim_end().to_owned()
    }

    /// An operation as a row, up to its first region.
    pub(crate) fn line(self, op: Op, details: bool) -> Line {
        let (ir, span) = (self.ir(), self.ir().op_span(op));
        if self.traits(op).contains(Traits::IMPLICIT) {
            return Line::default().remark(&format!("{} (implicit)", self.spelled(op)));
        }
        let opening = ir.regions(op).iter().map(|&region| ir.region_span(region).start);
        let line = match opening.filter(|&start| span.contains(start)).min() {
            Some(end) => Line::tidy(self.module, Span { end, ..span }, details).without_opening(),
            None => Line::tidy(self.module, span, details),
        };
        if self.traits(op).contains(Traits::INFERRED) { line.remark(" (inferred)") } else { line }
    }
}

/// The blocks of some regions, and after them those of the regions nested in these.
fn blocks_in(ir: &Ir, regions: &[Region]) -> Vec<Block> {
    with_nested(ir, regions.iter().flat_map(|&region| ir.blocks(region)).collect())
}

/// These blocks, and after them all that are nested in them.
fn with_nested(ir: &Ir, mut blocks: Vec<Block>) -> Vec<Block> {
    let mut done = 0;
    while let Some(&block) = blocks.get(done) {
        blocks
            .extend(ir.ops(block).flat_map(|op| ir.regions(op)).flat_map(|&each| ir.blocks(each)));
        done += 1;
    }
    blocks
}
