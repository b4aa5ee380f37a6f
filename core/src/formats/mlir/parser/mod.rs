//! Reads the structure of MLIR: operations, regions, blocks, and who uses which value.
//!
//! The generic form has one grammar, which [`generic`] follows. Custom syntax has a grammar for
//! each operation, and most are unknown here, so [`custom`] goes by what all of them share, and
//! [`extent`] tells where one operation ends. Types and attributes are only stepped over.
//! [`faults`] and [`continuation`] see to it that a mistake does not take the next operation with it.

mod continuation;
mod custom;
mod extent;
mod faults;
mod generic;
mod lookahead;
mod names;
mod successors;
mod top_level;

use std::borrow::Cow;

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

pub use self::lookahead::starts_operation;
use self::names::Names;
pub use self::top_level::{Part, read_implicit_module, read_parts};
use super::dialects::{self, Body, Prefix};
use super::lexer::{Cursor, MlirToken, bare};
use crate::ir::meaning::Traits;
use crate::ir::{Block, Ir, Name, Op, Region, Value};
use crate::text::{Diagnostic, Span};

/// How deep regions may nest.
pub const MAX_NESTING: usize = 200;

/// About how long an operation is, for making room.
const BYTES_OF_AN_OP: usize = 48;

/// What the parser makes.
#[derive(Default)]
pub struct Parsed {
    pub ir: Ir,
    pub traits: SecondaryMap<Op, Traits>,
    /// Each operand that is written, by where it starts.
    pub operands: Vec<(u32, Value)>,
    pub diagnostics: Vec<Diagnostic>,
}

/// What becomes of the bodies of the known dialects' functions.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Bodies {
    Read,
    /// Each is one empty block.
    Skipped,
}

/// Reads the one operation that is written at `span`.
pub fn read_operation(text: &str, span: Span, prefix: Prefix) -> (Parsed, Option<Op>) {
    let mut parser = Parser::new(text, span);
    parser.frame.prefix = prefix;
    parser.reserve(span.range().len() / BYTES_OF_AN_OP);
    let op = parser.operation();
    if parser.cursor.kind() != MlirToken::End {
        parser.error(parser.cursor.token.span, "the function has ended, so this is left out");
    }
    parser.forget_names();
    (parser.out, op)
}

/// The region that is being read.
#[derive(Default)]
struct Frame<'a> {
    prefix: Prefix,
    /// Its owner is not known, and may let its operations leave out their dialect.
    is_foreign: bool,
    /// Its blocks, by label, from their first mention on.
    labels: FxHashMap<&'a str, Block>,
    depth: usize,
    /// The depth from which on a name may be defined only once.
    floor: usize,
}

struct Parser<'a> {
    text: &'a str,
    cursor: Cursor<'a>,
    frame: Frame<'a>,
    names: Names<'a>,
    /// The top level of a file, where a compiler's log may surround the operations.
    in_file: bool,
    bodies: Bodies,
    out: Parsed,
}

/// `%name` or `%name:count`, before an operation's equals sign.
type ResultGroup = (Span, u32);

impl<'a> Parser<'a> {
    fn new(text: &'a str, span: Span) -> Self {
        Self {
            text,
            cursor: Cursor::new(text, span),
            frame: Frame::default(),
            names: Names::new(span),
            in_file: false,
            bodies: Bodies::Read,
            out: Parsed::default(),
        }
    }

    /// Makes room for about so many operations. The estimate is capped, since a long text may be
    /// one constant.
    fn reserve(&mut self, ops: usize) {
        let ops = ops.min(1 << 12);
        self.out.ir = Ir::with_capacity(ops);
        self.out.traits.resize(ops);
        self.out.operands.reserve(2 * ops);
        self.names.reserve(ops);
    }

    /// Reads an operation. If none starts here, it reads nothing.
    fn operation(&mut self) -> Option<Op> {
        let start = self.cursor;
        let results = self.result_groups();
        let generic = self.cursor.kind() == MlirToken::String;
        let Some(name) = self.operation_name(!results.is_empty()) else {
            self.cursor = start;
            return None;
        };
        let body = dialects::body(&name);
        let traits = dialects::traits(&name, body);
        let op = self.out.ir.new_op(name, self.cursor.bump().span);
        self.out.traits[op] = traits;
        let count = if generic { self.generic(op) } else { self.custom(op, body, &start) };
        if body.is_none() && !self.out.ir.regions(op).is_empty() {
            self.out.traits[op] |= Traits::FOREIGN;
        }
        if !generic && self.out.traits[op].contains(Traits::FOREIGN) {
            self.out.traits[op] |= Traits::INFERRED;
        }
        self.out.ir.set_op_span(op, start.token.span.to(self.cursor.previous.span));
        self.define_results(op, &results, count);
        Some(op)
    }

    fn result_groups(&mut self) -> SmallVec<[ResultGroup; 2]> {
        let mut groups = SmallVec::new();
        if let Some(after) = lookahead::results(self.cursor, |group| groups.push(group)) {
            self.cursor = after;
        }
        groups
    }

    fn operation_name(&self, has_results: bool) -> Option<Cow<'static, str>> {
        let written = self.cursor.written();
        match self.cursor.kind() {
            MlirToken::String if self.cursor.ahead().at(b'(') => {
                Some(bare(written).to_owned().into())
            }
            MlirToken::Word if self.in_file && lookahead::is_file_position(self.cursor) => None,
            MlirToken::Word => (self.frame.prefix.qualify(written))
                .or_else(|| has_results.then(|| written.to_owned().into())),
            _ => None,
        }
    }

    /// Reads a region from its `{`. Custom syntax may have named its entry's `arguments`.
    fn region(&mut self, op: Op, arguments: &[Span]) -> Region {
        let open = self.cursor.token.span;
        let region = self.out.ir.add_region(op);
        let body = dialects::body(self.out.ir.op_name(op));
        let is_skipped = self.bodies == Bodies::Skipped && body == Some(Body::Function);
        let is_closed = if is_skipped && !self.cursor.ahead().at(b'}') {
            self.unlabelled_block(region, open.end);
            self.cursor.skip_braces()
        } else if self.frame.depth < MAX_NESTING {
            self.cursor.bump();
            self.in_scope(region, body, arguments);
            self.cursor.eat(b'}')
        } else {
            self.error(open, format!("regions are nested more than {MAX_NESTING} deep"));
            self.cursor.skip_braces()
        };
        if !is_closed {
            self.never_closed(open);
        }
        self.out.ir.set_region_span(region, open.to(self.cursor.previous.span));
        region
    }

    /// Reads a region's blocks, with labels and names of their own.
    fn in_scope(&mut self, region: Region, body: Option<Body>, arguments: &[Span]) {
        let (name, depth) = (self.out.ir.op_name(self.out.ir.owner(region)), self.frame.depth + 1);
        let is_open = matches!(body, Some(Body::Code(_) | Body::Graph));
        let floor = if is_open { self.frame.floor } else { depth };
        let inner = Frame {
            prefix: Prefix::inside(name),
            is_foreign: body.is_none(),
            depth,
            floor,
            ..Frame::default()
        };
        let outer = std::mem::replace(&mut self.frame, inner);
        let in_file = std::mem::take(&mut self.in_file);
        let scope = self.names.open_scope();
        self.blocks(region, arguments);
        if matches!(body, Some(Body::Function | Body::Code(None))) {
            self.check_terminators(region);
        }
        self.place_missing_blocks(region);
        self.names.close_scope(scope);
        (self.frame, self.in_file) = (outer, in_file);
    }

    fn blocks(&mut self, region: Region, arguments: &[Span]) {
        let mut current = (!arguments.is_empty()).then(|| self.entry_block(region, arguments));
        while !matches!(self.cursor.kind(), MlirToken::End | MlirToken::Mark(b'}')) {
            if self.cursor.kind() == MlirToken::Label {
                current = Some(self.labelled_block(region));
                continue;
            }
            let block = *current.get_or_insert_with(|| self.entry_block(region, &[]));
            match self.operation() {
                Some(op) => self.out.ir.place_op(op, block, None),
                None => self.skip_stray_text(),
            }
        }
    }

    /// The entry block of a region whose `{` has just been read.
    fn entry_block(&mut self, region: Region, arguments: &[Span]) -> Block {
        let block = self.unlabelled_block(region, self.cursor.previous.span.end);
        for &name in arguments {
            let value = self.define(name, 0, Name::Written(name));
            self.out.ir.add_argument(block, value);
        }
        block
    }

    fn unlabelled_block(&mut self, region: Region, at: u32) -> Block {
        let block = self.out.ir.new_block(Name::None, Span { start: at, end: at });
        self.out.ir.place_block(block, region, None);
        block
    }

    /// Reads `^name(%argument: type, …):`.
    fn labelled_block(&mut self, region: Region) -> Block {
        let label = self.cursor.bump().span;
        let mut block = self.block_named(label);
        if self.out.ir.region_of(block).is_some() {
            self.error(label, format!("the block `{}` is defined twice", label.of(self.text)));
            block = self.out.ir.new_block(Name::None, label);
        }
        self.out.ir.place_block(block, region, None);
        if self.cursor.eat(b'(') {
            while self.cursor.kind() == MlirToken::Value {
                let name = self.cursor.bump().span;
                let value = self.define(name, 0, Name::Written(name));
                self.out.ir.add_argument(block, value);
                while !matches!(
                    self.cursor.kind(),
                    MlirToken::End | MlirToken::Value | MlirToken::Mark(b')' | b'}')
                ) && !self.is_interrupted()
                {
                    self.skip();
                }
            }
            self.expect(b')');
        }
        self.expect(b':');
        self.out.ir.set_block_label(block, label_name(label), label.to(self.cursor.previous.span));
        block
    }

    fn block_named(&mut self, label: Span) -> Block {
        let ir = &mut self.out.ir;
        let entry = self.frame.labels.entry(label.of(self.text));
        *entry.or_insert_with(|| ir.new_block(label_name(label), label))
    }

    /// Gives the blocks that are branched to but never written a place, so that edges lead somewhere.
    fn place_missing_blocks(&mut self, region: Region) {
        let mut missing: Vec<Block> = self.frame.labels.drain().map(|(_, block)| block).collect();
        missing.retain(|&block| self.out.ir.region_of(block).is_none());
        missing.sort();
        for block in missing {
            let label = self.out.ir.block_span(block);
            self.error(label, format!("this region has no block `{}`", label.of(self.text)));
            self.out.ir.place_block(block, region, None);
        }
    }

    /// Adds the block and the terminator that custom syntax leaves out.
    fn complete(&mut self, region: Region, body: Option<Body>) {
        let span = self.out.ir.region_span(region);
        let last = self.out.ir.blocks(region).next_back();
        let block = match last {
            Some(block) => block,
            None if matches!(body, Some(Body::Code(None) | Body::Function)) => {
                return self.check_empty_region(region);
            }
            None => self.unlabelled_block(region, span.start + 1),
        };
        let ended = |op| self.out.traits[op].contains(Traits::TERMINATOR);
        if let Some(Body::Code(Some(name))) = body
            && !self.out.ir.terminator(block).is_some_and(ended)
        {
            let op = self.out.ir.new_op(name, Span { start: span.end, end: span.end });
            self.out.traits[op] = Traits::TERMINATOR | Traits::IMPLICIT;
            self.out.ir.place_op(op, block, None);
            if dialects::body(name) == Some(Body::Graph) {
                self.out.traits[op] |= Traits::GRAPH;
                let inner = self.out.ir.add_region(op);
                self.out.ir.set_region_span(inner, self.out.ir.op_span(op));
                self.unlabelled_block(inner, span.end);
            }
        }
    }
}

fn label_name(label: Span) -> Name {
    Name::Written(Span { start: label.start + 1, ..label })
}
