//! What the vectoriser made of each loop that it looked at.
//!
//! It analyses a loop once for each size of vector, the preferred size first, and chooses among the
//! analyses that succeed. If none does, it reports why the last failed, which is as a rule only that
//! the smallest vectors hold nothing. The reason that matters is that of the first.

use super::records::{Record, RecordKind};

pub const PASS: &str = "vect";

/// The records about one copy of one loop. The first has the loop's place.
#[derive(Clone, Copy)]
pub struct LoopAnalysis<'a>(pub &'a [Record]);

/// How a loop was vectorised.
pub struct Vectorization {
    /// How many of its iterations one of the new loop does, if the records say.
    pub factor: Option<u32>,
    /// The size of its vectors, unless the machine decides it.
    pub bytes: Option<u32>,
    pub is_checked: bool,
    /// Whether the last iterations are done with shorter vectors.
    pub has_vector_epilogue: bool,
    /// Whether a sum's terms are added one by one, to keep their order.
    pub reduces_in_order: bool,
}

pub fn analyses(records: &[Record]) -> impl Iterator<Item = LoopAnalysis<'_>> {
    let starts =
        |record: &Record| record.pass == PASS && record.message.contains("analyze_loop_nest");
    let runs = records.chunk_by(move |last, next| {
        !starts(next) && (&last.pass, &last.function) == (&next.pass, &next.function)
    });
    runs.filter(move |run| starts(&run[0])).map(LoopAnalysis)
}

impl<'a> LoopAnalysis<'a> {
    pub fn heading(self) -> &'a Record {
        &self.0[0]
    }

    pub fn vectorization(self) -> Option<Vectorization> {
        let done = || self.0.iter().filter(|record| record.kind == RecordKind::Success);
        let mut loops = done().filter(|record| record.message.contains("loop vectorized"));
        let main = &loops.next()?.message;
        Some(Vectorization {
            factor: number_after("unroll factor ", main).or_else(|| self.chosen_factor()),
            bytes: number_after("using ", main),
            is_checked: done().any(|record| record.message.contains("possible aliasing")),
            has_vector_epilogue: loops.next().is_some(),
            reduces_in_order: self.0.iter().any(|record| record.message.contains("fold-left")),
        })
    }

    /// Before GCC 15, only the notes of the analysis that was chosen have the factor.
    fn chosen_factor(self) -> Option<u32> {
        let mode = |prefix| self.0.iter().find_map(|record| record.message.strip_prefix(prefix));
        let success = format!(
            "***** Analysis succeeded with vector mode {}",
            mode("***** Choosing vector mode ")?
        );
        let end = self.0.iter().position(|record| record.message == success)?;
        self.0[..end].iter().rev().find_map(|record| {
            ["vectorization_factor = ", "vectorization factor = ", "vectorization factor to "]
                .into_iter()
                .find_map(|words| number_after(words, &record.message))
        })
    }

    /// What went wrong with the preferred size of vector, the last thing first; and then what GCC
    /// gives as its reason.
    pub fn failures(self) -> impl Iterator<Item = &'a Record> {
        let end =
            self.0.iter().position(|record| record.message.contains("failed with vector mode"));
        let first = self.0[..end.unwrap_or(self.0.len())].iter().rev().filter(|it| it.is_detail);
        let reported = self.0.iter().filter(|record| !record.is_detail);
        first.chain(reported).filter(|record| record.kind == RecordKind::Failure)
    }
}

/// A number that depends on the length of the machine's vectors is written as `[4,4]`.
pub fn number_after(words: &str, message: &str) -> Option<u32> {
    let rest = message.split_once(words)?.1.trim_start_matches('[');
    rest.split(|it: char| !it.is_ascii_digit()).next()?.parse().ok()
}
