//! LLVM's own words for a value and for a loop, with all that a [`Scev`](super::Scev) leaves out.

/// What is printed of one instruction.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct PrintedValue {
    /// Its formula.
    pub formula: String,
    /// Its unsigned range, from the first number up to the second, unless that is every value. It
    /// may wrap around, and both are written as signed numbers.
    pub unsigned: Option<(i128, i128)>,
    /// The same for its signed range.
    pub signed: Option<(i128, i128)>,
    /// Whether it is in a loop.
    pub is_in_loop: bool,
    /// The formula of its value in that loop's last iteration, if that is known.
    pub exit: Option<String>,
}

/// The formulas of how often a loop goes back to its header.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct PrintedCounts {
    /// Exactly.
    pub exact: Option<String>,
    /// At most.
    pub at_most: Option<String>,
}

impl PrintedValue {
    /// Reads `FORMULA U: RANGE S: RANGE`, and in a loop `Exits: FORMULA`, between tabs.
    pub(super) fn read(line: &str) -> Self {
        let mut fields = line.split("\t\t");
        let first = fields.next().unwrap_or_default();
        let (formula, ranges) = first.split_once(" U: ").unwrap_or((first, ""));
        let (unsigned, signed) = ranges.split_once(" S: ").unwrap_or_default();
        let exit = fields.find_map(|field| field.strip_prefix("Exits: "));
        Self {
            formula: formula.to_owned(),
            unsigned: range(unsigned),
            signed: range(signed),
            is_in_loop: exit.is_some(),
            exit: exit.filter(|&exit| exit != "<<Unknown>>").map(str::to_owned),
        }
    }
}

fn range(text: &str) -> Option<(i128, i128)> {
    let (lower, upper) = text.strip_prefix('[')?.split_once(')')?.0.split_once(',')?;
    Some((lower.parse().ok()?, upper.parse().ok()?))
}
