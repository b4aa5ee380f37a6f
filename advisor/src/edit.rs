//! Changes of the source that follow its formatting.
//!
//! Each is refused where a macro hides what it would have to change.

use cutaway_core::advice::{Patch, Replacement};
use cutaway_core::text::Span;
use cutaway_core::workspace::Language;

use crate::sources::SourceFile;
use crate::syntax::{Node, NodeKind};

/// The changes of one file, as they are gathered.
pub struct Edit<'a> {
    file: &'a SourceFile,
    language: Language,
    replacements: Vec<Replacement>,
}

/// A patch that only adds flags.
pub fn flags(flags: &[&str]) -> Patch {
    Patch { flags: flags.iter().map(|&flag| flag.to_owned()).collect(), ..Patch::default() }
}

impl<'a> Edit<'a> {
    /// An edit of the file that a node is in.
    pub fn at(node: Node<'a>) -> Self {
        let sources = &node.syntax.sources;
        let file = &sources.files[node.extent().file];
        Self { file, language: sources.language, replacements: Vec::new() }
    }

    pub fn finish(self) -> Option<Patch> {
        let patch = Patch { replacements: self.replacements, flags: Vec::new() };
        self.file.is_editable.then_some(patch)
    }

    pub fn replace(&mut self, span: Span, text: &str) {
        let text = match self.file.has_crlf {
            true => text.replace("\r\n", "\n").replace('\n', "\r\n"),
            false => text.to_owned(),
        };
        self.replacements.push(Replacement { file: self.file.name.clone(), span, text });
    }

    pub fn insert(&mut self, offset: u32, text: &str) {
        self.replace(Span { start: offset, end: offset }, text);
    }

    /// Puts statements before another. If that is not in a block, all of them get one.
    pub fn insert_before(&mut self, statement: Node, statements: &[String]) -> Option<()> {
        let attributed = statement.parent().filter(|it| it.kind() == NodeKind::Attributed);
        let statement = attributed.unwrap_or(statement);
        let is_in_block = statement.parent()?.kind() == NodeKind::Block;
        if statement.starts_in_macro() || (!is_in_block && self.language == Language::Rust) {
            return None;
        }
        let start = statement.start().offset;
        let code = attributed.and_then(|it| it.children().last()).unwrap_or(statement);
        let indentation = self.indentation(code.start().offset);
        let mut text = match self.is_first_on_line(start) {
            true => String::from_iter(statements.iter().map(|it| format!("{indentation}{it}\n"))),
            false => statements.join(" ") + " ",
        };
        if !is_in_block {
            let end = self.statement_span(statement)?.end;
            text.insert_str(text.len() - text.trim_start().len(), "{ ");
            self.insert(end, " }");
        }
        self.insert(
            if self.is_first_on_line(start) { self.line_start(start) } else { start },
            &text,
        );
        Some(())
    }

    /// Moves some statements of a loop's block into a new block after the loop, which has this head.
    pub fn move_to_block_after(&mut self, statement: Node, head: &str, moved: &[Span]) {
        let (Span { start, end }, mut text) = (statement.extent().span, String::new());
        let is_on_lines = moved.iter().all(|it| self.is_first_on_line(it.start));
        let space = |offset| match is_on_lines {
            true => format!("\n{}", self.indentation(offset)),
            false => " ".to_owned(),
        };
        for span in moved {
            text += &format!("{}{}", space(span.start), span.of(&self.file.text));
        }
        self.insert(end, &format!("{0}{head} {{{text}{0}}}", space(start)));
        moved.iter().for_each(|&span| self.remove(span));
    }

    /// Puts a statement of Rust into an `if`, after some new ones.
    pub fn put_in_if(&mut self, statement: Node, condition: &str, before: &[String]) {
        let Span { start, end } = statement.extent().span;
        if !self.is_first_on_line(start) {
            self.insert(start, &format!("if {condition} {{ {} ", before.join(" ")));
            return self.insert(end, " }");
        }
        let outer = self.indentation(start);
        let step = if outer.starts_with('\t') { "\t" } else { "    " };
        let lines = String::from_iter(before.iter().map(|it| format!("{it}\n{outer}{step}")));
        self.insert(start, &format!("if {condition} {{\n{outer}{step}{lines}"));
        // Space at the start of a line may be a part of a string.
        let breaks = statement.text().match_indices('\n');
        for (at, _) in breaks.filter(|_| !statement.text().contains('"')) {
            let line = start + at as u32 + 1;
            if self.line_end(line) > line {
                self.insert(line, step);
            }
        }
        self.insert(end, &format!("\n{outer}}}"));
    }

    /// Puts an attribute of Rust before an item.
    pub fn attribute_at(&mut self, offset: u32, attribute: &str) {
        match self.is_first_on_line(offset) {
            true => self.insert(offset, &format!("{attribute}\n{}", self.indentation(offset))),
            false => self.insert(offset, &format!("{attribute} ")),
        }
    }

    /// Removes some text with the space after it, and its line if nothing else is on that.
    pub fn remove(&mut self, Span { mut start, end }: Span) {
        let rest = self.text_from(end).trim_start_matches([' ', '\t']);
        let next_line = rest.strip_prefix('\n').or(rest.strip_prefix("\r\n"));
        let next_line = next_line.filter(|_| self.is_first_on_line(start));
        if next_line.is_some() {
            start = self.line_start(start);
        }
        let end = (self.file.text.len() - next_line.unwrap_or(rest).len()) as u32;
        self.replace(Span { start, end }, "");
    }

    /// Puts a pragma before a statement.
    pub fn pragma_before(&mut self, statement: Node, pragma: &str) -> Option<()> {
        if statement.starts_in_macro() {
            return None;
        }
        self.pragma_at(statement.start().offset, pragma);
        Some(())
    }

    /// Makes a pragma the first thing in a loop's body, which gets braces if it has none.
    pub fn pragma_in_body(&mut self, statement: Node, pragma: &str) -> Option<()> {
        let body = statement.loop_parts()?.body;
        if body.kind() == NodeKind::Block && !body.starts_in_macro() {
            self.pragma_at(self.next_token(body.start().offset + 1), pragma);
            return Some(());
        }
        let Span { start, end } = self.statement_span(body)?;
        let head_end = self.end_of_code(statement.start().offset, start);
        if statement.starts_in_macro() || head_end <= statement.start().offset {
            return None;
        }
        self.insert(head_end, " {");
        self.pragma_at(start, pragma);
        let line_end = self.line_end(end);
        let rest = self.text_from(end).lines().next().unwrap_or_default().trim();
        if self.is_first_on_line(start) && (rest.is_empty() || rest.starts_with("//")) {
            self.insert(line_end, &format!("\n{}}}", self.indentation(statement.start().offset)));
        } else {
            self.insert(end, " }");
        }
        Some(())
    }

    /// Where a statement of C is written, with its semicolon, unless other code shares that text.
    pub fn statement_span(&self, statement: Node) -> Option<Span> {
        let mut span = statement.extent().span;
        let mut last = std::iter::successors(Some(statement), |node| match node.kind() {
            NodeKind::For
            | NodeKind::ForEach
            | NodeKind::While
            | NodeKind::If
            | NodeKind::Switch
            | NodeKind::Attributed => node.children().last(),
            _ => None,
        });
        let is_closed = last.any(|node| {
            node.kind() == NodeKind::Block || ["DeclStmt", "NullStmt"].contains(&node.class())
        });
        if !is_closed {
            let next = self.next_token(span.end);
            self.text_from(next).strip_prefix(';')?;
            span.end = next + 1;
        }
        // A macro may hold the end of one statement and the whole of the next.
        let around = statement.ancestors().take_while(|node| node.kind() != NodeKind::Function);
        let mut others = around.flat_map(|own| {
            own.parent().into_iter().flat_map(Node::children).filter(move |&other| other != own)
        });
        let is_shared = others.any(|other| other.extent().overlaps(statement.extent()));
        (!is_shared && !span.is_empty()).then_some(span)
    }

    fn pragma_at(&mut self, offset: u32, pragma: &str) {
        if self.is_first_on_line(offset) {
            let line = format!("{}#pragma {pragma}\n", self.indentation(offset));
            self.insert(self.line_start(offset), &line);
        } else {
            self.insert(offset, &format!("_Pragma(\"{pragma}\") "));
        }
    }

    fn text_from(&self, offset: u32) -> &'a str {
        self.file.text.get(offset as usize..).unwrap_or_default()
    }

    /// The start of the first token at or after an offset.
    pub fn next_token(&self, offset: u32) -> u32 {
        let mut rest = self.text_from(offset).trim_start();
        loop {
            rest = match (rest.strip_prefix("//"), rest.strip_prefix("/*")) {
                (Some(comment), _) => comment.split_once('\n').map_or("", |it| it.1),
                (_, Some(comment)) => comment.split_once("*/").map_or("", |it| it.1),
                _ => return (self.file.text.len() - rest.len()) as u32,
            };
            rest = rest.trim_start();
        }
    }

    /// The end of the last token between two offsets.
    pub fn end_of_code(&self, from: u32, to: u32) -> u32 {
        let (mut at, mut end) = (self.next_token(from), from);
        while at < to
            && let Some(next) = self.text_from(at).chars().next()
        {
            end = at + next.len_utf8() as u32;
            at = self.next_token(end);
        }
        end
    }

    fn line_start(&self, offset: u32) -> u32 {
        offset + 1 - self.file.lines.position(offset).1
    }

    fn line_end(&self, offset: u32) -> u32 {
        offset + self.text_from(offset).lines().next().unwrap_or_default().len() as u32
    }

    /// The space at the start of the line that has this offset.
    fn indentation(&self, offset: u32) -> &'a str {
        let line = self.text_from(self.line_start(offset));
        &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
    }

    fn is_first_on_line(&self, offset: u32) -> bool {
        self.line_start(offset) + self.indentation(offset).len() as u32 == offset
    }
}
