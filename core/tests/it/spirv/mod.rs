mod edits;
mod grammar;
mod inspector;
mod memory;
mod structure;
mod words;

use cutaway_core::session::{Inspect, Open, Request, Session};
use cutaway_core::text::Span;

fn session(text: &str) -> Session {
    let mut session = Session::default();
    Open { text: text.into(), ..Open::default() }.answer(&mut session).unwrap();
    session
}

/// What the inspector says of a selection in the first function.
fn inspect(text: &str, selected: Option<Span>) -> String {
    let request = Inspect { selection: selected.into_iter().collect(), ..Inspect::default() };
    request.answer(&mut session(text)).sections.iter().map(ToString::to_string).collect()
}
