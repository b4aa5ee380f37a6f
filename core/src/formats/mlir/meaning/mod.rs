//! What the upstream dialects' operations do, in the vocabulary of the analyses.
//!
//! A memref is taken as a pointer to its first element, and an access as the address that its
//! strides give. Tensors are values, so their operations touch no memory. Of an operation that is
//! not known nothing is said, and so it may do anything.

mod access;
mod affine;
mod flow;
mod globals;
mod integers;
mod llvm;
mod memref;
mod tags;
mod types;

use rustc_hash::FxHashMap;

use self::affine::{Linear, Term};
pub use self::flow::switch_cases;
use self::globals::{Declaration, Qualifiers, Symbol};
pub use self::globals::{Globals, symbol};
use self::tags::TagReader;
use super::dialects::{self, Body};
use super::lexer::{Cursor, MlirToken, bare};
use super::syntax::{Aliases, Syntax};
use crate::ir::meaning::{
    Argument, Call, Captures, Effect, Footprint, ModRef, Object, ObjectKind, Origin, Role, Shape,
    Size, Storage, Traits,
};
use crate::ir::{Definition, Ir, Meaning, Name, Op, Value};
use crate::text::Span;

/// Says what `root` and all that is nested in it mean. `operands` are those that the parser found.
pub fn describe(
    ir: &mut Ir,
    meaning: &mut Meaning,
    aliases: Aliases<'_>,
    globals: &Globals,
    mut operands: Vec<(u32, Value)>,
    root: Op,
) {
    meaning.structured = true;
    operands.sort_unstable();
    let (addresses, numbers, qualifiers, sums, terms) = Default::default();
    let tags = TagReader::new(aliases);
    let mut describer = Describer {
        ir,
        meaning,
        aliases,
        operands,
        globals,
        addresses,
        numbers,
        qualifiers,
        sums,
        terms,
        tags,
    };
    describer.describe(root);
    describer.meaning.tags = describer.tags.finish();
}

struct Describer<'a> {
    ir: &'a mut Ir,
    meaning: &'a mut Meaning,
    aliases: Aliases<'a>,
    /// The value of each operand that is written, by where it starts.
    operands: Vec<(u32, Value)>,
    globals: &'a Globals,
    /// The one value for the address of each global that is named.
    addresses: FxHashMap<Symbol, Value>,
    /// A number for each global that is named, directly or through an alias.
    numbers: FxHashMap<Symbol, u32>,
    /// The qualifiers of the pointers into `spirv` variables.
    qualifiers: FxHashMap<Value, Qualifiers>,
    /// What each `affine.apply` computes.
    sums: FxHashMap<Value, Linear>,
    /// One value for each product or quotient, however many addresses it is part of.
    terms: FxHashMap<Term, Value>,
    tags: TagReader<'a>,
}

/// The operation that is being described.
#[derive(Clone, Copy)]
struct Operation<'a> {
    op: Op,
    name: &'a str,
    syntax: Syntax<'a>,
}

impl<'a> Describer<'a> {
    fn describe(&mut self, op: Op) {
        let syntax = Syntax::new(self.aliases.text, self.ir, op);
        let written = bare(syntax.name().written());
        let operation =
            Operation { op, name: dialects::short_name(written).unwrap_or(written), syntax };
        if let Some(mut effect) = self.effect(operation) {
            if let Some(tags) = effect.tags_mut().filter(|_| operation.name.starts_with("llvm.")) {
                *tags = self.tags.tags(syntax);
            }
            self.meaning.effects[op] = effect;
        }
        if self.ir.regions(op).is_empty() {
            return;
        }
        let is_foreign = self.meaning.traits[op].contains(Traits::FOREIGN);
        if is_foreign && self.is_in_module(op) && syntax.defined_symbol().is_some() {
            self.meaning.traits[op] |= Traits::ISOLATED;
        }
        self.describe_arguments(op, syntax);
        for child in self.ir.children(op).collect::<Vec<_>>() {
            self.describe(child);
        }
        let stands_apart = self.meaning.traits[op].intersects(Traits::ISOLATED | Traits::GRAPH);
        if !stands_apart && !self.is_pure_payload(operation) {
            let flow = self.flow(operation);
            self.name_entries(operation, &flow);
            self.meaning.flows.insert(op, flow);
        }
    }

    /// Whether it is a `linalg` operation whose region only computes an element. It then touches
    /// memory once, as a whole, and the analyses need not go round its region.
    fn is_pure_payload(&self, Operation { op, name, .. }: Operation<'a>) -> bool {
        let is_pure = |inner| self.meaning.effects[inner] == Effect::None;
        dialects::dialect(name) == "linalg" && self.ir.pre_order(op).skip(1).all(is_pure)
    }

    fn parent(&self, op: Op) -> Option<Op> {
        self.ir.parent_op(self.ir.block_of(op)?)
    }

    fn is_in_module(&self, op: Op) -> bool {
        self.parent(op).is_none_or(|parent| self.meaning.traits[parent].contains(Traits::GRAPH))
    }

    /// What an operation does to memory, apart from its regions. Records its results' origins too.
    fn effect(&mut self, operation: Operation<'a>) -> Option<Effect> {
        let traits = self.meaning.traits[operation.op];
        if traits.contains(Traits::FOREIGN) {
            return None;
        }
        if traits.intersects(Traits::IMPLICIT | Traits::ISOLATED) {
            return Some(Effect::None);
        }
        match operation.name.split_once('.')? {
            ("func" | "llvm" | "gpu", "return") | (_, "Return" | "ReturnValue") => {
                Some(Effect::Return)
            }
            (_, "call" | "call_indirect" | "invoke" | "FunctionCall") => Some(self.call(operation)),
            _ if traits.contains(Traits::TERMINATOR) => Some(Effect::None),
            ("arith" | "index", verb) => self.compute(operation, verb),
            ("llvm", verb) => self.llvm(operation, verb),
            ("spirv", verb) => self.spirv(operation, verb),
            ("linalg", _) => self.linalg(operation),
            ("gpu", verb) => self.gpu(operation, verb),
            ("memref" | "affine" | "vector", verb) => self.memref(operation, verb),
            ("bufferization", _) => None,
            _ => Some(Effect::None),
        }
    }

    fn describe_arguments(&mut self, op: Op, syntax: Syntax<'a>) {
        let ir = &*self.ir;
        let blocks = ir.regions(op).iter().flat_map(|&region| ir.blocks(region));
        for &argument in blocks.flat_map(|block| ir.arguments(block)) {
            let mut at = self.after_name(argument);
            if at.eat(b':') {
                self.meaning.shapes[argument] = types::shape(self.aliases.follow(at));
            }
        }
        let is_function = dialects::body(ir.op_name(op)) == Some(Body::Function);
        let entry = ir.regions(op).first().and_then(|&region| ir.entry(region));
        let Some(entry) = entry.filter(|_| is_function) else { return };
        let mut listed = syntax.attribute("arg_attrs").map(Cursor::ahead);
        for &argument in ir.arguments(entry) {
            let mut at = listed.unwrap_or_else(|| self.after_name(argument));
            let object = Object { distinct: takes_noalias(&mut at), ..Object::default() };
            listed = listed.map(|_| if at.at(b',') { at.ahead() } else { at });
            if matches!(self.meaning.shapes[argument], Shape::Pointer(_)) {
                self.meaning.origins[argument] = Origin::Object(object);
            }
        }
    }

    /// What is written after a block argument's name.
    fn after_name(&self, argument: Value) -> Cursor<'a> {
        let text = self.aliases.text;
        let start = match self.ir.value_name(argument) {
            Name::Written(span) => span.end as usize,
            Name::None | Name::Implied(_) => text.len(),
        };
        Cursor::new(text, Span::new(start, text.len()))
    }

    fn operand(&self, op: Op, index: usize) -> Option<Value> {
        self.ir.operand_uses(op).get(index).map(|&place| self.ir.used(place))
    }

    /// The operand that is written at the cursor.
    fn operand_at(&self, at: &Cursor<'_>) -> Option<Value> {
        let found = self.operands.binary_search_by_key(&at.token.span.start, |each| each.0);
        Some(self.operands[found.ok()?].1)
    }

    /// An operand that the operation takes as a pointer, whatever was known of its type.
    fn pointer(&mut self, op: Op, index: usize) -> Option<Value> {
        let value = self.operand(op, index)?;
        self.meaning.shapes[value] = Shape::Pointer(0);
        Some(value)
    }

    fn implied(&mut self, definition: Definition, shape: Shape, origin: Origin) -> Value {
        let value = self.ir.new_implied_value(Name::None, definition);
        self.meaning.shapes[value] = shape;
        self.meaning.origins[value] = origin;
        value
    }

    /// Says that the first result is a pointer with this origin, and that nothing else happens.
    fn gives_pointer(&mut self, op: Op, origin: Origin) -> Option<Effect> {
        if let Some(result) = self.ir.result(op) {
            self.meaning.shapes[result] = Shape::Pointer(0);
            self.meaning.origins[result] = origin;
        }
        Some(Effect::None)
    }

    /// The same, for a pointer that is made from the first operand.
    fn derives_pointer(&mut self, op: Op, how: fn(Value) -> Origin) -> Option<Effect> {
        let base = self.pointer(op, 0)?;
        self.gives_pointer(op, how(base))
    }

    /// The same, for the address of the global that the operation names.
    fn gives_global(&mut self, Operation { op, syntax, .. }: Operation<'a>) -> Option<Effect> {
        let written = syntax.find(|at| at.kind() == MlirToken::Symbol)?;
        let (name, span) = (symbol(written.written()), written.token.span);
        let declaration = self.globals.declaration(&name, span.start);
        if let Some(Declaration::Variable { qualifiers, .. }) = declaration {
            self.qualifiers.insert(self.ir.result(op)?, *qualifiers);
        }
        if let Some(&known) = self.addresses.get(&name) {
            return self.gives_pointer(op, Origin::Copy(known));
        }
        let mut storage = match declaration {
            Some(Declaration::Variable { storage, .. }) => storage.clone(),
            Some(Declaration::Alias(_)) | None => Vec::new(),
        };
        let next = self.numbers.len() as u32;
        let target = self.globals.resolve(&name, span.start);
        storage.push(Storage::Global(target.map(|it| *self.numbers.entry(it).or_insert(next))));

        let global = self.ir.new_value(Name::Written(span));
        self.meaning.shapes[global] = Shape::Pointer(0);
        self.meaning.origins[global] = Origin::Object(Object::new(ObjectKind::Global, None));
        self.meaning.storage.insert(global, storage);
        self.addresses.insert(name, global);
        self.gives_pointer(op, Origin::Copy(global))
    }

    /// No effect, for an operation that is not listed but is given no pointer either. What one
    /// does with a pointer is not known.
    fn unlisted(&self, operation: Operation<'a>) -> Option<Effect> {
        let is_pointer = |shape| matches!(shape, Shape::Pointer(_));
        let is_given_one =
            self.ir.operands(operation.op).any(|it| is_pointer(self.meaning.shapes[it]))
                || self.types(operation).map(types::shape).any(is_pointer);
        (!is_given_one).then_some(Effect::None)
    }

    fn call(&mut self, operation: Operation<'a>) -> Effect {
        let signature = operation.syntax.signature();
        let results = signature.types.iter().skip(signature.inputs.unwrap_or(usize::MAX));
        for (&result, &written) in self.ir.results(operation.op).iter().zip(results) {
            self.meaning.shapes[result] = types::shape(self.aliases.follow(written));
            self.meaning.origins[result] = Origin::Foreign;
        }
        let arguments = self.ir.operands(operation.op).map(Argument::new).collect();
        Effect::Call(Box::new(Call {
            arguments,
            form: unique_form(operation.op),
            ..Call::default()
        }))
    }
}

/// Moves to the end of one argument, and says whether its attributes call it `noalias`.
fn takes_noalias(at: &mut Cursor<'_>) -> bool {
    let mut found = false;
    while !matches!(
        at.kind(),
        MlirToken::End | MlirToken::Value | MlirToken::Mark(b',' | b')' | b']')
    ) {
        let mut inside = *at;
        at.skip();
        while inside.token.span.start < at.token.span.start {
            found |= bare(inside.written()) == "llvm.noalias";
            inside.bump();
        }
    }
    found
}

/// Whether a promise is written as a keyword or an attribute. A string, such as the name in a
/// location, promises nothing.
fn promises(syntax: Syntax<'_>, word: &str) -> bool {
    syntax.has(word)
        && syntax.find(|at| at.kind() == MlirToken::Word && at.written() == word).is_some()
}

/// A form that no other operation has, since attributes are not compared.
fn unique_form(op: Op) -> u64 {
    u64::from(op.as_u32()) + 1
}

/// An effect on just these pointers, none of which is kept.
fn touches(op: Op, parts: &[(Value, ModRef, Size)], role: Role) -> Option<Effect> {
    let argument = |&(value, access, size)| Argument {
        access,
        size,
        captures: Captures::NEVER,
        ..Argument::new(value)
    };
    Some(Effect::Call(Box::new(Call {
        arguments: parts.iter().map(argument).collect(),
        footprint: Footprint::through_arguments(parts.iter().map(|part| part.1).collect()),
        role,
        form: unique_form(op),
        completes: true,
        ..Call::default()
    })))
}
