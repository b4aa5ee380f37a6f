//! One function as a module of its own, for LLVM's tools to analyse.
//!
//! It has the types, globals, attributes and metadata that the function mentions, directly or
//! not, in their order. Another function keeps its header and gets an empty body. Debug information
//! and comdats are left out: no analysis reads them, and the first can be most of a module.

use std::collections::{BTreeMap, BTreeSet};

use super::lexer::{Key, Lexer, LlvmToken};
use super::outline::{Definitions, body_start, starts_entity};
use crate::ir::Function;
use crate::text::Span;

const EMPTY_BODY: &str = " {\n  unreachable\n}";
/// Before LLVM 20, only this list told NVPTX's kernels from other functions.
const KERNELS: &str = "!nvvm.annotations";

pub(super) fn cut(function: &Function, definitions: &Definitions) -> Option<String> {
    let (text, span) = (function.code.text.as_str(), function.code.ir.op_span(function.op));
    let mut excerpt = Excerpt {
        text,
        definitions,
        entities: BTreeMap::new(),
        mentions: Vec::new(),
        aliased: BTreeSet::new(),
    };
    let own_name = function_name(Lexer::new(text, span.start as usize))?;
    let written = excerpt.function(function)?;
    excerpt.entities.insert(span.start, written);
    excerpt.add_kernel_list(span.end as usize);
    while let Some(name) = excerpt.mentions.pop() {
        if name.kind != LlvmToken::Global || name.key() != own_name.key() {
            excerpt.add(name);
        }
    }
    Some(excerpt.finish())
}

struct Excerpt<'a> {
    text: &'a str,
    definitions: &'a Definitions,
    /// What is kept, by where it is written.
    entities: BTreeMap<u32, String>,
    /// The names that are still to be looked up.
    mentions: Vec<Lexer<'a>>,
    /// Where the targets of aliases are written.
    aliased: BTreeSet<u32>,
}

impl<'a> Excerpt<'a> {
    /// Written from what was read, so that a tool sees the same blocks and instructions.
    fn function(&mut self, function: &Function) -> Option<String> {
        let ir = &function.code.ir;
        let mut written = self.header(ir.op_span(function.op).start as usize)? + " {\n";
        for block in ir.blocks(function.body) {
            let label = ir.block_span(block).of(self.text);
            if label.ends_with(':') {
                written += &format!("{label}\n");
            }
            for op in ir.ops(block) {
                written += &format!("  {}\n", self.copy(ir.op_span(op)));
            }
        }
        Some(written + "}")
    }

    fn header(&mut self, start: usize) -> Option<String> {
        let end = body_start(function_name(Lexer::new(self.text, start))?.peek()).ok()?;
        Some(self.copy(Span::new(start, end)))
    }

    fn add_kernel_list(&mut self, after: usize) {
        if self.definitions.triple.as_ref().is_some_and(|triple| triple.starts_with("nvptx"))
            && let Some(distance) = self.text[after..].find(KERNELS)
        {
            let first = Lexer::new(self.text, after + distance);
            let list = self.copy(Span::new(first.start, entity_end(first)));
            self.entities.insert(first.start as u32, list);
        }
    }

    /// Where the definition of a name goes on after that name, or where its function starts.
    fn offset_of(&self, name: Lexer) -> Option<u32> {
        let Definitions { types, globals, attribute_groups, metadata, .. } = self.definitions;
        let key = || -> Key<'static> { name.key().into_owned() };
        match name.kind {
            LlvmToken::Local => types.get(&key()).copied(),
            LlvmToken::Global => globals.get(&key()).copied(),
            LlvmToken::Hash => attribute_groups.get(&name.numbered()?).copied(),
            _ => metadata.get(&name.numbered()?).copied(),
        }
    }

    fn add(&mut self, name: Lexer<'a>) {
        if let Some(offset) = self.offset_of(name)
            && !self.entities.contains_key(&offset)
            && let Some(entity) = self.entity(name, Lexer::new(self.text, offset as usize))
        {
            self.entities.insert(offset, entity);
        }
    }

    /// The definition of `name`, which starts or goes on at `first`.
    fn entity(&mut self, name: Lexer<'a>, first: Lexer<'a>) -> Option<String> {
        let node = if first.word() == "distinct" { first.peek() } else { first };
        match first.word() {
            "define" => return Some(self.header(first.start)? + EMPTY_BODY),
            "declare" => {
                let end = entity_end(function_name(first)?);
                return Some(self.copy(Span::new(first.start, end)));
            }
            _ if node.text().starts_with("!DI") => return Some(format!("{} = !{{}}", name.text())),
            _ => {}
        }
        let known = self.mentions.len();
        let rest = self.copy(Span::new(first.start, entity_end(first)));
        if name.kind == LlvmToken::Global
            && rest.split(' ').any(|it| matches!(it, "alias" | "ifunc"))
        {
            let targets = self.mentions[known..].iter().filter_map(|&name| self.offset_of(name));
            let targets: Vec<_> = targets.collect();
            self.aliased.extend(targets);
        }
        Some(match name.kind {
            LlvmToken::Local => format!("{} = type {rest}", name.text()),
            LlvmToken::Hash => format!("attributes {} = {rest}", name.text()),
            _ => format!("{} = {rest}", name.text()),
        })
    }

    /// The tokens of a span on one line, without those that are left out. Notes their names.
    fn copy(&mut self, span: Span) -> String {
        let mut lexer = Lexer::new(&self.text[..span.end as usize], span.start as usize);
        let mut copy = String::new();
        while lexer.kind != LlvmToken::End {
            let next = if lexer.at(b',') { lexer.peek() } else { lexer };
            let after_omission = match next.text() {
                "!dbg" | "!DIAssignID" => Some(next.peek().peek()),
                "comdat" => Some(next.peek()),
                _ => None,
            };
            if let Some(after) = after_omission {
                lexer = after;
                lexer.skip_parentheses();
                continue;
            }
            let token = lexer.take();
            if matches!(
                token.kind,
                LlvmToken::Local | LlvmToken::Global | LlvmToken::Hash | LlvmToken::Metadata
            ) {
                self.mentions.push(token);
            }
            if token.start > token.previous_end && !copy.is_empty() {
                copy.push(' ');
            }
            copy += token.text();
        }
        copy
    }

    fn finish(self) -> String {
        let Definitions { data_layout, triple, .. } = self.definitions;
        let mut module = String::new();
        for (key, value) in [("datalayout", data_layout), ("triple", triple)] {
            module.extend(value.iter().map(|value| format!("target {key} = \"{value}\"\n")));
        }
        for (offset, entity) in &self.entities {
            match entity.strip_prefix("declare") {
                // A timeline's snapshot only declares an alias's target, which LLVM refuses.
                Some(header) if self.aliased.contains(offset) => {
                    module += &format!("define{header}{EMPTY_BODY}\n");
                }
                _ => module += &format!("{entity}\n"),
            }
        }
        module
    }
}

/// The name in the function header that starts at this token.
fn function_name(mut lexer: Lexer<'_>) -> Option<Lexer<'_>> {
    while !matches!(lexer.kind, LlvmToken::Global | LlvmToken::End) {
        lexer.advance();
    }
    Some(lexer).filter(|name| name.kind == LlvmToken::Global)
}

/// Where the entity that this token is in ends: with its line, unless a bracket is open.
fn entity_end(mut lexer: Lexer<'_>) -> usize {
    let mut depth = 0;
    loop {
        depth += lexer.take().nesting();
        if lexer.kind == LlvmToken::End
            || starts_entity(lexer)
            || (depth <= 0 && lexer.starts_line())
        {
            return lexer.previous_end;
        }
    }
}
