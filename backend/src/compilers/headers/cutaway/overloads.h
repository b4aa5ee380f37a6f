// Macros that define a device's maths function in all the forms that C and C++ give it.
#pragma once

#define __CUTAWAY_PARAMETERS_1(T) T x
#define __CUTAWAY_PARAMETERS_2(T) T x, T y
#define __CUTAWAY_PARAMETERS_3(T) T x, T y, T z
#define __CUTAWAY_ARGUMENTS_1 x
#define __CUTAWAY_ARGUMENTS_2 x, y
#define __CUTAWAY_ARGUMENTS_3 x, y, z

// `Result name(T x, ...)`, with `n` parameters, as a call of a function or of a macro.
#define __CUTAWAY_APPLY(callee, ...) callee(__VA_ARGS__)
#define __CUTAWAY_FORWARD(Result, name, T, n, callee)                                              \
  __CUTAWAY_DEVICE Result name(__CUTAWAY_PARAMETERS_##n(T)) {                                      \
    return __CUTAWAY_APPLY(callee, __CUTAWAY_ARGUMENTS_##n);                                       \
  }

// Integers, and arguments of mixed types, are taken as `double`.
#define __CUTAWAY_PROMOTED_1(name)                                                                 \
  template <class X>                                                                               \
  __CUTAWAY_DEVICE typename __only_if<__is_integral(X), decltype(name(0.0))>::type name(X x) {     \
    return name(double(x));                                                                        \
  }
#define __CUTAWAY_PROMOTED_2(name)                                                                 \
  template <class X, class Y>                                                                      \
  __CUTAWAY_DEVICE typename __only_if<__is_arithmetic(X) && __is_arithmetic(Y), double>::type      \
  name(X x, Y y) {                                                                                 \
    return name(double(x), double(y));                                                             \
  }
#define __CUTAWAY_PROMOTED_3(name)                                                                 \
  template <class X, class Y, class Z>                                                             \
  __CUTAWAY_DEVICE                                                                                 \
      typename __only_if<__is_arithmetic(X) && __is_arithmetic(Y) && __is_arithmetic(Z),           \
                         double>::type                                                             \
      name(X x, Y y, Z z) {                                                                        \
    return name(double(x), double(y), double(z));                                                  \
  }

#define __CUTAWAY_IN_STD(name)                                                                     \
  namespace std {                                                                                  \
  using ::name;                                                                                    \
  }

// `sinf(float)`, `sin(float)`, `sin(double)`, `sin(int)`, and their like in `std`.
#define __CUTAWAY_FORMS(Single, Double, name, n, for_float, for_double)                            \
  __CUTAWAY_FORWARD(Single, name##f, float, n, for_float)                                          \
  __CUTAWAY_FORWARD(Single, name, float, n, for_float)                                             \
  __CUTAWAY_FORWARD(Double, name, double, n, for_double)                                           \
  __CUTAWAY_PROMOTED_##n(name) __CUTAWAY_IN_STD(name)
#define __CUTAWAY_MATHS(name, n, for_float, for_double)                                            \
  __CUTAWAY_FORMS(float, double, name, n, for_float, for_double)

// A question about a number, which has no form with `f`.
#define __CUTAWAY_TEST(name, for_float, for_double)                                                \
  __CUTAWAY_DEVICE bool name(float x) { return for_float; }                                        \
  __CUTAWAY_DEVICE bool name(double x) { return for_double; }                                      \
  __CUTAWAY_PROMOTED_1(name) __CUTAWAY_IN_STD(name)

// One that the back end makes an instruction of.
#define __CUTAWAY_INSTRUCTION(name, n)                                                             \
  __CUTAWAY_MATHS(name, n, __builtin_##name##f, __builtin_##name)

// One that stays a call into the vendor's library, which knows it as `theirs`.
// `__CUTAWAY_SINGLE` and `__CUTAWAY_DOUBLE` make the symbols of that name.
#define __CUTAWAY_EXTERNAL extern "C" __device__ __attribute__((visibility("default")))
#define __CUTAWAY_PURE __CUTAWAY_EXTERNAL __attribute__((const))
#define __CUTAWAY_IMPORT(Single, Double, theirs, n)                                                \
  __CUTAWAY_PURE Single __CUTAWAY_SINGLE(theirs)(__CUTAWAY_PARAMETERS_##n(float));                 \
  __CUTAWAY_PURE Double __CUTAWAY_DOUBLE(theirs)(__CUTAWAY_PARAMETERS_##n(double));
#define __CUTAWAY_RENAMED(name, n, theirs)                                                         \
  __CUTAWAY_IMPORT(float, double, theirs, n)                                                       \
  __CUTAWAY_MATHS(name, n, __CUTAWAY_SINGLE(theirs), __CUTAWAY_DOUBLE(theirs))
#define __CUTAWAY_LIBRARY(name, n) __CUTAWAY_RENAMED(name, n, name)

// One whose second parameter is not a number like the first, as in `ldexp(x, 3)`.
#define __CUTAWAY_WITH(name, ForFloat, ForDouble, for_float, for_double)                           \
  __CUTAWAY_DEVICE float name##f(float x, ForFloat y) { return for_float(x, y); }                  \
  __CUTAWAY_DEVICE float name(float x, ForFloat y) { return for_float(x, y); }                     \
  __CUTAWAY_DEVICE double name(double x, ForDouble y) { return for_double(x, y); }                 \
  __CUTAWAY_IN_STD(name)
