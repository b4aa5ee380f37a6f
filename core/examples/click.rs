//! `click FILE LINE` makes the requests of the page for a click on the operation that starts that
//! line, and prints the seconds that they take. `cargo xtask bench growth` runs it.

use std::error::Error;
use std::io::Write;
use std::time::Instant;

use cutaway_core::formats;
use cutaway_core::session::graph::ComputeOverlay;
use cutaway_core::session::{Inspect, Open, Request, Session};
use cutaway_core::text::Lines;
use cutaway_core::view::function::FunctionState;
use cutaway_core::view::selection::Selection;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().collect();
    let [_, file, line] = &arguments[..] else { return Err("usage: click FILE LINE".into()) };
    let text = std::fs::read_to_string(file)?;
    let line = Lines::new(&text).span(line.parse()?).ok_or("there is no such line")?;
    let module = formats::open(text.clone().into()).map_err(|_| "the file cannot be read")?;
    let state = FunctionState::read(&*module, 0, None).ok_or("there is no function")?;
    let selection = Selection { first: state.span_around(line.start), second: None };

    let mut session = Session::default();
    Open { text, ..Open::default() }.answer(&mut session)?;
    let start = Instant::now();
    let inspection = Inspect { selection, ..Inspect::default() }.answer(&mut session);
    let switches = ["graph.values", "graph.dominators"].map(|key| (key.to_owned(), true)).into();
    ComputeOverlay { selection, switches, ..ComputeOverlay::default() }.answer(&mut session);
    let seconds = start.elapsed().as_secs_f64();
    if !inspection.about_memory {
        return Err("that line has no access to memory".into());
    }
    Ok(writeln!(std::io::stdout(), "{seconds}")?)
}
