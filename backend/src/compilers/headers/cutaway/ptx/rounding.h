// Arithmetic and conversions that name their rounding, as `__fadd_rz` and `__float2int_rn` do.
#pragma once

#include <cutaway/overloads.h>

// An instruction on floats, in the form that flushes denormals to zero if the flags ask for that.
#define __CUTAWAY_FLUSHES __nvvm_reflect("__CUDA_FTZ")
#define __CUTAWAY_F32(name, ...)                                                                   \
  (__CUTAWAY_FLUSHES ? __nvvm_##name##_ftz_f(__VA_ARGS__) : __nvvm_##name##_f(__VA_ARGS__))

// CUDA rounds "up" and "down" where PTX rounds to "plus" and "minus" infinity.
#define __CUTAWAY_EACH_ROUNDING(define, ...)                                                       \
  define(rn, rn, __VA_ARGS__) define(rz, rz, __VA_ARGS__) define(ru, rp, __VA_ARGS__)              \
      define(rd, rm, __VA_ARGS__)

#define __CUTAWAY_ROUNDED(mode, ptx, for_float, for_double, op, n)                                 \
  __CUTAWAY_DEVICE float for_float##_##mode(__CUTAWAY_PARAMETERS_##n(float)) {                     \
    return __CUTAWAY_F32(op##_##ptx, __CUTAWAY_ARGUMENTS_##n);                                     \
  }                                                                                                \
  __CUTAWAY_FORWARD(double, for_double##_##mode, double, n, __nvvm_##op##_##ptx##_d)
__CUTAWAY_EACH_ROUNDING(__CUTAWAY_ROUNDED, __fadd, __dadd, add, 2)
__CUTAWAY_EACH_ROUNDING(__CUTAWAY_ROUNDED, __fmul, __dmul, mul, 2)
__CUTAWAY_EACH_ROUNDING(__CUTAWAY_ROUNDED, __fdiv, __ddiv, div, 2)
__CUTAWAY_EACH_ROUNDING(__CUTAWAY_ROUNDED, __frcp, __drcp, rcp, 1)
__CUTAWAY_EACH_ROUNDING(__CUTAWAY_ROUNDED, __fsqrt, __dsqrt, sqrt, 1)
__CUTAWAY_EACH_ROUNDING(__CUTAWAY_ROUNDED, __fmaf, __fma, fma, 3)

// Clang has no builtin for subtraction.
#define __CUTAWAY_SUBTRACTION(mode, ptx, op)                                                       \
  __CUTAWAY_DEVICE float __fsub_##mode(float x, float y) {                                         \
    if (__CUTAWAY_FLUSHES)                                                                         \
      asm(op #ptx ".ftz.f32 %0, %1, %2;" : "=f"(x) : "f"(x), "f"(y));                              \
    else                                                                                           \
      asm(op #ptx ".f32 %0, %1, %2;" : "=f"(x) : "f"(x), "f"(y));                                  \
    return x;                                                                                      \
  }                                                                                                \
  __CUTAWAY_DEVICE double __dsub_##mode(double x, double y) {                                      \
    asm(op #ptx ".f64 %0, %1, %2;" : "=d"(x) : "d"(x), "d"(y));                                    \
    return x;                                                                                      \
  }
__CUTAWAY_EACH_ROUNDING(__CUTAWAY_SUBTRACTION, "sub.")

#define __CUTAWAY_CONVERSION(mode, ptx, name, To, From, builtin)                                   \
  __CUTAWAY_FORWARD(To, name##_##mode, From, 1, __nvvm_##builtin##_##ptx)
#define __CUTAWAY_FLUSHING(mode, ptx, name, To, From, builtin)                                     \
  __CUTAWAY_DEVICE To name##_##mode(From x) {                                                      \
    return __CUTAWAY_FLUSHES ? __nvvm_##builtin##_##ptx##_ftz(x) : __nvvm_##builtin##_##ptx(x);    \
  }
#define __CUTAWAY_CONVERSIONS(name, T, code)                                                       \
  __CUTAWAY_EACH_ROUNDING(__CUTAWAY_FLUSHING, __float2##name, T, float, f2##code)                  \
  __CUTAWAY_EACH_ROUNDING(__CUTAWAY_CONVERSION, __double2##name, T, double, d2##code)              \
  __CUTAWAY_EACH_ROUNDING(__CUTAWAY_CONVERSION, __##name##2float, float, T, code##2f)              \
  __CUTAWAY_EACH_ROUNDING(__CUTAWAY_CONVERSION, __##name##2double, double, T, code##2d)
__CUTAWAY_CONVERSIONS(int, int, i)
__CUTAWAY_CONVERSIONS(uint, unsigned, ui)
__CUTAWAY_CONVERSIONS(ll, long long, ll)
__CUTAWAY_CONVERSIONS(ull, unsigned long long, ull)
__CUTAWAY_EACH_ROUNDING(__CUTAWAY_FLUSHING, __double2float, float, double, d2f)
