//! Setting a machine up: its globals, its arguments and its threads.

use std::rc::Rc;

use super::arguments::{self, Argument, ArgumentError};
use super::ending::{Done, Ending, Limits, Outcome};
use super::execute::Executor;
use super::gpu::{Block, Launch};
use super::library::{self, Library};
use super::memory::{Memory, Object, Origin};
use super::thread::{Caller, Thread};
use super::{Machine, World};
use crate::program::{Body, Constant, Mark, Program, RoutineId, Scalar, Site, Space, Word};

/// As a GPU's allocator aligns.
const ARGUMENT_ALIGN: u32 = 256;
/// The registers of all threads may take so many times the limit on memory.
const STACK_SHARE: u64 = 4;

/// What a run is given.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Start {
    /// The text of each argument, as [`arguments`] reads it.
    pub arguments: Vec<String>,
    /// The launch, for a kernel.
    pub launch: Option<Launch>,
    /// What bounds the run.
    pub limits: Limits,
}

impl Start {
    /// These arguments, and sensible ones in the place of those that are missing or blank.
    pub fn filled(
        program: &Program,
        given: &[String],
        block: Option<[u32; 3]>,
        limits: Limits,
    ) -> Self {
        let launch = arguments::launch(program, block);
        let mut arguments = arguments::suggest(program, launch.as_ref());
        arguments.resize(arguments.len().max(given.len()), String::new());
        for (argument, given) in
            arguments.iter_mut().zip(given).filter(|it| !it.1.trim().is_empty())
        {
            argument.clone_from(given);
        }
        Self { arguments, launch, limits }
    }
}

impl Machine {
    /// A machine that has taken no step.
    pub fn new(program: Rc<Program>, start: &Start) -> Result<Self, ArgumentError> {
        let arguments = arguments::read(&program, &start.arguments, start.limits)?;
        let count = start.launch.map_or(1, |launch| launch.threads());
        if !(1..=Launch::MOST_THREADS).contains(&count) {
            return Err(ArgumentError::Block);
        }
        let world = World {
            memory: Memory::new(program.abi.pointer_bits, start.limits.memory),
            library: Library::new(&program),
            limits: start.limits,
            stack_bytes: start.limits.memory * STACK_SHARE / u64::from(count),
            step: 0,
            work: 0,
            last: None,
            executions: Default::default(),
            traversals: Default::default(),
            accesses: None,
            misalignments: Vec::new(),
        };
        let (threads, block) =
            ((0..count).map(Thread::new).collect(), start.launch.map(Block::new));
        let mut machine = Self { program, world, threads, block, ending: None };
        if let Err(outcome) = machine.set_up(&arguments, start.launch.as_ref()) {
            machine.ending = Some(Ending { outcome: *outcome, site: Site::default(), thread: 0 });
        }
        Ok(machine)
    }

    fn set_up(&mut self, arguments: &[Argument], launch: Option<&Launch>) -> Done {
        let program = &*self.program;
        place_globals(program, &mut self.world.memory)?;
        let (routine, body) = entry(program)?;
        let mut values = Vec::<Constant>::new();
        for (index, argument) in arguments.iter().enumerate() {
            values.push(place_argument(argument, index, &values, &mut self.world.memory)?);
        }
        for thread in &mut self.threads {
            let mut executor = Executor::new(program, &mut self.world, thread, launch);
            executor.enter(routine, body, Caller::Runtime)?;
            for (parameter, value) in body.parameters.iter().zip(&values) {
                let mut words = Vec::new();
                value.flatten(&parameter.ty, &mut words);
                executor
                    .thread
                    .words_mut(parameter.at, parameter.ty.words())
                    .copy_from_slice(&words);
            }
            for &constructor in program.entry.constructors.iter().rev() {
                executor.call_back(constructor, &[], Caller::Runtime)?;
            }
            executor.finish_step()?;
        }
        Ok(())
    }
}

fn entry(program: &Program) -> Done<(RoutineId, &Body)> {
    let entry =
        program.entry.routine.and_then(|it| Some((it, program.routines[it].body.as_ref()?)));
    entry
        .ok_or_else(|| Outcome::Unsupported("a function whose header cannot be read".into()).into())
}

fn place_globals(program: &Program, memory: &mut Memory) -> Done {
    for global in program.globals.values() {
        let stream =
            library::standard_stream(&global.name).filter(|_| global.space == Space::External);
        let (space, initial) = match stream {
            Some(handle) => (Space::Global, &Word::plain(handle).into()),
            None => (global.space, &global.initial),
        };
        let mut object = Object::new(global.ty.bytes(), space, Origin::Global, Mark::PLAIN);
        object.element = Some(global.ty.clone());
        if let Some(id) = memory.place(global.address, object)?.mark.object() {
            memory[id].initialise(&global.ty, initial);
        }
    }
    Ok(())
}

/// Makes the objects that an argument points to, and gives its value.
fn place_argument(
    argument: &Argument,
    index: usize,
    earlier: &[Constant],
    memory: &mut Memory,
) -> Done<Constant> {
    Ok(match argument {
        Argument::Value(value) => value.clone(),
        Argument::Parts(parts) => {
            let placed = parts.iter().map(|part| place_argument(part, index, earlier, memory));
            Constant::Parts(placed.collect::<Done<_>>()?)
        }
        Argument::Into { argument, bytes } => {
            let pointer = earlier.get(*argument).and_then(Constant::word).unwrap_or_default();
            Word { bits: pointer.bits.wrapping_add(*bytes), ..pointer }.into()
        }
        Argument::Object { element, count, pattern } => {
            let stride = element.bytes();
            let pattern = pattern.iter().map(|each| place_argument(each, index, earlier, memory));
            let pattern = pattern.collect::<Done<Vec<_>>>()?;
            let mut object = Object::new(
                count.saturating_mul(stride),
                Space::Heap,
                Origin::Argument(index),
                Mark::PLAIN,
            );
            object.element = Some(element.clone());
            let pointer = memory.allocate(object, ARGUMENT_ALIGN)?;
            if let Some(id) = pointer.mark.object() {
                for (place, each) in (0..*count).zip(pattern.iter().cycle()) {
                    let mut store = |offset, scalar: Scalar, words: &[Word]| {
                        memory[id].store(offset, scalar, words, 0)
                    };
                    each.for_each_scalar(element, place * stride, &mut store);
                }
            }
            pointer.into()
        }
    })
}
