// Loops whose iterations depend on each other. See `it/advice/scenarios.rs` for the comments.
#include <math.h>
#include <stdio.h>
#define APART __attribute__((noinline))
#define TWO_STEPS(i) s += x[i]; t += 1

APART double squares(const double *x, int n) {
  double s = 0;
  for (int i = 0; i < n; i++) { // scalar | additions to `s` | fix Allow reassociation
    s += x[i] * x[i];
  }
  return s;
}

APART double two_in_a_macro(const double *x, int n) {
  double s = 0, t = 0;
  for (int i = 0; i < n; i++) TWO_STEPS(i); // scalar | fix Compile with `-fassociative-math
  return s + t;
}

APART double least(const double *x, int n) {
  double low = 100;
  for (int i = 0; i < n; i++) // scalar | `low` is chosen by comparing | fix Use `fmin`
    if (x[i] < low) low = x[i];
  return low;
}

APART double largest_size(const double *x, int n) {
  double top = 0;
  for (int i = 0; i < n; i++) // scalar | fix Use `fmax`
    if (fabs(x[i]) > top) top = fabs(x[i]);
  return top;
}

APART void lengths(double *restrict to, const double *restrict x, int n) {
  for (int i = 0; i < n; i++) // scalar | `errno` | fix Compile with `-fno-math-errno`
    to[i] = sqrt(x[i] * 4);
}

APART double root_sum(const double *x, int n) {
  double s = 0;
  for (int i = 0; i < n; i++) // scalar | fix Compile with `-fno-math-errno`, and allow reassociation
    s += (int)sqrt(x[i]);
  return s;
}

APART void late_load(int *restrict a, int *restrict b, const int *restrict c, int n) {
  for (int i = 0; i < n - 1; i++) { // scalar | distance 1 | fix Move `a[i] = b[i + 1] - 1` before
    b[i] = c[i] * 3;
    a[i] = b[i + 1] - 1;
  }
}

APART void half_free(int *restrict a, int *restrict b, const int *restrict c, int n) {
  for (int i = 0; i < n; i++) { // scalar | may be hit twice | fix Move `a[c[i] & 7]++` into a second loop | fix Let LLVM split
    a[c[i] & 7]++;
    b[i] = b[i] * 5;
  }
}

APART void same_iteration(int *restrict a, int *restrict b, int n) {
  for (int i = 1; i < n; i++) { // scalar | distance 1
    a[i] = b[i - 1] + 1;
    b[i] = a[i] * 3 % 11;
  }
}

APART void fibonacci(unsigned *a, int n) {
  for (int i = 2; i < n; i++) // scalar | distance 1 | distance 2 | Only another algorithm | trips `n - 2`
    a[i] = a[i - 1] + a[i - 2];
}

APART void downwards(int *a, int n) {
  for (int i = n - 33; i >= 0; i--) // vectorized | distance 32
    a[i] = a[i + 32] + 1;
}

APART void prefix(int *restrict to, const int *restrict from, int n) {
  int sum = 0;
  for (int i = 0; i < n; i++) // scalar | the store to `to[i]` needs each value
    to[i] = sum += from[i];
}

APART void tally(int *bins, const int *keys, int n) {
  for (int i = 0; i < n; i++) // scalar
    bins[keys[i] & 7] += 1;
}

struct node { struct node *next; int value; };

APART int walk(const struct node *node) {
  int sum = 0;
  while (node) // scalar | its number of iterations is not known
    sum += node->value, node = node->next;
  return sum;
}

APART int search(const int *a, int n) {
  for (int i = 0; i < n; i++) // scalar | It may stop at `a[i] > 40` | trips at most `n`
    if (a[i] > 40) return i;
  return -1;
}

double x[64], y[64];
int a[64], b[64], c[64];
unsigned f[64] = {1, 1};

int main(void) {
#pragma clang loop vectorize(disable)
  for (int i = 0; i < 64; i++) // scalar
    x[i] = i % 7 + 1, a[i] = b[i] = c[i] = i * 5 % 23;
  lengths(y, x, 64), late_load(a, b, c, 64), half_free(a, b, c, 64);
  same_iteration(a, c, 64), fibonacci(f, 64);
  downwards(b, 64), prefix(c, a, 64), tally(a, b, 64);
  struct node last = {0, 2}, first = {&last, 1};
  printf("%g %g %g %g ", squares(x, 64), two_in_a_macro(x, 64), least(x, 64), root_sum(x, 64));
  printf("%g %d %d\n", largest_size(x, 64), walk(&first), search(c, 64));
  for (int i = 0; i < 64; i++) // scalar
    printf("%g %d %d %d %u\n", y[i], a[i], b[i], c[i], f[i]);
}
