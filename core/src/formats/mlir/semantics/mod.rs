//! What MLIR does when it runs: the dialects that compute with numbers, vectors and memrefs,
//! and the `llvm` dialect that they are converted to.
//!
//! The reader has already found each operation's operands, results and regions. A result's type
//! follows from its operands' wherever it can, so most operations are the same in custom syntax and
//! in the generic form. `index` has 64 bits. What cannot be lowered stops only a run that reaches it.

mod affine;
mod arithmetic;
mod blocks;
mod convolutions;
mod functions;
mod linalg;
mod literals;
mod llvm;
mod loops;
mod maps;
mod memref;
mod printing;
mod regions;
mod types;
mod vector;
mod views;

use rustc_hash::FxHashMap;

use self::types::{Datum, MlirType};
use super::MlirModule;
use super::lexer::Cursor;
use super::meaning::symbol;
use super::syntax::{Aliases, Syntax};
use crate::formats::Module;
use crate::ir::{Block, Code, Op, Value};
use crate::program::builder::{Builder, Label, Lowered, Unsupported};
use crate::program::{Abi, Entry, Operand, Program, RoutineId, Word};

struct Lowering<'a> {
    code: &'a Code,
    aliases: Aliases<'a>,
    builder: Builder,
    /// What the module around the first function defines.
    symbols: FxHashMap<Vec<u8>, Op>,
    /// The address of each function and global that has been mentioned.
    addresses: FxHashMap<Op, Word>,
    /// The functions that have been mentioned, and are yet to be lowered.
    pending: Vec<(RoutineId, Op)>,
    /// The address of each format that is printed with.
    formats: FxHashMap<String, Word>,
    values: FxHashMap<Value, Datum>,
    labels: FxHashMap<Block, Label>,
    /// Where the jumps to a label put the values that they pass. The first of them gives the types.
    inboxes: FxHashMap<Label, Vec<Datum>>,
    /// The counters of the `linalg` operation whose body is being lowered.
    point: Vec<Operand>,
    /// The number of regions around the operation at hand.
    depth: usize,
}

/// The operation that is being lowered.
struct Operation<'a> {
    op: Op,
    /// The name that it is lowered by, which may be that of its equivalent in another dialect.
    name: &'a str,
    written_name: &'a str,
    syntax: Syntax<'a>,
    inputs: Vec<Datum>,
}

impl<'a> Operation<'a> {
    /// Its name without its dialect.
    fn verb(&self) -> &'a str {
        self.name.split_once('.').map_or(self.name, |(_, verb)| verb)
    }

    fn input(&self, index: usize) -> Lowered<&Datum> {
        self.inputs.get(index).ok_or(Unsupported::ILL_TYPED)
    }

    /// Its inputs from an index on.
    fn rest(&self, first: usize) -> Vec<Operand> {
        self.inputs.iter().skip(first).map(|input| input.operand.clone()).collect()
    }

    fn attribute(&self, name: &str) -> Lowered<Cursor<'a>> {
        self.syntax.attribute(name).ok_or(UNREADABLE)
    }

    fn unknown(&self) -> Unsupported {
        Unsupported::named(self.written_name)
    }
}

/// How deep regions may nest. Each level takes some of the stack, which is small in a browser.
const MOST_DEPTH: usize = 64;
const FUNCTIONS: [&str; 2] = ["func.func", "llvm.func"];
const UNREADABLE: Unsupported =
    Unsupported(std::borrow::Cow::Borrowed("an operation whose text it cannot read"));

/// The program that starts at the function at `index` among the module's symbols.
pub(super) fn lower(module: &MlirModule, index: usize) -> Option<Program> {
    let (symbol, outline) = (module.symbols.get(index)?, module.outline()?);
    let (code, ir) = (&outline.code, &outline.code.ir);
    let mut ops = outline.roots.iter().flat_map(|&root| ir.pre_order(root));
    let is_first = |&op: &Op| ir.op_span(op) == symbol.span && FUNCTIONS.contains(&ir.op_name(op));
    let Some(first) = ops.find(is_first) else {
        let what = Unsupported("code that is not in a `func.func` or an `llvm.func`".into());
        return Some(Builder::refusal(&symbol.name, symbol.span, what));
    };
    let siblings = ir.block_of(first).into_iter().flat_map(|block| ir.ops(block));
    let named =
        |op| Some((self::symbol(Syntax::new(&code.text, ir, op).defined_symbol()?.written()), op));
    let (addresses, pending, formats, values, labels, inboxes, point) = Default::default();
    let mut lowering = Lowering {
        code,
        aliases: module.aliases(symbol.span)?,
        builder: Builder::new(Abi::default()),
        symbols: siblings.filter_map(named).collect(),
        addresses,
        pending,
        formats,
        values,
        labels,
        inboxes,
        point,
        depth: 0,
    };
    let (routine, address) = lowering.builder.private_routine(&symbol.name);
    // It takes its memrefs as the user gives them, so a call that passes one needs another copy.
    if !lowering.takes_memref(first) {
        lowering.addresses.insert(first, address);
    }
    let parameters = lowering.first_function(routine, first);
    while let Some((routine, op)) = lowering.pending.pop() {
        lowering.function(routine, op, Lowering::parameter);
    }
    Some(lowering.builder.finish(Entry { routine: Some(routine), parameters, ..Entry::default() }))
}

impl<'a> Lowering<'a> {
    fn syntax(&self, op: Op) -> Syntax<'a> {
        Syntax::new(self.aliases.text, &self.code.ir, op)
    }

    /// What defines the symbol that is written so, without its sigil and its quotes.
    fn symbol(&self, name: &str) -> Option<Op> {
        self.symbols.get(&symbol(name)).copied()
    }

    fn value(&self, value: Value) -> Lowered<Datum> {
        self.values.get(&value).cloned().ok_or_else(|| {
            let name = crate::text::quoted(self.code.value_name(value));
            Unsupported(format!("a use of {name} that its definition does not dominate").into())
        })
    }

    fn read(&self, op: Op) -> Lowered<Operation<'a>> {
        let ir = &self.code.ir;
        let inputs = ir.operands(op).map(|value| self.value(value)).collect::<Lowered<_>>()?;
        let name = ir.op_name(op);
        Ok(Operation { op, name, written_name: name, syntax: self.syntax(op), inputs })
    }

    /// The type that an operation writes last, which for most is their result's.
    fn result_type(&self, operation: &Operation<'a>) -> Lowered<MlirType> {
        let written = operation.syntax.signature().types.last().copied();
        types::read(written.ok_or(UNREADABLE)?, self.aliases)
    }

    /// Lowers an operation that does not end its block.
    fn operation(&mut self, operation: &Operation<'a>) -> Lowered<()> {
        let results = match super::dialects::dialect(operation.name) {
            _ if self.depth > MOST_DEPTH => {
                return Err(Unsupported("regions that nest so deeply".into()));
            }
            "linalg" if operation.verb() != "index" => return self.structured(operation),
            _ if !self.code.ir.regions(operation.op).is_empty() => return self.nested(operation),
            "arith" | "math" | "index" | "ub" => self.arithmetic(operation)?,
            "func" | "cf" => self.control(operation)?,
            "affine" => self.affine(operation)?,
            "memref" => self.memref(operation)?,
            "vector" => self.vector(operation)?,
            "llvm" => self.llvm(operation)?,
            "builtin" => vec![self.conversion_cast(operation)?],
            "linalg" => vec![self.loop_index(operation)?],
            _ => return Err(operation.unknown()),
        };
        self.define(operation.op, results)
    }

    fn define(&mut self, op: Op, results: Vec<Datum>) -> Lowered<()> {
        let (code, span) = (self.code, self.code.ir.op_span(op));
        for (&value, mut datum) in code.ir.results(op).iter().zip(results) {
            let name = code.value_name(value);
            if datum.memref.is_some() {
                datum.operand = self.builder.copy(&datum.operand)?;
                self.builder.show(span, name, &datum.shown());
            } else if !name.is_empty() {
                datum.operand = self.builder.define(name, datum.operand)?;
            }
            self.values.insert(value, datum);
        }
        Ok(())
    }
}
