//! The slots, the phis and the renaming are those of `mem2reg`.
//!
//! `mem2reg` also folds a phi whose operands are all one value. So each store is first given a value
//! of its own, and each load a user that shows what takes its place.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use cutaway_core::textbook::ssa::{self, Version};
use cutaway_core::textbook::{Procedure, VariableKind};

use super::{UNOPTIMISED, bodies, compile, label, open, opt, procedures};

/// What both sides are reduced to. A definition is a store's value, `phi SLOT BLOCK`, or `undef`.
#[derive(Debug, Default, PartialEq)]
struct Promotion {
    slots: BTreeSet<String>,
    /// The definition that each phi takes from each predecessor.
    phis: BTreeMap<String, BTreeMap<String, String>>,
    /// The definition that each load reads.
    loads: BTreeMap<String, String>,
}

/// The type that a text starts with.
fn first_type(text: &str) -> &str {
    let mut depth = 0;
    let end = text.find(|character| {
        depth += i32::from("<[{".contains(character));
        depth -= i32::from(">]}".contains(character));
        depth == 0 && " ,".contains(character)
    });
    &text[..end.unwrap()]
}

fn instrumented(ir: &str) -> String {
    let rewrite = |(number, line): (usize, &str)| {
        if line.contains(" volatile ") || line.contains(" atomic ") {
            format!("{line}\n")
        } else if let Some((value, address)) =
            line.strip_prefix("  store ").and_then(|rest| rest.rsplit_once(", ptr %"))
        {
            let (own, ty) = (format!("%stored{number}"), first_type(value));
            format!("  {own} = freeze {value}\n  store {ty} {own}, ptr %{address}\n")
        } else if let Some((result, rest)) = line.split_once(" = load ") {
            format!("{line}\n{result}.read = freeze {} {}\n", first_type(rest), result.trim())
        } else {
            format!("{line}\n")
        }
    };
    ir.lines().enumerate().map(rewrite).collect()
}

fn ours(procedure: &Procedure) -> Promotion {
    if procedure.kind == VariableKind::Values {
        return Promotion::default();
    }
    let (code, ssa) = (&procedure.code, ssa::build(procedure).unwrap());
    let slot = |variable: usize| code.value_name(procedure.variables[variable]).to_owned();
    let mut definitions = HashMap::new();
    for phi in &ssa.phis {
        let name = format!("phi {} {}", slot(phi.result.variable), label(procedure, phi.node));
        definitions.insert(phi.result, name);
    }
    for &(store, version) in ssa.renamings.iter().flat_map(|it| &it.stores) {
        let value = code.ir.operands(store).next().unwrap();
        definitions.insert(version, code.value_name(value).to_owned());
    }
    let name = |version: Version| definitions.get(&version).cloned().unwrap_or("undef".into());
    let phi = |phi: &ssa::Phi| {
        let operands = phi.operands.iter().map(|&(from, it)| (label(procedure, from), name(it)));
        (name(phi.result), operands.collect())
    };
    let loads = ssa.renamings.iter().flat_map(|it| &it.loads).map(|&(load, version)| {
        (code.value_name(code.ir.result(load).unwrap()).to_owned(), name(version))
    });
    Promotion {
        slots: (0..procedure.variables.len()).map(slot).collect(),
        phis: ssa.phis.iter().map(phi).collect(),
        loads: loads.collect(),
    }
}

/// Each line that defines a value: its name, and then its block and the rest of the line.
fn definitions<'a>(body: impl Iterator<Item = &'a str>) -> BTreeMap<&'a str, (String, &'a str)> {
    let (mut found, mut block) = (BTreeMap::new(), "");
    for line in body {
        match line.strip_prefix("  ") {
            Some(rest) => {
                found.extend(rest.split_once(" = ").map(|it| (it.0, (format!("%{block}"), it.1))))
            }
            None => block = line.split(':').next().unwrap(),
        }
    }
    found
}

/// What `mem2reg` did, in the blocks that are reached. It calls the phis of `%x` `%x.0`, `%x.1`.
fn theirs<'a>(
    [before, after]: [impl Iterator<Item = &'a str>; 2],
    reached: &BTreeSet<String>,
) -> Promotion {
    let before = Vec::from_iter(before);
    let addresses =
        before.iter().filter(|it| it.starts_with("  store ") || it.contains(" = load "));
    let accessed = BTreeSet::from_iter(
        addresses.filter_map(|it| it.rsplit_once(", ptr ")?.1.split(',').next()),
    );
    let (before, after) = (definitions(before.iter().copied()), definitions(after));
    let definition = |value: &str| match after.get(value) {
        Some((block, _)) if !before.contains_key(value) => {
            format!("phi {} {block}", value.rsplit_once('.').unwrap().0)
        }
        _ => value.replace("poison", "undef"),
    };
    let mut promotion = Promotion::default();
    for (&name, (block, text)) in before.iter().filter(|it| !after.contains_key(it.0)) {
        if text.starts_with("alloca ") && accessed.contains(name) {
            promotion.slots.insert(name.into());
        } else if text.starts_with("load ") && reached.contains(block) {
            let value = after[&*format!("{name}.read")].1.rsplit(' ').next().unwrap();
            promotion.loads.insert(name.into(), definition(value));
        }
    }
    for (name, (_, text)) in after.iter().filter(|it| !before.contains_key(it.0)) {
        let pairs = text.split("[ ").filter_map(|it| it.split_once(" ]")?.0.split_once(", "));
        let pairs = pairs.filter(|&(_, from)| reached.contains(from));
        let operands = pairs.map(|(value, from)| (from.into(), definition(value)));
        promotion.phis.insert(definition(name), operands.collect());
    }
    promotion
}

/// Says how many slots, phis and loads were compared.
pub fn check(ir: &str) -> [usize; 3] {
    let before = instrumented(ir);
    let (after, module, mut counts) = (opt("mem2reg", &before).stdout, open(&before), [0; 3]);
    let mut texts = bodies(&before).zip(bodies(&after));
    for (name, procedure) in procedures(&*module, VariableKind::Slots) {
        let reached = procedure.graph.nodes().map(|node| label(&procedure, node)).collect();
        let (ours, theirs) = (ours(&procedure), theirs(texts.next().unwrap().into(), &reached));
        assert_eq!(ours.slots, theirs.slots, "{name}");
        assert_eq!(ours.phis, theirs.phis, "{name}");
        assert_eq!(ours.loads, theirs.loads, "{name}");
        let [slots, phis, loads] = counts;
        counts = [slots + ours.slots.len(), phis + ours.phis.len(), loads + ours.loads.len()];
    }
    counts
}

#[test]
fn slots_are_promoted_as_by_mem2reg() {
    let phis: usize = UNOPTIMISED.iter().map(|ir| check(ir)[1]).sum();
    assert!(phis > 150, "{phis}");
}

#[test]
fn markers_of_lifetimes_and_debug_records_change_nothing() {
    let flags = ["-xc", "-O1", "-g", "-Xclang", "-disable-llvm-passes"];
    let ir = compile(include_str!("../../textbook/flow.c"), &flags);
    assert!(ir.contains("llvm.lifetime.start") && ir.contains("#dbg_declare"));
    assert!(check(&ir)[1] > 20);
}
