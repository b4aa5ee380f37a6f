// Atomics and shuffles, over the vendor's `__shuffle_word`.
#pragma once

// Keeps an argument out of deduction, so that `atomicAdd(&a_float, 1)` is a call on floats.
template <class T> struct __same {
  typedef T type;
};

#if __has_builtin(__scoped_atomic_fetch_add)
#define __CUTAWAY_RELAXED(op, ...)                                                                 \
  __scoped_atomic_##op(__VA_ARGS__, __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE)
#else
#define __CUTAWAY_RELAXED(op, ...) __atomic_##op(__VA_ARGS__, __ATOMIC_RELAXED)
#endif

#define __CUTAWAY_ATOMIC(name, op)                                                                 \
  template <class T> __CUTAWAY_DEVICE T name(T *place, typename __same<T>::type value) {           \
    return __CUTAWAY_RELAXED(op, place, value);                                                    \
  }
__CUTAWAY_ATOMIC(atomicAdd, fetch_add)
__CUTAWAY_ATOMIC(atomicSub, fetch_sub)
__CUTAWAY_ATOMIC(atomicMin, fetch_min)
__CUTAWAY_ATOMIC(atomicMax, fetch_max)
__CUTAWAY_ATOMIC(atomicAnd, fetch_and)
__CUTAWAY_ATOMIC(atomicOr, fetch_or)
__CUTAWAY_ATOMIC(atomicXor, fetch_xor)

template <class T> __CUTAWAY_DEVICE T atomicExch(T *place, typename __same<T>::type value) {
  T old;
  __CUTAWAY_RELAXED(exchange, place, &value, &old);
  return old;
}

template <class T>
__CUTAWAY_DEVICE T atomicCAS(T *place, typename __same<T>::type seen,
                             typename __same<T>::type value) {
  __CUTAWAY_RELAXED(compare_exchange, place, &seen, &value, false, __ATOMIC_RELAXED);
  return seen;
}

template <class T> __CUTAWAY_DEVICE T __ldg(const T *place) { return *place; }

// A value of any size moves between lanes a word at a time.
template <class T>
__CUTAWAY_DEVICE T __shuffle(__shuffle_kind kind, __lane_mask mask, T value, int lane, int width) {
  int words[(sizeof(T) + 3) / 4] = {};
  __builtin_memcpy(words, &value, sizeof(T));
  for (size_t at = 0; at < sizeof(words) / 4; ++at)
    words[at] = __shuffle_word(kind, mask, words[at], lane, width);
  __builtin_memcpy(&value, words, sizeof(T));
  return value;
}

#define __CUTAWAY_SHUFFLE(name, kind)                                                              \
  template <class T>                                                                               \
  __CUTAWAY_DEVICE T name##_sync(__lane_mask mask, T value, int lane, int width = warpSize) {      \
    return __shuffle(kind, mask, value, lane, width);                                              \
  }                                                                                                \
  template <class T> __CUTAWAY_DEVICE T name(T value, int lane, int width = warpSize) {            \
    return __shuffle(kind, ~__lane_mask(0), value, lane, width);                                   \
  }
__CUTAWAY_SHUFFLE(__shfl, __from_lane)
__CUTAWAY_SHUFFLE(__shfl_up, __from_below)
__CUTAWAY_SHUFFLE(__shfl_down, __from_above)
__CUTAWAY_SHUFFLE(__shfl_xor, __from_partner)

__CUTAWAY_DEVICE int __any_sync(__lane_mask mask, int vote) {
  return __ballot_sync(mask, vote) != 0;
}
__CUTAWAY_DEVICE int __all_sync(__lane_mask mask, int vote) {
  return __ballot_sync(mask, !vote) == 0;
}
