//! What came out otherwise on the two sides of a comparison, from the compiler's report on each.

mod loops;
mod operations;
mod places;
mod remarks;
#[cfg(test)]
mod tests;

use serde::{Deserialize, Serialize};

use self::places::Alignment;
pub use self::places::SourcePair;
use crate::advice::Report;
use crate::prose;
use crate::view::panel::{Prose, Section, paragraphs};

/// How many differences the headline has.
const IN_HEADLINE: usize = 2;
const NAMES: [&str; 2] = ["A", "B"];

/// One side of a comparison.
#[derive(Clone, Copy)]
pub struct ReportedSide<'a> {
    /// The report on its file.
    pub report: &'a Report,
    /// The symbol of its function.
    pub function: &'a str,
}

/// What both sides' reports tell of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Coverage {
    /// In some languages a report has only the optimiser's remarks.
    Remarks,
    /// GCC's reports have no answers about calls, loads or bounds checks.
    Loops,
    /// All that a report can have.
    LoopsAndOperations,
}

/// How the two sides came out.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Outcomes {
    /// What matters most, in a sentence or two. It is empty if the reports do not tell.
    pub headline: Prose,
    /// Every difference, and both sides' remarks.
    pub sections: Vec<Section>,
}

/// One thing that the compiler did otherwise.
struct Difference {
    sentence: Prose,
    /// Whether it is in the function that is compared.
    is_here: bool,
}

/// Compares two reports. `sources` are the user's files, of which `source` is in the editor.
pub fn compare(
    sides: [ReportedSide; 2],
    sources: &[SourcePair],
    source: Option<&str>,
    coverage: Coverage,
) -> Outcomes {
    let alignment = Alignment::new(sources, source);
    let mut differences = loops::differences(sides, &alignment, coverage);
    if coverage != Coverage::Loops {
        differences.extend(operations::differences(sides, &alignment));
    }
    let (here, elsewhere): (Vec<_>, Vec<_>) = differences.into_iter().partition(|it| it.is_here);
    let [here, elsewhere] =
        [here, elsewhere].map(|all| Vec::from_iter(all.into_iter().map(|it| it.sentence)));

    let is_whole = sides.iter().all(|side| side.report.caveats.is_empty());
    let headline =
        headline(&here, elsewhere.len(), if is_whole { coverage } else { Coverage::Remarks });
    let here = if here.len() > IN_HEADLINE { here } else { Vec::new() };
    let lists = [
        ("Outcomes that differ", here),
        ("Elsewhere in the file", elsewhere),
        ("Remarks of A and B", remarks::side_by_side(sides, &alignment)),
    ];
    let lists = lists.into_iter().filter(|(_, rows)| !rows.is_empty());
    let sections = lists.map(|(title, rows)| Section::new(title, paragraphs(rows))).collect();
    Outcomes { headline, sections }
}

fn headline(here: &[Prose], elsewhere: usize, coverage: Coverage) -> Prose {
    let first = here.iter().take(IN_HEADLINE).flat_map(|sentence| prose![" ", sentence.clone()].0);
    let first = Prose(first.skip(1).collect());
    let same = match coverage {
        Coverage::Loops => "This function's loops have the same verdicts",
        _ => "This function's loops, calls and bounds checks come out the same",
    };
    match (here.len(), elsewhere) {
        (0, _) if coverage == Coverage::Remarks => Prose::default(),
        (0, 0) => format!("{same}.").into(),
        (0, _) => format!("{same}. The inspector lists what differs elsewhere in the file.").into(),
        (..=IN_HEADLINE, _) => first,
        (all, _) => prose![first, format!(" The inspector lists all {all} differences.")],
    }
}
