@group(0) @binding(0) var<storage, read> pixels: array<f32>;
@group(0) @binding(1) var<storage, read_write> total: atomic<u32>;
var<workgroup> bright: atomic<u32>;

@compute @workgroup_size(64)
fn count(@builtin(global_invocation_id) id: vec3u,
         @builtin(local_invocation_index) me: u32) {
  if pixels[id.x] > 0.5 {
    atomicAdd(&bright, 1u);
  }
  workgroupBarrier();
  if me == 0 {
    atomicAdd(&total, atomicLoad(&bright));
  }
}
