//! What a module declares of its globals, which its functions only name.

use rustc_hash::FxHashMap;

use crate::formats::mlir::lexer::{Cursor, MlirToken, bare};
use crate::formats::mlir::syntax::Syntax;
use crate::ir::meaning::{Binding, Resource, Storage};
use crate::ir::{Ir, Op};
use crate::text::Span;

/// How many aliases in a row are followed. Two could name each other.
const MAX_ALIASES: usize = 16;

/// The declarations of a file that say more than "this is a variable of its own".
#[derive(Default)]
pub struct Globals(FxHashMap<Symbol, Vec<Global>>);

/// A symbol's name, with its escapes resolved.
pub type Symbol = Vec<u8>;

struct Global {
    /// The module that declares it.
    scope: Span,
    declaration: Declaration,
}

pub enum Declaration {
    /// An `llvm.mlir.alias`, with the one global that it is sure to be in.
    Alias(Option<Symbol>),
    /// A `spirv.GlobalVariable`.
    Variable { storage: Vec<Storage>, qualifiers: Qualifiers },
}

/// What the `spirv` dialect says of memory that others may change.
#[derive(Clone, Copy, Default)]
pub struct Qualifiers {
    pub volatile: bool,
    pub coherent: bool,
}

impl Qualifiers {
    /// Those that are written anywhere in an operation: as attributes, in a mask, or in a type.
    pub fn of(syntax: Syntax<'_>) -> Self {
        Self {
            volatile: mentions(syntax, &["volatile"]),
            coherent: mentions(syntax, &["coherent", "MakePointerVisible"]),
        }
    }

    pub fn union(self, other: Self) -> Self {
        Self {
            volatile: self.volatile || other.volatile,
            coherent: self.coherent || other.coherent,
        }
    }
}

impl Globals {
    /// Finds the declarations in the modules at `roots`.
    pub fn find(text: &str, ir: &Ir, roots: impl Iterator<Item = Op>) -> Self {
        let mut globals = Self::default();
        for op in roots.flat_map(|root| ir.pre_order(root)) {
            let read = match ir.op_name(op) {
                "llvm.mlir.alias" => alias,
                "spirv.GlobalVariable" => variable,
                _ => continue,
            };
            let syntax = Syntax::new(text, ir, op);
            let module = ir.block_of(op).and_then(|block| ir.parent_op(block));
            let Some((name, module)) = syntax.defined_symbol().zip(module) else { continue };
            let declaration = read(syntax, Cursor::new(text, ir.op_span(op)));
            let global = Global { scope: ir.op_span(module), declaration };
            globals.0.entry(symbol(name.written())).or_default().push(global);
        }
        globals
    }

    /// The declaration that a name stands for at this offset of the text.
    pub fn declaration(&self, name: &Symbol, offset: u32) -> Option<&Declaration> {
        let in_sight = self.0.get(name)?.iter().filter(|global| global.scope.contains(offset));
        in_sight.max_by_key(|global| global.scope.start).map(|global| &global.declaration)
    }

    /// The global that a name stands for in the end, if that is known.
    pub fn resolve(&self, name: &Symbol, offset: u32) -> Option<Symbol> {
        let mut name = name;
        for _ in 0..MAX_ALIASES {
            match self.declaration(name, offset) {
                Some(Declaration::Alias(target)) => name = target.as_ref()?,
                _ => return Some(name.clone()),
            }
        }
        None
    }
}

fn alias(syntax: Syntax<'_>, whole: Cursor<'_>) -> Declaration {
    // In custom syntax, the first symbol is the alias's own.
    let symbols = whole.tokens().filter(|token| token.kind == MlirToken::Symbol);
    let mut named = symbols.skip(usize::from(!syntax.is_generic()));
    let only = named.next().filter(|_| named.next().is_none());
    // The linker may put another definition in the place of a weak one.
    let is_final = !mentions(syntax, &["weak", "linkonce"]);
    Declaration::Alias(only.filter(|_| is_final).map(|it| symbol(it.span.of(syntax.text()))))
}

fn variable(syntax: Syntax<'_>, _: Cursor<'_>) -> Declaration {
    let mut storage = Vec::from_iter(binding(syntax).map(Storage::Bound));
    if mentions(syntax, &["aliased"]) {
        storage.push(Storage::Aliased);
    }
    Declaration::Variable { storage, qualifiers: Qualifiers::of(syntax) }
}

/// `bind(0, 1)`, or the same as two attributes. All resources are taken to be of one kind.
fn binding(syntax: Syntax<'_>) -> Option<Binding> {
    let (set, number) = match syntax.after("bind").filter(|at| at.at(b'(')) {
        Some(at) => (at.ahead().integer(), at.ahead().ahead().ahead().integer()),
        None => {
            let number = |name| syntax.attribute(name)?.integer();
            (number("descriptor_set"), number("binding"))
        }
    };
    let (set, number) = (set.unwrap_or(0).try_into().ok()?, number?.try_into().ok()?);
    Some(Binding { set, number, resource: Resource::Buffer })
}

/// Whether one of the words is written, in any case: alone, or in a mask such as `"Volatile|Aligned"`.
fn mentions(syntax: Syntax<'_>, words: &[&str]) -> bool {
    let is_wanted = |part: &str| words.iter().any(|word| part.trim().eq_ignore_ascii_case(word));
    let is_name = |kind| matches!(kind, MlirToken::Word | MlirToken::String);
    syntax.find(|at| is_name(at.kind()) && bare(at.written()).split('|').any(is_wanted)).is_some()
}

/// The name that is written as `@g`, `@"g"` or `"\67"`.
pub fn symbol(written: &str) -> Symbol {
    let mut rest = written.strip_prefix('@').unwrap_or(written);
    rest = rest.strip_prefix('"').and_then(|inner| inner.strip_suffix('"')).unwrap_or(rest);
    let mut name = Vec::new();
    while let Some((before, after)) = rest.split_once('\\') {
        name.extend(before.bytes());
        let code = after.get(..2).and_then(|digits| u8::from_str_radix(digits, 16).ok());
        let (byte, length) = match (code, after.bytes().next()) {
            (Some(code), _) => (code, 2),
            (None, Some(b'n')) => (b'\n', 1),
            (None, Some(b't')) => (b'\t', 1),
            (None, Some(mark @ (b'"' | b'\\'))) => (mark, 1),
            (None, _) => (b'\\', 0),
        };
        name.push(byte);
        rest = &after[length..];
    }
    name.extend(rest.bytes());
    name
}
