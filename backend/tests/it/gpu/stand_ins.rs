//! Our headers against the SDK's. Each row of a table becomes a kernel, which both compile.

use std::collections::BTreeMap;

use cutaway_core::workspace::{Input, Language};

use super::{PROGRAMS, SDK, assemble, cutaway_with, serve, with_sdk, without_sdk};
use crate::driver::outputs::check;
use crate::support::server::Server;

const INCLUDES: &str = "#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <math_constants.h>
namespace cg = cooperative_groups;
";

/// A table's rows, with each `{a|b}` multiplied out.
fn rows(table: &str) -> Vec<String> {
    fn expand(row: &str) -> Vec<String> {
        let Some((before, rest)) = row.split_once('{') else { return vec![row.to_owned()] };
        let (choices, after) = rest.split_once('}').unwrap();
        choices.split('|').flat_map(|choice| expand(&format!("{before}{choice}{after}"))).collect()
    }
    table
        .lines()
        .filter(|line| !line.is_empty() && !line.starts_with('#'))
        .flat_map(expand)
        .collect()
}

/// For each row a kernel `row_N`, which stores the expression with its own type.
fn kernels(rows: &[String]) -> String {
    let kernel = |(number, row): (usize, &String)| {
        let (parameters, expression) = row.split_once("=>").unwrap();
        let comma = if parameters.is_empty() { "" } else { "," };
        format!(
            "extern \"C\" __global__ void row_{number}({parameters}{comma} void *out) \
             {{ auto result = {expression}; *(decltype(result) *)out = result; }}\n"
        )
    };
    rows.iter().enumerate().map(kernel).collect()
}

/// How often each instruction is in a kernel.
type Counts = BTreeMap<String, usize>;

/// What is compared of an instruction, if anything.
type Essence = fn(&str) -> Option<String>;

/// The opcode and the constants. The numbers of registers and labels are arbitrary.
fn opcode_and_constants(instruction: &str) -> Option<String> {
    let words = instruction.split([' ', '\t', ',', '[', ']', '+']).filter(|word| !word.is_empty());
    let is_arbitrary = |word: &str| {
        word.contains(['%', '$'])
            && word.ends_with(|c: char| c.is_ascii_digit())
            && !word.contains("clock")
            || word.starts_with("__local_depot")
    };
    Some(Vec::from_iter(words.filter(|word| !is_arbitrary(word))).join(" "))
}

/// The opcode, if it works on floats, on memory or across lanes. The SDK moves 16-bit floats about
/// in its own way, and has some comparisons write a register (`set`) in place of a predicate.
fn floating_opcode(instruction: &str) -> Option<String> {
    let opcode = instruction.split_whitespace().next()?;
    let parts: Vec<_> = opcode.split('.').collect();
    let counts = ["f16", "f32", "f64", "ld.", "st.", "atom.", "shfl.", "call"];
    match parts[..] {
        ["set", relation, _, operands] => Some(format!("setp.{relation}.{operands}")),
        _ => counts.iter().any(|it| opcode.contains(it)).then(|| opcode.to_owned()),
    }
}

/// The instructions of each kernel, without those that fetch its parameters.
fn instructions(ptx: &str, essence: Essence) -> Vec<Counts> {
    let count = |kernel: &str| {
        let body = kernel.split_once("\n{").unwrap().1.split("// -- End function").next().unwrap();
        let code = body.lines().map(|line| line.split("//").next().unwrap().trim());
        let code = code.filter(|line| !line.starts_with(".loc") && !line.ends_with(':'));
        let code = Vec::from_iter(code).join(" ").replace(['{', '}'], " ");
        let is_work = |it: &&str| {
            !it.is_empty()
                && ![".", "ld.param", "cvta.to"].iter().any(|start| it.starts_with(start))
        };
        let mut counts = Counts::new();
        for instruction in code.split(';').map(str::trim).filter(is_work).filter_map(essence) {
            *counts.entry(instruction).or_default() += 1;
        }
        counts
    };
    ptx.split(".entry row_").skip(1).map(count).collect()
}

#[track_caller]
fn assert_same<T: PartialEq + std::fmt::Debug>(rows: &[String], ours: &[T], theirs: &[T]) {
    assert_eq!((ours.len(), theirs.len()), (rows.len(), rows.len()));
    let differences = (0..rows.len()).filter(|&at| ours[at] != theirs[at]);
    let report =
        |at: usize| format!("{}\n  ours {:?}\n  SDK  {:?}\n", rows[at], ours[at], theirs[at]);
    let report: String = differences.map(report).collect();
    assert!(report.is_empty(), "{report}");
}

/// Compiles a table with each set of flags, with the SDK and on `ours`, which gets `own_flags` too.
fn compare(table: &str, ours: &Server, own_flags: &str, each: &[&str], essence: Essence) {
    let (rows, theirs) = (rows(table), with_sdk());
    let source = INCLUDES.to_owned() + &kernels(&rows);
    for flags in each {
        let [ours, theirs] = [(ours, own_flags), (&theirs, "")].map(|(server, own_flags)| {
            let flags = format!("-O2 -g0 -w --offload-device-only {flags} {own_flags}");
            let answer = assemble(server, Language::Cuda, &source, &flags);
            instructions(&answer.outputs.last().unwrap().text, essence)
        });
        assert!(theirs.iter().all(|counts| counts.keys().any(|it| it.starts_with("st."))));
        assert_same(&rows, &ours, &theirs);
    }
}

#[test]
fn intrinsics_give_the_sdks_instructions() {
    let modes = ["--offload-arch=sm_80", "--offload-arch=sm_90 -fgpu-flush-denormals-to-zero"];
    compare(include_str!("instructions.txt"), &without_sdk(), "", &modes, opcode_and_constants);
}

#[test]
fn votes_and_shuffles_without_a_mask_give_the_sdks_instructions() {
    let gpus = ["--offload-arch=sm_52"];
    compare(include_str!("old_gpus.txt"), &without_sdk(), "", &gpus, opcode_and_constants);
}

/// Our headers only call libdevice. Linking it in shows that each call is the SDK's.
#[test]
fn maths_calls_what_the_sdk_calls() {
    let libdevice = SDK.join("nvvm/libdevice/libdevice.10.bc");
    let ours = serve(cutaway_with("".as_ref()).env("CUTAWAY_READABLE", format!("[{libdevice:?}]")));
    let link = format!("-Xclang -mlink-builtin-bitcode -Xclang {libdevice:?}");
    let modes = ["--offload-arch=sm_52", "--offload-arch=sm_80 -ffast-math"];
    compare(include_str!("library.txt"), &ours, &link, &modes, opcode_and_constants);
}

#[test]
fn sixteen_bit_floats_give_the_sdks_arithmetic() {
    let gpus = ["--offload-arch=sm_80", "--offload-arch=sm_90"];
    compare(include_str!("half.txt"), &without_sdk(), "", &gpus, floating_opcode);
}

#[test]
fn cuda_and_hip_give_the_sdks_values() {
    let rows = rows(include_str!("values.txt"));
    let stored = |server: &Server, language| {
        let answer =
            server.compile(&Input::new(language, kernels(&rows), "-O2 -w --offload-device-only"));
        assert!(answer.succeeded, "{}", answer.log);
        let stores = answer.outputs.last().unwrap().text.split("\n  store ").skip(1);
        Vec::from_iter(stores.map(|store| store.split(',').next().unwrap().to_owned()))
    };
    let (theirs, ours) = (stored(&with_sdk(), Language::Cuda), without_sdk());
    assert!(!theirs.iter().any(|value| value.contains('%')), "{theirs:?}");
    assert_same(&rows, &stored(&ours, Language::Cuda), &theirs);
    assert_same(&rows, &stored(&ours, Language::Hip), &theirs);
}

#[test]
fn whole_programs_compile_for_cuda_and_for_hip() {
    let server = without_sdk();
    for program in PROGRAMS {
        let hip = (program.replace("<cuda_", "<hip/hip_"))
            .replace("<cooperative", "<hip/hip_cooperative")
            .replace("cudaDeviceProp ", "hipDeviceProp_t ")
            .replace("__nv_", "__hip_")
            .replace("cuda", "hip");
        for (language, source, archs, instruction) in [
            (Language::Cuda, program, ["sm_52", "sm_80"], "shfl.sync"),
            (Language::Hip, &hip, ["gfx906", "gfx1100"], "ds_bpermute_b32"),
        ] {
            let flags = format!("-O1 --offload-arch={} --offload-arch={}", archs[0], archs[1]);
            let answer = assemble(&server, language, source, &flags);
            archs.iter().for_each(|arch| check(&answer, &format!("assembly:{arch}"), instruction));
            check(&answer, "assembly", "Malloc");
        }
    }
}

#[test]
fn hip_has_arithmetic_on_vectors_unless_the_program_has_its_own() {
    let source = "__device__ int2 operator+(const int2 &a, const int2 &b) { return {7, 7}; }
__global__ void __launch_bounds__(64, 2) k(float *number, int *whole) {
  HIP_DYNAMIC_SHARED(float, unused)
  float3 v = 10 - make_float3(1, 2, 3) * make_float3(2, 2, 3);
  v /= -2;
  *number = -v.z;
  *whole = (make_int2(1, 1) + make_int2(1, 1)).y;
}";
    let answer =
        without_sdk().compile(&Input::new(Language::Hip, source, "-O1 --offload-device-only"));
    assert!(answer.succeeded, "{}", answer.log);
    let ir = &answer.outputs.last().unwrap().text;
    for expected in ["store float 5.000000e-01", "store i32 7", r#""amdgpu-waves-per-eu"="2,"#] {
        assert!(ir.contains(expected), "{expected}: {ir}");
    }
}

#[test]
fn a_header_that_only_the_sdk_has_is_explained() {
    let said =
        without_sdk().compile(&Input::new(Language::Cuda, "#include <mma.h>", "")).diagnostics;
    assert!(said.iter().any(|it| it.message.contains("does not have the CUDA SDK")), "{said:?}");
}
