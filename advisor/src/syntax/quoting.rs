//! How a sentence quotes an expression. One that is inside a macro is written out from the tree.

use cutaway_core::advice::{Phrase, Sentence};

use super::{Node, NodeKind};

/// The most characters of an expression that a sentence quotes.
const QUOTED: usize = 48;

impl Node<'_> {
    /// Whether it is a part of what a macro gives, so that its text is that of more than itself.
    pub fn is_inside_macro(self) -> bool {
        let is_sibling =
            |other: Node| !other.contains(self) && other.extent().overlaps(self.extent());
        !self.is_written()
            && self
                .user()
                .is_some_and(|it| it.extent() == self.extent() || it.children().any(is_sibling))
    }

    /// The outermost node that is made of the same text: for a part of a macro, the macro's use.
    pub fn whole_macro(self) -> Self {
        self.ancestors().find(|node| !node.is_inside_macro()).unwrap_or(self)
    }

    /// Its text on one line.
    pub fn one_line(self) -> String {
        match self.is_inside_macro() {
            true => self.expanded(),
            false => Vec::from_iter(self.text().split_whitespace()).join(" "),
        }
    }

    /// Its text as a part of a sentence, which leads to it.
    pub fn quoted(self) -> Sentence {
        let mut text = self.one_line();
        if let Some((cut, _)) = text.char_indices().nth(QUOTED) {
            text.replace_range(cut.., "…");
        }
        Sentence(vec![Phrase::Source(text, self.syntax.sources.position(self.start()))])
    }

    fn expanded(self) -> String {
        let node = self.bare();
        let parts = Vec::from_iter(node.children().map(Node::bare));
        let operand = |part: &Node| match part.kind() {
            NodeKind::Binary | NodeKind::Conditional | NodeKind::Assignment => {
                format!("({})", part.expanded())
            }
            _ => part.expanded(),
        };
        let base = |part: &Node| match part.kind() {
            NodeKind::Unary | NodeKind::Cast => format!("({})", part.expanded()),
            _ => operand(part),
        };
        let name = node.name();
        match (node.kind(), &parts[..]) {
            _ if let Some((array, index)) = node.subscript() => {
                format!("{}[{}]", base(&array.bare()), index.expanded())
            }
            (NodeKind::Name | NodeKind::Literal, _) => name.to_owned(),
            (NodeKind::Member, [object]) if object.kind() == NodeKind::This => name.to_owned(),
            (NodeKind::Member, [object]) => {
                format!("{}{}{name}", base(object), if object.is_pointer() { "->" } else { "." })
            }
            (NodeKind::Unary, [only]) if node.class() == "PostfixOperator" => operand(only) + name,
            (NodeKind::Unary, [only]) => format!("{name}{}", operand(only)),
            (NodeKind::Assignment, [a, b]) => format!("{} {name} {}", a.expanded(), b.expanded()),
            (NodeKind::Binary, [a, b]) => format!("{} {name} {}", operand(a), operand(b)),
            (NodeKind::Call, [callee, ..]) => format!("{}(…)", callee.expanded()),
            (NodeKind::Cast, [.., only]) => format!("({}){}", node.ty(), operand(only)),
            _ => "…".to_owned(),
        }
    }
}
