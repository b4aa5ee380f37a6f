//! `cutaway run`.

use std::io::{self, Write};
use std::rc::Rc;

use anyhow::{Context, bail, ensure};
use cutaway_core::formats::Module;
use cutaway_core::interpreter::gpu::{Monitor, Traffic};
use cutaway_core::interpreter::{Limits, Machine, Origin, Outcome, Start, Step, arguments};
use cutaway_core::program::{Site, Type};
use cutaway_core::prose;
use cutaway_core::text::Lines;
use cutaway_core::view::ending::{self, Narrator};
use cutaway_core::view::panel::{Piece, Prose};

use super::module::{Opened, find_function};
use super::source::Source;
use super::usage_error;

/// What the program has printed is passed on after so many steps.
const SLICE: Step = 1 << 20;

/// Interprets LLVM IR, MLIR or a SPIR-V compute shader, and stops at undefined behaviour.
#[derive(clap::Args)]
pub struct Run {
    /// The IR.
    file: Source,
    /// Start at this function and print its result. The default is `main`.
    #[arg(long, value_name = "NAME")]
    function: Option<String>,
    /// Then print what the arguments point to.
    #[arg(long)]
    memory: bool,
    /// The threads of a kernel's block, such as 32,8.
    #[arg(long, value_name = "X,Y,Z", value_parser = dimensions)]
    block: Option<[u32; 3]>,
    /// Stop after so many steps.
    #[arg(long, value_name = "N", default_value_t = Limits::BATCH.steps)]
    steps: Step,
    /// Those of the function, such as 3 or 'f32[1, 2, 3]'. For `main`, those of the program.
    #[arg(last = true)]
    arguments: Vec<String>,
}

fn dimensions(text: &str) -> Result<[u32; 3], &'static str> {
    arguments::dimensions(text).ok_or("expected one to three numbers above 0")
}

impl Run {
    pub fn run(self, out: &mut dyn Write) -> anyhow::Result<()> {
        let opened = Opened::read(&self.file)?;
        let module = &*opened.module;
        opened.report(module.diagnostics())?;
        let (mut machine, mut monitor) = (self.start(&opened)?, Monitor::default());
        while machine.ending().is_none() {
            let pause = machine.step().saturating_add(SLICE);
            while machine.block().is_some() && machine.step() < pause && machine.advance() {
                monitor.observe(&machine);
            }
            machine.run_to(pause);
            let [output, errors] = machine.take_output();
            out.write_all(&output).and(out.flush()).and(io::stderr().write_all(&errors))?;
        }
        let narrator = Narrator { machine: &machine, text: module.text() };
        if let Some(result) = narrator.result().filter(|_| self.function.is_some()) {
            writeln!(out, "{result}")?;
        }
        if self.memory {
            print_memory(&machine, out)?;
        }
        out.flush()?;
        self.report(narrator, &monitor)
    }

    fn start(&self, opened: &Opened) -> anyhow::Result<Machine> {
        let module = &*opened.module;
        let index = self.entry(module)?;
        opened.report(
            &module.function(index).context("the function cannot be read")?.code.diagnostics,
        )?;
        let program = module
            .program(index)
            .with_context(|| format!("{} cannot be run: it is not IR", self.file))?;
        let given = match (&self.function, arguments::parameters(&program).len()) {
            (None, 2..) if arguments::takes_command_line(&program) => {
                arguments::of_program(&self.file.to_string(), &self.arguments)
            }
            (None, 0) => Vec::new(),
            _ => self.arguments.clone(),
        };
        let start = Start::filled(
            &program,
            &given,
            self.block,
            Limits { steps: self.steps, ..Limits::BATCH },
        );
        for (index, text) in start.arguments.iter().enumerate().skip(given.len()) {
            eprintln!("{} = {text}", arguments::parameter_name(&program, index));
        }
        Machine::new(Rc::new(program), &start).map_err(usage_error)
    }

    /// Without a name, that is the only function, a declared entry point or `main`.
    fn entry(&self, module: &dyn Module) -> anyhow::Result<usize> {
        match (&self.function, module.symbols()) {
            (None, [_]) => Ok(0),
            (None, _) if let Some(index) = module.entry_point() => Ok(index),
            (name, _) => find_function(module, Some(name.as_deref().unwrap_or("main"))),
        }
    }

    fn report(&self, narrator: Narrator, monitor: &Monitor) -> anyhow::Result<()> {
        let (machine, lines) = (narrator.machine, Lines::new(narrator.text));
        let say = |kind: &str, site: Site, words: &Prose| {
            let anchor =
                |piece: &Piece| if let Piece::Anchor(span, _) = piece { Some(*span) } else { None };
            let span = words.0.iter().find_map(anchor).unwrap_or(machine.program().span(site));
            let (line, column) = lines.position(span.start);
            eprintln!("{}:{line}:{column}: {kind}: {words}", self.file);
        };
        for (&site, cost) in &monitor.costs {
            if let Some(conflict @ Traffic::Banks { ways: 2.. }) = cost.traffic {
                say(
                    "note",
                    site,
                    &prose![
                        narrator.operation(site),
                        format!(" has a {}.", ending::traffic(conflict))
                    ],
                );
            }
        }
        for access in machine.misalignments() {
            say("warning", access.site, &narrator.misalignment(access));
        }
        let barriers = machine.block().map_or(&[][..], |block| &block.divergent_barriers);
        barriers.iter().for_each(|it| say("error", it.site, &narrator.divergent_barrier(it)));
        monitor.races.iter().for_each(|it| say("error", it.later.site, &narrator.race(it)));
        let end = machine.ending().context("the run has not ended")?;
        let (kind, failure) = match end.outcome {
            Outcome::Returned | Outcome::Exited(_) => (None, None),
            Outcome::Aborted(_) => (Some("note"), None),
            Outcome::Undefined(_) => (Some("error"), Some("its behaviour is undefined")),
            Outcome::Limit(_) => (Some("error"), Some("it reached a limit")),
            Outcome::Unsupported(_) | Outcome::Missing(_) => {
                (Some("error"), Some("a part of it cannot be run"))
            }
        };
        let kinds = kind
            .into_iter()
            .flat_map(|first| std::iter::once(first).chain(std::iter::repeat("note")));
        kinds.zip(narrator.ending(end)).for_each(|(kind, words)| say(kind, end.site, &words));
        if let Some(failure) = failure {
            bail!("the run stopped at step {}: {failure}", machine.step());
        }
        ensure!(
            barriers.is_empty() && monitor.races.is_empty(),
            "the kernel's behaviour is undefined"
        );
        Ok(())
    }
}

fn print_memory(machine: &Machine, out: &mut dyn Write) -> io::Result<()> {
    for (id, object) in
        machine.memory().live().filter(|(_, it)| matches!(it.origin, Origin::Argument(_)))
    {
        let Some(element) = object.element.as_ref().filter(|it: &&Type| it.bytes() > 0) else {
            continue;
        };
        let values = (0..).map_while(|index| object.value(index * element.bytes(), element));
        let values = Vec::from_iter(values.map(|words| machine.write_value(element, &words)));
        writeln!(out, "{} = [{}]", machine.object_name(id), values.join(", "))?;
    }
    Ok(())
}
