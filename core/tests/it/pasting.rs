//! Text as it comes out of terminals, chats and editors, in each format: it is read as the clean
//! text is, or a message names the cause.

use cutaway_core::formats::{self, Format};
use cutaway_core::session::{Identify, Request, Session};
use cutaway_core::text::Lines;
use cutaway_core::workspace::{Encoding, Language};
use cutaway_core::{OpenError, analyze};

const SPIRV: &str = include_str!("../../../static/examples/aliased.spvasm");

/// Each starts with a comment.
const SAMPLES: [(Format, &str); 3] = [
    (Format::Llvm, include_str!("../../../static/examples/pick.ll")),
    (Format::Mlir, include_str!("../../../static/examples/stencil.mlir")),
    (Format::Spirv, SPIRV),
];

fn each_line(text: &str, change: impl Fn(usize, &str) -> String) -> String {
    (1..).zip(text.lines()).map(|(number, line)| change(number, line) + "\n").collect()
}

/// Each diagnostic, with its line.
fn said(text: &str) -> Vec<String> {
    let (diagnostics, lines) = (analyze(text).unwrap().diagnostics, Lines::new(text));
    let line = |offset| lines.position(offset).0;
    diagnostics
        .iter()
        .map(|it| format!("{}: {}: {}", line(it.span.start), it.severity, it.message))
        .collect()
}

#[test]
fn decoration_changes_nothing() {
    for (_, clean) in SAMPLES {
        for decorated in [
            format!("```ir\n{clean}```\n"),
            each_line(clean, |_, line| format!("\x1b[38;5;2m{line}\x1b(B\x1b[m")),
            clean.replace(" = ", "\u{a0}=\u{a0}").replace("  ", "\u{a0}\u{a0}"),
            each_line(clean, |_, line| format!("\u{feff}{line}\r")),
        ] {
            assert_eq!(analyze(decorated.as_str()), analyze(clean), "{decorated}");
        }
    }
}

#[test]
fn prose_around_spirv_assembly_is_passed_over() {
    for text in [
        format!("Hello\n```spirv\n{SPIRV}```\nThanks\n"),
        format!(
            "a.comp\n$ spirv-dis a.spv\n{SPIRV}error: line 3: ID '4[%4]' has not been defined\n$\n"
        ),
    ] {
        assert_eq!(analyze(text.as_str()), analyze(SPIRV), "{text}");
    }
    assert_eq!(
        said(&format!("Capability Int8\n{SPIRV}")),
        ["1: error: expected an instruction, found `Capability`"]
    );
}

#[test]
fn a_string_of_spirv_keeps_what_is_decoration_elsewhere() {
    let text = format!("%s = OpString \"a\u{a0}b\n```\nc\"\n{SPIRV}");
    let module = formats::open(text.clone().into()).unwrap();
    assert_eq!((module.text().as_str(), module.diagnostics()), (text.as_str(), &[][..]));
}

#[test]
fn misplaced_spirv_instructions_are_reported() {
    let function = |body| format!("%void = OpTypeVoid\n%f = OpFunction %void None %t\n{body}");
    assert_eq!(
        said(&function("OpNop\nOpReturn\nOpFunctionEnd")),
        ["3: warning: this comes before its function's first OpLabel, and is left out"]
    );
    assert_eq!(
        said(&function("%a = OpLabel\nOpReturn\nOpFunctionEnd\n%b = OpLabel\nOpReturn")),
        ["6: warning: this is outside any function, and is left out"]
    );
    assert_eq!(
        said(&function("%a = OpLabel\nOpReturn")),
        ["2: warning: this function has no OpFunctionEnd"]
    );
}

#[test]
fn mangled_text_is_known_for_what_it_is_and_the_cause_is_named() {
    for (format, clean) in SAMPLES {
        for (text, cause) in [
            (each_line(clean, |number, line| format!("{number:6}\t{line}")), "line numbers"),
            (each_line(clean, |number, line| format!("{number}:{line}")), "line numbers"),
            (each_line(clean, |number, line| format!("{number:3} | {line}")), "line numbers"),
            (each_line(clean, |_, line| format!("+{line}")), "a diff"),
            (each_line(clean, |_, line| format!("> {line}")), "a quotation"),
            (clean.chars().flat_map(|each| [each, '\0']).collect(), "UTF-16"),
            (clean.replace('\n', "\r") + "\n", "CR alone"),
            (serde_json::to_string(clean).unwrap(), "written as `\\n`"),
            (clean.replace('\n', " "), "one line"),
        ] {
            let said = said(&text);
            assert!(said.len() == 1 && said[0].contains(cause), "{said:?} of\n{text}");
            assert!(said[0].starts_with("1: error: no function was found"), "{said:?}");
            let language =
                Identify { text, encoding: Encoding::Utf8 }.answer(&mut Session::default());
            assert_eq!(language, Language::of_format(format));
        }
    }
}

#[test]
fn a_text_without_a_function_says_so() {
    for text in ["; a\n; b", "@g = global i8 0", "// a\n// b", "module {}", "OpCapability Shader"] {
        assert_eq!(said(text), ["1: warning: no function was found in this text"], "{text}");
    }
    assert!(
        said("// C\nint main() {}").last().unwrap().starts_with("1: error: no function was found")
    );
    for text in ["", " \n", "declare void @f()", "func.func private @f()"] {
        assert_eq!(said(text), [""; 0], "{text}");
    }
}

#[test]
fn text_in_no_format_is_not_taken_for_one() {
    let format = |text: &str| formats::open(text.into()).unwrap().format();
    for text in ["", "Hello", "int main() {}", "// C\nint main() {}"] {
        assert_eq!(format(text), Format::Unknown, "{text}");
    }
    assert_eq!(["@g = global i8 0", "module {}"].map(format), [Format::Llvm, Format::Mlir]);
}

#[test]
fn bytes_that_are_not_utf8_get_their_cause() {
    let cause = |bytes: &[u8]| formats::open(bytes.into()).err().unwrap().to_string();
    assert_eq!(
        cause(b"; a\n; \xfcber"),
        "line 2, column 3: the byte 0xFC is not UTF-8; save the text as UTF-8"
    );
    assert!(cause(b"\xff\xfe;\0").contains("is UTF-16"));
    assert!(cause(b"\xfe\xff\0;").contains("is UTF-16"));
    assert!(cause(b"ML\xefR\x0d").contains("MLIR bytecode"));
    assert!(cause(b"\x7fELF\0\xb0").contains("nor a binary"));
    assert_eq!(analyze(b"; \xfc"), Err(OpenError::NotText(2)));
}
