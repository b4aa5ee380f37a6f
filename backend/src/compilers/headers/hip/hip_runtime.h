// Enough of HIP's runtime to compile ordinary programs without ROCm.
#pragma once

#include <cutaway/language.h>

// The second bound, which may be left out, is the least number of waves for each execution unit.
#define __launch_bounds__(threads, ...)                                                            \
  __attribute__((amdgpu_flat_work_group_size(1, threads)                                           \
                     __VA_OPT__(, amdgpu_waves_per_eu(__VA_ARGS__))))
#define HIP_DYNAMIC_SHARED(T, name) extern __shared__ T name[];

#define __CUTAWAY_THREAD(axis) __builtin_amdgcn_workitem_id_##axis()
#define __CUTAWAY_BLOCK(axis) __builtin_amdgcn_workgroup_id_##axis()
#define __CUTAWAY_THREADS(axis) __builtin_amdgcn_workgroup_size_##axis()
#define __CUTAWAY_BLOCKS(axis) (__builtin_amdgcn_grid_size_##axis() / __CUTAWAY_THREADS(axis))
__CUTAWAY_INDEX(threadIdx, __CUTAWAY_THREAD);
__CUTAWAY_INDEX(blockIdx, __CUTAWAY_BLOCK);
__CUTAWAY_INDEX(blockDim, __CUTAWAY_THREADS);
__CUTAWAY_INDEX(gridDim, __CUTAWAY_BLOCKS);

#define hipThreadIdx_x (threadIdx.x)
#define hipThreadIdx_y (threadIdx.y)
#define hipThreadIdx_z (threadIdx.z)
#define hipBlockIdx_x (blockIdx.x)
#define hipBlockIdx_y (blockIdx.y)
#define hipBlockIdx_z (blockIdx.z)
#define hipBlockDim_x (blockDim.x)
#define hipBlockDim_y (blockDim.y)
#define hipBlockDim_z (blockDim.z)
#define hipGridDim_x (gridDim.x)
#define hipGridDim_y (gridDim.y)
#define hipGridDim_z (gridDim.z)

__CUTAWAY_DEVICE long long clock64() { return __builtin_readcyclecounter(); }
__CUTAWAY_DEVICE long long clock() { return clock64(); }
template <class T> __CUTAWAY_DEVICE T __ldg(const T *place) { return *place; }

#include <cutaway/amdgpu/atomics.h>
#include <cutaway/amdgpu/maths.h>
#include <cutaway/amdgpu/threads.h>
#include <cutaway/amdgpu/vectors.h>

#define __API(name) hip##name
#define __CUTAWAY_PROPERTIES hipDeviceProp_t
#include <cutaway/host.h>

constexpr hipError_t hipErrorOutOfMemory = hipErrorMemoryAllocation;
enum { hipHostMallocDefault, hipHostMallocPortable, hipHostMallocMapped };

enum hipDeviceAttribute_t {
  hipDeviceAttributeMaxThreadsPerBlock = 56,
  hipDeviceAttributeMultiprocessorCount = 63,
  hipDeviceAttributeMaxSharedMemoryPerBlock = 74,
  hipDeviceAttributeWarpSize = 87,
};
extern "C" hipError_t hipDeviceGetAttribute(int *, hipDeviceAttribute_t, int);

extern "C" hipError_t hipMemcpyHtoD(void *, const void *, size_t);
extern "C" hipError_t hipMemcpyDtoH(void *, void *, size_t);
extern "C" hipError_t hipHostMalloc(void **, size_t, unsigned = 0);
extern "C" hipError_t hipHostFree(void *);
template <class T> hipError_t hipHostMalloc(T **place, size_t size, unsigned flags = 0) {
  return hipHostMalloc((void **)place, size, flags);
}

// What clang turns `<<<...>>>` into, and the macros that stand for it.
extern "C" hipError_t __hipPushCallConfiguration(dim3, dim3, size_t = 0, hipStream_t = 0);
#define HIP_KERNEL_NAME(...) __VA_ARGS__
#define HIP_SYMBOL(symbol) symbol
#define hipLaunchKernelGGL(kernel, ...) __CUTAWAY_LAUNCH((kernel), __VA_ARGS__)
#define __CUTAWAY_LAUNCH(kernel, blocks, threads, shared, stream, ...)                             \
  kernel<<<(blocks), (threads), (shared), (stream)>>>(__VA_ARGS__)
