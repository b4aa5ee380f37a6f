//! Splits what LLVM, MLIR or `spirv-opt` printed between passes into dumps.

/// The line that announces a dump.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Header<'a> {
    /// The pass; empty at the start or the end of the pipeline.
    pub pass: &'a str,
    /// What it ran on, in the compiler's words; empty if it does not say.
    pub unit: &'a str,
    /// Whether the IR is what the pass left, rather than what it was given.
    pub after: bool,
}

/// The IR at one moment.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Dump<'a> {
    /// Which moment.
    pub header: Header<'a>,
    /// All up to the next header.
    pub body: &'a str,
}

impl<'a> Header<'a> {
    /// Reads a line, if it is a header.
    pub fn read(line: &'a str) -> Option<Self> {
        let line = line.trim_start_matches('\u{feff}').trim_end();
        if let Some(words) = line.strip_prefix("; IR ") {
            let pass = words.strip_prefix("before pass ");
            let pass = pass.or((words == "after last pass").then_some(""))?;
            return Some(Self { pass, unit: "", after: false });
        }
        if let Some(words) = line.strip_prefix("// -----// IR Dump ") {
            let words = words.strip_suffix(" //----- //")?;
            let (words, unit) = words.find(" ('").map_or((words, ""), |at| words.split_at(at));
            return Self::new(words, unit.trim_start_matches(" (").trim_end_matches(')'));
        }
        let words = line.trim_start_matches([';', '#', ' ']).strip_prefix("*** IR Dump ")?;
        let (words, _) = words.rsplit_once(" ***")?;
        let is_idle = |end| words.ends_with(end);
        if ["omitted because no change", "filtered out", "(invalidated)"].into_iter().any(is_idle) {
            return None;
        }
        // A machine pass has a name in words, which may have an "on" of its own.
        let on = words.find(") on ").map(|at| at + 1).or_else(|| words.find(" on "));
        let (words, unit) = on.map_or((words, ""), |at| (&words[..at], &words[at + 4..]));
        Self::new(words, unit)
    }

    fn new(words: &'a str, unit: &'a str) -> Option<Self> {
        match words.split_once(' ')? {
            ("After", pass) => Some(Self { pass: unnumbered(pass), unit, after: true }),
            ("Before", pass) => Some(Self { pass: unnumbered(pass), unit, after: false }),
            ("At", _) => Some(Self { pass: "", unit, after: false }),
            _ => None,
        }
    }
}

/// Asked for a pass by its number, LLVM calls it `12-GVNPass`.
fn unnumbered(pass: &str) -> &str {
    pass.split_once('-').filter(|(number, _)| number.parse::<u32>().is_ok()).map_or(pass, |it| it.1)
}

impl Dump<'_> {
    /// Whether it holds machine code, which no reader takes.
    pub fn is_machine(&self) -> bool {
        self.body.starts_with("# Machine code for function ")
    }

    /// Whether it holds only the blocks of one loop.
    pub fn is_loop(&self) -> bool {
        let body = self.body.trim_start();
        body.starts_with("; Preheader:") || body.starts_with("; Loop:")
    }
}

/// The dumps of a log, in order.
pub fn dumps(log: &str) -> impl Iterator<Item = Dump<'_>> {
    let mut headers = memchr::memmem::find_iter(log.as_bytes(), " IR ")
        .scan(0, move |read, at| {
            if at < *read {
                return Some(None);
            }
            let start = log[..at].rfind('\n').map_or(0, |end| end + 1);
            *read = log[at..].find('\n').map_or(log.len(), |end| at + end + 1);
            Some(Header::read(&log[start..*read]).map(|header| (header, start, *read)))
        })
        .flatten()
        .peekable();
    std::iter::from_fn(move || {
        let (header, _, start) = headers.next()?;
        let end = headers.peek().map_or(log.len(), |&(_, next, _)| next);
        Some(Dump { header, body: &log[start..end] })
    })
}

/// Whether a text is a log of several dumps, rather than one module.
pub fn is_log(text: &str) -> bool {
    dumps(text).nth(1).is_some()
}

/// A log that was cut off, without the dump in which that happened.
pub fn whole_dumps(log: &str) -> &str {
    let last = dumps(log).last().map_or(log.len(), |dump| dump.body.len());
    &log[..log.len() - last]
}
