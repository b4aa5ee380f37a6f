//! Holds the memory dependences and the alias verdicts of a function against runs of it.

use std::collections::HashMap;
use std::rc::Rc;

use cutaway_core::analysis::alias::{Alias, Timing};
use cutaway_core::analysis::memdep::{Answer, Dependence, Dependences, MemoryDependence};
use cutaway_core::analysis::{Body, Cfg, flatten};
use cutaway_core::interpreter::{Access, Limits, Machine, Origin, Outcome, Start};
use cutaway_core::ir::meaning::Effect;
use cutaway_core::ir::{Code, Function, Op};
use cutaway_core::program::Program;
use cutaway_core::text::Span;

/// What the runs have shown.
#[derive(Default)]
pub struct Tally {
    pub faults: Vec<String>,
    /// How often a load had its value from its def.
    pub defs: usize,
    /// The pairs of accesses that are said not to alias, and did not.
    pub disjoint: usize,
}

/// One run of an operation, with all that it called.
struct Event {
    op: Op,
    /// The number of back edges that were taken before it.
    iteration: usize,
    accesses: Vec<Access>,
    /// The span of the operation that made the object of its first access.
    maker: Option<Span>,
}

impl Event {
    fn start(&self) -> Option<u64> {
        self.accesses.iter().map(|access| access.address).min()
    }

    /// Whether both touch a byte, in a way that `counts`.
    fn meets(&self, other: &Self, counts: impl Fn(&Access, &Access) -> bool) -> bool {
        let overlap = |a: &Access, b: &Access| {
            a.address < b.address + b.bytes && b.address < a.address + a.bytes
        };
        self.accesses.iter().any(|a| other.accesses.iter().any(|b| overlap(a, b) && counts(a, b)))
    }

    fn covers(&self, other: &Self) -> bool {
        let has = |byte| {
            self.accesses.iter().any(|it| (it.address..it.address + it.bytes).contains(&byte))
        };
        other.accesses.iter().flat_map(|it| it.address..it.address + it.bytes).all(has)
    }
}

pub fn judge(function: &Function, program: Program, runs: &[&[&str]], tally: &mut Tally) {
    let (function, program) = (flatten(function), Rc::new(program));
    let code = &*function.code;
    let (cfg, mut analysis) = (Cfg::new(&code.ir, function.body), MemoryDependence::default());
    let body = Body::new(&code.ir, &code.meaning, &cfg);
    let mut judge =
        Judge { code, body, analysis: analysis.on(body), verdicts: HashMap::new(), tally };
    for arguments in runs {
        let arguments = Vec::from_iter(arguments.iter().map(ToString::to_string));
        let start = Start::filled(&program, &arguments, None, Limits::INTERACTIVE);
        let events = judge.trace(Machine::new(Rc::clone(&program), &start).unwrap());
        for (place, event) in events.iter().enumerate() {
            if matches!(body.effect(event.op), Effect::Load(_) | Effect::Store(_)) {
                judge.dependences(event, &events[..place]);
                events[..place]
                    .iter()
                    .rev()
                    .take(NEIGHBOURS)
                    .for_each(|earlier| judge.aliasing(earlier, event));
            }
        }
    }
}

/// An access is compared with those among so many operations before it.
const NEIGHBOURS: usize = 100;

struct Judge<'a> {
    code: &'a Code,
    body: Body<'a>,
    analysis: Dependences<'a>,
    /// For two operations, in one iteration or not.
    verdicts: HashMap<(Op, Op, bool), Alias>,
    tally: &'a mut Tally,
}

impl Judge<'_> {
    fn trace(&mut self, mut machine: Machine) -> Vec<Event> {
        let (ir, cfg) = (self.body.ir, self.body.cfg);
        let ops =
            cfg.graph().reverse_postorder().into_iter().flat_map(|node| ir.ops(cfg.block(node)));
        // In this order, only a back edge leads to an earlier operation.
        let places = HashMap::<Span, (usize, Op)>::from_iter(
            ops.enumerate().map(|it| (ir.op_span(it.1), it)),
        );
        let (mut events, mut last, mut iteration) = (Vec::<Event>::new(), 0, 0);
        while machine.advance() {
            let program = machine.program();
            if let Some(&(place, op)) = places.get(&program.span(machine.last().unwrap())) {
                iteration += usize::from(place <= last);
                last = place;
                events.push(Event { op, iteration, accesses: Vec::new(), maker: None });
            }
            let Some((event, first)) = events.last_mut().zip(machine.accesses().first()) else {
                continue;
            };
            event.accesses.extend(machine.accesses());
            if let Origin::Made(site) = machine.memory()[first.object].origin {
                event.maker = Some(program.span(site));
            }
        }
        assert_eq!(machine.ending().unwrap().outcome, Outcome::Returned);
        events
    }

    fn fault(&mut self, earlier: Op, later: Op, what: &str) {
        let [earlier, later] = [earlier, later].map(|op| self.code.ir.op_span(op));
        let text = &self.code.text;
        let context = &text[text[..later.start as usize].rfind("\n\n").unwrap_or(0)
            ..later.end.max(earlier.end) as usize];
        self.tally.faults.push(format!(
            "`{}` and `{}` {what}, in{context}",
            earlier.of(text),
            later.of(text)
        ));
    }

    /// Goes back from an access. One of its findings has to hold before anything else gets in its way.
    fn dependences(&mut self, event: &Event, earlier: &[Event]) {
        let Answer { local, findings } = self.analysis.of(event.op);
        let (ir, is_load) = (self.body.ir, matches!(self.body.effect(event.op), Effect::Load(_)));
        let is_llvm = self.body.meaning.mirrors_llvm;
        let is_found = |dependence| findings.iter().any(|it| it.dependence == dependence);
        let gives_up_in = |op| {
            findings
                .iter()
                .any(|it| it.dependence == Dependence::Unknown && Some(it.block) == ir.block_of(op))
        };
        if gives_up_in(event.op) {
            return;
        }
        // Unless the answer is local, no finding is in the part of its own block that is above it.
        let is_above = |it: &&Event| {
            it.iteration == event.iteration && ir.block_of(it.op) == ir.block_of(event.op)
        };
        let above = if local { 0 } else { earlier.iter().rev().take_while(is_above).count() };
        for (distance, other) in earlier.iter().rev().enumerate() {
            if distance >= above
                && (gives_up_in(other.op) || is_found(Dependence::Clobber(other.op)))
            {
                return;
            }
            if distance >= above && is_found(Dependence::Def(other.op)) {
                // LLVM's def may be of another size. A store's may be any load that has to come first.
                let holds = if is_llvm || !is_load {
                    other.start() == event.start()
                } else {
                    other.covers(event)
                };
                let is_read_first = !is_load && other.accesses.iter().all(|it| !it.writes);
                // LLVM also stops at the `select` that gives the address, for GVN to look at both sides.
                let gives_address =
                    event.maker == Some(ir.op_span(other.op)) || ir.op_name(other.op) == "select";
                if holds || is_read_first || gives_address {
                    self.tally.defs += usize::from(is_load && holds);
                    return;
                }
                // Only in the other formats may a walk pass an operation, and stop at an earlier run of it.
                if is_llvm || local {
                    return self.fault(
                        other.op,
                        event.op,
                        "were at different addresses, but one is the other's def",
                    );
                }
            }
            if other.meets(event, |a, b| a.writes || b.writes) {
                return self.fault(
                    other.op,
                    event.op,
                    &format!("met, and so the first came between {findings:?}"),
                );
            }
        }
        if !is_found(Dependence::NonFuncLocal) && !is_found(Dependence::Unknown) {
            self.fault(event.op, event.op, &format!("came after none of {findings:?}"));
        }
    }

    fn aliasing(&mut self, earlier: &Event, later: &Event) {
        let location = |event: &Event| Some(self.body.effect(event.op).access()?.location);
        let Some((first, second)) = location(earlier).zip(location(later)) else { return };
        let is_together = earlier.iteration == later.iteration;
        let verdict =
            *self.verdicts.entry((earlier.op, later.op, is_together)).or_insert_with(|| {
                let aliasing = self.analysis.aliasing(Timing::Before);
                let mut aliasing =
                    if is_together { aliasing } else { aliasing.across_iterations() };
                aliasing.alias(&first, &second).alias
            });
        match (verdict, earlier.meets(later, |_, _| true)) {
            (Alias::No, false) => self.tally.disjoint += 1,
            (Alias::No, true) => {
                self.fault(earlier.op, later.op, "met, but the verdict is that they do not alias")
            }
            (Alias::Partial, false) => {
                self.fault(earlier.op, later.op, "did not meet, but are said to")
            }
            (Alias::Must, _) if earlier.start() != later.start() => {
                self.fault(earlier.op, later.op, "did not start together")
            }
            _ => {}
        }
    }
}
