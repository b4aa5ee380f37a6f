//! What `opt -passes='print<uniformity>'` says: which values may differ between the threads that a
//! GPU runs in lockstep, and at which branches those threads may part.

use serde::{Deserialize, Serialize};

/// How a line about something divergent starts. Any other instruction is indented as far.
const DIVERGENT: &str = "  DIVERGENT: ";

/// The verdicts on one function. Links hold this as JSON, so fields are only ever added.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Uniformity {
    /// The [`digest`] of the function that they are about.
    pub digest: u32,
    /// The parameters that are divergent.
    pub parameters: Vec<String>,
    /// The headers of the loops that threads may leave in different iterations.
    pub loops: Vec<String>,
    /// For each instruction in order, `d` if it is divergent and `u` if not. Empty if none is.
    pub instructions: String,
}

impl Uniformity {
    /// Reads the part of a report that is about a function.
    pub fn read(report: &str, function: &str, digest: u32) -> Option<Self> {
        let heading = |line: &str| line.starts_with("UniformityInfo for function ");
        let is_ours = |line: &str| heading(line) && line.ends_with(&format!(" '{function}':"));
        let mut lines = report.lines().skip_while(|line| !is_ours(line));
        lines.next()?;
        let (mut found, mut part) = (Self { digest, ..Self::default() }, "");
        for line in lines.take_while(|line| !heading(line)) {
            let divergent = line.strip_prefix(DIVERGENT);
            match part {
                _ if !line.starts_with(' ') => part = line,
                "DIVERGENT ARGUMENTS:" => {
                    let name = divergent.and_then(|it| Some(&it[it.rfind(" %")? + 1..]));
                    found.parameters.extend(name.map(str::to_owned));
                }
                "CYCLES WITH DIVERGENT EXIT:" => {
                    let entries = line.split_once("entries(").and_then(|it| it.1.split_once(')'));
                    found.loops.extend(entries.map(|(header, _)| header.to_owned()));
                }
                "DEFINITIONS" | "TERMINATORS" if divergent.is_some() => {
                    found.instructions.push('d');
                }
                // The later lines of an instruction, such as a switch's cases, are indented less.
                "DEFINITIONS" | "TERMINATORS" if indent(line) >= DIVERGENT.len() => {
                    found.instructions.push('u');
                }
                _ => {}
            }
        }
        Some(found)
    }
}

fn indent(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

/// The FNV-1a hash of a function's text, which is the same in every release.
pub fn digest(text: &str) -> u32 {
    text.bytes().fold(0x811c_9dc5, |sum, byte| (sum ^ u32::from(byte)).wrapping_mul(0x0100_0193))
}

/// Whether a module of LLVM IR is for a GPU whose threads LLVM knows to diverge.
pub fn is_for_gpu(module: &str) -> bool {
    const KEY: &str = "target triple = \"";
    let triple = memchr::memmem::find(module.as_bytes(), KEY.as_bytes());
    let triple = triple.map_or("", |at| &module[at + KEY.len()..]);
    triple.starts_with("nvptx") || triple.starts_with("amdgcn")
}
