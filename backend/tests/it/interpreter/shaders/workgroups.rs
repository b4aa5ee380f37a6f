//! Buffers, built-in variables, `Workgroup` memory and subgroups.

use cutaway_core::workspace::{Input, Language};

use super::{contents, launch, with_glslang};
use crate::support::server::Server;

fn glsl(source: &str) -> [Vec<u8>; 2] {
    with_glslang(&format!("#version 450\n{source}"), "")
}

fn numbers(count: u32, each: impl Fn(u32) -> u32) -> Vec<f64> {
    (0..count).map(each).map(f64::from).collect()
}

#[test]
fn a_reduction_needs_its_barrier() {
    let source = include_str!("../../../../../static/examples/reduce.comp");
    let arguments = ["[0..64]", "[0]"];
    for module in with_glslang(source, "-g") {
        let ran = launch(&module, &arguments);
        assert_eq!((contents(&ran, 1), &*ran.stderr), (vec![63.0 * 32.0], ""));
    }
    for (barrier, fault) in
        [("", "A race in"), ("if (me < 32) barrier();", "Only 32 of 64 threads reach the barrier")]
    {
        for module in with_glslang(&source.replace("barrier();", barrier), "") {
            let ran = launch(&module, &arguments);
            assert!(ran.status == 1 && ran.stderr.contains(fault), "{}", ran.stderr);
        }
    }
}

#[test]
fn only_a_barrier_for_shared_memory_prevents_a_race_there() {
    for (barrier, races) in [
        ("GroupMemoryBarrierWithGroupSync();", false),
        ("AllMemoryBarrierWithGroupSync();", false),
        ("GroupMemoryBarrier(); DeviceMemoryBarrierWithGroupSync();", false),
        ("DeviceMemoryBarrierWithGroupSync();", true),
    ] {
        let hlsl = format!(
            "RWStructuredBuffer<uint> reversed;
             groupshared uint places[64];
             [numthreads(64, 1, 1)] void main(uint me : SV_GroupIndex) {{
               places[me] = me;
               {barrier}
               reversed[me] = places[63 - me];
             }}"
        );
        for module in with_glslang(&hlsl, "-D -e main") {
            let ran = launch(&module, &["[0; 64]"]);
            let found = (ran.status, ran.stderr.contains("A race in"));
            assert_eq!(found, (races.into(), races), "{barrier} {}", ran.stderr);
        }
    }
}

#[test]
fn a_tile_has_a_bank_conflict_until_it_is_padded() {
    for padding in [0, 1] {
        let source = format!(
            "layout(local_size_x = 32, local_size_y = 32) in;
             layout(constant_id = 0) const uint SIDE = 32;
             layout(binding = 0) buffer Grid {{ uint grid[]; }};
             shared uint tile[SIDE][SIDE + {padding}];
             void main() {{
               uvec3 me = gl_LocalInvocationID;
               tile[me.y][me.x] = grid[gl_LocalInvocationIndex];
               barrier();
               grid[me.y * gl_WorkGroupSize.x + me.x] = tile[me.x][me.y];
             }}"
        );
        for module in glsl(&source) {
            let ran = launch(&module, &["[0..1024]"]);
            assert_eq!(contents(&ran, 0), numbers(1024, |at| at % 32 * 32 + at / 32));
            let conflicts = ran.stderr.matches("32-way bank conflict").count();
            assert_eq!((conflicts, ran.stderr.lines().count()), (1 - padding, 1 - padding));
        }
    }
}

/// The same buffer is seen as plain floats, at the offsets that the layout's rules give.
#[test]
fn a_buffer_has_its_declared_layout() {
    let source = "
        struct Particle { vec3 place; float mass; vec2 speed; };
        layout(binding = 0) buffer Plain { float plain[]; };
        layout(binding = 0) buffer Typed { float head; layout(row_major) mat2x3 rows; mat2x3 columns; Particle particles[]; };
        layout(binding = 1) buffer Result { int count; float results[]; };
        layout(push_constant) uniform Given { int index; vec2 scale; };
        void main() {
          mat2x3 whole = rows;
          Particle one = particles[index];
          float all_of[] = {rows[1][2], whole[1].x, columns[1][2], one.mass, one.speed.y * scale.y, results.length()};
          for (int i = 0; i < all_of.length(); i++) results[i] = all_of[i];
          count = particles.length();
        }";
    for module in glsl(source) {
        let ran = launch(&module, &["f32[0..40]", "{0, [0; 6]}", "{1, [1, 10]}"]);
        assert_eq!(contents(&ran, 1), [3.0, 7.0, 3.0, 14.0, 27.0, 290.0, 6.0]);
        assert_eq!(launch(&module, &["", "", "{1, [1, 10]}"]).status, 0);
    }
}

#[test]
fn the_active_threads_of_a_subgroup_work_together() {
    /// What a thread gets, by its place in the workgroup and in its subgroup.
    type Expected = fn(u32, u32) -> u32;
    let cases: [(&str, Expected); 9] = [
        ("subgroupAdd(me)", |me, _| (me / 32 * 32..).take(32).filter(|it| it % 4 != 0).sum()),
        ("subgroupExclusiveAdd(1u)", |_, lane| lane - lane / 4 - 1),
        ("subgroupInclusiveMin(99 - me)", |me, _| 99 - me),
        ("subgroupClusteredMax(me, 8)", |me, _| me | 7),
        ("subgroupBallot(me % 2 == 0).x & 0xffff", |_, _| 0x4444),
        ("subgroupBallotInclusiveBitCount(subgroupBallot(true))", |_, lane| lane - lane / 4),
        ("subgroupBroadcastFirst(me) + subgroupShuffleXor(me, 4)", |me, lane| {
            me - lane + 1 + (me ^ 4)
        }),
        (
            "uint(subgroupElect()) + 2 * uint(subgroupAll(me > 9)) + 4 * uint(subgroupAny(me == 5))",
            |me, lane| u32::from(lane == 1) + if me < 32 { 4 } else { 2 },
        ),
        ("gl_SubgroupID * gl_SubgroupSize + gl_SubgroupInvocationID + gl_NumSubgroups", |me, _| {
            me + 2
        }),
    ];
    let extensions = ["arithmetic", "ballot", "clustered", "shuffle", "vote"]
        .map(|it| format!("#extension GL_KHR_shader_subgroup_{it} : enable\n"));
    for (expression, expected) in cases {
        let source = format!(
            "{}layout(local_size_x = 64) in;
             layout(binding = 0) buffer Out {{ uint results[]; }};
             void main() {{ uint me = gl_GlobalInvocationID.x; if (me % 4 != 0) results[me] = {expression}; }}",
            extensions.concat()
        );
        let [module, _] = glsl(&source);
        let expected = numbers(64, |me| if me % 4 == 0 { 0 } else { expected(me, me % 32) });
        assert_eq!(contents(&launch(&module, &["[0; 64]"]), 0), expected, "{expression}");
    }
}

#[test]
fn atomics_do_not_race() {
    let wgsl =
        Input::new(Language::Wgsl, include_str!("../../../../../static/examples/count.wgsl"), "");
    let by_naga = Server::start().compile(&wgsl).outputs[0].bytes().unwrap().into_owned();
    let hlsl = "
        [[vk::binding(0)]] StructuredBuffer<float> pixels;
        [[vk::binding(1)]] RWStructuredBuffer<uint> total;
        groupshared uint bright;
        [numthreads(64, 1, 1)] void main(uint3 id : SV_DispatchThreadID, uint me : SV_GroupIndex) {
          if (me == 0) bright = 0;
          GroupMemoryBarrierWithGroupSync();
          if (pixels[id.x] > 0.5) InterlockedAdd(bright, 1);
          GroupMemoryBarrierWithGroupSync();
          uint before;
          InterlockedCompareExchange(total[0], 100, 100 + bright, before);
        }";
    for module in with_glslang(hlsl, "-D -e main").into_iter().chain([by_naga]) {
        assert_eq!(contents(&launch(&module, &["[0.25, 0.75, 1, 2; 64]", "[100]"]), 1), [148.0]);
    }
}

#[test]
fn a_run_stops_where_it_goes_wrong() {
    let cases = [
        ("results[n + 4] = 1;", "at offset 32 of `results`, which has 16 bytes"),
        ("tile[0][n] = 1;", "there is no element at its index"),
        ("if (tile[1][1] > 0) results[0] = 1;", "undefined value"),
        ("imageStore(picture, ivec2(n), vec4(0));", "cannot run a value of the type `OpTypeImage`"),
    ];
    for (statement, reason) in cases {
        let [module, _] = glsl(&format!(
            "layout(binding = 0) buffer Out {{ int results[]; }};
             layout(binding = 1, rgba8) uniform image2D picture;
             shared int tile[4][4];
             void main() {{ int n = results.length(); {statement} }}"
        ));
        let ran = launch(&module, &["[0; 4]"]);
        assert!(ran.status == 1 && ran.stderr.contains(reason), "{}", ran.stderr);
    }
}
