//! Markdown, as a flat list of the few kinds of part that a lesson has.
//!
//! No markup gets through: HTML stays text, an image is its description, and only an address on the
//! web becomes a link.

use std::mem::take;

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag, TagEnd};

use crate::text::Span;
use crate::view::panel::{Item, Piece, Prose};

pub enum Part {
    /// With its level, from 1 to 3.
    Heading(usize, String),
    /// A paragraph, or an item of a list.
    Text(Item),
    /// With the words after its opening fence, and its lines.
    Code(String, Vec<(Span, String)>),
}

/// Each part, with its place in `text`.
pub fn parts(text: &str) -> Vec<(Span, Part)> {
    let mut reader = Reader::default();
    for (event, range) in Parser::new(text).into_offset_iter() {
        reader.take(event, Span::new(range.start, range.end));
    }
    reader.parts
}

#[derive(Default)]
struct Reader {
    parts: Vec<(Span, Part)>,
    /// The words of the heading or the paragraph so far.
    pieces: Vec<Piece>,
    /// The lines of the code block so far.
    code: Option<(String, Vec<(Span, String)>)>,
    /// The next number of each list that is open, if it has numbers.
    lists: Vec<Option<u64>>,
    quotes: usize,
    emphasis: usize,
    link: Option<String>,
    in_comment: bool,
}

impl Reader {
    fn take(&mut self, event: Event<'_>, span: Span) {
        match event {
            Event::Start(tag) => self.start(tag, span),
            Event::End(tag) => self.end(tag, span),
            Event::Html(html) | Event::InlineHtml(html)
                if self.in_comment || html.trim_start().starts_with("<!--") =>
            {
                self.in_comment = !html.contains("-->");
            }
            Event::Text(words) | Event::Html(words) | Event::InlineHtml(words) => {
                self.words(&words, span);
            }
            Event::Code(code) if self.link.is_some() => self.words(&code, span),
            Event::Code(code) => self.pieces.push(Piece::Code(code.into_string())),
            Event::SoftBreak | Event::HardBreak => self.words(" ", span),
            _ => {}
        }
    }

    fn start(&mut self, tag: Tag<'_>, span: Span) {
        match tag {
            Tag::CodeBlock(kind) => {
                self.end_paragraph(span);
                let words = if let CodeBlockKind::Fenced(words) = kind { words } else { "".into() };
                self.code = Some((words.into_string(), Vec::new()));
            }
            Tag::List(first) => {
                self.end_paragraph(span);
                self.lists.push(first);
            }
            Tag::Item => {
                let number = self.lists.last_mut().and_then(Option::as_mut);
                let mark = number.map(|next| format!("{}. ", std::mem::replace(next, *next + 1)));
                self.pieces.push(mark.unwrap_or_else(|| "• ".into()).into());
            }
            Tag::BlockQuote(_) => self.quotes += 1,
            Tag::Emphasis | Tag::Strong => self.emphasis += 1,
            Tag::Link { dest_url, .. } => {
                let is_web = ["https://", "http://"].iter().any(|it| dest_url.starts_with(it));
                self.link = is_web.then(|| dest_url.into_string());
            }
            _ => {}
        }
    }

    fn end(&mut self, tag: TagEnd, span: Span) {
        match tag {
            TagEnd::Heading(level) => {
                let words = Prose(take(&mut self.pieces)).plain();
                let part = match level as usize {
                    level @ ..=3 => Part::Heading(level, words),
                    _ => Part::Text(Item::Line(Piece::Strong(words).into())),
                };
                self.parts.push((span, part));
            }
            TagEnd::CodeBlock => {
                let (words, lines) = self.code.take().unwrap_or_default();
                self.parts.push((span, Part::Code(words, lines)));
            }
            TagEnd::Paragraph | TagEnd::Item | TagEnd::HtmlBlock => self.end_paragraph(span),
            TagEnd::List(_) => drop(self.lists.pop()),
            TagEnd::BlockQuote(_) => self.quotes -= 1,
            TagEnd::Emphasis | TagEnd::Strong => self.emphasis -= 1,
            TagEnd::Link => self.link = None,
            _ => {}
        }
    }

    fn words(&mut self, words: &str, span: Span) {
        if let Some((_, lines)) = &mut self.code {
            return extend_lines(lines, words, span.start as usize);
        }
        self.pieces.push(match &self.link {
            Some(address) => Piece::Link(address.clone(), words.to_owned()),
            None if self.emphasis > 0 => Piece::Strong(words.to_owned()),
            None => words.into(),
        });
    }

    fn end_paragraph(&mut self, span: Span) {
        if !self.pieces.is_empty() {
            let prose = Prose(take(&mut self.pieces));
            let item = if self.quotes > 0 { Item::Aside(prose) } else { Item::Line(prose) };
            self.parts.push((span, Part::Text(item)));
        }
    }
}

/// A code block's text comes in runs, which need not end where its lines do. Lines keep their ends.
fn extend_lines(lines: &mut Vec<(Span, String)>, run: &str, mut at: usize) {
    for piece in run.split_inclusive('\n') {
        match lines.last_mut().filter(|(_, line)| !line.ends_with('\n')) {
            Some((_, line)) => line.push_str(piece),
            None => lines.push((Span::new(at, at + piece.len()), piece.to_owned())),
        }
        at += piece.len();
    }
}
