//! The benchmarks. Each is a file that measures Cutaway and a peer in the same run.

mod agreement;
mod all;
mod assembly;
mod browser;
mod build;
mod drawing;
mod driver;
mod figure;
mod growth;
mod interpreter;
mod layout;
mod memdep;
mod mlir;
mod passes;
mod programs;
mod project;
mod server;
mod spirv;

use std::time::Instant;

use anyhow::Result;

#[derive(clap::Subcommand)]
pub enum Bench {
    All(all::All),
    Agreement(agreement::Agreement),
    Drawing(drawing::Drawing),
    Build(build::Build),
    Browser(browser::Browser),
    Layout(layout::Layout),
    Spirv(spirv::Spirv),
    Mlir(mlir::Mlir),
    Assembly(assembly::Assembly),
    Passes(passes::Passes),
    Project(project::Project),
    Memdep(memdep::Memdep),
    Interpreter(interpreter::Interpreter),
    Growth(growth::Growth),
    Driver(driver::Driver),
    Server(server::Serving),
}

impl Bench {
    pub fn run(self) -> Result<()> {
        match self {
            Self::All(bench) => bench.run(),
            Self::Agreement(bench) => bench.run(),
            Self::Drawing(bench) => bench.run(),
            Self::Build(bench) => bench.run(),
            Self::Browser(bench) => bench.run(),
            Self::Layout(bench) => bench.run(),
            Self::Spirv(bench) => bench.run(),
            Self::Assembly(bench) => bench.run(),
            Self::Passes(bench) => bench.run(),
            Self::Mlir(bench) => bench.run(),
            Self::Project(bench) => bench.run(),
            Self::Memdep(bench) => bench.run(),
            Self::Interpreter(bench) => bench.run(),
            Self::Growth(bench) => bench.run(),
            Self::Driver(bench) => bench.run(),
            Self::Server(bench) => bench.run(),
        }
    }
}

/// How long `work` takes, in seconds.
fn seconds<T>(work: impl FnOnce() -> Result<T>) -> Result<f64> {
    let start = Instant::now();
    work()?;
    Ok(start.elapsed().as_secs_f64())
}

/// The sample that a share `q` of them do not exceed: 0.5 gives the median.
fn quantile(mut samples: Vec<f64>, q: f64) -> f64 {
    samples.sort_by(f64::total_cmp);
    let last = samples.len().saturating_sub(1);
    samples.get((last as f64 * q).round() as usize).copied().unwrap_or(f64::NAN)
}

/// The median seconds of two pieces of work. They take turns, so that both meet the same load.
fn race<A, B>(
    rounds: usize,
    mut ours: impl FnMut() -> Result<A>,
    mut peer: impl FnMut() -> Result<B>,
) -> Result<(f64, f64)> {
    let round = |_| Ok((seconds(&mut ours)?, seconds(&mut peer)?));
    let (ours, peer) = (0..rounds).map(round).collect::<Result<(Vec<_>, Vec<_>)>>()?;
    Ok((quantile(ours, 0.5), quantile(peer, 0.5)))
}
