//! Which lines of a source that has been edited are the lines that were compiled.

/// The lines at the start and at the end that two texts share. Those between have no counterpart.
#[derive(Clone, Copy, Debug)]
pub(crate) struct LineMap {
    head: u32,
    tail: u32,
    from_lines: u32,
    to_lines: u32,
}

impl LineMap {
    pub const IDENTITY: Self = Self { head: u32::MAX, tail: 0, from_lines: 0, to_lines: 0 };

    pub fn between(from: &str, to: &str) -> Self {
        let (from_lines, to_lines) = (from.lines().count(), to.lines().count());
        let head = from.lines().zip(to.lines()).take_while(|(a, b)| a == b).count();
        let ends = from.lines().rev().zip(to.lines().rev());
        let tail = ends.take_while(|(a, b)| a == b).take(from_lines.min(to_lines) - head).count();
        let [head, tail, from_lines, to_lines] =
            [head, tail, from_lines, to_lines].map(|count| count as u32);
        Self { head, tail, from_lines, to_lines }
    }

    pub fn reversed(self) -> Self {
        Self { from_lines: self.to_lines, to_lines: self.from_lines, ..self }
    }

    /// Lines count from 1.
    pub fn map(self, line: u32) -> Option<u32> {
        if line <= self.head {
            return Some(line);
        }
        let lines_after = self.from_lines.checked_sub(line)?;
        (lines_after < self.tail).then(|| self.to_lines - lines_after)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(from: &str, to: &str, expected: &[Option<u32>]) {
        let map = LineMap::between(from, to);
        assert_eq!(Vec::from_iter((1..=expected.len() as u32).map(|it| map.map(it))), expected);
    }

    #[test]
    fn a_line_follows_the_lines_that_are_added_or_removed_above_it() {
        check("a\nb\n", "x\ny\na\nb\n", &[Some(3), Some(4), None]);
        check("x\na\nb", "a\nb", &[None, Some(1), Some(2)]);
        check("a\na\n", "a\na\na\n", &[Some(1), Some(2)]);
    }

    #[test]
    fn a_changed_line_has_no_counterpart() {
        check("a\nb\nc\n", "a\nB\nc\n", &[Some(1), None, Some(3)]);
    }
}
