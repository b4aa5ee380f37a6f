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

#define CUDART_ZERO_FP16 __ushort_as_half(0)
#define CUDART_ONE_FP16 __ushort_as_half(0x3c00)
#define CUDART_MAX_NORMAL_FP16 __ushort_as_half(0x7bff)
#define CUDART_INF_FP16 __ushort_as_half(0x7c00)
#define CUDART_NAN_FP16 __ushort_as_half(0x7fff)

// Functions that are one instruction each, on one number or on a pair.
#define __CUTAWAY_ON_HALF(name, n, opcode)                                                         \
  __CUTAWAY_PTX_ON(unsigned short, name##_of_bits, n, opcode, "h")                                 \
  __CUTAWAY_DEVICE half name(__CUTAWAY_PARAMETERS_##n(half)) {                                     \
    return __ushort_as_half(name##_of_bits(__CUTAWAY_EACH_##n(__half_as_ushort)));                 \
  }
#define __CUTAWAY_WORD(x) __builtin_bit_cast(unsigned, x)
#define __CUTAWAY_ON_HALVES(name, n, opcode)                                                       \
  __CUTAWAY_PTX_ON(unsigned, name##_of_bits, n, opcode, "r")                                       \
  __CUTAWAY_DEVICE half2 name(__CUTAWAY_PARAMETERS_##n(half2)) {                                   \
    return __builtin_bit_cast(half2, name##_of_bits(__CUTAWAY_EACH_##n(__CUTAWAY_WORD)));          \
  }
#define __CUTAWAY_ON_BOTH(name, suffix, n, opcode)                                                 \
  __CUTAWAY_ON_HALF(name##suffix, n, opcode) __CUTAWAY_ON_HALVES(name##2##suffix, n, opcode "x2")
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 530
__CUTAWAY_ON_BOTH(__hadd, _sat, 2, "add.sat.f16")
__CUTAWAY_ON_BOTH(__hsub, _sat, 2, "sub.sat.f16")
__CUTAWAY_ON_BOTH(__hmul, _sat, 2, "mul.sat.f16")
__CUTAWAY_ON_BOTH(__hfma, _sat, 3, "fma.rn.sat.f16")
__CUTAWAY_ON_BOTH(__hadd, _rn, 2, "add.rn.f16")
__CUTAWAY_ON_BOTH(__hsub, _rn, 2, "sub.rn.f16")
__CUTAWAY_ON_BOTH(__hmul, _rn, 2, "mul.rn.f16")
__CUTAWAY_ON_HALVES(__heq2, 2, "set.eq.f16x2.f16x2")
__CUTAWAY_ON_HALVES(__hne2, 2, "set.ne.f16x2.f16x2")
__CUTAWAY_ON_HALVES(__hlt2, 2, "set.lt.f16x2.f16x2")
__CUTAWAY_ON_HALVES(__hle2, 2, "set.le.f16x2.f16x2")
__CUTAWAY_ON_HALVES(__hgt2, 2, "set.gt.f16x2.f16x2")
__CUTAWAY_ON_HALVES(__hge2, 2, "set.ge.f16x2.f16x2")
#endif
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 800
__CUTAWAY_ON_BOTH(__hfma, _relu, 3, "fma.rn.relu.f16")
#endif

#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 600
__CUTAWAY_NARROW_ATOMIC(half2, unsigned, "f16x2", "r")
#endif
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 700
__CUTAWAY_NARROW_ATOMIC(half, unsigned short, "f16", "h")
#endif
