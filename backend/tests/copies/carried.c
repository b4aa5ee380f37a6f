// Loops in which an iteration reads what an earlier one has written.

void near(unsigned *a, long n) {
  for (long i = 3; i < n; i++)
    a[i] = a[i - 3] / 7 + a[i];
}

void far(unsigned *a, long n) {
  for (long i = 16; i < n; i++)
    a[i] = a[i - 16] * 9;
}

void backward(double *a, int n) {
  for (int i = n; i >= 0; i--)
    a[i] = a[i + 5] * 0.5;
}

void walk(short *p, short *end) {
  for (; p != end; p++)
    p[7] = p[0] * 3;
}

void strided(long *a, long n) {
  for (long i = 0; i < n; i++)
    a[3 * i + 9] = a[3 * i] * 11;
}

void running(unsigned *a, long n) {
  for (long i = 1; i < n; i++)
    a[i] = a[i - 1] * a[i];
}
