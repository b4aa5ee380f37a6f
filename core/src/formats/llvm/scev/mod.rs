//! What LLVM's scalar evolution analysis prints, as `opt -passes='print<scalar-evolution>'` does.

mod expression;
mod parser;
mod printed;

pub use self::expression::{Operator, Scev};
use self::parser::Cursor;
pub use self::printed::{PrintedCounts, PrintedValue};

/// What the analysis says of one function.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Evolution {
    /// Each instruction that gives an integer or a pointer, in order, by the name of its result.
    /// One whose formula cannot be read has none.
    pub values: Vec<(String, Option<Scev>)>,
    /// LLVM's own words for each of `values`.
    pub printed: Vec<PrintedValue>,
    /// Each loop.
    pub loops: Vec<LoopCounts>,
}

/// How often a loop goes back to its header, which is once less than its header runs.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct LoopCounts {
    /// The name of its header, without its sigil.
    pub header: String,
    /// Exactly, if that is known before the loop starts.
    pub exact: Option<Scev>,
    /// At most, if that is known as a formula.
    pub at_most: Option<Scev>,
    /// If several blocks leave the loop: each one's name, and the count at which it would.
    pub exits: Vec<(String, Option<Scev>)>,
    /// LLVM's own words for `exact` and `at_most`.
    pub printed: PrintedCounts,
}

impl Evolution {
    /// The name of the function whose part of a report starts at this line.
    pub fn heading(line: &str) -> Option<&str> {
        line.strip_prefix("Printing analysis 'Scalar Evolution Analysis' for function '")?
            .strip_suffix("':")
    }

    /// Reads the lines that follow a [heading](Self::heading).
    pub fn read<'a>(lines: impl IntoIterator<Item = &'a str>) -> Self {
        let (mut evolution, mut instruction) = (Self::default(), None);
        for line in lines {
            if let Some(formula) = line.strip_prefix("  -->  ") {
                let Some(name) = instruction.take() else { continue };
                evolution.values.push((name, Scev::read_with_masks(formula)));
                evolution.printed.push(PrintedValue::read(formula));
            } else if let Some(rest) = line.strip_prefix("  ").filter(|it| it.starts_with('%')) {
                instruction = Cursor(rest).name().map(str::to_owned);
            } else if let Some(rest) = line.strip_prefix("Loop ") {
                evolution.read_count(rest);
            } else if let Some(rest) = line.strip_prefix("  exit count for ")
                && let Some((block, count)) = rest.rsplit_once(": ")
                && let Some(counts) = evolution.loops.last_mut()
            {
                counts.exits.push((block.to_owned(), Scev::read_count(count)));
            }
        }
        evolution
    }

    fn read_count(&mut self, line: &str) -> Option<()> {
        let mut cursor = Cursor(line);
        let header = super::plain(&cursor.name()?[1..]);
        if self.loops.last().is_none_or(|counts| counts.header != header) {
            self.loops.push(LoopCounts { header, ..LoopCounts::default() });
        }
        let counts = self.loops.last_mut()?;
        cursor.eat(": ");
        cursor.eat("<multiple exits> ");
        if cursor.eat("backedge-taken count is ") {
            counts.exact = Scev::read_count(cursor.0);
            counts.printed.exact = Some(cursor.0.trim_end().to_owned());
        } else if cursor.eat("symbolic max backedge-taken count is ") {
            counts.at_most = Scev::read_count(cursor.0);
            let formula = cursor.0.split(", actual taken count").next()?;
            counts.printed.at_most = Some(formula.trim_end().to_owned());
        }
        Some(())
    }

    /// The counts of the loop with this header.
    pub fn counts(&self, header: &str) -> Option<&LoopCounts> {
        self.loops.iter().find(|counts| counts.header == header)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(printed: &str, expected: &str) {
        assert_eq!(Scev::read(printed).map(|it| it.to_string()).unwrap_or_default(), expected);
    }

    #[test]
    fn a_formula_is_written_as_people_write_it() {
        check("(-1 + (zext i32 (-1 + %n) to i64))<nsw> U: full-set", "(%n - 1) - 1");
        check("((-4 + (-1 * (ptrtoint ptr %a to i64)) + %b) /u 4)", "(%b - %a - 4) / 4");
        check("{(4 + @\"a b\"),+,4}<nuw><%for.body>", "{@\"a b\" + 4,+,4}<%for.body>");
        check("(1 smax (%a umin_seq %b))", "max(1, min(%a, %b))");
        check("i64 511", "511");
        check("***COULDNOTCOMPUTE***", "");
        check(&"(".repeat(100_000), "");
    }

    #[test]
    fn a_conversion_that_drops_bits_can_be_read_as_a_mask() {
        let masked = |printed| Scev::read_with_masks(printed).map(|it| it.to_string());
        assert_eq!(masked("(-1 + (zext i3 (trunc i32 %n to i3) to i64))").unwrap(), "(%n & 7) - 1");
        assert_eq!(masked("(zext i8 (-1 + %n) to i32)").unwrap(), "(%n - 1) & 255");
        assert_eq!(masked("(zext i8 %n to i32)").unwrap(), "%n");
        assert_eq!(masked("i8 -2").unwrap(), "254");
        assert_eq!(masked("(sext i8 (1 + %n) to i32)"), None);
    }

    #[test]
    fn a_count_of_a_few_bits_is_never_negative() {
        let count = |printed| Scev::read_count(printed).unwrap().to_string();
        assert_eq!(count("(-1 + (-1 * (trunc i64 %p to i3)))"), "(-%p - 1) & 7");
        assert_eq!(count("(-1 + (zext i3 (trunc i32 %n to i3) to i64))"), "(%n & 7) - 1");
    }

    #[test]
    fn only_a_division_without_a_remainder_is_carried_out() {
        let divided = |printed| Scev::read(printed).unwrap().divided_out().map(|it| it.to_string());
        assert_eq!(divided("((-4 + (4 * %n)) /u 4)").unwrap(), "%n - 1");
        assert_eq!(divided("((-2 + (4 * %n)) /u 4)"), None);
        assert_eq!(divided("((-4 + %n) /u 4)"), None);
    }

    #[test]
    fn like_terms_cancel() {
        let [a, b] = ["{(8 + (4 * %n) + %p),+,4}<%l>", "{(%p + (4 * (1 + %n))),+,4}<%l>"];
        let [a, b] = [a, b].map(|it| Scev::read(it).unwrap());
        assert_eq!(a.plus(-1, &b), Some(Scev::Constant(4)));
    }
}
