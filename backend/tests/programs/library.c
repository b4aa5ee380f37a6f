// The C library, as exercises use it.
#include <assert.h>
#include <ctype.h>
#include <limits.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void say(const char *format, ...) {
  char text[40];
  va_list rest, again;
  va_start(rest, format);
  va_copy(again, rest);
  printf("%d %s|", vsnprintf(text, sizeof text, format, rest), text);
  vprintf(format, again);
  va_end(rest), va_end(again);
}

static void formats(void) {
  const char *whole[] = {"%d", "%5d", "%-5d|", "%05d", "%+d", "% d", "%.3d", "%8.3d", "%.0d", "%u",
                         "%x", "%#X", "%#010x", "%o", "%#o", "%hhd", "%hu", "%c"};
  int numbers[] = {0, 65, -7, 300, INT_MIN};
  for (int f = 0; f < 18; f++)
    for (int n = f == 17; n < 5 - 3 * (f == 17); n++)
      printf(whole[f], numbers[n]), putchar(n == 4 ? '\n' : ' ');
  const char *real[] = {"%f", "%.0f", "%#.0f", "%10.2f", "%-+10.3e|", "%E", "%g", "%.10g", "%#g",
                        "%G", "%012.4f", "%a", "%.2a", "%.17g"};
  double reals[] = {0, -0.0, 0.5, 2.5, 1e-5, 123456.789, 999999.5, 1e100, 5e-324, INFINITY, NAN};
  for (int f = 0; f < 14; f++)
    for (int n = 0; n < 11; n++)
      if (f != 8 || n != 6) // glibc drops the zeros of this one.
        printf(real[f], reals[n]), putchar(n == 10 ? '\n' : ' ');
  printf("%ld %llu %zu %*d %-*d| %.*s %5s %% %p\n", LONG_MIN, ULLONG_MAX, sizeof reals, 4, 1, 4, 2, 2, "abc", "ab", NULL);
  say("%s %d %.1f %lld and a tail that does not fit\n", "mixed", 1, 2.5, 3LL);
  fputs("fputs ", stdout), fputc('c', stdout), fwrite("fwrite\n", 1, 7, stdout), fprintf(stderr, "elsewhere\n");
}

static void strings(char *words) {
  char a[32], b[8], *end;
  strcpy(a, words), strcat(a, ",x"), strncat(a, "yzw", 2), strncpy(b, words + 9, sizeof b);
  printf("%s %zu %s %d %d\n", a, strlen(a), b, strcmp(a, b) < 0, strncmp(a, "one", 3));
  printf("%s %s %s %d\n", strchr(a, ','), strrchr(a, ','), strstr(a, "two"), !strstr(a, "six"));
  printf("%zu %zu %d\n", strspn(a, "eno"), strcspn(a, "w"), memcmp(a, words, 5));
  memmove(a + 1, a, 5);
  char *copy = strdup(a);
  for (char *token = strtok(copy, ", "); token; token = strtok(NULL, ", "))
    puts(token);
  free(copy);
  for (const char *c = "aZ5 _\t"; *c; c++)
    printf("%d%d%d%d%c%c ", !!isalpha(*c), !!isdigit(*c), !!isspace(*c), !!(ispunct)(*c), toupper(*c), tolower(*c));
  const char *texts[] = {" -42x", "0x1F", "017", "3.5e2z", "none"};
  for (int i = 0; i < 5; i++) {
    printf("%ld ", strtol(texts[i], &end, 0)), printf("[%s] %d ", end, atoi(texts[i]));
    if (i != 1)
      printf("%g ", strtod(texts[i], &end)), printf("[%s]\n", end);
  }
}

struct pair { int key, order; };
static int by_key(const void *a, const void *b) { return ((struct pair *)a)->key - ((struct pair *)b)->key; }

static void sorting(void) {
  struct pair *pairs = calloc(4, sizeof *pairs);
  pairs = realloc(pairs, 30 * sizeof *pairs);
  srand(7);
  for (int i = 3; i < 30; i++)
    pairs[i] = (struct pair){rand() % 100 * 2 + 1, i};
  qsort(pairs, 30, sizeof *pairs, by_key);
  for (int i = 0; i < 30; i++)
    printf("%d ", pairs[i].key);
  struct pair there = pairs[20], absent = {50};
  assert(!bsearch(&absent, pairs, 30, sizeof *pairs, by_key));
  printf("%d\n", ((struct pair *)bsearch(&there, pairs, 30, sizeof *pairs, by_key))->key);
  free(pairs);
}

static void maths(double x) {
  double (*functions[])(double) = {sqrt, cbrt, exp, log, log10, sin, cos, tan, atan, tanh, floor, ceil, round, trunc, rint, erf, tgamma};
  for (int i = 0; i < 17; i++)
    printf("%.12g ", functions[i](x));
  int exponent;
  double whole, fraction = frexp(x, &exponent);
  printf("%.12g %.6g %g %g %g %d %g %ld %g %d\n", pow(x, 1.5), sinf(x), fmod(x, 0.75), ldexp(x, 3), fraction, exponent,
         modf(x, &whole), lround(x), fmin(x, NAN), abs(-exponent));
}

static void farewell(void) { puts("farewell"); }

int main(int argc, char **argv) {
  char words[] = "one, two,three";
  atexit(farewell);
  formats(), strings(words), sorting(), maths(argc + 0.5);
  printf("%d %s\n", argc, argv[argc - 1]);
  exit(0);
}
