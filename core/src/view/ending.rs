//! How a run of the interpreter ended, and what it found in a block of threads, in words.

use cranelift_entity::EntityRef;

use super::names;
use super::panel::{Piece, Prose, code, count};
use crate::interpreter::gpu::{DivergentBarrier, Race, Traffic};
use crate::interpreter::{
    Access, BadAddress, Ending, Fault, Limit, Limits, Machine, Misalignment, Origin, Outcome, Use,
};
use crate::program::{Cause, ObjectId, Site, Space, Taint};
use crate::prose;

/// The most characters of an operation that are quoted.
const QUOTED: usize = 60;

/// Finds the words for what happened to a machine.
#[derive(Clone, Copy)]
pub struct Narrator<'a> {
    /// The machine, at the step that is spoken of.
    pub machine: &'a Machine,
    /// The text of its module.
    pub text: &'a str,
}

/// Words in which code is between backticks.
fn marked(words: &str) -> Prose {
    let piece =
        |(index, part): (usize, &str)| if index % 2 == 0 { part.into() } else { code(part) };
    Prose(words.split('`').enumerate().map(piece).collect())
}

impl Narrator<'_> {
    /// The operation that an instruction is a part of, without its alignment and metadata.
    pub fn operation(self, site: Site) -> Piece {
        let span = self.machine.program().span(site);
        let line = span.of(self.text).lines().next().unwrap_or_default();
        let end = [", !", ", align", " loc(", " #"].iter().filter_map(|it| line.find(it)).min();
        let mut words = names::with_short_names(
            line[..end.unwrap_or(line.len())].trim_end_matches(['[', '{']).trim(),
        );
        if let Some((cut, _)) = words.char_indices().nth(QUOTED) {
            words.replace_range(cut.., "…");
        }
        Piece::Anchor(span, words)
    }

    /// How the run ended, in a sentence or a few.
    pub fn ending(self, Ending { outcome, site, thread }: &Ending) -> Vec<Prose> {
        let who =
            self.machine.block().map(|_| prose![", in ", self.thread(*thread)]).unwrap_or_default();
        let at = prose![self.operation(*site), who];
        vec![match outcome {
            Outcome::Returned => match self.result() {
                Some(result) => prose!["It returned ", code(result), "."],
                None if self.machine.block().is_some() => "Every thread has finished.".into(),
                None => "It returned.".into(),
            },
            Outcome::Exited(status) => format!("It exited with status {status}.").into(),
            Outcome::Aborted(how) => prose!["The program ended at ", at, ": ", marked(how), "."],
            Outcome::Unsupported(what) => prose!["The interpreter cannot run ", marked(what), "."],
            Outcome::Missing(symbol) => prose![
                "The interpreter cannot run ",
                code(names::demangle(symbol)),
                ", which is defined outside this module."
            ],
            Outcome::Limit(limit) => {
                prose!["The run was stopped: ", exceeded(*limit, self.machine.limits()), "."]
            }
            Outcome::Undefined(fault) => {
                let (what, why) = self.fault(fault);
                let first = prose!["The behaviour is undefined at ", at, ": ", what, "."];
                return std::iter::once(first).chain(why).collect();
            }
        }]
    }

    /// Why an access was wrong, though the run went on.
    pub fn misalignment(self, Misalignment { site, align, .. }: &Misalignment) -> Prose {
        prose![
            self.operation(*site),
            format!(" promises an address that is a multiple of {align}, and gets another. "),
            "That is undefined, but the target's processor carries it out, so the run goes on."
        ]
    }

    /// What the first function returned, if it has and that is something. A block has no one result.
    pub fn result(self) -> Option<String> {
        let [thread] = self.machine.threads() else { return None };
        let (result, words) = thread.result().filter(|(_, words)| !words.is_empty())?;
        Some(self.machine.write_value(&result.ty, words))
    }

    /// A thread, with its place along each axis that the block has.
    pub fn thread(self, index: u32) -> String {
        let launch = self.machine.block().map(|block| block.launch);
        match launch.map(|launch| (launch.block, launch.coordinates(index))) {
            Some(([_, rows, 1], [x, y, _])) if rows > 1 => format!("thread ({x}, {y})"),
            Some(([_, _, layers], [x, y, z])) if layers > 1 => format!("thread ({x}, {y}, {z})"),
            _ => format!("thread {index}"),
        }
    }

    /// What is wrong, as a clause, and where that came from.
    fn fault(self, fault: &Fault) -> (Prose, Option<Prose>) {
        match *fault {
            Fault::Other(why) => (marked(why), None),
            Fault::Tainted(role, taint) => {
                let kind = if taint.cause.is_poison() { "poison" } else { "an undefined value" };
                let what = match role {
                    Use::Condition => format!("it branches on {kind}"),
                    Use::Address => format!("its address is {kind}"),
                    Use::Divisor => format!("it divides by {kind}"),
                    Use::Argument => format!("it needs an ordinary value, and gets {kind}"),
                    Use::Promised => format!("a value that is promised to be `noundef` is {kind}"),
                };
                (marked(&what), Some(self.taint(taint)))
            }
            Fault::Access { writes, bytes, address } => {
                let verb = if writes { "writes" } else { "reads" };
                let (place, why) = self.address(address);
                (prose![format!("it {verb} {} ", count(bytes as usize, "byte")), place], why)
            }
            Fault::Free(address) => {
                let (place, why) = self.address(address);
                (prose!["it frees memory ", place], why)
            }
        }
    }

    /// Where poison or an undefined value came from.
    pub fn taint(self, Taint { site, cause }: Taint) -> Prose {
        let why = match cause {
            _ if site == Site::ARGUMENT => return "It was given as an argument.".into(),
            Cause::NotComputed => return "Its operation has not run.".into(),
            Cause::UninitialisedGlobal => {
                let name = self.machine.object_name(ObjectId::new(site.index()));
                return prose![
                    "It was read from a part of ",
                    code(name),
                    " that nothing has written."
                ];
            }
            Cause::Uninitialised => {
                return prose![
                    "It was read from the memory of ",
                    self.operation(site),
                    ", where nothing has written."
                ];
            }
            Cause::UndefinedConstant => "it has the constant `undef`",
            Cause::InactiveLane => "the thread that it asks takes no part",
            Cause::PoisonConstant => "it has the constant `poison`",
            Cause::SignedOverflow => {
                "the result does not fit as a signed number, and it promises that it does"
            }
            Cause::UnsignedOverflow => {
                "the result does not fit as an unsigned number, and it promises that it does"
            }
            Cause::Inexact => "bits are lost, and it promises to be `exact`",
            Cause::NotDisjoint => {
                "its operands have a bit in common, and it promises that they are `disjoint`"
            }
            Cause::Negative => "its operand is negative, and it promises `nneg`",
            Cause::DifferentSigns => "the signs of its operands differ, and it promises `samesign`",
            Cause::Zero => "its operand is 0, and it promises otherwise",
            Cause::NotFinite => "it meets a NaN or an infinity, and it promises not to",
            Cause::ShiftTooFar => "it shifts by the width of its operand or more",
            Cause::OutOfBounds => {
                "the address is outside its object, and it promises to stay `inbounds`"
            }
            Cause::OutOfRange => "the number does not fit in the integer",
            Cause::NoSuchElement => "there is no element at its index",
        };
        let kind = if cause.is_poison() { "The poison" } else { "The undefined value" };
        prose![kind, " comes from ", self.operation(site), ": ", marked(why), "."]
    }

    /// Where an access is, and what is known of that place.
    fn address(self, address: BadAddress) -> (Prose, Option<Prose>) {
        let name = |id| code(self.machine.object_name(id));
        let memory = self.machine.memory();
        match address {
            BadAddress::Null => ("through a null pointer".into(), None),
            BadAddress::Nowhere(address) => {
                (prose!["at ", code(format!("{address:#x}")), ", where no object is"], None)
            }
            BadAddress::Forgotten => {
                ("in an object that was freed or went out of scope long ago".into(), None)
            }
            BadAddress::OutOfBounds(id, offset) => {
                let size = format!(", which has {}", count(memory[id].bytes as usize, "byte"));
                (prose![format!("at offset {offset} of "), name(id), size], Some(self.origin(id)))
            }
            BadAddress::Misaligned(id, offset, align) => {
                let promise = format!(", and promises an address that is a multiple of {align}");
                (
                    prose![format!("at offset {offset} of "), name(id), promise],
                    Some(self.origin(id)),
                )
            }
            BadAddress::Ended(id) => {
                let how =
                    if memory[id].space == Space::Heap { "was freed" } else { "went out of scope" };
                let end = self.operation(memory[id].ended.unwrap_or_default());
                (prose!["in ", name(id), format!(", which {how} at "), end], Some(self.origin(id)))
            }
            BadAddress::WrongKind(id) => (
                prose!["in ", name(id), ", which is ", space(memory[id].space)],
                Some(self.origin(id)),
            ),
        }
    }

    fn origin(self, id: ObjectId) -> Prose {
        match self.machine.memory()[id].origin {
            Origin::Global => "The pointer comes from the address of that global.".into(),
            Origin::Argument(index) => {
                format!("The pointer comes from argument {}.", index + 1).into()
            }
            Origin::Made(site) => prose!["The pointer comes from ", self.operation(site), "."],
        }
    }

    /// Which two accesses race, and on what.
    pub fn race(self, Race { earlier, later, .. }: &Race) -> Prose {
        let does = |access: &Access| {
            format!(
                "{} {}",
                self.thread(access.thread),
                if access.writes { "writes" } else { "reads" }
            )
        };
        prose![
            "A race in ",
            code(self.machine.object_name(later.object)),
            format!(": {} offset {} at ", does(earlier), later.offset.max(earlier.offset)),
            self.operation(earlier.site),
            format!(", and {} it at ", does(later)),
            self.operation(later.site),
            ", with no barrier between them."
        ]
    }

    /// Which barrier only some threads reach.
    pub fn divergent_barrier(self, barrier: &DivergentBarrier) -> Prose {
        let instead = match barrier.instead {
            Some(other) if other == barrier.site => "comes to it through another call".into(),
            Some(other) => prose!["waits at ", self.operation(other)],
            None => "finishes without it".into(),
        };
        let (waiting, all) = (barrier.waiting, self.machine.threads().len());
        prose![
            format!("Only {waiting} of {all} threads reach the barrier "),
            self.operation(barrier.site),
            format!(": {} ", self.thread(barrier.absent)),
            instead,
            "."
        ]
    }
}

/// What kind of memory a space is, after "is".
pub fn space(space: Space) -> &'static str {
    match space {
        Space::Stack => "on the stack",
        Space::Heap => "on the heap",
        Space::Global => "a global",
        Space::Constant => "a constant",
        Space::Shared => "in shared memory",
        Space::External => "defined outside this module",
        Space::Code(_) => "a function",
    }
}

/// What one access of a warp costs, in a few words.
pub fn traffic(traffic: Traffic) -> String {
    match traffic {
        Traffic::Banks { ways: 1 } => "no bank conflict".to_owned(),
        Traffic::Banks { ways } => format!("{ways}-way bank conflict"),
        Traffic::Sectors { touched, needed } if touched == needed => {
            count(touched as usize, "sector")
        }
        Traffic::Sectors { touched, needed } => {
            format!("{touched} sectors, where {needed} would do")
        }
    }
}

fn exceeded(limit: Limit, limits: Limits) -> String {
    match limit {
        Limit::Steps => format!("it needs more than {} steps, or as much work", limits.steps),
        Limit::Memory => format!("it needs more than {} MB of memory", limits.memory >> 20),
        Limit::Depth => "its calls nest too deeply".to_owned(),
        Limit::Output => format!("it prints more than {} KB", limits.output >> 10),
    }
}
