// Atomics on AMD's GPUs.
#pragma once

// The second argument is kept out of deduction, so that `atomicAdd(&a_float, 1)` is on floats.
#define __CUTAWAY_OPERAND typename __only_if<true, T>::type
#define __CUTAWAY_ATOMIC(name, op, scope)                                                          \
  template <class T> __CUTAWAY_DEVICE T name(T *place, __CUTAWAY_OPERAND value) {                  \
    return __hip_atomic_##op(place, value, __ATOMIC_RELAXED, scope);                               \
  }
#define __CUTAWAY_ATOMICS(suffix, scope)                                                           \
  __CUTAWAY_ATOMIC(atomicAdd##suffix, fetch_add, scope)                                            \
  __CUTAWAY_ATOMIC(atomicSub##suffix, fetch_sub, scope)                                            \
  __CUTAWAY_ATOMIC(atomicMin##suffix, fetch_min, scope)                                            \
  __CUTAWAY_ATOMIC(atomicMax##suffix, fetch_max, scope)                                            \
  __CUTAWAY_ATOMIC(atomicAnd##suffix, fetch_and, scope)                                            \
  __CUTAWAY_ATOMIC(atomicOr##suffix, fetch_or, scope)                                              \
  __CUTAWAY_ATOMIC(atomicXor##suffix, fetch_xor, scope)                                            \
  __CUTAWAY_ATOMIC(atomicExch##suffix, exchange, scope)                                            \
  template <class T>                                                                               \
  __CUTAWAY_DEVICE T atomicCAS##suffix(T *place, __CUTAWAY_OPERAND seen,                           \
                                       __CUTAWAY_OPERAND value) {                                  \
    __hip_atomic_compare_exchange_strong(place, &seen, value, __ATOMIC_RELAXED, __ATOMIC_RELAXED,  \
                                         scope);                                                   \
    return seen;                                                                                   \
  }
__CUTAWAY_ATOMICS(, __HIP_MEMORY_SCOPE_AGENT)
__CUTAWAY_ATOMICS(_system, __HIP_MEMORY_SCOPE_SYSTEM)

__CUTAWAY_DEVICE unsigned atomicInc(unsigned *place, unsigned limit) {
  return __builtin_amdgcn_atomic_inc32(place, limit, __ATOMIC_RELAXED, "agent");
}
__CUTAWAY_DEVICE unsigned atomicDec(unsigned *place, unsigned limit) {
  return __builtin_amdgcn_atomic_dec32(place, limit, __ATOMIC_RELAXED, "agent");
}
