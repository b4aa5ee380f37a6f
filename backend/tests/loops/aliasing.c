// Loops that a promise about pointers may help. See `it/advice/scenarios.rs` for the comments.
#include <stdio.h>
#define APART __attribute__((noinline))
#define LENGTH(list) list->length
#define EACH(i, n) for (int i = 0; i < n; i++)

struct text { char *bytes; long length; };
struct grid { int width; int *restrict cells; int fill; };

APART void upper(struct text *text) {
  for (long i = 0; i < text->length; i++) // scalar | `text->length` is read again | `char` can alias anything | fix Read `text->length` and `text->bytes` once | fix Mark `text` as restrict
    text->bytes[i] &= 0x5f;
}

APART void flood(struct grid *grid) {
  for (int i = 0; i < grid->width; i++) // scalar | honours `restrict` only on parameters | fix Read `grid->width` | fix Mark `grid` as restrict
    grid->cells[i] += grid->fill;
}

APART void under_if(struct text *text, int really) {
  if (really)
    for (long i = 0; i < text->length; i++) // scalar | fix Read `text->length` | fix Mark `text`
      text->bytes[i] ^= 1;
  else
    text->bytes[0] = 'x';
}

APART void behind_macro(struct text *text) {
  for (long i = 0; i < LENGTH(text); i++) // scalar | `text->length` is read again | fix Mark `text` as restrict
    text->bytes[i] ^= 2;
}

APART void in_macro(int *to, const int *limit) {
  EACH(i, *limit) to[i] += 7; // scalar | `*limit` is read again | fix Mark `limit` | fix Mark `to`
}

APART void gather(int to[], const int from[], const int which[], int n) {
  for (int i = 0; i < n; i++) // scalar | depends on what is read from `which[i]` | fix Mark `from` | fix Mark `to`
    to[i] = from[which[i]] / 3 + which[i] / 5;
}

int limit = 40;

APART void up_to_global(int *to) {
  for (int i = 0; i < limit; i++) // scalar | `limit` is read again | fix Read `limit` once | fix Mark `to`
    to[i] += i;
}

APART void bounded_by_itself(int *a) {
  for (int i = 0; i < a[3]; i++) // scalar | both are in `a`
    a[i] -= 1;
}

APART void really_overlaps(int *to, const int *limit) {
  for (int i = 0; i < *limit; i++) // scalar | The call `really_overlaps(c, c + 20)`
    to[i] -= 1;
}

APART void shrinking(struct text *text) {
  for (long i = 0; i < text->length; i++) // scalar
    if (text->bytes[i] == 'A') text->length--;
}

APART void both(float *sum, char *to, const struct text *text, const float *x) {
  float total = 0;
  for (long i = 0; i < text->length; i++) { // scalar | fix Read `text->length` once, before the loop, and allow reassociation
    to[i] = 1;
    total += (float)i;
  }
  *sum = total + *x;
}

APART void checked(int *to, const int *from, int n) {
  for (int i = 0; i < n; i++) // vectorized | `from` and `to` are apart | trips `n`
    to[i] += from[i];
}

int a[64], b[64], c[64], which[64], forty = 40;
char bytes[64], marks[64];

int main(void) {
#pragma clang loop vectorize(disable)
  for (int i = 0; i < 64; i++) // scalar | A pragma | trips 64
    a[i] = b[i] = c[i] = i * 7 % 50 + 9, which[i] = i * 5 % 64, bytes[i] = 'a' + i % 26;
  struct text text = {bytes, 60};
  struct grid grid = {50, a, 3};
  float sum, one = 1;
  upper(&text), flood(&grid), under_if(&text, 1), behind_macro(&text), in_macro(a, &forty);
  gather(b, a, which, 64), up_to_global(b), bounded_by_itself(c), really_overlaps(c, c + 20);
  shrinking(&text), both(&sum, marks, &text, &one), checked(a, b, 64);
  for (int i = 0; i < 64; i++) // scalar | It calls `printf`
    printf("%d %d %d %d %d %g\n", a[i], b[i], c[i], bytes[i], marks[i], sum);
}
