//! What terminals, web pages and chats add to a text, and no format has.

use std::borrow::Cow;

const ESCAPE: u8 = 0x1b;

/// The length of the terminal's colour code that `bytes` start with, or else 0.
fn colour_code(bytes: &[u8]) -> usize {
    // `tput sgr0` ends a colour by choosing the character set, too.
    if bytes.starts_with(b"\x1b(B") {
        return 3;
    }
    let [ESCAPE, b'[', rest @ ..] = bytes else { return 0 };
    let parameters =
        rest.iter().take_while(|byte| matches!(byte, b'0'..=b'9' | b':' | b';')).count();
    if rest.get(parameters).is_some_and(u8::is_ascii_alphabetic) { parameters + 3 } else { 0 }
}

/// Writes spaces over colour codes, so that no offset moves.
pub fn blank_colour_codes(text: &mut String) {
    let mut from = 0;
    while let Some(distance) = memchr::memchr(ESCAPE, &text.as_bytes()[from..]) {
        let start = from + distance;
        blank(text, start, colour_code(&text.as_bytes()[start..]));
        from = start + 1;
    }
}

/// Takes colour codes out, for a format whose tools write them inside its strings.
pub fn without_colour_codes(text: &str) -> Cow<'_, str> {
    let (mut plain, mut from) = (String::new(), 0);
    for start in memchr::memchr_iter(ESCAPE, text.as_bytes()) {
        plain.push_str(&text[from..start]);
        from = start + colour_code(&text.as_bytes()[start..]);
    }
    if from == 0 { text.into() } else { (plain + &text[from..]).into() }
}

/// The length of the no-break space or byte-order mark that `bytes` start with, or else 0. Web
/// pages indent with the first, and the second is left inside a text when files are joined.
pub fn unusual_space(bytes: &[u8]) -> usize {
    match bytes {
        [0xc2, 0xa0, ..] => 2,
        [0xef, 0xbb, 0xbf, ..] => 3,
        _ => 0,
    }
}

/// Writes spaces over each [`unusual_space`], so that no offset moves.
pub fn blank_unusual_spaces(text: &mut String) {
    let mut from = 0;
    while let Some(distance) = memchr::memchr2(0xc2, 0xef, &text.as_bytes()[from..]) {
        let start = from + distance;
        blank(text, start, unusual_space(&text.as_bytes()[start..]));
        from = start + 1;
    }
}

/// Writes spaces over so many bytes.
pub fn blank(text: &mut String, start: usize, length: usize) {
    text.replace_range(start..start + length, &" ".repeat(length));
}

/// Whether `bytes` start with a fence, which opens or closes a block of code in Markdown.
pub fn is_fence(bytes: &[u8]) -> bool {
    bytes.starts_with(b"```") || bytes.starts_with(b"~~~")
}
