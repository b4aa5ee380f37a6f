//! Cutaway's chores. Run them as `./run exec cargo xtask CHORE`.

mod bench;
mod package;
mod project;
mod server;
mod test;
mod web;

use clap::Parser;

/// Cutaway's chores.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Chore {
    /// Measures something beside its peer, and prints the ratio
    #[command(subcommand)]
    Bench(bench::Bench),
    Package(package::Package),
    Test(test::Test),
    Web(web::Web),
}

fn main() -> anyhow::Result<()> {
    match Chore::parse() {
        Chore::Bench(bench) => bench.run(),
        Chore::Package(package) => package.run(),
        Chore::Test(test) => test.run(),
        Chore::Web(web) => web.run(),
    }
}
