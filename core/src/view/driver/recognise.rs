//! Tells a pasted command line or build log from source code.
//!
//! Each may quote the other: a log has lines of source in its diagnostics, and source has commands
//! in its comments and strings. What is quoted never comes first, so the first line that only one
//! of them could hold decides.

use super::run::is_printed;
use crate::driver::args::{Program, words};
use crate::driver::database;

/// How much of a text is looked at, in bytes.
const SEARCHED: usize = 64 << 10;

/// How the messages of build tools and the prompts of shells start.
const LOG_MARKS: [&str; 16] = [
    "make:",
    "make[",
    "gmake",
    "ninja:",
    "FAILED:",
    "-- ",
    "CMake ",
    "INFO:",
    "WARNING:",
    "ERROR:",
    "SUBCOMMAND:",
    "libtool:",
    "checking ",
    "In file included from ",
    "$ ",
    "+ ",
];

/// What follows a `#` in source, and not in a shell's comment.
const DIRECTIVES: [&str; 9] =
    ["include", "define", "if", "ifdef", "ifndef", "pragma", "version", "extension", "import"];

/// Whether a pasted text is meant for this view, rather than being source code or IR.
pub fn recognises(text: &str) -> bool {
    let start = &text[..text.floor_char_boundary(SEARCHED)];
    if database::is_in(start) {
        return start.contains("\"file\"");
    }
    let joined = start.replace("\\\r\n", " ").replace("\\\n", " ");
    let mut is_log = false;
    for line in joined.trim_start_matches('\u{feff}').lines().map(str::trim) {
        let compiler = compiler_offset(line);
        if is_printed(line) || compiler.is_some_and(|at| is_log || !has_code(&line[..at])) {
            return true;
        }
        is_log |= is_message(line);
        if !is_log && (has_code(line) || line.ends_with([';', '='])) {
            return false;
        }
    }
    false
}

/// Where a line names a compiler that it gives options to.
fn compiler_offset(line: &str) -> Option<usize> {
    let is_option = |word: &words::Word| {
        let name = word.text.strip_prefix('-');
        name.is_some_and(|it| it.starts_with(|c: char| c.is_alphabetic() || c == '-' || c == '#'))
    };
    // A quote may be open because the text was cut, and then the words before it still count.
    let commands = words::commands(line)
        .or_else(|open| words::commands(&line[..open.span.start as usize]))
        .ok()?;
    let mut calls = commands.iter().filter_map(|words| Program::find(words));
    let (program, _) = calls.find(|(_, arguments)| arguments.iter().any(is_option))?;
    // `//clang` is a comment rather than a path.
    (!program.span.of(line).starts_with("//")).then_some(program.span.start as usize)
}

/// Whether it is a build tool's message, a count of steps such as `[3/9]`, or a diagnostic.
fn is_message(line: &str) -> bool {
    let bracketed = line.strip_prefix('[').and_then(|rest| rest.split_once(']'));
    bracketed.is_some_and(|(inside, _)| inside.contains(['/', '%']))
        || LOG_MARKS.iter().any(|mark| line.starts_with(mark))
        || words::is_diagnostic(line) && !line.starts_with("//")
}

/// Whether the start of a line has a comment, a directive, a brace or an open string.
fn has_code(start: &str) -> bool {
    let after_hash = start.strip_prefix('#').map(str::trim_start);
    let is_directive = after_hash.is_some_and(|rest| {
        rest.starts_with('[')
            || rest.split(|c: char| !c.is_alphabetic()).take(1).any(|it| DIRECTIVES.contains(&it))
    });
    // `//pkg:name` is a label of Bazel's, and `dir/*.o` a pattern.
    let is_comment = |word: &str| {
        let word = word.rsplit(';').next().unwrap_or(word);
        word.starts_with("/*")
            || word.starts_with("//") && !word.trim_end_matches(':').contains(':')
    };
    is_directive
        || start.starts_with([';', '*'])
        || start.starts_with("//")
        || start.split_whitespace().any(is_comment)
        || start.match_indices('{').any(|(at, _)| !start[..at].ends_with(['$', '=']))
        || start.contains('=') && start.matches('"').count() % 2 == 1
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::view::driver::Run;

    const DIAGNOSTIC: &str = "\
a.c:3:14: warning: unused variable 'cc' [-Wunused-variable]
    3 | int f(int b) { int cc = b -1; // don't
      |              ^
    4 |   cc -a; }
1 warning generated.
";

    /// Each compiles `a.c` and nothing else.
    #[test]
    fn a_log_is_a_command_line_whatever_it_quotes() {
        let command = "clang -O2 -c a.c -o a.o";
        let plain = Run::read(command).summary();
        for log in [
            format!("{command}\n{DIAGNOSTIC}"),
            format!("{DIAGNOSTIC}{command}\n"),
            format!("make[1]: Entering directory '/src'\n{command}\n{DIAGNOSTIC}make: *** Error 1"),
            format!("[1/2] Building C object a.o\nFAILED: a.o\n{command}\n{DIAGNOSTIC}"),
            format!("[ 50%] Building\ncd ${{DIR}}; /usr/bin/{command} -I${{INC}}\n{DIAGNOSTIC}"),
            format!("a.c:1:1: error: expected ';'\nint f() {{\n^\n{command}\n"),
            format!("SUBCOMMAND: # //a:b [action]\n(cd /x && \\\n  exec env - \\\n  {command})"),
            format!("ERROR: /BUILD:3:1: clang failed: error (from target //a:b) {command}"),
            format!("rm -f obj/*.o\n{command} '-DINIT={{ 0 }}' -DX={{1,2}}"),
            format!("{command} \\\n  '-DF(x)=do {{ g(x); }} while (0)'"),
        ] {
            for log in [log.replace('\n', "\r\n"), format!("\u{feff}{log}"), log] {
                assert!(recognises(&log), "{log}");
                assert_eq!(Run::read(&log).summary(), plain, "{log}");
            }
        }
    }

    #[test]
    fn source_stays_source_whatever_it_quotes() {
        for source in [
            "/* Build with\n   clang -O2 a.c\n*/\nint a;",
            " * clang -O2 a.c\n */",
            "int a; // clang -O2 a.c",
            "int a;//clang -O2 a.c",
            "//RUN: clang -O2 a.c",
            "/*\nmake: failed\nclang -c a.c\na.c:1:1: error: no\n*/",
            "#if 0\nclang -O2 a.c\n#endif",
            "#version 450\n// clang -O2 a.c\nvoid main() {}",
            "auto s = R\"(\nclang -O2 a.c\n)\";",
            "const char *s =\n  \"clang\" \"-O2\";",
            "int main() { system(\"clang -O2 a.c\"); }",
            "int f(int cc, int c) { return cc -c; }",
            "int\nf(int cc, int c)\n{\n  return cc -c;\n}",
        ] {
            for source in [source.to_owned(), source.replace('\n', "\r\n")] {
                assert!(!recognises(&source), "{source}");
            }
        }
    }
}
