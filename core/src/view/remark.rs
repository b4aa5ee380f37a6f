//! How a remark of the optimiser's is written.

use crate::passes::{Remark, RemarkKind};
use crate::prose;
use crate::view::function::{base_name, is_source};
use crate::view::panel::{Piece, Prose, Tone};
use crate::workspace::Position;

/// Who said what. A missed optimisation is not bad news in itself: most are of no consequence.
pub fn said(remark: &Remark) -> Prose {
    let kind = RemarkKind::of(remark);
    let tone = if kind == RemarkKind::Done { Tone::Good } else { Tone::Plain };
    let badge = Piece::Badge(tone, format!("{} {}", remark.pass, kind.verb()));
    prose![badge, " ", remark.message.as_str()]
}

/// Where it is in the source. `source` is the name of the file in the editor.
pub fn place_of(remark: &Remark, source: Option<&str>) -> Piece {
    let Remark { file, line, column, .. } = remark;
    let words = format!("{}:{line}:{column}", base_name(file));
    let file = source.filter(|_| is_source(source, file)).unwrap_or(file.trim_start_matches("./"));
    Piece::Source(Position { file: file.to_owned(), line: *line, column: *column }, words)
}
