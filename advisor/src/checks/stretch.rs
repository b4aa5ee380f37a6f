//! What stays the same, and what is sure to run, in some statements of the source.
//!
//! A check may be made earlier only if the access that it is for was sure to follow, with the same
//! container. Whatever is not understood here counts against that.

use super::access::{Access, is_rust, method};
use super::guard::is_panic;
use crate::program::Program;
use crate::syntax::{Node, NodeKind};

/// The methods that change nothing.
const OBSERVERS: &[&str] = &["len", "is_empty", "size", "empty"];

/// The statements, of which each follows the one before.
pub struct Stretch<'a> {
    /// Each variable or field of one that they name, with the whole expression that does.
    pub uses: Vec<(Vec<&'a str>, Node<'a>)>,
    /// The patterns and names that they declare.
    declared: Vec<&'a str>,
}

/// The names in `a.b.c`, if an expression is no more than that.
pub fn path(node: Node<'_>) -> Option<Vec<&str>> {
    let node = node.bare();
    match node.kind() {
        NodeKind::Name => Some(vec![node.name()]),
        NodeKind::This => Some(vec!["this"]),
        NodeKind::Unary if node.name() == "*" && is_rust(node) => path(node.child(0)?),
        NodeKind::Member if !is_callee(node) => {
            Some([path(node.child(0)?)?, vec![node.name()]].concat())
        }
        _ => None,
    }
}

fn is_callee(node: Node) -> bool {
    let call = node.user().filter(|it| it.kind() == NodeKind::Call);
    call.and_then(|it| it.child(0)).is_some_and(|callee| callee.bare() == node)
}

pub fn has_word(text: &str, word: &str) -> bool {
    text.split(|it: char| !it.is_alphanumeric() && it != '_').any(|it| it == word)
}

/// Whether a statement can only run to its end or panic.
pub fn runs_through(statement: Node, output: &Program) -> bool {
    let leaves = |node: Node| match node.kind() {
        NodeKind::Jump | NodeKind::While | NodeKind::DoWhile | NodeKind::Forever => true,
        NodeKind::For => node != statement,
        // In C++, any other call could reach the container under another name.
        NodeKind::Call if !is_rust(node) => Access::of(node).is_none() && !is_observer(node),
        _ if node.class() == "Macro" => {
            !node.name().trim_start_matches("debug_").starts_with("assert")
        }
        _ => {
            node.text().ends_with(".await")
                || ["CXXThrowExpr", "CXXTryStmt"].contains(&node.class())
        }
    };
    // A call that is left in the output may end the program.
    let may_stop = output.ops_in(statement.extent()).any(|(function, op)| {
        let is_harmless = |it: &str| it.starts_with("llvm.") || is_panic(it);
        let call = function.body().effect(op).call();
        call.is_some_and(|it| !it.completes && !function.callee(op).is_some_and(is_harmless))
    });
    !may_stop && !statement.descendants().any(leaves)
}

fn is_observer(call: Node) -> bool {
    method(call).is_some_and(|(_, name)| OBSERVERS.contains(&name))
}

/// Whether a part of a statement runs whenever that statement runs to its end.
pub fn is_unconditional(part: Node, statement: Node) -> bool {
    let mut inner = part.ancestors().take_while(|&node| node != statement);
    statement.contains(part)
        && inner.all(|node| {
            let Some(parent) = node.parent() else { return false };
            let is_choice = match parent.kind() {
                NodeKind::If | NodeKind::Switch | NodeKind::Conditional => true,
                NodeKind::Binary => ["&&", "||"].contains(&parent.name()),
                NodeKind::Function => return false,
                NodeKind::Other if parent.class() == "Closure" => return false,
                NodeKind::Other if parent.text().starts_with("async") => return false,
                NodeKind::Other => !is_rust(parent) && parent.class() != "DeclStmt",
                _ => parent.loop_parts().is_some(),
            };
            !is_choice || parent.child(0) == Some(node)
        })
}

/// Whether an expression has no effect, and so may be written twice.
pub fn is_pure(node: Node) -> bool {
    let node = node.bare();
    match node.kind() {
        NodeKind::Literal => true,
        NodeKind::Binary | NodeKind::Cast => node.children().all(is_pure),
        NodeKind::Call => method(node).is_some_and(|(object, name)| {
            let is_known = OBSERVERS.contains(&name) || (is_rust(node) && name == "min");
            is_known && is_pure(object) && node.children().skip(1).all(is_pure)
        }),
        _ => path(node).is_some(),
    }
}

impl<'a> Stretch<'a> {
    pub fn new(statements: &[Node<'a>]) -> Self {
        let nodes = || statements.iter().flat_map(|statement| statement.descendants());
        let is_whole = |node: &Node| {
            let user = node.ancestors().skip(1).find(|it| it.bare() == *it);
            node.bare() == *node && user.and_then(path).is_none()
        };
        let uses = nodes().filter(is_whole).filter_map(|node| Some((path(node)?, node)));
        let variables = nodes().filter(|node| node.kind() == NodeKind::Variable);
        Self { uses: uses.collect(), declared: variables.map(Node::name).collect() }
    }

    /// The uses of a variable or a field, of what holds it, and of its parts.
    pub fn uses_of(&self, of: &[&str]) -> impl Iterator<Item = Node<'a>> {
        let related = self.uses.iter().filter(|(it, _)| it.starts_with(of) || of.starts_with(it));
        related.map(|&(_, node)| node)
    }

    fn is_outer(&self, path: &[&str]) -> bool {
        !self.declared.iter().any(|pattern| has_word(pattern, path[0]))
    }

    /// Whether a container is the same one throughout, with the same length.
    pub fn keeps_length(&self, container: Node) -> bool {
        let Some(path) = path(container) else { return false };
        let is_harmless = |used: Node| {
            let Some(user) = used.user() else { return false };
            let call = user.user().filter(|_| user.kind() == NodeKind::Member).unwrap_or(user);
            Access::of(call).is_some_and(|it| it.base == used) || is_observer(call)
        };
        self.is_outer(&path) && self.uses_of(&path).all(is_harmless)
    }

    /// Whether a pure expression gives the same number throughout.
    pub fn keeps_value(&self, expression: Node) -> bool {
        let node = expression.bare();
        match (node.kind(), path(node)) {
            (NodeKind::Call, _) => {
                is_observer(node) && method(node).is_some_and(|it| self.keeps_length(it.0))
            }
            (_, Some(path)) => {
                self.is_outer(&path)
                    && self.uses_of(&path).all(|it| it.text() == node.text() && is_only_read(it))
                    && (is_rust(node) || is_unshared(node))
            }
            _ => is_pure(node) && node.children().all(|child| self.keeps_value(child)),
        }
    }
}

fn is_only_read(used: Node) -> bool {
    let Some(user) = used.user() else { return false };
    match user.kind() {
        NodeKind::Read => true,
        _ if !is_rust(used) => false,
        NodeKind::Assignment => user.child(0).map(Node::bare) != Some(used),
        NodeKind::Unary => user.name() != "&mut",
        NodeKind::Member => !user.name().ends_with("_assign") && user.name() != "clone_from",
        NodeKind::Variable => !has_word(user.text(), "ref"),
        kind => kind != NodeKind::Switch,
    }
}

/// Whether a name of C++ is that of a constant, or of a local to which nothing can point.
fn is_unshared(name: Node) -> bool {
    let Some(variable) = name.declaration().filter(|it| !it.is_reference()) else { return false };
    let is_constant =
        variable.kind() != NodeKind::Field && variable.plain_ty().starts_with("const ");
    is_constant || name.is_private()
}
