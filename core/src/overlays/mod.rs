//! Analyses that are shown on the graph: Cutaway's own, and those of real tools.
//!
//! Each is a module with an `Overlay`, and a row of `OVERLAYS`. It gives marks, arrows and what the
//! inspector says, all keyed by span, so it never moves anything in a scene. The page knows none of
//! them: it shows the switches that [`annotate`] lists, and runs the queries that it names.

mod cache;
mod carried;
mod cost;
mod divergence;
mod dominators;
mod heat;
mod machine_code;
mod memory;
mod memory_ssa;
mod scalar_evolution;
#[cfg(test)]
mod tests;
mod tool;
mod values;

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

pub use self::cache::Cache;
pub use self::divergence::is_for_gpu;
use self::tool::Tool;
pub use self::tool::{ToolAnswers, ToolQuery};
use crate::advice::Report;
use crate::analysis::alias::Switches;
use crate::formats::Module;
use crate::text::Span;
use crate::view::graph::overlay::{HotEdge, Mark, Shade};
use crate::view::graph::{Arrow, FunctionContext, Picture};
use crate::view::panel::{Item, Section};

/// Every overlay, in the order of their switches. Where two mark one place, the first shows.
static OVERLAYS: &[Overlay] = &[
    memory::OF_SELECTION,
    memory::OF_FUNCTION,
    carried::OVERLAY,
    values::OVERLAY,
    machine_code::REGISTERS,
    machine_code::SPILLS,
    cost::OVERLAY,
    dominators::OVERLAY,
    divergence::OVERLAY,
    memory_ssa::OVERLAY,
    scalar_evolution::OVERLAY,
    heat::OVERLAY,
];

/// An analysis, and when it is shown.
struct Overlay {
    /// The key of its switch among a workspace's settings. Links hold it, so it never changes.
    setting: &'static str,
    /// The name of its switch, and the title of its section.
    label: &'static str,
    hint: &'static str,
    starts_on: bool,
    in_menu: bool,
    /// The pictures in which it has a switch.
    pictures: &'static [Picture],
    /// The pictures in which it has none, and is always on.
    always_in: &'static [Picture],
    /// Whether it has anything to say of a module.
    applies_to: fn(&dyn Module) -> bool,
    source: Source,
}

/// Who does an overlay's analysis.
enum Source {
    Cutaway(fn(&Context) -> Layer),
    Tool(Tool),
    /// A profile, or else this tool.
    Heat(Tool),
}

/// What one overlay shows.
#[derive(Default)]
struct Layer {
    marks: Vec<Mark>,
    arrows: Vec<Arrow>,
    hot_edges: Vec<HotEdge>,
    /// Its section of the inspector.
    items: Vec<Item>,
}

/// What is on screen.
pub struct Context<'a> {
    /// The function.
    pub function: FunctionContext<'a>,
    /// The span of the selected block or operation.
    pub selected: Option<Span>,
    /// The span of what is selected with it, such as one of an instruction's registers.
    pub paired: Option<Span>,
    /// How the function is drawn.
    pub picture: Picture,
    /// The alias analyses that Cutaway's dependences rest on.
    pub aliasing: Switches,
    /// The settings that are on or off. A switch that is not among them is as it starts.
    pub switches: &'a BTreeMap<String, bool>,
    /// The id of the processor that costs are estimated for, if one is chosen.
    pub cpu: Option<&'a str>,
    /// The compiler's report on the module, once it has come.
    pub report: Option<&'a Report>,
    /// What there is to say of the function's profile. There is something whenever one is loaded.
    pub profile_notes: &'a [String],
    /// Whether the picture itself goes by heat, so that an estimate is wanted in any case.
    pub needs_heat: bool,
    /// Whether the code may go to a real tool only once the user has turned its overlay on.
    pub is_private: bool,
}

impl Context<'_> {
    fn is_on(&self, overlay: &Overlay) -> bool {
        self.switches.get(overlay.setting).copied().unwrap_or(self.starts_on(overlay))
    }

    fn starts_on(&self, overlay: &Overlay) -> bool {
        let is_withheld = self.is_private && matches!(overlay.source, Source::Tool(_));
        overlay.starts_on && !is_withheld || self.is_profiled_by(overlay)
    }

    fn is_profiled_by(&self, overlay: &Overlay) -> bool {
        matches!(overlay.source, Source::Heat(_)) && !self.profile_notes.is_empty()
    }
}

/// All that the overlays show, and what they need.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Annotations {
    /// What is shaded or tagged. Of two marks in one place, the later one shows.
    pub marks: Vec<Mark>,
    /// What is linked.
    pub arrows: Vec<Arrow>,
    /// The edges that are taken often.
    pub hot_edges: Vec<HotEdge>,
    /// What the inspector says.
    pub sections: Vec<Section>,
    /// The switches that apply to this module and picture, in order.
    pub switches: Vec<OverlaySwitch>,
    /// Every report that the overlays which are on rest on, whether or not it has come.
    pub queries: Vec<ToolQuery>,
}

/// What turns an overlay on and off.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct OverlaySwitch {
    /// Its key among a workspace's settings.
    pub setting: String,
    /// Its name.
    pub label: String,
    /// What it shows, in a few words.
    pub hint: String,
    /// Whether it is on while that setting is absent.
    pub starts_on: bool,
    /// Whether it is in the menu, and not in the toolbar.
    pub in_menu: bool,
}

impl Overlay {
    fn switch(&self, context: &Context) -> OverlaySwitch {
        OverlaySwitch {
            setting: self.setting.to_owned(),
            label: self.label.to_owned(),
            hint: self.hint.to_owned(),
            starts_on: context.starts_on(self),
            in_menu: self.in_menu && !context.is_profiled_by(self),
        }
    }
}

/// The keys of all the overlays' switches.
pub fn settings() -> impl Iterator<Item = &'static str> {
    OVERLAYS.iter().map(|overlay| overlay.setting)
}

/// Runs the overlays that are on, and lays their marks over `marks`. The cache must be that of
/// this version of the function.
pub fn annotate(
    context: &Context,
    answers: &ToolAnswers,
    cache: &mut Cache,
    mut marks: Vec<Mark>,
) -> Annotations {
    let mut annotations = Annotations::default();
    let mut layers_of_marks = Vec::new();
    for overlay in cache.overlays(context.function) {
        let has_switch = overlay.pictures.contains(&context.picture);
        if has_switch {
            annotations.switches.push(overlay.switch(context));
        }
        let is_on =
            (has_switch && context.is_on(overlay)) || overlay.always_in.contains(&context.picture);
        if !is_on {
            if let Source::Heat(tool) = &overlay.source
                && has_switch
                && context.needs_heat
            {
                annotations.queries.extend(tool.query(context, cache));
            }
            continue;
        }
        let layer = match &overlay.source {
            Source::Cutaway(analyse) => analyse(context),
            Source::Tool(tool) => {
                let Some(query) = tool.query(context, cache) else { continue };
                let layer = tool.layer(&query.key, context, answers, cache);
                annotations.queries.push(query);
                layer
            }
            Source::Heat(tool) => {
                let Some(query) = tool.query(context, cache) else { continue };
                let mut layer = match context.function.heat() {
                    Some(known) => heat::layer(context, known),
                    None => tool.layer(&query.key, context, answers, cache),
                };
                layer.items.extend(heat::notes(context));
                annotations.queries.push(query);
                layer
            }
        };
        annotations.hot_edges.extend(layer.hot_edges);
        layers_of_marks.push(layer.marks);
        annotations.arrows.extend(layer.arrows);
        if !layer.items.is_empty() {
            annotations.sections.push(Section::new(overlay.label, layer.items));
        }
    }
    marks.extend(layers_of_marks.into_iter().rev().flatten());
    annotations.marks = stacked(marks);
    annotations
}

/// Puts the faint marks under the others, and gives the one that shows in each place the tags of
/// all that are there, so that no analysis hides another's verdict. A remark's sign does give way.
fn stacked(marks: Vec<Mark>) -> Vec<Mark> {
    let (tags, mut marks): (Vec<_>, Vec<_>) =
        marks.into_iter().partition(|mark| mark.shade == Shade::Tagged);
    marks.sort_by_key(|mark| !mark.shade.is_faint());
    let mut showing = FxHashMap::<Span, usize>::default();
    for index in 0..marks.len() {
        if let Some(under) = showing.insert(marks[index].span, index)
            && !matches!(marks[under].shade, Shade::Remarked | Shade::Heat(..))
        {
            marks[index].tag = joined(&marks[under].tag, &marks[index].tag);
        }
    }
    for tagged in tags {
        let index = *showing.entry(tagged.span).or_insert(marks.len());
        match marks.get_mut(index) {
            Some(mark) => mark.tag = joined(&mark.tag, &tagged.tag),
            None => marks.push(tagged),
        }
    }
    marks
}

fn joined(first: &str, second: &str) -> String {
    if first.ends_with(second) { first.into() } else { format!("{first} {second}").trim().into() }
}
