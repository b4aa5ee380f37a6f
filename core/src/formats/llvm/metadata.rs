//! Metadata nodes, each read only when something asks for it.

use smallvec::SmallVec;

use super::lexer::{Lexer, LlvmToken, plain};
use super::outline::Definitions;
use super::parser::Parser;

/// A node, known by the offset at which it is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct NodeId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Operand<'a> {
    Node(NodeId),
    /// With its quotes.
    String(&'a str),
    Integer(i128),
    /// Anything else, or a node that the text does not define.
    Other,
}

impl Operand<'_> {
    pub fn node(self) -> Option<NodeId> {
        if let Self::Node(id) = self { Some(id) } else { None }
    }

    pub fn string(self) -> Option<String> {
        if let Self::String(quoted) = self { Some(plain(quoted)) } else { None }
    }

    pub fn integer<T: TryFrom<i128>>(self) -> Option<T> {
        if let Self::Integer(number) = self { number.try_into().ok() } else { None }
    }
}

/// A tuple, `!{…}`, or a specialised node such as `!DILocation(line: 3)`.
#[derive(Default)]
pub(super) struct Node<'a> {
    pub distinct: bool,
    /// Each with its field's name. A tuple's have none.
    operands: SmallVec<[(&'a str, Operand<'a>); 4]>,
}

impl<'a> Node<'a> {
    pub fn read(text: &'a str, definitions: &Definitions, id: NodeId) -> Self {
        let mut lexer = Lexer::new(text, id.0 as usize);
        let mut node = Node { distinct: lexer.eat_word("distinct"), operands: SmallVec::new() };
        lexer.advance();
        let mut goes_on = lexer.take().nesting() > 0;
        while goes_on && lexer.nesting() >= 0 {
            let field = if lexer.kind == LlvmToken::Label { lexer.take().name() } else { "" };
            let mut last = operand(&mut lexer, definitions);
            // A typed constant, or flags joined by bars: the last token is the one that counts.
            while !lexer.at(b',') && lexer.nesting() >= 0 && !lexer.starts_line() {
                last = operand(&mut lexer, definitions);
            }
            node.operands.push((field, last));
            goes_on = lexer.eat(b',');
        }
        node
    }

    pub fn len(&self) -> usize {
        self.operands.len()
    }

    pub fn get(&self, index: usize) -> Operand<'a> {
        self.operands.get(index).map_or(Operand::Other, |entry| entry.1)
    }

    pub fn field(&self, name: &str) -> Operand<'a> {
        self.operands.iter().find(|entry| entry.0 == name).map_or(Operand::Other, |entry| entry.1)
    }

    pub fn operands(&self) -> impl Iterator<Item = Operand<'a>> {
        self.operands.iter().map(|entry| entry.1)
    }
}

/// Takes one operand. A node that is written in place is passed over, to be read later.
pub(super) fn operand<'a>(lexer: &mut Lexer<'a>, definitions: &Definitions) -> Operand<'a> {
    let first = *lexer;
    lexer.skip();
    match first.kind {
        LlvmToken::Metadata if let Some(number) = first.numbered() => definitions
            .metadata
            .get(&number)
            .map_or(Operand::Other, |&at| Operand::Node(NodeId(at))),
        LlvmToken::Mark(b'!') if lexer.kind == LlvmToken::String => {
            Operand::String(lexer.take().text())
        }
        LlvmToken::Metadata | LlvmToken::Mark(b'!') if lexer.nesting() > 0 => {
            lexer.skip();
            Operand::Node(NodeId(first.start as u32))
        }
        LlvmToken::String => Operand::String(first.text()),
        LlvmToken::Number => first.text().parse().map_or(Operand::Other, Operand::Integer),
        LlvmToken::Word if first.text() == "true" => Operand::Integer(1),
        _ => Operand::Other,
    }
}

impl<'a> Parser<'a> {
    pub fn metadata_operand(&mut self) -> Operand<'a> {
        operand(&mut self.lexer, self.definitions)
    }

    pub fn node(&self, id: NodeId) -> Node<'a> {
        Node::read(self.text, self.definitions, id)
    }
}
