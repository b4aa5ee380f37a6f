//! Where a function is defined, from its `DISubprogram`, without reading its body.

use super::lexer::Lexer;
use super::metadata::{Node, NodeId, operand};
use super::outline::Definitions;
use crate::ir::SourcePosition;
use crate::text::Span;

/// The node that a function's header names.
pub(super) fn attached(text: &str, function: Span, definitions: &Definitions) -> Option<NodeId> {
    let header = function.of(text).lines().next()?;
    let mut lexer = Lexer::new(text, function.start as usize + header.rfind("!dbg")?);
    lexer.advance();
    operand(&mut lexer, definitions).node()
}

pub(super) fn position(
    text: &str,
    function: Span,
    definitions: &Definitions,
) -> Option<SourcePosition> {
    let subprogram = Node::read(text, definitions, attached(text, function, definitions)?);
    let file = Node::read(text, definitions, subprogram.field("file").node()?);
    Some(SourcePosition {
        file: file.field("filename").string()?.into(),
        line: subprogram.field("line").integer().unwrap_or(0),
        column: 0,
    })
}
