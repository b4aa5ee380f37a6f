//! What to call operations, blocks, pointers and types: by their names in the source where debug
//! information has them.

use crate::analysis::Body;
use crate::analysis::memdep::Dependence;
use crate::ir::meaning::{
    Call, Effect, Location, ModRef, ObjectKind, Ordering, Origin, Size, TagId, TypeId,
};
use crate::ir::{Block, Definition, Op, Value};
use crate::prose;
use crate::view::graph::FunctionContext;
use crate::view::names::{demangle, short_name};
use crate::view::panel::{Piece, Prose, Tone, code, count};
use crate::view::selection::Target;

#[derive(Clone, Copy)]
pub(super) struct Words<'a> {
    pub context: FunctionContext<'a>,
    pub body: Body<'a>,
}

impl<'a> Words<'a> {
    pub fn op(self, op: Op) -> Piece {
        Piece::Anchor(self.body.ir.op_span(op), self.context.line(op, false).text().to_owned())
    }

    pub fn block(self, block: Block) -> Piece {
        let span = self.body.ir.block_span(block);
        match self.context.state.target(span) {
            Some(Target::Block(block)) => {
                Piece::Anchor(span, self.context.block_name(block).to_owned())
            }
            _ => code(self.body.ir.block_name(block).of(self.text())),
        }
    }

    fn text(self) -> &'a str {
        &self.context.state.function.code.text
    }

    /// The line of the source that an operation comes from.
    pub fn line(self, op: Op) -> Option<u32> {
        let function = self.context.state;
        let position =
            function.source_position(op).or_else(|| function.notes.positions.get(&op)?.first())?;
        Some(position.line)
    }

    /// An operation, by its line if it has one: "line 7 (`call …`)".
    pub fn place(self, op: Op) -> Prose {
        match self.line(op) {
            Some(line) => prose![format!("line {line} ("), self.op(op), ")"],
            None => self.op(op).into(),
        }
    }

    pub fn value(self, value: Value) -> Piece {
        let name = self.source_name(value).unwrap_or_else(|| self.ir_name(value));
        match self.body.definition(value) {
            Definition::Result(op) => Piece::Anchor(self.body.ir.op_span(op), name),
            Definition::Argument(_) | Definition::Outside => code(name),
        }
    }

    /// The variable that a value is, or is the address of, or was just loaded from.
    fn source_name(self, value: Value) -> Option<String> {
        let notes = &self.context.state.notes;
        let loaded_from = || {
            let Definition::Result(op) = self.body.definition(value) else { return None };
            let Effect::Load(access) = self.body.effect(op) else { return None };
            notes.addresses.get(&access.location.pointer)
        };
        let is_allocation = self.body.object(value).is_some_and(|object| object.is_on_stack());
        let held = notes.variables.get(&value).filter(|_| !is_allocation);
        held.or(notes.addresses.get(&value)).or_else(loaded_from).cloned()
    }

    pub fn ir_name(self, value: Value) -> String {
        match self.body.origin(value) {
            _ if self.body.has(value) => {
                let name = self.body.ir.value_name(value).of(self.text());
                name.strip_prefix('@')
                    .map_or_else(|| name.to_owned(), |symbol| format!("@{}", short_name(symbol)))
            }
            Origin::Offset(offset) if !offset.indices.is_empty() => {
                format!("{}[…]", self.ir_name(self.body.root(value)))
            }
            Origin::Offset(offset) => format!("{} + {}", self.ir_name(offset.base), offset.bytes),
            Origin::Cast(_, source) | Origin::Copy(source) | Origin::Within(source) => {
                self.ir_name(*source)
            }
            Origin::Arithmetic(_, source, ..) => self.ir_name(*source),
            Origin::Select(_, yes, no) => {
                format!("{} or {}", self.ir_name(*yes), self.ir_name(*no))
            }
            Origin::Integer(number) => number.to_string(),
            Origin::Null => "null".to_owned(),
            _ => "undef".to_owned(),
        }
    }

    /// "4 bytes at `k`", or "4 bytes in `out`, at `%p`".
    pub fn location(self, location: &Location) -> Prose {
        let amount = match location.size {
            Size::Exact(bytes) => count(bytes as usize, "byte"),
            Size::AtMost(bytes) => format!("up to {}", count(bytes as usize, "byte")),
            Size::Scalable(bytes) => format!("vscale × {bytes} bytes"),
            Size::Onward | Size::Anywhere => "memory".to_owned(),
        };
        let (pointer, root) = (location.pointer, self.body.root(location.pointer));
        if root == pointer {
            prose![amount, " at ", self.value(pointer)]
        } else {
            prose![amount, " at ", self.value(pointer), ", based on ", self.value(root)]
        }
    }

    /// "May read `a` and write `b`.", for a call that touches nothing but its arguments.
    pub fn touched(self, call: &Call) -> Prose {
        let touched = call.arguments.iter().filter(|argument| !argument.access.is_empty());
        let each = touched.map(|it| prose![verb(it.access), " ", self.value(it.value)]);
        prose!["May ", each.reduce(|all, next| prose![all, ", ", next]).unwrap_or_default(), "."]
    }

    /// What kind of thing a pointer at the root of an address is, to follow "is".
    pub fn kind_of(self, root: Value) -> &'static str {
        let effect = match self.body.definition(root) {
            Definition::Result(op) => Some(self.body.effect(op)),
            _ => None,
        };
        match (self.body.origin(root), effect) {
            (Origin::Object(object), _) => match object.kind {
                ObjectKind::Stack | ObjectKind::DynamicStack => "a local variable",
                ObjectKind::Heap => "a new allocation",
                ObjectKind::Global => "a global",
                ObjectKind::Argument if object.distinct => "a noalias (restrict) argument",
                ObjectKind::Argument => "an argument",
            },
            (Origin::Phi(_) | Origin::Select(..), _) => "a choice between pointers",
            (Origin::Cast(..), _) => "made from an integer",
            (Origin::Offset(_) | Origin::Within(_), _) => "computed in too many steps to follow",
            (_, Some(Effect::Load(_))) => "loaded from memory",
            (_, Some(Effect::Call(_))) => "returned by a call",
            _ => "of unknown origin",
        }
    }

    fn type_name(self, ty: TypeId) -> Piece {
        let name = &*self.body.meaning.tags.types[ty].name;
        // Clang writes `int **` as "p2 int", and a C++ class as the symbol of its name.
        let pointer = name
            .strip_prefix('p')
            .and_then(|rest| rest.split_once(' '))
            .and_then(|(depth, pointee)| Some((depth.parse::<u8>().ok()?, pointee)));
        let (depth, pointee) = pointer.unwrap_or((0, name));
        let demangled = demangle(pointee);
        let pointee =
            demangled.trim_start_matches("typeinfo name for ").trim_start_matches("omnipotent ");
        code(format!("{pointee} {}", "*".repeat(depth.into())).trim_end())
    }

    /// The type that a tagged access reads or writes.
    pub fn accessed_type(self, tag: TagId) -> Piece {
        self.type_name(self.body.meaning.tags.accesses[tag].accessed)
    }

    /// "`int`", or "the `int` at offset 4 of `Point`".
    pub fn access_path(self, tag: TagId) -> Prose {
        let access = self.body.meaning.tags.accesses[tag];
        if access.base == access.accessed {
            return self.accessed_type(tag).into();
        }
        prose![
            "the ",
            self.accessed_type(tag),
            format!(" at offset {} of ", access.offset),
            self.type_name(access.base)
        ]
    }

    pub fn space(self, number: u32) -> &'static str {
        self.body.meaning.machine.space(number).map_or("other", |space| space.name)
    }
}

/// The colour and the word for a kind of dependence.
pub(super) fn verdict_word(dependence: Dependence) -> (Tone, &'static str) {
    match dependence {
        Dependence::Def(_) => (Tone::Good, "Def"),
        Dependence::Clobber(_) => (Tone::Bad, "Clobber"),
        Dependence::NonLocal => (Tone::Plain, "Not local"),
        Dependence::NonFuncLocal => (Tone::Plain, "Caller"),
        Dependence::Unknown => (Tone::Unsure, "Unknown"),
    }
}

pub(super) fn verb(access: ModRef) -> &'static str {
    match (access.reads(), access.writes()) {
        (true, true) => "read and write",
        (true, false) => "read",
        (false, true) => "write",
        (false, false) => "not touch",
    }
}

pub(super) fn ordering_word(ordering: Ordering) -> &'static str {
    match ordering {
        Ordering::Plain => "plain",
        Ordering::Unordered => "unordered",
        Ordering::Monotonic => "relaxed",
        Ordering::Acquire => "acquire",
        Ordering::Release => "release",
        Ordering::AcquireRelease => "acquire-release",
        Ordering::Sequential => "sequentially consistent",
    }
}
