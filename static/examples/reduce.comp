#version 450
layout(local_size_x = 64) in;

layout(binding = 0) readonly buffer Input { float values[]; };
layout(binding = 1) buffer Output { float sums[]; };
shared float partial[64];

void main() {
  uint me = gl_LocalInvocationIndex;
  partial[me] = values[gl_GlobalInvocationID.x];
  for (uint step = 32; step > 0; step /= 2) {
    barrier();
    if (me < step)
      partial[me] += partial[me + step];
  }
  if (me == 0)
    sums[gl_WorkGroupID.x] = partial[0];
}
