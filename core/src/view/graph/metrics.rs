//! The sizes of things in a scene, in CSS pixels at reading size. `graph.css` has the same.
//!
//! All text in a scene is monospaced, so it is measured by counting characters.

/// The height of a block's header.
pub const HEADER: i32 = 24;
/// The height of a row.
pub const ROW: i32 = 18;
/// The space above a block's first row, and below its last.
pub const ROW_MARGIN: i32 = 2;
/// The space on each side of a row's text.
pub const PADDING: i32 = 10;
/// The room that a region's box keeps for its title.
pub const FRAME_TITLE: i32 = 22;
/// Widths are multiples of this, so that renaming a value seldom moves anything.
pub const WIDTH_STEP: i32 = 20;
/// The radius of an edge's corners.
pub const CORNER: i32 = 8;

/// The width of so many characters in a row: 12 px, with an advance of 0.6 em.
pub fn row_width(columns: usize) -> i32 {
    (columns * 72).div_ceil(10) as i32
}

/// The width of the label on a port or an arrow, which is set in 11 px.
pub fn label_width(label: &str) -> i32 {
    (label.chars().count() * 66).div_ceil(10) as i32
}
