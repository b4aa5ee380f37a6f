//! How the editors of the Assembly view mark their lines.

use std::collections::HashMap;

use cutaway_core::text::Span;
use cutaway_core::view::assembly::text::{BAND_COLOURS, ListedCode};
use cutaway_core::workspace::View;
use serde::Serialize;

use super::State;

/// The band and the tag of one line of an editor.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Band {
    /// From 1.
    pub line: u32,
    /// The line of the source that it comes from, and that line's colour.
    pub origin: Option<(u32, usize)>,
    /// What an overlay says of it, and the class of that mark.
    pub tag: Option<(String, &'static str)>,
}

/// One of the Assembly view's two texts.
#[derive(Clone, Copy, PartialEq)]
pub enum AssemblyPane {
    Ir,
    Assembly,
}

impl State {
    pub fn listed_code(&self, pane: AssemblyPane) -> Option<&ListedCode> {
        let text = self.assembly_text().ok()?;
        match pane {
            AssemblyPane::Ir => text.ir.as_ref(),
            AssemblyPane::Assembly => Some(&text.code),
        }
    }

    /// The bands of the lines of the editor's file that have instructions.
    pub fn source_bands(&self) -> Vec<Band> {
        let is_banded = self.view() == View::Assembly
            && !self.draws_assembly()
            && self.document.input.language.needs_compiler();
        let (true, Ok(text), Some(lines)) =
            (is_banded, self.assembly_text(), self.lines_since_compile())
        else {
            return Vec::new();
        };
        let band = |&line: &u32| {
            Some(Band { line: lines.map(line)?, origin: self.coloured(line), tag: None })
        };
        text.source_lines.iter().filter_map(band).collect()
    }

    pub fn bands(&self, pane: AssemblyPane) -> Vec<Band> {
        let annotations =
            self.screen.answers.annotations.iter().filter(|_| pane == AssemblyPane::Assembly);
        let marks = annotations.flat_map(|it| &it.marks).filter(|mark| !mark.tag.is_empty());
        let marks = HashMap::<_, _>::from_iter(marks.map(|mark| (mark.span, mark)));
        let lines = self.listed_code(pane).into_iter().flat_map(|code| &code.lines).zip(1..);
        let bands = lines.map(|(listed, line)| Band {
            line,
            origin: listed.origin.and_then(|origin| self.coloured(origin)),
            tag: listed
                .span
                .and_then(|it| marks.get(&it))
                .map(|it| (it.tag.clone(), it.shade.class())),
        });
        bands.filter(|band| band.origin.is_some() || band.tag.is_some()).collect()
    }

    /// The lines of a text that are selected, and the others that come from the same source line.
    pub fn listed_marks(&self, pane: AssemblyPane) -> [Vec<u32>; 2] {
        let lines = |code: &ListedCode, spans: &[Span]| {
            let numbered = code.lines.iter().zip(1..);
            let chosen =
                numbered.filter(|(line, _)| line.span.is_some_and(|it| spans.contains(&it)));
            Vec::from_iter(chosen.map(|(line, number)| (number, line.origin)))
        };
        let of = |pane| {
            let selection = match pane {
                AssemblyPane::Ir => self.held_selection(),
                AssemblyPane::Assembly => self.screen.selection,
            };
            self.listed_code(pane)
                .map(|code| lines(code, selection.first.as_slice()))
                .unwrap_or_default()
        };
        // Where one side has nothing at the selection's place, the other still tells its line.
        let chosen = [of(AssemblyPane::Assembly), of(AssemblyPane::Ir)];
        let origin = chosen.iter().flatten().find_map(|&(_, origin)| origin);
        let all = self.listed_code(pane).into_iter().flat_map(|code| &code.lines).zip(1..);
        let echoes = all.filter(|(line, _)| origin.is_some() && line.origin == origin);
        let own = &chosen[usize::from(pane == AssemblyPane::Ir)];
        [own.iter().map(|it| it.0).collect(), echoes.map(|it| it.1).collect()]
    }

    /// A line of the source with its colour, if it has instructions.
    fn coloured(&self, line: u32) -> Option<(u32, usize)> {
        let place = self.assembly_text().ok()?.origins.binary_search(&line).ok()?;
        Some((line, place % BAND_COLOURS))
    }
}
