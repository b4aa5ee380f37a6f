//! A server that has the real CUDA SDK.

use std::fs;
use std::os::unix::fs::symlink;

use cutaway_core::passes::Timeline;
use cutaway_core::view::driver::real;
use cutaway_core::workspace::{Extra, Input, Language};

use super::{PROGRAMS, SDK, assemble, cutaway_with, serve, with_sdk};
use crate::driver::outputs::{action, check};
use crate::support::finish;

const LAUNCH: &str = "__global__ void grow(float *x) { x[threadIdx.x] = expf(*x); }
void start(float *x, cudaStream_t stream) { grow<<<2, 64, 0, stream>>>(x); }";

#[test]
fn a_launch_compiles_and_libdevice_is_inlined() {
    let (server, input) = (with_sdk(), Input::new(Language::Cuda, LAUNCH, "-O2"));
    let answer = server.compile(&input);
    assert!(answer.succeeded && answer.diagnostics.is_empty(), "{:#?}", answer.diagnostics);
    check(&answer, "ir", "@__cudaPushCallConfiguration");
    check(&answer, "ir:sm_52", "@llvm.nvvm.ex2.approx");
    assert!(!answer.output("ir:sm_52").unwrap().text.contains("@__nv_expf"));

    let extra = |name: &str| server.compile(&Extra::named(name).unwrap().request(&input));
    check(&extra("assembly ir:sm_52"), "assembly ir:sm_52", "// ptxas info    : Used");
    for name in ["passes ir:sm_52 _Z4growPf", "passes ir _Z5startPfP11CUstream_st"] {
        let made = extra(name);
        let output = made.output(name).unwrap_or_else(|| panic!("{made:?}"));
        let timeline: Timeline = serde_json::from_str(&output.text).unwrap();
        assert!(timeline.steps.len() > 1 && timeline.cut_short.is_empty(), "{name}");
    }
}

#[test]
fn whole_programs_compile() {
    let server = with_sdk();
    for program in PROGRAMS.into_iter().chain([include_str!("../../../../static/examples/k.cu")]) {
        let answer = assemble(&server, Language::Cuda, program, "-O1 --offload-arch=sm_80");
        check(&answer, "assembly", "cudaLaunchKernel");
        assert!(!answer.output("assembly:sm_80").unwrap().text.contains(" __nv_"));
    }
}

#[test]
fn the_drivers_actions_run_with_nvidias_tools() {
    let (server, input) = (with_sdk(), Input::new(Language::Cuda, LAUNCH, "-O1 -c"));
    for (words, expected) in [
        ("backend device", "ex2.approx"),
        ("assembler object device", ".text._Z4growPf"),
        ("assembler object host", ".nv_fatbin"),
    ] {
        let answer = action(&server, &input, words);
        check(&answer, real::OUTPUT, expected);
        assert!(answer.output(real::NOTE).is_none(), "{answer:?}");
    }
}

#[test]
fn nvidias_own_layout_is_found_too() {
    let folder = tempfile::tempdir().unwrap();
    let include = format!("targets/{}-linux/include", std::env::consts::ARCH);
    for (name, place) in [("bin", "bin"), ("nvvm", "nvvm"), ("include", &include)] {
        symlink(SDK.join(place), folder.path().join(name)).unwrap();
    }
    let answer = assemble(&serve(&mut cutaway_with(folder.path())), Language::Cuda, LAUNCH, "-O1");
    check(&answer, "assembly:sm_52", "ex2.approx");
}

#[test]
fn a_part_of_an_sdk_is_passed_over_and_the_doctor_says_what_it_lacks() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("include")).unwrap();
    fs::write(folder.path().join("include/cuda_runtime.h"), "").unwrap();
    let answer = assemble(&serve(&mut cutaway_with(folder.path())), Language::Cuda, LAUNCH, "-O1");
    check(&answer, "assembly:sm_52", "__nv_expf");
    let said = finish(cutaway_with(folder.path()).arg("doctor"), b"").stdout;
    assert!(said.contains("crt/host_defines.h, which is not there"), "{said}");
}
