// Loops that are split in two or swapped, and some that must not be. See `it/advice/scenarios.rs`.
#include <stdio.h>
#include <string.h>
#define APART __attribute__((noinline))
#define SIDE 200

unsigned a[SIDE], b[SIDE], c[SIDE], grid[SIDE][SIDE], more[SIDE][SIDE];
float weights[SIDE][SIDE], in[SIDE], out[SIDE];

APART void running(void) {
  for (int i = 1; i < SIDE; i++) { // scalar | fix Move `b[i] = b[i - 1] * 3 + a[i]` into a second loop
    a[i] += c[i] * 7;
    b[i] = b[i - 1] * 3 + a[i];
  }
}

APART unsigned hashed(unsigned *restrict to, const unsigned *restrict from, int n) {
  unsigned h = 1;
  int i;
  for (i = n - 1; i >= 0; i--) { h = h * 31 + from[i]; to[i] = from[i] * 5; } // scalar | fix Move `h = h * 31
  return h;
}

APART void feeds_back(void) {
  for (int i = 1; i < SIDE; i++) { // scalar
    a[i] = b[i - 1] * 7;
    b[i] = b[i - 1] * 3 + a[i];
  }
}

APART void needs_the_old_value(void) {
  for (int i = 1; i < SIDE; i++) { // scalar
    b[i] = b[i - 1] * 3 + a[i];
    a[i] = c[i] * 7;
  }
}

APART void down_columns(void) {
  for (int x = 0; x < SIDE; x++) // outer
    for (int y = 1; y < SIDE; y++) // scalar | distance 1 | fix Swap the loops over `x` and `y`
      grid[y][x] = grid[y - 1][x] * 3 + more[y][x];
}

APART void diagonal(void) {
  for (int x = 0; x < SIDE - 1; x++) // outer
    for (int y = 1; y < SIDE; y++) // scalar
      grid[y][x] = grid[y - 1][x] * 3 + grid[y - 1][x + 1];
}

APART void triangle(void) {
  for (int x = 0; x < SIDE; x++) // outer
    for (int y = 1; y < x; y++) // scalar
      grid[y][x] = grid[y - 1][x] * 3 + 1;
}

APART void pointed_rows(unsigned **rows) {
  for (int x = 0; x < SIDE - 1; x++) // outer
    for (int y = 1; y < SIDE; y++) // scalar
      rows[y][x] = rows[y - 1][x + 1] * 3;
}

APART void transposed(void) {
  int x, y;
  for (x = 0; x < SIDE; x++) { // outer
    for (y = 0; y < SIDE; y++) // scalar | fix Swap the loops | fix Allow reassociation
      out[x] += weights[y][x] * in[y];
  }
}

APART void widen(char *to, const char *text) {
  for (size_t i = 0; i < strlen(text); i++) // scalar | made again on every iteration | fix Call `strlen(text)` once
    to[i] = text[i] ^ 1;
}

APART void shorten(char *text) {
  for (size_t i = 0; i < strlen(text); i++) // scalar | the store to `text[i]` may change what it reads
    text[i] &= 0x40;
}

int main(void) {
  unsigned *rows[SIDE], sum = 0;
  char text[] = "one line of text", copy[sizeof text] = "";
#pragma clang loop vectorize(disable)
  for (int i = 0; i < SIDE * SIDE; i++) { // scalar
    int y = i / SIDE, x = i % SIDE;
    a[x] = c[y] = more[y][x] = grid[y][x] = i % 13, rows[y] = grid[y];
    weights[y][x] = i % 5, in[x] = i % 3;
  }
  running(), sum += hashed(c, a, SIDE), feeds_back(), needs_the_old_value(), down_columns();
  diagonal(), triangle(), pointed_rows(rows), transposed(), widen(copy, text), shorten(text);
  for (int i = 0; i < SIDE; i++) // scalar
    printf("%u %u %u %u %g\n", a[i], b[i], c[i], grid[SIDE - 1 - i][i], out[i]);
  printf("%u %s %s\n", sum, text, copy);
}
