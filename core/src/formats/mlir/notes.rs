//! Source locations, callees and branch weights.

use super::dialects;
use super::lexer::{Cursor, MlirToken, bare};
use super::syntax::{Aliases, Syntax, integers};
use crate::ir::{Function, Notes, SourcePosition};

/// How many aliases one location may lead through. Each can name the next one twice.
const MAX_ALIASES: usize = 64;

pub fn of(function: &Function, aliases: Aliases<'_>) -> Notes {
    let ir = &function.code.ir;
    let mut notes = Notes::default();
    for op in ir.pre_order(function.op) {
        let syntax = Syntax::new(aliases.text, ir, op);
        let location = syntax.location().map(|at| positions(at, aliases));
        if let Some(positions) = location.filter(|positions| !positions.is_empty()) {
            notes.positions.insert(op, positions);
        }
        let verb = dialects::verb(ir.op_name(op));
        if matches!(verb, "call" | "invoke" | "FunctionCall" | "launch_func")
            && let Some(callee) = syntax.first_symbol()
        {
            notes.calls.push((op, callee.to_owned()));
        }
        if let [taken, other] = *ir.edges(op) {
            let custom = || syntax.after("weights").map(Cursor::ahead);
            match syntax.attribute("branch_weights").or_else(custom).map(integers).as_deref() {
                Some([a, b]) if a > b => _ = notes.likely.insert(taken),
                Some([a, b]) if a < b => _ = notes.likely.insert(other),
                _ => {}
            }
        }
    }
    notes
}

/// Each `"file":line:column` of the location, in the order written. In a call
/// site, that is the callee first.
fn positions<'a>(start: Cursor<'a>, aliases: Aliases<'a>) -> Vec<SourcePosition> {
    let mut found = Vec::new();
    let mut pending = vec![start];
    let mut budget = MAX_ALIASES;
    while let Some(mut at) = pending.pop() {
        match at.kind() {
            MlirToken::End => continue,
            // What a fused location says of itself is debug information, and no place.
            MlirToken::Mark(b'<') => at.skip(),
            MlirToken::Hash if budget > 0 => {
                budget -= 1;
                let definition = aliases.follow(at);
                pending.push(at.ahead());
                pending.extend((definition.written() == "loc").then_some(definition));
                continue;
            }
            _ => {
                found.extend(position(at));
                at.bump();
            }
        }
        pending.push(at);
    }
    found
}

fn position(mut at: Cursor<'_>) -> Option<SourcePosition> {
    let file = at.written();
    let number = |at: &mut Cursor<'_>| u32::try_from(at.eat(b':').then(|| at.integer())??).ok();
    let line = at.eat_kind(MlirToken::String).then(|| number(&mut at))??;
    let column = number(&mut at).unwrap_or_default();
    (line > 0).then(|| SourcePosition { file: bare(file).into(), line, column })
}
