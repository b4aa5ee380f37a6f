//! Makes clang keep the functions that it would drop: the inline and static ones that nothing
//! calls, and those that it has inlined everywhere.
//!
//! No flag does that alone. `-femit-all-decls` emits them, with all that the headers define, and the
//! optimiser drops them again. But it keeps a function that has an annotation, and a pragma can give
//! one to each function of a file. Headers that are included first get none.

use crate::workspace::{Input, Language};

const FLAG: &str = "-femit-all-decls";
const PUSH: &str =
    r#"#pragma clang attribute push(__attribute__((annotate("keep"))), apply_to = function)"#;
const POP: &str = "#pragma clang attribute pop";

/// The input with the functions of one file kept, unless they are already or it has none.
pub fn functions(input: &Input, file: &str) -> Option<Input> {
    if !matches!(input.language, Language::C | Language::Cpp) {
        return None;
    }
    let mut kept = input.clone();
    let text = &mut kept.files.iter_mut().find(|it| it.name == file)?.text;
    if !text.contains(PUSH) {
        *text = annotated(text)?;
    }
    if !kept.flags.contains(FLAG) {
        kept.flags = format!("{} {FLAG}", kept.flags).trim().to_owned();
    }
    (kept != *input).then_some(kept)
}

fn annotated(source: &str) -> Option<String> {
    let (head, code) = source.split_at(start_of_code(source)?);
    let newline = if source.contains("\r\n") { "\r\n" } else { "\n" };
    let ending = if code.ends_with('\n') { "" } else { newline };
    Some([head, PUSH, newline, code, ending, POP, newline].concat())
}

/// Where the first line is that is neither a comment nor a directive. If that line is inside an
/// `#if`, it is where the outermost one starts, since both pragmas must be seen or neither.
fn start_of_code(source: &str) -> Option<usize> {
    let mut at = source.len() - source.trim_start_matches('\u{feff}').len();
    let (mut conditions, mut in_comment, mut in_directive) = (Vec::new(), false, false);
    // The start of the last line that did not begin inside a comment.
    let mut start = at;
    for line in source[at..].split_inclusive('\n') {
        if !in_comment {
            start = at;
        }
        let code = without_comments(line, &mut in_comment);
        match code.trim().strip_prefix('#').map(str::trim_start) {
            _ if in_directive => {}
            Some(directive) if directive.starts_with("if") => conditions.push(start),
            Some(directive) if directive.starts_with("endif") => drop(conditions.pop()),
            None if !code.trim().is_empty() => return Some(*conditions.first().unwrap_or(&start)),
            _ => {}
        }
        in_directive = line.trim_end().ends_with('\\');
        at += line.len();
    }
    None
}

fn without_comments(mut line: &str, in_comment: &mut bool) -> String {
    let mut code = String::new();
    loop {
        if *in_comment {
            let Some((_, rest)) = line.split_once("*/") else { return code };
            (line, *in_comment) = (rest, false);
        }
        match line.split_once("/*") {
            Some((before, rest)) if !before.contains("//") => {
                code.push_str(before);
                (line, *in_comment) = (rest, true);
            }
            _ => return code + line.split("//").next().unwrap_or_default(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `[` and `]` stand for the two pragmas.
    fn check(source: &str, expected: Option<&str>) {
        let keep = |input: &Input| functions(input, "example.cpp");
        let kept = keep(&Input::new(Language::Cpp, source, "-O2"));
        assert_eq!(kept.as_ref().and_then(keep), None);
        let kept = kept.as_ref().map(|input| &input.files[0].text);
        assert_eq!(kept.map(|it| it.replace(PUSH, "[").replace(POP, "]")).as_deref(), expected);
    }

    #[test]
    fn the_pragmas_leave_the_includes_out() {
        check(
            "// a\n#include <b> /* c\nd */\nint f();",
            Some("// a\n#include <b> /* c\nd */\n[\nint f();\n]\n"),
        );
        check("#define A \\\n  b\nint f();\n", Some("#define A \\\n  b\n[\nint f();\n]\n"));
        check("\u{feff}int f();\r\n", Some("\u{feff}[\r\nint f();\r\n]\r\n"));
        check("#include <b>\n", None);
    }

    #[test]
    fn a_pragma_is_never_inside_a_condition_or_a_comment() {
        check(
            "#if A\n#endif\n#ifndef B\nint f();\n#endif\n",
            Some("#if A\n#endif\n[\n#ifndef B\nint f();\n#endif\n]\n"),
        );
        check("/* a\n*/ int f();\n", Some("[\n/* a\n*/ int f();\n]\n"));
    }
}
