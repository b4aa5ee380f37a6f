//! Which operations of a file are its functions: the units that are drawn and analysed.
//!
//! Modules, and whatever else only holds definitions, are looked into. Each other operation with a
//! body is a function. A module that has code of its own, as tests often do, is a function too.

use rustc_hash::FxHashMap;

use super::dialects::{self, Body, Prefix};
use super::lexer::bare;
use super::parser::{Parsed, Part};
use super::syntax::Syntax;
use crate::formats::Symbol;
use crate::ir::meaning::Traits;
use crate::ir::{Ir, Op};

/// How to read a function again.
#[derive(Clone, Copy)]
pub enum Unit {
    /// As one operation, in a region with this prefix.
    Written(Prefix),
    /// As the operations of a module that is not written.
    Implicit,
}

pub type Names = FxHashMap<Op, String>;

/// The symbol of each operation that has one and has regions.
pub fn symbol_names(text: &str, ir: &Ir, parts: &[Part]) -> Names {
    let ops = parts.iter().flat_map(|part| ir.pre_order(part.root));
    let named = ops.filter(|&op| !ir.regions(op).is_empty()).filter_map(|op| {
        let has_name = !matches!(dialects::body(ir.op_name(op)), Some(Body::Code(_) | Body::Graph));
        let symbol = has_name.then(|| Syntax::new(text, ir, op).defined_symbol())??;
        Some((op, bare(symbol.written()).to_owned()))
    });
    named.collect()
}

/// The functions, in file order.
pub fn find(
    text: &str,
    parsed: &Parsed,
    parts: &[Part],
    names: &Names,
) -> (Vec<Symbol>, Vec<Unit>) {
    let mut finder = Finder { text, ir: &parsed.ir, names, found: Vec::new() };
    let mut taken = FxHashMap::default();
    let mut functions = (Vec::new(), Vec::new());
    for part in parts {
        let implicit = parsed.traits[part.root].contains(Traits::IMPLICIT);
        finder
            .visit(part.root, if implicit { Unit::Implicit } else { Unit::Written(Prefix::Usual) });
        for (op, unit) in finder.found.drain(..) {
            let plain = parsed.ir.op_name(op).trim_start_matches("builtin.");
            let mut name = names.get(&op).map_or(plain, String::as_str).to_owned();
            if let Some(title) = part.title {
                name = format!("{name} · {}", title.of(text));
            }
            let count: &mut u32 = taken.entry(name.clone()).or_default();
            *count += 1;
            if *count > 1 {
                name = format!("{name} ({count})");
            }
            functions.extend([(Symbol { name, span: parsed.ir.op_span(op) }, unit)]);
        }
    }
    functions
}

struct Finder<'a> {
    text: &'a str,
    ir: &'a Ir,
    names: &'a Names,
    found: Vec<(Op, Unit)>,
}

impl Finder<'_> {
    fn visit(&mut self, op: Op, unit: Unit) {
        let ir = self.ir;
        if !self.holds_definitions(op) {
            if ir.regions(op).iter().any(|&region| ir.entry(region).is_some()) {
                self.found.push((op, unit));
            }
            return;
        }
        let has_code = ir.children(op).any(|child| self.is_code(child));
        if has_code {
            self.found.push((op, unit));
        }
        let inner = Unit::Written(Prefix::inside(ir.op_name(op)));
        for child in ir.children(op) {
            if !has_code || self.is_definition(child) {
                self.visit(child, inner);
            }
        }
    }

    fn is_definition(&self, op: Op) -> bool {
        self.names.contains_key(&op) || dialects::body(self.ir.op_name(op)) == Some(Body::Module)
    }

    fn is_code(&self, op: Op) -> bool {
        !self.ir.results(op).is_empty()
            || matches!(dialects::body(self.ir.op_name(op)), Some(Body::Code(_)))
    }

    fn holds_definitions(&self, op: Op) -> bool {
        let ir = self.ir;
        if let Some(body) = dialects::body(ir.op_name(op)) {
            return body == Body::Module;
        }
        let [region] = *ir.regions(op) else { return false };
        let symbol = Syntax::new(self.text, ir, op).defined_symbol();
        !symbol.is_some_and(|symbol| symbol.ahead().at(b'('))
            && ir.blocks(region).all(|block| ir.arguments(block).is_empty())
            && ir.children(op).any(|child| self.is_definition(child))
    }
}
