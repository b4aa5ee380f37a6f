//! What each call of a function did in a run of the interpreter.
//!
//! A slot is known by the object that was really accessed, whichever operation did it. So one that
//! is taken for a variable, and is reached in another way, shows up.

use std::collections::HashMap;
use std::rc::Rc;

use cutaway_core::formats::Module;
use cutaway_core::graph::Node;
use cutaway_core::interpreter::{Limits, Machine, Outcome, Start};
use cutaway_core::ir::Op;
use cutaway_core::program::{Definition, ObjectId, Word};
use cutaway_core::text::Span;
use cutaway_core::textbook::{Procedure, Variable, VariableKind};

/// One thing that a call did.
#[derive(Clone, Copy, Debug)]
pub enum Event {
    /// Control came to the start of a block.
    Enter(Node),
    /// It came to the end. The phis of the next block read their operands after this.
    Leave(Node),
    /// What is written here read a variable.
    Read(Variable, Span),
    /// It wrote one.
    Write(Variable, Span),
    /// An operation had a result, with these lowest bits unless it is undefined or poison.
    Result(Op, Option<u64>),
}

/// The events of one call.
pub type Call = Vec<Event>;

struct Frame {
    function: usize,
    /// Its place among the calls of that function.
    call: usize,
    node: Option<Node>,
    slots: HashMap<ObjectId, Variable>,
}

struct Tracer<'a> {
    procedures: &'a [(&'a str, Procedure)],
    /// The function, the block and the operation at each span.
    places: HashMap<Span, (usize, Node, Op)>,
    definitions: HashMap<Span, &'a Definition>,
    stack: Vec<Frame>,
    calls: Vec<Vec<Call>>,
}

/// Runs `main` to its end, and gives the calls of each function.
pub fn trace(module: &dyn Module, procedures: &[(&str, Procedure)]) -> Vec<Vec<Call>> {
    let main = procedures.iter().position(|it| it.0 == "main").unwrap();
    let program = Rc::new(module.program(main).unwrap());
    let start = Start::filled(&program, &[], None, Limits::INTERACTIVE);
    let mut machine = Machine::new(program.clone(), &start).unwrap();
    let bodies = program.routines.values().filter_map(|it| it.body.as_ref());
    let places = procedures.iter().enumerate().flat_map(|(function, (_, procedure))| {
        procedure
            .statements()
            .filter_map(move |(node, it)| Some((it.span, (function, node, it.op?))))
    });
    let mut tracer = Tracer {
        procedures,
        places: places.collect(),
        definitions: bodies.flat_map(|it| &it.definitions).map(|it| (it.span, it)).collect(),
        stack: Vec::new(),
        calls: vec![Vec::new(); procedures.len()],
    };
    let mut depth = machine.threads()[0].calls().count();
    while machine.advance() {
        tracer.step(&machine, depth);
        depth = machine.threads()[0].calls().count();
    }
    let outcome = &machine.ending().unwrap().outcome;
    assert!(
        matches!(outcome, Outcome::Returned | Outcome::Exited(_)),
        "{outcome:?}: {}",
        program.span(machine.last().unwrap()).of(module.text())
    );
    tracer.calls
}

impl Tracer<'_> {
    /// Records the last step, which was taken with so many calls open.
    fn step(&mut self, machine: &Machine, depth: usize) {
        let span = machine.program().span(machine.last().unwrap());
        let (function, node, op) = self.places[&span];
        let procedure = &self.procedures[function].1;
        let (ir, block) = (&procedure.code.ir, procedure.blocks[node].block);
        let is_first = ir.ops(block).next() == Some(op);
        if is_first && node == 0 {
            self.open(function, depth);
        }
        self.stack.truncate(depth);
        let frame = self.stack.last_mut().unwrap();
        let events = &mut self.calls[function][frame.call];

        let values = |values: Vec<_>| {
            let values = values.into_iter().filter(|_| procedure.kind == VariableKind::Values);
            values.filter_map(|value| procedure.variable(value))
        };
        if is_first {
            if let Some(last) = frame.node.replace(node) {
                let incoming = ir.ops(block).filter_map(|op| procedure.code.phi(op)).flatten();
                let taken = incoming.filter(|it| it.0 == procedure.blocks[last].block);
                events
                    .extend(values(taken.map(|it| it.1).collect()).map(|it| Event::Read(it, span)));
            }
            events.push(Event::Enter(node));
            let label = ir.block_span(block);
            events.extend(values(ir.arguments(block).to_vec()).map(|it| Event::Write(it, label)));
        }
        if procedure.code.phi(op).is_none() {
            events.extend(values(ir.operands(op).collect()).map(|it| Event::Read(it, span)));
        }
        events.extend(values(ir.results(op).to_vec()).map(|it| Event::Write(it, span)));
        if let Some(word) = result(machine, depth, self.definitions.get(&span)) {
            events.push(Event::Result(op, (!word.mark.is_tainted()).then_some(word.bits)));
            let slot = ir.result(op).filter(|_| procedure.kind == VariableKind::Slots);
            frame.slots.extend(word.mark.object().zip(slot.and_then(|it| procedure.variable(it))));
        }
        if procedure.code.is_terminator(op) {
            events.push(Event::Leave(node));
        }
        for access in machine.accesses() {
            for owner in &self.stack {
                let event = if access.writes { Event::Write } else { Event::Read };
                let slot = owner.slots.get(&access.object);
                self.calls[owner.function][owner.call].extend(slot.map(|&it| event(it, span)));
            }
        }
    }

    /// Starts a call. Constructors run inside a `main` that has not started, which waits in a place.
    fn open(&mut self, function: usize, depth: usize) {
        let call = self.calls[function].len();
        let frame = || Frame { function, call, node: None, slots: HashMap::new() };
        self.stack.truncate(depth - 1);
        self.stack.resize_with(depth, frame);
        self.calls[function].push(Call::new());
    }
}

/// The first word of an operation's result, unless it has none or is a call that has yet to return.
fn result(machine: &Machine, depth: usize, definition: Option<&&Definition>) -> Option<Word> {
    let mut calls = machine.threads()[0].calls().skip(depth - 1);
    let own = calls.next().filter(|_| calls.next().is_none())?;
    own.value(definition?)?.first().copied()
}
