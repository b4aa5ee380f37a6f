//! What `llvm-mca` estimates for the innermost loops of machine code: the cycles of each, the latency
//! of each instruction, and the chain that bounds it.

use super::tool::{Findings, Tool};
use super::{Cache, Context, Layer, Overlay, Source};
use crate::analysis::Cfg;
use crate::cost::{Bound, Cpu, Cycles, Estimate, Kernel, Link, regions};
use crate::formats::Module;
use crate::formats::assembly::{AssemblyModule, Target};
use crate::prose;
use crate::view::graph::overlay::{Mark, Shade};
use crate::view::graph::{Arrow, FunctionContext, Picture};
use crate::view::panel::{Item, Piece, Prose, Tone, count, line};
use crate::view::selection::Target as Selected;
use crate::workspace::{Input, Language, ToolAnalysis, ToolReport};

pub(super) const OVERLAY: Overlay = Overlay {
    setting: "graph.cost",
    label: "Cost",
    hint: "The cycles of each innermost loop, as llvm-mca estimates them",
    starts_on: true,
    in_menu: false,
    pictures: &[Picture::ControlFlow],
    always_in: &[],
    applies_to: |module| target(module).is_some(),
    source: Source::Tool(Tool { analysis: ToolAnalysis::Throughput, input, read }),
};

/// A disassembly has addresses where an assembler wants labels.
fn target(module: &dyn Module) -> Option<Target> {
    let target = module.downcast::<AssemblyModule>()?.target();
    Some(target).filter(|it| !it.is_disassembly && Cpu::of(it.architecture).next().is_some())
}

/// The loops that can be simulated.
fn kernels(function: FunctionContext) -> Vec<Kernel> {
    let cfg = Cfg::new(function.ir(), function.state.function.body);
    let Some(module) = function.module.downcast() else { return Vec::new() };
    let mut kernels = Kernel::all(module, function.code(), &cfg);
    kernels.retain(|kernel| kernel.objection(function.code()).is_none());
    kernels
}

fn input(context: &Context, _: &Cache) -> Option<Input> {
    let (function, target) = (context.function, target(context.function.module)?);
    let kernels = Some(kernels(function)).filter(|kernels| !kernels.is_empty())?;
    let text = regions(target, kernels.iter().map(|kernel| (function.code(), kernel)));
    let wanted = context.cpu.filter(|&id| Cpu::named(id).is_some_and(|cpu| cpu.can_run(&text)));
    let cpu = Cpu::choose(target.architecture, wanted, &text)?;
    Some(Input::new(Language::Assembly, text, cpu.flags().join(" ")))
}

fn read(function: FunctionContext, report: &ToolReport) -> Option<Box<dyn Findings>> {
    let kernels = kernels(function);
    let estimates = Estimate::read(&report.text, &Vec::from_iter(&kernels)).ok()?;
    Some(Box::new(Estimates(kernels.into_iter().zip(estimates).collect())))
}

struct Estimates(Vec<(Kernel, Estimate)>);

impl Findings for Estimates {
    fn layer(&self, context: &Context) -> Layer {
        let (function, mut layer) = (context.function, Layer::default());
        let (code, ir) = (function.code(), function.ir());
        let selected = context.selected.and_then(|span| function.state.target(span));
        for (kernel, estimate) in &self.0 {
            let (header, cycles) =
                (ir.block_span(kernel.header), Cycles::per_iteration(estimate.cycles));
            let tag = |span, tag| Mark { span, shade: Shade::Tagged, tag };
            layer.marks.push(tag(header, format!("≈ {cycles} cycles")));
            for (&op, latency) in kernel.ops.iter().zip(&estimate.latencies) {
                layer.marks.push(tag(ir.op_span(op), format!("{latency}c")));
            }
            if let Bound::Chain(links) = &estimate.bound {
                let span = |place: usize| ir.op_span(kernel.ops[place]);
                let arrow = |link: &Link| {
                    let label = if link.is_carried() { "next iteration" } else { "" };
                    Arrow {
                        reported: true,
                        ..Arrow::new(span(link.from), span(link.to), Tone::Bad, label)
                    }
                };
                layer.arrows.extend(links.iter().map(arrow));
            }

            let place = kernel.ops.iter().position(|&op| selected == Some(Selected::Op(op)));
            let is_selected = place.is_some() || selected == Some(Selected::Block(kernel.header));
            let name = Piece::Anchor(header, code.block_name(kernel.header).to_owned());
            let explanation = Prose::from(&estimate.explain(code, kernel));
            let figure = format!(" takes an estimated {cycles} cycles an iteration. ");
            let words = line(prose!["The loop at ", name, figure, explanation]);
            layer.items.insert(if is_selected { 0 } else { layer.items.len() }, words);
            if let Some(place) = place {
                let latency = count(estimate.latencies[place] as usize, "cycle");
                layer.items.insert(
                    1,
                    Item::Line(format!("This instruction's latency is {latency}.").into()),
                );
            }
        }
        layer
    }
}
