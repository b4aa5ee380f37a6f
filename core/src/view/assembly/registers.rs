//! Where the values in a function's registers come from, and where they go.

use crate::analysis::Cfg;
use crate::formats::Module;
use crate::formats::assembly::{AssemblyModule, Branch, MachineIrModule, Transfer};
use crate::ir::{Condition, Op};
use crate::machine::reaching::{Effects, Flow, Place, Reached, Relation};
use crate::machine::{Access, Machine, Register};
use crate::text::Span;
use crate::view::function::FunctionState;
use crate::view::graph::FunctionContext;
pub(crate) use crate::view::register_cache::Registers;

/// A register of one instruction, with the definitions that it reads or the uses of what it writes.
pub(crate) struct Chain<'a> {
    pub access: &'a Access,
    pub ends: Vec<(Op, Relation)>,
    /// Whether it may read what the register held when the function was entered.
    pub includes_entry: bool,
}

impl Registers {
    /// Those of a function of machine code, which are worked out once.
    pub fn of(context: FunctionContext<'_>) -> Option<&Self> {
        let FunctionContext { module, state } = context;
        let read = || match module.downcast() {
            Some(module) => Self::of_assembly(module, state),
            None => Some(Self::of_machine_ir(module.downcast()?, state)),
        };
        state.registers.get_or_init(read).as_ref()
    }

    fn of_assembly(module: &AssemblyModule, function: &FunctionState) -> Option<Self> {
        let (machine, ir) = (module.machine(function.index)?, &function.function.code.ir);
        Some(Self::new(function, Some(machine), |op| {
            let span = ir.op_span(op);
            let words = module.words(span);
            let Some(mut semantics) = machine.semantics(&words) else {
                return Effects::Unknown(machine.named(&words));
            };
            let branch = Branch::of(module.text(), module.instruction(span), module.target());
            let jumps = matches!(branch.transfer, Transfer::Jump | Transfer::IndirectJump);
            if jumps && ir.edges(op).iter().all(|&edge| ir.condition(edge) == Condition::False) {
                semantics.accesses.extend(machine.tail_call());
            }
            Effects::Known(semantics.accesses)
        }))
    }

    fn of_machine_ir(module: &MachineIrModule, function: &FunctionState) -> Self {
        let (machine, ir) = (module.machine(function.index), &function.function.code.ir);
        Self::new(function, machine, |op| Effects::Known(module.accesses(ir.op_span(op), machine)))
    }

    fn new(
        function: &FunctionState,
        machine: Option<Machine>,
        effects_of: impl Fn(Op) -> Effects,
    ) -> Self {
        let ir = &function.function.code.ir;
        let cfg = Cfg::new(ir, function.function.body);
        let ops = Vec::from_iter(cfg.blocks().iter().map(|&block| Vec::from_iter(ir.ops(block))));
        let effects =
            ops.iter().map(|ops| ops.iter().copied().map(&effects_of).collect()).collect();
        let places = ops.iter().enumerate().flat_map(|(node, ops)| {
            ops.iter().enumerate().map(move |(index, &op)| (op, (node, index)))
        });
        Self { places: places.collect(), machine, cfg, effects, ops }
    }

    /// What an instruction does with registers, if it is a known one.
    pub fn accesses(&self, op: Op) -> Option<&[Access]> {
        let &(node, index) = self.places.get(&op)?;
        match &self.effects[node][index] {
            Effects::Known(accesses) => Some(accesses),
            Effects::Unknown(_) => None,
        }
    }

    /// The span of the register of an instruction that `span` starts in.
    pub fn operand(&self, op: Op, span: Span) -> Option<Span> {
        self.accesses(op)?
            .iter()
            .filter_map(|access| access.span)
            .find(|it| it.contains(span.start))
    }

    /// The chains of the register that is written at `chosen`, or else of all of an instruction's.
    /// Of those that only the calling convention gives it, the ones that lead nowhere are left out.
    pub fn chains(&self, op: Op, chosen: Option<Span>) -> Vec<Chain<'_>> {
        let (Some(&place), Some(accesses)) = (self.places.get(&op), self.accesses(op)) else {
            return Vec::new();
        };
        let chosen = chosen.and_then(|span| self.operand(op, span));
        let flow = Flow { graph: self.cfg.graph(), blocks: &self.effects };
        let mut chains = Vec::<Chain>::new();
        for access in accesses.iter().filter(|access| chosen.is_none() || access.span == chosen) {
            let is_read = access.kind.is_read();
            let is_same = |chain: &Chain| {
                chain.access.kind.is_read() == is_read && chain.access.registers == access.registers
            };
            if chains.iter().any(is_same) {
                continue;
            }
            let Reached { instructions, includes_entry } = match is_read {
                true => flow.definitions(place, &access.registers),
                false => flow.uses(place, &access.registers),
            };
            let end = |((node, index), relation): (Place, _)| (self.ops[node][index], relation);
            let mut ends = Vec::from_iter(instructions.into_iter().map(end));
            if access.kind.is_by_convention() {
                // What one call leaves behind is seldom meant for the next.
                ends.retain(|(_, relation)| !relation.is_by_convention());
            }
            // A phi is also reached along the edges of its other operands.
            let includes_entry =
                includes_entry && !access.registers.iter().any(Register::is_virtual);
            if !ends.is_empty() || !access.kind.is_by_convention() {
                chains.push(Chain { access, ends, includes_entry });
            }
        }
        chains.sort_by_key(|chain| !chain.access.kind.is_read());
        chains
    }
}
