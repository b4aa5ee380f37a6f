//! What the first build costs, and how long a change takes to reach a test and the page.

use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};

use super::figure::{Budget, report};
use super::seconds;
use crate::project::{command, output, root, run};

/// The file of `core` that is changed, and how the line starts.
const EDITED: (&str, &str) = ("core/src/view/graph/draft.rs", "const WAY_IN: i32 = ");

/// Time the first `./run` of a fresh clone, and a change of one line of `core`. It takes about 20 minutes.
#[derive(clap::Args)]
pub struct Build;

impl Build {
    pub fn run(self) -> Result<()> {
        let clone = tempfile::tempdir()?;
        run(command("git").args(["clone", "--quiet"]).args([root(), clone.path()]))?;
        let shell = |line: &str| {
            let mut bash = command("bash");
            bash.args(["-c", line]).current_dir(&clone).env_remove("CARGO_TARGET_DIR");
            output(&mut bash)
        };
        let times = shell("TIMEFORMAT='%U %S'; { time ./run build >&3 2>&3; } 3>&2 2>&1")?;
        let processor = times.split_whitespace().map(str::parse::<f64>).sum::<Result<f64, _>>()?;
        report(
            "The first build, in processor time",
            processor / 60.0,
            " min",
            Budget::AtMost(12.0),
        )?;

        for (what, line, budget) in [
            (
                "the tests of its module",
                "cargo test --package cutaway-core --lib view::graph",
                30.0,
            ),
            ("the page", "cargo xtask web", 60.0),
        ] {
            shell(line)?;
            edit(clone.path())?;
            let what = format!("From a changed line of `core` to {what}");
            report(what, seconds(|| shell(line))?, " s", Budget::AtMost(budget))?;
        }
        Ok(())
    }
}

/// Makes a constant larger by one.
fn edit(checkout: &Path) -> Result<()> {
    let (path, start) = (checkout.join(EDITED.0), EDITED.1);
    let text = fs::read_to_string(&path)?;
    ensure!(text.contains(start), "{} no longer has `{start}`", EDITED.0);
    Ok(fs::write(path, text.replacen(start, &format!("{start}1 + "), 1))?)
}
