//! The filtered listing against the assemblers, and its names against `llvm-cxxfilt`.

use cutaway_core::advice::Report;
use cutaway_core::formats::Module;
use cutaway_core::formats::assembly::{AssemblyModule, DEFERRED, Filters};
use cutaway_core::session::{Find, Open, Request, Session};
use cutaway_core::workspace::{Extra, Input, Language};
use serde_json::{Value, json};

use super::tool;
use crate::support::server::Server;

fn filtered(assembly: &str) -> String {
    let module = AssemblyModule::open(assembly.to_owned());
    let lines = module.listing(Filters::ALL);
    lines.iter().flat_map(|line| [line.span.of(module.text()), "\n"]).collect()
}

/// The bytes of each section of code or data that `assembler` makes of a text.
fn contents(assembler: &str, text: &str) -> Vec<String> {
    let folder = tempfile::tempdir().unwrap();
    let object = folder.path().join("a.o").display().to_string();
    tool(&format!("{assembler} -c -x assembler - -o {object}"), text);
    let dump = tool(&format!("llvm-objdump -s {object}"), "").stdout;
    let is_program = |section: &&str| {
        let starts = [
            ".text",
            ".rodata",
            ".rdata",
            ".data",
            ".sdata",
            ".gcc_except",
            ".note:",
            "__TEXT,__text",
            "__TEXT,__cstring",
        ];
        starts.iter().any(|start| section.starts_with(start))
    };
    let mut sections: Vec<String> =
        dump.split("Contents of section ").filter(is_program).map(Into::into).collect();
    sections.sort();
    sections
}

#[test]
fn a_filtered_listing_assembles_to_the_same_bytes() {
    let clang = [
        "x86_64-linux-gnu",
        "x86_64-apple-macos",
        "x86_64-pc-windows-msvc",
        "aarch64-linux-gnu",
        "aarch64-apple-macos",
        "riscv64-linux-gnu",
    ];
    let compilers = clang.map(|target| format!("clang --target={target}"));
    let mut cases = Vec::new();
    for compiler in compilers.iter().map(String::as_str).chain(["GCC"]) {
        cases.extend(
            ["flow.c", "unwind.cpp"]
                .map(|it| (compiler, format!("{compiler} -O2 -g -S -o - {it}"))),
        );
    }
    let amdgpu = "clang --target=amdgcn-amd-amdhsa -mcpu=gfx90a -nogpulib";
    cases.push((amdgpu, format!("{amdgpu} -O2 -g -S -o - flow.c")));
    cases.push((&compilers[0], format!("{} -O2 -g -masm=intel -S -o - flow.c", compilers[0])));
    let folder = env!("CARGO_TARGET_TMPDIR");
    cases.push((
        "clang",
        format!("rustc flow.rs --crate-type=lib -O -g --emit=asm=- --out-dir {folder}"),
    ));
    for (assembler, command) in cases {
        let whole = tool(&command, "").stdout;
        let listing = filtered(&whole);
        assert!(!listing.contains("debug_") && listing.len() < whole.len() / 2, "{command}");
        let expected = contents(assembler, &whole);
        assert!(!expected.is_empty(), "{command}");
        assert_eq!(contents(assembler, &listing), expected, "{command}");
    }
}

/// The lines that Compiler Explorer's API gives for some C++.
fn served(server: &Server, source: &str, flags: &str) -> Vec<String> {
    let path = format!("api/compiler/{}/compile", server.compiler("clang", Language::Cpp));
    let request = json!({"source": source, "options": {"userArguments": flags}}).to_string();
    let headers = [("accept", "application/json"), ("content-type", "application/json")];
    let answer: Value = server.send(&path, &headers, Some(&request)).json();
    let words = |line: &Value| {
        line["text"].as_str().unwrap().split_whitespace().collect::<Vec<_>>().join(" ")
    };
    answer["asm"].as_array().unwrap().iter().map(words).collect()
}

#[test]
fn the_api_keeps_what_emits_bytes_and_demangles_only_symbols() {
    let server = Server::start();
    for (source, flags, expected) in [
        (
            "namespace n { int v; } int *f() { return &n::v; }",
            "--target=x86_64-linux -fno-pic -masm=att",
            "movl $n::v, %eax",
        ),
        ("const char *f() { return \"_Z1gv\"; }", "", ".asciz \"_Z1gv\""),
        ("void f() { asm(\".inst 0xd503205f\"); }", "--target=aarch64-linux", ".inst 0xd503205f"),
        ("short s = 5;", "--target=riscv64-linux", ".half 5"),
        ("int z[3];", "--target=aarch64-apple-macos", ".zerofill __DATA,__common,_z,12,2"),
        ("int f(int) { return 1; }", "--target=x86_64-pc-windows-msvc", "int __cdecl f(int):"),
        ("int f() { return 1; }", "-flto", &format!("<{DEFERRED}>")),
    ] {
        let lines = served(&server, source, &format!("-O1 {flags}"));
        assert!(lines.len() < 12 && lines.iter().any(|it| it.starts_with(expected)), "{lines:#?}");
    }
}

#[test]
fn constrained_templates_are_named_as_llvm_cxxfilt_names_them() {
    let source = "template <class T> concept Wide = sizeof(T) > 2;
        template <Wide T> [[gnu::noinline]] T half(T v) { return v / 2; }
        template <class T> requires Wide<T> [[gnu::noinline]] T third(T v) { return v / 3; }
        template <auto N> [[gnu::noinline]] long times(long v) { return v * N; }
        long all(long v) { return half(v) + third(v) + times<5>(v); }";
    let (server, flags) = (Server::start(), "-O1 -std=c++20");
    let lines = served(&server, source, flags);
    let text = server.compile(&Input::new(Language::Cpp, source, flags)).outputs.remove(0).text;
    let mut session = Session::default();
    Open { text, ..Open::default() }.answer(&mut session).unwrap();
    let symbols =
        Vec::from_iter(session.module().unwrap().symbols().iter().map(|it| it.name.as_str()));
    let names = tool("llvm-cxxfilt", &symbols.join("\n")).stdout;
    assert!(names.contains("long half<long>(long)"), "{names}");
    let picked = Find(String::new()).answer(&mut session).entries;
    assert_eq!(
        Vec::from_iter(picked.iter().map(|it| it.label.as_str())),
        Vec::from_iter(names.lines())
    );
    for name in names.lines() {
        assert!(
            lines.iter().any(|line| line.starts_with(&format!("{name}:"))),
            "{name} in {lines:#?}"
        );
    }
}

#[test]
fn a_report_names_constrained_templates_too() {
    let source = "template <class T> concept Wide = sizeof(T) > 2;
        template <Wide T> [[gnu::noinline]] T half(T v) { return v / 2; }
        template <Wide T> T third(T v) { return v / 3; }
        void all(long *v, int n) { for (int i = 0; i < n; i++) v[i] = half(v[i]) + third(v[i]); }";
    let input = Input::new(Language::Cpp, source, "-O2 -std=c++20");
    let made = Server::start().compile(&Extra::named("advice ir").unwrap().request(&input));
    let report: Report = serde_json::from_str(&made.outputs.last().unwrap().text).unwrap();
    let mut said = Vec::from_iter(report.remarks.iter().map(|it| it.message.clone()));
    for answer in report.answers() {
        said.extend(answer.reasons.iter().chain([&answer.headline]).map(ToString::to_string));
    }
    let said = said.join("\n");
    assert!(said.contains("'third<…>' inlined") && said.contains("`half<…>`"), "{said}");
    assert!(!said.contains("_Z"), "{said}");
}
