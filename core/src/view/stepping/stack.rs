//! The open calls, and what the program has printed.

use super::StepContext;
use crate::interpreter::Activation;
use crate::program::RoutineId;
use crate::prose;
use crate::view::names;
use crate::view::panel::{Item, Piece, Section, code, count, line};

/// The most calls that are listed, innermost first.
const MOST_CALLS: usize = 12;
/// The most bytes of each stream that are shown, from its end.
const MOST_OUTPUT: usize = 4 << 10;

impl StepContext<'_> {
    /// A function's name, as a link that turns to it.
    pub(super) fn function_link(&self, routine: RoutineId) -> Piece {
        let routine = &self.program().routines[routine];
        let name = names::short_name(&routine.name).into_owned();
        let mut symbols = self.function.module.symbols().iter();
        match symbols.position(|it| it.name == routine.name && self.can_be_shown(it.span)) {
            Some(index) => Piece::Function(index, name),
            None => code(name),
        }
    }

    pub(super) fn calls(&self) -> Option<Section> {
        let row = |call: Activation| {
            let place = call.call.map(|site| prose![" at ", self.operation(site)]);
            line(prose![self.function_link(call.routine), place.unwrap_or_default()])
        };
        let mut items = Vec::from_iter(self.thread().calls().rev().take(MOST_CALLS).map(row));
        let outer = self.thread().calls().count() - items.len();
        items.extend(
            (outer > 0)
                .then(|| Item::Aside(format!("inside {}", count(outer, "more call")).into())),
        );
        (!items.is_empty()).then(|| Section::new("Call stack", items))
    }

    pub(super) fn output(&self) -> impl Iterator<Item = Section> {
        let streams = ["Output", "Standard error"].into_iter().zip(self.after.output());
        streams.filter(|(_, bytes)| !bytes.is_empty()).map(|(title, bytes)| {
            let (earlier, shown) = bytes.split_at(bytes.len().saturating_sub(MOST_OUTPUT));
            let cut = (!earlier.is_empty())
                .then(|| Item::Aside(format!("After {}:", count(earlier.len(), "byte")).into()));
            Section::new(
                title,
                cut.into_iter().chain([Item::Listing(String::from_utf8_lossy(shown).into_owned())]),
            )
        })
    }
}
