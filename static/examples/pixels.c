struct row { unsigned char *shades; int width; };

void blend(float *a, const float *b, int n) {
  for (int i = 0; i < n; i++)
    a[i] = (a[i] + b[i]) / 2;
}

void invert(struct row *row) {
  for (int x = 0; x < row->width; x++)
    row->shades[x] = 255 - row->shades[x];
}

float energy(const float *wave, int n) {
  float total = 0;
  for (int i = 0; i < n; i++)
    total += wave[i] * wave[i];
  return total;
}

void smear(int *level, int rows, int n) {
  for (int y = 0; y < rows; y++, level += n)
    for (int x = 1; x < n; x++)
      level[x] = level[x - 1] / 2 + level[x];
}
