//! GCC as a compiler, and its loops' verdicts against `-fopt-info-vec` and the assembly.

use std::collections::BTreeSet;
use std::env::consts::ARCH;
use std::process::Command;

use cutaway_core::advice::{Report, SourceLoop, Verdict};
use cutaway_core::workspace::{
    CompileRequest, File, Input, Language, ModuleId, OutputKind, Position, Want,
};
use serde_json::{Value, json};

use crate::support::server::Server;
use crate::support::{finish, run};

const LOOPS: &str = include_str!("../loops/gcc.c");
const VECTORISING: &str = "-O3 -march=x86-64-v3";

/// Runs the pinned GCC by hand on some C, and gives its assembly and its notes.
fn by_hand(source: &str, flags: &str) -> [String; 2] {
    let mut gcc = Command::new(format!("{ARCH}-conda-linux-gnu-gcc"));
    gcc.args(flags.split(' ')).args(["-S", "-o", "-", "-x", "c", "-"]);
    let ran = finish(&mut gcc, source.as_bytes());
    assert_eq!(ran.status, 0, "{}", ran.stderr);
    [ran.stdout, ran.stderr]
}

fn input(server: &Server, language: Language, source: &str, flags: &str) -> Input {
    Input {
        compiler: Some(server.compiler("gcc", language)),
        ..Input::new(language, source, flags)
    }
}

fn report(server: &Server, input: Input) -> Report {
    let made = server.compile(&CompileRequest::new(input, Want::Advice(ModuleId::default())));
    assert!(made.succeeded, "{made:?}");
    serde_json::from_str(&made.outputs[0].text).unwrap()
}

fn line(source_loop: &SourceLoop) -> u32 {
    source_loop.answer.subject.position().unwrap().line
}

/// The instructions, and the labels that they jump to.
fn code(assembly: &str) -> Vec<&str> {
    let is_label =
        |line: &str| line.strip_prefix(".L").is_some_and(|it| it.starts_with(char::is_numeric));
    let is_instruction = |line: &str| line.starts_with('\t') && !line.starts_with("\t.");
    assembly.lines().filter(|line| is_label(line) || is_instruction(line)).collect()
}

fn function<'a>(assembly: &'a str, name: &str) -> Option<Vec<&'a str>> {
    Some(code(assembly.split_once(&format!("\n{name}:\n"))?.1.split_once("\t.size")?.0))
}

fn jumps_back(code: &[&str]) -> bool {
    code.iter().enumerate().any(|(place, line)| {
        let target = format!("{}:", line.rsplit('\t').next().unwrap());
        line.starts_with("\tj") && code[..place].contains(&&*target)
    })
}

#[test]
fn the_module_is_gccs_own_assembly_with_source_lines() {
    let server = Server::start();
    assert!(server.compile(&Input::new(Language::C, "", "")).compiler.id.starts_with("clang"));
    let made = server.compile(&input(&server, Language::C, LOOPS, VECTORISING));
    let module = made.shown(None).unwrap();
    assert_eq!(code(&module.text), code(&by_hand(LOOPS, VECTORISING)[0]));
    assert!(module.text.contains("\t.loc 1 9 ") && module.capabilities.assembly_only);
    assert!(!module.text.contains(&*server.path("").to_string_lossy()));
    assert!(
        run(&["doctor", "--database", "sqlite:///nowhere/links.db"], "")
            .stdout
            .contains("C, C++: gcc ")
    );
}

#[test]
fn each_unit_is_a_module_and_other_output_is_text() {
    let server = Server::start();
    let source = "#include <vector>\nint first(std::vector<int> &v) { return v.at(0); }";
    let mut both = input(&server, Language::Cpp, source, "-O2");
    both.files.push(File::new("b.c", "int second(int new) { return new; }"));
    let made = server.compile(&both);
    assert!(made.output("ir").unwrap().text.contains("_Z5firstRSt6vectorIiSaIiEE:"), "{made:?}");
    assert!(made.output("ir@b.c").unwrap().text.contains("\nsecond:"));
    for (flags, kinds) in [("-E", &[OutputKind::Text][..]), ("-fsyntax-only", &[])] {
        let made = server.compile(&input(&server, Language::C, "int x;", flags));
        assert_eq!(Vec::from_iter(made.outputs.iter().map(|it| it.kind)), kinds, "{made:?}");
    }
}

#[test]
fn a_diagnostics_column_counts_bytes() {
    let server = Server::start();
    for source in ["\tchar *s = \"é\" + missing;\r\n", "\u{feff}int n = missing;"] {
        let made =
            server.compile(&input(&server, Language::C, source, "-fdiagnostics-color=always"));
        let column = source.find("missing").unwrap() as u32 + 1;
        let expected = Position { file: "example.c".into(), line: 1, column };
        assert!(!made.succeeded && made.diagnostics[0].position == Some(expected), "{made:?}");
    }
}

#[test]
fn compiler_explorers_api_gives_either_syntax() {
    let server = Server::start();
    let path = format!("api/compiler/c_{}/compile", server.compiler("gcc", Language::C));
    let headers = [("accept", "application/json"), ("content-type", "application/json")];
    for (intel, expected) in [(true, ["imul", "edi,", "edi"]), (false, ["imull", "%edi,", "%edi"])]
    {
        let options = json!({"userArguments": "-O2", "filters": {"intel": intel}});
        let request = json!({"source": "int f(int n) {\n  return n * n;\n}", "options": options});
        let answer: Value = server.send(&path, &headers, Some(&request.to_string())).json();
        let is_meant =
            |line: &&Value| line["text"].as_str().unwrap().split_whitespace().eq(expected);
        let found = answer["asm"].as_array().unwrap().iter().find(is_meant);
        assert_eq!(found.map(|line| &line["source"]["line"]), Some(&json!(2)), "{answer}");
    }
}

#[test]
fn each_loop_has_the_verdict_that_is_written_beside_it() {
    let server = Server::start();
    let lines = LOOPS.lines().zip(1..).skip(2);
    let expected =
        Vec::from_iter(lines.filter_map(|(text, line)| Some((line, text.split_once("// ")?.1))));
    for source in
        [LOOPS.to_owned(), format!("\u{feff}{}", LOOPS.replace('\n', "\r\n").replace("  ", "\t"))]
    {
        let report = report(&server, input(&server, Language::C, &source, VECTORISING));
        assert_eq!((report.loops.len(), &report.caveats[..]), (expected.len(), &[][..]));
        for (found, &(expected_line, note)) in report.loops.iter().zip(&expected) {
            let (label, words) = note.split_once(": ").unwrap();
            assert_eq!((line(found), &*found.verdict.label()), (expected_line, label), "{found:?}");
            assert!(found.answer.headline.to_string().contains(words), "{found:?}");
            assert!(!found.answer.has_candidates);
        }
    }
}

#[test]
fn the_verdicts_agree_with_gccs_notes_and_with_its_assembly() {
    let server = Server::start();
    for flags in ["-O0", "-O1", "-O2", "-Os", "-O3", VECTORISING, "-O3 -ffast-math -march=znver4"] {
        let [assembly, notes] = by_hand(LOOPS, &format!("{flags} -fopt-info-vec"));
        let notes = Vec::from_iter(
            notes.lines().filter(|note| note.contains("optimized: loop vectorized")),
        );
        let line_of = |note: &str| note.split(':').nth(1).unwrap().parse::<u32>().unwrap();
        let report = report(&server, input(&server, Language::C, LOOPS, flags));
        let vectorized = report.loops.iter().filter(|it| it.verdict.is_vectorized());
        assert_eq!(
            BTreeSet::from_iter(vectorized.map(line)),
            notes.iter().map(|it| line_of(it)).collect()
        );

        for found in &report.loops {
            let (code, context) =
                (function(&assembly, &found.answer.function), format!("{flags}: {found:?}"));
            match &found.verdict {
                Verdict::NotCompiled => assert_eq!(code, None, "{context}"),
                Verdict::Scalar | Verdict::Outer => {
                    assert!(jumps_back(&code.unwrap()), "{context}")
                }
                Verdict::Vectorized { width, .. } => {
                    let note = notes.iter().find(|note| line_of(note) == line(found)).unwrap();
                    assert!(note.ends_with(&format!("unroll factor {width}")), "{context}");
                    let registers = [("16 byte", "%xmm"), ("32 byte", "%ymm"), ("64 byte", "%zmm")];
                    let (_, register) = registers.iter().find(|it| note.contains(it.0)).unwrap();
                    assert!(code.unwrap().concat().contains(register), "{context}");
                }
                Verdict::Call(callee) => {
                    let code = code.unwrap().concat();
                    let code = code.replace("rep stos", "memset").replace("rep movs", "memcpy");
                    assert!(code.contains(callee), "{context}")
                }
                _ => assert!(!jumps_back(&code.unwrap()), "{context}"),
            }
        }
    }
}

#[test]
fn the_reason_is_that_for_the_preferred_vectors() {
    let server = Server::start();
    let report = report(&server, input(&server, Language::C, LOOPS, "-O2 -fopt-info-vec-missed"));
    let add = &report.loops[0];
    assert_eq!(
        add.answer.summary.to_string(),
        "It would need a check that its arrays do not overlap"
    );
    assert_eq!(report.remarks[add.remarks[0]].message, "would need a runtime alias check");
    // That is the whole obstacle, since a cost model that allows the check lets it through.
    let [_, notes] = by_hand(LOOPS, "-O2 -fvect-cost-model=cheap -fopt-info-vec");
    assert!(notes.contains(&format!(":{}:", line(add))), "{notes}");
}

#[test]
fn the_source_is_parsed_as_gcc_reads_it_or_the_report_says_that_it_is_not() {
    let server = Server::start();
    // Only in C23, which is GCC's default and not clang's, is `bool` a keyword.
    let source = "void fill(bool *all) {\n  for (int i = 0; i < SIZE; i++) all[i] ^= true;\n}";
    let whole = report(
        &server,
        input(&server, Language::C, source, "-O1 -D SIZE=999 -g0 -gno-column-info"),
    );
    let verdicts = Vec::from_iter(whole.loops.iter().map(|it| &it.verdict));
    assert_eq!((verdicts, whole.caveats), (vec![&Verdict::Scalar], vec![]));

    let nested =
        "int outer(int n) { int inner(void) { while (n % 7) n *= 3; return n; } return inner(); }";
    let partial = report(&server, input(&server, Language::C, nested, "-O1"));
    assert!(partial.caveats[0].to_string().starts_with("Loops may be missing"), "{partial:?}");
}

#[test]
fn templates_ranges_and_a_librarys_loops_have_rows() {
    let source = "#include <numeric>
#include <vector>
template <class T> void halve(T *values, int n) { for (int i = 0; i < n; i++) values[i] /= 2; }
void halve_floats(float *values, int n) { halve(values, n); }
struct Samples { std::vector<double> all; void shift(double by); };
void Samples::shift(double by) { for (double &each : all) each += by; }
int sum(const std::vector<int> &all) { return std::accumulate(all.begin(), all.end(), 0); }";
    let server = Server::with(&[("compile_seconds", "600")]);
    let report = report(&server, input(&server, Language::Cpp, source, VECTORISING));
    let row =
        |it: &SourceLoop| format!("{}:{} {}", it.answer.function, line(it), it.verdict.label());
    let expected = ["halve:3 8 wide", "Samples::shift:6 4 wide", "sum:7 8 wide"];
    assert_eq!(Vec::from_iter(report.loops.iter().map(row)), expected);
    assert_eq!(report.loops[0].hosts, ["_Z12halve_floatsPfi"]);
}
