//! Timelines, comparisons, device code, assembly and `cutaway passes`, with the real compilers.

use std::process::Command;

use cutaway_core::driver::printed::phases;
use cutaway_core::passes::{Replay, Timeline};
use cutaway_core::shader::OPTIMISE;
use cutaway_core::view::costs;
use cutaway_core::view::driver::{Run, real};
use cutaway_core::view::targets::{TARGETS, choose};
use cutaway_core::workspace::{Extra, File, Input, Language, Output, Workspace};

use crate::support::server::Server;
use crate::support::{finish, run};

const SCALE: &str = "void scale(int *out, const int *k, int n) {
  for (int i = 0; i < n; i++)
    out[i] *= *k;
}";

const VECTOR: &str = "#include <vector>
int sum(int n) {
  std::vector<int> v;
  for (int i = 0; i < n; i++) v.push_back(i);
  int s = 0;
  for (int x : v) s += x;
  return s;
}";

const KERNEL: &str = "__global__ void k(float *x) {\n  x[threadIdx.x] *= 2;\n}";

const LLVM: &str = "define i32 @f(i32 %x) {
  %p = alloca i32
  store i32 %x, ptr %p
  %v = load i32, ptr %p
  %w = mul i32 %v, 2
  ret i32 %w
}";

const MLIR: &str = "func.func @f(%x: f32) -> f32 {
  %a = arith.addf %x, %x : f32
  %b = arith.addf %x, %x : f32
  %c = arith.mulf %a, %b : f32
  return %c : f32
}";

fn extra(server: &Server, input: &Input, name: &str) -> Output {
    let mut made = server.compile(&Extra::named(name).unwrap().request(input));
    assert!(made.succeeded, "{made:?}");
    made.take_extras().remove(0)
}

fn timeline(server: &Server, input: &Input, name: &str) -> Timeline {
    serde_json::from_str(&extra(server, input, name).text).unwrap()
}

fn passes(timeline: &Timeline) -> Vec<&str> {
    timeline.steps.iter().map(|step| &*step.pass).collect()
}

#[test]
fn the_command_runs_the_tool_for_its_input() {
    let llvm = run(&["passes", "-", "--", "-passes=sroa,dce,instcombine"], LLVM);
    assert_eq!(llvm.stdout, "SROAPass\tf\nInstCombinePass\tf\n");
    let mlir = run(&["passes", "-", "--", "--cse", "--cse"], MLIR);
    assert_eq!(mlir.stdout, "CSE (cse)\t'builtin.module' operation\n");
    let refused = run(&["passes", "-", "--", "-xc"], "int f( {");
    assert!(refused.status == 1 && refused.stderr.contains("error: expected"), "{refused:?}");
}

#[test]
fn the_command_takes_spirv_as_text() {
    let module = "OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main \"main\"
OpExecutionMode %main LocalSize 1 1 1
%void = OpTypeVoid
%type = OpTypeFunction %void
%main = OpFunction %void None %type
%entry = OpLabel
OpBranch %exit
%exit = OpLabel
OpReturn
OpFunctionEnd";
    let listed = run(&["passes", "-", "--", "--ccp", "--merge-blocks"], module);
    assert_eq!(listed.stdout, "merge-blocks\t[module]\n", "{listed:?}");
}

#[test]
fn the_command_finds_headers_for_kernels_and_refuses_what_it_cannot_compile() {
    let folder = tempfile::tempdir().unwrap();
    let list = |name: &str| {
        let file = folder.path().join(name);
        std::fs::write(&file, KERNEL).unwrap();
        run(&["passes", file.to_str().unwrap(), "--", "-O1"], "")
    };
    for listed in [list("k.cu"), list("k.hip")] {
        assert!(listed.status == 0 && listed.stdout.contains("SROAPass\t_Z1kPf\n"), "{listed:?}");
        assert!(listed.stdout.contains("__device_stub__"), "{listed:?}");
    }
    for (name, cause) in [("k.comp", "compile it to SPIR-V"), ("k.text", "name its language")] {
        let refused = list(name);
        assert!(refused.status == 1 && refused.stderr.contains(cause), "{refused:?}");
    }
}

#[test]
fn each_snapshot_is_a_module_that_llvm_accepts() {
    let input = Input::new(Language::Cpp, VECTOR, "-O3");
    let mut replay = Replay::new(timeline(&Server::start(), &input, "passes ir _Z3sumi"));
    assert!(passes(&replay.timeline).contains(&"LoopVectorizePass"));
    for step in (0..replay.timeline.steps.len()).step_by(4) {
        let snapshot = replay.snapshot(step).unwrap();
        let verified = finish(Command::new("opt").arg("-disable-output"), snapshot.as_bytes());
        assert_eq!(verified.status, 0, "step {step}: {}", verified.stderr);
    }
}

#[test]
fn a_timeline_can_go_on_to_machine_code_and_then_has_the_spills() {
    let source = "float g(void); float f(float x) { return g() * x; }";
    let input = Input::new(Language::C, source, "-O1");
    let timeline = timeline(&Server::start(), &input, "machine-passes ir f");
    assert_eq!(Vec::from_iter(timeline.remarks.iter().map(|it| &*it.pass)), ["regalloc"]);
    assert!(!timeline.steps[0].machine && timeline.steps.last().unwrap().machine);
}

#[test]
fn every_kind_of_pipeline_has_a_timeline() {
    let rust = "#[unsafe(no_mangle)]\npub fn f(a: &[u32]) -> u32 { a.iter().sum() }";
    let server = Server::start();
    for (language, source, flags, name, pass) in [
        (Language::Cuda, KERNEL, "-O2 --offload-arch=sm_70", "passes ir:sm_70 _Z1kPf", "SROAPass"),
        (Language::Llvm, LLVM, "-passes=sroa", "passes ir f", "SROAPass"),
        (Language::Rust, rust, "-O", "passes ir f", "LoopVectorizePass"),
        (Language::Mlir, MLIR, "--cse", "passes ir f", "CSE (cse)"),
    ] {
        let timeline = timeline(&server, &Input::new(language, source, flags), name);
        let passes = passes(&timeline);
        assert!(passes[0].is_empty() && passes.contains(&pass), "{language:?}: {passes:?}");
    }
}

#[test]
fn only_the_steps_count_against_the_limit_on_output() {
    let source = format!("const char text[] = \"{}\";\n{SCALE}", "x".repeat(300_000));
    let input = Input::new(Language::C, source, "-O1");
    let timeline = timeline(&Server::with(&[("output_mb", "1")]), &input, "passes ir scale");
    assert!(passes(&timeline).contains(&"LoopRotatePass"));
    assert_eq!(timeline.cut_short, "");
}

#[test]
fn a_compiler_that_reaches_a_limit_leaves_its_steps_so_far() {
    let source =
        format!("{SCALE}\nvoid pad(void) {{ asm(\".rept 999999\\n.quad 1, 2\\n.endr\"); }}");
    let input = Input::new(Language::C, source, "-O1");
    let server = Server::with(&[("output_mb", "1")]);
    let timeline = timeline(&server, &input, "machine-passes ir scale");
    assert!(passes(&timeline).contains(&"LoopRotatePass"));
    assert!(timeline.cut_short.contains("limit"), "{}", timeline.cut_short);
}

#[test]
fn a_link_is_made_here_only_if_its_timeline_is() {
    let (server, input) = (Server::start(), Input::new(Language::C, SCALE, "-O1"));
    let made_here = |output: Output| {
        let mut compilation = server.compile(&input);
        compilation.outputs.push(output);
        let compilation = Some(compilation);
        server.share(&Workspace { compilation, ..Workspace::new(input.clone()) }).made_here
    };
    let real = extra(&server, &input, "passes ir scale");
    assert!(made_here(real.clone()));
    assert!(!made_here(Output { text: real.text.replace("SROA", "GVN"), ..real }));
}

#[test]
fn only_the_assembly_of_a_gpu_has_a_cost() {
    let server = Server::start();
    for target in TARGETS {
        let input = Input::new(Language::C, SCALE, choose("-O1", target.label));
        let raw = extra(&server, &input, "assembly ir").text;
        let is_gpu = ["PTX", "AMDGPU"].contains(&target.label);
        assert_eq!(costs::section(&raw, "scale").is_some(), is_gpu);
    }
}

#[test]
fn an_error_in_rust_has_its_place() {
    let input = Input::new(Language::Rust, "pub fn f() -> u32 {\n    nothing\n}", "");
    let error = Server::start().compile(&input).diagnostics.remove(0);
    assert_eq!(error.position.map(|at| (at.line, at.column)), Some((2, 5)));
}

#[test]
fn the_second_side_has_its_own_flags_device_and_source() {
    let mut input = Input::new(Language::Cuda, KERNEL, "-O1 --offload-arch=sm_70");
    input.files.push(File::new(File::variant_name("example.cu"), KERNEL.replace("*= 2", "*= 3")));
    let server = Server::start();
    let module = extra(&server, &input, "module ir:sm_70 -- -O1 --offload-arch=sm_80").text;
    assert!(module.contains("\"sm_80\"") && module.contains("3.000000e+00"), "{module}");
    assert!(extra(&server, &input, "module ir:sm_70").text.contains("2.000000e+00"));
}

#[test]
fn amdgpu_reports_its_spills() {
    let kernel = "__global__ __attribute__((amdgpu_num_vgpr(8))) void k(volatile float *x) {
      float kept[40];
      _Pragma(\"unroll\") for (int i = 0; i < 40; i++) kept[i] = x[i + threadIdx.x];
      _Pragma(\"unroll\") for (int i = 0; i < 40; i++) x[i] = kept[39 - i];
    }";
    let input = Input::new(Language::Hip, kernel, "-O2 --offload-arch=gfx900");
    let assembly = extra(&Server::start(), &input, "assembly ir:gfx900").text;
    let said = costs::section(&assembly, "_Z1kPVf").unwrap().to_string();
    let spilled =
        said.lines().find_map(|line| line.trim().strip_prefix("Vector registers spilled"));
    assert!(spilled.unwrap().trim().parse::<u32>().unwrap() > 0, "{said}");
}

#[test]
fn a_shown_command_runs_in_any_folder_and_names_none_of_the_servers() {
    let server = Server::start();
    let shader = "#version 450\nlayout(location = 0) out float y;\nvoid main() { y = 1.0; }";
    let mut optimised = Input::new(Language::Glsl, shader, "");
    optimised
        .options
        .extend([("stage", "frag"), (OPTIMISE, "-O")].map(|it| (it.0.into(), it.1.into())));
    let kernel = Input::new(Language::Cuda, KERNEL, "-O1");
    let headers = extra(&server, &kernel, "headers ir").text;
    let preprocessing = real::request(Input::new(Language::C, SCALE, "-c"), 1).encode();
    for (input, name) in [
        (Input::new(Language::Cpp, VECTOR, "-O1"), "ir"),
        (kernel, "ir"),
        (optimised, "ir"),
        (Input::new(Language::Mlir, MLIR, "--convert-to-llvm"), "ir:llvm"),
        (preprocessing, real::COMMAND),
    ] {
        let (made, folder) = (server.compile(&input), tempfile::tempdir().unwrap());
        let output = made.output(name).unwrap_or_else(|| panic!("{made:?}"));
        let line = if name == real::COMMAND { &output.text } else { &output.command };
        assert!(!line.contains(&toolchain()) && !output.text.contains(&toolchain()), "{line}");
        std::fs::write(folder.path().join(&input.files[0].name), &input.files[0].text).unwrap();
        let ran = finish(
            Command::new("sh").arg("-e").current_dir(&folder),
            (headers.clone() + line).as_bytes(),
        );
        assert_eq!(ran.status, 0, "{line}\n{}", ran.stderr);
    }
    let wrong =
        server.compile(&Input::new(Language::Cpp, "#include <vector>\nstd::vector<> v;", ""));
    assert!(wrong.log.contains("stl_vector.h") && !format!("{wrong:?}").contains(&toolchain()));
}

/// The folder that clang is installed in.
fn toolchain() -> String {
    let resources = finish(Command::new("clang").arg("-print-resource-dir"), b"").stdout;
    resources.split("lib/clang").next().unwrap().to_owned()
}

#[test]
fn two_hip_units_are_linked_as_relocatable_device_code() {
    let kernel = "__device__ float twice(float);\n__global__ void k(float *x) { *x = twice(*x); }";
    let mut input = Input::new(Language::Hip, kernel, "-O1 -fgpu-rdc --offload-arch=gfx90a");
    input.files.push(File::new("b.hip", "__device__ float twice(float x) { return 2 * x; }"));
    let server = Server::start();
    let made = server.compile(&input);
    assert!(made.output("ir:gfx90a@b.hip").unwrap().text.contains("define hidden"));
    assert!(!timeline(&server, &input, "passes ir:gfx90a@b.hip _Z5twicef").steps.is_empty());
    let run = Run::of_source(&input.flags, &input);
    let links_device_code = |line: String| line.contains("linker") && line.contains("gfx90a");
    let link = phases::each_line(&run.graph).position(links_device_code).unwrap();
    let checked = run.checked("clang", &made.output("phases").unwrap().text);
    assert_eq!(checked.origin.badge().1, "✓ same as clang");
    let linked = server.compile(&real::request(input, link));
    let code = &linked.output(real::OUTPUT).unwrap_or_else(|| panic!("{linked:?}")).text;
    assert!(code.contains("v_add_f32") && code.contains("<k(float*)>"), "{code}");
}

#[test]
fn a_plain_compile_starts_clang_once() {
    let (server, input) = (Server::start(), Input::new(Language::C, SCALE, "-O1"));
    assert_eq!(server.compile(&input).commands.len(), 1);
    assert!(extra(&server, &input, "phases ir").text.contains("0: input"));
}
