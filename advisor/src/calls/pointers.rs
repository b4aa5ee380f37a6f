//! The functions that a call through a plain pointer may reach.

use std::collections::BTreeSet;

use cutaway_core::advice::Sentence;
use cutaway_core::ir::Value;
use cutaway_core::ir::meaning::{Effect, Origin};
use cutaway_core::sentence;
use rustc_hash::FxHashMap;

use super::survivors::Call;
use crate::globals::{Globals, symbols_in};
use crate::names::callee_name;
use crate::operations::some_of;
use crate::program::IrFunction;
use crate::syntax::{Node, NodeKind, Syntax};

/// The functions whose addresses the user's C or C++ takes, by their types.
pub struct AddressTaken<'a>(FxHashMap<String, Vec<&'a str>>);

/// `int (int)`, of that type or of a pointer to it.
fn function_type(ty: &str) -> String {
    let pointers = ["(*)", "(*const)", "(&)"];
    pointers.iter().fold(ty.replace(' ', ""), |ty, pointer| ty.replacen(pointer, "", 1))
}

impl<'a> AddressTaken<'a> {
    pub fn new(syntax: &'a Syntax) -> Self {
        let is_taken = |name: &Node| {
            let call = name.user().filter(|it| it.kind() == NodeKind::Call);
            name.kind() == NodeKind::Name
                && name.declaration().is_some_and(|it| it.kind() == NodeKind::Function)
                && call.and_then(|it| it.child(0)).is_none_or(|callee| callee.bare() != *name)
        };
        let mut by_type = FxHashMap::<_, Vec<_>>::default();
        for name in syntax.nodes().filter(is_taken) {
            by_type.entry(function_type(name.plain_ty())).or_default().push(name.name());
        }
        for names in by_type.values_mut() {
            names.sort_unstable();
            names.dedup();
        }
        Self(by_type)
    }

    pub fn targets(
        &self,
        call: Call,
        pointer: Option<Node>,
        globals: &Globals,
    ) -> Option<Sentence> {
        let listed = |symbols: Vec<&str>| {
            let names = BTreeSet::from_iter(symbols.into_iter().map(callee_name));
            some_of(names.into_iter().map(Sentence::code))
        };
        let (function, value) = (call.function, call.pointer()?);
        let noted =
            Some(globals.callees(function.code().op_text(call.op))).filter(|it| !it.is_empty());
        if let Some(all) = noted.or_else(|| choices(function, value)) {
            return Some(sentence!["The only functions that it can reach are ", listed(all), "."]);
        }
        if let Some(table) = table(function, value).filter(|it| globals.has(it, "constant")) {
            let held = Vec::from_iter(globals.functions_in(table));
            if !held.is_empty() {
                return Some(sentence![
                    "It is read from a constant table that holds ",
                    listed(held),
                    "."
                ]);
            }
        }
        let same = self.0.get(&function_type(pointer?.plain_ty()))?;
        Some(sentence![
            "Of the functions of that type, this file takes the address of ",
            listed(same.clone()),
            ".",
        ])
    }
}

fn global(function: &IrFunction, value: Value) -> Option<&str> {
    let name = function.code().value_name(value);
    symbols_in(name).next().filter(|_| name.starts_with('@'))
}

/// The functions that a value is chosen from, if it is nothing else.
fn choices(function: &IrFunction, value: Value) -> Option<Vec<&str>> {
    match function.body().origin(value) {
        &Origin::Select(_, a, b) => [a, b].into_iter().map(|it| global(function, it)).collect(),
        Origin::Phi(incoming) => incoming.iter().map(|&(_, it)| global(function, it)).collect(),
        _ => None,
    }
}

/// The variable that a value is read from.
fn table(function: &IrFunction, value: Value) -> Option<&str> {
    let load = function.ir().defining_op(value)?;
    let Effect::Load(access) = function.body().effect(load) else { return None };
    global(function, function.body().root(access.location.pointer))
}
