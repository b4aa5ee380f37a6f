//! Shaders as the real glslang compiles them, each with the answer that its source calls for.

use std::fs;

use super::pipe;
use crate::support::run;

/// A shader's SPIR-V with its lines, unoptimised but for the `spirv-opt` passes.
pub fn compile(source: &str, flags: &str, passes: Option<&str>) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    let [input, output] = ["shader", "shader.spv"].map(|name| folder.path().join(name));
    fs::write(&input, source).unwrap();
    let (input, path) = (input.display(), output.display());
    pipe("glslang", &format!("-V -g -Od --target-env vulkan1.3 {flags} {input} -o {path}"), "");
    if let Some(passes) = passes {
        pipe("spirv-opt", &format!("{passes} {path} -o {path}"), "");
    }
    fs::read(output).unwrap()
}

/// What `cutaway explain` says of the last instruction whose text has `asked`.
fn explain(binary: &[u8], asked: &str) -> String {
    let listing = run(&["disassemble", "-"], binary).stdout;
    let is_asked = |(line, _): &(&str, u32)| line.contains(asked) && !line.contains("OpSource");
    let (_, number) = listing.lines().zip(1..).filter(is_asked).last().unwrap();
    run(&["explain", &format!("-:{number}")], &listing).stdout
}

/// Checks the kinds of the findings, and a part of the reason for them.
#[track_caller]
fn assert_answer(said: &str, kinds: &[&str], because: &str) {
    let findings = said.split_once("Depends on").unwrap().1.split_once("The nearest").unwrap().0;
    let badges =
        findings.lines().filter_map(|line| line.trim().strip_prefix('[')?.split(']').next());
    assert_eq!(Vec::from_iter(badges), kinds, "{said}");
    assert!(said.contains(because), "{said}");
}

/// A compute shader, in which the last `asked` is asked about.
#[track_caller]
fn check(source: &str, asked: &str, kinds: &[&str], because: &str) {
    let binary = compile(&format!("#version 450\n{source}"), "-S comp", None);
    assert_answer(&explain(&binary, asked), kinds, because);
}

#[test]
fn two_blocks_on_one_binding_are_one_buffer() {
    let source = |second| {
        format!(
            "layout(set = 1, binding = 2) buffer Words {{ uint words[]; }};
             layout(set = 1, binding = {second}) buffer Reals {{ float reals[]; }};
             void main() {{ words[3] = 1u; reals[3] = 2.0; uint seen = words[3]; }}"
        )
    };
    check(&source(2), "OpLoad %uint", &["Clobber"], "bound at set 1, binding 2");
    check(&source(3), "OpLoad %uint", &["Def"], "only if both are `Aliased`");
}

#[test]
fn a_read_only_block_changes_through_another_on_its_binding() {
    let source = "layout(binding = 0) readonly buffer In { int given; };
        layout(binding = 0) buffer Out { int result; };
        void main() { result = 1; int seen = given; }";
    check(source, "OpLoad %int", &["Clobber"], "bound at set 0, binding 0");
}

#[test]
fn two_images_on_one_binding_are_one_image() {
    let source = "layout(binding = 4, r32i) uniform readonly iimage2D from;
        layout(binding = 4, r32i) uniform writeonly iimage2D to;
        void main() { imageStore(to, ivec2(0), ivec4(1)); ivec4 seen = imageLoad(from, ivec2(0)); }";
    check(source, "OpImageRead", &["Clobber"], "bound at set 0, binding 4");
}

#[test]
fn elements_of_a_descriptor_array_may_be_one_buffer() {
    let source = |middle| {
        format!(
            "layout(binding = 0) buffer Cell {{ int low; int high; }} cells[4];
             void main() {{ cells[2].low = 1; {middle} = 2; int seen = cells[2].low; }}"
        )
    };
    for other in ["cells[3].low", "cells[3].high"] {
        check(&source(other), "OpLoad %int", &["Clobber"], "is an array of descriptors");
    }
    check(&source("cells[2].high"), "OpLoad %int", &["Def"], "4 bytes apart");
}

#[test]
fn a_call_is_repeated_only_if_what_it_reads_stays() {
    let source = |qualifier, extra| {
        format!(
            "#extension GL_ARB_shader_clock : enable
             #extension GL_KHR_shader_subgroup_arithmetic : enable
             layout(binding = 0) buffer Status {{ {qualifier} uint ready; }};
             void main();
             uint inner() {{ return ready + {extra}; }}
             uint poll() {{ return inner(); }}
             void main() {{ uint change = poll() - poll(); }}"
        )
    };
    let asked = "OpFunctionCall %uint %poll";
    check(&source("", "1u"), asked, &["Def"], "can be reused");
    check(&source("volatile", "1u"), asked, &["Clobber"], "a volatile access keeps its place");
    for (qualifier, extra) in
        [("coherent", "1u"), ("", "clock2x32ARB().x"), ("", "subgroupAdd(1u)")]
    {
        check(&source(qualifier, extra), asked, &["Clobber"], "may give another result");
    }
}

#[test]
fn a_volatile_image_is_read_again_through_a_call() {
    let source = |qualifier| {
        format!(
            "layout(binding = 0, r32i) uniform {qualifier} iimage2D flags;
             int look() {{ return imageLoad(flags, ivec2(0)).x; }}
             void main() {{ int change = look() - look(); }}"
        )
    };
    check(&source(""), "OpFunctionCall", &["Def"], "can be reused");
    check(&source("volatile"), "OpFunctionCall", &["Clobber"], "a volatile access keeps its place");
}

#[test]
fn a_coherent_load_may_see_another_invocations_write() {
    let source = "layout(binding = 0) coherent buffer Lock { int owner; };
        void main() { owner = 1; while (owner == 1) {} }";
    check(source, "OpLoad %int", &["Clobber", "Clobber"], "[Stays] it is coherent");
}

#[test]
fn a_store_of_one_component_does_not_define_the_vector() {
    let source = "void main() { ivec2 pair = ivec2(1); pair.x = 2; ivec2 seen = pair; }";
    check(source, "OpLoad %v2int", &["Clobber"], "writes part of it");
}

#[test]
fn a_read_of_an_image_is_its_own_def_only_with_the_same_operands() {
    let said = |read: &str, asked| {
        let source = format!(
            "#version 450
             layout(binding = 0) uniform sampler2D picture;
             layout(location = 0) out vec4 total;
             void main() {{ vec4 sum; for (int k = 0; k < 5; k++) sum += {read}; total = sum; }}"
        );
        let passes = "--ssa-rewrite --loop-invariant-code-motion";
        [None, Some(passes)].map(|passes| explain(&compile(&source, "-S frag", passes), asked))
    };
    for (read, asked) in [
        ("texture(picture, vec2(k))", "OpImageSample"),
        ("textureLod(picture, vec2(0), k)", "OpImageSample"),
        ("texelFetch(picture, ivec2(0), k)", "OpImageFetch"),
        ("textureGatherOffset(picture, vec2(0), ivec2(k))", "OpImageGather"),
    ] {
        for said in said(read, asked) {
            assert_answer(&said, &["Caller"], "its operands may have had other values");
        }
    }
}

#[test]
fn an_indexed_load_below_the_entry_block_finds_its_barrier() {
    let source = "RWStructuredBuffer<int> results;
        groupshared float tile[32];
        [numthreads(32, 1, 1)] void main(uint lane : SV_GroupIndex) {
            tile[lane] = 1.5;
            GroupMemoryBarrierWithGroupSync();
            if (lane > 0) results[lane] = int(tile[lane - 1]);
        }";
    let said = explain(&compile(source, "-D -e main -S comp", None), "OpLoad %float");
    assert_answer(&said, &["Clobber"], "[Clobber] `OpControlBarrier");
}

#[test]
fn a_buffer_that_is_passed_may_also_be_named() {
    let source = "RWStructuredBuffer<int> counts : register(u1);
        int bump(RWStructuredBuffer<int> given) { given[0] = 1; counts[0] = 2; return given[0]; }
        [numthreads(1, 1, 1)] void main() { bump(counts); }";
    let said = explain(&compile(source, "-D -e main -S comp", None), "OpLoad %int");
    assert_answer(&said, &["Clobber"], "`%counts` and `%given` both stand for");
}
