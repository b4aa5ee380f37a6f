// The intrinsics on integers and on a float's bits that are the same for both vendors.
#pragma once

#include <cutaway/overloads.h>

__CUTAWAY_DEVICE int __popc(unsigned x) { return __builtin_popcount(x); }
__CUTAWAY_DEVICE int __popcll(unsigned long long x) { return __builtin_popcountll(x); }
__CUTAWAY_DEVICE int __clz(int x) { return x ? __builtin_clz(x) : 32; }
__CUTAWAY_DEVICE int __clzll(long long x) { return x ? __builtin_clzll(x) : 64; }
__CUTAWAY_DEVICE int __ffsll(unsigned long long x) { return 64 - __clzll(x & -x); }
__CUTAWAY_FORWARD(unsigned, __brev, unsigned, 1, __builtin_bitreverse32)
__CUTAWAY_FORWARD(unsigned long long, __brevll, unsigned long long, 1, __builtin_bitreverse64)

// The product of the low 24 bits.
__CUTAWAY_DEVICE int __mul24(int x, int y) {
  return unsigned(int(unsigned(x) << 8) >> 8) * (int(unsigned(y) << 8) >> 8);
}
__CUTAWAY_DEVICE unsigned __umul24(unsigned x, unsigned y) {
  return (x & 0xffffff) * (y & 0xffffff);
}

// The mean without overflow, rounded down or up.
#define __CUTAWAY_MEANS(T, down, up)                                                               \
  __CUTAWAY_DEVICE T down(T x, T y) { return (x & y) + ((x ^ y) >> 1); }                           \
  __CUTAWAY_DEVICE T up(T x, T y) { return (x | y) - ((x ^ y) >> 1); }
__CUTAWAY_MEANS(int, __hadd, __rhadd)
__CUTAWAY_MEANS(unsigned, __uhadd, __urhadd)

#define __CUTAWAY_BITS(name, To, From)                                                             \
  __CUTAWAY_DEVICE To name(From x) { return __builtin_bit_cast(To, x); }
__CUTAWAY_BITS(__float_as_int, int, float)
__CUTAWAY_BITS(__int_as_float, float, int)
__CUTAWAY_BITS(__float_as_uint, unsigned, float)
__CUTAWAY_BITS(__uint_as_float, float, unsigned)
__CUTAWAY_BITS(__double_as_longlong, long long, double)
__CUTAWAY_BITS(__longlong_as_double, double, long long)
