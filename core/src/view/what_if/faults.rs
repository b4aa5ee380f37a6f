//! What the verifier finds, in words.

use rustc_hash::FxHashSet;

use crate::analysis::{Fault, verify};
use crate::ir::{Block, Edge, Op, Value};
use crate::prose;
use crate::view::graph::Material;
use crate::view::panel::{Item, Piece, Prose, Tone, code, count};

/// How many faults are written out.
const LISTED: usize = 12;

fn broken(words: Prose) -> Item {
    Item::Line(prose![Piece::Badge(Tone::Bad, "Broken".into()), " ", words, "."])
}

/// The rules of structure that the function breaks.
pub fn of_structure(material: Material) -> Vec<Item> {
    let faults = verify(&material.subject.function).into_iter().take(LISTED);
    faults.map(|fault| broken(sentence(material, fault))).collect()
}

/// The same, and what the reader says that it did not say before. If there is nothing, says that.
pub fn after_edits(material: Material, known: &FxHashSet<String>) -> Vec<Item> {
    let said =
        material.module.diagnostics().iter().chain(&material.subject.function.code.diagnostics);
    let new = said.filter(|diagnostic| !known.contains(&diagnostic.message)).take(LISTED);
    let mut items = of_structure(material);
    items.extend(new.map(|diagnostic| broken(diagnostic.message.as_str().into())));
    if items.is_empty() {
        let holds = " Each block has its terminator, each use is dominated by its definition, and \
            each edge gives its target what that takes.";
        items.push(Item::Line(prose![Piece::Badge(Tone::Good, "Valid".into()), holds]));
    }
    items
}

fn sentence(material: Material, fault: Fault) -> Prose {
    let function = &*material.subject.function.code;
    let ir = &function.ir;
    let op = |op: Op| Piece::Anchor(ir.op_span(op), material.line(op, false).text().to_owned());
    let block =
        |block: Block| Piece::Anchor(ir.block_span(block), material.block_name(block).to_owned());
    let value = |value: Value| code(function.value_name(value));
    let branch = |edge: Edge| op(ir.edge_terminator(edge));
    match fault {
        Fault::NoTerminator(at) => {
            prose![block(at), " does not end in a terminator, so control has nowhere to go"]
        }
        Fault::EarlyTerminator(at) => prose![op(at), " ends its block, but more follows it"],
        Fault::Undefined(user, taken) => {
            prose![op(user), " takes ", value(taken), ", which is erased"]
        }
        Fault::NotDominated(user, taken) => prose![
            op(user),
            " takes ",
            value(taken),
            ", whose definition does not dominate it: some path gets here without computing it"
        ],
        Fault::NoTarget(edge) => {
            prose![branch(edge), " leads to a block that is not in its region"]
        }
        Fault::IntoEntry(edge) => {
            prose![branch(edge), " leads to the entry block, which may have no predecessor"]
        }
        Fault::ArgumentCount(edge) => prose![
            branch(edge),
            format!(" passes {} to ", count(ir.edge_arguments(edge).len(), "value")),
            block(ir.target(edge)),
            format!(", which has {}", count(ir.arguments(ir.target(edge)).len(), "argument"))
        ],
        Fault::YieldCount(at) => {
            prose![op(at), " gives fewer values than the operation around it has results"]
        }
        Fault::LatePhi(at) => prose![op(at), " comes after another operation, but phis come first"],
        Fault::PhiLacks(phi, from) => {
            prose![op(phi), " has no value for its predecessor ", block(from)]
        }
        Fault::PhiStranger(phi, from) => {
            prose![op(phi), " has a value for ", block(from), ", which is no predecessor"]
        }
    }
}
