// Loops that invite a wrong reason. See `it/advice/scenarios.rs` for the comments.

#include <vector>

float widened(const float *a, int n) {
  float s = 0;
  for (int i = 0; i < n; i++) s += a[i] * 0.5; // scalar | converted to a wider type
  return s;
}

int clamped(const int *a, int n) {
  int s = 0;
  for (int i = 0; i < n; i++) { // scalar | from its last in `s += a[i]`
    s += a[i];
    if (s > 100) s = 100;
  }
  return s;
}

void extended(long double *a, int n) {
  for (int i = 0; i < n; i++) a[i] *= 3; // scalar | no vector instruction takes a `long double`
}

void histogram(const unsigned char *keys, int n, int *bins) {
  for (int i = 0; i < n; i++) bins[keys[i]]++; // scalar | `bins[keys[i]]` may be hit twice
}

void ring(int *a, unsigned short head, unsigned short tail) {
  while (tail != head) a[tail++]++; // vectorized | trips `(head - tail) & 65535`
}

void first_hundred(std::vector<int> &all) {
  int seen = 0;
  for (int &each : all) { // vectorized | steps over its bound
    each++;
    if (++seen == 100) break;
  }
}

void chained(float *__restrict x, int n, float *__restrict out) {
  typedef float four __attribute__((vector_size(16)));
  four *a = (four *)x, sum = {};
  for (int i = 0; i < n; i++) sum = sum * sum + a[i]; // scalar | already uses vector instructions
  *(four *)out = sum;
}
