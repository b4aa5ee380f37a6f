//! Has `llvm-mca` estimate the machine loops that stand for loops of the source.

use std::time::Instant;

use cutaway_core::advice::Sentence;
use cutaway_core::cost::{Costs, Cpu, Estimate, Kernel, LoopCost, regions};
use cutaway_core::formats::Module;
use cutaway_core::formats::assembly::{AssemblyModule, Target};
use cutaway_core::workspace::Subject;

use crate::compiler::{Printed, ToolError};
use crate::program::{IrLoop, Program};

type RunMca<'a> = dyn Fn(&str, &[String]) -> Result<Printed, ToolError> + Sync + 'a;

/// How to run `llvm-mca`, and for which processor.
#[derive(Clone, Copy)]
pub struct Simulator<'a> {
    /// Runs it on a text, with these flags.
    pub run: &'a RunMca<'a>,
    /// The id of a processor. One that does not fit the target gives way to the default.
    pub cpu: &'a str,
    /// No loop is tried on its own after this.
    pub deadline: Option<Instant>,
}

/// The machine loop that does most of a source loop's work.
pub struct MainLoop<'a> {
    pub subject: Subject,
    pub machine_loop: IrLoop<'a>,
    pub elements: Option<u32>,
}

impl Simulator<'_> {
    /// Adds the costs of some loops of an assembly. `fix` is the title of the edit that it was made with.
    pub fn add(
        self,
        costs: &mut Costs,
        assembly: &Program,
        loops: Vec<MainLoop>,
        fix: Option<&str>,
    ) {
        let Some(module) =
            assembly.module.as_deref().and_then(<dyn Module>::downcast::<AssemblyModule>)
        else {
            return;
        };
        let target = module.target();
        let wanted = if costs.cpu.is_empty() { self.cpu } else { &costs.cpu };
        let Some(cpu) = Cpu::choose(target.architecture, Some(wanted), module.text()) else {
            return;
        };
        costs.cpu = cpu.id.to_owned();

        let kernels = loops.iter().filter_map(|main| {
            let IrLoop { function, id } = main.machine_loop;
            Some((main, Kernel::of(module, function.code(), &function.cfg, id)?))
        });
        let (simulated, refused): (Vec<_>, Vec<_>) = kernels.partition(|(main, kernel)| {
            kernel.objection(main.machine_loop.function.code()).is_none()
        });
        let mut commands = Vec::new();
        // One instruction that the processor lacks ends a whole run.
        let estimates = match self.estimate(cpu, target, &simulated, &mut commands) {
            Ok(all) => Vec::from_iter(all.into_iter().map(Ok)),
            Err(_) => Vec::from_iter(simulated.chunks(1).map(|alone| {
                if self.deadline.is_some_and(|deadline| Instant::now() > deadline) {
                    return Err("Time ran out before it was simulated.".into());
                }
                Ok(self.estimate(cpu, target, alone, &mut commands)?.remove(0))
            })),
        };
        commands.retain(|command| !costs.commands.contains(command));
        costs.commands.extend(commands.pop());

        let objections = refused.iter().filter_map(|(main, kernel)| {
            kernel.objection(main.machine_loop.function.code()).map(Err)
        });
        let outcomes = estimates.into_iter().chain(objections);
        for ((main, kernel), outcome) in simulated.iter().chain(&refused).zip(outcomes) {
            costs.loops.push(LoopCost {
                subject: main.subject.clone(),
                fix: fix.map(str::to_owned),
                function: main.machine_loop.function.symbol.clone(),
                label: main.machine_loop.name().to_owned(),
                cycles: outcome.as_ref().ok().map(|it| it.cycles),
                elements: main.elements,
                split_off: Vec::new(),
                explanation: match outcome {
                    Ok(estimate) => estimate.explain(main.machine_loop.function.code(), kernel),
                    Err(reason) => reason,
                },
            });
        }
    }

    fn estimate(
        self,
        cpu: Cpu,
        target: Target,
        loops: &[(&MainLoop, Kernel)],
        commands: &mut Vec<String>,
    ) -> Result<Vec<Estimate>, Sentence> {
        if loops.is_empty() {
            return Ok(Vec::new());
        }
        let each = loops.iter().map(|(main, kernel)| (main.machine_loop.function.code(), kernel));
        let (text, lacking) =
            (regions(target, each), format!("It has an instruction that {} lacks.", cpu.label));
        if !cpu.can_run(&text) {
            return Err(lacking.into());
        }
        let printed = (self.run)(&text, &cpu.flags()).map_err(|error| match error {
            ToolError::Failed { log }
                if log.contains("unsupported instruction") || log.contains("requires") =>
            {
                lacking
            }
            error => format!("llvm-mca gave none: {error}."),
        })?;
        commands.push(printed.command);
        let kernels = Vec::from_iter(loops.iter().map(|(_, kernel)| kernel));
        Estimate::read(&printed.stdout, &kernels).map_err(|error| format!("{error}.").into())
    }
}
