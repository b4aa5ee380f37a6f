// Barriers, fences, votes and shuffles on NVIDIA's GPUs. `__syncthreads` is one of clang's
// builtins.
#pragma once

__device__ const int warpSize = 32;
typedef unsigned __lane_mask;

__CUTAWAY_DEVICE void __syncwarp(__lane_mask mask = ~0u) { __nvvm_bar_warp_sync(mask); }
__CUTAWAY_DEVICE int __syncthreads_count(int vote) { return __nvvm_bar0_popc(vote); }
__CUTAWAY_DEVICE int __syncthreads_and(int vote) { return __nvvm_bar0_and(vote); }
__CUTAWAY_DEVICE int __syncthreads_or(int vote) { return __nvvm_bar0_or(vote); }
__CUTAWAY_DEVICE void __threadfence_block() { __nvvm_membar_cta(); }
__CUTAWAY_DEVICE void __threadfence() { __nvvm_membar_gl(); }
__CUTAWAY_DEVICE void __threadfence_system() { __nvvm_membar_sys(); }

__CUTAWAY_DEVICE __lane_mask __activemask() { return __nvvm_activemask(); }
__CUTAWAY_DEVICE __lane_mask __ballot_sync(__lane_mask mask, int vote) {
  return __nvvm_vote_ballot_sync(mask, vote);
}
__CUTAWAY_DEVICE int __any_sync(__lane_mask mask, int vote) {
  return __nvvm_vote_any_sync(mask, vote);
}
__CUTAWAY_DEVICE int __all_sync(__lane_mask mask, int vote) {
  return __nvvm_vote_all_sync(mask, vote);
}
__CUTAWAY_DEVICE int __uni_sync(__lane_mask mask, int vote) {
  return __nvvm_vote_uni_sync(mask, vote);
}

#define __CUTAWAY_MATCH(T, Word, width)                                                            \
  __CUTAWAY_DEVICE __lane_mask __match_any_sync(__lane_mask mask, T value) {                       \
    return __nvvm_match_any_sync_##width(mask, __builtin_bit_cast(Word, value));                   \
  }
__CUTAWAY_MATCH(int, int, i32)
__CUTAWAY_MATCH(unsigned, int, i32)
__CUTAWAY_MATCH(float, int, i32)
__CUTAWAY_MATCH(long long, long long, i64)
__CUTAWAY_MATCH(unsigned long long, long long, i64)
__CUTAWAY_MATCH(double, long long, i64)

#define __CUTAWAY_REDUCE(T, name, op)                                                              \
  __CUTAWAY_DEVICE T __reduce_##name##_sync(__lane_mask mask, T value) {                           \
    return __nvvm_redux_sync_##op(value, mask);                                                    \
  }
__CUTAWAY_REDUCE(int, add, add)
__CUTAWAY_REDUCE(int, min, min)
__CUTAWAY_REDUCE(int, max, max)
__CUTAWAY_REDUCE(unsigned, add, add)
__CUTAWAY_REDUCE(unsigned, min, umin)
__CUTAWAY_REDUCE(unsigned, max, umax)
__CUTAWAY_REDUCE(unsigned, and, and)
__CUTAWAY_REDUCE(unsigned, or, or)
__CUTAWAY_REDUCE(unsigned, xor, xor)

// PTX's last operand holds the mask of a segment of lanes, and the lane at which to stop.
__CUTAWAY_DEVICE int __shuffle_word(__shuffle_kind kind, __lane_mask mask, int word, int lane,
                                    int width) {
  int segment = (warpSize - width) << 8;
  return kind == __from_lane    ? __nvvm_shfl_sync_idx_i32(mask, word, lane, segment | 31)
         : kind == __from_below ? __nvvm_shfl_sync_up_i32(mask, word, lane, segment)
         : kind == __from_above ? __nvvm_shfl_sync_down_i32(mask, word, lane, segment | 31)
                                : __nvvm_shfl_sync_bfly_i32(mask, word, lane, segment | 31);
}

// The forms without a mask are instructions of their own, which GPUs from sm_70 on do not have.
#if __CUDA_ARCH__ < 700
__CUTAWAY_DEVICE __lane_mask __ballot(int vote) { return __nvvm_vote_ballot(vote); }
__CUTAWAY_DEVICE int __any(int vote) { return __nvvm_vote_any(vote); }
__CUTAWAY_DEVICE int __all(int vote) { return __nvvm_vote_all(vote); }
__CUTAWAY_DEVICE int __shuffle_word(__shuffle_kind kind, int word, int lane, int width) {
  int segment = (warpSize - width) << 8;
  return kind == __from_lane    ? __nvvm_shfl_idx_i32(word, lane, segment | 31)
         : kind == __from_below ? __nvvm_shfl_up_i32(word, lane, segment)
         : kind == __from_above ? __nvvm_shfl_down_i32(word, lane, segment | 31)
                                : __nvvm_shfl_bfly_i32(word, lane, segment | 31);
}
#else
__CUTAWAY_DEVICE int __shuffle_word(__shuffle_kind kind, int word, int lane, int width) {
  return __shuffle_word(kind, ~0u, word, lane, width);
}
#endif
#include <cutaway/shuffles.h>
