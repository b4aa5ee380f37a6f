// Half precision for CUDA.
#pragma once

#include <cutaway/ptx/formats.h>

#define __ONE __half
#define __PAIR __half2
#define __FORMAT __half_format
#define __NAMED(before, after) before##half##after
#include <cutaway/narrow.h>

typedef __half half, __nv_half, nv_half;
typedef __half2 half2, __nv_half2, nv_half2;

__CUTAWAY_BOTH half2 __half2half2(half x) { return {x, x}; }
__CUTAWAY_NARROWING(half, __float2half_rz, "cvt.rz.f16")
__CUTAWAY_NARROWING(half, __float2half_ru, "cvt.rp.f16")
__CUTAWAY_NARROWING(half, __float2half_rd, "cvt.rm.f16")
__CUTAWAY_DEVICE int __half2int_rn(half x) {
  int whole;
  asm("cvt.rni.s32.f16 %0, %1;" : "=r"(whole) : "h"(x.__bits));
  return whole;
}

#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 600
__CUTAWAY_NARROW_ATOMIC(half2, unsigned, "f16x2", "r")
#endif
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 700
__CUTAWAY_NARROW_ATOMIC(half, unsigned short, "f16", "h")
#endif
