//! A place in the tree.

use cutaway_core::text::Span;
use cutaway_core::view::names::short_name;

use super::{NodeData, NodeKind, Syntax};
use crate::sources::{Extent, Point};

#[derive(Clone, Copy)]
pub struct Node<'a> {
    pub syntax: &'a Syntax,
    pub(super) id: usize,
}

/// The parts of a loop statement.
pub struct LoopParts<'a> {
    pub condition: Option<Node<'a>>,
    /// What a [`NodeKind::ForEach`] goes over.
    pub range: Option<Node<'a>>,
    pub body: Node<'a>,
}

impl PartialEq for Node<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

/// What it is.
impl<'a> Node<'a> {
    fn data(self) -> &'a NodeData {
        &self.syntax.nodes[self.id]
    }

    pub fn kind(self) -> NodeKind {
        self.data().kind
    }

    /// What clang or `syn` calls it, such as `CXXMemberCallExpr`.
    pub fn class(self) -> &'a str {
        &self.data().class
    }

    pub fn name(self) -> &'a str {
        &self.data().name
    }

    /// Its type, as the source spells it.
    pub fn ty(self) -> &'a str {
        &self.data().ty
    }

    /// Its type without typedefs.
    pub fn plain_ty(self) -> &'a str {
        &self.data().plain_ty
    }

    /// A function's symbol, where clang gives one.
    pub fn symbol(self) -> &'a str {
        &self.data().symbol
    }

    /// Equal for a declaration and for the names and members that refer to it. Rust has none.
    pub fn identity(self) -> u64 {
        self.data().identity
    }

    pub fn is_declaration(self) -> bool {
        use NodeKind::{Field, Function, Parameter, Record, Variable};
        matches!(self.kind(), Record | Field | Function | Parameter | Variable)
    }

    /// Whether it declares a variable that each call of its function has for itself.
    pub fn is_local(self) -> bool {
        matches!(self.kind(), NodeKind::Parameter | NodeKind::Variable)
            && !self.data().is_static
            && self.function().is_some()
    }

    pub fn is_pure_virtual(self) -> bool {
        self.data().is_pure_virtual
    }

    pub fn is_pointer(self) -> bool {
        let qualifiers = ["const", "volatile", "__restrict", "restrict"];
        let mut ty = self.plain_ty().trim_end();
        while let Some(rest) = qualifiers.iter().find_map(|it| ty.strip_suffix(it)) {
            ty = rest.trim_end();
        }
        ty.ends_with('*') || ty.contains("(*")
    }

    pub fn is_reference(self) -> bool {
        self.plain_ty().trim_end_matches("__restrict").trim_end().ends_with('&')
    }

    pub fn is_restrict(self) -> bool {
        self.plain_ty().ends_with("restrict") || self.plain_ty().contains("restrict)")
    }

    /// Whether it is `a[i]`, be that built in or a call of `operator[]`. Gives the base and the index.
    pub fn subscript(self) -> Option<(Self, Self)> {
        let first = match self.kind() {
            NodeKind::Subscript => 0,
            NodeKind::Call if self.child(0)?.bare().name() == "operator[]" => 1,
            _ => return None,
        };
        self.child(first).zip(self.child(first + 1))
    }

    /// Its parts, if it is a loop. `do … while (0)` is none.
    pub fn loop_parts(self) -> Option<LoopParts<'a>> {
        let parts = Vec::from_iter(self.children());
        let (condition, range, body) = match (self.kind(), &parts[..]) {
            (NodeKind::For, &[.., condition, _, body]) => (Some(condition), None, body),
            (NodeKind::While, &[.., condition, body]) => (Some(condition), None, body),
            (NodeKind::DoWhile, &[body, condition]) => (Some(condition), None, body),
            (NodeKind::Forever, &[body]) => (None, None, body),
            (NodeKind::ForEach, &[range, body]) => (None, Some(range), body),
            // C++ declares a variable that holds the range.
            (NodeKind::ForEach, &[_, held, .., body]) => (None, held.child(0)?.child(0), body),
            _ => return None,
        };
        let condition = condition.filter(|it| it.kind() != NodeKind::Absent);
        let is_false =
            |it: Self| it.kind() == NodeKind::Literal && ["0", "false"].contains(&it.name());
        if condition.is_some_and(|it| is_false(it.bare())) {
            return None;
        }
        Some(LoopParts { condition, range, body })
    }

    pub fn function_body(self) -> Option<Self> {
        let is_body = |it: &Self| it.kind() == NodeKind::Block || it.class() == "CXXTryStmt";
        if self.kind() == NodeKind::Function { self.children().find(is_body) } else { None }
    }

    pub fn parameters(self) -> impl Iterator<Item = Self> {
        self.children().filter(|child| child.kind() == NodeKind::Parameter)
    }

    /// A function's name with its class. A lambda has that of the function around it.
    pub fn qualified_name(self) -> String {
        let outermost = self.ancestors().filter(|it| it.kind() == NodeKind::Function).last();
        let function = outermost.unwrap_or(self);
        match function.ancestors().find(|it| it.kind() == NodeKind::Record) {
            Some(record) if !record.name().is_empty() => {
                format!("{}::{}", record.name(), function.name())
            }
            // A method that is defined outside its class.
            _ if function.class() == "CXXMethodDecl" && !function.symbol().is_empty() => {
                short_name(function.symbol()).into_owned()
            }
            _ => function.name().to_owned(),
        }
    }
}

/// Where it is written.
impl<'a> Node<'a> {
    pub fn extent(self) -> Extent {
        Extent { file: self.data().file, span: self.data().span }
    }

    pub fn start(self) -> Point {
        self.extent().start()
    }

    /// Where a declaration's or a member's name is written, unless a macro supplies it.
    pub fn name_span(self) -> Option<Span> {
        self.data().name_span
    }

    pub fn starts_in_macro(self) -> bool {
        self.data().starts_in_macro
    }

    /// Whether its first and last tokens are written where they stand, so that its text is all of it.
    pub fn is_written(self) -> bool {
        !self.data().starts_in_macro && !self.data().ends_in_macro
    }

    pub fn text(self) -> &'a str {
        self.syntax.sources.text(self.extent())
    }
}

/// What is around it and in it.
impl<'a> Node<'a> {
    fn at(self, id: usize) -> Self {
        Self { id, ..self }
    }

    pub fn parent(self) -> Option<Self> {
        self.data().parent.map(|id| self.at(id))
    }

    /// Itself, its parent, and so on.
    pub fn ancestors(self) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), |node| node.parent())
    }

    pub fn children(self) -> impl Iterator<Item = Self> {
        let inside = move |id: usize| (id < self.data().end).then(|| self.at(id));
        std::iter::successors(inside(self.id + 1), move |child| inside(child.data().end))
    }

    pub fn child(self, place: usize) -> Option<Self> {
        self.children().nth(place)
    }

    /// Itself and all that is in it, in pre-order.
    pub fn descendants(self) -> impl Iterator<Item = Self> {
        (self.id..self.data().end).map(move |id| self.at(id))
    }

    pub fn contains(self, other: Self) -> bool {
        (self.id..self.data().end).contains(&other.id)
    }

    /// The expression without its parentheses and implicit conversions.
    pub fn bare(self) -> Self {
        let inner = |node: &Self| match node.kind() {
            NodeKind::Wrapper | NodeKind::Read => node.children().last(),
            _ => None,
        };
        std::iter::successors(Some(self), inner).last().unwrap_or(self)
    }

    /// The nearest node around it that is no [`NodeKind::Wrapper`].
    pub fn user(self) -> Option<Self> {
        self.ancestors().skip(1).find(|node| node.kind() != NodeKind::Wrapper)
    }

    /// The innermost function around it.
    pub fn function(self) -> Option<Self> {
        self.ancestors().skip(1).find(|node| node.kind() == NodeKind::Function)
    }

    /// The loops around it in its function, the innermost first. A loop is the first of its own.
    pub fn loops(self) -> impl Iterator<Item = Self> {
        let in_function = self.ancestors().take_while(|node| node.kind() != NodeKind::Function);
        in_function.filter(|node| node.loop_parts().is_some())
    }

    /// What a name or a member refers to, if that is declared in the user's files.
    pub fn declaration(self) -> Option<Self> {
        self.syntax.declarations.get(&self.identity()).map(|&id| self.at(id))
    }
}
