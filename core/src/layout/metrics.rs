//! Every length in the drawing, in pixels.

/// Each thing keeps its own margin to the left and right, so a gap is the sum of two of these.
pub const WIRE_MARGIN: i32 = 6;
pub const NODE_MARGIN: i32 = 16;
pub const FRAME_MARGIN: i32 = 8;

/// The least distance from a node's left border to the line that runs straight through it.
pub const AXIS: i32 = 48;
/// From a node's corner to a port whose edge bends.
pub const PORT_INSET: i32 = 22;
/// The least distance from a node's corner to an edge that runs straight.
pub const CORNER: i32 = 10;
/// The least distance between two arrowheads.
pub const ARROW_GAP: i32 = 14;
/// What a label needs besides its own width, between its edge and the next.
const LABEL_PADDING: i32 = 6;
/// From a node's top border to where upward edges enter its side.
pub const SIDE_ENTRY: i32 = 14;

/// The height kept free for labels below a node or a bus.
pub const LABEL_STRIP: i32 = 22;
/// From a run down to a node, with room for a corner and an arrowhead.
pub const APPROACH: i32 = 22;
/// From one run down to the next.
pub const TRACK: i32 = 10;
/// Extra room above each further row of a bus, to set it off from the ends of the row above.
pub const ROW_BREAK: i32 = 48;
/// From a frame's top border to its contents: room for its title, and below that for a header's tag.
pub const TITLE: i32 = 36;
/// From a frame's border to a run above or below it.
pub const FRAME_CLEARANCE: i32 = 14;

/// The room to the right of an edge that its label takes.
pub fn label_room(width: i32) -> i32 {
    if width > 0 { width + LABEL_PADDING } else { 0 }
}
