//! The real rustc, on files as a newcomer writes them.

use std::process::Command;

use cutaway_core::session::{Open, Request, Session};
use cutaway_core::text::Severity;
use cutaway_core::workspace::{Compilation, Extra, Focus, Input, Language, OutputKind};

use crate::support::server::Server;
use crate::support::{finish, run};

const CUBE: &str = "pub fn cube(n: u64) -> u64 { n * n * n }";

const TALLY: &str = "#[derive(Clone, Debug, PartialEq)]
pub struct Word(String);
pub fn tally(words: &[Word]) -> usize {
    let mut lengths: Vec<_> = words.iter().map(|word| word.0.len()).collect();
    lengths.dedup();
    lengths.len()
}
pub fn another() {}";

const PROGRAM: &str = "fn main() {
    let odd: Vec<usize> = std::env::args().map(|word| word.len() | 1).collect();
    println!(\"{odd:?}\");
}";

fn rust(source: &str, flags: &str) -> Input {
    Input::new(Language::Rust, source, flags)
}

/// The function that the page opens on, and its symbol.
#[track_caller]
fn on_screen(input: &Input, compiled: &Compilation) -> (String, String) {
    assert!(compiled.succeeded, "{}", compiled.log);
    let open = Open::of(input, Some(compiled), &Focus::default()).unwrap();
    let place = open.answer(&mut Session::default()).unwrap().place;
    let function = place.unwrap_or_else(|| panic!("nothing is drawn of {input:?}")).function;
    (function.label, function.name)
}

#[test]
fn the_users_function_is_on_screen() {
    let server = Server::start();
    for (source, expected) in [
        (CUBE, "example::cube"),
        (TALLY, "example::tally"),
        (PROGRAM, "example::main"),
        ("pub fn b(n: u8) -> u8 { n / 2 }\npub fn a(n: u8) -> u8 { n >> 1 }", "example::b"),
        ("fn private(n: u8) -> u8 { n / 2 }", "example::private"),
        ("#[inline]\npub fn hinted(n: u8) -> u8 { n / 2 }", "example::hinted"),
        (&format!("{CUBE}\nfn main() {{}}"), "example::cube"),
        (&format!("#[no_mangle]\n{CUBE}"), "cube"),
        (&format!("#![crate_name = \"sums\"]\n#![crate_type = \"cdylib\"]\n{CUBE}"), "sums::cube"),
    ] {
        for flags in ["", "-O"] {
            let input = rust(source, flags);
            assert_eq!(on_screen(&input, &server.compile(&input)).0, expected, "{flags} {source}");
        }
    }
}

#[test]
fn a_renamed_function_does_not_give_way_to_a_librarys() {
    let server = Server::start();
    let (mut session, mut focus) = (Session::default(), Focus::default());
    for (source, expected) in [(CUBE, "example::cube"), (TALLY, "example::tally")] {
        let input = rust(source, "");
        let open = Open::of(&input, Some(&server.compile(&input)), &focus).unwrap();
        let opened = Open { revised: true, ..open }.answer(&mut session).unwrap();
        let function = opened.place.unwrap().function;
        assert_eq!(function.label, expected);
        focus.function = Some(function.name);
    }
}

/// Stable rustc emits `tally` by itself, since it is not small.
#[test]
fn our_flags_change_neither_the_code_nor_its_symbol() {
    let input = rust(TALLY, "-O");
    let ours = Server::start().compile(&input);
    let flags = "-O --crate-type=lib --crate-name=example --edition=2024 -Ccodegen-units=1 \
        -Cdebuginfo=line-tables-only --emit=llvm-ir -o - -";
    let bare = finish(Command::new("rustc").args(flags.split(' ')), TALLY.as_bytes()).stdout;
    let symbol = on_screen(&input, &ours).1;
    let region = |ir: &str| {
        let facts: serde_json::Value = run(&["facts", "-"], ir).stdout.parse().unwrap();
        let mut regions = facts["regions"].as_array().unwrap().iter();
        regions.find(|region| region["name"] == *symbol).unwrap().clone()
    };
    assert_eq!(region(&ours.outputs[0].text), region(&bare));
}

#[test]
fn each_edition_compiles_and_gives_only_its_own_errors() {
    let server = Server::start();
    let older = "extern \"C\" { fn rand() -> i32; }\npub fn f() -> i32 { let gen = unsafe { rand() }; gen }";
    let newer = "pub fn f(a: Option<u8>) -> u8 { if let Some(b) = a && b > 1 { b } else { 0 } }";
    for (source, refusing) in [(older, "--edition 2024"), (newer, "--edition=2021")] {
        assert!(server.compile(&rust(source, "")).succeeded, "{source}");
        assert!(!server.compile(&rust(source, refusing)).succeeded, "{source}");
        let mistaken = server.compile(&rust(&format!("{source}\nconst A: u8 = true;"), ""));
        let said = Vec::from_iter(mistaken.diagnostics.iter().map(|it| &it.message));
        assert_eq!(said, ["mismatched types: expected `u8`, found `bool`"]);
    }
}

#[test]
fn a_warning_with_a_code_is_listed_and_a_macros_error_is_at_its_call() {
    let server = Server::start();
    let listed = |source| {
        let compiled = server.compile(&rust(source, ""));
        assert!(compiled.log.contains("--> example.rs:2:"), "{}", compiled.log);
        let place = |it: cutaway_core::workspace::Message| {
            let at = it.position.unwrap();
            (it.severity, at.file, at.line)
        };
        Vec::from_iter(compiled.diagnostics.into_iter().map(place))
    };
    let on_line_2 = |severity| [(severity, "example.rs".to_owned(), 2)];
    assert_eq!(listed("pub unsafe fn f(p: *const u8) -> u8 {\n*p }"), on_line_2(Severity::Warning));
    assert_eq!(listed("pub fn f() {\nassert_eq!(1, \"one\") }"), on_line_2(Severity::Error));
}

#[test]
fn emit_gives_mir_as_text() {
    let server = Server::start();
    for flags in ["--emit=mir", "-O --emit mir"] {
        let compiled = server.compile(&rust(CUBE, flags));
        let mir = compiled.printed().unwrap();
        assert!(mir.kind == OutputKind::Text && mir.text.contains("fn cube(_1: u64) -> u64"));
    }
    let as_cargo = "--error-format=json --json=artifacts --emit=dep-info,metadata,link";
    let input = rust(CUBE, as_cargo);
    assert_eq!(on_screen(&input, &server.compile(&input)).0, "example::cube");
}

#[test]
fn what_is_on_screen_has_its_passes_and_its_assembly() {
    let server = Server::start();
    for source in [CUBE, "#[no_mangle] pub fn f(n: u8) -> u8 { n }", "fn main() { print!(\"a\") }"]
    {
        let input = rust(source, "-O");
        let symbol = on_screen(&input, &server.compile(&input)).1;
        for name in [format!("passes ir {symbol}"), "assembly ir".to_owned()] {
            let made = server.compile(&Extra::named(&name).unwrap().request(&input));
            assert!(made.succeeded && made.outputs[0].text.contains(&symbol), "{made:?}");
        }
        let file = server.path("a.rs");
        std::fs::write(&file, source).unwrap();
        let listed = run(&["passes", file.to_str().unwrap(), "--", "-O"], "");
        assert!(listed.stdout.contains(&symbol), "{listed:?}");
    }
}
