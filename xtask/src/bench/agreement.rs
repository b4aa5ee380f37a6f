//! How many memory dependences of real programs are the ones that LLVM's library finds.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use anyhow::Result;
use serde_json::Value;

use super::figure::{Budget, report};
use super::memdep::oracle;
use super::programs::{MODULES, given_or};
use crate::project::{command, cutaway, output};

/// Each query, such as `main 2.5`, with its findings, such as `clobber 1.3`.
type Answers = BTreeMap<String, BTreeSet<String>>;

/// Compare every memory dependence with LLVM's, and print those that differ.
#[derive(clap::Args)]
pub struct Agreement {
    /// Modules of LLVM IR [default: seven real programs, under several flags].
    modules: Vec<PathBuf>,
}

impl Agreement {
    pub fn run(self) -> Result<()> {
        let (cutaway, oracle) = (cutaway()?, oracle()?);
        let (mut queries, mut differences) = (0, 0);
        for (name, module) in given_or(&self.modules, &MODULES)? {
            let ours = of_facts(&serde_json::from_str(&output(
                command(&cutaway).arg("facts").arg(&module),
            )?)?);
            let theirs = of_oracle(&output(command(&oracle).arg(&module))?);
            let all = BTreeSet::from_iter(ours.keys().chain(theirs.keys()));
            println!("{name}: {} queries", all.len());
            queries += all.len();
            for query in all.into_iter().filter(|&it| ours.get(it) != theirs.get(it)) {
                let [ours, theirs] =
                    [&ours, &theirs].map(|it| it.get(query).cloned().unwrap_or_default());
                let (only_ours, only_theirs) = (ours.difference(&theirs), theirs.difference(&ours));
                println!(
                    "  {query}: only Cutaway {:?}, only LLVM {:?}",
                    Vec::from_iter(only_ours),
                    Vec::from_iter(only_theirs)
                );
                differences += 1;
            }
        }
        let budget = Budget::AtMost((queries / 100) as f64);
        report(
            format!("Of {queries} memory dependences, unlike LLVM's"),
            differences.into(),
            "",
            budget,
        )
    }
}

fn of_oracle(lines: &str) -> Answers {
    let mut answers = Answers::new();
    for line in lines.lines() {
        // The name of a function can have spaces, so the query ends before the last two words.
        if let Some((at, _)) = line.rmatch_indices(' ').nth(1) {
            answers.entry(line[..at].into()).or_default().insert(line[at + 1..].into());
        }
    }
    answers
}

fn of_facts(facts: &Value) -> Answers {
    let place = |at: &Value| match &at["op"] {
        Value::Null => at["block"].to_string(),
        op => format!("{}.{op}", at["block"]),
    };
    let finding = |on: &Value| format!("{} {}", on["kind"].as_str().unwrap_or_default(), place(on));
    let mut answers = Answers::new();
    for region in items(&facts["regions"]) {
        for query in items(&region["deps"]).filter(|query| query["on"].get(0).is_some()) {
            let name = format!("{} {}", region["name"].as_str().unwrap_or_default(), place(query));
            answers.insert(name, items(&query["on"]).map(finding).collect());
        }
    }
    answers
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}
