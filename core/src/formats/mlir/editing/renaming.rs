//! Keeps each use in MLIR on its own value.
//!
//! A name is free again once its region ends, so one function often has many values called `%0`.
//! A use means the one in sight or, failing that, the next to be defined. Before an edit could let
//! a name mean another value, or define it twice, the value gets a name that no other has.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::formats::editing::{Editor, Replacement, group_name};
use crate::ir::{Definition, Name, Op, Region, Value};
use crate::text::Span;

/// One definition of a name.
struct Binding<'a> {
    name: &'a str,
    /// Where it is written.
    span: Span,
    /// The region in which it is seen, and the offset from which on.
    region: Region,
    from: u32,
    /// Several, for a group of results.
    values: Vec<Value>,
}

/// Renames the values that would be mistaken for others if `op` stood just before `anchor`.
pub fn rename_for_move(editor: &Editor, op: Op, anchor: Op) -> Vec<Replacement> {
    let ir = editor.ir;
    let (moved, at) = (ir.op_span(op), ir.op_span(anchor).start);
    let around: Vec<Region> =
        ir.ancestors(anchor).filter_map(|op| ir.region_of(ir.block_of(op)?)).collect();
    let taken: FxHashSet<Value> =
        ir.pre_order(op).flat_map(|op| ir.all_uses_by(op)).map(|it| ir.used(it)).collect();
    // Within a block, only the definitions that it passes can get in the way.
    let passed = if ir.block_of(op) == ir.block_of(anchor) {
        Span { start: moved.start.min(at), end: moved.end.max(at) }
    } else {
        editor.scope()
    };
    rename(editor, |binding, namesakes| {
        let mut others = namesakes.iter().filter(|other| other.span != binding.span);
        let is_result = ir.defining_op(binding.values[0]) == Some(op);
        if moved.contains(binding.span.start) && !is_result {
            return others.any(|other| around.contains(&other.region));
        }
        let is_taken = binding.values.iter().any(|value| taken.contains(value));
        let stays_in_sight = around.contains(&binding.region) && binding.from < at;
        (is_result || is_taken && !stays_in_sight)
            && others.any(|other| passed.contains(other.span.start))
    })
}

/// Renames values whose definitions go, so that no other value inherits their uses.
pub fn rename_for_erasure(editor: &Editor, erased: &[Value]) -> Vec<Replacement> {
    let erased: FxHashSet<Value> = erased.iter().copied().collect();
    rename(editor, |binding, _| erased.contains(&binding.values[0]))
}

/// Renames some of the bindings that share their name. `chosen` is given all of that name.
fn rename(editor: &Editor, chosen: impl Fn(&Binding, &[Binding]) -> bool) -> Vec<Replacement> {
    let (mut replacements, mut number) = (Vec::new(), 0);
    for namesakes in bindings(editor).values().filter(|all| all.len() > 1) {
        for binding in namesakes.iter().filter(|binding| chosen(binding, namesakes)) {
            // A name that starts with a digit may have only digits.
            let stem = &binding.name[1..];
            let letter = if stem.starts_with(|it: char| it.is_ascii_digit()) { "v" } else { "" };
            let fresh = loop {
                number += 1;
                let name = format!("%{letter}{stem}_{number}");
                if editor.mentions(editor.scope(), &name).is_empty() {
                    break name;
                }
            };
            let places = places(editor, binding, namesakes).into_iter();
            replacements.extend(places.map(|place| (place, fresh.clone())));
        }
    }
    replacements
}

/// The function's bindings by name, each list in the order of the text.
fn bindings<'a>(editor: &Editor<'a>) -> BTreeMap<&'a str, Vec<Binding<'a>>> {
    let mut by_place: FxHashMap<Span, Binding> = FxHashMap::default();
    for value in editor.ir.values() {
        if let Some(binding) = binding(editor, value) {
            by_place.entry(binding.span).or_insert(binding).values.push(value);
        }
    }
    let mut by_name: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for binding in by_place.into_values() {
        by_name.entry(binding.name).or_default().push(binding);
    }
    by_name.values_mut().for_each(|all| all.sort_by_key(|binding| binding.span));
    by_name
}

fn binding<'a>(editor: &Editor<'a>, value: Value) -> Option<Binding<'a>> {
    let (ir, name) = (editor.ir, group_name(editor.code.value_name(value)));
    let (span, block, from) = match (ir.definition(value), ir.value_name(value)) {
        (Definition::Argument(block), &Name::Written(span)) => (span, block, span.end),
        (Definition::Result(op), _) => {
            let whole = ir.op_span(op);
            (*editor.mentions(whole, name).first()?, ir.block_of(op)?, whole.end)
        }
        _ => return None,
    };
    Some(Binding { name, span, region: ir.region_of(block)?, from, values: Vec::new() })
}

/// Where a binding is written: at its definition, and in its users outside their regions.
fn places(editor: &Editor, binding: &Binding, namesakes: &[Binding]) -> Vec<Span> {
    let ir = editor.ir;
    let mut places = vec![binding.span];
    for place in binding.values.iter().flat_map(|&value| ir.uses(value)) {
        let user = ir.user(place);
        let is_operand = |at: &&Span| {
            ir.regions(user).iter().all(|&region| !ir.region_span(region).contains(at.start))
                && namesakes.binary_search_by_key(*at, |other| other.span).is_err()
        };
        places.extend(editor.mentions(ir.op_span(user), binding.name).iter().filter(is_operand));
    }
    places.sort();
    places.dedup();
    places
}
