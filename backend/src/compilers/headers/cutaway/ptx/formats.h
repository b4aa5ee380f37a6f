// 16-bit floats on NVIDIA's GPUs. Where PTX has an instruction, it is written out, so that `ptxas`
// and not LLVM decides which products and sums to fuse.
#pragma once

#include <cutaway/native_format.h>

// An operation on `n` operands, for one number and for a pair.
#define __CUTAWAY_OPERANDS_1(kind) " %0, %1;" : "=" kind(x) : kind(x)
#define __CUTAWAY_OPERANDS_2(kind) " %0, %1, %2;" : "=" kind(x) : kind(x), kind(y)
#define __CUTAWAY_OPERANDS_3(kind) " %0, %1, %2, %3;" : "=" kind(x) : kind(x), kind(y), kind(z)
#define __CUTAWAY_PTX_ON(Bits, name, n, opcode, kind)                                              \
  __CUTAWAY_BOTH Bits name(__CUTAWAY_PARAMETERS_##n(Bits)) {                                       \
    asm(opcode __CUTAWAY_OPERANDS_##n(kind));                                                      \
    return x;                                                                                      \
  }
#define __CUTAWAY_PTX(name, n, opcode)                                                             \
  __CUTAWAY_PTX_ON(One, name, n, opcode, "h") __CUTAWAY_PTX_ON(Pair, name, n, opcode "x2", "r")

// The conversions from `float` that do not round to nearest.
#define __CUTAWAY_NARROWING(T, name, opcode)                                                       \
  __CUTAWAY_DEVICE T name(float x) {                                                               \
    T narrow;                                                                                      \
    asm(opcode ".f32 %0, %1;" : "=h"(narrow.__bits) : "f"(x));                                     \
    return narrow;                                                                                 \
  }

#define __CUTAWAY_NARROW_ATOMIC(T, Bits, type, kind)                                               \
  __CUTAWAY_DEVICE T atomicAdd(T *place, T value) {                                                \
    Bits bits = __builtin_bit_cast(Bits, value);                                                   \
    asm volatile("atom.add.noftz." type " %0, [%1], %2;"                                           \
                 : "=" kind(bits)                                                                  \
                 : "l"(place), kind(bits)                                                          \
                 : "memory");                                                                      \
    return __builtin_bit_cast(T, bits);                                                            \
  }

template <class Native> struct __ptx_format : __native_format<Native> {
#ifdef __CUDA_ARCH__
  __CUTAWAY_BOTH unsigned pack(unsigned short x, unsigned short y) {
    unsigned pair;
    asm("mov.b32 %0, {%1, %2};" : "=r"(pair) : "h"(x), "h"(y));
    return pair;
  }

  // Where it is done in floats, a product is still rounded before it is added to.
  __CUTAWAY_BOTH unsigned short mul(unsigned short x, unsigned short y) {
    x = __native_format<Native>::mul(x, y);
    asm("" : "+h"(x));
    return x;
  }
  __CUTAWAY_BOTH unsigned mul(unsigned x, unsigned y) {
    x = __native_format<Native>::mul(x, y);
    asm("" : "+r"(x));
    return x;
  }
#endif
};

struct __half_format : __ptx_format<_Float16> {
  // No half is a denormal as a float, so nothing is lost by flushing.
  __CUTAWAY_FORWARD(float, root, float, 1, __nvvm_sqrt_approx_ftz_f)
  __CUTAWAY_FORWARD(float, reciprocal_root, float, 1, __nvvm_rsqrt_approx_ftz_f)
  __CUTAWAY_FORWARD(float, reciprocal, float, 1, __nvvm_rcp_approx_ftz_f)
#if __CUDA_ARCH__ >= 530
  __CUTAWAY_PTX(add, 2, "add.f16")
  __CUTAWAY_PTX(sub, 2, "sub.f16")
  __CUTAWAY_PTX(mul, 2, "mul.f16")
  __CUTAWAY_PTX(fma, 3, "fma.rn.f16")
  __CUTAWAY_PTX(neg, 1, "neg.f16")
  __CUTAWAY_PTX(abs, 1, "abs.f16")
#endif
};

struct __bfloat16_format : __ptx_format<__bf16> {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 900
  // It is the upper half of a float.
  __CUTAWAY_BOTH float widen(One x) { return __builtin_bit_cast(float, pack(0, x)); }
  __CUTAWAY_BOTH float comparable(One x) { return widen(x); }
#endif
#if __CUDA_ARCH__ >= 800
  __CUTAWAY_PTX(fma, 3, "fma.rn.bf16")
  __CUTAWAY_PTX(neg, 1, "neg.bf16")
  __CUTAWAY_PTX(abs, 1, "abs.bf16")
#endif
#if __CUDA_ARCH__ >= 900
  __CUTAWAY_PTX(add, 2, "add.bf16")
  __CUTAWAY_PTX(sub, 2, "sub.bf16")
  __CUTAWAY_PTX(mul, 2, "mul.bf16")
#elif __CUDA_ARCH__ >= 800
  // These GPUs have only the fused form. The constants are pairs of 1, -1 and -0.
  template <class Bits> __CUTAWAY_BOTH Bits add(Bits x, Bits y) {
    return fma(x, Bits(0x3f803f80), y);
  }
  template <class Bits> __CUTAWAY_BOTH Bits sub(Bits x, Bits y) {
    return fma(y, Bits(0xbf80bf80), x);
  }
  template <class Bits> __CUTAWAY_BOTH Bits mul(Bits x, Bits y) {
    return fma(x, y, Bits(0x80008000));
  }
#endif
};
