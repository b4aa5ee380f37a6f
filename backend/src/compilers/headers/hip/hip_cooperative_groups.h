// Cooperative groups for HIP. The lanes of a wavefront move together, so only memory is waited for.
#pragma once

#define __CUTAWAY_BLOCK_BARRIER() __syncthreads()
#define __CUTAWAY_LANES_BARRIER(mask) __builtin_amdgcn_fence(__ATOMIC_ACQ_REL, "wavefront")
#include <cutaway/groups.h>
