//! Which place of B's source is which of A's, although B's may have been edited.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::passes::diff;
use crate::view::function::{base_name, is_source};
use crate::view::panel::Piece;
use crate::workspace::Position;

/// One of the user's files.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SourcePair {
    /// Its name.
    pub name: String,
    /// Its text for A and for B, if B has one of its own.
    pub texts: Option<[String; 2]>,
}

/// A line that both sides have, or a run of lines that B has rewritten.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Stretch {
    /// The file's place among the user's.
    file: usize,
    /// A's line. For a run that is rewritten, it is the line before.
    line: u32,
    pub is_rewritten: bool,
}

pub(super) struct Alignment<'a> {
    sources: &'a [SourcePair],
    /// The file in the editor.
    pub source: Option<&'a str>,
    /// For each file that B has edited, the lines that both have, from 0.
    common: Vec<Option<Vec<[usize; 2]>>>,
}

impl<'a> Alignment<'a> {
    pub fn new(sources: &'a [SourcePair], source: Option<&'a str>) -> Self {
        let common = |pair: &SourcePair| pair.texts.as_ref().map(|[a, b]| diff::common_lines(a, b));
        Self { sources, source, common: sources.iter().map(common).collect() }
    }

    /// The stretch that a side's line is in, if it is in a file of the user's.
    pub fn stretch(&self, side: usize, file: &str, line: u32) -> Option<Stretch> {
        let named = self.sources.iter().position(|it| it.name == file);
        let file =
            named.or_else(|| self.sources.iter().position(|it| is_source(Some(&it.name), file)))?;
        let Some(common) = &self.common[file] else {
            return Some(Stretch { file, line, is_rewritten: false });
        };
        let reached = &common[..common.partition_point(|pair| pair[side] < line as usize)];
        let [ours, theirs] = reached.last().map_or([0, 0], |pair| [pair[0] + 1, pair[side] + 1]);
        Some(Stretch { file, line: ours as u32, is_rewritten: theirs != line as usize })
    }

    /// The things of both sides in each stretch, in their order.
    pub fn group<'t, T>(
        &self,
        things: [Vec<&'t T>; 2],
        position: impl Fn(&'t T) -> Option<&'t Position>,
    ) -> BTreeMap<Stretch, [Vec<&'t T>; 2]> {
        let mut groups = BTreeMap::<_, [Vec<_>; 2]>::new();
        for (side, things) in things.into_iter().enumerate() {
            for thing in things {
                if let Some(stretch) =
                    position(thing).and_then(|at| self.stretch(side, &at.file, at.line))
                {
                    groups.entry(stretch).or_default()[side].push(thing);
                }
            }
        }
        groups
    }

    /// `line 14`, which leads there. A place that only B has is written as B's, and leads nowhere.
    pub fn line(&self, side: usize, position: &Position) -> Piece {
        let Position { file, line, .. } = position;
        let name = |line: u32| match is_source(self.source, file) {
            true => format!("line {line}"),
            false => format!("{}:{line}", base_name(file)),
        };
        match self.stretch(side, file, *line) {
            Some(stretch) if side == 0 || !stretch.is_rewritten => {
                let line = if side == 0 { *line } else { stretch.line };
                let file = self.sources[stretch.file].name.clone();
                Piece::Source(Position { file, line, column: position.column }, name(line))
            }
            _ => format!("{} of B", name(*line)).into(),
        }
    }
}
