//! Actions' real outputs, from a server with no vendor's SDK.

use std::fs;

use cutaway_core::view::driver::{Run, real};
use cutaway_core::workspace::{Compilation, Input, Language, OutputKind};

use crate::support::cutaway;
use crate::support::server::Server;

const TEXTBOOK: &str = include_str!("textbook.cu");
const KERNEL: &str = "__global__ void wave(float *x) { x[threadIdx.x] = sinf(*x); }";
const TARGET_REGION: &str = "void f(int *a) {\n#pragma omp target map(a[:9])\n  a[0] = 1;\n}";

/// A server that finds `sdk` in place of CUDA's, and never ROCm.
fn server(sdk: &std::path::Path) -> Server {
    let mut command = cutaway();
    command.args(["serve", "--listen", "127.0.0.1:0"]).env("CUDA_PATH", sdk).env("ROCM_PATH", "");
    Server::launch(&mut command)
}

/// Asks for the last action that clang prints with these words.
fn action(server: &Server, input: &Input, words: &str) -> Compilation {
    let graph = Run::of_source(&input.flags, input).graph;
    let lines: Vec<_> = cutaway_core::driver::printed::phases::each_line(&graph).collect();
    let matches = |line: &String| words.split(' ').all(|word| line.contains(word));
    server.compile(&real::request(input.clone(), lines.iter().rposition(matches).unwrap()))
}

#[track_caller]
fn check(answer: &Compilation, name: &str, expected: &str) {
    let text = answer.output(name).map_or("", |output| &output.text);
    assert!(text.contains(expected), "no `{expected}` in {name}: {text}\n{:?}", answer.diagnostics);
}

#[test]
fn a_textbook_program_compiles_for_cuda_and_for_hip() {
    let server = server("".as_ref());
    let hip = TEXTBOOK
        .replace("cuda_runtime", "hip/hip_runtime")
        .replace("cudaDeviceProp ", "hipDeviceProp_t ");
    for (language, source, arch, instruction) in [
        (Language::Cuda, TEXTBOOK, "sm_80", "shfl.sync.down"),
        (Language::Hip, &hip.replace("cuda", "hip"), "gfx1100", "ds_bpermute_b32"),
    ] {
        let mut input = Input::new(language, source, format!("-O1 --offload-arch={arch}"));
        input.options.insert("output".into(), "assembly".into());
        let answer = server.compile(&input);
        assert!(answer.succeeded && answer.diagnostics.is_empty(), "{:?}", answer.diagnostics);
        check(&answer, &format!("assembly:{arch}"), instruction);
        check(&answer, "assembly", "Malloc");
    }
}

#[test]
fn each_model_shows_its_outputs_under_both_drivers() {
    let server = server("".as_ref());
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
    let server = server("".as_ref());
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
fn an_installed_sdk_takes_the_place_of_our_headers() {
    let sdk = tempfile::tempdir().unwrap();
    fs::create_dir(sdk.path().join("include")).unwrap();
    fs::write(sdk.path().join("include/cuda_runtime.h"), "").unwrap();
    let answer = server(sdk.path()).compile(&Input::new(Language::Cuda, KERNEL, ""));
    let command = answer.commands.last().unwrap();
    assert!(command.contains("--cuda-path=") && !command.contains("-nogpuinc"), "{command}");
}

#[test]
fn clang_answers_for_a_pasted_line_under_its_own_file_names() {
    let line = "ccache clang++ -c '../my dir/a.c' /elsewhere/k.cu @more.rsp";
    let answer = Server::start().compile(&Input::new(Language::Command, line, ""));
    let printed = &answer.outputs_of(OutputKind::Phases).next().unwrap().text;
    assert!(printed.contains("input, \"../my dir/a.c\", c++"), "{printed}");
    assert_eq!(Run::read(line).checked("clang", printed).origin.badge().1, "✓ same as clang");
}
