// The qualifiers, vector types and index variables that CUDA and HIP have in common.
#pragma once

#include <stddef.h>

#define __host__ __attribute__((host))
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
#define __managed__ __attribute__((device))
#define __forceinline__ inline __attribute__((always_inline))
#define __grid_constant__ __attribute__((grid_constant))
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __builtin_align__(bytes) __align__(bytes)

// Our own functions leave no call behind, and their code counts as the caller's line.
#define __CUTAWAY_INLINE __forceinline__ __attribute__((nodebug))
#define __CUTAWAY_DEVICE static __device__ __CUTAWAY_INLINE
#define __CUTAWAY_BOTH static __host__ __device__ __CUTAWAY_INLINE
#define __CUTAWAY_METHOD __host__ __device__ __CUTAWAY_INLINE
#define __CUTAWAY_DEVICE_METHOD __device__ __CUTAWAY_INLINE

#define __CUTAWAY_VECTORS(name, T)                                                                 \
  struct name##1 { T x; };                                                                         \
  struct __align__(2 * sizeof(T)) name##2 { T x, y; };                                             \
  struct name##3 { T x, y, z; };                                                                   \
  struct __align__(sizeof(T) < 4 ? 4 * sizeof(T) : 16) name##4 { T x, y, z, w; };                  \
  __CUTAWAY_BOTH name##1 make_##name##1(T x) { return {x}; }                                       \
  __CUTAWAY_BOTH name##2 make_##name##2(T x, T y) { return {x, y}; }                               \
  __CUTAWAY_BOTH name##3 make_##name##3(T x, T y, T z) { return {x, y, z}; }                       \
  __CUTAWAY_BOTH name##4 make_##name##4(T x, T y, T z, T w) { return {x, y, z, w}; }
__CUTAWAY_VECTORS(char, signed char)
__CUTAWAY_VECTORS(uchar, unsigned char)
__CUTAWAY_VECTORS(short, short)
__CUTAWAY_VECTORS(ushort, unsigned short)
__CUTAWAY_VECTORS(int, int)
__CUTAWAY_VECTORS(uint, unsigned)
__CUTAWAY_VECTORS(long, long)
__CUTAWAY_VECTORS(ulong, unsigned long)
__CUTAWAY_VECTORS(longlong, long long)
__CUTAWAY_VECTORS(ulonglong, unsigned long long)
__CUTAWAY_VECTORS(float, float)
__CUTAWAY_VECTORS(double, double)

struct dim3 {
  unsigned x, y, z;
  __host__ __device__ constexpr dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1)
      : x(x), y(y), z(z) {}
  __host__ __device__ constexpr dim3(uint3 v) : x(v.x), y(v.y), z(v.z) {}
};

// An index variable, each of whose members reads a register: `read(x)`, `read(y)` or `read(z)`.
#define __CUTAWAY_AXIS(axis, read)                                                                 \
  __declspec(property(get = __get_##axis)) unsigned axis;                                          \
  __CUTAWAY_DEVICE unsigned __get_##axis() { return read(axis); }
#define __CUTAWAY_INDEX(name, read)                                                                \
  struct __##name##_t {                                                                            \
    __CUTAWAY_AXIS(x, read)                                                                        \
    __CUTAWAY_AXIS(y, read) __CUTAWAY_AXIS(z, read) __device__ operator uint3() const {            \
      return {x, y, z};                                                                            \
    }                                                                                              \
    __device__ operator dim3() const { return {x, y, z}; }                                         \
  };                                                                                               \
  extern const __device__ __attribute__((weak)) __##name##_t name

// Which lane a shuffle reads.
enum __shuffle_kind { __from_lane, __from_below, __from_above, __from_partner };

// `__only_if<condition, T>::type` takes a template out of overloading unless the condition holds.
template <bool, class T> struct __only_if {};
template <class T> struct __only_if<true, T> {
  typedef T type;
};

// The part of the C library that devices have.
extern "C" {
__device__ int printf(const char *, ...);
__device__ void *malloc(size_t);
__device__ void free(void *);
__device__ float nanf(const char *);
__device__ double nan(const char *);
__device__ void __assert_fail(const char *, const char *, unsigned, const char *);
}
__CUTAWAY_DEVICE void *memcpy(void *to, const void *from, size_t size) {
  return __builtin_memcpy(to, from, size);
}
__CUTAWAY_DEVICE void *memset(void *to, int byte, size_t size) {
  return __builtin_memset(to, byte, size);
}
