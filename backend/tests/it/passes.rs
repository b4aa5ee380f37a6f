//! Timelines, assembly and `cutaway passes`, with the real compilers.

use std::process::Command;

use cutaway_core::passes::{Replay, Timeline};
use cutaway_core::view::assembly::Assembly;
use cutaway_core::view::targets::{TARGETS, choose};
use cutaway_core::workspace::{Extra, Input, Language, Output, Workspace};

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
fn the_command_lists_the_runs_that_clang_does() {
    let flags = ["-O3", "-x", "c++"];
    let mut clang = Command::new("clang");
    clang.args(flags).args(["-S", "-emit-llvm", "-mllvm", "-print-changed=quiet", "-o", "-", "-"]);
    let log = finish(&mut clang, VECTOR.as_bytes()).stderr;
    let runs =
        log.lines().filter_map(|it| it.strip_prefix("*** IR Dump After ")?.strip_suffix(" ***"));
    let expected: String = runs.map(|run| run.replacen(" on ", "\t", 1) + "\n").collect();
    assert!(expected.contains("LoopVectorizePass\t_Z3sumi"));
    assert_eq!(run(&[&["passes", "-", "--"], &flags[..]].concat(), VECTOR).stdout, expected);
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
fn a_timeline_has_remarks_and_can_go_on_to_machine_code() {
    let input = Input::new(Language::C, SCALE, "-O1");
    let timeline = timeline(&Server::start(), &input, "machine-passes ir scale");
    let licm = timeline.remarks.iter().find(|remark| remark.pass == "licm").unwrap();
    assert_eq!((&*licm.kind, licm.line, licm.column), ("Missed", 3, 15));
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
fn dumps_past_the_limit_give_what_fitted() {
    let source = format!("const char text[] = \"{}\";\n{SCALE}", "x".repeat(300_000));
    let input = Input::new(Language::C, source, "-O1");
    let timeline = timeline(&Server::with(&[("output_mb", "1")]), &input, "passes ir scale");
    assert!(passes(&timeline).contains(&"SROAPass"));
    assert!(timeline.cut_short.contains("limit of 2 MB"), "{}", timeline.cut_short);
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
fn each_target_gives_assembly_that_is_linked_to_the_source() {
    let server = Server::start();
    for target in TARGETS {
        let input = Input::new(Language::C, SCALE, choose("-O1", target.label));
        let listing = Assembly::read(&extra(&server, &input, "assembly ir").text, "example.c");
        let lines: Vec<_> = listing.text.lines().collect();
        let multiplies = |&line: &u32| lines[line as usize - 1].contains("mul");
        assert!(listing.lines_from(&[3]).iter().any(multiplies), "{}", listing.text);
        assert!(![".cfi", ".loc\t", "debug"].iter().any(|it| listing.text.contains(it)));
        assert_eq!(listing.costs("scale").is_some(), target.label == "AMDGPU");
    }
}

#[test]
fn an_error_in_rust_has_its_place() {
    let input = Input::new(Language::Rust, "pub fn f() -> u32 {\n    nothing\n}", "");
    let error = Server::start().compile(&input).diagnostics.remove(0);
    assert_eq!(error.position.map(|at| (at.line, at.column)), Some((2, 5)));
}
