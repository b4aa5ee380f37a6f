// A 16-bit float type, its pair, and their functions. This file is included once for each format:
//
//   __ONE, __PAIR           the types, as `__half` and `__half2`
//   __FORMAT                the operations on their bits
//   __NAMED(before, after)  a function's name, as `__NAMED(__float2, _rn)` for `__float2half_rn`

struct __align__(2) __ONE {
  unsigned short __bits;

  __ONE() = default;
  template <class T, class = typename __only_if<__is_arithmetic(T), T>::type>
  __CUTAWAY_METHOD __ONE(T x) : __bits(__FORMAT::narrow(x)) {}

  // As templates, these leave the type's ordinary copies trivial.
  template <class = void> __CUTAWAY_METHOD __ONE(const volatile __ONE &x) : __bits(x.__bits) {}
  template <class = void> __CUTAWAY_METHOD void operator=(__ONE x) volatile { __bits = x.__bits; }

  __CUTAWAY_METHOD operator float() const { return __FORMAT::widen(__bits); }
  __CUTAWAY_METHOD explicit operator int() const { return __FORMAT::number(__bits); }
  __CUTAWAY_METHOD explicit operator bool() const { return __bits & 0x7fff; }
};

struct __align__(4) __PAIR {
  __ONE x, y;

  __PAIR() = default;
  __CUTAWAY_METHOD __PAIR(__ONE x, __ONE y) {
    *this = __builtin_bit_cast(__PAIR, __FORMAT::pack(x.__bits, y.__bits));
  }
};

#define __CUTAWAY_ONE_BITS(x) __builtin_bit_cast(__FORMAT::One, x)
#define __CUTAWAY_PAIR_BITS(x) __builtin_bit_cast(__FORMAT::Pair, x)

__CUTAWAY_BOTH __ONE __NAMED(__float2, )(float x) { return x; }
__CUTAWAY_BOTH __ONE __NAMED(__float2, _rn)(float x) { return x; }
__CUTAWAY_BOTH __ONE __NAMED(__double2, )(double x) { return x; }
__CUTAWAY_BOTH __ONE __NAMED(__int2, _rn)(int x) { return x; }
__CUTAWAY_BOTH __ONE __NAMED(__uint2, _rn)(unsigned x) { return x; }
__CUTAWAY_BOTH float __NAMED(__, 2float)(__ONE x) { return x; }
__CUTAWAY_BOTH int __NAMED(__, 2int_rz)(__ONE x) { return int(x); }
__CUTAWAY_BOTH short __NAMED(__, _as_short)(__ONE x) { return x.__bits; }
__CUTAWAY_BOTH unsigned short __NAMED(__, _as_ushort)(__ONE x) { return x.__bits; }
__CUTAWAY_BOTH __ONE __NAMED(__short_as_, )(short x) { return __builtin_bit_cast(__ONE, x); }
__CUTAWAY_BOTH __ONE __NAMED(__ushort_as_, )(unsigned short x) {
  return __builtin_bit_cast(__ONE, x);
}

__CUTAWAY_BOTH __PAIR __NAMED(make_, 2)(__ONE x, __ONE y) { return {x, y}; }
__CUTAWAY_BOTH __PAIR __NAMED(__halves2, 2)(__ONE x, __ONE y) { return {x, y}; }
__CUTAWAY_BOTH __PAIR __NAMED(__float2, 2_rn)(float x) { return {x, x}; }
__CUTAWAY_BOTH __PAIR __NAMED(__floats2, 2_rn)(float x, float y) {
  return __builtin_bit_cast(__PAIR, __FORMAT::narrow_pair(x, y));
}
__CUTAWAY_BOTH __PAIR __NAMED(__float22, 2_rn)(float2 v) {
  return __NAMED(__floats2, 2_rn)(v.x, v.y);
}
__CUTAWAY_BOTH float2 __NAMED(__, 22float2)(__PAIR v) { return {v.x, v.y}; }
__CUTAWAY_BOTH __ONE __NAMED(__low2, )(__PAIR v) { return v.x; }
__CUTAWAY_BOTH __ONE __NAMED(__high2, )(__PAIR v) { return v.y; }
__CUTAWAY_BOTH float __low2float(__PAIR v) { return v.x; }
__CUTAWAY_BOTH float __high2float(__PAIR v) { return v.y; }
__CUTAWAY_BOTH __PAIR __lowhigh2highlow(__PAIR v) { return {v.y, v.x}; }
__CUTAWAY_BOTH __PAIR __NAMED(__low2, 2)(__PAIR v) { return {v.x, v.x}; }
__CUTAWAY_BOTH __PAIR __NAMED(__high2, 2)(__PAIR v) { return {v.y, v.y}; }
__CUTAWAY_BOTH __PAIR __NAMED(__lows2, 2)(__PAIR v, __PAIR w) { return {v.x, w.x}; }
__CUTAWAY_BOTH __PAIR __NAMED(__highs2, 2)(__PAIR v, __PAIR w) { return {v.y, w.y}; }

// `__hadd` for one number, and `__hadd2` for a pair.
#define __CUTAWAY_EACH_1(bits) bits(x)
#define __CUTAWAY_EACH_2(bits) bits(x), bits(y)
#define __CUTAWAY_EACH_3(bits) bits(x), bits(y), bits(z)
#define __CUTAWAY_OPERATION(name, for_pair, n)                                                     \
  __CUTAWAY_BOTH __ONE __h##name(__CUTAWAY_PARAMETERS_##n(__ONE)) {                                \
    return __builtin_bit_cast(__ONE, __FORMAT::name(__CUTAWAY_EACH_##n(__CUTAWAY_ONE_BITS)));      \
  }                                                                                                \
  __CUTAWAY_BOTH __PAIR for_pair(__CUTAWAY_PARAMETERS_##n(__PAIR)) {                               \
    return __builtin_bit_cast(__PAIR, __FORMAT::name(__CUTAWAY_EACH_##n(__CUTAWAY_PAIR_BITS)));    \
  }
__CUTAWAY_OPERATION(add, __hadd2, 2)
__CUTAWAY_OPERATION(sub, __hsub2, 2)
__CUTAWAY_OPERATION(mul, __hmul2, 2)
__CUTAWAY_OPERATION(div, __h2div, 2)
__CUTAWAY_OPERATION(min, __hmin2, 2)
__CUTAWAY_OPERATION(max, __hmax2, 2)
__CUTAWAY_OPERATION(fma, __hfma2, 3)
__CUTAWAY_OPERATION(neg, __hneg2, 1)
__CUTAWAY_OPERATION(abs, __habs2, 1)

#define __CUTAWAY_OPERATOR(T, op, function)                                                        \
  __CUTAWAY_BOTH T operator op(T x, T y) { return function(x, y); }                                \
  __CUTAWAY_BOTH T &operator op## = (T & x, T y) { return x = function(x, y); }
#define __CUTAWAY_OPERATORS(T, add, sub, mul, div, neg)                                            \
  __CUTAWAY_OPERATOR(T, +, add)                                                                    \
  __CUTAWAY_OPERATOR(T, -, sub)                                                                    \
  __CUTAWAY_OPERATOR(T, *, mul) __CUTAWAY_OPERATOR(T, /, div) __CUTAWAY_BOTH T operator+(T x) {    \
    return x;                                                                                      \
  }                                                                                                \
  __CUTAWAY_BOTH T operator-(T x) { return neg(x); }
__CUTAWAY_OPERATORS(__ONE, __hadd, __hsub, __hmul, __hdiv, __hneg)
__CUTAWAY_OPERATORS(__PAIR, __hadd2, __hsub2, __hmul2, __h2div, __hneg2)

#define __CUTAWAY_COMPARISON(op, name)                                                             \
  __CUTAWAY_BOTH bool operator op(__ONE x, __ONE y) {                                              \
    return __FORMAT::comparable(x.__bits) op __FORMAT::comparable(y.__bits);                       \
  }                                                                                                \
  __CUTAWAY_BOTH bool name(__ONE x, __ONE y) { return x op y; }
__CUTAWAY_COMPARISON(==, __heq)
__CUTAWAY_COMPARISON(!=, __hneu)
__CUTAWAY_COMPARISON(<, __hlt)
__CUTAWAY_COMPARISON(<=, __hle)
__CUTAWAY_COMPARISON(>, __hgt)
__CUTAWAY_COMPARISON(>=, __hge)
__CUTAWAY_BOTH bool __hne(__ONE x, __ONE y) { return (x < y) | (x > y); }
__CUTAWAY_BOTH bool __hisnan(__ONE x) { return x != x; }
__CUTAWAY_BOTH int __hisinf(__ONE x) {
  unsigned short infinity = __FORMAT::narrow(__builtin_inff());
  return x.__bits == infinity ? 1 : x.__bits == (infinity | 0x8000) ? -1 : 0;
}

#define __CUTAWAY_WHOLE(name, builtin)                                                             \
  __CUTAWAY_DEVICE __ONE name(__ONE x) {                                                           \
    return __builtin_bit_cast(__ONE, __builtin_elementwise_##builtin(__FORMAT::number(x.__bits))); \
  }
__CUTAWAY_WHOLE(hfloor, floor)
__CUTAWAY_WHOLE(hceil, ceil)
__CUTAWAY_WHOLE(htrunc, trunc)
__CUTAWAY_WHOLE(hrint, roundeven)

#define __CUTAWAY_THROUGH_FLOAT(name, function)                                                    \
  __CUTAWAY_DEVICE __ONE h##name(__ONE x) { return function(float(x)); }                           \
  __CUTAWAY_DEVICE __PAIR h2##name(__PAIR v) { return {h##name(v.x), h##name(v.y)}; }
__CUTAWAY_THROUGH_FLOAT(sqrt, __FORMAT::root)
__CUTAWAY_THROUGH_FLOAT(rsqrt, __FORMAT::reciprocal_root)
__CUTAWAY_THROUGH_FLOAT(rcp, __FORMAT::reciprocal)
__CUTAWAY_THROUGH_FLOAT(exp, expf)
__CUTAWAY_THROUGH_FLOAT(exp2, exp2f)
__CUTAWAY_THROUGH_FLOAT(log, logf)
__CUTAWAY_THROUGH_FLOAT(log2, log2f)
__CUTAWAY_THROUGH_FLOAT(sin, sinf)
__CUTAWAY_THROUGH_FLOAT(cos, cosf)

__CUTAWAY_DEVICE __ONE __ldg(const __ONE *place) {
  return __builtin_bit_cast(__ONE, __ldg((const __FORMAT::One *)place));
}
__CUTAWAY_DEVICE __PAIR __ldg(const __PAIR *place) {
  return __builtin_bit_cast(__PAIR, __ldg((const __FORMAT::Pair *)place));
}

#undef __ONE
#undef __PAIR
#undef __FORMAT
#undef __NAMED
