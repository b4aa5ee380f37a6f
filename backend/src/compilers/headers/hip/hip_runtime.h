// Enough of HIP's runtime to compile kernels and their launches without ROCm.
#pragma once

#include <cutaway_gpu.h>

#define __CUTAWAY_THREAD(axis) __builtin_amdgcn_workitem_id_##axis()
#define __CUTAWAY_BLOCK(axis) __builtin_amdgcn_workgroup_id_##axis()
#define __CUTAWAY_THREADS(axis) __builtin_amdgcn_workgroup_size_##axis()
#define __CUTAWAY_BLOCKS(axis) (__builtin_amdgcn_grid_size_##axis() / __CUTAWAY_THREADS(axis))
__CUTAWAY_INDEX(threadIdx, __CUTAWAY_THREAD);
__CUTAWAY_INDEX(blockIdx, __CUTAWAY_BLOCK);
__CUTAWAY_INDEX(blockDim, __CUTAWAY_THREADS);
__CUTAWAY_INDEX(gridDim, __CUTAWAY_BLOCKS);

typedef enum hipError_t { hipSuccess } hipError_t;
typedef struct ihipStream_t *hipStream_t;

// What clang turns `<<<...>>>` into.
extern "C" {
hipError_t __hipPushCallConfiguration(dim3, dim3, size_t = 0, hipStream_t = 0);
hipError_t hipLaunchKernel(const void *, dim3, dim3, void **, size_t, hipStream_t);
}
