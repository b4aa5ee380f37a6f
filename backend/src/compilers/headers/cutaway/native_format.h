// Arithmetic on 16-bit floats, as operations on their bits: of one number, or of a pair.
#pragma once

// A format in terms of clang's own type for it, which every host and every GPU has.
template <class Native> struct __native_format {
  typedef unsigned short One;
  typedef unsigned Pair;
  typedef Native Natives __attribute__((ext_vector_type(2)));

  __CUTAWAY_BOTH Native number(One x) { return __builtin_bit_cast(Native, x); }
  __CUTAWAY_BOTH Natives number(Pair x) { return __builtin_bit_cast(Natives, x); }
  __CUTAWAY_BOTH One bits(Native x) { return __builtin_bit_cast(One, x); }
  __CUTAWAY_BOTH Pair bits(Natives x) { return __builtin_bit_cast(Pair, x); }

  template <class T> __CUTAWAY_BOTH One narrow(T x) { return bits(Native(x)); }
  __CUTAWAY_BOTH Pair narrow_pair(float x, float y) { return bits(Natives{Native(x), Native(y)}); }
  __CUTAWAY_BOTH float widen(One x) { return number(x); }
  __CUTAWAY_BOTH Pair pack(One x, One y) { return Pair(y) << 16 | x; }
  __CUTAWAY_BOTH Native comparable(One x) { return number(x); }

  __CUTAWAY_DEVICE float root(float x) { return sqrtf(x); }
  __CUTAWAY_DEVICE float reciprocal_root(float x) { return rsqrtf(x); }
  __CUTAWAY_DEVICE float reciprocal(float x) { return __fdividef(1, x); }

#define __CUTAWAY_NATIVE(name, result, ...)                                                        \
  template <class Bits> __CUTAWAY_BOTH Bits name(__VA_ARGS__) { return bits(result); }
  __CUTAWAY_NATIVE(add, number(x) + number(y), Bits x, Bits y)
  __CUTAWAY_NATIVE(sub, number(x) - number(y), Bits x, Bits y)
  __CUTAWAY_NATIVE(mul, number(x) * number(y), Bits x, Bits y)
  __CUTAWAY_NATIVE(div, number(x) / number(y), Bits x, Bits y)
  __CUTAWAY_NATIVE(min, __builtin_elementwise_min(number(x), number(y)), Bits x, Bits y)
  __CUTAWAY_NATIVE(max, __builtin_elementwise_max(number(x), number(y)), Bits x, Bits y)
  __CUTAWAY_NATIVE(fma, __builtin_elementwise_fma(number(x), number(y), number(z)), Bits x, Bits y,
                   Bits z)
  __CUTAWAY_NATIVE(neg, -number(x), Bits x)
  __CUTAWAY_NATIVE(abs, __builtin_elementwise_abs(number(x)), Bits x)
};
