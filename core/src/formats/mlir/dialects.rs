//! What is known of the upstream dialects' structure. [`super::meaning`] knows what they do.

use std::borrow::Cow;

use crate::ir::meaning::Traits;

/// The dialects whose operations are known.
const KNOWN: [&str; 18] = [
    "arith",
    "llvm",
    "memref",
    "func",
    "scf",
    "affine",
    "cf",
    "vector",
    "tensor",
    "linalg",
    "builtin",
    "gpu",
    "spirv",
    "math",
    "index",
    "complex",
    "bufferization",
    "ub",
];

/// The dialect of an operation's full name.
pub fn dialect(name: &str) -> &str {
    // For so short a text, a plain loop is much faster than `str::find`.
    name.bytes().position(|byte| byte == b'.').map_or("", |dot| &name[..dot])
}

/// The last part of an operation's name.
pub fn verb(name: &str) -> &str {
    name.bytes().rposition(|byte| byte == b'.').map_or(name, |dot| &name[dot + 1..])
}

pub fn is_known(name: &str) -> bool {
    KNOWN.contains(&dialect(name))
}

/// What an operation's regions are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Body {
    /// A graph of definitions.
    Module,
    /// A definition. Each value in its header is an argument.
    Function,
    /// Code in a graph, which has no terminator.
    Graph,
    /// Code, with the terminator that custom syntax may leave out.
    Code(Option<&'static str>),
}

/// The regions of a known operation, if it has any.
pub fn body(name: &str) -> Option<Body> {
    let implicit = |terminator| Body::Code(Some(terminator));
    Some(match name {
        "builtin.module" | "gpu.module" | "spirv.module" | "llvm.comdat" => Body::Module,
        "func.func" | "gpu.func" | "llvm.func" | "spirv.func" => Body::Function,
        "llvm.mlir.global" | "llvm.mlir.alias" => Body::Function,
        "scf.forall.in_parallel" => Body::Graph,
        "affine.for" | "affine.if" | "affine.parallel" => implicit("affine.yield"),
        "scf.for" | "scf.if" | "scf.index_switch" => implicit("scf.yield"),
        "scf.forall" => implicit("scf.forall.in_parallel"),
        "scf.parallel" => implicit("scf.reduce"),
        "memref.alloca_scope" => implicit("memref.alloca_scope.return"),
        "tensor.generate" | "tensor.pad" => implicit("tensor.yield"),
        "vector.mask" => implicit("vector.yield"),
        "gpu.warp_execute_on_lane_0" => implicit("gpu.yield"),
        "scf.while" | "scf.execute_region" | "scf.reduce" | "gpu.launch" | "gpu.all_reduce" => {
            Body::Code(None)
        }
        "memref.generic_atomic_rmw" | "spirv.mlir.loop" | "spirv.mlir.selection" => {
            Body::Code(None)
        }
        "spirv.SpecConstantOperation" => Body::Code(None),
        "linalg.yield" | "linalg.index" => return None,
        _ if dialect(name) == "linalg" => Body::Code(None),
        _ => return None,
    })
}

/// The rules that an operation follows, from its name and its [`body`].
pub fn traits(name: &str, body: Option<Body>) -> Traits {
    if !is_known(name) {
        return Traits::FOREIGN;
    }
    let regions = match body {
        Some(Body::Module) => Traits::GRAPH | Traits::ISOLATED,
        Some(Body::Function) => Traits::ISOLATED,
        Some(Body::Graph) => Traits::GRAPH,
        Some(Body::Code(_)) | None => Traits::empty(),
    };
    let ends = matches!(name, "scf.reduce" | "scf.forall.in_parallel") || names_a_terminator(name);
    if ends { regions | Traits::TERMINATOR } else { regions }
}

/// Whether the name says that the operation ends a block. Dialects agree on these words.
pub fn names_a_terminator(name: &str) -> bool {
    matches!(
        verb(name),
        "return"
            | "yield"
            | "terminator"
            | "condition"
            | "output"
            | "atomic_yield"
            | "br"
            | "cond_br"
            | "switch"
            | "indirectbr"
            | "invoke"
            | "unreachable"
            | "Branch"
            | "BranchConditional"
            | "Switch"
            | "Return"
            | "ReturnValue"
            | "Kill"
            | "Unreachable"
            | "EmitMeshTasks"
    ) || matches!(name, "llvm.resume" | "spirv.mlir.merge")
}

/// The dialect that a region's operations may leave out of their names.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Prefix {
    /// Only the few short names of `builtin` and `func` are written.
    #[default]
    Usual,
    /// Any word may be an operation of this dialect.
    Any(&'static str),
}

impl Prefix {
    /// The prefix inside the operation of this name.
    pub fn inside(name: &str) -> Self {
        let listed = ["pdl", "transform", "emitc", "async", "shape"];
        let dialect = dialect(name);
        listed.into_iter().find(|&each| each == dialect).map_or(Self::Usual, Self::Any)
    }

    /// The full name of the operation that is written as `word`, if a word like it can be one.
    pub fn qualify(self, word: &str) -> Option<Cow<'static, str>> {
        Some(match (self, word) {
            _ if is_qualified(word) => word.to_owned().into(),
            (Self::Any(dialect), _) if word != "module" => format!("{dialect}.{word}").into(),
            _ => short_name(word)?.into(),
        })
    }
}

/// Whether a word has the form `dialect.name`.
pub fn is_qualified(word: &str) -> bool {
    !dialect(word).is_empty() && !word.ends_with('.')
}

/// The full name of an operation that is usually written without its dialect.
pub fn short_name(word: &str) -> Option<&'static str> {
    Some(match word {
        "return" => "func.return",
        "call" => "func.call",
        "call_indirect" => "func.call_indirect",
        "constant" => "func.constant",
        "func" => "func.func",
        "module" => "builtin.module",
        "unrealized_conversion_cast" => "builtin.unrealized_conversion_cast",
        _ => return None,
    })
}
