// The maths that is the same for both vendors. What is an instruction becomes one, and the rest
// stays a call into the vendor's library.
#pragma once

#include <cutaway/overloads.h>

__CUTAWAY_INSTRUCTION(floor, 1)
__CUTAWAY_INSTRUCTION(ceil, 1)
__CUTAWAY_INSTRUCTION(rint, 1)
__CUTAWAY_INSTRUCTION(nearbyint, 1)
__CUTAWAY_INSTRUCTION(fmin, 2)
__CUTAWAY_INSTRUCTION(fmax, 2)
__CUTAWAY_INSTRUCTION(fma, 3)

// The quick forms, from the vendor's approximations.
__CUTAWAY_DEVICE float __expf(float x) { return __CUTAWAY_EXP2(x * 1.44269504f); }
__CUTAWAY_DEVICE float __exp10f(float x) { return __CUTAWAY_EXP2(x * 3.32192809f); }
__CUTAWAY_DEVICE float __logf(float x) { return __log2f(x) * 0.693147181f; }
__CUTAWAY_DEVICE float __log10f(float x) { return __log2f(x) * 0.301029996f; }
__CUTAWAY_DEVICE float __powf(float x, float y) { return __CUTAWAY_EXP2(y * __log2f(x)); }
__CUTAWAY_DEVICE float __tanf(float x) { return __fdividef(__sinf(x), __cosf(x)); }
__CUTAWAY_DEVICE void __sincosf(float x, float *s, float *c) { *s = __sinf(x), *c = __cosf(x); }

// `-ffast-math` and `-fgpu-approx-transcendentals` put them in the place of some others.
#ifdef __CLANG_GPU_APPROX_TRANSCENDENTALS__
#define __CUTAWAY_QUICK_OR(quick, exact) quick
#else
#define __CUTAWAY_QUICK_OR(quick, exact) exact
#endif
#define __CUTAWAY_APPROXIMABLE(name)                                                               \
  __CUTAWAY_IMPORT(float, double, name, 1)                                                         \
  __CUTAWAY_MATHS(name, 1, __CUTAWAY_QUICK_OR(__##name##f, __CUTAWAY_SINGLE(name)),                \
                  __CUTAWAY_DOUBLE(name))
__CUTAWAY_APPROXIMABLE(sin)
__CUTAWAY_APPROXIMABLE(cos)
__CUTAWAY_APPROXIMABLE(log)
__CUTAWAY_APPROXIMABLE(log2)

__CUTAWAY_LIBRARY(tan, 1)
__CUTAWAY_LIBRARY(asin, 1)
__CUTAWAY_LIBRARY(acos, 1)
__CUTAWAY_LIBRARY(atan, 1)
__CUTAWAY_LIBRARY(sinh, 1)
__CUTAWAY_LIBRARY(cosh, 1)
__CUTAWAY_LIBRARY(tanh, 1)
__CUTAWAY_LIBRARY(asinh, 1)
__CUTAWAY_LIBRARY(acosh, 1)
__CUTAWAY_LIBRARY(atanh, 1)
__CUTAWAY_LIBRARY(sinpi, 1)
__CUTAWAY_LIBRARY(cospi, 1)
__CUTAWAY_LIBRARY(exp, 1)
__CUTAWAY_LIBRARY(exp2, 1)
__CUTAWAY_LIBRARY(exp10, 1)
__CUTAWAY_LIBRARY(expm1, 1)
__CUTAWAY_LIBRARY(log10, 1)
__CUTAWAY_LIBRARY(log1p, 1)
__CUTAWAY_LIBRARY(logb, 1)
__CUTAWAY_LIBRARY(cbrt, 1)
__CUTAWAY_LIBRARY(rcbrt, 1)
__CUTAWAY_LIBRARY(erf, 1)
__CUTAWAY_LIBRARY(erfc, 1)
__CUTAWAY_LIBRARY(erfinv, 1)
__CUTAWAY_LIBRARY(erfcinv, 1)
__CUTAWAY_LIBRARY(lgamma, 1)
__CUTAWAY_LIBRARY(tgamma, 1)
__CUTAWAY_LIBRARY(atan2, 2)
__CUTAWAY_LIBRARY(fmod, 2)
__CUTAWAY_LIBRARY(remainder, 2)
__CUTAWAY_LIBRARY(hypot, 2)
__CUTAWAY_LIBRARY(rhypot, 2)
__CUTAWAY_LIBRARY(fdim, 2)
__CUTAWAY_LIBRARY(nextafter, 2)

__CUTAWAY_IMPORT(int, int, ilogb, 1)
__CUTAWAY_FORMS(int, int, ilogb, 1, __CUTAWAY_SINGLE(ilogb), __CUTAWAY_DOUBLE(ilogb))

// A whole exponent has a function of its own, `__CUTAWAY_WHOLE_POWER`.
__CUTAWAY_PURE float __CUTAWAY_WHOLE_POWER(__CUTAWAY_SINGLE)(float, int);
__CUTAWAY_PURE double __CUTAWAY_WHOLE_POWER(__CUTAWAY_DOUBLE)(double, int);
__CUTAWAY_DEVICE float pow(float x, int y) { return __CUTAWAY_WHOLE_POWER(__CUTAWAY_SINGLE)(x, y); }
__CUTAWAY_DEVICE double pow(double x, int y) {
  return __CUTAWAY_WHOLE_POWER(__CUTAWAY_DOUBLE)(x, y);
}
__CUTAWAY_LIBRARY(pow, 2)

// Plain functions, so that they win over `std::min` where both are visible. Unlike it, they pass
// over a NaN.
#define __CUTAWAY_ORDER(T, A, B)                                                                   \
  __CUTAWAY_BOTH T min(A a, B b) { return __builtin_elementwise_min((T)a, (T)b); }                 \
  __CUTAWAY_BOTH T max(A a, B b) { return __builtin_elementwise_max((T)a, (T)b); }
#define __CUTAWAY_ORDERS(Narrow, Wide)                                                             \
  __CUTAWAY_ORDER(Narrow, Narrow, Narrow)                                                          \
  __CUTAWAY_ORDER(Wide, Wide, Wide)                                                                \
  __CUTAWAY_ORDER(Wide, Narrow, Wide) __CUTAWAY_ORDER(Wide, Wide, Narrow)
__CUTAWAY_ORDERS(int, unsigned)
__CUTAWAY_ORDERS(long, unsigned long)
__CUTAWAY_ORDERS(long long, unsigned long long)
__CUTAWAY_ORDERS(float, double)
__CUTAWAY_FORWARD(unsigned, umin, unsigned, 2, min)
__CUTAWAY_FORWARD(unsigned, umax, unsigned, 2, max)
__CUTAWAY_FORWARD(long long, llmin, long long, 2, min)
__CUTAWAY_FORWARD(long long, llmax, long long, 2, max)
__CUTAWAY_FORWARD(unsigned long long, ullmin, unsigned long long, 2, min)
__CUTAWAY_FORWARD(unsigned long long, ullmax, unsigned long long, 2, max)

__CUTAWAY_FORWARD(int, abs, int, 1, __builtin_abs)
__CUTAWAY_FORWARD(long, abs, long, 1, __builtin_labs)
__CUTAWAY_FORWARD(long long, abs, long long, 1, __builtin_llabs)
__CUTAWAY_FORWARD(float, abs, float, 1, fabs)
__CUTAWAY_FORWARD(double, abs, double, 1, fabs)
__CUTAWAY_FORWARD(long, labs, long, 1, __builtin_labs)
__CUTAWAY_FORWARD(long long, llabs, long long, 1, __builtin_llabs)
__CUTAWAY_IN_STD(abs)
