// What CUDA and HIP have in common.
#pragma once

#include <stddef.h>

#define __host__ __attribute__((host))
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
#define __forceinline__ inline __attribute__((always_inline))

struct dim3 {
  unsigned x, y, z;
  __host__ __device__ constexpr dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1)
      : x(x), y(y), z(z) {}
};

// An index variable, each of whose members reads a register: `read(x)`, `read(y)` or `read(z)`.
#define __CUTAWAY_AXIS(axis, read)                                                                 \
  __declspec(property(get = __get_##axis)) unsigned axis;                                          \
  static __device__ __forceinline__ __attribute__((nodebug)) unsigned __get_##axis() {             \
    return read(axis);                                                                             \
  }
#define __CUTAWAY_INDEX(name, read)                                                                \
  struct __##name##_t {                                                                            \
    __CUTAWAY_AXIS(x, read) __CUTAWAY_AXIS(y, read) __CUTAWAY_AXIS(z, read)                        \
  };                                                                                               \
  extern const __device__ __attribute__((weak)) __##name##_t name
