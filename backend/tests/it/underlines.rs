//! Every compiler's errors are at the text that they are about.

use cutaway_core::view::problem::Problem;
use cutaway_core::workspace::{Input, Language};

use crate::support::server::Server;

/// The source from the place of each problem to the end of its line.
fn underlined(server: &Server, language: Language, source: &str, flags: &str) -> Vec<String> {
    let compiled = server.compile(&Input::new(language, source, flags));
    let problems =
        compiled.diagnostics.iter().map(|it| Problem::compiled(it, language.file_name()));
    let rest = |Problem { line, column, .. }| {
        let line = source.lines().nth(line as usize - 1).unwrap();
        line[column.max(1) as usize - 1..].trim().to_owned()
    };
    problems.filter(|problem| problem.line > 0).map(rest).collect()
}

#[test]
fn columns_hold_after_text_that_is_not_ascii() {
    let server = Server::start();
    for (language, flags, line) in [
        (Language::C, "", "int f(void) {\t/* é→😀 */ return wrong; }"),
        (Language::Rust, "", "pub fn f() -> u8 {\t/* é→😀 */ wrong }"),
        (Language::Hlsl, "", "void main() {\t/* é→😀 */ wrong = 1; }"),
        (Language::Glsl, "", "void main() {\t/* é→😀 */ wrong = 1; }"),
        (Language::Wgsl, "", "fn f() {\t/* é→😀 */ let a = wrong; }"),
        (Language::Llvm, "-passes=gvn", "define void @\"é→😀\"() {\twrong }"),
    ] {
        for source in [format!("\r\n{line}\r\n"), format!("\u{feff}{line}")] {
            let found = underlined(&server, language, &source, flags);
            assert!(found[0].starts_with("wrong"), "{source:?}: {found:?}");
        }
    }
}

#[test]
fn the_verifiers_faults_are_on_their_instructions() {
    let source = "define i32 @early(i32 %n) {
  %sum = add i32 %late,1 ; too early
  %late = mul i32 %n, 3
  ret i32 %sum
}
define i32 @misplaced(ptr %p) {
entry:
  br label %next
next:
  %v = load i32, ptr %p
  %k = phi i32 [0, %entry]
  ret i32 %k
}";
    let found = underlined(&Server::start(), Language::Llvm, source, "-passes=sroa");
    assert_eq!(found, ["%sum = add i32 %late,1 ; too early", "%k = phi i32 [0, %entry]"]);
}
