//! Splits the wasm in two, so that the first picture waits for no code or data that it does not use.
//!
//! Binaryen's `wasm-split` moves functions to a second module, and leaves placeholders that fetch
//! it when called (static/src/program.ts). Data follows only if no function that stays can come by
//! its address. So a wrong choice in [`later`] costs time, never correctness; e2e/weight.spec.ts
//! notices one.

mod addresses;
mod later;

use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::Path;

use anyhow::Result;
use walrus::ir::{Value, Visitor, dfs_in_order};
use walrus::{ConstExpr, DataKind, ExportItem, FunctionId, LocalFunction, Module};

use self::addresses::{Addresses, Object};
use self::later::{ALWAYS, LATER};
use crate::project::{command, run};

/// LLVM merges equal functions under the name of one, so a short one may serve anyone.
const FEWEST_INSTRUCTIONS: u64 = 40;
/// So may a vector's, which is the same for all elements of one shape.
const VECTOR: &str = "<alloc::vec::Vec<";

/// What has been chosen for the second part.
pub struct Rest {
    functions: Vec<String>,
    /// Runs of bytes, each with its address.
    data: Vec<(usize, Vec<u8>)>,
}

impl Rest {
    /// Chooses it, and leaves zeros in place of its data. `module` was made from the `linked` file.
    pub fn take(module: &mut Module, linked: &[u8]) -> Result<Self> {
        addresses::SECTIONS.iter().for_each(|name| drop(module.customs.remove_raw(name)));
        let addresses = Addresses::read(linked)?;
        let functions = Program::new(module, &addresses).later_functions();
        let data = take_data(module, &later_bytes(&addresses, &functions));
        Ok(Self { functions, data })
    }

    /// Makes the file `first` the first part of itself, and writes the `rest`.
    pub fn write(self, first: &Path, rest: &Path) -> Result<()> {
        let list = rest.with_extension("txt");
        fs::write(&list, self.functions.join("\n"))?;
        run(command("wasm-split")
            .arg(first)
            .args(["--split-funcs", &format!("@{}", list.display()), "--export-prefix", "%"])
            .arg("--placeholdermap")
            .args([Path::new("-o1"), first, Path::new("-o2"), rest]))?;

        let mut module = Module::from_file(rest)?;
        let memory = module.get_memory_id()?;
        for (address, bytes) in self.data {
            let offset = ConstExpr::Value(Value::I32(address as i32));
            module.data.add(DataKind::Active { memory, offset }, bytes);
        }
        module.emit_wasm_file(rest)
    }
}

/// The module's functions, by name.
struct Program<'a> {
    module: &'a Module,
    addresses: &'a Addresses<'a>,
    bodies: HashMap<&'a str, &'a LocalFunction>,
}

impl<'a> Program<'a> {
    fn new(module: &'a Module, addresses: &'a Addresses<'a>) -> Self {
        let bodies = module.funcs.iter_local().map(|(id, body)| (name(module, id), body)).collect();
        Self { module, addresses, bodies }
    }

    fn later_functions(&self) -> Vec<String> {
        let path = |name: &str| format!("{:#}", rustc_demangle::demangle(name));
        let is_later = |name: &str| {
            let path = path(name);
            self.bodies.get(name).is_some_and(|body| body.size() >= FEWEST_INSTRUCTIONS)
                && !path.starts_with(VECTOR)
                && LATER.iter().any(|part| path.contains(part))
        };
        let exported = self.module.exports.iter().filter_map(|export| match export.item {
            ExportItem::Function(id) => Some(name(self.module, id)),
            _ => None,
        });
        let always = self.bodies.keys().copied().filter(|name| ALWAYS.contains(&&*path(name)));
        let renamed = self.addresses.functions().filter(|name| !self.bodies.contains_key(name));
        let mut kept = reached(exported.chain(renamed), |object| match object {
            Object::Function(name) if is_later(name) => None,
            _ => Some(self.used_by(object)),
        });
        kept.extend(reached(always, |object| Some(self.used_by(object))));

        // What wasm-bindgen adds stays. Binaryen would spell its names, which have spaces, otherwise.
        let linked = self.addresses.functions().filter(|name| self.bodies.contains_key(name));
        let later =
            linked.filter(|name| !kept.contains(&Object::Function(name)) && !name.contains(' '));
        let mut later: Vec<_> = later.map(str::to_owned).collect();
        later.sort();
        later
    }

    /// What the linker saw it use, and any calls that wasm-bindgen has added since.
    fn used_by(&self, object: &Object<'a>) -> Vec<Object<'a>> {
        let mut callees = Callees(Vec::new());
        if let Object::Function(name) = object
            && let Some(body) = self.bodies.get(name)
        {
            dfs_in_order(&mut callees, body, body.entry_block());
        }
        let callees = callees.0.into_iter().map(|id| Object::Function(name(self.module, id)));
        callees.chain(self.addresses.named_by(object)).collect()
    }
}

fn name(module: &Module, id: FunctionId) -> &str {
    module.funcs.get(id).name.as_deref().unwrap_or_default()
}

struct Callees(Vec<FunctionId>);

impl Visitor<'_> for Callees {
    fn visit_function_id(&mut self, callee: &FunctionId) {
        self.0.push(*callee);
    }
}

/// All that some functions lead to. `uses` gives nothing for what may not be entered.
fn reached<'a>(
    functions: impl Iterator<Item = &'a str>,
    uses: impl Fn(&Object<'a>) -> Option<Vec<Object<'a>>>,
) -> HashSet<Object<'a>> {
    let (mut found, mut pending) =
        (HashSet::new(), Vec::from_iter(functions.map(Object::Function)));
    while let Some(object) = pending.pop() {
        if !found.contains(&object)
            && let Some(used) = uses(&object)
        {
            pending.extend(used);
            found.insert(object);
        }
    }
    found
}

/// The addresses of the bytes that no function but the `later` ones can reach.
fn later_bytes(addresses: &Addresses<'_>, later: &[String]) -> HashSet<usize> {
    let later: HashSet<&str> = later.iter().map(String::as_str).collect();
    let needed = reached(addresses.functions(), |object| match object {
        Object::Function(name) if later.contains(name) => None,
        _ => Some(addresses.named_by(object)),
    });
    // Texts may overlap, so a byte stays if any of its owners does.
    let mut bytes: HashSet<_> = addresses.all_data().flatten().collect();
    for object in needed {
        if let Object::Data(range) = object {
            range.for_each(|address| _ = bytes.remove(&address));
        }
    }
    bytes
}

fn take_data(module: &mut Module, later: &HashSet<usize>) -> Vec<(usize, Vec<u8>)> {
    let mut runs: Vec<(usize, Vec<u8>)> = Vec::new();
    for id in Vec::from_iter(module.data.iter().map(|segment| segment.id())) {
        let segment = module.data.get_mut(id);
        let DataKind::Active { offset: ConstExpr::Value(Value::I32(start)), .. } = segment.kind
        else {
            continue;
        };
        let bytes = (start as usize..).zip(&mut segment.value);
        for (address, byte) in bytes.filter(|(address, _)| later.contains(address)) {
            match runs.last_mut().filter(|(start, run)| start + run.len() == address) {
                Some((_, run)) => run.push(std::mem::take(byte)),
                None => runs.push((address, vec![std::mem::take(byte)])),
            }
        }
    }
    runs
}
