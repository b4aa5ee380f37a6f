// What else becomes of loops. See `it/advice/scenarios.rs` for the comments.
#define TWICE(x) do { x; x; } while (0)
void elsewhere(int);

void clear(int *a, int n) {
  for (int i = 0; i < n; i++) a[i] = 0; // call | `memset`
}

void copy_rows(int to[restrict][16], const int from[restrict][16], int n) {
  for (int i = 0; i < n; i++) // call | `memcpy`
    for (int j = 0; j < 16; j++) // call | `memcpy`
      to[i][j] = from[i][j];
}

int triangle(int n) {
  int sum = 0;
  for (int i = 0; i < n; i++) sum += i; // formula
  return sum;
}

int bits(unsigned x) {
  int count = 0;
  while (x) x &= x - 1, count++; // formula
  return count;
}

void idle(int n) {
  for (int i = 0; i < n; i++); // removed
  TWICE(elsewhere(n));
}

void thrice(void) {
  for (int i = 0; i < 3; i++) elsewhere(i); // unrolled | trips 3
}

void lower_half(float *restrict m, int n) {
  for (int i = 0; i < n; i++) // outer | trips `n`
    for (int j = i; j < n; j++) // vectorized | trips `n - i`
      m[i * n + j] += 1;
}

static void unused(int *a, int n) {
  for (int i = 0; i < n; i++) a[i] += i; // not_compiled
}

static void step(int *a, int n, int by) {
  for (int i = 0; i < n; i++) a[i] += by; // vectorized
}

void twice_inlined(int *a, int *b, int n) { step(a, n, 1), step(b, n, 2); }

void device(volatile int *port, int n) {
  for (int i = 0; i < n; i++) *port = i; // scalar | `*port` is volatile
}

float asked_for(const float *x, int n) {
  float high = 0;
#pragma clang loop vectorize(enable)
  for (int i = 0; i < n; i++) // scalar | is chosen by comparing | fix Use `fmaxf`
    high = high < x[i] ? x[i] : high;
  return high;
}

void forever(void) {
  for (;;) elsewhere(0); // scalar
}

void strided(float *a, int n, int stride) {
  for (int i = 0; i < n; i++) a[i * stride] *= 2; // vectorized | `stride` is 1
}

void renamed(int *a, int count, unsigned char *bytes) {
  count++;
  do *a++ += 1; while (--count); // vectorized | trips `count`
  while ((long)bytes & 7) elsewhere(*bytes++); // scalar | trips `((-bytes - 1) & 7) + 1`
}

void lent(char *(*ask)(int *)) {
  int n;
  char *to = ask(&n);
  for (int i = 0; i < n; i++) to[i] += 1; // scalar | `n` is read again | fix Read `n` once
}

struct row { long length; float *cells; };

void named_by_its_head(struct row *row) {
  for (long i = 1; i < row->length; i++) row->cells[i] += 1; // vectorized | trips `row->length - 1`
}

static int occurrences(const char *text, char wanted) {
  int n = 0;
  for (unsigned long i = 0; i < __builtin_strlen(text); i++) // vectorized | trips known when it starts
    n += text[i] == wanted;
  return n;
}

int bound_hoisted_after_inlining(const char *word) { return occurrences(word, 'S'); }
