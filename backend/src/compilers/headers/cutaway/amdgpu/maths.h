// Maths on AMD's GPUs, whose library is OCML.
#pragma once

#include <cutaway/bits.h>

#define __CUTAWAY_SINGLE(name) __ocml_##name##_f32
#define __CUTAWAY_DOUBLE(name) __ocml_##name##_f64
#define __CUTAWAY_WHOLE_POWER(symbol) symbol(pown)

// The instructions for sine and cosine take whole turns.
#define __CUTAWAY_EXP2 __builtin_amdgcn_exp2f
__CUTAWAY_DEVICE float __log2f(float x) { return __builtin_amdgcn_logf(x); }
__CUTAWAY_DEVICE float __sinf(float x) { return __builtin_amdgcn_sinf(x * 0.159154943f); }
__CUTAWAY_DEVICE float __cosf(float x) { return __builtin_amdgcn_cosf(x * 0.159154943f); }
__CUTAWAY_DEVICE float __fdividef(float x, float y) { return x / y; }
__CUTAWAY_DEVICE float fdividef(float x, float y) { return x / y; }
__CUTAWAY_DEVICE float __saturatef(float x) { return __builtin_fminf(__builtin_fmaxf(x, 0), 1); }

__CUTAWAY_INSTRUCTION(fabs, 1)
__CUTAWAY_INSTRUCTION(sqrt, 1)
__CUTAWAY_INSTRUCTION(trunc, 1)
__CUTAWAY_INSTRUCTION(round, 1)
__CUTAWAY_INSTRUCTION(copysign, 2)
__CUTAWAY_TEST(isnan, __builtin_isnan(x), __builtin_isnan(x))
__CUTAWAY_TEST(isinf, __builtin_isinf(x), __builtin_isinf(x))
__CUTAWAY_TEST(isfinite, __builtin_isfinite(x), __builtin_isfinite(x))
__CUTAWAY_TEST(signbit, __builtin_signbit(x), __builtin_signbit(x))
__CUTAWAY_WITH(ldexp, int, int, __builtin_amdgcn_ldexpf, __builtin_amdgcn_ldexp)
__CUTAWAY_WITH(scalbn, int, int, ldexp, ldexp)
__CUTAWAY_WITH(frexp, int *, int *, __builtin_frexpf, __builtin_frexp)

#define __CUTAWAY_RSQRT(x) (1 / sqrt(x))
__CUTAWAY_MATHS(rsqrt, 1, __CUTAWAY_RSQRT, __CUTAWAY_RSQRT)

#include <cutaway/maths.h>

__CUTAWAY_FORMS(long, long, lrint, 1, rint, rint)
__CUTAWAY_FORMS(long long, long long, llrint, 1, rint, rint)
__CUTAWAY_FORMS(long, long, lround, 1, round, round)
__CUTAWAY_FORMS(long long, long long, llround, 1, round, round)
__CUTAWAY_RENAMED(normcdf, 1, ncdf)
__CUTAWAY_RENAMED(normcdfinv, 1, ncdfinv)
__CUTAWAY_RENAMED(norm3d, 3, len3)
__CUTAWAY_RENAMED(rnorm3d, 3, rlen3)

template <class T> __CUTAWAY_DEVICE T __split_off_whole(T x, T *whole) {
  *whole = trunc(x);
  return copysign(isinf(x) ? 0 : x - *whole, x);
}
__CUTAWAY_WITH(modf, float *, double *, __split_off_whole, __split_off_whole)

#define __CUTAWAY_SINE_AND_COSINE(name, T, sine, cosine)                                           \
  __CUTAWAY_DEVICE void name(T x, T *s, T *c) { *s = sine(x), *c = cosine(x); }
__CUTAWAY_SINE_AND_COSINE(sincosf, float, sin, cos)
__CUTAWAY_SINE_AND_COSINE(sincos, float, sin, cos)
__CUTAWAY_SINE_AND_COSINE(sincos, double, sin, cos)
__CUTAWAY_SINE_AND_COSINE(sincospif, float, sinpi, cospi)
__CUTAWAY_SINE_AND_COSINE(sincospi, double, sinpi, cospi)

// Of the forms that name their rounding, HIP has the arithmetic that rounds to nearest.
#define __CUTAWAY_NEAREST(T, letter, fused)                                                        \
  __CUTAWAY_DEVICE T __##letter##add_rn(T x, T y) { return x + y; }                                \
  __CUTAWAY_DEVICE T __##letter##sub_rn(T x, T y) { return x - y; }                                \
  __CUTAWAY_DEVICE T __##letter##mul_rn(T x, T y) { return x * y; }                                \
  __CUTAWAY_DEVICE T __##letter##div_rn(T x, T y) { return x / y; }                                \
  __CUTAWAY_DEVICE T __##letter##rcp_rn(T x) { return 1 / x; }                                     \
  __CUTAWAY_FORWARD(T, __##letter##sqrt_rn, T, 1, sqrt)                                            \
  __CUTAWAY_FORWARD(T, fused, T, 3, fma)
__CUTAWAY_NEAREST(float, f, __fmaf_rn)
__CUTAWAY_NEAREST(double, d, __fma_rn)

#define __CUTAWAY_TO_INTEGER(name, To, From)                                                       \
  __CUTAWAY_FORWARD(To, name##_rn, From, 1, rint)                                                  \
  __CUTAWAY_FORWARD(To, name##_rz, From, 1, trunc)                                                 \
  __CUTAWAY_FORWARD(To, name##_ru, From, 1, ceil)                                                  \
  __CUTAWAY_FORWARD(To, name##_rd, From, 1, floor)
#define __CUTAWAY_CONVERSIONS(name, T)                                                             \
  __CUTAWAY_TO_INTEGER(__float2##name, T, float)                                                   \
  __CUTAWAY_TO_INTEGER(__double2##name, T, double)                                                 \
  __CUTAWAY_FORWARD(float, __##name##2float_rn, T, 1, float)                                       \
  __CUTAWAY_FORWARD(double, __##name##2double_rn, T, 1, double)
__CUTAWAY_CONVERSIONS(int, int)
__CUTAWAY_CONVERSIONS(uint, unsigned)
__CUTAWAY_CONVERSIONS(ll, long long)
__CUTAWAY_CONVERSIONS(ull, unsigned long long)
__CUTAWAY_FORWARD(float, __double2float_rn, double, 1, float)

__CUTAWAY_FORWARD(int, __ffs, int, 1, __builtin_ffs)
__CUTAWAY_DEVICE int __mulhi(int x, int y) { return (long long)x * y >> 32; }
__CUTAWAY_DEVICE unsigned __umulhi(unsigned x, unsigned y) {
  return (unsigned long long)x * y >> 32;
}
