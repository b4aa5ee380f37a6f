//! The command line. Each command is a file with its arguments and a `run`.
//!
//! Results go to standard output and messages to standard error. The exit status is 0, 1 for
//! refused input, and 2 for wrong usage.

mod doctor;
mod driver;
mod explain;
mod facts;
mod graph;
mod job;
mod lessons;
mod links;
mod loops;
mod module;
mod naga;
mod open;
mod passes;
mod run;
mod serve;
mod settings;
pub mod source;
mod spirv;

use std::io::{self, BufWriter, Write};
use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// Shows what happens inside compilers.
#[derive(Parser)]
#[command(name = "cutaway", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Serve(serve::Serve),
    Open(open::Open),
    Doctor(doctor::Doctor),
    Lessons(lessons::Lessons),
    Links(links::Links),
    Loops(loops::Loops),
    Passes(passes::Passes),
    Facts(facts::Facts),
    Explain(explain::Explain),
    Graph(graph::Graph),
    Run(run::Run),
    Disassemble(spirv::Disassemble),
    Assemble(spirv::Assemble),
    #[command(hide = true)]
    Naga(naga::Naga),
    #[command(hide = true)]
    Job(job::Job),
    /// Prints the clang driver's action graph, as `clang -ccc-print-phases` does.
    Phases(driver::Clang),
    /// Prints the clang driver's jobs, as `clang -ccc-print-bindings` does.
    Bindings(driver::Clang),
}

impl Command {
    fn run(self, out: &mut dyn Write) -> anyhow::Result<()> {
        match self {
            Self::Serve(command) => command.run(out),
            Self::Open(command) => command.run(out),
            Self::Doctor(command) => command.run(out),
            Self::Lessons(command) => command.run(out),
            Self::Links(command) => command.run(out),
            Self::Loops(command) => command.run(out),
            Self::Passes(command) => command.run(out),
            Self::Facts(command) => command.run(out),
            Self::Explain(command) => command.run(out),
            Self::Graph(command) => command.run(out),
            Self::Run(command) => command.run(out),
            Self::Disassemble(command) => command.run(out),
            Self::Assemble(command) => command.run(out),
            Self::Naga(command) => command.run(),
            Self::Job(command) => command.run(out),
            Self::Phases(command) => command.phases(out),
            Self::Bindings(command) => command.bindings(out),
        }
    }
}

/// Runs the command that the program's arguments name.
pub fn main() -> ExitCode {
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout());
    let result = Cli::parse().command.run(&mut out);
    match result.and(out.flush().map_err(Into::into)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) if is_closed_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => match error.downcast::<clap::Error>() {
            Ok(usage) => usage.exit(),
            Err(error) => {
                eprintln!("cutaway: {error:#}");
                ExitCode::FAILURE
            }
        },
    }
}

/// A wrong use that the argument parser cannot see. It ends the program with status 2.
pub fn usage_error(message: impl std::fmt::Display) -> anyhow::Error {
    clap::Error::raw(clap::error::ErrorKind::InvalidValue, format!("{message}\n")).into()
}

/// Whether the reader of our output has gone, as `head` does.
fn is_closed_pipe(error: &anyhow::Error) -> bool {
    let direct = error.downcast_ref().map(io::Error::kind);
    let in_json = error.downcast_ref().and_then(serde_json::Error::io_error_kind);
    direct.or(in_json) == Some(io::ErrorKind::BrokenPipe)
}
