//! The heads of `for` loops that can be written a second time, or in another place, and then give
//! their counter the same values.

use cutaway_core::text::Span;

use super::statements::{integer, offset};
use crate::edit::Edit;
use crate::syntax::{Node, NodeKind};

pub struct Header<'a> {
    /// A use of the counter.
    counter: Node<'a>,
    /// 1 if it counts up, and -1 if it counts down.
    pub direction: i64,
    /// What follows the keyword, up to and with the closing parenthesis.
    pub span: Span,
    pub text: &'a str,
}

impl<'a> Header<'a> {
    /// The head of a loop whose start and bound nothing in `nest` can change. That may be the loop itself.
    pub fn of(statement: Node<'a>, nest: Node<'a>) -> Option<Self> {
        let [start, _, condition, step, body] = Vec::from_iter(statement.children())[..] else {
            return None;
        };
        let (condition, step) = (condition.bare(), step.bare());
        let counter = step.target().filter(|it| it.is_private())?;
        let direction = match step.name() {
            "++" => 1,
            "--" => -1,
            "+=" => integer(step.child(1)?)?.signum(),
            "-=" => -integer(step.child(1)?)?.signum(),
            _ => return None,
        };
        let changes_counter = |it: Node| it.target().is_some_and(|it| it.is_same_as(counter));
        let is_counted = statement.kind() == NodeKind::For
            && direction != 0
            && ["<", "<=", ">", ">=", "!="].contains(&condition.name())
            && condition.child(0)?.is_same_as(counter)
            && is_fixed(first_value(start, counter)?, nest)
            && is_fixed(condition.child(1)?, nest)
            && is_only_a_counter(counter)
            && !body.descendants().any(changes_counter);

        let keyword = statement.start().offset;
        let end = Edit::at(statement).end_of_code(keyword, body.start().offset);
        let head = Span { start: keyword, end };
        let text = head.of(&statement.syntax.sources.files[statement.extent().file].text);
        let text = text.strip_prefix("for").filter(|it| it.ends_with(')') && !it.contains('#'))?;
        let span = Span { start: end - text.len() as u32, end };
        let is_plain = !statement.starts_in_macro()
            && statement.parent().is_some_and(|it| it.kind() != NodeKind::Attributed);
        (is_counted && is_plain).then_some(Self { counter, direction, span, text })
    }

    pub fn name(&self) -> &'a str {
        self.counter.name()
    }

    /// The constant that an index adds to the counter, if that is all that it does.
    pub fn offset_of(&self, index: Node) -> Option<i64> {
        let (rest, constant) = offset(index);
        rest.is_same_as(self.counter).then_some(constant)
    }

    /// Whether an object is reached through a pointer that the counter picks, as in `rows[i][0]`.
    /// Two such pointers may differ in each iteration, and still meet in different ones.
    pub fn picks_pointer_of(&self, object: Node) -> bool {
        let is_picked = |it: Node| it.kind() != NodeKind::Name && self.is_used_by(it);
        object.pointer().is_some_and(is_picked)
    }

    pub fn is_used_by(&self, expression: Node) -> bool {
        expression.descendants().any(|it| it.is_same_as(self.counter))
    }
}

/// What the initialiser of a `for` sets a counter to, if it does nothing else.
fn first_value<'a>(start: Node<'a>, counter: Node) -> Option<Node<'a>> {
    let start = start.bare();
    match Vec::from_iter(start.children())[..] {
        [variable] if variable.identity() == counter.identity() && variable.is_declaration() => {
            variable.child(0)
        }
        [target, value] if start.name() == "=" && target.is_same_as(counter) => Some(value),
        _ => None,
    }
}

/// Whether nothing reads the value that a counter has after its loop.
fn is_only_a_counter(counter: Node) -> bool {
    let sets_it = |it: Node| {
        it.kind() == NodeKind::For && it.child(0).and_then(|it| first_value(it, counter)).is_some()
    };
    let nodes = counter.function().into_iter().flat_map(Node::descendants);
    let mut uses = nodes.filter(|it| it.kind() == NodeKind::Name && it.is_same_as(counter));
    uses.all(|it| it.loops().any(sets_it))
}

/// Whether an expression reads no memory, and no variable that is declared or assigned in a statement.
fn is_fixed(expression: Node, statement: Node) -> bool {
    let is_kept = |object: Node| {
        let is_constant = object.kind() == NodeKind::Name
            && object.declaration().is_some_and(|it| it.plain_ty().starts_with("const "))
            && !object.declaration().is_some_and(|it| it.is_reference() || it.is_pointer());
        let mut targets = statement.descendants().filter_map(Node::target);
        (is_constant || object.is_private())
            && !targets.any(|it| it.is_same_as(object))
            && !object.declaration().is_some_and(|it| statement.contains(it))
    };
    let is_read = |it: &Node| it.is_only_read() && it.kind() != NodeKind::Wrapper;
    expression.is_pure() && expression.descendants().filter(is_read).all(is_kept)
}
