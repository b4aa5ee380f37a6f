//! The expression that a check belongs to, and its condition in the source's names.

use cutaway_core::advice::Sentence;
use cutaway_core::ir::meaning::Origin;
use cutaway_core::sentence;
use cutaway_core::workspace::Language;

use super::guard::{Failure, Guard};
use crate::globals::{Globals, symbols_in};
use crate::program::Frame;
use crate::sources::Point;
use crate::syntax::{Node, NodeKind, Syntax};

/// An element or a part of a container: `a[i]`, `a[i..j]` or `a.at(i)`.
#[derive(Clone, Copy, PartialEq)]
pub struct Access<'a> {
    pub node: Node<'a>,
    pub base: Node<'a>,
    pub index: Node<'a>,
}

/// Where a check is in the source.
pub struct Place<'a> {
    pub point: Point,
    /// The expressions that it may belong to. Those of `a[i][j]` can have one place.
    pub nodes: Vec<Node<'a>>,
}

impl<'a> Place<'a> {
    pub fn of(guard: Guard, syntax: &'a Syntax) -> Option<Self> {
        let at = |frame: Frame| Self { point: frame.point, nodes: checked_at(frame, syntax) };
        let mut places = guard.frames().map(at);
        let first = places.next()?;
        if first.nodes.is_empty() { places.find(|it| !it.nodes.is_empty()) } else { None }
            .or(Some(first))
            .map(|place| place.narrowed(guard))
    }

    /// Tells `a[0]` from `a[0][j]` by the index that the panic is given.
    fn narrowed(mut self, guard: Guard) -> Self {
        let index = guard.argument(0).filter(|_| guard.failure == Failure::Index);
        let is_constant = |it| matches!(guard.function.body().origin(it), Origin::Integer(_));
        let is_literal = |node| Access::of(node).is_some_and(|it| it.literal().is_some());
        if self.nodes.len() > 1 && index.is_some_and(|it| !is_constant(it)) {
            self.nodes.retain(|&node| !is_literal(node));
        }
        self
    }

    /// The access, if it is sure which is meant.
    pub fn access(&self) -> Option<Access<'a>> {
        match self.nodes[..] {
            [only] => Access::of(only),
            _ => None,
        }
    }
}

fn checked_at(Frame { point, is_call }: Frame, syntax: &Syntax) -> Vec<Node<'_>> {
    // rustc gives a call of `index` the place of its opening bracket.
    let is_at_bracket = is_call && syntax.sources.language == Language::Rust;
    // It also gives an expression the place of the parentheses around it.
    let starts_there = |node: Node| {
        node.ancestors().take_while(|it| it.bare() == node).any(|it| it.start() == point)
    };
    let is_there = |node: &Node| {
        node.subscript().is_some_and(|(base, index)| match is_at_bracket {
            true => base.extent().end() <= point && point < index.start(),
            false => starts_there(*node) && is_call == (node.kind() == NodeKind::Call),
        })
    };
    let mut around = Vec::from_iter(syntax.around(point).into_iter().rev().map(Node::bare));
    around.dedup();
    let subscripts = Vec::from_iter(around.into_iter().filter(is_there));
    if subscripts.is_empty() { Vec::from_iter(syntax.call_at(point)) } else { subscripts }
}

/// The object and the name of a method that is called.
pub fn method(call: Node<'_>) -> Option<(Node<'_>, &str)> {
    let callee = call.child(0).filter(|_| call.kind() == NodeKind::Call)?.bare();
    let object = callee.child(0).filter(|_| callee.kind() == NodeKind::Member)?;
    Some((object.bare(), callee.name()))
}

impl<'a> Access<'a> {
    pub fn of(node: Node<'a>) -> Option<Self> {
        let at = || Some((method(node).filter(|it| it.1 == "at")?.0, node.child(1)?));
        let (base, index) = node.subscript().or_else(at)?;
        Some(Self { node, base: base.bare(), index: index.bare() })
    }

    /// Its index, if that is written as a number.
    pub fn literal(self) -> Option<u64> {
        number(self.index)
    }

    /// The container's length, as the user would write it.
    pub fn length(self) -> String {
        member_of(self.base, if is_rust(self.node) { "len()" } else { "size()" })
    }

    /// Its text with another index, unless a macro supplies a part of it.
    pub fn with_index(self, index: &str) -> Option<String> {
        let (whole, own) = (self.node.extent().span, self.index.extent().span);
        let text = Some(self.node.text()).filter(|_| self.node.is_written())?;
        let before = text.get(..own.start.checked_sub(whole.start)? as usize)?;
        let after = text.get((own.end - whole.start) as usize..)?;
        Some(format!("{before}{index}{after}"))
    }

    /// The two ends of an index that is written as a range.
    pub fn ends(self) -> Option<[Option<Node<'a>>; 2]> {
        let dots = self.index.name_span().filter(|_| self.index.class() == "Range")?;
        let is_start = |end: &Node| end.start().offset < dots.start;
        Some([self.index.children().find(is_start), self.index.children().find(|it| !is_start(it))])
    }

    fn condition(self, failure: Failure) -> Option<String> {
        let length = self.length();
        if !matches!(failure, Failure::Range | Failure::Text) {
            return Some(format!("{} < {length}", operand(self.index)));
        }
        let [start, end] = self.ends()?.map(|end| end.map(operand));
        let (below, past) = if self.index.name() == "..=" { ("<", " + 1") } else { ("<=", "") };
        Some(match (start.filter(|it| it != "0"), end) {
            (Some(start), Some(end)) => format!("{start} <= {end}{past} && {end} {below} {length}"),
            (Some(start), None) => format!("{start} <= {length}"),
            (None, end) => format!("{} {below} {length}", end?),
        })
    }
}

/// The value of an integer literal.
pub fn number(node: Node) -> Option<u64> {
    let digits = node.name().trim_end_matches("usize").replace('_', "");
    match digits.strip_prefix("0x") {
        _ if node.kind() != NodeKind::Literal => None,
        Some(digits) => u64::from_str_radix(digits, 16).ok(),
        None => digits.parse().ok(),
    }
}

pub fn is_rust(node: Node) -> bool {
    node.syntax.sources.language == Language::Rust
}

/// An expression's text, in parentheses if it could not stand beside `<` or `+` without.
pub fn operand(node: Node) -> String {
    let is_loose =
        match node.kind() {
            NodeKind::Binary => !["+", "-", "*", "/", "%"].contains(&node.name()),
            NodeKind::Cast => is_rust(node),
            kind => matches!(kind, NodeKind::Conditional | NodeKind::Assignment | NodeKind::If),
        } || (is_rust(node) && node.text().contains(" as ") && !node.text().ends_with(')'));
    if is_loose { format!("({})", node.one_line()) } else { node.one_line() }
}

pub fn member_of(object: Node, member: &str) -> String {
    let text = object.one_line();
    match object.kind() {
        _ if text.starts_with(['*', '&']) => format!("({text}).{member}"),
        _ if object.is_pointer() && !is_rust(object) => format!("{text}->{member}"),
        _ => format!("{text}.{member}"),
    }
}

/// What has to hold for the check of an expression to pass, as it would follow "prove".
pub fn condition(guard: Guard, node: Option<Node>, globals: &Globals) -> Sentence {
    let asserted = guard.argument(3).filter(|_| guard.failure == Failure::Assertion);
    let asserted = asserted.and_then(|text| {
        globals.string(symbols_in(guard.function.code().value_name(text)).next()?)
    });
    let of_access = node.and_then(Access::of).filter(|it| it.node.is_written());
    let of_call = || {
        let (call, (object, name)) =
            (node?, method(node?).filter(|_| node.is_some_and(Node::is_written))?);
        match name {
            "copy_from_slice" => {
                let lengths = [object, call.child(1)?].map(|it| member_of(it, "len()"));
                Some(lengths.join(" == "))
            }
            "front" | "back" | "top" | "pop" | "pop_back" | "pop_front"
                if asserted.is_some_and(|it| it.starts_with('!') && it.ends_with("empty()")) =>
            {
                Some(format!("!{}", member_of(object, "empty()")))
            }
            _ => None,
        }
    };
    // A smart pointer's `operator[]` asserts something else.
    let is_bound = asserted.is_none_or(|it| it.contains(" < "));
    let written = of_access.filter(|_| is_bound).and_then(|it| it.condition(guard.failure));
    match (written.or_else(of_call), asserted, guard.failure) {
        (Some(written), _, Failure::Text) => {
            sentence![Sentence::code(written), ", with no character cut in two"]
        }
        (Some(written), ..) => Sentence::code(written),
        (None, Some(asserted), _) => sentence!["the library's ", Sentence::code(asserted)],
        (None, None, Failure::Assertion) => "the library's assertion".into(),
        (None, None, Failure::Range | Failure::Text) => "that the range is in bounds".into(),
        (None, None, Failure::Lengths) => "that the two lengths are equal".into(),
        (None, None, Failure::Index | Failure::OutOfRange) => "that the index is in bounds".into(),
    }
}
