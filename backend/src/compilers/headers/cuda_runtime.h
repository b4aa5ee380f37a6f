// Enough of CUDA's runtime to compile ordinary programs without the SDK.
#pragma once

#ifndef __CUDACC__
#define __CUDACC__
#endif

#include <cutaway/language.h>

#define __launch_bounds__(...) __attribute__((launch_bounds(__VA_ARGS__)))

#define __CUTAWAY_THREAD(axis) __nvvm_read_ptx_sreg_tid_##axis()
#define __CUTAWAY_BLOCK(axis) __nvvm_read_ptx_sreg_ctaid_##axis()
#define __CUTAWAY_THREADS(axis) __nvvm_read_ptx_sreg_ntid_##axis()
#define __CUTAWAY_BLOCKS(axis) __nvvm_read_ptx_sreg_nctaid_##axis()
__CUTAWAY_INDEX(threadIdx, __CUTAWAY_THREAD);
__CUTAWAY_INDEX(blockIdx, __CUTAWAY_BLOCK);
__CUTAWAY_INDEX(blockDim, __CUTAWAY_THREADS);
__CUTAWAY_INDEX(gridDim, __CUTAWAY_BLOCKS);
__device__ const int warpSize = 32;

// `__syncthreads` is one of clang's builtins.
typedef unsigned __lane_mask;
__CUTAWAY_DEVICE void __syncwarp(__lane_mask mask = ~0u) { __nvvm_bar_warp_sync(mask); }
__CUTAWAY_DEVICE int __syncthreads_count(int vote) { return __nvvm_bar0_popc(vote); }
__CUTAWAY_DEVICE void __threadfence_block() { __nvvm_membar_cta(); }
__CUTAWAY_DEVICE void __threadfence() { __nvvm_membar_gl(); }
__CUTAWAY_DEVICE void __threadfence_system() { __nvvm_membar_sys(); }
__CUTAWAY_DEVICE __lane_mask __activemask() { return __nvvm_activemask(); }
__CUTAWAY_DEVICE long long clock64() { return __nvvm_read_ptx_sreg_clock64(); }

__CUTAWAY_DEVICE __lane_mask __ballot_sync(__lane_mask mask, int vote) {
  return __nvvm_vote_ballot_sync(mask, vote);
}
__CUTAWAY_DEVICE unsigned atomicInc(unsigned *place, unsigned limit) {
  return __nvvm_atom_inc_gen_ui(place, limit);
}
__CUTAWAY_DEVICE unsigned atomicDec(unsigned *place, unsigned limit) {
  return __nvvm_atom_dec_gen_ui(place, limit);
}

// PTX's last operand holds the mask of a segment of lanes, and the lane at which to stop.
__CUTAWAY_DEVICE int __shuffle_word(__shuffle_kind kind, __lane_mask mask, int word, int lane,
                                    int width) {
  int segment = (warpSize - width) << 8;
  return kind == __from_lane    ? __nvvm_shfl_sync_idx_i32(mask, word, lane, segment | 31)
         : kind == __from_below ? __nvvm_shfl_sync_up_i32(mask, word, lane, segment)
         : kind == __from_above ? __nvvm_shfl_sync_down_i32(mask, word, lane, segment | 31)
                                : __nvvm_shfl_sync_bfly_i32(mask, word, lane, segment | 31);
}
#include <cutaway/threads.h>

#define __CUTAWAY_SINGLE(name) __nv_##name##f
#define __CUTAWAY_DOUBLE(name) __nv_##name
#define __CUTAWAY_EXP2 __nvvm_ex2_approx_f
#define __CUTAWAY_LOG2 __nvvm_lg2_approx_f
#define __CUTAWAY_SIN __nvvm_sin_approx_f
#define __CUTAWAY_COS __nvvm_cos_approx_f
#include <cutaway/maths.h>

#define __API(name) cuda##name
#define __CUTAWAY_PROPERTIES cudaDeviceProp
#include <cutaway/host.h>

// What clang turns `<<<...>>>` into. It takes the older calls unless it finds a recent SDK.
extern "C" cudaError_t cudaConfigureCall(dim3, dim3, size_t = 0, cudaStream_t = 0);
extern "C" unsigned __cudaPushCallConfiguration(dim3, dim3, size_t = 0, cudaStream_t = 0);
