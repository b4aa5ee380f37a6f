//! A scene as an SVG file that needs nothing else: no script, no font file, no other style sheet.

use std::collections::BTreeMap;
use std::fmt::{self, Write};

use super::arrow::Curve;
use super::line::printable;
use super::metrics::{HEADER, PADDING, ROW, label_width, row_width};
use super::overlay::{HotEdge, Mark};
use super::path::Path;
use super::scene::{Action, Frame, FrameKind, Node, Row, Scene, Wire, WireKind};
use super::sketch::{Label, Sketch};
use crate::layout::Rect;

const STYLE: &str = include_str!("svg.css");
/// From the end of a row's text to its tag.
const TAG_GAP: i32 = 7;
const MARGIN: i32 = 16;

/// What is drawn on a scene, or left off it, when it is exported.
#[derive(Clone, Copy, Debug, Default)]
pub struct Dressing<'a> {
    /// Shaded rows and headers.
    pub marks: &'a [Mark],
    /// Arrows between rows.
    pub curves: &'a [Curve],
    /// Edges that glow.
    pub hot_edges: &'a [HotEdge],
    /// Loops have no frames.
    pub bare_loops: bool,
    /// Only this part is shown.
    pub crop: Option<Rect>,
    /// It is drawn as the screen shows it from afar, at this scale.
    pub far: Option<f64>,
}

impl Scene {
    /// The rectangle that an export covers.
    pub fn page(&self, dressing: Dressing) -> Rect {
        let curves = dressing.curves.iter().map(|curve| curve.bounds);
        let mut bounds = self.bounds();
        let tags = dressing.marks.iter().map(|mark| label_width(&mark.tag));
        bounds.width += tags.max().unwrap_or(0);
        dressing.crop.unwrap_or_else(|| curves.fold(bounds, Rect::union).grown(MARGIN))
    }

    /// The scene as an SVG file.
    pub fn to_svg(&self, dressing: Dressing) -> String {
        fmt::from_fn(|out| self.write_svg(out, dressing)).to_string()
    }

    fn write_svg(&self, out: &mut impl Write, dressing: Dressing) -> fmt::Result {
        let page @ Rect { x, y, width, height } = self.page(dressing);
        write!(out, r#"<svg xmlns="http://www.w3.org/2000/svg" "#)?;
        writeln!(out, r#"width="{width}" height="{height}" viewBox="{x} {y} {width} {height}">"#)?;
        writeln!(out, "<title>{}</title>\n<style>\n{STYLE}</style>", escaped(&self.name))?;
        write_rect(out, "page", page, 0)?;
        if let Some(scale) = dressing.far {
            self.write_from_afar(out, dressing, scale)?;
            return writeln!(out, "</svg>");
        }
        let mut shades = vec![Vec::new(); self.nodes.len()];
        for mark in dressing.marks {
            if let Some(spot) = self.find(mark.span) {
                shades[spot.node].push((mark.shade.class(), self.rect(spot)));
            }
        }
        let framed = |frame: &&Frame| !dressing.bare_loops || frame.kind != FrameKind::Loop;
        for level in 0..=self.nodes.iter().map(|node| node.level).max().unwrap_or(0) {
            let mut frames = self.frames.iter().filter(|frame| frame.level == level).filter(framed);
            frames.try_for_each(|frame| write_frame(out, frame))?;
            let mut nodes = self.nodes.iter().zip(&shades).filter(|(node, _)| node.level == level);
            nodes.try_for_each(|(node, shades)| write_node(out, node, shades))?;
        }
        self.write_tags(out, dressing.marks)?;
        self.write_glow(out, dressing.hot_edges)?;
        self.wires.iter().try_for_each(|wire| write_wire(out, wire))?;
        dressing.curves.iter().try_for_each(|curve| write_curve(out, curve))?;
        writeln!(out, "</svg>")
    }

    /// Shapes with signs, whose lines and letters have their sizes on the screen.
    fn write_from_afar(&self, out: &mut impl Write, dressing: Dressing, scale: f64) -> fmt::Result {
        let sketch = self.sketch(self.page(dressing), scale);
        writeln!(out, r#"<g class="far" style="--pixel: {:.3}px">"#, 1.0 / scale)?;
        for frame in sketch.frames.iter().map(|&index| &self.frames[index]) {
            if !dressing.bare_loops || frame.kind != FrameKind::Loop {
                write_rect(out, &format!("frame {}", frame.kind.class()), frame.rect, 10)?;
            }
        }
        self.write_glow(out, dressing.hot_edges)?;
        for (index, kind) in WireKind::ALL.into_iter().enumerate() {
            write_line(
                out,
                &format!("wire {}", kind.class()),
                &sketch.wires[index],
                &sketch.heads[index],
            )?;
            writeln!(out, "</g>")?;
        }
        for (class, path) in Sketch::SHAPES.into_iter().zip(&sketch.shapes) {
            writeln!(out, r#"<path class="{class}" d="{}"/>"#, path.0)?;
        }
        for (shade, path) in self.tints(dressing.marks) {
            writeln!(out, r#"<path class="tint {}" d="{}"/>"#, shade.class(), path.0)?;
        }
        let labels =
            [("name", &sketch.names), ("gist", &sketch.gists), ("frame-name", &sketch.frame_names)];
        for (class, labels) in labels {
            labels.iter().try_for_each(|Label { at, text }| write_text(out, class, *at, text))?;
        }
        for curve in dressing.curves {
            write_line(out, &curve.class(), &curve.line, &curve.head)?;
            writeln!(out, "</g>")?;
        }
        writeln!(out, "</g>")
    }

    fn write_glow(&self, out: &mut impl Write, edges: &[HotEdge]) -> fmt::Result {
        self.hot_wires(edges).into_iter().try_for_each(|(warmth, path)| {
            writeln!(out, r#"<path class="glow {}" d="{}"/>"#, warmth.class(), path.0)
        })
    }

    /// The tag of each row, after its text, and of each header, above it.
    fn write_tags(&self, out: &mut impl Write, marks: &[Mark]) -> fmt::Result {
        for (spot, mark) in BTreeMap::from_iter(self.shading(marks)) {
            let rect = self.rect(spot);
            let (class, at) = match spot.row {
                Some(row) => {
                    let text = row_width(self.nodes[spot.node].rows[row].line.columns());
                    ("tag", (rect.x + PADDING + text + TAG_GAP, rect.y + 13))
                }
                None => ("tag above", (rect.right(), rect.y - 4)),
            };
            write_text(out, class, at, &mark.tag)?;
        }
        Ok(())
    }
}

fn write_rect(out: &mut impl Write, class: &str, rect: Rect, radius: i32) -> fmt::Result {
    let Rect { x, y, width, height } = rect;
    write!(out, r#"<rect class="{class}" x="{x}" y="{y}" "#)?;
    writeln!(out, r#"width="{width}" height="{height}" rx="{radius}"/>"#)
}

fn write_text(out: &mut impl Write, class: &str, (x, y): (i32, i32), text: &str) -> fmt::Result {
    if text.is_empty() {
        return Ok(());
    }
    writeln!(out, r#"<text class="{class}" x="{x}" y="{y}">{}</text>"#, escaped(text))
}

fn write_frame(out: &mut impl Write, frame: &Frame) -> fmt::Result {
    write_rect(out, &format!("frame {}", frame.kind.class()), frame.rect, 10)?;
    write_text(out, "note", (frame.rect.right() - PADDING, frame.rect.y + 15), &frame.title)
}

fn write_node(out: &mut impl Write, node: &Node, shades: &[(&str, Rect)]) -> fmt::Result {
    let Rect { x, y, width, .. } = node.rect;
    writeln!(out, r#"<g class="node {}">"#, node.kind.class())?;
    write_rect(out, "box", node.rect, 6)?;
    for &(class, rect) in shades {
        write_rect(out, class, Rect { x: x + 1, width: width - 2, ..rect }, 2)?;
    }
    write_text(out, "title", (x + PADDING, y + 16), &node.title)?;
    write_text(out, "note", (x + width - PADDING, y + 16), &node.note)?;
    if !node.title.is_empty() && !node.rows.is_empty() {
        writeln!(out, r#"<path class="rule" d="M{x} {}h{width}"/>"#, y + HEADER)?;
    }
    node.rows.iter().try_for_each(|row| write_row(out, row, x + PADDING, y + row.top))?;
    writeln!(out, "</g>")
}

fn write_row(out: &mut impl Write, row: &Row, x: i32, y: i32) -> fmt::Result {
    let class = if matches!(row.action, Action::Select(_)) { "" } else { r#" class="more""# };
    for (runs, line) in row.line.lines().into_iter().zip(0..) {
        write!(out, r#"<text{class} x="{x}" y="{}" xml:space="preserve">"#, y + line * ROW + 13)?;
        runs.into_iter().try_for_each(|(colour, text)| match colour {
            Some(colour) => write!(out, r#"<tspan class="{colour}">{}</tspan>"#, escaped(text)),
            None => out.write_str(&escaped(text)),
        })?;
        writeln!(out, "</text>")?;
    }
    Ok(())
}

fn write_line(out: &mut impl Write, class: &str, line: &Path, head: &Path) -> fmt::Result {
    write!(out, r#"<g class="{class}"><path class="line" d="{}"/>"#, line.0)?;
    writeln!(out, r#"<path class="head" d="{}"/>"#, head.0)
}

fn write_wire(out: &mut impl Write, wire: &Wire) -> fmt::Result {
    let (mut line, mut head) = (Path::default(), Path::default());
    line.wire(&wire.points);
    head.head(&wire.points);
    write_line(out, &format!("wire {}", wire.kind.class()), &line, &head)?;
    if let Some(port) = wire.port_label() {
        write_text(out, "port", port.at, &port.text)?;
    }
    writeln!(out, "</g>")
}

fn write_curve(out: &mut impl Write, curve: &Curve) -> fmt::Result {
    write_line(out, &curve.class(), &curve.line, &curve.head)?;
    if curve.label.width > 0 {
        write_rect(out, "pill", curve.label, 4)?;
        write_text(out, "words", (curve.label.x + 6, curve.label.y + 13), &curve.arrow.label)?;
    }
    writeln!(out, "</g>")
}

fn escaped(text: &str) -> String {
    printable(text).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
