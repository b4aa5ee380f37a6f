// Functions that passes change without dumping them.

void visit(int), skip(int);

// Two loops are unrolled, one straight after the other.
void blend(int *a, int *b) {
  for (int i = 0; i < 3; i++)
    a[i] += 7;
  for (int i = 0; i < 2; i++)
    b[i] ^= a[i];
}

// The loop becomes a formula, and is deleted.
long squares(long n) {
  long total = 0;
  for (long i = 0; i < n; i++)
    total += i * i;
  return total;
}

// The loop is unswitched on a condition that does not change.
void walk(int n, int deep) {
  for (int i = 0; i < n; i++)
    if (deep)
      visit(i);
    else
      skip(n - i);
}

// Work moves out of the inner loop, and a counter widens.
int rows(int *restrict out, const int *in, const int *bias, int n, int m) {
  int last = 0;
  for (int i = 0; i < n; i++) {
    for (int j = 0; j < m; j++)
      out[i] += in[j] * (*bias + n);
    last = out[i];
  }
  return last > m ? last : n;
}

// Passes on these two rewrite their calls.
static __attribute__((noinline)) int dot(const int *u, int spare) { return u[0] * u[1]; }
static __attribute__((noinline)) int gap(const int *u) { return u[1] - u[0]; }

int pair(int x, int y) {
  int both[2] = {x, y};
  return dot(both, 5) + gap(both);
}
