//! How an expression of C or C++ reaches memory, and what a statement changes.

use super::{Node, NodeKind};

/// How many local pointers are followed back to their initialisers.
const MAX_STEPS: usize = 8;

impl<'a> Node<'a> {
    /// Whether it is a local variable that is only ever read and assigned, so that no pointer leads to it.
    pub fn is_private(self) -> bool {
        let variable = self
            .declaration()
            .filter(|it| self.kind() == NodeKind::Name && it.is_local() && !it.is_reference());
        let is_plain =
            |name: Node| name.is_only_read() || name.user().and_then(Node::target) == Some(name);
        variable.and_then(Node::function).is_some_and(|function| {
            let names = function.descendants().filter(|it| it.kind() == NodeKind::Name);
            names.filter(|it| it.identity() == self.identity()).all(is_plain)
        })
    }
    /// The pointer, reference, array or variable through which an object is reached: `p` for
    /// `p[i].x`, `s->data` for `s->data[i]`, and `v` for `v.size()`.
    pub fn pointer(self) -> Option<Self> {
        let node = self.bare();
        let holder = match node.kind() {
            _ if let Some((base, _)) = node.subscript() => base,
            NodeKind::Name | NodeKind::This => return Some(node),
            NodeKind::Member | NodeKind::Unary => node.child(0)?,
            NodeKind::Call => node.child(0)?.bare().child(0)?,
            _ => return None,
        };
        holder.pointee()
    }

    /// The same for the object that a pointer points to: `a` for `a + 1`, `&a[1]` and `(T *)a`.
    pub fn pointee(self) -> Option<Self> {
        let node = self.bare();
        let is_array = node.plain_ty().ends_with(']') && !node.is_pointer();
        match (node.kind(), node.name()) {
            (NodeKind::Unary, "&") => node.child(0)?.pointer(),
            (NodeKind::Unary, "++" | "--") | (NodeKind::Cast, _) => {
                node.children().last()?.pointee()
            }
            (NodeKind::Binary, "+" | "-") => node.children().find(|it| it.is_pointer())?.pointee(),
            // A container's elements are one object with what `data()` or `begin()` gives.
            (NodeKind::Call, _) => node.pointer(),
            (NodeKind::Member, _) if is_array => Some(node),
            _ if node.is_pointer() => Some(node),
            _ => node.pointer(),
        }
    }

    /// For a local pointer, what it was initialised from in the end. Anything else is itself.
    pub fn origin(self) -> Self {
        let initialiser = |pointer: &Self| {
            let variable = pointer.declaration().filter(|it| it.kind() == NodeKind::Variable)?;
            let is_alias =
                variable.is_local() && (variable.is_pointer() || variable.is_reference());
            variable.child(0).filter(|_| is_alias)?.pointee()
        };
        std::iter::successors(Some(self), initialiser).take(MAX_STEPS).last().unwrap_or(self)
    }

    /// Whether two expressions are made of the same operations on the same variables.
    pub fn is_same_as(self, other: Self) -> bool {
        let (a, b) = (self.bare(), other.bare());
        let refers = matches!(a.kind(), NodeKind::Name | NodeKind::Member);
        (a.class(), a.name(), a.plain_ty()) == (b.class(), b.name(), b.plain_ty())
            && (!refers || a.identity() == b.identity())
            && a.children().count() == b.children().count()
            && a.children().zip(b.children()).all(|(a, b)| a.is_same_as(b))
    }

    /// The object that it assigns to, increments or decrements.
    pub fn target(self) -> Option<Self> {
        let changes = self.kind() == NodeKind::Assignment
            || (self.kind() == NodeKind::Unary && ["++", "--"].contains(&self.name()));
        if changes { self.child(0).map(Self::bare) } else { None }
    }

    /// Whether nothing is done with this object but to read it.
    pub fn is_only_read(self) -> bool {
        self.user().is_some_and(|user| user.kind() == NodeKind::Read)
    }

    /// Whether evaluating it changes nothing. A call may, unless it only picks an element or computes.
    pub fn is_pure(self) -> bool {
        self.descendants().all(|node| match node.kind() {
            NodeKind::Call => match node.subscript() {
                Some((base, _)) => base.is_contiguous(),
                None => node.child(0).is_some_and(|callee| callee.bare().is_arithmetic()),
            },
            NodeKind::Other | NodeKind::Block => node.class() == "UnaryExprOrTypeTraitExpr",
            _ => node.target().is_none() && !node.plain_ty().contains("volatile"),
        })
    }

    /// Whether it names a function of the C library that only computes with numbers.
    fn is_arithmetic(self) -> bool {
        let name = self.name().trim_start_matches("__builtin_");
        let stems = ["abs", "ceil", "fabs", "floor", "fmax", "fmin", "labs", "llabs", "trunc"];
        self.declaration().is_none() && stems.contains(&name.strip_suffix('f').unwrap_or(name))
    }

    /// Whether it is a container of the standard library whose elements lie in a row.
    pub fn is_contiguous(self) -> bool {
        let ty = self.plain_ty().trim_start_matches("const ");
        let kinds = ["std::vector<", "std::array<", "std::span<", "std::basic_string<"];
        kinds.iter().any(|kind| ty.starts_with(kind)) && !ty.starts_with("std::vector<bool")
    }
}
