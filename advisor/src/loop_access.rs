//! What LLVM's loop access analysis prints, as `opt -passes='print<access-info>'` does.

use rustc_hash::FxHashMap;

/// What the analysis says of one loop. An instruction is given by its [`gist`].
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct LoopAccess {
    pub dependences: Vec<Dependence>,
    /// The pairs of groups of addresses that have to be compared at run time. Each address is
    /// given by its name.
    pub checks: Vec<[Vec<String>; 2]>,
    /// The strides that a vector loop would take to be 1.
    pub unit_strides: Vec<String>,
    /// Whether it would also assume that an index does not wrap around, or miss its bound.
    pub assumes_no_wrap: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Dependence {
    /// Such as `Backward` or `IndirectUnsafe`.
    pub kind: String,
    /// The two accesses, in the order in which they are written.
    pub accesses: Vec<String>,
}

impl Dependence {
    pub fn is_safe(&self) -> bool {
        ["NoDep", "Forward", "BackwardVectorizable"].contains(&&*self.kind)
    }
}

/// The name of the function whose part of a report starts at this line.
pub fn heading(line: &str) -> Option<&str> {
    line.strip_prefix("Printing analysis 'Loop Access Analysis' for function '")?.strip_suffix("':")
}

/// An instruction without its metadata, which a report numbers in its own way.
pub fn gist(instruction: &str) -> &str {
    let instruction = instruction.trim().trim_end_matches("->").trim_end();
    instruction.split(", !").next().unwrap_or(instruction)
}

/// Reads the lines that follow a [`heading`]. Gives each loop by the name of its header.
pub fn read<'a>(lines: impl Iterator<Item = &'a str>) -> FxHashMap<String, LoopAccess> {
    let mut loops: Vec<(String, LoopAccess)> = Vec::new();
    let (mut section, mut side) = ("", 0);
    for line in lines {
        let words = line.trim();
        let indentation = line.len() - line.trim_start().len();
        if indentation == 2 && words.ends_with(':') {
            loops.push((words.trim_end_matches(':').to_owned(), LoopAccess::default()));
        }
        let Some((_, access)) = loops.last_mut().filter(|_| !words.is_empty()) else { continue };
        match (indentation, section) {
            (..=4, _) if words.starts_with("Check ") => access.checks.push(Default::default()),
            (..=4, _) if words.ends_with(':') => section = words,
            (_, "SCEV assumptions:") => {
                let equation = words.strip_prefix("Equal predicate: ");
                match equation.and_then(|it| it.strip_suffix(" == 1")) {
                    Some(stride) => access.unit_strides.push(stride.to_owned()),
                    None => access.assumes_no_wrap = true,
                }
            }
            (6, "Dependences:") => {
                let kind = words.trim_end_matches(':').to_owned();
                access.dependences.push(Dependence { kind, accesses: Vec::new() });
            }
            (7.., "Dependences:") => {
                if let Some(dependence) = access.dependences.last_mut() {
                    dependence.accesses.push(gist(words).to_owned());
                }
            }
            (5.., "Run-time memory checks:") if words.ends_with(':') => {
                side = usize::from(words.starts_with("Against"));
            }
            (5.., "Run-time memory checks:") => {
                // An instruction, or else a type and a name.
                let name = words.split_once(" = ").map(|it| it.0).or(words.rsplit(' ').next());
                if let Some((check, name)) = access.checks.last_mut().zip(name) {
                    check[side].push(name.to_owned());
                }
            }
            _ => {}
        }
    }
    loops.into_iter().collect()
}
