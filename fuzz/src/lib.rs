//! What every fuzz target does with an input: all that the CLI and the page would.

use cutaway_core::analysis::alias::Switches;
use cutaway_core::view::graph::{CallGraph, Material, Options};
use cutaway_core::view::memory;
use cutaway_core::view::session::Subject;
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
