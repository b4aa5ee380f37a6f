// Each function has loops of one kind. After each loop stands its verdict at -O3 -march=x86-64-v3,
// and then words of its headline.

int ask(int);
struct row { int length; unsigned char *bytes; };

void add(float *to, const float *from, int n) {
  for (int i = 0; i < n; i++) // 8 wide: run-time check
    to[i] += from[i];
}

void triple(short *restrict values, int n) {
  int i = 0;
  do values[i] *= 3; while (++i < n); // 16 wide: 32 bytes
}

double total(const double *values, int n) {
  double sum = 0;
  for (int i = 0; i < n; i++) // 4 wide: in order
    sum += values[i] * values[i];
  return sum;
}

void lighten(struct row *row) {
  for (int i = 0; i < row->length; i++) // scalar: Not vectorised
    row->bytes[i] += 9;
}

void prefix(unsigned *values, int n) {
  for (int i = 1; i < n; i++) // scalar: a nearby one writes
    values[i] ^= values[i - 1] * 5;
}

void tell(int n) {
  while (n > 0) // scalar: a call
    ask(n--);
}

void horner(float *values, int n) {
  float x = 1;
  for (int i = 0; i < n; i++) // scalar: a value from the one before
    values[i] = x = x * values[i] + 2;
}

void share(long *restrict values, const long *restrict parts, int n) {
  for (int i = 0; i < n; i++) // scalar: an operation has no vector form
    values[i] /= parts[i];
}

void count(int *bins, const int *keys, int n) {
  for (int i = 0; i < n; i++) // scalar: may overlap
    bins[keys[i]]++;
}

void poke(volatile int *port, int n) {
  for (int i = 0; i < n; i++) // scalar: volatile
    port[i] = i;
}

void grid(int *restrict cells, int rows, int columns) {
  for (int row = 0; row < rows; row++) // outer: another loop
    for (int column = 0; column < columns; column++) // 8 wide: 32 bytes
      cells[row * columns + column] += row;
}

void clear(int *values, int n) {
  for (int i = 0; i < n; i++) // memset: does its work
    values[i] = 0;
}

void wipe(int *values) {
  for (int i = 0; i < 4096; i++) // memset: does its work
    values[i] = 0;
}

void move(int *restrict to, const int *restrict from) {
  for (int i = 0; i < 4096; i++) // memcpy: does its work
    to[i] = from[i];
}

int three(const int *values) {
  int mix = 0;
  for (int i = 0; i < 3; i++) // unrolled: written out
    mix ^= values[i * 11];
  return mix;
}

int times(int n) {
  int product = 0;
  for (int i = 0; i < n; i++) // removed: no loop is left
    product += 7;
  return product;
}

static void idle(int *values) {
  for (int i = 0; i < 100; i++) // unused: no code
    values[i]++;
}
