//! What the toy compiler says of its source. Each line is a loop, which is vectorised if it has an
//! even number of stores. So one more store fixes it, and so does one more flag. Its stores have an
//! answer too. Time runs out for a loop named `slow`, unless it is tried alone.

use cutaway_core::advice::{
    Answer, Fix, Patch, Replacement, Report, Site, SourceLoop, Trials, Tried, Verdict,
};
use cutaway_core::text::Span;
use cutaway_core::workspace::{Input, Position, Question, Subject};

struct Line<'a> {
    name: &'a str,
    start: Position,
    /// The number of stores that is written, and where.
    written: (usize, Span),
    is_vectorized: bool,
}

fn lines(input: &Input) -> Vec<Line<'_>> {
    let (file, flags) = (&input.files[0], input.flags.split_whitespace().count());
    let (mut lines, mut offset) = (Vec::new(), 0);
    for (text, line) in file.text.split_inclusive('\n').zip(1..) {
        if let Some((name, number)) = text.trim_end().split_once(' ') {
            let (stores, at) = (number.parse().unwrap(), offset + name.len() + 1);
            let start = Position { file: file.name.clone(), line, column: 1 };
            let written = (stores, Span::new(at, at + number.len()));
            lines.push(Line { name, start, written, is_vectorized: (stores + flags) % 2 == 0 });
        }
        offset += text.len();
    }
    lines
}

impl Line<'_> {
    fn subject(&self, question: Question) -> Subject {
        Subject::At { question, position: self.start.clone() }
    }

    fn answer(&self, question: Question, opcode: &str) -> Answer {
        let (function, stack) = (self.name.to_owned(), vec![self.start.clone()]);
        Answer {
            subject: self.subject(question),
            function: function.clone(),
            headline: "A headline.".into(),
            summary: "A summary".into(),
            reasons: Vec::new(),
            sites: vec![Site { function, opcode: opcode.into(), stack }],
            has_candidates: !self.is_vectorized,
        }
    }

    fn fixes(&self) -> Vec<Fix> {
        let (stores, span) = self.written;
        let store =
            Replacement { file: self.start.file.clone(), span, text: (stores + 1).to_string() };
        let patches = [(vec![store], vec![]), (vec![], vec!["-F".to_owned()])];
        let fix = |(replacements, flags)| {
            let (title, promise, outcome) = Default::default();
            Fix { title, promise, outcome, patch: Patch { replacements, flags } }
        };
        patches.map(fix).into()
    }
}

pub fn report(input: &Input) -> String {
    let mut report = Report::default();
    for line in lines(input) {
        let vectorized = Verdict::wide(2, false);
        report.loops.push(SourceLoop {
            answer: line.answer(Question::Loop, "br"),
            last_line: line.start.line,
            depth: 0,
            verdict: if line.is_vectorized { vectorized } else { Verdict::Scalar },
            trip_count: None,
            carried: Vec::new(),
            hosts: vec![line.name.to_owned()],
            remarks: Vec::new(),
        });
        report.operations.push(line.answer(Question::Load, "store"));
    }
    serde_json::to_string(&report).unwrap()
}

pub fn trials(input: &Input, asked: Option<&Subject>) -> String {
    let mut trials = Trials::default();
    for line in lines(input).iter().filter(|line| !line.is_vectorized) {
        let subject = asked.cloned().unwrap_or(line.subject(Question::Loop));
        if subject.position() == Some(&line.start) {
            let is_cut_short = line.name == "slow" && asked.is_none();
            let fixes = if is_cut_short { Vec::new() } else { line.fixes() };
            trials.tried.push(Tried { subject, fixes, failures: Vec::new(), is_cut_short });
        }
    }
    serde_json::to_string(&trials).unwrap()
}
