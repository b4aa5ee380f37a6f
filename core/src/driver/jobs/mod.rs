//! From actions to jobs: the processes that run, and the files between them.
//!
//! The walk starts at the results and asks for each action's files. It carries a `Context`, since
//! an action does not know its toolchain: bind-arch and offload actions set that for everything
//! below them. So one action can become several jobs, one for each architecture, and several
//! actions one job, where a tool can do them all (`collapse`).

mod collapse;
mod names;

use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use self::collapse::{Collapse, Limits};
use self::names::Namer;
use super::action::{ActionGraph, ActionId, Class};
use super::args::CommandLine;
use super::file_type::FileType;
use super::offload::{OffloadKind, OffloadTarget};
use super::reason::Reason;
use super::settings::Settings;
use super::toolchain::Toolchain;
use super::triple::Triple;
use super::{Few, Name};
use crate::text::Diagnostic;

/// A job's position in the order of running.
pub type JobId = usize;

/// What a job reads or writes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum File {
    /// A file. A temporary one is named without its folder and random part.
    Path(Name),
    /// An option that goes to the linker among the files.
    LinkerOption,
    /// Nothing, as from a syntax check.
    Nothing,
}

/// One run of one tool.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Job {
    /// The triple of the tool's toolchain.
    pub triple: Name,
    /// The architecture that it is bound to.
    pub arch: Option<Name>,
    /// The tool, as `-ccc-print-bindings` names it.
    pub tool: Name,
    /// What it reads.
    pub inputs: Few<File>,
    /// What it writes. Only an unbundler has more than one.
    pub outputs: Few<File>,
    /// The jobs that make its inputs.
    pub needs: Few<JobId>,
    /// The actions that it does, in order.
    pub actions: Vec<ActionId>,
    /// An action just before it that clang could have done in the same process, and why not here.
    pub apart: Option<(ActionId, Reason)>,
    /// The words of its command, where clang has printed them.
    pub command: Vec<String>,
}

/// The jobs of an action graph, in the order that they run.
pub(super) fn bind(
    line: &CommandLine,
    settings: &Settings,
    graph: &ActionGraph,
) -> Result<Vec<Job>, Diagnostic> {
    let archs = || line.all(&["-arch"]);
    if let Some((flag, _)) = archs().next().filter(|_| !settings.host.is_apple()) {
        let why =
            "'-arch' is only for Apple's targets: add one, such as --target=arm64-apple-macos";
        return Err(line.refuse(flag, why));
    }
    let last_arch = line.value("-arch");
    let is_universal = archs().any(|(_, arg)| Some(arg.value()) != last_arch);
    let mut binder = Binder {
        line,
        graph,
        limits: Limits::of(line, settings),
        namer: Namer::new(line, settings, graph, is_universal)?,
        toolchains: FxHashMap::default(),
        jobs: Vec::new(),
        tools: FxHashMap::default(),
        made: vec![SmallVec::new(); graph.actions.len()],
    };
    let target = OffloadTarget { device: None, triple: settings.host.normalized(), arch: None };
    let context = Context { target, is_result: true, names_arch: is_universal };
    for &root in &graph.roots {
        binder.products(root, &context)?;
    }
    Ok(binder.jobs)
}

/// What an action is being built for.
#[derive(Clone)]
struct Context {
    target: OffloadTarget,
    /// Whether the user gets the output, which then has a proper name.
    is_result: bool,
    /// Whether file names tell the architecture.
    names_arch: bool,
}

/// A file, and where it comes from.
#[derive(Clone)]
struct Product {
    file: File,
    /// The input that later outputs are named after.
    origin: Name,
    job: Option<JobId>,
}

/// Most actions have one.
type Products = SmallVec<[Product; 1]>;

/// Usually one of the two lists is empty, and then no product is moved on its own.
fn append(products: &mut Products, more: Products) {
    if products.is_empty() {
        *products = more;
    } else if !more.is_empty() {
        products.extend(more);
    }
}

struct Binder<'a> {
    line: &'a CommandLine,
    graph: &'a ActionGraph,
    limits: Limits,
    namer: Namer<'a>,
    toolchains: FxHashMap<(Name, Option<OffloadKind>), Toolchain>,
    jobs: Vec<Job>,
    tools: FxHashMap<&'static str, Name>,
    /// What each action has made for each target. No action is done twice for one.
    made: Vec<SmallVec<[(OffloadTarget, Products); 1]>>,
}

impl Binder<'_> {
    /// The files that stand for an action's output, after adding the jobs that make them.
    fn products(&mut self, id: ActionId, context: &Context) -> Result<Products, Diagnostic> {
        let action = &self.graph[id];
        if let Class::Input { name, is_file } = &action.class {
            let file = if *is_file { File::Path(name.clone()) } else { File::LinkerOption };
            return Ok(smallvec![Product { file, origin: name.clone(), job: None }]);
        }
        if let Some(made) = self.made(id, &context.target) {
            return Ok(made.clone());
        }
        let products = match &action.class {
            Class::BindArch(arch) => {
                let mut triple = Triple::parse(&context.target.triple);
                triple.arch = arch.to_string();
                let target = OffloadTarget {
                    device: None,
                    triple: triple.normalized(),
                    arch: Some(arch.clone()),
                };
                self.products(action.inputs[0], &Context { target, ..*context })?
            }
            Class::Offload(_) => self.through_offload(id, context)?,
            _ => self.run(id, context, Products::new())?,
        };
        self.made[id].push((context.target.clone(), products.clone()));
        Ok(products)
    }

    fn made(&self, id: ActionId, target: &OffloadTarget) -> Option<&Products> {
        self.made[id].iter().rfind(|made| made.0 == *target).map(|made| &made.1)
    }

    /// An offload action makes no job. With devices alone it stands for their files. Between host
    /// and device it stands for the side that asks, whose job also reads the other side's files.
    fn through_offload(&mut self, id: ActionId, context: &Context) -> Result<Products, Diagnostic> {
        let on_device = context.target.device.is_some();
        let action = &self.graph[id];
        let has_host = action.dependences().any(|(_, target)| target.device.is_none());
        let own = action.dependences().find(|(_, target)| target.device.is_some() == on_device);
        let Some((own, _)) = own.filter(|_| has_host) else {
            return self.dependences(id, true, context.is_result);
        };
        let others = self.dependences(id, !on_device, false)?;
        match self.made(own, &context.target) {
            Some(made) if !on_device => Ok(made.iter().cloned().chain(others).collect()),
            _ => self.run(own, context, others),
        }
    }

    /// The files of an offload action's device dependences, or of its host dependence.
    fn dependences(
        &mut self,
        id: ActionId,
        of_devices: bool,
        is_result: bool,
    ) -> Result<Products, Diagnostic> {
        let graph = self.graph;
        let mut products = Products::new();
        for (input, target) in graph[id].dependences() {
            if target.device.is_some() == of_devices {
                let arch = if of_devices { &target.arch } else { &graph[input].arch };
                let target = OffloadTarget { arch: arch.clone(), ..target.clone() };
                let context = Context { target, is_result, names_arch: arch.is_some() };
                append(&mut products, self.products(input, &context)?);
            }
        }
        Ok(products)
    }

    fn toolchain(&mut self, OffloadTarget { triple, device, .. }: &OffloadTarget) -> Toolchain {
        let known = self.toolchains.entry((triple.clone(), *device));
        *known.or_insert_with(|| Toolchain::of(&Triple::parse(triple), *device))
    }

    /// Adds the job that ends with this action, after the jobs that it needs.
    fn run(
        &mut self,
        id: ActionId,
        context: &Context,
        mut extra: Products,
    ) -> Result<Products, Diagnostic> {
        let graph = self.graph;
        let action = &graph[id];
        let toolchain = self.toolchain(&context.target);
        let collapse = Collapse::ending_at(graph, id, toolchain, &self.limits)
            .map_err(|(flag, why)| self.line.refuse(flag, why))?;
        for &offload in &collapse.crossed {
            extra.extend(self.dependences(offload, context.target.device.is_none(), false)?);
        }
        // A program stays a result when later steps only look at it.
        let only_looks = matches!(action.class, Class::Dsymutil | Class::VerifyDebugInfo);
        let below = Context {
            target: OffloadTarget { device: action.side.device(), ..context.target.clone() },
            is_result: context.is_result && only_looks,
            names_arch: context.names_arch,
        };
        let mut inputs = Products::new();
        for &input in &graph[collapse.actions[0]].inputs {
            append(&mut inputs, self.products(input, &below)?);
        }
        let origin = origin(&inputs, action.output);
        append(&mut inputs, extra);

        let job = Some(self.jobs.len());
        let product = |file: &File| Product { file: file.clone(), origin: origin.clone(), job };
        let outputs = self.namer.outputs(id, &origin, context);
        let mut products = smallvec![product(&outputs[0])];
        if let Class::Unbundle(dependents) = &action.class {
            for (dependent, file) in dependents.iter().zip(&outputs) {
                // Clang does not recognise the devices' parts from a run that the host asked for,
                // and unbundles again.
                if context.target.device.is_some() {
                    self.made[id].push((dependent.clone(), smallvec![product(file)]));
                }
                if *dependent == context.target {
                    products = smallvec![product(file)];
                }
            }
        }
        self.jobs.push(Job {
            triple: context.target.triple.clone(),
            arch: context.target.arch.clone(),
            tool: self.tools.entry(collapse.tool).or_insert_with(|| collapse.tool.into()).clone(),
            needs: inputs.iter().filter_map(|input| input.job).collect(),
            inputs: inputs.into_iter().map(|input| input.file).collect(),
            outputs,
            actions: collapse.actions,
            apart: collapse.apart,
            command: Vec::new(),
        });
        Ok(products)
    }
}

/// What a job's output is named after: the source of its first file. Debug symbols are named after
/// the program itself.
fn origin(inputs: &[Product], output: FileType) -> Name {
    let first = inputs.iter().find_map(|input| match &input.file {
        File::Path(path) if output == FileType::DebugSymbols => Some(path),
        File::Path(_) => Some(&input.origin),
        _ => None,
    });
    first.cloned().unwrap_or_default()
}
