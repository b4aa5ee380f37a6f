//! Actions' real outputs, from a server with no vendor's SDK.

use cutaway_core::view::driver::{Run, real};
use cutaway_core::workspace::{Compilation, Input, Language, OutputKind};

use crate::gpu::without_sdk;
use crate::support::server::Server;

const KERNEL: &str = "__global__ void wave(float *x) { x[threadIdx.x] = sinf(*x); }";
const TARGET_REGION: &str = "void f(int *a) {\n#pragma omp target map(a[:9])\n  a[0] = 1;\n}";

/// Asks for the last action that clang prints with these words.
pub fn action(server: &Server, input: &Input, words: &str) -> Compilation {
    let graph = Run::of_source(&input.flags, input).graph;
    let lines: Vec<_> = cutaway_core::driver::printed::phases::each_line(&graph).collect();
    let matches = |line: &String| words.split(' ').all(|word| line.contains(word));
    server.compile(&real::request(input.clone(), lines.iter().rposition(matches).unwrap()))
}

#[track_caller]
pub fn check(answer: &Compilation, name: &str, expected: &str) {
    let text = answer.output(name).map_or("", |output| &output.text);
    assert!(text.contains(expected), "no `{expected}` in {name}: {text}\n{:?}", answer.diagnostics);
}

#[test]
fn each_model_shows_its_outputs_under_both_drivers() {
    let server = without_sdk();
    let old = "--no-offload-new-driver";
    for (language, flags, words, expected) in [
        (Language::Cuda, "", "preprocessor device", "wave(float *x)"),
        (Language::Cuda, "", "backend device", ".entry _Z4wavePf"),
        (Language::Cuda, old, "compiler device", "define dso_local ptx_kernel void @_Z4wavePf"),
        (Language::Hip, "", "backend device", "s_endpgm"),
        (Language::Hip, "", "linker hip-fatbin", "amdgcn-amd-amdhsa--gfx906"),
        (Language::Hip, "-fgpu-rdc", "bundler", "host-x86_64"),
        (Language::Hip, "--offload-new-driver", "linker-wrapper", ".hip_fatbin"),
        (Language::C, "-fopenmp --offload-arch=sm_80", "backend device", "__omp_offloading"),
        (Language::C, "-fopenmp --offload-arch=gfx90a", "packager", "gfx90a"),
    ] {
        let source = if language == Language::C { TARGET_REGION } else { KERNEL };
        let answer = action(&server, &Input::new(language, source, format!("-c {flags}")), words);
        check(&answer, real::OUTPUT, expected);
    }
}

#[test]
fn a_missing_tool_is_named_and_later_steps_still_work() {
    let server = without_sdk();
    let input = Input::new(
        Language::C,
        "int f(void) { return 1; }",
        "-c --target=nvptx64-nvidia-cuda -march=sm_80",
    );
    let is_installed = which("ptxas");
    let answer = action(&server, &input, "object");
    check(&answer, real::COMMAND, "ptxas");
    assert_eq!(answer.output(real::NOTE).is_none(), is_installed);
    assert_eq!(answer.output(real::OUTPUT).is_some(), is_installed);
    if !is_installed {
        check(&answer, real::NOTE, "cuda-nvcc-tools");
    }
    let host = action(&server, &Input::new(Language::Cuda, KERNEL, "-c"), "backend host");
    check(&host, real::OUTPUT, "__device_stub__wave");
}

fn which(program: &str) -> bool {
    std::env::split_paths(&std::env::var_os("PATH").unwrap()).any(|it| it.join(program).is_file())
}

#[test]
fn clang_answers_for_a_pasted_line_under_its_own_file_names() {
    let line = "ccache clang++ -c '../my dir/a.c' /elsewhere/k.cu @more.rsp";
    let answer = Server::start().compile(&Input::new(Language::Command, line, ""));
    let printed = &answer.outputs_of(OutputKind::Phases).next().unwrap().text;
    assert!(printed.contains("input, \"../my dir/a.c\", c++"), "{printed}");
    assert_eq!(Run::read(line).checked("clang", printed).origin.badge().1, "✓ same as clang");
}
