//! The syntax of the user's files, in one small tree for C, C++ and Rust.
//!
//! It gives the IR's operations their names in the source, and says where an edit can go. clang
//! makes the tree of C and C++, so it is right for any macro, template or formatting.

pub mod clang;
mod lookup;
mod node;
mod objects;
mod quoting;
pub mod rust;

use cutaway_core::text::Span;
use rustc_hash::FxHashMap;

pub use self::node::Node;
use crate::sources::{Extent, Sources};

/// A block with more statements than this is searched by halves.
const LONG_BLOCK: usize = 32;

/// What a node is. Each variant says what its name and its children are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum NodeKind {
    /// A class, a struct or an `impl`, with its members. Each base or trait follows as a `Base`.
    Record,
    Field,
    /// Its parameters, and its body if it has one. A lambda has one inside it. Its attributes
    /// follow, and in Rust its `Visibility`.
    Function,
    Parameter,
    /// Its initialiser, if it has one.
    Variable,

    Block,
    /// The initialiser, a variable, the condition, the step and the body, of which any may be absent.
    For,
    /// A loop over a range or an iterator. See [`Node::loop_parts`].
    ForEach,
    /// The condition and the body.
    While,
    /// The body and the condition.
    DoWhile,
    /// Rust's `loop`: the body.
    Forever,
    /// The condition and one or two branches, after an initialiser or a variable if it has those.
    If,
    /// A `switch` or a `match`.
    Switch,
    /// `break`, `continue`, `return` or `goto`, which is its name.
    Jump,
    /// A statement's pragmas or attributes, and then the statement.
    Attributed,

    /// A variable or a function, by name.
    Name,
    This,
    /// Its name is its value.
    Literal,
    /// The object. Its name is the member's.
    Member,
    /// The base and the index.
    Subscript,
    /// Its name is the operator.
    Unary,
    /// Its name is the operator.
    Binary,
    /// The target and the value. Its name is the operator, such as `=` or `+=`.
    Assignment,
    /// `a ? b : c`.
    Conditional,
    /// The callee and the arguments. The callee of a method call is a [`Self::Member`].
    Call,
    /// A conversion that is written.
    Cast,
    /// C's conversion of an object to its value, which is where the object is read.
    Read,
    /// Parentheses, or anything else that only wraps its last child.
    Wrapper,

    /// A part of a statement that is left out.
    Absent,
    #[default]
    Other,
}

/// What a reader says of a node.
#[derive(Clone, Debug, Default)]
struct NodeData {
    kind: NodeKind,
    /// What the reader's own tree calls it, such as `CXXMemberCallExpr`.
    class: String,
    name: String,
    /// As the source spells it. Rust's nodes have none, except for parameters.
    ty: String,
    /// The same without its typedefs.
    plain_ty: String,
    /// A function's symbol, where the reader knows it.
    symbol: String,
    file: usize,
    /// What comes from a macro has the span of the macro's use.
    span: Span,
    /// Where a declaration's or a member's name is written, unless a macro supplies it.
    name_span: Option<Span>,
    starts_in_macro: bool,
    ends_in_macro: bool,
    /// Whether a variable lives as long as the program does.
    is_static: bool,
    is_pure_virtual: bool,
    /// What a declaration is known by, or what a name or a member refers to. 0 is nothing.
    identity: u64,
    parent: Option<usize>,
    /// One past its last descendant. Nodes are stored in pre-order.
    end: usize,
}

pub struct Syntax {
    pub sources: Sources,
    nodes: Vec<NodeData>,
    /// The functions that have a body, by where they start. Of a template, it is an instance.
    functions: Vec<(Extent, usize)>,
    declarations: FxHashMap<u64, usize>,
    /// The children of each long block whose children follow one another in one file.
    long_blocks: FxHashMap<usize, Vec<usize>>,
}

/// A tree, while it is being read.
#[derive(Default)]
pub struct Builder {
    nodes: Vec<NodeData>,
    open: Option<usize>,
}

impl Builder {
    /// Adds a node, whose children follow until it is closed.
    fn open(&mut self, node: NodeData) {
        self.nodes.push(NodeData { parent: self.open, ..node });
        self.open = Some(self.nodes.len() - 1);
    }

    fn close(&mut self) {
        if let Some(id) = self.open {
            self.nodes[id].end = self.nodes.len();
            self.open = self.nodes[id].parent;
        }
    }

    pub fn finish(self, sources: Sources) -> Syntax {
        let (functions, declarations, long_blocks) = Default::default();
        let mut syntax =
            Syntax { sources, nodes: self.nodes, functions, declarations, long_blocks };
        let declared = syntax.nodes().filter(|node| node.is_declaration() && node.identity() != 0);
        syntax.declarations = declared.map(|node| (node.identity(), node.id)).collect();
        // A template's instances follow it, and have the types that it lacks.
        let defined = syntax.nodes().rev().filter(|node| node.function_body().is_some());
        let mut functions = Vec::from_iter(defined.map(|node| (node.extent(), node.id)));
        functions.sort_by_key(|&(extent, _)| extent);
        functions.dedup_by_key(|&mut (extent, id)| (extent, syntax.nodes[id].name.clone()));
        syntax.functions = functions;
        let blocks = syntax.nodes().filter(|it| it.kind() == NodeKind::Block);
        let long = blocks.filter(|it| it.child(LONG_BLOCK).is_some()).filter(|block| {
            let extents = || block.children().map(Node::extent);
            extents().is_sorted_by_key(Extent::start) && extents().is_sorted_by_key(Extent::end)
        });
        let listed = long.map(|block| (block.id, block.children().map(|it| it.id).collect()));
        syntax.long_blocks = listed.collect();
        syntax
    }
}

impl Syntax {
    /// Every node, in pre-order. A template is there once more for each instance.
    pub fn nodes(&self) -> impl DoubleEndedIterator<Item = Node<'_>> {
        (0..self.nodes.len()).map(|id| Node { syntax: self, id })
    }

    /// The functions that have a body, in source order.
    pub fn functions(&self) -> impl Iterator<Item = Node<'_>> {
        self.functions.iter().map(|&(_, id)| Node { syntax: self, id })
    }
}
