//! The drawing of one run, or of two side by side, in pixels.

use rustc_hash::{FxHashMap, FxHashSet};

use super::fold::{self, Fold, Group};
use super::lanes::{self, Grid};
use super::run::Run;
use super::steps::{self, Level, Owner, Pick, PlanStep};
use super::wires::{self, CARD_HEIGHT, CARD_WIDTH};
use crate::driver::Name;
use crate::layout::{Point, Rect};
use crate::text::Span;
use crate::view::panel::count;

/// From a card to the edge of its lane, and of its job's frame.
const LANE_MARGIN: i32 = 22;
const JOB_MARGIN: i32 = 6;
const LANE_GAP: i32 = 16;
const LANE_TITLE: i32 = 36;
/// Between two runs.
const RUN_GAP: i32 = 72;
/// Room above the lanes, for a run's heading.
const HEAD_ROOM: i32 = 24;
/// More columns than this do not fit a pane at reading size, and are folded unless asked otherwise.
const READABLE_COLUMNS: usize = 5;
/// More cards than this are not drawn.
const MOST_CARDS: usize = 3000;

/// Which side of a compilation something is on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    /// The machine that runs the program.
    Host,
    /// An accelerator.
    Device,
}

/// Whether the other run has the same step, when two are compared.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Change {
    /// Both have it.
    #[default]
    Same,
    /// Only the first has it.
    Removed,
    /// Only the second has it.
    Added,
}

/// A step, or a stack of steps that are alike.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Card {
    /// Where it is.
    pub rect: Rect,
    /// Its first step.
    pub pick: Pick,
    /// The numbers of all its steps.
    pub members: Vec<usize>,
    /// `12 backend`
    pub title: String,
    /// What the page's glossary calls it, if it is an action.
    pub term: Option<String>,
    /// What it makes.
    pub detail: String,
    /// Whom it works for.
    pub side: Side,
    /// Whether the other run has it too.
    pub change: Change,
    /// Where the arguments that caused it are, in its run's text.
    pub causes: Vec<Span>,
}

/// The background of the host's or one device's steps.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Lane {
    /// Where it is.
    pub rect: Rect,
    /// `device · sm_80`
    pub title: String,
    /// Whose it is.
    pub side: Side,
}

/// All that the view draws.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Picture {
    /// Around everything.
    pub bounds: Rect,
    /// Above each run's drawing, when there are two.
    pub headings: Vec<(Rect, String)>,
    /// From left to right.
    pub lanes: Vec<Lane>,
    /// Around the actions that one process does.
    pub jobs: Vec<Rect>,
    /// Each after its inputs.
    pub cards: Vec<Card>,
    /// From an input's bottom to its reader's top.
    pub wires: Vec<Vec<Point>>,
    /// What is folded.
    pub fold: Fold,
    /// Which foldings make any difference.
    pub foldable: Fold,
}

impl Picture {
    /// Draws one run or two. With no `fold` given, as little is folded as makes it readable.
    pub fn new(runs: &[&Run], level: Level, fold: Option<Fold>) -> Result<Self, String> {
        let steps: Vec<Vec<PlanStep>> =
            runs.iter().map(|run| steps::of(run, run.level(level))).collect();
        let (fold, foldable) = choose_fold(&steps, fold);
        let mut picture = Self { fold, foldable, ..Self::default() };
        for (index, (run, own)) in runs.iter().zip(&steps).enumerate() {
            let groups = fold::groups(own, fold);
            if groups.len() > MOST_CARDS {
                return Err(format!(
                    "{} steps are too many to draw; {MOST_CARDS} is the most",
                    groups.len()
                ));
            }
            let left = if index == 0 { 0 } else { picture.bounds.width + RUN_GAP };
            if runs.len() > 1 {
                let heading = format!("{}: {}", ["A", "B"][index.min(1)], run.summary());
                picture
                    .headings
                    .push((Rect { x: left, y: 0, width: CARD_WIDTH, height: HEAD_ROOM }, heading));
            }
            let changes = changes(&steps, index);
            let pick = Pick { run: index, level: run.level(level), id: 0 };
            Drawing::new(own, &groups, left).add_to(&mut picture, run, pick, &changes);
        }
        Ok(picture)
    }

    /// The card that holds a step.
    pub fn card(&self, run: usize, id: usize) -> Option<usize> {
        self.cards.iter().position(|card| card.pick.run == run && card.members.contains(&id))
    }
}

fn choose_fold(runs: &[Vec<PlanStep>], asked: Option<Fold>) -> (Fold, Fold) {
    let fold = |inputs, devices| Fold { inputs, devices };
    let cards = |fold| runs.iter().map(|steps| fold::groups(steps, fold).len()).sum::<usize>();
    let columns = |fold| {
        let widths = runs.iter().map(|steps| lanes::grid(&fold::groups(steps, fold)).columns.len());
        widths.sum::<usize>()
    };
    let all: usize = runs.iter().map(Vec::len).sum();
    let foldable = fold(cards(fold(true, false)) < all, cards(fold(false, true)) < all);
    let mut gentlest = [fold(false, false), fold(true, false)].into_iter();
    let fits = |&fold: &Fold| cards(fold) <= MOST_CARDS && columns(fold) <= READABLE_COLUMNS;
    let chosen = asked.or_else(|| gentlest.find(fits)).unwrap_or(fold(true, true));
    (fold(chosen.inputs && foldable.inputs, chosen.devices && foldable.devices), foldable)
}

/// For each step of one run, whether the other has a step that does the same in the same lane.
fn changes(runs: &[Vec<PlanStep>], own: usize) -> Vec<Change> {
    fn identity(step: &PlanStep) -> (&str, &str, &Option<Owner>, &[Name]) {
        (&step.title, &step.product, &step.owner, &step.sources)
    }
    let [first, second] = runs else { return vec![Change::Same; runs[own].len()] };
    let (other, lonely) = if own == 0 { (second, Change::Removed) } else { (first, Change::Added) };
    let mut unmatched = FxHashMap::<_, usize>::default();
    other.iter().for_each(|step| *unmatched.entry(identity(step)).or_default() += 1);
    let each = runs[own].iter().map(|step| match unmatched.get_mut(&identity(step)) {
        Some(count @ 1..) => {
            *count -= 1;
            Change::Same
        }
        _ => lonely,
    });
    each.collect()
}

/// One run's geometry.
struct Drawing<'a> {
    steps: &'a [PlanStep],
    groups: &'a [Group],
    grid: Grid,
    rects: Vec<Rect>,
    wires: Vec<Vec<Point>>,
}

impl<'a> Drawing<'a> {
    fn new(steps: &'a [PlanStep], groups: &'a [Group], left: i32) -> Self {
        let grid = lanes::grid(groups);
        let mut columns = vec![left + LANE_MARGIN + CARD_WIDTH / 2];
        for pair in grid.columns.windows(2) {
            let shares_lane = groups[pair[0].first].owner == groups[pair[1].first].owner;
            let room =
                if shares_lane { LANE_MARGIN + 2 * JOB_MARGIN } else { 2 * LANE_MARGIN + LANE_GAP };
            columns.push(columns[columns.len() - 1] + CARD_WIDTH + room);
        }
        let centres: Vec<i32> =
            grid.cells.iter().map(|cell| (columns[cell.left] + columns[cell.right]) / 2).collect();
        let (tops, wires) = wires::route(groups, &grid, &centres, HEAD_ROOM + LANE_TITLE);
        let rects = grid.cells.iter().zip(centres).map(|(cell, centre)| Rect {
            x: centre - CARD_WIDTH / 2,
            y: tops[cell.row],
            width: CARD_WIDTH,
            height: CARD_HEIGHT,
        });
        Self { steps, groups, rects: rects.collect(), grid, wires }
    }

    fn add_to(self, picture: &mut Picture, run: &Run, pick: Pick, changes: &[Change]) {
        for (group, &rect) in self.groups.iter().zip(&self.rects) {
            picture.cards.push(self.card(group, rect, pick, changes));
            picture.bounds = picture.bounds.union(rect.grown(LANE_MARGIN));
        }
        picture.lanes.extend(self.lanes());
        if pick.level == Level::Actions {
            picture.jobs.extend(self.frames(run));
        }
        picture.wires.extend(self.wires);
    }

    fn card(&self, group: &Group, rect: Rect, pick: Pick, changes: &[Change]) -> Card {
        let (id, members) = (group.members[0], || group.members.iter().map(|&id| &self.steps[id]));
        let step = &self.steps[id];
        let others = members().map(|step| &step.detail).collect::<FxHashSet<_>>().len() - 1;
        let mut causes: Vec<Span> = members().flat_map(|step| step.causes.clone()).collect();
        causes.sort_unstable();
        causes.dedup();
        let mut changed = group.members.iter().map(|&id| changes[id]);
        Card {
            rect,
            pick: Pick { id, ..pick },
            members: group.members.clone(),
            term: (pick.level == Level::Actions).then(|| super::inspect::term(&step.title)),
            title: match pick.level {
                Level::Actions => format!("{id} {}", step.title),
                Level::Jobs => step.title.clone(),
            },
            detail: match others {
                0 => step.detail.clone(),
                others => format!("{} +{others}", step.detail),
            },
            side: side(step.is_device),
            change: changed.find(|&change| change != Change::Same).unwrap_or_default(),
            causes,
        }
    }

    /// Neighbouring columns with one owner are one lane.
    fn lanes(&self) -> impl Iterator<Item = Lane> {
        let owner = |column: &lanes::Column| &self.groups[column.first].owner;
        self.grid.columns.chunk_by(move |a, b| owner(a) == owner(b)).filter_map(move |columns| {
            let is_device = owner(&columns[0]).as_ref()?.is_device;
            let cards = columns.iter().map(|column| self.rects[column.last]).reduce(Rect::union)?;
            let height = cards.y + cards.height + 2 * JOB_MARGIN - HEAD_ROOM;
            let rect = Rect { y: HEAD_ROOM, height, ..cards.grown(LANE_MARGIN) };
            let members = self.groups[columns[0].first].members.iter();
            let names = members.filter_map(|&id| Some(&*self.steps[id].owner.as_ref()?.name));
            Some(Lane { rect, title: lane_title(is_device, names), side: side(is_device) })
        })
    }

    fn frames(&self, run: &Run) -> Vec<Rect> {
        let mut rect_of = vec![Rect::default(); self.steps.len()];
        for (group, &rect) in self.groups.iter().zip(&self.rects) {
            group.members.iter().for_each(|&member| rect_of[member] = rect);
        }
        let mut seen = FxHashSet::default();
        let frames = run.jobs.iter().filter_map(|job| {
            let rects = job.actions.iter().filter_map(|&action| rect_of.get(action).copied());
            let frame = rects.reduce(Rect::union)?;
            seen.insert((frame.x, frame.y, frame.height)).then(|| frame.grown(JOB_MARGIN))
        });
        frames.collect()
    }
}

fn side(is_device: bool) -> Side {
    if is_device { Side::Device } else { Side::Host }
}

fn lane_title<'a>(is_device: bool, names: impl Iterator<Item = &'a str>) -> String {
    let mut seen = FxHashSet::default();
    let names: Vec<&str> = names.filter(|name| !name.is_empty() && seen.insert(*name)).collect();
    let noun = if is_device { "device" } else { "host" };
    match names[..] {
        [] => noun.to_owned(),
        [name] => format!("{noun} · {name}"),
        [first, .., last] => format!("{} · {first} … {last}", count(names.len(), noun)),
    }
}
