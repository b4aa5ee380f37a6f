// Enough of HIP's runtime to compile ordinary programs without ROCm.
#pragma once

#include <cutaway/language.h>

#define __launch_bounds__(threads, ...) __attribute__((amdgpu_flat_work_group_size(1, threads)))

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

#if defined(__GFX10__) || defined(__GFX11__) || defined(__GFX12__)
__device__ const int warpSize = 32;
#define __CUTAWAY_BALLOT __builtin_amdgcn_ballot_w32
#else
__device__ const int warpSize = 64;
#define __CUTAWAY_BALLOT __builtin_amdgcn_ballot_w64
#endif

__CUTAWAY_DEVICE void __syncthreads() {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
  __builtin_amdgcn_s_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}
__CUTAWAY_DEVICE void __syncwarp() { __builtin_amdgcn_wave_barrier(); }
__CUTAWAY_DEVICE void __threadfence_block() {
  __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "workgroup");
}
__CUTAWAY_DEVICE void __threadfence() { __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "agent"); }
__CUTAWAY_DEVICE void __threadfence_system() { __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, ""); }
__CUTAWAY_DEVICE long long clock64() { return __builtin_readcyclecounter(); }

typedef unsigned long long __lane_mask;
__CUTAWAY_DEVICE __lane_mask __ballot(int vote) { return __CUTAWAY_BALLOT(vote); }
__CUTAWAY_DEVICE __lane_mask __ballot_sync(__lane_mask mask, int vote) {
  return __ballot(vote) & mask;
}
__CUTAWAY_DEVICE __lane_mask __activemask() { return __ballot(1); }
__CUTAWAY_DEVICE int __any(int vote) { return __ballot(vote) != 0; }
__CUTAWAY_DEVICE int __all(int vote) { return __ballot(!vote) == 0; }
__CUTAWAY_DEVICE int __lane_id() {
  return __builtin_amdgcn_mbcnt_hi(~0u, __builtin_amdgcn_mbcnt_lo(~0u, 0));
}

__CUTAWAY_DEVICE unsigned atomicInc(unsigned *place, unsigned limit) {
  return __builtin_amdgcn_atomic_inc32(place, limit, __ATOMIC_RELAXED, "agent");
}
__CUTAWAY_DEVICE unsigned atomicDec(unsigned *place, unsigned limit) {
  return __builtin_amdgcn_atomic_dec32(place, limit, __ATOMIC_RELAXED, "agent");
}

// A lane whose source lies outside its segment of `width` lanes keeps its own word.
__CUTAWAY_DEVICE int __shuffle_word(__shuffle_kind kind, __lane_mask, int word, int lane,
                                    int width) {
  int self = __lane_id(), first = self & -width;
  int source = kind == __from_lane    ? first + (lane & (width - 1))
               : kind == __from_below ? self - lane
               : kind == __from_above ? self + lane
                                      : self ^ lane;
  bool is_inside = source < first + width && (source >= first || kind == __from_partner);
  return __builtin_amdgcn_ds_bpermute(4 * (is_inside ? source : self), word);
}
#include <cutaway/threads.h>

// The instructions for sine and cosine take whole turns.
#define __CUTAWAY_SINGLE(name) __ocml_##name##_f32
#define __CUTAWAY_DOUBLE(name) __ocml_##name##_f64
#define __CUTAWAY_EXP2 __builtin_amdgcn_exp2f
#define __CUTAWAY_LOG2 __builtin_amdgcn_logf
#define __CUTAWAY_SIN(x) __builtin_amdgcn_sinf(x * 0.159154943f)
#define __CUTAWAY_COS(x) __builtin_amdgcn_cosf(x * 0.159154943f)
#include <cutaway/maths.h>

#define __API(name) hip##name
#define __CUTAWAY_PROPERTIES hipDeviceProp_t
#include <cutaway/host.h>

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
