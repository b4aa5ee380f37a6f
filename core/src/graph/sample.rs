//! Made-up control flow of any size, for tests.
//!
//! The layout benchmark includes this file too, so it uses nothing else of the crate.

/// The successors in a structured function of `len` blocks, at least two: branches, loops and
/// switches, with `break`, `continue` and early returns if it `jumps`. The seed picks which.
pub fn function(len: usize, jumps: bool, seed: u64) -> Vec<Vec<usize>> {
    let last = len - 1;
    let mut writer =
        Writer { successors: vec![Vec::new(); len], work: Vec::new(), jumps, state: seed };
    writer.work.push(Statement { first: 0, len: last, next: last, escapes: [last; 3] });
    while let Some(statement) = writer.work.pop() {
        writer.refine(statement);
    }
    writer.successors
}

/// Consecutive blocks that are entered at the first, and go on to `next`.
#[derive(Clone, Copy)]
struct Statement {
    first: usize,
    len: usize,
    next: usize,
    /// Where `break`, `continue` and `return` lead.
    escapes: [usize; 3],
}

struct Writer {
    successors: Vec<Vec<usize>>,
    work: Vec<Statement>,
    jumps: bool,
    state: u64,
}

impl Writer {
    /// A number below `bound`, from a linear congruential generator.
    fn below(&mut self, bound: usize) -> usize {
        self.state = self.state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (self.state >> 33) as usize % bound
    }

    fn refine(&mut self, whole: Statement) {
        let Statement { first, len, next, escapes } = whole;
        let body = Statement { first: first + 1, len: len - 1, ..whole };
        if len == 1 {
            self.successors[first].push(next);
            if self.jumps && self.below(3) == 0 {
                let escape = escapes[self.below(3)];
                self.successors[first].push(escape);
            }
            return;
        }
        match self.below(12) {
            0 | 1 => {
                self.successors[first].push(next);
                self.branch(first, body, 1);
            }
            2 | 3 => self.branch(first, body, 2),
            4 => {
                let cases = 3 + self.below(8);
                self.branch(first, body, cases);
            }
            5 => {
                self.successors[first].push(next);
                let escapes = [next, first, escapes[2]];
                self.branch(first, Statement { next: first, escapes, ..body }, 1);
            }
            _ => {
                let cut = 1 + self.below(len - 1);
                self.work.push(Statement { len: cut, next: first + cut, ..whole });
                self.work.push(Statement { first: first + cut, len: len - cut, ..whole });
            }
        }
    }

    /// Shares `body` out among up to `arms` statements, each with an edge from `source`.
    fn branch(&mut self, source: usize, mut body: Statement, arms: usize) {
        for left in (1..=arms.min(body.len)).rev() {
            let len = if left == 1 { body.len } else { 1 + self.below(body.len / left) };
            self.successors[source].push(body.first);
            self.work.push(Statement { len, ..body });
            body = Statement { first: body.first + len, len: body.len - len, ..body };
        }
    }
}
