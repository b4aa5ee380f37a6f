//! What debug information and branch weights tell a person about a function.

use std::cell::LazyCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::lexer::{Lexer, LlvmToken, plain};
use super::metadata::{Node, NodeId, operand};
use super::outline::Definitions;
use super::parser::MAX_NESTING;
use crate::ir::{
    Code, Function, InlinedCall, InlinedCallId, Lanes, LoopNote, Notes, Op, SourcePosition,
};

pub(super) fn read(function: &Function, definitions: &Definitions) -> Notes {
    let code = &*function.code;
    let (locations, files, calls) = Default::default();
    let mut reader = NoteReader { code, definitions, locations, files, calls };
    let mut notes = Notes::default();
    for op in code.ir.blocks(function.body).flat_map(|block| code.ir.ops(block)) {
        if let Some(location) = reader.attachment(op, "!dbg") {
            let positions = reader.positions(location);
            let call = (positions.len() > 1).then(|| reader.inlined_call(location, &mut notes));
            notes.inlined_through.extend(call.flatten().map(|call| (op, call)));
            if !positions.is_empty() && reader.location(location).line == 0 {
                notes.displaced.insert(op);
            }
            notes.positions.extend((!positions.is_empty()).then_some((op, positions)));
        }
        reader.weigh_edges(op, &mut notes);
        notes.loops.extend(reader.loop_note(op).map(|note| (op, note)));
        let callee = code.meaning.effects[op].call().and_then(|call| call.callee);
        if let Some(name) = callee.and_then(|callee| code.value_name(callee).strip_prefix('@')) {
            notes.calls.push((op, plain(name)));
        }
    }
    reader.variables(function, &mut notes);
    if notes.loops.values().any(|note| note.properties.iter().any(|it| it == LoopNote::VECTORIZED))
    {
        let ops = code.ir.blocks(function.body).flat_map(|block| code.ir.ops(block));
        notes.lanes.extend(ops.filter_map(|op| Some((op, lanes(code.op_text(op))?))));
    }
    notes
}

/// The length in the first `<4 x …>` or `<vscale x 4 x …>` of an instruction.
fn lanes(instruction: &str) -> Option<Lanes> {
    instruction.split('<').skip(1).find_map(|inside| {
        let scalable = inside.strip_prefix("vscale x ");
        let count = scalable.unwrap_or(inside).split_once(" x ")?.0.parse().ok()?;
        Some(Lanes { count, is_scalable: scalable.is_some() })
    })
}

/// A `DILocation`.
#[derive(Clone, Copy)]
struct Location {
    /// Line 0 means that there is no place.
    line: u32,
    column: u32,
    scope: Option<NodeId>,
    inlined_at: Option<NodeId>,
}

struct NoteReader<'a> {
    code: &'a Code,
    definitions: &'a Definitions,
    /// Operations share their locations, and the calls that those were inlined at.
    locations: FxHashMap<NodeId, Location>,
    /// By scope.
    files: FxHashMap<NodeId, Rc<str>>,
    /// By the location of the call, which LLVM makes distinct for each.
    calls: FxHashMap<NodeId, InlinedCallId>,
}

impl<'a> NoteReader<'a> {
    fn node(&self, id: NodeId) -> Node<'a> {
        Node::read(&self.code.text, self.definitions, id)
    }

    fn attachment(&self, op: Op, kind: &str) -> Option<NodeId> {
        let span = self.code.ir.op_span(op);
        let written = span.of(&self.code.text);
        let mut marks = memchr::memrchr_iter(b'!', written.as_bytes());
        let found = marks.find(|&at| written[at..].starts_with(kind))?;
        let mut lexer = Lexer::new(&self.code.text, span.start as usize + found);
        (lexer.take().text() == kind).then(|| operand(&mut lexer, self.definitions).node())?
    }

    fn location(&mut self, id: NodeId) -> Location {
        *self.locations.entry(id).or_insert_with(|| {
            let node = Node::read(&self.code.text, self.definitions, id);
            Location {
                line: node.field("line").integer().unwrap_or(0),
                column: node.field("column").integer().unwrap_or(0),
                scope: node.field("scope").node(),
                inlined_at: node.field("inlinedAt").node(),
            }
        })
    }

    /// The places of a location, and of those that it was inlined at.
    fn positions(&mut self, first: NodeId) -> Vec<SourcePosition> {
        let mut positions = Vec::new();
        let mut next = Some(first);
        for _ in 0..MAX_NESTING {
            let Some(id) = next else { break };
            let Location { line, column, scope, inlined_at } = self.location(id);
            if line > 0 {
                let file = scope.map(|scope| self.file(scope)).unwrap_or_default();
                positions.push(SourcePosition { file, line, column });
            }
            next = inlined_at;
        }
        positions
    }

    /// The call that a location was inlined through, which is noted with those around it.
    fn inlined_call(&mut self, location: NodeId, notes: &mut Notes) -> Option<InlinedCallId> {
        let (mut inner, mut unknown, mut known) = (self.location(location), Vec::new(), None);
        while let Some(site) = inner.inlined_at {
            known = self.calls.get(&site).copied();
            if known.is_some() || unknown.len() == MAX_NESTING as usize {
                break;
            }
            unknown.push((site, inner.scope));
            inner = self.location(site);
        }
        for (id, scope) in unknown.into_iter().rev() {
            let callee = scope.and_then(|scope| self.function_name(scope)).unwrap_or_default();
            let has_line = self.location(id).line > 0;
            let site = self.positions(id).into_iter().next().filter(|_| has_line);
            self.calls.insert(id, notes.inlined_calls.len());
            notes.inlined_calls.push(InlinedCall { callee, site, parent: known });
            known = Some(notes.inlined_calls.len() - 1);
        }
        known
    }

    /// The name of the subprogram around a scope. Lexical blocks have none.
    fn function_name(&self, scope: NodeId) -> Option<String> {
        let outward = |inner: &Node<'a>| Some(self.node(inner.field("scope").node()?));
        let scopes = std::iter::successors(Some(self.node(scope)), outward);
        scopes.take(MAX_NESTING as usize).find_map(|scope| scope.field("name").string())
    }

    fn file(&mut self, scope: NodeId) -> Rc<str> {
        if let Some(file) = self.files.get(&scope) {
            return file.clone();
        }
        let file = self.node(scope).field("file").node();
        let name = file.and_then(|file| self.node(file).field("filename").string());
        self.files.entry(scope).or_insert(name.unwrap_or_default().into()).clone()
    }

    /// A loop's identifier lists itself, then its first and last places, and then its properties.
    fn loop_note(&mut self, op: Op) -> Option<LoopNote> {
        if self.code.ir.edges(op).is_empty() {
            return None;
        }
        let identifier = self.node(self.attachment(op, "!llvm.loop")?);
        let mut note = LoopNote::default();
        for id in identifier.operands().skip(1).filter_map(|operand| operand.node()) {
            match self.node(id).get(0).string() {
                Some(property) => {
                    if property == "llvm.loop.vectorize.width" {
                        note.vector_width = self.node(id).get(1).integer();
                    }
                    note.properties.push(property);
                }
                None if note.start.is_empty() => note.start = self.positions(id),
                None => {}
            }
        }
        Some(note)
    }

    /// Notes the edge that is taken more often than all the others together, and those that are
    /// hardly ever taken.
    fn weigh_edges(&self, op: Op, notes: &mut Notes) -> Option<()> {
        let edges = Some(self.code.ir.edges(op)).filter(|edges| edges.len() > 1)?;
        let weights = self.node(self.attachment(op, "!prof")?);
        let weights = || {
            weights
                .operands()
                .filter_map(|weight| weight.integer::<i64>())
                .map(|weight| u64::from(weight as u32))
        };
        let total: u64 = weights().sum();
        for (&edge, weight) in edges.iter().zip(weights()) {
            notes.likely.extend((2 * weight > total).then_some(edge));
            notes.unlikely.extend((1000 * weight < total).then_some(edge));
        }
        Some(())
    }

    /// Debug records and debug intrinsics are not operations, so they are found in the text.
    fn variables(&self, function: &Function, notes: &mut Notes) {
        let code = self.code;
        let span = code.ir.op_span(function.op);
        let by_name = LazyCell::new(|| {
            code.ir
                .values()
                .map(|value| (code.value_name(value), value))
                .collect::<FxHashMap<_, _>>()
        });
        let bytes = span.of(&code.text).as_bytes();
        let is_attachment = |at: usize| bytes[..at].ends_with(b"!");
        for found in memchr::memmem::find_iter(bytes, "dbg").filter(|&at| !is_attachment(at)) {
            let mut lexer =
                Lexer::new(&code.text[..span.end as usize], span.start as usize + found);
            let (held, address) = match lexer.take().word() {
                "dbg_value" | "dbg.value" => (Some(0), None),
                "dbg_declare" | "dbg.declare" | "dbg.addr" => (None, Some(0)),
                "dbg_assign" | "dbg.assign" => (Some(0), Some(4)),
                _ => continue,
            };
            let Some((variable, locals)) = self.record(lexer) else { continue };
            for (position, names) in [(held, &mut notes.variables), (address, &mut notes.addresses)]
            {
                if let Some(&value) = position.and_then(|at| by_name.get(locals.get(at)?)) {
                    names.entry(value).or_insert_with(|| variable.clone());
                }
            }
        }
    }

    /// The variable of `(ptr %p, !12, !DIExpression(), …)`, and the local name in each argument. A
    /// value that is only a part or a function of the variable has an expression, and gives nothing.
    fn record(&self, mut lexer: Lexer<'a>) -> Option<(String, Vec<&'a str>)> {
        if !lexer.eat(b'(') {
            return None;
        }
        let (mut locals, mut nodes) = (vec![""], Vec::new());
        while lexer.nesting() >= 0 && !lexer.starts_line() {
            match lexer.kind {
                LlvmToken::Local => *locals.last_mut()? = lexer.take().text(),
                LlvmToken::Mark(b',') => {
                    lexer.advance();
                    locals.push("");
                }
                _ => nodes.extend(operand(&mut lexer, self.definitions).node()),
            }
        }
        let &[variable, expression] = nodes.first_chunk()?;
        if self.node(expression).len() != 0 {
            return None;
        }
        Some((self.node(variable).field("name").string()?, locals))
    }
}
