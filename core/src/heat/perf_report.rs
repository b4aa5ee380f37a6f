//! Reads what `perf report --stdio` prints: a table whose columns are the user's choice.
//!
//! ```text
//! # Overhead  Symbol    Source:Line
//! # ........  ........  ...........
//!     86.55%  [.] work  mix.h:3
//! ```

use rustc_hash::FxHashMap;

use super::{Sample, SourceLine};

/// The weight of 100%.
pub(super) const WHOLE: u64 = 10_000;

/// The titles of the first column. With the second, a row's own share is in the next one.
const OVERHEAD: &str = "Overhead";
const CHILDREN: &str = "Children";

/// Whether a text starts as such a table does.
pub(super) fn is_in(text: &str) -> bool {
    let is_row = |line| Table::default().row(line).is_some_and(|it| !it.stack.is_empty());
    text.lines().any(|line| Table::read(line).is_some() || is_row(line))
}

/// The rows of the first table, which is that of the first event.
pub(super) fn samples(text: &str) -> Vec<Sample> {
    let (mut table, mut samples) = (Table::default(), Vec::new());
    for line in text.lines() {
        match Table::read(line) {
            Some(_) if !samples.is_empty() => break,
            Some(announced) => table = announced,
            None if line.starts_with("# ..") => {
                table.last_width = line.split_whitespace().last().map(str::len);
            }
            None => samples.extend(table.row(line)),
        }
    }
    table.forget_cut_lines(&mut samples);
    samples
}

#[derive(Default)]
struct Table {
    /// Whether its first figure includes the callees. Without titles, a second figure says so.
    has_children: Option<bool>,
    /// What `-t` has put between the columns.
    separator: Option<char>,
    /// The width of its last column.
    last_width: Option<usize>,
}

impl Table {
    /// Reads the line of titles.
    fn read(line: &str) -> Option<Self> {
        let titles = line.trim_start_matches('\u{feff}').strip_prefix('#')?.trim_start();
        let rest = titles.strip_prefix(OVERHEAD).or_else(|| titles.strip_prefix(CHILDREN))?;
        if !["Symbol", "Source:Line", "Shared Object"].iter().any(|title| rest.contains(title)) {
            return None;
        }
        let separator = rest.chars().next().filter(|next| !next.is_whitespace());
        Some(Self { has_children: Some(titles.starts_with(CHILDREN)), separator, last_width: None })
    }

    fn row(&self, line: &str) -> Option<Sample> {
        let cells = line.split(|it| it == '\t' || Some(it) == self.separator);
        let cells = cells.flat_map(|cell| cell.split("  ")).map(str::trim);
        let cells = Vec::from_iter(cells.filter(|cell| !cell.is_empty()));
        let figure = |cell: &str| cell.strip_suffix('%')?.replace(',', ".").parse::<f64>().ok();
        let figures = cells.iter().flat_map(|cell| cell.split(' ')).map_while(figure);
        let figures = Vec::from_iter(figures);
        let own = *figures.get(usize::from(self.has_children.unwrap_or(figures.len() > 1)))?;
        // A symbol follows a mark of whose code it is, such as `[.]` or `[k]`.
        let symbol =
            cells.iter().find_map(|cell| cell.strip_prefix('[')?.get(1..)?.strip_prefix("] "));
        Some(Sample {
            symbol: symbol.unwrap_or_default().to_owned(),
            offset: None,
            stack: Vec::from_iter(cells.iter().find_map(|cell| SourceLine::read(cell))),
            weight: (own.clamp(0.0, 100.0) / 100.0 * WHOLE as f64).round() as u64,
        })
    }

    /// `perf` sizes the column of lines before it has looked up that of a symbol with only one row.
    /// If such a line fills the column, it may have lost its last digits.
    fn forget_cut_lines(&self, samples: &mut [Sample]) {
        let mut rows = FxHashMap::<String, usize>::default();
        samples.iter().for_each(|sample| *rows.entry(sample.symbol.clone()).or_default() += 1);
        let width = |at: &SourceLine| format!("{}:{}", at.file, at.line).len();
        for sample in samples.iter_mut().filter(|it| !it.symbol.is_empty() && rows[&it.symbol] == 1)
        {
            sample.stack.retain(|at| Some(width(at)) != self.last_width);
        }
    }
}
