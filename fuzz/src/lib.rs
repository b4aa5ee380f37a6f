//! What every fuzz target does with an input: all that the CLI and the page would.

use cutaway_core::formats::spirv::SpirvModule;
use cutaway_core::analysis::alias::Switches;
use cutaway_core::view::graph::{CallGraph, Material, Options};
use cutaway_core::view::memory;
use cutaway_core::view::session::{Inspect, Open, Request, Session, Subject};
use cutaway_core::view::spirv::Overview;
use cutaway_core::workspace::Encoding;
use cutaway_core::{facts, formats};

/// Reads and analyses `bytes`, then draws and explains the first function.
pub fn exercise(bytes: Vec<u8>) {
    let Ok(module) = formats::open(bytes) else { return };
    for diagnostic in facts::of_module(&*module).diagnostics {
        assert!(module.text().get(diagnostic.span.range()).is_some(), "{diagnostic:?} is nowhere");
    }
    let Some(subject) = Subject::read(&*module, 0, None) else { return };
    let material = Material { module: &*module, subject: &subject };
    material.draw(&Options::default(), &mut CallGraph::default());
    let spans: Vec<_> = subject.targets().iter().take(24).map(|&each| subject.span(each)).collect();
    for pair in spans.windows(2) {
        memory::explain(material, Switches::default(), pair.iter().rev().copied().collect());
    }
}

/// The same, then all that is said of SPIR-V alone. Other formats are left to their own targets.
pub fn exercise_spirv(bytes: Vec<u8>) {
    if formats::spirv::input::Input::recognise(&bytes).is_none() {
        return;
    }
    exercise(bytes.clone());
    let (text, encoding) = Encoding::encode(bytes);
    let mut session = Session::default();
    _ = Open { text, encoding, ..Open::default() }.answer(&mut session);
    Overview.answer(&mut session);
    let Some(module) = session.module().and_then(|module| module.downcast::<SpirvModule>()) else { return };
    let count = module.program().instructions().len();
    let spans: Vec<_> = (0..count).step_by(1 + count / 8).map(|at| Some(module.span(at))).collect();
    for span in spans.into_iter().chain([None]) {
        Inspect { selection: span.into_iter().collect(), ..Inspect::default() }
            .answer(&mut session);
    }
}
