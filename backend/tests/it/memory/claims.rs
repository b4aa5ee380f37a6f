//! What `cutaway facts` says of each load, in terms of source lines.

use std::collections::{BTreeMap, BTreeSet};

use cutaway_core::formats;
use cutaway_core::ir::{Ir, Op, Region};
use cutaway_core::text::Lines;
use serde_json::Value;

use crate::support::run;

/// Where a path back from a load is said to end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Claim {
    /// At the access on this line, which has all of the load's bytes.
    Def(u32),
    /// At the operation on this line, of which nothing more is said.
    Clobber(u32),
    /// At the function's entry, or at an allocation: nothing has written the bytes.
    Untouched,
    Unknown,
}

/// The claims about the load on each line.
pub type Claims = BTreeMap<u32, BTreeSet<Claim>>;

/// A load whose claims are bolder than the truth.
#[derive(Debug, PartialEq, Eq)]
pub struct Fault {
    pub load: u32,
    pub problem: String,
}

/// The line of each operation that counts as an access, by region, block and place.
type Table = Vec<Vec<Vec<Option<u32>>>>;

fn rows(ir: &Ir, region: Region, line: impl Fn(Op) -> Option<u32>) -> Vec<Vec<Option<u32>>> {
    ir.blocks(region).map(|block| ir.ops(block).map(&line).collect()).collect()
}

/// The claims about an MLIR file, by its own lines.
pub fn of_mlir(text: &str) -> Claims {
    let module = formats::open(text.to_owned().into()).unwrap();
    let (outline, lines) = (module.outline().unwrap(), Lines::new(text));
    let ir = &outline.code.ir;
    let line =
        |op| (!ir.op_name(op).contains("alloc")).then(|| lines.position(ir.op_span(op).start).0);
    let regions = outline.roots.iter().flat_map(|&root| ir.nested_regions(root));
    read(text.as_bytes(), &regions.map(|region| rows(ir, region, line)).collect())
}

/// The claims about a shader's elements of arrays, by the lines of its source. The accesses to its
/// plain variables share those lines, and are left out.
pub fn of_spirv(binary: &[u8]) -> Claims {
    let module = formats::open(binary.to_vec()).unwrap();
    let of_function = |index| {
        let function = module.function(index).unwrap();
        let (ir, notes) = (&function.code.ir, module.notes(&function));
        let is_chain =
            |value| ir.defining_op(value).is_some_and(|op| ir.op_name(op) == "OpAccessChain");
        let line = |op| {
            let counts = ir.op_name(op) == "OpFunctionCall" || ir.operands(op).any(is_chain);
            Some(notes.positions.get(&op).filter(|_| counts)?.first()?.line)
        };
        rows(ir, function.body, line)
    };
    read(binary, &(0..module.symbols().len()).map(of_function).collect())
}

fn read(input: &[u8], table: &Table) -> Claims {
    let ran = run(&["facts", "-"], input);
    assert_eq!((ran.status, ran.stderr.as_str()), (0, ""));
    let facts: Value = serde_json::from_str(&ran.stdout).unwrap();
    let number = |value: &Value| value.as_u64().map(|number| number as usize);
    let mut claims = Claims::new();
    for (home, region) in facts["regions"].as_array().unwrap().iter().enumerate() {
        let line = |at: &Value| {
            table[number(&at["region"]).unwrap_or(home)][number(&at["block"])?][number(&at["op"])?]
        };
        let claim = |on: &Value| match (on["kind"].as_str().unwrap(), line(on)) {
            ("def", Some(line)) => Claim::Def(line),
            ("clobber", Some(line)) => Claim::Clobber(line),
            ("def" | "non_func_local", None) => Claim::Untouched,
            _ => Claim::Unknown,
        };
        for query in region["deps"].as_array().unwrap() {
            let [block, op] = ["block", "op"].map(|key| number(&query[key]).unwrap());
            let name = region["blocks"][block]["ops"][op].as_str().unwrap().to_lowercase();
            if let Some(line) =
                line(query).filter(|_| name.ends_with("load") || name.ends_with("read"))
            {
                claims.insert(line, query["on"].as_array().unwrap().iter().map(claim).collect());
            }
        }
    }
    claims
}

/// How many of the claims are defs. A judge of boldness has little to say without them.
pub fn count_defs(claims: &Claims) -> usize {
    claims.values().flatten().filter(|claim| matches!(claim, Claim::Def(_))).count()
}

/// Whether the search gave up for some load.
pub fn has_unknown(claims: &Claims) -> bool {
    claims.values().any(|each| each.contains(&Claim::Unknown))
}
