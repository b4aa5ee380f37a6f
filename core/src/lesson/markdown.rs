//! Markdown, as a flat list of the few kinds of element that a lesson has.
//!
//! No markup is passed on: HTML stays text, an image is its description, and only an address on the
//! web becomes a link.

use std::mem::take;

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag, TagEnd};

use crate::text::Lines;
use crate::view::panel::{Item, Piece, Prose};

pub enum Element {
    /// With its level, from 1 to 3.
    Heading(usize, String),
    /// A paragraph, or an item of a list.
    Text(Item),
    /// With the words after its opening fence, and its text.
    Code(String, String),
}

/// Each element, with the line on which it starts. How the text was saved or copied makes no
/// difference.
pub fn elements(text: &str) -> Vec<(u32, Element)> {
    let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
    let text: String =
        text.replace('\u{a0}', " ").lines().flat_map(|it| [it.trim_end(), "\n"]).collect();
    let (lines, mut reader) = (Lines::new(&text), Reader::default());
    for (event, range) in Parser::new(&text).into_offset_iter() {
        reader.take(event, lines.position(range.start as u32).0);
    }
    reader.elements
}

#[derive(Default)]
struct Reader {
    elements: Vec<(u32, Element)>,
    /// The words of the heading or the paragraph so far.
    pieces: Vec<Piece>,
    /// The words after the open code block's fence, and its text so far.
    code: Option<(String, String)>,
    /// The next number of each list that is open, if it has numbers.
    lists: Vec<Option<u64>>,
    quotes: usize,
    emphasis: usize,
    link: Option<String>,
    in_comment: bool,
}

impl Reader {
    fn take(&mut self, event: Event<'_>, line: u32) {
        match event {
            Event::Start(tag) => self.start(tag, line),
            Event::End(tag) => self.end(tag, line),
            Event::Html(html) | Event::InlineHtml(html)
                if self.in_comment || html.trim_start().starts_with("<!--") =>
            {
                self.in_comment = !html.contains("-->");
            }
            Event::Text(words) | Event::Html(words) | Event::InlineHtml(words) => {
                self.words(&words);
            }
            Event::Code(code) if self.link.is_some() => self.words(&code),
            Event::Code(code) => self.pieces.push(Piece::Code(code.into_string())),
            Event::SoftBreak | Event::HardBreak => self.words(" "),
            _ => {}
        }
    }

    fn start(&mut self, tag: Tag<'_>, line: u32) {
        match tag {
            Tag::CodeBlock(kind) => {
                self.end_paragraph(line);
                let words = if let CodeBlockKind::Fenced(words) = kind { words } else { "".into() };
                self.code = Some((words.into_string(), String::new()));
            }
            Tag::List(first) => {
                self.end_paragraph(line);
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

    fn end(&mut self, tag: TagEnd, line: u32) {
        match tag {
            TagEnd::Heading(level) => {
                let words = Prose(take(&mut self.pieces)).plain();
                let element = match level as usize {
                    level @ ..=3 => Element::Heading(level, words),
                    _ => Element::Text(Item::Line(Piece::Strong(words).into())),
                };
                self.elements.push((line, element));
            }
            TagEnd::CodeBlock => {
                let (words, code) = self.code.take().unwrap_or_default();
                self.elements.push((line, Element::Code(words, code)));
            }
            TagEnd::Paragraph | TagEnd::Item | TagEnd::HtmlBlock => self.end_paragraph(line),
            TagEnd::List(_) => drop(self.lists.pop()),
            TagEnd::BlockQuote(_) => self.quotes -= 1,
            TagEnd::Emphasis | TagEnd::Strong => self.emphasis -= 1,
            TagEnd::Link => self.link = None,
            _ => {}
        }
    }

    fn words(&mut self, words: &str) {
        if let Some((_, code)) = &mut self.code {
            return code.push_str(words);
        }
        self.pieces.push(match &self.link {
            Some(address) => Piece::Link(address.clone(), words.to_owned()),
            None if self.emphasis > 0 => Piece::Strong(words.to_owned()),
            None => words.into(),
        });
    }

    fn end_paragraph(&mut self, line: u32) {
        if !self.pieces.is_empty() {
            let prose = Prose(take(&mut self.pieces));
            let item = if self.quotes > 0 { Item::Aside(prose) } else { Item::Line(prose) };
            self.elements.push((line, Element::Text(item)));
        }
    }
}
