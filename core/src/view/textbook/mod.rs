//! What is drawn and said at each step of a [textbook algorithm](crate::textbook).
//!
//! An algorithm runs once, to its end, and gives a [`Demonstration`]. Any step is then shown by
//! replaying the record up to it.

mod colouring;
mod constants;
mod dataflow;
mod interference;
mod names;
mod prediction;
mod problems;
mod ssa;
mod symbols;

use std::rc::Rc;

use serde::{Deserialize, Serialize};

pub use self::interference::{InterferenceGraph, LiveRange, RangeState};
use self::names::Names;
pub use self::prediction::{Answer, Prediction, as_typed};
use crate::text::Span;
use crate::textbook::{Algorithm, Limit, Order, Procedure, VariableKind};
use crate::view::graph::FunctionContext;
use crate::view::graph::overlay::Mark;
use crate::view::panel::{Item, Prose};

/// An algorithm, and all that decides its steps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Setup {
    /// The algorithm.
    pub algorithm: Algorithm,
    /// Its order, unless that is the usual one.
    pub order: Option<Order>,
    /// What its variables are, where the function leaves a choice.
    pub variables: VariableKind,
    /// The number of registers, for the allocator.
    pub registers: usize,
}

impl Setup {
    /// The most registers that can be asked for.
    pub const MOST_REGISTERS: usize = 32;

    /// An algorithm as it is run unless something else is chosen.
    pub fn new(algorithm: Algorithm) -> Self {
        Self { algorithm, order: None, variables: VariableKind::Slots, registers: 4 }
    }

    /// The order that it works in, if it has a choice.
    pub fn order(self) -> Option<Order> {
        let orders = self.algorithm.orders();
        self.order.filter(|order| orders.contains(order)).or(orders.first().copied())
    }
}

/// Why an algorithm is not run on a function.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Refusal {
    /// It is past a limit.
    #[error("This function is too large to step through: {0}.")]
    TooLarge(#[from] Limit),
    /// It has registers in place of variables.
    #[error(
        "Machine code has registers in place of variables, so only the dominators and their \
         frontiers can be stepped. Select an instruction to see its registers' definitions and uses."
    )]
    MachineCode,
    /// It has no code.
    #[error("This function has no blocks.")]
    Empty,
}

/// Words above or below a block of the graph.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct BlockLabel {
    /// The span of the block.
    pub block: Span,
    /// Whether they are about its end.
    pub is_below: bool,
    /// The words.
    pub text: String,
    /// Whether this step has changed them.
    pub is_new: bool,
}

/// One step, as it is shown.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Illustration {
    /// What changed, and why.
    pub sentence: Prose,
    /// What was found, at the last step.
    pub conclusion: Option<Prose>,
    /// Each worklist, under its name, with the next entry first.
    pub worklists: Vec<(String, Prose)>,
    /// The rest of what the inspector says.
    pub items: Vec<Item>,
    /// The block or operation that the step is about.
    pub focus: Option<Span>,
    /// What is shaded or tagged.
    pub marks: Vec<Mark>,
    /// What is written beside the blocks.
    pub labels: Vec<BlockLabel>,
    /// The edges that stand out, each by the spans of its terminator and its target.
    pub edges: Vec<(Span, Span)>,
    /// The allocator's graph.
    pub interference: Option<InterferenceGraph>,
}

/// An algorithm that has been run on a function. Step 0 is how it starts.
pub trait Demonstration {
    /// The number of its last step.
    fn steps(&self) -> usize;

    /// How things stand after a step, with more about the selected block or operation.
    fn illustrate(&self, step: usize, selected: Option<Span>) -> Illustration;

    /// The right answer after a step, unless the question does not fit the algorithm or the function.
    fn answer(&self, step: usize, prediction: &Prediction) -> Option<Answer>;

    /// What that answer, or its members, might be.
    fn candidates(&self, prediction: &Prediction) -> Vec<String>;
}

/// A function as the algorithms take it, with the names of its parts.
pub struct Specimen {
    /// The function.
    pub procedure: Procedure,
    names: Names,
    is_machine_code: bool,
}

impl Specimen {
    /// Prepares the function on screen.
    pub fn new(function: FunctionContext, variables: VariableKind) -> Result<Rc<Self>, Refusal> {
        let procedure = Procedure::new(&function.state.function, variables)?;
        if procedure.blocks.is_empty() {
            return Err(Refusal::Empty);
        }
        let names = Names::new(function, &procedure);
        Ok(Rc::new(Self {
            procedure,
            names,
            is_machine_code: function.module.conventions().is_machine_code,
        }))
    }

    /// Runs an algorithm on it.
    pub fn demonstrate(self: &Rc<Self>, setup: Setup) -> Result<Box<dyn Demonstration>, Refusal> {
        let (specimen, order) = (self.clone(), setup.order().unwrap_or(Order::Written));
        Ok(match setup.algorithm {
            Algorithm::Dominators => Box::new(problems::dominators(specimen, order)?),
            Algorithm::Ssa => Box::new(ssa::SsaSteps::new(specimen)?),
            _ if self.is_machine_code => return Err(Refusal::MachineCode),
            Algorithm::Liveness => Box::new(problems::liveness(specimen, order)?),
            Algorithm::ReachingDefinitions => Box::new(problems::reaching(specimen, order)?),
            Algorithm::AvailableExpressions => Box::new(problems::available(specimen, order)?),
            Algorithm::Constants => Box::new(constants::ConstantSteps::new(specimen, order)?),
            Algorithm::Colouring => {
                let registers = setup.registers.clamp(1, Setup::MOST_REGISTERS);
                Box::new(colouring::ColouringSteps::new(specimen, registers)?)
            }
        })
    }
}
