// Cooperative groups for CUDA.
#pragma once

#define __CUTAWAY_BLOCK_BARRIER() __nvvm_barrier_sync(0)
#define __CUTAWAY_LANES_BARRIER(mask) __syncwarp(mask)

__CUTAWAY_DEVICE unsigned __lane_id() {
  unsigned lane;
  asm("mov.u32 %0, %%laneid;" : "=r"(lane));
  return lane;
}

#include <cutaway/groups.h>
