// The "brain" 16-bit float for CUDA.
#pragma once

#include <cuda_fp16.h>

#define __ONE __nv_bfloat16
#define __PAIR __nv_bfloat162
#define __FORMAT __bfloat16_format
#define __NAMED(before, after) before##bfloat16##after
#include <cutaway/narrow.h>

typedef __nv_bfloat16 nv_bfloat16;
typedef __nv_bfloat162 nv_bfloat162;

__CUTAWAY_BOTH nv_bfloat162 __bfloat162bfloat162(nv_bfloat16 x) { return {x, x}; }

#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 900
__CUTAWAY_NARROW_ATOMIC(nv_bfloat162, unsigned, "bf16x2", "r")
__CUTAWAY_NARROW_ATOMIC(nv_bfloat16, unsigned short, "bf16", "h")
#elif __CUDA_ARCH__ >= 800
// These GPUs have no such instruction, so the sum is swapped in until no other thread interferes.
#define __CUTAWAY_SWAPPING_ATOMIC(T, Bits)                                                         \
  __CUTAWAY_DEVICE T atomicAdd(T *place, T value) {                                                \
    Bits found = *(Bits *)place, seen;                                                             \
    do {                                                                                           \
      seen = found;                                                                                \
      T sum = value + __builtin_bit_cast(T, seen);                                                 \
      found = atomicCAS((Bits *)place, seen, __builtin_bit_cast(Bits, sum));                       \
    } while (found != seen);                                                                       \
    return __builtin_bit_cast(T, found);                                                           \
  }
__CUTAWAY_SWAPPING_ATOMIC(nv_bfloat162, unsigned)
__CUTAWAY_SWAPPING_ATOMIC(nv_bfloat16, unsigned short)
#endif
