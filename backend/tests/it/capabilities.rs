//! What the server says that it can do, against what it does when it is asked.

use std::collections::HashSet;
use std::process::Command;

use cutaway_core::advice::Report;
use cutaway_core::driver::printed::phases;
use cutaway_core::passes::Timeline;
use cutaway_core::protocol::{self, route};
use cutaway_core::shader::OPTIMISE;
use cutaway_core::view::driver::{Run, real};
use cutaway_core::workspace::{
    Capabilities, Compilation, CompileRequest, File, Input, Language, ModuleId, Output, OutputKind,
    ToolAnalysis, Want, Workspace,
};

use crate::support::finish;
use crate::support::server::Server;

// Each has a load that GVN cannot remove, so a compiler that writes remarks has one to write.
// GCC has one for a call that it cannot inline.
const C: &str = "int f(int *p, int *q) { int g(void), a = *p; *q = 1; a += *p; return a + g(); }";
const KERNEL: &str =
    "extern \"C\" __global__ void f(int *p, int *q) { int a = *p; *q = 1; p[1] = a + *p; }";
const RUST: &str = "#[unsafe(no_mangle)] pub unsafe fn f(p: *mut i32, q: *mut i32) -> i32 {
    unsafe { let a = *p; *q = 1; a ^ *p }
}";
const LLVM: &str = r#"define i32 @f(ptr %p, ptr %q) !dbg !3 {
  %a = load i32, ptr %p
  store i32 1, ptr %q
  %b = load i32, ptr %p, !dbg !4
  %unused = add i32 %a, 0
  %sum = add i32 %a, %b
  ret i32 %sum
}
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !1, emissionKind: LineTablesOnly)
!1 = !DIFile(filename: "a.c", directory: ".")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "f", file: !1, unit: !0, spFlags: DISPFlagDefinition)
!4 = !DILocation(line: 1, column: 2, scope: !3)
"#;
const MLIR: &str = "func.func @f(%x: f32) -> f32 {
  %a = arith.addf %x, %x : f32
  return %a : f32
}";
const GLSL: &str = "#version 450
layout(location = 0) out float y;
void main() { float x = 1.0; y = x; }";
const HLSL: &str = "float4 main() : SV_Target { float x = 1; return x; }";
const WGSL: &str = "@fragment fn main() -> @location(0) f32 { var x = 1.0; return x; }";
const OPENCL: &str = "kernel void f(global int *p) { int x = 1; *p = x; }";
const SPIRV: &str = r#"OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main"
OpExecutionMode %main LocalSize 1 1 1
OpName %main "main"
%void = OpTypeVoid
%signature = OpTypeFunction %void
%main = OpFunction %void None %signature
%entry = OpLabel
OpBranch %exit
%exit = OpLabel
OpReturn
OpFunctionEnd"#;

fn with_option(mut input: Input, key: &str, value: &str) -> Input {
    input.options.insert(key.into(), value.into());
    input
}

fn bitcode() -> Input {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.bc");
    let ran = finish(Command::new("llvm-as").arg("-o").arg(&path), LLVM.as_bytes());
    assert_eq!(ran.status, 0, "{}", ran.stderr);
    let file = File::from_bytes("a.bc", std::fs::read(path).unwrap());
    Input { files: vec![file], ..Input::new(Language::Llvm, "", "") }
}

/// Inputs for each family, with and without its pipeline, and the function that each has.
fn inputs() -> Vec<(Input, &'static str)> {
    let mut all = vec![
        (Input::new(Language::C, C, "-O2"), "f"),
        (Input::new(Language::Cpp, format!("extern \"C\" {C}"), "-O2"), "f"),
        (Input::new(Language::Cuda, KERNEL, "-O2 --offload-device-only"), "f"),
        (Input::new(Language::Hip, KERNEL, "-O2 --offload-device-only"), "f"),
        (Input::new(Language::Rust, RUST, "-O"), "f"),
        (Input::new(Language::Llvm, LLVM, "-passes=gvn"), "f"),
        (bitcode(), "f"),
        (Input::new(Language::Mlir, MLIR, "--convert-to-llvm"), "f"),
        (Input::new(Language::Mlir, MLIR, "--convert-func-to-llvm --mlir-to-llvmir"), "f"),
        (Input::new(Language::Mlir, MLIR.replace("-> f32", "-> i32"), "--cse"), "f"),
        (Input::new(Language::Spirv, SPIRV, "-O"), "main"),
        (Input::new(Language::Spirv, SPIRV, ""), "main"),
    ];
    for (language, source, function) in [
        (Language::Glsl, GLSL, "main"),
        (Language::Hlsl, HLSL, "main"),
        (Language::Wgsl, WGSL, "main"),
        (Language::OpenCl, OPENCL, "f"),
    ] {
        let input = Input::new(language, source, "");
        all.extend([(with_option(input.clone(), OPTIMISE, "-O"), function), (input, function)]);
    }
    all
}

/// The output that a request gives, unless it is refused with a reason.
fn ask(server: &Server, input: &Input, want: Want) -> Option<Output> {
    let request = CompileRequest::new(input.clone(), want);
    let made = server.compile(&request);
    let output = made.output(&request.output_name()).cloned();
    assert_eq!(made.succeeded, output.is_some(), "{made:?}");
    assert!(made.succeeded || !made.diagnostics.is_empty(), "{made:?}");
    output
}

/// What can be had for a module, found by asking for each thing.
fn tried(server: &Server, input: &Input, module: ModuleId, function: &str) -> Capabilities {
    let [timeline, machine_timeline] = [false, true].map(|machine| {
        let want = Want::Timeline { module: module.clone(), function: function.into(), machine };
        let timeline: Timeline = serde_json::from_str(&ask(server, input, want)?.text).unwrap();
        let last = timeline.steps.last().unwrap_or_else(|| panic!("no step: {module} {input:?}"));
        assert_eq!(last.machine, machine, "{module} of {input:?}");
        Some(timeline)
    });
    let report = ask(server, input, Want::Advice(module.clone()));
    let report = report.map(|output| serde_json::from_str::<Report>(&output.text).unwrap());
    let text = ask(server, input, Want::Module(module.clone())).map(|output| output.text);
    let assembly = ask(server, input, Want::Assembly(module));
    assert!(assembly.as_ref().is_none_or(|it| it.text.contains(function)), "{assembly:?}");
    Capabilities {
        timeline: timeline.is_some(),
        machine_timeline: machine_timeline.is_some(),
        assembly: assembly.is_some(),
        remarks: report.is_some_and(|report| !report.remarks.is_empty()),
        assembly_only: text.is_some_and(|text| text.starts_with("\t.file")),
    }
}

/// A compilation as the first release wrote it.
fn without_capabilities(compilation: &Compilation) -> Compilation {
    let mut json = serde_json::to_value(compilation).unwrap();
    for output in json["outputs"].as_array_mut().unwrap() {
        output.as_object_mut().unwrap().remove("capabilities").unwrap();
    }
    serde_json::from_value(json).unwrap()
}

/// The first release did not run `llc`.
fn without_llc(compilation: &Compilation, language: Language) -> Compilation {
    let mut compilation = compilation.clone();
    for output in &mut compilation.outputs {
        output.capabilities.assembly &= !matches!(language, Language::Llvm | Language::Mlir);
    }
    compilation
}

#[test]
fn what_is_offered_is_given_and_the_rest_is_refused() {
    let server = Server::with(&[("compile_seconds", "600")]);
    let listed: protocol::Server = server.get(route::SERVER).json();
    // The first of each program is the pinned one. The machine may have others, of any age.
    let mut programs = HashSet::new();
    let is_first = |compiler: &protocol::Compiler| {
        programs.insert(compiler.identity.name.split(' ').next().map(str::to_owned))
    };
    for compiler in listed.compilers.into_iter().filter(is_first) {
        let mut most = Capabilities::default();
        let taken = inputs().into_iter().filter(|it| compiler.languages.contains(&it.0.language));
        for (mut input, function) in taken {
            input.compiler = Some(compiler.identity.id.clone());
            let made = server.compile(&input);
            assert!(made.shown(None).is_some(), "{made:?}");
            // The first release had no compiler of this kind.
            if !compiler.capabilities.assembly_only {
                assert_eq!(without_capabilities(&made), without_llc(&made, input.language));
            }
            for output in made.outputs_of(OutputKind::Ir) {
                let found = tried(&server, &input, ModuleId::of(output), function);
                assert_eq!(output.capabilities, found, "{} of {input:?}", output.name);
                most = most | found;
            }
        }
        assert_eq!(compiler.capabilities, most, "{}", compiler.identity.id);
    }
}

#[test]
fn side_b_says_what_it_offers() {
    let (server, input) = (Server::start(), Input { flags: "-passes=gvn".into(), ..bitcode() });
    for (flags, has_timeline) in [("-passes=dce", true), ("", false)] {
        let name = format!("module ir -- {flags}");
        let made = server.compile(&with_option(input.clone(), "extra", &name));
        let module = made.output(&name).unwrap();
        assert_eq!(module.capabilities.timeline, has_timeline);
        assert_eq!(module.text.contains("%unused"), !has_timeline);
    }
}

#[test]
fn the_extras_of_an_actions_ir_are_those_of_its_side_and_unit() {
    let mut input = Input::new(Language::Hip, "", "-c -O2 --offload-arch=gfx90a");
    input.files.push(File::new("b.hip", KERNEL));
    let is_device_ir = |line: &String| line.contains("compiler") && line.contains("gfx90a");
    let lines = Vec::from_iter(phases::each_line(&Run::of_source(&input.flags, &input).graph));
    let action = lines.iter().rposition(is_device_ir).unwrap();
    let input = with_option(input, real::ACTION, &action.to_string());

    let server = Server::with(&[("compile_seconds", "600")]);
    let made = server.compile(&input);
    assert!(made.output("ir:gfx90a@b.hip").is_some(), "{made:?}");
    let output = made.output(real::OUTPUT).unwrap();
    assert_eq!(output.capabilities, tried(&server, &input, ModuleId::of(output), "f"));
    let assembly = ask(&server, &input, Want::Assembly(ModuleId::of(output))).unwrap();
    assert!(assembly.text.contains("s_endpgm"), "{}", assembly.text);
}

#[test]
fn a_tool_analysis_is_what_opt_prints() {
    let server = Server::start();
    for &analysis in ToolAnalysis::ALL.iter().filter(|it| it.tool().0 == "opt") {
        let mut opt = Command::new("opt");
        let edges =
            if analysis == ToolAnalysis::BlockFrequency { ",print<branch-prob>" } else { "" };
        opt.args([&format!("-passes=print<{}>{edges}", analysis.name()), "-disable-output"]);
        let expected = finish(&mut opt, LLVM.as_bytes()).stderr;
        assert!(expected.contains("for function"), "{expected}");
        for source in [LLVM.to_owned(), format!("\u{feff}{}", LLVM.replace('\n', "\r\n"))] {
            let input = Input::new(Language::Llvm, source, "");
            assert_eq!(ask(&server, &input, Want::Analysis(analysis)).unwrap().text, expected);
        }
    }
}

#[test]
fn what_a_compiler_cannot_do_is_named() {
    let server = Server::start();
    let [c, mlir] = [(Language::C, C), (Language::Mlir, MLIR)].map(|it| Input::new(it.0, it.1, ""));
    for (input, option, value, expected) in [
        (&c, "extra", "memoryssa ir", "clang makes no analysis `memoryssa`"),
        (&c, "extra", "assembly ir@b.c", "there is no module `ir@b.c`"),
        (&c, "extra", "assembly ir:sm_70", "there is no module `ir:sm_70`"),
        (&c, "extra", "module action", "there is no module `action`"),
        (&mlir, "extra", "module ir:llvm", "there is no module `ir:llvm`"),
        (&mlir, "extra", "phases ir", "mlir-opt makes no list of phases"),
        (&mlir, "extra", "headers ir", "mlir-opt makes no headers"),
        (&mlir, "output", "assembly", "mlir-opt makes no assembly"),
    ] {
        let made = server.compile(&with_option(input.clone(), option, value));
        assert!(!made.succeeded && made.outputs.is_empty(), "{made:?}");
        assert_eq!(made.diagnostics[0].message, expected);
    }
    let malformed = with_option(c, "extra", "passes ir");
    server.ask_to_compile(&malformed).assert_refused(400, "`passes MODULE FUNCTION`");
}

#[test]
fn a_link_without_capabilities_is_still_made_here() {
    let (server, input) = (Server::start(), Input::new(Language::C, C, "-O2"));
    let mut compilation = server.compile(&input);
    let other = format!("assembly ir -with {}", compilation.compiler.id);
    for name in ["passes ir f", "module ir -- -O1", &other] {
        compilation
            .outputs
            .extend(server.compile(&with_option(input.clone(), "extra", name)).outputs);
    }
    assert_eq!(compilation.outputs.len(), 4);
    let compilation = Some(without_capabilities(&compilation));
    assert!(server.share(&Workspace { compilation, ..Workspace::new(input) }).made_here);
}
