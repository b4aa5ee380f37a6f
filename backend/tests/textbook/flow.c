// Small functions with each kind of control flow, and a `main` that runs them all.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#define APART __attribute__((noinline))

volatile int seed = 7;

APART int gcd(int a, int b) {
  while (b) {
    int rest = a % b;
    a = b, b = rest;
  }
  return a;
}

APART int swapped(int n) {
  int x = 1, y = 2, last = 0;
  do {
    int kept = x;
    last = x, x = y, y = kept;
  } while (n--);
  return last * 10 + x;
}

// A cycle with two ways in.
APART int tangled(int n) {
  int steps = 0;
  if (n & 1)
    goto odd;
even:
  n /= 2, steps++;
odd:
  if (n <= 1)
    return steps;
  if (n % 2 == 0)
    goto even;
  n = 3 * n + 1, steps++;
  goto odd;
}

APART void unrolled(char *to, const char *from, int count) {
  int rounds = (count + 3) / 4;
  switch (count % 4) {
  case 0: do { *to++ = *from++;
  case 3:      *to++ = *from++;
  case 2:      *to++ = *from++;
  case 1:      *to++ = *from++;
          } while (--rounds > 0);
  }
}

APART int words(const char *text) {
  int count = 0, inside = 0, unused;
  for (char c; (c = *text++);)
    switch (c) {
    case ' ': case '\n': inside = 0; continue;
    case '#': goto done;
    case '-': unused = count; // falls through
    default: count += !inside, inside = 1;
    }
done:
  return count;
orphan:
  count = -1;
  goto done;
}

APART int repeated(int a, int b, int n) {
  int x = a + b, y = a * b, set_late;
  while (y > a + b && n-- > 0) {
    x = a++ % 5 + b, x += a + b;
    set_late = (a + b) * (a + b);
  }
  if (n < -9)
    x += set_late;
  int low = a < b ? a : b, high = a > b ? a : b;
  return x + (a + b) + (high - low) + (long)a * (char)b + __builtin_elementwise_min(a, b) * 3 + __builtin_elementwise_max(a, b);
}

APART double root(double x) {
  long double guess = x;
  float error = 1;
  _Bool again = 1;
  for (int i = 0; again && i < 20; i++) {
    guess = (guess + x / guess) / 2;
    error = guess * guess - x;
    again = error * 0.5f > 1e-6f || error * 0.5f < -1e-6f;
  }
  return guess;
}

APART void bump(int *counter) { ++*counter; }

APART int escaping(int n) {
  int passed = 0, pointed = 1, plain = 2, table[4] = {0}, *pointer = &pointed;
  volatile int watched = 3;
  union { int whole; short half; } both = {n};
  for (int i = 0; i < n; i++) {
    bump(&passed);
    *pointer += passed + plain, table[i % 4] += watched++;
    if (i == 2)
      plain = both.half;
  }
  return passed + pointed + table[1] + plain;
}

static int descending(const void *a, const void *b) { return *(const int *)b - *(const int *)a; }

APART int primes(int limit) {
  int found[40], count = 0;
  for (int n = 2; n < limit; n++) {
    for (int i = 0; i < count; i++) {
      if (found[i] * found[i] > n)
        break;
      if (n % found[i] == 0)
        goto composite;
    }
    found[count++] = n;
  composite:;
  }
  qsort(found, count, sizeof *found, descending);
  return found[0];
}

APART int ackermann(int m, int n) { return m == 0 ? n + 1 : ackermann(m - 1, n == 0 ? 1 : ackermann(m, n - 1)); }

int main(void) {
  char copy[16] = "";
  for (int n = seed - 6; n < seed; n++) {
    unrolled(copy, "a-b c\nd # e", n + 5);
    printf("%d %d %d %d %d ", gcd(n * 6, 20), swapped(n), tangled(n + 4), words(copy), repeated(n + 2, 4, n - 2));
    printf("%g %d %d %d\n", root(n), escaping(n), primes(n * 7), ackermann(2, n / 2));
  }
}
