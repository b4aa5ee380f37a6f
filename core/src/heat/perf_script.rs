//! Reads what `perf script` prints.
//!
//! Which fields it has is the user's choice. A sample is a header, which may end in a frame, and each
//! frame is followed by its line. With call chains the frames have lines of their own, the innermost
//! first. Of those, only the inlined ones and the one that holds them say where the time went.
//!
//! ```text
//! prog 7 51.917684: 1001001 cpu-clock:
//!         11d1 mix+0x61
//!   mix.h:3 (inlined)
//!         11d1 work+0x61 (/home/me/prog)
//!   util.c:4
//! ```

use super::{Sample, SourceLine};

const INLINED: &str = "(inlined)";

/// Whether a text starts as such a listing does.
pub(super) fn is_in(text: &str) -> bool {
    let is_timed = |line: &str| Header::read(line).is_some_and(|it| it.is_timed && it.has_event());
    // A disassembly too has addresses and source lines, but does not indent the lines.
    let is_source_line = |line: &str| line.starts_with("  ") && SourceLine::read(line).is_some();
    text.lines().any(is_timed)
        || text.lines().any(is_source_line) && samples(text).any(|sample| !sample.stack.is_empty())
}

/// The samples of the first event that the listing has.
pub(super) fn samples(text: &str) -> impl Iterator<Item = Sample> {
    let (mut reader, mut lines) = (Reader::default(), text.lines());
    std::iter::from_fn(move || lines.find_map(|line| reader.take(line)).or_else(|| reader.end()))
}

struct Header<'a> {
    is_timed: bool,
    event: &'a str,
    period: Option<u64>,
    /// What follows the last field that ends in a colon.
    rest: &'a str,
}

impl<'a> Header<'a> {
    fn read(line: &'a str) -> Option<Self> {
        let (fields, rest) =
            line.trim_end().strip_suffix(':').zip(Some("")).or_else(|| line.rsplit_once(": "))?;
        let is_time =
            |word: &str| word.contains('.') && word.trim_end_matches(':').parse::<f64>().is_ok();
        let mut words = fields.split_whitespace().rev();
        let last = words.next()?;
        if is_time(last) {
            return Some(Self { is_timed: true, event: "", period: None, rest });
        }
        // A number before the event is its period, unless the listing has a thread's id and no time.
        let is_timed = words.clone().take(2).any(|word| word.ends_with(':') && is_time(word));
        let period = words.next().and_then(|word| word.parse().ok());
        let period = period.filter(|_| is_timed || words.next().is_none());
        Some(Self { is_timed, event: last, period, rest })
    }

    fn has_event(&self) -> bool {
        self.event.starts_with(|first: char| first.is_ascii_lowercase())
    }
}

/// An address, and the function that it is in.
struct Frame<'a> {
    symbol: &'a str,
    offset: Option<u32>,
}

impl<'a> Frame<'a> {
    fn read(line: &'a str) -> Option<Self> {
        let is_number = |word: &str| word.bytes().all(|it| it.is_ascii_hexdigit());
        let line = line.trim();
        let object = [" (/", " ([", " (inlined)"].iter().filter_map(|start| line.find(start)).min();
        let mut rest = &line[..object.unwrap_or(line.len())];
        // A command's name, a thread's id and a period may come before the address.
        let mut has_address = false;
        while let Some((word, after)) = rest.split_once(char::is_whitespace)
            && (is_number(word) || !has_address)
        {
            (has_address, rest) = (is_number(word), after.trim_start());
        }
        if !has_address {
            // A listing need not have symbols.
            return (!rest.is_empty() && is_number(rest))
                .then_some(Self { symbol: "", offset: None });
        }
        let (symbol, offset) = rest.rsplit_once("+0x").unwrap_or((rest, ""));
        Some(Self { symbol, offset: u32::from_str_radix(offset, 16).ok() })
    }
}

#[derive(Default)]
struct Reader<'a> {
    /// The event that counts.
    event: Option<&'a str>,
    sample: Option<Sample>,
    /// Whether the sample's frames have lines of their own.
    is_chain: bool,
    /// Whether the next frame is a part of the sample's place, rather than a caller.
    wants_frame: bool,
    /// What the next line may be the source line of.
    latest: Latest,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Latest {
    #[default]
    Nothing,
    OwnFrame,
    Caller,
}

impl<'a> Reader<'a> {
    /// Takes a line, and gives the sample that it ends.
    fn take(&mut self, line: &'a str) -> Option<Sample> {
        let (words, latest) = (line.trim(), std::mem::take(&mut self.latest));
        if words.is_empty() || words.starts_with('#') {
            return self.end();
        }
        let place = words.strip_suffix(INLINED).unwrap_or(words);
        let source_line = SourceLine::read(place);
        // Where there is no line, `perf` prints one word, such as `libc.so.6[1f2a]`.
        let is_unknown = !place.trim().contains(' ') && place.contains([':', '[', '+']);
        if latest != Latest::Nothing && (source_line.is_some() || is_unknown) {
            if let (Latest::OwnFrame, Some(sample)) = (latest, &mut self.sample) {
                sample.stack.extend(source_line);
                self.wants_frame |= words.ends_with(INLINED);
            }
            return None;
        }
        if let Some(header) = Header::read(line) {
            let counts = *self.event.get_or_insert(header.event) == header.event;
            let ended = self.start(if counts { header.period.unwrap_or(1) } else { 0 });
            self.is_chain = header.rest.trim().is_empty();
            self.add_frame(header.rest);
            return ended;
        }
        Frame::read(line)?;
        let ended = if self.is_chain { None } else { self.start(1) };
        self.is_chain |= line.starts_with('\t');
        self.add_frame(line);
        ended
    }

    fn start(&mut self, weight: u64) -> Option<Sample> {
        self.wants_frame = true;
        self.sample.replace(Sample { weight, ..Sample::default() })
    }

    fn end(&mut self) -> Option<Sample> {
        self.is_chain = false;
        self.sample.take()
    }

    fn add_frame(&mut self, line: &str) {
        let (Some(frame), Some(sample)) = (Frame::read(line), &mut self.sample) else { return };
        self.latest = if self.wants_frame { Latest::OwnFrame } else { Latest::Caller };
        if self.wants_frame {
            (sample.symbol, sample.offset) = (frame.symbol.to_owned(), frame.offset);
            self.wants_frame = line.trim_end().ends_with(INLINED);
        }
    }
}
