// What C compiles to: every kind of number, aggregate and jump.
#include <complex.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#define APART __attribute__((noinline))

volatile int seed = 3;
typedef int lanes __attribute__((vector_size(32)));
struct flags { unsigned a : 3, : 2, b : 9; signed c : 5; };
struct large { char tag; double x[4]; struct flags flags; };
struct small { float x, y; short z; };
_Thread_local int calls = 5;
static int table[5] = {[3] = 7}, *inner = &table[3];

APART struct large grow(struct large given, struct small by) {
  given.x[seed] += by.x * by.y + by.z, given.flags.c -= 9;
  return given;
}

APART double total(int count, ...) {
  va_list rest;
  va_start(rest, count);
  double sum = va_arg(rest, struct small).y + va_arg(rest, long double) + va_arg(rest, struct large).x[1];
  while (count--)
    sum += count % 2 ? va_arg(rest, int) : va_arg(rest, double);
  va_end(rest);
  return sum;
}

APART int threaded(const char *code) {
  static void *const targets[] = {&&end, &&add, &&twice};
  int value = 0;
  goto *targets[*code++];
add:
  value += 3;
  goto *targets[*code++];
twice:
  value *= 2;
  goto *targets[*code++];
end:
  return value;
}

APART const char *name(int day) {
  switch (day) {
  case 0: return "zero";
  case 1: return "one";
  case 2: return "two";
  case 3: return "three";
  default: return "many";
  }
}

APART unsigned fibonacci(unsigned n) { return calls++, n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }

APART void wide(void) {
  unsigned __int128 big = (unsigned __int128)0xfedcba9876543210 * (0x123456789abcdef + seed);
  _BitInt(300) huge = (_BitInt(300))big * -big / 977;
  _BitInt(13) odd = 4000 - seed * 2000;
  long double precise = 1.0L / seed + big;
  __float128 quad = (__float128)1 / seed * (int64_t)huge;
  _Float16 half = 0.1f * seed;
  double _Complex turned = (1 + 2.0 * I) + seed;
  printf("%llx %llx %lld %d %.17g %.17g %llu %g %g\n", (long long)(big >> 64), (long long)(big % 1000003), (long long)(huge >> 130), (int)(odd / 7),
         (double)(precise / 7), (double)quad, (unsigned long long)(precise / 1e20L), (double)half, cimag(turned) * creal(turned));
}

APART void bits(uint32_t x) {
  int product;
  printf("%d %d %d %x %x %x %d ", __builtin_popcount(x), __builtin_clz(x), __builtin_ctz(x), __builtin_bswap32(x), __builtin_bitreverse32(x),
         x << seed | x >> (32 - seed), __builtin_mul_overflow((int)x, seed, &product));
  uintptr_t address = (uintptr_t)inner;
  printf("%d %d\n", product, *(int *)(address + sizeof(int) * (3 - seed)));
}

APART void vectors(int n) {
  int values[n], keys[n];
  float reals[n];
  for (int i = 0; i < n; i++)
    values[i] = i * i - 90, keys[i] = i * 7 % n, reals[i] = i * 0.37f;
  int sum = 0, least = 0;
  for (int i = 0; i < n; i++) {
    if (keys[i] & 1)
      reals[i] = reals[i] * 1.1f + values[keys[i]];
    sum += values[i] >> 1, least = values[i] < least ? values[i] : least;
  }
  lanes a, b;
  memcpy(&a, values, sizeof a);
  b = __builtin_shufflevector(a, a * 3, 8, 1, 10, 3, 7, 6, 5, 4) + (a > -70);
  b[seed] = a[seed + 1];
  printf("%d %d %.9g %d %d\n", sum, least, reals[n - 2] + reals[5], b[seed], __builtin_reduce_xor(b));
}

int main(void) {
  struct large large = {'x', {1, 2, 3, 4}};
  struct flags flags;
  flags.b = 300, flags.c = seed;
  large.flags = flags;
  struct small small = {1.5, 0.1, -2};
  struct large grown = grow(large, small);
  printf("%.17g %g %d %d\n", grown.x[3], large.x[3], grown.flags.b, grown.flags.c);
  printf("%g %d %s ", total(4, small, 0.25L, large, 1, 2.5, 3, 4.5), threaded("\1\2\1\2"), name(seed));
  printf("%u ", fibonacci(9 + seed)), printf("%d\n", calls);
  atomic_int counter = 4;
  int expected = 9;
  atomic_fetch_add(&counter, seed), atomic_compare_exchange_strong(&counter, &expected, 1), atomic_compare_exchange_strong(&counter, &expected, 2);
  printf("%d %d\n", counter, expected);
  wide(), bits(0x40f00d10 + seed * 16), vectors(64 + seed);
}
