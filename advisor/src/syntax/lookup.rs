//! From a place that debug information gives to the expression that is meant.
//!
//! clang gives an assignment the place of its operator, a member that of its name, and most other
//! expressions their start. rustc gives a method call the place of its name, and the others their
//! start. All that comes from a macro has the place of the macro's use.

use super::{Node, NodeKind, Syntax};
use crate::sources::Point;

impl Syntax {
    /// The innermost function that is written around a point.
    pub fn function_at(&self, point: Point) -> Option<Node<'_>> {
        let started = self.functions.partition_point(|(extent, _)| extent.start() <= point);
        let &(_, id) = self.functions[..started].iter().rfind(|it| it.0.contains(point))?;
        Some(Node { syntax: self, id })
    }

    /// The nodes of that function that are written around the point, outer ones first.
    pub fn around(&self, point: Point) -> Vec<Node<'_>> {
        let (mut found, mut pending) = (Vec::new(), Vec::from_iter(self.function_at(point)));
        while let Some(node) = pending.pop() {
            found.push(node);
            let first = pending.len();
            let has_point = |child: &Node| child.extent().contains(point);
            if let Some(children) = self.long_blocks.get(&node.id) {
                let child = |&id: &usize| Node { syntax: self, id };
                let passed = children.partition_point(|id| child(id).extent().end() <= point);
                pending.extend(children[passed..].iter().map(child).take_while(has_point));
            } else {
                pending.extend(node.children().filter(has_point));
            }
            pending[first..].reverse();
        }
        found
    }

    /// The objects in memory that a load or a store at this point may be of, inner ones first.
    pub fn objects_at(&self, point: Point) -> Vec<Node<'_>> {
        let around = self.around(point);
        let is_operator = |node: &Node| {
            let changes = node.kind() == NodeKind::Assignment
                || (node.kind() == NodeKind::Unary && ["++", "--"].contains(&node.name()));
            changes && !node.children().any(|child| child.extent().contains(point))
        };
        if let Some(change) = around.iter().copied().rfind(is_operator) {
            return Vec::from_iter(change.child(0).map(Node::bare));
        }
        let is_meant = |node: &Node| match node.name_span() {
            _ if !is_in_memory(*node) => false,
            Some(name) if node.kind() == NodeKind::Member && name.start == point.offset => true,
            // A macro may supply just the member's name.
            None if node.kind() == NodeKind::Member && !node.starts_in_macro() => {
                !node.descendants().any(|it| it.is_written() && it.extent().contains(point))
            }
            // rustc gives a field the place of its object.
            Some(_) if node.kind() == NodeKind::Member && node.identity() != 0 => false,
            _ => node.start() == point,
        };
        around.into_iter().rev().filter(is_meant).collect()
    }

    /// The call that has this point. Of several that start there, it is the innermost.
    pub fn call_at(&self, point: Point) -> Option<Node<'_>> {
        let around = self.around(point);
        let calls = || around.iter().copied().rev().filter(|node| node.kind() == NodeKind::Call);
        let is_named_there = |call: &Node| {
            let callee = call.child(0).map(Node::bare);
            callee.and_then(Node::name_span).is_some_and(|name| name.start == point.offset)
        };
        calls().find(is_named_there).or_else(|| calls().find(|call| call.start() == point))
    }

    /// The condition that a comparison or a branch at this point tests.
    pub fn condition_at(&self, point: Point) -> Option<Node<'_>> {
        let around = self.around(point);
        let is_test = |node: &Node| {
            node.kind() == NodeKind::Binary
                && ["<", "<=", ">", ">=", "==", "!="].contains(&node.name())
        };
        for node in around.into_iter().rev() {
            let condition = match node.kind() {
                _ if is_test(&node) => Some(node),
                NodeKind::If | NodeKind::Switch | NodeKind::Conditional => {
                    node.children().find(|child| child.class() != "DeclStmt")
                }
                NodeKind::Block => return None,
                _ => node.loop_parts().and_then(|parts| parts.condition),
            };
            if let Some(condition) = condition {
                return Some(condition.bare());
            }
        }
        None
    }
}

/// Whether an expression stands for an object that the optimiser cannot keep in a register.
fn is_in_memory(node: Node) -> bool {
    match node.kind() {
        NodeKind::Member => {
            node.parent().is_none_or(|it| it.kind() != NodeKind::Call || it.child(0) != Some(node))
        }
        NodeKind::Subscript => !node.plain_ty().ends_with(']'),
        NodeKind::Unary => node.name() == "*",
        NodeKind::Call => node.subscript().is_some(),
        NodeKind::Name => {
            let is_read = node.user().is_some_and(|user| user.kind() == NodeKind::Read);
            is_read && node.declaration().is_none_or(|it| !it.is_local() || it.is_reference())
        }
        _ => false,
    }
}
