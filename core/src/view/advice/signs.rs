//! The signs in the margin of the source. A red one means that there is a fix to apply.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::advice::{Answer, Report};
use crate::passes::Remark;
use crate::view::function::is_source;
use crate::workspace::Subject;

/// How many different remarks a sign's tooltip has.
const LISTED: usize = 6;

/// What a sign says. Of several on one line, the first in this order shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum SignKind {
    /// A loop that is vectorised.
    Vectorized,
    /// Something for which a fix was tried, and worked.
    Fixable,
    /// Any other loop.
    Loop,
    /// A line that the optimiser has remarks on.
    Remarked,
}

/// What there is to say of one line of a source.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sign {
    /// The file, as the compiler names it.
    pub file: String,
    /// The line, from 1.
    pub line: u32,
    /// The column that a click points at.
    pub column: u32,
    /// How it looks.
    pub kind: SignKind,
    /// The name of the subject that a click selects, unless it is for remarks.
    pub subject: Option<String>,
    /// Its tooltip.
    pub text: String,
}

/// The signs of one file.
pub fn of_report(report: &Report, has_fix: impl Fn(&Subject) -> bool, file: &str) -> Vec<Sign> {
    let sign = |answer: &Answer, kind| {
        let start = answer.subject.position().filter(|start| start.file == file)?;
        let advice = if kind == SignKind::Fixable { "\nClick for a fix." } else { "" };
        Some(Sign {
            file: file.to_owned(),
            line: start.line,
            column: start.column,
            kind,
            subject: Some(answer.subject.to_string()),
            text: format!("{}{advice}", answer.headline),
        })
    };
    let (mut signs, mut vectorized_lines) = (Vec::new(), Vec::new());
    for source_loop in &report.loops {
        let kind = match &source_loop.answer.subject {
            _ if source_loop.verdict.is_vectorized() => SignKind::Vectorized,
            subject if has_fix(subject) => SignKind::Fixable,
            _ => SignKind::Loop,
        };
        let Some(sign) = sign(&source_loop.answer, kind) else { continue };
        if kind == SignKind::Vectorized {
            vectorized_lines.push(sign.line..=source_loop.last_line);
        }
        signs.push(sign);
    }
    let fixable = report.operations.iter().filter(|answer| has_fix(&answer.subject));
    let fixable = fixable.filter_map(|answer| sign(answer, SignKind::Fixable));
    signs.extend(fixable.filter(|sign| !vectorized_lines.iter().any(|it| it.contains(&sign.line))));
    signs.extend(of_remarks(report.remarks.iter().filter(|it| is_source(Some(file), &it.file))));
    signs.sort_by_key(|sign| (sign.line, sign.kind));
    signs.dedup_by_key(|sign| sign.line);
    signs
}

/// A sign for each line that has remarks. It points at the first thing that was missed.
pub fn of_remarks<'a>(remarks: impl IntoIterator<Item = &'a Remark>) -> Vec<Sign> {
    let mut lines = BTreeMap::<_, Vec<&Remark>>::new();
    for remark in remarks {
        lines.entry((&*remark.file, remark.line)).or_default().push(remark);
    }
    let sign = |((file, line), mut remarks): ((&str, u32), Vec<&Remark>)| {
        remarks.sort_by_key(|&it| (it.kind != "Missed", &it.pass, &it.message, it.column));
        remarks.dedup_by(|a, b| (&a.pass, &a.message) == (&b.pass, &b.message));
        let said = remarks.iter().take(LISTED).map(|it| format!("{}: {}", it.pass, it.message));
        let more = (remarks.len() > LISTED).then(|| "Click for the rest.".to_owned());
        let text = Vec::from_iter(said.chain(more)).join("\n");
        let (file, column) = (file.to_owned(), remarks[0].column);
        Sign { file, line, column, kind: SignKind::Remarked, subject: None, text }
    };
    lines.into_iter().map(sign).collect()
}
