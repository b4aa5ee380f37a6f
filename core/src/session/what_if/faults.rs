//! What the verifier finds, in words.

use crate::analysis::{Fault, verify};
use crate::ir::{Block, Edge, Op, Value};
use crate::prose;
use crate::view::graph::FunctionContext;
use crate::view::panel::{Item, Piece, Prose, Tone, code, count};

/// How many faults are written out.
pub const LISTED: usize = 12;

/// The rules of structure that a function breaks as it came.
pub fn of_unedited(context: FunctionContext) -> Vec<Item> {
    let badge = Piece::Badge(Tone::Bad, "Broken".into());
    sentences(context).map(|words| Item::Line(prose![badge.clone(), " ", words, "."])).collect()
}

/// The first rules of structure that a function breaks, each without its full stop.
pub fn sentences(context: FunctionContext) -> impl Iterator<Item = Prose> {
    let faults = verify(&context.state.function).into_iter().take(LISTED);
    faults.map(move |fault| sentence(context, fault))
}

fn sentence(context: FunctionContext, fault: Fault) -> Prose {
    let function = &*context.state.function.code;
    let ir = &function.ir;
    let op = |op: Op| Piece::Anchor(ir.op_span(op), context.line(op, false).text().to_owned());
    let block =
        |block: Block| Piece::Anchor(ir.block_span(block), context.block_name(block).to_owned());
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
        Fault::PhiNonPredecessor(phi, from) => {
            prose![op(phi), " has a value for ", block(from), ", which is no predecessor"]
        }
    }
}
