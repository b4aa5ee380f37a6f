//! The control-flow graph: a card for each block, with each nested region drawn inside its block.

use rustc_hash::FxHashMap;

use super::cards::{self, census, spans};
use super::draft::{Caption, Card, Draft};
use super::folds::{self, Cluster, Part, Plan};
use super::landmarks::Landmarks;
use super::line::Line;
use super::scene::{Action, FrameKind, NodeKind, Scene, Sign};
use super::{FunctionContext, Options, blocks_in, implicit, wires};
use crate::analysis::Cfg;
use crate::graph::Node;
use crate::ir::meaning::{Origin, Traits};
use crate::ir::{Block, Op, Region};
use crate::layout;
use crate::text::Span;
use crate::view::names::Demangler;
use crate::view::panel::count;

/// The room after an instruction for the tag with its latency.
const LATENCY_COLUMNS: usize = 4;
/// The room beside a row for a short value of a run.
const VALUE_COLUMNS: usize = 8;
/// The most room there for the name of a block.
const NAME_COLUMNS: usize = 20;

/// A block with more operations than this is shortened to its first and last ones.
const LONG_BLOCK: usize = 40;
const FIRST_ROWS: usize = 20;
const LAST_ROWS: usize = 10;
/// Regions that are nested deeper than this are not drawn.
const MAX_LEVEL: usize = 32;

/// Draws a function, or the neighbourhood that the options ask for.
pub fn draw(context: FunctionContext, options: &Options) -> Scene {
    let ir = context.ir();
    let centre = options.around.and_then(|span| context.block_at(span));
    let region = centre.and_then(|block| ir.region_of(block)).unwrap_or(context.body());
    let cfg = Cfg::new(ir, region);
    let painter = Painter { context, options, cfg: &cfg, scope: String::new(), level: 0 };
    let mut scene = painter.region(centre.and_then(|block| cfg.node(block)));

    let blocks = context.blocks().len();
    let effects = &context.code().meaning.effects;
    let memory = context.state.ops().filter(|&op| effects[op].touches_memory()).count();
    let flows = context.state.ops().filter_map(|op| implicit::flow_of(context, op));
    let implied_loops = flows.filter(|flow| flow.repeats).count();
    let shown = centre.map(|_| format!("{} of ", scene.nodes.len())).unwrap_or_default();
    let size = match context.module.conventions().is_machine_code {
        true => {
            let written = context.state.ops().filter(|&op| !ir.op_span(op).is_empty());
            count(written.count(), "instruction")
        }
        false => count(memory, "memory operation"),
    };
    scene.summary = format!(
        "{shown}{} · {} · {size}",
        count(blocks, "block"),
        count(cfg.loops().ids().len() + implied_loops, "loop"),
    );
    scene
}

/// The header of the loop that does most of a function's work.
pub fn main_loop(context: FunctionContext) -> Option<Span> {
    let cfg = Some(Cfg::new(context.ir(), context.body())).filter(|it| !it.graph().is_empty())?;
    let skeleton = folds::clusters(context, &cfg, &Options::default(), |node| node.to_string());
    Landmarks::find(context, &cfg, &skeleton).main_loop()
}

/// Draws one region.
struct Painter<'a> {
    context: FunctionContext<'a>,
    options: &'a Options,
    cfg: &'a Cfg,
    /// Tells this region's folds from those of others, whose blocks may have the same names.
    scope: String,
    level: usize,
}

impl Painter<'_> {
    fn region(&self, centre: Option<Node>) -> Scene {
        let (graph, options) = (self.cfg.graph(), self.options);
        if let Some(centre) = centre {
            // A neighbourhood has only parts of loops, so it has no frames.
            return self.paint(&Plan::around(graph, centre), &[], Some(centre));
        }
        let skeleton = folds::clusters(self.context, self.cfg, options, |node| self.scoped(node));
        if !options.outline || self.level > 0 || graph.is_empty() {
            return self.paint(&Plan::folded(graph, &skeleton), &skeleton, None);
        }
        let landmarks = Landmarks::find(self.context, self.cfg, &skeleton);
        let paint = |folded: &[bool]| {
            let clusters = landmarks.clusters(options, folded);
            let plan = Plan::folded(graph, &clusters);
            (self.paint(&plan, &clusters, None), plan)
        };
        let at_first = landmarks.folded_at_first(options, |folded| paint(folded).0.size);
        let folded = landmarks.folded(options, &at_first);
        let (scene, plan) = paint(&folded);
        let rect =
            |node: Node| plan.cards[node].map(|card| scene.nodes[card].rect).unwrap_or_default();
        Scene { outline: landmarks.outline(options, &folded, rect), ..scene }
    }

    fn paint(&self, plan: &Plan, clusters: &[Cluster], centre: Option<Node>) -> Scene {
        let card = |&part| match part {
            Part::Block(node) => self.block(node, plan, centre),
            Part::Folded(index) => cards::folded(self.context, self.cfg, &clusters[index]),
        };
        let mut cards: Vec<_> = plan.parts.iter().map(card).collect();
        let mut links = wires::links(self.context, self.cfg, plan);
        // Of a cycle with several ways in, the layout puts on top what the first link leads to.
        let summary = |card: usize| match plan.parts[card] {
            Part::Folded(index) => clusters[index].summary.as_ref(),
            Part::Block(_) => None,
        };
        if clusters.iter().any(|cluster| cluster.summary.is_some()) {
            let line = |card| summary(card).and_then(|it| it.sign.line).unwrap_or(u32::MAX);
            links.sort_by_key(|link| (link.from, summary(link.from).map(|_| line(link.to))));
        }
        let block_card =
            |node: Node| plan.cards[node].filter(|&at| plan.parts[at] == Part::Block(node));
        let mut frames_at = vec![0; cards.len()];
        for cluster in clusters {
            if let Some(header) = block_card(cluster.header()) {
                cards[header].make_room_for(&cluster.caption.title);
                frames_at[header] += 1;
            }
        }
        // The layout frames a loop without being told, if the loop has its header's card to itself.
        let (loops, others): (Vec<_>, Vec<_>) = clusters.iter().partition(|cluster| {
            cluster.natural && block_card(cluster.header()).is_some_and(|card| frames_at[card] == 1)
        });
        let loops: FxHashMap<Node, &Cluster> =
            loops.into_iter().map(|it| (it.header(), it)).collect();
        let (groups, grouped): (Vec<_>, Vec<_>) =
            others.into_iter().filter_map(|it| Some((plan.group(it)?, it))).unzip();
        let is_overview =
            clusters.iter().any(|it| it.summary.as_ref().is_some_and(|it| it.is_large));
        Draft { cards, links, groups, is_overview }.finish_with(|frame| {
            let cluster = match (frame.kind, plan.parts[frame.header]) {
                (layout::FrameKind::Group(index), _) => grouped[index],
                (layout::FrameKind::Loop, Part::Block(header)) => loops.get(&header)?,
                (layout::FrameKind::Loop, Part::Folded(_)) => return None,
            };
            Some(cluster.caption.clone())
        })
    }

    fn scoped(&self, node: Node) -> String {
        format!("{}{}", self.scope, self.context.block_name(self.cfg.block(node)))
    }

    fn block(&self, node: Node, plan: &Plan, centre: Option<Node>) -> Card {
        let (ir, block) = (self.context.ir(), self.cfg.block(node));
        let (kind, note) = if !self.cfg.dominators().is_reachable(node) {
            (NodeKind::Faint, "unreachable".to_owned())
        } else if let Some(centre) = centre {
            (
                if node == centre { NodeKind::Centre } else { NodeKind::Plain },
                self.left_out(node, plan),
            )
        } else {
            (NodeKind::Plain, String::new())
        };
        let mut card =
            Card::new(kind, &self.title(block), &note, Action::Select(ir.block_span(block)))
                .signed(self.sign(block));
        self.rows(&mut card, node);
        if self.context.module.conventions().is_machine_code {
            card.make_room_for_tags();
        }
        card
    }

    /// The room for a row's value in a run. A phi's also names the block that it came from.
    fn value_columns(&self, op: Op) -> usize {
        let origins = &self.context.code().meaning.origins;
        let Some(Origin::Phi(incoming)) = self.context.ir().result(op).map(|it| &origins[it])
        else {
            return VALUE_COLUMNS;
        };
        let longest = incoming.iter().map(|&(block, _)| self.context.block_name(block).len()).max();
        VALUE_COLUMNS + " from ".len() + longest.unwrap_or(0).min(NAME_COLUMNS)
    }

    /// A block that has no header has no sign either.
    fn sign(&self, block: Block) -> Sign {
        if self.title(block).is_empty() { Sign::default() } else { self.context.sign(block) }
    }

    /// How many of a block's edges lead out of the picture.
    fn left_out(&self, node: Node, plan: &Plan) -> String {
        let graph = self.cfg.graph();
        let missing = |ends: &[Node]| ends.iter().filter(|&&end| plan.cards[end].is_none()).count();
        match (missing(graph.predecessors(node)), missing(graph.successors(node))) {
            (0, 0) => String::new(),
            (into, 0) => format!("+{into} in"),
            (0, out) => format!("+{out} out"),
            (into, out) => format!("+{into} in, +{out} out"),
        }
    }

    /// A block's name and arguments. The only block of a nested region may need neither.
    fn title(&self, block: Block) -> String {
        let (code, ir) = (self.context.code(), self.context.ir());
        let mut name = self.context.block_name(block).to_owned();
        Demangler::of(&code.text).supply(&mut name);
        let shows_arguments = self.context.module.conventions().shows_block_arguments;
        if ir.arguments(block).is_empty() || !shows_arguments {
            let alone = self.level > 0 && self.cfg.graph().len() == 1;
            return if alone && code.block_name(block).is_empty() { String::new() } else { name };
        }
        let names: Vec<_> = ir.arguments(block).iter().map(|&each| code.value_name(each)).collect();
        format!("{name}({})", names.join(", "))
    }

    fn rows(&self, card: &mut Card, node: Node) {
        let ir = self.context.ir();
        let ops: Vec<Op> = ir.ops(self.cfg.block(node)).collect();
        let add = |card: &mut Card, range: std::ops::Range<usize>| {
            range.for_each(|position| self.row(card, node, position, ops[position]));
        };
        if ops.len() <= LONG_BLOCK {
            return add(card, 0..ops.len());
        }
        let fold = format!("rows {}", self.scoped(node));
        if self.options.whole_blocks != self.options.toggled.contains(&fold) {
            return add(card, 0..ops.len());
        }
        let hidden = FIRST_ROWS..ops.len() - LAST_ROWS;
        add(card, 0..hidden.start);
        card.add_row(Line::plain(&format!("… {} more", hidden.len())), Action::Toggle(fold));
        for &op in &ops[hidden.clone()] {
            card.stand_in_for([ir.op_span(op)]);
            card.stand_in_for(spans(ir, &blocks_in(ir, ir.regions(op))));
        }
        add(card, hidden.end..ops.len());
    }

    fn row(&self, card: &mut Card, node: Node, position: usize, op: Op) {
        let ir = self.context.ir();
        let line = self.context.line(op, self.options.details);
        if self.context.module.conventions().is_machine_code {
            card.widen(line.columns() + LATENCY_COLUMNS);
        }
        if self.options.values && !ir.results(op).is_empty() {
            let last = line.lines().pop().unwrap_or_default();
            let written: usize = last.iter().map(|(_, text)| text.chars().count()).sum();
            card.widen(written + self.value_columns(op));
        }
        card.add_row(line, Action::Select(ir.op_span(op)));
        let scope = |index| format!("{}.{position}.{index}/", self.scoped(node));
        if let Some(flow) = implicit::flow_of(self.context, op) {
            let block = |index, region| {
                let cfg = Cfg::new(ir, region);
                self.inside(&cfg, scope(index)).block(0, &Plan::around(cfg.graph(), 0), None)
            };
            let draw = || implicit::draw(self.context, op, flow, block);
            return self.nested(card, ir.regions(op), ir.op_name(op).to_owned(), &scope(0), draw);
        }
        for (index, &region) in ir.regions(op).iter().enumerate() {
            let title = match ir.regions(op).len() {
                1 => ir.op_name(op).to_owned(),
                _ => format!("{} region {index}", ir.op_name(op)),
            };
            let draw = || self.inside(&Cfg::new(ir, region), scope(index)).region(None);
            if ir.entry(region).is_some() {
                self.nested(card, &[region], title, &scope(index), draw);
            }
        }
    }

    fn inside<'b>(&'b self, cfg: &'b Cfg, scope: String) -> Painter<'b> {
        Painter { cfg, scope, level: self.level + 1, ..*self }
    }

    /// Draws regions under their operation's row: as a scene in a frame, or folded into one row.
    fn nested(
        &self,
        card: &mut Card,
        regions: &[Region],
        title: String,
        scope: &str,
        draw: impl FnOnce() -> Scene,
    ) {
        let ir = self.context.ir();
        let fold = format!("region {scope}");
        let too_deep = self.level >= MAX_LEVEL;
        let is_definition =
            |&region| self.context.traits(ir.owner(region)).contains(Traits::ISOLATED);
        let is_implied = regions.iter().all(|&region| ir.is_implied(region));
        let starts_folded = is_implied || regions.iter().any(is_definition);
        if too_deep || starts_folded != self.options.toggled.contains(&fold) {
            let blocks = blocks_in(ir, regions);
            let action = if too_deep { Action::None } else { Action::Toggle(fold) };
            let lead = if is_implied { "implied: " } else { "" };
            card.add_row(Line::plain(&format!("… {lead}{}", census(ir, &blocks))), action);
            return card.stand_in_for(spans(ir, &blocks));
        }
        card.add_inset(Caption { kind: FrameKind::Region, title, fold }, draw());
    }
}
