//! Where the threads of a warp go with one access: to which banks, or to which sectors.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::{StepContext, step_link};
use crate::interpreter::gpu::{BANKS, SECTOR_BYTES, Traffic};
use crate::interpreter::{Access, Replay, Step};
use crate::program::Space;
use crate::prose;
use crate::text::Span;
use crate::view::ending;
use crate::view::panel::{Item, Piece, Prose, Tone, code, count};

const BANK_BYTES: u64 = 4;
/// A copy of a whole array is one access too, and gets no picture.
const WIDEST_ACCESS: u64 = 64;

/// A row of lanes, a row of banks or sectors, and lines between them.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct WarpPicture {
    /// What the access costs, and when.
    pub caption: Prose,
    /// The number of lanes.
    pub lanes: u32,
    /// That of the thread that is shown, if it is in this warp.
    pub own_lane: Option<u32>,
    /// Every bank, or the sectors that are touched, by rising address.
    pub units: Vec<MemoryUnit>,
    /// What those are, and what their bars mean.
    pub legend: String,
    /// Each lane that takes part, with the place of a unit that it reaches.
    pub links: Vec<(u32, usize)>,
    /// The same in words.
    pub addresses: Item,
}

/// A bank or a sector.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct MemoryUnit {
    /// Its name and its load.
    pub title: String,
    /// The height of its bar, out of 32: a bank's turns, or the bytes of a sector that are used.
    pub load: u32,
    /// Whether it adds to the cost.
    pub is_costly: bool,
}

pub(super) fn cost_tone(traffic: Option<Traffic>) -> Tone {
    match traffic {
        Some(Traffic::Banks { ways: 2.. }) => Tone::Bad,
        Some(Traffic::Sectors { touched, needed }) if touched >= 2 * needed => Tone::Unsure,
        _ => Tone::Plain,
    }
}

/// An access's address space and its cost.
pub(super) fn cost_words(space: Space, traffic: Option<Traffic>) -> String {
    let space = match space {
        Space::Shared => "shared",
        Space::Stack => "local",
        Space::Constant => "constant",
        Space::Global | Space::Heap | Space::External | Space::Code(_) => "global",
    };
    traffic.map_or(space.to_owned(), |traffic| format!("{space}, {}", ending::traffic(traffic)))
}

impl StepContext<'_> {
    /// The access at `span` when the thread last made it, or before that when it costs most.
    pub(super) fn warp_picture(
        &self,
        replay: &mut Replay,
        span: Span,
        latest: Option<Step>,
    ) -> Option<WarpPicture> {
        let lanes = self.after.block()?.launch.warp_size;
        let costs =
            replay.monitor().costs.iter().filter(|&(&site, _)| self.program().span(site) == span);
        let (&site, &dearest) = costs.max_by_key(|(_, cost)| cost.traffic.map(Traffic::excess))?;
        let step = latest.unwrap_or(dearest.step);
        let machine = replay.seek(step);
        let first =
            *machine.accesses().iter().find(|it| it.site == site && it.bytes <= WIDEST_ACCESS)?;
        let together = machine
            .accesses()
            .iter()
            .filter(|it| (it.site, it.writes, it.bytes) == (site, first.writes, first.bytes));
        let accesses = Vec::from_iter(together.copied());
        let traffic = Traffic::of(&accesses, lanes)?;
        let (units, reached, legend) = match traffic {
            Traffic::Banks { .. } => (
                banks(&accesses, lanes),
                Vec::from_iter(0..BANKS),
                "banks, and the turns that each needs",
            ),
            Traffic::Sectors { .. } => {
                let touched = Vec::from_iter(BTreeSet::from_iter(
                    accesses.iter().flat_map(|it| it.units(SECTOR_BYTES)),
                ));
                (
                    sectors(&accesses, &touched, cost_tone(Some(traffic))),
                    touched,
                    "sectors, and how much of each is used",
                )
            }
        };
        let places = |access: &Access| match traffic {
            Traffic::Banks { .. } => Vec::from_iter(banks_of(access).map(|bank| bank as usize)),
            Traffic::Sectors { .. } => access
                .units(SECTOR_BYTES)
                .filter_map(|it| reached.binary_search(&it).ok())
                .collect(),
        };
        let row = |access: &Access| {
            let address = format!("{}+{}", machine.object_name(access.object), access.offset);
            let units = Vec::from_iter(places(access).iter().map(usize::to_string)).join(", ");
            vec![(access.thread % lanes).to_string().into(), code(address).into(), units.into()]
        };
        let unit = if matches!(traffic, Traffic::Banks { .. }) { "Bank" } else { "Sector" };
        let warp = first.thread / lanes;
        let cost = Piece::Badge(cost_tone(Some(traffic)), cost_words(first.space, Some(traffic)));
        let thread = if latest.is_some() { self.stops.thread } else { first.thread };
        Some(WarpPicture {
            caption: prose![cost, format!(" for warp {warp}, at "), step_link(step, thread), "."],
            lanes,
            own_lane: (self.stops.thread / lanes == warp).then_some(self.stops.thread % lanes),
            legend: format!("{} {legend}", units.len()),
            units,
            links: accesses
                .iter()
                .flat_map(|it| places(it).into_iter().map(|unit| (it.thread % lanes, unit)))
                .collect(),
            addresses: Item::Table(
                ["Lane", "Address", unit].map(String::from).into(),
                accesses.iter().map(row).collect(),
            ),
        })
    }
}

fn banks_of(access: &Access) -> impl Iterator<Item = u64> {
    access.units(BANK_BYTES).map(|word| word % BANKS)
}

fn banks(accesses: &[Access], lanes: u32) -> Vec<MemoryUnit> {
    let unit = |bank: u64| {
        let own =
            Vec::from_iter(accesses.iter().copied().filter(|it| banks_of(it).any(|it| it == bank)));
        let turns =
            if let Some(Traffic::Banks { ways }) = Traffic::of(&own, lanes) { ways } else { 0 };
        MemoryUnit {
            title: format!("Bank {bank}: {}", count(turns as usize, "turn")),
            load: turns,
            is_costly: turns > 1,
        }
    };
    (0..BANKS).map(unit).collect()
}

fn sectors(accesses: &[Access], touched: &[u64], tone: Tone) -> Vec<MemoryUnit> {
    let bytes = BTreeSet::from_iter(accesses.iter().flat_map(|it| it.units(1)));
    let unit = |(place, &sector): (usize, &u64)| {
        let used = bytes.range(sector * SECTOR_BYTES..(sector + 1) * SECTOR_BYTES).count() as u64;
        let title = format!("Sector {place}: {used} of {SECTOR_BYTES} bytes");
        MemoryUnit {
            title,
            load: used as u32,
            is_costly: tone != Tone::Plain && used < SECTOR_BYTES,
        }
    };
    touched.iter().enumerate().map(unit).collect()
}
