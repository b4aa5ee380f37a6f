// Barriers, fences, votes and shuffles on AMD's GPUs.
#pragma once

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

__CUTAWAY_DEVICE int __any_sync(__lane_mask mask, int vote) {
  return __ballot_sync(mask, vote) != 0;
}
__CUTAWAY_DEVICE int __all_sync(__lane_mask mask, int vote) {
  return __ballot_sync(mask, !vote) == 0;
}

// A lane whose source lies outside its segment of `width` lanes keeps its own word.
__CUTAWAY_DEVICE int __shuffle_word(__shuffle_kind kind, int word, int lane, int width) {
  int self = __lane_id(), first = self & -width;
  int source = kind == __from_lane    ? first + (lane & (width - 1))
               : kind == __from_below ? self - lane
               : kind == __from_above ? self + lane
                                      : self ^ lane;
  bool is_inside = source < first + width && (source >= first || kind == __from_partner);
  return __builtin_amdgcn_ds_bpermute(4 * (is_inside ? source : self), word);
}
__CUTAWAY_DEVICE int __shuffle_word(__shuffle_kind kind, __lane_mask, int word, int lane,
                                    int width) {
  return __shuffle_word(kind, word, lane, width);
}
#include <cutaway/shuffles.h>
