// Functions in which `sccp` needs no ranges of values, so that it finds just what the textbook does.
#include <stdio.h>

int optimistic(int n) {
  int x = 1;
  while (n-- > 0)
    if (x != 1)
      x = 2;
  return x;
}

int same_on_both_arms(int c) {
  int x, y;
  if (c)
    x = 2 + 3, y = c;
  else
    x = 10 / 2, y = 7;
  return x * x + y;
}

int chosen_case(int n) {
  int mode = -3, result = n;
  switch (mode) {
  case 3: result = 1; break;
  case -3: result = 2; // falls through
  case 0: result *= 21; break;
  default: result = n * n;
  }
  switch (result) {
  case 1: return n;
  default: return result + 1;
  }
}

int short_circuit(int n) {
  int off = 0, on = 1;
  return (off && n > 2) + (on || n < 2) + (on ? 4 : 5) + (off ? n : 6);
}

long widths(void) {
  signed char small = -128;
  unsigned char byte = 200;
  unsigned top = 0x80000000;
  long minus = -7;
  __int128 wide = 1;
  small--, byte += 100, wide <<= 100;
  return small + byte + (top >> 31) + ((int)top >> 31) + (top + top) + minus / 2 + minus % 4 + (unsigned long)minus % 10 +
         (top > 5) + ((int)top > 5) + (long)(wide >> 98) + (minus ^ 5) + (minus | 8) + (minus & 12);
}

int absorbed(int n) {
  int zero = 0, ones = -1;
  return n * zero + (zero & n) + (n | ones);
}

int never_entered(int n) {
  int limit = 0, sum = 5;
  for (int i = 0; i < limit; i++)
    sum += n;
  return sum;
}

int two_ways_in(int n) {
  int k = 4;
  if (n & 1)
    goto second;
first:
  k = 8 - k;
second:
  k = k * k / 4;
  if (n-- > 0)
    goto first;
  return k;
}

int main(void) {
  for (volatile int n = 0; n < 3; n++) {
    printf("%d %d %d %d ", optimistic(n), same_on_both_arms(n), chosen_case(n), short_circuit(n));
    printf("%ld %d %d %d\n", widths(), absorbed(n), never_entered(n), two_ways_in(n));
  }
}
