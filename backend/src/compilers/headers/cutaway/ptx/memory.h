// Loads with cache hints, and atomics, on NVIDIA's GPUs.
#pragma once

#define __CUTAWAY_LOAD(T, code)                                                                    \
  __CUTAWAY_DEVICE T __ldg(const T *place) { return __nvvm_ldg_##code(place); }
__CUTAWAY_LOAD(char, c)
__CUTAWAY_LOAD(signed char, sc)
__CUTAWAY_LOAD(unsigned char, uc)
__CUTAWAY_LOAD(short, s)
__CUTAWAY_LOAD(unsigned short, us)
__CUTAWAY_LOAD(int, i)
__CUTAWAY_LOAD(unsigned, ui)
__CUTAWAY_LOAD(long, l)
__CUTAWAY_LOAD(unsigned long, ul)
__CUTAWAY_LOAD(long long, ll)
__CUTAWAY_LOAD(unsigned long long, ull)
__CUTAWAY_LOAD(float, f)
__CUTAWAY_LOAD(double, d)

// The builtins take clang's own vectors.
#define __CUTAWAY_ELEMENTS_2(v) {v.x, v.y}
#define __CUTAWAY_ELEMENTS_4(v) {v.x, v.y, v.z, v.w}
#define __CUTAWAY_LOAD_VECTOR(name, n, T, code)                                                    \
  __CUTAWAY_DEVICE name##n __ldg(const name##n *place) {                                           \
    typedef T Vector __attribute__((ext_vector_type(n)));                                          \
    Vector loaded = __nvvm_ldg_##code##n((const Vector *)place);                                   \
    return __CUTAWAY_ELEMENTS_##n(loaded);                                                         \
  }
#define __CUTAWAY_LOAD_VECTORS(name, T, code)                                                      \
  __CUTAWAY_LOAD_VECTOR(name, 2, T, code) __CUTAWAY_LOAD_VECTOR(name, 4, T, code)
__CUTAWAY_LOAD_VECTORS(char, signed char, sc)
__CUTAWAY_LOAD_VECTORS(uchar, unsigned char, uc)
__CUTAWAY_LOAD_VECTORS(short, short, s)
__CUTAWAY_LOAD_VECTORS(ushort, unsigned short, us)
__CUTAWAY_LOAD_VECTORS(int, int, i)
__CUTAWAY_LOAD_VECTORS(uint, unsigned, ui)
__CUTAWAY_LOAD_VECTORS(float, float, f)
__CUTAWAY_LOAD_VECTOR(longlong, 2, long long, ll)
__CUTAWAY_LOAD_VECTOR(ulonglong, 2, unsigned long long, ull)
__CUTAWAY_LOAD_VECTOR(double, 2, double, d)

// A load that says which caches should keep its data.
#define __CUTAWAY_HINTED_LOAD(T, hint, type, kind)                                                 \
  __CUTAWAY_DEVICE T __ld##hint(const T *place) {                                                  \
    T value;                                                                                       \
    asm volatile("ld.global." #hint type " %0, [%1];" : "=" kind(value) : "l"(place));             \
    return value;                                                                                  \
  }
#define __CUTAWAY_HINTED(T, type, kind)                                                            \
  __CUTAWAY_HINTED_LOAD(T, cg, type, kind) __CUTAWAY_HINTED_LOAD(T, cs, type, kind)
__CUTAWAY_HINTED(int, ".s32", "r")
__CUTAWAY_HINTED(unsigned, ".u32", "r")
__CUTAWAY_HINTED(float, ".f32", "f")
__CUTAWAY_HINTED(double, ".f64", "d")

// The address that inline PTX needs for shared memory.
__CUTAWAY_DEVICE size_t __cvta_generic_to_shared(const void *place) {
  return (size_t)(const __attribute__((address_space(3))) void *)place;
}

__CUTAWAY_DEVICE unsigned __isGlobal(const void *place) { return __nvvm_isspacep_global(place); }
__CUTAWAY_DEVICE unsigned __isShared(const void *place) { return __nvvm_isspacep_shared(place); }

// An atomic on `T` among the threads of the device, of a block, and of the whole system. Its
// builtin works on the same bits as a `Word`.
#define __CUTAWAY_EACH_SCOPE(define, name, ...)                                                    \
  define(name, __nvvm_atom_, __VA_ARGS__) define(name##_block, __nvvm_atom_cta_, __VA_ARGS__)      \
      define(name##_system, __nvvm_atom_sys_, __VA_ARGS__)
#define __CUTAWAY_UPDATE(name, scope, T, Word, builtin)                                            \
  __CUTAWAY_DEVICE T name(T *place, T value) {                                                     \
    return __builtin_bit_cast(T, scope##builtin((Word *)place, __builtin_bit_cast(Word, value)));  \
  }
#define __CUTAWAY_SWAP(name, scope, T, Word, builtin)                                              \
  __CUTAWAY_DEVICE T name(T *place, T seen, T value) {                                             \
    return scope##builtin((Word *)place, seen, value);                                             \
  }
#define __CUTAWAY_ATOMIC(...) __CUTAWAY_EACH_SCOPE(__CUTAWAY_UPDATE, __VA_ARGS__)

// Those for which signedness makes no difference.
#define __CUTAWAY_ON_BITS(define, name, op)                                                        \
  __CUTAWAY_EACH_SCOPE(define, name, int, int, op##_gen_i)                                         \
  __CUTAWAY_EACH_SCOPE(define, name, unsigned, int, op##_gen_i)                                    \
  __CUTAWAY_EACH_SCOPE(define, name, unsigned long long, long long, op##_gen_ll)
__CUTAWAY_ON_BITS(__CUTAWAY_UPDATE, atomicAdd, add)
__CUTAWAY_ON_BITS(__CUTAWAY_UPDATE, atomicExch, xchg)
__CUTAWAY_ON_BITS(__CUTAWAY_UPDATE, atomicAnd, and)
__CUTAWAY_ON_BITS(__CUTAWAY_UPDATE, atomicOr, or)
__CUTAWAY_ON_BITS(__CUTAWAY_UPDATE, atomicXor, xor)
__CUTAWAY_ON_BITS(__CUTAWAY_SWAP, atomicCAS, cas)
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 700
__CUTAWAY_SWAP(atomicCAS, __nvvm_atom_, unsigned short, unsigned short, cas_gen_us)
#endif

#define __CUTAWAY_ON_NUMBERS(name, op)                                                             \
  __CUTAWAY_ATOMIC(name, int, int, op##_gen_i)                                                     \
  __CUTAWAY_ATOMIC(name, unsigned, unsigned, op##_gen_ui)                                          \
  __CUTAWAY_ATOMIC(name, long long, long long, op##_gen_ll)                                        \
  __CUTAWAY_ATOMIC(name, unsigned long long, unsigned long long, op##_gen_ull)
__CUTAWAY_ON_NUMBERS(atomicMin, min)
__CUTAWAY_ON_NUMBERS(atomicMax, max)

__CUTAWAY_ATOMIC(atomicAdd, float, float, add_gen_f)
__CUTAWAY_ATOMIC(atomicExch, float, int, xchg_gen_i)
__CUTAWAY_ATOMIC(atomicInc, unsigned, unsigned, inc_gen_ui)
__CUTAWAY_ATOMIC(atomicDec, unsigned, unsigned, dec_gen_ui)
__CUTAWAY_DEVICE int atomicSub(int *place, int value) { return atomicAdd(place, -unsigned(value)); }
__CUTAWAY_DEVICE unsigned atomicSub(unsigned *place, unsigned value) {
  return atomicAdd(place, -value);
}

#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 600
__CUTAWAY_ATOMIC(atomicAdd, double, double, add_gen_d)
#else
// Programs for older GPUs often define this one themselves, and theirs wins over a template.
template <class = void> __CUTAWAY_DEVICE double atomicAdd(double *place, double value) {
  return __atomic_fetch_add(place, value, __ATOMIC_RELAXED);
}
#endif
