//! What the source calls the values and operations of the IR.

use cutaway_core::advice::Sentence;
use cutaway_core::ir::meaning::{Effect, Object, Origin, Shape};
use cutaway_core::ir::{Definition, Op, Value};
use cutaway_core::sentence;
use cutaway_core::view::names::short_name;
use cutaway_core::workspace::Language;

use crate::program::{Frame, IrFunction};
use crate::syntax::{Node, NodeKind, Syntax};

/// How many conversions, offsets and phis a value is followed through.
const MAX_STEPS: usize = 16;

#[derive(Clone, Copy)]
pub struct Names<'a> {
    pub syntax: &'a Syntax,
    pub function: &'a IrFunction,
}

impl<'a> Names<'a> {
    /// The expression that a load or a store is of. For one that was inlined from a library, it is
    /// the call, such as `v.size()`.
    pub fn object(self, op: Op) -> Option<Node<'a>> {
        let (function, ir) = (self.function, self.function.ir());
        let address = function.body().effect(op).access().map(|it| it.location.pointer);
        // An access that was merged with another has no place, but its address may have one.
        let of_address = || function.frame(ir.defining_op(address?)?);
        let Frame { point, is_call } = function.frame(op).or_else(of_address)?;
        let mut objects = self.syntax.objects_at(point);
        if is_call {
            return self.syntax.call_at(point).or(objects.last().copied());
        }
        // A local variable is in memory only if its address has been given away.
        if let Some(name) = address
            .filter(|&it| function.body().object(it).is_some_and(Object::is_on_stack))
            .and_then(|it| self.variable(it))
        {
            let mut around = self.syntax.around(point).into_iter();
            objects.extend(
                around.rfind(|it| {
                    it.kind() == NodeKind::Name && it.name() == name && it.is_only_read()
                }),
            );
        }
        if objects.iter().any(|it| it.starts_in_macro() && it.is_inside_macro()) {
            // All of a macro has one place, so the names in the IR have to tell its objects apart.
            objects.retain(|&object| address.is_some_and(|it| self.may_be(it, object)));
            return objects
                .first()
                .copied()
                .filter(|&it| objects.iter().all(|other| other.is_same_as(it)));
        }
        let shapes = &function.code().meaning.shapes;
        let gives_pointer = ir.result(op).is_some_and(|it| matches!(shapes[it], Shape::Pointer(_)));
        match gives_pointer {
            true => objects.iter().find(|it| it.is_pointer()).or(objects.first()).copied(),
            false => objects.iter().rfind(|it| !it.is_pointer()).or(objects.last()).copied(),
        }
    }

    /// Whether an address may be that of an object, by the names of members and variables.
    fn may_be(self, address: Value, object: Node) -> bool {
        // clang names a member's address after the member, with a number or a suffix if need be.
        let member = |value| {
            let name = self.function.code().value_name(value).trim_start_matches(['%', '@']);
            name.split('.').next().unwrap_or(name)
        };
        let is_called = |value, name: &str| {
            member(value)
                .strip_prefix(name)
                .is_some_and(|rest| rest.bytes().all(|it| it.is_ascii_digit()))
        };
        if matches!(object.kind(), NodeKind::Member | NodeKind::Name) {
            return is_called(address, object.name());
        }
        let (root, body) = (self.root(address), self.function.body());
        let holder = self.function.ir().defining_op(root).and_then(|op| body.effect(op).access());
        object.pointer().is_some_and(|pointer| match holder {
            Some(holder) => is_called(holder.location.pointer, pointer.name()),
            None => self.variable(root).as_deref() == Some(pointer.name()),
        })
    }

    /// The same in words.
    pub fn access(self, op: Op) -> Sentence {
        let frame = self.function.frame(op);
        let Some(object) = self.object(op) else {
            let address = self.function.body().effect(op).access().map(|it| it.location.pointer);
            return match (address.and_then(|it| self.base(it)), frame) {
                (Some(base), _) => sentence!["a part of ", Sentence::code(base)],
                (None, Some(at)) => format!("a value on line {}", self.line(at)).into(),
                (None, None) => "a value in memory".into(),
            };
        };
        let is_load = matches!(self.function.body().effect(op), Effect::Load(_));
        match object.subscript() {
            Some((container, _)) if is_load && frame.is_some_and(|it| it.is_call) => {
                sentence!["the address of the elements of ", container.bare().quoted()]
            }
            _ => object.quoted(),
        }
    }

    /// An operation that writes memory, as the subject of a sentence.
    pub fn writer(self, op: Op) -> Sentence {
        match self.function.body().effect(op) {
            Effect::Call(_) => self.call(op),
            Effect::Fence(_) => "a fence".into(),
            _ => sentence!["the store to ", self.access(op)],
        }
    }

    /// A call, as the subject of a sentence.
    pub fn call(self, op: Op) -> Sentence {
        let frame = self.function.frame(op);
        let written = frame.and_then(|it| self.syntax.call_at(it.point));
        let callee = self.function.callee(op).map(|it| Sentence::code(callee_name(it)));
        match (written, callee) {
            // A range's `for` makes calls that are not written.
            (Some(call), Some(callee)) if call.text() == ":" => {
                sentence!["the iterator's call of ", callee]
            }
            (Some(call), Some(callee)) if frame.is_some_and(|it| it.is_call) => {
                sentence!["the call of ", callee, " inside ", call.quoted()]
            }
            (Some(call), Some(callee)) if call.is_inside_macro() => {
                sentence!["the call of ", callee, " in ", call.whole_macro().quoted()]
            }
            (Some(call), _) => sentence!["the call ", call.whole_macro().quoted()],
            (None, Some(callee)) => sentence!["the call of ", callee],
            (None, None) => "a call through a pointer".into(),
        }
    }

    /// The variable that holds a value, or the expression that it was read from.
    pub fn value(self, value: Value) -> Option<String> {
        let ir = self.function.ir();
        let converted = |&value: &Value| match *self.function.body().origin(value) {
            Origin::Cast(_, from) | Origin::Copy(from) => Some(from),
            _ => None,
        };
        std::iter::successors(Some(value), converted).take(MAX_STEPS).find_map(|value| {
            self.variable(value).or_else(|| {
                let op = ir.defining_op(value)?;
                let node = match self.function.body().effect(op) {
                    Effect::Load(_) => self.object(op),
                    Effect::Call(_) => self.syntax.call_at(self.function.frame(op)?.point),
                    _ => None,
                }?;
                // A library's own values, such as the two ends of a vector, have no name.
                let is_inner = self.function.frame(op).is_some_and(|frame| frame.is_call);
                (!is_inner).then(|| node.one_line())
            })
        })
    }

    /// The variable that holds a value, or that a global is.
    pub fn variable(self, value: Value) -> Option<String> {
        let (function, name) = (self.function, self.function.code().value_name(value));
        if let Some(symbol) = name.strip_prefix('@') {
            let name = short_name(symbol.trim_matches('"'));
            // A static variable of C has its function's name before its own.
            return name.rsplit('.').next().filter(|it| is_identifier(it)).map(str::to_owned);
        }
        let notes = &function.notes;
        let noted = notes.variables.get(&value).or(notes.addresses.get(&value));
        // The compiler's own name starts with the variable's, as in `%best.011` or `%s.sroa.0`.
        let mut parts = name.strip_prefix('%')?.trim_matches('"').split('.');
        let stem = parts.find(|part| !part.is_empty()).filter(|it| is_identifier(it));
        match function.ir().definition(value) {
            // rustc passes a slice as `%a.0` and `%a.1`.
            Definition::Argument(_) if self.is_rust() && name.ends_with(".1") => {
                stem.filter(|stem| self.is_slice(stem)).map(|slice| format!("{slice}.len()"))
            }
            // A number that is one half of a parameter, as of a `std::span`, is not that parameter.
            Definition::Argument(_)
                if [".0", ".coerce0", ".coerce1"].iter().any(|half| name.ends_with(half))
                    && !matches!(function.code().meaning.shapes[value], Shape::Pointer(_)) =>
            {
                None
            }
            Definition::Argument(_) => stem.map(str::to_owned).or(noted.cloned()),
            Definition::Result(op) => {
                let is_variable = matches!(function.ir().op_name(op), "phi" | "alloca");
                let own = stem.filter(|stem| is_variable && self.is_declared(stem, op));
                own.map(str::to_owned).or(noted.cloned())
            }
            Definition::Outside => None,
        }
    }

    /// Whether a parameter of a Rust function is written as a slice or a `str`.
    fn is_slice(self, parameter: &str) -> bool {
        let own = self.function.ops().find_map(|op| self.function.frames(op).last());
        let function = own.and_then(|frame| self.syntax.function_at(frame.point));
        let mut declared = function.into_iter().flat_map(Node::children);
        declared.any(|it| {
            it.name() == parameter && (it.ty().ends_with(']') || it.ty().ends_with("str"))
        })
    }

    /// The pointer or the array that an access goes through, as it is written.
    pub fn pointer(self, op: Op) -> Option<String> {
        let written =
            self.object(op).and_then(Node::pointer).filter(|it| it.kind() != NodeKind::This);
        let address = self.function.body().effect(op).access()?.location.pointer;
        let is_inlined = self.function.frame(op).is_some_and(|frame| frame.is_call);
        let written = written.filter(|_| !is_inlined);
        written.map(Node::one_line).or_else(|| self.base(address))
    }

    /// What an address points into, such as `y` for that of `y[i]`.
    pub fn base(self, address: Value) -> Option<String> {
        let root = self.root(address);
        self.value(root).or_else(|| {
            // A container's elements go by its name.
            let load = self.function.ir().defining_op(root)?;
            let holder = self.function.body().effect(load).access()?.location.pointer;
            self.variable(self.root(holder))
        })
    }

    /// The pointer that an address is based on, also where a loop moves it along.
    pub fn root(self, address: Value) -> Value {
        let (body, mut root) = (self.function.body(), address);
        for _ in 0..MAX_STEPS {
            root = body.root(root);
            let Origin::Phi(incoming) = body.origin(root) else { break };
            let starts = incoming.iter().map(|&(_, from)| body.root(from));
            match Vec::from_iter(starts.filter(|&start| start != root))[..] {
                [only] => root = only,
                _ => break,
            }
        }
        root
    }

    fn is_rust(self) -> bool {
        self.syntax.sources.language == Language::Rust
    }

    fn line(self, frame: Frame) -> u32 {
        self.syntax.sources.line(frame.point)
    }

    /// Whether the source of an operation's block has a variable of this name.
    fn is_declared(self, name: &str, op: Op) -> bool {
        let ir = self.function.ir();
        let block = ir.block_of(op).into_iter().flat_map(|block| ir.ops(block));
        let points = block.filter_map(|op| self.function.frame(op)).map(|frame| frame.point);
        let declares = |node: Node| {
            matches!(node.kind(), NodeKind::Variable | NodeKind::Parameter) && node.name() == name
        };
        let mut functions = Vec::from_iter(points.filter_map(|it| self.syntax.function_at(it)));
        functions.dedup();
        functions.into_iter().any(|function| function.descendants().any(declares))
    }
}

/// A function's name as the source has it. An intrinsic such as `llvm.memset.p0.i64` is `memset`.
pub fn callee_name(symbol: &str) -> String {
    match symbol.strip_prefix("llvm.") {
        Some(intrinsic) => intrinsic.split('.').next().unwrap_or(intrinsic).to_owned(),
        None => short_name(symbol).into_owned(),
    }
}

fn is_identifier(word: &str) -> bool {
    word.starts_with(|first: char| first.is_alphabetic() || first == '_')
}
