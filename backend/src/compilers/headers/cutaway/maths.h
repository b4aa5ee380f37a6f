// Maths on a device. What is an instruction becomes one. The rest stays a call into the vendor's
// library, under the name that `__CUTAWAY_SINGLE` and `__CUTAWAY_DOUBLE` give it.
//
// The host's functions are declared here too, because <cmath> would slow every compile down.
#pragma once

#define __CUTAWAY_PARAMETERS_1(T) T x
#define __CUTAWAY_PARAMETERS_2(T) T x, T y
#define __CUTAWAY_PARAMETERS_3(T) T x, T y, T z
#define __CUTAWAY_ARGUMENTS_1 x
#define __CUTAWAY_ARGUMENTS_2 x, y
#define __CUTAWAY_ARGUMENTS_3 x, y, z

#define __CUTAWAY_FORWARD(T, name, n, callee)                                                      \
  __CUTAWAY_DEVICE T name(__CUTAWAY_PARAMETERS_##n(T)) { return callee(__CUTAWAY_ARGUMENTS_##n); }

// `sinf(float)`, `sin(float)`, `sin(double)` and their like in `std`.
#define __CUTAWAY_MATHS(name, n, for_float, for_double)                                            \
  extern "C" float name##f(__CUTAWAY_PARAMETERS_##n(float)) throw();                               \
  extern "C" double name(__CUTAWAY_PARAMETERS_##n(double)) throw();                                \
  __CUTAWAY_FORWARD(float, name##f, n, for_float)                                                  \
  __CUTAWAY_FORWARD(float, name, n, for_float)                                                     \
  __CUTAWAY_FORWARD(double, name, n, for_double)                                                   \
  namespace std {                                                                                  \
  using ::name;                                                                                    \
  }

#define __CUTAWAY_INSTRUCTION(name, n)                                                             \
  __CUTAWAY_MATHS(name, n, __builtin_##name##f, __builtin_##name)
#define __CUTAWAY_EXTERNAL extern "C" __device__ __attribute__((const, visibility("default")))
#define __CUTAWAY_LIBRARY(name, n)                                                                 \
  __CUTAWAY_EXTERNAL float __CUTAWAY_SINGLE(name)(__CUTAWAY_PARAMETERS_##n(float));                \
  __CUTAWAY_EXTERNAL double __CUTAWAY_DOUBLE(name)(__CUTAWAY_PARAMETERS_##n(double));              \
  __CUTAWAY_MATHS(name, n, __CUTAWAY_SINGLE(name), __CUTAWAY_DOUBLE(name))

__CUTAWAY_INSTRUCTION(sqrt, 1)
__CUTAWAY_INSTRUCTION(fabs, 1)
__CUTAWAY_INSTRUCTION(floor, 1)
__CUTAWAY_INSTRUCTION(ceil, 1)
__CUTAWAY_INSTRUCTION(trunc, 1)
__CUTAWAY_INSTRUCTION(rint, 1)
__CUTAWAY_INSTRUCTION(round, 1)
__CUTAWAY_INSTRUCTION(fmin, 2)
__CUTAWAY_INSTRUCTION(fmax, 2)
__CUTAWAY_INSTRUCTION(copysign, 2)
__CUTAWAY_INSTRUCTION(fma, 3)
__CUTAWAY_LIBRARY(sin, 1)
__CUTAWAY_LIBRARY(cos, 1)
__CUTAWAY_LIBRARY(tan, 1)
__CUTAWAY_LIBRARY(asin, 1)
__CUTAWAY_LIBRARY(acos, 1)
__CUTAWAY_LIBRARY(atan, 1)
__CUTAWAY_LIBRARY(sinh, 1)
__CUTAWAY_LIBRARY(cosh, 1)
__CUTAWAY_LIBRARY(tanh, 1)
__CUTAWAY_LIBRARY(exp, 1)
__CUTAWAY_LIBRARY(exp2, 1)
__CUTAWAY_LIBRARY(expm1, 1)
__CUTAWAY_LIBRARY(log, 1)
__CUTAWAY_LIBRARY(log2, 1)
__CUTAWAY_LIBRARY(log10, 1)
__CUTAWAY_LIBRARY(log1p, 1)
__CUTAWAY_LIBRARY(cbrt, 1)
__CUTAWAY_LIBRARY(erf, 1)
__CUTAWAY_LIBRARY(erfc, 1)
__CUTAWAY_LIBRARY(atan2, 2)
__CUTAWAY_LIBRARY(pow, 2)
__CUTAWAY_LIBRARY(fmod, 2)
__CUTAWAY_LIBRARY(hypot, 2)

// Mixed arguments, as in `pow(x, 2)`, and integers, as in `sqrt(n)`.
__CUTAWAY_DEVICE float pow(float x, int y) { return powf(x, y); }
__CUTAWAY_DEVICE double pow(double x, int y) { return pow(x, double(y)); }
__CUTAWAY_DEVICE double sqrt(int x) { return sqrt(double(x)); }

__CUTAWAY_DEVICE float rsqrtf(float x) { return 1 / sqrtf(x); }
__CUTAWAY_DEVICE double rsqrt(double x) { return 1 / sqrt(x); }
__CUTAWAY_DEVICE void sincosf(float x, float *s, float *c) { *s = sinf(x), *c = cosf(x); }
__CUTAWAY_DEVICE float __fdividef(float x, float y) { return x / y; }
__CUTAWAY_DEVICE float __saturatef(float x) { return fminf(fmaxf(x, 0), 1); }

// The quick forms, from the approximations that the vendor's header names.
__CUTAWAY_DEVICE float __expf(float x) { return __CUTAWAY_EXP2(x * 1.44269504f); }
__CUTAWAY_DEVICE float __logf(float x) { return __CUTAWAY_LOG2(x) * 0.693147181f; }
__CUTAWAY_DEVICE float __powf(float x, float y) { return __CUTAWAY_EXP2(y * __CUTAWAY_LOG2(x)); }
__CUTAWAY_DEVICE float __sinf(float x) { return __CUTAWAY_SIN(x); }
__CUTAWAY_DEVICE float __cosf(float x) { return __CUTAWAY_COS(x); }

__CUTAWAY_DEVICE int abs(int x) { return __builtin_abs(x); }
__CUTAWAY_DEVICE long abs(long x) { return __builtin_labs(x); }
__CUTAWAY_DEVICE float abs(float x) { return fabsf(x); }
__CUTAWAY_DEVICE double abs(double x) { return fabs(x); }

// Plain functions, so that they win over `std::min` where both are visible.
#define __CUTAWAY_ORDER(T, A, B)                                                                   \
  __CUTAWAY_BOTH T min(A a, B b) { return (T)b < (T)a ? (T)b : (T)a; }                             \
  __CUTAWAY_BOTH T max(A a, B b) { return (T)a < (T)b ? (T)b : (T)a; }
#define __CUTAWAY_ORDERS(Narrow, Wide)                                                             \
  __CUTAWAY_ORDER(Narrow, Narrow, Narrow)                                                          \
  __CUTAWAY_ORDER(Wide, Wide, Wide)                                                                \
  __CUTAWAY_ORDER(Wide, Narrow, Wide) __CUTAWAY_ORDER(Wide, Wide, Narrow)
__CUTAWAY_ORDERS(int, unsigned)
__CUTAWAY_ORDERS(long, unsigned long)
__CUTAWAY_ORDERS(long long, unsigned long long)
__CUTAWAY_ORDERS(float, double)

__CUTAWAY_DEVICE int __popc(unsigned x) { return __builtin_popcount(x); }
__CUTAWAY_DEVICE int __popcll(unsigned long long x) { return __builtin_popcountll(x); }
__CUTAWAY_DEVICE int __clz(int x) { return x ? __builtin_clz(x) : 32; }
__CUTAWAY_DEVICE int __ffs(int x) { return __builtin_ffs(x); }
__CUTAWAY_DEVICE unsigned __brev(unsigned x) { return __builtin_bitreverse32(x); }

#define __CUTAWAY_BITS(name, To, From)                                                             \
  __CUTAWAY_DEVICE To name(From x) { return __builtin_bit_cast(To, x); }
__CUTAWAY_BITS(__float_as_int, int, float)
__CUTAWAY_BITS(__int_as_float, float, int)
__CUTAWAY_BITS(__float_as_uint, unsigned, float)
__CUTAWAY_BITS(__uint_as_float, float, unsigned)
__CUTAWAY_BITS(__double_as_longlong, long long, double)
__CUTAWAY_BITS(__longlong_as_double, double, long long)
