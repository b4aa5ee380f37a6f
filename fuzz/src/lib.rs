//! What every fuzz target does with an input: all that the CLI and the page would.

use std::rc::Rc;

use cutaway_core::analysis::alias::Switches;
use cutaway_core::analysis::verify;
use cutaway_core::formats::Module;
use cutaway_core::formats::spirv::SpirvModule;
use cutaway_core::interpreter::gpu::Monitor;
use cutaway_core::interpreter::{Limits, Machine, Start};
use cutaway_core::session::{Inspect, ModuleOverview, Open, Request, Session};
use cutaway_core::view::ending::Narrator;
use cutaway_core::view::function::FunctionState;
use cutaway_core::view::graph::{CallGraph, FunctionContext, Options, inspect};
use cutaway_core::view::memory;
use cutaway_core::view::selection::Target;
use cutaway_core::workspace::Encoding;
use cutaway_core::{edit, facts, formats};

const LIMITS: Limits = Limits { steps: 500, memory: 1 << 20, output: 1 << 12 };

/// Reads and analyses `bytes`. Then runs and draws the first function, and explains and edits some of it.
pub fn exercise(bytes: Vec<u8>) {
    // Another length picks other rows, so that all are reached although each run is short.
    let pick = bytes.len();
    let Ok(module) = formats::open(bytes) else { return };
    for diagnostic in facts::of_module(&*module).diagnostics {
        assert!(module.text().get(diagnostic.span.range()).is_some(), "{diagnostic:?} is nowhere");
    }
    run(&*module);
    let Some(state) = FunctionState::read(&*module, 0, None) else { return };
    let context = FunctionContext { module: &*module, state: &state };
    let scene = context.draw(&Options::default(), &mut CallGraph::default());
    verify(&state.function);
    let all = state.targets();
    let some: Vec<_> = all.iter().cycle().skip(pick % all.len().max(1)).take(6).copied().collect();
    for &[other, target] in some.array_windows() {
        let (first, second) = (state.span(target), state.span(other));
        inspect::sections(context, first, Some(second));
        memory::explain(context, Switches::default(), [first, second].into_iter().collect());
        scene.route(&memory::arrows(context, Switches::default(), Some(first), false), Some(first));
        let edits = match target {
            Target::Op(op) => edit::of_op(&*module, &state.function, op, other.op()),
            Target::Block(block) => edit::of_block(&*module, &state.function, block),
        };
        for edit in edits {
            assert!(edit.apply(module.text()).is_some(), "{edit:?} does not fit its own text");
        }
    }
}

/// Runs the first function with the arguments that are suggested for it, and says how that ended.
fn run(module: &dyn Module) {
    let Some(program) = module.program(0) else { return };
    let start = Start::filled(&program, &[], None, LIMITS);
    let Ok(mut machine) = Machine::new(Rc::new(program), &start) else { return };
    let mut monitor = Monitor::default();
    while machine.advance() {
        monitor.observe(&machine);
    }
    let narrator = Narrator { machine: &machine, text: module.text() };
    narrator.result();
    narrator.ending(machine.ending().expect("a run that takes no step has ended"));
}

/// The same as [`exercise`], then all that is said of SPIR-V alone. Other formats are left to their own targets.
pub fn exercise_spirv(bytes: Vec<u8>) {
    if formats::spirv::input::Input::recognise(&bytes).is_none() {
        return;
    }
    exercise(bytes.clone());
    let (text, encoding) = Encoding::encode(bytes);
    let mut session = Session::default();
    _ = Open { text, encoding, ..Open::default() }.answer(&mut session);
    ModuleOverview.answer(&mut session);
    let Some(module) = session.module().and_then(|module| module.downcast::<SpirvModule>()) else {
        return;
    };
    let count = module.program().instructions().len();
    let spans: Vec<_> = (0..count).step_by(1 + count / 8).map(|at| Some(module.span(at))).collect();
    for span in spans.into_iter().chain([None]) {
        Inspect { selection: span.into_iter().collect(), ..Inspect::default() }
            .answer(&mut session);
    }
}
