// Code that needs many kinds of instruction, and no header.

typedef unsigned long long u64;
long outside(long a, long b, double c);
struct Big { long words[40]; };

long divide(long a, long b, unsigned c, unsigned d, unsigned char e, unsigned char f, short g) {
  return a / b + a % 7 + c / d + c % d + e / f + g / (short)b;
}

u64 bits(u64 a, unsigned b, int n) {
  u64 rotated = a << (n & 63) | a >> (-n & 63);
  return rotated + __builtin_popcountll(a) + __builtin_clz(b) + __builtin_ctzll(a) + (a >> 9 & 31) +
         __builtin_bswap32(b) + ((int)b >> n) + (a & (a - 1)) + (~a & b) + 0x123456789abcdefULL;
}

u64 wide(u64 a, u64 b, unsigned __int128 *sum) {
  *sum += (unsigned __int128)a * b;
  return (*sum >> 70) - (a < b);
}

int choose(int a, int b, unsigned c, float x, double y) {
  if (a > 3 && b < 9) return c > 7 ? a : -b;
  if (x < y || x != x) return a == b;
  return (c & 8) ? (a < 0 ? -a : a) : (int)(x * y);
}

double real(float a, double b, int i, unsigned u, long l) {
  double sum = a * a + b / i - u + __builtin_fabs(b) * l;
  return __builtin_fmax(__builtin_floor(sum), -b) + (float)sum + __builtin_copysign(b, a);
}

int dispatch(int kind, int *p) {
  switch (kind) {
    case 0: return p[1] * 3;
    case 1: return p[2] | 5;
    case 2: return p[kind + *p] ^ kind;
    case 3: *p = 0; return -1;
    case 4: return ++*p;
    default: return 0;
  }
}

int atomics(int *p, long *q, int expected) {
  __atomic_compare_exchange_n(p, &expected, 3, 0, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);
  __atomic_store_n(q, 1, __ATOMIC_SEQ_CST);
  return __atomic_fetch_add(p, expected, __ATOMIC_ACQ_REL) + __atomic_load_n(q, __ATOMIC_ACQUIRE);
}

long pressure(long *p, double *d, int n) {
  long a = p[0], b = p[1], c = p[2], e = p[3], f = p[4], g = p[5], h = p[6], i = p[7];
  double x = d[0];
  while (n--) x += outside(a, b, x) + c * e + (f ^= g) + (h += i);
  return a + b + c + e + f + g + h + i + (long)x;
}

long tail(long a, long (*f)(long)) { return a ? f(a) : outside(a, 1, 2); }

void copy(struct Big *to, const struct Big *from) { *to = *from; }

void saxpy(float *restrict y, const float *x, float a, int n) {
  for (int i = 0; i < n; i++) y[i] += a * x[i];
}

int reduce(const short *a, const unsigned char *b, int n) {
  int sum = 0;
  for (int i = 0; i < n; i++) sum += a[i] * b[i];
  return sum;
}

void clamp(unsigned char *restrict out, const int *in, int n) {
  for (int i = 0; i < n; i++) out[i] = in[i] < 0 ? 0 : in[i] > 255 ? 255 : in[i] >> 1;
}

void masked(double *restrict out, const int *index, const double *in, long n) {
  for (long i = 0; i < n; i++)
    if (index[i] > 0) out[i] = in[index[i]] / (double)i;
}

void interleaved(int *restrict out, const int *in, long n) {
  for (long i = 0; i < n; i++) out[i] = in[3 * i] - in[3 * i + 1] * in[3 * i + 2];
}
