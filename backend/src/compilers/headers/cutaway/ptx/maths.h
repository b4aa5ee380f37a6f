// Maths on NVIDIA's GPUs, whose library is libdevice.
#pragma once

#include <cutaway/bits.h>
#include <cutaway/ptx/rounding.h>

#define __CUTAWAY_SINGLE(name) __nv_##name##f
#define __CUTAWAY_DOUBLE(name) __nv_##name
#define __CUTAWAY_WHOLE_POWER(symbol) symbol(powi)

#define __CUTAWAY_EXP2(x) __CUTAWAY_F32(ex2_approx, x)
__CUTAWAY_DEVICE float __log2f(float x) { return __CUTAWAY_F32(lg2_approx, x); }
__CUTAWAY_DEVICE float __sinf(float x) { return __CUTAWAY_F32(sin_approx, x); }
__CUTAWAY_DEVICE float __cosf(float x) { return __CUTAWAY_F32(cos_approx, x); }
__CUTAWAY_DEVICE float __fdividef(float x, float y) { return __CUTAWAY_F32(div_approx, x, y); }
__CUTAWAY_DEVICE float __saturatef(float x) { return __CUTAWAY_F32(saturate, x); }
__CUTAWAY_DEVICE float fdividef(float x, float y) { return x / y; }

#define __CUTAWAY_ABS(x) __CUTAWAY_F32(fabs, x)
#define __CUTAWAY_RSQRT(x) __CUTAWAY_F32(rsqrt_approx, x)
#define __CUTAWAY_SQRT(x)                                                                          \
  (__nvvm_reflect("__CUDA_PREC_SQRT") ? __fsqrt_rn(x) : __CUTAWAY_F32(sqrt_approx, x))
#if __clang_major__ >= 21 // Its builtin for doubles is LLVM's `fabs` and no longer PTX's own.
__CUTAWAY_PURE double __ptx_abs(double) asm("llvm.nvvm.fabs.f64");
#else
#define __ptx_abs __nvvm_fabs_d
#endif
__CUTAWAY_MATHS(fabs, 1, __CUTAWAY_ABS, __ptx_abs)
__CUTAWAY_MATHS(trunc, 1, __nvvm_trunc_f, __builtin_trunc)
__CUTAWAY_MATHS(sqrt, 1, __CUTAWAY_SQRT, __dsqrt_rn)
__CUTAWAY_MATHS(rsqrt, 1, __CUTAWAY_RSQRT, __nvvm_rsqrt_approx_d)
__CUTAWAY_FORMS(long, long, lrint, 1, __float2ll_rn, __double2ll_rn)
__CUTAWAY_FORMS(long long, long long, llrint, 1, __float2ll_rn, __double2ll_rn)

// A double's sign and exponent are in its high word.
__CUTAWAY_FORWARD(int, __double2hiint, double, 1, __nvvm_d2i_hi)
__CUTAWAY_FORWARD(int, __double2loint, double, 1, __nvvm_d2i_lo)
__CUTAWAY_DEVICE double __hiloint2double(int high, int low) { return __nvvm_lohi_i2d(low, high); }
#define __CUTAWAY_SIGN(x) (__double2hiint(x) & ~__INT_MAX__)
#define __CUTAWAY_UNSIGNED(x) (__double2hiint(x) & __INT_MAX__)
#define __CUTAWAY_COPYSIGN(x, y)                                                                   \
  __hiloint2double(__CUTAWAY_SIGN(y) | __CUTAWAY_UNSIGNED(x), __double2loint(x))
__CUTAWAY_MATHS(copysign, 2, __builtin_copysignf, __CUTAWAY_COPYSIGN)

#if __FINITE_MATH_ONLY__ // Written out here, they would be folded away. In libdevice they still
                         // work.
#define __CUTAWAY_LIBRARY_TEST(name, for_float, for_double)                                        \
  __CUTAWAY_PURE int for_float(float);                                                             \
  __CUTAWAY_PURE int for_double(double);                                                           \
  __CUTAWAY_TEST(name, for_float(x), for_double(x))
__CUTAWAY_LIBRARY_TEST(isnan, __nv_isnanf, __nv_isnand)
__CUTAWAY_LIBRARY_TEST(isinf, __nv_isinff, __nv_isinfd)
__CUTAWAY_LIBRARY_TEST(isfinite, __nv_finitef, __nv_isfinited)
#else
__CUTAWAY_TEST(isnan, __builtin_isnan(__CUTAWAY_ABS(x)), __builtin_isnan(__ptx_abs(x)))
__CUTAWAY_TEST(isinf, __CUTAWAY_ABS(x) == __builtin_inff(),
               (__CUTAWAY_UNSIGNED(x) == 0x7ff00000) & !__double2loint(x))
__CUTAWAY_TEST(isfinite, __CUTAWAY_ABS(x) < __builtin_inff(),
               (__double2hiint(x) & 0x7ff00000) != 0x7ff00000)
#endif
__CUTAWAY_TEST(signbit, __builtin_signbit(x), __CUTAWAY_SIGN(x))

#include <cutaway/maths.h>

__CUTAWAY_LIBRARY(round, 1)
__CUTAWAY_LIBRARY(normcdf, 1)
__CUTAWAY_LIBRARY(normcdfinv, 1)
__CUTAWAY_LIBRARY(norm3d, 3)
__CUTAWAY_LIBRARY(rnorm3d, 3)
__CUTAWAY_IMPORT(long long, long long, llround, 1)
__CUTAWAY_FORMS(long, long, lround, 1, __nv_llroundf, __nv_llround)
__CUTAWAY_FORMS(long long, long long, llround, 1, __nv_llroundf, __nv_llround)
__CUTAWAY_PURE float __nv_frsqrt_rn(float);
__CUTAWAY_FORWARD(float, __frsqrt_rn, float, 1, __nv_frsqrt_rn)

#define __CUTAWAY_LIBRARY_WITH(name, ForFloat, ForDouble)                                          \
  __CUTAWAY_EXTERNAL float __nv_##name##f(float, ForFloat);                                        \
  __CUTAWAY_EXTERNAL double __nv_##name(double, ForDouble);                                        \
  __CUTAWAY_WITH(name, ForFloat, ForDouble, __nv_##name##f, __nv_##name)
__CUTAWAY_LIBRARY_WITH(ldexp, int, int)
__CUTAWAY_LIBRARY_WITH(scalbn, int, int)
__CUTAWAY_LIBRARY_WITH(frexp, int *, int *)
__CUTAWAY_LIBRARY_WITH(modf, float *, double *)

__CUTAWAY_EXTERNAL void __nv_sincosf(float, float *, float *);
__CUTAWAY_EXTERNAL void __nv_sincos(double, double *, double *);
__CUTAWAY_EXTERNAL void __nv_sincospif(float, float *, float *);
__CUTAWAY_EXTERNAL void __nv_sincospi(double, double *, double *);
#define __CUTAWAY_SINE_AND_COSINE(name, T, callee)                                                 \
  __CUTAWAY_DEVICE void name(T x, T *s, T *c) { callee(x, s, c); }
__CUTAWAY_SINE_AND_COSINE(sincosf, float, __CUTAWAY_QUICK_OR(__sincosf, __nv_sincosf))
__CUTAWAY_SINE_AND_COSINE(sincos, float, sincosf)
__CUTAWAY_SINE_AND_COSINE(sincos, double, __nv_sincos)
__CUTAWAY_SINE_AND_COSINE(sincospif, float, __nv_sincospif)
__CUTAWAY_SINE_AND_COSINE(sincospi, double, __nv_sincospi)

__CUTAWAY_FORWARD(int, __mulhi, int, 2, __nvvm_mulhi_i)
__CUTAWAY_FORWARD(unsigned, __umulhi, unsigned, 2, __nvvm_mulhi_ui)
__CUTAWAY_FORWARD(long long, __mul64hi, long long, 2, __nvvm_mulhi_ll)
__CUTAWAY_FORWARD(unsigned long long, __umul64hi, unsigned long long, 2, __nvvm_mulhi_ull)
__CUTAWAY_FORWARD(unsigned, __sad, int, 3, __nvvm_sad_i)
__CUTAWAY_FORWARD(unsigned, __usad, unsigned, 3, __nvvm_sad_ui)

// Of each selector only three bits count. PTX has a use for the fourth.
__CUTAWAY_DEVICE unsigned __byte_perm(unsigned x, unsigned y, unsigned selectors) {
  return __nvvm_prmt(x, y, selectors & 0x7777);
}

// `bfind` gives -1 where no bit is set.
__CUTAWAY_DEVICE int __ffs(int x) {
  asm("bfind.shiftamt.u32 %0, %1;" : "=r"(x) : "r"(__brev(x)));
  return x + 1;
}

#define __CUTAWAY_PTX_WORDS(T, name, opcode)                                                       \
  __CUTAWAY_DEVICE T name(T x, T y, T z) {                                                         \
    asm(opcode " %0, %1, %2, %3;" : "=r"(x) : "r"(x), "r"(y), "r"(z));                             \
    return x;                                                                                      \
  }
__CUTAWAY_PTX_WORDS(int, __dp4a, "dp4a.s32.s32")
__CUTAWAY_PTX_WORDS(unsigned, __dp4a, "dp4a.u32.u32")
__CUTAWAY_PTX_WORDS(unsigned, __funnelshift_l, "shf.l.wrap.b32")
__CUTAWAY_PTX_WORDS(unsigned, __funnelshift_r, "shf.r.wrap.b32")
