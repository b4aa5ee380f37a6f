//! Splits what LLVM, MLIR or `spirv-opt` printed between passes into entries.

/// How LLVM starts a module.
const MODULE: &str = "; ModuleID = ";
/// How it starts the diff of each function after a pass on the module. It does not name them.
const DIFF_OF: &str = "*** IR for function ";

/// What a header announces.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    /// A dump of the pipeline's input.
    Start,
    /// A dump of what a pass is given.
    Before,
    /// A dump of what a pass left.
    After,
    /// A dump of what was left by a pass that invalidated its unit, as by deleting its loop.
    AfterInvalidating,
    /// A pass invalidated its unit, and nothing was dumped.
    Invalidated,
    /// A pass deleted the function that it ran on.
    Deleted,
    /// A pass is about to run.
    Running,
    /// A pass changed nothing, or the flags left it out.
    Skipped,
    /// The compiler's own output, which has no header.
    Output,
}

/// Who wrote a header.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Printer {
    /// LLVM's `-print-changed`.
    Changes,
    /// MLIR, whose passes can run other passes.
    Mlir,
    /// LLVM's `-print-before` and `-print-after`, or `spirv-opt`.
    Plain,
}

/// The line that starts an entry.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Header<'a> {
    /// What happened.
    pub event: Event,
    /// The pass; empty at the start or the end of the pipeline.
    pub pass: &'a str,
    /// What it ran on, in the compiler's words; empty if it does not say.
    pub unit: &'a str,
    /// Who says so.
    pub printer: Printer,
}

/// A header, and all up to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entry<'a> {
    /// What happened.
    pub header: Header<'a>,
    /// The IR at that moment, if the event has a dump.
    pub body: &'a str,
}

impl Event {
    /// Whether IR follows the header.
    pub fn has_dump(self) -> bool {
        !matches!(self, Self::Invalidated | Self::Deleted | Self::Running | Self::Skipped)
    }
}

impl<'a> Header<'a> {
    const OUTPUT: Self = Self { event: Event::Output, pass: "", unit: "", printer: Printer::Plain };

    /// Reads a line, if it is a header.
    pub fn read(line: &'a str) -> Option<Self> {
        let line = line.trim_start_matches('\u{feff}').trim_end();
        if let Some(words) = line.strip_prefix("; IR ") {
            let pass =
                if words == "after last pass" { "" } else { words.strip_prefix("before pass ")? };
            return Some(Self { event: Event::Before, pass, ..Self::OUTPUT });
        }
        if let Some(words) = line.strip_prefix("// -----// IR Dump ") {
            let (event, words) = moment(words.strip_suffix(" //----- //")?)?;
            let (pass, unit) = words.find(" ('").map_or((words, ""), |at| words.split_at(at));
            let unit = unit.trim_start_matches(" (").trim_end_matches(')');
            return Some(Self { event, pass, unit, printer: Printer::Mlir });
        }
        if let Some(words) = line.strip_prefix(" Running pass ") {
            let (pass, unit) = pass_and_unit(words.split_once(' ')?.1);
            return Some(Self { event: Event::Running, pass, unit, printer: Printer::Plain });
        }
        let words = line.trim_start_matches([';', '#', ' ']).strip_prefix("*** IR ")?;
        let (event, words) = llvm_event(words.rsplit_once(" ***")?.0)?;
        let (pass, unit) = pass_and_unit(words);
        let is_bare = line.starts_with('*') && (!unit.is_empty() || event != Event::After);
        let printer = if is_bare { Printer::Changes } else { Printer::Plain };
        // A pass manager is invalidated along with the pass that it ran.
        let is_manager = ["PassManager", "PassAdaptor"].iter().any(|word| pass.contains(word));
        let event = if is_manager && event == Event::Invalidated { Event::Skipped } else { event };
        Some(Self { event, pass: unnumbered(pass), unit, printer })
    }

    /// The function whose loop the pass ran on, if the header says.
    pub fn function_of_loop(&self) -> Option<&'a str> {
        Some(self.unit.strip_prefix("loop ")?.split_once(" in function ")?.1)
    }
}

fn moment(words: &str) -> Option<(Event, &str)> {
    match words.split_once(' ')? {
        ("After", rest) => Some((Event::After, rest)),
        ("Before", rest) => Some((Event::Before, rest)),
        ("At", _) => Some((Event::Start, "")),
        _ => None,
    }
}

/// The event that LLVM reports after `*** IR`, and the words that name its pass and unit.
fn llvm_event(words: &str) -> Option<(Event, &str)> {
    const ENDINGS: [(&str, Event); 5] = [
        (" omitted because no change", Event::Skipped),
        (" filtered out", Event::Skipped),
        (" ignored", Event::Skipped),
        (" (invalidated)", Event::AfterInvalidating),
        (" invalidated", Event::Invalidated),
    ];
    let (event, words) = match words.split_once(' ')? {
        ("Dump", rest) => moment(rest)?,
        ("Pass", rest) => (Event::Skipped, rest),
        ("Deleted", rest) => (Event::Deleted, moment(rest)?.1),
        _ => return None,
    };
    let ended = ENDINGS.iter().find_map(|&(end, event)| Some((event, words.strip_suffix(end)?)));
    Some(ended.unwrap_or((event, words)))
}

/// A machine pass has a title, which may have an "on" of its own, and then its flag in brackets.
fn pass_and_unit(words: &str) -> (&str, &str) {
    let after_flag = words.find(") on ").map(|at| at + 1);
    let on = after_flag.or_else(|| words.find(" on "));
    on.map_or((words, ""), |at| (&words[..at], &words[at + " on ".len()..]))
}

/// Asked for a pass by its number, LLVM calls it `12-GVNPass`.
fn unnumbered(pass: &str) -> &str {
    pass.split_once('-').filter(|(number, _)| number.parse::<u32>().is_ok()).map_or(pass, |it| it.1)
}

impl<'a> Entry<'a> {
    /// The entry for a module that the compiler wrote when its passes were done.
    fn output(module: &'a str) -> Self {
        Self { header: Header::OUTPUT, body: module }
    }

    /// Whether it holds machine code, which no reader takes.
    pub fn is_machine(&self) -> bool {
        self.body.starts_with("# Machine code for function ")
    }

    /// Whether it holds only the blocks of one loop.
    pub fn is_loop(&self) -> bool {
        let body = self.body.trim_start();
        body.starts_with("; Preheader:") || body.starts_with("; Loop:")
    }

    /// Whether it holds blocks with marked lines, as `-print-changed=diff` and `cdiff` print them.
    pub fn is_diff(&self) -> bool {
        let body = self.body.trim_start_matches('\n');
        self.header.printer == Printer::Changes
            && (body.starts_with([' ', '+', '-', '\x1b']) || body.starts_with(DIFF_OF))
    }

    /// Separates it from the compiler's output, where both streams went to one file.
    fn without_output(self) -> (Self, Option<Self>) {
        let is_dump = self.header.event.has_dump();
        let starts_another = |&at: &usize| {
            let before = &self.body[..at];
            (before.is_empty() || before.ends_with('\n')) && !(is_dump && before.trim().is_empty())
        };
        match memchr::memmem::find_iter(self.body.as_bytes(), MODULE).find(starts_another) {
            Some(at) => {
                (Self { body: &self.body[..at], ..self }, Some(Self::output(&self.body[at..])))
            }
            None => (self, None),
        }
    }
}

/// The entries of a log, in order.
pub fn entries(log: &str) -> impl Iterator<Item = Entry<'_>> {
    let mut headers = headers(log).peekable();
    let whole = std::iter::from_fn(move || {
        let (header, line) = headers.next()?;
        let end = headers.peek().map_or(log.len(), |(_, next)| next.start);
        Some(Entry { header, body: &log[line.end..end] })
    });
    whole.map(Entry::without_output).flat_map(|(own, output)| [own].into_iter().chain(output))
}

/// Each header, with the place of its line.
fn headers(log: &str) -> impl Iterator<Item = (Header<'_>, std::ops::Range<usize>)> {
    let mut start = 0;
    let ends = memchr::memchr_iter(b'\n', log.as_bytes()).map(|at| at + 1).chain([log.len()]);
    let lines = ends.map(move |end| std::mem::replace(&mut start, end)..end);
    // Most lines are instructions, which are indented by two, or metadata.
    let others =
        lines.filter(|line| !matches!(log.as_bytes()[line.clone()], [b' ', b' ', ..] | [b'!', ..]));
    others.filter_map(|line| Some((Header::read(&log[line.clone()])?, line)))
}

/// Whether a text is a log of passes, rather than one module with perhaps a header above it.
pub fn is_log(text: &str) -> bool {
    if memchr::memmem::find(text.as_bytes(), b" IR ").is_none() {
        return false;
    }
    let tells_of_ir =
        |entry: &Entry| entry.header.event.has_dump() || entry.header.event == Event::Invalidated;
    entries(text).filter(tells_of_ir).nth(1).is_some()
}
