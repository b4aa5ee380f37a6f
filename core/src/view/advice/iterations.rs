//! A small picture of a loop's first iterations, with an arrow from each to the one that depends on
//! it. All lengths are in pixels at the usual size of text.

/// How many arrows are drawn, at least.
const ARROWS: u32 = 3;
/// Up to this distance, no iteration is left out.
const LONGEST_IN_FULL: u32 = 4;

/// The height of an iteration's box.
pub const BOX_HEIGHT: f32 = 16.0;
const NARROWEST_BOX: f32 = 22.0;
const DIGIT_WIDTH: f32 = 6.5;
const GAP: f32 = 11.0;
/// How far from the middle of a box an arrow leaves it or enters it.
const PORT: f32 = 3.0;

/// The picture of a dependence that is carried over some iterations.
#[derive(Clone, Debug, PartialEq)]
pub struct Iterations {
    /// How many iterations an arrow spans.
    pub distance: u32,
    /// Whether it keeps the loop from being vectorised.
    pub is_obstacle: bool,
    /// The number of the iteration in each box, from 1. `None` stands for those that are left out.
    pub boxes: Vec<Option<u64>>,
    /// The boxes that each arrow leaves and enters.
    pub arrows: Vec<(usize, usize)>,
}

impl Iterations {
    /// There is none for the distance 0, which is within one iteration.
    pub fn new(distance: u32, is_obstacle: bool) -> Option<Self> {
        let numbers = |first: u64, count: u32| (first..first + u64::from(count)).map(Some);
        let boxes: Vec<_> = match distance {
            0 => return None,
            1..=LONGEST_IN_FULL => numbers(1, distance + ARROWS).collect(),
            _ => {
                let later = numbers(1 + u64::from(distance), ARROWS);
                numbers(1, ARROWS).chain([None]).chain(later).collect()
            }
        };
        let span = boxes.len() - ARROWS as usize;
        let arrows = (0..ARROWS as usize).map(|from| (from, from + span)).collect();
        Some(Self { distance, is_obstacle, boxes, arrows })
    }

    /// What it shows, in words.
    pub fn description(&self) -> String {
        match self.distance {
            1 => "Each iteration depends on the one before".into(),
            distance => format!("Each iteration depends on the one {distance} before"),
        }
    }

    /// The width of each box.
    pub fn box_width(&self) -> f32 {
        let digits = self.boxes.iter().flatten().max().map_or(1, |last| last.ilog10() + 1);
        NARROWEST_BOX.max(digits as f32 * DIGIT_WIDTH + GAP)
    }

    /// Where a box starts.
    pub fn left(&self, place: usize) -> f32 {
        1.0 + place as f32 * (self.box_width() + GAP)
    }

    /// Where the boxes start, below the arrows.
    pub fn top(&self) -> f32 {
        if self.distance == 1 { 12.0 } else { 18.0 }
    }

    /// Its width and its height.
    pub fn size(&self) -> (f32, f32) {
        (self.left(self.boxes.len()) - GAP + 1.0, self.top() + BOX_HEIGHT + 1.0)
    }

    /// The arrows with their heads, as an SVG path to stroke.
    pub fn path(&self) -> String {
        let (top, middle) = (self.top(), |place| self.left(place) + self.box_width() / 2.0);
        let arrow = |&(from, to): &(usize, usize)| {
            let (start, end) = (middle(from) + PORT, middle(to) - PORT);
            // A cubic curve rises three quarters of the way to its control points.
            let crest = top - (top - 1.0) / 0.75;
            let (first, second) = (start + PORT, end - PORT);
            format!("M{start} {top}C{first} {crest} {second} {crest} {end} {top}m-4-3.5 4 3.5 2-5")
        };
        self.arrows.iter().map(arrow).collect()
    }
}
